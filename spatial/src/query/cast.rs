//! What a ray or a moving circle runs into.

use alloc::vec::Vec;
use core::ops::ControlFlow::{self, Break, Continue};

use glam::Vec2;

use crate::exact::{Impact, Ray, Solid};
use crate::filter::Filter;
use crate::hit::RayHit;
use crate::index::SpatialIndex;
use crate::shape::Circle;
use crate::tree::RayGauge;

impl<E: Copy + Eq> SpatialIndex<E> {
    /// The nearest hit within `range` metres, and of equally near ones the collider given first.
    ///
    /// `direction` may have any length but 0. Grazing counts, and so does a hit at exactly the range.
    #[must_use]
    pub fn raycast(
        &self,
        origin: impl Into<Vec2>,
        direction: impl Into<Vec2>,
        range: f32,
        filter: Filter<E>,
    ) -> Option<RayHit<E>> {
        self.circle_cast(Circle::new(origin, 0.0), direction, range, filter)
    }

    /// Like [`raycast`](Self::raycast), but passes through each hit for which `keep` is false.
    ///
    /// `keep` sees only hits that pass `filter` and beat the best so far, not always nearest first.
    #[must_use]
    pub fn raycast_where(
        &self,
        origin: impl Into<Vec2>,
        direction: impl Into<Vec2>,
        range: f32,
        filter: Filter<E>,
        keep: impl FnMut(&RayHit<E>) -> bool,
    ) -> Option<RayHit<E>> {
        self.circle_cast_where(Circle::new(origin, 0.0), direction, range, filter, keep)
    }

    /// Replaces `out` with every hit of the ray: nearest first, then in the order given.
    /// Allocates only when `out` has to grow.
    pub fn raycast_all(
        &self,
        origin: impl Into<Vec2>,
        direction: impl Into<Vec2>,
        range: f32,
        filter: Filter<E>,
        out: &mut Vec<RayHit<E>>,
    ) {
        self.circle_cast_all(Circle::new(origin, 0.0), direction, range, filter, out);
    }

    /// Whether the ray hits anything. It stops at the first hit that it comes across.
    #[must_use]
    pub fn raycast_any(
        &self,
        origin: impl Into<Vec2>,
        direction: impl Into<Vec2>,
        range: f32,
        filter: Filter<E>,
    ) -> bool {
        self.circle_cast_any(Circle::new(origin, 0.0), direction, range, filter)
    }

    /// Like [`raycast`](Self::raycast), for a `circle` that moves up to `range` metres.
    ///
    /// The hit's `distance` is how far the circle gets, and its `point` is where the two then touch.
    /// A negative radius counts as 0. To move a body that may already touch a wall, see
    /// [`circle_cast_blocking`](Self::circle_cast_blocking).
    #[must_use]
    pub fn circle_cast(
        &self,
        circle: Circle,
        direction: impl Into<Vec2>,
        range: f32,
        filter: Filter<E>,
    ) -> Option<RayHit<E>> {
        self.circle_cast_where(circle, direction, range, filter, |_| true)
    }

    /// Like [`raycast_where`](Self::raycast_where), for a moving circle.
    #[must_use]
    pub fn circle_cast_where(
        &self,
        circle: Circle,
        direction: impl Into<Vec2>,
        range: f32,
        filter: Filter<E>,
        mut keep: impl FnMut(&RayHit<E>) -> bool,
    ) -> Option<RayHit<E>> {
        let cast = Cast::new(self, circle, direction.into(), range, filter)?;
        let mut best: Option<Touch> = None;
        let _ = cast.run(|touch| {
            // No touch is further than the best, which has become the range.
            let nearer = best.is_none_or(|best| {
                touch.distance < best.distance
                    || self.slots().index(touch.slot) < self.slots().index(best.slot)
            });
            if nearer && keep(&cast.hit(&touch)) {
                best = Some(touch);
            }
            Continue(best.map_or(cast.range, |best| best.distance))
        });
        best.map(|touch| cast.hit(&touch))
    }

    /// Like [`raycast_all`](Self::raycast_all), for a moving circle.
    pub fn circle_cast_all(
        &self,
        circle: Circle,
        direction: impl Into<Vec2>,
        range: f32,
        filter: Filter<E>,
        out: &mut Vec<RayHit<E>>,
    ) {
        out.clear();
        let Some(cast) = Cast::new(self, circle, direction.into(), range, filter) else {
            return;
        };
        let _ = cast.run(|touch| {
            out.push(cast.hit(&touch));
            Continue(cast.range)
        });
        #[expect(clippy::disallowed_methods, reason = "each collider is listed once")]
        out.sort_unstable_by_key(|hit| (hit.distance.to_bits(), hit.index));
    }

    /// Like [`raycast_any`](Self::raycast_any), for a moving circle.
    #[must_use]
    pub fn circle_cast_any(
        &self,
        circle: Circle,
        direction: impl Into<Vec2>,
        range: f32,
        filter: Filter<E>,
    ) -> bool {
        Cast::new(self, circle, direction.into(), range, filter)
            .is_some_and(|cast| cast.run(|_| Break(())).is_break())
    }
}

/// A checked query.
pub(super) struct Cast<'a, E> {
    index: &'a SpatialIndex<E>,
    pub ray: Ray,
    /// Finite and at least 0.
    pub range: f32,
    filter: Filter<E>,
}

/// A hit whose point and normal have not been worked out.
#[derive(Clone, Copy)]
pub(super) struct Touch {
    pub slot: u32,
    distance: f32,
    pub impact: Impact,
}

impl<'a, E: Copy + Eq> Cast<'a, E> {
    #[inline]
    pub fn new(
        index: &'a SpatialIndex<E>,
        circle: Circle,
        direction: Vec2,
        range: f32,
        filter: Filter<E>,
    ) -> Option<Self> {
        let ray = Ray::new(circle.center(), direction, circle.radius())?;
        (range >= 0.0).then(|| Self {
            index,
            ray,
            range: range.clamp(0.0, f32::MAX),
            filter,
        })
    }

    /// Reports hits, roughly nearest first. `report` answers with the range still of interest.
    #[inline]
    pub fn run(&self, mut report: impl FnMut(Touch) -> ControlFlow<(), f32>) -> ControlFlow<()> {
        let (slots, gauge, mut range) = (self.index.slots(), RayGauge::new(&self.ray), self.range);
        self.index
            .tree()
            .nearest_first(&gauge, range, self.filter.wanted_layers(), |slot| {
                if slots.passes(slot, &self.filter)
                    && let Some(impact) = self.ray.enter(&Solid::new(slots.shape(slot)))
                    && let distance = self.ray.distance(&impact)
                    && distance <= range
                {
                    range = report(Touch {
                        slot,
                        distance,
                        impact,
                    })?;
                }
                Continue(range)
            })
    }

    #[inline]
    fn hit(&self, touch: &Touch) -> RayHit<E> {
        let (point, normal) = self.ray.contact(&touch.impact);
        RayHit::new(
            self.index.slots().hit(touch.slot),
            touch.distance,
            point,
            normal,
        )
    }
}
