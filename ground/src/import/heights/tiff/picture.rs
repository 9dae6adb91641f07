//! The strips or tiles of one directory.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use glam::UVec2;
use tiff::tags::Tag;

use super::codec::{self, Codec};
use super::directory::{Tiff, bad_tiff};
use super::samples::SampleType;
use crate::field::sample_count;
use crate::import::heights::error::HeightFileError;
use crate::import::heights::raster::check_decompressed;

const LERC: u32 = 34887;
/// The version of LERC, and the compression round it.
const LERC_PARAMETERS: Tag = Tag::Unknown(50674);

/// A picture whose claims have been checked against the length of its file.
pub(super) struct Picture<'a> {
    pub size: UVec2,
    pub bands: usize,
    pub sample_type: SampleType,
    /// The size of a strip or tile.
    chunk: UVec2,
    /// The bands in each: one if they are stored apart, or else all.
    samples: usize,
    /// Each one's bytes, band by band and row by row. Empty if it is left out.
    chunks: Vec<&'a [u8]>,
    codec: Codec,
    has_lerc: bool,
}

/// Part of a row, with a list of values for each band that was asked for.
pub(super) struct Run<'a> {
    pub start: UVec2,
    pub bands: &'a [Vec<f64>],
}

enum Chunk<'a> {
    LeftOut,
    Bytes(alloc::borrow::Cow<'a, [u8]>),
    Lerc(lerc_reader::DecodedF64),
}

impl<'a> Picture<'a> {
    pub fn new(tiff: &mut Tiff<'a>) -> Result<Self, HeightFileError> {
        let size = UVec2::from(
            [Tag::ImageWidth, Tag::ImageLength].map(|tag| tiff.whole(tag).unwrap_or(0)),
        );
        let count = sample_count(size)? as u64;
        let compression = tiff.whole(Tag::Compression).unwrap_or(1);
        let codec = match (compression, tiff.wholes::<u32>(LERC_PARAMETERS).get(1)) {
            (LERC, Some(1)) => Codec::Deflate,
            (LERC, Some(2)) => Codec::Zstd,
            (LERC, _) => Codec::Plain,
            _ => Codec::new(compression).map_err(bad_tiff)?,
        };
        let sample_type = SampleType::read(tiff).map_err(bad_tiff)?;
        if compression == LERC && sample_type.is_big_endian && sample_type.bits > 8 {
            // Some versions of libtiff swap the bytes before they compress them, and no tag says so.
            return Err(bad_tiff("LERC in a big-endian file is not read"));
        }
        let bands = tiff
            .whole(Tag::SamplesPerPixel)
            .unwrap_or(1)
            .clamp(1, 65535) as usize;
        let is_planar = tiff.whole(Tag::PlanarConfiguration) == Some(2);
        let samples = if is_planar { 1 } else { bands };
        let pixel_bits = samples as u64 * u64::from(sample_type.bits);
        check_decompressed(count * pixel_bits / 8)?;

        let (chunk, tags) = match [Tag::TileWidth, Tag::TileLength].map(|tag| tiff.whole(tag)) {
            [Some(width), Some(length)] => (
                UVec2::new(width, length),
                [Tag::TileOffsets, Tag::TileByteCounts],
            ),
            _ => {
                let rows = tiff
                    .whole(Tag::RowsPerStrip)
                    .map_or(size.y, |rows| rows.min(size.y));
                (size.with_y(rows), [Tag::StripOffsets, Tag::StripByteCounts])
            }
        };
        let area = u64::from(chunk.x) * u64::from(chunk.y);
        check_decompressed(area.saturating_mul(pixel_bits) / 8)?;
        let mut picture = Self {
            size,
            bands,
            sample_type,
            chunk,
            samples,
            chunks: Vec::new(),
            codec,
            has_lerc: compression == LERC,
        };
        let [offsets, lengths] = tags.map(|tag| tiff.wholes::<usize>(tag));
        if chunk.min_element() == 0
            || [offsets.len(), lengths.len()].map(|len| len as u64)
                != [picture.per_band() as u64 * (bands / samples) as u64; 2]
        {
            return Err(bad_tiff("its strips or tiles do not cover it"));
        }
        for (index, (offset, length)) in offsets.into_iter().zip(lengths).enumerate() {
            let data = tiff.bytes.get(offset..).and_then(|rest| rest.get(..length));
            let needed = picture.used(index).y as u64 * picture.row_bytes() as u64;
            let is_enough = picture.has_lerc || needed.div_ceil(codec.max_ratio()) <= length as u64;
            picture.chunks.push(match data {
                _ if length == 0 => &[],
                Some(data) if is_enough => data,
                _ => return Err(bad_tiff(picture.too_little())),
            });
        }
        // Chunks may be left out or share their bytes, so the whole needs a bound too.
        let padded = (picture.per_band() as u64).saturating_mul(area);
        if padded > (tiff.bytes.len() as u64 * 8192).max(1 << 20) {
            return Err(bad_tiff(picture.too_little()));
        }
        Ok(picture)
    }

