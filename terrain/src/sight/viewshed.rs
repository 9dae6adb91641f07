//! What an eye sees: the view is cut into quarters that each look along an axis, and those into fans.

use glam::{DVec2, IVec2, Vec2, Vec3};

use super::fan::Fan;
use super::quarter::{Quarter, turn_area};
use super::view_grid::ViewGrid;
use crate::field::grid::Area;
use crate::math::{floor2, least};
use crate::terrain::Terrain;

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
            let quarter = Quarter {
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
            };
            Fan::look(&quarter, view);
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
