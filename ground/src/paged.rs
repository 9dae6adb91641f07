//! A list whose clones share its pages until they are written.

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::ops::{Index, IndexMut};

/// A list in pages of `N` items. A clone copies a pointer for each page, and a write copies at
/// most one page.
#[derive(Clone, Debug)]
pub(crate) struct Paged<T, const N: usize> {
    pages: Vec<Arc<[T; N]>>,
    len: usize,
}

impl<T, const N: usize> Default for Paged<T, N> {
    fn default() -> Self {
        Self {
            pages: Vec::new(),
            len: 0,
        }
    }
}

impl<T: Clone, const N: usize> Paged<T, N> {
    pub fn filled(len: usize, item: &T) -> Self {
        Self {
            pages: (0..len.div_ceil(N)).map(|_| page(item)).collect(),
            len,
        }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub fn get(&self, at: usize) -> Option<&T> {
        (at < self.len).then(|| &self[at])
    }

    /// The items from `at` to the end of its page.
    #[inline]
    pub fn rest_of_page(&self, at: usize) -> &[T] {
        &self.pages[at / N][at % N..]
    }

    pub fn iter(&self) -> impl Iterator<Item = &T> {
        self.pages
            .iter()
            .flat_map(|page| page.iter())
            .take(self.len)
    }

    pub fn push(&mut self, item: T) {
        if self.len == self.pages.len() * N {
            self.pages.push(page(&item));
        }
        self.len += 1;
        let last = self.len - 1;
        self[last] = item;
    }

    pub fn pop(&mut self) -> Option<T> {
        self.len = self.len.checked_sub(1)?;
        Some(self.pages[self.len / N][self.len % N].clone())
    }

    /// Writes an item, but leaves its page shared if that would change nothing.
    #[inline]
    pub fn set(&mut self, at: usize, item: T)
    where
        T: PartialEq,
    {
        if self[at] != item {
            self[at] = item;
        }
    }
}

impl<T: Clone, const N: usize> From<&[T]> for Paged<T, N> {
    fn from(items: &[T]) -> Self {
        let filled = |items: &[T]| {
            Arc::new(core::array::from_fn(|at| {
                items[at.min(items.len() - 1)].clone()
            }))
        };
        Self {
            pages: items.chunks(N).map(filled).collect(),
            len: items.len(),
        }
    }
}

impl<T, const N: usize> Index<usize> for Paged<T, N> {
    type Output = T;

    #[inline]
    fn index(&self, at: usize) -> &T {
        debug_assert!(at < self.len);
        &self.pages[at / N][at % N]
    }
}

impl<T: Clone, const N: usize> IndexMut<usize> for Paged<T, N> {
    #[inline]
    fn index_mut(&mut self, at: usize) -> &mut T {
        debug_assert!(at < self.len);
        &mut Arc::make_mut(&mut self.pages[at / N])[at % N]
    }
}

fn page<T: Clone, const N: usize>(item: &T) -> Arc<[T; N]> {
    Arc::new(core::array::from_fn(|_| item.clone()))
}
