//! Casts that ignore what they are leaving, and sliding.

use underfoot_fixtures::Rng;
use underfoot_fixtures::spatial::{Assorted, reference};
use underfoot_spatial::glam::Vec2;
use underfoot_spatial::*;

fn clearance(index: &SpatialIndex<u32>, center: Vec2) -> f64 {
    let each = index.colliders().iter();
    let distances = each.map(|collider| reference::distance(center.as_dvec2(), collider.shape()));
    distances.min_by(f64::total_cmp).unwrap()
}

/// A wall along `along` through `start`, with its face on the left, of each kind of tile.
fn walls(start: Vec2, along: Vec2) -> Vec<SpatialIndex<u32>> {
    let at = |id: u32| start + along * (id as f32 - 40.0) - along.perp() * 0.5;
    let angle = libm::atan2f(along.y, along.x);
    let mut walls = vec![
        (0..80)
            .map(|id| Collider::rotated_rect(id, at(id), [1.0, 1.0], angle))
            .collect(),
        (0..80)
            .map(|id| Collider::capsule(id, at(id), at(id + 1), 0.5))
            .collect(),
    ];
    if along == Vec2::X {
        walls.push(
            (0..80)
                .map(|id| Collider::rect_centered(id, at(id), [1.0, 1.0]))
                .collect(),
        );
    }
    walls
}

#[test]
fn a_circle_on_a_wall_leaves_it_or_runs_along_it_but_goes_no_further_in() {
    let (along, up) = (Vec2::X, Vec2::Y);
    for index in walls(Vec2::ZERO, along) {
        for (radius, height) in [
            (0.5, 0.5),
            (0.5, 0.4999),
            (0.5, 0.2),
            (0.0, 0.0),
            (0.5, -0.1),
        ] {
            let circle = Circle::new([0.3, height], radius);
            let cast =
                |direction| index.circle_cast_blocking(circle, direction, 30.0, Filter::any());
            assert!(index.circle_cast_any(circle, along, 30.0, Filter::any()));
            assert_eq!([along, -along, up, up + along].map(cast), [None; 4]);
            let hit = cast(along - up).unwrap();
            assert_eq!((hit.distance, hit.normal, hit.entity), (0.0, up, 40));
            assert!(hit.point.abs_diff_eq(Vec2::new(0.3, 0.0), 1e-6));
        }
    }
}

#[test]
fn from_a_free_start_a_blocking_cast_is_the_first_cast_that_is_no_graze() {
    let (mut hits, mut all) = (0, Vec::new());
    for seed in 0..40 {
        let mut scene = Assorted::new(seed);
        let index: SpatialIndex<u32> = scene.colliders(30).into_iter().collect();
        for _ in 0..100 {
            let circle = Circle::new(scene.point(), scene.length(1.0));
            let (direction, filter) = (scene.direction(), scene.filter());
            index.circle_cast_all(circle, direction, 50.0, filter, &mut all);
            if clearance(&index, circle.center()) > f64::from(circle.radius()) + 1e-3 {
                let expected = all
                    .iter()
                    .find(|hit| hit.normal.dot(direction.normalize()) < -1e-6);
                assert_eq!(
                    index
                        .circle_cast_blocking(circle, direction, 50.0, filter)
                        .as_ref(),
                    expected
                );
                hits += u32::from(expected.is_some());
            }
        }
    }
    assert!(hits > 200, "{hits}");
}

#[test]
fn a_circle_pressed_to_a_wall_of_tiles_keeps_its_speed_along_it() {
    for (start, along) in [
        (Vec2::ZERO, Vec2::X),
        (Vec2::new(700.0, -90.0), Vec2::new(0.6, 0.8)),
    ] {
        for index in walls(start, along) {
            let mut center = start + along.perp() * 2.0;
            for _ in 0..600 {
                let motion = along * 0.05 - along.perp() * 0.04;
                center = index
                    .move_and_slide(Circle::new(center, 0.4), motion, Filter::any())
                    .center;
            }
            assert!(
                center.distance(start + along * 30.0 + along.perp() * 0.4) < 0.05,
                "{center}"
            );
            assert!(clearance(&index, center) > 0.4 - 1e-3);
        }
    }
}

#[test]
fn a_circle_comes_to_rest_in_a_corner_and_can_leave_it() {
    for opening in [1.0, 10.0, 40.0] {
        let sides = [opening, -opening].map(|y| Collider::capsule(0, [0.0, 0.0], [-10.0, y], 0.0));
        let index: SpatialIndex<u32> = sides.into_iter().collect();
        let slide =
            |center, motion| index.move_and_slide(Circle::new(center, 0.5), motion, Filter::any());
        let rest = slide(Vec2::new(-9.0, 0.2), Vec2::X * 99.0);
        let depth = 0.5 * Vec2::new(10.0, opening).length() / opening;
        assert!(rest.center.abs_diff_eq(Vec2::new(-depth, 0.0), 1e-4) && rest.hit.is_some());
        assert_eq!(slide(rest.center, Vec2::X).center, rest.center);
        let out = slide(rest.center, Vec2::NEG_X);
        assert!(out.center.abs_diff_eq(rest.center - Vec2::X, 1e-5) && out.hit.is_none());
    }
}

