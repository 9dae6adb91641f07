//! The faces in one column of a mesh, and the solids that they bound.

use glam::Vec2;

use super::shells::OPEN;
use crate::order::{max, min};

/// How many faces down from a floor its underside is looked for.
const DEPTH: usize = 64;

/// A face where a column passes through it.
#[derive(Clone, Copy, Default)]
pub(super) struct Face {
    pub y: f32,
    pub triangle: u32,
    pub shell: u32,
    pub up: bool,
    /// How many of the four sides of the column it covers: fewer on an edge or a corner.
    pub sides: u8,
}

/// The highest faces that it was given, from the top. At one height those that look down come
/// first, since a slab may rest on another floor, and then the first triangle.
pub(super) struct Column {
    faces: [Face; DEPTH],
    len: usize,
}

/// How far apart rounding can put two faces that were meant to coincide.
pub(super) fn rounding(column: Vec2, y: f32) -> f32 {
    max(column.abs().max_element(), y.abs()) * (4.0 * f32::EPSILON)
}

impl Column {
    #[inline]
    pub fn new() -> Self {
        Self {
            faces: [Face::default(); DEPTH],
            len: 0,
        }
    }

    #[inline]
    pub fn faces(&self) -> &[Face] {
        &self.faces[..self.len]
    }

    /// If it is full, the height below which it takes no more.
    #[inline]
    pub fn cut_off(&self) -> Option<f32> {
        (self.len == DEPTH).then(|| self.faces[DEPTH - 1].y)
    }

    /// Adds a face, unless it is there already.
    #[inline]
    pub fn insert(&mut self, face: Face) {
        let order = |face: &Face| (-face.y, face.up, face.triangle);
        let faces = self.faces();
        let at = faces.partition_point(|other| order(other) < order(&face));
        let known = |other: &Face| other.triangle == face.triangle;
        if at < DEPTH && !faces.get(at).is_some_and(known) {
            self.len = DEPTH.min(self.len + 1);
            self.faces.copy_within(at..self.len - 1, at + 1);
            self.faces[at] = face;
        }
    }

    /// The deepest underside of the floors at height `y`.
    pub fn underside(&self, column: Vec2, y: f32) -> f32 {
        let give = rounding(column, y);
        let faces = self.faces();
        let faces = &faces[faces.partition_point(|face| face.y > y + give)..];
        let near = faces.iter().take_while(|face| face.y >= y);
        near.filter(|face| face.up && face.y == y)
            .map(|top| way_out(faces, top.shell, give).or_else(|| ceiling(faces, y, give)))
            .fold(y, |lowest, bottom| min(lowest, bottom.unwrap_or(y)))
    }
}

/// Where the column has left a closed shell as often as it has entered it.
fn way_out(faces: &[Face], shell: u32, give: f32) -> Option<f32> {
    let (mut depth, mut out) = (0, None);
    for face in (faces.iter()).filter(|face| shell != OPEN && face.shell == shell) {
        if depth <= 0 && out.is_some_and(|out| face.y < out - give) {
            break;
        }
        depth += i32::from(face.sides) * if face.up { 1 } else { -1 };
        if depth <= 0 && face.sides > 0 {
            out = Some(face.y);
        }
    }
    out
}

/// The next face below a floor, if it looks down and is not the back of a two-sided deck.
fn ceiling(faces: &[Face], y: f32, give: f32) -> Option<f32> {
    let next = (faces.iter()).find(|face| face.y < y || (face.y == y && !face.up))?;
    let is_front =
        |face: &Face| face.up && face.shell == next.shell && (face.y - next.y).abs() <= give;
    (!next.up && (next.shell == OPEN || !faces.iter().any(is_front))).then_some(next.y)
}
