//! Tilesets, without their images.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::sync::Arc;
use alloc::vec::Vec;
use std::io;

use glam::{DAffine2, DVec2};
use serde_json::Value;

use super::figure::{Figure, rotation};
use super::node;
use super::properties::{Classes, Properties, class_of};
use crate::format::error::{MapFileError, excerpt};

/// Gives the bytes of a file that a map names.
pub(super) type Fetch<'a> = &'a mut dyn FnMut(&str) -> io::Result<Vec<u8>>;

/// A tileset of a Tiled map.
#[derive(Clone, Debug)]
pub struct TiledTileset {
    first_gid: u32,
    source: Option<String>,
    pub(super) tiles: Arc<Tiles>,
}

#[derive(Debug, Default)]
pub(super) struct Tiles {
    /// The tiles that have anything to say, by local id.
    pub facts: BTreeMap<u32, Arc<TileFacts>>,
    size: Option<DVec2>,
    /// How far from its place a tile is drawn, in pixels.
    pub offset: DVec2,
    /// The point of the image that a tile object's place means, from 0 to 1 across and down.
    pub alignment: Option<DVec2>,
}

#[derive(Debug)]
pub(super) struct TileFacts {
    pub properties: Arc<Properties>,
    pub has_shapes: bool,
    /// Its collision shapes, each with the way to the pixels of its image. Only objects need them.
    pub shapes: Result<Vec<(Figure, DAffine2)>, String>,
    /// Where tiles have images of their own.
    size: Option<DVec2>,
}

impl TiledTileset {
    pub(super) fn new(first_gid: u32, source: Option<&str>, tiles: Arc<Tiles>) -> Self {
        Self {
            first_gid,
            source: source.map(String::from),
            tiles,
        }
    }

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
        self.tiles.facts.iter().flat_map(|(id, facts)| {
            let gid = self.first_gid.saturating_add(*id);
            let values = facts.properties.values.iter();
            values.map(move |(name, value)| (gid, name.as_str(), value.as_str()))
        })
    }
}

impl Tiles {
    pub fn image_size(&self, id: u32) -> Option<DVec2> {
        self.facts
            .get(&id)
            .and_then(|facts| facts.size)
            .or(self.size)
    }

    fn read(tileset: &Value, classes: &Classes) -> Result<Self, String> {
        let mut facts = BTreeMap::new();
        for tile in tileset["tiles"].as_array().into_iter().flatten() {
            facts.insert(
                node::number(tile, "id", None)?,
                TileFacts::read(tile, &tile["properties"], classes),
            );
        }
        // Before version 1.2, JSON had objects keyed by id, with the properties kept apart.
        let keyed = |key| tileset[key].as_object().into_iter().flatten();
        let id = |key: &str| {
            key.parse()
                .map_err(|_| format!("`{}` is not a tile id", excerpt(key)))
        };
        for (key, tile) in keyed("tiles") {
            facts.insert(
                id(key)?,
                TileFacts::read(tile, &tile["properties"], classes),
            );
        }
        for (key, properties) in keyed("tileproperties") {
            facts.insert(
                id(key)?,
                TileFacts::read(&tileset["tiles"][key], properties, classes),
            );
        }
        const ALIGNMENTS: [&str; 9] = [
            "topleft",
            "top",
            "topright",
            "left",
            "center",
            "right",
            "bottomleft",
            "bottom",
            "bottomright",
        ];
        let alignment = (0u8..)
            .zip(ALIGNMENTS)
            .find(|&(_, name)| name == node::text(tileset, "objectalignment"));
        Ok(Self {
            facts,
            size: size(tileset, ["tilewidth", "tileheight"]),
            offset: node::pixels(&tileset["tileoffset"], ["x", "y"]).unwrap_or_default(),
            alignment: alignment
                .map(|(index, _)| DVec2::new((index % 3).into(), (index / 3).into()) / 2.0),
        })
    }
}

impl TileFacts {
    fn read(tile: &Value, properties: &Value, classes: &Classes) -> Arc<Self> {
        let objects = tile["objectgroup"]["objects"]
            .as_array()
            .map_or(&[][..], Vec::as_slice);
        let shape = |object| {
            let turn = rotation(node::real(object, "rotation")?.unwrap_or(0.0));
            Ok((
                Figure::read(object, None)?,
                DAffine2::from_translation(node::pixels(object, ["x", "y"])?) * turn,
            ))
        };
        Arc::new(Self {
            properties: Properties::read(class_of(tile), properties, classes).into(),
            has_shapes: !objects.is_empty(),
            shapes: objects.iter().map(shape).collect(),
            size: size(tile, ["width", "height"]).or(size(tile, ["imagewidth", "imageheight"])),
        })
    }
}

/// A tile's tileset and its id there. `tilesets` are in order of first gid.
pub(super) fn find(tilesets: &[TiledTileset], gid: u32) -> Option<(&Arc<Tiles>, u32)> {
    let owner = tilesets[..tilesets.partition_point(|tileset| tileset.first_gid <= gid)].last()?;
    Some((&owner.tiles, gid - owner.first_gid))
}

/// A map's tilesets, in order of first gid. Each external file is fetched once.
pub(super) fn read_all(
    map: &Value,
    fetch: Fetch<'_>,
    classes: &Classes,
) -> Result<Vec<TiledTileset>, MapFileError> {
    let malformed = |reason| MapFileError::Tiled {
        reason: format!("tileset: {reason}"),
    };
    let (mut tilesets, mut fetched) = (Vec::new(), BTreeMap::new());
    for entry in node::list(map, "tilesets").map_err(malformed)? {
        let source = entry["source"].as_str().filter(|path| !path.is_empty());
        let tiles = match source {
            None => Arc::new(Tiles::read(entry, classes).map_err(malformed)?),
            Some(path) if fetched.contains_key(path) => Arc::clone(&fetched[path]),
            Some(path) => fetched
                .entry(path)
                .or_insert(fetch_tiles(path, fetch, classes)?)
                .clone(),
        };
        let first_gid = node::number(entry, "firstgid", Some(1)).map_err(malformed)?;
        tilesets.push(TiledTileset::new(first_gid, source, tiles));
    }
    tilesets.sort_by_key(TiledTileset::first_gid);
    Ok(tilesets)
}

pub(super) fn fetch_tiles(
    path: &str,
    fetch: Fetch<'_>,
    classes: &Classes,
) -> Result<Arc<Tiles>, MapFileError> {
    // Built into the editor, such as its automapping tiles.
    if path.starts_with(":/") || path.starts_with("qrc:") {
        return Ok(Arc::default());
    }
    fetch(path)
        .map_err(|error| error.to_string())
        .and_then(|bytes| Tiles::read(&node::parse(&bytes, "tileset")?, classes))
        .map(Arc::new)
        .map_err(|reason| MapFileError::Tileset {
            path: excerpt(path),
            reason,
        })
}

fn size(node: &Value, keys: [&str; 2]) -> Option<DVec2> {
    node::pixels(node, keys)
        .ok()
        .filter(|size| size.min_element() >= 1.0)
}
