//! The square root.

/// Correctly rounded either way, so the bits are the same. That of `std` can be inlined and vectorised.
#[inline(always)]
pub(crate) fn sqrt(value: f32) -> f32 {
    #[cfg(feature = "std")]
    return value.sqrt();
    #[cfg(not(feature = "std"))]
    libm::sqrtf(value)
}
