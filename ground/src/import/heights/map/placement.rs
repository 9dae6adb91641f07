//! Where a file lies on a map, and how large its cells are on the ground.

use glam::{DAffine2, DVec2, UVec2};

use super::system::{MapSystem, Projection};
use super::units::{FOOT, Unit};

/// The unit of a file's map coordinates.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum MapUnit {
    /// Metres east and north.
    Metres,
    /// Feet east and north, of any kind.
    Feet,
    /// Longitude and latitude.
    Degrees,
    /// Web Mercator (EPSG:3857), whose unit is a metre only at the equator.
    WebMercator,
    /// Another unit whose size the file gives, such as the yard or the grad.
    Other,
    /// The file names a unit or a system that is not known.
    Unknown,
}

/// Where a file lies on its map. It is kept out of the field, where an `f32` would be too coarse.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct MapPlacement {
    /// The map's (east, north) at the first sample, which is the centre of the first pixel.
    pub origin: DVec2,
    /// What one column adds to east, and one row to north. The second is negative when north is up.
    pub step: DVec2,
    /// What one row adds to east, and one column to north. It is zero unless the map is rotated.
    pub cross_step: DVec2,
    /// The unit of all three.
    pub unit: MapUnit,
    /// Whether the file or the options state the unit. If not, it is judged from the coordinates.
    pub is_unit_stated: bool,
}

/// A raster on its map.
pub(crate) struct MapGrid {
    /// From a sample's column and row to the map.
    transform: DAffine2,
    size: UVec2,
    system: MapSystem,
    is_unit_stated: bool,
}

impl MapGrid {
    /// `chosen` is the user's unit, which wins over the file's.
    pub fn new(
        transform: DAffine2,
        size: UVec2,
        stated: Option<MapSystem>,
        chosen: Option<MapUnit>,
    ) -> Self {
        let mut system = stated.unwrap_or_else(|| guess(transform, size));
        // The file knows better which foot it is in.
        if let Some(unit) = chosen.filter(|&unit| unit != unit_of(system)) {
            (system.projection, system.unit) = match unit {
                MapUnit::Metres => (Projection::Regional, Unit::Of(1.0)),
                MapUnit::Feet => (Projection::Regional, Unit::Of(FOOT)),
                MapUnit::Degrees => (Projection::Geographic, Unit::Of(1.0)),
                MapUnit::WebMercator => (Projection::WebMercator, Unit::Of(1.0)),
                MapUnit::Other | MapUnit::Unknown => (system.projection, Unit::Unknown),
            };
        }
        Self {
            transform,
            size,
            system,
            is_unit_stated: chosen.is_some() || system.unit != Unit::Unstated,
        }
    }

    pub fn placement(&self) -> MapPlacement {
        let (column, row) = (self.transform.x_axis, self.transform.y_axis);
        MapPlacement {
            origin: self.transform.translation,
            step: DVec2::new(column.x, row.y),
            cross_step: DVec2::new(row.x, column.y),
            unit: unit_of(self.system),
            is_unit_stated: self.is_unit_stated,
        }
    }

    /// The metres on the ground between columns and between rows, at the middle.
    pub fn spacing(&self) -> Option<DVec2> {
        let [column, row] = self.axes(self.ground_scale()?);
        Some(DVec2::new(column.length(), row.length()))
    }

    /// Whether rows and columns are more than half a degree from square, on the map and on the ground.
    pub fn is_sheared(&self) -> bool {
        [Some(DVec2::ONE), self.ground_scale()]
            .into_iter()
            .flatten()
            .all(|scale| {
                let [column, row] = self.axes(scale);
                column.dot(row).abs() > 0.01 * column.length() * row.length()
            })
    }

    /// Whether heights with no unit can be taken for metres. On a map in feet, either is common.
    pub fn suggests_metres(&self) -> bool {
        self.system.projection == Projection::Geographic
            || matches!(unit_of(self.system), MapUnit::Metres | MapUnit::WebMercator)
    }

    fn ground_scale(&self) -> Option<DVec2> {
        let middle = self
            .transform
            .transform_point2((self.size.as_dvec2() - 1.0) / 2.0);
        self.system.ground_scale(middle.y)
    }

    fn axes(&self, scale: DVec2) -> [DVec2; 2] {
        [self.transform.x_axis * scale, self.transform.y_axis * scale]
    }
}

/// A transform from the outer corner of the first pixel, as one from its centre.
pub(crate) fn centred(mut transform: DAffine2) -> DAffine2 {
    transform.translation += (transform.x_axis + transform.y_axis) / 2.0;
    transform
}

/// Whether a transform places anything.
pub(crate) fn is_usable(transform: &DAffine2) -> bool {
    transform.is_finite() && transform.matrix2.determinant() != 0.0
}

fn unit_of(system: MapSystem) -> MapUnit {
    match (system.projection, system.unit.or(Unit::Of(1.0)).size()) {
        (_, None) => MapUnit::Unknown,
        (Projection::Geographic, Some(1.0)) => MapUnit::Degrees,
        (Projection::Geographic, _) => MapUnit::Other,
        (Projection::WebMercator, Some(1.0)) => MapUnit::WebMercator,
        (_, Some(1.0)) => MapUnit::Metres,
        (_, Some(0.304..0.305)) => MapUnit::Feet,
        _ => MapUnit::Other,
    }
}

/// For a file that names no system. Small cells that fit on the globe are taken for degrees, unless
/// the map starts at (0, 0), as a local survey does.
fn guess(transform: DAffine2, size: UVec2) -> MapSystem {
    let (origin, far) = (
        transform.translation,
        transform.transform_point2(size.as_dvec2() - 1.0),
    );
    let cell = transform
        .x_axis
        .abs()
        .max(transform.y_axis.abs())
        .max_element();
    let on_globe = origin
        .abs()
        .max(far.abs())
        .cmple(DVec2::new(360.5, 90.5))
        .all();
    let is_local = origin.min(far).abs().max_element() <= cell;
    let projection = if on_globe && cell < if is_local { 0.001 } else { 0.1 } {
        Projection::Geographic
    } else {
        Projection::Regional
    };
    MapSystem::on_earth(projection, Unit::Unstated)
}
