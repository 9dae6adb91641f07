//! The snapshot of colliders, and how it is replaced.

use alloc::vec::Vec;
use core::{fmt, mem};

use crate::collider::Collider;
use crate::error::SpatialError;
use crate::slots::Slots;
use crate::tree::{Builder, Item, Tree};

/// The most colliders that one rebuild takes: 16,777,216.
pub const MAX_COLLIDERS: usize = 1 << 24;

/// How many bad colliders can turn up in a warm rebuild before listing them allocates.
const RESERVED_ERRORS: usize = 16;

/// How many colliders are moved to their slots at a time, so that they stay in the level 1 cache.
const BLOCK: usize = 128;

/// A snapshot of colliders that answers overlap, ray and nearest queries.
///
/// `E` is the game's entity id. Every answer depends only on the colliders of the last finished
/// [`rebuild`](Self::rebuild) and on their order.
pub struct SpatialIndex<E> {
    colliders: Vec<Collider<E>>,
    slots: Slots<E>,
    tree: Tree,
    rejected: Vec<SpatialError<E>>,
    builder: Builder,
}

impl<E> SpatialIndex<E> {
    /// An empty index, which has not allocated yet.
    #[must_use]
    pub fn new() -> Self {
        Self {
            colliders: Vec::new(),
            slots: Slots::new(),
            tree: Tree::default(),
            rejected: Vec::new(),

            builder: Builder::default(),
        }
    }

    /// The indexed colliders, in the order given.
    #[must_use]
    pub fn colliders(&self) -> &[Collider<E>] {
        &self.colliders
    }

    /// What the last call of [`rebuild`](Self::rebuild) left out and why, in the order given.
    #[must_use]
    pub fn rejected(&self) -> &[SpatialError<E>] {
        &self.rejected
    }

    /// How many colliders are indexed.
    #[must_use]
    pub fn len(&self) -> usize {
        self.colliders.len()
    }

    /// Whether no collider is indexed.
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.colliders.is_empty()
    }

    pub(crate) fn slots(&self) -> &Slots<E> {
        &self.slots
    }

    pub(crate) fn tree(&self) -> &Tree {
        &self.tree
    }
}

impl<E: Copy + Eq> SpatialIndex<E> {
    /// Replaces the snapshot, in time and memory linear in the number of colliders.
    ///
    /// A collider with a non-finite number or a negative size is left out and listed in
    /// [`rejected`](Self::rejected). More than [`MAX_COLLIDERS`] are refused as a whole, at once if
    /// the iterator knows its length: the old snapshot stays, and `rejected` says so.
    ///
    /// It allocates only for more colliders than ever before, wherever they are, or to list more
    /// than 16 bad ones.
    pub fn rebuild(&mut self, colliders: impl IntoIterator<Item = Collider<E>>) {
        self.rejected.clear();
        self.rejected.reserve(RESERVED_ERRORS);
        if !self.take_in(colliders.into_iter(), MAX_COLLIDERS) {
            self.rejected.push(SpatialError::TooMany {
                limit: MAX_COLLIDERS,
            });
            return;
        }
        self.slots.make_room(self.colliders.len());
        self.measure();
        self.arrange();
        self.builder.finish(&mut self.tree);
    }

    /// Replaces `colliders`, unless there are more than `limit`.
    fn take_in(&mut self, mut colliders: impl Iterator<Item = Collider<E>>, limit: usize) -> bool {
        let (least, most) = colliders.size_hint();
        if least > limit {
            return false;
        }
        let undo = Undo(self);
        let list = &mut undo.0.colliders;
        list.clear();
        let fits = if most.is_some_and(|most| most <= limit) {
            // By value, a slice or a range is copied in bulk.
            list.extend(colliders.take(limit));
            true
        } else {
            list.extend(colliders.by_ref().take(limit));
            list.len() < limit || colliders.next().is_none()
        };
        if fits {
            mem::forget(undo);
        }
        fits
    }

