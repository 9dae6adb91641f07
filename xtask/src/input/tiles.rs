//! Loads tile maps.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use underfoot::tilemap_z::{MapFormat, TextFormat, TextParts, TileMap, TiledFormat, TiledMap};

use super::{extension, read};

/// Tiled's maps, the binary format, and the three parts of the text format.
pub const EXTENSIONS: &[&str] = &["tmx", "tmj", "json", "tilemap", "ground", "statics", "zmap"];

/// What goes with a tile map.
#[derive(clap::Args, Default)]
#[group(id = "tile-options")]
pub struct Options {
    /// Tile map: take all heights from this sidecar of `x y z` lines
    #[arg(long, value_name = "FILE")]
    pub elevation: Option<PathBuf>,
    /// Tiled map: the tiles of this layer or group block; may be repeated
    #[arg(long, value_name = "NAME")]
    block_layer: Vec<String>,
    /// Tiled map: tiles and layers with this property on, or at this value, block; may be repeated
    #[arg(long, value_name = "NAME[=VALUE]")]
    block_property: Vec<String>,
    /// Tiled map: tiles with a collision shape block
    #[arg(long)]
    block_shapes: bool,
    /// Tiled map: cells without a tile can be walked on
    #[arg(long)]
    walk_empty: bool,
}

/// A map, and the Tiled file that it was made from if there is one.
pub struct Loaded {
    pub map: TileMap,
    pub tiled: Option<TiledMap>,
}

/// Loads a map of any format. Any part of a text map brings in the others beside it.
pub fn load(path: &Path, options: &Options) -> Result<Loaded> {
    let named = || path.display().to_string();
    let ending = extension(path);
    let mut loaded = if ["tmx", "tmj", "json"].contains(&ending.as_str()) {
        let tiled = open_tiled(path)?;
        let map = options
            .tiled_format(&tiled)?
            .read(&tiled)
            .with_context(named)?;
        Loaded {
            map,
            tiled: Some(tiled),
        }
    } else {
        let has_rules = !options.block_layer.is_empty() || !options.block_property.is_empty();
        ensure!(
            !(has_rules || options.block_shapes || options.walk_empty),
            "{}: --block-layer, --block-property, --block-shapes and --walk-empty are for Tiled maps",
            path.display()
        );
        let map = match ending.as_str() {
            "tilemap" => TileMap::from_bytes(&read(path)?),
            _ => TextFormat.read(&text_parts(path, options)?),
        };
        Loaded {
            map: map.with_context(named)?,
            tiled: None,
        }
    };
    if let Some(sidecar) = &options.elevation {
        loaded
            .map
            .read_elevation(read(sidecar)?)
            .with_context(|| sidecar.display().to_string())?;
    }
    Ok(loaded)
}

/// Reads a Tiled map, with its tilesets from beside it.
pub fn open_tiled(path: &Path) -> Result<TiledMap> {
    let fetch = |source: &str| crate::files::read_beside(path, source);
    TiledMap::from_bytes(read(path)?, fetch).with_context(|| path.display().to_string())
}

fn text_parts(path: &Path, options: &Options) -> Result<TextParts> {
    let given = read(path)?;
    let part = |ending: &str| {
        let siblings = [ending, &ending.to_uppercase()].map(|ending| path.with_extension(ending));
        match siblings.iter().find(|sibling| sibling.exists()) {
            _ if extension(path) == ending => Ok(given.clone()),
            Some(sibling) => read(sibling),
            None if ending == "ground" => bail!(
                "{}: there is no {} beside it; to add heights to another map, name that map and use --elevation",
                path.display(),
                siblings[0].display()
            ),
            None => Ok(Vec::new()),
        }
    };
    let parts = TextParts::new(part("ground")?, part("statics")?);
    Ok(if options.elevation.is_some() {
        parts
    } else {
        parts.with_elevation(part("zmap")?)
    })
}

impl Options {
    fn tiled_format(&self, tiled: &TiledMap) -> Result<TiledFormat> {
        let mut format = self
            .block_layer
            .iter()
            .fold(TiledFormat::new(), TiledFormat::with_blocking_layer);
        for rule in &self.block_property {
            let (name, value) = rule
                .split_once('=')
                .map_or((rule.as_str(), None), |(name, value)| (name, Some(value)));
            let mut of_tiles = tiled
                .tilesets()
                .iter()
                .flat_map(|tileset| tileset.tile_properties());
            ensure!(
                of_tiles.any(|(_, known, _)| known == name)
                    || tiled
                        .layers()
                        .iter()
                        .any(|layer| layer.property(name).is_some()),
                "no tile or tile layer has a property `{name}`"
            );
            format = match value {
                Some(value) => format.with_blocking_value(name, value),
                None => format.with_blocking_property(name),
            };
        }
        if self.block_shapes {
            format = format.with_blocking_shapes();
        }
        if self.walk_empty {
            format = format.with_walkable_empty_cells();
        }
        Ok(format)
    }
}
