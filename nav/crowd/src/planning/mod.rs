//! Finds ways for agents under a budget of work, and notices those that the ground has shut.

mod inspect;
pub(crate) mod planner;
pub(crate) mod queue;
pub(crate) mod survey;
pub(crate) mod way;
