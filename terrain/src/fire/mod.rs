//! Flames, and the fires that they start.

pub(crate) mod burning;
pub(crate) mod flame;
pub(crate) mod map;
pub(crate) mod patches;
#[cfg(feature = "serde")]
pub(crate) mod wire;
