//! TIFF's compressions. Each stops at the size that the strip or tile should have.

use alloc::borrow::Cow;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::iter::repeat_n;
use std::io::Read;

use flate2::read::ZlibDecoder;
use glam::UVec2;
use lerc_reader::DecodedF64;
use ruzstd::decoding::StreamingDecoder;
use weezl::{BitOrder, LzwStatus};

const TOO_MUCH: &str = "a strip or tile holds more data than its size allows";

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Codec {
    Plain,
    PackBits,
    Lzw,
    Deflate,
    Zstd,
}

impl Codec {
    /// By the value of the tag `Compression`.
    pub fn new(code: u32) -> Result<Self, String> {
        let name = match code {
            1 => return Ok(Self::Plain),
            5 => return Ok(Self::Lzw),
            8 | 32946 => return Ok(Self::Deflate),
            32773 => return Ok(Self::PackBits),
            50000 | 34926 => return Ok(Self::Zstd),
            2..=4 => "CCITT".into(),
            6 | 7 => "JPEG".into(),
            33003 | 33005 | 34712 => "JPEG 2000".into(),
            34925 => "LZMA".into(),
            50001 => "WebP".into(),
            50002 | 52546 => "JPEG XL".into(),
            other => format!("method {other}"),
        };
        Err(format!(
            "its compression, {name}, is not read; use Deflate, LZW, ZSTD or LERC"
        ))
    }

    /// The most bytes that one stored byte can stand for.
    pub fn max_ratio(self) -> u64 {
        match self {
            Self::Plain => 1,
            Self::PackBits => 64,
            Self::Deflate => 1032,
            Self::Lzw => 4096,
            Self::Zstd => 32768,
        }
    }

    /// At most `limit` bytes. Memory grows only as they really arrive. Old writers leave a surplus
    /// after the older methods, which is passed over.
    pub fn decode(self, data: &[u8], limit: usize) -> Result<Cow<'_, [u8]>, String> {
        let mut out = match self {
            Self::Plain => return Ok(Cow::Borrowed(&data[..data.len().min(limit)])),
            Self::PackBits => unpack_bits(data, limit),
            Self::Lzw => lzw(data, limit)?,
            Self::Deflate => drain(ZlibDecoder::new(data), limit)?,
            Self::Zstd => drain(StreamingDecoder::new(data).map_err(damaged)?, limit + 1)?,
        };
        if self == Self::Zstd && out.len() > limit {
            return Err(TOO_MUCH.into());
        }
        out.truncate(limit);
        Ok(Cow::Owned(out))
    }
}

/// A LERC blob inside `wrapper`, which must be as wide as `size`, and no taller or deeper.
pub(super) fn lerc(
    data: &[u8],
    wrapper: Codec,
    size: UVec2,
    samples: usize,
) -> Result<DecodedF64, String> {
    // At worst it stores doubles as they are, with a mask and a header.
    let limit = (size.x as usize * size.y as usize)
        .saturating_mul(9 * samples)
        .saturating_add(4096);
    let blob = wrapper.decode(data, limit)?;
    // The decoder sets memory aside for what the header claims, even when asked only to inspect it.
    let header = blob
        .strip_prefix(b"Lerc2 ")
        .unwrap_or_default()
        .as_chunks()
        .0;
    let [rows, columns, depth] = match *header {
        [[..=2, 0, 0, 0], rows, columns, ..] | [[3, 0, 0, 0], _, rows, columns, ..] => {
            [rows, columns, [1, 0, 0, 0]]
        }
        [_, _, rows, columns, depth, ..] => [rows, columns, depth],
        _ => return Err(damaged("it is not LERC 2")),
    }
    .map(u32::from_le_bytes);
    if columns != size.x || rows > size.y || depth as usize > samples {
        return Err(TOO_MUCH.into());
    }
    lerc_reader::decode_first_to_f64(&blob).map_err(damaged)
}

fn drain(reader: impl Read, limit: usize) -> Result<Vec<u8>, String> {
    let mut out = Vec::new();
    reader
        .take(limit as u64)
        .read_to_end(&mut out)
        .map_err(damaged)?;
    Ok(out)
}

fn lzw(mut data: &[u8], limit: usize) -> Result<Vec<u8>, String> {
    let settings = weezl::decode::Configuration::with_tiff_size_switch(BitOrder::Msb, 8);
    let mut decoder = settings.with_yield_on_full_buffer(true).build();
    let mut out = Vec::new();
    while out.len() < limit {
        let filled = out.len();
        out.resize(limit.min(2 * filled + (1 << 16)), 0);
        let step = decoder.decode_bytes(data, &mut out[filled..]);
        data = &data[step.consumed_in..];
        out.truncate(filled + step.consumed_out);
        match step.status {
            Err(error) if out.len() < limit => return Err(damaged(error)),
            Ok(LzwStatus::Ok) => {}
            Ok(LzwStatus::NoProgress) if step.consumed_out > 0 => {}
            _ => break,
        }
    }
    Ok(out)
}

fn unpack_bits(mut data: &[u8], limit: usize) -> Vec<u8> {
    let mut out = Vec::new();
    while let ([count, rest @ ..], true) = (data, out.len() < limit) {
        let (taken, copies) = match usize::from(*count) {
            literal @ 0..128 => (literal + 1, 1),
            128 => (0, 0),
            run => (1, 257 - run),
        };
        let bytes;
        (bytes, data) = rest.split_at(taken.min(rest.len()));
        out.extend(repeat_n(bytes, copies).flatten());
    }
    out
}

fn damaged(error: impl ToString) -> String {
    let cause = error.to_string().replace('\n', " ");
    format!("it is cut short or damaged ({cause})")
}
