//! Which cells are open, as bitmaps that are read a word at a time.

use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;

use glam::IVec2;

use super::rules::{CENTER, Diagonals, Window};
use crate::lattice::direction::{in_mask, is_diagonal};
use crate::lattice::layout::Layout;
use crate::lattice::rect::Rect;
use crate::store::paged::Paged;
use crate::store::regions::{Labelled, UNLABELLED};

/// Bits that a load at any position is sure to hold.
const WORD: usize = 56;

#[derive(Clone)]
pub(super) struct Cells {
    pub layout: Layout,
    pub diagonals: Diagonals,
    pub bitmaps: Arc<Bitmaps>,
    labels: Paged<u32>,
}

/// Each bitmap has a border of blocked cells, so that no scan needs a bounds test.
#[derive(Clone)]
pub(super) struct Bitmaps {
    open: Bitmap,
    /// For each straight direction, the cells at which a scan stops: blocked ones and jump points.
    /// Each is laid out so that its own direction runs towards higher bits.
    stops: [Bitmap; 4],
    /// Columns and rows, with the border.
    padded: IVec2,
}

#[derive(Clone, PartialEq)]
struct Bitmap(Vec<u8>);

impl Bitmap {
    fn filled(bits: usize, byte: u8) -> Self {
        Self(vec![byte; bits / 8 + 9])
    }

    #[inline(always)]
    fn word(&self, bit: usize) -> u64 {
        let bytes = self
            .0
            .get(bit / 8..bit / 8 + 8)
            .and_then(|bytes| bytes.try_into().ok());
        u64::from_le_bytes(bytes.unwrap_or([0xFF; 8])) >> (bit % 8)
    }

    #[inline(always)]
    fn set(&mut self, bit: usize, value: bool) {
        let byte = &mut self.0[bit / 8];
        *byte = *byte & !(1 << (bit % 8)) | u8::from(value) << (bit % 8);
    }
}

impl Bitmaps {
    /// The bit of a cell on the grid or its border, in the bitmap of a straight direction.
    #[inline(always)]
    fn bit(&self, cell: IVec2, direction: usize) -> usize {
        let (IVec2 { x, y }, size) = (cell + 1, self.padded);
        let forward = if direction.is_multiple_of(4) {
            y * size.x + x
        } else {
            x * size.y + y
        };
        (if direction < 4 {
            forward
        } else {
            size.x * size.y - 1 - forward
        }) as usize
    }

    /// For a cell on the grid or its border.
    #[inline(always)]
    pub fn is_open(&self, cell: IVec2) -> bool {
        self.open.word(self.bit(cell, 0)) & 1 == 1
    }

    /// Whether `length` cells from `first` along its row, all on the grid or its border, are open.
    pub fn is_row_open(&self, first: IVec2, length: usize) -> bool {
        let bit = self.bit(first, 0);
        (0..length).step_by(WORD).all(|done| {
            self.open.word(bit + done).trailing_ones() as usize >= (length - done).min(WORD)
        })
    }

    #[inline(always)]
    pub fn window(&self, cell: IVec2) -> Window {
        let (corner, stride) = (self.bit(cell - 1, 0), self.padded.x as usize);
        let row = |row: usize| (self.open.word(corner + row * stride) as usize & 7) << (3 * row);
        row(0) | row(1) | row(2)
    }

    /// How many cells from `cell` the next stop in a straight direction is.
    #[inline(always)]
    pub fn scan(&self, cell: IVec2, direction: usize) -> i32 {
        let (stops, start) = (&self.stops[direction / 2], self.bit(cell, direction));
        let mut bit = start + 1;
        loop {
            let word = stops.word(bit);
            if word != 0 {
                return (bit - start) as i32 + word.trailing_zeros() as i32;
            }
            bit += WORD;
        }
    }

    fn refresh_stops(&mut self, rule: Diagonals, cells: Rect) {
        let onward = rule.onward();
        cells.cells().for_each(|cell| {
            let window = self.window(cell);
            for direction in [0, 2, 4, 6] {
                let stops = window & CENTER == 0
                    || onward[direction][window] & !rule.natural(direction) != 0;
                let bit = self.bit(cell, direction);
                self.stops[direction / 2].set(bit, stops);
            }
        });
    }
}

impl Cells {
    /// No cell has a region yet.
    pub fn new(
        layout: Layout,
        diagonals: Diagonals,
        mut is_open: impl FnMut(IVec2) -> bool,
    ) -> Self {
        let padded = layout.size.as_ivec2() + 2;
        let bits = padded.element_product() as usize;
        let stops = core::array::from_fn(|_| Bitmap::filled(bits, 0xFF));
        let mut bitmaps = Bitmaps {
            open: Bitmap::filled(bits, 0),
            stops,
            padded,
        };
        layout
            .all()
            .cells()
            .for_each(|cell| bitmaps.open.set(bitmaps.bit(cell, 0), is_open(cell)));
        bitmaps.refresh_stops(diagonals, layout.all());
        Self {
            layout,
            diagonals,
            bitmaps: Arc::new(bitmaps),
            labels: Paged::new(UNLABELLED),
        }
    }

    /// For any cell at all.
    #[inline(always)]
    pub fn is_open_at(&self, cell: IVec2) -> bool {
        self.layout.contains(cell) && self.bitmaps.is_open(cell)
    }

    /// The legal moves out of a cell on the grid, as bits.
    #[inline(always)]
    pub fn moves(&self, cell: IVec2) -> u8 {
        self.diagonals.moves(self.bitmaps.window(cell))
    }

    /// Leaves the regions to the caller.
    pub fn set_open(&mut self, cell: IVec2, open: bool) {
        let bitmaps = Arc::make_mut(&mut self.bitmaps);
        bitmaps.open.set(bitmaps.bit(cell, 0), open);
        bitmaps.refresh_stops(
            self.diagonals,
            Rect::of(cell).grown(1).intersection(self.layout.all()),
        );
    }

    /// The keys of the open cells through which `cell` is joined to all its neighbours.
    pub fn joined_to(&self, cell: IVec2) -> impl Iterator<Item = u32> + use<> {
        // Any other diagonal step has an open cell beside it, and so joins nothing new.
        let corners_join = self.diagonals == Diagonals::Free;
        let (key, strides) = (self.layout.key(cell), self.layout.strides);
        let directions = in_mask(self.moves(cell))
            .filter(move |&direction| corners_join || !is_diagonal(direction));
        directions.map(move |direction| key.wrapping_add_signed(strides[direction]))
    }
}

impl PartialEq for Cells {
    fn eq(&self, other: &Self) -> bool {
        self.layout == other.layout
            && self.diagonals == other.diagonals
            && self.bitmaps.open == other.bitmaps.open
            && self.bitmaps.stops == other.bitmaps.stops
    }
}

impl Labelled for Cells {
    #[inline]
    fn is_open(&self, key: u32) -> bool {
        self.bitmaps.is_open(self.layout.cell(key))
    }

    #[inline]
    fn label(&self, key: u32) -> u32 {
        self.labels.get(key as usize)
    }

    #[inline]
    fn set_label(&mut self, key: u32, label: u32) {
        self.labels.set(key as usize, label);
    }

    #[inline]
    fn neighbours(&self, key: u32, out: &mut Vec<u32>) {
        self.joined_to(self.layout.cell(key))
            .for_each(|key| out.push(key));
    }
}
