//! Coordinate systems, as far as they bear on the size of a cell.

use glam::DVec2;

use super::units::{Unit, letters};

/// What a file says of its coordinates and heights.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Reference {
    pub map: Option<MapSystem>,
    pub height_unit: Unit,
    /// Whether values grow downwards.
    pub is_depth: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct MapSystem {
    pub projection: Projection,
    pub unit: Unit,
    pub body: Ellipsoid,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Projection {
    /// None: the coordinates are longitude and latitude.
    Geographic,
    /// Mercator's formula for a sphere, applied to an ellipsoid.
    WebMercator,
    Mercator(Cylinder),
    Equirectangular(Cylinder),
    /// Any other. They are made for a region in which a metre on the map is close to one on the ground.
    Regional,
}

/// The parameters of a projection on which scale depends on latitude alone.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Cylinder {
    /// The latitude in degrees at which the map has `scale`.
    pub parallel: f64,
    pub scale: f64,
    /// The map's north at the equator, in metres.
    pub false_northing: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Ellipsoid {
    /// At the equator, in metres.
    pub radius: f64,
    eccentricity_squared: f64,
}

impl MapSystem {
    pub const DEGREES: Self = Self::on_earth(Projection::Geographic, Unit::Of(1.0));
    pub const WEB_MERCATOR: Self = Self::on_earth(Projection::WebMercator, Unit::Of(1.0));
    pub const UNKNOWN: Self = Self::on_earth(Projection::Regional, Unit::Unknown);

    pub const fn on_earth(projection: Projection, unit: Unit) -> Self {
        Self {
            projection,
            unit,
            body: Ellipsoid::WGS_84,
        }
    }

    /// The metres on the ground in one unit east and one north, at a place whose north is `north`.
    /// None if the unit is not known, or the place is beyond a pole.
    pub fn ground_scale(&self, north: f64) -> Option<DVec2> {
        let unit = self.unit.or(Unit::Of(1.0)).size()?;
        // Some spellings of Web Mercator name the formula's sphere in place of the Earth.
        let is_web = self.projection == Projection::WebMercator
            && self.body.radius == Ellipsoid::WGS_84.radius;
        let body = if is_web { Ellipsoid::WGS_84 } else { self.body };
        let (latitude, map_per_radian) = match self.projection {
            Projection::Regional => return Some(DVec2::splat(unit)),
            Projection::Geographic => {
                let latitude = north * unit;
                return (latitude.abs() < 90.0).then(|| body.metres_per_degree(latitude) * unit);
            }
            Projection::WebMercator => {
                let latitude = libm::atan(libm::sinh(north * unit / body.radius));
                let stretch = DVec2::new(1.0, 1.0 / libm::cos(latitude));
                (latitude, body.radius * stretch)
            }
            Projection::Mercator(cylinder) => {
                let radius = cylinder.scale * body.radii(cylinder.parallel.to_radians()).x;
                let latitude = body.latitude((north * unit - cylinder.false_northing) / radius);
                let radii = body.radii(latitude);
                (latitude, radii * (radius / radii.x))
            }
            Projection::Equirectangular(cylinder) => {
                let latitude = (north * unit - cylinder.false_northing) / body.radius;
                let squeeze = DVec2::new(libm::cos(cylinder.parallel.to_radians()), 1.0);
                (latitude, body.radius * squeeze)
            }
        };
        let scale = body.radii(latitude) / map_per_radian * unit;
        (latitude.abs() < core::f64::consts::FRAC_PI_2 && scale.is_finite()).then_some(scale)
    }
}

impl Cylinder {
    /// True to scale at the equator, where north is 0.
    pub const PLAIN: Self = Self {
        parallel: 0.0,
        scale: 1.0,
        false_northing: 0.0,
    };
}

impl Projection {
    /// Whether the name of a system or of a method is one of Web Mercator's many.
    pub fn is_web_mercator(name: &str) -> bool {
        let name = letters(name);
        let spellings = [
            "webmercator",
            "pseudomercator",
            "mercatorauxiliarysphere",
            "popularvisuali",
            "googlemercator",
            "globalmercator",
        ];
        spellings.iter().any(|spelling| name.contains(spelling))
    }

    /// Before Web Mercator had a method of its own, it was plain Mercator on a sphere of WGS 84's radius.
    pub fn mercator(cylinder: Cylinder, body: Ellipsoid) -> Self {
        if cylinder == Cylinder::PLAIN
            && Some(body) == Ellipsoid::new(Ellipsoid::WGS_84.radius, 0.0)
        {
            Self::WebMercator
        } else {
            Self::Mercator(cylinder)
        }
    }

    /// Writers of planetary maps disagree on what a latitude of origin means here. Those that give
    /// one have centred the map on it, so that it is true to scale.
    pub fn equirectangular(cylinder: Cylinder, origin_latitude: f64) -> Self {
        if origin_latitude == 0.0 {
            Self::Equirectangular(cylinder)
        } else {
            Self::Regional
        }
    }
}

impl Ellipsoid {
    pub const WGS_84: Self = Self {
        radius: 6_378_137.0,
        eccentricity_squared: 6.694_379_990_14e-3,
    };

    /// An inverse flattening of 0 stands for a sphere.
    pub fn new(radius: f64, inverse_flattening: f64) -> Option<Self> {
        let flattening = if inverse_flattening == 0.0 {
            0.0
        } else {
            1.0 / inverse_flattening
        };
        (radius > 0.0 && radius.is_finite() && (0.0..1.0).contains(&flattening)).then_some(Self {
            radius,
            eccentricity_squared: flattening * (2.0 - flattening),
        })
    }

    /// The length of a degree of longitude and of latitude.
    pub fn metres_per_degree(self, latitude: f64) -> DVec2 {
        self.radii(latitude.to_radians()).map(f64::to_radians)
    }

    /// The radius of the parallel, and that of the meridian's curve, at a latitude in radians.
    fn radii(self, latitude: f64) -> DVec2 {
        let (sin, cos) = libm::sincos(latitude);
        let squash = 1.0 - self.eccentricity_squared * sin * sin;
        let across = self.radius / libm::sqrt(squash);
        DVec2::new(
            across * cos,
            across * (1.0 - self.eccentricity_squared) / squash,
        )
    }

    /// The latitude that has this isometric latitude. On the Earth each round gains two digits.
    fn latitude(self, isometric: f64) -> f64 {
        let eccentricity = libm::sqrt(self.eccentricity_squared);
        let sin = (0..8).fold(0.0, |sin, _| {
            libm::tanh(isometric + eccentricity * libm::atanh(eccentricity * sin))
        });
        libm::asin(sin)
    }
}
