//! Searches as callers see them: single routes, batches and flow fields.

pub(crate) mod batch;
mod driver;
pub(crate) mod flow;
mod goals;
pub(crate) mod nav_search;
pub(crate) mod query;
