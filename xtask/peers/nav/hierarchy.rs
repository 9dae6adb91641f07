//! Long routes and fields on a square kilometre of floors, with a hierarchy and without.

use std::hint::black_box;
use std::path::Path;

use anyhow::{Result, ensure};
use hierarchical_pathfinding::prelude::{MooreNeighborhood, PathCache, PathCacheConfig};
use underfoot::glam::{IVec2, Vec2};
use underfoot::nav::{FlowOutcome, RouteField};
use underfoot::prelude::*;
use underfoot_fixtures::{Rng, hills};

use super::adjacency::{Adjacency, octile};
use super::contest::Timing;
use super::elevation::{corpus_field, generated_field, walkable};
use crate::measure::{prepare, race};
use crate::table::Row;

/// Cells along a side, each a metre wide.
const SIDE: u32 = 1024;
const LARGE_SIDE: u32 = 4096;
/// The targets for routes and builds were set against the exact search of commit d3be2b7, which cannot
/// run here, and today's is faster. So `pathfinding` stands in for it, since that does not change. On
/// these trips, taking turns in one process, that search was this many times as fast as `pathfinding`,
/// rounded up.
const OLD_LEAD: f64 = 1.7;
const OLD_LEAD_ON_MUD: f64 = 2.1;

type Trip = [FloorNode; 2];

struct Land {
    name: &'static str,
    floors: FloorGrid,
    hierarchy: RouteHierarchy,
}

pub fn rows(corpus: Option<&Path>) -> Result<Vec<Row>> {
    on_one_core(|| rows_at(SIDE, corpus))
}

/// The same on sixteen times the land, with few trips and rounds, and without other crates.
pub fn large_rows(corpus: Option<&Path>) -> Result<Vec<Row>> {
    on_one_core(|| rows_at(LARGE_SIDE, corpus))
}

/// A build is compared with searches, which have one core.
fn on_one_core(work: impl FnOnce() -> Result<Vec<Row>> + Send) -> Result<Vec<Row>> {
    rayon::ThreadPoolBuilder::new()
        .num_threads(1)
        .build()?
        .install(work)
}

fn rows_at(side: u32, corpus: Option<&Path>) -> Result<Vec<Row>> {
    let rolling = walkable(&generated_field(side)?, side)?;
    let mut rows = land_rows("Hills", rolling.clone(), |_, _| 1.0)?;
    rows.extend(land_rows("Mud and roads", rolling, mud_and_roads)?);
    if let Some(field) = corpus_field(corpus, "N44W072.hgt")? {
        rows.extend(land_rows("N44W072", walkable(&field, side)?, |_, _| 1.0)?);
    }
    Ok(rows)
}

/// Winding roads cost 1, patches of mud 4, and the rest 1.5.
fn mud_and_roads(x: f32, z: f32) -> f32 {
    if hills(2, x / 300.0, z / 300.0).abs() < 0.012 {
        1.0
    } else if hills(3, x / 60.0, z / 60.0) > 0.15 {
        4.0
    } else {
        1.5
    }
}

fn land_rows(
    name: &'static str,
    field: HeightField,
    cost: fn(f32, f32) -> f32,
) -> Result<Vec<Row>> {
    let plan = FloorGrid::builder([0.0; 2], field.extent()).cell_size(1.0);
    let rule = |x, z, _: &_, floor: underfoot::nav::Floor| floor.with_cost(cost(x, z));
    let floors = plan.bake(&field.as_floors().with_rule(rule))?;
    let (hierarchy, built) = prepare(|| RouteHierarchy::new(&floors));
    let land = Land {
        name,
        floors,
        hierarchy: hierarchy?,
    };
    let again = (0..if land.is_large() { 0 } else { 2 })
        .map(|_| prepare(|| RouteHierarchy::new(&land.floors)).1.time);
    let build = again.fold(built.time, Ord::min).as_secs_f64();
    let side = land.floors.size().x as f32;

    let long = land.trips(if land.is_large() { 6 } else { 32 }, side / 2.0..f32::MAX);
    let ([fast, exact], [mean, worst]) = land.race(&long)?;
    let (_, [short_mean, short_worst]) = land.race(&land.trips(400, 8.0..160.0))?;
    let excess = |what, found: f64, [limit, aim]: [f64; 2]| {
        Row::of_shares(land.work(what), "the limit", found, limit)
            .with_required(1.0)
            .with_aim(limit / aim)
    };
    let bytes = built.bytes as f64 / f64::from(side * side);
    let mut rows = vec![
        Row::new(land.work("long route"), "our exact search", fast, exact),
        excess("long, mean excess", mean, [0.02, 0.01]),
        excess("long, worst excess", worst, [0.07, 0.04]),
        excess("short, mean excess", short_mean, [0.015, 0.005]),
        excess("short, worst excess", short_worst, [0.12, 0.06]),
        Row::new(land.work("build"), "our exact search", build, exact),
        Row::new(
            land.work("repair of a crater"),
            "a build",
            land.repair(field, rule)?,
            build,
        )
        .with_required(100.0)
        .with_aim(500.0),
        land.field(&long)?,
        Row::of_bytes(land.work("memory for a cell"), "the limit", bytes, 16.0)
            .with_required(1.0)
            .with_aim(2.0),
    ];
    if land.is_large() {
        return Ok(rows);
    }
    let ([fast, build, theirs], is_mud) = (land.beside_pathfinding(&long), name == "Mud and roads");
    let lead = if is_mud { OLD_LEAD_ON_MUD } else { OLD_LEAD };
    for (what, ours, [required, aim]) in [
        ("long route", fast, [70.0, 200.0]),
        ("build", build, [0.1, 0.25]),
    ] {
        let row = Row::new(land.work(what), "a pathfinding search", ours, theirs);
        rows.push(row.with_required(required * lead).with_aim(aim * lead));
    }
    if is_mud {
        rows.push(land.hierarchical_peer(
            &long,
            Timing {
                seconds: fast,
                setup: built,
            },
        ));
    }
    Ok(rows)
}

