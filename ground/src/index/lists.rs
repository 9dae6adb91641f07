//! The parts in each cell of a grid, packed so that eight are tested at once.

#[cfg(test)]
use alloc::vec::Vec;
use core::ops::Range;

use wide::u8x16;

use crate::paged::Paged;

const LANES: usize = 8;
/// A list keeps no more than one page of blocks, so no edit of a crowded cell takes long.
const PAGE: usize = 128;
const MAX_ENTRIES: u32 = (PAGE * LANES) as u32;

/// A rectangle within one cell, in steps.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Extent {
    pub min: [u8; 2],
    pub max: [u8; 2],
}

/// Where one cell's list lies in the [`Store`]. Its blocks are a power of two in number.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct List {
    first: u32,
    len: u32,
    /// The parts that came while it was full, which are only counted.
    unlisted: u32,
}

impl List {
    #[inline]
    pub fn is_empty(self) -> bool {
        self.len | self.unlisted == 0
    }

    /// Whether it names every part of its cell.
    #[inline]
    pub fn is_whole(self) -> bool {
        self.unlisted == 0
    }

    #[inline]
    fn len(self) -> usize {
        self.len as usize
    }

    /// The blocks in use.
    #[inline]
    fn blocks(self) -> Range<usize> {
        self.first as usize..self.first as usize + self.len().div_ceil(LANES)
    }

    /// The logarithm of the number of blocks set aside.
    fn class(self) -> Option<usize> {
        (self.len > 0).then(|| self.blocks().len().next_power_of_two().ilog2() as usize)
    }
}

/// All lists side by side, so that they take few pages of memory. None lies across two pages.
#[derive(Clone, Debug, Default)]
pub(super) struct Store {
    blocks: Paged<Block, PAGE>,
    /// By class, the first blocks of the stretches that lists have moved out of.
    free: [Paged<u32, 64>; PAGE.ilog2() as usize + 1],
}

/// Eight parts with their extents, in one cache line.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
struct Block {
    min: [[u8; LANES]; 2],
    max: [[u8; LANES]; 2],
    parts: [u32; LANES],
}

impl Block {
    fn get(&self, lane: usize) -> (u32, Extent) {
        let [min, max] = [self.min, self.max].map(|axes| axes.map(|lanes| lanes[lane]));
        (self.parts[lane], Extent { min, max })
    }

    fn set(&mut self, lane: usize, (part, extent): (u32, Extent)) {
        self.parts[lane] = part;
        for axis in 0..2 {
            self.min[axis][lane] = extent.min[axis];
            self.max[axis][lane] = extent.max[axis];
        }
    }

    /// A bit for each lane that overlaps the extent.
    #[inline(always)]
    fn overlaps(&self, extent: Extent) -> u64 {
        let vector = bytemuck::cast::<[[u8; LANES]; 2], u8x16>;
        let [min, max] = [extent.min, extent.max].map(|at| vector(at.map(|step| [step; LANES])));
        let apart = vector(self.min).saturating_sub(max) | min.saturating_sub(vector(self.max));
        let axes = apart.simd_eq(u8x16::splat(0)).to_bitmask();
        u64::from(axes & axes >> LANES)
    }
}

impl Store {
    pub fn push(&mut self, list: &mut List, part: u32, extent: Extent) {
        if list.len == MAX_ENTRIES {
            list.unlisted += 1;
            return;
        }
        let at = list.len();
        self.resize(list, list.len + 1);
        self.blocks[list.first as usize + at / LANES].set(at % LANES, (part, extent));
    }

    /// Removes one entry of a part that was pushed.
    pub fn remove(&mut self, list: &mut List, part: u32) {
        let blocks = self.blocks_of(*list);
        let found = (0..blocks.len())
            .find(|&at| blocks[at].parts.contains(&part))
            .and_then(|block| {
                let lane = blocks[block]
                    .parts
                    .iter()
                    .position(|&other| other == part)?;
                Some(block * LANES + lane).filter(|&at| at < list.len())
            });
        let Some(at) = found else {
            debug_assert!(list.unlisted > 0, "part {part} is not in its cell");
            list.unlisted -= 1;
            return;
        };
        let last = list.len() - 1;
        let moved = blocks[last / LANES].get(last % LANES);
        self.blocks[list.first as usize + at / LANES].set(at % LANES, moved);
        self.resize(list, list.len - 1);
    }

    #[inline(always)]
    fn blocks_of(&self, list: List) -> &[Block] {
        &self.blocks.rest_of_page(list.first as usize)[..list.blocks().len()]
    }

    /// Visits the parts whose extents overlap this one, until `visit` fails.
    #[inline(always)]
    pub fn overlapping<E>(
        &self,
        list: List,
        extent: Extent,
        mut visit: impl FnMut(u32) -> Result<(), E>,
    ) -> Result<(), E> {
        const BATCH: usize = u64::BITS as usize;
        let mut left = list.len();
        for blocks in self.blocks_of(list).chunks(BATCH / LANES) {
            let used = left.min(BATCH);
            left -= used;
            let mut found = blocks
                .iter()
                .rfold(0, |found, block| found << LANES | block.overlaps(extent));
            found &= u64::MAX >> (BATCH - used);
            while found != 0 {
                let at = found.trailing_zeros() as usize;
                found &= found - 1;
                visit(blocks[at / LANES].parts[at % LANES])?;
            }
        }
        Ok(())
    }

    /// Moves the list if its class changes.
    fn resize(&mut self, list: &mut List, len: u32) {
        let old = *list;
        list.len = len;
        if list.class() == old.class() {
            return;
        }
        if let Some(class) = list.class() {
            list.first = self.free[class]
                .pop()
                .unwrap_or_else(|| self.append(1 << class));
            for at in 0..len.min(old.len).div_ceil(LANES as u32) {
                self.blocks[(list.first + at) as usize] = self.blocks[(old.first + at) as usize];
            }
        }
        if let Some(class) = old.class() {
            self.free[class].push(old.first);
        }
    }

    /// Adds blocks within one page, and returns the first.
    fn append(&mut self, count: usize) -> u32 {
        let end = self.blocks.len();
        let first = if end % PAGE + count > PAGE {
            end.next_multiple_of(PAGE)
        } else {
            end
        };
        (end..first + count).for_each(|_| self.blocks.push(Block::default()));
        first as u32
    }

    /// Panics if two lists or free stretches share a block. Returns the entries of each list, and
    /// how many more it counts.
    #[cfg(test)]
    pub fn validated(&self, lists: &[List]) -> Vec<(Vec<(u32, Extent)>, usize)> {
        let used = lists
            .iter()
            .filter_map(|list| Some((list.first, list.class()?)));
        let free = (self.free.iter().zip(0..))
            .flat_map(|(free, class)| free.iter().map(move |&first| (first, class)));
        let mut taken = alloc::vec![false; self.blocks.len()];
        for (first, class) in used.chain(free) {
            for block in &mut taken[first as usize..][..1 << class] {
                assert!(!core::mem::replace(block, true));
            }
        }
        let entries = |&list: &List| {
            let entry = |at: usize| self.blocks_of(list)[at / LANES].get(at % LANES);
            ((0..list.len()).map(entry).collect(), list.unlisted as usize)
        };
        lists.iter().map(entries).collect()
    }
}
