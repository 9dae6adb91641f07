//! PNG pictures: grey, Terrarium and Mapbox terrain-RGB.

use alloc::vec::Vec;
use alloc::{format, vec};
use std::io::Cursor;

use glam::UVec2;
use png::{BitDepth, Decoder, DecodingError, Reader, Transformations};

use super::error::{HeightFileError, unusable};
use super::options::HeightEncoding;
use super::raster::{Raster, check_decompressed};
use crate::field::{HOLE, sample_count};

/// How far the channels of a grey picture may differ.
const GREY_TOLERANCE: u16 = 2;

pub(super) fn read(
    bytes: &[u8],
    encoding: Option<HeightEncoding>,
) -> Result<Raster, HeightFileError> {
    let mut reader = open(bytes)?;
    let size = UVec2::from(reader.info().size());
    let (color, depth) = reader.output_color_type();
    let pixels = Pixels {
        channels: color.samples(),
        wide: depth == BitDepth::Sixteen,
        encoding,
        columns: size.x as usize,
    };
    let in_metres = encoding.is_some_and(|encoding| encoding != HeightEncoding::Grey);
    if in_metres && (pixels.channels < 3 || pixels.wide) {
        return Err(unusable(
            "PNG",
            "the Terrarium and Mapbox encodings need 8-bit colour",
        ));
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
        placement: None,
        metres_per_value: in_metres.then_some(1.0),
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
    columns: usize,
}

impl Pixels {
    fn stride(&self) -> usize {
        self.channels << u32::from(self.wide)
    }

    fn append(&self, data: &[u8], heights: &mut Vec<f32>) -> Result<(), HeightFileError> {
        for pixel in data.chunks_exact(self.stride()) {
            let height = self.height(pixel).ok_or_else(|| HeightFileError::NeedsOption { option: "encoding",
reason: format!("the pixel at column {}, row {} is not grey, so the picture may be grey, terrarium or mapbox", heights.len() % self.columns, heights.len() / self.columns) })?;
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
        let [red, green, blue] = if self.channels < 3 { [0; 3] } else { [0, 1, 2] }.map(channel);
        let packed = f64::from(red) * 65536.0 + f64::from(green) * 256.0 + f64::from(blue);
        match self.encoding {
            Some(HeightEncoding::Terrarium) => Some((packed / 256.0 - 32768.0) as f32),
            Some(HeightEncoding::Mapbox) => Some((packed / 10.0 - 10000.0) as f32),
            None if red.max(green).max(blue) - red.min(green).min(blue) > GREY_TOLERANCE => None,
            None | Some(HeightEncoding::Grey) => Some(red.into()),
        }
    }
}
