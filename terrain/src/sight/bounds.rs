//! How low and how high the ground of a square can be: the base's range, plus how far it has moved.
//!
//! A square of level n is 2ⁿ cells wide, and square `[0, 0]` is in the least corner.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::sync::atomic::{AtomicU32, Ordering::Relaxed};

use glam::IVec2;

use crate::field::base::{Base, Span};
use crate::field::chunk::join;
use crate::field::grid::{Area, Grid, MAX_COORDINATE};
use crate::field::store::Ground;
use crate::math::{least, most};
use crate::sparse::shared::BLOCK_BITS;

/// The most squares along the side of the finest level that is kept, which makes 1.4 MB in all.
const MOST_SQUARES: i32 = 512;
/// Under this level, testing each cell is quicker than asking for bounds.
const FINEST: u32 = 2;
/// The steps in which a range is kept.
const STEPS: u32 = 65_533;

/// The base's range in each square, asked of it when first needed and then kept.
///
/// Clones share it, and any thread may fill it in. That changes no result: a range is a pure
/// function of its square, and only ever decides what can be skipped.
#[derive(Debug)]
pub(crate) struct BaseBounds {
    /// The range of the whole base.
    pub whole: Span,
    /// The level at which a walk turns to single cells.
    pub leaf: u32,
    /// The level at which one square holds everything.
    pub top: u32,
    /// Whether ranges are at hand and there is no hole, so that what is under one is under ground.
    pub can_probe: bool,
    pub finest_kept: u32,
    /// From that level up: where a level starts in `ranges`, and its columns.
    levels: Vec<[usize; 2]>,
    /// Zero, or a range in steps above the bottom of `whole`: low in the low half, high in the high.
    ranges: Box<[AtomicU32]>,
    step: f32,
}

impl BaseBounds {
    pub fn new(base: &Base, grid: &Grid) -> Self {
        let whole = base.span(grid, grid.vertices());
        let top = (grid.cells.max_element() as u32)
            .next_power_of_two()
            .ilog2();
        let finest_kept = top.saturating_sub(MOST_SQUARES.ilog2()).max(FINEST);
        let is_useful = whole[0] < whole[1] && whole != [-MAX_COORDINATE, MAX_COORDINATE];
        let (mut levels, mut count) = (Vec::new(), 0);
        for level in (finest_kept..=top).filter(|_| is_useful) {
            let size: IVec2 = ((grid.cells - 1) >> level) + 1;
            levels.push([count, size.x as usize]);
            count += size.element_product() as usize;
        }
        let leaf = if is_useful {
            finest_kept.min(3)
        } else {
            grid.part_level().clamp(2, 5)
        };
        Self {
            whole,
            leaf,
            top: top.max(leaf),
            can_probe: base
                .0
                .as_ref()
                .is_none_or(|it| is_useful && it.is_unbroken()),
            finest_kept,
            levels,
            ranges: (0..count).map(|_| AtomicU32::new(0)).collect(),
            step: (whole[1] - whole[0]) / STEPS as f32,
        }
    }

    #[inline]
    fn unpack(&self, range: u32) -> Span {
        let height = |steps: u32| self.whole[0] + (steps as i32 - 1) as f32 * self.step;
        [height(range & 0xFFFF), height(range >> 16)]
    }
}

impl Ground {
    /// Holds the base under a square, which must have a cell in the grid.
    #[inline(always)]
    pub fn base_span(&self, level: u32, square: IVec2) -> Span {
        let bounds = &self.setup.base_bounds;
        let Some(&[start, columns]) = bounds
            .levels
            .get(level.wrapping_sub(bounds.finest_kept) as usize)
        else {
            return if bounds.levels.is_empty() {
                bounds.whole
            } else {
                self.ask_base(level, square)
            };
        };
        let kept = &bounds.ranges[start + square.y as usize * columns + square.x as usize];
        bounds.unpack(match kept.load(Relaxed) {
            0 => self.keep_base_span(level, square, kept),
            range => range,
        })
    }

