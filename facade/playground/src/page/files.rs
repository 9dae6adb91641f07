//! Makes a scene of dropped files, or asks what they cannot tell.

use std::io::{self, Cursor};

use anyhow::{Context, Result, bail, ensure};
use underfoot::ground::{
    ByteOrder, HeightEncoding, HeightFile, HeightFileError, HeightFileOptions, MeshFile,
    MeshFileOptions, UpAxis,
};
use underfoot::nav::Dimacs;
use underfoot::prelude::*;
use underfoot::tilemap_z::{MapFormat, TextFormat, TextParts, TiledFormat, TiledMap, UoFormat};

use super::Scene;
use super::battlefield::{Battlefield, SIDE};
use super::level::Level;
use super::message::Reply;
use super::question::{Choices, Field, Question};
use super::roads::Roads;
use super::tiles::Tiles;
use crate::Host;
use crate::battle::fit_land;

/// The endings of maps. Of several files, the one with the earliest ending is meant, since a map
/// may bring pictures and JSON with it.
const ENDINGS: [&[&str]; 5] = [
    &["tmx", "tmj", "tilemap", "ground", "mul", "uop"],
    MeshFile::EXTENSIONS,
    &["map", "gr", "json"],
    HeightFile::EXTENSIONS,
    &["statics", "zmap"],
];
const SHAPES: &str = "Tiles with a collision shape block";
const EMPTY: &str = "Cells without a tile can be walked on";
const PATCHES: &str = "Apply the mapdif and stadif patches";
const X_FILES: &str = "Read map0x and its like";
const CAVE_HOLES: &str = "Make holes of the land over caves";
const BIG_ENDIAN: &str = "High byte first";

#[derive(Default)]
pub struct Files {
    all: Vec<File>,
    /// The position of the one to open, once the visitor has picked it from several.
    picked: Option<usize>,
}

struct File {
    name: String,
    bytes: Vec<u8>,
}

pub enum Opened {
    Scene(Box<dyn Scene>),
    Question(Question),
}

/// One attempt to open a file.
struct Opening<'a> {
    files: &'a Files,
    file: &'a File,
    /// Whether the visitor has been asked about this file. Until then there are no choices.
    has_asked: bool,
    choices: &'a Choices,
    host: Host<'a>,
}

impl Files {
    pub fn add(&mut self, name: String, bytes: Vec<u8>) {
        self.all.push(File { name, bytes });
    }

    pub fn open(
        &mut self,
        mut choices: Option<&Choices>,
        host: Host<'_>,
        reply: &mut Reply,
    ) -> Result<Opened> {
        if let Some(name) = choices.and_then(|it| it.choice("file")) {
            self.picked = self.all.iter().position(|file| file.name == name);
            choices = None;
        }
        let maps = self.maps()?;
        let file = match (self.picked, &maps[..]) {
            (Some(picked), _) => &self.all[picked],
            (None, [only]) => only,
            (None, _) => {
                let names = Vec::from_iter(maps.iter().map(|file| file.name.as_str()));
                return Ok(Opened::Question(Question {
                    title: format!("{} files", self.all.len()),
                    text: "More than one of these could be the map.".into(),
                    fields: vec![Field::choice("file", "File to open", &names)],
                }));
            }
        };
        (host.progress)("Reading", 0.0);
        let none = Choices::default();
        let opening = Opening {
            files: self,
            file,
            has_asked: choices.is_some(),
            choices: choices.unwrap_or(&none),
            host,
        };
        match file.ending().as_str() {
            "tmx" | "tmj" | "json" => opening.tiled(reply),
            "mul" | "uop" => opening.ultima(reply),
            "tilemap" => opening.saved_map(reply),
            "ground" => opening.text(reply),
            "statics" | "zmap" => bail!("{}: drop it together with its map", file.name),
            "map" => opening.grid(reply),
            "gr" => opening.graph(reply),
            ending if MeshFile::EXTENSIONS.contains(&ending) => opening.level(reply),
            _ => opening.heights(reply),
        }
        .with_context(|| file.name.clone())
    }

    /// The files that could be the one to open, by name. Those of Ultima Online count as one.
    fn maps(&self) -> Result<Vec<&File>> {
        for endings in ENDINGS {
            let is_map = |file: &&File| endings.contains(&file.ending().as_str());
            let mut maps = Vec::from_iter(self.all.iter().filter(is_map));
            let is_ultima = |file: &File| ["mul", "uop"].contains(&file.ending().as_str());
            maps.sort_by_key(|&file| (is_ultima(file), &file.name));
            maps.dedup_by(|a, b| a.name == b.name || (is_ultima(a) && is_ultima(b)));
            if !maps.is_empty() {
                return Ok(maps);
            }
        }
        bail!(
            "{}: unknown kind of file; the known endings are {}",
            self.all.first().map_or("", |file| &file.name),
            ENDINGS.concat().join(", ")
        )
    }

    /// One with this ending: that of the same name as `map`, if there is such a one.
    fn beside(&self, map: &File, ending: &str) -> Option<&File> {
        let all = self.all.iter().filter(|file| file.ending() == ending);
        all.min_by_key(|file| !file.stem().eq_ignore_ascii_case(map.stem()))
    }

