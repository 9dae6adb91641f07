//! When a vertex last changed, in the one byte that a node has to spare.
//!
//! Stamps come round, so they may take an old change for a new one, but never the reverse. That lets
//! a delta leave out nearly all that is old. They are bookkeeping, and not hashed or saved.

/// How many revisions pass before a stamp comes round.
const PERIOD: u64 = 255;

/// A revision's count, in short.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stamp(#[cfg_attr(not(feature = "serde"), expect(dead_code))] u8);

impl Stamp {
    pub const NEVER: Self = Self(0);

    pub fn of(count: u64) -> Self {
        Self((count % PERIOD) as u8 + 1)
    }
}

/// The stamps of a run of revisions.
#[cfg(feature = "serde")]
pub(crate) struct RecentStamps([bool; 256]);

#[cfg(feature = "serde")]
impl RecentStamps {
    /// `None` for a run so long that it has every stamp.
    pub fn new(counts: core::ops::RangeInclusive<u64>) -> Option<Self> {
        (counts.end().saturating_sub(*counts.start()) + 1 < PERIOD).then(|| {
            let mut all = [false; 256];
            counts.for_each(|count| all[usize::from(Stamp::of(count).0)] = true);
            Self(all)
        })
    }

    #[inline]
    pub fn contains(&self, stamp: Stamp) -> bool {
        self.0[usize::from(stamp.0)]
    }
}
