//! The components of each tile, and the regions that they make.

use alloc::vec::Vec;

use glam::IVec2;

use super::nav_grid::NavGrid;
use super::rules::DiagonalRule;
use crate::tiles::direction::{OFFSETS, in_mask};
use crate::tiles::tile_regions::{Components, Part};
use crate::tiles::tiling::{AREA, SIDE, place_in_tile};

impl NavGrid {
    /// The component of an open cell.
    #[inline]
    pub(super) fn part(&self, cell: IVec2) -> Part {
        let tile = self.cells.layout.tiling.index_of(cell);
        Part::new(tile, self.components.get(tile * AREA + place_in_tile(cell)))
    }

    /// Notes that a cell opened or closed.
    pub(super) fn note_switch(&mut self, cell: IVec2) {
        let (tile, inner) = (self.cells.layout.tiling.index_of(cell), cell & (SIDE - 1));
        let round = DiagonalRule::Free.moves(self.cells.bitmaps.window(cell));
        // Where the open cells round it make one arc, it joins nothing that is not joined without it.
        let is_simple = (round & !round.rotate_left(1)).count_ones() <= 1 && round & 0x55 != 0;
        if is_simple && inner.min_element() > 0 && inner.max_element() < SIDE - 1 {
            let beside = cell + OFFSETS[(round & 0x55).trailing_zeros() as usize];
            let component = self.components.get(tile * AREA + place_in_tile(beside));
            self.components
                .set(tile * AREA + place_in_tile(cell), component);
        } else if self.work.0.dirty.last() != Some(&tile) {
            self.work.0.dirty.push(tile);
        }
    }

    /// Makes the regions right again after the changes that were noted.
    pub(super) fn repair_regions(&mut self) {
        if self.work.0.dirty.is_empty() {
            return;
        }
        let mut work = core::mem::take(&mut self.work.0);
        work.dirty.sort_unstable();
        work.dirty.dedup();
        work.counts.clear();
        for &tile in &work.dirty {
            work.counts.push(self.label_tile(tile, &mut work.reached));
        }
        for (tile, &count) in work.dirty.drain(..).zip(&work.counts) {
            work.components.clear();
            work.components.sizes.resize(count.into(), 1);
            self.list_joins(tile, &mut work.components);
            self.regions.replace(tile, &mut work.components);
        }
        self.regions.repair();
        self.work.0 = work;
    }

    /// Numbers a tile's components a run of cells at a time, and returns how many there are.
    fn label_tile(&mut self, tile: usize, reached: &mut Vec<(usize, u32)>) -> u16 {
        let cells = self.cells.layout.tiling.cells(tile);
        let mut rows = [0; SIDE as usize];
        for (y, row) in (cells.min.y..=cells.max.y).zip(&mut rows) {
            *row = self.cells.bitmaps.row(cells.min.with_y(y)) as u32
                & u32::MAX >> (SIDE - 1 - (cells.max.x - cells.min.x));
        }
        let (mut labels, mut count) = ([0; AREA], 0);
        let corners = u32::from(self.cells.diagonals == DiagonalRule::Free);
        while let Some(first) = rows.iter().position(|&row| row != 0) {
            reached.push((first, 1 << rows[first].trailing_zeros()));
            while let Some((y, seeds)) = reached.pop() {
                while seeds & rows[y] != 0 {
                    let seed = (seeds & rows[y]).trailing_zeros();
                    let (end, start) = (
                        seed + (rows[y] >> seed).trailing_ones(),
                        seed + 1 - (rows[y] << (31 - seed)).leading_ones(),
                    );
                    let run = u32::MAX >> (32 - (end - start)) << start;
                    rows[y] &= !run;
                    labels[y * SIDE as usize..][start as usize..end as usize].fill(count);
                    let beside = [y.wrapping_sub(1), y + 1]
                        .into_iter()
                        .filter(|&y| y < SIDE as usize);
                    reached.extend(beside.map(|y| (y, run | run << corners | run >> corners)));
                }
            }
            count += 1;
        }
        self.components.set_page(tile, &labels);
        count
    }

    fn list_joins(&self, tile: usize, out: &mut Components) {
        let cells = self.cells.layout.tiling.cells(tile);
        // Any other diagonal step has an open cell beside it, and so joins nothing new.
        let directions = if self.cells.diagonals == DiagonalRule::Free {
            0xFF
        } else {
            0x55
        };
        for cell in cells.rim().filter(|&cell| self.cells.bitmaps.is_open(cell)) {
            let next = in_mask(self.cells.moves(cell) & directions)
                .map(|direction| cell + OFFSETS[direction]);
            next.filter(|&next| !cells.contains(next))
                .for_each(|next| out.join(self.part(cell), self.part(next)));
        }
        for [start, end] in self
            .links
            .in_tile(tile)
            .filter_map(|(_, placed)| placed.nodes)
        {
            for (own, other) in [(start, end), (end, start)]
                .into_iter()
                .filter(|ends| cells.contains(ends.0))
            {
                out.join(self.part(own), self.part(other));
            }
        }
    }
}