    /// A browser tells no folders, so a reference is matched by its last part.
    fn find(&self, reference: &str) -> io::Result<&[u8]> {
        let name = reference.rsplit(['/', '\\']).next().unwrap_or(reference);
        let file = self
            .all
            .iter()
            .find(|file| file.name.eq_ignore_ascii_case(name));
        let missing = || io::Error::new(io::ErrorKind::NotFound, "drop it together with this file");
        file.map(|file| &file.bytes[..]).ok_or_else(missing)
    }

    fn fetch(&self, reference: &str) -> io::Result<Vec<u8>> {
        self.find(reference).map(<[u8]>::to_vec)
    }
}

impl File {
    fn stem(&self) -> &str {
        self.name.rsplit_once('.').map_or("", |(stem, _)| stem)
    }

    fn ending(&self) -> String {
        self.name
            .rsplit_once('.')
            .map_or("", |(_, ending)| ending)
            .to_lowercase()
    }
}

impl Opening<'_> {
    fn heights(&self, reply: &mut Reply) -> Result<Opened> {
        let (mut options, choices) = (HeightFileOptions::default(), self.choices);
        match choices.choice("encoding") {
            Some("Terrarium") => options = options.with_encoding(HeightEncoding::Terrarium),
            Some("Mapbox") => options = options.with_encoding(HeightEncoding::Mapbox),
            Some(_) => options = options.with_encoding(HeightEncoding::Grey),
            None => {}
        }
        if let Some(size) = choices.size()? {
            options = options.with_size(size);
        }
        if choices.choice("order") == Some(BIG_ENDIAN) {
            options = options.with_byte_order(ByteOrder::Big);
        }
        if let Some(spacing) = choices.number::<f32>("spacing")? {
            options = options.with_spacing([spacing; 2]);
        }
        let File { name, bytes } = self.file;
        let read =
            HeightFile::from_bytes_with_sidecars(name, bytes, options, |it| self.files.fetch(it));

        let mut fields = Vec::new();
        let text = match read {
            Ok(file) if self.has_asked => {
                let (land, words) = fit_land(file, choices.number("scale")?, SIDE as f32)?;
                reply.note = Some(format!("Playing on {words}."));
                let scene = Battlefield::new(Some(land), None, self.host, reply)?;
                return Ok(Opened::Scene(Box::new(scene)));
            }
            Ok(file) => {
                let (size, extent) = (file.field.size(), file.field.extent());
                let metres = if file.has_spacing {
                    format!("cover {:.0} x {:.0} m", extent.x, extent.y)
                } else {
                    "have no unit".into()
                };
                format!(
                    "Its {} x {} samples {metres}. The battlefield takes up to {SIDE} m of them.",
                    size.x, size.y
                )
            }
            Err(HeightFileError::NeedsOption { option, reason, .. }) if !self.has_asked => {
                let encodings = ["Terrarium", "Mapbox", "Grey"];
                match option {
                    "encoding" => fields.push(Field::choice("encoding", "Encoding", &encodings)),
                    "size" => fields.extend([
                        Field::number("columns", "Columns"),
                        Field::number("rows", "Rows"),
                    ]),
                    _ => {}
                }
                format!("The file cannot tell: {reason}.")
            }
            Err(error) => return Err(error.into()),
        };
        if ["raw", "r16", "r32"].contains(&self.file.ending().as_str()) {
            let orders = ["Low byte first", BIG_ENDIAN];
            fields.push(Field::choice("order", "Byte order", &orders));
        }
        fields.extend([
            Field::number("spacing", "Metres between samples (empty: as in the file)"),
            Field::number("scale", "Scale, such as 0.1 for a model (empty: automatic)"),
        ]);
        Ok(self.ask(text, fields))
    }

    fn level(&self, reply: &mut Reply) -> Result<Opened> {
        let options = MeshFileOptions::default()
            .with_scale(self.choices.number("scale")?.unwrap_or(1.0))
            .with_up_axis(match self.choices.choice("up") {
                Some("Z") => UpAxis::Z,
                _ => UpAxis::Y,
            });
        let File { name, bytes } = self.file;
        let mesh = MeshFile::from_bytes(name, bytes, options, |it| self.files.fetch(it))?;
        if self.has_asked {
            let scene = Level::new(mesh.triangles, self.host, reply)?;
            return Ok(Opened::Scene(Box::new(scene)));
        }
        let (count, size) = (mesh.triangles.len(), mesh.bounds.max - mesh.bounds.min);
        let [x, y, z] = size.to_array();
        let fields = vec![
            Field::number("scale", "Metres in one unit (empty: 1)"),
            Field::choice("up", "Up axis", &["Y", "Z"]),
        ];
        let text = format!("Its {count} triangles span {x:.1} x {y:.1} x {z:.1} units.");
        Ok(self.ask(text, fields))
    }

    fn tiled(&self, reply: &mut Reply) -> Result<Opened> {
        let (fetch, bytes) = (|it: &str| self.files.fetch(it), &self.file.bytes);
        let tiled = match self.files.beside(self.file, "tiled-project") {
            Some(project) => TiledMap::from_bytes_in_project(bytes, &project.bytes, fetch),
            None => TiledMap::from_bytes(bytes, fetch),
        }?;
        if !self.has_asked {
            let objects = tiled.object_layers().iter().map(|it| it.name());
            let mut names =
                Vec::from_iter(tiled.layers().iter().map(|it| it.name()).chain(objects));
            names.sort_unstable();
            names.dedup();
            let fields = vec![
                Field::boxes("layers", "Layers that block", &names),
                Field::list("classes", "Classes that block, with commas between"),
                Field::list(
                    "properties",
                    "Properties that block, such as solid or kind=water",
                ),
                Field::boxes("rules", "Rules", &[SHAPES, EMPTY]),
            ];
            return Ok(self.ask("A Tiled map does not say what is a wall.".into(), fields));
        }
        let layers = self.choices.ticked("layers");
        let mut format = layers.fold(TiledFormat::new(), TiledFormat::with_blocking_layer);
        for class in self.choices.list("classes") {
            ensure!(
                tiled.has_class(class),
                "nothing in it has the class `{class}`"
            );
            format = format.with_blocking_class(class);
        }
        for rule in self.choices.list("properties") {
            let (name, value) = rule.split_once('=').unzip();
            let name = name.unwrap_or(rule).trim();
            ensure!(
                tiled.has_property(name),
                "nothing in it has a property `{name}`"
            );
            format = match value {
                Some(value) => format.with_blocking_value(name, value.trim()),
                None => format.with_blocking_property(name),
            };
        }
        for rule in self.choices.ticked("rules") {
            format = match rule {
                SHAPES => format.with_blocking_shapes(),
                _ => format.with_walkable_empty_cells(),
            };
        }
        self.tiles(format.read(&tiled)?, Mover::new(4), reply)
    }

    fn ultima(&self, reply: &mut Reply) -> Result<Opened> {
        if !self.has_asked {
            let fields = vec![
                Field::number("number", "Map number (empty: 0)"),
                Field::number("columns", "Columns of a custom map"),
                Field::number("rows", "Rows of a custom map"),
                Field::boxes("rules", "Options", &[PATCHES, X_FILES, CAVE_HOLES]),
            ];
            return Ok(self.ask("These are files of Ultima Online.".into(), fields));
        }
        let mut format = UoFormat::new(self.choices.number("number")?.unwrap_or(0));
        if let Some(size) = self.choices.size()? {
            format = format.with_size(size)?;
        }
        for rule in self.choices.ticked("rules") {
            format = match rule {
                PATCHES => format.with_patches(),
                X_FILES => format.with_x_files(),
                _ => format.with_cave_holes(),
            };
        }
        let map = format.read_files(|name| self.files.find(name).map(Cursor::new))?;
        self.tiles(map, Mover::UO, reply)
    }

    fn saved_map(&self, reply: &mut Reply) -> Result<Opened> {
        self.tiles(TileMap::from_bytes(&self.file.bytes)?, Mover::new(4), reply)
    }

    fn text(&self, reply: &mut Reply) -> Result<Opened> {
        let statics = self
            .files
            .beside(self.file, "statics")
            .map_or(&[][..], |file| &file.bytes);
        self.tiles(
            TextFormat.read(&TextParts::new(&self.file.bytes[..], statics))?,
            Mover::new(4),
            reply,
        )
    }

    fn grid(&self, reply: &mut Reply) -> Result<Opened> {
        let grid = NavGrid::from_moving_ai(&self.file.bytes)?;
        let (size, mut map) = (grid.size().as_ivec2(), TileMap::new(grid.size())?);
        let cells = (0..size.y).flat_map(|y| (0..size.x).map(move |x| [x, y]));
        map.batch(|map| {
            cells
                .filter(|&cell| !grid.is_open(cell))
                .try_for_each(|cell| map.set_walkable(cell, false))
        })?;
        self.tiles(map, Mover::new(4), reply)
    }

    fn graph(&self, reply: &mut Reply) -> Result<Opened> {
        let graph = match self.files.beside(self.file, "co") {
            Some(places) => Dimacs::read_with_coordinates(&self.file.bytes, &places.bytes),
            None => Dimacs::read(&self.file.bytes),
        }?;
        Ok(Opened::Scene(Box::new(Roads::new(graph, reply))))
    }

    fn tiles(&self, mut map: TileMap, mover: Mover, reply: &mut Reply) -> Result<Opened> {
        if let Some(sidecar) = self.files.beside(self.file, "zmap") {
            map.read_elevation(&sidecar.bytes)
                .with_context(|| sidecar.name.clone())?;
        }
        Ok(Opened::Scene(Box::new(Tiles::new(map, mover, reply)?)))
    }

    fn ask(&self, text: String, fields: Vec<Field>) -> Opened {
        let title = self.file.name.clone();
        Opened::Question(Question {
            title,
            text,
            fields,
        })
    }
}
