//! The landmarks, and how they are prepared.

use alloc::sync::Arc;
use core::fmt;

use xxhash_rust::xxh3::Xxh3Default;

use super::adjacency::Network;
use super::placement;
use crate::engine::guide::{MAX_WIDTH, Table};
use crate::space::built_in::Sealed;
use crate::space::search_space::FiniteSpace;
use crate::store::mix::mix_all;
use crate::tiles::stamps::Stamps;

/// Every node's distance to a few far-flung nodes, from which a search bounds the remaining cost
/// far better than by a straight line.
///
/// They stay right when costs rise or nodes close, and when those edits are undone, so prepare them
/// with every door open. A search checks the parts of the space that differ from what they were
/// prepared for, once after each edit. While any step is cheaper than they assume, or if they
/// belong to another space, it goes without them and is still optimal:
/// [`NavSearch::used_landmarks`](crate::NavSearch::used_landmarks) tells. In a space of your own,
/// that check reads every node whenever the [revision](crate::SearchSpace::revision) changes.
///
/// **They can change which of two equally cheap routes wins, so all peers must use the same ones**:
/// prepare them from equal spaces, or send them. Clones share their memory.
#[derive(Clone)]
pub struct Landmarks(pub(super) Arc<Prepared>);

pub(super) struct Prepared {
    pub table: Table,
    /// The contents of the built-in space that the table is known to be right for.
    pub stamps: Option<Stamps>,
    /// A hash of all of the above.
    pub id: u64,
}

impl Landmarks {
    /// Places `count` landmarks, at most 64, in each region of `space`. 16 is a good number.
    ///
    /// Each takes one pass over the space and 4 bytes a node, or twice that if any step is one-way
    /// or dearer in one direction.
    pub fn new<S: FiniteSpace>(space: &S, count: usize) -> Self {
        let table = placement::table(Network::of(space), count.min(MAX_WIDTH / 2));
        Self::with(
            table,
            space.built_in(Sealed).map(|fast| fast.stamps().clone()),
        )
    }

    /// How many landmarks each region has.
    pub fn count(&self) -> usize {
        let table = self.table();
        if table.two_way {
            table.width
        } else {
            table.width / 2
        }
    }

    pub(super) fn with(table: Table, stamps: Option<Stamps>) -> Self {
        let mut values = Xxh3Default::new();
        let mut buffer = [[0; 4]; 1024];
        for chunk in table.values().chunks(buffer.len()) {
            buffer
                .iter_mut()
                .zip(chunk)
                .for_each(|(bytes, value)| *bytes = value.to_le_bytes());
            values.update(buffer[..chunk.len()].as_flattened());
        }
        let header = [
            values.digest(),
            table.width as u64,
            u64::from(table.shift),
            u64::from(table.two_way),
            u64::from(table.index.dense()),
            stamps.as_ref().map_or(0, Stamps::fingerprint),
        ];
        let id = mix_all(
            header
                .into_iter()
                .chain(table.index.sparse_keys().iter().copied()),
        );
        Self(Arc::new(Prepared { table, stamps, id }))
    }

    #[inline]
    pub(crate) fn table(&self) -> &Table {
        &self.0.table
    }

    #[inline]
    pub(crate) fn id(&self) -> u64 {
        self.0.id
    }
}

impl PartialEq for Landmarks {
    fn eq(&self, other: &Self) -> bool {
        self.id() == other.id() && self.table().values() == other.table().values()
    }
}

impl Eq for Landmarks {}

impl fmt::Debug for Landmarks {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Landmarks")
            .field("count", &self.count())
            .finish_non_exhaustive()
    }
}
