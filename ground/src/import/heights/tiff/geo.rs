//! GeoTIFF's keys and GDAL's tags: where a picture lies, and what its numbers mean.

use alloc::string::String;
use alloc::vec::Vec;

use glam::DAffine2;
use tiff::tags::Tag;

use super::directory::Tiff;
use crate::import::heights::map::placement::{centred, is_usable};
use crate::import::heights::map::system::{Cylinder, Ellipsoid, MapSystem, Projection, Reference};
use crate::import::heights::map::units::Unit;
use crate::import::heights::map::{epsg, prj};
use crate::import::heights::metadata::{Band, Metadata};
use crate::import::heights::xml;

const GDAL_METADATA: Tag = Tag::Unknown(42112);

// The keys, and the values of them that matter here.
const MODEL: u16 = 1024;
const PROJECTED: u16 = 1;
const GEOGRAPHIC: u16 = 2;
const RASTER_TYPE: u16 = 1025;
const PIXEL_IS_POINT: u16 = 2;
const CITATIONS: [u16; 2] = [3073, 1026];
const GEOGRAPHIC_SYSTEM: u16 = 2048;
const AXIS_UNIT: u16 = 2052;
const ANGULAR_UNIT: u16 = 2054;
const ANGULAR_UNIT_SIZE: u16 = 2055;
const SEMI_MAJOR_AXIS: u16 = 2057;
const SEMI_MINOR_AXIS: u16 = 2058;
const INVERSE_FLATTENING: u16 = 2059;
const PROJECTED_SYSTEM: u16 = 3072;
const CONVERSION: u16 = 3074;
const PSEUDO_MERCATOR: u16 = 3856;
const METHOD: u16 = 3075;
const MERCATOR: u16 = 7;
const EQUIRECTANGULAR: u16 = 17;
const LINEAR_UNIT: u16 = 3076;
const LINEAR_UNIT_SIZE: u16 = 3077;
const STANDARD_PARALLEL: u16 = 3078;
const ORIGIN_LATITUDE: u16 = 3081;
const FALSE_NORTHING: u16 = 3083;
const CENTRE_LATITUDE: u16 = 3089;
const SCALE_AT_ORIGIN: u16 = 3092;
const VERTICAL_SYSTEM: u16 = 4096;
const VERTICAL_UNIT: u16 = 4099;
const USER_DEFINED: u16 = 32767;

pub(super) fn read(tiff: &mut Tiff<'_>) -> Result<Metadata, String> {
    let keys = Keys {
        entries: tiff.wholes(Tag::GeoKeyDirectoryTag),
        doubles: tiff.doubles(Tag::GeoDoubleParamsTag),
        text: tiff.raw(Tag::GeoAsciiParamsTag),
    };
    let [scale, tie, matrix] = [
        Tag::ModelPixelScaleTag,
        Tag::ModelTiepointTag,
        Tag::ModelTransformationTag,
    ]
    .map(|tag| tiff.doubles(tag));
    let transform = match (&scale[..], &tie[..], &matrix[..]) {
        (&[x, y, ..], &[column, row, _, east, north, ..], _) => {
            Some([x, 0.0, 0.0, -y, east - column * x, north + row * y])
        }
        (_, _, &[a, b, _, east, c, d, _, north, ..]) => Some([a, c, b, d, east, north]),
        (&[x, y, ..], ..) => Some([x, 0.0, 0.0, -y, 0.0, 0.0]),
        _ => None,
    };
    let transform = transform.map(|numbers| match keys.code(RASTER_TYPE) {
        Some(PIXEL_IS_POINT) => DAffine2::from_cols_array(&numbers),
        _ => centred(DAffine2::from_cols_array(&numbers)),
    });

    let mut band = band(tiff)?;
    // With a vertical system, GDAL keeps the scale and the offset on the third axis.
    if let (&[_, _, z], &[_, _, stored, _, _, height, ..]) = (&scale[..], &tie[..])
        && keys
            .short(VERTICAL_SYSTEM)
            .or(keys.short(VERTICAL_UNIT))
            .is_some()
        && band.scale.or(band.offset).is_none()
        && z.is_normal()
        && (z, height) != (1.0, stored)
    {
        (band.scale, band.offset) = (Some(z), Some(height - stored * z));
    }
    Ok(Metadata {
        transform: transform.filter(is_usable),
        reference: keys.reference(),
        band,
    })
}

