//! Makes a scene of dropped files, or asks what they cannot tell.

use std::io::{self, Cursor};
use std::str::FromStr;

use anyhow::{Context, Result, bail};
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
use super::message::{Choices, Field, Input, Question, Reply};
use super::roads::Roads;
use super::tiles::Tiles;
use crate::Host;
use crate::battle::fit_land;

/// The endings of maps. Of several files, the one with the earliest ending is opened, since a map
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

#[derive(Default)]
pub struct Files(Vec<File>);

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
    /// None until the visitor has been asked.
    choices: Option<&'a Choices>,
    host: Host<'a>,
}

impl Files {
    pub fn add(&mut self, name: String, bytes: Vec<u8>) {
        self.0.push(File { name, bytes });
    }

    pub fn open(
        &self,
        choices: Option<&Choices>,
        host: Host<'_>,
        reply: &mut Reply,
    ) -> Result<Opened> {
        let known = ENDINGS.concat();
        let Some(file) = known.iter().find_map(|ending| self.ending_in(ending)) else {
            let name = self.0.first().map_or("", |file| &file.name);
            bail!(
                "{name}: unknown kind of file; the known endings are {}",
                known.join(", ")
            );
        };
        (host.progress)("Reading", 0.0);
        let opening = Opening {
            files: self,
            file,
            choices,
            host,
        };
        match file.ending().as_str() {
            "tmx" | "tmj" | "json" => opening.tiled(reply),
            "mul" | "uop" => opening.ultima(reply),
            "tilemap" => opening.tiles(TileMap::from_bytes(&file.bytes), reply),
            "ground" => opening.text(reply),
            "statics" | "zmap" => bail!("{}: drop it together with its map", file.name),
            "map" => opening.grid(reply),
            "gr" => opening.graph(reply),
            ending if MeshFile::EXTENSIONS.contains(&ending) => opening.level(reply),
            _ => opening.heights(reply),
        }
        .with_context(|| file.name.clone())
    }

    fn ending_in(&self, ending: &str) -> Option<&File> {
        self.0.iter().find(|file| file.ending() == ending)
    }

    /// A browser tells no folders, so a reference is matched by its last part.
    fn find(&self, reference: &str) -> io::Result<&[u8]> {
        let name = reference.rsplit(['/', '\\']).next().unwrap_or(reference);
        let file = self
            .0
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
    fn ending(&self) -> String {
        self.name
            .rsplit_once('.')
            .map_or("", |(_, ending)| ending)
            .to_lowercase()
    }
}

impl Opening<'_> {
    fn heights(&self, reply: &mut Reply) -> Result<Opened> {
        let mut options = HeightFileOptions::default();
        match self.choice("encoding") {
            Some("Terrarium") => options = options.with_encoding(HeightEncoding::Terrarium),
            Some("Mapbox") => options = options.with_encoding(HeightEncoding::Mapbox),
            Some(_) => options = options.with_encoding(HeightEncoding::Grey),
            None => {}
        }
        if let (Some(columns), Some(rows)) = (self.number("columns")?, self.number("rows")?) {
            options = options.with_size([columns, rows]);
        }
        if self.choice("order") == Some("High byte first") {
            options = options.with_byte_order(ByteOrder::Big);
        }
        if let Some(spacing) = self.number::<f32>("spacing")? {
            options = options.with_spacing([spacing; 2]);
        }
        let File { name, bytes } = self.file;
        let read =
            HeightFile::from_bytes_with_sidecars(name, bytes, options, |it| self.files.fetch(it));

        let scale = field(
            "scale",
            "Scale, such as 0.1 for a model (empty: automatic)",
            Input::Number,
            [],
        );
        let order = field(
            "order",
            "Byte order",
            Input::Choice,
            ["Low byte first", "High byte first"],
        );
        let is_raw = ["raw", "r16", "r32"].contains(&self.file.ending().as_str());
        let (text, mut fields) = match (read, self.choices) {
            (Ok(file), Some(_)) => {
                let (land, words) = fit_land(file, self.number("scale")?, SIDE as f32)?;
                reply.note = Some(format!("Playing on {words}."));
                return Ok(Opened::Scene(Box::new(Battlefield::new(
                    Some(land),
                    None,
                    self.host,
                    reply,
                )?)));
            }
            (Ok(file), None) => {
                let (size, extent) = (file.field.size(), file.field.extent());
                let metres = if file.has_spacing {
                    format!("cover {:.0} x {:.0} m", extent.x, extent.y)
                } else {
                    "have no unit".into()
                };
                (
                    format!(
                        "Its {} x {} samples {metres}. The battlefield takes up to {SIDE} m of them.",
                        size.x, size.y
                    ),
                    Vec::new(),
                )
            }
            (Err(HeightFileError::NeedsOption { option, reason, .. }), None) => {
                let fields = match option {
                    "encoding" => vec![field(
                        "encoding",
                        "Encoding",
                        Input::Choice,
                        ["Terrarium", "Mapbox", "Grey"],
                    )],
                    "size" => vec![
                        field("columns", "Columns", Input::Number, []),
                        field("rows", "Rows", Input::Number, []),
                    ],
                    _ => vec![field(
                        "spacing",
                        "Metres between samples",
                        Input::Number,
                        [],
                    )],
                };
                (format!("The file cannot tell: {reason}."), fields)
            }
            (Err(error), _) => return Err(error.into()),
        };
        fields.extend(is_raw.then_some(order).into_iter().chain([scale]));
        Ok(self.ask(text, fields))
    }

