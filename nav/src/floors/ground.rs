//! The floors as ground with walls.

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use super::floor_grid::FloorGrid;
use super::node::FloorNode;
use super::tile::{DROPS, NEAR_WALL};
use super::view::View;
use crate::route::lines::Lines;
use crate::space::built_in::Sealed;
use crate::surface::ground::{Body, Ground, HALF_DIAGONAL, OVERLAP};
use crate::surface::links::Links;
use crate::surface::segment::Wall;
use crate::surface::trace::{Spot, trace};
use crate::tags::Tags;
use crate::tiles::layout::Layout;
use crate::tiles::rect::Rect;
use crate::traveller::Traveller;

impl FloorGrid {
    #[inline(always)]
    pub(super) fn body<'a>(&self, traveller: &'a Traveller) -> Body<'a> {
        let baked = self.store.settings.walker.radius();
        let is_wide = traveller.radius > baked;
        let metres = if is_wide {
            traveller.radius.clamp(baked, self.max_radius())
        } else {
            baked
        };
        Body::new(traveller, metres, self.cell_size(), is_wide)
    }

    /// How many cells a link's node may be from its point, for a body of this radius in cells.
    pub(super) fn link_range(radius: f32) -> i32 {
        radius as i32 + 3
    }
}

impl Ground for FloorGrid {
    #[inline(always)]
    fn body_for<'a>(&self, traveller: &'a Traveller, _: Sealed) -> Body<'a> {
        self.body(traveller)
    }

    #[inline(always)]
    fn layout(&self, _: &Body<'_>) -> &Layout {
        &self.store.layout
    }

    #[inline]
    fn links(&self, _: &Body<'_>) -> &Links<FloorNode> {
        &self.links
    }

    #[inline(always)]
    fn cell(node: FloorNode, _: &Body<'_>) -> IVec2 {
        node.cell
    }

    #[inline(always)]
    fn least_cost(&self, _: &Body<'_>, gap: IVec2) -> u64 {
        self.store.layout.octile(gap)
    }

    fn link_end(&self, body: &Body<'_>, point: Vec3) -> Option<FloorNode> {
        let layout = &self.store.layout;
        let cell = Some(layout.cell_near(point.xz()))
            .filter(|&cell| point.is_finite() && layout.contains(cell))?;
        let rank = |node: FloorNode| {
            (
                layout
                    .offset(node.cell, point.xz())
                    .length_squared()
                    .to_bits(),
                node,
            )
        };
        // A ladder's foot may be just inside its wall.
        let beside = || {
            Rect::of(cell)
                .grown(1)
                .cells()
                .filter_map(|cell| self.ground_in(body, cell, point.y))
        };
        let start = Spot::under(self, body, point)
            .or_else(|| Some(Spot::center(beside().map(rank).min()?.1)))?;
        if self
            .store
            .floor(start.node)
            .is_none_or(|floor| self.is_under_obstacle(floor, start.offset))
        {
            return None;
        }
        let anyone = Traveller::new();
        let (view, thin) = (View::of(self, body), self.body(&anyone));
        let walk_to = |cell: IVec2| {
            let (mut spot, way) = (start, (cell - start.node.cell).as_vec2() - start.offset);
            let is_there = trace(self, &thin, OVERLAP, &mut spot, way, |_| true).is_none();
            Some(spot.node).filter(|&node| {
                is_there && self.store.floor(node).is_some_and(|floor| view.fits(floor))
            })
        };
        walk_to(start.node.cell).or_else(|| {
            let cells = Rect::of(cell).grown(Self::link_range(body.radius)).cells();
            let nearest = cells.fold(None, |best: Option<(u32, FloorNode)>, cell| {
                let mut floors = self.store.column(cell);
                let is_better = floors.any(|floor| {
                    best.is_none_or(|best| rank(floor.node) < best) && view.fits(floor)
                });
                is_better
                    .then(|| walk_to(cell).map(rank))
                    .flatten()
                    .or(best)
            });
            Some(nearest?.1)
        })
    }

    #[inline]
    fn ground_in(&self, _: &Body<'_>, cell: IVec2, y: f32) -> Option<FloorNode> {
        self.floor_in(cell, y).map(|floor| floor.node)
    }

    fn goal_near(&self, _: &Body<'_>, point: Vec3) -> Option<FloorNode> {
        self.nearest_where(point, f32::INFINITY, |_| true)
    }

    #[inline]
    fn across(&self, body: &Body<'_>, node: FloorNode, direction: usize) -> Option<FloorNode> {
        let (floor, avoid) = (self.store.floor(node)?, body.traveller.avoid);
        let next = self.store.joined(floor, direction)?;
        let is_avoided = avoid != Tags::NONE
            && next.kind().tags.intersects(avoid)
            && !floor.kind().tags.intersects(avoid);
        (!is_avoided && (!next.has(NEAR_WALL) || floor.has(NEAR_WALL))).then_some(next.node)
    }

    fn landing(
        &self,
        body: &Body<'_>,
        node: FloorNode,
        _: Vec2,
        direction: usize,
    ) -> Option<FloorNode> {
        let (view, floor) = (
            View::of(self, body),
            self.store.floor(node).filter(|it| it.has(DROPS))?,
        );
        let (landing, _) = view.drop_from(floor, direction)?;
        (!view.touched(landing).intersects(body.traveller.avoid)).then_some(landing.node)
    }

    #[inline]
    fn walls(&self, body: &Body<'_>, node: FloorNode, reach: f32, mut visit: impl FnMut(Wall)) {
        let (Some(floor), avoid) = (self.store.floor(node), body.traveller.avoid) else {
            return;
        };
        if self.least_clearance(floor) < reach {
            self.find_walls(floor, reach, &mut visit);
        }
        if avoid != Tags::NONE && body.least_gap() > 1.0 && !floor.kind().tags.intersects(avoid) {
            View::of(self, body).tagged_near(floor, reach, avoid, |other| {
                let center = (other.node.cell - node.cell).as_vec2();
                visit(Wall::thin(center, center));
            });
        }
    }

    #[inline]
    fn is_covered(&self, _: &Body<'_>, node: FloorNode, offset: Vec2) -> bool {
        self.store.floor(node).is_none_or(|floor| {
            self.least_clearance(floor) < HALF_DIAGONAL
                && (floor.has(NEAR_WALL) || self.is_under_obstacle(floor, offset))
        })
    }

    #[inline]
    fn weight(&self, body: &Body<'_>, node: FloorNode) -> f32 {
        View::of(self, body).cost(node)
    }

    #[inline]
    fn height(&self, _: &Body<'_>, node: FloorNode, offset: Vec2) -> f32 {
        let floor = self.store.floor(node);
        floor.map_or(f32::NAN, |floor| self.store.height(floor, offset))
    }

    #[inline(always)]
    fn glide(&self, traveller: &Traveller, from: Vec3, to: Vec2, _: Sealed) -> Option<(Vec3, f32)> {
        self.glide_over(traveller, from, to)
    }
}
