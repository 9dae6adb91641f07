//! A hash table of grid indices that keeps its order.

use alloc::vec::Vec;

use glam::IVec2;

use crate::hash::pack;

/// Ends a chain. No entry has this position.
const NONE: u32 = u32::MAX;

#[derive(Clone, Debug)]
struct Entry<T> {
    key: IVec2,
    /// The position of the next entry in the same bucket.
    next: u32,
    value: T,
}

/// Values by index, in the order in which they were added.
///
/// Every height query makes one look-up here, and a general table's probing would cost as much as
/// the rest of the query. These buckets are chosen by the R2 sequence (Roberts, 2018), under which
/// indices near each other almost never collide, so a look-up is two loads.
#[derive(Clone, Debug)]
pub(crate) struct Table<T> {
    /// The position of each bucket's first entry. There are at least four for each entry.
    buckets: Vec<u32>,
    entries: Vec<Entry<T>>,
}

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self {
            buckets: Vec::new(),
            entries: Vec::new(),
        }
    }
}

impl<T> Table<T> {
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = (IVec2, &T)> {
        self.entries.iter().map(|entry| (entry.key, &entry.value))
    }

    #[inline]
    pub fn get(&self, key: IVec2) -> Option<&T> {
        self.find(key).map(|(_, value)| value)
    }

    #[inline]
    pub fn get_or_add(&mut self, key: IVec2, make: impl FnOnce() -> T) -> &mut T {
        let found = self.find(key).map(|(at, _)| at);
        let at = found.unwrap_or_else(|| self.add(key, make()));
        &mut self.entries[at].value
    }

    #[inline]
    fn find(&self, key: IVec2) -> Option<(usize, &T)> {
        let mut at = *self.buckets.get(self.bucket(key))? as usize;
        loop {
            let entry = self.entries.get(at)?;
            if pack(entry.key) == pack(key) {
                return Some((at, &entry.value));
            }
            at = entry.next as usize;
        }
    }

    #[inline]
    fn bucket(&self, key: IVec2) -> usize {
        let turn = (key.x as u32)
            .wrapping_mul(0xC13F_A9A9)
            .wrapping_add((key.y as u32).wrapping_mul(0x91E1_0DA5));
        ((u64::from(turn) * self.buckets.len() as u64) >> 32) as usize
    }

    #[cold]
    fn add(&mut self, key: IVec2, value: T) -> usize {
        let added = self.entries.len();
        self.entries.push(Entry {
            key,
            next: NONE,
            value,
        });
        let is_crowded = self.buckets.len() < 4 * self.entries.len();
        if is_crowded {
            self.buckets = alloc::vec![NONE; 8 * self.entries.len()];
        }
        for at in if is_crowded { 0 } else { added }..=added {
            let bucket = self.bucket(self.entries[at].key);
            self.entries[at].next = core::mem::replace(&mut self.buckets[bucket], at as u32);
        }
        added
    }
}
