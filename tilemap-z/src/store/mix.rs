//! The mixer behind the content hashes. Deltas and saved hierarchies hold its results.

/// The finaliser of SplitMix64 (Steele, Lea and Flood, 2014), a bijection.
#[inline]
pub(super) const fn mix(value: u64) -> u64 {
    let value = value.wrapping_add(0x9E37_79B9_7F4A_7C15);
    let value = (value ^ (value >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let value = (value ^ (value >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    value ^ (value >> 31)
}

/// A hash of a few numbers in order.
#[inline]
pub(super) fn mix_all<const N: usize>(values: [u64; N]) -> u64 {
    values.into_iter().fold(0, |hash, value| mix(hash ^ value))
}
