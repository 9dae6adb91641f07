//! A sparse grid in blocks that are copied on write.

use alloc::sync::Arc;

use glam::IVec2;

use super::table::Table;
use crate::field::grid::Area;

/// A block is 2 to this power values wide.
pub(crate) const BLOCK_BITS: u32 = 4;
const SIDE: i32 = 1 << BLOCK_BITS;

/// A square of values, and what their owner keeps about them all.
#[derive(Clone, Debug)]
pub(crate) struct Block<T, S> {
    /// Its 4 by 4 quads of 4 by 4 values, both row by row. Values hold counted pointers, and copying
    /// all of them for one write would cost more the fuller the block is.
    quads: [Arc<[T; 16]>; 16],
    pub summary: S,
}

/// A value at every grid index, which is the default until it is written.
///
/// A clone copies one pointer. The first write after it copies the table of blocks, one block and
/// one quad, so a game that keeps a clone of every frame pays for what the frame changed.
#[derive(Clone, Debug, Default)]
pub(crate) struct SharedGrid<T, S> {
    blocks: Arc<Table<Arc<Block<T, S>>>>,
}

impl<T: Clone + Default, S: Clone + Default> SharedGrid<T, S> {
    /// `None` stands for the default.
    #[inline]
    pub fn get(&self, at: IVec2) -> Option<&T> {
        Some(self.block(at)?.value(at))
    }

    /// The block that holds `at`.
    #[inline]
    pub fn block(&self, at: IVec2) -> Option<&Block<T, S>> {
        self.blocks.get(at >> BLOCK_BITS).map(|block| &**block)
    }

    /// A value, and the summary of its block.
    #[inline]
    pub fn entry(&mut self, at: IVec2) -> (&mut T, &mut S) {
        let blank = || {
            let quad = Arc::new(core::array::from_fn(|_| T::default()));
            Arc::new(Block {
                quads: core::array::from_fn(|_| Arc::clone(&quad)),
                summary: S::default(),
            })
        };
        let block =
            Arc::make_mut(Arc::make_mut(&mut self.blocks).get_or_add(at >> BLOCK_BITS, blank));
        let quad = Arc::make_mut(&mut block.quads[slot_of(at >> 2)]);
        (&mut quad[slot_of(at)], &mut block.summary)
    }

    /// Each block and its indices, in the order in which they were first written.
    pub fn blocks(&self) -> impl Iterator<Item = (Area, &Block<T, S>)> {
        self.blocks
            .iter()
            .map(|(key, block)| (indices_of(key), &**block))
    }

    /// The values of `area` that are in blocks, found from whichever of the two is smaller.
    pub fn over(&self, area: Area) -> impl Iterator<Item = (IVec2, &T)> {
        let keys = Area::new(area.min >> BLOCK_BITS, area.max >> BLOCK_BITS);
        let is_small = keys.count() < self.blocks.len() as u64;
        let few = is_small.then(|| {
            keys.points()
                .filter_map(|key| Some((indices_of(key), &**self.blocks.get(key)?)))
        });
        let all = (!is_small).then(|| self.blocks());
        let blocks = few.into_iter().flatten().chain(all.into_iter().flatten());
        blocks.flat_map(move |(indices, block)| block.over(indices.overlap(area)))
    }

    /// Visits both values at each index whose block the two grids do not share.
    pub fn compare(&self, other: &Self, mut visit: impl FnMut(IVec2, &T, &T)) {
        let blank = T::default();
        for (indices, ours) in self.blocks() {
            let theirs = other.block(indices.min);
            if !theirs.is_some_and(|theirs| core::ptr::eq(ours, theirs)) {
                for (at, value) in ours.over(indices) {
                    visit(at, value, theirs.map_or(&blank, |it| it.value(at)));
                }
            }
        }
        for (indices, theirs) in other.blocks() {
            if self.block(indices.min).is_none() {
                theirs
                    .over(indices)
                    .for_each(|(at, value)| visit(at, &blank, value));
            }
        }
    }
}

impl<T, S> Block<T, S> {
    /// The most bytes that one takes.
    #[cfg(feature = "serde")]
    pub const BYTES: usize = size_of::<Self>() + 16 * size_of::<[T; 16]>();

    /// The value at an index of this block.
    #[inline]
    pub fn value(&self, at: IVec2) -> &T {
        &self.quads[slot_of(at >> 2)][slot_of(at)]
    }

    /// The values of `area`, which lies in this block, row by row.
    pub fn over(&self, area: Area) -> impl Iterator<Item = (IVec2, &T)> {
        area.points().map(|at| (at, self.value(at)))
    }
}

/// Where an index is in its square of 4 by 4.
#[inline]
fn slot_of(at: IVec2) -> usize {
    ((at.y & 3) * 4 + (at.x & 3)) as usize
}

fn indices_of(key: IVec2) -> Area {
    Area::new(key * SIDE, key * SIDE + (SIDE - 1))
}
