//! Loads tile maps.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use underfoot::tilemap_z::{
    MapFormat, TextFormat, TextParts, TileMap, TiledFormat, TiledMap, UoFormat,
};

use super::extension;
use crate::files::{self, read};

/// Tiled's maps, the binary format, the three parts of the text format, and Ultima Online's files.
pub const EXTENSIONS: &[&str] = &[
    "tmx", "tmj", "json", "tilemap", "ground", "statics", "zmap", "mul", "uop",
];

/// What goes with a tile map.
#[derive(clap::Args, Default)]
#[group(id = "tile-options")]
pub struct Options {
    /// Tile map: take all heights from this sidecar of `x y z` lines
    #[arg(long, value_name = "FILE")]
    pub elevation: Option<PathBuf>,
    #[command(flatten)]
    tiled: TiledOptions,
    #[command(flatten)]
    uo: UoOptions,
}

#[derive(clap::Args, Default, PartialEq)]
struct TiledOptions {
    /// Tiled map: the tiles and objects of this layer or group block; may be repeated
    #[arg(long, value_name = "NAME")]
    block_layer: Vec<String>,
    /// Tiled map: tiles, objects and layers of this class block; may be repeated
    #[arg(long, value_name = "NAME")]
    block_class: Vec<String>,
    /// Tiled map: tiles, objects and layers with this property on, or at this value, block; may be repeated
    #[arg(long, value_name = "NAME[=VALUE]")]
    block_property: Vec<String>,
    /// Tiled map: tiles with a collision shape block
    #[arg(long)]
    block_shapes: bool,
    /// Tiled map: cells without a tile can be walked on
    #[arg(long)]
    walk_empty: bool,
    /// Tiled map: take the default values of classes from this .tiled-project file
    #[arg(long, value_name = "FILE")]
    project: Option<PathBuf>,
}

#[derive(clap::Args, Default, PartialEq)]
struct UoOptions {
    /// Ultima Online folder: the number of the map; a custom one also needs --size [default: 0]
    #[arg(long = "map", value_name = "N")]
    map_number: Option<u8>,
    /// Ultima Online folder: apply the mapdif and stadif patches
    #[arg(long)]
    patches: bool,
    /// Ultima Online folder: read map0x and its like
    #[arg(long)]
    x_files: bool,
    /// Ultima Online folder: make holes of the land tiles that lie over caves
    #[arg(long)]
    cave_holes: bool,
}

/// A map, and the Tiled file that it was made from if there is one.
pub struct Loaded {
    pub map: TileMap,
    pub tiled: Option<TiledMap>,
}

/// Loads a map of any format. Any part of a text map brings in the others beside it. A folder is a
/// world of Ultima Online, whose map may have a custom `size`.
pub fn load(path: &Path, options: &Options, size: Option<[u32; 2]>) -> Result<Loaded> {
    let named = || path.display().to_string();
    let ending = extension(path);
    let is_tiled = !path.is_dir() && ["tmx", "tmj", "json"].contains(&ending.as_str());
    ensure!(
        is_tiled || options.tiled == TiledOptions::default(),
        "{}: --block-layer, --block-class, --block-property, --block-shapes, --project and --walk-empty are for Tiled maps",
        path.display()
    );
    ensure!(
        path.is_dir() || options.uo == UoOptions::default(),
        "{}: --map, --patches, --x-files and --cave-holes are for a folder of Ultima Online's files",
        path.display()
    );
    let tiled = is_tiled
        .then(|| open_tiled(path, options.tiled.project.as_deref()))
        .transpose()?;
    let map = match (&tiled, ending.as_str()) {
        (Some(tiled), _) => options.tiled.format(tiled).with_context(named)?.read(tiled),
        _ if path.is_dir() => {
            let inputs = files::ending_in_any(path, &["mul", "uop"])?;
            inputs.iter().for_each(|input| files::protect(input));
            options.uo.format(size)?.read_folder(path)
        }
        (_, "mul" | "uop") => bail!(
            "{}: name the folder that it is in, and the map's number with --map",
            path.display()
        ),
        (_, "tilemap") => TileMap::from_bytes(&read(path)?),
        _ => TextFormat.read(&text_parts(path, options)?),
    };
    let mut loaded = Loaded {
        map: map.with_context(named)?,
        tiled,
    };
    if let Some(sidecar) = &options.elevation {
        loaded
            .map
            .read_elevation(read(sidecar)?)
            .with_context(|| sidecar.display().to_string())?;
    }
    Ok(loaded)
}

/// Reads a Tiled map, with its tilesets and templates from beside it.
pub fn open_tiled(path: &Path, project: Option<&Path>) -> Result<TiledMap> {
    let (bytes, fetch) = (read(path)?, |source: &str| files::read_beside(path, source));
    match project {
        Some(project) => TiledMap::from_bytes_in_project(bytes, read(project)?, fetch),
        None => TiledMap::from_bytes(bytes, fetch),
    }
    .with_context(|| path.display().to_string())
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

impl TiledOptions {
    fn format(&self, tiled: &TiledMap) -> Result<TiledFormat> {
        // A name that is not found may be in an object that could not be read.
        let require = |is_known: bool, what: String| {
            if !is_known {
                tiled
                    .object_layers()
                    .iter()
                    .try_for_each(|layer| layer.objects().map(drop))?;
                bail!("no tile, object or layer has {what}");
            }
            Ok(())
        };
        let mut format = self
            .block_layer
            .iter()
            .fold(TiledFormat::new(), TiledFormat::with_blocking_layer);
        for class in &self.block_class {
            require(tiled.has_class(class), format!("the class `{class}`"))?;
            format = format.with_blocking_class(class);
        }
        for rule in &self.block_property {
            let (name, value) = rule
                .split_once('=')
                .map_or((rule.as_str(), None), |(name, value)| (name, Some(value)));
            require(tiled.has_property(name), format!("a property `{name}`"))?;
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

impl UoOptions {
    fn format(&self, size: Option<[u32; 2]>) -> Result<UoFormat> {
        let mut format = UoFormat::new(self.map_number.unwrap_or(0));
        if let Some(size) = size {
            format = format.with_size(size).context("--size")?;
        }
        if self.patches {
            format = format.with_patches();
        }
        if self.x_files {
            format = format.with_x_files();
        }
        if self.cave_holes {
            format = format.with_cave_holes();
        }
        Ok(format)
    }
}