fn band(tiff: &mut Tiff<'_>) -> Result<Band, String> {
    let mut band = Band::default();
    band.set("no-data value", &tiff.text(Tag::GdalNodata))?;
    let text = tiff.text(GDAL_METADATA);
    // Only an item with a role changes what the numbers mean.
    if text.contains("role") {
        for item in xml::parse(text.trim())?.root_element().children() {
            if let (Some("0"), Some(role)) = (item.attribute("sample"), item.attribute("role")) {
                band.set(role, item.text().unwrap_or_default())?;
            }
        }
    }
    Ok(band)
}

struct Keys {
    /// A header, then for each key its number, the tag that holds it, a count, and a value or a place.
    entries: Vec<u16>,
    doubles: Vec<f64>,
    text: Vec<u8>,
}

impl Keys {
    /// A key for one thing wins over a code for the whole system, which wins over a citation.
    fn reference(&self) -> Reference {
        let citations = CITATIONS.map(|key| self.text(key));
        let cited = citations
            .iter()
            .find_map(|text| prj::read(text.split_once("ESRI PE String =")?.1));
        let cited = cited.unwrap_or_default();
        let vertical = match self.code(VERTICAL_SYSTEM) {
            // GeoTIFF 1.0's own codes name an ellipsoid or a datum, and no unit.
            None | Some(5001..=5033 | 5101..=5106) => cited,
            Some(code) => epsg::reference(code.into()).unwrap_or(Reference {
                height_unit: Unit::Unknown,
                ..cited
            }),
        };
        let height_unit = self
            .code(VERTICAL_UNIT)
            .map_or(Unit::Unstated, Unit::of_length_code);
        let is_projected = [PROJECTED_SYSTEM, METHOD, LINEAR_UNIT]
            .iter()
            .any(|&key| self.short(key).is_some());
        let map = match (self.code(MODEL), cited.map) {
            (Some(GEOGRAPHIC), _) => Some(self.geographic(cited.map)),
            (None, Some(cited)) if cited.projection == Projection::Geographic => Some(cited),
            (Some(PROJECTED), _) | (_, Some(_)) => Some(self.projected(cited.map, &citations)),
            _ if is_projected => Some(self.projected(None, &citations)),
            _ => self.system(GEOGRAPHIC_SYSTEM),
        };
        Reference {
            map,
            height_unit: height_unit.or(vertical.height_unit),
            is_depth: vertical.is_depth,
        }
    }

    fn geographic(&self, cited: Option<MapSystem>) -> MapSystem {
        let base = self.system(GEOGRAPHIC_SYSTEM).or(cited);
        let base = base
            .filter(|system| system.projection == Projection::Geographic)
            .unwrap_or(MapSystem::DEGREES);
        let sized = self.double(ANGULAR_UNIT_SIZE).map(Unit::of_radians);
        MapSystem {
            projection: Projection::Geographic,
            unit: self
                .code(ANGULAR_UNIT)
                .map(Unit::of_angle_code)
                .or(sized)
                .unwrap_or(base.unit),
            body: self.ellipsoid().unwrap_or(base.body),
        }
    }

