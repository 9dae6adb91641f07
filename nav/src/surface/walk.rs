//! Questions about walking in a straight line.

use core::fmt;

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::ground::{Body, Ground, HALF_DIAGONAL, OVERLAP};
use super::trace::{Contact, Spot, trace};
use crate::error::NavError;
use crate::route::found::Route;
use crate::space::built_in::Sealed;
use crate::space::search_space::FiniteSpace;
use crate::tiles::direction::{OFFSETS, turn};
use crate::traveller::Traveller;

/// How many walls one slide may be turned by.
const TURNS: usize = 6;
/// The farthest that a wall is looked for, in cells.
const MAX_WALL_RANGE: f32 = 64.0;
/// No grid is wider than this many cells.
const MAX_WAY: f32 = 65_536.0;

/// A grid that a body walks on: a [`NavGrid`](crate::NavGrid) or a [`FloorGrid`](crate::FloorGrid).
/// It cannot be implemented outside this crate. Ask through a [`Walk`].
pub trait WalkGrid: FiniteSpace<Node: Send + Sync + 'static> + Ground {}

/// A grid as one [`Traveller`] walks it. Making one prepares nothing, and no query allocates.
///
/// The body is a disc of the traveller's radius. Points are its feet, in metres, and their height
/// chooses the storey. A query with a NaN, or from a point with no ground, finds nothing.
///
/// ```
/// use underfoot_nav::*;
///
/// let grid = NavGrid::from_fn([20, 20], |x, _| x != 10)?;
/// let walk = Walk::new(&grid, Traveller::new().with_radius(0.4))?;
/// assert!(!walk.can_walk([8.0, 0.0, 5.0], [12.0, 0.0, 7.0]));
/// let end = walk.slide([8.0, 0.0, 5.0], [12.0, 0.0, 7.0]).unwrap();
/// assert!(end.abs_diff_eq([9.6, 0.0, 7.0].into(), 0.01));
/// # Ok::<(), NavError>(())
/// ```
pub struct Walk<'a, G> {
    pub(super) grid: &'a G,
    pub(super) traveller: Traveller,
}

/// Where a straight walk ends.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct WalkEnd {
    /// The feet, at the ground's height.
    pub point: Vec3,
    /// The level unit vector out of the wall or ledge that stopped it, or `None` if nothing did.
    pub normal: Option<Vec3>,
    /// How many times dearer than plain ground the dearest that it crossed is to the traveller.
    pub cost: f32,
}

/// The nearest part of a wall, a ledge or an obstacle.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct NearestWall {
    /// Its point, at the height of the ground that was asked from.
    pub point: Vec3,
    /// The level unit vector out of it.
    pub normal: Vec3,
    /// How far it is from the body's centre, in metres.
    pub distance: f32,
}

impl<'a, G: WalkGrid> Walk<'a, G> {
    /// The grid as `traveller` walks it.
    ///
    /// # Errors
    /// If its radius is negative, NaN or above the grid's `max_radius`.
    pub fn new(grid: &'a G, traveller: Traveller) -> Result<Self, NavError> {
        traveller
            .check(grid.max_radius())
            .map(|()| Self { grid, traveller })
    }

    /// For the narrowest body, which avoids nothing.
    pub(crate) fn plain(grid: &'a G) -> Self {
        Self {
            grid,
            traveller: Traveller::new(),
        }
    }

    /// The body's radius on this grid, in metres.
    #[expect(clippy::misnamed_getters, reason = "the body's own radius is in cells")]
    pub fn radius(&self) -> f32 {
        self.body().metres
    }

    /// Whether there is ground at `point`, and the body fits on it.
    pub fn can_stand(&self, point: impl Into<Vec3>) -> bool {
        let body = self.body();
        self.exactly_under(&body, point.into())
            .is_some_and(|spot| spot.is_clear(self.grid, &body))
    }

    /// Whether the body fits at `from`, and can walk straight to `to` and end on its storey, with no
    /// drop and no link.
    pub fn can_walk(&self, from: impl Into<Vec3>, to: impl Into<Vec3>) -> bool {
        let (body, to) = (self.body(), to.into());
        let (Some(mut spot), Some(goal)) = (
            self.exactly_under(&body, from.into()),
            self.exactly_under(&body, to),
        ) else {
            return false;
        };
        let way = (G::cell(goal.node, &body) - G::cell(spot.node, &body)).as_vec2() + goal.offset
            - spot.offset;
        spot.is_clear(self.grid, &body)
            && trace(self.grid, &body, body.least_gap(), &mut spot, way, |_| true).is_none()
            && (spot.node == goal.node
                || self.grid.ground_in(&body, G::cell(spot.node, &body), to.y) == Some(spot.node)
                    && G::cell(spot.node, &body) != G::cell(goal.node, &body))
    }

