//! Several surfaces as one.

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;

use glam::{Vec2, Vec3};

use crate::cast::{ShotHit, SphereHit, Trajectory};
use crate::order::min;
use crate::ray::RayHit;
use crate::surface::{Geometry, GroundSurface, SurfaceHit};

/// Any number of surfaces as one. For a fixed few, a tuple does the same without indirection.
///
/// The first wins a tie. Floors at the same height count as one, with the deepest underside.
#[derive(Clone, Default)]
pub struct CompositeSurface<'a> {
    parts: Vec<Arc<dyn GroundSurface + Send + Sync + 'a>>,
}

impl<'a> CompositeSurface<'a> {
    /// No ground at all.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a surface, or a reference to one, after the others.
    #[must_use]
    pub fn with(mut self, surface: impl GroundSurface + Send + Sync + 'a) -> Self {
        self.parts.push(Arc::new(surface));
        self
    }
}

impl<'a, S: GroundSurface + Send + Sync + 'a> FromIterator<S> for CompositeSurface<'a> {
    fn from_iter<I: IntoIterator<Item = S>>(surfaces: I) -> Self {
        surfaces.into_iter().fold(Self::new(), Self::with)
    }
}

impl fmt::Debug for CompositeSurface<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("CompositeSurface")
            .field("parts", &self.parts.len())
            .finish()
    }
}

/// The queries of a surface whose members the macro `$each` goes through.
macro_rules! queries {
    ($each:ident $($place:tt)*) => {
        fn sample_band(&self, x: f32, z: f32, lo: f32, hi: f32) -> Option<SurfaceHit> {
            let mut best: Option<SurfaceHit> = None;
            $each!(self [$($place)*] |place, member| {
                let hit = member.sample_band(x, z, best.map_or(lo, |best| best.y), hi);
                best = higher(best, hit, place);
            });
            best
        }

        fn raycast(&self, origin: Vec3, direction: Vec3, mut range: f32) -> Option<RayHit> {
            let mut best: Option<RayHit> = None;
            $each!(self [$($place)*] |place, member| {
                range = best.map_or(range, |best| best.distance);
                let hit = member.raycast(origin, direction, range);
                if let Some(hit) = hit.filter(|hit| best.is_none() || hit.distance < range) {
                    best = Some(RayHit { member: Some(place), ..hit });
                }
            });
            best
        }

        fn cast_shot(&self, shot: Trajectory) -> Option<ShotHit> {
            let mut best: Option<ShotHit> = None;
            $each!(self [$($place)*] |place, member| {
                let end = best.map_or(shot.duration(), |best| best.time);
                let hit = member.cast_shot(shot.with_duration(end));
                if let Some(hit) = hit.filter(|hit| best.is_none() || hit.time < end) {
                    best = Some(ShotHit { member: Some(place), ..hit });
                }
            });
            best
        }

        fn cast_sphere(
            &self,
            center: Vec3,
            radius: f32,
            direction: Vec3,
            mut range: f32,
        ) -> Option<SphereHit> {
            let mut best: Option<SphereHit> = None;
            $each!(self [$($place)*] |place, member| {
                range = best.map_or(range, |best| best.distance);
                let hit = member.cast_sphere(center, radius, direction, range);
                if let Some(hit) = hit.filter(|hit| best.is_none() || hit.distance < range) {
                    best = Some(SphereHit { member: Some(place), ..hit });
                }
            });
            best
        }

        fn obstructs(&self, from: Vec3, to: Vec3) -> bool {
            $each!(self [$($place)*] |_place, member| {
                if member.obstructs(from, to) {
                    return true;
                }
            });
            false
        }

        fn geometry(&self, min: Vec2, max: Vec2, min_gradient: f32, visit: &mut dyn FnMut(Geometry<'_>)) {
            $each!(self [$($place)*] |_place, member| { member.geometry(min, max, min_gradient, visit) });
        }
    };
}

macro_rules! each_listed {
    ($all:ident [] |$place:ident, $member:ident| $body:block) => {
        for ($place, $member) in (0u32..).zip(&$all.parts) $body
    };
}

macro_rules! each_field {
    ($all:ident [$($field:tt)+] |$place:ident, $member:ident| $body:block) => {$({
        let ($place, $member) = ($field, &$all.$field);
        $body
    })+};
}

impl GroundSurface for CompositeSurface<'_> {
    queries!(each_listed);
}

macro_rules! tuple {
    ($($part:ident $place:tt),+) => {
        impl<$($part: GroundSurface),+> GroundSurface for ($($part,)+) {
            queries!(each_field $($place)+);
        }
    };
}

tuple!(A 0);
tuple!(A 0, B 1);
tuple!(A 0, B 1, C 2);
tuple!(A 0, B 1, C 2, D 3);
tuple!(A 0, B 1, C 2, D 3, E 4);
tuple!(A 0, B 1, C 2, D 3, E 4, F 5);
tuple!(A 0, B 1, C 2, D 3, E 4, F 5, G 6);
tuple!(A 0, B 1, C 2, D 3, E 4, F 5, G 6, H 7);

/// `hit`, from the member at `place`, is no lower than `best`.
#[inline]
fn higher(best: Option<SurfaceHit>, hit: Option<SurfaceHit>, place: u32) -> Option<SurfaceHit> {
    match (best, hit) {
        // A walk down the column goes on below this height, so it would miss the loser's solid.
        (Some(best), Some(hit)) if hit.y == best.y => {
            Some(best.with_underside(min(best.underside, hit.underside)))
        }
        (_, Some(hit)) => Some(SurfaceHit {
            member: Some(place),
            ..hit
        }),
        (best, None) => best,
    }
}
