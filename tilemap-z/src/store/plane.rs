//! Sixteen bits for every cell.

use alloc::collections::BTreeMap;
use alloc::sync::Arc;

use glam::IVec2;

use super::layout::{Chunk, Layout, SIDE, slot};
use super::page::{Page, Values};
use super::table::Table;

/// A value for every cell, and 0 outside the map.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Plane {
    pub layout: Layout,
    pub pages: Table<Arc<Page>>,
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
        Self {
            layout,
            pages: Table::filled(layout, Arc::new(Page::new([0; SIDE * SIDE]))),
        }
    }

    #[inline]
    pub fn at(&self, cell: IVec2) -> u16 {
        self.pages
            .find(cell)
            .map_or(0, |page| page.values()[slot(cell)])
    }

    /// The square of `N` x `N` values that starts at `min`, row by row.
    #[inline]
    pub fn window<const N: usize>(&self, min: IVec2) -> [[u16; N]; N] {
        let first = slot(min);
        if first % SIDE + N <= SIDE
            && first / SIDE + N <= SIDE
            && let Some(page) = self.pages.find(min).map(|page| page.values())
        {
            return core::array::from_fn(|y| core::array::from_fn(|x| page[first + y * SIDE + x]));
        }
        let at = |x: usize, y: usize| self.at(min.wrapping_add(IVec2::new(x as i32, y as i32)));
        core::array::from_fn(|y| core::array::from_fn(|x| at(x, y)))
    }

    /// Fills `out` with the values along a row from `start`, a page at a time.
    #[inline]
    pub fn read_row(&self, mut start: IVec2, mut out: &mut [u16]) {
        while !out.is_empty() {
            let first = slot(start);
            let (part, rest) = out.split_at_mut(out.len().min(SIDE - first % SIDE));
            match self.pages.find(start) {
                Some(page) => part.copy_from_slice(&page.values()[first..][..part.len()]),
                None => part.fill(0),
            }
            (start.x, out) = (start.x + part.len() as i32, rest);
        }
    }

    /// Writes to one cell on the map, and says whether it changed.
    #[inline]
    pub fn write(&mut self, cell: IVec2, overwrite: Overwrite) -> bool {
        debug_assert!(self.layout.contains(cell));
        let old = self.at(cell);
        let new = overwrite.of(old);
        if new != old {
            Arc::make_mut(&mut self.pages[Chunk::of(cell)]).set(slot(cell), new);
        }
        new != old
    }

    /// Writes to a rectangle on the map, and says whether anything changed.
    pub fn fill(&mut self, min: IVec2, max: IVec2, overwrite: Overwrite) -> bool {
        if min == max {
            return self.write(min, overwrite);
        }
        let (mut pool, mut changed) = (Pool::default(), false);
        // A run of chunks that share a page is worked out once.
        let mut last: Option<(Arc<Page>, [IVec2; 2], Arc<Page>)> = None;
        for chunk in Chunk::all_in(min, max) {
            let origin = chunk.origin();
            let part = [
                (min - origin).max(IVec2::ZERO),
                (max - origin).min(IVec2::splat(SIDE as i32 - 1)),
            ];
            let page = &self.pages[chunk];
            let reusable = last
                .take()
                .filter(|(old, old_part, _)| Arc::ptr_eq(old, page) && *old_part == part);
            let (old, _, new) = last.insert(reusable.unwrap_or_else(|| {
                let values = filled(page.values(), part, overwrite);
                let new = if values == *page.values() {
                    page.clone()
                } else {
                    pool.share(Arc::new(Page::new(values)))
                };
                (page.clone(), part, new)
            }));
            if !Arc::ptr_eq(old, new) {
                self.pages[chunk] = new.clone();
                changed = true;
            }
        }
        changed
    }

    /// Makes equal pages one, after many single writes.
    pub fn share_pages(&mut self) {
        let mut pool = Pool::default();
        for chunk in self.layout.chunks() {
            if Arc::strong_count(&self.pages[chunk]) == 1 {
                self.pages[chunk] = pool.share(self.pages[chunk].clone());
            }
        }
    }

    /// What `measure` makes of each page, which is asked once for a run of chunks that share one.
    pub fn measure_pages<T: Copy>(&self, measure: impl Fn(&Page) -> T) -> impl Iterator<Item = T> {
        let mut last: Option<(&Arc<Page>, T)> = None;
        self.pages.iter().map(move |page| {
            let known = last.filter(|(earlier, _)| Arc::ptr_eq(earlier, page));
            last.insert(known.unwrap_or_else(|| (page, measure(page))))
                .1
        })
    }

    /// Panics unless each page has the hash of its values, and nothing beyond the edge of the map.
    #[cfg(test)]
    pub fn validate(&self) {
        for chunk in self.layout.chunks() {
            let page = &self.pages[chunk];
            assert_eq!(page.hash(), Page::new(*page.values()).hash(), "{chunk:?}");
            for (slot, &value) in page.values().iter().enumerate() {
                assert!(value == 0 || self.layout.contains(chunk.cell(slot)));
            }
        }
    }
}

/// The distinct pages seen so far, by their hash.
#[derive(Default)]
pub(crate) struct Pool(BTreeMap<u64, Arc<Page>>);

impl Pool {
    pub fn share(&mut self, page: Arc<Page>) -> Arc<Page> {
        let known = self.0.entry(page.hash()).or_insert_with(|| page.clone());
        if *known == page { known.clone() } else { page }
    }
}

fn filled(page: &Values, [min, max]: [IVec2; 2], overwrite: Overwrite) -> Values {
    let mut values = *page;
    for row in &mut values.as_chunks_mut::<SIDE>().0[min.y as usize..=max.y as usize] {
        for value in &mut row[min.x as usize..=max.x as usize] {
            *value = overwrite.of(*value);
        }
    }
    values
}
