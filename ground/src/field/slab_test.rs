//! Tests a ray against 16 boxes at once. It may keep too many, but never too few.

use glam::{DVec3, UVec2, Vec3};
use wide::f32x4;

use super::grid::Grid;
use super::pyramid::{EMPTY, Node};
use super::samples::STRIDE;
use crate::order::{max, min};

/// A bound on the relative error of a few `f32` operations.
pub(super) const ROUNDING: f32 = 8.0 * f32::EPSILON;

/// The stretch of a ray that is inside the field's box, running from 0 to 1, ready for box tests.
pub(super) struct SlabTest {
    inverse: Vec3,
    /// The stretch's start, moved by the margins for the sides of a box that it enters and leaves by.
    near: Vec3,
    far: Vec3,
    /// Flips a slot's column, row or both, to put slots in the order that the ray meets them.
    pub mirror: u32,
    /// Boxes entered after this are of no interest.
    pub limit: f32,
    /// The distances along the ray at 0 and 1.
    span: [f64; 2],
}

impl SlabTest {
    #[inline]
    pub fn new(
        [from, to]: [DVec3; 2],
        span: [f64; 2],
        margin: f32,
        give: f32,
        solid: bool,
    ) -> Self {
        // Neither zero nor infinite, so that no product is a NaN, which CPUs order differently.
        let tame = |step: f64| max(1e-20, min(1e30, step.abs())).copysign(step);
        let inverse = (to - from).map(tame).as_vec3().recip();
        let start = from.as_vec3();
        let below = start + Vec3::new(margin, if solid { 1e30 } else { give }, margin);
        let above = start - Vec3::new(margin, give, margin);
        let back = inverse.cmplt(Vec3::ZERO);
        Self {
            inverse,
            near: Vec3::select(back, above, below),
            far: Vec3::select(back, below, above),
            mirror: 3 * u32::from(inverse.x < 0.0) + 12 * u32::from(inverse.z < 0.0),
            limit: 1.0 + ROUNDING,
            span,
        }
    }

    pub fn stop_at(&mut self, distance: f64) {
        let [start, end] = self.span;
        self.limit = min(
            self.limit,
            ((distance - start) / (end - start)) as f32 + ROUNDING,
        );
    }

    /// A bit for each of 16 boxes that the ray may touch, in mirrored order, and where it enters each.
    #[inline(always)]
    pub fn run(&self, node: &Node, first: UVec2, width: u32) -> (u32, [[f32; 4]; 4]) {
        let splat = f32x4::splat;
        let sides = |first: u32, axis: usize, back: bool| {
            let side = |ahead: bool| {
                splat(first as f32)
                    + (f32x4::from([0.0, 1.0, 2.0, 3.0]) + splat(f32::from(ahead)))
                        * splat(width as f32)
            };
            let inverse = splat(self.inverse[axis]);
            [
                (side(back) - splat(self.near[axis])) * inverse,
                (side(!back) - splat(self.far[axis])) * inverse,
            ]
        };
        let [enter_x, exit_x] = sides(first.x, 0, self.mirror & 1 != 0);
        let [enter_z, exit_z] = sides(first.y, 2, self.mirror & 4 != 0);
        let (enter_z, exit_z) = (enter_z.to_array(), exit_z.to_array());
        let (enter_x, exit_x) = (
            enter_x.fast_max(f32x4::ZERO),
            exit_x.fast_min(splat(self.limit)),
        );
        let falling = usize::from(self.inverse.y < 0.0);
        let (mut slots, mut entries) = (0, [[0.0; 4]; 4]);
        for row in 0..4 {
            let height = |side: usize, start: f32| {
                (f32x4::from(node.0[side][row]) - splat(start)) * splat(self.inverse.y)
            };
            let enter = height(falling, self.near.y)
                .fast_max(enter_x)
                .fast_max(splat(enter_z[row]));
            let exit = height(1 - falling, self.far.y)
                .fast_min(exit_x)
                .fast_min(splat(exit_z[row]));
            slots |= enter.simd_le(exit).to_bitmask() << ((4 * row as u32) ^ (self.mirror & 12));
            entries[row] = enter.to_array();
        }
        let pairs = (slots & 0x5555) << 1 | slots >> 1 & 0x5555;
        let reversed = (pairs & 0x3333) << 2 | pairs >> 2 & 0x3333;
        (
            if self.mirror & 1 != 0 {
                reversed
            } else {
                slots
            },
            entries,
        )
    }
}

/// The height ranges of 4 x 4 cells. Holes and cells past the border are empty.
#[inline(always)]
pub(super) fn cell_ranges(grid: &Grid, first: UVec2) -> Node {
    let heights = grid.heights.of_cell(first);
    let (mut node, mut near) = (Node([[[0.0; 4]; 4]; 2]), edge_ranges(heights));
    for row in 0..4 {
        let far = edge_ranges(&heights[(row + 1) * STRIDE..]);
        let hole = (near[2] + far[2]).is_nan();
        node.0[0][row] = hole
            .select(f32x4::splat(EMPTY[0]), near[0].fast_min(far[0]))
            .to_array();
        node.0[1][row] = hole
            .select(f32x4::splat(EMPTY[1]), near[1].fast_max(far[1]))
            .to_array();
        near = far;
    }
    node
}

/// The lower end, the higher end and the sum of the ends of four edges in a row.
#[inline(always)]
fn edge_ranges(heights: &[f32]) -> [f32x4; 3] {
    let row = &heights[..5];
    let (left, right) = (
        f32x4::from([row[0], row[1], row[2], row[3]]),
        f32x4::from([row[1], row[2], row[3], row[4]]),
    );
    [left.fast_min(right), left.fast_max(right), left + right]
}
