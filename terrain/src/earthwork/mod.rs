//! Moving ground on purpose.

pub(crate) mod grade;
pub(crate) mod grading;
pub(crate) mod survey;
pub(crate) mod volume;
#[cfg(feature = "serde")]
pub(crate) mod wire;