impl Land {
    fn is_large(&self) -> bool {
        self.floors.size().x > SIDE
    }

    fn work(&self, what: &str) -> String {
        format!("Hierarchy, {}, {what}", self.name)
    }

    /// Random ends that are so many cells apart, and have a route.
    fn trips(&self, count: u32, apart: std::ops::Range<f32>) -> Vec<Trip> {
        let (mut rng, side) = (Rng::new(1), self.floors.size().x as i32);
        let (mut search, mut route) = (NavSearch::new(&self.floors), Route::new());
        let reach = (apart.end as i32).min(side);
        let trial = || {
            let from = IVec2::new(rng.int(0..side), rng.int(0..side));
            let way = IVec2::new(rng.int(-reach..reach), rng.int(-reach..reach));
            let [from, to] = [from, from + way].map(|cell| self.floors.nodes_at(cell).next());
            let query = RouteQuery::new(from?, to?).with_hierarchy(&self.hierarchy);
            (apart.contains(&way.as_vec2().length())
                && search.find(&self.floors, query, &mut route) == RouteOutcome::Found)
                .then_some([from?, to?])
        };
        std::iter::repeat_with(trial)
            .flatten()
            .take(count as usize)
            .collect()
    }

    /// The seconds for a trip with the hierarchy and without, and the mean and worst excess cost.
    fn race(&self, trips: &[Trip]) -> Result<([f64; 2], [f64; 2])> {
        let [mut found, mut least] = [(); 2].map(|()| vec![0.0; trips.len()]);
        let runner =
            |hierarchy: Option<&RouteHierarchy>, costs: &mut [f64], search: &mut NavSearch| {
                let mut route = Route::new();
                for (cost, &[from, to]) in costs.iter_mut().zip(trips) {
                    let query = RouteQuery::new(from, to);
                    let _ = search.find(
                        &self.floors,
                        hierarchy.map_or(query, |it| query.with_hierarchy(it)),
                        &mut route,
                    );
                    *cost = route.exact_cost().to_f64();
                }
            };
        let [mut first, mut second] = [(); 2].map(|()| NavSearch::new(&self.floors));
        let times = race(
            if self.is_large() { 2 } else { 3 },
            [
                &mut || runner(Some(&self.hierarchy), &mut found, &mut first),
                &mut || runner(None, &mut least, &mut second),
            ],
        );
        let excess: Vec<f64> = found
            .iter()
            .zip(&least)
            .map(|(found, least)| found / least - 1.0)
            .collect();
        ensure!(
            excess.iter().all(|&it| it >= 0.0),
            "{}: a route is cheaper than the cheapest",
            self.name
        );
        let worst = excess.iter().copied().max_by(f64::total_cmp).unwrap_or(0.0);
        let count = trips.len() as f64;
        Ok((
            times.map(|time| time.as_secs_f64() / count),
            [excess.iter().sum::<f64>() / count, worst],
        ))
    }

