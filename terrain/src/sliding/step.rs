//! A step of sliding: check the vertices that wait, move ground, and wake what that disturbs.

use glam::IVec2;

use super::queue::Lane;
use super::run_out::RunOut;
use super::slip::{BLOCK, MIDDLE, Slip, slip};
use crate::changes::journal::Touch;
use crate::field::grid::{Area, bit_of};
use crate::field::vertex::Node;
use crate::hash::scatter;
use crate::ledger::credit;
use crate::math::to_metres;
use crate::terrain::Terrain;

/// How many vertices that stay put cost as much of the budget as one that slides.
const CHECKS_PER_SLIP: i64 = 8;

impl Terrain {
    /// Has the ground on and beside `vertices` checked for sliding.
    pub(crate) fn unsettle(&mut self, vertices: Area) {
        if !vertices.is_empty() {
            self.state.slides.reserve();
            let around = vertices.grow(1).overlap(self.setup().grid.vertices());
            self.state.slides.push_area(Lane::Disturbed, around);
        }
    }

    pub(crate) fn slide(&mut self) {
        let mut left = i64::from(self.budgets().slide_checks()) * CHECKS_PER_SLIP;
        // The journal hears of each tile once, not of each vertex.
        let (mut tile, mut moved) = (IVec2::ZERO, Area::EMPTY);
        while left > 0
            && let Some(vertex) = self.state.slides.pop()
        {
            left -= 1;
            if self.state.ground.is_gentle(vertex) {
                debug_assert!(!self.would_slip(vertex));
                continue;
            }
            let block = self.state.ground.nodes_near(vertex, BLOCK);
            if let Some(slip) = slip(self.setup(), &block) {
                left -= CHECKS_PER_SLIP - 1;
                if core::mem::replace(&mut tile, vertex >> 3) != tile {
                    self.record_moved(core::mem::replace(&mut moved, Area::EMPTY));
                }
                moved = moved.union(self.shed(vertex, &block, &slip));
            }
        }
        self.record_moved(moved);
        self.state.slides.tidy();
    }

    /// Whether a vertex would slide if it were checked now.
    pub(crate) fn would_slip(&self, vertex: IVec2) -> bool {
        let ground = &self.state.ground;
        slip(&ground.setup, &ground.nodes_near(vertex, BLOCK)).is_some()
    }

    fn record_moved(&mut self, vertices: Area) {
        self.journal
            .record(&self.state.ground.setup.grid, vertices, Touch::Heights);
        self.note_moved(vertices);
    }

    /// Gives the vertices that moved.
    fn shed(&mut self, vertex: IVec2, block: &[Node; 9], slip: &Slip) -> Area {
        let ground = &mut self.state.ground;
        let run_out = ground.run_out(vertex, &block[MIDDLE], slip);
        let (amounts, total) = match &run_out {
            Some(run_out) => ([0; 9], run_out.amount),
            None => (slip.amounts, slip.amounts.iter().sum()),
        };
        let (area, mut laid) = (Area::point(vertex).grow(i32::from(run_out.is_none())), 0);
        let involved = |at: IVec2| {
            Some(Area::point(vertex).grow(1).position(at))
                .filter(|&index| index == MIDDLE || amounts[index] > 0)
        };
        let mut moved = ground
            .edit_where(area, involved, |_, index, node| {
                if index != MIDDLE {
                    laid += node.wear.pile(amounts[index], slip.material);
                } else if slip.from_strata {
                    node.wear.dug += total;
                    node.wear.fade_scorch(total);
                } else {
                    node.wear.unpile(total);
                }
            })
            .vertices;
        if let Some(RunOut { end, .. }) = run_out {
            ground.edit(Area::point(end), |_, _, node| {
                laid = node.wear.pile(total, slip.material)
            });
            moved = moved.union(Area::point(end));
            self.state.slides.push(Lane::Sliding, end >> 3, bit_of(end));
        }
        credit(
            &mut self.state.flows.dug,
            if slip.from_strata { total.into() } else { 0 },
        );
        credit(&mut self.state.flows.gone, (total - laid).into());

        // Those that took ground may now be too steep, and so may those left standing above.
        let after = block[MIDDLE].height() - to_metres(total);
        let is_woken =
            |index: usize| index == MIDDLE || amounts[index] > 0 || block[index].height() > after;
        self.wake(vertex, scatter(vertex + total as i32), is_woken);
        moved
    }

    /// Queues some of the block round `vertex`. Any fixed order of their tiles would favour a
    /// direction, so it is mirrored by `chance`.
    #[inline]
    fn wake(&mut self, vertex: IVec2, chance: u64, is_woken: impl Fn(usize) -> bool) {
        let (first, mut woken): (IVec2, _) = ((vertex - 1) >> 3, [0; 4]);
        for (index, offset) in BLOCK.into_iter().enumerate() {
            let tile: IVec2 = ((vertex + offset) >> 3) - first;
            woken[(2 * tile.y + tile.x) as usize & 3] |=
                bit_of(vertex + offset) * u64::from(is_woken(index));
        }
        for index in (0..4).map(|index| index ^ (chance >> 18 & 3) as usize) {
            if woken[index] != 0 {
                let tile = first + IVec2::new(index as i32 & 1, index as i32 >> 1);
                self.state.slides.push(Lane::Sliding, tile, woken[index]);
            }
        }
    }
}
