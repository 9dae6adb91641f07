//! Agents that were sent to one point, and the disc that they fill there.

use glam::{Vec2, Vec3};

use crate::math::{max, min, sqrt};

/// The share of the disc that the arrived cover. Touching discs cover 0.8 to 0.9.
const PACKING: f32 = 0.7;
/// A group stops where it meets its own, so it ends up this many times longer than a disc.
pub(crate) const STRETCH: f32 = 1.3;

#[derive(Clone, Copy, Default)]
pub(crate) struct Group {
    pub goal: Vec3,
    /// The sum of the unit vectors from its members to the goal when they were sent, and their number.
    pub headings: Vec2,
    pub sent: u32,
    /// How far beyond the goal the disc may lie, once a way there is known.
    pub onward: Option<Vec2>,
    pub members: u32,
    /// The sums of `Body::area` over the members, and over those that have arrived.
    pub area: u64,
    pub arrived_area: u64,
}

impl Group {
    /// The radius of the disc once all have arrived.
    pub fn final_radius(&self) -> f32 {
        if self.members > 1 {
            radius_of(self.area)
        } else {
            0.0
        }
    }

    pub fn radius(&self) -> f32 {
        radius_of(self.arrived_area)
    }

    /// From the goal to the disc's centre. The first to come go to the far side, and the centre slides
    /// back as the disc grows, so that nobody has to push through those who have arrived.
    pub fn shift(&self) -> Vec2 {
        if self.members <= 1 {
            return Vec2::ZERO;
        }
        let (direction, length) = self.onward.unwrap_or_default().normalize_and_length();
        let shift = min(
            length,
            STRETCH * max(self.final_radius() - self.radius(), 0.0),
        );
        if shift > 0.0 {
            direction * shift
        } else {
            Vec2::ZERO
        }
    }
}

fn radius_of(area: u64) -> f32 {
    sqrt(area as f32 * (1e-6 / PACKING))
}