    fn projected(&self, cited: Option<MapSystem>, citations: &[String]) -> MapSystem {
        let base = self.system(PROJECTED_SYSTEM).or(cited);
        let is_web_mercator = self.code(CONVERSION) == Some(PSEUDO_MERCATOR)
            || base.is_none()
                && citations
                    .iter()
                    .any(|text| Projection::is_web_mercator(text));
        // GDAL and ERDAS name a unit in a citation, as `LUnits = foot` and `Units = feet`.
        let named = citations
            .iter()
            .find_map(|text| text.split_once("Units =")?.1.split(['|', '\n']).next());
        let implied = match (base, self.code(PROJECTED_SYSTEM), self.short(LINEAR_UNIT)) {
            (Some(system), ..) => system.unit,
            _ if is_web_mercator => Unit::Of(1.0),
            (_, Some(_), _) | (.., Some(USER_DEFINED)) => Unit::Unknown,
            _ => Unit::Unstated,
        };
        let named = named.filter(|_| base.is_none()).map(Unit::of_length_name);
        let sized = self.double(LINEAR_UNIT_SIZE).map(Unit::sized);
        let unit = self
            .code(LINEAR_UNIT)
            .map(Unit::of_length_code)
            .or(sized)
            .or(named)
            .unwrap_or(implied);

        let body = base.map_or_else(|| self.geographic(None).body, |system| system.body);
        let origin = self
            .double(ORIGIN_LATITUDE)
            .or(self.double(CENTRE_LATITUDE))
            .unwrap_or(0.0);
        let cylinder = Cylinder {
            parallel: self.double(STANDARD_PARALLEL).unwrap_or(origin),
            scale: self.double(SCALE_AT_ORIGIN).unwrap_or(1.0),
            false_northing: self.double(FALSE_NORTHING).unwrap_or(0.0) * unit.size().unwrap_or(1.0),
        };
        let projection = match (base, self.code(METHOD)) {
            _ if is_web_mercator => Projection::WebMercator,
            (Some(system), _) if system.projection != Projection::Geographic => system.projection,
            (_, Some(MERCATOR)) => Projection::mercator(cylinder, body),
            (_, Some(EQUIRECTANGULAR)) => Projection::equirectangular(cylinder, origin),
            _ => Projection::Regional,
        };
        MapSystem {
            projection,
            unit,
            body,
        }
    }

    fn ellipsoid(&self) -> Option<Ellipsoid> {
        let major = self.double(SEMI_MAJOR_AXIS)?;
        let from_minor = self
            .double(SEMI_MINOR_AXIS)
            .filter(|&minor| minor != major)
            .map(|minor| major / (major - minor));
        let unit = self
            .code(AXIS_UNIT)
            .and_then(|code| Unit::of_length_code(code).size());
        Ellipsoid::new(
            major * unit.unwrap_or(1.0),
            self.double(INVERSE_FLATTENING)
                .or(from_minor)
                .unwrap_or(0.0),
        )
    }

    fn system(&self, key: u16) -> Option<MapSystem> {
        epsg::reference(self.code(key)?.into())?.map
    }

    /// A key's value, unless that is "undefined" or "user-defined".
    fn code(&self, key: u16) -> Option<u16> {
        self.short(key).filter(|&code| code != USER_DEFINED)
    }

    fn short(&self, key: u16) -> Option<u16> {
        self.entry(key, 0)
            .map(|[_, value]| value)
            .filter(|&value| value != 0)
    }

    fn double(&self, key: u16) -> Option<f64> {
        let [_, place] = self.entry(key, Tag::GeoDoubleParamsTag.to_u16())?;
        self.doubles.get(usize::from(place)).copied()
    }

    fn text(&self, key: u16) -> String {
        let entry = self.entry(key, Tag::GeoAsciiParamsTag.to_u16());
        let [count, place] = entry.unwrap_or_default().map(usize::from);
        let rest = self.text.get(place..).unwrap_or_default();
        String::from_utf8_lossy(&rest[..count.min(rest.len())]).into()
    }

    fn entry(&self, key: u16, tag: u16) -> Option<[u16; 2]> {
        let mut entries = self.entries.as_chunks::<4>().0.iter().skip(1);
        entries
            .find(|entry| entry[..2] == [key, tag])
            .map(|entry| [entry[2], entry[3]])
    }
}
