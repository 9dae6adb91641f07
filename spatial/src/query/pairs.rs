//! Which colliders overlap each other.

use alloc::vec::Vec;

use crate::filter::Filter;
use crate::hit::Pair;
use crate::index::SpatialIndex;

impl<E: Copy + Eq> SpatialIndex<E> {
    /// Each two colliders that overlap or touch and whose masks meet each other's layers, once, found
    /// lazily. Two colliders of one entity make a pair like any others.
    ///
    /// Pairs come in the order their `first` colliders were given. Those that share one come in an
    /// order that is the same on every machine for the same colliders.
    pub fn pairs(&self) -> impl Iterator<Item = Pair<E>> {
        self.colliders()
            .iter()
            .zip(0..)
            .flat_map(move |(collider, first)| {
                let filter = Filter::mutual(collider.layer(), collider.mask());
                self.overlapping(collider.shape().into(), filter, first + 1)
                    .map(move |second| Pair {
                        first: self.hit(first),
                        second: self.hit(second),
                    })
            })
    }

    /// Replaces `out` with the [`pairs`](Self::pairs), in the order given by `first` and then by `second`.
    /// Allocates only when `out` has to grow.
    pub fn pairs_all(&self, out: &mut Vec<Pair<E>>) {
        out.clear();
        self.pairs().for_each(|pair| out.push(pair));
        for partners in out.chunk_by_mut(|a, b| a.first.index == b.first.index) {
            #[expect(clippy::disallowed_methods, reason = "each pair is listed once")]
            partners.sort_unstable_by_key(|pair| pair.second.index);
        }
    }
}
