//! Hashes of a space's contents, kept current by its edits.
//!
//! They depend on what the space holds, not on how it came to hold it. So two peers, or one before
//! and after a rollback or a load, agree on whether a space changed and on where it differs from
//! the one that some landmarks were prepared for.

use alloc::vec;
use alloc::vec::Vec;

use super::paged::Paged;
use crate::store::mix::mix;

/// Keys in a block, and blocks in a group.
pub(crate) const FAN_OUT: usize = 64;

/// A block's hash covers everything that decides the steps out of its nodes.
#[derive(Clone)]
pub struct Stamps {
    /// A hash of what no edit changes.
    pub(crate) shape: u64,
    blocks: Paged<u64>,
    groups: Vec<u64>,
    total: u64,
}

impl Stamps {
    pub(crate) fn new(shape: u64, key_bound: usize) -> Self {
        let groups = vec![0; key_bound.div_ceil(FAN_OUT * FAN_OUT)];
        Self {
            shape,
            blocks: Paged::new(0),
            groups,
            total: 0,
        }
    }

    /// Swaps one term of a block's sum for another. An absent term is 0.
    #[inline]
    pub(crate) fn replace(&mut self, block: usize, old: u64, new: u64) {
        let change = new.wrapping_sub(old);
        self.blocks
            .set(block, self.blocks.get(block).wrapping_add(change));
        let group = &mut self.groups[block / FAN_OUT];
        *group = group.wrapping_add(change);
        self.total = self.total.wrapping_add(change);
    }

    pub(crate) fn block(&self, block: usize) -> u64 {
        self.blocks.get(block)
    }

    pub(crate) fn groups(&self) -> &[u64] {
        &self.groups
    }

    #[inline]
    pub(crate) fn fingerprint(&self) -> u64 {
        mix(self.shape ^ self.total)
    }
}
