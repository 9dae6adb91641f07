//! A coordinate system as text, as in a `.prj` file.

use super::system::{Ellipsoid, MapSystem, Projection, Reference};
use super::units::{SURVEY_FOOT, Unit, letters};
use super::{epsg, wkt};

/// What ArcGIS writes for data that has no system.
const ESRI_UNKNOWN: &str = "{B286C06B-0879-11D2-AACA-00C04FA33C20}";

/// Reads well-known text, `EPSG:CODE`, or ArcInfo's lines. None if it is none of them.
pub(crate) fn read(text: &str) -> Option<Reference> {
    let text = text.trim();
    match letters(text).strip_prefix("epsg").map(str::parse) {
        Some(Ok(code)) => epsg::reference(code),
        _ if text.eq_ignore_ascii_case(ESRI_UNKNOWN) => Some(Reference::default()),
        _ => wkt::read(text).or_else(|| arc_info(text)),
    }
}

/// Lines such as `Projection STATEPLANE`, `Units FEET` and `Zunits NO`.
fn arc_info(text: &str) -> Option<Reference> {
    let value = |key: &str| {
        text.split(['\n', '\r']).find_map(|line| {
            let mut words = line.split_whitespace();
            words.next().filter(|word| word.eq_ignore_ascii_case(key))?;
            words.next().map(str::to_ascii_lowercase)
        })
    };
    // Its foot is the survey foot, and a number is how many of the unit make a metre.
    let length = |name: &str| match (name, name.parse::<f64>()) {
        ("no", _) => Unit::Unstated,
        ("feet", _) => Unit::Of(SURVEY_FOOT),
        (_, Ok(per_metre)) => Unit::sized(1.0 / per_metre),
        _ => Unit::of_length_name(name),
    };
    let (projection, unit) = match (&*value("projection")?, &*value("units").unwrap_or_default()) {
        ("geographic", "dd" | "") => (Projection::Geographic, Unit::Of(1.0)),
        ("geographic", "dm") => (Projection::Geographic, Unit::of_angle_code(9103)),
        ("geographic", "ds") => (Projection::Geographic, Unit::of_angle_code(9104)),
        ("geographic", "radians") => (Projection::Geographic, Unit::of_radians(1.0)),
        // Mercator's scale depends on parameters that are not read.
        ("geographic" | "mercator", _) => (Projection::Regional, Unit::Unknown),
        (name, unit) if Projection::is_web_mercator(name) => {
            (Projection::WebMercator, length(unit))
        }
        (_, unit) => (Projection::Regional, length(unit)),
    };
    Some(Reference {
        map: Some(MapSystem {
            projection,
            unit,
            body: Ellipsoid::WGS_84,
        }),
        height_unit: length(&value("zunits").unwrap_or_default()),
        is_depth: false,
    })
}
