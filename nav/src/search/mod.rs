//! Searches as callers see them: single routes, batches and flow fields.

pub(crate) mod batch;
mod driver;
pub(crate) mod flow;
mod goals;
pub(crate) mod nav_search;
mod passes;
pub(crate) mod query;
mod reads;
mod resume;
mod state;
mod trip;
