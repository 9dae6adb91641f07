//! Small scenes with known answers.

use std::f32::consts::FRAC_1_SQRT_2;

use underfoot_fixtures::ground::{reference, scenes};
use underfoot_ground::glam::Vec3;
use underfoot_ground::*;

use crate::{field, near};

fn two_pads() -> BoxSurface {
    BoxSurface::new([0.0, 3.0].map(|y| Pad::new([0.0, 0.0], [4.0, 4.0], y))).unwrap()
}

pub fn straight(bank: f32) -> RibbonBuilder {
    RibbonSurface::builder(
        [0.0, 10.0, 25.0, 40.0].map(|x| RibbonPoint::new([x, 3.0, 0.0], 8.0).with_bank(bank)),
    )
}

#[test]
fn an_asker_gets_the_floor_within_reach() {
    let found =
        [0.0, 1.75, 1.9, -2.0, -1.2].map(|at| two_pads().sample(1.0, 1.0, at).map(|hit| hit.y));
    assert_eq!(found, [Some(0.0), Some(0.0), Some(3.0), None, Some(0.0)]);
}

#[test]
fn a_band_leaves_out_its_upper_end() {
    let found = [(1.0, 3.0), (1.0, 3.01), (f32::NAN, 3.01)]
        .map(|(x, hi)| two_pads().sample_band(x, 1.0, 0.0, hi).map(|hit| hit.y));
    assert_eq!(found, [Some(0.0), Some(3.0), None]);
}

#[test]
fn a_falling_body_stops_on_a_solid() {
    let mut set = ColliderSet::new();
    set.insert(Solid::cuboid([-2.0, 4.5, -2.0], [2.0, 5.5, 2.0]).unwrap())
        .unwrap();
    let alone = ColliderSurface::new(&set, -10.0, 30.0).unwrap();
    let both = CompositeSurface::new()
        .with(HeightSurface::new(|_, _| 0.0))
        .with(alone);
    for surface in [&alone as &dyn GroundSurface, &both] {
        let mut y = 20.0;
        for _ in 0..100 {
            y = surface
                .sample(0.0, 0.0, y)
                .map(|hit| hit.y)
                .filter(|&floor| floor > y - 0.7)
                .unwrap_or(y - 0.7);
        }
        assert_eq!(y, 5.5);
    }
}

#[test]
fn a_function_has_a_one_sided_normal_at_its_edge() {
    let bounded = HeightSurface::new(|x, _| x)
        .with_bounds([0.0, 0.0], [10.0, 10.0])
        .unwrap();
    for ramp in [
        bounded,
        HeightSurface::new(|x, _| if x <= 10.0 { x } else { f32::NAN }),
    ] {
        assert!(
            ramp.highest(10.0, 5.0)
                .unwrap()
                .normal
                .abs_diff_eq(Vec3::new(-FRAC_1_SQRT_2, FRAC_1_SQRT_2, 0.0), 1e-5)
        );
    }
}

#[test]
fn a_bank_lifts_the_right_edge() {
    let hit = straight(0.5).build().unwrap().highest(20.0, 2.0).unwrap();
    near(hit.y, 4.0926, 1e-4);
    near(hit.lateral, 2.279, 1e-3);
    assert!(
        hit.normal
            .abs_diff_eq(Vec3::new(0.0, 0.8776, -0.4794), 1e-4)
    );
    assert_eq!(
        (hit.distance, hit.half_width, hit.bank, hit.tangent),
        (20.0, 4.0, 0.5, Vec3::X)
    );
}

#[test]
fn a_helix_stays_level_and_gives_the_right_deck() {
    let points =
        (0..=6 * 24).map(|step| RibbonPoint::new(scenes::helix_point(step as f32 / 24.0), 6.0));
    let road = RibbonSurface::builder(points).build().unwrap();
    near(road.length(), 566.0, 0.2);
    for step in 0..=6 * 96 {
        let at = scenes::helix_point(step as f32 / 96.0);
        let hit = road.sample(at.x, at.z, at.y).unwrap();
        near(hit.y, at.y, 0.005);
        near(hit.distance, road.length() * step as f32 / 576.0, 0.1);
        near(hit.normal.dot(hit.tangent.cross(Vec3::Y)), 0.0, 1e-4);
        assert_eq!(hit.bank, 0.0);
    }
}

