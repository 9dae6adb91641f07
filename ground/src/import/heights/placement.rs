//! Where a file lies on a map, and how large its cells are on the ground.

use glam::{DVec2, UVec2};

/// The WGS 84 ellipsoid.
const EQUATOR_RADIUS: f64 = 6_378_137.0;
const ECCENTRICITY_SQUARED: f64 = 6.694_379_990_14e-3;
pub(super) const FOOT: f64 = 0.3048;

/// The unit of a file's map coordinates.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum MapUnit {
    /// Metres east and north.
    Metres,
    /// Feet east and north.
    Feet,
    /// Longitude and latitude.
    Degrees,
    /// Web Mercator (EPSG:3857), whose unit is a metre only at the equator.
    WebMercator,
}

/// Where a file lies on its map. It is kept out of the field, where an `f32` would be too coarse.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct MapPlacement {
    /// The map's (east, north) at the first sample, which is the centre of the first pixel.
    pub origin: DVec2,
    /// What one column adds to east, and one row to north. The second is negative when north is up.
    pub step: DVec2,
    /// The unit of both.
    pub unit: MapUnit,
}

impl MapPlacement {
    /// For a file that names no unit. Small cells that fit on the globe are taken for degrees,
    /// unless the map starts at (0, 0), as a local survey does.
    pub(super) fn guess(origin: DVec2, step: DVec2, size: UVec2) -> Self {
        let far = origin + step * (size.as_dvec2() - 1.0);
        let (cell, on_globe) = (
            step.abs().max_element(),
            origin
                .abs()
                .max(far.abs())
                .cmple(DVec2::new(360.5, 90.5))
                .all(),
        );
        let local = origin.min(far).abs().max_element() <= cell;
        let degrees = on_globe && cell < if local { 0.001 } else { 0.1 };
        Self {
            origin,
            step,
            unit: if degrees {
                MapUnit::Degrees
            } else {
                MapUnit::Metres
            },
        }
    }

    /// The metres between samples, at the middle row.
    pub(super) fn spacing(&self, rows: u32) -> DVec2 {
        let north = self.origin.y + self.step.y * f64::from(rows - 1) / 2.0;
        self.step.abs()
            * match self.unit {
                MapUnit::Metres => DVec2::ONE,
                MapUnit::Feet => DVec2::splat(FOOT),
                MapUnit::Degrees => metres_per_degree(north),
                MapUnit::WebMercator => DVec2::splat(1.0 / libm::cosh(north / EQUATOR_RADIUS)),
            }
    }
}

/// The length of a degree of longitude and of latitude.
pub(super) fn metres_per_degree(latitude: f64) -> DVec2 {
    let (sin, cos) = libm::sincos(latitude.to_radians());
    let flattening = 1.0 - ECCENTRICITY_SQUARED * sin * sin;
    let radius = EQUATOR_RADIUS / libm::sqrt(flattening);
    DVec2::new(
        radius * cos,
        radius * (1.0 - ECCENTRICITY_SQUARED) / flattening,
    )
    .map(f64::to_radians)
}
