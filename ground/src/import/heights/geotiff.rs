//! Single-band TIFF, with GeoTIFF's placement and GDAL's no-data tag.

use alloc::format;
use alloc::vec::Vec;
use std::io::Cursor;

use glam::{DVec2, UVec2};
use tiff::decoder::{ChunkType, DecodingResult, Limits};
use tiff::tags::Tag;
use tiff::{ColorType, TiffError};

use super::error::{HeightFileError, unusable};
use super::placement::{FOOT, MapPlacement, MapUnit};
use super::raster::{Raster, VOID, check_decompressed, sample};
use crate::field::{HOLE, sample_count};

type Decoder<'a> = tiff::decoder::Decoder<Cursor<&'a [u8]>>;

// GeoTIFF's keys, and the values of them that matter here.
const MODEL: u16 = 1024;
const PROJECTED: u16 = 1;
const GEOGRAPHIC: u16 = 2;
const RASTER_TYPE: u16 = 1025;
const PIXEL_IS_POINT: u16 = 2;
const PROJECTION: u16 = 3072;
const WEB_MERCATOR: u16 = 3857;
const LINEAR_UNIT: u16 = 3076;
const VERTICAL_UNIT: u16 = 4099;
const FEET: u16 = 9002;
const SURVEY_FEET: u16 = 9003;

pub(super) fn read(bytes: &[u8]) -> Result<Raster, HeightFileError> {
    if tags_fit(bytes) == Some(false) {
        return Err(damaged(TiffError::LimitsExceeded));
    }
    let mut limits = Limits::default();
    // This also bounds a tag's values, each of which takes 32 bytes in memory and one or more here.
    limits.decoding_buffer_size = bytes.len().saturating_mul(32);
    limits.intermediate_buffer_size = bytes.len();
    let mut decoder = Decoder::new(Cursor::new(bytes))
        .map_err(damaged)?
        .with_limits(limits.clone());
    let size = UVec2::from(decoder.dimensions().map_err(damaged)?);
    let depth = match decoder.colortype().map_err(damaged)? {
        ColorType::Gray(bits @ (8 | 16 | 32 | 64)) => u64::from(bits / 8),
        other => {
            return Err(unusable(
                "TIFF",
                format!("it holds {other:?}, not one band of 8 to 64 bits"),
            ));
        }
    };
    check_decompressed(sample_count(size)? as u64 * depth)?;
    let lengths = chunk_lengths(&mut decoder, size, depth, bytes.len() as u64)?;
    let values = Values::new(&mut decoder)?;
    let keys = Keys(
        decoder
            .get_tag_u16_vec(Tag::GeoKeyDirectoryTag)
            .unwrap_or_default(),
    );
    let placement = placement(&mut decoder, &keys, size);
    limits.decoding_buffer_size = usize::MAX;
    let heights = heights(
        &mut decoder.with_limits(limits),
        size,
        depth,
        &lengths,
        &values,
    )?;
    let unit = match keys.find(VERTICAL_UNIT) {
        Some(FEET | SURVEY_FEET) => FOOT,
        _ => 1.0,
    };
    // Without a place on a map, a band of unsigned whole numbers is just a grey picture.
    let metres_per_value = (placement.is_some() || values.signed).then_some(unit);
    Ok(Raster {
        size,
        heights,
        placement,
        metres_per_value,
    })
}

/// Whether no tag of the first directory claims more values than the file has bytes. The decoder
/// sets memory aside for them before it takes any limits. None if the directory is cut short.
fn tags_fit(bytes: &[u8]) -> Option<bool> {
    let number = |at: usize, width: usize| {
        let digits = bytes.get(at..)?.get(..width)?.iter();
        let append = |value: u64, &digit: &u8| value << 8 | u64::from(digit);
        Some(if bytes.starts_with(b"MM") {
            digits.fold(0, append)
        } else {
            digits.rfold(0, append)
        })
    };
    // BigTIFF has wider offsets and counts.
    let (word, head) = if number(2, 2)? == 43 { (8, 8) } else { (4, 2) };
    let directory = usize::try_from(number(word, word)?).ok()?;
    for entry in 0..number(directory, head)? {
        if number(directory + head + entry as usize * (4 + 2 * word) + 4, word)?
            > bytes.len() as u64
        {
            return Some(false);
        }
    }
    Some(true)
}

