//! A body among solids at any angle, judged by exact geometry.

use underfoot::glam::{Vec2, Vec3, Vec3Swizzles};
use underfoot::nav::{Traveller, Walk};
use underfoot::prelude::*;
use underfoot_fixtures::nav::nodes_of;

use crate::prisms::{Prism, SIDE, plan, random_thing, seeds, solids, surface};

/// How far a body may reach into a solid, in cells: walls are stored rounded.
const OVERLAP: f32 = 0.002;

/// Panics if a body with its feet near `feet` reaches into a prism between its knee and its head.
/// Those are measured from the ground under each part of it, since it stands on stairs and slopes.
#[track_caller]
fn assert_clear(prisms: &[Prism], walker: Walker, slack: f32, feet: Vec3) {
    for prism in prisms {
        let (point, top) = prism.nearest(feet.xz());
        if point.distance(feet.xz()) >= walker.radius() - slack
            || point.min_element() < 0.0
            || point.max_element() > SIDE
        {
            continue;
        }
        // The ground within a stair's tread of the point, which the body could be stepping up from.
        let tops = prisms
            .iter()
            .filter(|other| !std::ptr::eq(*other, prism) || other.rise > 0.0)
            .map(|other| other.nearest(point));
        let reach = walker.max_step() + walker.radius() + 0.6;
        let near = tops.filter(|&(at, y)| {
            at.distance(point) < 0.3 && (y - feet.y).abs() < reach && y <= top + 1e-3
        });
        let [low, high] = near
            .map(|it| it.1)
            .chain((feet.y < reach).then_some(0.0))
            .chain([feet.y])
            .fold([feet.y; 2], |[low, high], y| {
                [
                    if y < low { y } else { low },
                    if y > high { y } else { high },
                ]
            });
        let is_clear = top <= high + walker.max_step() + 0.01
            || prism.heights[0] >= low + walker.height() - 0.01;
        assert!(
            is_clear,
            "{walker:?} at {feet} touches {prism:?} among {prisms:?}"
        );
    }
}

fn between(from: Vec3, to: Vec3) -> impl Iterator<Item = Vec3> {
    let count = (from.distance(to) / 0.01) as u32 + 1;
    (0..=count).map(move |done| from + (to - from) * (done as f32 / count as f32))
}

#[test]
fn a_body_swept_along_any_route_or_slide_touches_no_solid() {
    let mut swept = 0;
    for mut rng in seeds(60) {
        let prisms: Vec<_> = (0..rng.below(14))
            .flat_map(|_| random_thing(&mut rng))
            .collect();
        let ((plan, walker), set) = (plan(&mut rng), solids(&prisms));
        let floors = plan
            .max_radius(0.9)
            .bake(&surface(&set).as_floors())
            .unwrap();
        let traveller = Traveller::new().with_radius(rng.pick(&[0.0, 0.0, 0.9]));
        let (walk, slack) = (
            Walk::new(&floors, traveller).unwrap(),
            OVERLAP * floors.cell_size(),
        );
        let (walker, mut search, mut route) = (
            walker.with_radius(walk.radius()),
            NavSearch::new(&floors),
            Route::new(),
        );
        let nodes: Vec<_> = nodes_of(&floors)
            .into_iter()
            .filter(|&node| floors.has_room_for(node, &traveller))
            .collect();
        for _ in (0..8).filter(|_| !nodes.is_empty()) {
            let query =
                RouteQuery::new(rng.pick(&nodes), rng.pick(&nodes)).with_traveller(traveller);
            let _ = search.find(&floors, query.allowing_partial(), &mut route);
            for _ in 0..2 {
                let points = route
                    .points()
                    .windows(2)
                    .flat_map(|pair| between(pair[0], pair[1]));
                swept += points
                    .map(|feet| assert_clear(&prisms, walker, slack, feet))
                    .count();
                floors.straighten(&mut route);
            }
            let (mut feet, mut way) = (route.points()[0], Vec3::ZERO);
            for tick in 0..300 {
                way = if tick % 60 == 0 {
                    Vec3::new(rng.float(-0.15..0.15), 0.0, rng.float(-0.15..0.15))
                } else {
                    way
                };
                let end = walk.slide(feet, feet + way).unwrap();
                assert!(
                    end.xz().distance(feet.xz()) <= way.length() + 0.01 && walk.can_stand(end),
                    "{feet} by {way} to {end}, near {:?}, on {plan:?} among {prisms:?}",
                    walk.nearest_wall(end, 2.0)
                );
                assert_clear(&prisms, walker, slack, end);
                let far = walk.cast(end, end + way * 40.0).unwrap().point;
                if tick % 30 == 0 && walk.can_walk(end, far) {
                    let mut at = end;
                    for point in between(end, far) {
                        at = walk.cast(at, point).unwrap().point;
                        assert_clear(&prisms, walker, slack, at);
                    }
                }
                feet = end;
            }
        }
    }
    assert!(swept > 100_000);
}

