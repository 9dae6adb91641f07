//! Level meshes, beside Recast and Detour, on one core.

use std::hint::black_box;
use std::path::Path;
use std::time::Duration;

use anyhow::{Result, ensure};
use underfoot::glam::{Vec3, Vec3Swizzles};
use underfoot::ground::{MeshFile, MeshFileOptions, MeshSurface};
use underfoot::nav::FiniteSpace;
use underfoot::prelude::*;
use underfoot_fixtures::Rng;

use super::recast::{self, Detour};
use crate::files;
use crate::measure::{Setup, geometric_mean, prepare, race};
use crate::table::Row;
use crate::trips::{LEAST_AGREEING, LENGTH_TOLERANCE, Trip, Trips, length_from_above};

const ROUNDS: u32 = 5;

pub fn rows(corpus: Option<&Path>) -> Result<Vec<Row>> {
    let Some(dir) = corpus
        .map(|corpus| corpus.join("levels"))
        .filter(|dir| dir.is_dir())
    else {
        let (text, trips) = town();
        return level("town", text.as_bytes(), &trips);
    };
    let mut rows = Vec::new();
    for path in files::ending_in(&dir, "obj")? {
        let trips = Trips::load(&path.with_extension("trips"))?;
        rows.extend(level(&files::name(&path), &files::read(&path)?, &trips)?);
    }
    Ok(rows)
}

fn level(name: &str, obj: &[u8], trips: &Trips) -> Result<Vec<Row>> {
    let mesh = MeshFile::from_bytes("level.obj", obj, MeshFileOptions::default(), |_| {
        Ok(Vec::new())
    })?;
    let triangles: Vec<_> = mesh
        .triangles
        .iter()
        .map(|face| face.map(<[f32; 3]>::from))
        .collect();
    let indices: Vec<u32> = (0..3 * triangles.len() as u32).collect();
    // Recast needs no index of the triangles, so ours is shown as preparation.
    let (surface, indexing) =
        prepare(|| MeshSurface::new(triangles.as_flattened().iter().copied(), &indices));
    let (surface, cell) = (surface?, trips.cell_size);
    let plan = FloorGrid::builder(mesh.bounds.min.xz() - cell, mesh.bounds.max.xz() + cell);
    let plan = plan.cell_size(cell).walker(trips.walker);
    let ours = || plan.bake(&surface.as_floors());
    let theirs = || recast::bake(&triangles, trips.walker, cell);

    let ((floors, held), data) = (prepare(ours), theirs()?);
    let (floors, their_bytes, mut count) = (floors?, data.len(), 0);
    floors.nodes(|_| count += 1);
    let bakes = race(
        ROUNDS,
        [&mut || drop(black_box(ours())), &mut || {
            drop(black_box(theirs()))
        }],
    );
    let [bake, their_bake] = bakes.map(|time| time.as_secs_f64());
    let [route, over_portals, their_route] =
        routes(name, &floors, &mut Detour::new(data)?, &trips.trips)?;

    let work = |what| format!("Level {name}, {what}");
    Ok(vec![
        Row::new(work("bake"), "Recast", bake, their_bake)
            .with_setup(indexing, Setup::default())
            .with_required(1.0 / 3.0)
            .with_aim(1.0),
        Row::new(work("straightened route"), "Detour", route, their_route),
        Row::new(
            work("the same with a hierarchy"),
            "Detour",
            over_portals,
            their_route,
        )
        .with_aim(0.1),
        Row::of_bytes(
            work("memory"),
            "Detour",
            held.bytes as f64,
            their_bytes as f64,
        ),
        Row::of_bytes(
            work("memory for a floor"),
            "the limit",
            held.bytes as f64 / f64::from(count),
            22.0,
        )
        .with_required(1.0)
        .with_aim(22.0 / 12.0),
        Row::of_bytes(
            work("saved"),
            "Detour",
            floors.save().len() as f64,
            their_bytes as f64,
        ),
    ])
}

