//! The grid as ground with walls: the sides of the cells that are blocked or avoided.

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use super::nav_grid::NavGrid;
use super::rules::DiagonalRule;
use super::view::View;
use crate::space::built_in::Sealed;
use crate::surface::ground::{Body, Ground};
use crate::surface::links::Links;
use crate::surface::segment::Wall;
use crate::tiles::direction::OFFSETS;
use crate::tiles::layout::Layout;
use crate::tiles::rect::Rect;
use crate::traveller::Traveller;

impl NavGrid {
    #[inline]
    pub(super) fn body<'a>(&self, traveller: &'a Traveller) -> Body<'a> {
        let of_size = if traveller.size > 1 {
            traveller.size as f32 / 2.0 * self.cell_size()
        } else {
            0.0
        };
        let metres = if of_size > traveller.radius {
            of_size
        } else {
            traveller.radius
        };
        Body::new(traveller, metres, self.cell_size(), metres > 0.0)
    }

    /// The side of the least square of cells that holds a body of this radius.
    #[inline]
    pub(super) fn side_for(&self, radius: f32) -> i32 {
        ((2.0 * radius / self.cell_size() + 0.999) as i32).clamp(1, 1 << 16)
    }

    fn is_avoided(&self, body: &Body<'_>, cell: IVec2) -> bool {
        self.tags(cell)
            .is_some_and(|tags| tags.intersects(body.traveller.avoid))
    }

    /// Whether a body that is in cell `from` may be in another. One in what it avoids may move there.
    fn admits(&self, body: &Body<'_>, from: IVec2, cell: IVec2) -> bool {
        self.is_open(cell) && (!self.is_avoided(body, cell) || self.is_avoided(body, from))
    }
}

impl Ground for NavGrid {
    #[inline]
    fn body_for<'a>(&self, traveller: &'a Traveller, _: Sealed) -> Body<'a> {
        self.body(traveller)
    }

    #[inline]
    fn layout(&self, _: &Body<'_>) -> &Layout {
        &self.cells.layout
    }

    #[inline]
    fn links(&self, _: &Body<'_>) -> &Links<IVec2> {
        &self.links
    }

    #[inline]
    fn cell(node: IVec2, _: &Body<'_>) -> IVec2 {
        node
    }

    #[inline(always)]
    fn least_cost(&self, _: &Body<'_>, gap: IVec2) -> u64 {
        match self.cells.diagonals {
            DiagonalRule::Never => gap.element_sum() as u64 * self.cells.layout.steps[0],
            _ => self.cells.layout.octile(gap),
        }
    }

    fn link_end(&self, body: &Body<'_>, point: Vec3) -> Option<IVec2> {
        self.cell_at(point)
            .filter(|&cell| View::new(self, body.traveller).has_room(cell))
    }

    #[inline]
    fn ground_in(&self, _: &Body<'_>, cell: IVec2, _: f32) -> Option<IVec2> {
        self.is_open(cell).then_some(cell)
    }

    fn goal_near(&self, _: &Body<'_>, point: Vec3) -> Option<IVec2> {
        point
            .is_finite()
            .then(|| self.cells.layout.cell_near(point.xz()))
    }

    #[inline]
    fn across(&self, body: &Body<'_>, cell: IVec2, direction: usize) -> Option<IVec2> {
        Some(cell + OFFSETS[direction]).filter(|&next| self.admits(body, cell, next))
    }

    fn walls(&self, body: &Body<'_>, own: IVec2, reach: f32, mut visit: impl FnMut(Wall)) {
        let near = Rect::of(own).grown((reach + 0.5).clamp(0.0, 4e4) as i32);
        let on_grid = near.intersection(self.cells.layout.all());
        let is_row_open = |y| {
            self.cells
                .bitmaps
                .is_row_open(near.min.with_y(y), (near.max.x - near.min.x + 1) as usize)
        };
        if near == on_grid
            && body.traveller.avoid.bits() == 0
            && (near.min.y..=near.max.y).all(is_row_open)
        {
            return;
        }
        let near = near.intersection(self.cells.layout.all().grown(1));
        for cell in near.cells().filter(|&cell| !self.admits(body, own, cell)) {
            for way in OFFSETS
                .into_iter()
                .step_by(2)
                .filter(|&way| self.admits(body, own, cell + way))
            {
                let (middle, half) = (
                    (cell - own).as_vec2() + way.as_vec2() / 2.0,
                    way.perp().as_vec2() / 2.0,
                );
                visit(Wall::thin(middle - half, middle + half));
            }
        }
    }

    #[inline]
    fn weight(&self, body: &Body<'_>, cell: IVec2) -> f32 {
        let tags = self.tags(cell).unwrap_or_default();
        self.cost(cell).unwrap_or(1.0) * body.traveller.weight(tags)
    }

    #[inline]
    fn height(&self, _: &Body<'_>, _: IVec2, _: Vec2) -> f32 {
        self.origin().y
    }
}
