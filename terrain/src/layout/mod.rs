//! Which profile lies where.

pub(crate) mod zoning;

use alloc::string::String;
use alloc::vec::Vec;

use glam::Vec2;

use crate::check::{NOT_NEGATIVE, check, check_count, check_place};
use crate::error::TerrainError;
use crate::hash::Hasher;

/// A default profile, and zones with others. Where zones overlap, the later one wins.
///
/// It is checked when a terrain takes it: at most 65,536 zones, finite coordinates, known profiles.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(deny_unknown_fields)
)]
pub struct TerrainLayout {
    default_profile: String,
    #[cfg_attr(feature = "serde", serde(default))]
    zones: Vec<Zone>,
}

/// A shape on the ground, and the profile inside it.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(deny_unknown_fields)
)]
pub struct Zone {
    shape: ZoneShape,
    profile: String,
}

/// The outline of a [`Zone`]. Points are `[x, z]` in metres.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case", deny_unknown_fields)
)]
#[non_exhaustive]
pub enum ZoneShape {
    /// A rectangle, with its edges.
    #[non_exhaustive]
    Rect {
        /// The least corner.
        min: [f32; 2],
        /// The greatest corner.
        max: [f32; 2],
    },
    /// A disc, with its edge.
    #[non_exhaustive]
    Circle {
        /// The middle.
        center: [f32; 2],
        /// In metres, at least 0.
        radius: f32,
    },
    /// A polygon of either winding, filled by the even-odd rule.
    #[non_exhaustive]
    Polygon {
        /// From 3 to 65,536 corners.
        points: Vec<[f32; 2]>,
    },
}

impl Default for TerrainLayout {
    /// `concrete_slab` everywhere.
    fn default() -> Self {
        Self::new("concrete_slab")
    }
}

impl TerrainLayout {
    /// One profile everywhere.
    #[must_use]
    pub fn new(default_profile: impl Into<String>) -> Self {
        Self {
            default_profile: default_profile.into(),
            zones: Vec::new(),
        }
    }

    /// Adds a rectangle from `min` to `max`, both (x, z) in metres and inclusive.
    #[must_use]
    pub fn with_rect(
        self,
        min: impl Into<Vec2>,
        max: impl Into<Vec2>,
        profile: impl Into<String>,
    ) -> Self {
        let (min, max) = (min.into().into(), max.into().into());
        self.with_shape(ZoneShape::Rect { min, max }, profile.into())
    }

    /// Adds a disc. Its centre is (x, z), and both are in metres.
    #[must_use]
    pub fn with_circle(
        self,
        center: impl Into<Vec2>,
        radius: f32,
        profile: impl Into<String>,
    ) -> Self {
        let center = center.into().into();
        self.with_shape(ZoneShape::Circle { center, radius }, profile.into())
    }

    /// Adds a polygon of at least three (x, z) corners, in metres.
    #[must_use]
    pub fn with_polygon(
        self,
        points: impl IntoIterator<Item = impl Into<Vec2>>,
        profile: impl Into<String>,
    ) -> Self {
        let points = points
            .into_iter()
            .map(|point| point.into().into())
            .collect();
        self.with_shape(ZoneShape::Polygon { points }, profile.into())
    }

    /// Adds a zone taken from another layout.
    #[must_use]
    pub fn with_zone(mut self, zone: Zone) -> Self {
        self.zones.push(zone);
        self
    }

    /// The id of the profile outside every zone.
    #[must_use]
    pub fn default_profile(&self) -> &str {
        &self.default_profile
    }

    /// The zones, in the order in which they were added.
    #[must_use]
    pub fn zones(&self) -> &[Zone] {
        &self.zones
    }

    fn with_shape(self, shape: ZoneShape, profile: String) -> Self {
        self.with_zone(Zone { shape, profile })
    }
}

impl Zone {
    /// Its outline.
    #[must_use]
    pub fn shape(&self) -> &ZoneShape {
        &self.shape
    }

    /// The id of its profile.
    #[must_use]
    pub fn profile(&self) -> &str {
        &self.profile
    }
}

impl ZoneShape {
    /// Checks the shape, adds it to `hash` and gives the corners of its bounding box.
    fn survey(&self, hash: &mut Hasher) -> Result<[Vec2; 2], TerrainError> {
        match *self {
            Self::Rect { min, max } => {
                check_place(min.into())?;
                check("zone max x", max[0], min[0]..=f32::MAX)?;
                check("zone max z", max[1], min[1]..=f32::MAX)?;
                *hash = hash.word(0u8).floats(&min).floats(&max);
                Ok([min.into(), max.into()])
            }
            Self::Circle { center, radius } => {
                check_place(center.into())?;
                check("zone radius", radius, NOT_NEGATIVE)?;
                *hash = hash.word(1u8).floats(&center).floats(&[radius]);
                Ok([Vec2::from(center) - radius, Vec2::from(center) + radius])
            }
            Self::Polygon { ref points } => {
                check_count("number of polygon corners", points.len(), 3..=65_536)?;
                *hash = hash.word(points.len() as u64).floats(points.as_flattened());
                points
                    .iter()
                    .try_fold([Vec2::MAX, Vec2::MIN], |[min, max], &point| {
                        check_place(point.into())?;
                        Ok([min.min(point.into()), max.max(point.into())])
                    })
            }
        }
    }

    fn contains(&self, place: Vec2) -> bool {
        let offset = |point: [f32; 2]| Vec2::from(point).as_dvec2() - place.as_dvec2();
        match *self {
            Self::Rect { min, max } => {
                place.cmpge(min.into()).all() && place.cmple(max.into()).all()
            }
            Self::Circle { center, radius } => {
                offset(center).length_squared() <= f64::from(radius) * f64::from(radius)
            }
            Self::Polygon { ref points } => {
                let edges = points.iter().zip(points.iter().cycle().skip(1));
                edges.fold(false, |inside, (&from, &to)| {
                    let (from, to) = (offset(from), offset(to));
                    let straddles = (from.y > 0.0) != (to.y > 0.0);
                    inside != (straddles && (from.perp_dot(to) > 0.0) == (to.y > 0.0))
                })
            }
        }
    }
}