/// The stored length of each strip or tile, once it is clear that they can hold what is claimed.
fn chunk_lengths(
    decoder: &mut Decoder,
    size: UVec2,
    depth: u64,
    file: u64,
) -> Result<Vec<u64>, HeightFileError> {
    let tiled = decoder.get_chunk_type() == ChunkType::Tile;
    let tags = if tiled {
        [Tag::TileOffsets, Tag::TileByteCounts]
    } else {
        [Tag::StripOffsets, Tag::StripByteCounts]
    };
    let [offsets, lengths] = tags.map(|tag| decoder.get_tag_u64_vec(tag).map_err(damaged));
    let (offsets, lengths) = (offsets?, lengths?);
    let (width, height) = decoder.chunk_dimensions();
    if width == 0
        || height == 0
        || lengths.len() as u64
            != u64::from(size.x.div_ceil(width)) * u64::from(size.y.div_ceil(height))
    {
        return Err(unusable("TIFF", "its strips or tiles do not cover it"));
    }
    // The most that each method can expand: none, PackBits, Deflate, and LZW.
    let ratio = match decoder.get_tag_u32(Tag::Compression).unwrap_or(1) {
        1 => 1,
        32773 => 64,
        8 | 32946 => 1032,
        _ => 4096,
    };
    let too_little = || {
        unusable(
            "TIFF",
            format!(
                "it is cut short, or has too little data for {} x {} samples",
                size.x, size.y
            ),
        )
    };
    for (chunk, (&offset, &length)) in (0..).zip(offsets.iter().zip(&lengths)) {
        let claimed = u64::from(width) * u64::from(decoder.chunk_data_dimensions(chunk).1) * depth;
        if length > 0 && (offset.saturating_add(length) > file || claimed > length * ratio) {
            return Err(too_little());
        }
    }
    // Chunks may be left out or share their bytes, so the whole needs a bound too.
    if u64::from(size.element_product()) > file * 8192 {
        return Err(too_little());
    }
    Ok(lengths)
}

fn heights(
    decoder: &mut Decoder,
    size: UVec2,
    depth: u64,
    lengths: &[u64],
    values: &Values,
) -> Result<Vec<f32>, HeightFileError> {
    let (width, height) = decoder.chunk_dimensions();
    let (across, columns) = (size.x.div_ceil(width), size.x as usize);
    let mut heights = Vec::new();
    // GDAL leaves out chunks that hold no data.
    for (chunk, _) in (0..).zip(lengths).filter(|&(_, &length)| length > 0) {
        // A tile is read with its padding, in one piece: the LZW reader can lose its place when it is
        // asked for a part of a row at a time.
        let mut buffer = DecodingResult::U8(Vec::new());
        decoder
            .read_chunk_to_buffer(&mut buffer, chunk, width as usize * depth as usize)
            .map_err(damaged)?;
        let samples = values.convert(buffer);
        let (left, top) = (
            (chunk % across * width) as usize,
            (chunk / across * height) as usize,
        );
        let [used, rows] =
            <[u32; 2]>::from(decoder.chunk_data_dimensions(chunk)).map(|side| side as usize);
        heights.resize((top + rows) * columns, HOLE);
        for (row, samples) in heights[top * columns..]
            .chunks_mut(columns)
            .zip(samples.chunks(width as usize))
        {
            row[left..left + used].copy_from_slice(&samples[..used]);
        }
    }
    heights.resize(size.element_product() as usize, HOLE);
    Ok(heights)
}

/// How stored numbers become samples.
struct Values {
    no_data: f64,
    signed: bool,
    /// The decoder flips a picture in which white is zero, but a height is the stored number.
    flipped: bool,
}

impl Values {
    fn new(decoder: &mut Decoder) -> Result<Self, HeightFileError> {
        let no_data = match decoder.get_tag_ascii_string(Tag::GdalNodata) {
            Ok(text) if !text.trim().is_empty() => {
                text.trim().replace(',', ".").parse().map_err(|_| {
                    unusable(
                        "TIFF",
                        format!("its no-data value {text:?} is not a number"),
                    )
                })?
            }
            _ => VOID,
        };
        let signed = decoder
            .get_tag_u16_vec(Tag::SampleFormat)
            .is_ok_and(|formats| formats != [1]);
        Ok(Self {
            no_data,
            signed,
            flipped: decoder
                .get_tag_u32(Tag::PhotometricInterpretation)
                .is_ok_and(|kind| kind == 0),
        })
    }

