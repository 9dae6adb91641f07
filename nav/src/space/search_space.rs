//! The traits through which a search sees a world.

use glam::Vec3;

use crate::engine::frontier::{Frontier, Limit, Stop};
use crate::engine::plan::{Plan, Traveller};
use crate::engine::records::Trail;
use crate::tiles::stamps::Stamps;
use crate::{Cost, Route, Tags};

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
        steps_are_open(self, route)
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
}

/// One move to a neighbouring node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Step<N> {
    /// Where it leads.
    pub to: N,
    /// What it costs.
    pub cost: Cost,
    /// A query that avoids any of these does not take it.
    pub tags: Tags,
    /// Whether the agent is carried instead of walking.
    pub teleport: bool,
}

impl<N> Step<N> {
    /// A walk without tags.
    #[inline]
    pub fn new(to: N, cost: Cost) -> Self {
        Self {
            to,
            cost,
            tags: Tags::NONE,
            teleport: false,
        }
    }

    /// The same step with these tags.
    #[must_use]
    #[inline]
    pub fn with_tags(self, tags: impl Into<Tags>) -> Self {
        Self {
            tags: tags.into(),
            ..self
        }
    }

    /// The same step as a teleport.
    ///
    /// ```
    /// use underfoot_nav::{Cost, Step};
    ///
    /// let walk = Step::new("roof", Cost::ZERO);
    /// assert!(walk.teleporting().teleport && !walk.teleport);
    /// ```
    #[must_use]
    #[inline]
    pub fn teleporting(self) -> Self {
        Self {
            teleport: true,
            ..self
        }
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

/// Other crates cannot name this, so they can neither call nor override the hook that takes it.
pub struct Sealed;

/// The fast paths of this crate's own spaces, whose keys are all below 2³².
pub trait BuiltIn<N> {
    fn stamps(&self) -> &Stamps;

    /// The open nodes of one block of the stamps.
    fn nodes_in_block(&self, block: usize, visit: &mut dyn FnMut(N));

    /// How many nodes have a key at or above the bound.
    fn sparse_nodes(&self) -> usize {
        0
    }

    /// At least the open nodes within `radius` of `center`.
    fn nodes_near(&self, center: Vec3, radius: f32, visit: &mut dyn FnMut(N));

    /// Whether the traveller has room at an open node.
    fn has_room(&self, _node: N, _traveller: Traveller) -> bool {
        true
    }

    fn explore(&self, frontier: &mut Frontier, plan: &Plan<'_>, limit: Limit<'_>) -> Stop;

    /// Writes out a route that `explore` found, with the nodes that it skipped.
    fn write(&self, trail: Trail<'_>, plan: &Plan<'_>, route: &mut Route<N>);
}

/// How many keys to keep in flat arrays.
pub(crate) fn dense_keys<S: SearchSpace + ?Sized>(space: &S) -> u32 {
    space
        .key_bound()
        .filter(|&bound| bound <= 1 << 26)
        .unwrap_or(0) as u32
}

/// Whether the space still has a step between each two nodes of the route.
pub(crate) fn steps_are_open<S: SearchSpace + ?Sized>(space: &S, route: &Route<S::Node>) -> bool {
    let mut teleports = route
        .teleports
        .iter()
        .map(|teleport| teleport.node)
        .peekable();
    !route.is_empty()
        && route.nodes.iter().all(|&node| space.key(node).is_some())
        && route.nodes.windows(2).enumerate().all(|(place, pair)| {
            let teleport = teleports.next_if_eq(&place).is_some();
            let mut open = false;
            space.steps(pair[0], |step| {
                open |= step.to == pair[1]
                    && step.teleport == teleport
                    && !step.tags.intersects(route.traveller.avoid);
            });
            open
        })
}
