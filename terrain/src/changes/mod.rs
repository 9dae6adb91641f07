//! What changed when, and going back.

pub(crate) mod history;
pub(crate) mod journal;
