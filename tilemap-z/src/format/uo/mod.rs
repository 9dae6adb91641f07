//! Worlds in Ultima Online's files.
//!
//! The files are read a strip of chunks at a time, and every length is checked before it is trusted.

mod blocks;
mod file;
mod land;
mod reader;
mod statics;
mod tile_data;
mod uop;

pub use reader::UoFormat;
