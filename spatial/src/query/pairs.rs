//! Which colliders overlap each other.

use alloc::vec::Vec;

use super::overlap::Overlaps;
use crate::filter::Filter;
use crate::hit::Pair;
use crate::index::SpatialIndex;

impl<E: Copy + Eq> SpatialIndex<E> {
    /// Each two colliders that overlap or touch and whose masks meet each other's layers, once, found
    /// lazily. Two colliders of one entity make a pair like any others.
    ///
    /// The order is not the order given, but it is the same on every machine for the same colliders.
    pub fn pairs(&self) -> impl Iterator<Item = Pair<E>> {
        (0..self.len() as u32).flat_map(move |slot| {
            let own = self.slots().hit(slot);
            let filter = Filter::mutual(own.layer, own.mask);
            Overlaps::new(self, own.shape.into(), filter, slot + 1).map(move |other| {
                let (first, second) = if own.index < other.index {
                    (own, other)
                } else {
                    (other, own)
                };
                Pair { first, second }
            })
        })
    }

    /// Replaces `out` with the [`pairs`](Self::pairs), in the order given by `first` and then by `second`.
    /// Allocates only when `out` has to grow.
    pub fn pairs_all(&self, out: &mut Vec<Pair<E>>) {
        out.clear();
        self.pairs().for_each(|pair| out.push(pair));
        #[expect(clippy::disallowed_methods, reason = "each pair is listed once")]
        out.sort_unstable_by_key(|pair| (pair.first.index, pair.second.index));
    }
}
