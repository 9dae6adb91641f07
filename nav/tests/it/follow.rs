//! Walking along routes. Points are (x, z).

use underfoot_fixtures::nav::{GridModel, nodes_of};
use underfoot_nav::glam::Vec3;
use underfoot_nav::*;

use crate::support::{find, for_seeds, random_graph};

const CORNER: [[f32; 2]; 3] = [[0.0, 0.0], [10.0, 0.0], [10.0, 10.0]];

fn at([x, z]: [f32; 2]) -> Vec3 {
    Vec3::new(x, 0.0, z)
}

fn path(points: &[[f32; 2]]) -> NavPath {
    let mut path = NavPath::new();
    path.set_points(&points.iter().copied().map(at).collect::<Vec<_>>())
        .unwrap();
    path
}

/// Where the agent is on each tick until it arrives.
fn walk(path: &mut NavPath, start: Vec3, speed: f32) -> Vec<Vec3> {
    let mut trail = vec![start];
    for _ in 0..200_000 {
        let agent = trail[trail.len() - 1];
        let steer = path.steer(agent);
        trail.push(match steer.status {
            SteerStatus::Arrived => return trail,
            SteerStatus::Teleport { exit, .. } => exit,
            _ => agent + (steer.target - agent).clamp_length_max(speed),
        });
    }
    panic!("stuck at {:?}", trail.last());
}

fn distance_to_line(point: Vec3, line: &[Vec3]) -> f32 {
    let to_segment = |pair: &[Vec3]| {
        let way = pair[1] - pair[0];
        point.distance(
            pair[0]
                + way
                    * ((point - pair[0]).dot(way) / (way.length_squared() + 1e-20)).clamp(0.0, 1.0),
        )
    };
    line.windows(2)
        .map(to_segment)
        .min_by(f32::total_cmp)
        .unwrap_or(point.distance(line[0]))
}

#[test]
fn a_new_follower_aims_ahead_of_its_nearest_point() {
    for (agent, target, remaining) in [
        ([0.0, 0.0], [2.0, 0.0], 20.0),
        ([5.0, 3.0], [7.0, 0.0], 15.0),
        ([9.0, 0.0], [10.0, 1.0], 11.0),
        ([-4.0, 0.0], [2.0, 0.0], 20.0),
    ] {
        let steer = path(&CORNER).steer(at(agent));
        assert_eq!(
            (steer.target, steer.remaining, steer.status),
            (at(target), remaining, SteerStatus::Following)
        );
    }
}

#[test]
fn being_carried_back_sets_the_progress_back() {
    let (mut path, mut agent) = (path(&CORNER), Vec3::ZERO);
    while agent.z < 8.0 {
        agent += (path.steer(agent).target - agent).clamp_length_max(0.1);
    }
    assert_eq!(path.steer(at([1.0, 0.0])).remaining, 19.0);
}

#[test]
fn level_with_the_goal_is_not_at_it() {
    for agent in [Vec3::new(10.0, 0.0, 100.0), Vec3::new(10.0, 4.0, 0.0)] {
        let steer = path(&CORNER[..2]).steer(agent);
        assert_eq!(
            (steer.is_done(), steer.remaining, steer.target),
            (false, 0.0, at([10.0, 0.0]))
        );
    }
}

#[test]
fn a_nudge_does_not_skip_a_hairpin() {
    let steer = path(&[[0.0, 0.0], [10.0, 0.0], [10.0, 1.0], [0.0, 1.0]]).steer(at([0.2, 0.6]));
    assert!((steer.remaining - 20.8).abs() < 1e-4);
}

#[test]
fn a_route_that_crosses_or_retraces_itself_is_walked_whole_at_any_speed() {
    let routes: [&[[f32; 2]]; 2] = [
        &[
            [0.0, 0.0],
            [10.0, 0.0],
            [10.0, 5.0],
            [5.0, 5.0],
            [5.0, -5.0],
        ],
        &[[0.0, 0.0], [10.0, 0.0], [0.0, 0.0]],
    ];
    for (points, speed) in routes
        .into_iter()
        .flat_map(|points| [0.003, 0.05, 0.3, 1.0, 1.7, 100.0].map(|speed| (points, speed)))
    {
        let line: Vec<Vec3> = points.iter().copied().map(at).collect();
        let trail = walk(&mut path(points), Vec3::ZERO, speed);
        assert!(
            line.iter()
                .all(|&corner| distance_to_line(corner, &trail) <= 1.01),
            "{points:?} at {speed}"
        );
        assert!(
            trail
                .iter()
                .all(|&agent| distance_to_line(agent, &line) <= 1.01)
        );
    }
}

#[test]
fn a_fast_agent_never_turns_back() {
    let trail = walk(
        &mut path(&[[0.0, 0.0], [10.0, 0.0], [20.0, 0.0]]),
        Vec3::ZERO,
        3.0,
    );
    assert!(trail.is_sorted_by(|a, b| a.x < b.x));
}

