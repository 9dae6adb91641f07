//! What a build or a repair needs only while it runs.

use alloc::sync::Arc;
use alloc::vec::Vec;

use hashbrown::HashTable;

use super::table::{Table, TableScratch};
use crate::tiles::tile_regions::Components;

/// The working memory of a repair.
#[derive(Default)]
pub(super) struct Work {
    pub maker: Maker,
    pub tiles: Vec<usize>,
    pub changed: Vec<usize>,
    pub components: Components,
    pub outdated: Outdated,
}

/// What the new tables may have changed, of all that is kept for the whole hierarchy.
#[derive(Default)]
pub(super) struct Outdated {
    pub jumps: bool,
    pub least_costs: bool,
}

#[derive(Default)]
pub(super) struct Maker {
    pub scratch: TableScratch,
    pub landings: Vec<u32>,
    pub known: Known,
}

/// Tables by their hash, so that equal tiles get one.
#[derive(Default)]
pub(super) struct Known(pub HashTable<Arc<Table>>);

impl Known {
    pub fn get_or(&mut self, hash: u64, make: impl FnOnce() -> Arc<Table>) -> Arc<Table> {
        Arc::clone(
            self.0
                .entry(hash, |table| table.hash == hash, |table| table.hash)
                .or_insert_with(make)
                .get(),
        )
    }
}
