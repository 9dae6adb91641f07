//! A body among boxes, posts, planks, ramps and stairs at any angle, judged by exact geometry.

use underfoot::glam::{Vec2, Vec3, Vec3Swizzles};
use underfoot::ground::{ColliderSet, Solid};
use underfoot::nav::{Closure, DebugShape, Traveller, Walk};
use underfoot::prelude::*;
use underfoot_fixtures::Rng;
use underfoot_fixtures::nav::nodes_of;

const SIDE: f32 = 12.0;
/// How far a body may reach into a solid, in cells: walls are stored rounded.
const OVERLAP: f32 = 0.002;

/// An upright box, turned about its centre. With a `rise`, its top climbs along its length.
#[derive(Clone, Copy, Debug)]
struct Prism {
    center: Vec2,
    axis: Vec2,
    half: Vec2,
    heights: [f32; 2],
    rise: f32,
}

impl Prism {
    fn new(center: Vec2, angle: f32, size: [f32; 2], heights: [f32; 2]) -> Self {
        let axis = Vec2::new(libm::cosf(angle), libm::sinf(angle));
        Self {
            center,
            axis,
            half: Vec2::from(size) / 2.0,
            heights,
            rise: 0.0,
        }
    }

    fn at(&self, local: Vec2) -> Vec2 {
        self.center + self.axis.rotate(local)
    }

    /// Its nearest point as seen from above, and the height of its top there.
    fn nearest(&self, point: Vec2) -> (Vec2, f32) {
        let offset = point - self.center;
        let local = Vec2::new(offset.dot(self.axis), self.axis.perp_dot(offset))
            .clamp(-self.half, self.half);
        (
            self.at(local),
            self.heights[1] + self.rise * (0.5 + 0.5 * local.x / self.half.x),
        )
    }

    fn solid(&self) -> Solid {
        let corners = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]]
            .into_iter()
            .flat_map(|signs| {
                let at = self.at(self.half * Vec2::from(signs));
                [self.heights[0], self.nearest(at).1].map(|y| Vec3::new(at.x, y, at.y))
            });
        Solid::hull(corners).unwrap()
    }

    fn bounds(&self) -> [Vec2; 2] {
        let reach = self.axis.abs() * self.half.x + self.axis.perp().abs() * self.half.y;
        [self.center - reach, self.center + reach]
    }
}

fn random_thing(rng: &mut Rng) -> Vec<Prism> {
    let (center, angle) = (
        Vec2::new(rng.float(0.0..SIDE), rng.float(0.0..SIDE)),
        rng.float(0.0..6.3),
    );
    let (angle, length, width) = (
        rng.pick(&[angle, angle, 0.0]),
        rng.float(1.0..5.0),
        rng.float(1.0..3.0),
    );
    let one = |size, heights| vec![Prism::new(center, angle, size, heights)];
    match rng.below(7) {
        0 => one([length, width], [-0.5, rng.pick(&[0.2, 0.6, 0.9, 3.0])]),
        1 => one([0.03, 0.03], [-0.5, rng.pick(&[0.6, 2.0])]),
        2 => one([length, 0.02], [-0.5, rng.pick(&[0.6, 3.0])]),
        3 => one(
            [length, rng.pick(&[0.03, 0.3])],
            rng.pick(&[[0.8, 0.83], [1.6, 1.7], [0.5, 0.55]]),
        ),
        4 => one([length, width], [2.6, 2.8]),
        5 => vec![Prism {
            rise: length * rng.float(0.2..0.7),
            ..one([length, width], [-0.5, 0.0])[0]
        }],
        _ => {
            let first = one([0.3, width], [0.0; 2])[0];
            let stair = |step: f32| Prism {
                center: first.at(Vec2::X * 0.3 * step),
                heights: [-0.5, 0.2 * (step + 1.0)],
                ..first
            };
            (0..8).map(|step| stair(step as f32)).collect()
        }
    }
}

/// The prisms on a slab, as solids.
fn solids(prisms: &[Prism]) -> ColliderSet {
    let mut set = ColliderSet::new();
    let slab = Solid::cuboid([-30.0, -1.0, -30.0], [40.0, 0.0, 40.0]).unwrap();
    prisms
        .iter()
        .map(Prism::solid)
        .chain([slab])
        .for_each(|solid| _ = set.insert(solid).unwrap());
    set
}

fn surface(set: &ColliderSet) -> ColliderSurface<'_> {
    ColliderSurface::new(set, -5.0, 10.0).unwrap()
}

fn plan(rng: &mut Rng) -> (underfoot::nav::FloorGridBuilder, Walker) {
    let walker = Walker::default()
        .with_radius(rng.pick(&[0.0, 0.15, 0.3, 0.6]))
        .with_max_drop(0.0);
    let corner = Vec2::splat(rng.float(-0.5..0.0));
    (
        FloorGrid::builder(corner, [SIDE; 2])
            .cell_size(rng.pick(&[0.2, 0.3, 0.5, 1.0]))
            .walker(walker),
        walker,
    )
}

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
            Some(Closure::Clearance),
            Some(Closure::Wall),
            Some(Closure::Headroom),
            Some(Closure::Slope),
            Some(Closure::NoFloor)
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

/// `PROPTEST_CASES` sets how many, and `FIRST_SEED` the first. A failed test's output names the last.
fn seeds(usual: u64) -> impl Iterator<Item = Rng> {
    let number = |name| std::env::var(name).ok().and_then(|text| text.parse().ok());
    let seeds = (number("FIRST_SEED").unwrap_or(0)..)
        .take(number("PROPTEST_CASES").unwrap_or(usual) as usize);
    seeds.inspect(|seed| print!("{seed} ")).map(Rng::new)
}
