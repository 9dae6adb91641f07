//! Sharing an amount out over the vertices of a disc, exactly.

use alloc::vec::Vec;

use glam::{DVec2, IVec2, Vec2};

use super::grid::Area;
use crate::catalogue::MaterialIndex;
use crate::ledger::credit;
use crate::math::{most, sqrt};
use crate::terrain::Terrain;

/// A disc on the grid, in cells. It may reach out of bounds.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Disc {
    /// The vertices round it.
    pub area: Area,
    /// From its middle to the least of those.
    corner: Vec2,
    per_radius_squared: f32,
}

impl Disc {
    #[inline]
    pub fn new(middle: DVec2, radius: f32) -> Self {
        let area = Area::around(middle, radius.into());
        Self {
            area,
            corner: (area.min.as_dvec2() - middle).as_vec2(),
            per_radius_squared: 1.0 / (radius * radius),
        }
    }

    /// From its middle to a vertex.
    #[inline]
    pub fn offset(&self, vertex: IVec2) -> Vec2 {
        self.corner + (vertex - self.area.min).as_vec2()
    }

    /// `shape` gets the square of the distance as a share of the radius.
    #[inline]
    pub fn weigh(&self, offset: Vec2, shape: impl Fn(f32) -> f32) -> f32 {
        shape(offset.length_squared() * self.per_radius_squared)
    }

    #[inline]
    pub fn sum(&self, shape: impl Fn(f32) -> f32) -> f64 {
        self.area.points().fold(0.0, |sum, vertex| {
            sum + f64::from(self.weigh(self.offset(vertex), &shape))
        })
    }

    /// Replaces `out` with an amount for each vertex of the area, in proportion to `weight`, which
    /// gets its offset and is from 0 to 16. They add up to `total`, unless one overflows.
    #[inline]
    pub fn share_out(&self, total: u64, out: &mut Vec<u32>, weight: impl Fn(Vec2) -> f32) {
        const ROOM: usize = 4096;
        let columns = self.area.size().x as usize;
        out.clear();
        out.reserve(ROOM);
        // Each row runs on to a multiple of four, which vectorises whole. The next row overwrites the excess.
        let (count, padded) = (self.area.count() as usize, columns.next_multiple_of(4));
        out.resize(count + 3, 0);
        for z in 0..self.area.size().y {
            for (x, amount) in (0..).zip(&mut out[z as usize * columns..][..padded]) {
                *amount = whole(weight(self.corner + IVec2::new(x, z).as_vec2()));
            }
        }
        out.truncate(count);
        // Rounding the running sum, not each amount, loses nothing.
        let sum: u64 = out.iter().map(|&weight| u64::from(weight)).sum();
        let total = total.min(u64::MAX >> 2);
        let shift = (total | 1).leading_zeros() - 2;
        let scale = (total << shift).div_ceil(sum.max(1));
        let (mut weighed, mut given) = (0, 0);
        for amount in out {
            weighed += u64::from(*amount);
            let due = ((weighed * scale) >> shift).min(total);
            *amount = u32::try_from(due - given).unwrap_or(u32::MAX);
            given = due;
        }
    }
}

/// A weight from 0 to 128 in 65,536ths, read off the mantissa: unlike a cast, that vectorises.
#[inline]
fn whole(weight: f32) -> u32 {
    (weight + 128.0).to_bits() & 0x7F_FFFF
}

#[inline]
pub(crate) fn paraboloid(distance_squared: f32) -> f32 {
    most(0.0, 1.0 - distance_squared)
}

#[inline]
fn cone(distance_squared: f32) -> f32 {
    most(0.0, 1.0 - sqrt(distance_squared))
}

impl Terrain {
    /// Lays `total` units of loose ground over a disc, and tells how many found ground to lie on.
    /// The others count as gone.
    #[inline]
    pub(crate) fn spread(
        &mut self,
        disc: &Disc,
        total: u64,
        material: MaterialIndex,
        weight: impl Fn(Vec2) -> f32,
    ) -> u64 {
        let mut amounts = core::mem::take(&mut self.scratch);
        disc.share_out(total, &mut amounts, weight);
        let mut laid = 0;
        let (area, shares) = (disc.area, &amounts[..]);
        let amount = move |vertex| Some(shares[area.position(vertex)]).filter(|&amount| amount > 0);
        self.edit_where(area, amount, |_, amount, node| {
            laid += u64::from(node.wear.pile(amount, material))
        });
        credit(&mut self.state.flows.gone, total - laid);
        amounts.clear();
        self.scratch = amounts;
        laid
    }

    /// Like [`Self::spread`], as a cone of `radius` metres but at least a cell, which may then slide.
    pub(crate) fn lay_cone(
        &mut self,
        place: Vec2,
        radius: f32,
        total: u64,
        material: MaterialIndex,
    ) -> u64 {
        let grid = &self.setup().grid;
        let disc = Disc::new(
            grid.to_cells(place),
            most(1.0, radius * grid.per_metre as f32),
        );
        let laid = self.spread(&disc, total, material, |offset| disc.weigh(offset, cone));
        self.unsettle(disc.area);
        laid
    }
}
