//! The parts in each cell of a grid, packed so that eight are tested at once.

use alloc::vec::Vec;
use core::ops::Range;

use wide::u8x16;

const LANES: usize = 8;

/// A rectangle within one cell, in steps.
#[derive(Clone, Copy, Debug)]
pub(super) struct Patch {
    pub min: [u8; 2],
    pub max: [u8; 2],
}

/// Where one cell's list lies in the [`Store`]. Its blocks are a power of two in number.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Roster {
    first: u32,
    len: u32,
}

impl Roster {
    #[inline]
    pub fn len(self) -> usize {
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

/// All lists in one allocation, so that they share few pages of memory.
#[derive(Clone, Debug, Default)]
pub(super) struct Store {
    blocks: Vec<Block>,
    /// By class, the first blocks of the stretches that lists have moved out of.
    free: Vec<Vec<u32>>,
}

/// Eight parts with their patches, in one cache line.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
struct Block {
    min: [[u8; LANES]; 2],
    max: [[u8; LANES]; 2],
    parts: [u32; LANES],
}

impl Block {
    fn get(&self, lane: usize) -> (u32, Patch) {
        let [min, max] = [self.min, self.max].map(|axes| axes.map(|lanes| lanes[lane]));
        (self.parts[lane], Patch { min, max })
    }

    fn set(&mut self, lane: usize, (part, patch): (u32, Patch)) {
        self.parts[lane] = part;
        for axis in 0..2 {
            self.min[axis][lane] = patch.min[axis];
            self.max[axis][lane] = patch.max[axis];
        }
    }

    /// A bit for each lane that overlaps the patch.
    #[inline(always)]
    fn overlaps(&self, patch: Patch) -> u64 {
        let vector = bytemuck::cast::<[[u8; LANES]; 2], u8x16>;
        let [min, max] = [patch.min, patch.max].map(|at| vector(at.map(|step| [step; LANES])));
        let apart = vector(self.min).saturating_sub(max) | min.saturating_sub(vector(self.max));
        let axes = apart.simd_eq(u8x16::splat(0)).to_bitmask();
        u64::from(axes & axes >> LANES)
    }
}

impl Store {
    pub fn push(&mut self, roster: &mut Roster, part: u32, patch: Patch) {
        let at = roster.len();
        self.resize(roster, roster.len + 1);
        self.blocks[roster.blocks()][at / LANES].set(at % LANES, (part, patch));
    }

    /// Removes one entry of the part, if there is one.
    pub fn remove(&mut self, roster: &mut Roster, part: u32) {
        let blocks = &mut self.blocks[roster.blocks()];
        if let Some(at) = (0..roster.len()).find(|at| blocks[at / LANES].parts[at % LANES] == part)
        {
            let last = roster.len() - 1;
            let moved = blocks[last / LANES].get(last % LANES);
            blocks[at / LANES].set(at % LANES, moved);
            self.resize(roster, roster.len - 1);
        }
    }

    /// Visits the parts whose patches overlap this one, until `visit` fails.
    #[inline(always)]
    pub fn overlapping<E>(
        &self,
        roster: Roster,
        patch: Patch,
        mut visit: impl FnMut(u32) -> Result<(), E>,
    ) -> Result<(), E> {
        const BATCH: usize = u64::BITS as usize;
        let mut left = roster.len();
        for blocks in self.blocks[roster.blocks()].chunks(BATCH / LANES) {
            let used = left.min(BATCH);
            left -= used;
            let mut found = blocks
                .iter()
                .rfold(0, |found, block| found << LANES | block.overlaps(patch));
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
    fn resize(&mut self, roster: &mut Roster, len: u32) {
        let old = *roster;
        roster.len = len;
        if roster.class() == old.class() {
            return;
        }
        if let Some(class) = roster.class() {
            self.free.resize(self.free.len().max(class + 1), Vec::new());
            roster.first = self.free[class].pop().unwrap_or_else(|| {
                let end = self.blocks.len();
                self.blocks.resize(end + (1 << class), Block::default());
                end as u32
            });
            let kept = Roster {
                len: len.min(old.len),
                ..old
            };
            self.blocks
                .copy_within(kept.blocks(), roster.first as usize);
        }
        if let Some(class) = old.class() {
            self.free[class].push(old.first);
        }
    }
}
