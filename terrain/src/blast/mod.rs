//! Blows: the bowls that they dig, the bars that they bend and the spoil that they throw.

pub(crate) mod bars;
pub(crate) mod blow;
pub(crate) mod bowl;
pub(crate) mod impact;
pub(crate) mod plan;
pub(crate) mod spoil;
pub(crate) mod strike;
#[cfg(feature = "serde")]
pub(crate) mod wire;
