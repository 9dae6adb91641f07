//! A hash of whole numbers that is the same on every platform.

/// The finaliser of SplitMix64: every input bit reaches every output bit.
#[inline]
pub(crate) fn mix(value: u64) -> u64 {
    let value = value.wrapping_add(0x9E37_79B9_7F4A_7C15);
    let value = (value ^ (value >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let value = (value ^ (value >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    value ^ (value >> 31)
}

/// Hashes a sequence. The order matters.
#[inline]
pub(crate) fn mix_all(values: impl IntoIterator<Item = u64>) -> u64 {
    values.into_iter().fold(0, |hash, value| mix(hash ^ value))
}

/// The bits of a number, with the two zeros made one.
#[inline]
pub(crate) fn bits(value: f32) -> u64 {
    u64::from((value + 0.0).to_bits())
}

/// A quick step for hashing many values. Mix the result at the end.
#[inline(always)]
pub(crate) fn stir(hash: u64, value: u64) -> u64 {
    (hash ^ value)
        .wrapping_mul(0x9E37_79B9_7F4A_7C15)
        .rotate_left(29)
}
