//! What the open list holds.

/// A node waiting to be expanded. The order is the priority: lowest total cost, then lowest
/// remaining estimate (to 24 bits), then lowest key.
pub(crate) trait Entry: Copy + Default + Ord {
    /// Sorts after every real entry.
    const NONE: Self;
    fn new(total: u64, remaining: u64, key: u64) -> Self;
    fn total(self) -> u64;
    fn key(self) -> u64;
}

/// For keys below 2³²: one comparison of two words, with no branch.
pub(crate) type Narrow = u128;

/// For any key.
pub(crate) type Wide = (u128, u64);

impl Entry for Narrow {
    const NONE: Self = Self::MAX;

    #[inline(always)]
    fn new(total: u64, remaining: u64, key: u64) -> Self {
        // The bits of positive floats sort as the floats do.
        let remaining = u64::from((remaining as i64 as f32).to_bits());
        u128::from(total) << 64 | u128::from(remaining << 32 | key)
    }

    #[inline(always)]
    fn total(self) -> u64 {
        (self >> 64) as u64
    }

    #[inline(always)]
    fn key(self) -> u64 {
        u64::from(self as u32)
    }
}

impl Entry for Wide {
    const NONE: Self = (Narrow::NONE, 0);

    #[inline(always)]
    fn new(total: u64, remaining: u64, key: u64) -> Self {
        (Narrow::new(total, remaining, 0), key)
    }

    #[inline(always)]
    fn total(self) -> u64 {
        self.0.total()
    }

    #[inline(always)]
    fn key(self) -> u64 {
        self.1
    }
}
