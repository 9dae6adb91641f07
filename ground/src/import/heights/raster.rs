//! What every reader produces.

use alloc::vec::Vec;

use glam::UVec2;

use super::metadata::Metadata;
use crate::check::{self, Checked};

/// SRTM's mark for no data, which survives conversion to other formats and types.
pub(super) const VOID: f64 = -32768.0;

/// The largest field at 4 bytes a sample, which is just over 1 GiB.
const MAX_DECOMPRESSED: u64 = 4 * 16_385 * 16_385;

pub(super) struct Raster {
    pub size: UVec2,
    pub heights: Vec<f32>,
    /// The file's own, without its sidecars'.
    pub metadata: Metadata,
    /// Whether the numbers are just shades of grey, unless a unit is stated.
    pub is_picture: bool,
}

pub(super) fn check_decompressed(bytes: u64) -> Checked {
    check::count(
        "the decompressed size in bytes",
        bytes,
        0..=MAX_DECOMPRESSED,
    )
}
