//! Walking queries on floors.

use underfoot::glam::{Vec2, Vec3, Vec3Swizzles};
use underfoot::ground::ColliderSet;
use underfoot::nav::{ClosedReason, DebugShape, Traveller, Walk};
use underfoot::prelude::*;
use underfoot_fixtures::nav::nodes_of;

use crate::prisms::{Prism, SIDE, seeds, solids, surface};

#[test]
fn a_body_slides_along_a_wall_at_any_angle_without_snagging() {
    for mut rng in seeds(40) {
        let wall = Prism::new(
            Vec2::splat(6.0),
            rng.float(0.0..6.3),
            [30.0, rng.pick(&[0.05, 2.0])],
            [-0.5, 3.0],
        );
        let plan = FloorGrid::builder([0.0; 2], [SIDE; 2]).cell_size(rng.pick(&[0.2, 0.5]));
        let floors = plan.bake(&surface(&solids(&[wall])).as_floors()).unwrap();
        let level = |local: [f32; 2]| wall.at(local.into()).extend(0.0).xzy();
        let (mut feet, way) = (
            level([-4.0, wall.half.y + 0.7]),
            level([0.08, -0.05]) - level([0.0; 2]),
        );
        (0..100).for_each(|_| feet = floors.slide(feet, feet + way).unwrap());
        assert!(
            feet.distance(level([4.0, wall.half.y + 0.3])) < 0.5,
            "{feet} by {wall:?} on {plan:?}"
        );
        let found = floors
            .walk()
            .nearest_wall(level([0.0, wall.half.y + 1.5]), 5.0)
            .unwrap();
        assert!(
            (found.distance - 1.5).abs() < 0.01 && found.normal.xz().dot(wall.axis.perp()) > 0.999
        );
        assert_eq!(
            floors
                .walk()
                .nearest_wall(level([0.0, wall.half.y + 1.5]), 1.4),
            None
        );
    }
}

/// A ramp up to a platform, stairs, a wall, a low roof and a steep roof.
fn yard() -> (ColliderSet, FloorGrid) {
    let block = |center: [f32; 2], size, heights| Prism::new(center.into(), 0.0, size, heights);
    let mut prisms = vec![
        Prism {
            rise: 0.9,
            ..block([2.5, 1.5], [3.0, 3.0], [-0.5, 0.0])
        },
        block([5.5, 1.5], [3.0, 3.0], [-0.5, 0.9]),
        block([6.0, 8.0], [12.0, 1.0], [-0.5, 3.0]),
        block([10.5, 1.5], [2.0, 2.0], [1.2, 1.3]),
        Prism {
            rise: 3.0,
            ..block([10.5, 5.0], [2.0, 2.0], [-0.5, 0.0])
        },
    ];
    prisms.extend(
        [0.0, 1.0].map(|step| block([1.5 + step, 5.0], [1.0, 2.0], [-0.5, 0.2 + 0.2 * step])),
    );
    let set = solids(&prisms);
    let floors = FloorGrid::builder([0.0; 2], [SIDE; 2])
        .cell_size(0.25)
        .bake(&surface(&set).as_floors())
        .unwrap();
    (set, floors)
}

#[test]
fn heights_are_smooth_on_slopes_and_stepped_on_stairs_and_a_slide_drops_off_a_ledge() {
    let (_, floors) = yard();
    let (walk, height) = (floors.walk(), |x: f32, z: f32| {
        floors.walk().height_at([x, 0.5, z]).unwrap()
    });
    assert!(
        [1.3, 2.0, 2.77, 3.6]
            .into_iter()
            .all(|x| (height(x, 1.4) - 0.3 * (x - 1.0)).abs() < 1e-3)
    );
    assert!(
        [(1.02, 0.2), (1.98, 0.2), (2.02, 0.4)]
            .into_iter()
            .all(|(x, y)| (height(x, 5.0) - y).abs() < 1e-3)
    );
    let (top, beyond) = ([6.0, 0.9, 1.5], [8.0, 0.0, 1.5]);
    assert!(
        walk.slide(top, beyond)
            .unwrap()
            .abs_diff_eq(beyond.into(), 1e-3)
            && !walk.can_walk(top, beyond)
    );
    assert!(
        walk.slide_without_drops(top, beyond)
            .unwrap()
            .abs_diff_eq([7.0, 0.9, 1.5].into(), 1e-3)
    );
    assert_eq!(walk.cast(beyond, top).unwrap().normal, Some(Vec3::X));
}