    fn convert(&self, chunk: DecodingResult) -> Vec<f32> {
        match chunk {
            DecodingResult::U8(data) => self.map(data, u8::MAX.into(), f64::from),
            DecodingResult::U16(data) => self.map(data, u16::MAX.into(), f64::from),
            DecodingResult::U32(data) => self.map(data, u32::MAX.into(), f64::from),
            DecodingResult::U64(data) => self.map(data, u64::MAX as f64, |value| value as f64),
            DecodingResult::I8(data) => self.map(data, -1.0, f64::from),
            DecodingResult::I16(data) => self.map(data, -1.0, f64::from),
            DecodingResult::I32(data) => self.map(data, -1.0, f64::from),
            DecodingResult::I64(data) => self.map(data, -1.0, |value| value as f64),
            DecodingResult::F16(data) => self.map(data, 1.0, f64::from),
            DecodingResult::F32(data) => self.map(data, 1.0, f64::from),
            DecodingResult::F64(data) => self.map(data, 1.0, f64::from),
        }
    }

    fn map<T>(&self, data: Vec<T>, white: f64, widen: impl Fn(T) -> f64) -> Vec<f32> {
        let stored = data
            .into_iter()
            .map(widen)
            .map(|value| if self.flipped { white - value } else { value });
        stored
            .map(|value| sample(value, value as f32 == self.no_data as f32))
            .collect()
    }
}

/// A header, then a key, a location, a count and a value for each entry.
struct Keys(Vec<u16>);

impl Keys {
    fn find(&self, key: u16) -> Option<u16> {
        self.0
            .as_chunks::<4>()
            .0
            .iter()
            .skip(1)
            .find(|entry| entry[..2] == [key, 0])
            .map(|entry| entry[3])
    }
}

fn placement(decoder: &mut Decoder, keys: &Keys, size: UVec2) -> Option<MapPlacement> {
    let [scale, tie, matrix] = [
        Tag::ModelPixelScaleTag,
        Tag::ModelTiepointTag,
        Tag::ModelTransformationTag,
    ]
    .map(|tag| decoder.get_tag_f64_vec(tag).unwrap_or_default());
    let (corner, step) = match (&scale[..], &tie[..], &matrix[..]) {
        (&[x, y, ..], &[column, row, _, east, north, ..], _) => (
            DVec2::new(east - column * x, north + row * y),
            DVec2::new(x, -y),
        ),
        (&[x, y, ..], ..) => (DVec2::ZERO, DVec2::new(x, -y)),
        // A turned map keeps its cell size, and loses its turn.
        (_, _, &[a, b, _, east, c, d, _, north, ..]) => (
            DVec2::new(east, north),
            DVec2::new(libm::hypot(a, c).copysign(a), libm::hypot(b, d).copysign(d)),
        ),
        _ => return None,
    };
    let origin = if keys.find(RASTER_TYPE) == Some(PIXEL_IS_POINT) {
        corner
    } else {
        corner + step / 2.0
    };
    let unit = match (
        keys.find(MODEL),
        keys.find(PROJECTION),
        keys.find(LINEAR_UNIT),
    ) {
        (Some(GEOGRAPHIC), ..) => MapUnit::Degrees,
        (_, Some(WEB_MERCATOR), _) => MapUnit::WebMercator,
        (.., Some(FEET | SURVEY_FEET)) => MapUnit::Feet,
        (Some(PROJECTED), ..) => MapUnit::Metres,
        _ => MapPlacement::guess(origin, step, size).unit,
    };
    (origin.is_finite() && step.cmpne(DVec2::ZERO).all()).then_some(MapPlacement {
        origin,
        step,
        unit,
    })
}

fn damaged(error: TiffError) -> HeightFileError {
    match error {
        TiffError::IoError(error) => {
            unusable("TIFF", format!("it is cut short or damaged ({error})"))
        }
        TiffError::LimitsExceeded => unusable("TIFF", "it claims more data than it holds"),
        other => unusable("TIFF", other),
    }
}
