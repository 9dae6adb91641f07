//! What an agent reports.

use glam::Vec3;
use underfoot_nav::LinkId;

use crate::agent::AgentId;

/// How an agent is getting on with its order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum AgentStatus {
    /// It has no order, or holds its place.
    #[default]
    Idle,
    /// It is on its way.
    Moving,
    /// It has a link to itself, and is crossing it or waiting for the game to take it across.
    AtLink,
    /// It has made no headway for three seconds, or has no floor to climb to. It keeps trying.
    Blocked,
    /// It has come to rest as near to its goal as it can get. It sets off again if a way opens.
    Unreachable,
    /// It has reached its goal, its place in the group round the goal, or the agent that it chases.
    Arrived,
}

/// An agent as it is now.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct AgentState {
    /// Its feet, in metres.
    pub position: Vec3,
    /// How it moved in the last step, in metres a second.
    pub velocity: Vec3,
    /// The level unit vector along which it faces.
    pub facing: Vec3,
    /// How it is getting on.
    pub status: AgentStatus,
    /// Its radius, in metres.
    pub radius: f32,
    /// The game's number.
    pub user_data: u64,
    /// The link that it is at.
    pub link: Option<LinkCrossing>,
}

/// A link, in the direction in which an agent takes it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct LinkCrossing {
    /// The grid's link. A teleport of a given route may have none.
    pub id: Option<LinkId>,
    /// Where the agent gets on, in metres.
    pub start: Vec3,
    /// Where it gets off, in metres.
    pub end: Vec3,
}

/// A status that differs from the one that the agent had after the step before.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct StatusChange {
    /// Whose it is.
    pub agent: AgentId,
    /// What it was.
    pub from: AgentStatus,
    /// What it is.
    pub to: AgentStatus,
}
