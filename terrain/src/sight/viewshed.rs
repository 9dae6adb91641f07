//! What an eye sees: the view is cut into quarters that each look along an axis, and those into fans.

use glam::{DVec2, IVec2, Vec2, Vec3};

use super::bounds::padded;
use super::fan::{Fan, GAPS};
use super::view_grid::ViewGrid;
use crate::field::grid::Area;
use crate::field::store::Ground;
use crate::math::{floor2, least, most};
use crate::terrain::Terrain;

/// A short view still gets the rays of one this many samples deep.
const LEAST_DEPTH: f64 = 32.0;

/// One quarter of an eye's view. Its x runs ahead and its y across, both in samples of the ground.
/// Its axes are swapped or both reversed, so every cell is still split from (0, 0) to (1, 1).
pub(crate) struct Quarter<'a> {
    pub ground: &'a Ground,
    axis: usize,
    sign: i32,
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

impl Terrain {
    /// Marks the cells of `view` in which `eye` sees a point `target_height` metres above the
    /// ground at the cell's centre, within `range` metres on the ground plane. Other cells are left
    /// as they are, so that many eyes add into one grid. It allocates nothing.
    ///
    /// It is an estimate of [`line_of_sight`](Self::line_of_sight) that differs at the edges of
    /// shadows, and that can miss a ridge narrower than a cell of the view. Nothing is seen over a
    /// hole or outside the bounds, by an eye at or under the ground, or if a number is NaN, the
    /// range or height negative, or the eye or height beyond 10⁹.
    ///
    /// ```
    /// use underfoot_terrain::{Grading, Terrain, ViewGrid};
    ///
    /// let mut terrain = Terrain::builder([0.0, 0.0], [64.0, 64.0]).cell_size(0.5).build()?;
    /// terrain.grade(&Grading::bank([[32.0, 0.0], [32.0, 64.0]], 2.0, 3.0))?;
    /// let mut fog = ViewGrid::new([0.0, 0.0], 1.0, [64, 64])?;
    /// terrain.viewshed([20.0, 1.8, 20.0], 30.0, 1.8, &mut fog);
    /// assert!(fog.is_visible_at(20.0, 40.0) && !fog.is_visible_at(44.0, 20.0));
    /// # Ok::<(), underfoot_terrain::TerrainError>(())
    /// ```
    pub fn viewshed(
        &self,
        eye: impl Into<Vec3>,
        range: f32,
        target_height: f32,
        view: &mut ViewGrid,
    ) {
        let (eye, ground, grid) = (eye.into(), &self.state.ground, &self.setup().grid);
        let place = Vec2::new(eye.x, eye.z);
        let above = ground.height_at(place).map(|height| eye.y - height);
        let is_valid =
            eye.abs().cmple(Vec3::splat(1e9)).all() && (0.0..=1e9).contains(&target_height);
        if !(is_valid && range >= 0.0 && above.is_none_or(|above| above > 0.0)) {
            return;
        }
        let cell_pitch = f64::from(view.cell_size()) * grid.per_metre;
        let stride = ((cell_pitch + 0.01) as i32).clamp(1, (grid.cells.min_element() / 16).max(1));
        let (middle, pitch) = (view.to_cells(place) - 0.5, cell_pitch / f64::from(stride));
        let reach = least(f64::from(range), 1e10) / f64::from(view.cell_size()) * (1.0 + 1e-9);
        let [min, max] = [grid.min, grid.max].map(|corner| view.to_cells(corner) - 0.5);
        let cells = Area::new(-floor2(1e-4 - min), floor2(max + 1e-4))
            .overlap(Area::around(middle, reach))
            .overlap(Area::new(IVec2::ZERO, view.size().as_ivec2() - 1));
        if cells.is_empty() {
            return;
        }
        for (axis, sign) in [(0, 1), (0, -1), (1, 1), (1, -1)] {
            let turned = |it: DVec2| DVec2::new(it[axis], it[1 - axis]) * f64::from(sign);
            Quarter {
                ground,
                axis,
                sign,
                stride,
                eye: turned(grid.to_cells(place) / f64::from(stride)),
                eye_height: eye.y,
                target_height,
                slight: (above.unwrap_or(0.0) + 4.0 * target_height) / 64.0,
                range: reach * pitch,
                start: turned(-middle * pitch),
                pitch,
                cells: turn_area(cells, axis, sign),
                samples: turn_area(
                    Area::new(IVec2::ZERO, (grid.cells - 1) / stride + 1),
                    axis,
                    sign,
                ),
            }
            .look(view);
        }
        // No quarter has a cell right under the eye.
        let under = floor2(middle + 0.5);
        if above.is_some()
            && cells.contains(under)
            && under.as_dvec2().distance(middle) * pitch < 1e-3
        {
            view.mark(under.as_uvec2());
        }
    }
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
        [self.cells.min.y, self.cells.max.y].map(|it| self.start.y + f64::from(it) * self.pitch)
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
        let [start, end] = [samples.min, samples.max].map(|it| (it * self.stride).min(cells));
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

    fn look(&self, view: &mut ViewGrid) {
        let [low, high] =
            [self.cells.min, self.cells.max].map(|cell| self.start + cell.as_dvec2() * self.pitch);
        let (near, far) = (most(1e-9, low.x), high.x);
        // A ray's turn is how far it goes across for each sample ahead.
        let from = most(-1.0, least(low.y / near, low.y / far)) - 1e-12;
        let to = least(1.0, most(high.y / near, high.y / far)) + 1e-12;
        if far < near || from > to {
            return;
        }
        let fans = ((to - from) * most(far + 2.0, LEAST_DEPTH) / (GAPS as f64 + 0.01)) as u32 + 1;
        let width = (to - from) / f64::from(fans);
        for fan in 0..fans {
            Fan::new(
                self,
                [fan, fan + 1].map(|fan| from + width * f64::from(fan)),
            )
            .sweep(far, view);
        }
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

fn turn_area(area: Area, axis: usize, sign: i32) -> Area {
    let [a, b] = [area.min, area.max].map(|corner| turn(corner, axis, sign));
    Area::new(a.min(b), a.max(b))
}
