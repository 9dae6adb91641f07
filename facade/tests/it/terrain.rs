//! A terrain on a height field answers as the field does, and a dug one as a field of its heights.

use std::sync::Arc;

use underfoot::glam::{Vec2, Vec3};
use underfoot::ground::{Geometry, Trajectory};
use underfoot::prelude::*;
use underfoot_fixtures::world::Site;
use underfoot_fixtures::{Rng, hills};

fn point(rng: &mut Rng) -> Vec3 {
    Vec3::new(
        rng.float(-9.0..9.0),
        rng.float(-2.0..2.0),
        rng.float(-9.0..9.0),
    )
}

/// Compares every question of the trait, and returns how many rays hit.
fn compare(ours: &impl GroundSurface, field: &HeightField) -> usize {
    let mut rng = Rng::new(6);
    let rays = (0..4000).filter(|_| {
        let from = point(&mut rng);
        let way = point(&mut rng) * rng.pick(&[Vec3::ONE, Vec3::splat(0.05), Vec3::Y]);
        let [floor, expected] =
            [ours as &dyn GroundSurface, field].map(|it| it.sample(from.x, from.z, from.y));
        assert_eq!(
            floor.map(|it| it.underside),
            expected.map(|it| it.underside)
        );
        if let Some((floor, expected)) = floor.zip(expected) {
            assert!((floor.y - expected.y).abs() < 1e-4);
            assert!(floor.normal.distance(expected.normal) < 1e-3);
            assert_eq!(
                ours.sample_band(from.x, from.z, floor.y, f32::INFINITY),
                Some(floor)
            );
            assert_eq!(ours.sample_band(from.x, from.z, -99.0, floor.y), None);
        }

        let shot = Trajectory::new(from, way);
        let [hit, expected] = [ours as &dyn GroundSurface, field].map(|it| it.cast_shot(shot));
        assert_eq!(hit.is_some(), expected.is_some());
        assert!(
            hit.zip(expected)
                .is_none_or(|(hit, expected)| hit.point.distance(expected.point) < 1e-2
                    && hit.normal.dot(expected.normal) > 0.9)
        );
        let [hit, expected] = [ours as &dyn GroundSurface, field]
            .map(|it| it.cast_sphere(from, 0.3, way, 3.0).map(|hit| hit.distance));
        assert_eq!(hit.is_some(), expected.is_some());
        assert!(
            hit.zip(expected)
                .is_none_or(|(hit, expected)| (hit - expected).abs() < 1e-3)
        );

        let to = from + way;
        assert_eq!(
            ours.obstructs(from, to),
            field.obstructs(from, to),
            "{from} to {to}"
        );
        let (hit, expected) = (ours.raycast(from, way, 9.0), field.raycast(from, way, 9.0));
        assert_eq!(hit.is_some(), expected.is_some());
        hit.zip(expected).is_some_and(|(hit, expected)| {
            assert!(hit.point.distance(expected.point) < 1e-2);
            assert!(hit.normal.distance(expected.normal) < 1e-3);
            true
        })
    });
    rays.count()
}

#[test]
fn an_untouched_terrain_is_its_height_field() {
    let field = HeightField::from_fn([33, 33], [0.5, 0.5], |column, row| {
        hills(1, column as f32 / 12.0, row as f32 / 12.0)
    });
    let field = Arc::new(field.unwrap().with_origin([-8.0, -8.0]).unwrap());
    let terrain = Terrain::builder([-8.0; 2], [8.0; 2])
        .cell_size(0.5)
        .chunk_size(4);
    let terrain = terrain
        .base(Arc::clone(&field).into_base())
        .build()
        .unwrap();
    assert!(compare(&terrain.as_ground(), &field) > 500);
}

