//! What can be seen and hit.

pub(crate) mod ray;
