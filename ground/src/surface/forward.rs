//! Pointers to surfaces are surfaces.

use alloc::boxed::Box;
use alloc::sync::Arc;

use glam::{Vec2, Vec3};

use super::geometry::Geometry;
use super::ground_surface::GroundSurface;
use super::hit::SurfaceHit;
use crate::cast::{ShotHit, SphereHit, Trajectory};
use crate::ray::RayHit;

macro_rules! forward {
    ($($pointer:ty),+) => {$(
        impl<S: GroundSurface + ?Sized> GroundSurface for $pointer {
            fn sample_band(&self, x: f32, z: f32, lo: f32, hi: f32) -> Option<SurfaceHit> {
                (**self).sample_band(x, z, lo, hi)
            }

            fn sample(&self, x: f32, z: f32, at_y: f32) -> Option<SurfaceHit> {
                (**self).sample(x, z, at_y)
            }

            fn highest(&self, x: f32, z: f32) -> Option<SurfaceHit> {
                (**self).highest(x, z)
            }

            fn raycast(&self, origin: Vec3, direction: Vec3, range: f32) -> Option<RayHit> {
                (**self).raycast(origin, direction, range)
            }

            fn cast_shot(&self, shot: Trajectory) -> Option<ShotHit> {
                (**self).cast_shot(shot)
            }

            fn cast_sphere(
                &self,
                center: Vec3,
                radius: f32,
                direction: Vec3,
                range: f32,
            ) -> Option<SphereHit> {
                (**self).cast_sphere(center, radius, direction, range)
            }

            fn obstructs(&self, from: Vec3, to: Vec3) -> bool {
                (**self).obstructs(from, to)
            }

            fn column(&self, x: f32, z: f32, visit: &mut dyn FnMut(&SurfaceHit)) {
                (**self).column(x, z, visit);
            }

            fn geometry(&self, min: Vec2, max: Vec2, min_gradient: f32, visit: &mut dyn FnMut(Geometry<'_>)) {
                (**self).geometry(min, max, min_gradient, visit);
            }
        }
    )+};
}

forward!(&S, &mut S, Box<S>, Arc<S>);
