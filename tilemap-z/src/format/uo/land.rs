//! `map{N}.mul`: a land tile and a height for every cell.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::sync::Arc;
use alloc::vec;

use super::blocks::{BLOCK_SIDE, Blocks};
use super::file::File;
use super::tile_data::TileData;
use super::uop::Archive;
use crate::cell::{Land, TerrainZ};
use crate::format::error::MapFileError;
use crate::store::{Cells, Chunk, Page, Pool, SIDE, Word};

/// A header of four bytes, then three for each cell, row by row.
const BLOCK_BYTES: usize = 196;

pub(super) enum LandFile<'a> {
    Mul(File<'a>),
    Uop(Archive<'a>),
}

/// Blocks that replace the map's own.
pub(super) struct LandPatches<'a> {
    /// Where in `data` each patched block is, counted in blocks.
    pub places: BTreeMap<u32, u64>,
    pub data: File<'a>,
}

impl LandFile<'_> {
    pub fn file(&self) -> &File<'_> {
        match self {
            Self::Mul(file) | Self::Uop(Archive { file, .. }) => file,
        }
    }

    pub fn block_count(&self) -> Result<u64, MapFileError> {
        let length = match self {
            Self::Mul(file) => file.length(),
            Self::Uop(archive) => archive.length(),
        };
        if !length.is_multiple_of(BLOCK_BYTES as u64) {
            return Err(self.file().error(format!(
                "it is truncated, or its size fits no map: {length} bytes are not whole blocks of {BLOCK_BYTES}"
            )));
        }
        Ok(length / BLOCK_BYTES as u64)
    }

    /// The land of a map whose blocks it holds.
    pub fn read(
        mut self,
        blocks: Blocks,
        mut patches: Option<LandPatches<'_>>,
        tiles: &TileData<'_>,
    ) -> Result<Cells, MapFileError> {
        let (mut cells, mut pool) = (
            Cells::filled(blocks.layout, Land::default()),
            Pool::default(),
        );
        for (column, strip) in blocks.strips().enumerate() {
            let mut records = vec![[0; BLOCK_BYTES]; strip.len()];
            let offset = u64::from(strip.start) * BLOCK_BYTES as u64;
            match &mut self {
                Self::Mul(file) => file.read_at(offset, records.as_flattened_mut()),
                Self::Uop(archive) => archive.read_at(offset, records.as_flattened_mut()),
            }?;
            if let Some(LandPatches { places, data }) = &mut patches {
                for (block, place) in places.range(strip.clone()) {
                    records[(block - strip.start) as usize] =
                        data.array_at(place * BLOCK_BYTES as u64)?;
                }
            }

            // A column of chunks is a run of rows, so it is filled as one tall page.
            let length = blocks.layout.size_in_chunks().y as usize * SIDE * SIDE;
            let (mut words, mut ids) = (vec![0; length], vec![0; length]);
            for (block, record) in strip.zip(&records) {
                let origin = blocks.origin(block);
                let first = origin.y as usize * SIDE + origin.x as usize % SIDE;
                for (index, &[low, high, z]) in record[4..].as_chunks().0.iter().enumerate() {
                    let at =
                        first + index / BLOCK_SIDE as usize * SIDE + index % BLOCK_SIDE as usize;
                    let (word, id) = Word::from_land(tiles.land(u16::from_le_bytes([low, high])));
                    (words[at], ids[at]) = (word.0 | Word::from_z(height(z)).0, id);
                }
            }
            for (plane, values) in [(&mut cells.words, words), (&mut cells.ids, ids)] {
                for (row, &page) in values.as_chunks().0.iter().enumerate() {
                    plane.pages[Chunk { row, column }] = pool.share(Arc::new(Page::new(page)));
                }
            }
        }
        Ok(cells)
    }
}

/// Any signed byte is a valid height.
#[inline]
pub(super) fn height(stored: u8) -> TerrainZ {
    TerrainZ::from_stored(stored.cast_signed().into())
}
