//! Bars, limits and drops.

use underfoot_fixtures::Rng;
use underfoot_fixtures::terrain::{flat, settle};
use underfoot_terrain::{Catalogue, Profile, Reinforcement, Stratum, Terrain};

use crate::support::*;

/// The number of the grenade that bares the bars, and how many more open the slab.
fn breach(terrain: &mut Terrain, mut place: impl FnMut() -> [f32; 2]) -> (u32, u32) {
    let mut bare = None;
    for count in 1..60 {
        let [x, z] = place();
        let crater = blast(terrain, x, z, GRENADE);
        if crater.collapsed {
            assert!(crater.at_limit && !crater.fine);
            assert_near(crater.total_depth, 3.12, 1e-6);
            assert_near(
                terrain.height_at(crater.point.x, crater.point.z).unwrap(),
                -3.12,
                1e-5,
            );
            return (bare.unwrap(), count - bare.unwrap());
        }
        bare = bare.or(crater.bars_exposed.then_some(count));
    }
    panic!("the slab held");
}

#[test]
fn a_slab_on_the_ground_bottoms_out() {
    let mut terrain = plot("concrete_slab");
    let mut last = blast(&mut terrain, 0.02, 0.01, GRENADE);
    for _ in 1..200 {
        let crater = blast(&mut terrain, 0.02, 0.01, GRENADE);
        assert!(crater.total_depth >= last.total_depth && !crater.collapsed);
        last = crater;
    }
    assert!(last.at_limit && last.total_depth == 0.12);
    assert!(heights(&terrain).iter().all(|&height| height >= -0.12));
    assert_eq!(terrain.column_at(0.02, 0.01).unwrap().remaining, 0.0);
}

#[test]
fn a_suspended_slab_opens_alike_at_every_cell_size() {
    for cell_size in [0.05, 0.07, 0.1, 0.2, 0.25, 0.5] {
        for place in [[0.0, 0.0], [0.13, -0.31], [0.25, 0.25]] {
            let mut terrain = flat("suspended_slab", 6.0)
                .cell_size(cell_size)
                .build()
                .unwrap();
            assert_eq!(
                breach(&mut terrain, || place),
                (4, 12),
                "{cell_size} {place:?}"
            );
        }
    }
}

#[test]
fn bend_adds_up_when_blows_scatter() {
    for (seed, cell_size) in (0..800).zip([0.05, 0.1, 0.25, 0.5].into_iter().cycle()) {
        let (mut rng, mut terrain) = (
            Rng::new(seed),
            flat("suspended_slab", 6.0)
                .cell_size(cell_size)
                .build()
                .unwrap(),
        );
        let middle = rng.pick(&[0.0, 0.05, 0.25]);
        let (bare, more) = breach(&mut terrain, || {
            [(); 2].map(|()| middle + rng.float(-0.03..0.03))
        });
        assert!(
            bare <= 8 && (9..=13).contains(&more),
            "seed {seed}: {bare} and {more}"
        );
    }
}

#[test]
fn whole_bars_make_digging_harder() {
    let mut terrain = flat("concrete_slab", 4.0).cell_size(0.5).build().unwrap();
    let depths: Vec<f32> = (0..18)
        .map(|_| blast(&mut terrain, 0.0, 0.0, GRENADE).depth)
        .collect();
    assert_near(depths[5], depths[0] / libm::cbrtf(4.0), 0.01);
    assert_near(depths[16], depths[0], 0.01);
    assert_eq!(terrain.column_at(0.0, 0.0).unwrap().bend, 1.0);
}

#[test]
fn a_deck_has_its_own_bars_or_none() {
    let weak = Reinforcement::default()
        .with_cover(0.005)
        .with_yield_energy(4e5);
    let catalogue = Catalogue::default()
        .with_profile(
            Profile::new(
                "weak",
                [Stratum::new("concrete", 0.12).with_reinforcement(Some(weak))],
            )
            .with_drop_height(3.0),
        )
        .and_then(|it| {
            it.with_profile(
                Profile::new("boards", [Stratum::new("wood", 0.02)]).with_drop_height(2.0),
            )
        })
        .unwrap();
    assert_eq!(
        breach(
            &mut flat("weak", 4.0)
                .catalogue(catalogue.clone())
                .build()
                .unwrap(),
            || [0.0; 2]
        ),
        (1, 2)
    );

    let mut boards = flat("boards", 4.0).catalogue(catalogue).build().unwrap();
    assert!(!blast(&mut boards, 1.0, 1.0, 1e4).collapsed);
    assert!(blast(&mut boards, 0.0, 0.0, 1e6).collapsed);
    assert_near(boards.height_at(0.0, 0.0).unwrap(), -2.02, 1e-6);
    settle(&mut boards);
    assert!(!blast(&mut boards, 0.0, 0.0, 1e6).collapsed);
}
