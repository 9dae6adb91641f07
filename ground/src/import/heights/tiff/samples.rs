//! How the bytes of a row become numbers.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use half::f16;
use tiff::tags::Tag;

use super::directory::Tiff;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    Unsigned,
    Signed,
    Float,
}

/// What each stored value is a difference from.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Predictor {
    None,
    /// The same sample of the pixel before, as a whole number.
    Horizontal,
    /// The byte of the pixel before, in a row that has all first bytes, then all second ones.
    Bytes,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct SampleType {
    pub kind: Kind,
    pub bits: u32,
    pub is_big_endian: bool,
    predictor: Predictor,
}

impl SampleType {
    pub fn read(tiff: &mut Tiff<'_>) -> Result<Self, String> {
        let bits = tiff.whole(Tag::BitsPerSample).unwrap_or(1);
        let kind = match (tiff.whole(Tag::SampleFormat).unwrap_or(1), bits) {
            // Writers disagree on the order of three bytes.
            (_, 24) => return Err("samples of 24 bits are not read".into()),
            (1 | 4, 1..=32 | 64) => Kind::Unsigned,
            (2, 1..=32 | 64) => Kind::Signed,
            (3, 16 | 32 | 64) => Kind::Float,
            (5 | 6, _) => return Err("it holds complex numbers".into()),
            (format, _) => {
                return Err(format!(
                    "samples of {bits} bits in format {format} are not read"
                ));
            }
        };
        let predictor = match (tiff.whole(Tag::Predictor).unwrap_or(1), bits) {
            (1, _) => Predictor::None,
            (2, 8 | 16 | 32 | 64) => Predictor::Horizontal,
            (3, 16 | 32 | 64) => Predictor::Bytes,
            (other, _) => return Err(format!("predictor {other} is not read at {bits} bits")),
        };
        if tiff.whole(Tag::FillOrder) == Some(2) {
            return Err("its bits are in reverse order (FillOrder 2), which is not read".into());
        }
        Ok(Self {
            kind,
            bits,
            is_big_endian: tiff.bytes.starts_with(b"MM"),
            predictor,
        })
    }

    /// Replaces `words` with the bits of the `count` samples of a row, whose pixels have `samples` each.
    pub fn unpack(&self, row: &[u8], count: usize, samples: usize, words: &mut Vec<u64>) {
        words.clear();
        match self.bits as usize {
            _ if self.predictor == Predictor::Bytes => join_planes(row, count, samples, words),
            8 => self.split::<1>(row, words),
            16 => self.split::<2>(row, words),
            32 => self.split::<4>(row, words),
            64 => self.split::<8>(row, words),
            bits => words.extend((0..count).map(|at| {
                let (first, end) = (at * bits, (at + 1) * bits);
                let bytes = row[first / 8..end.div_ceil(8)].iter();
                bytes.fold(0, append) >> (end.next_multiple_of(8) - end)
            })),
        }
        if self.predictor == Predictor::Horizontal {
            for at in samples..count {
                words[at] = words[at].wrapping_add(words[at - samples]);
            }
        }
    }

    /// Appends the number in the low bits of each word.
    pub fn convert(&self, words: impl Iterator<Item = u64>, out: &mut Vec<f64>) {
        let spare = 64 - self.bits;
        match (self.kind, self.bits) {
            (Kind::Unsigned, _) => out.extend(words.map(|word| (word << spare >> spare) as f64)),
            (Kind::Signed, _) => {
                out.extend(words.map(|word| ((word << spare) as i64 >> spare) as f64))
            }
            (Kind::Float, 16) => out.extend(words.map(|word| f16::from_bits(word as u16).to_f64())),
            (Kind::Float, 32) => {
                out.extend(words.map(|word| f64::from(f32::from_bits(word as u32))))
            }
            (Kind::Float, _) => out.extend(words.map(f64::from_bits)),
        }
    }

    fn split<const WIDTH: usize>(&self, row: &[u8], words: &mut Vec<u64>) {
        let samples = row.as_chunks::<WIDTH>().0.iter();
        if self.is_big_endian {
            words.extend(samples.map(|bytes| bytes.iter().fold(0, append)));
        } else {
            words.extend(samples.map(|bytes| bytes.iter().rfold(0, append)));
        }
    }
}

/// Undoes [`Predictor::Bytes`]. Each of a pixel's samples has a running sum of its own.
fn join_planes(row: &[u8], count: usize, samples: usize, words: &mut Vec<u64>) {
    words.resize(count, 0);
    for sample in 0..samples {
        let mut sum = 0_u8;
        for plane in row.chunks_exact(count) {
            for (word, &byte) in words.iter_mut().zip(plane).skip(sample).step_by(samples) {
                sum = sum.wrapping_add(byte);
                *word = append(*word, &sum);
            }
        }
    }
}

fn append(word: u64, &byte: &u8) -> u64 {
    word << 8 | u64::from(byte)
}
