//! The traits through which a search sees a world.

use glam::{IVec2, Vec2, Vec3};

use super::built_in::{BuiltIn, Sealed};
use super::tiled_space::TiledSpace;
use crate::cost::Cost;
use crate::route::found::Route;
use crate::route::lines::{self, Lines};
use crate::route::squares::{self, Squares};
use crate::step::Step;
use crate::tiles::direction::{self, OFFSETS};
use crate::traveller::Traveller;

/// A world that can be searched. It may be huge and exist only as rules.
///
/// ```
/// use underfoot_nav::glam::Vec3;
/// use underfoot_nav::{Cost, NavSearch, Route, RouteOutcome, RouteQuery, SearchSpace, Step};
///
/// /// Every whole metre of an endless track.
/// struct Track;
///
/// impl SearchSpace for Track {
///     type Node = u32;
///
///     fn key(&self, node: u32) -> Option<u64> {
///         Some(node.into())
///     }
///     fn node(&self, key: u64) -> u32 {
///         key as u32
///     }
///     fn position(&self, node: u32) -> Vec3 {
///         Vec3::X * node as f32
///     }
///     fn steps(&self, from: u32, mut visit: impl FnMut(Step<u32>)) {
///         for to in [from.checked_sub(1), from.checked_add(1)].into_iter().flatten() {
///             visit(Step::new(to, Cost::ceil(1.0)));
///         }
///     }
///     fn estimate(&self, from: u32, to: u32) -> Cost {
///         Cost::ceil(1.0) * from.abs_diff(to)
///     }
/// }
///
/// let mut route = Route::new();
/// let outcome = NavSearch::new(&Track).find(&Track, RouteQuery::new(70u32, 100u32), &mut route);
/// assert_eq!((outcome, route.cost()), (RouteOutcome::Found, 30.0));
/// ```
pub trait SearchSpace {
    /// A place to be.
    type Node: Copy + Eq;

    /// A number that no other node has, or `None` if the node is closed or does not exist.
    /// Of two equally good nodes, the one with the lower key is expanded first.
    fn key(&self, node: Self::Node) -> Option<u64>;

    /// The node that has this key. Also called with the keys of nodes that have since closed, and
    /// with any key below [`Self::key_bound`].
    fn node(&self, key: u64) -> Self::Node;

    /// Where a node is, in metres. Also called with a goal that has no key, if the query has a
    /// radius or allows a partial route: answer with a NaN if it is nowhere.
    fn position(&self, node: Self::Node) -> Vec3;

    /// Calls `visit` with each step out of an open node, in a fixed order.
    /// A step to a node without a key is ignored.
    fn steps(&self, from: Self::Node, visit: impl FnMut(Step<Self::Node>));

    /// The same as one traveller takes them: without those that it avoids or is too wide for, and
    /// at what they cost it. The default applies its tags to [`Self::steps`].
    #[inline]
    fn steps_for(
        &self,
        from: Self::Node,
        traveller: &Traveller,
        mut visit: impl FnMut(Step<Self::Node>),
    ) {
        self.steps(from, |step| {
            if let Some(step) =
                traveller.takes(step, step.tags, || is_hemmed_in(self, from, traveller))
            {
                visit(step);
            }
        });
    }

    /// Whether the traveller's body fits at an open node. By default any does.
    #[inline]
    fn has_room_for(&self, node: Self::Node, traveller: &Traveller) -> bool {
        let _ = (node, traveller);
        true
    }

    /// The widest [radius](Traveller::with_radius) that it serves, in metres. By default, any.
    #[inline]
    fn max_radius(&self) -> f32 {
        f32::INFINITY
    }

    /// `Some(self)`, for a space that implements [`TiledSpace`].
    #[inline]
    fn tiles(&self) -> Option<&dyn TiledSpace<Self::Node>> {
        None
    }

    /// A cost that no route from `from` to `to` is below. The nearer to the truth, the faster the
    /// search. The default, zero, is always right and always slow: where no step costs less than
    /// its length, the straight-line distance will do.
    fn estimate(&self, from: Self::Node, to: Self::Node) -> Cost {
        let _ = (from, to);
        Cost::ZERO
    }

    /// The same for routes to any node within `radius` metres of `to`. Zero by default.
    fn estimate_near(&self, from: Self::Node, to: Self::Node, radius: f32) -> Cost {
        let _ = (from, to, radius);
        Cost::ZERO
    }

    /// False only if there is surely no route between two open nodes, which saves the search.
    fn may_reach(&self, from: Self::Node, to: Self::Node) -> bool {
        let _ = (from, to);
        true
    }

    /// Keys below this are looked up in flat arrays, which is fastest, and the rest in hash tables.
    /// A bound above 2²⁶ counts as `None`.
    fn key_bound(&self) -> Option<u64> {
        None
    }

    /// A value that differs whenever the nodes or steps do. It tells a sliced search to start
    /// again, and a search with landmarks to check them again. The default suits one world that
    /// never changes.
    fn revision(&self) -> Revision {
        Revision::new(0)
    }

    /// Whether every step of `route` can still be taken by whoever it was found for. Costs may have
    /// changed. An empty route is not open.
    fn is_route_open(&self, route: &Route<Self::Node>) -> bool {
        lines::is_open(&Stepwise::new(self, &route.traveller), route, None)
    }

    /// The same for what lies ahead of an agent that is at `position` on the route.
    fn is_route_open_from(&self, route: &Route<Self::Node>, position: impl Into<Vec3>) -> bool {
        lines::is_open(
            &Stepwise::new(self, &route.traveller),
            route,
            Some(position.into()),
        )
    }

