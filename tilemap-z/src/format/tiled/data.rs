//! A layer's tiles, in every encoding.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use std::io::Read;

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use flate2::bufread::{MultiGzDecoder, ZlibDecoder};
use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};
use serde_json::Value;

use super::node;
use crate::format::error::excerpt;

/// A tile as it is stored: a little-endian gid with its flip bits.
pub(super) type StoredTile = [u8; 4];

/// Decodes exactly `count` tiles of `layer`, as bytes. Decompression stops soon after that many.
pub(super) fn decode(layer: &Value, data: &Value, count: usize) -> Result<Vec<u8>, String> {
    let length = count * size_of::<StoredTile>();
    let bytes = match (data, node::text(layer, "encoding")) {
        (Value::Array(items), _) => pack(
            items
                .iter()
                .map(|item| node::whole(item).ok_or_else(|| node::as_text(item))),
        )?,
        (Value::String(text), "csv") => {
            let fields = text
                .split([',', '\n', '\r'])
                .map(str::trim)
                .filter(|field| !field.is_empty());
            pack(fields.map(|field| field.parse().map_err(|_| field.into())))?
        }
        // JSON may leave the encoding out, and then text can only be base64.
        (Value::String(text), "base64" | "") => {
            inflate(unbase64(text)?, node::text(layer, "compression"), length)?
        }
        (Value::String(_), unknown) => {
            return Err(format!("unknown encoding `{}`", excerpt(unknown)));
        }
        _ => return Err("it has no tile data".into()),
    };
    if bytes.len() != length {
        return Err(format!(
            "expected {count} cells but found {}",
            bytes.len() as f64 / size_of::<StoredTile>() as f64
        ));
    }
    Ok(bytes)
}

/// Takes each number, or the text that is not one.
fn pack(gids: impl Iterator<Item = Result<i64, String>>) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    for gid in gids {
        // Tools without unsigned numbers write a flipped tile as a negative one. But -1, for no
        // tile, would become the greatest gid with every flip, which no tileset holds.
        let in_range =
            |gid: i64| (i64::from(i32::MIN)..=i64::from(u32::MAX)).contains(&gid) && gid != -1;
        let gid = gid.and_then(|gid| {
            if in_range(gid) {
                Ok(gid as u32)
            } else {
                Err(gid.to_string())
            }
        });
        bytes.extend(
            gid.map_err(|text| format!("`{}` is not a gid", excerpt(&text)))?
                .to_le_bytes(),
        );
    }
    Ok(bytes)
}

fn unbase64(text: &str) -> Result<Vec<u8>, String> {
    const CONFIG: GeneralPurposeConfig =
        GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent);
    const ENGINE: GeneralPurpose = GeneralPurpose::new(&base64::alphabet::STANDARD, CONFIG);
    ENGINE
        .decode(text.split_ascii_whitespace().collect::<String>())
        .map_err(|error| format!("bad base64: {error}"))
}

fn inflate(packed: Vec<u8>, compression: &str, length: usize) -> Result<Vec<u8>, String> {
    let bytes = match compression {
        "" => return Ok(packed),
        "zlib" => read_up_to(ZlibDecoder::new(packed.as_slice()), length + 1),
        "gzip" => read_up_to(MultiGzDecoder::new(packed.as_slice()), length + 1),
        "zstd" => unzstd_up_to(&packed, length + 1),
        unknown => return Err(format!("unknown compression `{}`", excerpt(unknown))),
    };
    let bytes = bytes.map_err(|reason| format!("bad {compression} data: {}", excerpt(&reason)))?;
    bytes.ok_or_else(|| format!("its {compression} data inflates past the declared {length} bytes"))
}

/// All the bytes, or `None` if there are `too_many` or more.
fn read_up_to(reader: impl Read, too_many: usize) -> Result<Option<Vec<u8>>, String> {
    let mut bytes = Vec::new();
    reader
        .take(too_many as u64)
        .read_to_end(&mut bytes)
        .map_err(|error| error.to_string())?;
    Ok(Some(bytes).filter(|bytes| bytes.len() < too_many))
}

/// Like [`read_up_to`]. A streaming decoder would fill its whole window before giving a byte.
fn unzstd_up_to(mut packed: &[u8], too_many: usize) -> Result<Option<Vec<u8>>, String> {
    let mut decoder = FrameDecoder::new();
    let finished = decoder
        .init(&mut packed)
        .and_then(|()| {
            decoder.decode_blocks(&mut packed, BlockDecodingStrategy::UptoBytes(too_many))
        })
        .map_err(|error| error.to_string())?;
    if !finished {
        return Ok(None);
    }
    let bytes = decoder.collect().unwrap_or_default();
    if decoder
        .get_checksum_from_data()
        .is_some_and(|stored| Some(stored) != decoder.get_calculated_checksum())
    {
        return Err("its checksum does not match".into());
    }
    Ok(Some(bytes).filter(|bytes| bytes.len() < too_many))
}
