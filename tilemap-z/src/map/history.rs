//! Revisions, and the rectangles that changed between them.

use alloc::collections::VecDeque;

use glam::IVec2;
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// How many edits are remembered.
const REMEMBERED: usize = 1024;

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

/// A rectangle of cells in which land or statics were edited.
///
/// On stretched land, a new height also reshapes the column and the row just before `min`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Change {
    /// The cell with the least x and y.
    pub min: IVec2,
    /// The cell with the greatest x and y, inclusive.
    pub max: IVec2,
}

/// The sorts of edit, which keep the hashes of unlike edits apart.
#[derive(Clone, Copy)]
pub(super) enum Edit {
    Land,
    AddStatic,
    RemoveStatic,
    RetainStatics,
    Replace,
}

#[derive(Clone)]
pub(super) struct History {
    now: Revision,
    /// The latest edits, oldest first, each with the revision that it was made on.
    edits: VecDeque<(Revision, Change)>,
}

impl History {
    pub fn new(fingerprint: u64) -> Self {
        Self {
            now: Revision(fingerprint),
            edits: VecDeque::new(),
        }
    }

    #[inline]
    pub fn now(&self) -> Revision {
        self.now
    }

    /// With the rectangle and the sort of edit, `detail` must settle what the map now holds.
    pub fn record(&mut self, edit: Edit, min: IVec2, max: IVec2, detail: &[u8]) {
        if self.edits.len() == REMEMBERED {
            self.edits.pop_front();
        }
        self.edits.push_back((self.now, Change { min, max }));
        let head = [edit as i32, min.x, min.y, max.x, max.y].map(i32::to_le_bytes);
        self.now.0 = xxh3_64_with_seed(detail, xxh3_64_with_seed(head.as_flattened(), self.now.0));
    }

    /// The changes after `revision`, or `everything` if it is not remembered.
    pub fn since(&self, revision: Revision, everything: Change) -> impl Iterator<Item = Change> {
        let first = if revision == self.now {
            Some(self.edits.len())
        } else {
            self.edits
                .iter()
                .rposition(|&(before, _)| before == revision)
        };
        let known = self.edits.range(first.unwrap_or(self.edits.len())..);
        known
            .map(|&(_, change)| change)
            .chain(first.is_none().then_some(everything))
    }
}
