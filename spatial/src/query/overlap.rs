//! What is in a region.

use alloc::vec::Vec;

use crate::exact::{Area, Solid};
use crate::filter::Filter;
use crate::hit::Hit;
use crate::index::SpatialIndex;
use crate::shape::{Region, Shape};
use crate::tree::{Candidate, Sieve, Walk};

/// Up to this many hits are put in order as bare numbers, before any is copied.
const FEW: usize = 32;

impl<E: Copy + Eq> SpatialIndex<E> {
    /// Each collider that passes `filter` and overlaps or touches `region`, once, found lazily.
    ///
    /// The region is a [`Circle`](crate::Circle), a [`Cone`](crate::Cone), a [`Rect`](crate::Rect), any
    /// other shape, or a point. The order is not the order given, but it is the same on every machine
    /// for the same colliders. `for_each`, `fold` and `count` are faster than a `for` loop.
    #[inline]
    pub fn overlap<R: Into<Region>>(
        &self,
        region: R,
        filter: Filter<E>,
    ) -> impl Iterator<Item = Hit<E>> + use<'_, E, R> {
        self.overlapping(region.into(), filter, 0)
            .map(|index| self.hit(index))
    }

    /// Replaces `out` with the hits of [`overlap`](Self::overlap), in the order the colliders were given.
    /// Allocates only when `out` has to grow.
    pub fn overlap_all(&self, region: impl Into<Region>, filter: Filter<E>, out: &mut Vec<Hit<E>>) {
        out.clear();
        let (mut few, mut count) = ([i32::MAX; FEW], 0);
        self.overlapping(region.into(), filter, 0)
            .for_each(|index| {
                match few.get_mut(count) {
                    Some(slot) => *slot = index as i32,
                    None => out.push(self.hit(index)),
                }
                count += 1;
            });
        if count <= FEW {
            out.extend(
                ranked(&few, count)[..count]
                    .iter()
                    .map(|&index| self.hit(index as u32)),
            );
        } else {
            out.extend(few.iter().map(|&index| self.hit(index as u32)));
            #[expect(clippy::disallowed_methods, reason = "each collider is listed once")]
            out.sort_unstable_by_key(|hit| hit.index);
        }
    }

    /// The places of the colliders in `region`, leaving out those before `first`.
    #[inline]
    pub(super) fn overlapping(
        &self,
        region: Region,
        filter: Filter<E>,
        first: u32,
    ) -> impl Iterator<Item = u32> {
        let mut judge = Judge { region, area: None };
        let walk = Walk::new(self.tree(), Sieve::new(region), filter.wanted_layers());
        walk.filter_map(move |Candidate { index, sure }| {
            let collider = &self.colliders()[index as usize];
            let found = index >= first
                && filter.accepts(collider)
                && (sure || judge.touches(collider.shape()));
            found.then_some(index)
        })
    }
}

/// The exact test, made ready on first use since most circle queries never need it.
struct Judge {
    region: Region,
    area: Option<Area>,
}

impl Judge {
    fn touches(&mut self, shape: Shape) -> bool {
        if self.area.is_none() {
            self.area = Area::new(self.region);
        }
        self.area
            .as_ref()
            .is_some_and(|area| area.touches(&Solid::new(shape)))
    }
}

/// Sorts the first `count` values, which are unique and below the rest, with no branch to mispredict.
fn ranked(values: &[i32; FEW], count: usize) -> [i32; FEW] {
    let mut sorted = [0; FEW];
    for &value in &values[..count] {
        let rank: u32 = values.iter().map(|&other| u32::from(other < value)).sum();
        sorted[rank as usize % FEW] = value;
    }
    sorted
}
