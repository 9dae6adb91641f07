//! The stored form of landmarks.

use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::prepared::Landmarks;
use crate::engine::guide::{FAR, MAX_WIDTH, Table};
use crate::error::NavError;
use crate::save::{Stored, ensure, stored};
use crate::store::key_index::KeyIndex;
use crate::tiles::stamps::Stamps;

stored!(Landmarks, b"UFNL");

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct LandmarksWire {
    /// The rows are those of the keys below `dense_keys`, then those of `sparse_keys`.
    dense_keys: u32,
    sparse_keys: Vec<u64>,
    width: u32,
    shift: u32,
    two_way: bool,
    /// Each value less the one in the row before, which is small and so is stored in few bytes.
    changes: Vec<i32>,
    /// For a built-in space: the hash of its shape, and of each block.
    #[serde(rename = "ledger")]
    stamps: Option<(u64, Vec<u64>)>,
    /// A hash of the rest. A table that was altered would give routes that are not the cheapest.
    id: u64,
}

impl Stored for Landmarks {
    type Wire = LandmarksWire;

    fn to_wire(&self) -> LandmarksWire {
        let (table, values) = (self.table(), self.table().values());
        let above = core::iter::repeat_n(&0, table.width).chain(values);
        LandmarksWire {
            dense_keys: table.index.dense(),
            sparse_keys: table.index.sparse_keys().to_vec(),
            width: table.width as u32,
            shift: table.shift,
            two_way: table.two_way,
            changes: values
                .iter()
                .zip(above)
                .map(|(&value, &above)| value as i32 - above as i32)
                .collect(),
            stamps: self
                .0
                .stamps
                .as_ref()
                .map(|stamps| (stamps.shape, stamps.blocks().collect())),
            id: self.id(),
        }
    }

    fn from_wire(wire: LandmarksWire) -> Result<Self, NavError> {
        const DAMAGED: &str = "its table is damaged";
        let (dense, width) = (wire.dense_keys as usize, wire.width as usize);
        let rows = u64::from(wire.dense_keys) + wire.sparse_keys.len() as u64;
        ensure(
            dense <= 1 << 26 && width <= MAX_WIDTH && wire.shift <= 33,
            DAMAGED,
        )?;
        ensure(rows * width as u64 == wire.changes.len() as u64, DAMAGED)?;
        let mut index = KeyIndex::new(wire.dense_keys, wire.sparse_keys.len());
        for &key in &wire.sparse_keys {
            index.insert(key);
        }
        ensure(index.len() as u64 == rows, DAMAGED)?;

        let mut table = Table::zeroed(index, width, wire.shift, wire.two_way);
        let values = table.values_mut();
        for (place, &change) in wire.changes.iter().enumerate() {
            values[place] = place
                .checked_sub(width)
                .map_or(0, |above| values[above])
                .wrapping_add_signed(change);
            ensure(values[place] <= FAR, DAMAGED)?;
        }

        let mut stamps = None;
        if let Some((shape, blocks)) = wire.stamps {
            let stamps = stamps.insert(Stamps::new(shape, blocks.len()));
            blocks
                .into_iter()
                .enumerate()
                .for_each(|(block, hash)| stamps.replace(block, 0, hash));
        }
        let landmarks = Self::with(table, stamps);
        ensure(landmarks.id() == wire.id, DAMAGED).map(|()| landmarks)
    }
}
