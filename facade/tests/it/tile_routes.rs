//! What a tile map gains as a tiled space: the hierarchy, straight lines and partial routes.

use std::sync::atomic::{AtomicUsize, Ordering};

use underfoot::glam::IVec2;
use underfoot::nav::RouteField;
use underfoot::prelude::*;
use underfoot::tilemap_z::{IgnoreDoors, PrefabPlacement, Static};
use underfoot_fixtures::Rng;
use underfoot_fixtures::tilemap::{DOOR, house, jumble, random_mover, random_static};

use crate::support::find;
use crate::tiles::{assert_allowed, nodes_of};

struct Bodies(Vec<TilePosition>);

impl StepFilter for Bodies {
    fn is_taken(&self, place: TilePosition) -> bool {
        self.0.contains(&place)
    }
}

fn at(x: i32, y: i32) -> TilePosition {
    TilePosition::new([x, y], 0)
}

/// Open land with patches of every sort of cell, and houses across the borders of tiles.
fn village(rng: &mut Rng) -> TileMap {
    let size = [rng.below(40) + 60, rng.below(40) + 40];
    let (mut map, mess) = (TileMap::new(size).unwrap(), jumble(rng.bits(), size, 3));
    for cell in underfoot_fixtures::tilemap::cells(&mess) {
        if ((cell + 5) / 12).element_sum() % 3 == 0 && rng.chance(0.6) {
            map.set_land(cell, mess.land_at(cell).unwrap()).unwrap();
            map.set_ground_z(cell, mess.ground_z_at(cell)).unwrap();
            mess.statics_at(cell)
                .iter()
                .for_each(|&item| map.add_static(cell, item).unwrap());
        }
    }
    for _ in 0..2 {
        let plot = PrefabPlacement::new(at(rng.int(22..42), rng.int(24..29))).turned(rng.int(0..4));
        map.place_prefab(&house(10), plot).unwrap();
    }
    map
}

fn any_mover(rng: &mut Rng) -> Mover {
    let mover = if rng.chance(0.3) {
        Mover::UO
    } else {
        random_mover(rng)
    };
    mover
        .with_footprint(rng.pick(&[[1, 1], [1, 1], [2, 2], [3, 3], [1, 4]]))
        .unwrap()
}

#[test]
fn a_hierarchy_agrees_with_the_exact_search_and_follows_edits() {
    let (mut found, mut unreachable) = (0, 0);
    for seed in 0..24 {
        let mut rng = Rng::new(seed);
        let (mut map, mover) = (village(&mut rng), any_mover(&mut rng));
        let mut hierarchy = RouteHierarchy::new(&map.as_space(mover)).unwrap();
        for _ in 0..3 {
            // Edits near the borders of tiles reach into their neighbours.
            let cell = IVec2::new(rng.int(28..37), rng.int(28..37));
            map.add_static(cell, random_static(&mut rng)).unwrap();
            map.set_ground_z(
                cell + rng.int(-1..2),
                TerrainZ::new(rng.int(-9..9)).unwrap(),
            )
            .unwrap();
            hierarchy.update(&map.as_space(mover)).unwrap();
        }
        let space = map.as_space(mover);
        assert!(hierarchy == RouteHierarchy::new(&space).unwrap(), "{seed}");

        let (nodes, mut search, mut route) =
            (nodes_of(&space), NavSearch::new(&space), Route::new());
        for _ in 0..25.min(nodes.len()) {
            let trip = RouteQuery::new(rng.pick(&nodes), rng.pick(&nodes));
            let trip = if rng.chance(0.3) {
                trip.with_goal_radius(1.5)
            } else {
                trip
            };
            let outcome = search.find(&space, trip.with_hierarchy(&hierarchy), &mut route);
            if let Some(cheapest) = find(&space, trip) {
                assert_eq!(outcome, RouteOutcome::Found, "{seed} {trip:?}");
                assert_allowed(&map, &mover, &route);
                let steps = route
                    .nodes()
                    .windows(2)
                    .map(|pair| mover.least_cost(pair[0], pair[1]));
                assert_eq!(
                    route.exact_cost().to_f64() * 1024.0,
                    f64::from(steps.sum::<u32>())
                );
                assert!(route.cost() <= 1.25 * cheapest.cost(), "{seed} {trip:?}");
                found += 1;
            } else {
                assert_eq!(outcome, RouteOutcome::Unreachable, "{seed} {trip:?}");
                unreachable += 1;
            }
        }
    }
    assert!(found > 200 && unreachable > 40, "{found} {unreachable}");
}

