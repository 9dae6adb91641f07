//! Which profile lies where.

pub(crate) mod shape;
mod tree;
pub(crate) mod zoning;

use alloc::string::String;
use alloc::vec::Vec;

use glam::Vec2;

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
    /// A polygon of either winding, filled by the even-odd rule, with its edges.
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

    pub(crate) fn has_polygons(&self) -> bool {
        let is_polygon = |zone: &Zone| matches!(zone.shape, ZoneShape::Polygon { .. });
        self.zones.iter().any(is_polygon)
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