    /// Visits every pixel once, strip by strip or tile by tile. Those that are left out hold `fill`,
    /// and those that LERC's own mask leaves out hold NaN.
    pub fn runs(
        &self,
        bands: &[usize],
        fill: f64,
        mut visit: impl FnMut(Run<'_>) -> Result<(), HeightFileError>,
    ) -> Result<(), HeightFileError> {
        let (mut values, mut words) = (alloc::vec![Vec::new(); bands.len()], Vec::new());
        let planes: Vec<usize> = if self.samples == 1 {
            bands.into()
        } else {
            [0].into()
        };
        for index in 0..self.per_band() {
            let chunks = planes
                .iter()
                .map(|plane| self.decode(plane * self.per_band() + index));
            let chunks: Vec<Chunk<'_>> = chunks.collect::<Result<_, _>>().map_err(bad_tiff)?;
            for row in 0..self.used(index).y {
                for (place, (&band, out)) in bands.iter().zip(&mut values).enumerate() {
                    let chunk = &chunks[place % chunks.len()];
                    let pixels = UVec2::new(self.used(index).x, row);
                    out.clear();
                    self.read_row(chunk, pixels, band % self.samples, &mut words, out);
                    out.resize(pixels.x as usize, fill);
                }
                visit(Run {
                    start: self.corner(index) + UVec2::Y * row,
                    bands: &values,
                })?;
            }
        }
        Ok(())
    }

    fn decode(&self, index: usize) -> Result<Chunk<'a>, String> {
        let (data, rows) = (self.chunks[index], self.used(index).y);
        if data.is_empty() {
            return Ok(Chunk::LeftOut);
        }
        let (chunk, is_enough) = if self.has_lerc {
            let blob = codec::lerc(data, self.codec, self.chunk, self.samples)?;
            // An alpha band, which comes last, may be stored as the mask.
            let is_enough =
                blob.info.height >= rows && blob.info.depth as usize >= (self.samples - 1).max(1);
            (Chunk::Lerc(blob), is_enough)
        } else {
            // Only ZSTD must be read to its end, to see that it has no surplus.
            let limit = if self.codec == Codec::Zstd {
                self.chunk.y
            } else {
                rows
            };
            let bytes = self.codec.decode(data, limit as usize * self.row_bytes())?;
            let is_enough = bytes.len() >= rows as usize * self.row_bytes();
            (Chunk::Bytes(bytes), is_enough)
        };
        is_enough.then_some(chunk).ok_or_else(|| self.too_little())
    }

    /// Appends one sample of the first `end.x` pixels of row `end.y`, unless the chunk is left out.
    fn read_row(
        &self,
        chunk: &Chunk<'_>,
        end: UVec2,
        sample: usize,
        words: &mut Vec<u64>,
        out: &mut Vec<f64>,
    ) {
        let (width, columns, row) = (self.chunk.x as usize, end.x as usize, end.y as usize);
        match chunk {
            Chunk::LeftOut => {}
            Chunk::Bytes(bytes) => {
                let bytes = &bytes[row * self.row_bytes()..][..self.row_bytes()];
                self.sample_type
                    .unpack(bytes, width * self.samples, self.samples, words);
                let pixels = words.chunks_exact(self.samples).take(columns);
                self.sample_type
                    .convert(pixels.map(|pixel| pixel[sample]), out);
            }
            Chunk::Lerc(blob) => {
                let depth = blob.info.depth as usize;
                out.extend(
                    (row * width..row * width + columns).map(|pixel| match &blob.mask {
                        Some(mask) if mask[pixel] == 0 => f64::NAN,
                        _ if sample == depth => u8::MAX.into(),
                        _ => blob.pixels[pixel * depth + sample],
                    }),
                );
            }
        }
    }

    fn across(&self) -> usize {
        self.size.x.div_ceil(self.chunk.x) as usize
    }

    fn per_band(&self) -> usize {
        self.across() * self.size.y.div_ceil(self.chunk.y) as usize
    }

    fn corner(&self, index: usize) -> UVec2 {
        let index = index % self.per_band();
        UVec2::new(
            (index % self.across()) as u32,
            (index / self.across()) as u32,
        ) * self.chunk
    }

    /// The part of a chunk that lies inside the picture.
    fn used(&self, index: usize) -> UVec2 {
        self.chunk.min(self.size - self.corner(index))
    }

    fn row_bytes(&self) -> usize {
        (u64::from(self.chunk.x) * self.samples as u64 * u64::from(self.sample_type.bits))
            .div_ceil(8) as usize
    }

    fn too_little(&self) -> String {
        format!(
            "it is cut short, or has too little data for {} x {} samples",
            self.size.x, self.size.y
        )
    }
}