#[test]
fn a_saved_hierarchy_suits_any_peer_with_the_same_map_and_rules() {
    let mut map = TileMap::new([200, 100]).unwrap();
    map.place_prefab(&house(10), at(150, 28)).unwrap();
    let saved = RouteHierarchy::new(&map.as_space(Mover::UO))
        .unwrap()
        .save();
    let hierarchy = RouteHierarchy::from_bytes(&saved).unwrap();

    let mut peer = TileMap::from_bytes(&map.save()).unwrap();
    peer.add_static([9, 9], DOOR).unwrap();
    assert!(!hierarchy.is_current(&peer.as_space(Mover::UO)));
    peer.remove_static([9, 9], DOOR);
    let crowded = Mover::UO.with_filter(Bodies(vec![at(5, 5)]));
    assert!(hierarchy.is_current(&peer.as_space(crowded).with_filter_revision(7)));
    assert!(!hierarchy.is_current(&peer.as_space(Mover::UO.with_filter(IgnoreDoors))));
    assert!(!hierarchy.is_current(&peer.as_space(Mover::UO.with_footprint([2, 2]).unwrap())));
}

#[test]
fn neither_a_shut_house_nor_a_ringed_player_makes_a_search_flood() {
    let mut map = TileMap::new([300, 300]).unwrap();
    map.place_prefab(&house(10), at(150, 150)).unwrap();
    map.add_static([155, 159], DOOR).unwrap();
    let mut hierarchy = RouteHierarchy::new(&map.as_space(Mover::UO)).unwrap();
    let (mut search, mut route) = (NavSearch::sparse(), Route::new());
    let mut chase =
        |map: &TileMap, hierarchy: &RouteHierarchy, bodies: &[TilePosition], from, to| {
            let trip = RouteQuery::new(from, to)
                .with_goal_radius(1.5)
                .with_hierarchy(hierarchy);
            let outcome = search.find(
                &map.as_space(Mover::UO.with_filter(Bodies(bodies.to_vec()))),
                trip,
                &mut route,
            );
            assert!(
                search.expanded() < 500,
                "{} from {from:?}",
                search.expanded()
            );
            (outcome, route.nodes().to_vec())
        };
    let (street, upstairs) = (at(140, 140), TilePosition::new([155, 155], 20));
    assert_eq!(
        chase(&map, &hierarchy, &[], street, upstairs).0,
        RouteOutcome::Unreachable
    );
    map.remove_static([155, 159], DOOR);
    hierarchy.update(&map.as_space(Mover::UO)).unwrap();
    assert_eq!(
        chase(&map, &hierarchy, &[], street, upstairs).0,
        RouteOutcome::Found
    );
    assert_eq!(
        chase(&map, &hierarchy, &[at(155, 159)], at(155, 162), upstairs).0,
        RouteOutcome::Unreachable
    );

    let ring = Vec::from_iter((0..9).map(|index| at(49 + index % 3, 49 + index / 3)));
    for from in [at(48, 50), at(30, 40), at(290, 290)] {
        assert_eq!(
            chase(&map, &hierarchy, &ring, from, at(50, 50)).0,
            RouteOutcome::Unreachable
        );
    }
    // With a gap in the ring, a monster goes round the others.
    let gapped = [&ring[..5], &ring[6..]].concat();
    let (_, round) = chase(&map, &hierarchy, &gapped, at(48, 50), at(50, 50));
    assert!(round.last() == Some(&ring[5]) && round.iter().all(|place| !gapped.contains(place)));

    // A partial route brings it up behind the ring, or behind whoever stands in the door.
    for (bodies, from, to, end) in [
        (ring, at(30, 50), at(50, 50), at(48, 50)),
        (vec![at(155, 159)], at(155, 170), upstairs, at(155, 160)),
    ] {
        let trip = RouteQuery::new(from, to)
            .with_goal_radius(1.5)
            .allowing_partial()
            .with_hierarchy(&hierarchy);
        let outcome = search.find(
            &map.as_space(Mover::UO.with_filter(Bodies(bodies))),
            trip,
            &mut route,
        );
        assert_eq!(
            (outcome, route.nodes().last()),
            (RouteOutcome::Partial, Some(&end))
        );
        assert!(search.expanded() < 500, "{}", search.expanded());
    }
}

