//! One convex solid.

use alloc::sync::Arc;
use alloc::vec::Vec;

use glam::{BVec3, DQuat, DVec3, Vec2, Vec3};

use super::clip::clip;
use super::faces::{self, Triangle};
use super::hull::{self, Hull, Plane};
use crate::bounds::Bounds;
use crate::check;
use crate::error::GroundError;
use crate::index::Floor;
use crate::ray::Crossing;

/// A box, a rotated box or a convex hull. Coordinates are metres within ±10⁹.
#[derive(Clone, Debug, PartialEq)]
pub struct Solid {
    bounds: Bounds,
    faces: Faces,
    /// None for an axis-aligned box. Kept apart, since no query reads it.
    shape: Option<Arc<SolidShape>>,
}

#[derive(Clone, Debug, PartialEq)]
enum Faces {
    /// Those of the bounds.
    Upright,
    Turned(Turned),
    Hull(Arc<[Plane]>, Arc<[Triangle]>),
}

/// A turned box. In a large set, working out its faces is quicker than fetching them from memory.
#[derive(Clone, Debug, PartialEq)]
struct Turned {
    center: Vec3,
    half_extents: Vec3,
    /// Of any length.
    rotation: [f32; 4],
}

impl Turned {
    #[inline]
    fn turn(&self) -> DQuat {
        // Unlike `Quat`, `DQuat` is plain scalar arithmetic on every CPU.
        DQuat::from_array(self.rotation.map(f64::from))
    }

    /// The two faces across each of its axes.
    #[inline]
    fn faces(&self) -> [[Plane; 2]; 3] {
        let turn = self.turn().normalize();
        let across = |axis: DVec3, half: f32| {
            let face = |normal: DVec3| Plane {
                normal,
                offset: normal.dot(self.center.as_dvec3()) + f64::from(half),
            };
            [face(axis), face(-axis)]
        };
        let half = self.half_extents;
        [
            across(turn * DVec3::X, half.x),
            across(turn * DVec3::Y, half.y),
            across(turn * DVec3::Z, half.z),
        ]
    }
}

/// A [`Solid`] as it was given, for the game's own collision.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum SolidShape {
    /// An axis-aligned box that fills [`Solid::bounds`].
    Cuboid,
    /// A box turned about its centre.
    #[non_exhaustive]
    RotatedCuboid {
        /// Its centre.
        center: Vec3,
        /// Its full size along each of its own axes.
        size: Vec3,
        /// A unit quaternion as `[x, y, z, w]`.
        rotation: [f32; 4],
    },
    /// The convex hull of some points.
    #[non_exhaustive]
    Hull {
        /// The points, inner ones included.
        points: Vec<Vec3>,
    },
}

impl Solid {
    /// An axis-aligned box. It may be flat.
    ///
    /// # Errors
    /// If a coordinate is out of range, or `max` is below `min`.
    pub fn cuboid(min: impl Into<Vec3>, max: impl Into<Vec3>) -> Result<Self, GroundError> {
        let (min, max) = (min.into(), max.into());
        check::corners(min.as_ref(), max.as_ref())?;
        Ok(Self {
            bounds: Bounds { min, max },
            faces: Faces::Upright,
            shape: None,
        })
    }

    /// A box of this full `size`, turned about its centre by a quaternion `[x, y, z, w]`, which is
    /// normalised here.
    ///
    /// # Errors
    /// If a coordinate is out of range, a side is below 10⁻⁶, or the quaternion is zero.
    pub fn rotated_cuboid(
        center: impl Into<Vec3>,
        size: impl Into<Vec3>,
        rotation: impl Into<[f32; 4]>,
    ) -> Result<Self, GroundError> {
        let (center, size) = (center.into(), size.into());
        let half_extents = size / 2.0;
        let turned = Turned {
            center,
            half_extents,
            rotation: rotation.into(),
        };
        let turn = turned.turn();
        check::coordinates("center", center.as_ref())?;
        check::lengths("size", size.as_ref())?;
        check::lengths("the length of rotation", &[turn.length() as f32])?;
        let (turn, middle) = (turn.normalize(), center.as_dvec3());
        let reach: DVec3 = (turned.faces().iter().zip(half_extents.to_array()))
            .map(|([face, _], half)| face.normal.abs() * f64::from(half))
            .sum();
        let bounds = Bounds {
            min: (middle - reach).as_vec3(),
            max: (middle + reach).as_vec3(),
        };
        check::corners(bounds.min.as_ref(), bounds.max.as_ref())?;
        let rotation = turn.to_array().map(|part| part as f32);
        let shape = SolidShape::RotatedCuboid {
            center,
            size,
            rotation,
        };
        Ok(Self {
            bounds,
            faces: Faces::Turned(turned),
            shape: Some(Arc::new(shape)),
        })
    }

