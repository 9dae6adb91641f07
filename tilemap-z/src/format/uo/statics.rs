//! `staidx{N}.mul` and `statics{N}.mul`: an index by block, and the statics that it points to.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::vec::Vec;

use glam::IVec2;

use super::blocks::{BLOCK_SIDE, Blocks};
use super::file::{File, field};
use super::land::height;
use super::tile_data::TileData;
use crate::cell::Static;
use crate::format::error::MapFileError;
use crate::store::Cells;

const INDEX_BYTES: usize = 12;
const RECORD_BYTES: usize = 7;
/// Over ten times what the game's largest map has.
const MOST_STATICS: u64 = 1 << 25;
/// Blocks may share their records. Past this many, no more may be listed than the files hold.
const MOST_SHARED_STATICS: u64 = 1 << 22;

/// An index and its data.
pub(super) struct StaticFiles<'a> {
    pub index: File<'a>,
    pub data: File<'a>,
}

/// Blocks whose statics replace the map's own.
pub(super) struct StaticPatches<'a> {
    /// Which record of the index each patched block has.
    pub places: BTreeMap<u32, u64>,
    pub files: StaticFiles<'a>,
}

/// The records of one block.
#[derive(Clone, Copy, Default)]
struct Run {
    offset: u64,
    count: u64,
}

impl StaticFiles<'_> {
    fn run(&mut self, place: u64) -> Result<Run, MapFileError> {
        let record: [u8; INDEX_BYTES] = self.index.array_at(place * INDEX_BYTES as u64)?;
        let [offset, length] = [0, 4].map(|at| i32::from_le_bytes(field(&record, at)));
        if offset == -1 || length <= 0 {
            return Ok(Run::default());
        }
        if offset < 0 || !self.data.holds(offset as u64, length as u64) {
            let (name, size) = (self.data.name(), self.data.length());
            return Err(self.index.error(format!(
                "block {place} points outside {name}, to {length} bytes from offset {offset} of {size}; one of the two is truncated or damaged"
            )));
        }
        Ok(Run {
            offset: offset as u64,
            count: length as u64 / RECORD_BYTES as u64,
        })
    }
}

/// The statics of a map, checked and not yet read.
pub(super) struct Statics<'a> {
    blocks: Blocks,
    files: StaticFiles<'a>,
    patches: Option<StaticPatches<'a>>,
}

impl<'a> Statics<'a> {
    pub fn check(
        blocks: Blocks,
        files: StaticFiles<'a>,
        patches: Option<StaticPatches<'a>>,
    ) -> Result<Self, MapFileError> {
        let (index, needed) = (&files.index, u64::from(blocks.count()));
        let count = index.count("records", INDEX_BYTES)?;
        if !matches!(count.checked_sub(needed), Some(0 | 1)) {
            let cause = if count < needed {
                "it is truncated, or for another map"
            } else {
                "it is for another map"
            };
            return Err(index.error(format!(
                "{cause}: its {count} blocks do not fit the size of {}",
                blocks.describe()
            )));
        }
        let stored_bytes =
            files.data.length() + patches.as_ref().map_or(0, |it| it.files.data.length());
        let most = (stored_bytes / RECORD_BYTES as u64).clamp(MOST_SHARED_STATICS, MOST_STATICS);
        let (mut statics, mut total) = (
            Self {
                blocks,
                files,
                patches,
            },
            0,
        );
        for block in 0..blocks.count() {
            let (files, place) = statics.source(block);
            total += files.run(place)?.count;
            if total > most {
                return Err(files
                    .index
                    .error(format!("it lists more than the limit of {most} statics")));
            }
        }
        Ok(statics)
    }

    pub fn read_into(
        mut self,
        cells: &mut Cells,
        tiles: &TileData<'_>,
    ) -> Result<(), MapFileError> {
        let (blocks, mut records) = (self.blocks, Vec::new());
        for strip in blocks.strips() {
            let mut found = Vec::new();
            for block in strip {
                let (files, place) = self.source(block);
                let run = files.run(place)?;
                if run.count == 0 {
                    continue;
                }
                records.resize(run.count as usize, [0; RECORD_BYTES]);
                files.data.read_at(run.offset, records.as_flattened_mut())?;
                for record in &records {
                    let [id, hue] = [0, 5].map(|at| u16::from_le_bytes(field(record, at)));
                    let [x, y] = [2, 3].map(|at| i32::from(record[at] % BLOCK_SIDE as u8));
                    let (tall, flags) = tiles.item(id)?;
                    let item = Static::new(id.into(), height(record[4]), tall, flags);
                    found.push((
                        blocks.origin(block) + IVec2::new(x, y),
                        item.with_user(hue.into()),
                    ));
                }
                // Bounds what is held twice, for a strip that is heaped with statics.
                if found.len() > 1 << 20 {
                    cells.statics.extend(core::mem::take(&mut found));
                }
            }
            cells.statics.extend(found);
        }
        Ok(())
    }

    /// The files that hold a block, and its place in their index.
    fn source(&mut self, block: u32) -> (&mut StaticFiles<'a>, u64) {
        let patch = self.patches.as_mut();
        let patched = patch.and_then(|it| Some((&mut it.files, *it.places.get(&block)?)));
        patched.unwrap_or((&mut self.files, block.into()))
    }
}
