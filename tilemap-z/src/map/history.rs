//! Revisions, and the edits between them.

use alloc::collections::VecDeque;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::slice;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::change::{Change, Cover, Write};

/// How many edits are remembered.
const REMEMBERED: usize = 1024;
/// How many edits a clone shares at a time.
const BLOCK: usize = 64;
/// An edit of more writes than this is remembered only by its rectangles.
const MOST_WRITES_IN_EDIT: usize = 1 << 18;
/// The oldest edits are forgotten early when all hold more writes than this, which take 64 MiB.
const MOST_WRITES: usize = 1 << 21;

/// A moment in a map's history, to hand to [`TileMap::changes_since`](crate::TileMap::changes_since).
///
/// It is a 64-bit hash of the map's first contents and of every edit since. So maps with different
/// contents have different revisions, even two clones that have each been edited once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Revision(u64);

impl Revision {
    /// The revision as a number, which is good only for telling it from another.
    #[inline]
    pub const fn to_bits(self) -> u64 {
        self.0
    }
}

/// What one revision did.
#[derive(Clone)]
pub(crate) enum Edit {
    One(Change, Write),
    Many(Arc<Writes>),
}

pub(crate) struct Writes {
    changes: Vec<Change>,
    /// `None` if there were too many to keep, or the contents were replaced whole.
    writes: Option<Vec<Write>>,
}

/// An edit, and the map that it was made on.
#[derive(Clone)]
pub(crate) struct Entry {
    revision: Revision,
    #[cfg_attr(
        not(feature = "serde"),
        expect(dead_code, reason = "only deltas read it")
    )]
    pub content_hash: u64,
    pub edit: Edit,
}

/// The edits of a batch so far.
struct OpenBatch {
    start: Revision,
    cover: Cover,
    writes: Option<Vec<Write>>,
}

pub(crate) struct History {
    now: Revision,
    /// Full blocks, oldest first.
    blocks: VecDeque<Arc<[Entry]>>,
    /// The edits after them.
    latest: Vec<Entry>,
    /// How many writes all of them hold.
    writes: usize,
    batch: Option<OpenBatch>,
}

impl Edit {
    pub(super) fn new(changes: Vec<Change>, writes: Option<Vec<Write>>) -> Self {
        let writes = writes.filter(|writes| writes.len() <= MOST_WRITES_IN_EDIT);
        Self::Many(Arc::new(Writes { changes, writes }))
    }

    pub fn changes(&self) -> &[Change] {
        match self {
            Self::One(change, _) => slice::from_ref(change),
            Self::Many(many) => &many.changes,
        }
    }

    pub fn writes(&self) -> Option<&[Write]> {
        match self {
            Self::One(_, write) => Some(slice::from_ref(write)),
            Self::Many(many) => many.writes.as_deref(),
        }
    }

    fn write_count(&self) -> usize {
        self.writes().map_or(0, <[Write]>::len)
    }
}

impl History {
    pub fn new(fingerprint: u64) -> Self {
        Self {
            now: Revision(fingerprint),
            blocks: VecDeque::new(),
            latest: Vec::new(),
            writes: 0,
            batch: None,
        }
    }

    /// A history that goes on from this one's present, and gathers its edits into one.
    pub(super) fn open_batch(&self) -> Self {
        let batch = OpenBatch {
            start: self.now,
            cover: Cover::default(),
            writes: Some(Vec::new()),
        };
        Self {
            batch: Some(batch),
            ..Self::new(self.now.0)
        }
    }

    /// The edits as one, if this is the batch that was opened at `start`.
    pub(super) fn close_batch(self, start: Revision) -> Option<Edit> {
        let batch = self.batch.filter(|batch| batch.start == start)?;
        Some(Edit::new(batch.cover.into_changes(), batch.writes))
    }

    #[inline]
    pub fn now(&self) -> Revision {
        self.now
    }

    /// Adds an edit of a map that had `content_hash`. With the edit's first rectangle and `sort`,
    /// `detail` must settle what the map now holds.
    pub(super) fn record(&mut self, content_hash: u64, edit: Edit, sort: Sort, detail: &[u8]) {
        if let Some(batch) = &mut self.batch {
            batch.gather(&edit);
        }
        let (revision, Change { min, max }) = (self.now, edit.changes()[0]);
        let head = [sort as i32, min.x, min.y, max.x, max.y].map(i32::to_le_bytes);
        self.now.0 = xxh3_64_with_seed(detail, xxh3_64_with_seed(head.as_flattened(), revision.0));

        self.writes += edit.write_count();
        self.latest.push(Entry {
            revision,
            content_hash,
            edit,
        });
        if self.latest.len() == BLOCK {
            self.blocks.push_back(self.latest.drain(..).collect());
        }
        while (self.blocks.len() > REMEMBERED / BLOCK || self.writes > MOST_WRITES)
            && let Some(block) = self.blocks.pop_front()
        {
            self.writes -= block.iter().map(|it| it.edit.write_count()).sum::<usize>();
        }
    }

    /// The edits after `revision`, oldest first, if it is remembered.
    pub fn since(&self, revision: Revision) -> Option<impl Iterator<Item = &Entry> + Clone> {
        let older = self.blocks.iter().flat_map(|block| block.iter());
        let entries = older.chain(&self.latest);
        let count = if revision == self.now {
            0
        } else {
            let mut newest_first = entries.clone().rev().take(REMEMBERED);
            1 + newest_first.position(|entry| entry.revision == revision)?
        };
        Some(entries.skip(self.blocks.len() * BLOCK + self.latest.len() - count))
    }

    /// Panics unless the blocks are full, the count is right and every write is in a rectangle.
    #[cfg(test)]
    pub fn validate(&self) {
        assert!(self.blocks.len() <= REMEMBERED / BLOCK && self.latest.len() < BLOCK);
        assert!(self.blocks.iter().all(|block| block.len() == BLOCK));
        let entries = self
            .blocks
            .iter()
            .flat_map(|it| it.iter())
            .chain(&self.latest);
        let edits = Vec::from_iter(entries.map(|entry| &entry.edit));
        assert_eq!(
            self.writes,
            edits.iter().map(|it| it.write_count()).sum::<usize>()
        );
        for edit in edits {
            for write in edit.writes().unwrap_or_default() {
                assert!(
                    edit.changes()
                        .iter()
                        .any(|&it| it.union(write.area()) == it)
                );
            }
        }
    }
}

/// A clone that is taken in the middle of a batch is no part of it.
impl Clone for History {
    fn clone(&self) -> Self {
        Self {
            blocks: self.blocks.clone(),
            latest: self.latest.clone(),
            batch: None,
            ..*self
        }
    }
}

impl OpenBatch {
    fn gather(&mut self, edit: &Edit) {
        edit.changes().iter().for_each(|&area| self.cover.add(area));
        match (&mut self.writes, edit.writes()) {
            (Some(all), Some(more)) if all.len() <= MOST_WRITES_IN_EDIT => all.extend(more),
            _ => self.writes = None,
        }
    }
}

/// The sorts of edit, which keep the hashes of unlike edits apart.
#[derive(Clone, Copy)]
pub(super) enum Sort {
    Land,
    AddStatic,
    RemoveStatic,
    /// Any other, told by the contents that it left.
    Outcome,
}
