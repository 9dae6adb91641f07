//! What is in a region.

use alloc::vec::Vec;

use crate::exact::{Area, Solid};
use crate::filter::Filter;
use crate::hit::Hit;
use crate::index::SpatialIndex;
use crate::shape::{QueryShape, Shape};
use crate::slots::Slots;
use crate::tree::{Candidate, Culler, Walk};

/// Up to this many hits are put in order as bare numbers, before any is copied.
const FEW: usize = 32;

impl<E: Copy + Eq> SpatialIndex<E> {
    /// Each collider that passes `filter` and overlaps or touches `region`, once, found lazily.
    ///
    /// The region is a [`Circle`](crate::Circle), a [`Cone`](crate::Cone), a [`Rect`](crate::Rect), any
    /// other shape, or a point. The order is not the order given, but it is the same on every machine
    /// for the same colliders. `for_each`, `fold` and `count` are faster than a `for` loop.
    #[inline(always)]
    pub fn overlap<R: Into<QueryShape>>(
        &self,
        region: R,
        filter: Filter<E>,
    ) -> impl Iterator<Item = Hit<E>> + use<'_, E, R> {
        Overlaps::new(self, region.into(), filter, 0)
    }

    /// Replaces `out` with the hits of [`overlap`](Self::overlap), in the order the colliders were given.
    /// Allocates only when `out` has to grow.
    pub fn overlap_all(
        &self,
        region: impl Into<QueryShape>,
        filter: Filter<E>,
        out: &mut Vec<Hit<E>>,
    ) {
        out.clear();
        let (mut slots, mut indices, mut count) = ([0; FEW], [i32::MAX; FEW], 0);
        Overlaps::new(self, region.into(), filter, 0).fold_slots((), |(), slot| {
            if count < FEW {
                (slots[count], indices[count]) = (slot, self.slots().index(slot) as i32);
            } else {
                out.push(self.slots().hit(slot));
            }
            count += 1;
        });
        if count <= FEW {
            out.extend(
                ranked(&slots[..count], &indices)[..count]
                    .iter()
                    .map(|&slot| self.slots().hit(slot)),
            );
        } else {
            out.extend(slots.map(|slot| self.slots().hit(slot)));
            #[expect(clippy::disallowed_methods, reason = "each collider is listed once")]
            out.sort_unstable_by_key(|hit| hit.index);
        }
    }
}

/// The lazy search behind every overlap query.
pub(super) struct Overlaps<'a, E> {
    walk: Walk<'a>,
    judge: Judge<'a, E>,
}

/// Decides which candidates are hits.
struct Judge<'a, E> {
    slots: &'a Slots<E>,
    filter: Filter<E>,
    first: u32,
    region: QueryShape,
    /// Made ready on first use, since most circle queries never need it.
    area: Option<Area>,
}

impl<'a, E: Copy + Eq> Overlaps<'a, E> {
    /// Leaves out the slots before `first`.
    #[inline(always)]
    pub fn new(
        index: &'a SpatialIndex<E>,
        region: QueryShape,
        filter: Filter<E>,
        first: u32,
    ) -> Self {
        Self {
            walk: Walk::new(index.tree(), Culler::new(&region), filter.wanted_layers()),
            judge: Judge {
                slots: index.slots(),
                filter,
                first,
                region,
                area: None,
            },
        }
    }

    #[inline(always)]
    fn fold_slots<B>(&mut self, state: B, mut step: impl FnMut(B, u32) -> B) -> B {
        self.walk.drain(state, |state, candidate| {
            if self.judge.passes(candidate) {
                step(state, candidate.slot)
            } else {
                state
            }
        })
    }
}

impl<E: Copy + Eq> Iterator for Overlaps<'_, E> {
    type Item = Hit<E>;

    #[inline]
    fn next(&mut self) -> Option<Hit<E>> {
        let candidate = self.walk.find(|&candidate| self.judge.passes(candidate))?;
        Some(self.judge.slots.hit(candidate.slot))
    }

    #[inline(always)]
    fn fold<B, F: FnMut(B, Hit<E>) -> B>(mut self, state: B, mut step: F) -> B {
        let slots = self.judge.slots;
        self.fold_slots(state, |state, slot| step(state, slots.hit(slot)))
    }
}

impl<E: Copy + Eq> Judge<'_, E> {
    #[inline(always)]
    fn passes(&mut self, Candidate { slot, sure }: Candidate) -> bool {
        slot >= self.first
            && self.slots.passes(slot, &self.filter)
            && (sure || self.touches(self.slots.shape(slot)))
    }

    #[inline(never)]
    fn touches(&mut self, shape: &Shape) -> bool {
        if self.area.is_none() {
            self.area = Area::new(self.region);
        }
        self.area
            .as_ref()
            .is_some_and(|area| area.touches(&Solid::new(shape)))
    }
}

/// Sorts `slots` by their unique `keys`, with no branch to mispredict. Unused keys are higher.
fn ranked(slots: &[u32], keys: &[i32; FEW]) -> [u32; FEW] {
    let mut sorted = [0; FEW];
    for (&slot, &key) in slots.iter().zip(keys) {
        let rank: u32 = keys.iter().map(|&other| u32::from(other < key)).sum();
        sorted[rank as usize % FEW] = slot;
    }
    sorted
}
