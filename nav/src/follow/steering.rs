//! How a path is followed, and what following gives.

use glam::Vec3;

use crate::check::{DISTANCE, Limits};
use crate::error::NavError;

/// The settings of a [`NavPath`](crate::NavPath), which checks them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Steering {
    look_ahead: f32,
    arrival_distance: f32,
    corner_cut: Option<f32>,
}

/// Where an agent should head now.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
#[non_exhaustive]
pub struct Steer {
    /// The point to move towards.
    pub target: Vec3,
    /// The metres of the route that lie ahead. A teleport counts as none.
    pub remaining: f32,
    /// How things stand.
    pub status: SteerStatus,
}

/// How an agent stands with its path.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum SteerStatus {
    /// It should move towards the target.
    Following,
    /// It is at a teleport's entrance. Put it at the exit, now or later, and steering goes on.
    #[non_exhaustive]
    Teleport {
        /// Where the teleport leads.
        exit: Vec3,
    },
    /// At most the arrival distance is left, and the agent is that near the goal.
    Arrived,
    /// On a grid, it is right above or below the goal or a teleport's entrance, and walking will not
    /// get it there: it has fallen to another storey, or the ground is gone. Find a new route.
    Stranded,
    /// The path has no points. The target is the agent's own position.
    Empty,
}

impl Default for Steering {
    /// Looks 2 m ahead, arrives within 0.5 m, and leaves the corner-cut limit to the route.
    fn default() -> Self {
        Self {
            look_ahead: 2.0,
            arrival_distance: 0.5,
            corner_cut: None,
        }
    }
}

impl Steering {
    /// Sets how far along the route the agent aims, in metres: 0.01 or more.
    #[must_use]
    pub fn with_look_ahead(self, look_ahead: f32) -> Self {
        Self { look_ahead, ..self }
    }

    /// Sets how near the goal, or a teleport's entrance, is near enough, in metres: 0 or more.
    #[must_use]
    pub fn with_arrival_distance(self, arrival_distance: f32) -> Self {
        Self {
            arrival_distance,
            ..self
        }
    }

    /// Sets how far the aim may pull the agent off the route at a corner, in metres: 0 or more.
    /// Without it, the limit is a quarter cell for a route on a grid, and otherwise 1 m.
    #[must_use]
    pub fn with_corner_cut(self, corner_cut: f32) -> Self {
        Self {
            corner_cut: Some(corner_cut),
            ..self
        }
    }

    /// The look-ahead, in metres.
    pub fn look_ahead(&self) -> f32 {
        self.look_ahead
    }

    /// The arrival distance, in metres.
    pub fn arrival_distance(&self) -> f32 {
        self.arrival_distance
    }

    /// The corner-cut limit in metres, if one was set.
    pub fn corner_cut(&self) -> Option<f32> {
        self.corner_cut
    }

    pub(super) fn check(&self) -> Result<(), NavError> {
        Limits(0.01, 1e10, "0.01 to 1e10").check("the look-ahead", self.look_ahead)?;
        DISTANCE.check("the arrival distance", self.arrival_distance)?;
        DISTANCE.check("the corner-cut limit", self.corner_cut.unwrap_or(0.0))
    }
}

impl Steer {
    /// Whether there is nothing left to walk: the agent has arrived, or the path is empty.
    #[inline]
    pub fn is_done(&self) -> bool {
        matches!(self.status, SteerStatus::Arrived | SteerStatus::Empty)
    }
}
