//! Saves of floors with all that they can hold, of a hierarchy, and of the values that go with them.

use underfoot_fixtures::Rng;
use underfoot_fixtures::nav::{Block, Blocks, cart, nodes_of};
use underfoot_nav::glam::Vec3;
use underfoot_nav::*;

use crate::hostile::ask;
use crate::saves::{load_damaged, stored, through_json};
use crate::support::{assert_travels, find, for_seeds};

fn ladder() -> Link {
    Link::new([1.0, 0.0, 1.0], [16.5, 2.7, 1.0])
        .with_cost(4.0)
        .with_tags(2)
        .with_max_radius(0.6)
        .with_user_data(77)
        .one_way()
}

fn barrel() -> Obstacle {
    Obstacle::circle([8.0, 1.0], 0.4).with_heights(0.0, 1.0)
}

/// Two tiles with a deck, a ledge, a barrel and a ladder.
fn yard() -> FloorGrid {
    let blocks = vec![
        Block::new([14.0, 2.5, -1.0], [19.0, 2.7, 5.0]),
        Block {
            tags: 1,
            ..Block::new([4.0, -1.0, 2.0], [6.0, 0.8, 5.0])
        },
    ];
    let plan = FloorGrid::builder([0.0; 2], [18.0, 3.0])
        .max_radius(0.6)
        .min_region_area(0.5);
    let mut floors = plan.bake(&Blocks { swell: 0.0, blocks }).unwrap();
    floors
        .add_link(ladder())
        .and(floors.stamp(barrel()))
        .unwrap();
    floors
}

fn linked_grid() -> NavGrid {
    let mut grid = NavGrid::from_fn([20, 3], |x, _| x != 10).unwrap();
    grid.add_link(ladder()).and(grid.stamp(barrel())).unwrap();
    grid
}

fn ends(floors: &FloorGrid) -> RouteQuery<'static, FloorNode> {
    let [from, to] =
        [[12.0, 0.0, 1.0], [17.5, 2.7, 2.5]].map(|at| floors.nearest(at, 1.0).unwrap());
    RouteQuery::new(from, to)
}

fn json<T: serde::de::DeserializeOwned>(name: &str) -> T {
    serde_json::from_slice(&stored(name)).unwrap()
}

#[test]
fn stored_saves_of_format_2_load_whole() {
    let floors = FloorGrid::from_bytes(&stored("yard-2.bin")).unwrap();
    assert!(floors == yard() && floors == json("yard-2.json"));
    let grid = NavGrid::from_bytes(&stored("grid-2.bin")).unwrap();
    assert!(grid == linked_grid() && grid == json("grid-2.json"));

    let mut streamed = floors.clone();
    streamed.unload_tile([1, 0]).unwrap();
    assert_eq!(
        streamed.load_tile_from_bytes(&stored("yard-tile-1.bin")),
        Ok([1, 0].into())
    );
    assert_eq!(streamed, floors);

    let hierarchy = RouteHierarchy::from_bytes(&stored("yard-hierarchy-1.bin")).unwrap();
    assert!(hierarchy.is_current(&floors) && hierarchy.traveller() == cart());
    let (mut field, mut route, goal) = (
        RouteField::new(),
        Route::new(),
        floors.nearest([17.5, 2.7, 2.5], 1.0).unwrap(),
    );
    assert_eq!(field.build(&floors, &hierarchy, &[goal]), FlowOutcome::Done);
    assert_eq!(
        field.route(
            &floors,
            &hierarchy,
            floors.nearest([3.0, 0.0, 0.7], 1.0).unwrap(),
            &mut route
        ),
        RouteOutcome::Found
    );
    assert_travels(&floors, &route);

    let values: (Traveller, Link, Obstacle, Route<FloorNode>) = json("values-2.json");
    assert_eq!(
        postcard::from_bytes(&stored("values-2.postcard")),
        Ok(values.clone())
    );
    let (traveller, link, obstacle, route) = values;
    assert_eq!(
        (traveller, link, obstacle),
        (cart().avoiding(4).escaping(), ladder(), barrel())
    );
    assert_eq!(
        floors.link(route.teleports()[0].link.unwrap()),
        Some(ladder())
    );
    assert_travels(&floors, &route);

    let mut path = NavPath::from_bytes(&stored("path-2.bin")).unwrap();
    assert_eq!(path, json("path-2.json"));
    assert!(
        matches!(path.steer([1.25, 0.0, 1.25]).status, SteerStatus::Teleport { exit, .. } if exit.y == 2.7)
    );
}

#[test]
fn whatever_damaged_floors_links_or_hierarchies_load_are_safe_to_use() {
    let (floors, grid) = (yard(), linked_grid());
    let (hierarchy, tile, nodes) = (
        RouteHierarchy::new(&floors).unwrap(),
        floors.save_tile([1, 0]).unwrap(),
        nodes_of(&floors),
    );
    assert!(through_json(&hierarchy) == hierarchy);
    let try_out = |floors: &FloorGrid, rng: &mut Rng| {
        floors.straighten(&mut ask(floors, [(); 3].map(|()| rng.pick(&nodes)), rng));
        let _ = floors.slide([12.0, 0.0, 1.0], Vec3::new(rng.float(0.0..18.0), 0.0, 2.0));
        if let (Ok(fresh), Some(goal)) =
            (RouteHierarchy::new(floors), floors.nearest([0.0; 3], 99.0))
        {
            let mut field = RouteField::new();
            let _ = field.build(floors, &fresh, &[goal]);
            let _ = field.at(floors, &fresh, rng.pick(&nodes));
        }
    };
    for_seeds(1000, |rng| {
        load_damaged(rng, &floors, &floors.save(), FloorGrid::from_bytes)
            .iter()
            .for_each(|floors| try_out(floors, rng));
        for grid in load_damaged(rng, &grid, &grid.save(), NavGrid::from_bytes) {
            ask(&grid, [[0, 0], [19, 2], [1, 1]].map(Into::into), rng);
        }
        let mut streamed = floors.clone();
        match streamed.load_tile_from_bytes(&underfoot_fixtures::hostile::damage_behind_checksum(
            rng, &tile,
        )) {
            Ok(_) => try_out(&streamed, rng),
            Err(_) => assert_eq!(streamed, floors),
        }
        if rng.chance(0.1) {
            assert!(
                load_damaged(
                    rng,
                    &hierarchy,
                    &hierarchy.save(),
                    RouteHierarchy::from_bytes
                )
                .iter()
                .all(|loaded| *loaded == hierarchy)
            );
        }
    });
    assert_eq!(find(&floors, ends(&floors)).0, RouteOutcome::Found);
}
