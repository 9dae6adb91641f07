//! Level meshes: routes must agree with the `.trips` file of the same name, and be safe to walk.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use underfoot::glam::Vec3;
use underfoot::ground::MeshSurface;
use underfoot::prelude::*;

use crate::input::levels::{self, Level, Options};
use crate::input::trips::{LEAST_AGREEING, LENGTH_TOLERANCE, Trips, length_from_above};
use crate::{files, progress};

/// How far a walker moves in a tick, in cells.
const SPEED: f32 = 0.2;
/// What a walker's step and height are allowed for rounding, in metres.
const SLACK: f32 = 0.05;

pub fn check(dir: &Path) -> Result<usize> {
    let (meshes, mut failures) = (files::ending_in_any(dir, levels::EXTENSIONS)?, Vec::new());
    for path in &meshes {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let trips = Trips::load(&path.with_extension("trips"))?;
        let level = levels::load(path, &Options::default(), Some(&trips))?;
        let tally = Tally::of(&level, &trips, &name);
        println!("{name}: {tally}");
        if let Err(error) = tally.judge() {
            failures.push(format!("{name}: {error}"));
        }
    }
    ensure!(failures.is_empty(), "{}", failures.join("; "));
    Ok(meshes.len())
}

#[derive(Default)]
struct Tally {
    trips: usize,
    /// The lines of the trips that have a route only here, or only in the file.
    disagreeing: Vec<usize>,
    /// The logarithm of each length over the file's.
    ratios: Vec<f64>,
    routes: usize,
    /// What went wrong with each route through a triangle, and with each walk that failed.
    crossings: Vec<String>,
    failed_walks: Vec<String>,
}

impl Tally {
    fn of(level: &Level, file: &Trips, name: &str) -> Self {
        let (floors, mesh) = (&level.floors, &level.mesh.surface);
        let (mut search, mut route) = (NavSearch::new(floors), Route::new());
        let mut tally = Self::default();
        for trip in progress::bar(name, file.trips.len()).wrap_iter(file.trips.iter()) {
            let found = trip.nodes(floors).is_some_and(|[from, to]| {
                search.find(floors, RouteQuery::new(from, to), &mut route) == RouteOutcome::Found
            });
            tally.trips += 1;
            if found != trip.length.is_some() {
                tally.disagreeing.push(trip.line);
            }
            if !found {
                continue;
            }
            floors.straighten(&mut route);
            tally.routes += 1;
            // A trip within one cell has no length to compare.
            let length = length_from_above(route.points());
            if let Some(theirs) = trip.length.filter(|&theirs| theirs > 0.0 && length > 0.0) {
                tally.ratios.push(libm::log(f64::from(length / theirs)));
            }
            let on_line = |error| format!("line {}: {error}", trip.line);
            let crossing = check_line(mesh, file.walker, route.points());
            tally.crossings.extend(crossing.err().map(on_line));
            let walk = walk(mesh, floors, &route);
            tally.failed_walks.extend(walk.err().map(on_line));
        }
        tally
    }

    fn length_ratio(&self) -> f64 {
        libm::exp(self.ratios.iter().sum::<f64>() / self.ratios.len().max(1) as f64)
    }

    fn judge(&self) -> Result<()> {
        let agreeing = self.trips - self.disagreeing.len();
        ensure!(
            agreeing as f64 >= LEAST_AGREEING * self.trips as f64,
            "only {agreeing} of {} trips agree on reachability; the first others are on lines {:?}",
            self.trips,
            &self.disagreeing[..self.disagreeing.len().min(8)]
        );
        ensure!(
            (self.length_ratio() - 1.0).abs() <= LENGTH_TOLERANCE,
            "the lengths are {:.3} times the file's",
            self.length_ratio()
        );
        match self.crossings.first().or(self.failed_walks.first()) {
            Some(fault) => bail!("{fault}"),
            None => Ok(()),
        }
    }
}

impl std::fmt::Display for Tally {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            f,
            "{} of {} trips agree on reachability, lengths are {:.3} times the file's, {} routes cross a triangle, and {} of {} walks arrive",
            self.trips - self.disagreeing.len(),
            self.trips,
            self.length_ratio(),
            self.crossings.len(),
            self.routes - self.failed_walks.len(),
            self.routes
        )
    }
}

