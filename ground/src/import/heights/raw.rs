//! Files without a header: RAW and SRTM.

use alloc::format;
use alloc::vec::Vec;

use glam::{DAffine2, DVec2, UVec2};

use super::error::{HeightFileError, needs, unusable};
use super::map::system::{Ellipsoid, MapSystem};
use super::map::units::Unit;
use super::metadata::{Band, Metadata};
use super::options::{ByteOrder, HeightFileOptions};
use super::raster::{Raster, VOID};
use crate::field::sample_count;

/// Tiles of 3 and 1 arc-seconds, and the narrower ones of high latitudes.
const TILES: [[u32; 2]; 4] = [[1201, 1201], [3601, 3601], [601, 1201], [1801, 3601]];

/// Samples of 16 bits, unless the size shows that they have 8, or are floats.
pub(super) fn read(bytes: &[u8], options: HeightFileOptions) -> Result<Raster, HeightFileError> {
    let size = size_or_square(bytes, 2, options)?;
    if sample_count(size)? == bytes.len() {
        Ok(picture(
            size,
            bytes.iter().map(|&value| value.into()).collect(),
        ))
    } else if 4 * sample_count(size)? == bytes.len() {
        read_floats(bytes, options)
    } else {
        let decode = match options.byte_order() {
            ByteOrder::Little => u16::from_le_bytes,
            ByteOrder::Big => u16::from_be_bytes,
        };
        let samples = samples("RAW", bytes, size)?.iter();
        Ok(picture(
            size,
            samples.map(|&pair| decode(pair).into()).collect(),
        ))
    }
}

pub(super) fn read_floats(
    bytes: &[u8],
    options: HeightFileOptions,
) -> Result<Raster, HeightFileError> {
    let size = size_or_square(bytes, 4, options)?;
    let decode = match options.byte_order() {
        ByteOrder::Little => f32::from_le_bytes,
        ByteOrder::Big => f32::from_be_bytes,
    };
    let values = samples("RAW", bytes, size)?
        .iter()
        .map(|&word| decode(word));
    // Whole numbers, and floats in the other byte order, read as absurdly small or large ones.
    let is_absurd =
        |value: &f32| *value != 0.0 && (value.abs() < 1e-30 || (1e12..1e30).contains(&value.abs()));
    if 4 * values.clone().filter(is_absurd).count() > values.len() {
        return Err(unusable(
            "RAW",
            "its samples are not 32-bit floats in this byte order; check its size and its byte order",
        ));
    }
    Ok(picture(
        size,
        values
            .map(|value| Band::default().height(value.into()))
            .collect(),
    ))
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
    let mut metadata = Metadata::default();
    let step = DVec2::new(1.0, -1.0) / (size.as_dvec2() - 1.0);
    metadata.transform = south_west(name)
        .map(|corner| DAffine2::from_cols(step.with_y(0.0), step.with_x(0.0), corner + DVec2::Y));
    metadata.reference.map = Some(MapSystem::DEGREES);
    metadata.band.unit = Unit::Of(1.0);
    metadata.band.no_data = Some(VOID);
    let values = samples("SRTM", bytes, size)?
        .iter()
        .map(|&pair| i16::from_be_bytes(pair));
    Ok(Raster {
        size,
        heights: values
            .map(|value| metadata.band.height(value.into()))
            .collect(),
        metadata,
        is_picture: false,
    })
}

/// A renamed tile is still one degree from north to south. Its cells are taken to be square.
pub(super) fn nameless_hgt_spacing(size: UVec2) -> Option<DVec2> {
    TILES
        .contains(&size.into())
        .then(|| DVec2::splat(Ellipsoid::WGS_84.metres_per_degree(45.0).y / f64::from(size.y - 1)))
}

fn picture(size: UVec2, heights: Vec<f32>) -> Raster {
    Raster {
        size,
        heights,
        metadata: Metadata::default(),
        is_picture: true,
    }
}

fn size_or_square(
    bytes: &[u8],
    width: usize,
    options: HeightFileOptions,
) -> Result<UVec2, HeightFileError> {
    let side = (bytes.len() / width).isqrt();
    let square = (width * side * side == bytes.len()).then(|| UVec2::splat(side as u32));
    let unclear = || needs_size(bytes, &format!("a square of {}-bit samples", 8 * width));
    options.size().or(square).ok_or_else(unclear)
}

fn samples<'a, const WIDTH: usize>(
    format: &'static str,
    bytes: &'a [u8],
    size: UVec2,
) -> Result<&'a [[u8; WIDTH]], HeightFileError> {
    let (needed, found) = (WIDTH * sample_count(size)?, bytes.len());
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
    needs(
        "size",
        format!(
            "{} bytes are not {usual}, so the file is cut short or has another shape",
            bytes.len()
        ),
    )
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
