//! What changed when. This is bookkeeping: it is not hashed, saved or rolled back.

use alloc::collections::VecDeque;
use alloc::sync::Arc;

use glam::{IVec2, Vec2};

use crate::field::grid::{Area, Grid};
use crate::sparse::ChunkMap;

/// How many revisions a terrain remembers.
const REMEMBERED: usize = 16_384;

/// A moment in the history of a terrain, to ask later what has changed since.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Revision {
    count: u64,
    /// A hash of the ground as it was. Another history may reach the same count with other ground.
    content: u64,
}

/// A rectangle that covers something that changed.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Change {
    /// The least (x, z), in metres.
    pub min: Vec2,
    /// The greatest (x, z), in metres, inclusive.
    pub max: Vec2,
    /// Whether heights may have moved, and not only looks or fine marks.
    pub heights_moved: bool,
}

/// What an edit touched, which decides who needs to hear of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Touch {
    Marks,
    Looks,
    Heights,
}

/// The revisions at which a part of the ground last changed.
#[derive(Clone, Copy, Debug, Default)]
struct Stamps {
    changed: u64,
    moved: u64,
}

impl Stamps {
    fn set(&mut self, count: u64, touch: Touch) {
        self.changed = count;
        if touch == Touch::Heights {
            self.moved = count;
        }
    }
}

#[derive(Clone, Debug)]
struct Page {
    stamps: Stamps,
    /// When each column of the chunk's cells last changed, and then each row. These give the exact
    /// bounding box of the changes since any revision, in fixed memory.
    lines: Arc<[u64]>,
    dirty: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Journal {
    first: Revision,
    now: Revision,
    /// The low half of each recent revision's content, by its count.
    contents: Arc<[u32]>,
    /// Whether something has been recorded for the next revision.
    pending: bool,
    pages: ChunkMap<Page>,
    /// Cells that changed wholesale, as under a new layout, and may be too many to have pages.
    wide: (Area, Stamps),
    dirty: VecDeque<IVec2>,
    /// The chunks of wholesale changes, and how many of them have been handed out.
    sweep: (Area, u64),
}

impl Journal {
    pub fn new(content: u64) -> Self {
        let first = Revision { count: 0, content };
        Self {
            first,
            now: first,
            contents: core::iter::repeat_n(0, REMEMBERED).collect(),
            pending: false,
            pages: ChunkMap::default(),
            wide: (Area::EMPTY, Stamps::default()),
            dirty: VecDeque::new(),
            sweep: (Area::EMPTY, 0),
        }
    }

    pub fn revision(&self) -> Revision {
        self.now
    }

    /// Notes a change to `vertices` for the next revision.
    pub fn record(&mut self, grid: &Grid, vertices: Area, touch: Touch) {
        if vertices.is_empty() {
            return;
        }
        self.pending = true;
        let (cells, redrawn) = reach(grid, vertices, touch);
        let (count, size) = (self.now.count + 1, grid.chunk_size as usize);
        grid.chunks_over(redrawn).points().for_each(|chunk| {
            let blank = || Page {
                stamps: Stamps::default(),
                lines: core::iter::repeat_n(0, 2 * size).collect(),
                dirty: false,
            };
            let page = self.pages.get_or_add(chunk, blank);
            if touch != Touch::Marks && !page.dirty {
                page.dirty = true;
                self.dirty.push_back(chunk);
            }
            let own = grid.cells_of(chunk);
            let part = cells.overlap(own);
            if !part.is_empty() {
                page.stamps.set(count, touch);
                let (min, max) = (
                    (part.min - own.min).as_uvec2(),
                    (part.max - own.min).as_uvec2(),
                );
                let lines = Arc::make_mut(&mut page.lines);
                lines[min.x as usize..=max.x as usize].fill(count);
                lines[size + min.y as usize..=size + max.y as usize].fill(count);
            }
        });
    }

    /// Like [`Self::record`], in a time that does not depend on the size of `vertices`.
    pub fn record_wide(&mut self, grid: &Grid, vertices: Area, touch: Touch) {
        if vertices.is_empty() {
            return;
        }
        self.pending = true;
        let (cells, redrawn) = reach(grid, vertices, touch);
        self.wide.0 = self.wide.0.union(cells);
        self.wide.1.set(self.now.count + 1, touch);
        self.sweep = (self.sweep.0.union(grid.chunks_over(redrawn)), 0);
    }

