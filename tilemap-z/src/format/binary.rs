//! The binary format: a header, then each chunk with its heights, land and statics.

use alloc::borrow::Cow;
use alloc::collections::BTreeMap;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;

use glam::{IVec2, UVec2};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::envelope::{Envelope, as_bytes, damaged, put, take};
use super::error::MapFileError;
use super::map_format::MapFormat;
use crate::cell::{Land, LandFlags, Static, StaticFlags, TerrainZ};
use crate::map::TileMap;
use crate::store::{Cells, Chunk, Layout, Page, Plane, SIDE, Word};

const ENVELOPE: Envelope = Envelope {
    magic: *b"UFTM",
    version: 1,
    other_magic: MapFileError::NotATileMap,
};
/// Two repeated pages and no statics.
const LEAST_CHUNK_BYTES: usize = 5;

/// The compact format for world-scale maps: [`TileMap::save`] and [`TileMap::from_bytes`] as a
/// [`MapFormat`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct BinaryFormat;

impl MapFormat for BinaryFormat {
    type Parts = Vec<u8>;
    type Error = MapFileError;

    fn read(&self, parts: &Vec<u8>) -> Result<TileMap, MapFileError> {
        TileMap::from_bytes(parts)
    }

    fn write(&self, map: &TileMap) -> Result<Vec<u8>, MapFileError> {
        Ok(map.save())
    }
}

// The wire structs. Their fields and variants must never be reordered.

#[derive(Serialize, Deserialize)]
struct WireSize {
    columns: u32,
    rows: u32,
}

#[derive(Serialize, Deserialize)]
struct WireChunk<'a> {
    #[serde(borrow)]
    words: WirePage<'a>,
    #[serde(borrow)]
    ids: WirePage<'a>,
    statics: Vec<WireStatic>,
}

#[derive(Serialize, Deserialize)]
enum WirePage<'a> {
    /// A little-endian `u16` for each of the chunk's cells that is on the map, row by row.
    Values(#[serde(borrow, serialize_with = "as_bytes")] Cow<'a, [u8]>),
    /// The same as in the chunk of equal extent that is this many before.
    Repeat(u32),
}

#[derive(Serialize, Deserialize)]
struct WireStatic {
    x: u8,
    y: u8,
    id: u32,
    z: TerrainZ,
    height: u8,
    flags: StaticFlags,
    user: u32,
}

/// # Bytes
impl TileMap {
    /// The map in the binary format. Equal maps give equal bytes, on every platform.
    #[must_use]
    pub fn save(&self) -> Vec<u8> {
        let (cells, layout) = (self.cells(), self.cells().layout());
        let mut bytes = ENVELOPE.begin();
        put(
            &mut bytes,
            &WireSize {
                columns: layout.size().x,
                rows: layout.size().y,
            },
        );
        for (chunk, (words, ids)) in layout
            .chunks()
            .zip(wire_pages(&cells.words).zip(wire_pages(&cells.ids)))
        {
            let statics = cells.statics.in_chunk(chunk).map(|(cell, item)| {
                let [x, y] = (cell - chunk.origin())
                    .to_array()
                    .map(|offset| offset as u8);
                WireStatic {
                    x,
                    y,
                    id: item.id(),
                    z: item.z(),
                    height: item.height(),
                    flags: item.flags(),
                    user: item.user(),
                }
            });
            put(
                &mut bytes,
                &WireChunk {
                    words,
                    ids,
                    statics: statics.collect(),
                },
            );
        }
        Envelope::seal(bytes)
    }

