//! Files without a header: RAW and SRTM.

use alloc::format;

use glam::{DVec2, UVec2};

use super::error::{HeightFileError, unusable};
use super::options::{ByteOrder, HeightFileOptions};
use super::placement::{MapPlacement, MapUnit, metres_per_degree};
use super::raster::{Raster, VOID, sample};
use crate::field::sample_count;

/// Tiles of 3 and 1 arc-seconds, and the narrower ones of high latitudes.
const TILES: [[u32; 2]; 4] = [[1201, 1201], [3601, 3601], [601, 1201], [1801, 3601]];

pub(super) fn read(bytes: &[u8], options: HeightFileOptions) -> Result<Raster, HeightFileError> {
    let side = (bytes.len() / 2).isqrt();
    let square = (2 * side * side == bytes.len()).then(|| UVec2::splat(side as u32));
    let size = options
        .size()
        .or(square)
        .ok_or_else(|| needs_size(bytes, "a square of 16-bit samples"))?;
    let heights = if sample_count(size)? == bytes.len() {
        bytes.iter().map(|&value| value.into()).collect()
    } else {
        let decode = match options.byte_order() {
            ByteOrder::Little => u16::from_le_bytes,
            ByteOrder::Big => u16::from_be_bytes,
        };
        pairs("RAW", bytes, size)?
            .iter()
            .map(|&pair| decode(pair).into())
            .collect()
    };
    Ok(Raster {
        size,
        heights,
        placement: None,
        metres_per_value: None,
    })
}

pub(super) fn read_hgt(
    name: &str,
    bytes: &[u8],
    size: Option<UVec2>,
) -> Result<Raster, HeightFileError> {
    let tile = TILES
        .map(UVec2::from)
        .into_iter()
        .find(|tile| 2 * tile.element_product() as usize == bytes.len());
    let size = size
        .or(tile)
        .ok_or_else(|| needs_size(bytes, "an SRTM tile of 1201 or 3601 rows"))?;
    let values = pairs("SRTM", bytes, size)?
        .iter()
        .map(|&pair| f64::from(i16::from_be_bytes(pair)));
    let placement = south_west(name).map(|corner| MapPlacement {
        origin: corner + DVec2::Y,
        step: DVec2::new(1.0, -1.0) / (size - 1).as_dvec2(),
        unit: MapUnit::Degrees,
    });
    Ok(Raster {
        size,
        heights: values.map(|value| sample(value, value == VOID)).collect(),
        placement,
        metres_per_value: Some(1.0),
    })
}

/// A renamed tile is still one degree from north to south. Its cells are taken to be square.
pub(super) fn nameless_hgt_spacing(size: UVec2) -> Option<DVec2> {
    TILES
        .contains(&size.into())
        .then(|| DVec2::splat(metres_per_degree(45.0).y / f64::from(size.y - 1)))
}

fn pairs<'a>(
    format: &'static str,
    bytes: &'a [u8],
    size: UVec2,
) -> Result<&'a [[u8; 2]], HeightFileError> {
    let (needed, found) = (2 * sample_count(size)?, bytes.len());
    if needed != found {
        return Err(unusable(
            format,
            format!(
                "{} x {} samples need {needed} bytes, but it has {found}",
                size.x, size.y
            ),
        ));
    }
    Ok(bytes.as_chunks().0)
}

fn needs_size(bytes: &[u8], usual: &str) -> HeightFileError {
    HeightFileError::NeedsOption {
        option: "size",
        reason: format!(
            "{} bytes are not {usual}, so the file is cut short or has another shape",
            bytes.len()
        ),
    }
}

/// The longitude and latitude in a name such as `maps/N44W072.SRTMGL3.hgt`.
fn south_west(name: &str) -> Option<DVec2> {
    let name = name.rsplit(['/', '\\']).next()?.to_ascii_uppercase();
    let angle = |text: &str, [plus, minus]: [char; 2], limit: u8| {
        let (digits, sign) = text
            .strip_prefix(plus)
            .zip(Some(1.0))
            .or(text.strip_prefix(minus).zip(Some(-1.0)))?;
        Some(
            sign * f64::from(
                digits
                    .parse::<u8>()
                    .ok()
                    .filter(|&degrees| degrees <= limit)?,
            ),
        )
    };
    (0..name.len()).find_map(|at| {
        Some(DVec2::new(
            angle(name.get(at + 3..at + 7)?, ['E', 'W'], 180)?,
            angle(name.get(at..at + 3)?, ['N', 'S'], 90)?,
        ))
    })
}
