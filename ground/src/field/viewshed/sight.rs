//! One eye's view, in the field's own measure.

use glam::{DVec2, UVec2, Vec3, Vec3Swizzles};

use crate::field::grid::Grid;
use crate::field::height_field::HeightField;
use crate::field::pyramid::Pyramid;
use crate::field::samples::HOLE;
use crate::order::min;
use crate::view_grid::ViewGrid;

/// A target this near a line of samples stands on it, in cells.
pub(super) const ON_LINE: f64 = 0.01;

/// Places and lengths on the ground plane are in the field's cells, and heights in metres.
pub(super) struct Sight<'a> {
    pub grid: &'a Grid,
    pub pyramid: &'a Pyramid,
    pub eye: DVec2,
    pub eye_height: f32,
    pub target: f32,
    /// A crease no sharper than this is left out of the horizons between lines of samples.
    pub slight: f32,
    pub range: DVec2,
    /// From the eye to the centre of the view's first cell, and from one centre to the next.
    pub start: DVec2,
    pub pitch: DVec2,
    /// The view's cells that are over the field and in the square of the range.
    pub first: UVec2,
    pub last: UVec2,
}

impl<'a> Sight<'a> {
    pub fn new(
        field: &'a HeightField,
        eye: Vec3,
        range: f32,
        target: f32,
        view: &ViewGrid,
    ) -> Option<Self> {
        let layout = &field.grid.layout;
        let cells = |metres: DVec2| metres / layout.spacing.as_dvec2();
        let (place, side) = (eye.xz().as_dvec2(), DVec2::splat(view.cell_size().into()));
        let (start, pitch) = (
            cells(view.origin().as_dvec2() + side / 2.0 - place),
            cells(side),
        );
        // Half a rounding step more, so that no centre is out of range by rounding alone.
        let rounding = place.abs().max_element() * f64::from(f32::EPSILON / 2.0) + 1e-12;
        let range = cells(DVec2::splat(min(f64::from(range), 1e10) + rounding));
        let at = cells(place - layout.region.min.as_dvec2());
        // A centre that rounding puts just past the border still counts.
        let give = layout.skirt.min(DVec2::splat(ON_LINE));
        let first = (((-at - give).max(-range) - start) / pitch)
            .ceil()
            .max(DVec2::ZERO);
        let last = (((layout.cells - at + give).min(range) - start) / pitch).floor();
        let last = last.min((view.size() - 1).as_dvec2());
        first.cmple(last).all().then(|| Self {
            grid: &field.grid,
            pyramid: &field.pyramid,
            eye: at,
            eye_height: eye.y,
            target,
            slight: (eye.y - field.clamped_height_at(eye.x, eye.z).unwrap_or(eye.y) + target) / 8.0,
            range,
            start,
            pitch,
            first: first.as_uvec2(),
            last: last.as_uvec2(),
        })
    }

    /// From the eye to the centre of one of the view's cells.
    pub fn offset(&self, cell: UVec2) -> DVec2 {
        self.start + cell.as_dvec2() * self.pitch
    }

    /// The height of the ground, or a hole.
    pub fn height(&self, at: DVec2) -> f32 {
        let layout = &self.grid.layout;
        let column = layout.region.min.as_dvec2() + at * layout.spacing.as_dvec2();
        (self.grid.locate(column.as_vec2()))
            .map_or(HOLE, |(cell, within)| cell.plane(within).0 as f32)
    }
}
