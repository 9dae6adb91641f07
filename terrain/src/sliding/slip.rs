//! The rule by which a vertex slides.
//!
//! A vertex that is too steep sheds 0.8 of its largest excess, shared among its eight neighbours in
//! proportion to theirs. That always lowers the sum of squared heights, so every slide ends.

use glam::IVec2;

use super::repose::Repose;
use crate::catalogue::MaterialIndex;
use crate::field::chunk::Chunk;
use crate::field::grid::Grid;
use crate::field::store::Ground;
use crate::field::vertex::Node;
use crate::math::MICRONS;
use crate::setup::Setup;

/// A vertex and its neighbours, row by row.
pub(crate) const BLOCK: [IVec2; 9] = {
    let (mut block, mut index) = ([IVec2::ZERO; 9], 0);
    while index < 9 {
        block[index] = IVec2::new(index as i32 % 3 - 1, index as i32 / 3 - 1);
        index += 1;
    }
    block
};
pub(crate) const MIDDLE: usize = 4;
/// Which of a [`Repose`]'s two falls applies to each of the block.
pub(crate) const DIAGONAL: [usize; 9] = [1, 0, 1, 0, 0, 0, 1, 0, 1];
/// Micrometres of loose ground that cling to a base steeper than their repose. Spoil then runs out
/// on a mountainside, where it would otherwise run all the way down.
const FILM: u32 = 2000;

/// Micrometres from the middle of a block down to each vertex of it.
type Falls = [i64; 9];

/// What the middle of a block gives to each vertex of it.
pub(crate) struct Slip {
    pub material: MaterialIndex,
    pub amounts: [u32; 9],
    pub from_strata: bool,
    /// The most that it could give.
    pub available: u32,
}

impl Ground {
    /// A quick test that most ground at rest passes: no soft material could slide here.
    #[inline]
    pub fn is_gentle(&self, vertex: IVec2) -> bool {
        let grid = &self.setup.grid;
        let at = grid.owner_of(vertex);
        let Some(chunk) = self
            .chunk(at)
            .filter(|_| grid.vertices_of(at).grow(-1).contains(vertex))
        else {
            return false;
        };
        let heights = heights_round(chunk, grid, at, vertex);
        // Wide enough for the rounding of heights, which are sums of a base and an offset.
        let size =
            heights[MIDDLE].abs() + self.offsets[1] - self.offsets[0] + self.setup.gentlest[1];
        let raised = heights[MIDDLE] + (1e-5 + size * 1e-6);
        (0..9).fold(true, |gentle, index| {
            gentle & (raised - heights[index] < self.setup.gentlest[DIAGONAL[index]])
        })
    }
}

/// The heights of the [`BLOCK`] round a vertex that is not on an edge of its chunk, which is `at`.
#[inline(always)]
pub(crate) fn heights_round(chunk: &Chunk, grid: &Grid, at: IVec2, vertex: IVec2) -> [f32; 9] {
    let (first, stride) = (grid.slot(at, vertex - 1), grid.stride());
    let row = |row: usize| &chunk.heights[first + row * stride..][..3];
    let (a, b, c) = (row(0), row(1), row(2));
    [a[0], a[1], a[2], b[0], b[1], b[2], c[0], c[1], c[2]]
}

/// Loose ground goes first. The stratum under it gives way by its own angle and its own height.
#[inline]
pub(crate) fn slip(setup: &Setup, block: &[Node; 9]) -> Option<Slip> {
    let node = &block[MIDDLE];
    let band = setup.strata(node.profile).band_at(node.wear.dug);
    let stratum = setup.repose[usize::from(band.material)]
        .as_ref()
        .filter(|_| band.bottom > node.wear.dug && node.wear.revetment == 0);
    if !node.is_ground() || (stratum.is_none() && node.wear.loose == 0) {
        return None;
    }
    let (mut base, mut falls): (Falls, Falls) = ([0; 9], [0; 9]);
    for (index, other) in block.iter().enumerate() {
        if other.is_ground() {
            if other.base != node.base {
                base[index] = ((f64::from(node.base) - f64::from(other.base)) * MICRONS) as i64;
            }
            falls[index] =
                base[index] + i64::from(node.wear.offset()) - i64::from(other.wear.offset());
        }
    }
    let is_base_steep =
        |repose: &Repose| (0..9).any(|index| base[index].abs() > repose.rests[DIAGONAL[index]]);

    if let Some(material) = node.loose_material()
        && let Some(repose) = &setup.repose[usize::from(material)]
        && is_too_steep(&falls, repose)
    {
        let available = node
            .wear
            .loose
            .saturating_sub(if is_base_steep(repose) { FILM } else { 0 })
            .min(node.wear.unheld());
        if available > 0 {
            return Some(Slip {
                material,
                amounts: share(&falls, repose, available),
                from_strata: false,
                available,
            });
        }
    }
    let (repose, falls) = (
        stratum?,
        falls.map(|fall| fall - i64::from(node.wear.loose)),
    );
    (is_too_steep(&falls, repose) && !is_base_steep(repose)).then(|| Slip {
        material: band.material,
        amounts: share(&falls, repose, band.bottom - node.wear.dug),
        from_strata: true,
        available: band.bottom - node.wear.dug,
    })
}

#[inline]
fn is_too_steep(falls: &Falls, repose: &Repose) -> bool {
    (0..9).fold(false, |steep, index| {
        steep | (falls[index] > repose.holds[DIAGONAL[index]])
    })
}

fn share(falls: &Falls, repose: &Repose, available: u32) -> [u32; 9] {
    let excess: Falls =
        core::array::from_fn(|index| (falls[index] - repose.rests[DIAGONAL[index]]).max(0));
    let steepest = (0..9).max_by_key(|&index| excess[index]).unwrap_or(0);
    let total = (excess[steepest] * 4 / 5).min(available.into());
    let scale = total as f64 / excess.iter().sum::<i64>() as f64;
    let mut amounts = excess.map(|excess| (excess as f64 * scale) as u32);
    amounts[steepest] += (total as u32).saturating_sub(amounts.iter().sum());
    amounts
}
