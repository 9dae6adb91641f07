//! How far a grading moves each vertex. A preview and the work itself share it.
//!
//! It halves the ground until the pieces are small, and keeps for each only the edges that can be
//! the nearest, so a long or winding line costs the ground beside it. Lengths are in cells.

use core::f64::consts::SQRT_2;

use glam::{DVec2, Vec2};

use super::grading::{Form, GradePlane, Grading, MAX_POINTS};
use crate::check::check;
use crate::error::TerrainError;
use crate::field::grid::{Area, Grid};
use crate::field::store::Ground;
use crate::layout::shape::crosses_beside;
use crate::math::{MICRONS, floor2, least, most, set_bits};
use crate::sight::bounds::padded;

/// The most vertices along the side of a piece.
const PIECE: i32 = 16;

/// A bit for each edge.
type Edges = [u64; MAX_POINTS / 64];

#[derive(Clone, Copy)]
enum Goal {
    Level(GradePlane),
    /// Metres up, or down if negative.
    Shift(f64),
}

/// Vertices that have yet to be looked at.
#[derive(Clone, Copy)]
struct Part {
    area: Area,
    edges: Edges,
    /// Whether all of it is known to be inside the outline.
    is_inside: bool,
}

pub(crate) struct Survey<'a> {
    grid: Grid,
    /// In metres. A rectangle has `corners` instead, in cells.
    points: &'a [Vec2],
    corners: [DVec2; 4],
    edge_count: usize,
    goal: Goal,
    /// How far from an edge the goal is met in full.
    margin: f64,
    /// How far beyond that the sides may run.
    reach: f64,
    /// Metres that the sides rise in a cell.
    rise: f64,
    /// Each axis is halved at most 22 times.
    stack: [Part; 48],
    depth: usize,
    /// Micrometres up for each vertex of the last piece, row by row.
    pub moves: [i32; (PIECE * PIECE) as usize],
}

impl<'a> Survey<'a> {
    pub fn new(grid: &Grid, grading: &'a Grading) -> Result<Self, TerrainError> {
        grading.check()?;
        let rise = libm::tan(grading.side_slope().into()) * grid.step;
        let half = |width: f32| most(f64::from(width) * grid.per_metre, SQRT_2) / 2.0;
        let mut corners = [DVec2::ZERO; 4];
        let (points, goal, margin): (&[Vec2], _, _) = match &grading.form {
            Form::Rect { min, max, plane } => {
                // Corners that miss a vertex only by rounding take in no further cell.
                let min = floor2(grid.to_cells(*min) + 0.01).as_dvec2();
                let max = (-floor2(0.01 - grid.to_cells(*max))).as_dvec2().max(min);
                corners = [min, min.with_x(max.x), max, max.with_x(min.x)];
                (&[], Goal::Level(*plane), 0.0)
            }
            Form::Polygon { points, plane } => (points, Goal::Level(*plane), SQRT_2),
            Form::Trench {
                points,
                width,
                depth,
            } => (points, Goal::Shift(-f64::from(*depth)), half(*width)),
            Form::Bank {
                points,
                width,
                height,
            } => (points, Goal::Shift(f64::from(*height)), half(*width)),
        };
        let (edge_count, reach) = match goal {
            Goal::Level(_) if points.is_empty() => {
                (4, f64::from(grading.apron_width()) * grid.per_metre)
            }
            Goal::Level(_) => (
                points.len(),
                f64::from(grading.apron_width()) * grid.per_metre,
            ),
            Goal::Shift(shift) => ((points.len() - 1).max(1), shift.abs() / rise),
        };
        let blank = Part {
            area: Area::EMPTY,
            edges: [0; _],
            is_inside: false,
        };
        let mut survey = Self {
            grid: grid.clone(),
            points,
            corners,
            edge_count,
            goal,
            margin,
            reach,
            rise,
            stack: [blank; _],
            depth: 0,
            moves: [0; _],
        };
        survey.begin()?;
        Ok(survey)
    }

    /// The next piece in which something moves. [`Self::moves`] then tells by how much.
    pub fn next_piece(&mut self, ground: &Ground) -> Option<Area> {
        while self.depth > 0 {
            self.depth -= 1;
            let Some(part) = self.narrowed(ground, self.stack[self.depth]) else {
                continue;
            };
            let size = part.area.size();
            if size.max_element() > PIECE {
                let (axis, mut halves) = (size.max_position(), [part; 2]);
                halves[0].area.min[axis] += size[axis] / 2;
                halves[1].area.max[axis] = halves[0].area.min[axis] - 1;
                self.stack[self.depth..][..2].copy_from_slice(&halves);
                self.depth += 2;
            } else if self.measure(ground, &part) {
                return Some(part.area);
            }
        }
        None
    }

    /// Refuses what is too large, and puts all that is in reach on the stack.
    fn begin(&mut self) -> Result<(), TerrainError> {
        let (width, mut whole) = (self.margin + self.reach + 1.0, self.stack[0]);
        let mut strips = 0.0;
        for index in 0..self.edge_count {
            let [from, to] = self.edge(index);
            whole.area = whole
                .area
                .union(Area::around(from, width))
                .union(Area::around(to, width));
            whole.edges[index / 64] |= 1 << (index % 64);
            strips += 2.0 * width * from.distance(to);
        }
        whole.area = whole.area.overlap(self.grid.vertices());
        let count = match self.goal {
            Goal::Level(_) => whole.area.count() as f64,
            Goal::Shift(_) => least(whole.area.count() as f64, strips + 4.0 * width * width),
        };
        check(
            "number of vertices in reach",
            count as f32,
            0.0..=Grading::MAX_VERTICES as f32,
        )?;
        (self.stack[0], self.depth) = (whole, usize::from(!whole.area.is_empty()));
        Ok(())
    }