#[test]
fn random_routes_are_walked_whole_within_the_corner_cut_limit() {
    for_seeds(3000, |rng| {
        let (scale, snap, origin) = (
            rng.pick(&[0.3, 2.0, 8.0]),
            rng.chance(0.4),
            rng.pick(&[0.0, 0.0, 900.0]),
        );
        let mut point = || Vec3::new(rng.float(-2.0..2.0), 0.0, rng.float(-2.0..2.0));
        let points: Vec<Vec3> = (0..7)
            .map(|_| if snap { point().round() } else { point() } * scale + origin)
            .collect();
        let (points, cut) = (
            &points[rng.below(7) as usize..],
            rng.pick(&[0.0, 0.25, 1.0]),
        );
        let steering = Steering::default()
            .with_look_ahead(rng.pick(&[0.5, 2.0, 5.0]))
            .with_corner_cut(cut)
            .with_arrival_distance(0.05);
        // Where the route crosses itself, a loop shorter than the look-ahead may be left out.
        let skipped = cut + steering.look_ahead() / 2.0;
        let mut path = NavPath::new().with_steering(steering).unwrap();
        path.set_points(points).unwrap();
        let trail = walk(&mut path, points[0], rng.pick(&[0.07, 0.4, 9.0]));
        assert!(
            trail
                .iter()
                .all(|&agent| distance_to_line(agent, points) <= cut + 0.01)
        );
        assert!(
            points
                .iter()
                .all(|&corner| distance_to_line(corner, &trail) <= skipped)
        );
        assert!(trail[trail.len() - 1].distance(points[points.len() - 1]) <= 0.05);
    });
}

#[test]
fn a_point_agent_on_a_grid_route_never_enters_a_blocked_cell() {
    for_seeds(300, |rng| {
        let model = GridModel {
            diagonals: rng.pick(&[DiagonalRule::BothSides, DiagonalRule::Never]),
            ..GridModel::random(rng)
        };
        let grid = model.build();
        let (_, mut route) = find(
            &grid,
            RouteQuery::new(model.any_cell(rng), model.any_cell(rng)).allowing_partial(),
        );
        for _ in 0..2 * usize::from(!route.is_empty()) {
            let mut path = NavPath::new();
            path.set(&route);
            let trail = walk(&mut path, route.points()[0], rng.pick(&[0.03, 0.2, 0.9]));
            assert!(
                trail
                    .iter()
                    .all(|&agent| grid.cell_at(agent).is_some_and(|cell| grid.is_open(cell)))
            );
            grid.straighten(&mut route);
        }
    });
}

#[test]
fn every_teleport_is_announced_once_and_costs_no_distance() {
    for_seeds(600, |rng| {
        let graph = random_graph(rng);
        let nodes = nodes_of(&graph);
        let (_, route) = find(
            &graph,
            RouteQuery::new(rng.pick(&nodes), rng.pick(&nodes)).allowing_partial(),
        );
        let (mut path, mut agent, mut exits) = (NavPath::new(), route.points()[0], Vec::new());
        path.set(&route);
        let walked = route.points().windows(2).enumerate().filter(|(place, _)| {
            route
                .teleports()
                .iter()
                .all(|teleport| teleport.point != *place)
        });
        assert!(
            (walked
                .map(|(_, pair)| pair[0].distance(pair[1]))
                .sum::<f32>()
                - path.length())
            .abs()
                < 0.05
        );
        let arrived = (0..50_000).any(|_| {
            let steer = path.steer(agent);
            agent += (steer.target - agent).clamp_length_max(0.4);
            if let SteerStatus::Teleport { exit, .. } = steer.status {
                agent = exit;
                exits.push(exit);
            }
            steer.is_done()
        });
        assert!(arrived);
        assert_eq!(
            exits,
            route
                .teleports()
                .iter()
                .map(|teleport| route.points()[teleport.point + 1])
                .collect::<Vec<_>>()
        );
    });
}

#[test]
fn an_empty_path_and_a_single_point_have_their_own_answers() {
    let (agent, mut one) = (at([3.0, 4.0]), path(&[[0.0, 0.0]]));
    let steer = one.steer(agent);
    assert_eq!(
        (
            steer.target,
            steer.is_done(),
            one.point_count(),
            one.length()
        ),
        (Vec3::ZERO, false, 1, 0.0)
    );
    assert_eq!(one.steer(at([0.3, 0.0])).status, SteerStatus::Arrived);
    one.clear();
    let steer = one.steer(agent);
    assert_eq!(
        (steer.target, steer.status, steer.is_done()),
        (agent, SteerStatus::Empty, true)
    );
}

#[test]
fn bad_numbers_change_nothing() {
    let mut path = path(&CORNER);
    let (steer, before) = (path.steer(at([4.0, 0.0])), path.clone());
    assert_eq!(path.steer(Vec3::NAN), steer);
    assert!(path.set_points(&[Vec3::ZERO, Vec3::INFINITY]).is_err());
    for steering in [
        Steering::default().with_look_ahead(0.0),
        Steering::default().with_arrival_distance(f32::NAN),
        Steering::default().with_corner_cut(-1.0),
    ] {
        assert!(path.set_steering(steering).is_err());
    }
    assert_eq!(path, before);
}
