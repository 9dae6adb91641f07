//! The cells that objects block.

use alloc::vec;
use alloc::vec::Vec;

use glam::IVec2;

use super::outline::Outline;
use crate::cell::LandFlags;
use crate::store::{Cells, Chunk, Layout, Patch, SIDE};

/// A bit for each cell, gathered first so that chunks which are blocked whole stay shared.
pub(super) struct Blocked {
    layout: Layout,
    /// For each row of chunks that has any, the rows of each chunk.
    bands: Vec<Vec<[u32; SIDE]>>,
}

impl Blocked {
    pub fn new(layout: Layout) -> Self {
        Self {
            layout,
            bands: vec![Vec::new(); layout.size_in_chunks().y as usize],
        }
    }

    pub fn add(&mut self, outline: &Outline) {
        let size = self.layout.size();
        for y in outline.rows(size) {
            let band = &mut self.bands[y as usize / SIDE];
            band.resize(self.layout.size_in_chunks().x as usize, [0; SIDE]);
            for run in outline.runs(y, size) {
                let (mut x, end) = (run.start as usize, run.end as usize);
                while x < end {
                    let count = (SIDE - x % SIDE).min(end - x);
                    band[x / SIDE][y as usize % SIDE] |= u32::MAX >> (SIDE - count) << (x % SIDE);
                    x += count;
                }
            }
        }
    }

    pub fn apply(&self, cells: &mut Cells) {
        let block = Patch::flags(LandFlags::WALKABLE, LandFlags::NONE);
        for (row, band) in self.bands.iter().enumerate() {
            let mut column = 0;
            for run in band.chunk_by(|a, b| *a == [u32::MAX; SIDE] && a == b) {
                let chunk = Chunk { row, column };
                if run[0] == [u32::MAX; SIDE] {
                    let size = IVec2::new(run.len() as i32, 1) * SIDE as i32;
                    cells.fill(chunk.origin(), chunk.origin() + size - 1, block);
                } else if run[0] != [0; SIDE] {
                    let slots = (0..SIDE * SIDE)
                        .filter(|slot| run[0][slot / SIDE] >> (slot % SIDE) & 1 == 1);
                    slots.for_each(|slot| cells.write(chunk.cell(slot), block));
                }
                column += run.len();
            }
        }
    }
}
