//! A server to start from: monsters chase a player, who builds a house, runs into it and shuts the
//! door. A client's map follows by deltas.

use std::collections::BTreeSet;
use std::error::Error;

use underfoot::glam::IVec2;
use underfoot::prelude::*;
use underfoot::tilemap_z::{Prefab, PrefabPlacement, Revision, Static, StaticFlags};

const WALL: Static = Static::new(1, TerrainZ::ZERO, 20, StaticFlags::IMPASSABLE);
const FLOOR: Static = Static::new(2, TerrainZ::ZERO, 0, StaticFlags::SURFACE);
const DOOR: Static = Static::new(
    3,
    TerrainZ::ZERO,
    20,
    StaticFlags::IMPASSABLE.union(StaticFlags::DOOR),
);
/// The eight cells round a player are within this distance of it.
const ARMS_REACH: f32 = 1.5;

/// Where everyone stands.
#[derive(Default)]
struct Bodies(BTreeSet<TilePosition>);

impl StepFilter for Bodies {
    fn is_taken(&self, place: TilePosition) -> bool {
        self.0
            .range(place.raised(-15)..=place.raised(15))
            .next()
            .is_some()
    }
}

struct Server {
    map: TileMap,
    /// One for each kind of mover. It knows nothing of bodies.
    hierarchy: RouteHierarchy,
    bodies: Bodies,
    search: NavSearch,
    route: Route<TilePosition>,
}

impl Server {
    fn new(map: TileMap) -> Result<Self, NavError> {
        Ok(Self {
            hierarchy: RouteHierarchy::new(&map.as_space(Mover::UO))?,
            map,
            bodies: Bodies::default(),
            search: NavSearch::sparse(),
            route: Route::new(),
        })
    }

    /// Repairs the hierarchy where the map has changed, which costs nothing if it has not.
    fn catch_up(&mut self) -> Result<(), NavError> {
        self.hierarchy
            .update(&self.map.as_space(Mover::UO))
            .map(drop)
    }

    /// Moves a body one step towards `goal`, and says whether there is a way there at all.
    fn approach(&mut self, body: &mut TilePosition, goal: TilePosition, radius: f32) -> bool {
        let mover = Mover::UO.with_filter(&self.bodies);
        let space = self.map.as_space(mover);
        if !self.hierarchy.are_connected(&space, *body, goal) {
            return false;
        }
        // Where other bodies leave no way, a partial route brings it up behind them.
        let trip = RouteQuery::new(*body, goal)
            .with_goal_radius(radius)
            .allowing_partial();
        let outcome = self.search.find(
            &space,
            trip.with_hierarchy(&self.hierarchy),
            &mut self.route,
        );
        // The map has the last word on a step, whether a route or a client asks for it.
        let next = self.route.nodes().get(1);
        if let Some(direction) =
            next.and_then(|next| TileDirection::from_offset(next.cell() - body.cell()))
            && let Ok(place) = self.map.step(*body, direction, &mover)
        {
            self.bodies.0.remove(body);
            self.bodies.0.insert(place);
            *body = place;
        }
        matches!(outcome, RouteOutcome::Found | RouteOutcome::Partial)
    }
}

/// What a player's machine holds, and how much of the server's history it has been sent.
struct Client {
    map: TileMap,
    sent: Revision,
}

/// A room of 9 x 9 cells round the origin, with a doorway at `[0, 4]`.
fn cottage() -> Result<Prefab, TileMapError> {
    let cells = (-4..=4).flat_map(|y| (-4..=4).map(move |x| IVec2::new(x, y)));
    let walls = cells
        .clone()
        .filter(|cell| cell.abs().max_element() == 4 && *cell != IVec2::new(0, 4));
    Prefab::new(
        cells
            .map(|cell| (cell, FLOOR))
            .chain(walls.map(|cell| (cell, WALL))),
    )
}

fn main() -> Result<(), Box<dyn Error>> {
    // A real world comes from `UoFormat`, `TiledFormat` or `TileMap::from_bytes`.
    let mut map = TileMap::new([256, 256])?;
    map.fill_walkable([100, 0], [103, 200], false)?;
    let mut server = Server::new(map)?;
    let mut client = Client {
        map: TileMap::from_bytes(&server.map.save())?,
        sent: server.map.revision(),
    };

    let (home, mut player) = (
        TilePosition::new([150, 60], 0),
        TilePosition::new([135, 60], 0),
    );
    let mut monsters = Vec::from_iter(
        (0..24).map(|index| TilePosition::new([60 + index % 6, 100 + index / 6], 0)),
    );
    server.bodies.0.extend(monsters.iter().chain([&player]));
    let plot = PrefabPlacement::new(home).turned(1);
    let doorway = plot.cell([0, 4]);

    for tick in 0..=400 {
        match tick {
            0 => {
                server.map.check_placement(&cottage()?, plot)?;
                server.map.place_prefab(&cottage()?, plot)?;
            }
            40 => server.map.add_static(doorway, DOOR)?,
            80 => assert!(server.map.remove_static(doorway, DOOR)),
            _ => {}
        }
        server.catch_up()?;

        server.approach(&mut player, home, 0.0);
        let chasing = monsters
            .iter_mut()
            .map(|monster| server.approach(monster, player, ARMS_REACH));
        let chasing = chasing.filter(|&has_a_way| has_a_way).count();
        assert_eq!(
            chasing == 0,
            (40..80).contains(&tick),
            "only a shut door stops them"
        );

        if client.sent != server.map.revision() {
            let delta = server.map.delta_since(client.sent);
            client.sent = server.map.revision();
            client.map.apply_delta(&delta)?;
            println!(
                "tick {tick}: sent {} bytes; {chasing} monsters have a way to the player",
                delta.len()
            );
        }
    }

    let beside = monsters
        .iter()
        .filter(|it| (it.cell() - player.cell()).abs().max_element() == 1)
        .count();
    println!("{beside} monsters stand round the player, and the others wait behind them");
    assert_eq!((player, beside), (home, 8));
    assert_eq!(client.map.fingerprint(), server.map.fingerprint());
    Ok(())
}
