//! The samples, and where they lie in the world.

use glam::{DVec2, IVec2, UVec2, Vec2};

use super::samples::Samples;
use crate::bounds::Region;
use crate::check::{self, Checked};
use crate::error::GroundError;

const MAX_SIDE: u64 = 65_537;
const MAX_SAMPLES: u64 = 16_385 * 16_385;

/// The number of samples in a field of this size, if the size is allowed.
pub(crate) fn sample_count(size: UVec2) -> Result<usize, GroundError> {
    check::count("the number of columns", size.x.into(), 2..=MAX_SIDE)?;
    check::count("the number of rows", size.y.into(), 2..=MAX_SIDE)?;
    let count = u64::from(size.x) * u64::from(size.y);
    check::count("the number of samples", count, 4..=MAX_SAMPLES)?;
    Ok(count as usize)
}

pub(super) fn check_height(at: UVec2, value: f32) -> Checked {
    if check::is_coordinate(value) {
        Ok(())
    } else {
        Err(GroundError::Height { at, value })
    }
}

/// Every grid index from `min` to `max` inclusive, row by row.
pub(super) fn rectangle(min: UVec2, max: UVec2) -> impl Iterator<Item = UVec2> {
    (min.y..max.y + 1)
        .flat_map(move |row| (min.x..max.x + 1).map(move |column| UVec2::new(column, row)))
}

/// Rounds a point in the field down, to integers and to floats, in fewer instructions than casts
/// take. Within 2e-11 below a whole number it rounds up, which is far inside a cell's overlap.
#[inline(always)]
pub(super) fn whole_part(at: DVec2) -> (UVec2, DVec2) {
    // At this size a float has no fraction, and its low bits are the integer.
    const SHIFT: f64 = (3u64 << 51) as f64;
    let shifted = (at - (0.5 - 2e-11)) + SHIFT;
    (
        UVec2::new(shifted.x.to_bits() as u32, shifted.y.to_bits() as u32),
        shifted - SHIFT,
    )
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Layout {
    pub size: UVec2,
    pub spacing: Vec2,
    pub region: Region,
    pub cells_per_metre: DVec2,
    /// The number of cells along each side.
    pub cells: DVec2,
    /// How far past the border a slanted ray still hits, in cells: the rounding of an `f32` there.
    pub skirt: DVec2,
}

impl Layout {
    pub fn new(size: UVec2, spacing: Vec2, origin: Vec2) -> Result<Self, GroundError> {
        sample_count(size)?;
        check::lengths("spacing", spacing.as_ref())?;
        check::coordinates("origin", origin.as_ref())?;
        let extent = (size - 1).as_dvec2() * spacing.as_dvec2();
        let region = Region {
            min: origin,
            max: (origin.as_dvec2() + extent).as_vec2(),
        };
        check::coordinates("the far corner", region.max.as_ref())?;
        let cells_per_metre = spacing.as_dvec2().recip();
        let rounding = (0.5 * origin.abs().as_dvec2() + 4.0 * extent) * f64::from(f32::EPSILON);
        Ok(Self {
            size,
            spacing,
            region,
            cells_per_metre,
            cells: (size - 1).as_dvec2(),
            skirt: rounding * cells_per_metre,
        })
    }

    /// The last sample, which is also the number of cells.
    #[inline]
    pub fn last(&self) -> UVec2 {
        self.size - 1
    }

    #[inline]
    pub fn index(&self, at: UVec2) -> usize {
        at.y as usize * self.size.x as usize + at.x as usize
    }

    pub fn samples(&self) -> impl Iterator<Item = UVec2> + use<> {
        rectangle(UVec2::ZERO, self.last())
    }

    #[inline]
    pub fn to_world(self, at: UVec2) -> DVec2 {
        self.region.min.as_dvec2() + at.as_dvec2() * self.spacing.as_dvec2()
    }

    /// The nearest point of the field to a column, in cells from the first sample.
    #[inline]
    pub fn to_grid(self, column: Vec2) -> DVec2 {
        let at = (column.as_dvec2() - self.region.min.as_dvec2()) / self.spacing.as_dvec2();
        at.max(DVec2::ZERO).min(self.cells)
    }

    /// How far, in cells, rounding to `f32` may have moved a column off the line that it was meant
    /// to be on.
    pub fn rounding(&self, column: Vec2) -> DVec2 {
        let column = column.clamp(self.region.min, self.region.max);
        let step = column.abs().map(|at| at.next_up() - at).as_dvec2();
        let way = (column - self.region.min).abs().as_dvec2();
        let metres = step / 2.0 + way * f64::from(f32::EPSILON);
        (metres * self.cells_per_metre).min(DVec2::splat(0.5))
    }

    /// The cell that holds a point given in cells, or the nearest one.
    #[inline]
    pub fn cell_of(&self, at: DVec2) -> UVec2 {
        whole_part(at.max(DVec2::ZERO).min(self.cells - 0.5)).0
    }
}

#[derive(Clone)]
pub(super) struct Grid {
    pub layout: Layout,
    pub heights: Samples,
}

impl Grid {
    /// None outside the field and in a hole.
    #[inline]
    pub fn height(&self, at: UVec2) -> Option<f32> {
        at.cmplt(self.layout.size)
            .all()
            .then(|| self.heights.get(at))
            .filter(|y| !y.is_nan())
    }

    #[inline]
    pub fn beside(&self, at: UVec2, step: IVec2) -> Option<f64> {
        self.height(at.wrapping_add_signed(step)).map(f64::from)
    }

    /// The heights of everything but the holes.
    pub fn ground(&self) -> impl Iterator<Item = f32> {
        self.heights.iter().filter(|y| !y.is_nan())
    }
}