    /// Walks straight from `from` towards `to`, whose height is ignored, up to the first wall or
    /// ledge. A body that starts too near a wall may move along it or away.
    pub fn cast(&self, from: impl Into<Vec3>, to: impl Into<Vec3>) -> Option<WalkEnd> {
        let (from, to) = (from.into(), to.into());
        match self.grid.glide(&self.traveller, from, to.xz(), Sealed) {
            Some((point, cost)) => Some(WalkEnd {
                point,
                normal: None,
                cost,
            }),
            None => self.cast_past_walls(from, to),
        }
    }

    pub(crate) fn cast_past_walls(&self, from: Vec3, to: Vec3) -> Option<WalkEnd> {
        let body = self.body();
        let mut spot = self.start(&body, from, to)?;
        let way = self.way(&body, spot, to.xz());
        let mut cost = self.grid.weight(&body, spot.node);
        let gap = body.radius - OVERLAP / 2.0;
        let contact = trace(self.grid, &body, gap, &mut spot, way, |passed| {
            let here = self.grid.weight(&body, passed.node);
            cost = if here > cost { here } else { cost };
            true
        });
        Some(WalkEnd {
            cost,
            point: spot.point(self.grid, &body),
            normal: contact.map(|it| level(it.normal)),
        })
    }

    /// Where a body that tries to move from `from` to `to` ends up: along walls, up steps, down the
    /// ledges that it may drop from, and at the ground's height. The height of `to` is ignored.
    ///
    /// A drop is taken at once, and carries the body on until it is clear of the ledge.
    pub fn slide(&self, from: impl Into<Vec3>, to: impl Into<Vec3>) -> Option<Vec3> {
        self.slide_with(from.into(), to.into(), |body, spot, direction| {
            self.grid.landing(body, spot.node, spot.offset, direction)
        })
    }

    /// The same, but every ledge holds the body as a wall does.
    #[inline(always)]
    pub fn slide_without_drops(&self, from: impl Into<Vec3>, to: impl Into<Vec3>) -> Option<Vec3> {
        self.slide_with(from.into(), to.into(), |_, _, _| None)
    }

    /// The height of the ground under or over `point`, on the nearest storey: smooth between cell
    /// centres on a slope, and stepped on stairs.
    pub fn height_at(&self, point: impl Into<Vec3>) -> Option<f32> {
        let body = self.body();
        Spot::under(self.grid, &body, point.into())
            .map(|spot| self.grid.height(&body, spot.node, spot.offset))
    }

    /// The open node near `point` from which a route for this body can start: on its storey, and not
    /// behind a wall. It is where a link with an end at `point` would lead.
    pub fn node_at(&self, point: impl Into<Vec3>) -> Option<G::Node> {
        self.grid.link_end(&self.body(), point.into())
    }

    /// Where the body's centre is at a node, as in the points of a route.
    pub fn point_at(&self, node: G::Node) -> Vec3 {
        match self.grid.built_in(Sealed) {
            Some(grid) => grid.point(node, &self.traveller),
            None => self.grid.position(node),
        }
    }

    /// The nearest wall on the storey of `point` within `range` metres, or 64 cells if that is less.
    pub fn nearest_wall(&self, point: impl Into<Vec3>, range: f32) -> Option<NearestWall> {
        let body = self.body();
        let (spot, size) = (
            Spot::under(self.grid, &body, point.into())?,
            self.grid.layout(&body).cell_size,
        );
        let mut best = ((range / size).clamp(-1.0, MAX_WALL_RANGE).next_up(), None);
        // The work grows with the square of the reach, so it widens only as far as it must.
        let mut reach = 1.0;
        while best.0 > 0.0 && reach < 4.0 * best.0 + 1.0 {
            reach = if best.0 < reach { best.0 } else { reach };
            self.grid
                .walls(&body, spot.node, reach + spot.offset.length(), |wall| {
                    if wall.distance(spot.offset) < best.0 {
                        best = (wall.distance(spot.offset), Some(wall.away(spot.offset)));
                    }
                });
            if best.0 <= reach {
                break;
            }
            reach *= 3.0;
        }
        let (normal, distance) = (level(best.1?.normalize_or(Vec2::X)), best.0 * size);
        Some(NearestWall {
            point: spot.point(self.grid, &body) - normal * distance,
            normal,
            distance,
        })
    }

