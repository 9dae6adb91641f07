//! What is closest to a point.

use alloc::vec::Vec;
use core::ops::ControlFlow::Continue;

use glam::Vec2;

use crate::exact::Solid;
use crate::filter::Filter;
use crate::hit::{Hit, NearHit};
use crate::index::SpatialIndex;
use crate::tree::PointGauge;

impl<E: Copy + Eq> SpatialIndex<E> {
    /// Replaces `out` with the `count` colliders whose shapes are nearest to `point`, or as many as
    /// are within `range` metres: nearest first, then in the order given.
    /// Allocates only when `out` has to grow.
    pub fn nearest(
        &self,
        point: impl Into<Vec2>,
        count: usize,
        range: f32,
        filter: Filter<E>,
        out: &mut Vec<NearHit<E>>,
    ) {
        self.nearest_where(point, count, range, filter, |_| true, out);
    }

    /// Like [`nearest`](Self::nearest), but leaves out each hit for which `keep` is false.
    ///
    /// `keep` sees only hits that pass `filter` and are among the best so far, not always nearest first.
    pub fn nearest_where(
        &self,
        point: impl Into<Vec2>,
        count: usize,
        range: f32,
        filter: Filter<E>,
        mut keep: impl FnMut(&NearHit<E>) -> bool,
        out: &mut Vec<NearHit<E>>,
    ) {
        let from = point.into();
        out.clear();
        if !(from.is_finite() && range >= 0.0 && count > 0) {
            return;
        }
        let mut range = range.clamp(0.0, f32::MAX);
        let _ = self.tree().nearest_first(
            &PointGauge::new(from),
            range,
            filter.wanted_layers(),
            |slot| {
                if self.slots().passes(slot, &filter) {
                    let Hit {
                        entity,
                        shape,
                        layer,
                        mask,
                        index,
                    } = self.slots().hit(slot);
                    let (distance, point) = Solid::new(self.slots().shape(slot)).nearest(from);
                    let hit = NearHit {
                        entity,
                        shape,
                        layer,
                        mask,
                        index,
                        distance,
                        point,
                    };
                    if distance <= range
                        && (out.len() < count || rank(&hit) < rank(&out[0]))
                        && keep(&hit)
                    {
                        admit(out, count, hit);
                        if out.len() == count {
                            range = out[0].distance;
                        }
                    }
                }
                Continue(range)
            },
        );
        #[expect(clippy::disallowed_methods, reason = "each collider is listed once")]
        out.sort_unstable_by_key(rank);
    }
}

fn rank<E>(hit: &NearHit<E>) -> u64 {
    u64::from(hit.distance.to_bits()) << 32 | u64::from(hit.index)
}

/// Adds `hit` to the best `count`. Once there are so many they form a heap with the worst on top,
/// which `BinaryHeap` cannot keep in the caller's vector without making hits `Ord`.
fn admit<E>(best: &mut Vec<NearHit<E>>, count: usize, hit: NearHit<E>) {
    if best.len() == count {
        best[0] = hit;
        sink(best, 0);
    } else {
        best.push(hit);
        if best.len() == count {
            (0..count / 2).rev().for_each(|parent| sink(best, parent));
        }
    }
}

fn sink<E>(heap: &mut [NearHit<E>], mut parent: usize) {
    while let Some(child) = (2 * parent + 1..heap.len())
        .take(2)
        .max_by_key(|&child| rank(&heap[child]))
        && rank(&heap[child]) > rank(&heap[parent])
    {
        heap.swap(parent, child);
        parent = child;
    }
}
