//! Reading objects: their templates, their tiles, and where they lie on the map.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::sync::Arc;
use alloc::vec::Vec;

use glam::{DAffine2, DVec2, UVec2};
use serde_json::Value;

use super::figure::{Figure, TiledShape, rotation};
use super::grid::TiledOrientation;
use super::label::Label;
use super::layer::TiledTile;
use super::node;
use super::object::{TiledObject, TiledObjectLayer};
use super::properties::{Classes, Properties, class_of};
use super::screen::Screen;
use super::tileset::{self, Fetch, TiledTileset, Tiles};
use crate::format::error::{MapFileError, excerpt};

pub(super) struct ObjectReader<'a> {
    pub screen: Result<Screen, String>,
    pub map_size: UVec2,
    pub tilesets: &'a [TiledTileset],
    pub classes: &'a Classes,
    pub fetch: Fetch<'a>,
    /// Each is fetched once.
    pub templates: BTreeMap<String, Result<Arc<Template>, String>>,
}

/// All of an object but its place.
pub(super) struct Template {
    name: Arc<str>,
    is_visible: bool,
    degrees: f64,
    figure: Figure,
    tile: Option<Sprite>,
    /// The nearest first.
    properties: Vec<Arc<Properties>>,
}

/// The tile of a tile object.
#[derive(Clone)]
struct Sprite {
    /// As it is stored, for its flips.
    stored: TiledTile,
    in_map: Option<TiledTile>,
    tiles: Arc<Tiles>,
    id: u32,
}

impl ObjectReader<'_> {
    pub fn read_layer(&mut self, layer: &Value, label: Arc<Label>) -> TiledObjectLayer {
        let objects = node::list(layer, "objects").and_then(|objects| {
            let read = |object: &Value| {
                let blame = |reason| {
                    format!(
                        "object {}: {reason}",
                        node::whole(&object["id"]).unwrap_or(0)
                    )
                };
                self.read_object(object, &label).map_err(blame)
            };
            objects.iter().map(read).collect()
        });
        TiledObjectLayer {
            objects: objects.map_err(|reason| MapFileError::Tiled {
                reason: label.blame(&reason),
            }),
            label,
        }
    }

    fn read_object(&mut self, object: &Value, layer: &Label) -> Result<TiledObject, String> {
        let template = match node::text(object, "template") {
            "" => None,
            path => Some(self.template(path)?),
        };
        let tile = Sprite::read(object, self.tilesets)?;
        let Template {
            name,
            is_visible,
            degrees,
            figure,
            tile,
            mut properties,
        } = Template::read(object, tile, template.as_deref(), self.classes)?;

        let screen = self.screen.clone()?;
        let origin = screen
            .from_stored
            .transform_point2(node::pixels(object, ["x", "y"])?);
        let from_screen = screen.to_cells
            * DAffine2::from_translation(origin + layer.offset.clone()?)
            * rotation(degrees);
        let (shape, ground, image) = match &tile {
            None => (
                figure.shape,
                (figure, from_screen * screen.from_stored),
                None,
            ),
            Some(sprite) => {
                let (ground, to_cells) = sprite.lay(figure.size, &screen, from_screen);
                let facts = sprite.tiles.facts.get(&sprite.id);
                properties.extend(facts.map(|facts| facts.properties.clone()));
                (
                    TiledShape::Tile,
                    ground,
                    facts.map(|facts| (facts.clone(), to_cells)),
                )
            }
        };
        Ok(TiledObject {
            id: node::number(object, "id", Some(0))?,
            name,
            is_visible,
            shape,
            tile: tile.and_then(|sprite| sprite.in_map),
            properties,
            ground,
            image,
            map_size: self.map_size,
        })
    }

    fn template(&mut self, path: &str) -> Result<Arc<Template>, String> {
        if !self.templates.contains_key(path) {
            let blame = |reason| format!("template {}: {reason}", excerpt(path));
            let template = self.read_template(path).map(Arc::new).map_err(blame);
            self.templates.insert(path.into(), template);
        }
        self.templates[path].clone()
    }

    fn read_template(&mut self, path: &str) -> Result<Template, String> {
        let root = node::parse(
            &(self.fetch)(path).map_err(|error| error.to_string())?,
            "template",
        )?;
        let (object, entry) = (&root["object"], &root["tileset"]);
        if !object.is_object() {
            return Err("it holds no object".into());
        }
        let mut tile = None;
        if let Some(source) = entry["source"].as_str() {
            // A template counts gids from its own tileset, and names that from its own folder.
            let source = beside(path, source);
            let is_same =
                |it: &&TiledTileset| it.source().is_some_and(|known| beside("", known) == source);
            let listed = self.tilesets.iter().find(is_same);
            let tiles = match listed {
                Some(listed) => listed.tiles.clone(),
                None => tileset::fetch_tiles(&source, self.fetch, self.classes)
                    .map_err(|error| error.to_string())?,
            };
            let own = TiledTileset::new(node::number(entry, "firstgid", Some(1))?, None, tiles);
            tile = Sprite::read(object, &[own])?.map(|sprite| Sprite {
                in_map: listed.map(|it| {
                    sprite
                        .stored
                        .with_gid(it.first_gid().saturating_add(sprite.id))
                }),
                ..sprite
            });
        }
        Template::read(object, tile, None, self.classes)
    }
}