    /// Makes a route begin at `start` and end at `end` rather than at the centres of cells. Call it
    /// after straightening. It returns false, and changes nothing, unless the body can walk straight
    /// from `start` to the route and from the route to `end`.
    pub fn set_ends(
        &self,
        route: &mut Route<G::Node>,
        start: impl Into<Vec3>,
        end: impl Into<Vec3>,
    ) -> bool {
        let on_ground = |point: Vec3| Some(point.with_y(self.height_at(point)?));
        let (Some(start), Some(end), Some(&first), Some(&last)) = (
            on_ground(start.into()),
            on_ground(end.into()),
            route.points.first(),
            route.points.last(),
        ) else {
            return false;
        };
        if !(self.can_walk(start, first) && self.can_walk(last, end)) {
            return false;
        }
        // A centre is left out where the body can walk past it.
        let count = route.points.len();
        let is_walked = |point: usize| route.teleports.iter().all(|it| it.point != point);
        let (keeps_first, keeps_last) = (!is_walked(0), count > 1 && !is_walked(count - 2));
        let before = route
            .points
            .get(count.wrapping_sub(2))
            .copied()
            .unwrap_or(start);
        if !keeps_last && self.can_walk(before, end) {
            route.points.pop();
        }
        route.points.push(end);
        if !keeps_first && route.points.len() > 1 && self.can_walk(start, route.points[1]) {
            route.points[0] = start;
        } else {
            route.points.insert(0, start);
            route
                .teleports
                .iter_mut()
                .for_each(|teleport| teleport.point += 1);
        }
        true
    }

    #[inline]
    pub(crate) fn body(&self) -> Body<'_> {
        self.grid.body_for(&self.traveller, Sealed)
    }

    #[inline(always)]
    fn slide_with(
        &self,
        from: Vec3,
        to: Vec3,
        landing: impl Fn(&Body<'_>, Spot<G::Node>, usize) -> Option<G::Node>,
    ) -> Option<Vec3> {
        let Vec3 { x, y, z } = match self.grid.glide(&self.traveller, from, to.xz(), Sealed) {
            Some((end, _)) => end,
            None => self.slide_past_walls(from, to, landing)?,
        };
        // Taken apart, it stays in registers.
        Some(Vec3 { x, y, z })
    }

    #[inline(never)]
    fn slide_past_walls(
        &self,
        from: Vec3,
        mut to: Vec3,
        landing: impl Fn(&Body<'_>, Spot<G::Node>, usize) -> Option<G::Node>,
    ) -> Option<Vec3> {
        let body = self.body();
        let mut spot = self.start(&body, from, to)?;
        let (mut way, mut last_normal) = (self.way(&body, spot, to.xz()), Vec2::ZERO);
        for _ in 0..TURNS {
            let Some(Contact { normal, border, .. }) = self.advance(&body, &mut spot, way) else {
                break;
            };
            if let Some(node) = border.and_then(|direction| landing(&body, spot, direction)) {
                let back = self.way(&body, Spot::center(node), spot.point(self.grid, &body).xz());
                spot = Spot::center(node);
                self.advance(&body, &mut spot, back);
                way = self.way(&body, spot, to.xz());
                way -= normal * way.dot(normal).clamp(0.0, f32::MAX);
                continue;
            }
            // Aiming at the goal again each time takes the body round corners, and never past the goal.
            let wanted = self.way(&body, spot, to.xz());
            if let Some([aside, rest]) =
                border.and_then(|direction| self.way_round(&body, spot, direction, wanted))
            {
                self.advance(&body, &mut spot, aside);
                to = spot.point(self.grid, &body) + level(rest) * self.grid.layout(&body).cell_size;
                (way, last_normal) = (rest, Vec2::ZERO);
                continue;
            }
            way = wanted - normal * wanted.dot(normal).clamp(f32::MIN, 0.0);
            let is_cornered = way.dot(last_normal) < 0.0 && normal.dot(last_normal) < 0.99;
            if way.length_squared() < OVERLAP * OVERLAP || is_cornered {
                break;
            }
            // A little outwards, so that rounding does not meet the same wall again.
            (way, last_normal) = (way + normal * (OVERLAP / 4.0 + 1e-6 * way.length()), normal);
        }
        Some(spot.point(self.grid, &body))
    }

    /// A cell whose centre is in a wall has no floor, and its corner can stand out farther than a thin
    /// body keeps from that wall. For a body that has met such a corner as it slides: the way aside
    /// to pass it, and what is then left of the slide.
    fn way_round(
        &self,
        body: &Body<'_>,
        spot: Spot<G::Node>,
        direction: usize,
        wanted: Vec2,
    ) -> Option<[Vec2; 2]> {
        let bump = Some(HALF_DIAGONAL - body.radius).filter(|&bump| bump > 0.0)?;
        let mut nearest = (HALF_DIAGONAL, Vec2::ZERO);
        self.grid
            .walls(body, spot.node, 2.0 * HALF_DIAGONAL, |wall| {
                if wall.distance(spot.offset) < nearest.0 {
                    nearest = (wall.distance(spot.offset), wall.away(spot.offset));
                }
            });
        let normal = nearest.1.try_normalize()?;
        let along = wanted - normal * wanted.dot(normal).clamp(f32::MIN, 0.0);
        let side = turn(
            direction,
            if OFFSETS[turn(direction, 2)].as_vec2().dot(normal) > 0.0 {
                2
            } else {
                6
            },
        );
        let aside = OFFSETS[side].as_vec2();
        let (needed, length) = (0.5 + OVERLAP - spot.offset.dot(aside), along.length());
        let is_corner = along.dot(OFFSETS[direction].as_vec2()) > OVERLAP
            && needed * aside.dot(normal) <= bump + 4.0 * OVERLAP;
        self.grid.across(
            body,
            self.grid
                .across(body, spot.node, side)
                .filter(|_| is_corner)?,
            direction,
        )?;
        let used = needed.clamp(0.0, length);
        Some([aside * used, along * (1.0 - used / length)])
    }

    /// Stops a little short of where the body may be, so that it fits there in spite of rounding.
    #[inline]
    fn advance(&self, body: &Body<'_>, spot: &mut Spot<G::Node>, way: Vec2) -> Option<Contact> {
        trace(
            self.grid,
            body,
            body.radius - OVERLAP / 2.0,
            spot,
            way,
            |_| true,
        )
    }

    #[inline]
    fn start(&self, body: &Body<'_>, from: Vec3, to: Vec3) -> Option<Spot<G::Node>> {
        Spot::under(self.grid, body, from).filter(|spot| {
            to.xz().is_finite() && !self.grid.is_covered(body, spot.node, spot.offset)
        })
    }

    fn exactly_under(&self, body: &Body<'_>, point: Vec3) -> Option<Spot<G::Node>> {
        let is_there = |spot: &Spot<G::Node>| {
            self.way(body, *spot, point.xz()).length() < HALF_DIAGONAL / 100.0
        };
        Spot::under(self.grid, body, point).filter(is_there)
    }

    #[inline]
    fn way(&self, body: &Body<'_>, from: Spot<G::Node>, to: Vec2) -> Vec2 {
        let layout = self.grid.layout(body);
        let way = (to - layout.center(G::cell(from.node, body)))
            .clamp(Vec2::splat(-1e30), Vec2::splat(1e30));
        let (way, longest) = (
            way - from.offset * layout.cell_size,
            way.abs().max_element() / MAX_WAY,
        );
        way / if longest > layout.cell_size {
            longest
        } else {
            layout.cell_size
        }
    }
}

impl<G> Clone for Walk<'_, G> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<G> Copy for Walk<'_, G> {}

impl<G> fmt::Debug for Walk<'_, G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Walk")
            .field("traveller", &self.traveller)
            .finish_non_exhaustive()
    }
}

