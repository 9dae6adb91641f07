//! Loads `.trips` files: a walker, and routes across a level with their lengths.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use underfoot::glam::Vec3;
use underfoot::nav::{FloorGrid, FloorNode, Walker};

use crate::files;

/// The share of trips that must agree on whether there is a route.
pub const LEAST_AGREEING: f64 = 0.98;
/// How far the geometric mean of the lengths may differ. Single trips differ more, since the right
/// answers come from a mesh on which routes are not always the shortest.
pub const LENGTH_TOLERANCE: f64 = 0.05;

/// The line `walker RADIUS HEIGHT STEP DEGREES CELL`, then a line `X Y Z X Y Z LENGTH` for each trip.
pub struct Trips {
    /// It drops no deeper than it steps.
    pub walker: Walker,
    pub cell_size: f32,
    /// There is at least one.
    pub trips: Vec<Trip>,
}

#[derive(Clone, Copy)]
pub struct Trip {
    pub line: usize,
    /// From and to, each within four cells of a floor.
    pub ends: [Vec3; 2],
    /// In metres, seen from above. None, written -1, if there is no route.
    pub length: Option<f32>,
}

impl Trips {
    pub fn load(path: &Path) -> Result<Self> {
        let bytes = files::read(path)?;
        Self::parse(&encoding_rs::UTF_8.decode(&bytes).0)
            .with_context(|| path.display().to_string())
    }

    fn parse(text: &str) -> Result<Self> {
        let lines = text.lines().flat_map(|line| line.split('\r'));
        let lines = lines.map(|line| line.split('#').next().unwrap_or_default().trim());
        let mut lines = (1..).zip(lines).filter(|(_, text)| !text.is_empty());
        let (line, first) = lines.next().unwrap_or((1, ""));
        let Some([radius, height, step, degrees, cell_size]) =
            first.strip_prefix("walker").and_then(numbers)
        else {
            bail!("line {line}: expected `walker RADIUS HEIGHT STEP DEGREES CELL`");
        };
        let trips = lines.map(|(line, text)| {
            let [ends @ .., length] = numbers::<7>(text)
                .with_context(|| format!("line {line}: expected `X Y Z X Y Z LENGTH`"))?;
            Ok(Trip {
                line,
                ends: [&ends[..3], &ends[3..]].map(Vec3::from_slice),
                length: (length >= 0.0).then_some(length),
            })
        });
        let trips: Vec<Trip> = trips.collect::<Result<_>>()?;
        ensure!(!trips.is_empty(), "there is no trip in it");
        let walker = Walker::default()
            .with_radius(radius)
            .with_height(height)
            .with_max_step(step)
            .with_max_drop(step)
            .with_max_slope(degrees.to_radians());
        Ok(Self {
            walker,
            cell_size,
            trips,
        })
    }
}

impl Trip {
    /// The floors at its ends, if there are both.
    pub fn nodes(&self, floors: &FloorGrid) -> Option<[FloorNode; 2]> {
        let [from, to] = self
            .ends
            .map(|end| floors.nearest(end, 4.0 * floors.cell_size()));
        Some([from?, to?])
    }
}

/// The length of a line through `points`, seen from above.
pub fn length_from_above(points: &[Vec3]) -> f32 {
    let legs = points.windows(2);
    legs.map(|leg| (leg[1] - leg[0]).with_y(0.0).length()).sum()
}

fn numbers<const N: usize>(text: &str) -> Option<[f32; N]> {
    let number = |word: &str| word.parse().ok().filter(|value: &f32| value.is_finite());
    let numbers: Vec<f32> = text.split_whitespace().map(number).collect::<Option<_>>()?;
    numbers.try_into().ok()
}
