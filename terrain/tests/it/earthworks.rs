//! Pads, ramps, trenches and banks.

use allocation_counter::measure;
use underfoot_fixtures::Rng;
use underfoot_fixtures::terrain::{Hills, act, battlefield, flat, grading, settle, vertices};
use underfoot_terrain::glam::Vec2;
use underfoot_terrain::{Earthwork, GradePlane, Grading, Terrain};

use crate::support::*;

fn distance_to(points: &[Vec2], place: Vec2) -> f32 {
    let distances = points.windows(2).map(|ends| {
        let way = ends[1] - ends[0];
        place.distance(
            ends[0] + way * ((place - ends[0]).dot(way) / way.length_squared()).clamp(0.0, 1.0),
        )
    });
    distances.min_by(f32::total_cmp).unwrap()
}

fn is_inside(outline: &[Vec2], place: Vec2) -> bool {
    let crossings = outline.windows(2).filter(|ends| {
        let share = (place.y - ends[0].y) / (ends[1].y - ends[0].y);
        (0.0..1.0).contains(&share) && ends[0].x + share * (ends[1].x - ends[0].x) > place.x
    });
    crossings.count() % 2 == 1
}

fn total_height(terrain: &Terrain) -> f64 {
    heights(terrain).into_iter().map(f64::from).sum()
}

#[test]
fn every_vertex_goes_where_its_distance_from_the_work_says() {
    for seed in 0..18 {
        let mut rng = Rng::new(seed);
        let before = flat("sand", 30.0)
            .cell_size(0.25)
            .base(Hills { height: 1.0 })
            .build()
            .unwrap();
        let mut points: Vec<_> = (0..7)
            .map(|_| Vec2::new(rng.float(-16.0..9.0), rng.float(-9.0..9.0)))
            .collect();
        let (slope, size) = (rng.float(0.1..1.5), rng.float(0.1..0.9));
        let work = match seed % 3 {
            0 => Grading::trench(points.clone(), 1.0, size),
            1 => Grading::bank(points.clone(), 1.0, size),
            _ => Grading::polygon(points.clone(), size),
        };
        points.extend((seed % 3 == 2).then_some(points[0]));
        let mut terrain = before.clone();
        terrain.grade(&work.with_side_slope(slope)).unwrap();
        for (index, place, old) in vertices(&before) {
            let rise = |margin: f32| {
                (distance_to(&points, place) - margin).clamp(0.0, 99.0) * libm::tanf(slope)
            };
            let (shift, play) = (
                (size - rise(0.5)).clamp(0.0, size),
                rise(0.25 * 2f32.sqrt()),
            );
            let expected = match seed % 3 {
                0 => old.height - shift,
                1 => old.height + shift,
                _ if is_inside(&points, place) => size,
                _ => old.height.clamp(size - play, size + play),
            };
            assert!(
                (terrain.column(index).unwrap().height - expected).abs() < 1e-4,
                "{seed} {place}"
            );
        }
    }
}

#[test]
fn a_ramp_lies_on_its_plane_to_its_very_edge_and_stays() {
    let (min, max) = (Vec2::new(-4.03, -1.46), Vec2::new(4.07, 1.51));
    let plane = GradePlane::ramp([-4.0, 0.0, 0.0], [4.0, 1.6, 0.0]);
    let corners = [min, min.with_x(max.x), max, max.with_x(min.x)];
    for work in [
        Grading::rect(min, max, plane),
        Grading::polygon(corners, plane),
    ] {
        let mut terrain = plot("dirt");
        terrain.grade(&work.with_material("gravel")).unwrap();
        settle(&mut terrain);
        for at in corners.into_iter().chain([Vec2::ZERO]) {
            assert!((terrain.height_at(at.x, at.y).unwrap() - 0.2 * (at.x + 4.0)).abs() < 1e-5);
        }
        assert_eq!(
            name(&terrain, terrain.column_at(0.0, 2.0).unwrap().material),
            "gravel"
        );
    }
}

#[test]
fn a_preview_is_exact_and_the_ledger_takes_the_cut_and_the_fill() {
    for seed in 0..40 {
        let (mut terrain, mut rng) = (battlefield(seed), Rng::new(seed));
        (0..3).for_each(|_| act(&mut terrain, &mut rng));
        let (work, mut preview) = (grading(&mut rng), None);
        assert_eq!(
            measure(|| preview = terrain.preview_grading(&work).ok()).count_total,
            0
        );
        let (before, height) = (terrain.stats().ledger, total_height(&terrain));
        let done = terrain.grade(&work).unwrap();
        assert_eq!(preview, Some(done));
        terrain.validate();
        let after = terrain.stats().ledger;
        let cut = after.taken + after.broken - before.taken - before.broken;
        assert_near((cut as f64 * after.unit) as f32, done.cut.total(), 1e-5);
        assert_near(
            ((after.added - before.added) as f64 * after.unit) as f32,
            done.fill,
            1e-5,
        );
        let gained = (total_height(&terrain) - height) * after.unit * 1e6;
        assert!((gained - f64::from(done.fill - done.cut.total())).abs() < 1e-4);
    }
}

