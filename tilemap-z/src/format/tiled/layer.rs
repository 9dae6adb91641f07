//! Tile layers, and the groups that they are in.

use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;

use glam::{IVec2, UVec2};
use serde_json::Value;

use super::data::{self, StoredTile};
use super::grid::Area;
use super::node::{self, Properties};
use crate::format::error::excerpt;

/// The most bytes of tiles in one map, once decompressed.
const MAX_BYTES: u64 = 1 << 30;

/// One cell of a Tiled layer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TiledTile(u32);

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
}

/// A tile layer of a Tiled map.
#[derive(Clone)]
pub struct TiledLayer {
    label: Arc<Label>,
    blocks: Vec<(Area, Vec<u8>)>,
}

/// The name and properties of a layer or a group.
struct Label {
    name: String,
    properties: Properties,
    group: Option<Arc<Label>>,
}

impl TiledLayer {
    /// Its name, which need not be unique.
    pub fn name(&self) -> &str {
        &self.label.name
    }

    /// A custom property as text: its own, or else that of the nearest group that it is in.
    pub fn property(&self, name: &str) -> Option<&str> {
        self.labels()
            .find_map(|label| label.properties.get(name))
            .map(String::as_str)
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

    /// Whether it, or a group that it is in, has this name.
    pub(super) fn is_within(&self, name: &str) -> bool {
        self.labels().any(|label| label.name == name)
    }

    fn labels(&self) -> impl Iterator<Item = &Label> {
        core::iter::successors(Some(&*self.label), |label| label.group.as_deref())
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
pub(super) struct Outline<'a> {
    node: &'a Value,
    label: Arc<Label>,
    blocks: Vec<(Area, &'a Value)>,
}

impl<'a> Outline<'a> {
    /// The tile layers of a map, in document order.
    pub fn all(map: &'a Value, size: UVec2, infinite: bool) -> Result<Vec<Self>, String> {
        let mut layers = Vec::new();
        visit(map, None, &mut |node, label| {
            let blocks = blocks(node, size, infinite).map_err(|reason| label.blame(&reason))?;
            layers.push(Self {
                node,
                label,
                blocks,
            });
            Ok(())
        })?;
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

impl Label {
    fn blame(&self, reason: &str) -> String {
        format!("layer `{}`: {reason}", excerpt(&self.name))
    }
}

fn visit<'a>(
    parent: &'a Value,
    group: Option<&Arc<Label>>,
    found: &mut impl FnMut(&'a Value, Arc<Label>) -> Result<(), String>,
) -> Result<(), String> {
    for node in node::list(parent, "layers")? {
        let label = Arc::new(Label {
            name: node::text(node, "name").into(),
            properties: node::properties(&node["properties"]),
            group: group.cloned(),
        });
        match node::text(node, "type") {
            "tilelayer" => found(node, label)?,
            "group" => visit(node, Some(&label), found)?,
            "" => return Err(label.blame("it has no type")),
            _ => {}
        }
    }
    Ok(())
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