    /// The convex hull of 4 to 256 points, in any order.
    ///
    /// # Errors
    /// If there are too few or too many, one is out of range, or all lie in one plane.
    pub fn hull(points: impl IntoIterator<Item = impl Into<Vec3>>) -> Result<Self, GroundError> {
        const FIELD: &str = "the number of hull points";
        let points = check::points(FIELD, points, hull::MAX_POINTS)?;
        check::count(FIELD, points.len() as u64, 4..=hull::MAX_POINTS as u64)?;
        let bounds = Bounds::around(points.iter().copied());
        let Hull { planes, triangles } = Hull::new(&points)?;
        let shape = SolidShape::Hull { points };
        Ok(Self {
            bounds,
            faces: Faces::Hull(planes, triangles),
            shape: Some(Arc::new(shape)),
        })
    }

    /// The smallest axis-aligned box that holds it.
    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    /// What it was made from.
    pub fn shape(&self) -> &SolidShape {
        self.shape.as_deref().unwrap_or(&SolidShape::Cuboid)
    }

    /// Its top in a column, with the underside as the rank and the top's normal as the detail.
    /// A solid that is wholly outside the band may give none.
    #[inline]
    pub(super) fn floor(&self, column: Vec2, [lo, hi]: [f32; 2]) -> Option<Floor<Vec3>> {
        let Bounds { min, max } = self.bounds;
        if !self.bounds.footprint().contains(column.x, column.y) | (max.y < lo) | (min.y >= hi) {
            return None;
        }
        if matches!(self.faces, Faces::Upright) {
            return Some(Floor {
                y: max.y,
                rank: min.y,
                detail: Vec3::Y,
            });
        }
        let [bottom, top] = self.span(Vec3::new(column.x, 0.0, column.y).as_dvec3(), DVec3::Y)?;
        let y = (top.distance as f32).clamp(min.y, max.y);
        Some(Floor {
            y,
            rank: (bottom.distance as f32).clamp(min.y, y),
            detail: top.normal.as_vec3(),
        })
    }

    /// Visits the faces of its part between two heights, if it has one.
    pub(super) fn faces_between(&self, [low, high]: [f32; 2], visit: impl FnOnce(&[Triangle])) {
        let Bounds { min, max } = self.bounds;
        if max.y < low || min.y > high {
            return;
        }
        let faces: &[Triangle] = match &self.faces {
            Faces::Upright => {
                let [min, max] = [min, max].map(|at| at.with_y(at.y.clamp(low, high)));
                return visit(&faces::of_box(|far| {
                    Vec3::select(BVec3::from(far), max, min)
                }));
            }
            Faces::Turned(turned) => {
                let (turn, half) = (turned.turn().normalize(), turned.half_extents.as_dvec3());
                &faces::of_box(|far| {
                    let arm = turn * DVec3::select(BVec3::from(far), half, -half);
                    (turned.center.as_dvec3() + arm).as_vec3().clamp(min, max)
                })
            }
            Faces::Hull(_, triangles) => triangles,
        };
        if low <= min.y && max.y <= high {
            visit(faces);
        } else {
            faces::between(faces, [low, high], visit);
        }
    }

    /// Where a whole line enters and leaves.
    #[inline]
    pub(super) fn span(&self, origin: DVec3, direction: DVec3) -> Option<[Crossing; 2]> {
        // Slanted faces are rounded, and without some give a line could slip between neighbours.
        let give = || f64::from(self.bounds.rounding()) / 2.0;
        match &self.faces {
            Faces::Upright => {}
            Faces::Turned(turned) => {
                return clip(turned.faces().as_flattened(), origin, direction, give());
            }
            Faces::Hull(faces, _) => return clip(faces, origin, direction, give()),
        }
        let (min, max) = (self.bounds.min.as_dvec3(), self.bounds.max.as_dvec3());
        let faces = [
            (DVec3::Y, max.y),
            (DVec3::NEG_Y, -min.y),
            (DVec3::X, max.x),
            (DVec3::NEG_X, -min.x),
            (DVec3::Z, max.z),
            (DVec3::NEG_Z, -min.z),
        ];
        clip(
            &faces.map(|(normal, offset)| Plane { normal, offset }),
            origin,
            direction,
            0.0,
        )
    }
}
