//! What changed when. This is bookkeeping: it is not hashed, saved or rolled back.

use alloc::boxed::Box;
use alloc::sync::Arc;
use alloc::vec::Vec;

use glam::{IVec2, Vec2};

use crate::field::grid::{Area, Grid};
#[cfg(feature = "serde")]
use crate::field::stamp::RecentStamps;
use crate::field::stamp::Stamp;
use crate::sparse::shared::SharedGrid;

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
    /// Whether heights may have moved, and not only looks, fine marks or flames.
    pub heights_moved: bool,
}

/// What an edit touched, which decides who needs to hear of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Touch {
    /// Fine marks or flames, which are in no mesh.
    Marks,
    Looks,
    Heights,
}

/// The revisions at which a part of the ground last changed.
#[derive(Clone, Copy, Debug, Default)]
struct Latest {
    changed: u64,
    moved: u64,
}

impl Latest {
    fn set(&mut self, count: u64, touch: Touch) {
        self.changed = count;
        if touch == Touch::Heights {
            self.moved = count;
        }
    }
}

#[derive(Clone, Debug)]
struct Page {
    /// When the chunk's heights last moved.
    moved: u64,
    /// When each column of the chunk's cells last changed, and then each row. These give the exact
    /// bounding box of the changes since any revision, in fixed memory.
    lines: Box<[u64]>,
    /// When each of its 4 by 4 parts last changed, so that a delta can leave out the rest of the box.
    parts: [[u64; 4]; 4],
    /// While it waits to be redrawn, the chunk after it, or itself if it is the last.
    next_dirty: Option<IVec2>,
}

/// A chunk's page, and when the chunk last changed, which is read without going to the page.
#[derive(Clone, Debug, Default)]
struct Record {
    changed: u64,
    page: Option<Arc<Page>>,
}

/// The ends of the list of chunks to redraw. It runs through the pages, so that a clone shares it.
#[derive(Clone, Copy, Debug, Default)]
struct DirtyList {
    first: IVec2,
    last: IVec2,
    count: u64,
}

