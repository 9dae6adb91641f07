//! The road's cross-section, and the places along the road where it is known.

use alloc::vec::Vec;
use core::ops::{Add, Mul, Sub};

use glam::DVec3;

/// The road's frame at one distance. Between two stations everything is blended linearly.
#[derive(Clone, Copy, Debug)]
pub(super) struct Station {
    pub center: DVec3,
    pub tangent: DVec3,
    /// The unit vector to the right edge. It comes from the horizontal, not from a transported
    /// frame, so zero bank is level however the road winds.
    pub right: DVec3,
    pub distance: f64,
    pub half_width: f64,
    pub bank: f64,
}

/// A line along the road at which the cross-section ends or bends.
#[derive(Clone, Copy, Debug)]
pub(super) struct Rail {
    /// -1 on the left, 1 on the right.
    side: f64,
    /// Metres outwards from the road's edge.
    outset: f64,
    /// Metres above the road's plane.
    lift: f64,
}

impl Rail {
    /// The rails from left to right.
    pub fn across([kerb_width, kerb_height]: [f32; 2], margin: f32) -> Vec<Self> {
        let lift = f64::from(kerb_height);
        let half = [
            (kerb_width > 0.0).then_some((f64::from(-kerb_width), 0.0)),
            Some((0.0, lift)),
            (margin > 0.0).then_some((f64::from(margin), lift)),
        ];
        let on = |side| {
            half.into_iter()
                .flatten()
                .map(move |(outset, lift)| Self { side, outset, lift })
        };
        on(-1.0).rev().chain(on(1.0)).collect()
    }

    pub fn lateral(&self, station: &Station) -> f64 {
        self.side * (station.half_width + self.outset)
    }

    pub fn point(&self, station: &Station) -> DVec3 {
        station.center + station.right * self.lateral(station) + DVec3::Y * self.lift
    }
}

/// The value `share` of the way from `from` to `to`.
pub(super) fn blend<T>(from: T, to: T, share: f64) -> T
where
    T: Copy + Add<Output = T> + Sub<Output = T> + Mul<f64, Output = T>,
{
    from + (to - from) * share
}