    /// Holds how far above the base the corners of a square's cells are.
    #[inline(always)]
    pub fn offset_span(&self, level: u32, square: IVec2) -> Span {
        let grid = &self.setup.grid;
        if grid.chunk_size != 1 << grid.chunk_level {
            return self.unaligned_offset_span(level, square);
        }
        let (cell, wide) = (square << level, level.saturating_sub(grid.chunk_level));
        let at = cell >> grid.chunk_level;
        match self.chunks.map.block(at) {
            _ if wide > BLOCK_BITS => self.offsets,
            Some(block) if level > grid.part_level() => block.summary.span(at, wide),
            Some(block) => block.value(at).as_ref().map_or([0.0; 2], |chunk| {
                chunk.offsets_at(grid, cell & (grid.chunk_size - 1))
            }),
            None => [0.0; 2],
        }
    }

    /// For chunks whose size is no power of two, which a square straddles.
    #[inline(never)]
    fn unaligned_offset_span(&self, level: u32, square: IVec2) -> Span {
        let chunks = self.setup.grid.chunks_over(cells_of_square(level, square));
        // At this level of chunks it lies in two by two squares.
        let wide = (chunks.size().max_element() as u32)
            .next_power_of_two()
            .ilog2();
        let span = |at| {
            self.chunks
                .map
                .block(at)
                .map_or([0.0; 2], |block| block.summary.span(at, wide))
        };
        if wide > BLOCK_BITS {
            self.offsets
        } else {
            let others = [
                chunks.max,
                chunks.min.with_x(chunks.max.x),
                chunks.max.with_x(chunks.min.x),
            ];
            others.map(span).into_iter().fold(span(chunks.min), join)
        }
    }

    /// Holds all the ground of some cells of the grid, but for rounding. It is quick, and not tight.
    pub fn span_over(&self, cells: Area) -> Span {
        let bounds = &self.setup.base_bounds;
        let level = (cells
            .size()
            .min_element()
            .max(cells.size().max_element() / 8) as u32)
            .ilog2();
        let level = level.clamp(bounds.leaf, bounds.top);
        let spans = Area::new(cells.min >> level, cells.max >> level)
            .points()
            .map(|square| {
                raised(
                    self.base_span(level, square),
                    self.offset_span(level, square),
                )
            });
        spans.fold([f32::MAX, f32::MIN], join)
    }

    /// Panics unless every square over each of `vertices` holds its height.
    pub fn validate_bounds(&self, vertices: impl Iterator<Item = IVec2>) {
        let (grid, bounds) = (&self.setup.grid, &self.setup.base_bounds);
        for vertex in vertices {
            let height = f64::from(self.node(vertex).height());
            for cell in [vertex - 1, vertex].map(|it| it.clamp(IVec2::ZERO, grid.cells - 1)) {
                for level in bounds.leaf..=bounds.top {
                    let square = cell >> level;
                    let [low, high] = padded(raised(
                        self.base_span(level, square),
                        self.offset_span(level, square),
                    ));
                    assert!(height.is_nan() || (low..=high).contains(&height));
                }
            }
        }
    }

    #[inline(never)]
    fn ask_base(&self, level: u32, square: IVec2) -> Span {
        let (setup, whole) = (&*self.setup, self.setup.base_bounds.whole);
        let vertices = cells_of_square(level, square)
            .corners()
            .overlap(setup.grid.vertices());
        let [low, high] = setup.base.span(&setup.grid, vertices);
        [most(whole[0], low), least(whole[1], high)]
    }

    #[cold]
    fn keep_base_span(&self, level: u32, square: IVec2, kept: &AtomicU32) -> u32 {
        let bounds = &self.setup.base_bounds;
        let [low, high] = self
            .ask_base(level, square)
            .map(|height| (((height - bounds.whole[0]) / bounds.step + 0.5) as u32).min(STEPS));
        // Each end is rounded outwards by at least half a step.
        let range = low | (high + 2) << 16;
        kept.store(range, Relaxed);
        range
    }
}

#[inline]
pub(crate) fn cells_of_square(level: u32, square: IVec2) -> Area {
    Area::new(square << level, ((square + 1) << level) - 1)
}

#[inline]
pub(crate) fn raised(base: Span, offsets: Span) -> Span {
    [base[0] + offsets[0], base[1] + offsets[1]]
}

/// Wide enough for the rounding of an `f32` height.
#[inline]
pub(crate) fn padded([low, high]: Span) -> [f64; 2] {
    let slack = 1e-4 + (low.abs() + high.abs()) * 1e-6;
    [f64::from(low - slack), f64::from(high + slack)]
}
