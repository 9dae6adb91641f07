//! `tiledata.mul`: the flags of each land tile, and the flags and height of each item.

use alloc::format;
use alloc::vec::Vec;

use super::file::{File, field};
use crate::cell::{Land, LandFlags, StaticFlags};
use crate::format::error::MapFileError;

const LAND_IDS: u64 = 1 << 14;
/// Records in a group, after its four-byte header.
const GROUP: u64 = 32;
/// The tables that the game has shipped.
const WHOLE_TABLES: [usize; 3] = [1 << 14, 1 << 15, 1 << 16];

const IMPASSABLE: u32 = 0x40;
const WET: u32 = 0x80;
const STATIC_FLAGS: [(u32, StaticFlags); 8] = [
    (0x1, StaticFlags::BACKGROUND),
    (IMPASSABLE, StaticFlags::IMPASSABLE),
    (WET, StaticFlags::WET),
    (0x200, StaticFlags::SURFACE),
    (0x400, StaticFlags::BRIDGE),
    // Window and NoShoot.
    (0x1000, StaticFlags::BLOCKS_SIGHT),
    (0x2000, StaticFlags::BLOCKS_SIGHT),
    (0x2000_0000, StaticFlags::DOOR),
];

pub(super) struct TileData<'a> {
    file: File<'a>,
    land: Vec<LandFlags>,
    items: Vec<(u8, StaticFlags)>,
}

/// The two layouts differ only in how wide a record's flags are.
#[derive(Clone, Copy)]
struct Records {
    flag_bytes: u64,
}

impl Records {
    const OLD: Self = Self { flag_bytes: 4 };
    const NEW: Self = Self { flag_bytes: 8 };

    fn land_bytes(self) -> u64 {
        self.flag_bytes + 22
    }

    fn item_bytes(self) -> u64 {
        self.flag_bytes + 33
    }

    fn items_start(self) -> u64 {
        groups_length(LAND_IDS, self.land_bytes())
    }

    /// How many items a file of this length has, if it is made of whole groups.
    fn item_count(self, length: u64) -> Option<u64> {
        let (rest, group) = (
            length.checked_sub(self.items_start())?,
            groups_length(GROUP, self.item_bytes()),
        );
        rest.is_multiple_of(group).then_some(rest / group * GROUP)
    }
}

impl<'a> TileData<'a> {
    /// Nothing but the length tells the layouts apart.
    pub fn read(mut file: File<'a>, is_void: impl Fn(u16) -> bool) -> Result<Self, MapFileError> {
        let (length, new) = (file.length(), Records::NEW);
        let is_long = length >= new.items_start() + groups_length(1 << 16, new.item_bytes());
        let (records, item_count) = [Records::OLD, new][usize::from(is_long)..]
            .iter()
            .find_map(|&records| Some((records, records.item_count(length)?)))
            .ok_or_else(|| file.error(format!("it is truncated: its {length} bytes are whole groups in neither the old layout nor the new")))?;

        let land = (0..LAND_IDS).map(|id| {
            let bits = u32::from_le_bytes(file.array_at(record_offset(id, records.land_bytes()))?);
            Ok(if is_void(id as u16) {
                LandFlags::VOID
            } else {
                land_flags(bits)
            })
        });
        let land = land.collect::<Result<_, MapFileError>>()?;
        let items = (0..item_count.min(1 << 16)).map(|id| {
            let offset = records.items_start() + record_offset(id, records.item_bytes());
            let record: [u8; 21] = file.array_at(offset)?;
            let flags = static_flags(u32::from_le_bytes(field(&record, 0)));
            Ok((record[records.flag_bytes as usize + 12], flags))
        });
        let items = items.collect::<Result<_, MapFileError>>()?;
        Ok(Self { file, land, items })
    }

    /// Only the low 14 bits of a stored id count.
    #[inline]
    pub fn land(&self, stored: u16) -> Land {
        let id = stored % LAND_IDS as u16;
        Land::from_stored(id.into(), self.land[usize::from(id)])
    }

    /// An item's height and flags. Worlds often hold stray ids beyond a whole table, and those have
    /// neither. Beyond any other table, the id more likely shows that the table is cut short.
    #[inline]
    pub fn item(&self, id: u16) -> Result<(u8, StaticFlags), MapFileError> {
        let count = self.items.len();
        match self.items.get(usize::from(id)) {
            Some(&item) => Ok(item),
            None if id == u16::MAX || WHOLE_TABLES.contains(&count) => Ok((0, StaticFlags::NONE)),
            None => Err(self.file.error(format!(
                "it is truncated: it ends after {count} items, and the map has item {id}"
            ))),
        }
    }
}

/// The bytes that `count` records take, in whole groups.
fn groups_length(count: u64, record_bytes: u64) -> u64 {
    count / GROUP * 4 + count * record_bytes
}

fn record_offset(id: u64, record_bytes: u64) -> u64 {
    4 + groups_length(id, record_bytes)
}

fn land_flags(bits: u32) -> LandFlags {
    let flag = |is_set: bool, flag| if is_set { flag } else { LandFlags::NONE };
    flag(bits & IMPASSABLE == 0, LandFlags::WALKABLE) | flag(bits & WET != 0, LandFlags::WET)
}

fn static_flags(bits: u32) -> StaticFlags {
    let set = STATIC_FLAGS.iter().filter(|(bit, _)| bits & bit != 0);
    set.fold(StaticFlags::NONE, |all, &(_, flag)| all | flag)
}
