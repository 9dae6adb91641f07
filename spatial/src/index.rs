//! The snapshot of colliders, and how it is replaced.

use alloc::vec::Vec;
use core::{fmt, mem};

use crate::collider::Collider;
use crate::error::SpatialError;
use crate::hit::Hit;
use crate::tree::{Builder, Item, Tree};

/// The most colliders that one rebuild takes: 16,777,216.
pub const MAX_COLLIDERS: usize = 1 << 24;

/// How many bad colliders can turn up in a warm rebuild before listing them allocates.
const RESERVED_ERRORS: usize = 16;

/// A snapshot of colliders that answers overlap, ray and nearest queries.
///
/// `E` is the game's entity id. Every answer depends only on the colliders of the last finished
/// [`rebuild`](Self::rebuild) and on their order.
pub struct SpatialIndex<E> {
    colliders: Vec<Collider<E>>,
    tree: Tree,
    rejected: Vec<SpatialError<E>>,
    /// The next snapshot's colliders, kept apart until the last of them has arrived.
    incoming: Vec<Collider<E>>,
    builder: Builder,
}

impl<E> SpatialIndex<E> {
    /// An empty index, which has not allocated yet.
    #[must_use]
    pub fn new() -> Self {
        Self {
            colliders: Vec::new(),
            tree: Tree::default(),
            rejected: Vec::new(),
            incoming: Vec::new(),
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
        if let Err(error) = self.take_in(colliders.into_iter()) {
            self.rejected.clear();
            self.rejected.push(error);
            return;
        }
        mem::swap(&mut self.colliders, &mut self.incoming);
        self.incoming.clear();
        self.incoming.reserve_exact(self.colliders.capacity());
        self.builder.finish(&mut self.tree);
    }

    fn take_in(
        &mut self,
        colliders: impl Iterator<Item = Collider<E>>,
    ) -> Result<(), SpatialError<E>> {
        let too_many = SpatialError::TooMany {
            limit: MAX_COLLIDERS,
        };
        let expected = colliders.size_hint().0;
        if expected > MAX_COLLIDERS {
            return Err(too_many);
        }
        let items = self.builder.start();
        items.reserve(expected);
        self.incoming.clear();
        self.incoming.reserve(expected);
        for (position, collider) in colliders.enumerate() {
            if position == MAX_COLLIDERS {
                return Err(too_many);
            }
            let (shape, layer) = (collider.shape(), collider.layer());
            if let Some(item) = Item::plain(shape, layer) {
                items.push(item);
            } else if let Some(error) = SpatialError::find(position, &collider) {
                self.rejected.push(error);
                continue;
            } else {
                items.push(Item::bounding(shape, layer));
            }
            self.incoming.push(collider);
        }
        Ok(())
    }

    #[inline]
    pub(crate) fn hit(&self, index: u32) -> Hit<E> {
        let collider = &self.colliders[index as usize];
        Hit {
            entity: collider.entity(),
            shape: collider.shape(),
            layer: collider.layer(),
            mask: collider.mask(),
            index,
        }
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
