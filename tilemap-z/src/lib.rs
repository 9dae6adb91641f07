//! A tile map with authoritative height, in the style of Ultima Online: one contract for server,
//! client and editor.
//!
//! ```
//! use underfoot_tilemap_z::{
//!     IsoProjection, Mover, Static, StaticFlags, StepRefusal, TerrainZ, TileDirection, TileMap,
//!     TilePosition,
//! };
//!
//! fn main() -> Result<(), Box<dyn std::error::Error>> {
//!     let mut map = TileMap::new([64, 64])?;
//!     map.read_elevation("3 2 10\n")?;
//!     let stair = Static::new(1, TerrainZ::ZERO, 5, StaticFlags::SURFACE | StaticFlags::BRIDGE);
//!     map.add_static([2, 2], stair)?;
//!
//!     // The server decides where a step ends.
//!     let mover = Mover::new(2);
//!     let on_stair = map.step(TilePosition::new([1, 2], 0), TileDirection::East, &mover)?;
//!     assert_eq!(on_stair, TilePosition::new([2, 2], 2));
//!     assert_eq!(map.step(on_stair, TileDirection::East, &mover), Err(StepRefusal::TooHigh));
//!
//!     // The client finds the raised cell under the cursor.
//!     assert_eq!(IsoProjection::UO.pick(&map, [22.0, 70.0]), Some([3, 2].into()));
//!     Ok(())
//! }
//! ```
//!
//! | To | Use |
//! |---|---|
//! | Hold and edit land, heights and statics | [`TileMap`], [`TerrainZ`], [`Land`], [`Static`] |
//! | Build houses and boats, and edit in one go | [`Prefab`], [`TileMap::batch`] |
//! | Walk | [`TileMap::can_step`], or [`TileMap::step`] and [`TileMap::steps`] with a [`Mover`] |
//! | Spawn | [`TileMap::standing_heights`] |
//! | See | [`TileMap::line_of_sight`] |
//! | Draw and pick | [`IsoProjection`], [`DepthKey`] |
//! | Store | [`MapFormat`], [`TextFormat`], [`TileMap::read_elevation`] |
//!
//! Cells are `[x, y]` and Z is up. Every answer has the same bits on every platform. Steps, sight,
//! picking and culling allocate nothing. A map is at most 32,768 cells on a side, and a Tiled map
//! at most 1 GiB of tiles once decompressed.
//!
//! Take `glam` from the re-export here, whose version may move; arrays work wherever a vector does.
//!
//! # Features
//!
//! - `std` (default). Without it the crate is `no_std` with `alloc`.
//! - `serde` (default): the binary format, deltas, and serde for maps, movers, prefabs and their parts.
//! - `import`: Tiled maps and Ultima Online's files.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;
#[cfg(feature = "import")]
extern crate std;

mod cell;
mod error;
mod format;
mod iso;
mod map;
mod prefab;
mod sight;
mod store;
mod walk;

pub use glam;

pub use cell::{
    Land, LandCorners, LandFlags, LandShape, Static, StaticFlags, TerrainZ, TileDirection,
    TilePosition,
};
pub use error::TileMapError;
#[cfg(feature = "serde")]
pub use format::BinaryFormat;
pub use format::{MapFileError, MapFormat, TextFormat, TextPart, TextParts};
#[cfg(feature = "import")]
pub use format::{
    TiledFormat, TiledLayer, TiledMap, TiledObject, TiledObjectLayer, TiledOrientation, TiledShape,
    TiledTile, TiledTileset, UoFormat,
};
pub use iso::{DepthKey, IsoProjection, Picked, ScreenY, Z_SCALE};
pub use map::{Change, Revision, TileMap};
pub use prefab::{Misfit, Prefab, PrefabGround, PrefabPlacement};
pub use walk::{
    DiagonalRule, IgnoreDoors, LandRule, Mover, StepFilter, StepRefusal, Swimming, TileStep,
};

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