    /// Reads what [`Self::save`] wrote, in time linear in its length.
    ///
    /// # Errors
    /// If the bytes are not a map, are of a later version, or are cut short or damaged.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, MapFileError> {
        let mut rest = ENVELOPE.open(bytes)?;
        let size: WireSize = take(&mut rest)?;
        let layout = Layout::new(UVec2::new(size.columns, size.rows))?;
        if rest.len() / LEAST_CHUNK_BYTES < layout.chunk_count() {
            return Err(damaged("it is too short for its size"));
        }
        let mut cells = Cells::filled(layout, Land::default().with_flags(LandFlags::NONE));
        for chunk in layout.chunks() {
            let wire: WireChunk<'_> = take(&mut rest)?;
            read_page(&mut cells.words, chunk, &wire.words)?;
            read_page(&mut cells.ids, chunk, &wire.ids)?;
            if matches!(wire.words, WirePage::Values(_)) {
                // Nine bits cannot go above the range, only below it.
                let lowest = cells.words.pages[chunk]
                    .values()
                    .iter()
                    .map(|&word| Word(word).z().get())
                    .min();
                TerrainZ::new(lowest.unwrap_or_default().into())?;
            }
            let statics = wire.statics.iter().map(|item| {
                let cell = chunk.origin() + IVec2::new(item.x.into(), item.y.into());
                if layout.contains(cell) && Chunk::of(cell) == chunk {
                    Ok((
                        cell,
                        Static::new(item.id, item.z, item.height, item.flags).with_user(item.user),
                    ))
                } else {
                    Err(damaged("a static is outside its chunk"))
                }
            });
            cells.statics.extend(statics.collect::<Result<_, _>>()?);
        }
        if !rest.is_empty() {
            return Err(damaged("there are bytes after the last chunk"));
        }
        Ok(Self::from_cells(cells))
    }
}

/// A map's serde form is the bytes of [`TileMap::save`].
impl Serialize for TileMap {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(&self.save())
    }
}

impl<'de> Deserialize<'de> for TileMap {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_byte_buf(SavedMap)
    }
}

struct SavedMap;

impl<'de> de::Visitor<'de> for SavedMap {
    type Value = TileMap;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the bytes of a saved tile map")
    }

    fn visit_bytes<E: de::Error>(self, bytes: &[u8]) -> Result<TileMap, E> {
        TileMap::from_bytes(bytes).map_err(E::custom)
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, items: A) -> Result<TileMap, A::Error> {
        self.visit_bytes(&Vec::<u8>::deserialize(
            de::value::SeqAccessDeserializer::new(items),
        )?)
    }
}

fn wire_pages(plane: &Plane) -> impl Iterator<Item = WirePage<'static>> {
    let mut latest = BTreeMap::new();
    plane.layout.chunks().map(move |chunk| {
        let (page, [columns, rows]) = (&plane.pages[chunk], extent(plane.layout, chunk));
        match latest.insert((page.hash(), columns, rows), chunk) {
            Some(earlier) if plane.pages[earlier] == *page => WirePage::Repeat(
                (number(plane.layout, chunk) - number(plane.layout, earlier)) as u32,
            ),
            _ => {
                let mut bytes = Vec::with_capacity(2 * columns * rows);
                for row in page.values().map(u16::to_le_bytes).chunks(SIDE).take(rows) {
                    bytes.extend_from_slice(row[..columns].as_flattened());
                }
                WirePage::Values(bytes.into())
            }
        }
    })
}

fn read_page(plane: &mut Plane, chunk: Chunk, wire: &WirePage<'_>) -> Result<(), MapFileError> {
    let [columns, rows] = extent(plane.layout, chunk);
    plane.pages[chunk] = match wire {
        WirePage::Values(bytes) if bytes.len() == 2 * columns * rows => {
            let mut page = [0; SIDE * SIDE];
            for (row, stored) in page
                .chunks_mut(SIDE)
                .zip(bytes.as_chunks().0.chunks(columns))
            {
                for (value, &pair) in row.iter_mut().zip(stored) {
                    *value = u16::from_le_bytes(pair);
                }
            }
            Arc::new(Page::new(page))
        }
        WirePage::Values(_) => return Err(damaged("a chunk has the wrong number of cells")),
        WirePage::Repeat(back) => match number(plane.layout, chunk)
            .checked_sub(*back as usize)
            .map(|earlier| numbered(plane.layout, earlier))
        {
            Some(earlier)
                if earlier < chunk && extent(plane.layout, earlier) == [columns, rows] =>
            {
                plane.pages[earlier].clone()
            }
            _ => return Err(damaged("a chunk repeats one that is not there")),
        },
    };
    Ok(())
}

/// How many of a chunk's columns and rows are on the map.
fn extent(layout: Layout, chunk: Chunk) -> [usize; 2] {
    (layout.size().as_ivec2() - chunk.origin())
        .to_array()
        .map(|left| SIDE.min(left as usize))
}

/// How many chunks come before this one.
fn number(layout: Layout, chunk: Chunk) -> usize {
    chunk.row * layout.size_in_chunks().x as usize + chunk.column
}

fn numbered(layout: Layout, number: usize) -> Chunk {
    let columns = layout.size_in_chunks().x as usize;
    Chunk {
        row: number / columns,
        column: number % columns,
    }
}
