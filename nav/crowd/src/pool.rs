//! Values that keep their numbers while others come and go.

use alloc::collections::BinaryHeap;
use alloc::vec::Vec;
use core::cmp::Reverse;
use core::ops::{Index, IndexMut};

/// A new value takes the lowest free number, so the entries alone decide what happens next.
pub(crate) struct Pool<T> {
    entries: Vec<Option<T>>,
    free: BinaryHeap<Reverse<u32>>,
}

impl<T> Default for Pool<T> {
    fn default() -> Self {
        Self::from_entries(Vec::new())
    }
}

impl<T> Pool<T> {
    pub fn from_entries(entries: Vec<Option<T>>) -> Self {
        let numbers = (0..).zip(&entries);
        let free = numbers
            .filter(|it| it.1.is_none())
            .map(|it| Reverse(it.0))
            .collect();
        Self { entries, free }
    }

    pub fn entries(&self) -> &[Option<T>] {
        &self.entries
    }

    /// Makes room for `count` values in all.
    pub fn reserve(&mut self, count: usize) {
        self.entries
            .reserve(count.saturating_sub(self.entries.len()));
        self.free.reserve(count.saturating_sub(self.free.len()));
    }

    pub fn insert(&mut self, value: T) -> u32 {
        let number = self
            .free
            .pop()
            .map_or(self.entries.len(), |it| it.0 as usize);
        match self.entries.get_mut(number) {
            Some(entry) => *entry = Some(value),
            None => self.entries.push(Some(value)),
        }
        number as u32
    }

    pub fn remove(&mut self, number: u32) {
        self.entries[number as usize] = None;
        self.free.push(Reverse(number));
    }

    #[inline]
    pub fn get(&self, number: u32) -> Option<&T> {
        self.entries.get(number as usize)?.as_ref()
    }

    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.entries.iter_mut().flatten()
    }
}

impl<T: Clone> Pool<T> {
    pub fn copy_from(&mut self, other: &Self) {
        self.entries.clone_from(&other.entries);
        self.free.clone_from(&other.free);
    }
}

impl<T> Index<u32> for Pool<T> {
    type Output = T;

    #[inline]
    fn index(&self, number: u32) -> &T {
        self.get(number)
            .expect("a value is kept while anything names it")
    }
}

impl<T> IndexMut<u32> for Pool<T> {
    #[inline]
    fn index_mut(&mut self, number: u32) -> &mut T {
        self.entries[number as usize]
            .as_mut()
            .expect("a value is kept while anything names it")
    }
}
