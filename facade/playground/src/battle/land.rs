//! The generated land. From west to east: a meadow, a ridge with a pass, a town and a ravine.

use anyhow::Result;
use underfoot::glam::Vec2;
use underfoot::prelude::*;
use underfoot_fixtures::hills;

use crate::smooth_step;

/// The plan of a square of land, whose least corner is the origin.
#[derive(Clone, Copy)]
pub struct Valley {
    /// The metres along its side.
    pub side: f32,
    pub(super) seed: u64,
}

impl Valley {
    /// How far the ravine's floor lies below the plain, in metres.
    pub const DEPTH: f32 = 7.0;
    /// Half the width of that floor.
    pub const BED: f32 = 5.0;

    /// The z of the road's middle.
    pub fn road(self, x: f32) -> f32 {
        let along = x / self.side;
        let bend = smooth_step(0.3, 0.1, along) * libm::sinf(along * 14.0 + 3.0);
        self.side * (0.5 + 0.045 * bend)
    }

    /// The x of the river's middle.
    pub fn river(self, z: f32) -> f32 {
        self.side * (0.72 + 0.025 * libm::sinf((z / self.side - 0.5) * 9.0))
    }

    /// The middle of the town.
    pub fn town(self) -> Vec2 {
        Vec2::new(0.53, 0.5) * self.side
    }

    pub(super) fn field(self) -> Result<HeightField> {
        let height = |column, row| self.height(Vec2::new(column as f32, row as f32));
        Ok(HeightField::from_fn(
            [self.side as u32 + 1; 2],
            [1.0; 2],
            height,
        )?)
    }

    fn height(self, at: Vec2) -> f32 {
        let (side, share) = (self.side, at / self.side);
        let noise = |salt: u64, size: f32| hills(self.seed ^ salt, share.x / size, share.y / size);
        let from_river = (at.x - self.river(at.y)).abs();
        let from_road = (at.y - self.road(at.x)).abs();

        let wild = smooth_step(14.0, 0.14 * side, from_river)
            * smooth_step(0.09 * side, 0.2 * side, at.distance(self.town()));
        let rolling = side * (0.014 * noise(0, 0.2) + 0.003 * noise(1, 0.05));
        let backdrop = 0.05 * side * smooth_step(0.24, 0.0, share.y) * (1.0 + noise(2, 0.12));

        let from_crest = (share.x - 0.3 - 0.03 * noise(3, 0.16)).abs();
        let mouth = 4.0 + 0.04 * side;
        let ridge = smooth_step(0.075, 0.0, from_crest)
            * smooth_step(
                mouth,
                mouth + 0.07 * side,
                from_road + 0.02 * side * noise(6, 0.05),
            )
            * smooth_step(1.15, 0.55, share.y);
        let crags = 1.15 - 0.8 * noise(4, 0.09).abs() - 0.35 * noise(5, 0.03).abs();

        // To each side of the bridge is a ford, where the banks are gentle.
        let from_ford = ((at.y - side / 2.0).abs() - 44.0 - 0.05 * side).abs() - 0.025 * side;
        let bank = 3.5 + 24.0 * smooth_step(10.0, 5.0, from_ford);
        let ravine = smooth_step(Self::BED + bank, Self::BED, from_river);

        wild * (rolling + backdrop) + 0.075 * side * ridge * crags - Self::DEPTH * ravine
    }
}
