//! What every reader produces.

use alloc::vec::Vec;

use glam::UVec2;

use super::placement::MapPlacement;
use crate::check::{self, Checked};
use crate::field::HOLE;

/// SRTM's mark for no data, which survives conversion to other formats and types.
pub(super) const VOID: f64 = -32768.0;

pub(super) struct Raster {
    pub size: UVec2,
    pub heights: Vec<f32>,
    pub placement: Option<MapPlacement>,
    pub metres_per_value: Option<f64>,
}

/// A file's value as a sample. No ground is a billion metres high: such values, like the most
/// negative float, are marks for no data.
pub(super) fn sample(value: f64, no_data: bool) -> f32 {
    if no_data || !check::is_coordinate(value as f32) {
        HOLE
    } else {
        value as f32
    }
}

pub(super) fn check_decompressed(bytes: u64) -> Checked {
    check::count(
        "the decompressed size in bytes",
        bytes,
        0..=MAX_DECOMPRESSED,
    )
}

/// The largest field at 4 bytes a sample, which is just over 1 GiB.
const MAX_DECOMPRESSED: u64 = 4 * 16_385 * 16_385;
