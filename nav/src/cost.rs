//! Exact costs.

use core::ops::Add;

/// Units of cost in one metre.
pub(crate) const SCALE: f64 = (1u64 << 20) as f64;

/// A cost in metres of plain walking, as a fixed-point number with 20 bits of fraction.
///
/// Sums are exact, so the order of additions cannot change which route wins. They stop at
/// [`Cost::MAX`], about 4.4e12, instead of overflowing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cost(pub(crate) u64);

impl Cost {
    /// No cost.
    pub const ZERO: Self = Self(0);
    /// The largest cost.
    // Two of these can be added in an `i64`, which converts to a float in one instruction.
    pub const MAX: Self = Self((1 << 62) - 1);

    /// The least cost that is not below `metres`: the rounding for a step.
    /// A negative number gives zero, and a NaN gives [`Cost::MAX`].
    #[inline]
    pub fn ceil(metres: f32) -> Self {
        if metres.is_nan() {
            Self::MAX
        } else {
            Self::ceil_f64(f64::from(metres))
        }
    }

    /// The greatest cost that is not above `metres`: the rounding for an estimate.
    /// A negative number or a NaN gives zero.
    #[inline]
    pub fn floor(metres: f32) -> Self {
        Self::floor_f64(f64::from(metres))
    }

    /// The nearest `f32`, in metres.
    #[inline]
    pub fn to_f32(self) -> f32 {
        (self.0 as f64 / SCALE) as f32
    }

    /// The nearest `f64`, in metres. It is exact below 8e9.
    #[inline]
    pub fn to_f64(self) -> f64 {
        self.0 as f64 / SCALE
    }

    #[inline]
    pub(crate) fn ceil_f64(metres: f64) -> Self {
        let below = Self::floor_f64(metres);
        below + Self(u64::from((below.0 as f64) < metres * SCALE))
    }

    #[inline]
    pub(crate) fn floor_f64(metres: f64) -> Self {
        Self(((metres * SCALE) as i64).clamp(0, Self::MAX.0 as i64) as u64)
    }
}

impl Add for Cost {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self((self.0 + other.0).min(Self::MAX.0))
    }
}

/// Repeats a cost, as in `STEP * cells`. Unlike a product of floats, this equals the sum exactly.
impl core::ops::Mul<u32> for Cost {
    type Output = Self;

    #[inline]
    fn mul(self, times: u32) -> Self {
        Self(self.0.saturating_mul(u64::from(times)).min(Self::MAX.0))
    }
}
