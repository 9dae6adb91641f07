//! The samples in square pages, which clones share until they are written.
//!
//! A page holds every corner of its cells, so the samples on its edges are in its neighbours too,
//! and no cell or block needs two pages. Past the field's border it holds holes.

use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;
use core::ops::RangeInclusive;

use glam::UVec2;

/// What a hole holds. No NaN ever leaves the field, except in the flat list and in sheets of land.
pub(crate) const HOLE: f32 = f32::NAN;

/// The cells along the side of a page.
pub(super) const SIDE: u32 = 64;
/// From a sample of a page to the one in the next row.
pub(super) const STRIDE: usize = SIDE as usize + 1;

pub(super) type Page = [f32; STRIDE * STRIDE];

#[derive(Clone)]
pub(super) struct Samples {
    pages: Arc<[Arc<Page>]>,
    /// The number of pages along X and Z.
    count: UVec2,
    size: UVec2,
}

impl Samples {
    /// Has `fill` write each row in turn.
    pub fn try_new<E>(
        size: UVec2,
        fill: impl FnMut(u32, &mut [f32]) -> Result<(), E>,
    ) -> Result<Self, E> {
        let count = (size - 2) / SIDE + 1;
        let holes = Arc::new([HOLE; STRIDE * STRIDE]);
        let mut samples = Self {
            pages: vec![holes; count.element_product() as usize].into(),
            count,
            size,
        };
        samples.try_write(UVec2::ZERO, size - 1, fill)?;
        Ok(samples)
    }

    /// Takes all of them, row by row.
    pub fn new(size: UVec2, heights: &[f32]) -> Self {
        debug_assert_eq!(heights.len(), size.element_product() as usize);
        let Ok(samples) = Self::try_new(size, |row, line| {
            line.copy_from_slice(&heights[row as usize * line.len()..][..line.len()]);
            Ok::<(), core::convert::Infallible>(())
        });
        samples
    }

    /// Replaces those from `min` to `max` with the next of `heights`, row by row.
    pub fn write(&mut self, min: UVec2, max: UVec2, heights: impl IntoIterator<Item = f32>) {
        let mut heights = heights.into_iter();
        let Ok(()) = self.try_write(min, max, |_, line| {
            line.iter_mut()
                .zip(&mut heights)
                .for_each(|(place, y)| *place = y);
            Ok::<(), core::convert::Infallible>(())
        });
    }

    /// The page of a cell, from the cell's first corner on.
    #[inline(always)]
    pub fn of_cell(&self, at: UVec2) -> &[f32] {
        &self.page(at / SIDE)[place(at % SIDE)..]
    }

    #[inline]
    pub fn get(&self, at: UVec2) -> f32 {
        debug_assert!(at.cmplt(self.size).all());
        let page = (at / SIDE).min(self.count - 1);
        self.page(page)[place(at - page * SIDE)]
    }

    /// Visits the samples of a row from `first` to `last`, in runs.
    #[inline]
    pub fn runs(&self, row: u32, [mut first, last]: [u32; 2], mut visit: impl FnMut(&[f32])) {
        while first <= last {
            let at = UVec2::new(first, row);
            let page = (at / SIDE).min(self.count - 1);
            let end = last.min(page.x * SIDE + SIDE) + 1;
            visit(&self.page(page)[place(at - page * SIDE)..][..(end - first) as usize]);
            first = end;
        }
    }

    /// Fills `line` with the samples from `first` on along a row.
    #[inline]
    pub fn copy_row(&self, first: UVec2, mut line: &mut [f32]) {
        self.runs(first.y, [first.x, first.x + line.len() as u32 - 1], |run| {
            let (filled, rest) = core::mem::take(&mut line).split_at_mut(run.len());
            filled.copy_from_slice(run);
            line = rest;
        });
    }

    /// All of them, row by row.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = f32> + Clone {
        let mut next = UVec2::ZERO;
        (0..self.size.element_product()).map(move |_| {
            let at = next;
            next = if at.x + 1 < self.size.x {
                at + UVec2::X
            } else {
                UVec2::new(0, at.y + 1)
            };
            self.get(at)
        })
    }

    #[inline(always)]
    pub fn page(&self, at: UVec2) -> &Page {
        &self.pages[(at.y * self.count.x + at.x) as usize]
    }

    fn try_write<E>(
        &mut self,
        min: UVec2,
        max: UVec2,
        mut fill: impl FnMut(u32, &mut [f32]) -> Result<(), E>,
    ) -> Result<(), E> {
        let count = self.count;
        let holding = |axis: usize, first: u32, last: u32| -> RangeInclusive<u32> {
            first.saturating_sub(1) / SIDE..=(last / SIDE).min(count[axis] - 1)
        };
        let pages = Arc::make_mut(&mut self.pages);
        let mut line: Vec<f32> = vec![HOLE; (max.x - min.x + 1) as usize];
        for row in min.y..=max.y {
            fill(row, &mut line)?;
            for band in holding(1, row, row) {
                for across in holding(0, min.x, max.x) {
                    let corner = UVec2::new(across, band) * SIDE;
                    let (first, last) = (min.x.max(corner.x), max.x.min(corner.x + SIDE));
                    let run = &line[(first - min.x) as usize..=(last - min.x) as usize];
                    let page = Arc::make_mut(&mut pages[(band * count.x + across) as usize]);
                    page[place(UVec2::new(first, row) - corner)..][..run.len()]
                        .copy_from_slice(run);
                }
            }
        }
        Ok(())
    }

    /// Panics unless pages agree on the samples that they share, and hold holes past the border.
    #[cfg(test)]
    pub fn validate(&self) {
        use super::grid::rectangle;
        for page in rectangle(UVec2::ZERO, self.count - 1) {
            for within in rectangle(UVec2::ZERO, UVec2::splat(SIDE)) {
                let at = page * SIDE + within;
                let y = if at.cmplt(self.size).all() {
                    self.get(at)
                } else {
                    HOLE
                };
                assert_eq!(
                    self.page(page)[place(within)].to_bits(),
                    y.to_bits(),
                    "at {at}"
                );
            }
        }
    }
}

#[inline(always)]
pub(super) fn place(within: UVec2) -> usize {
    within.y as usize * STRIDE + within.x as usize
}
