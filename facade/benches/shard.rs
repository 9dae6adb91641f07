//! A server's work on a generated map of 7168 x 4096 cells with towns.
//!
//! Times are the thread's CPU time, but for the hierarchy's build, which may use every core.

use std::hint::black_box;
use std::time::{Duration, Instant};

use cpu_time::{ProcessTime, ThreadTime};
use underfoot::glam::IVec2;
use underfoot::prelude::*;
use underfoot_fixtures::Rng;
use underfoot_fixtures::tilemap::{DOOR, House, Shard, WORLD, house};

const PLAYERS: usize = 200;
const MONSTERS_EACH: usize = 10;
/// Long enough for the monsters to ring the players.
const TICKS: u32 = 30;

/// For each cell, a bit for each band of heights in which a body stands.
struct Bodies(Vec<u8>);

impl Bodies {
    fn bit(place: TilePosition) -> (usize, u8) {
        let cell = place.cell().as_uvec2();
        (
            (cell.y * WORLD[0] + cell.x) as usize,
            1 << ((place.z() / 20) & 7),
        )
    }

    fn toggle(&mut self, place: TilePosition) {
        let (cell, bit) = Self::bit(place);
        self.0[cell] ^= bit;
    }
}

impl StepFilter for Bodies {
    fn is_taken(&self, place: TilePosition) -> bool {
        let (cell, bit) = Self::bit(place);
        self.0[cell] & bit != 0
    }
}

/// One scene in which monsters chase players.
struct Chase {
    name: &'static str,
    bodies: Bodies,
    /// Each with its player.
    monsters: Vec<(TilePosition, TilePosition)>,
    bodies_block: bool,
    uses_hierarchy: bool,
    total: Duration,
    worst: Duration,
}

struct Bench {
    world: Shard,
    hierarchy: RouteHierarchy,
    search: NavSearch,
    route: Route<TilePosition>,
}

fn main() {
    let world = Shard::new(WORLD);
    println!(
        "{} towns, {} statics",
        world.towns.len(),
        world.map.statics().count()
    );
    let mut bench = Bench {
        hierarchy: build(&world.map),
        world,
        search: NavSearch::sparse(),
        route: Route::new(),
    };
    bench.chases();
    bench.long_routes();
    bench.edits();
    filling_a_chunk();
}

fn timed<T>(work: impl FnOnce() -> T) -> (Duration, T) {
    let start = ThreadTime::now();
    let result = black_box(work());
    (start.elapsed(), result)
}

fn build(map: &TileMap) -> RouteHierarchy {
    let (wall, cpu) = (Instant::now(), ProcessTime::now());
    let hierarchy = RouteHierarchy::new(&map.as_space(Mover::UO)).expect("the map is tiled");
    println!(
        "hierarchy: built in {:.2?}, with {:.2?} of CPU",
        wall.elapsed(),
        cpu.elapsed()
    );
    let (saved, mut loaded) = (hierarchy.save(), None);
    let memory =
        allocation_counter::measure(|| loaded = Some(timed(|| RouteHierarchy::from_bytes(&saved))));
    let (time, loaded) = loaded.expect("it was measured");
    assert!(loaded.is_ok_and(|loaded| loaded == hierarchy));
    println!(
        "hierarchy: {} MB in memory, {} MB saved, loaded in {time:.2?}",
        memory.bytes_current / 1_000_000,
        saved.len() / 1_000_000
    );
    hierarchy
}

impl Chase {
    /// The monsters start in the streets, 8 to 24 cells from their player.
    fn new(name: &'static str, world: &Shard, place: fn(&House) -> TilePosition) -> Self {
        let (map, mut rng) = (&world.map, Rng::new(1));
        let mut bodies = Bodies(vec![0; (WORLD[0] * WORLD[1]) as usize]);
        let houses = world.towns.iter().flat_map(|town| &town.houses);
        let players = Vec::from_iter(houses.step_by(5).take(PLAYERS).map(place));
        players.iter().for_each(|&player| bodies.toggle(player));
        let mut monsters = Vec::new();
        while monsters.len() < PLAYERS * MONSTERS_EACH {
            let player = players[monsters.len() / MONSTERS_EACH];
            let offset = IVec2::new(rng.int(-24..25), rng.int(-24..25));
            let monster = TilePosition::new(player.cell() + offset, 0);
            if offset.abs().max_element() >= 8
                && map.statics_at(monster.cell()).is_empty()
                && map.can_stand(monster, &Mover::UO.with_filter(&bodies))
            {
                bodies.toggle(monster);
                monsters.push((monster, player));
            }
        }
        Self {
            name,
            bodies,
            monsters,
            bodies_block: false,
            uses_hierarchy: true,
            total: Duration::ZERO,
            worst: Duration::ZERO,
        }
    }