#[test]
fn a_closed_cell_says_why() {
    let (set, floors) = yard();
    let why =
        |point: [f32; 3]| floors.why_closed(&surface(&set).as_floors(), point, Traveller::new());
    assert_eq!(
        [
            [6.0, 0.0, 6.0],
            [6.0, 0.0, 7.4],
            [6.0, 0.0, 8.0],
            [10.5, 0.0, 1.5],
            [10.5, 1.5, 5.0],
            [6.0, 9.0, 6.0]
        ]
        .map(why),
        [
            None,
            Some(ClosedReason::Clearance),
            Some(ClosedReason::Wall),
            Some(ClosedReason::Headroom),
            Some(ClosedReason::Slope),
            Some(ClosedReason::NoFloor)
        ]
    );
}

#[test]
fn places_lie_on_this_side_of_the_wall_and_their_queries_allocate_nothing() {
    let (_, floors) = yard();
    let (walk, center, mut search, mut places) = (
        floors.walk(),
        Vec3::new(6.0, 0.0, 6.5),
        NavSearch::new(&floors),
        Vec::with_capacity(30),
    );
    let (from, mut route) = (walk.node_at(center).unwrap(), Route::with_limit(200));
    let mut ask = || {
        let nearest = floors.position(
            walk.nearest_reachable(&mut search, from, [6.0, 0.0, 10.0])
                .unwrap(),
        );
        assert!(nearest.z > 7.0 && nearest.z < 7.2);
        let [a, b, c] = [1, 1, 2].map(|seed| {
            floors.position(walk.random_reachable(&mut search, from, 4.0, seed).unwrap())
        });
        assert!(
            a == b
                && a != c
                && [a, c]
                    .iter()
                    .all(|it| it.z < 7.5 && it.xz().distance(center.xz()) < 4.2)
        );
        walk.group_places(center, 30, 0.7, 5, &mut places);
        assert!(places.len() == 30 && places.iter().all(|&place| walk.can_walk(center, place)));
        assert!((0..30).all(|a| (0..a).all(|b| places[a].distance(places[b]) > 0.69)));

        let end = Vec3::new(8.03, 0.0, 0.71);
        let outcome = search.find(
            &floors,
            RouteQuery::new(from, walk.node_at(end).unwrap()),
            &mut route,
        );
        floors.straighten(&mut route);
        assert!(outcome == RouteOutcome::Found && walk.set_ends(&mut route, center, end));
        assert_eq!(
            [route.points()[0], route.points()[route.points().len() - 1]],
            [center, end]
        );

        let mut counts = [0; 3];
        walk.draw([0.0; 2], [SIDE; 2], |shape| match shape {
            DebugShape::Floor {
                corners: [a, b, c], ..
            } => counts[0] += usize::from((b - a).cross(c - a).y > 0.0),
            DebugShape::Edge { .. } => counts[1] += 1,
            _ => counts[2] += 1,
        });
        counts
    };
    let counts = ask();
    assert!(counts[0] == 2 * nodes_of(&floors).len() && counts[1] > 100 && counts[2] > 10);
    assert_eq!(allocation_counter::measure(|| _ = ask()).count_total, 0);
}

#[test]
fn a_walking_query_with_a_bad_number_finds_nothing() {
    let ((_, floors), grid, good) = (
        yard(),
        NavGrid::new([12, 12]).unwrap(),
        Vec3::new(6.0, 0.0, 6.0),
    );
    fn check<G: underfoot::nav::WalkGrid>(walk: Walk<'_, G>, good: Vec3) {
        let (mut search, from, mut places) =
            (NavSearch::sparse(), walk.node_at(good).unwrap(), vec![good]);
        for bad in [Vec3::NAN, Vec3::INFINITY, Vec3::MAX, Vec3::MIN] {
            assert!(!walk.can_walk(good, bad) && !walk.can_walk(bad, good) && !walk.can_stand(bad));
            assert!(
                walk.slide(bad, good).is_none()
                    && walk.height_at(bad).is_none()
                    && walk.node_at(bad).is_none()
            );
            assert!(walk.slide(good, bad).is_none_or(|end| walk.can_stand(end)));
            assert!(
                walk.nearest_wall(good, bad.x)
                    .is_none_or(|wall| wall.point.is_finite())
                    && walk.nearest_wall(bad, 1.0).is_none()
            );
            assert!(walk.random_reachable(&mut search, from, bad.x, 1).is_none() || bad.x > 0.0);
            assert!(walk.nearest_reachable(&mut search, from, bad).is_none() || bad.is_finite());
            walk.group_places(good, 5, bad.x, 1, &mut places);
            assert!(places.len() <= 1);
        }
    }
    check(floors.walk(), good);
    check(grid.walk(), good);
}
