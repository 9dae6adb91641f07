//! Sixteen bits for every cell.

use alloc::collections::BTreeMap;
use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;

use glam::IVec2;
use xxhash_rust::xxh3::xxh3_64;

use super::layout::{Layout, SIDE, slot};

/// One chunk's values. Those beyond the edge of the map are always 0.
pub(crate) type Page = [u16; SIDE * SIDE];

/// A value for every cell, and 0 outside the map.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Plane {
    pub layout: Layout,
    /// One for each chunk.
    pub pages: Vec<Arc<Page>>,
}

/// Replaces the bits of `mask` with `bits`.
#[derive(Clone, Copy)]
pub(crate) struct Overwrite {
    pub mask: u16,
    pub bits: u16,
}

impl Overwrite {
    #[inline]
    fn of(self, value: u16) -> u16 {
        value & !self.mask | self.bits
    }
}

impl Plane {
    pub fn zeroed(layout: Layout) -> Self {
        let shared = Arc::new([0; SIDE * SIDE]);
        Self {
            layout,
            pages: vec![shared; layout.chunk_count()],
        }
    }

    #[inline]
    pub fn at(&self, cell: IVec2) -> u16 {
        self.layout
            .find(&self.pages, cell)
            .map_or(0, |page| page[slot(cell)])
    }

    /// The square of `N` x `N` values that starts at `min`, row by row.
    #[inline]
    pub fn window<const N: usize>(&self, min: IVec2) -> [[u16; N]; N] {
        let first = slot(min);
        if first % SIDE + N <= SIDE
            && first / SIDE + N <= SIDE
            && let Some(page) = self.layout.find(&self.pages, min)
        {
            return core::array::from_fn(|y| core::array::from_fn(|x| page[first + y * SIDE + x]));
        }
        let at = |x: usize, y: usize| self.at(min.wrapping_add(IVec2::new(x as i32, y as i32)));
        core::array::from_fn(|y| core::array::from_fn(|x| at(x, y)))
    }

    /// Writes to one cell on the map, and says whether it changed.
    #[inline]
    pub fn write(&mut self, cell: IVec2, overwrite: Overwrite) -> bool {
        let (page, slot) = (&mut self.pages[self.layout.chunk(cell)], slot(cell));
        let value = overwrite.of(page[slot]);
        let changed = value != page[slot];
        if changed {
            Arc::make_mut(page)[slot] = value;
        }
        changed
    }

    /// Writes to a rectangle on the map, and says whether anything changed.
    pub fn fill(&mut self, min: IVec2, max: IVec2, overwrite: Overwrite) -> bool {
        if min == max {
            return self.write(min, overwrite);
        }
        let (mut pool, mut changed) = (Pool::default(), false);
        // A run of chunks that share a page is worked out once.
        let mut last: Option<(Arc<Page>, [IVec2; 2], Arc<Page>)> = None;
        for chunk in self.layout.chunks_in(min, max) {
            let origin = self.layout.origin(chunk);
            let part = [
                (min - origin).max(IVec2::ZERO),
                (max - origin).min(IVec2::splat(SIDE as i32 - 1)),
            ];
            let page = &mut self.pages[chunk];
            let reusable = last
                .take()
                .filter(|(old, old_part, _)| Arc::ptr_eq(old, page) && *old_part == part);
            let (old, _, new) = last.insert(reusable.unwrap_or_else(|| {
                let values = filled(page, part, overwrite);
                let new = if values == **page {
                    page.clone()
                } else {
                    pool.share(Arc::new(values))
                };
                (page.clone(), part, new)
            }));
            if !Arc::ptr_eq(old, new) {
                *page = new.clone();
                changed = true;
            }
        }
        changed
    }

    /// Makes equal pages one, after many single writes.
    pub fn share_pages(&mut self) {
        let mut pool = Pool::default();
        for page in &mut self.pages {
            if Arc::strong_count(page) == 1 {
                *page = pool.share(page.clone());
            }
        }
    }

    /// A hash of each page's contents.
    pub fn page_hashes(&self) -> impl Iterator<Item = u64> {
        self.pages
            .chunk_by(Arc::ptr_eq)
            .flat_map(|run| core::iter::repeat_n(hash(&run[0]), run.len()))
    }
}

/// The distinct pages seen so far, by their hash.
#[derive(Default)]
struct Pool(BTreeMap<u64, Arc<Page>>);

impl Pool {
    fn share(&mut self, page: Arc<Page>) -> Arc<Page> {
        let known = self.0.entry(hash(&page)).or_insert_with(|| page.clone());
        if *known == page { known.clone() } else { page }
    }
}

fn filled(page: &Page, [min, max]: [IVec2; 2], overwrite: Overwrite) -> Page {
    let mut values = *page;
    for row in &mut values.as_chunks_mut::<SIDE>().0[min.y as usize..=max.y as usize] {
        for value in &mut row[min.x as usize..=max.x as usize] {
            *value = overwrite.of(*value);
        }
    }
    values
}

fn hash(page: &Page) -> u64 {
    xxh3_64(page.map(u16::to_le_bytes).as_flattened())
}
