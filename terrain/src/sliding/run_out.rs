//! Ground that slips on the wall of a crater or a cut runs on down it.
//!
//! Handing it from neighbour to neighbour would end the same way, but where a shell undercuts the
//! wall of an older crater that takes ten times as many moves. A heap on whole ground does go from
//! neighbour to neighbour, which keeps it round.

use glam::IVec2;

use super::slip::{BLOCK, DIAGONAL, MIDDLE, Slip, heights_round};
use crate::catalogue::MaterialIndex;
use crate::field::store::Ground;
use crate::field::vertex::Node;
use crate::hash::scatter;
use crate::math::MICRONS;

/// The most vertices that it passes in one move.
const LONGEST: u32 = 24;

/// Where a slip comes to lie.
pub(crate) struct RunOut {
    pub end: IVec2,
    pub amount: u32,
}

impl Ground {
    /// Follows the steepest way down from `start`, to the vertex that lies furthest under the line
    /// of repose from there. Half of that depth moves, which brings the two onto the line.
    ///
    /// `None` if that vertex is a neighbour, or neither of the two has been dug.
    pub fn run_out(&self, start: IVec2, top: &Node, slip: &Slip) -> Option<RunOut> {
        let rests = self.setup.repose[usize::from(slip.material)]
            .as_ref()?
            .rests;
        if slip.from_strata && top.wear.loose > 0 {
            return None;
        }
        // Any fixed choice between equal slopes would favour a direction.
        let is_mirrored = scatter(start + top.wear.offset()) >> 19 & 1 == 1;
        let (mut at, mut node, mut excess) = (start, *top, 0);
        let (mut first, mut best) = (0, (0, None));
        for passed in 0..LONGEST {
            let (way, next) = self.way_down(at, is_mirrored);
            let rest = rests[DIAGONAL[way]];
            let base = ((f64::from(node.base) - f64::from(next.base)) * MICRONS) as i64;
            let over = base + i64::from(node.wear.offset()) - i64::from(next.wear.offset()) - rest;
            // A cliff that stands by itself draws nothing down from above it.
            let stands = base.abs() > rest
                || (passed > 0 && over > 0 && over > self.supply(&node, slip.material));
            excess += over;
            if way == MIDDLE || stands || excess <= 0 {
                break;
            }
            (at, node) = (at + BLOCK[way], next);
            if passed == 0 {
                (first, best.0) = (excess, excess);
            } else if excess > best.0 && (top.wear.dug > 0 || node.wear.dug > 0) {
                best = (excess, Some(at));
            }
        }
        let amount = first.max(best.0 / 2).min(slip.available.into()) as u32;
        best.1.map(|end| RunOut { end, amount })
    }

    /// The [`steepest_way`] from a vertex, and the vertex that it leads to.
    #[inline]
    fn way_down(&self, vertex: IVec2, is_mirrored: bool) -> (usize, Node) {
        let grid = &self.setup.grid;
        let at = grid.owner_of(vertex);
        match self.chunk(at) {
            Some(chunk) if grid.cells_of(at).grow(-1).contains(vertex) => {
                let way = steepest_way(&heights_round(chunk, grid, at, vertex), is_mirrored);
                (way, chunk.nodes[grid.slot(at, vertex + BLOCK[way])])
            }
            _ => {
                let way = steepest_way(&BLOCK.map(|it| self.height_of(vertex + it)), is_mirrored);
                (way, self.node(vertex + BLOCK[way]))
            }
        }
    }

    /// How much of `material` could slide off the top of a vertex.
    #[inline]
    fn supply(&self, node: &Node, material: MaterialIndex) -> i64 {
        if node.loose_material().is_some_and(|it| it != material) {
            return 0;
        }
        let band = self.setup.strata(node.profile).band_at(node.wear.dug);
        let is_free = band.material == material && node.wear.revetment == 0;
        i64::from(node.wear.unheld())
            + if is_free {
                band.bottom.saturating_sub(node.wear.dug).into()
            } else {
                0
            }
    }
}

/// The place in the block of the neighbour that the ground falls to most steeply, or else the middle.
#[inline]
fn steepest_way(heights: &[f32; 9], is_mirrored: bool) -> usize {
    let mut best = (0.0, MIDDLE);
    for way in 0..9 {
        let slope = (heights[MIDDLE] - heights[way])
            * [1.0, core::f32::consts::FRAC_1_SQRT_2][DIAGONAL[way]];
        let is_better = (slope > best.0) | (is_mirrored & (slope == best.0) & (slope > 0.0));
        best = core::hint::select_unpredictable(is_better, (slope, way), best);
    }
    best.1
}
