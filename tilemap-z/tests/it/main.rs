//! The tile map's tests.

mod allocation;
mod batches;
#[cfg(feature = "serde")]
mod deltas;
mod footprints;
mod formats;
mod hostile;
mod limits;
mod map;
mod prefabs;
mod projection;
mod sidecar;
mod sight;
mod stored;
mod support;
#[cfg(feature = "import")]
mod tiled;
#[cfg(feature = "import")]
mod tiled_objects;
#[cfg(feature = "import")]
mod uo;
mod walking;