/// The seconds that we take, without a hierarchy and with, and that Detour takes, for a trip on which both find a route, from ends already located.
fn routes(name: &str, floors: &FloorGrid, detour: &mut Detour, trips: &[Trip]) -> Result<[f64; 3]> {
    let (mut search, mut route) = (NavSearch::new(floors), Route::new());
    let mut find = |[from, to]: [FloorNode; 2], route: &mut Route<FloorNode>| {
        let outcome = search.find(floors, RouteQuery::new(from, to), route);
        floors.straighten(route);
        outcome == RouteOutcome::Found
    };
    let (mut both, mut ratios, mut agreeing) = (Vec::new(), Vec::new(), 0);
    for trip in trips {
        let nodes = trip.nodes(floors).filter(|&nodes| find(nodes, &mut route));
        let [from, to] = trip
            .ends
            .map(|end| detour.nearest(end, 4.0 * floors.cell_size()));
        let ends = from.zip(to).map(<[_; 2]>::from);
        let path = ends.and_then(|ends| detour.route(ends));
        agreeing += u32::from(nodes.is_some() == path.is_some());
        if let (Some(nodes), Some(ends), Some(path)) = (nodes, ends, path) {
            let path: Vec<Vec3> = path.iter().copied().map(Vec3::from).collect();
            let ratio = length_from_above(route.points()) / length_from_above(&path);
            ratios.extend(ratio.is_normal().then_some(f64::from(ratio)));
            both.push((nodes, ends));
        }
    }
    let ratio = geometric_mean(ratios);
    ensure!(
        f64::from(agreeing) >= LEAST_AGREEING * trips.len() as f64
            && (ratio - 1.0).abs() <= LENGTH_TOLERANCE,
        "{name}: {agreeing} of {} trips agree with Detour on reachability, and lengths are {ratio:.3} times its",
        trips.len()
    );
    let mut ours = || {
        both.iter()
            .for_each(|trip| _ = black_box(find(trip.0, &mut route)))
    };
    let (hierarchy, mut search, mut found) = (
        RouteHierarchy::new(floors)?,
        NavSearch::new(floors),
        Route::new(),
    );
    let mut over_portals = || {
        for &([from, to], _) in &both {
            let _ = search.find(
                floors,
                RouteQuery::new(from, to).with_hierarchy(&hierarchy),
                &mut found,
            );
            floors.straighten(black_box(&mut found));
        }
    };
    let mut theirs = || {
        both.iter()
            .for_each(|trip| _ = black_box(detour.route(trip.1)))
    };
    let times: [Duration; 3] = race(ROUNDS, [&mut ours, &mut over_portals, &mut theirs]);
    Ok(times.map(|time| time.as_secs_f64() / both.len() as f64))
}

/// An OBJ of 8 x 8 plots of 10 m, each with a house at some angle, and trips between the crossings.
fn town() -> (String, Trips) {
    let mut rng = Rng::new(1);
    let mut text = "v -5 0 -5\nv -5 0 85\nv 85 0 85\nv 85 0 -5\nf 1 2 3 4\n".to_owned();
    for plot in 0..64_u8 {
        let middle = Vec3::new(f32::from(plot % 8), 0.0, f32::from(plot / 8)) * 10.0
            + Vec3::new(5.0, 0.0, 5.0);
        let (arm, roof) = (
            Vec3::new(rng.float(1.5..2.7), 0.0, rng.float(-2.7..2.7)),
            rng.float(3.0..6.0),
        );
        let turned = Vec3::new(arm.z, 0.0, -arm.x);
        for y in [0.0, roof] {
            for corner in [arm, turned, -arm, -turned].map(|offset| middle + offset) {
                text += &format!("v {} {y} {}\n", corner.x, corner.z);
            }
        }
        text += "f -4 -3 -2 -1\nf -8 -7 -3 -4\nf -7 -6 -2 -3\nf -6 -5 -1 -2\nf -5 -8 -4 -1\n";
    }
    let mut crossing = || Vec3::new(rng.below(9) as f32, 0.0, rng.below(9) as f32) * 10.0;
    let trips = (0..200).map(|line| Trip {
        line,
        ends: [crossing(), crossing()],
        length: None,
    });
    let walker = Walker::default().with_radius(0.6).with_height(2.0);
    let trips = Trips {
        walker: walker.with_max_drop(walker.max_step()),
        cell_size: 0.3,
        trips: trips.collect(),
    };
    (text, trips)
}
