//! A map's contents, without its history or any checks.

use alloc::vec::Vec;

use glam::IVec2;
use xxhash_rust::xxh3::Xxh3Default;

use super::layout::{Chunk, Layout, SIDE};
use super::mix::mix_all;
use super::page::Page;
use super::plane::{Overwrite, Plane};
use super::shelves::Shelves;
use super::word::Word;
use crate::cell::{Land, LandFlags, Static, TerrainZ};

/// Land and statics. Ids have a plane of their own, so that walking reads two bytes a cell.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Cells {
    /// A [`Word`] for each cell.
    pub words: Plane,
    /// The low 16 bits of each land id.
    pub ids: Plane,
    pub statics: Shelves,
}

/// A change to the land of a cell.
#[derive(Clone, Copy)]
pub(crate) struct Patch {
    word: Overwrite,
    id: Option<Overwrite>,
}

/// The arguments that a [`Patch`] was made from.
#[cfg(feature = "serde")]
pub(crate) enum PatchMeaning {
    Z(TerrainZ),
    Land(Land),
    Flags { clear: LandFlags, set: LandFlags },
}

impl Patch {
    #[inline]
    pub fn z(z: TerrainZ) -> Self {
        Self {
            word: Overwrite {
                mask: Word::Z_MASK,
                bits: Word::from_z(z).0,
            },
            id: None,
        }
    }

    #[inline]
    pub fn land(land: Land) -> Self {
        let (word, id) = Word::from_land(land);
        Self {
            word: Overwrite {
                mask: !Word::Z_MASK,
                bits: word.0,
            },
            id: Some(Overwrite {
                mask: u16::MAX,
                bits: id,
            }),
        }
    }

    /// Clears the flags of `clear`, then sets those of `set`.
    pub fn flags(clear: LandFlags, set: LandFlags) -> Self {
        Self {
            word: Overwrite {
                mask: (clear | set).bits(),
                bits: set.bits(),
            },
            id: None,
        }
    }

    /// The edit that it makes.
    #[cfg(feature = "serde")]
    pub fn meaning(self) -> PatchMeaning {
        let (word, mask) = (Word(self.word.bits), Word(self.word.mask));
        match self.id {
            Some(id) => PatchMeaning::Land(word.land(id.bits)),
            None if mask.0 == Word::Z_MASK => PatchMeaning::Z(word.z()),
            None => PatchMeaning::Flags {
                clear: mask.flags(),
                set: word.flags(),
            },
        }
    }

    /// Bytes that tell this patch from any other.
    pub fn to_bytes(self) -> [[u8; 2]; 3] {
        [
            self.word.mask,
            self.word.bits,
            self.id.map_or(0, |id| id.bits),
        ]
        .map(u16::to_le_bytes)
    }
}

impl Cells {
    /// Level cells of one kind of land.
    pub fn filled(layout: Layout, land: Land) -> Self {
        let zeros = Plane::zeroed(layout);
        let mut cells = Self {
            words: zeros.clone(),
            ids: zeros,
            statics: Shelves::empty(layout),
        };
        cells.fill(IVec2::ZERO, layout.last_cell(), Patch::land(land));
        cells
    }

    #[inline]
    pub fn layout(&self) -> Layout {
        self.words.layout
    }

    #[inline]
    pub fn word(&self, cell: IVec2) -> Word {
        Word(self.words.at(cell))
    }

    #[inline]
    pub fn land(&self, cell: IVec2) -> Land {
        self.word(cell).land(self.ids.at(cell))
    }

    /// Every static, chunk by chunk.
    pub fn all_statics(&self) -> impl Iterator<Item = (IVec2, &Static)> {
        self.layout()
            .chunks()
            .flat_map(|chunk| self.statics.in_chunk(chunk))
    }

    /// The cells that are not at height 0, by y and then x. Level chunks are passed over whole.
    pub fn raised(&self) -> impl Iterator<Item = (IVec2, TerrainZ)> {
        let (layout, last) = (self.layout(), self.layout().last_cell());
        let is_level =
            |page: &Page| page.values().iter().fold(0, |all, word| all | word) & Word::Z_MASK == 0;
        let level: Vec<bool> = self.words.measure_pages(is_level).collect();
        let columns = layout.size_in_chunks().x as usize;
        let starts = (0..=last.y)
            .flat_map(move |y| (0..=last.x).step_by(SIDE).map(move |x| IVec2::new(x, y)));
        starts
            .filter(move |&start| !level[Chunk::of(start).row * columns + Chunk::of(start).column])
            .flat_map(|start| (0..SIDE as i32).map(move |x| start + IVec2::new(x, 0)))
            .map(|cell| (cell, self.word(cell).z()))
            .filter(|&(_, z)| z != TerrainZ::ZERO)
    }

    /// Patches one cell on the map. Call [`Self::share_pages`] after many of these.
    #[inline]
    pub fn write(&mut self, cell: IVec2, patch: Patch) {
        self.words.write(cell, patch.word);
        if let Some(id) = patch.id {
            self.ids.write(cell, id);
        }
    }

    /// Patches a rectangle on the map, and says whether anything changed.
    pub fn fill(&mut self, min: IVec2, max: IVec2, patch: Patch) -> bool {
        self.words.fill(min, max, patch.word)
            | patch.id.is_some_and(|id| self.ids.fill(min, max, id))
    }

    /// Makes equal chunks one allocation.
    pub fn share_pages(&mut self) {
        self.words.share_pages();
        self.ids.share_pages();
    }

    /// A hash of what one chunk holds and of where it is, in constant time.
    #[inline]
    pub fn chunk_hash(&self, chunk: Chunk) -> u64 {
        mix_all([
            (chunk.row as u64) << 32 | chunk.column as u64,
            self.words.pages[chunk].hash(),
            self.ids.pages[chunk].hash(),
            self.statics.hash(chunk),
        ])
    }

    /// Panics unless every hash and index is what the contents give.
    #[cfg(test)]
    pub fn validate(&self) {
        self.words.validate();
        self.ids.validate();
        self.statics.validate(self.layout());
    }

    /// A hash of everything, whatever edits led to it.
    pub fn fingerprint(&self) -> u64 {
        let mut hasher = Xxh3Default::new();
        hasher.update(
            self.layout()
                .size()
                .to_array()
                .map(u32::to_le_bytes)
                .as_flattened(),
        );
        for hash in [&self.words, &self.ids]
            .into_iter()
            .flat_map(|plane| plane.measure_pages(Page::fingerprint))
        {
            hasher.update(&hash.to_le_bytes());
        }
        for (cell, item) in self.all_statics() {
            hasher.update(cell.to_array().map(i32::to_le_bytes).as_flattened());
            hasher.update(&item.to_bits().to_le_bytes());
        }
        hasher.digest()
    }
}
