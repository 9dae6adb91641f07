//! Small scenes, each of which protects one behaviour.

mod baking;
mod cloning;
mod following;
mod searching;
