//! Hashes and random numbers, written out so that they never change.

use glam::IVec2;

const GOLDEN: u64 = 0x9E37_79B9_7F4A_7C15;

/// The finaliser of SplitMix64 (Steele, Lea and Flood, 2014).
#[inline]
pub(crate) fn mix(value: u64) -> u64 {
    let value = (value ^ (value >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let value = (value ^ (value >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    value ^ (value >> 31)
}

/// A grid index as one number, which sorts by row and then by column.
#[inline]
pub(crate) fn pack(at: IVec2) -> u64 {
    u64::from(at.y as u32) << 32 | u64::from(at.x as u32)
}

/// A quick hash of a grid index, good enough to spread keys over a table.
#[inline]
pub(crate) fn scatter(at: IVec2) -> u64 {
    pack(at).wrapping_mul(GOLDEN).rotate_left(20)
}

/// Folds values, in order, into one hash.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Hasher(u64);

impl Hasher {
    #[inline]
    pub fn word(self, value: impl Into<u64>) -> Self {
        Self(mix(self.0.wrapping_add(GOLDEN) ^ value.into()))
    }

    pub fn words(self, values: impl IntoIterator<Item = u64>) -> Self {
        values.into_iter().fold(self, Self::word)
    }

    #[inline]
    pub fn floats(self, values: &[f32]) -> Self {
        let pair = |pair: &[f32]| {
            pair.iter()
                .fold(0, |word, value| word << 32 | u64::from(value.to_bits()))
        };
        self.words(values.chunks(2).map(pair))
    }

    pub fn text(self, text: &str) -> Self {
        self.word(text.len() as u64)
            .words(text.bytes().map(u64::from))
    }

    pub fn finish(self) -> u64 {
        self.0
    }
}

/// A SplitMix64 stream.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Random(pub u64);

impl Random {
    #[inline]
    pub fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(GOLDEN);
        mix(self.0)
    }

    /// Four numbers between -1 and 1, none of them zero.
    #[inline]
    pub fn signed(&mut self) -> [f32; 4] {
        let bits = self.bits();
        [0, 16, 32, 48].map(|shift| (f32::from((bits >> shift) as i16) + 0.5) / 32_768.0)
    }
}
