//! Formats 1 and 2. Bytes hold these fields in this order and without names, so nothing here may
//! change. Format 2 is format 1 and an [`Extension`].

use alloc::vec::Vec;

use serde::de::value::MapAccessDeserializer;
use serde::de::{MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use super::parts::{Rectangle, next_field};
use crate::catalogue::wire::Uses;
use crate::debris::wire::SavedPiece;
use crate::field::planes::Planes;
use crate::fire::wire::{SavedFireQueue, SavedPatch};
use crate::layout::TerrainLayout;
use crate::marks::wire::SavedMark;
use crate::math::MICRONS;
use crate::setup::Setup;
use crate::sliding::wire::SavedSlides;

/// Declares the snapshot from the fields of format 1, with a reader that takes the extension only
/// if the format has one: in a format without names, nothing else tells that it follows.
macro_rules! snapshot {
    ($(#[$doc:meta])* $($field:ident: $type:ty,)*) => {
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq, Serialize)]
        pub struct TerrainSnapshot {
            pub(crate) format: u16,
            $(pub(crate) $field: $type,)*
            #[serde(skip_serializing_if = "Option::is_none")]
            pub(crate) extension: Option<Extension>,
        }

        #[derive(Deserialize)]
        #[serde(remote = "TerrainSnapshot", deny_unknown_fields)]
        struct Named {
            format: u16,
            $($field: $type,)*
            extension: Option<Extension>,
        }

        const FIELDS: &[&str] = &["format", $(stringify!($field),)* "extension"];

        fn read_in_order<'de, A: SeqAccess<'de>>(mut fields: A) -> Result<TerrainSnapshot, A::Error> {
            let format = next_field(&mut fields, "format")?;
            Ok(TerrainSnapshot {
                format,
                $($field: next_field(&mut fields, stringify!($field))?,)*
                extension: if format > 1 { next_field(&mut fields, "extension")? } else { None },
            })
        }
    };
}

snapshot! {
    /// A terrain's state, for any serde format: the layout, the ground that has changed, and all that
    /// the future depends on.
    ///
    /// It is checked when [`Terrain::load_snapshot`](crate::Terrain::load_snapshot) takes it. JSON
    /// must keep 64-bit integers and round floats correctly; with `serde_json`, turn on
    /// `float_roundtrip`.
    settings: Settings,
    layout: TerrainLayout,
    vertices: Planes,
    marks: Vec<SavedMark>,
    next_mark: u64,
    pieces: Vec<SavedPiece>,
    next_piece: u64,
    // These two are the slide queue of format 1, and empty since.
    slides: Vec<Rectangle>,
    slide_cursor: u64,
    patches: Vec<SavedPatch>,
    caught: Vec<(u64, u64)>,
    // Dug, added, gone, taken and broken.
    ledger: [u64; 5],
    random: u64,
    clock: u64,
    leftover: f64,
}

/// What format 2 adds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Extension {
    pub uses: Uses,
    /// One more list of [`Planes`].
    pub revetment: Vec<i64>,
    pub slides: SavedSlides,
    pub fire: SavedFireQueue,
    /// Whether the vertices in a delta's areas that it does not list stay, or else are untouched.
    pub keeps_unlisted: bool,
    /// Whether the layout came from format 1, and its polygons' edges are as they were there.
    pub has_old_edges: bool,
}

impl<'de> Deserialize<'de> for TerrainSnapshot {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Reader;
        impl<'de> Visitor<'de> for Reader {
            type Value = TerrainSnapshot;

            fn expecting(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                f.write_str("a terrain snapshot")
            }

            fn visit_seq<A: SeqAccess<'de>>(self, fields: A) -> Result<Self::Value, A::Error> {
                read_in_order(fields)
            }

            fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<Self::Value, A::Error> {
                Named::deserialize(MapAccessDeserializer::new(fields))
            }
        }
        deserializer.deserialize_struct("TerrainSnapshot", FIELDS, Reader)
    }
}

/// A snapshot whose vertices, marks and squares of fire are only those in `areas`.
#[derive(Serialize, Deserialize)]
pub(crate) struct Delta {
    pub areas: Vec<Rectangle>,
    /// The hash that those must have afterwards.
    pub content: u64,
    pub snapshot: TerrainSnapshot,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Settings {
    min: [f32; 2],
    max: [f32; 2],
    cell_micrometres: u32,
    base: u64,
    /// Of the whole catalogue. Only format 1 is judged by it.
    pub catalogue: u64,
    gravity: f32,
    fire_reach: f32,
    budgets: [u32; 7],
}

impl Settings {
    pub fn new(setup: &Setup) -> Self {
        Self {
            min: setup.grid.min.into(),
            max: setup.grid.max.into(),
            cell_micrometres: (setup.grid.step * MICRONS + 0.5) as u32,
            base: setup.fingerprints[0],
            catalogue: setup.fingerprints[1],
            gravity: setup.gravity,
            fire_reach: setup.fire_reach,
            budgets: setup.budgets.to_array(),
        }
    }

    /// The name of the first setting that `snapshot` uses and that is not the same here.
    pub fn difference(&self, snapshot: &TerrainSnapshot) -> Option<&'static str> {
        let other = &snapshot.settings;
        let flies = snapshot.pieces.iter().any(|piece| piece.motion.is_some());
        let settings = [
            ("bounds", self.min == other.min && self.max == other.max),
            ("cell size", self.cell_micrometres == other.cell_micrometres),
            ("base", self.base == other.base),
            ("gravity", self.gravity == other.gravity || !flies),
            (
                "fire reach",
                self.fire_reach == other.fire_reach || snapshot.patches.is_empty(),
            ),
        ];
        settings
            .into_iter()
            .find(|(_, same)| !same)
            .map(|(name, _)| name)
    }

    pub fn burning_patches(&self) -> usize {
        self.budgets[6] as usize
    }
}
