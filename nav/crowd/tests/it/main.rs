//! The crowd's tests, in one binary.

mod allocation;
mod edits;
mod input;
mod orders;
mod saves;
mod scenes;
mod skirmish;
mod stage;
mod storeys;
mod trial;
