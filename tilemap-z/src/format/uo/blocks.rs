//! Blocks of 8 x 8 cells, which run down the columns of a map.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Range;

use glam::{IVec2, UVec2};

use super::file::File;
use crate::error::TileMapError;
use crate::format::error::MapFileError;
use crate::store::{Layout, SIDE};

/// Cells along one side of a block.
pub(super) const BLOCK_SIDE: u32 = 8;

/// The game's own maps, by number. No file stores its size.
const SIZES: [&[[u32; 2]]; 6] = [
    &[[7168, 4096], [6144, 4096]],
    &[[7168, 4096], [6144, 4096]],
    &[[2304, 1600]],
    &[[2560, 2048]],
    &[[1448, 1448]],
    &[[1280, 4096]],
];

/// A map whose sides are whole blocks.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Blocks {
    pub layout: Layout,
}

impl Blocks {
    pub fn new(size: UVec2) -> Result<Self, TileMapError> {
        let layout = Layout::new(size)?;
        if size % BLOCK_SIDE != UVec2::ZERO {
            return Err(TileMapError::NotWholeBlocks { size });
        }
        Ok(Self { layout })
    }

    /// The size, `given` or else the game's own for the map, that has `count` blocks. Files that were
    /// unpacked from a UOP archive may have one more.
    pub fn fitting(count: u64, number: u8, given: Option<UVec2>) -> Result<Self, String> {
        let known = SIZES.get(usize::from(number)).copied().unwrap_or_default();
        let sizes = given.map_or_else(
            || known.iter().map(|&size| size.into()).collect(),
            |size| Vec::from([size]),
        );
        let candidates = sizes.into_iter().filter_map(|size| Self::new(size).ok());
        let fits = |blocks: &Self| matches!(count.checked_sub(blocks.count().into()), Some(0 | 1));
        candidates.clone().find(fits).ok_or_else(|| {
            let sizes = Vec::from_iter(candidates.map(|blocks| blocks.describe())).join(" or ");
            match (given, known) {
                (Some(_), _) => format!("its {count} blocks do not fit the size given, which is {sizes}"),
                (None, []) => format!("its {count} blocks fit no known size, since the game has no map {number}; give the size"),
                (None, _) => format!("its {count} blocks fit no size of map {number}, which is {sizes}; it is truncated, or its size must be given"),
            }
        })
    }

    pub fn describe(self) -> String {
        let size = self.layout.size();
        format!("{} x {} cells ({} blocks)", size.x, size.y, self.count())
    }

    pub fn count(self) -> u32 {
        (self.layout.size() / BLOCK_SIDE).element_product()
    }

    /// A block's first cell.
    #[inline]
    pub fn origin(self, block: u32) -> IVec2 {
        (UVec2::new(block / self.rows(), block % self.rows()) * BLOCK_SIDE).as_ivec2()
    }

    /// The blocks of each column of chunks.
    pub fn strips(self) -> impl Iterator<Item = Range<u32>> {
        let length = SIDE as u32 / BLOCK_SIDE * self.rows();
        let starts = (0..self.count()).step_by(length as usize);
        starts.map(move |start| start..self.count().min(start + length))
    }

    /// For each block that a patch `list` names, its last place in the list.
    pub fn read_patch_list(self, list: &mut File<'_>) -> Result<BTreeMap<u32, u64>, MapFileError> {
        let mut places = BTreeMap::new();
        for place in 0..list.count("block numbers", 4)? {
            let block = u32::from_le_bytes(list.array_at(4 * place)?);
            if block >= self.count() {
                return Err(list.error(format!(
                    "it names block {block}, outside the map of {}",
                    self.describe()
                )));
            }
            places.insert(block, place);
        }
        Ok(places)
    }

    #[inline]
    fn rows(self) -> u32 {
        self.layout.size().y / BLOCK_SIDE
    }
}