    fn level(&self, reply: &mut Reply) -> Result<Opened> {
        let options = MeshFileOptions::default()
            .with_scale(self.number("scale")?.unwrap_or(1.0))
            .with_up_axis(if self.choice("up") == Some("Z") {
                UpAxis::Z
            } else {
                UpAxis::Y
            });
        let mesh = MeshFile::from_bytes(&self.file.name, &self.file.bytes, options, |it| {
            self.files.fetch(it)
        })?;
        if self.choices.is_some() {
            return Ok(Opened::Scene(Box::new(Level::new(
                mesh.triangles,
                self.host,
                reply,
            )?)));
        }
        let size = mesh.bounds.max - mesh.bounds.min;
        let text = format!(
            "Its {} triangles span {:.1} x {:.1} x {:.1} units.",
            mesh.triangles.len(),
            size.x,
            size.y,
            size.z
        );
        let scale = field("scale", "Metres in one unit (empty: 1)", Input::Number, []);
        Ok(self.ask(
            text,
            vec![scale, field("up", "Up axis", Input::Choice, ["Y", "Z"])],
        ))
    }

    fn tiled(&self, reply: &mut Reply) -> Result<Opened> {
        let fetch = |it: &str| self.files.fetch(it);
        let tiled = match self.files.ending_in("tiled-project") {
            Some(project) => {
                TiledMap::from_bytes_in_project(&self.file.bytes, &project.bytes, fetch)
            }
            None => TiledMap::from_bytes(&self.file.bytes, fetch),
        }?;
        if self.choices.is_none() {
            let objects = tiled.object_layers().iter().map(|it| it.name());
            let mut names: Vec<_> = tiled
                .layers()
                .iter()
                .map(|it| it.name())
                .chain(objects)
                .collect();
            names.sort_unstable();
            names.dedup();
            let fields = vec![
                field("layers", "Layers that block", Input::Boxes, names),
                field("rules", "Rules", Input::Boxes, [SHAPES, EMPTY]),
            ];
            return Ok(self.ask("A Tiled map does not say what is a wall.".into(), fields));
        }
        let mut format = self
            .all("layers")
            .iter()
            .fold(TiledFormat::new(), TiledFormat::with_blocking_layer);
        for rule in self.all("rules") {
            format = if rule == SHAPES {
                format.with_blocking_shapes()
            } else {
                format.with_walkable_empty_cells()
            };
        }
        self.tiles(format.read(&tiled), reply)
    }

    fn ultima(&self, reply: &mut Reply) -> Result<Opened> {
        if self.choices.is_none() {
            let numbers = [
                ("number", "Map number (empty: 0)"),
                ("columns", "Columns of a custom map"),
                ("rows", "Rows of a custom map"),
            ];
            let fields = numbers.map(|(name, label)| field(name, label, Input::Number, []));
            return Ok(self.ask("These are files of Ultima Online.".into(), fields.into()));
        }
        let mut format = UoFormat::new(self.number("number")?.unwrap_or(0));
        if let (Some(columns), Some(rows)) = (self.number("columns")?, self.number("rows")?) {
            format = format.with_size([columns, rows])?;
        }
        let map = format.read_files(|name| self.files.find(name).map(Cursor::new))?;
        Ok(Opened::Scene(Box::new(Tiles::new(map, Mover::UO, reply)?)))
    }

    fn text(&self, reply: &mut Reply) -> Result<Opened> {
        let statics = self
            .files
            .ending_in("statics")
            .map_or(&[][..], |file| &file.bytes);
        self.tiles(
            TextFormat.read(&TextParts::new(&self.file.bytes[..], statics)),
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
        self.tiles(Ok(map), reply)
    }

    fn graph(&self, reply: &mut Reply) -> Result<Opened> {
        let graph = match self.files.ending_in("co") {
            Some(places) => Dimacs::read_with_coordinates(&self.file.bytes, &places.bytes),
            None => Dimacs::read(&self.file.bytes),
        }?;
        Ok(Opened::Scene(Box::new(Roads::new(graph, reply))))
    }

    fn tiles(
        &self,
        map: Result<TileMap, underfoot::tilemap_z::MapFileError>,
        reply: &mut Reply,
    ) -> Result<Opened> {
        let mut map = map?;
        if let Some(sidecar) = self.files.ending_in("zmap") {
            map.read_elevation(&sidecar.bytes)
                .with_context(|| sidecar.name.clone())?;
        }
        Ok(Opened::Scene(Box::new(Tiles::new(
            map,
            Mover::new(4),
            reply,
        )?)))
    }

    fn ask(&self, text: String, fields: Vec<Field>) -> Opened {
        let title = self.file.name.clone();
        Opened::Question(Question {
            title,
            text,
            fields,
        })
    }

    fn all(&self, name: &str) -> &[String] {
        self.choices
            .and_then(|choices| choices.get(name))
            .map_or(&[], Vec::as_slice)
    }

    fn choice(&self, name: &str) -> Option<&str> {
        self.all(name)
            .first()
            .map(String::as_str)
            .filter(|text| !text.is_empty())
    }

    fn number<T: FromStr>(&self, name: &str) -> Result<Option<T>> {
        let parse = |text: &str| {
            text.parse()
                .ok()
                .with_context(|| format!("{name} cannot be {text}"))
        };
        self.choice(name).map(parse).transpose()
    }
}

fn field<'a>(
    name: &'static str,
    label: &'static str,
    input: Input,
    options: impl IntoIterator<Item = &'a str>,
) -> Field {
    let options = options.into_iter().map(str::to_owned).collect();
    Field {
        name,
        label,
        input,
        options,
    }
}
