//! Turns node keys into array slots.

use alloc::vec::Vec;

use hashbrown::HashTable;

use super::mix::mix;

/// A key below `dense` is its own slot. Any other gets the next free slot when it is first seen.
#[derive(Clone, Default)]
pub(crate) struct KeyIndex {
    dense: u32,
    table: HashTable<(u64, u32)>,
    sparse_keys: Vec<u64>,
}

impl KeyIndex {
    /// Has room for `spare` keys from `dense` up before it must allocate.
    pub fn new(dense: u32, spare: usize) -> Self {
        Self {
            dense,
            table: HashTable::with_capacity(spare),
            sparse_keys: Vec::with_capacity(spare),
        }
    }

    #[inline(always)]
    pub fn dense(&self) -> u32 {
        self.dense
    }

    /// The number of slots in use.
    pub fn len(&self) -> usize {
        self.dense as usize + self.sparse_keys.len()
    }

    /// The keys from `dense` up, in the order of their slots.
    pub fn sparse_keys(&self) -> &[u64] {
        &self.sparse_keys
    }

    #[inline]
    pub fn slot(&self, key: u64) -> Option<u32> {
        if key < u64::from(self.dense) {
            return Some(key as u32);
        }
        self.table
            .find(mix(key), |entry| entry.0 == key)
            .map(|entry| entry.1)
    }

    #[inline]
    pub fn key(&self, slot: u32) -> u64 {
        slot.checked_sub(self.dense)
            .map_or(u64::from(slot), |place| self.sparse_keys[place as usize])
    }

    /// The slot of `key`, which is given one if it has none.
    pub fn insert(&mut self, key: u64) -> u32 {
        self.slot(key).unwrap_or_else(|| {
            let slot = self.len() as u32;
            self.table
                .insert_unique(mix(key), (key, slot), |entry| mix(entry.0));
            self.sparse_keys.push(key);
            slot
        })
    }

    /// Forgets the keys from `dense` up, in time that follows their number, not the table's size.
    #[inline]
    pub fn clear(&mut self) {
        if self.sparse_keys.len() * 256 > self.table.capacity() {
            self.table.clear();
        } else {
            for &key in &self.sparse_keys {
                if let Ok(entry) = self.table.find_entry(mix(key), |entry| entry.0 == key) {
                    entry.remove();
                }
            }
        }
        self.sparse_keys.clear();
    }
}
