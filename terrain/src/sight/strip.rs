//! The ground between two neighbouring lines of samples, read four points at a time.

use wide::{f32x4, i32x4};

use crate::math::most;

/// Room for a line of samples. As a power of two it spares each look-up its check.
const ROOM: usize = 128;

/// Places across are counted in samples from the first of its lines. Heights are above the eye.
pub(crate) struct Strip {
    /// Its near side and its far side.
    lines: [[f32; ROOM + 1]; 2],
    /// For each cell, a rise that no fold in or beside it is above.
    folds: [f32; ROOM + 1],
    /// How far ahead of the eye the near side is.
    pub depth: f64,
}

impl Strip {
    pub fn new() -> Self {
        Self {
            lines: [[f32::NAN; _]; 2],
            folds: [0.0; _],
            depth: 0.0,
        }
    }

    /// Makes the far side the near one, whose first sample is then `shift` further across. Gives
    /// the room for `count` samples of the new far side.
    #[inline]
    pub fn advance(&mut self, shift: i32, count: usize) -> &mut [f32] {
        let [near, far] = &mut self.lines;
        // A greater shift comes only after a skip, when the near side is not read.
        let (from, to) = (shift.clamp(0, 4) as usize, (-shift).clamp(0, 4) as usize);
        near[to..to + count].copy_from_slice(&far[from..from + count]);
        &mut far[..count]
    }

    /// Finds the edges among some cells that are more than a `slight` fold, or that border a hole.
    pub fn find_folds(&mut self, cells: core::ops::Range<usize>, slight: f32) {
        if self.depth < 2.0 {
            return self.folds.fill(f32::MAX);
        }
        let [near, far] = &self.lines;
        let (per_near, per_far) = (1.0 / self.depth as f32, 1.0 / (self.depth as f32 + 1.0));
        let (left, right, mut tops) = (cells.start, cells.end.min(ROOM - 3), [f32::MIN; ROOM]);
        for at in left..right {
            let (a, b, c, d, e) = (near[at], near[at + 1], far[at], far[at + 1], far[at + 2]);
            let is_slight = (((b - a) - (d - c)).abs() <= slight)
                & ((((b - a) - (e - d)).abs() <= slight) | (at + 1 == right));
            let top = most(most(most(most(f32::MIN, a), b), c), d);
            let rise = most(top * per_near, top * per_far);
            tops[at + 1] = if is_slight { f32::MIN } else { rise };
        }
        for at in left..right {
            self.folds[at] = most(most(tops[at], tops[at + 1]), tops[at + 2]);
        }
    }

    /// A rise that no fold near each of four places is above.
    #[inline(always)]
    pub fn folds_near(&self, places: f32x4) -> f32x4 {
        pairs(&self.folds, split(places).0)[0]
    }

    /// The heights at four places on the far side.
    #[inline(always)]
    pub fn on_far_side(&self, places: f32x4) -> f32x4 {
        interpolate(&self.lines[1], places)
    }

    /// The heights at four places, `share` of the way over the strip.
    #[inline(always)]
    pub fn ground_at(&self, share: f32, places: f32x4) -> f32x4 {
        let (cells, along) = split(places);
        let ([a, b], [c, d]) = (pairs(&self.lines[0], cells), pairs(&self.lines[1], cells));
        let share = f32x4::splat(share);
        let is_near = along.simd_gt(share);
        let side = is_near.select(b, c);
        a + (side - a) * is_near.select(along, share) + (d - side) * is_near.select(share, along)
    }

    /// The steepest rise to where each of four rays crosses an edge in the first `length` of the
    /// strip. They enter it at `places`, and go `turns` across in it.
    #[inline(always)]
    pub fn rise_at_folds(&self, places: f32x4, turns: f32x4, length: f32) -> f32x4 {
        let ([near, far], depth) = (&self.lines, self.depth as f32);
        // Two more keep a place positive in the eye's own strip.
        let (cells, along) = split(places + 2.0);
        let cells = i32x4::from(cells).round_float() - 2.0;
        let goes_right = turns.simd_gt(f32x4::ZERO);
        let column = goes_right.select(1.0 - along, along) / turns.abs();
        let per_diagonal = 1.0 / (1.0 - turns);
        let mut rise = f32x4::splat(f32::MIN);
        // Each edge by the share of the way at which it is met, its near end, and its slant.
        for (share, first, slant) in [
            (column, cells + (goes_right & f32x4::ONE), 0),
            (along * per_diagonal, cells, 1),
            ((along + 1.0) * per_diagonal, cells - 1.0, 1),
        ] {
            let is_met = share.simd_lt(f32x4::splat(length))
                & share.simd_ge(f32x4::splat(most(0.0, 1e-4 - depth)));
            if is_met.any() {
                let first = first.fast_trunc_int().to_array();
                let (from, to) = (pairs(near, first)[0], pairs(far, first)[slant]);
                let at_edge = (from + (to - from) * share) / (share + depth);
                rise = (is_met & at_edge.simd_gt(rise)).select(at_edge, rise);
            }
        }
        rise
    }
}

/// The values of a list at four places, which lie between its entries. Its length is one more than
/// a power of two.
#[inline(always)]
pub(crate) fn interpolate<const N: usize>(values: &[f32; N], places: f32x4) -> f32x4 {
    let (cells, along) = split(places);
    let [low, high] = pairs(values, cells);
    low + (high - low) * along
}

/// The whole and the broken parts of small places that are not negative.
#[inline(always)]
fn split(places: f32x4) -> ([i32; 4], f32x4) {
    let whole = places.fast_trunc_int();
    (whole.to_array(), places - whole.round_float())
}

/// The values at four places, and those after them.
#[inline(always)]
fn pairs<const N: usize>(values: &[f32; N], [a, b, c, d]: [i32; 4]) -> [f32x4; 2] {
    let at = |place: i32, next: usize| values[place as usize % (N - 1) + next];
    [
        f32x4::from([at(a, 0), at(b, 0), at(c, 0), at(d, 0)]),
        f32x4::from([at(a, 1), at(b, 1), at(c, 1), at(d, 1)]),
    ]
}
