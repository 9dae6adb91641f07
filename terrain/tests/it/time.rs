//! Steps and frames.

use underfoot_terrain::{Flame, Terrain};

use crate::support::*;

fn busy() -> Terrain {
    let mut terrain = plot("lawn");
    blast(&mut terrain, 0.0, 0.0, SHELL);
    terrain.burn(Flame::new(5.0, 5.0, 0.5)).unwrap();
    terrain
}

#[test]
fn the_frame_rate_does_not_matter() {
    let mut stepped = busy();
    run(&mut stepped, 120);
    for rate in [30, 144, 240] {
        let mut terrain = busy();
        let steps: u32 = (0..2 * rate)
            .map(|_| terrain.update(1.0 / rate as f32).unwrap())
            .sum();
        assert_eq!(
            (steps, terrain.state_hash()),
            (120, stepped.state_hash()),
            "{rate} Hz"
        );
    }
}

#[test]
fn less_than_a_step_changes_nothing_and_is_kept() {
    let mut terrain = busy();
    let before = (terrain.state_hash(), terrain.revision());
    assert_eq!([terrain.update(0.0), terrain.update(0.01)], [Ok(0), Ok(0)]);
    assert_eq!((terrain.state_hash(), terrain.revision()), before);
    assert_eq!(terrain.update(0.01), Ok(1));
}

#[test]
fn one_update_is_capped() {
    let mut terrain = busy();
    assert_eq!(
        [terrain.update(f32::MAX), terrain.update(0.0)],
        [Ok(Terrain::MAX_STEPS_PER_UPDATE), Ok(0)]
    );
}

#[test]
fn an_idle_step_changes_nothing() {
    let mut terrain = plot("road");
    blast(&mut terrain, 0.0, 0.0, SHELL);
    underfoot_fixtures::terrain::settle(&mut terrain);
    let before = (terrain.state_hash(), terrain.revision());
    terrain.step();
    assert_eq!((terrain.state_hash(), terrain.revision()), before);
}
