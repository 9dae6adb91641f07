//! PNG pictures: grey, Terrarium and Mapbox terrain-RGB.

use alloc::vec;
use alloc::vec::Vec;
use std::io::Cursor;

use glam::UVec2;
use png::{BitDepth, Decoder, DecodingError, Reader, Transformations};

use super::colour;
use super::error::{HeightFileError, unusable};
use super::map::units::Unit;
use super::metadata::{Band, Metadata};
use super::options::HeightEncoding;
use super::raster::{Raster, check_decompressed};
use crate::field::{HOLE, sample_count};

pub(super) fn read(
    bytes: &[u8],
    encoding: Option<HeightEncoding>,
    band: Band,
) -> Result<Raster, HeightFileError> {
    let mut reader = open(bytes)?;
    let size = UVec2::from(reader.info().size());
    let (color, depth) = reader.output_color_type();
    let pixels = Pixels {
        channels: color.samples(),
        wide: depth == BitDepth::Sixteen,
        encoding,
        band,
        columns: size.x as usize,
    };
    let mut metadata = Metadata::default();
    metadata.band.unit = colour::unit(encoding);
    if metadata.band.unit != Unit::Unstated && (pixels.channels < 3 || pixels.wide) {
        return Err(unusable("PNG", colour::NEEDS_8_BITS));
    }
    let decompressed = sample_count(size)? as u64 * pixels.stride() as u64;
    check_decompressed(decompressed)?;

    // Memory grows only as rows really arrive, so a header's claim alone costs nothing.
    let interlaced = reader.info().interlaced;
    let mut heights = Vec::new();
    while let Some(row) = reader.next_row().map_err(damaged)? {
        if !interlaced {
            pixels.append(row.data(), &mut heights)?;
        }
    }
    if interlaced {
        let mut picture = vec![0; decompressed as usize];
        open(bytes)?.next_frame(&mut picture).map_err(damaged)?;
        pixels.append(&picture, &mut heights)?;
    }
    Ok(Raster {
        size,
        heights,
        metadata,
        is_picture: true,
    })
}

fn open(bytes: &[u8]) -> Result<Reader<Cursor<&[u8]>>, HeightFileError> {
    let mut decoder = Decoder::new(Cursor::new(bytes));
    // Palettes become colours, fewer than 8 bits become 8, and a transparent colour becomes alpha.
    decoder.set_transformations(Transformations::EXPAND);
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    sample_count(decoder.read_header_info().map_err(damaged)?.size().into())?;
    decoder.read_info().map_err(damaged)
}

fn damaged(error: DecodingError) -> HeightFileError {
    match error {
        DecodingError::IoError(_) => unusable("PNG", "it is cut short"),
        other => unusable("PNG", other),
    }
}

struct Pixels {
    channels: usize,
    wide: bool,
    encoding: Option<HeightEncoding>,
    band: Band,
    columns: usize,
}

impl Pixels {
    fn stride(&self) -> usize {
        self.channels << u32::from(self.wide)
    }

    fn append(&self, data: &[u8], heights: &mut Vec<f32>) -> Result<(), HeightFileError> {
        for pixel in data.chunks_exact(self.stride()) {
            let not_grey =
                || colour::not_grey(heights.len() % self.columns, heights.len() / self.columns);
            let height = self.height(pixel).ok_or_else(not_grey)?;
            heights.push(height);
        }
        Ok(())
    }

    /// None if the pixel is coloured and no encoding says what that means.
    fn height(&self, pixel: &[u8]) -> Option<f32> {
        let channel = |at: usize| {
            if self.wide {
                u16::from_be_bytes([pixel[2 * at], pixel[2 * at + 1]])
            } else {
                pixel[at].into()
            }
        };
        if self.channels.is_multiple_of(2) && channel(self.channels - 1) == 0 {
            return Some(HOLE);
        }
        let channels = if self.channels < 3 { [0; 3] } else { [0, 1, 2] }.map(channel);
        let value = colour::value(channels.map(f64::from), self.encoding)?;
        Some(self.band.height(value))
    }
}