#[derive(Clone, Debug)]
pub(crate) struct Journal {
    first: Revision,
    now: Revision,
    /// The low half of each recent revision's content, by its count.
    contents: Arc<[u32]>,
    /// Whether something has been recorded for the next revision.
    pending: bool,
    /// With the last change in each block.
    pages: SharedGrid<Record, u64>,
    /// Cells that changed wholesale, as under a new layout, and may be too many to have pages.
    wide: (Area, Latest),
    /// The last revision that took its vertices from elsewhere, with whatever stamps they had.
    replaced: u64,
    dirty: DirtyList,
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
            pages: SharedGrid::default(),
            wide: (Area::EMPTY, Latest::default()),
            replaced: 0,
            dirty: DirtyList::default(),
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
                moved: 0,
                lines: alloc::vec![0; 2 * size].into(),
                parts: Default::default(),
                next_dirty: None,
            };
            let (record, latest) = self.pages.entry(chunk);
            let page = Arc::make_mut(record.page.get_or_insert_with(|| Arc::new(blank())));
            let own = grid.cells_of(chunk);
            let part = cells.overlap(own);
            if !part.is_empty() {
                (record.changed, *latest) = (count, count);
                if touch == Touch::Heights {
                    page.moved = count;
                }
                let (min, max) = (
                    (part.min - own.min).as_uvec2(),
                    (part.max - own.min).as_uvec2(),
                );
                page.lines[min.x as usize..=max.x as usize].fill(count);
                page.lines[size + min.y as usize..=size + max.y as usize].fill(count);
                let [first, last] = [min, max].map(|cell| cell >> grid.part_level());
                for row in &mut page.parts[first.y as usize..=last.y as usize] {
                    row[first.x as usize..=last.x as usize].fill(count);
                }
            }
            if touch != Touch::Marks && page.next_dirty.is_none() {
                page.next_dirty = Some(chunk);
                match self.dirty.count {
                    0 => self.dirty.first = chunk,
                    _ => *self.link_of(self.dirty.last) = Some(chunk),
                }
                (self.dirty.last, self.dirty.count) = (chunk, self.dirty.count + 1);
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
        (self.pages, self.wide.0, self.sweep.0) = (SharedGrid::default(), Area::EMPTY, Area::EMPTY);
        self.dirty = DirtyList::default();
        self.record_wide(grid, grid.vertices(), Touch::Heights);
    }

    /// Notes that the next revision takes its vertices from another state.
    pub fn note_replaced(&mut self) {
        self.replaced = self.now.count + 1;
    }

    /// What a vertex that changes now is stamped with.
    pub fn next_stamp(&self) -> Stamp {
        Stamp::of(self.now.count + 1)
    }

    /// The stamps of all vertices that have changed since `revision`, unless those could be any.
    #[cfg(feature = "serde")]
    pub fn stamps_since(&self, revision: Revision) -> Option<RecentStamps> {
        let is_sure =
            self.knows(revision) && self.replaced.max(self.wide.1.changed) <= revision.count;
        is_sure.then(|| RecentStamps::new(revision.count + 1..=self.now.count))?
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

    pub fn latest_like(&self, revision: Revision) -> Revision {
        let oldest = if self.knows(revision) {
            revision.count
        } else {
            0
        };
        let later = (oldest + 1..=self.now.count).rev().take(REMEMBERED);
        later
            .map(|count| Revision { count, ..revision })
            .find(|&candidate| self.knows(candidate))
            .unwrap_or(revision)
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
        let changed = self
            .pages
            .blocks()
            .take(if known && revision != self.now {
                usize::MAX
            } else {
                0
            })
            .filter(move |(_, block)| block.summary > seen)
            .flat_map(|(chunks, block)| block.over(chunks))
            .filter(move |(_, record)| record.changed > seen);
        wide.into_iter()
            .chain(changed.filter_map(move |(chunk, record)| {
                let page = record.page.as_deref()?;
                let (columns, rows) = page.lines.split_at(grid.chunk_size as usize);
                let is_new = |&count: &u64| count > seen;
                let first = |lines: &[u64]| lines.iter().position(is_new).map(|at| at as i32);
                let last = |lines: &[u64]| lines.iter().rposition(is_new).map(|at| at as i32);
                let corner = chunk * grid.chunk_size;
                let (min, max) = (
                    IVec2::new(first(columns)?, first(rows)?),
                    IVec2::new(last(columns)?, last(rows)?),
                );
                Some((Area::new(corner + min, corner + max), page.moved > seen))
            }))
    }

    /// Like [`Self::since`], in more and smaller rectangles. Any that is wider than a chunk is first.
    #[cfg(feature = "serde")]
    pub fn parts_since(&self, grid: &Grid, revision: Revision) -> Vec<Area> {
        let (mut areas, level) = (Vec::<Area>::new(), grid.part_level());
        let has_wide = !self.knows(revision) || self.wide.1.changed > revision.count;
        let mut boxes = self.since(grid, revision).map(|(cells, _)| cells);
        areas.extend(boxes.by_ref().take(has_wide.into()));
        for cells in boxes {
            let (chunk, start) = (grid.chunk_of(cells.min), areas.len());
            let page = self
                .pages
                .get(chunk)
                .and_then(|record| record.page.as_deref());
            let corner = chunk * grid.chunk_size;
            for (z, row) in (0..).zip(page.into_iter().flat_map(|page| page.parts)) {
                // Of each row of parts, the stretch from the first that changed to the last.
                let changed = (0..).zip(row).filter(|&(_, count)| count > revision.count);
                let parts = changed.fold(Area::EMPTY, |all, (x, _)| {
                    all.union(Area::point(IVec2::new(x, z)))
                });
                if parts.is_empty() {
                    continue;
                }
                let area = cells.overlap(Area::new(
                    corner + (parts.min << level),
                    corner + ((parts.max + 1) << level) - 1,
                ));
                match areas[start..].last_mut() {
                    Some(last) if last.union(area).count() == last.count() + area.count() => {
                        *last = last.union(area)
                    }
                    _ => areas.push(area),
                }
            }
        }
        areas
    }

    /// The chunk that has waited longest to be redrawn. Those of wholesale changes come last.
    pub fn next_dirty(&mut self) -> Option<IVec2> {
        if self.dirty.count > 0 {
            let chunk = self.dirty.first;
            self.dirty.first = self.link_of(chunk).take()?;
            self.dirty.count -= 1;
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
        self.dirty.count + self.sweep.0.count() - self.sweep.1
    }

    /// Panics unless the summaries agree with the lines, and the list holds each dirty chunk once.
    pub fn validate(&self) {
        assert!(!self.pending);
        let mut dirty = 0;
        for (chunks, block) in self.pages.blocks() {
            assert_eq!(
                block.over(chunks).map(|(_, it)| it.changed).max(),
                Some(block.summary)
            );
            for (_, record) in block.over(chunks) {
                let page = record.page.as_deref();
                assert_eq!(
                    page.and_then(|it| it.lines.iter().max()).unwrap_or(&0),
                    &record.changed
                );
                assert!(page.is_none_or(|it| it.moved <= record.changed));
                assert!(
                    page.is_none_or(
                        |it| it.parts.as_flattened().iter().max() == Some(&record.changed)
                    )
                );
                dirty += u64::from(page.is_some_and(|it| it.next_dirty.is_some()));
            }
        }
        let next = |&at: &IVec2| {
            self.pages
                .get(at)?
                .page
                .as_ref()?
                .next_dirty
                .filter(|&it| it != at)
        };
        let list = core::iter::successors((dirty > 0).then_some(self.dirty.first), next);
        let list: Vec<_> = list.take(dirty as usize + 1).collect();
        assert_eq!([list.len() as u64, self.dirty.count], [dirty; 2]);
        assert!(list.last().is_none_or(|&last| last == self.dirty.last));
    }

    fn link_of(&mut self, chunk: IVec2) -> &mut Option<IVec2> {
        let page = self.pages.entry(chunk).0.page.as_mut();
        &mut Arc::make_mut(page.expect("a dirty chunk has a page")).next_dirty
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