#[test]
fn a_way_one_and_a_half_cells_wider_than_the_body_is_found_and_a_narrower_than_it_is_not() {
    for mut rng in seeds(150) {
        let ((plan, walker), angle) = (plan(&mut rng), rng.float(0.0..6.3));
        let (angle, cell_size) = (
            rng.pick(&[angle, angle, 0.0, std::f32::consts::FRAC_PI_4]),
            plan.unloaded().unwrap().cell_size(),
        );
        let middle = Prism::new(
            Vec2::splat(SIDE / 2.0) + Vec2::new(rng.unit(), rng.unit()) * 0.5,
            angle,
            [0.0; 2],
            [0.0; 2],
        );
        let (kind, length) = (rng.below(4), rng.pick(&[0.05, 3.0]));
        let crosses = |width: f32| {
            let part = |local: [f32; 2], size, heights| {
                Prism::new(middle.at(local.into()), angle, size, heights)
            };
            let walls = [-1.0, 1.0].map(|side| {
                part(
                    [0.0, side * (width / 2.0 + 10.0)],
                    [length, 20.0],
                    [-0.5, 6.0],
                )
            });
            let banks = [-1.0, 1.0].map(|side| part([side * 11.5, 0.0], [20.0, 40.0], [-0.5, 3.0]));
            let plank = |number: i32| part([0.2 * number as f32, 0.0], [0.17, width], [2.95, 3.0]);
            let stair = |number: i32| {
                part(
                    [10.0 + 0.3 * number as f32, 0.0],
                    [20.0, 40.0],
                    [-0.5, 0.2 * (number + 5) as f32],
                )
            };
            let (prisms, heights): (Vec<_>, _) = match kind {
                0 => (walls.into(), [0.0; 2]),
                1 => (
                    banks
                        .into_iter()
                        .chain([part([0.0; 2], [4.0, width], [2.9, 3.0])])
                        .collect(),
                    [3.0; 2],
                ),
                2 => (
                    banks.into_iter().chain((-8..=8).map(plank)).collect(),
                    [3.0; 2],
                ),
                _ => ((-4..4).map(stair).chain(walls).collect(), [0.0, 1.6]),
            };
            let floors = plan.bake(&surface(&solids(&prisms)).as_floors()).unwrap();
            let [from, to] = [0, 1].map(|end| {
                let at = middle.at(Vec2::X * (8.0 * end as f32 - 4.0));
                floors.nearest([at.x, heights[end], at.y], 1.0).unwrap()
            });
            NavSearch::new(&floors).find(&floors, RouteQuery::new(from, to), &mut Route::new())
                == RouteOutcome::Found
        };
        let width = 2.0 * walker.radius();
        assert!(
            crosses(width + 1.5 * cell_size),
            "kind {kind} of {length} at {angle} for {plan:?}"
        );
        // A body may hang over a ledge, so only walls stop it for sure.
        assert!(
            kind % 3 != 0 || width == 0.0 || !crosses(width - 0.01),
            "kind {kind} at {angle} for {plan:?}"
        );
    }
}