#[test]
fn a_monster_that_plans_at_every_step_gets_upstairs_wherever_tiles_cut_the_house() {
    let (mut search, mut route, mut rng) = (NavSearch::sparse(), Route::new(), Rng::new(5));
    let (mut walked, mut shortest) = (0, 0);
    for _ in 0..40 {
        let mut map = TileMap::new([80, 80]).unwrap();
        let plot = PrefabPlacement::new(at(rng.int(26..39), rng.int(26..39))).turned(rng.int(0..4));
        map.place_prefab(&house(12), plot).unwrap();
        let space = map.as_space(Mover::UO);
        let (hierarchy, nodes) = (RouteHierarchy::new(&space).unwrap(), nodes_of(&space));
        for z in [0, 20, 20] {
            let (mut monster, player) = (rng.pick(&nodes), TilePosition::new(plot.cell([6, 6]), z));
            let chase = |from| RouteQuery::new(from, player).with_goal_radius(1.5);
            let least = find(&space, chase(monster)).unwrap().nodes().len() - 1;
            for step in 0.. {
                let outcome = search.find(
                    &space,
                    chase(monster).with_hierarchy(&hierarchy),
                    &mut route,
                );
                assert!(
                    outcome == RouteOutcome::Found && step < 2 * least + 4,
                    "{plot:?} {monster:?}"
                );
                let Some(&next) = route.nodes().get(1) else {
                    break;
                };
                (monster, walked) = (next, walked + 1);
            }
            shortest += least;
        }
    }
    assert!(walked * 100 < shortest * 106, "{walked} {shortest}");
}

#[test]
fn a_field_leads_to_its_goal_from_wherever_a_route_does() {
    let mut arrived = 0;
    for seed in 0..12 {
        let mut rng = Rng::new(seed);
        let (map, mover) = (village(&mut rng), any_mover(&mut rng));
        let (space, mut field) = (map.as_space(mover), RouteField::new());
        let (hierarchy, nodes) = (RouteHierarchy::new(&space).unwrap(), nodes_of(&space));
        for _ in 0..10.min(nodes.len()) {
            let (start, goal) = (rng.pick(&nodes), rng.pick(&nodes));
            assert_eq!(field.build(&space, &hierarchy, &[goal]), FlowOutcome::Done);
            let mut place = start;
            for _ in 0..nodes.len() {
                let Some(next) = field
                    .at(&space, &hierarchy, place)
                    .and_then(|flow| flow.next)
                else {
                    break;
                };
                assert!(map.steps(place, &mover).any(|step| step.to == next));
                place = next;
            }
            assert_eq!(
                place == goal,
                find(&space, RouteQuery::new(start, goal)).is_some(),
                "{seed}"
            );
            arrived += usize::from(place == goal);
        }
    }
    assert!(arrived > 40, "{arrived}");
}

/// Counts how often a search looks at a static.
#[derive(Default)]
struct Looks(AtomicUsize);

impl StepFilter for Looks {
    fn ignores(&self, _: IVec2, _: &Static) -> bool {
        self.0.fetch_add(1, Ordering::Relaxed);
        false
    }
}

#[test]
fn a_chase_into_a_house_reads_little_of_it_and_is_nearly_the_shortest() {
    let (mut map, looks) = (TileMap::new([128, 128]).unwrap(), Looks::default());
    map.place_prefab(&house(16), at(40, 40)).unwrap();
    let space = map.as_space(Mover::UO.with_filter(&looks));
    let hierarchy = RouteHierarchy::new(&space).unwrap();
    let whole_house = looks.0.swap(0, Ordering::Relaxed);
    let (mut search, mut route) = (NavSearch::sparse(), Route::new());
    for z in [0, 20] {
        for from in [at(36, 36), at(60, 45), at(48, 20), at(70, 70)] {
            let trip = RouteQuery::new(from, TilePosition::new([48, 48], z)).with_goal_radius(1.5);
            assert_eq!(
                search.find(&space, trip.with_hierarchy(&hierarchy), &mut route),
                RouteOutcome::Found
            );
            let looked = looks.0.swap(0, Ordering::Relaxed);
            assert!(looked < whole_house / 2, "{looked} of {whole_house}");
            assert_allowed(&map, &Mover::UO, &route);
            assert!(route.cost() < 1.15 * find(&map.as_space(Mover::UO), trip).unwrap().cost());
        }
    }
}