impl Template {
    /// What `object` leaves unsaid comes from `base`.
    fn read(
        object: &Value,
        tile: Option<Sprite>,
        base: Option<&Self>,
        classes: &Classes,
    ) -> Result<Self, String> {
        let own = Arc::new(Properties::read(
            class_of(object),
            &object["properties"],
            classes,
        ));
        let name = object["name"].as_str().map(Arc::from);
        let is_visible = object
            .get("visible")
            .map(|it| node::is_on(&node::as_text(it)));
        Ok(Self {
            name: name.or(base.map(|it| it.name.clone())).unwrap_or_default(),
            is_visible: is_visible.or(base.map(|it| it.is_visible)).unwrap_or(true),
            degrees: node::real(object, "rotation")?
                .or(base.map(|it| it.degrees))
                .unwrap_or(0.0),
            figure: Figure::read(object, base.map(|it| &it.figure))?,
            tile: tile.or_else(|| base?.tile.clone()),
            properties: [own]
                .into_iter()
                .chain(base.into_iter().flat_map(|it| it.properties.clone()))
                .collect(),
        })
    }
}

impl Sprite {
    fn read(object: &Value, tilesets: &[TiledTileset]) -> Result<Option<Self>, String> {
        // Tools without unsigned numbers write a flipped tile as a negative one.
        let stored = TiledTile(node::number::<i64>(object, "gid", Some(0))? as u32);
        let (tiles, id) = tileset::find(tilesets, stored.gid())
            .map(|(tiles, id)| (tiles.clone(), id))
            .unwrap_or_default();
        Ok((stored.gid() != 0).then_some(Self {
            stored,
            in_map: Some(stored),
            tiles,
            id,
        }))
    }

    /// The ground under an object of `size` with this tile, and the way from the tile's image to
    /// cells. Among diamonds an image stands up from the ground, so there is none.
    fn lay(
        &self,
        size: DVec2,
        screen: &Screen,
        from_screen: DAffine2,
    ) -> ((Figure, DAffine2), Option<DAffine2>) {
        let has_area = |size: &DVec2| size.min_element() > 0.0;
        let image = self
            .tiles
            .image_size(self.id)
            .filter(has_area)
            .unwrap_or(screen.tile);
        let size = Some(size).filter(has_area).unwrap_or(image);
        let usual = DVec2::new(
            if screen.orientation == TiledOrientation::Isometric {
                0.5
            } else {
                0.0
            },
            1.0,
        );
        let corner = -size * self.tiles.alignment.unwrap_or(usual);
        let rectangle = Figure {
            shape: TiledShape::Rectangle,
            size,
            points: Arc::default(),
        };
        if screen.has_diamonds() {
            let (foot, half) = (
                corner + size * DVec2::new(0.5, 1.0),
                screen.tile * (size.x / screen.tile.x / 2.0),
            );
            let corners = [[0.0, -2.0], [1.0, -1.0], [0.0, 0.0], [-1.0, -1.0]]
                .map(|step| foot + half * DVec2::from(step));
            let diamond = Figure {
                shape: TiledShape::Polygon,
                points: corners.into(),
                ..rectangle
            };
            return ((diamond, from_screen), None);
        }
        let scale = size / image;
        let placed = from_screen
            * screen.from_stored
            * DAffine2::from_translation(corner + self.tiles.offset * scale);
        let flips = DVec2::from([31, 30].map(|bit| f64::from(self.stored.raw() >> bit & 1)));
        let drawn = DAffine2::from_translation(size * flips)
            * DAffine2::from_scale(scale * (1.0 - 2.0 * flips));
        ((rectangle, placed), Some(placed * drawn))
    }
}

/// The path that `relative` means in the folder of `file`, without needless `.` and `..`.
fn beside(file: &str, relative: &str) -> String {
    let is_absolute = relative.starts_with(['/', '\\']) || relative.contains(':');
    let mut parts: Vec<&str> = file.split(['/', '\\']).filter(|_| !is_absolute).collect();
    parts.pop();
    for part in relative.split(['/', '\\']) {
        match part {
            ".." if parts
                .last()
                .is_some_and(|last| !["", ".", ".."].contains(last)) =>
            {
                parts.truncate(parts.len() - 1)
            }
            _ => parts.push(part),
        }
    }
    parts.retain(|&part| part != ".");
    parts.join("/")
}
