//! The tile map's tests.

mod allocation;
mod formats;
mod hostile;
mod limits;
mod map;
mod projection;
mod sidecar;
mod sight;
mod stored;
mod support;
#[cfg(feature = "import")]
mod tiled;
mod walking;