    /// Starts again on another grid, all of which has changed.
    pub fn replace_grid(&mut self, grid: &Grid) {
        (self.pages, self.wide.0, self.sweep.0) = (ChunkMap::default(), Area::EMPTY, Area::EMPTY);
        self.dirty.clear();
        self.record_wide(grid, grid.vertices(), Touch::Heights);
    }

    /// Makes the next [`Self::commit`] raise the revision even if nothing was recorded.
    pub fn force(&mut self) {
        self.pending = true;
    }

    /// Raises the revision if anything was recorded since the last call.
    pub fn commit(&mut self, content: impl FnOnce() -> u64) {
        if core::mem::take(&mut self.pending) {
            self.now = Revision {
                count: self.now.count + 1,
                content: content(),
            };
            Arc::make_mut(&mut self.contents)[ring_slot(self.now)] = self.now.content as u32;
        }
    }

    /// Rectangles of cells that cover all changes since `revision`, and whether heights moved.
    pub fn since<'a>(
        &'a self,
        grid: &'a Grid,
        revision: Revision,
    ) -> impl Iterator<Item = (Area, bool)> + 'a {
        let (known, seen) = (self.knows(revision), revision.count);
        let wide = if known {
            (self.wide.1.changed > seen).then_some((self.wide.0, self.wide.1.moved > seen))
        } else {
            Some((grid.all_cells(), true))
        };
        let pages = self.pages.iter().take(if known && revision != self.now {
            usize::MAX
        } else {
            0
        });
        let changed = pages.filter(move |(_, page)| page.stamps.changed > seen);
        wide.into_iter()
            .chain(changed.filter_map(move |(chunk, page)| {
                let (columns, rows) = page.lines.split_at(grid.chunk_size as usize);
                let is_new = |&count: &u64| count > seen;
                let first = |lines: &[u64]| lines.iter().position(is_new).map(|at| at as i32);
                let last = |lines: &[u64]| lines.iter().rposition(is_new).map(|at| at as i32);
                let corner = chunk * grid.chunk_size;
                let (min, max) = (
                    IVec2::new(first(columns)?, first(rows)?),
                    IVec2::new(last(columns)?, last(rows)?),
                );
                Some((
                    Area::new(corner + min, corner + max),
                    page.stamps.moved > seen,
                ))
            }))
    }

    /// The chunk that has waited longest to be redrawn. Those of wholesale changes come last.
    pub fn next_dirty(&mut self) -> Option<IVec2> {
        if let Some(chunk) = self.dirty.pop_front() {
            if let Some(page) = self.pages.get_mut(chunk) {
                page.dirty = false;
            }
            return Some(chunk);
        }
        let (chunks, done) = self.sweep;
        let next = (done < chunks.count()).then(|| chunks.nth(done));
        self.sweep = if done + 1 < chunks.count() {
            (chunks, done + 1)
        } else {
            (Area::EMPTY, 0)
        };
        next
    }

    pub fn dirty_count(&self) -> u64 {
        self.dirty.len() as u64 + self.sweep.0.count() - self.sweep.1
    }

    /// Whether this terrain's ground was once what `revision` says, at that count.
    fn knows(&self, revision: Revision) -> bool {
        let recent = self
            .now
            .count
            .checked_sub(revision.count)
            .is_some_and(|age| age < REMEMBERED as u64);
        match revision.count {
            0 => revision == self.first,
            _ => recent && self.contents[ring_slot(revision)] == revision.content as u32,
        }
    }
}

fn ring_slot(revision: Revision) -> usize {
    (revision.count % REMEMBERED as u64) as usize
}

/// The cells that have one of `vertices` as a corner, and those whose mesh depends on them.
#[inline]
fn reach(grid: &Grid, vertices: Area, touch: Touch) -> (Area, Area) {
    let cells = Area::new(vertices.min - 1, vertices.max);
    // A height tilts the normals of the vertices beside it.
    let redrawn = cells.grow(i32::from(touch == Touch::Heights));
    (
        cells.overlap(grid.all_cells()),
        redrawn.overlap(grid.all_cells()),
    )
}