    /// Every monster plans afresh, and takes a step.
    fn tick(&mut self, bench: &mut Bench) {
        let Bench {
            world,
            hierarchy,
            search,
            route,
        } = bench;
        for (monster, player) in &mut self.monsters {
            let mut trip = RouteQuery::new(*monster, *player).with_goal_radius(1.5);
            if self.uses_hierarchy {
                trip = trip.with_hierarchy(hierarchy);
            }
            let outcome = if self.bodies_block {
                let space = world.map.as_space(Mover::UO.with_filter(&self.bodies));
                search.find(&space, trip.allowing_partial(), route)
            } else {
                search.find(&world.map.as_space(Mover::UO), trip, route)
            };
            assert!(
                outcome == RouteOutcome::Found
                    || self.bodies_block && outcome == RouteOutcome::Partial
            );
            if let Some(&next) = route.nodes().get(1) {
                assert!(!(self.bodies_block && self.bodies.is_taken(next)));
                self.bodies.toggle(*monster);
                self.bodies.toggle(next);
                *monster = next;
            }
        }
    }
}

impl Bench {
    /// The scenes take turns, tick by tick, so that a busy machine slows them alike.
    fn chases(&mut self) {
        let world = &self.world;
        let mut chases = [
            Chase::new("outdoors", world, |house| house.outside),
            Chase {
                uses_hierarchy: false,
                ..Chase::new("outdoors, without the hierarchy", world, |house| {
                    house.outside
                })
            },
            Chase {
                bodies_block: true,
                ..Chase::new("with bodies blocking", world, |house| house.outside)
            },
            Chase::new("indoors", world, |house| house.inside),
            Chase {
                bodies_block: true,
                ..Chase::new("indoors with bodies blocking", world, |house| house.inside)
            },
            Chase::new("upstairs", world, |house| house.upstairs),
        ];
        for _ in 0..TICKS {
            for chase in &mut chases {
                let (time, ()) = timed(|| chase.tick(self));
                (chase.total, chase.worst) = (chase.total + time, chase.worst.max(time));
            }
        }
        for chase in &chases {
            println!(
                "chase {}: {:.2?} a tick, at worst {:.2?}; {:.2}x the first",
                chase.name,
                chase.total / TICKS,
                chase.worst,
                chase.total.div_duration_f64(chases[0].total)
            );
        }
    }

    /// Between towns that are about 2,000 tiles apart.
    fn long_routes(&mut self) {
        let (space, towns) = (self.world.map.as_space(Mover::UO), &self.world.towns);
        let pairs = towns
            .iter()
            .flat_map(|a| towns.iter().map(|b| (a.middle, b.middle)));
        let (mut exact, mut quick, mut excess) = (Duration::ZERO, Duration::ZERO, Vec::new());
        for (from, to) in pairs.filter(|(from, to)| from < to).step_by(5) {
            let trip = RouteQuery::new(from, to);
            let (time, _) = timed(|| {
                self.search.find(
                    &space,
                    trip.with_hierarchy(&self.hierarchy),
                    &mut self.route,
                )
            });
            if (1700..2300).contains(&self.route.nodes().len()) {
                assert!(self.search.used_hierarchy() && space.is_route_open(&self.route));
                let cost = self.route.cost();
                exact += timed(|| self.search.find(&space, trip, &mut self.route)).0;
                quick += time;
                excess.push(100.0 * (cost / self.route.cost() - 1.0));
            }
        }
        let count = excess.len() as u32;
        println!(
            "{count} routes of 2,000 tiles: {:.2?} each, and {:.2?} exactly; {:.0}x, at {:.2}% more cost",
            quick / count,
            exact / count,
            exact.div_duration_f64(quick),
            excess.iter().sum::<f32>() / count as f32
        );
    }

    /// In each town, shuts a house and asks for a route into it, and then builds another.
    fn edits(&mut self) {
        let Shard { map, towns } = &mut self.world;
        let (mansion, mut times, mut delta) = (house(16), [Duration::ZERO; 4], 0);
        for town in towns.iter() {
            let shut = town.houses[7];
            map.add_static(shut.doorway, DOOR)
                .expect("it is on the map");
            times[0] += timed(|| self.hierarchy.update(&map.as_space(Mover::UO))).0;
            let trip = RouteQuery::new(town.middle, shut.upstairs).with_hierarchy(&self.hierarchy);
            let (time, outcome) = timed(|| {
                self.search
                    .find(&map.as_space(Mover::UO), trip, &mut self.route)
            });
            assert_eq!(outcome, RouteOutcome::Unreachable);
            times[1] += time;

            let before = map.revision();
            times[2] += timed(|| map.place_prefab(&mansion, town.free_plot)).0;
            assert_eq!(map.changes_since(before).count(), 1);
            delta = map.delta_since(before).len();
            times[3] += timed(|| self.hierarchy.update(&map.as_space(Mover::UO))).0;
        }
        let [door, refusal, placing, repair] = times.map(|time| time / towns.len() as u32);
        println!(
            "a goal in a shut house: unreachable in {refusal:.2?}; the repair for its door took {door:.2?}"
        );
        println!(
            "a house of {} statics: one rectangle, placed in {placing:.2?}, repaired in {repair:.2?}, sent in {delta} bytes",
            mansion.pieces().len()
        );
    }
}

fn filling_a_chunk() {
    let [few, many] = [10_000, 100_000].map(|count| {
        let (mut map, mut rng) = (TileMap::new(WORLD).expect("the size is valid"), Rng::new(2));
        timed(|| {
            (0..count).try_for_each(|_| map.add_static([rng.int(0..32), rng.int(0..32)], DOOR))
        })
        .0
    });
    println!(
        "100,000 statics added to one chunk: {many:.2?}, {:.1}x the time of 10,000",
        many.div_duration_f64(few)
    );
}
