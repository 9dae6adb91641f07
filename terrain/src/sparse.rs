//! A map from chunk coordinates that keeps its order.

use alloc::vec::Vec;

use glam::IVec2;
use hashbrown::HashTable;

use crate::hash::{pack, scatter};

/// Values by chunk, in the order in which they were added. The table serves only for look-ups.
#[derive(Clone, Debug)]
pub(crate) struct ChunkMap<T> {
    positions: HashTable<u32>,
    entries: Vec<(IVec2, T)>,
}

impl<T> Default for ChunkMap<T> {
    fn default() -> Self {
        Self {
            positions: HashTable::new(),
            entries: Vec::new(),
        }
    }
}

impl<T> ChunkMap<T> {
    #[inline]
    fn position(&self, chunk: IVec2) -> Option<usize> {
        let is_it = |&at: &u32| {
            self.entries
                .get(at as usize)
                .is_some_and(|entry| pack(entry.0) == pack(chunk))
        };
        self.positions
            .find(scatter(chunk), is_it)
            .map(|&at| at as usize)
    }

    #[inline]
    pub fn get(&self, chunk: IVec2) -> Option<&T> {
        Some(&self.entries.get(self.position(chunk)?)?.1)
    }

    pub fn get_mut(&mut self, chunk: IVec2) -> Option<&mut T> {
        let at = self.position(chunk)?;
        Some(&mut self.entries[at].1)
    }

    #[inline]
    pub fn get_or_add(&mut self, chunk: IVec2, make: impl FnOnce() -> T) -> &mut T {
        let at = self
            .position(chunk)
            .unwrap_or_else(|| self.add(chunk, make()));
        &mut self.entries[at].1
    }

    pub fn entries(&self) -> &[(IVec2, T)] {
        &self.entries
    }

    /// Two different entries at once.
    pub fn pair_mut(&mut self, chunks: [IVec2; 2]) -> Option<[&mut T; 2]> {
        let positions = [self.position(chunks[0])?, self.position(chunks[1])?];
        Some(
            self.entries
                .get_disjoint_mut(positions)
                .ok()?
                .map(|entry| &mut entry.1),
        )
    }

    #[cold]
    fn add(&mut self, chunk: IVec2, value: T) -> usize {
        let at = self.entries.len();
        self.entries.push((chunk, value));
        let rehash = |&at: &u32| scatter(self.entries[at as usize].0);
        self.positions
            .insert_unique(scatter(chunk), at as u32, rehash);
        at
    }
}