#[test]
fn rigid_ground_stops_a_cut_and_is_reported() {
    let work = Grading::rect([0.0, 0.0], [1.9, 1.9], -2.0).with_apron_width(0.0);
    let [stopped, through] = [false, true].map(|it| {
        plot("dirt")
            .grade(&work.clone().with_cuts_rigid(it))
            .unwrap()
    });
    assert_near(stopped.cut.total(), 4.0 * 1.8, 1e-5);
    assert_near(stopped.uncut, 4.0 * 0.2, 1e-5);
    assert_near(through.cut.total(), 4.0 * 2.0, 1e-5);
    assert_eq!([through.uncut, through.fill], [0.0; 2]);
}

#[test]
fn a_revetment_holds_until_a_blow_breaks_it_and_only_there() {
    let line = [[-6.0, 0.0], [6.0, 0.0]];
    for work in [
        Grading::trench(line, 1.0, 1.2),
        Grading::bank(line, 1.0, 1.2).with_material("sand"),
    ] {
        let [mut bare, mut held] = [false, true].map(|revetted| {
            let mut terrain = plot("sand");
            terrain
                .grade(&work.clone().with_side_slope(1.45).with_revetted(revetted))
                .unwrap();
            terrain
        });
        let dug = heights(&held);
        settle(&mut bare);
        settle(&mut held);
        assert!(heights(&held) == dug);
        let wall = |terrain: &Terrain, x| {
            (terrain.height_at(x, 0.5).unwrap() - terrain.height_at(x, 0.7).unwrap()).abs()
        };
        assert!(wall(&bare, 0.0) < 0.14 && wall(&held, 0.0) > 1.1);

        blast(&mut held, -4.0, 0.6, SHELL);
        held.heap(Earthwork::new(4.0, 0.6, 0.1).with_radius(0.2), "sand")
            .unwrap();
        settle(&mut held);
        assert!(wall(&held, -4.0) < 0.14 && wall(&held, 1.5) > 1.1);
        // What is heaped on a revetment is not held by it.
        assert!(held.height_at(4.0, 0.5).unwrap() < 1.4 && held.height_at(4.0, 0.7).unwrap() < 0.5);
        let is_held = |x| {
            [0.5, 0.7]
                .into_iter()
                .any(|z| held.column_at(x, z).unwrap().revetted)
        };
        assert!(is_held(1.5) && !is_held(-4.0));
    }
}

#[test]
fn a_long_slanting_trench_touches_only_the_chunks_beside_it() {
    let mut terrain = flat("dirt", 10_000.0).cell_size(0.5).build().unwrap();
    let done = terrain
        .grade(&Grading::trench([[-1000.0; 2], [1000.0; 2]], 2.0, 0.5))
        .unwrap();
    assert_near(done.cut.total(), 2828.4 * (1.0 + 0.25 * 3f32.sqrt()), 0.03);
    assert!(terrain.stats().touched_chunks < 400);
}

#[test]
fn bad_gradings_are_refused_by_name_and_change_nothing() {
    let mut terrain = flat("dirt", 1000.0).build().unwrap();
    let (pad, line) = (Grading::rect([0.0; 2], [1.0; 2], 1.0), [[0.0; 2], [1.0; 2]]);
    let mut cases = vec![
        ("number of points", Grading::polygon(line, 0.0)),
        (
            "number of points",
            Grading::trench([[0.0; 2]; 1025], 1.0, 1.0),
        ),
        ("number of points", Grading::bank([[0.0; 2]; 0], 1.0, 1.0)),
        (
            "number of vertices",
            Grading::rect([-400.0; 2], [400.0; 2], 1.0),
        ),
        (
            "number of vertices",
            Grading::bank(line, 1.0, 50.0).with_side_slope(0.05),
        ),
        (
            "gradient",
            Grading::rect(
                [0.0; 2],
                [1.0; 2],
                GradePlane::ramp([0.0; 3], [0.0, 1.0, 0.0]),
            ),
        ),
        ("unknown material", pad.clone().with_material("lava")),
        (
            "material \"stone\" is rigid",
            pad.clone().with_material("stone"),
        ),
    ];
    for bad in [f32::NAN, f32::INFINITY, -2e5, 2e5] {
        cases.extend([
            ("x", Grading::trench([[bad, 0.0]], 1.0, 1.0)),
            ("max z", Grading::rect([0.0; 2], [1.0, bad], 1.0)),
            ("height", Grading::rect([0.0; 2], [1.0; 2], bad)),
            ("height", Grading::bank(line, 1.0, bad)),
            ("depth", Grading::trench(line, 1.0, bad)),
            ("width", Grading::trench(line, bad, 1.0)),
            ("side slope", pad.clone().with_side_slope(bad)),
            ("apron width", pad.clone().with_apron_width(bad)),
        ]);
    }
    let before = (terrain.state_hash(), terrain.revision());
    for (cause, work) in cases {
        for result in [terrain.preview_grading(&work), terrain.grade(&work)] {
            assert!(
                result.unwrap_err().to_string().starts_with(cause),
                "{work:?}"
            );
        }
    }
    assert_eq!((terrain.state_hash(), terrain.revision()), before);
}