#[test]
fn a_dug_terrain_is_the_height_field_of_its_vertices() {
    let (mut site, mut rng) = (Site::new(2), Rng::new(2));
    (0..12).for_each(|_| site.disturb(&mut rng));
    let terrain = &site.terrain;
    let field = HeightField::from_fn(
        terrain.size() + 1,
        [terrain.cell_size(); 2],
        |column, row| terrain.column([column, row]).unwrap().height,
    );
    let field = field.unwrap().with_origin(terrain.min()).unwrap();
    assert!(compare(&terrain.as_ground(), &field) > 500);
}

#[test]
fn a_hole_in_the_field_is_a_hole_in_the_terrain_and_its_edge_carries_on() {
    let mut field = HeightField::from_fn([9, 9], [1.0, 1.0], |column, _| column as f32).unwrap();
    field.set_holes([4, 4], [4, 4]).unwrap();
    let terrain = Terrain::builder([0.0; 2], [10.0; 2])
        .base(field.into_base())
        .build();
    let terrain = terrain.unwrap();
    let heights = [2.5, 3.5, 4.5, 5.5, 9.5].map(|x| terrain.height_at(x, 4.0));
    assert_eq!(heights, [Some(2.5), None, None, Some(5.5), Some(8.0)]);
}

#[test]
fn the_geometry_of_a_terrain_is_land_and_a_closed_solid_for_each_half_cell_beside_a_hole() {
    let terrain = Terrain::builder([0.0; 2], [4.0; 2])
        .cell_size(1.0)
        .base_fn(|x, z| if [x, z] == [2.0; 2] { f32::NAN } else { x });
    let (terrain, mut samples, mut solids) = (terrain.build().unwrap(), 0, 0);
    terrain
        .as_ground()
        .geometry(Vec2::ZERO, Vec2::splat(4.0), 0.0, &mut |part| match part {
            Geometry::Land {
                spacing, heights, ..
            } => {
                assert!(spacing == Vec2::ONE && heights[3] == 3.0 && heights[12].is_nan());
                samples += heights.len();
            }
            Geometry::Solid(faces) => {
                let inside = faces[0].iter().sum::<Vec3>() / 3.0 - Vec3::Y;
                assert!(
                    faces
                        .iter()
                        .all(|&[a, b, c]| (b - a).cross(c - a).dot(a - inside) > 0.0)
                );
                solids += 1;
            }
            other => panic!("{other:?}"),
        });
    assert_eq!((samples, solids), (25, 2));
}

#[test]
fn a_bake_that_passes_over_gentle_ground_equals_one_that_reads_it_all() {
    let mut spared = 0;
    for seed in 0..6 {
        let height = |x: u32, z: u32| {
            900.0 * (seed % 2) as f32
                + (4 + 2 * seed) as f32
                    * underfoot_fixtures::hills(seed, x as f32 / 17.0, z as f32 / 17.0)
        };
        let mut field = HeightField::from_fn([31, 31], [0.7, 0.9], height).unwrap();
        field.set_holes([20, 9], [20, 9]).unwrap();
        let (plain, plan) = (field.clone(), Terrain::builder([-2.0; 2], [24.0; 2]));
        let bases = [
            plan.clone().base(field.into_base()),
            plan.base_fn(move |x, z| plain.clamped_height_at(x, z).unwrap_or(f32::NAN)),
        ];
        let [quick, slow] = bases.map(|plan| {
            let (mut terrain, mut samples) = (plan.build().unwrap(), 0);
            terrain.strike(Blow::explosive(5.0, 5.0, 5e6)).unwrap();
            terrain
                .as_ground()
                .geometry(Vec2::ZERO, Vec2::splat(24.0), 1.0, &mut |_| samples += 1);
            (
                FloorGrid::builder([-2.0; 2], [24.0; 2])
                    .bake(&terrain.as_ground().as_floors())
                    .unwrap()
                    .save(),
                samples,
            )
        });
        assert!(quick.0 == slow.0, "seed {seed}");
        spared += slow.1 - quick.1;
    }
    assert!(spared > 20, "{spared}");
}
