//! An array whose clones share the pages that neither has written to.

use alloc::sync::Arc;
use alloc::vec::Vec;

/// Reads as `fill` wherever nothing was written, at any index.
#[derive(Clone)]
pub(crate) struct Paged<T, const PAGE: usize = 1024> {
    pages: Vec<Option<Arc<[T; PAGE]>>>,
    fill: T,
}

impl<T: Copy + PartialEq, const PAGE: usize> Paged<T, PAGE> {
    pub fn new(fill: T) -> Self {
        Self {
            pages: Vec::new(),
            fill,
        }
    }

    pub fn of(fill: T, values: impl IntoIterator<Item = T>) -> Self {
        let mut paged = Self::new(fill);
        (0..)
            .zip(values)
            .for_each(|(index, value)| paged.set(index, value));
        paged
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> T {
        *self.at(index)
    }

    #[inline(always)]
    pub fn at(&self, index: usize) -> &T {
        match self.pages.get(index / PAGE) {
            Some(Some(page)) => &page[index % PAGE],
            _ => &self.fill,
        }
    }

    /// True only if every value is the fill.
    #[inline(always)]
    pub fn is_blank(&self) -> bool {
        self.pages.is_empty()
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
        if *self.at(index) != value {
            *self.at_mut(index) = value;
        }
    }

    #[inline]
    pub fn at_mut(&mut self, index: usize) -> &mut T {
        if self.pages.len() <= index / PAGE {
            self.pages.resize(index / PAGE + 1, None);
        }
        let page = self.pages[index / PAGE].get_or_insert_with(|| Arc::new([self.fill; PAGE]));
        &mut Arc::make_mut(page)[index % PAGE]
    }

    pub fn set_page(&mut self, page: usize, values: &[T; PAGE]) {
        let is_same = match self.pages.get(page) {
            Some(Some(old)) => **old == *values,
            _ => values.iter().all(|value| *value == self.fill),
        };
        if !is_same {
            self.at_mut(page * PAGE);
            if let Some(page) = &mut self.pages[page] {
                *Arc::make_mut(page) = *values;
            }
        }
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

impl<T: Copy + PartialEq, const PAGE: usize> PartialEq for Paged<T, PAGE> {
    fn eq(&self, other: &Self) -> bool {
        self.written().eq(other.written())
    }
}
