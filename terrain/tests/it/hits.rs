//! Hits at a point in space, and shots along a ray.

use underfoot_terrain::{Blow, BlowKind, Flame, ImpactOutcome};

use crate::support::*;

#[test]
fn a_burst_weakens_with_height() {
    let shell = Blow::explosive(0.0, 0.0, SHELL);
    for (height, share) in [(-1.0, 1.0), (0.0, 1.0), (1.75, 0.25), (2.8, 0.04)] {
        let ImpactOutcome::Struck(crater) = plot("dirt")
            .hit(shell.at_height(height).with_blast_radius(10.0))
            .unwrap()
        else {
            panic!("nothing at {height}");
        };
        assert_near(crater.volumes.total(), share * SHELL / 4e6, 0.001);
    }
    assert_eq!(
        plot("dirt").hit(shell.at_height(3.51).with_blast_radius(10.0)),
        Ok(ImpactOutcome::Nothing)
    );
}

#[test]
fn other_hits_must_touch_the_ground() {
    let mut terrain = plot("lawn");
    let (bullet, flame) = (Blow::ballistic(0.0, 0.0, 500.0), Flame::new(3.0, 0.0, 1.0));
    for miss in [
        bullet.at_height(1.0),
        flame.at_height(1.2),
        Flame::new(11.0, 0.0, 1.0).at_height(0.0),
    ] {
        assert_eq!(terrain.hit(miss), Ok(ImpactOutcome::Nothing));
    }
    assert_eq!(terrain.state_hash(), plot("lawn").state_hash());
    assert!(matches!(
        terrain.hit(bullet.at_height(0.02)),
        Ok(ImpactOutcome::Struck(_))
    ));
    assert!(matches!(
        terrain.hit(flame.at_height(0.8)),
        Ok(ImpactOutcome::Burnt(_))
    ));
    assert!(
        terrain.column_at(3.5, 0.0).unwrap().scorch > 0.0
            && terrain.column_at(3.7, 0.0).unwrap().scorch == 0.0
    );
}

#[test]
fn a_shot_strikes_the_bottom_of_a_crater() {
    let mut terrain = plot("dirt");
    let depth = blast(&mut terrain, 0.0, 0.0, SHELL).depth;
    let shot = terrain
        .shoot(
            [0.0, 2.0, 0.0],
            [0.0, -3.0, 0.0],
            10.0,
            BlowKind::Ballistic,
            500.0,
        )
        .unwrap()
        .unwrap();
    assert_near(shot.hit.distance, 2.0 + depth, 0.005);
    assert!(shot.crater.fine && shot.crater.total_depth > depth + 0.025);
    assert_eq!(
        terrain.shoot(
            [0.0, 2.0, 0.0],
            [0.0, -1.0, 0.0],
            2.1,
            BlowKind::Ballistic,
            500.0
        ),
        Ok(None)
    );
}
