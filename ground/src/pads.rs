//! Level, axis-aligned pads.

use alloc::sync::Arc;

use glam::{DVec3, Vec2, Vec3};

use crate::bounds::{Bounds, Region};
use crate::cast::{Shape, Sweep, casts_by_sweep};
use crate::check::{self, Checked};
use crate::error::GroundError;
use crate::index::{Floor, PartIndex};
use crate::ray::{Crossing, Ray, RayHit};
use crate::surface::{Batch, Geometry, GroundSurface, Part, SurfaceHit};

/// A thin, level rectangle, edges included. It may be a stretch of a route.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pad {
    region: Region,
    y: f32,
    distance: f32,
    direction: Vec2,
}

impl Pad {
    /// The rectangle of (x, z) from `min` to `max` at height `y`, all in metres within ±10⁹.
    pub fn new(min: impl Into<Vec2>, max: impl Into<Vec2>, y: f32) -> Self {
        let region = Region {
            min: min.into(),
            max: max.into(),
        };
        Self {
            region,
            y,
            distance: 0.0,
            direction: Vec2::X,
        }
    }

    /// Sets the metres along the route that every hit on this pad reports. The default is 0.
    #[must_use]
    pub fn with_distance(self, distance: f32) -> Self {
        Self { distance, ..self }
    }

    /// Sets the route's direction as (x, z), of any length but zero. The default is +X.
    #[must_use]
    pub fn with_direction(self, direction: impl Into<Vec2>) -> Self {
        Self {
            direction: direction.into(),
            ..self
        }
    }

    /// The rectangle that it covers.
    pub fn region(&self) -> Region {
        self.region
    }

    /// Its height in metres.
    pub fn y(&self) -> f32 {
        self.y
    }

    /// Its distance along the route in metres.
    pub fn distance(&self) -> f32 {
        self.distance
    }

    /// The route's direction as (x, z).
    pub fn direction(&self) -> Vec2 {
        self.direction
    }

    fn check(&self) -> Checked {
        check::corners(self.region.min.as_ref(), self.region.max.as_ref())?;
        check::coordinates("y", &[self.y])?;
        check::coordinates("distance", &[self.distance])?;
        check::lengths("the length of direction", &[self.direction.length()])
    }

    fn bounds(&self) -> Bounds {
        Bounds::around([self.region.min, self.region.max].map(|at| Vec3::new(at.x, self.y, at.y)))
    }

    /// Counter-clockwise from above.
    fn corners(&self) -> [Vec3; 4] {
        let Region { min, max } = self.region;
        [min, min.with_y(max.y), max, max.with_y(min.y)].map(|at| Vec3::new(at.x, self.y, at.y))
    }

    fn hit(&self, column: Vec2) -> SurfaceHit {
        let Region { min, max } = self.region;
        let direction = self.direction.normalize();
        SurfaceHit {
            tangent: Vec3::new(direction.x, 0.0, direction.y),
            distance: self.distance,
            lateral: direction.perp_dot(column - (min + max) / 2.0),
            half_width: (max - min).min_element() / 2.0,
            ..SurfaceHit::new(self.y, Vec3::Y)
        }
    }
}

/// Level pads, such as platforms and decks. They stop rays, but are too thin to obstruct.
///
/// A hit's lateral offset is measured from the pad's centre, and its half-width is half the pad's
/// shorter side. The first pad wins a tie.
#[derive(Clone, Debug, Default)]
pub struct BoxSurface {
    pads: Arc<[Pad]>,
    index: PartIndex,
}

impl BoxSurface {
    /// Indexes up to 16,777,216 pads.
    ///
    /// # Errors
    /// If there are more, or a pad has a number out of range or its corners reversed.
    pub fn new(pads: impl IntoIterator<Item = Pad>) -> Result<Self, GroundError> {
        let pads = check::collect("the number of pads", pads, check::MAX_PARTS)?;
        for (index, pad) in pads.iter().enumerate() {
            pad.check().map_err(|error| error.in_item("pad", index))?;
        }
        Ok(Self {
            index: PartIndex::build(pads.iter().map(Pad::bounds)),
            pads: pads.into(),
        })
    }

    /// The pads, as they were given.
    pub fn pads(&self) -> &[Pad] {
        &self.pads
    }

    fn sweep(&self, sweep: &dyn Sweep) {
        self.index.sweep(sweep, |part| {
            let [a, b, c, d] = self.pads[part as usize].corners();
            sweep.meet(Shape::Thin(&[[a, b, c], [a, c, d]]), Some(Part::Pad(part)));
        });
    }
}

impl GroundSurface for BoxSurface {
    fn sample_band(&self, x: f32, z: f32, lo: f32, hi: f32) -> Option<SurfaceHit> {
        let column = Vec2::new(x, z);
        let (floor, part) = self.index.highest(column, [lo, hi], |part, _| {
            let pad = &self.pads[part as usize];
            pad.region.contains(x, z).then_some(Floor {
                y: pad.y,
                rank: 0.0,
                detail: pad,
            })
        })?;
        Some(floor.detail.hit(column).on(Part::Pad(part)))
    }

    fn raycast(&self, origin: Vec3, direction: Vec3, range: f32) -> Option<RayHit> {
        let ray = Ray::new(origin, direction, range)?;
        let found = self.index.raycast(&ray, |part| {
            let pad = &self.pads[part as usize];
            let distance = (f64::from(pad.y) - ray.origin.y) / ray.direction.y;
            let point = ray.at(distance).as_vec3();
            pad.region.contains(point.x, point.z).then_some(Crossing {
                distance,
                normal: DVec3::Y,
            })
        });
        found.map(|(hit, part)| hit.on(Part::Pad(part)))
    }

    casts_by_sweep!();

    fn geometry(&self, min: Vec2, max: Vec2, _: f32, visit: &mut dyn FnMut(Geometry<'_>)) {
        Batch::gather(
            |decks| visit(Geometry::Decks(decks)),
            |batch| {
                self.index.over(Region { min, max }, |part| {
                    batch.push_quad(self.pads[part as usize].corners())
                });
            },
        );
    }
}
