//! A height field as the untouched shape of a terrain.

use alloc::sync::Arc;
use core::ops::RangeInclusive;

use glam::Vec2;
use underfoot_ground::HeightField;
use underfoot_terrain::TerrainBase;

/// Lets a [`HeightField`] be dug. Use an `Arc` of one to keep it without a copy.
///
/// ```
/// use underfoot::prelude::*;
///
/// let hill = HeightField::from_fn([33, 33], [1.0, 1.0], |column, _row| column as f32 / 8.0)?;
/// let region = hill.region();
/// let mut terrain = Terrain::builder(region.min, region.max)
///     .base(hill.into_base())
///     .layout(TerrainLayout::new("dirt"))
///     .build()?;
/// assert_eq!(terrain.height_at(16.0, 16.0), Some(2.0));
///
/// terrain.strike(Blow::explosive(16.0, 16.0, 5e6))?;
/// assert!(terrain.height_at(16.0, 16.0) < Some(1.6));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait IntoTerrainBase {
    /// The value for [`TerrainBuilder::base`](underfoot_terrain::TerrainBuilder::base).
    fn into_base(self) -> FieldBase;
}

impl IntoTerrainBase for HeightField {
    fn into_base(self) -> FieldBase {
        FieldBase(Arc::new(self))
    }
}

impl IntoTerrainBase for Arc<HeightField> {
    fn into_base(self) -> FieldBase {
        FieldBase(self)
    }
}

/// A [`HeightField`] as a [`TerrainBase`].
///
/// The terrain samples it at its own vertices. The field's holes are holes, and beyond its edge the
/// heights of the edge carry on. Clones share the field.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct FieldBase(Arc<HeightField>);

impl TerrainBase for FieldBase {
    #[inline]
    fn height(&self, x: f32, z: f32) -> f32 {
        self.0.clamped_height_at(x, z).unwrap_or(f32::NAN)
    }

    fn height_range(&self, min: Vec2, max: Vec2) -> Option<RangeInclusive<f32>> {
        self.0.height_range(min, max)
    }

    fn max_gradient(&self, min: Vec2, max: Vec2) -> Option<f32> {
        self.0.max_gradient(min, max).map(Vec2::length)
    }

    fn is_unbroken(&self) -> bool {
        self.0.hole_count() == 0
    }
}
