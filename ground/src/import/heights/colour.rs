//! How a colour stands for a height.

use alloc::format;

use super::error::{HeightFileError, needs};
use super::map::units::Unit;
use super::options::HeightEncoding;

pub(super) const NEEDS_8_BITS: &str = "the Terrarium and Mapbox encodings need 8-bit colour";
/// How far the channels of a grey picture may differ.
const GREY_TOLERANCE: f64 = 2.0;

/// None if the pixel is coloured and no encoding says what that means.
pub(super) fn value([red, green, blue]: [f64; 3], encoding: Option<HeightEncoding>) -> Option<f64> {
    let packed = red * 65536.0 + green * 256.0 + blue;
    let differences = [red - green, green - blue, blue - red];
    match encoding {
        Some(HeightEncoding::Terrarium) => Some(packed / 256.0 - 32768.0),
        Some(HeightEncoding::Mapbox) => Some(packed / 10.0 - 10000.0),
        None if differences.iter().any(|by| by.abs() > GREY_TOLERANCE) => None,
        None | Some(HeightEncoding::Grey) => Some(red),
    }
}

/// The unit that an encoding implies. Those that have one need 8-bit colour.
pub(super) fn unit(encoding: Option<HeightEncoding>) -> Unit {
    match encoding {
        None | Some(HeightEncoding::Grey) => Unit::Unstated,
        Some(HeightEncoding::Terrarium | HeightEncoding::Mapbox) => Unit::Of(1.0),
    }
}

pub(super) fn not_grey(column: usize, row: usize) -> HeightFileError {
    needs(
        "encoding",
        format!(
            "the pixel at column {column}, row {row} is not grey, so the picture may be grey, terrarium or mapbox"
        ),
    )
}
