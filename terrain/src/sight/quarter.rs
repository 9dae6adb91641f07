//! A quarter of a viewshed, turned so that it looks along x.

use glam::{DVec2, IVec2};

use super::bounds::padded;
use crate::field::grid::Area;
use crate::field::store::Ground;
use crate::math::most;

/// One quarter of an eye's view. Its x runs ahead and its y across, both in samples of the ground.
/// Its axes are swapped or both reversed, so every cell is still split from (0, 0) to (1, 1).
pub(crate) struct Quarter<'a> {
    pub ground: &'a Ground,
    pub axis: usize,
    pub sign: i32,
    /// Cells of the terrain from one sample to the next.
    pub stride: i32,
    pub eye: DVec2,
    pub eye_height: f32,
    pub target_height: f32,
    /// A fold in the ground that is no deeper than this, in metres, hides too little to look for.
    pub slight: f32,
    pub range: f64,
    /// From the eye to the centre of the view's cell `[0, 0]`, and from one centre to the next.
    pub start: DVec2,
    pub pitch: f64,
    /// The view's cells that are over the terrain and in the square of the range.
    pub cells: Area,
    /// The samples that there are.
    pub samples: Area,
}

impl Quarter<'_> {
    /// From the quarter's indices to the world's, or back.
    #[inline]
    pub fn turn(&self, at: IVec2) -> IVec2 {
        turn(at, self.axis, self.sign)
    }

    /// How far to each side the range reaches at `depth`.
    #[inline]
    pub fn half_width(&self, depth: f64) -> f64 {
        libm::sqrt(most(0.0, self.range * self.range - depth * depth))
    }

    /// How far across from the eye the first and the last of the cells are.
    #[inline]
    pub fn sides(&self) -> [f64; 2] {
        let across = |cell: i32| self.start.y + f64::from(cell) * self.pitch;
        [across(self.cells.min.y), across(self.cells.max.y)]
    }

    /// Writes the heights of the samples of a line from `first` across, or NaN where there are none.
    pub fn fill(&self, first: IVec2, out: &mut [f32]) {
        out.fill(f32::NAN);
        let wanted =
            Area::new(first, first + IVec2::Y * (out.len() as i32 - 1)).overlap(self.samples);
        if wanted.is_empty() {
            return;
        }
        let out = &mut out[(wanted.min.y - first.y) as usize..][..wanted.size().y as usize];
        let (along, cells) = (1 - self.axis, self.ground.setup.grid.cells);
        let samples = turn_area(wanted, self.axis, self.sign);
        // The last sample of all stands on the last vertex, however near that is.
        let vertex_of = |sample: IVec2| (sample * self.stride).min(cells);
        let (start, end) = (vertex_of(samples.min), vertex_of(samples.max));
        let count = out.len() - usize::from(end[along] % self.stride != 0);
        self.ground
            .fill_line(start, along, self.stride, &mut out[..count]);
        if let Some(last) = out.get_mut(count) {
            *last = self.ground.height_of(end);
        }
        if self.sign < 0 {
            out.reverse();
        }
    }

    /// No ground between these samples is higher.
    pub fn top_of(&self, samples: Area) -> f32 {
        let samples = turn_area(samples.overlap(self.samples), self.axis, self.sign);
        let all = self.ground.setup.grid.all_cells();
        let [min, max] = [samples.min * self.stride, samples.max * self.stride - 1];
        let min = min.clamp(all.min, all.max);
        padded(
            self.ground
                .span_over(Area::new(min, max.clamp(min, all.max))),
        )[1] as f32
    }
}

#[inline]
fn turn(at: IVec2, axis: usize, sign: i32) -> IVec2 {
    (if axis == 0 {
        at
    } else {
        IVec2::new(at.y, at.x)
    }) * sign
}

#[inline]
pub(crate) fn turn_area(area: Area, axis: usize, sign: i32) -> Area {
    let (a, b) = (turn(area.min, axis, sign), turn(area.max, axis, sign));
    Area::new(a.min(b), a.max(b))
}