fn level(direction: Vec2) -> Vec3 {
    Vec3::new(direction.x, 0.0, direction.y)
}

/// Gives a grid the walking queries that most games need only for the narrowest body.
macro_rules! walk_grid {
    ($grid:ty, $node:ty) => {
        impl $crate::WalkGrid for $grid {}

        impl $grid {
            /// The grid as the narrowest body walks it. For any other, see [`Walk::new`](crate::Walk::new).
            pub fn walk(&self) -> $crate::Walk<'_, Self> {
                $crate::Walk::plain(self)
            }

            /// [`Walk::can_walk`](crate::Walk::can_walk) for the narrowest body.
            pub fn can_walk(&self, from: impl Into<glam::Vec3>, to: impl Into<glam::Vec3>) -> bool {
                self.walk().can_walk(from, to)
            }

            /// [`Walk::slide`](crate::Walk::slide) for the narrowest body.
            pub fn slide(
                &self,
                from: impl Into<glam::Vec3>,
                to: impl Into<glam::Vec3>,
            ) -> Option<glam::Vec3> {
                self.walk().slide(from, to)
            }

            /// Whether two open nodes are in one region, which takes no search.
            ///
            /// False is certain. True is certain for the narrowest body that avoids nothing, unless
            /// a drop or a one-way link is all that joins them: then there may be a route in one
            /// direction only, or in neither.
            pub fn are_connected(&self, from: impl Into<$node>, to: impl Into<$node>) -> bool {
                $crate::SearchSpace::may_reach(self, from.into(), to.into())
            }

            /// A link that is on the grid.
            pub fn link(&self, id: $crate::LinkId) -> Option<$crate::Link> {
                self.links.slots.get(id.0).map(|placed| placed.link)
            }

            /// The nodes at which a link starts and ends for the narrowest body, unless it sleeps.
            pub fn link_nodes(&self, id: $crate::LinkId) -> Option<[$node; 2]> {
                self.links.slots.get(id.0)?.nodes
            }

            /// An obstacle that is on the grid.
            pub fn obstacle(&self, id: $crate::ObstacleId) -> Option<$crate::Obstacle> {
                self.obstacles.get(id.0).copied()
            }
        }
    };
}
pub(crate) use walk_grid;
