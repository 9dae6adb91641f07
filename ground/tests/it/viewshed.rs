//! Viewsheds against a line of sight to each cell.

use underfoot_fixtures::Rng;
use underfoot_fixtures::ground::{reference, scenes};
use underfoot_ground::glam::{Vec2, Vec3, Vec3Swizzles};
use underfoot_ground::*;

use crate::field;

/// The cells in range, those of them that are seen, and those on which the two differ.
fn compare(
    land: &HeightField,
    eye: Vec3,
    range: f32,
    target: f32,
    view: &mut ViewGrid,
) -> [usize; 3] {
    view.clear();
    let used = allocation_counter::measure(|| land.viewshed(eye, range, target, view));
    assert_eq!(used.count_total, 0);
    let [mut all, mut seen, mut differ, mut marked] = [0; 4];
    for (cell, expected) in reference::viewshed(land, eye, range, target, view) {
        all += 1;
        seen += usize::from(expected);
        marked += usize::from(view.is_visible(cell));
        differ += usize::from(view.is_visible(cell) != expected);
    }
    assert_eq!(
        marked,
        view.visible_count(),
        "cells out of range are marked"
    );
    [all, seen, differ]
}

fn some_view(rng: &mut Rng, land: &HeightField) -> ViewGrid {
    let cell = land.spacing().min_element() * rng.pick(&[0.5, 1.0, 1.0, 1.3, 2.0, 3.0, 8.0]);
    let origin = land.origin() - cell * rng.pick(&[0.0, 0.5, 3.21, -2.0]);
    let size = (land.extent() / cell).as_uvec2().min([150; 2].into()) + 5;
    ViewGrid::new(origin, cell, size).unwrap()
}

#[test]
fn a_viewshed_agrees_with_lines_of_sight_on_any_field_and_grid() {
    let mut rng = Rng::new(1);
    let hills = scenes::landscape(5, 200);
    for (rounds, most) in [(20, 0.003), (200, 0.02)] {
        let [mut all, mut seen, mut differ] = [0; 3];
        for _ in 0..rounds {
            let land = if rounds == 20 {
                hills.clone()
            } else {
                scenes::awkward_field(&mut rng)
            };
            let mut view = some_view(&mut rng, &land);
            let at = land.origin() + land.extent() * (scenes::point(&mut rng, 0.6).xz() + 0.5);
            let at = rng.pick(&[at, at.round()]);
            let y = land.clamped_height_at(at.x, at.y).unwrap_or(3.0) + rng.pick(&[0.5, 2.0, 9.0]);
            let (range, target) = (rng.pick(&[9.3, 70.3, f32::INFINITY]), rng.pick(&[0.2, 1.8]));
            let counts = compare(&land, Vec3::new(at.x, y, at.y), range, target, &mut view);
            (all, seen, differ) = (all + counts[0], seen + counts[1], differ + counts[2]);
        }
        assert!(seen > all / 10 && seen < all * 9 / 10, "{seen} of {all}");
        assert!((differ as f32) < most * all as f32, "{differ} of {all}");
    }
}

#[test]
fn on_a_plane_every_cell_over_ground_is_seen_and_no_other() {
    let mut rng = Rng::new(2);
    for _ in 0..150 {
        let mut land = scenes::awkward_field(&mut rng);
        land.map_region([0, 0], land.size() - 1, |at, _| at.x as f32 / 64.0)
            .unwrap();
        let mut view = some_view(&mut rng, &land);
        let at = land.origin() + land.extent() * (scenes::point(&mut rng, 1.0).xz() + 0.5);
        let at = rng.pick(&[at, at.round(), view.center([2, 1])]);
        let range = rng.pick(&[0.0, 20.123, f32::INFINITY]);
        let [_, _, differ] = compare(&land, Vec3::new(at.x, 6.0, at.y), range, 0.5, &mut view);
        assert_eq!(differ, 0, "{land:?} from {at}");
    }
}

#[test]
fn a_wall_one_sample_thick_hides_what_is_behind_it_from_any_side() {
    let walls: [fn(f32, f32) -> f32; 3] = [|x, _| x - 50.0, |_, z| z - 50.0, |x, z| x - z];
    for side in walls {
        let land = field([101, 101], [1.0, 1.0], |x, z| {
            if side(x, z) == 0.0 { 2.0 } else { 0.0 }
        });
        for eye in [Vec2::new(30.3, 70.6), Vec2::new(80.0, 41.0)] {
            let mut view = ViewGrid::new([0.0, 0.0], 1.0, [100, 100]).unwrap();
            land.viewshed([eye.x, 1.8, eye.y], f32::INFINITY, 1.8, &mut view);
            for cell in (0..10_000).map(|at| [at % 100, at / 100]) {
                let at = view.center(cell);
                let way = side(at.x, at.y) * side(eye.x, eye.y).signum();
                assert!(
                    way.abs() < 2.0 || view.is_visible(cell) == (way > 0.0),
                    "{at} from {eye}"
                );
            }
        }
    }
}

#[test]
fn eyes_add_up_and_bad_ones_add_nothing() {
    let land = scenes::landscape(5, 130);
    let empty = ViewGrid::new([0.0, 0.0], 1.0, [129, 129]).unwrap();
    let eyes = [[20, 30], [100, 90]].map(|at| land.vertex(at).unwrap() + Vec3::Y);
    let (mut both, mut each) = (empty.clone(), [empty.clone(), empty.clone()]);
    for (eye, own) in eyes.into_iter().zip(&mut each) {
        land.viewshed(eye, 70.0, 0.0, own);
        land.viewshed(eye, 70.0, 0.0, &mut both);
        assert!(own.visible_count() > 500 && own.is_visible_at(eye.x, eye.z));
    }
    let joined = each[0]
        .words()
        .iter()
        .zip(each[1].words())
        .map(|(a, b)| a | b);
    assert!(joined.eq(both.words().iter().copied()));
    assert!(!both.is_visible([129, 0]) && !both.is_visible_at(f32::NAN, 30.0));

    let mut view = empty.clone();
    for bad in [f32::NAN, -1.0] {
        land.viewshed(eyes[0], bad, 1.0, &mut view);
        land.viewshed(eyes[0], 50.0, bad, &mut view);
    }
    for bad in [f32::NAN, f32::INFINITY, 2e9, eyes[0].y - 2.0] {
        land.viewshed(eyes[0].with_y(bad), 50.0, 1.0, &mut view);
    }
    land.viewshed(eyes[0], 50.0, 2e9, &mut view);
    assert_eq!(view, empty);
    for far in [[1e9, 1e9, 0.0], [-1e9, 1e9, 1e9]] {
        view.clear();
        land.viewshed(far, f32::INFINITY, 9.0, &mut view);
        assert_eq!(view.visible_count(), 129 * 129);
    }
    for (origin, cell, size) in [
        (f32::NAN, 1.0, 9),
        (0.0, -1.0, 9),
        (0.0, 1.0, 0),
        (0.0, 1.0, 20_000),
        (0.0, 1e9, 9),
    ] {
        assert!(ViewGrid::new([origin; 2], cell, [size; 2]).is_err());
    }
}
