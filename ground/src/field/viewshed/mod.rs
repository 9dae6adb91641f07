//! What an eye sees of the field.
//!
//! The view is cut into four quarters, each of which looks along one axis, and each quarter into
//! narrow fans of rays. A fan moves outwards one strip of cells at a time. Each ray keeps its
//! horizon, the steepest rise from the eye so far, and a target is seen if it is above the horizon
//! between its two rays. Stretches that the pyramid shows to be wholly hidden are skipped.

mod fan;
mod query;
mod sight;
mod strip;
