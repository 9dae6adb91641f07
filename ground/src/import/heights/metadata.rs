//! What a file, or a file beside it, says of its numbers.

use alloc::format;
use alloc::string::String;

use glam::DAffine2;

use super::map::system::Reference;
use super::map::units::Unit;
use crate::check;
use crate::field::HOLE;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Metadata {
    /// From a sample's column and row to the map.
    pub transform: Option<DAffine2>,
    pub reference: Reference,
    pub band: Band,
}

/// How stored numbers become heights.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Band {
    /// A stored number, before the scale and the offset.
    pub no_data: Option<f64>,
    pub scale: Option<f64>,
    pub offset: Option<f64>,
    pub unit: Unit,
}

impl Metadata {
    /// With what it leaves open taken from `other`.
    pub fn or(self, other: Self) -> Self {
        let (ours, theirs) = (self.reference, other.reference);
        Self {
            transform: self.transform.or(other.transform),
            reference: Reference {
                map: ours.map.or(theirs.map),
                ..if ours.height_unit == Unit::Unstated {
                    theirs
                } else {
                    ours
                }
            },
            band: self.band.or(other.band),
        }
    }
}

impl Band {
    /// With what it leaves open taken from `other`.
    pub fn or(self, other: Self) -> Self {
        Self {
            no_data: self.no_data.or(other.no_data),
            scale: self.scale.or(other.scale),
            offset: self.offset.or(other.offset),
            unit: self.unit.or(other.unit),
        }
    }

    /// Takes in one of GDAL's facts about a band, and passes over those that do not matter here.
    pub fn set(&mut self, name: &str, text: &str) -> Result<(), String> {
        let bad = || {
            format!(
                "its {name} {:?} is not a usable number",
                text.chars().take(40).collect::<String>()
            )
        };
        let finite = || number(text).filter(|value| value.is_finite());
        match name.to_ascii_lowercase().as_str() {
            _ if text.trim().is_empty() => {}
            "nodatavalue" | "no-data value" => self.no_data = Some(number(text).ok_or_else(bad)?),
            "scale" => self.scale = Some(finite().filter(|&scale| scale != 0.0).ok_or_else(bad)?),
            "offset" => self.offset = Some(finite().ok_or_else(bad)?),
            "unittype" => self.unit = Unit::of_length_name(text),
            _ => {}
        }
        Ok(())
    }

    /// No ground is a billion metres high: such values, like the most negative float, are marks for
    /// no data.
    pub fn height(&self, stored: f64) -> f32 {
        let scaled = self.scale.map_or(stored, |scale| stored * scale);
        let height = self.offset.map_or(scaled, |offset| scaled + offset) as f32;
        if self.is_no_data(stored) || !check::is_coordinate(height) {
            HOLE
        } else {
            height
        }
    }

    /// Writers print the mark with more digits in one place than in another.
    pub fn is_no_data(&self, stored: f64) -> bool {
        self.no_data
            .is_some_and(|mark| mark as f32 == stored as f32)
    }
}

/// A number as C prints it in any locale. Windows' `1.#INF` and `nan(ind)` are NaN.
pub(super) fn number(text: &str) -> Option<f64> {
    text.parse().ok().or_else(|| {
        let text = text.trim().replace(',', ".").replace('\u{2212}', "-");
        let digits = text.trim_start_matches('-');
        let is_special = digits.starts_with("1.#") || digits.starts_with("nan(");
        is_special.then_some(f64::NAN).or(text.parse().ok())
    })
}
