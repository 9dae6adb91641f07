//! A terrain as a ground surface.

use glam::{Vec2, Vec3};
use underfoot_ground::{Geometry, GroundSurface, RayHit, ShotHit, SurfaceHit, Trajectory};
use underfoot_terrain::{Terrain, TerrainGeometry};

#[cfg(feature = "nav")]
use crate::floors::GroundFloors;

/// Lower than any terrain, in metres.
const BEDROCK: f32 = -102_000.0;

/// Lets a [`Terrain`] be stood on, and composed with other surfaces.
pub trait AsGround {
    /// The terrain as it is now, craters and heaps included.
    fn as_ground(&self) -> TerrainGround<'_>;
}

impl AsGround for Terrain {
    #[inline]
    fn as_ground(&self) -> TerrainGround<'_> {
        TerrainGround(self)
    }
}

/// A [`Terrain`] as a [`GroundSurface`]: one floor in each column, solid below.
///
/// Rubble and fine marks are no part of it. A segment is obstructed if it meets the surface or has
/// an end below it; one that passes under the ground from one hole to another is not.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct TerrainGround<'a>(&'a Terrain);

impl TerrainGround<'_> {
    /// Like [`AsFloors::as_floors`](crate::AsFloors::as_floors), but borrows only the terrain, so
    /// the result can be kept in a variable.
    #[cfg(feature = "nav")]
    #[inline]
    pub fn as_floors(self) -> GroundFloors<Self> {
        GroundFloors::new(self)
    }

    /// The part of a segment that is over or under the terrain. One that comes in through its side
    /// never meets the surface.
    #[inline]
    fn within_bounds(self, from: Vec3, to: Vec3) -> Option<[Vec3; 2]> {
        if !(from.is_finite() && to.is_finite()) {
            return None;
        }
        if self.0.contains(from.x, from.z) && self.0.contains(to.x, to.z) {
            return Some([from, to]);
        }
        let [min, max] = [(self.0.min(), f32::MIN), (self.0.max(), f32::MAX)]
            .map(|(corner, y)| Vec3::new(corner.x, y, corner.y).as_dvec3());
        let (start, way) = (from.as_dvec3(), to.as_dvec3() - from.as_dvec3());
        let (mut enter, mut leave) = (0.0, 1.0);
        for axis in [0, 2] {
            let [low, high] = [min, max].map(|side| (side[axis] - start[axis]) / way[axis]);
            let (near, far) = if way[axis].is_sign_negative() {
                (high, low)
            } else {
                (low, high)
            };
            // A NaN is a segment that runs along a side, and cuts nothing off.
            enter = if near > enter { near } else { enter };
            leave = if far < leave { far } else { leave };
        }
        let point = |share: f64| (start + way * share).clamp(min, max).as_vec3();
        (enter <= leave).then(|| [point(enter), point(leave)])
    }

    #[inline]
    fn buries(self, point: Vec3) -> bool {
        self.0
            .height_at(point.x, point.z)
            .is_some_and(|height| point.y <= height)
    }
}

impl GroundSurface for TerrainGround<'_> {
    #[inline]
    fn sample_band(&self, x: f32, z: f32, lo: f32, hi: f32) -> Option<SurfaceHit> {
        let sample = self.0.sample_at(x, z)?;
        (lo..hi).contains(&sample.height).then(|| {
            SurfaceHit::new(sample.height, sample.normal).with_underside(f32::NEG_INFINITY)
        })
    }

    #[inline]
    fn raycast(&self, origin: Vec3, direction: Vec3, range: f32) -> Option<RayHit> {
        let hit = self.0.raycast(origin, direction, range)?;
        // A terrain's normal points up, and a surface's faces the ray.
        let from_below = hit.normal.as_dvec3().dot(direction.as_dvec3()) > 0.0;
        let normal = if from_below { -hit.normal } else { hit.normal };
        Some(RayHit::new(hit.distance, hit.point, normal))
    }

    fn cast_shot(&self, shot: Trajectory) -> Option<ShotHit> {
        let trajectory = underfoot_terrain::Trajectory::new(shot.origin(), shot.velocity())
            .with_gravity(shot.gravity())
            .with_duration(shot.duration());
        let hit = self.0.cast_shot(trajectory)?;
        let from_below = hit.time > 0.0 && hit.normal.dot(shot.velocity_at(hit.time)) > 0.0;
        Some(ShotHit::new(
            hit.time,
            hit.point,
            if from_below { -hit.normal } else { hit.normal },
        ))
    }

    #[inline]
    fn obstructs(&self, from: Vec3, to: Vec3) -> bool {
        let Some([from, to]) = self.within_bounds(from, to) else {
            return false;
        };
        let (way, is_upright) = (to - from, from.x == to.x && from.z == to.z);
        self.buries(from)
            || self.buries(to)
            || (!is_upright && self.0.raycast(from, way, way.length()).is_some())
    }

    fn geometry(
        &self,
        min: Vec2,
        max: Vec2,
        min_gradient: f32,
        visit: &mut dyn FnMut(Geometry<'_>),
    ) {
        self.0.geometry(min, max, min_gradient, |part| match part {
            TerrainGeometry::Land {
                spacing,
                first,
                columns,
                heights,
                ..
            } => visit(Geometry::Land {
                origin: self.0.min(),
                spacing: Vec2::splat(spacing),
                first,
                columns,
                heights,
            }),
            TerrainGeometry::Triangle(top) => visit(Geometry::Solid(&prism_under(top))),
            _ => visit(Geometry::Unknown),
        });
    }
}

/// The faces of the ground under a triangle.
fn prism_under(top: [Vec3; 3]) -> [[Vec3; 3]; 8] {
    let ([a, b, c], [d, e, f]) = (top, top.map(|corner| corner.with_y(BEDROCK)));
    [
        top,
        [d, f, e],
        [a, d, e],
        [a, e, b],
        [b, e, f],
        [b, f, c],
        [c, f, d],
        [c, d, a],
    ]
}
