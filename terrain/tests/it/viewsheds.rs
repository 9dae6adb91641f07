//! Viewsheds, and the lines of sight that they estimate.

use allocation_counter::measure;
use underfoot_fixtures::terrain::{Hills, act, battlefield, flat, settle};
use underfoot_fixtures::{Rng, hostile};
use underfoot_terrain::glam::{UVec2, Vec2, Vec3, Vec3Swizzles};
use underfoot_terrain::{Terrain, ViewGrid};

use crate::support::*;

fn above(terrain: &Terrain, place: Vec2, height: f32) -> Option<Vec3> {
    Some(Vec3::new(
        place.x,
        terrain.height_at(place.x, place.y)? + height,
        place.y,
    ))
}

fn shelled(seed: u64) -> Terrain {
    let mut rng = Rng::new(seed);
    let builder = flat("dirt", 60.0)
        .cell_size(0.25)
        .chunk_size(rng.pick(&[7, 16, 32]));
    let mut terrain = builder
        .base(Hills {
            height: rng.pick(&[0.5, 2.0]),
        })
        .build()
        .unwrap();
    for _ in 0..20 {
        blast(
            &mut terrain,
            rng.float(-30.0..30.0),
            rng.float(-30.0..30.0),
            3e7,
        );
    }
    settle(&mut terrain);
    terrain
}

/// Of the cells in range: how many a line of sight sees, how many it does not, and on how many the
/// viewshed differs. No other cell may be marked.
fn compare(terrain: &Terrain, eye: Vec3, range: f32, height: f32, view: &mut ViewGrid) -> [u32; 3] {
    view.clear();
    assert_eq!(
        measure(|| terrain.viewshed(eye, range, height, view)).count_total,
        0
    );
    let (mut counts, size) = ([0; 3], view.size());
    for cell in (0..size.element_product()).map(|at| UVec2::new(at % size.x, at / size.x)) {
        let place = view.center(cell);
        match above(terrain, place, height).filter(|_| place.distance(eye.xz()) <= range + 1e-4) {
            Some(target) => {
                let is_seen = terrain.line_of_sight(eye, target);
                counts[usize::from(!is_seen)] += 1;
                counts[2] += u32::from(is_seen != view.is_visible(cell));
            }
            None => assert!(!view.is_visible(cell), "{eye} {cell}"),
        }
    }
    counts
}

#[test]
fn a_viewshed_agrees_with_a_line_of_sight_to_each_cell() {
    let terrains = [1, 2, 3].map(shelled);
    for (cell_size, origin, height) in [
        (0.25, -30.125, 1.0),
        (0.25, -30.0, 0.0),
        (0.2, -9.0, 0.5),
        (0.37, -33.0, 0.3),
        (0.8, -31.0, 1.7),
    ] {
        let (mut rng, mut total) = (Rng::new(1), [0; 3]);
        let mut view = ViewGrid::new([origin; 2], cell_size, [241, 200]).unwrap();
        for terrain in terrains.iter().chain(&terrains) {
            let place = Vec2::new(rng.float(-35.0..35.0), rng.float(-30.0..30.0));
            let place = rng.pick(&[place, place.round()]);
            let eye = above(terrain, place, 1.7).unwrap_or(Vec3::new(place.x, 4.0, place.y));
            let counts = compare(
                terrain,
                eye,
                rng.pick(&[12.0, 25.0, f32::INFINITY]),
                height,
                &mut view,
            );
            total = [0, 1, 2].map(|at| total[at] + counts[at]);
        }
        let [seen, hidden, wrong] = total;
        assert!(
            seen.min(hidden) > 10 * wrong && 50 * wrong < seen + hidden,
            "{cell_size} {total:?}"
        );
    }
}

