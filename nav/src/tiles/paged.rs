//! An array whose clones share the pages that neither has written to.

use alloc::sync::Arc;
use alloc::vec::Vec;

const PAGE: usize = 1024;

/// Reads as `fill` wherever nothing was written, at any index.
#[derive(Clone)]
pub(crate) struct Paged<T> {
    pages: Vec<Option<Arc<[T; PAGE]>>>,
    fill: T,
}

impl<T: Copy + PartialEq> Paged<T> {
    pub fn new(fill: T) -> Self {
        Self {
            pages: Vec::new(),
            fill,
        }
    }

    #[inline]
    pub fn get(&self, index: usize) -> T {
        match self.pages.get(index / PAGE) {
            Some(Some(page)) => page[index % PAGE],
            _ => self.fill,
        }
    }

    /// The values before, at and after `index`, with one look-up unless they straddle two pages.
    #[inline]
    pub fn around(&self, index: usize) -> [T; 3] {
        let offset = index % PAGE;
        match self.pages.get(index / PAGE) {
            Some(Some(page)) if offset > 0 && offset < PAGE - 1 => {
                [page[offset - 1], page[offset], page[offset + 1]]
            }
            _ => [index.wrapping_sub(1), index, index.wrapping_add(1)].map(|index| self.get(index)),
        }
    }

    #[inline]
    pub fn set(&mut self, index: usize, value: T) {
        if self.get(index) == value {
            return;
        }
        if self.pages.len() <= index / PAGE {
            self.pages.resize(index / PAGE + 1, None);
        }
        let page = self.pages[index / PAGE].get_or_insert_with(|| Arc::new([self.fill; PAGE]));
        Arc::make_mut(page)[index % PAGE] = value;
    }

    /// Every index that does not hold `fill`, in rising order, with its value.
    pub fn written(&self) -> impl Iterator<Item = (usize, T)> {
        let pages = self.pages.iter().enumerate();
        pages
            .filter_map(|(number, page)| {
                Some((number * PAGE..).zip(page.as_ref()?.iter().copied()))
            })
            .flatten()
            .filter(|(_, value)| *value != self.fill)
    }
}

impl<T: Copy + PartialEq> PartialEq for Paged<T> {
    fn eq(&self, other: &Self) -> bool {
        self.written().eq(other.written())
    }
}