    /// The part with only the edges that matter to it, or `None` if none of it can move.
    fn narrowed(&self, ground: &Ground, part: Part) -> Option<Part> {
        if part.is_inside {
            return Some(part);
        }
        let middle = (part.area.min + part.area.max).as_dvec2() / 2.0;
        let radius = middle.distance(part.area.min.as_dvec2()) + 1e-3;
        let distance = self.nearest(&part.edges, middle).distance(middle);
        if distance > radius && self.encloses(0..self.edge_count, middle) {
            return Some(Part {
                is_inside: true,
                ..part
            });
        }
        let gap = distance - radius - self.margin;
        if gap > self.reach {
            return None;
        }
        if let Goal::Level(plane) = self.goal
            && gap > 0.0
        {
            // An apron has met all ground that lies within its rise of the plane.
            let tilt =
                plane.gradient.as_dvec2().length() * (distance + 2.0 * radius) * self.grid.step;
            let (height, play) = (
                plane.height_at(self.grid.to_world(middle)),
                gap * self.rise - tilt,
            );
            let cells = Area::new(part.area.min - 1, part.area.max).overlap(self.grid.all_cells());
            let [low, high] = padded(ground.span_over(cells));
            if height - play < low && high < height + play {
                return None;
            }
        }
        let mut edges = part.edges;
        for index in indices(&part.edges) {
            if nearest_on(self.edge(index), middle).distance(middle) > distance + 2.0 * radius {
                edges[index / 64] &= !(1 << (index % 64));
            }
        }
        Some(Part { edges, ..part })
    }

    /// Fills in the moves of a piece, and tells whether there are any.
    fn measure(&mut self, ground: &Ground, part: &Part) -> bool {
        let mut crossing: Edges = [0; _];
        if matches!(self.goal, Goal::Level(_)) && !part.is_inside {
            for index in 0..self.edge_count {
                let [from, to] = self.edge(index);
                let crosses = least(from.y, to.y) <= f64::from(part.area.max.y + 1)
                    && most(from.y, to.y) >= f64::from(part.area.min.y - 1);
                crossing[index / 64] |= u64::from(crosses) << (index % 64);
            }
        }
        let mut any = false;
        for (position, vertex) in part.area.points().enumerate() {
            let place = vertex.as_dvec2();
            let is_inside = part.is_inside || self.encloses(indices(&crossing), place);
            let nearest = if is_inside {
                place
            } else {
                self.nearest(&part.edges, place)
            };
            let distance = nearest.distance(place);
            let gap = most(0.0, distance - self.margin);
            let metres = match self.goal {
                _ if gap > self.reach => 0.0,
                Goal::Shift(shift) => shift - shift.signum() * gap * self.rise,
                Goal::Level(plane) => {
                    // The apron starts from the plane, where the margin ends.
                    let foot = if gap > 0.0 {
                        place + (nearest - place) * (gap / distance)
                    } else {
                        place
                    };
                    let node = ground.node(vertex);
                    let now = f64::from(node.base) + f64::from(node.wear.offset()) / MICRONS;
                    let short = plane.height_at(self.grid.to_world(foot)) - now;
                    short - least(most(short, -gap * self.rise), gap * self.rise)
                }
            };
            self.moves[position] = (metres * MICRONS + 0.5 * metres.signum()) as i32;
            any |= self.moves[position] != 0;
        }
        any
    }

    fn edge(&self, index: usize) -> [DVec2; 2] {
        [index, index + 1].map(|index| match self.points.len() {
            0 => self.corners[index % 4],
            count => self
                .grid
                .to_cells(self.points[if index == count { 0 } else { index }]),
        })
    }

    /// The nearest point of `edges`. The first edge wins a tie.
    fn nearest(&self, edges: &Edges, place: DVec2) -> DVec2 {
        indices(edges)
            .map(|index| nearest_on(self.edge(index), place))
            .fold(DVec2::INFINITY, |best, point| {
                if point.distance_squared(place) < best.distance_squared(place) {
                    point
                } else {
                    best
                }
            })
    }

    /// Whether `place` is inside the outline, of which `edges` are those that reach its row.
    fn encloses(&self, edges: impl Iterator<Item = usize>, place: DVec2) -> bool {
        let crosses = |&index: &usize| crosses_beside(self.edge(index).map(|end| end - place));
        matches!(self.goal, Goal::Level(_)) && edges.filter(crosses).count() % 2 == 1
    }
}

fn indices(edges: &Edges) -> impl Iterator<Item = usize> + '_ {
    edges
        .iter()
        .enumerate()
        .flat_map(|(word, &bits)| set_bits(bits).map(move |bit| 64 * word + bit))
}

fn nearest_on([from, to]: [DVec2; 2], place: DVec2) -> DVec2 {
    // The NaN of an edge with no length counts as its start.
    let share = (place - from).dot(to - from) / from.distance_squared(to);
    from + (to - from) * least(1.0, most(0.0, share))
}
