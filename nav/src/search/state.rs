//! How far a search has got.

use core::ops::Range;

use crate::space::search_space::Revision;

/// A search that allows a partial route falls through these until one succeeds.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Stage {
    /// Heads for the goals.
    Direct,
    /// Heads for the nodes nearest a goal in the start's region.
    Nearby,
    /// Heads for the nearest node that the portals lead to.
    Chosen { key: u64 },
    /// Expands all that is reachable, cheapest first, and ends at the node nearest a goal.
    Flood,
}

/// What a stage is doing: see `passes`.
#[derive(Clone)]
pub(super) enum Pass {
    /// With no limit.
    Exact,
    /// Each of these ends when the count of expansions is `until`.
    Near {
        until: u64,
    },
    Portals,
    Again {
        until: u64,
    },
    /// Between two places of the path.
    End {
        until: u64,
        places: Range<usize>,
    },
}

/// How the passes ended.
pub(super) enum Ending {
    /// At a node of the frontier.
    Goal {
        key: u64,
    },
    /// With a path. It is cut short if other bodies are in the way.
    Path {
        is_whole: bool,
    },
    /// Every node that can be reached was expanded.
    NoNode,
    /// Every portal that can be reached was.
    NoPortal,
    Paused,
}

/// What a search that ran out of budget depends on.
#[derive(Clone, Copy)]
pub(super) struct Pause {
    pub trip: u64,
    pub revision: Revision,
    /// For a tiled space, a hash of what it learnt other than by reading tiles.
    pub premises: Option<u64>,
}
