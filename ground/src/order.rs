//! Minimum and maximum by comparison, which treats zeros and NaN alike on every CPU.

/// The smaller one; `kept` on a tie or a NaN.
#[inline]
pub(crate) fn min<T: PartialOrd>(kept: T, other: T) -> T {
    if other < kept { other } else { kept }
}

/// The larger one; `kept` on a tie or a NaN.
#[inline]
pub(crate) fn max<T: PartialOrd>(kept: T, other: T) -> T {
    if other > kept { other } else { kept }
}
