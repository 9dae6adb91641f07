//! Why a call was refused.

use glam::Vec3;
use underfoot_nav::NavError;

use crate::agent::AgentId;

/// Why a call was refused. Whatever was refused has changed nothing.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum CrowdError {
    /// A number is outside its range.
    #[error("{field} is {value}, but must be {expected}")]
    #[non_exhaustive]
    OutOfRange {
        /// The setting or argument.
        field: &'static str,
        /// What it was.
        value: f32,
        /// What it may be.
        expected: &'static str,
    },
    /// An agent is wider than the grid was baked for.
    #[error("the agent's radius is {radius} m, but the grid's max_radius is {max_radius} m")]
    #[non_exhaustive]
    TooWide {
        /// The agent's radius, in metres.
        radius: f32,
        /// The widest that the grid serves, in metres.
        max_radius: f32,
    },
    /// There is nowhere to stand.
    #[error("there is no floor with room for the agent within a cell and a step of {point}")]
    #[non_exhaustive]
    NoFloor {
        /// Where it was put.
        point: Vec3,
    },
    /// A handle is of an agent that was removed.
    #[error("agent {} is not in the crowd: it was removed, or never added", .0.index())]
    UnknownAgent(AgentId),
    /// An agent was told to chase itself.
    #[error("agent {} cannot chase itself", .0.index())]
    ChasesItself(AgentId),
    /// An agent was told to finish a link, but is not at one.
    #[error("agent {} is not at a link", .0.index())]
    NotAtLink(AgentId),
    /// A route has no points.
    #[error("the route is empty")]
    EmptyRoute,
    /// The grid is not the one that the crowd was made for.
    #[error(
        "the grid has another size, origin, cell size or walker than the one that the crowd was made for"
    )]
    OtherGrid,
    /// There would be more of something than can be held.
    #[error("a crowd holds at most {limit} {what}")]
    #[non_exhaustive]
    TooMany {
        /// What was counted.
        what: &'static str,
        /// How many there may be.
        limit: usize,
    },
    /// Saved data is damaged, or of another kind.
    #[error("cannot load the crowd: {reason}")]
    #[non_exhaustive]
    Damaged {
        /// What is wrong with it.
        reason: &'static str,
    },
    /// Saved data comes from a later release.
    #[error(
        "cannot load the crowd: its format version is {version}, which this release does not know"
    )]
    #[non_exhaustive]
    UnknownVersion {
        /// The version in the data.
        version: u16,
    },
    /// The grid refused something.
    #[error(transparent)]
    Nav(#[from] NavError),
}

/// The least and the most that a number may be, and how an error says so.
#[derive(Clone, Copy)]
pub(crate) struct Limits(pub f32, pub f32, pub &'static str);

pub(crate) const COORDINATE: Limits = Limits(-1e10, 1e10, "finite and within 1e10");
pub(crate) const RADIUS: Limits = Limits(0.01, 100.0, "0.01 to 100 m");
pub(crate) const SPEED: Limits = Limits(0.0, 1000.0, "0 to 1000 m/s");
pub(crate) const VELOCITY: Limits = Limits(-1000.0, 1000.0, "within 1000 m/s");
pub(crate) const ACCELERATION: Limits = Limits(0.01, 1e6, "0.01 to 1e6 m/s²");
pub(crate) const TURN_RATE: Limits = Limits(0.01, 1000.0, "0.01 to 1000 radians a second");

impl Limits {
    pub fn check(self, field: &'static str, value: f32) -> Result<f32, CrowdError> {
        if (self.0..=self.1).contains(&value) {
            Ok(value)
        } else {
            Err(CrowdError::OutOfRange {
                field,
                value,
                expected: self.2,
            })
        }
    }

    pub fn check_all(self, field: &'static str, vector: Vec3) -> Result<Vec3, CrowdError> {
        for value in vector.to_array() {
            self.check(field, value)?;
        }
        Ok(vector)
    }
}
