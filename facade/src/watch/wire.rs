//! The saved form of a watch: `UFTW`, a version, the wire struct in postcard, and a CRC-32.

use alloc::vec::Vec;

use glam::Vec2;
use serde::{Deserialize, Serialize};
use underfoot_terrain::Terrain;

use super::backlog::{Area, Backlog, DEEPEST, Waiting};
use super::{TerrainWatch, Unseen};

const MAGIC: &[u8; 4] = b"UFTW";
const VERSION: u16 = 1;

/// Why the save of a [`TerrainWatch`] was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TerrainWatchError {
    /// It is damaged, or of another kind.
    #[error("cannot load the save: {reason}")]
    #[non_exhaustive]
    Damaged {
        /// What is wrong with it.
        reason: &'static str,
    },
    /// It comes from a later release.
    #[error(
        "cannot load the save: its format version is {version}, which this release does not know"
    )]
    #[non_exhaustive]
    UnknownVersion {
        /// The version in the data.
        version: u16,
    },
}

/// The least x and z, and then the greatest.
type WireArea = [f32; 4];

#[derive(Serialize, Deserialize)]
struct Wire {
    budget: Option<u32>,
    heights_only: bool,
    unseen: Vec<(WireArea, bool)>,
    marked: Vec<WireArea>,
    backlog: Vec<WireTile>,
}

#[derive(Serialize, Deserialize)]
struct WireTile {
    row: u16,
    column: u16,
    area: WireArea,
    depth: u16,
    waited: u16,
}

impl TerrainWatch {
    /// Its state as compact bytes, which are the same on every platform. They include the changes of
    /// `terrain` that it has not yet seen, so a save is right at any point in a tick.
    #[must_use]
    pub fn save(&self, terrain: &Terrain) -> Vec<u8> {
        let mut watch = self.clone();
        watch.look(terrain);
        let unseen = watch.unseen.iter();
        let tiles = watch.backlog.tiles.iter().map(|it| WireTile {
            row: it.tile[0],
            column: it.tile[1],
            area: to_wire(it.area),
            depth: it.depth,
            waited: it.waited,
        });
        let wire = Wire {
            budget: watch.budget,
            heights_only: watch.heights_only,
            unseen: unseen
                .map(|it| (to_wire(it.area), it.heights_moved))
                .collect(),
            marked: watch.marked.iter().copied().map(to_wire).collect(),
            backlog: tiles.collect(),
        };
        let header = [&MAGIC[..], &VERSION.to_le_bytes()].concat();
        let mut bytes = postcard::to_extend(&wire, header)
            .expect("the wire struct holds only what postcard can write");
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    /// Reads what [`save`](Self::save) wrote. Load the terrain first: the watch follows it from the
    /// state that it has now.
    ///
    /// # Errors
    /// If the bytes are damaged, cut short, of another type or from a later release.
    pub fn from_bytes(bytes: &[u8], terrain: &Terrain) -> Result<Self, TerrainWatchError> {
        let wire = open(bytes)?;
        ensure(wire.budget != Some(0), "its budget is 0")?;
        let unseen = wire.unseen.into_iter().map(|(area, heights_moved)| {
            Ok(Unseen {
                area: from_wire(area)?,
                heights_moved,
            })
        });
        let tiles = wire.backlog.into_iter().map(|it| {
            ensure(it.depth <= DEEPEST, "a tile's depth is out of range")?;
            Ok(Waiting {
                tile: [it.row, it.column],
                area: from_wire(it.area)?,
                depth: it.depth,
                waited: it.waited,
            })
        });
        Ok(Self {
            seen: terrain.revision(),
            budget: wire.budget,
            heights_only: wire.heights_only,
            unseen: unseen.collect::<Result<_, _>>()?,
            marked: wire
                .marked
                .into_iter()
                .map(from_wire)
                .collect::<Result<_, _>>()?,
            backlog: Backlog {
                tiles: tiles.collect::<Result<_, _>>()?,
            },
        })
    }
}

fn open(bytes: &[u8]) -> Result<Wire, TerrainWatchError> {
    let damaged = |reason| TerrainWatchError::Damaged { reason };
    ensure(
        bytes.starts_with(MAGIC) || MAGIC.starts_with(bytes),
        "it is not a save of this type",
    )?;
    let Some((checked @ [_, _, _, _, low, high, payload @ ..], checksum)) =
        bytes.split_last_chunk()
    else {
        return Err(damaged("it is cut short"));
    };
    ensure(
        crc32fast::hash(checked) == u32::from_le_bytes(*checksum),
        "its checksum is wrong: it is damaged or cut short",
    )?;
    match (
        u16::from_le_bytes([*low, *high]),
        postcard::take_from_bytes(payload),
    ) {
        (VERSION, Ok((wire, []))) => Ok(wire),
        (VERSION, _) => Err(damaged("its contents are malformed")),
        (version, _) => Err(TerrainWatchError::UnknownVersion { version }),
    }
}

fn to_wire(area: Area) -> WireArea {
    area.bits().map(f32::from_bits)
}

fn from_wire([x, z, far_x, far_z]: WireArea) -> Result<Area, TerrainWatchError> {
    ensure(x <= far_x && z <= far_z, "a rectangle is NaN or inside out")?;
    Ok(Area {
        min: Vec2::new(x, z),
        max: Vec2::new(far_x, far_z),
    })
}

fn ensure(holds: bool, reason: &'static str) -> Result<(), TerrainWatchError> {
    holds
        .then_some(())
        .ok_or(TerrainWatchError::Damaged { reason })
}