    /// Sorts the colliders into their slots.
    fn arrange(&mut self) {
        let (order, items) = self.builder.sort();
        for (order, items) in order.chunks(BLOCK).zip(items.chunks_mut(BLOCK)) {
            self.slots.extend(&self.colliders, order);
            // Measuring again what is now in the cache beats fetching the old items from all over.
            for (item, &index) in items.iter_mut().zip(order) {
                let collider = &self.colliders[index as usize];
                match Item::plain(&collider.shape, collider.layer()) {
                    Some(plain) => *item = plain,
                    None => item.bound(&collider.shape, collider.layer()),
                }
            }
        }
    }

    /// Gives the builder an item for each collider, and moves the bad ones to `rejected`.
    fn measure(&mut self) {
        let items = self.builder.start(&mut self.tree, self.colliders.len());

        for (position, (item, collider)) in items.iter_mut().zip(&self.colliders).enumerate() {
            match Item::plain(&collider.shape, collider.layer()) {
                Some(plain) => *item = plain,
                None => measure_slowly(item, collider, position, &mut self.rejected),
            }
        }
        if !self.rejected.is_empty() {
            let mut kept = items.iter().map(|item| !item.is_empty());
            self.colliders.retain(|_| kept.next() == Some(true));
            items.retain(|item| !item.is_empty());
        }
    }
}

/// A bad collider gets an empty item.
#[inline(never)]
fn measure_slowly<E: Copy>(
    item: &mut Item,
    collider: &Collider<E>,
    position: usize,
    rejected: &mut Vec<SpatialError<E>>,
) {
    match SpatialError::find(position, collider) {
        None => item.bound(&collider.shape, collider.layer()),
        Some(error) => {
            rejected.push(error);
            *item = Item::EMPTY;
        }
    }
}

/// Puts the old colliders back, if the new ones are too many or their iterator panics.
struct Undo<'a, E: Copy + Eq>(&'a mut SpatialIndex<E>);

impl<E: Copy + Eq> Drop for Undo<'_, E> {
    fn drop(&mut self) {
        self.0.slots.restore(&mut self.0.colliders);
    }
}

impl<E> Default for SpatialIndex<E> {
    fn default() -> Self {
        Self::new()
    }
}

/// Copies the snapshot, and not the working memory of a rebuild.
impl<E: Clone> Clone for SpatialIndex<E> {
    fn clone(&self) -> Self {
        let mut copy = Self::new();
        copy.clone_from(self);
        copy
    }

    fn clone_from(&mut self, source: &Self) {
        self.colliders.clone_from(&source.colliders);
        self.slots.copy_from(&source.slots);
        self.rejected.clone_from(&source.rejected);
        self.tree.copy_from(&source.tree);
    }
}

impl<E: fmt::Debug> fmt::Debug for SpatialIndex<E> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("SpatialIndex")
            .field("colliders", &self.colliders)
            .field("rejected", &self.rejected)
            .finish_non_exhaustive()
    }
}

impl<E: Copy + Eq> FromIterator<Collider<E>> for SpatialIndex<E> {
    fn from_iter<I: IntoIterator<Item = Collider<E>>>(colliders: I) -> Self {
        let mut index = Self::new();
        index.rebuild(colliders);
        index
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_iterator_of_unknown_length_is_refused_only_past_the_limit() {
        let row = |count: u32| (0..count).map(|id| Collider::circle(id, [-(id as f32), 0.0], 1.0));
        let mut index: SpatialIndex<u32> = row(40).collect();
        assert!(!index.take_in(row(1_000).filter(|collider| collider.entity() < 51), 50));
        assert!(index.colliders.iter().copied().eq(row(40)));
        assert!(index.take_in(row(1_000).filter(|collider| collider.entity() < 50), 50));
        assert_eq!(index.len(), 50);
    }
}
