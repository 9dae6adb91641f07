//! Several surfaces as one.

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;

use glam::{Vec2, Vec3};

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

impl GroundSurface for CompositeSurface<'_> {
    fn sample_band(&self, x: f32, z: f32, lo: f32, hi: f32) -> Option<SurfaceHit> {
        self.parts
            .iter()
            .fold(None, |best, part| higher(best, part, x, z, lo, hi))
    }

    fn raycast(&self, origin: Vec3, direction: Vec3, range: f32) -> Option<RayHit> {
        self.parts.iter().fold(None, |best, part| {
            nearer(best, part, origin, direction, range)
        })
    }

    fn obstructs(&self, from: Vec3, to: Vec3) -> bool {
        self.parts.iter().any(|part| part.obstructs(from, to))
    }

    fn geometry(&self, min: Vec2, max: Vec2, visit: &mut dyn FnMut(Geometry<'_>)) {
        for part in &self.parts {
            part.geometry(min, max, visit);
        }
    }
}

macro_rules! tuple {
    ($($part:ident $place:tt),+) => {
        impl<$($part: GroundSurface),+> GroundSurface for ($($part,)+) {
            fn sample_band(&self, x: f32, z: f32, lo: f32, hi: f32) -> Option<SurfaceHit> {
                let best = None;
                $(let best = higher(best, &self.$place, x, z, lo, hi);)+
                best
            }

            fn raycast(&self, origin: Vec3, direction: Vec3, range: f32) -> Option<RayHit> {
                let best = None;
                $(let best = nearer(best, &self.$place, origin, direction, range);)+
                best
            }

            fn obstructs(&self, from: Vec3, to: Vec3) -> bool {
                $(self.$place.obstructs(from, to))||+
            }

            fn geometry(&self, min: Vec2, max: Vec2, visit: &mut dyn FnMut(Geometry<'_>)) {
                $(self.$place.geometry(min, max, visit);)+
            }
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

fn higher(
    best: Option<SurfaceHit>,
    part: &impl GroundSurface,
    x: f32,
    z: f32,
    lo: f32,
    hi: f32,
) -> Option<SurfaceHit> {
    match (
        best,
        part.sample_band(x, z, best.map_or(lo, |best| best.y), hi),
    ) {
        // A walk down the column goes on below this height, so it would miss the loser's solid.
        (Some(best), Some(hit)) if hit.y == best.y => {
            Some(best.with_underside(min(best.underside, hit.underside)))
        }
        (best, hit) => hit.or(best),
    }
}

fn nearer(
    best: Option<RayHit>,
    part: &impl GroundSurface,
    origin: Vec3,
    direction: Vec3,
    range: f32,
) -> Option<RayHit> {
    let hit = part.raycast(origin, direction, best.map_or(range, |best| best.distance));
    hit.filter(|hit| best.is_none_or(|best| hit.distance < best.distance))
        .or(best)
}