/// The same move in many small steps, each pushed back out of whatever it has entered.
fn creep(index: &SpatialIndex<u32>, mut center: Vec2, radius: f32, motion: Vec2) -> Vec2 {
    let mut near = Vec::new();
    for _ in 0..100 {
        center += motion / 100.0;
        for _ in 0..8 {
            index.nearest(center, 1, radius, Filter::any(), &mut near);
            center = near.first().map_or(center, |hit| {
                hit.point + (center - hit.point).normalize() * radius
            });
        }
    }
    center
}

#[test]
fn a_wanderer_stays_in_its_room_out_of_everything_and_where_small_steps_would_take_it() {
    let mut rng = Rng::new(1);
    let (mut blocked, mut astray) = (0, 0);
    for round in 0..24 {
        let (middle, radius) = (
            Vec2::splat(rng.pick(&[0.0, 3000.0])),
            [0.0, 0.3, 0.6][round % 3],
        );
        let corners = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y, Vec2::X]
            .map(|way| middle + way.rotate(Vec2::new(7.0, 2.0)));
        let mut colliders: Vec<_> = corners
            .windows(2)
            .map(|ends| Collider::capsule(0, ends[0], ends[1], 0.0))
            .collect();
        colliders.extend((0..12).map(|id| {
            let at = middle
                + Vec2::new(rng.float(-1.0..1.0), rng.float(-1.0..1.0)).normalize()
                    * rng.float(2.5..6.0);
            match id % 3 {
                0 => Collider::circle(id, at, 0.8),
                1 => Collider::rect_centered(id, at, [2.0, 1.0]),
                _ => Collider::rotated_rect(id, at, [2.0, 0.2], rng.float(0.0..3.0)),
            }
        }));
        let index: SpatialIndex<u32> = colliders.into_iter().collect();
        let (mut center, mut motion) = (middle, Vec2::ZERO);
        for tick in 0..600 {
            if tick % 20 == 0 {
                motion = Vec2::new(rng.float(-1.0..1.0), rng.float(-1.0..1.0))
                    * rng.pick(&[0.1, 0.1, 90.0]);
            }
            let mut slide = None;
            let used = allocation_counter::measure(|| {
                slide =
                    Some(index.move_and_slide(Circle::new(center, radius), motion, Filter::any()))
            });
            let (Some(slide), 0) = (slide, used.count_total) else {
                panic!("it allocated")
            };
            let moved = slide.center - center;
            assert!(
                moved.length() <= motion.length() + 2e-3 && moved.dot(motion.normalize()) >= -2e-3
            );
            assert!(slide.hit.is_some() || moved.abs_diff_eq(motion, 1e-3));
            assert!(clearance(&index, slide.center) > f64::from(radius - 3e-3));
            assert!(
                corners
                    .windows(2)
                    .all(|ends| (ends[1] - ends[0]).perp_dot(slide.center - ends[0]) > 0.0)
            );
            if slide.hit.is_some() && motion.length() < 0.2 && radius > 0.0 && middle == Vec2::ZERO
            {
                blocked += 1;
                astray +=
                    u32::from(creep(&index, center, radius, motion).distance(slide.center) > 0.03);
            }
            center = slide.center;
        }
    }
    assert!(blocked > 300 && astray == 0, "{astray} of {blocked}");
}

#[test]
fn bad_moves_go_nowhere() {
    let index = &walls(Vec2::ZERO, Vec2::X)[0];
    let start = Vec2::new(0.0, 2.0);
    for bad in [f32::NAN, f32::INFINITY] {
        for (radius, motion) in [
            (bad, Vec2::NEG_Y),
            (0.5, Vec2::new(0.0, -bad)),
            (0.5, Vec2::ZERO),
        ] {
            let slide = index.move_and_slide(Circle::new(start, radius), motion, Filter::any());
            assert_eq!((slide.center, slide.hit), (start, None));
        }
        assert_eq!(
            index.circle_cast_blocking(
                Circle::new([bad, 0.0], 1.0),
                Vec2::NEG_Y,
                9.0,
                Filter::any()
            ),
            None
        );
    }
    for (direction, range) in [
        (Vec2::ZERO, 9.0),
        (Vec2::NEG_Y, -1.0),
        (Vec2::NEG_Y, f32::NAN),
    ] {
        assert_eq!(
            index.circle_cast_blocking(Circle::new(start, 2.0), direction, range, Filter::any()),
            None
        );
    }
    let huge = index.move_and_slide(
        Circle::new(start, 0.5),
        Vec2::new(0.0, f32::MIN),
        Filter::any(),
    );
    assert_eq!(huge.center, Vec2::new(0.0, 0.5));
}