    /// The seconds for a trip, for a build, and for a trip by `pathfinding`, taken in turns.
    fn beside_pathfinding(&self, trips: &[Trip]) -> [f64; 3] {
        let (adjacency, estimate) = (Adjacency::of(&self.floors), octile(self.floors.size().x, 1));
        let keys = |trip: &Trip| trip.map(|node| self.floors.key(node).unwrap_or(0) as u32);
        let (mut search, mut route) = (NavSearch::new(&self.floors), Route::new());
        let mut find = |&[from, to]: &Trip| {
            let query = RouteQuery::new(from, to).with_hierarchy(&self.hierarchy);
            _ = black_box(search.find(&self.floors, query, &mut route));
        };
        let [ours, build, theirs] = race(
            4,
            [
                &mut || trips.iter().for_each(&mut find),
                &mut || drop(black_box(RouteHierarchy::new(&self.floors))),
                &mut || {
                    trips
                        .iter()
                        .for_each(|trip| _ = black_box(adjacency.pathfinding(keys(trip), estimate)))
                },
            ],
        )
        .map(|time| time.as_secs_f64());
        [
            ours / trips.len() as f64,
            build,
            theirs / trips.len() as f64,
        ]
    }

    /// The mean seconds of an update after a crater 12 m wide.
    fn repair<R>(&self, mut field: HeightField, rule: R) -> Result<f64>
    where
        R: Fn(
                f32,
                f32,
                &underfoot::ground::SurfaceHit,
                underfoot::nav::Floor,
            ) -> underfoot::nav::Floor
            + Copy,
    {
        const CRATERS: u32 = 60;
        let (mut floors, mut hierarchy, mut rng) =
            (self.floors.clone(), self.hierarchy.clone(), Rng::new(2));
        let (side, mut total) = (self.floors.size().x as i32, 0.0);
        for _ in 0..CRATERS {
            let center = IVec2::new(rng.int(8..side - 8), rng.int(8..side - 8));
            for way in (0..169)
                .map(|i| IVec2::new(i % 13 - 6, i / 13 - 6))
                .filter(|way| way.length_squared() < 36)
            {
                let sample = (center + way).as_uvec2();
                let depth = 3.0 - way.length_squared() as f32 / 12.0;
                field.set_region(
                    sample,
                    sample,
                    &[field.height(sample).unwrap_or(0.0) - depth],
                )?;
            }
            let center: Vec2 = center.as_vec2();
            floors.rebake(
                &field.as_floors().with_rule(rule),
                center - 7.0,
                center + 7.0,
            )?;
            let (updated, spent) = prepare(|| hierarchy.update(&floors));
            total += updated.map(|_| spent.time.as_secs_f64())?;
        }
        ensure!(
            hierarchy == RouteHierarchy::new(&floors)?,
            "{}: a repaired hierarchy differs from a new one",
            self.name
        );
        Ok(total / f64::from(CRATERS))
    }

    /// Each round builds a field to the goal of each trip, and an exact one to the first.
    fn field(&self, trips: &[Trip]) -> Result<Row> {
        let (mut ours, mut exact, mut is_done) =
            (RouteField::new(), FlowField::new(&self.floors), true);
        let mut build = |trip: &Trip| {
            is_done &= ours.build(&self.floors, &self.hierarchy, &trip[1..]) == FlowOutcome::Done
        };
        let times = race(
            if self.is_large() { 1 } else { 2 },
            [&mut || trips.iter().for_each(&mut build), &mut || {
                _ = exact.build(&self.floors, FlowQuery::new(&trips[0][1..]))
            }],
        );
        ensure!(is_done, "{}: a field was not built", self.name);
        let [ours, exact] = times.map(|time| time.as_secs_f64());
        Ok(Row::new(
            self.work("an army's field"),
            "our FlowField",
            ours / trips.len() as f64,
            exact,
        )
        .with_required(250.0)
        .with_aim(700.0))
    }

    /// That crate knows whole costs for cells and no heights, and a diagonal costs it no more. So only
    /// the times compare.
    fn hierarchical_peer(&self, trips: &[Trip], ours: Timing) -> Row {
        let side = self.floors.size().x as usize;
        let cost = |i: usize| {
            let node = self
                .floors
                .nodes_at([(i % side) as i32, (i / side) as i32])
                .next();
            node.and_then(|node| self.floors.cost(node))
                .map_or(-1, |cost| (2.0 * cost) as isize)
        };
        let costs: Vec<isize> = (0..side * side).map(cost).collect();
        let cost = |(x, y): (usize, usize)| costs[y * side + x];
        let (cache, built) = prepare(|| {
            PathCache::new(
                (side, side),
                cost,
                MooreNeighborhood::new(side, side),
                PathCacheConfig::with_chunk_size(32),
            )
        });
        let [time] = race(
            3,
            [&mut || {
                for trip in trips {
                    let [from, to] =
                        trip.map(|node| (node.cell().x as usize, node.cell().y as usize));
                    black_box(
                        cache
                            .find_path(from, to, cost)
                            .map(|path| path.resolve(cost)),
                    );
                }
            }],
        );
        let theirs = Timing {
            seconds: time.as_secs_f64() / trips.len() as f64,
            setup: built,
        };
        ours.against(self.work("long route"), "hierarchical_pathfinding", theirs)
    }
}
