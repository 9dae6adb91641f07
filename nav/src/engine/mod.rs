//! Best-first search over keys. It knows nothing of spaces, which drive it through `Frontier::run`.

mod buckets;
pub(crate) mod entry;
pub(crate) mod frontier;
pub(crate) mod guide;
pub(crate) mod plan;
pub(crate) mod queue;
pub(crate) mod records;
pub(crate) mod targets;