#[test]
fn a_gap_is_exact() {
    let road = straight(0.0).gap(14.5, 16.1).build().unwrap();
    let mesh = scenes::mesh_surface(&road.mesh());
    for surface in [&road as &dyn GroundSurface, &mesh] {
        assert_eq!(
            [14.4, 14.5, 14.6, 16.0, 16.1, 16.2].map(|x| surface.highest(x, 1.0).is_some()),
            [true, true, false, false, true, true]
        );
    }
}

#[test]
fn rays_on_grid_lines_and_vertices_all_hit() {
    let flat = field([21, 21], [5.0, 5.0], |_, _| 0.0);
    for step in 0..41 * 41 {
        let target = Vec3::new((step % 41) as f32, 0.0, (step / 41) as f32) * 2.5;
        for back in [
            [0.0, 5.0, 0.0],
            [3.0, 5.0, 2.0],
            [-7.3, 0.9, 1.1],
            [0.1, -4.0, -9.7],
            [5.0, 5.0, 5.0],
            [-30.0, 2.0, 0.0],
        ]
        .map(Vec3::from)
        {
            near(
                flat.raycast(target + back, -back.normalize(), 100.0)
                    .unwrap()
                    .distance,
                back.length(),
                1e-4,
            );
        }
    }
}

#[test]
fn a_shallow_ray_has_the_right_length() {
    let hit = field([21, 21], [1.0, 1.0], |_, _| 0.0)
        .raycast([0.5, 5.0, 10.5], [19.0, -5.0, 0.0], 100.0)
        .unwrap();
    near(hit.distance, 19.647, 1e-3);
    assert_eq!(hit.cell.to_array(), [19, 10]);
}

#[test]
fn a_nearly_vertical_ray_hits_at_exactly_its_range() {
    let flat = field([21, 21], [1.0, 1.0], |_, _| 0.0);
    for direction in [[0.0, -1.0, 0.0], [0.0, -1.0, 1e-10]] {
        assert_eq!(
            flat.raycast([10.0, 5.0, 10.0], direction, 5.0)
                .unwrap()
                .distance,
            5.0
        );
        assert_eq!(
            flat.raycast([10.0, 5.0, 10.0], direction, 5f32.next_down()),
            None
        );
    }
}

#[test]
fn columns_run_along_x() {
    let ramp = HeightField::new([3, 2], [1.0, 1.0], vec![0.0, 1.0, 2.0, 0.0, 1.0, 2.0]).unwrap();
    assert_eq!(
        (ramp.extent().to_array(), ramp.height_at(1.5, 0.5)),
        ([2.0, 1.0], Some(1.5))
    );
    assert_eq!(
        (
            ramp.height_at(2.1, 0.5),
            ramp.clamped_height_at(9.0, -3.0),
            ramp.bilinear_uv(0.25, 7.0)
        ),
        (None, Some(2.0), Some(0.5))
    );
}

#[test]
fn there_is_one_surface() {
    let cell = HeightField::new([2, 2], [1.0, 1.0], vec![0.0, 0.0, 0.0, 1.0]).unwrap();
    let above = Vec3::new(0.5, 2.0, 0.5);
    assert_eq!(
        (cell.height_at(0.5, 0.5), cell.bilinear_at(0.5, 0.5)),
        (Some(0.5), Some(0.25))
    );
    assert_eq!(cell.raycast(above, Vec3::NEG_Y, 9.0).unwrap().point.y, 0.5);
    assert_eq!(
        reference::scan(&reference::triangles(&cell.mesh()), above, Vec3::NEG_Y, 0.0),
        Some(1.5)
    );
    near(cell.volume(), 1.0 / 3.0, 1e-12);
}

#[test]
fn a_ray_hits_a_lowered_region() {
    let mut flat = field([40, 40], [1.0, 1.0], |_, _| 1.0);
    let changed = flat.map_region([10, 10], [30, 20], |_, y| y - 0.5).unwrap();
    assert_eq!(
        (changed.min.to_array(), changed.max.to_array()),
        ([9.0, 9.0], [31.0, 21.0])
    );
    near(
        flat.raycast([0.0, 3.0, 15.0], [10.0, -1.0, 0.0], 99.0)
            .unwrap()
            .point
            .x,
        25.0,
        1e-4,
    );
}