#[test]
fn a_partial_route_to_a_blocked_tile_needs_no_flood() {
    let mut map = TileMap::new([4096, 4096]).unwrap();
    map.set_walkable([110, 100], false).unwrap();
    let (space, mut route) = (map.as_space(Mover::UO), Route::new());
    let trip = RouteQuery::new(at(100, 100), at(110, 100))
        .allowing_partial()
        .with_budget(200);
    assert_eq!(
        NavSearch::new(&space).find(&space, trip, &mut route),
        RouteOutcome::Partial
    );
    assert_eq!(route.nodes().last(), Some(&at(109, 100)));
}

#[test]
fn an_agent_that_follows_a_route_stays_out_of_walls_straightened_or_not() {
    let mut map = TileMap::new([16, 16]).unwrap();
    map.fill_walkable([5, 0], [5, 7], false).unwrap();
    for (side, straightens) in [(1, false), (1, true), (2, false), (2, true), (3, true)] {
        let space = map.as_space(Mover::UO.with_footprint([side; 2]).unwrap());
        let (mut route, mut path) = (
            find(&space, RouteQuery::new(at(3, 1), at(12, 2))).unwrap(),
            NavPath::new(),
        );
        if straightens {
            space.straighten(&mut route);
            assert!(route.points().len() <= 5 && space.is_route_open(&route));
        }
        path.set(&route);
        let mut feet = space.position(at(3, 1));
        for _ in 0..1000 {
            feet += (path.steer(feet).target - feet).clamp_length_max(0.05);
            // A body may overhang by less than half a cell, as a small one does.
            for [x, y] in [[-1.0, -1.0], [1.0, -1.0], [-1.0, 1.0], [1.0, 1.0]] {
                let half = (side - 1) as f32 / 2.0;
                assert!(
                    map.is_walkable([(feet.x + x * half) as i32, (feet.z + y * half) as i32]),
                    "{side} {feet}"
                );
            }
        }
        assert!(path.steer(feet).is_done());
    }
}

#[test]
fn an_agent_that_doubles_back_round_a_wall_stays_out_of_it() {
    let mut map = TileMap::new([12, 12]).unwrap();
    map.fill_walkable([5, 0], [5, 7], false).unwrap();
    let (space, mut path) = (map.as_space(Mover::UO), NavPath::new());
    path.set(&find(&space, RouteQuery::new(at(4, 1), at(6, 1))).unwrap());
    let mut feet = space.position(at(4, 1));
    for _ in 0..1000 {
        feet += (path.steer(feet).target - feet).clamp_length_max(0.05);
        assert!(map.is_walkable([feet.x as i32, feet.z as i32]), "{feet}");
    }
    assert!(path.steer(feet).is_done());
}

#[test]
fn a_search_in_slices_survives_a_far_edit_and_not_a_moved_body() {
    let mut map = TileMap::new([300, 300]).unwrap();
    let (mover, trip) = (
        Mover::UO.with_filter(Bodies(Vec::new())),
        RouteQuery::new(at(1, 1), at(60, 1)).with_budget(10),
    );
    let mover = mover.with_filter(mover.filter());
    let (mut search, mut route) = (NavSearch::sparse(), Route::new());
    assert_eq!(
        search.find(&map.as_space(mover), trip, &mut route),
        RouteOutcome::OutOfBudget
    );
    map.add_static([250, 250], DOOR).unwrap();
    for (filter_revision, expanded) in [(0, 20), (1, 10)] {
        let outcome = search.resume(
            &map.as_space(mover).with_filter_revision(filter_revision),
            trip,
            &mut route,
        );
        assert_eq!(
            (outcome, search.expanded()),
            (RouteOutcome::OutOfBudget, expanded)
        );
    }
}
