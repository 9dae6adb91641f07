//! Containers and bookkeeping that the built-in spaces share.

pub(crate) mod key_index;
pub(crate) mod mix;
pub(crate) mod paged;
pub(crate) mod scratch;
pub(crate) mod slots;
pub(crate) mod threads;
