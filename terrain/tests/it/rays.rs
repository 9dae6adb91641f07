//! Rays and lines of sight.

use std::ops::RangeInclusive;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use underfoot_fixtures::Rng;
use underfoot_fixtures::terrain::{Hills, flat};
use underfoot_terrain::glam::{Vec2, Vec3};
use underfoot_terrain::{Terrain, TerrainBase};

use crate::support::*;

#[test]
fn a_hit_at_exactly_the_range_counts() {
    let terrain = plot("dirt");
    let hit = terrain
        .raycast([1.0, 3.0, 1.0], [4.0, -3.0, 0.0], 5.0)
        .unwrap();
    assert!(
        hit.distance == 5.0
            && hit.normal == Vec3::Y
            && hit.point.distance(Vec3::new(5.0, 0.0, 1.0)) < 1e-6
    );
    assert!(
        terrain
            .raycast([1.0, 3.0, 1.0], [4.0, -3.0, 0.0], 5f32.next_down())
            .is_none()
    );
}

#[test]
fn an_endless_ray_that_misses_finds_nothing() {
    for builder in [
        flat("dirt", 20_000.0),
        flat("dirt", 200.0).base_fn(|x, _| 0.001 * x),
    ] {
        let terrain = builder.build().unwrap();
        for direction in [
            [0.0, 1.0, 0.0],
            [1.0, 0.0, 0.3],
            [1.0, -1e-5, 1.0],
            [0.0; 3],
        ] {
            assert!(
                terrain
                    .raycast([0.0, 2.0, 0.0], direction, f32::INFINITY)
                    .is_none()
            );
        }
    }
}

#[test]
fn no_ray_slips_through_a_vertex_an_edge_or_the_border() {
    let mut terrain = flat("dirt", 4.0)
        .cell_size(0.25)
        .chunk_size(4)
        .build()
        .unwrap();
    blast(&mut terrain, 0.0, 0.0, SHELL);
    for [x, z] in (0..33 * 33).map(|it| [it % 33, it / 33].map(|it| it as f32 / 8.0 - 2.0)) {
        let target = Vec3::new(x, terrain.height_at(x, z).unwrap(), z);
        for offset in [
            Vec3::Y,
            Vec3::new(0.25, 2.0, 0.25),
            Vec3::new(-0.25, 2.0, 0.0),
            Vec3::NEG_Y,
        ] {
            let hit = terrain.raycast(target + offset, -offset, 9.0);
            let on_border = x.abs() == 2.0 || z.abs() == 2.0;
            assert!(
                hit.map_or(on_border && offset.x != 0.0, |hit| hit
                    .point
                    .distance(target)
                    < 1e-5),
                "{target} {offset}"
            );
        }
    }
}

#[test]
fn a_height_range_lets_rays_skip_and_changes_no_answer() {
    struct Counted(AtomicU32);
    impl TerrainBase for Counted {
        fn height(&self, x: f32, z: f32) -> f32 {
            self.0.fetch_add(1, Relaxed);
            Hills { height: 2.0 }.height(x, z)
        }

        fn height_range(&self, min: Vec2, max: Vec2) -> Option<RangeInclusive<f32>> {
            Hills { height: 2.0 }.height_range(min, max)
        }
    }
    let [quick, slow] = [(); 2].map(|()| Arc::new(Counted(AtomicU32::new(0))));
    let sampled = Arc::clone(&slow);
    let builders = [
        flat("dirt", 300.0).base(Arc::clone(&quick)),
        flat("dirt", 300.0).base_fn(move |x, z| sampled.height(x, z)),
    ];
    let terrains: [Terrain; 2] = builders.map(|builder| {
        let mut terrain = builder.build().unwrap();
        blast(&mut terrain, 0.0, 0.0, 1e9);
        terrain
    });
    let mut rng = Rng::new(5);
    for _ in 0..300 {
        let origin = Vec3::new(
            rng.float(-200.0..200.0),
            rng.float(0.0..20.0),
            rng.float(-200.0..200.0),
        );
        let direction = Vec3::new(rng.float(-9.0..9.0), 0.0, rng.float(-9.0..9.0)) - origin;
        let [a, b] = terrains
            .each_ref()
            .map(|terrain| terrain.raycast(origin, direction, f32::INFINITY));
        assert!(a == b && a.is_some());
    }
    assert!(quick.0.load(Relaxed) * 4 < slow.0.load(Relaxed));
}

#[test]
fn a_crater_hides_who_lies_in_it() {
    let mut terrain = plot("dirt");
    let (eye, target) = ([9.0, 1.7, 0.0], |terrain: &Terrain| {
        [0.0, terrain.height_at(0.0, 0.0).unwrap(), 0.0]
    });
    assert!(
        terrain.line_of_sight(eye, target(&terrain))
            && terrain.line_of_sight(target(&terrain), eye)
    );
    blast(&mut terrain, 0.0, 0.0, SHELL);
    assert!(
        !terrain.line_of_sight(eye, target(&terrain))
            && terrain.line_of_sight(eye, [0.0, 0.5, 0.0])
    );
    assert!(terrain.line_of_sight(eye, eye));
}
