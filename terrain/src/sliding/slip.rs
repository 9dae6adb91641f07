//! Soft ground slides until it holds its angle of repose.
//!
//! A vertex that is too steep sheds 0.8 of its largest excess, shared among its eight neighbours in
//! proportion to theirs. That always lowers the sum of squared heights, so every slide ends.

use glam::IVec2;

use super::repose::Repose;
use crate::catalogue::MaterialIndex;
use crate::field::grid::Area;
use crate::field::vertex::Node;
use crate::hash::scatter;
use crate::ledger::credit;
use crate::math::{MICRONS, to_metres};
use crate::setup::Setup;
use crate::terrain::Terrain;

/// A vertex and its neighbours, row by row.
const BLOCK: [IVec2; 9] = {
    let (mut block, mut index) = ([IVec2::ZERO; 9], 0);
    while index < 9 {
        block[index] = IVec2::new(index as i32 % 3 - 1, index as i32 / 3 - 1);
        index += 1;
    }
    block
};
const MIDDLE: usize = 4;
/// Which of a [`Repose`]'s two falls applies to each of the block.
const DIAGONAL: [usize; 9] = [1, 0, 1, 0, 0, 0, 1, 0, 1];
/// Micrometres of loose ground that cling to a base steeper than their repose. Spoil then runs out
/// on a mountainside, where it would otherwise run all the way down.
const FILM: u32 = 2000;

/// Micrometres from the middle of a block down to each vertex of it.
type Falls = [i64; 9];

/// What the middle of a block gives to each vertex of it.
struct Slip {
    material: MaterialIndex,
    amounts: [u32; 9],
    from_strata: bool,
}

impl Terrain {
    /// Has the ground on and beside `vertices` checked for sliding.
    pub(crate) fn unsettle(&mut self, vertices: Area) {
        if !vertices.is_empty() {
            self.state.slides.reserve();
            self.state
                .slides
                .push(vertices.grow(1).overlap(self.setup().grid.vertices()));
        }
    }

    pub(crate) fn slide(&mut self) {
        for _ in 0..self.budgets().slide_checks() {
            let Some(vertex) = self.state.slides.pop() else {
                return;
            };
            let block = self.state.ground.nodes_near(vertex, BLOCK);
            if let Some(slip) = slip(self.setup(), &block) {
                self.shed(vertex, &block, &slip);
            }
        }
    }

    fn shed(&mut self, vertex: IVec2, block: &[Node; 9], slip: &Slip) {
        let (area, total) = (
            Area::point(vertex).grow(1),
            slip.amounts.iter().sum::<u32>(),
        );
        let mut laid = 0;
        let involved = |at| {
            Some(area.position(at)).filter(|&index| index == MIDDLE || slip.amounts[index] > 0)
        };
        self.edit_where(area, involved, |_, index, node| {
            if index != MIDDLE {
                laid += node.wear.pile(slip.amounts[index], slip.material);
            } else if slip.from_strata {
                node.wear.dug += total;
                node.wear.fade_scorch(total);
            } else {
                node.wear.unpile(total);
            }
        });
        credit(
            &mut self.state.flows.dug,
            if slip.from_strata { total.into() } else { 0 },
        );
        credit(&mut self.state.flows.gone, (total - laid).into());

        // Those that took ground may now be too steep, and so may those left standing above.
        let after = block[MIDDLE].height() - to_metres(total);
        // Any fixed order in the queue would favour a direction, so it is mirrored as if by chance.
        let mirror = scatter(vertex + total as i32);
        let flip =
            |step: i32, bit: u32| (1 + if mirror >> bit & 1 == 0 { step } else { -step }) as usize;
        for index in BLOCK.map(|offset| 3 * flip(offset.y, 19) + flip(offset.x, 18)) {
            if index == MIDDLE || slip.amounts[index] > 0 || block[index].height() > after {
                self.state.slides.push(Area::point(vertex + BLOCK[index]));
            }
        }
    }
}

/// Loose ground goes first. The stratum under it gives way by its own angle and its own height.
#[inline]
fn slip(setup: &Setup, block: &[Node; 9]) -> Option<Slip> {
    let node = &block[MIDDLE];
    let band = setup.strata(node.profile).band_at(node.wear.dug);
    let stratum = setup.repose[usize::from(band.material)]
        .as_ref()
        .filter(|_| band.bottom > node.wear.dug);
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
        let available =
            node.wear
                .loose
                .saturating_sub(if is_base_steep(repose) { FILM } else { 0 });
        if available > 0 {
            return Some(Slip {
                material,
                amounts: share(&falls, repose, available),
                from_strata: false,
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
