//! Arithmetic that gives the same bits everywhere, with or without `std`.

use glam::{DVec2, IVec2, Vec3};

/// Depths are whole micrometres, so that moving ground neither makes nor loses any.
pub(crate) const MICRONS: f64 = 1e6;

#[inline]
pub(crate) fn to_microns(metres: f32) -> u32 {
    (f64::from(metres) * MICRONS + 0.5) as u32
}

#[inline]
pub(crate) fn to_metres(microns: impl Into<f64>) -> f32 {
    (microns.into() * 1e-6) as f32
}

/// The smaller of two numbers, and `a` when they are equal or either is NaN.
#[inline]
pub(crate) fn least<T: PartialOrd>(a: T, b: T) -> T {
    if b < a { b } else { a }
}

/// The larger of two numbers, and `a` when they are equal or either is NaN.
#[inline]
pub(crate) fn most<T: PartialOrd>(a: T, b: T) -> T {
    if b > a { b } else { a }
}

/// Correctly rounded either way; the one from `std` can be inlined and vectorised.
#[inline]
pub(crate) fn sqrt(value: f32) -> f32 {
    #[cfg(feature = "std")]
    return value.sqrt();
    #[cfg(not(feature = "std"))]
    return libm::sqrtf(value);
}

/// Rounds down, saturating far outside any grid.
#[inline]
pub(crate) fn floor(value: f64) -> i32 {
    let whole = value.clamp(-1e9, 1e9) as i32;
    whole - i32::from(f64::from(whole) > value)
}

#[inline]
pub(crate) fn floor2(value: DVec2) -> IVec2 {
    IVec2::new(floor(value.x), floor(value.y))
}

/// `direction` at length one, however long or short it was, or `None` if it has no direction.
#[inline]
pub(crate) fn unit(direction: Vec3) -> Option<[f64; 3]> {
    let [x, y, z] = direction.to_array().map(f64::from);
    let length = libm::sqrt(x * x + y * y + z * z);
    (length > 0.0 && length.is_finite()).then(|| [x / length, y / length, z / length])
}

/// The positions of the set bits, from the lowest.
#[inline]
pub(crate) fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    core::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}
