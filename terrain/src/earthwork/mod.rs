//! Moving ground on purpose.

pub(crate) mod volume;
