//! Turns the many pieces of faces in a cell into a few segments.
//!
//! Points are whole numbers of [`WALL_UNITS`], so the result does not depend on the order in which
//! the source gave its faces.

use alloc::vec::Vec;
use core::ops::Range;

use glam::{IVec2, Vec2};

use crate::floors::tile::WALL_UNITS;
use crate::surface::segment::away_from;

/// A point this many units from a line is on it.
const ON_LINE: f32 = 1.3;

/// A wall, as it will be stored.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Segment {
    pub cell: [i8; 2],
    ends: [[i32; 2]; 2],
}

/// Which sides of an outline to keep.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Sides {
    All,
    /// Those that face the cell's centre.
    Near,
}

/// Convex polygons on the ground plane.
#[derive(Default)]
pub(super) struct Pieces {
    points: Vec<[i32; 2]>,
    polygons: Vec<Range<usize>>,
    group: Vec<[i32; 2]>,
    hull: Vec<[i32; 2]>,
}

impl Segment {
    /// Between two points, in cells from the floor's centre.
    pub fn new(start: Vec2, end: Vec2) -> Self {
        Self::of(IVec2::ZERO, rounded(start), rounded(end))
    }

    pub fn stored_ends(&self) -> [[i16; 2]; 2] {
        self.ends.map(|end| end.map(|it| it as i16))
    }

    fn of(cell: IVec2, a: [i32; 2], b: [i32; 2]) -> Self {
        Self {
            cell: cell.to_array().map(|it| it as i8),
            ends: [a.min(b), a.max(b)],
        }
    }
}

impl Pieces {
    pub fn clear(&mut self) {
        self.points.clear();
        self.polygons.clear();
    }

    pub fn len(&self) -> usize {
        self.polygons.len()
    }

    pub fn truncate(&mut self, len: usize) {
        self.polygons.truncate(len);
    }

    /// The corners are in cells.
    pub fn add(&mut self, corners: impl Iterator<Item = Vec2>) {
        let start = self.points.len();
        self.points.extend(corners.map(rounded));
        self.polygons
            .extend(Some(start..self.points.len()).filter(|it| !it.is_empty()));
    }

    /// Empties it into the outlines of a few convex hulls.
    ///
    /// Each hull holds the pieces that lie behind the nearest point that is left, so it comes no
    /// nearer to the centre than they do, and the two walls of a corner stay apart.
    pub fn outline(&mut self, sides: Sides, cell: IVec2, walls: &mut Vec<Segment>) {
        let points = &self.points;
        let nearest_of = |polygon: &Range<usize>| {
            let corners = &points[polygon.clone()];
            let to_side = |side: usize| {
                -away_from(
                    float(corners[side]),
                    float(corners[(side + 1) % corners.len()]),
                    Vec2::ZERO,
                )
            };
            (0..corners.len()).map(to_side).fold(Vec2::MAX, nearer)
        };
        while let Some(nearest) = self.polygons.iter().map(nearest_of).reduce(nearer) {
            let (normal, distance) = nearest.normalize_and_length();
            self.group.clear();
            self.polygons.retain(|polygon| {
                let corners = &points[polygon.clone()];
                let is_behind = corners
                    .iter()
                    .all(|&corner| float(corner).dot(normal) >= distance - 2.0 * ON_LINE);
                let joins = (is_behind && distance > 0.0) || nearest_of(polygon) == nearest;
                self.group.extend(corners.iter().filter(|_| joins));
                !joins
            });
            convex_hull(&mut self.group, &mut self.hull);
            let count = self.hull.len();
            for side in 0..if count > 2 { count } else { 1 } {
                let (a, b) = (self.hull[side], self.hull[(side + 1) % count]);
                if sides == Sides::All || count <= 2 || turn_of(a, b, [0, 0]) <= 0 {
                    walls.push(Segment::of(cell, a, b));
                }
            }
        }
    }
}

/// Sorts one floor's walls, and makes one of those that continue or hold each other.
pub(super) fn tidy(walls: &mut Vec<Segment>) {
    walls.sort_unstable();
    walls.dedup();
    let mut kept = 0;
    for place in 0..walls.len() {
        let wall = walls[place];
        match (0..kept).find_map(|other| Some((other, merged(walls[other], wall)?))) {
            Some((other, both)) => walls[other] = both,
            None => (walls[kept], kept) = (wall, kept + 1),
        }
    }
    walls.truncate(kept);
    walls.sort_unstable();
}

fn merged(a: Segment, b: Segment) -> Option<Segment> {
    let is_on = |line: [[i32; 2]; 2], point| {
        away_from(float(line[0]), float(line[1]), float(point)).length_squared()
            <= ON_LINE * ON_LINE
    };
    let touch = a.cell == b.cell
        && (b.ends.iter().any(|&end| is_on(a.ends, end))
            || a.ends.iter().any(|&end| is_on(b.ends, end)));
    let ([p, q], [r, s]) = (a.ends, b.ends);
    let mut lines = [[p, q], [r, s], [p, s], [r, q], [p, r], [q, s]]
        .into_iter()
        .filter(|_| touch);
    let [start, end] =
        lines.find(|&line| [p, q, r, s].into_iter().all(|point| is_on(line, point)))?;
    Some(Segment {
        cell: a.cell,
        ends: [start.min(end), start.max(end)],
    })
}

/// Andrew's monotone chain, anticlockwise. A hull that is only as thick as rounding is one segment.
fn convex_hull(points: &mut Vec<[i32; 2]>, hull: &mut Vec<[i32; 2]>) {
    points.sort_unstable();
    points.dedup();
    hull.clear();
    let farthest = |from: [i32; 2]| {
        points
            .iter()
            .copied()
            .max_by_key(|&to| (IVec2::from(to) - IVec2::from(from)).length_squared())
            .unwrap_or(from)
    };
    let start = farthest(points[0]);
    let end = farthest(start);
    if points
        .iter()
        .all(|&point| away_from(float(start), float(end), float(point)).length() <= ON_LINE)
    {
        return hull.extend([start, end]);
    }
    for is_upper in [false, true] {
        let first = hull.len();
        for place in 0..points.len() {
            let point = points[if is_upper {
                points.len() - 1 - place
            } else {
                place
            }];
            while let [.., a, b] = hull[first..]
                && turn_of(a, b, point) <= 0
            {
                hull.pop();
            }
            hull.push(point);
        }
        hull.pop();
    }
}

/// Positive if `c` lies to the left of the way from `a` to `b`.
fn turn_of(a: [i32; 2], b: [i32; 2], c: [i32; 2]) -> i32 {
    (IVec2::from(b) - IVec2::from(a)).perp_dot(IVec2::from(c) - IVec2::from(a))
}

fn nearer(a: Vec2, b: Vec2) -> Vec2 {
    if (b.length_squared(), b.x, b.y) < (a.length_squared(), a.x, a.y) {
        b
    } else {
        a
    }
}

fn rounded(cells: Vec2) -> [i32; 2] {
    (cells * WALL_UNITS)
        .to_array()
        .map(|it| ((it + if it < 0.0 { -0.5 } else { 0.5 }) as i32).clamp(-8192, 8192))
}

fn float(point: [i32; 2]) -> Vec2 {
    IVec2::from(point).as_vec2()
}
