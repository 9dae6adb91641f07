//! Sparse grids whose clones share all that they have not written to.

pub(crate) mod shared;
pub(crate) mod table;