#[test]
fn a_query_with_a_radius_agrees_with_a_bake_for_that_radius() {
    for mut rng in seeds(40) {
        let prisms: Vec<_> = (0..rng.below(14))
            .flat_map(|_| random_thing(&mut rng))
            .collect();
        let ((plan, walker), set, radius) = (plan(&mut rng), solids(&prisms), rng.float(0.6..1.3));
        let (walker, traveller) = (
            walker.with_max_drop(rng.pick(&[0.0, 1.0, 3.0])),
            Traveller::new().with_radius(radius),
        );
        let plans = [
            plan.walker(walker).max_radius(1.5),
            plan.walker(walker.with_radius(radius)),
        ];
        let mut grids = plans.map(|plan| plan.bake(&surface(&set).as_floors()).unwrap());
        let [from, to] =
            [(); 2].map(|()| Vec3::new(rng.float(0.0..SIDE), 0.0, rng.float(0.0..SIDE)));
        let listings = grids.each_mut().map(|floors| {
            floors
                .stamp(underfoot::nav::Obstacle::circle(from.xz() + 1.0, 0.4))
                .unwrap();
            floors
                .add_link(underfoot::nav::Link::new(from, to))
                .unwrap();
            let nodes = nodes_of(floors)
                .into_iter()
                .filter(|&node| floors.has_room_for(node, &traveller));
            Vec::from_iter(nodes.map(|node| {
                let mut steps = Vec::new();
                floors.steps_for(node, &traveller, |step| steps.push(step));
                (node, steps)
            }))
        });
        assert_eq!(
            listings[0].iter().zip(&listings[1]).find(|(a, b)| a != b),
            None
        );
        assert_eq!(listings[0].len(), listings[1].len());
    }
}

#[test]
fn a_rebake_of_solids_has_the_bytes_of_a_fresh_bake() {
    for mut rng in seeds(30) {
        let mut things: Vec<_> = (0..8).map(|_| random_thing(&mut rng)).collect();
        let (plan, walker) = plan(&mut rng);
        let plan = plan
            .walker(walker.with_max_drop(rng.pick(&[0.0, 1.0, 3.0])))
            .max_radius(rng.pick(&[0.6, 1.2]));
        let mut floors = plan
            .bake(&surface(&solids(&things.concat())).as_floors())
            .unwrap();
        for round in 0..4 {
            let new = random_thing(&mut rng);
            let changed = [std::mem::replace(&mut things[round], new.clone()), new].concat();
            let set = solids(&things.concat());
            for [min, max] in changed.iter().map(Prism::bounds) {
                floors.rebake(&surface(&set).as_floors(), min, max).unwrap();
            }
            let fresh = plan
                .bake_with_progress(&surface(&set).as_floors(), |_| {})
                .unwrap();
            assert!(floors.save() == fresh.save() && floors.revision() == fresh.revision());
        }
    }
}

#[test]
fn an_agent_with_its_feet_on_the_ground_arrives_on_every_route() {
    for mut rng in seeds(60) {
        let prisms: Vec<_> = (0..14).flat_map(|_| random_thing(&mut rng)).collect();
        let ((plan, walker), set) = (plan(&mut rng), solids(&prisms));
        let floors = plan
            .walker(walker.with_radius(0.3).with_max_drop(3.0))
            .bake(&surface(&set).as_floors())
            .unwrap();
        let (nodes, mut search, mut route, mut path) = (
            nodes_of(&floors),
            NavSearch::new(&floors),
            Route::new(),
            NavPath::new(),
        );
        let high: Vec<_> = nodes
            .iter()
            .copied()
            .filter(|&node| floors.position(node).y > 0.0)
            .chain([nodes[0]])
            .collect();
        for trip in 0..10 {
            let query = RouteQuery::new(
                rng.pick(&high),
                rng.pick(if trip % 4 < 2 { &high } else { &nodes }),
            );
            let _ = search.find(&floors, query.allowing_partial(), &mut route);
            if trip % 2 == 0 {
                floors.straighten(&mut route);
            }
            path.set(&route);
            let (mut feet, speed) = (route.points()[0], rng.pick(&[0.02, 0.1]));
            let arrives = (0..5000).any(|_| {
                let steer = path.steer(feet);
                feet += (steer.target - feet).with_y(0.0).clamp_length_max(speed);
                // A body may hang over a ledge, unless its route leads it down there.
                let under = |way: Vec2| {
                    Some(
                        surface(&set)
                            .sample_band(feet.x + way.x, feet.z + way.y, f32::MIN, feet.y + 0.65)?
                            .y,
                    )
                };
                let rim = (0..16).filter_map(|turn| {
                    under(
                        0.28 * Vec2::from(libm::sincosf(turn as f32 * std::f32::consts::FRAC_PI_8)),
                    )
                });
                let (middle, highest) = (
                    under(Vec2::ZERO).unwrap(),
                    rim.max_by(f32::total_cmp).unwrap(),
                );
                feet.y =
                    if middle < feet.y - 0.65 && steer.target.y >= feet.y - 0.3 && highest > middle
                    {
                        highest
                    } else {
                        middle
                    };
                steer.is_done()
            });
            assert!(arrives, "it stalls at {feet} on {:?}", route.points());
        }
    }
}