#[test]
fn on_level_ground_every_cell_in_range_is_seen() {
    let (terrain, mut rng) = (flat("dirt", 19.93).build().unwrap(), Rng::new(2));
    for _ in 0..40 {
        let mut view =
            ViewGrid::new([-10.05; 2], rng.pick(&[0.1, 0.33, 1.0, 7.0]), [90, 70]).unwrap();
        let place = Vec2::new(rng.float(-14.0..5.0), rng.float(-14.0..5.0));
        let place = rng.pick(&[place, view.center([2, 1])]);
        let eye = Vec3::new(place.x, 2.0, place.y);
        assert_eq!(
            compare(
                &terrain,
                eye,
                rng.float(0.0..20.0),
                rng.pick(&[0.0, 1.0]),
                &mut view
            )[1..],
            [0, 0]
        );
    }
}

#[test]
fn eyes_add_into_one_grid_and_nothing_is_seen_over_a_hole() {
    for seed in 0..12 {
        let (mut terrain, mut rng) = (battlefield(seed), Rng::new(seed));
        (0..6).for_each(|_| act(&mut terrain, &mut rng));
        let mut views = [(); 3].map(|()| ViewGrid::new([-4.2, -3.7], 0.13, [66, 60]).unwrap());
        for at in 0..2 {
            let eye = Vec3::new(rng.float(-3.0..3.0), 2.5, rng.float(-3.0..3.0));
            compare(&terrain, eye, 4.0, 0.1, &mut views[at]);
            terrain.viewshed(eye, 4.0, 0.1, &mut views[2]);
        }
        let [a, b, both] = views.each_ref().map(ViewGrid::words);
        assert!(
            views[2].visible_count() > 0 && (0..both.len()).all(|at| both[at] == a[at] | b[at])
        );
    }
}

#[test]
fn bad_numbers_see_nothing_and_make_no_grid() {
    let (terrain, mut view) = (
        battlefield(1),
        ViewGrid::new([-4.0; 2], 0.5, [16, 16]).unwrap(),
    );
    for bad in [f32::NAN, f32::NEG_INFINITY, -2e9] {
        terrain.viewshed([bad, 5.0, 0.0], 9.0, 1.0, &mut view);
        terrain.viewshed([0.0, bad, 0.0], 9.0, 1.0, &mut view);
        terrain.viewshed([0.0, 5.0, 0.0], bad, 1.0, &mut view);
        terrain.viewshed([0.0, 5.0, 0.0], 9.0, bad, &mut view);
        terrain.viewshed([0.0, 5.0, 0.0], 9.0, -bad, &mut view);
        assert!(
            ViewGrid::new([bad, 0.0], 1.0, [1, 1]).is_err()
                && ViewGrid::new([0.0; 2], bad, [1, 1]).is_err()
        );
    }
    assert_eq!(view.visible_count(), 0);
    for size in [[0, 1], [1, 0], [65_537, 1], [65_536, 4097], [u32::MAX; 2]] {
        assert!(ViewGrid::new([0.0; 2], 1.0, size).is_err());
    }
    let mut rng = Rng::new(3);
    for _ in 0..3000 {
        let [x, y, z, range, height, origin, size] =
            [(); 7].map(|()| hostile::float(&mut rng, 5.0));
        if let Ok(mut view) = ViewGrid::new([origin, -4.0], size.abs(), [9, 9]) {
            terrain.viewshed([x, y, z], range.abs(), height.abs(), &mut view);
            assert!(view.visible_count() <= 81 && !view.is_visible_at(f32::NAN, z));
        }
    }
}

#[test]
fn a_long_line_of_sight_is_blocked_just_when_its_ray_hits() {
    for seed in 1..4 {
        let (terrain, mut rng, mut clear) = (shelled(seed), Rng::new(seed), 0);
        for _ in 0..4000 {
            let [from, to] = [(); 2].map(|()| {
                let place = Vec2::new(rng.float(-30.0..30.0), rng.float(-30.0..30.0));
                above(&terrain, place, rng.pick(&[-3.0, -0.1, 0.1, 1.7, 3.0])).unwrap()
            });
            let is_clear = terrain
                .raycast(from, to - from, from.distance(to))
                .is_none();
            assert_eq!(terrain.line_of_sight(from, to), is_clear);
            clear += u32::from(is_clear);
        }
        assert!((300..3700).contains(&clear), "{clear}");
    }
}