/// The route's line, raised to halfway between the walker's step and its head, meets no triangle.
fn check_line(mesh: &MeshSurface, walker: Walker, points: &[Vec3]) -> Result<()> {
    let lift = Vec3::Y * (walker.max_step() + walker.height()) / 2.0;
    for leg in points.windows(2) {
        ensure!(
            !mesh.obstructs(leg[0] + lift, leg[1] + lift),
            "the route goes through a triangle between {} and {}",
            leg[0],
            leg[1]
        );
    }
    Ok(())
}

/// Steers a walker along the route. Each tick puts its feet on the mesh, within a step of where
/// they were, and no triangle may cross its middle from the height of that step to its head.
fn walk(mesh: &MeshSurface, floors: &FloorGrid, route: &Route<FloorNode>) -> Result<()> {
    let (walker, stride) = (floors.walker(), SPEED * floors.cell_size());
    let [knee, head] = [walker.max_step() + SLACK, walker.height() - SLACK].map(|y| Vec3::Y * y);
    let stand =
        |at| footing(mesh, walker, at).with_context(|| format!("there is no footing at {at}"));
    let mut path = NavPath::new();
    path.set(route);
    let mut feet = stand(route.points()[0])?;
    for _ in 0..100 + (3.0 * path.length() / stride) as u32 {
        let steer = path.steer(feet);
        if steer.is_done() {
            return Ok(());
        }
        let next = stand(feet + (steer.target - feet).with_y(0.0).clamp_length_max(stride))?;
        let outline = [feet + knee, next + knee, next + head, feet + head];
        ensure!(
            !outline
                .windows(2)
                .any(|side| mesh.obstructs(side[0], side[1])),
            "the walker goes through a triangle at {next}"
        );
        feet = next;
    }
    bail!("the walker stalls at {feet}")
}

/// The highest floor within a step of `at`: under the walker's middle, or where that is over a
/// crack, under a foot.
fn footing(mesh: &MeshSurface, walker: Walker, at: Vec3) -> Option<Vec3> {
    let (reach, foot) = (walker.max_step() + SLACK, walker.radius() / 2.0);
    [Vec3::ZERO, Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z]
        .map(|side| at + side * foot)
        .into_iter()
        .find_map(|spot| mesh.sample_band(spot.x, spot.z, at.y - reach, at.y + reach))
        .map(|hit| at.with_y(hit.y))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A floor 10 m wide from x = 0 to `end`, with a wall of this height across it at x = 5.
    fn yard(end: f32, wall: f32) -> MeshSurface {
        let floor = [
            [0.0, 0.0, 0.0],
            [0.0, 0.0, 10.0],
            [end, 0.0, 10.0],
            [end, 0.0, 0.0],
        ];
        let wall = [
            [5.0, 0.0, 0.0],
            [5.0, 0.0, 10.0],
            [5.0, wall, 10.0],
            [5.0, wall, 0.0],
        ];
        MeshSurface::new(
            [floor, wall].concat(),
            &[0, 1, 2, 0, 2, 3, 4, 5, 6, 4, 6, 7],
        )
        .unwrap()
    }

    #[test]
    fn a_route_fails_on_a_mesh_with_a_wall_a_rail_or_a_pit_that_its_bake_missed() {
        let open = yard(10.0, 0.0);
        let floors = FloorGrid::builder([0.0; 2], [10.0; 2])
            .bake(&open.as_floors())
            .unwrap();
        let [from, to] = [2.0, 8.0].map(|x| floors.nearest([x, 0.0, 4.0], 1.0).unwrap());
        let mut route = Route::new();
        let outcome = NavSearch::new(&floors).find(&floors, RouteQuery::new(from, to), &mut route);
        assert_eq!(outcome, RouteOutcome::Found);

        let crosses = |mesh| check_line(&mesh, floors.walker(), route.points()).is_err();
        assert_eq!([open, yard(10.0, 3.0)].map(crosses), [false, true]);
        let fault = |mesh| {
            walk(&mesh, &floors, &route)
                .err()
                .map(|error| error.to_string())
        };
        assert_eq!(fault(yard(10.0, 0.3)), None);
        assert!(
            fault(yard(10.0, 0.6))
                .unwrap()
                .contains("through a triangle")
        );
        assert!(fault(yard(6.0, 0.0)).unwrap().contains("no footing"));
    }
}