    /// In a [tiled](Self::tiles) space, replaces the route's points by as few straight lines as it
    /// readily finds. The nodes and the cost remain those of the search. A route that is not open is
    /// left as it is.
    fn straighten(&self, route: &mut Route<Self::Node>) {
        if self.tiles().is_some() {
            let traveller = route.traveller;
            lines::straighten(&Stepwise::new(self, &traveller), route);
        }
    }

    #[doc(hidden)]
    fn built_in(&self, _: Sealed) -> Option<&dyn BuiltIn<Self::Node>> {
        None
    }
}

/// A space that can list its nodes and be walked backwards, as landmarks and flow fields need.
pub trait FiniteSpace: SearchSpace {
    /// Calls `visit` once with each open node, in a fixed order.
    fn nodes(&self, visit: impl FnMut(Self::Node));

    /// Calls `visit` with each step into an open node, turned round: [`Step::to`] is the node that
    /// the step comes from.
    fn steps_into(&self, node: Self::Node, visit: impl FnMut(Step<Self::Node>));

    /// The same as one traveller takes them: the reverse of [`SearchSpace::steps_for`].
    #[inline]
    fn steps_into_for(
        &self,
        node: Self::Node,
        traveller: &Traveller,
        mut visit: impl FnMut(Step<Self::Node>),
    ) {
        self.steps_into(node, |step| {
            if let Some(step) =
                traveller.takes(step, step.tags, || is_hemmed_in(self, step.to, traveller))
            {
                visit(step);
            }
        });
    }
}

/// Tells one state of a space from another.
///
/// The built-in spaces use a hash of their contents, so an edit that is undone, by another edit or
/// by a rollback, gives the earlier revision again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Revision(pub(crate) u64);

impl Revision {
    /// For a space of your own: any number that differs between its states.
    #[inline]
    pub const fn new(state: u64) -> Self {
        Self(state)
    }
}

/// Any space, through its public traits.
struct Stepwise<'a, S: ?Sized> {
    space: &'a S,
    traveller: &'a Traveller,
}

impl<'a, S: SearchSpace + ?Sized> Stepwise<'a, S> {
    fn new(space: &'a S, traveller: &'a Traveller) -> Self {
        Self { space, traveller }
    }

    /// The first walk to each neighbouring cell.
    fn walks(&self, from: S::Node) -> [Option<(S::Node, Cost)>; 8] {
        let mut walks = [None; 8];
        self.space.steps_for(from, self.traveller, |step| {
            if let Some(direction) = direction::of_offset(self.cell(step.to) - self.cell(from))
                && !step.teleport
            {
                walks[direction].get_or_insert((step.to, step.cost));
            }
        });
        walks
    }
}

impl<S: SearchSpace + ?Sized> Lines for Stepwise<'_, S> {
    type Node = S::Node;

    fn is_open(&self, node: S::Node) -> bool {
        self.space.key(node).is_some() && self.space.has_room_for(node, self.traveller)
    }

    fn can_step(&self, from: S::Node, to: S::Node, teleport: bool) -> bool {
        let mut can = false;
        self.space.steps_for(from, self.traveller, |step| {
            can |= step.to == to && step.teleport == teleport
        });
        can
    }

    /// A space's steps do not tell a node's own cost, but its cheapest straight step is near it.
    fn cost(&self, node: S::Node) -> f32 {
        let straight = self.walks(node).into_iter().step_by(2).flatten();
        straight
            .map(|walk| walk.1)
            .min()
            .unwrap_or(Cost::MAX)
            .to_f32()
    }

    fn center(&self, node: S::Node) -> Vec3 {
        self.space.position(node)
    }

    fn walk(&self, ends: [S::Node; 2], max_cost: f32, visit: impl FnMut(Vec3)) -> Result<(), f32> {
        self.space
            .tiles()
            .map_or(Err(0.0), |_| squares::walk(self, ends, max_cost, visit))
    }
}

impl<S: SearchSpace + ?Sized> Squares for Stepwise<'_, S> {
    fn cell(&self, node: S::Node) -> IVec2 {
        self.space
            .tiles()
            .map_or(IVec2::ZERO, |tiles| tiles.cell_of(node))
    }

    fn neighbour(&self, node: S::Node, direction: usize) -> Option<S::Node> {
        let (next, _) = self.walks(node)[direction]?;
        (self.is_open(next) && self.can_step(next, node, false)).then_some(next)
    }

    fn point(&self, node: S::Node, aside: usize, share: f32) -> Vec3 {
        let (center, size) = (
            self.center(node),
            self.space.tiles().map_or(0.0, |it| it.cells().cell_size()),
        );
        let y = self.walks(node)[aside].map_or(center.y, |(next, _)| self.center(next).y);
        let way: Vec2 = OFFSETS[aside].as_vec2() * size;
        center + Vec3::new(way.x, y - center.y, way.y) * share
    }
}

/// How many keys to keep in flat arrays.
pub(crate) fn dense_keys<S: SearchSpace + ?Sized>(space: &S) -> u32 {
    space
        .key_bound()
        .filter(|&bound| bound <= 1 << 26)
        .unwrap_or(0) as u32
}

/// Whether the traveller avoids every step out of a node.
fn is_hemmed_in<S: SearchSpace + ?Sized>(space: &S, node: S::Node, traveller: &Traveller) -> bool {
    let mut is_hemmed_in = true;
    space.steps(node, |step| {
        is_hemmed_in &= step.tags.intersects(traveller.avoid)
    });
    is_hemmed_in
}
