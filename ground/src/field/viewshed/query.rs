//! The query.

use glam::{UVec2, Vec3};

use super::fan::Fan;
use super::sight::Sight;
use crate::check::{MAX_COORDINATE, is_coordinate};
use crate::field::grid::rectangle;
use crate::field::height_field::HeightField;
use crate::order::max;
use crate::view_grid::ViewGrid;

/// For a view whose cells are wider than this many of the field's, lines of sight are quicker.
const COARSE: f64 = 6.0;
/// From further off than this, in cells across or metres up, a horizon in `f32` is too coarse.
const DISTANT: f64 = 131_072.0;

impl HeightField {
    /// Marks the cells of `view` in which `eye` sees a point `target_height` metres above the
    /// ground at the cell's centre, within `range` metres on the ground plane. Other cells are left
    /// as they are, so that many eyes add into one grid.
    ///
    /// It is an estimate of [`line_of_sight`](Self::line_of_sight) that differs at the edges of
    /// shadows. Nothing is seen over a hole or outside the field, by an eye at or under the ground,
    /// or if a number is NaN, the range or height negative, or the eye or height beyond 10⁹.
    ///
    /// ```
    /// use underfoot_ground::{HeightField, ViewGrid};
    ///
    /// let wall = HeightField::from_fn([65, 65], [1.0, 1.0], |x, _| if x == 32 { 5.0 } else { 0.0 })?;
    /// let mut fog = ViewGrid::new([0.0, 0.0], 1.0, [64, 64])?;
    /// wall.viewshed([20.0, 1.8, 20.0], 30.0, 1.8, &mut fog);
    /// assert!(fog.is_visible_at(30.0, 40.0) && !fog.is_visible_at(40.0, 20.0));
    /// # Ok::<(), underfoot_ground::GroundError>(())
    /// ```
    pub fn viewshed(
        &self,
        eye: impl Into<Vec3>,
        range: f32,
        target_height: f32,
        view: &mut ViewGrid,
    ) {
        let eye = eye.into();
        let valid = eye.to_array().into_iter().all(is_coordinate)
            && range >= 0.0
            && (0.0..=MAX_COORDINATE).contains(&target_height)
            && self
                .height_at(eye.x, eye.z)
                .is_none_or(|ground| ground < eye.y);
        if valid && let Some(sight) = Sight::new(self, eye, range, target_height, view) {
            let distant = sight.eye.abs().max_element() > DISTANT
                || (f64::from(eye.y) - f64::from(self.pyramid.range[1])) > DISTANT;
            let few = (sight.last - sight.first).max_element() < 4;
            if distant || few || sight.pitch.min_element() > COARSE {
                let cells = rectangle(sight.first, sight.last);
                return cells.for_each(|cell| self.look_at(eye, &sight, cell, view));
            }
            for sign in [1.0, -1.0] {
                Fan::<0>::look(&sight, sign, view);
                Fan::<1>::look(&sight, sign, view);
            }
            // No quarter has a cell right under the eye.
            let under = ((-sight.start / sight.pitch) + 0.5)
                .as_uvec2()
                .clamp(sight.first, sight.last);
            self.look_at(eye, &sight, under, view);
        }
    }

    fn look_at(&self, eye: Vec3, sight: &Sight, cell: UVec2, view: &mut ViewGrid) {
        let at = view.center(cell);
        let offset = sight.offset(cell) / sight.range;
        if offset.length_squared() <= 1.0
            && let Some(ground) = self.height_at(at.x, at.y)
        {
            let hair = (at.abs().max_element() + ground.abs()) * (8.0 * f32::EPSILON);
            let target = [at.x, ground + max(sight.target, hair), at.y];
            view.mark_along(0, cell, self.line_of_sight(eye, target).into());
        }
    }
}
