//! Tile layers.

use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;

use glam::{IVec2, UVec2};
use serde_json::Value;

use super::data::{self, StoredTile};
use super::grid::Area;
use super::label::Label;
use super::node;

/// The most bytes of tiles in one map, once decompressed.
const MAX_BYTES: u64 = 1 << 30;

/// One cell of a Tiled layer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TiledTile(pub(super) u32);

impl TiledTile {
    /// Which tile it is, counted across the map's tilesets, without any flip bit.
    pub const fn gid(self) -> u32 {
        self.0 & (u32::MAX >> 4)
    }

    /// The number in the file. Its top four bits, from the highest, are the horizontal, vertical
    /// and diagonal flips and the hexagonal rotation.
    pub const fn raw(self) -> u32 {
        self.0
    }

    /// Another tile with the same flips.
    pub(super) const fn with_gid(self, gid: u32) -> Self {
        Self(self.0 - self.gid() + Self(gid).gid())
    }
}

/// A tile layer of a Tiled map.
#[derive(Clone)]
pub struct TiledLayer {
    pub(super) label: Arc<Label>,
    blocks: Vec<(Area, Vec<u8>)>,
}

impl TiledLayer {
    /// Its name, which need not be unique.
    pub fn name(&self) -> &str {
        &self.label.name
    }

    /// A custom property as text: its own, or else that of the nearest group that it is in.
    pub fn property(&self, name: &str) -> Option<&str> {
        self.label.property(name)
    }

    /// Its cells that are not empty, in Tiled's coordinates and the file's order.
    pub fn tiles(&self) -> impl Iterator<Item = (IVec2, TiledTile)> {
        self.stored().filter(|(_, tile)| tile.gid() != 0)
    }

    /// Every cell that the file stores, empty or not.
    pub(super) fn stored(&self) -> impl Iterator<Item = (IVec2, TiledTile)> {
        self.blocks.iter().flat_map(|(area, bytes)| {
            let rows = bytes.as_chunks().0.chunks(area.size.x.max(1) as usize);
            (0..).zip(rows).flat_map(move |(y, row)| {
                let tile = |&stored: &StoredTile| TiledTile(u32::from_le_bytes(stored));
                (0..)
                    .zip(row)
                    .map(move |(x, stored)| (area.origin + IVec2::new(x, y), tile(stored)))
            })
        })
    }
}

impl fmt::Debug for TiledLayer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TiledLayer")
            .field("name", &self.name())
            .finish_non_exhaustive()
    }
}

/// A layer whose extent is known but whose tiles are not decoded, so that sizes can be checked first.
pub(super) struct PackedLayer<'a> {
    node: &'a Value,
    label: Arc<Label>,
    blocks: Vec<(Area, &'a Value)>,
}

impl<'a> PackedLayer<'a> {
    /// The tile layers among `all`.
    pub fn all(
        all: &[(&'a Value, Arc<Label>)],
        size: UVec2,
        infinite: bool,
    ) -> Result<Vec<Self>, String> {
        let mut layers = Vec::new();
        for (node, label) in all.iter().filter(|(node, _)| node["type"] == "tilelayer") {
            layers.push(Self {
                node,
                label: label.clone(),
                blocks: blocks(node, size, infinite).map_err(|reason| label.blame(&reason))?,
            });
        }
        let cells = layers
            .iter()
            .flat_map(Self::areas)
            .map(|area| u128::from(area.size.x) * u128::from(area.size.y));
        let bytes = cells.sum::<u128>() * size_of::<StoredTile>() as u128;
        if bytes > MAX_BYTES.into() {
            return Err(format!(
                "the layers hold {bytes} bytes of tiles, more than the limit of 1 GiB"
            ));
        }
        Ok(layers)
    }

    pub fn areas(&self) -> impl Iterator<Item = Area> {
        self.blocks.iter().map(|&(area, _)| area)
    }

    pub fn decode(self) -> Result<TiledLayer, String> {
        let blocks = self.blocks.iter().map(|&(area, data)| {
            let tiles = data::decode(self.node, data, area.size.element_product() as usize);
            Ok((area, tiles.map_err(|reason| self.label.blame(&reason))?))
        });
        Ok(TiledLayer {
            blocks: blocks.collect::<Result<_, String>>()?,
            label: self.label,
        })
    }
}

/// A layer's chunks, or the whole of it as one, each with its data.
fn blocks(layer: &Value, map_size: UVec2, infinite: bool) -> Result<Vec<(Area, &Value)>, String> {
    let block = |node, default_size| {
        let area = Area {
            origin: node::origin(node)?,
            size: node::size(node, default_size)?,
        };
        match area.origin.checked_add_unsigned(area.size) {
            Some(_) => Ok((area, &node["data"])),
            None => Err(format!("its tiles from {} reach too far", area.origin)),
        }
    };
    let data = &layer["data"];
    let is_blank = data.is_null() || data.as_str().is_some_and(|text| text.trim().is_empty());
    if is_blank && (infinite || !layer["chunks"].is_null()) {
        node::list(layer, "chunks")?
            .iter()
            .map(|chunk| block(chunk, None))
            .collect()
    } else {
        Ok([block(layer, Some(map_size))?].into())
    }
}
