//! Objects and their layers, as callers see them.

use alloc::collections::BTreeSet;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;

use glam::{DAffine2, IVec2, UVec2, Vec2};

use super::figure::{Figure, TiledShape};
use super::label::Label;
use super::layer::TiledTile;
use super::outline::{Outline, SLACK};
use super::properties::Properties;
use super::tileset::TileFacts;
use crate::format::error::MapFileError;

/// An object layer of a Tiled map.
#[derive(Clone)]
pub struct TiledObjectLayer {
    pub(super) label: Arc<Label>,
    pub(super) objects: Result<Vec<TiledObject>, MapFileError>,
}

/// A wall, a spawn point, a trigger: an object of a Tiled map, with its template filled in.
///
/// Its places are in the cells of the `TileMap`, with rotation and layer offsets applied.
#[derive(Clone)]
pub struct TiledObject {
    pub(super) id: u32,
    pub(super) name: Arc<str>,
    pub(super) is_visible: bool,
    pub(super) shape: TiledShape,
    pub(super) tile: Option<TiledTile>,
    /// Its own, then its template's and its tile's.
    pub(super) properties: Vec<Arc<Properties>>,
    /// The ground that it stands on, and the way from that figure's pixels to cells.
    pub(super) ground: (Figure, DAffine2),
    /// Its tile, and the way from the tile's image to cells, if the image lies on the ground.
    pub(super) image: Option<(Arc<TileFacts>, Option<DAffine2>)>,
    pub(super) map_size: UVec2,
}

impl TiledObjectLayer {
    /// Its name, which need not be unique.
    pub fn name(&self) -> &str {
        &self.label.name
    }

    /// A custom property as text: its own, or else that of the nearest group that it is in.
    pub fn property(&self, name: &str) -> Option<&str> {
        self.label.property(name)
    }

    /// Its objects in the file's order, hidden ones too.
    ///
    /// # Errors
    /// If one is malformed, or its template could not be fetched. The rest of the map is still good.
    pub fn objects(&self) -> Result<&[TiledObject], MapFileError> {
        self.objects.as_deref().map_err(Clone::clone)
    }
}

impl TiledObject {
    /// The number by which properties refer to it, or 0 in very old files.
    pub fn id(&self) -> u32 {
        self.id
    }

    /// Its name, which may be empty.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its class (its type, in some versions of Tiled), or else its template's or its tile's. It may
    /// be empty.
    pub fn class(&self) -> &str {
        self.classed().map_or("", |it| &it.class)
    }

    /// Whether the editor shows it. A hidden object blocks like any other.
    pub fn is_visible(&self) -> bool {
        self.is_visible
    }

    /// What sort of thing it is.
    pub fn shape(&self) -> TiledShape {
        self.shape
    }

    /// Its tile, if it is one and the map lists the tileset.
    pub fn tile(&self) -> Option<TiledTile> {
        self.tile
    }

    /// A custom property as text: its own, or else its template's, its tile's or its class's. A
    /// member of a property of a class type is `property.member`.
    pub fn property(&self, name: &str) -> Option<&str> {
        let set = self.properties.iter().find_map(|it| it.set_here(name));
        set.or_else(|| self.classed()?.default_of(name))
    }

    /// Every [property](Self::property) as `(name, value)`, by name.
    pub fn properties(&self) -> impl Iterator<Item = (&str, &str)> {
        let names = BTreeSet::from_iter(self.properties.iter().flat_map(|it| it.names()));
        names
            .into_iter()
            .filter_map(|name| Some((name, self.property(name)?)))
    }

    /// The cell in its middle, where to spawn something, if that is on the map.
    pub fn cell(&self) -> Option<IVec2> {
        let cell = (self.ground_outline().middle()? + SLACK).floor().as_ivec2();
        cell.as_uvec2().cmplt(self.map_size).all().then_some(cell)
    }

    /// The cells of the map that it covers, by y and then x. A cell that it only touches is not
    /// covered, except that a point or a line on a border takes the cell with the greater x or y.
    ///
    /// A tile covers its image, or among diamonds one as wide as its image, at its foot.
    pub fn cells(&self) -> impl Iterator<Item = IVec2> + use<> {
        let (outline, size) = (self.ground_outline(), self.map_size);
        outline.rows(size).flat_map(move |y| {
            let columns = outline.runs(y, size).into_iter().flatten();
            columns.map(move |x| UVec2::new(x, y).as_ivec2())
        })
    }

    /// Its corners in order, such as those of a patrol's path. Curves are cut into short pieces. Cell
    /// `[x, y]` is the square from there to `[x + 1, y + 1]`.
    pub fn outline(&self) -> impl Iterator<Item = Vec2> + use<> {
        self.ground_outline()
            .points
            .into_iter()
            .map(|point| point.as_vec2())
    }

    pub(super) fn ground_outline(&self) -> Outline {
        self.ground.0.outline(self.ground.1)
    }

    fn classed(&self) -> Option<&Properties> {
        self.properties
            .iter()
            .map(Arc::as_ref)
            .find(|it| !it.class.is_empty())
    }
}

impl fmt::Debug for TiledObjectLayer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TiledObjectLayer")
            .field("name", &self.name())
            .finish_non_exhaustive()
    }
}

impl fmt::Debug for TiledObject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TiledObject")
            .field("id", &self.id)
            .field("name", &self.name)
            .field("shape", &self.shape)
            .finish_non_exhaustive()
    }
}
