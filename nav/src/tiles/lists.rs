//! Which obstacles or links lie near each tile.

use alloc::sync::Arc;
use alloc::vec::Vec;

/// A sorted list of numbers for each tile. It takes no memory until one has an entry.
#[derive(Clone, Default)]
pub(crate) struct TileLists(Vec<Option<Arc<Vec<u32>>>>);

impl TileLists {
    #[inline(always)]
    pub fn of(&self, tile: usize) -> &[u32] {
        match self.0.get(tile) {
            Some(Some(list)) => list,
            _ => &[],
        }
    }

    pub fn insert(&mut self, tile: usize, number: u32) {
        if let Err(place) = self.of(tile).binary_search(&number) {
            self.0.resize(self.0.len().max(tile + 1), None);
            Arc::make_mut(self.0[tile].get_or_insert_default()).insert(place, number);
        }
    }

    pub fn remove(&mut self, tile: usize, number: u32) {
        if let Ok(place) = self.of(tile).binary_search(&number) {
            Arc::make_mut(self.0[tile].get_or_insert_default()).remove(place);
        }
    }
}
