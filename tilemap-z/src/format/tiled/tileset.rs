//! Tilesets, of which only the tiles' properties and collision shapes matter.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::sync::Arc;
use alloc::vec::Vec;
use std::io;

use serde_json::Value;

use super::node::{self, Properties};
use crate::format::error::{MapFileError, excerpt};

/// A tileset of a Tiled map.
#[derive(Clone, Debug)]
pub struct TiledTileset {
    first_gid: u32,
    source: Option<String>,
    tiles: Arc<Tiles>,
}

/// The tiles that have anything to say, by local id.
type Tiles = BTreeMap<u32, TileFacts>;

#[derive(Debug, Default)]
pub(super) struct TileFacts {
    pub properties: Properties,
    pub has_shapes: bool,
}

impl TiledTileset {
    /// The gid of its tile 0.
    pub fn first_gid(&self) -> u32 {
        self.first_gid
    }

    /// The path of its file, relative to the map's; `None` if it is embedded.
    pub fn source(&self) -> Option<&str> {
        self.source.as_deref()
    }

    /// The custom properties of its tiles as `(gid, name, value)`, by gid and then name. A
    /// value is text: `true`, `2.5`, or a JSON object for a property of a class type.
    pub fn tile_properties(&self) -> impl Iterator<Item = (u32, &str, &str)> {
        self.tiles.iter().flat_map(|(id, facts)| {
            let gid = self.first_gid.saturating_add(*id);
            facts
                .properties
                .iter()
                .map(move |(name, value)| (gid, name.as_str(), value.as_str()))
        })
    }
}

/// What is known of a tile. `tilesets` are in order of first gid.
pub(super) fn facts(tilesets: &[TiledTileset], gid: u32) -> Option<&TileFacts> {
    let owner = tilesets[..tilesets.partition_point(|tileset| tileset.first_gid <= gid)].last()?;
    owner.tiles.get(&(gid - owner.first_gid))
}

/// A map's tilesets, in order of first gid. Each external file is fetched once.
pub(super) fn read_all(
    map: &Value,
    mut fetch: impl FnMut(&str) -> io::Result<Vec<u8>>,
) -> Result<Vec<TiledTileset>, MapFileError> {
    let malformed = |reason| MapFileError::Tiled {
        reason: format!("tileset: {reason}"),
    };
    let (mut tilesets, mut fetched) = (Vec::new(), BTreeMap::new());
    for entry in node::list(map, "tilesets").map_err(malformed)? {
        let source = entry["source"].as_str().filter(|path| !path.is_empty());
        let tiles = match source {
            None => Arc::new(read_tiles(entry).map_err(malformed)?),
            // Built into the editor, such as its automapping tiles.
            Some(path) if path.starts_with(":/") || path.starts_with("qrc:") => Arc::default(),
            Some(path) if fetched.contains_key(path) => Arc::clone(&fetched[path]),
            Some(path) => {
                let tiles = fetch(path)
                    .map_err(|error| error.to_string())
                    .and_then(|bytes| read_tiles(&node::parse(&bytes, "tileset")?))
                    .map_err(|reason| MapFileError::Tileset {
                        path: excerpt(path),
                        reason,
                    })?;
                fetched.entry(path).or_insert(Arc::new(tiles)).clone()
            }
        };
        let first_gid = node::number(entry, "firstgid", Some(1)).map_err(malformed)?;
        tilesets.push(TiledTileset {
            first_gid,
            source: source.map(String::from),
            tiles,
        });
    }
    tilesets.sort_by_key(TiledTileset::first_gid);
    Ok(tilesets)
}

fn read_tiles(tileset: &Value) -> Result<Tiles, String> {
    let facts = |tile: &Value| TileFacts {
        properties: node::properties(&tile["properties"]),
        has_shapes: tile["objectgroup"]["objects"]
            .as_array()
            .is_some_and(|shapes| !shapes.is_empty()),
    };
    let mut tiles = Tiles::new();
    for tile in tileset["tiles"].as_array().into_iter().flatten() {
        tiles.insert(node::number(tile, "id", None)?, facts(tile));
    }
    // Before version 1.2, JSON had objects keyed by id, with the properties kept apart.
    let keyed = |key| tileset[key].as_object().into_iter().flatten();
    let id = |key: &str| {
        key.parse()
            .map_err(|_| format!("`{}` is not a tile id", excerpt(key)))
    };
    for (key, tile) in keyed("tiles") {
        tiles.insert(id(key)?, facts(tile));
    }
    for (key, properties) in keyed("tileproperties") {
        tiles.entry(id(key)?).or_default().properties = node::properties(properties);
    }
    Ok(tiles)
}
