//! The crowd's tests, in one binary.

mod scenes;
mod stage;
mod trial;
