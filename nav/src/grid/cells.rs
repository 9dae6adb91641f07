//! Which cells are open, as bitmaps that are read a word at a time.

use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;

use glam::IVec2;

use super::rules::{CENTER, DiagonalRule, Window};
use crate::tiles::layout::Layout;
use crate::tiles::rect::Rect;

/// Bits that a load at any position is sure to hold.
const WORD: usize = 56;
/// Bytes in a page.
const PAGE: usize = 4096;

#[derive(Clone)]
pub(super) struct Cells {
    pub layout: Layout,
    pub diagonals: DiagonalRule,
    pub bitmaps: Bitmaps,
}

/// Each bitmap has a border of blocked cells, so that no scan needs a bounds test.
#[derive(Clone)]
pub(super) struct Bitmaps {
    open: Bitmap,
    /// The cells where jump points do not hold: at or beside a dearer cell, or at the end of a link.
    rough: Bitmap,
    /// For each straight direction, the cells at which a scan stops: blocked, rough and jump points.
    /// Each is laid out so that its own direction runs towards higher bits.
    stops: [Bitmap; 4],
    padded: Padded,
}

#[derive(Clone, PartialEq)]
struct Bitmap(Vec<Page>);

/// Clones share the pages that neither has written to. Each ends with a copy of the next one's first
/// bytes, so that a word never has to be read from two.
type Page = Arc<[u8; PAGE + 8]>;

/// The bitmaps as plain slices, which a search's inner loop can keep at hand.
#[derive(Clone, Copy)]
pub(super) struct Bits<'a> {
    open: &'a [Page],
    rough: &'a [Page],
    stops: [&'a [Page]; 4],
    padded: Padded,
}

/// A cell on the grid or its border, as its bit when counted by rows and by columns.
#[derive(Clone, Copy)]
pub(super) struct Place {
    by_rows: usize,
    by_columns: usize,
}

/// The columns and rows, with the border, and the number of the last bit.
#[derive(Clone, Copy)]
struct Padded {
    columns: usize,
    rows: usize,
    last: usize,
}

impl Padded {
    #[inline(always)]
    fn place(self, cell: IVec2) -> Place {
        self.moved(
            Place {
                by_rows: 0,
                by_columns: 0,
            },
            cell + 1,
        )
    }

    #[inline(always)]
    fn moved(self, place: Place, by: IVec2) -> Place {
        let (x, y) = (by.x as isize, by.y as isize);
        Place {
            by_rows: place
                .by_rows
                .wrapping_add_signed(y * self.columns as isize + x),
            by_columns: place
                .by_columns
                .wrapping_add_signed(x * self.rows as isize + y),
        }
    }

    /// A place's bit in the bitmap of a straight direction.
    #[inline(always)]
    fn bit(self, place: Place, direction: usize) -> usize {
        let forward = if direction.is_multiple_of(4) {
            place.by_rows
        } else {
            place.by_columns
        };
        if direction < 4 {
            forward
        } else {
            self.last - forward
        }
    }
}

impl Bitmap {
    fn filled(bits: usize, byte: u8) -> Self {
        let page = Arc::new([byte; PAGE + 8]);
        Self(vec![page; (bits / 8 + 9).div_ceil(PAGE)])
    }

    #[inline(always)]
    fn set(&mut self, bit: usize, value: bool) {
        if (word(&self.0, bit) & 1 == 1) != value {
            let (page, byte) = (bit / 8 / PAGE, bit / 8 % PAGE);
            Arc::make_mut(&mut self.0[page])[byte] ^= 1 << (bit % 8);
            if page > 0 && byte < 8 {
                Arc::make_mut(&mut self.0[page - 1])[PAGE + byte] ^= 1 << (bit % 8);
            }
        }
    }
}

/// At least `WORD` bits from `bit` on, lowest first.
#[inline(always)]
fn word(pages: &[Page], bit: usize) -> u64 {
    let eight = pages[bit / 8 / PAGE][bit / 8 % PAGE..][..8]
        .try_into()
        .unwrap_or_default();
    u64::from_le_bytes(eight) >> (bit % 8)
}

impl Bits<'_> {
    #[inline(always)]
    pub fn place(&self, cell: IVec2) -> Place {
        self.padded.place(cell)
    }

    #[inline(always)]
    pub fn moved(&self, place: Place, by: IVec2) -> Place {
        self.padded.moved(place, by)
    }

    #[inline(always)]
    pub fn is_open(&self, place: Place) -> bool {
        word(self.open, place.by_rows) & 1 == 1
    }

    #[inline(always)]
    pub fn is_rough(&self, place: Place) -> bool {
        word(self.rough, place.by_rows) & 1 == 1
    }

    /// For a cell on the grid.
    #[inline(always)]
    pub fn window(&self, place: Place) -> Window {
        let stride = self.padded.columns;
        let row = |row: usize| {
            (word(self.open, place.by_rows + row * stride - stride - 1) as usize & 7) << (3 * row)
        };
        row(0) | row(1) | row(2)
    }

    /// How many cells away the next stop in a straight direction is.
    #[inline(always)]
    pub fn scan(&self, place: Place, direction: usize) -> i32 {
        let start = self.padded.bit(place, direction);
        let mut bit = start + 1;
        loop {
            let word = word(self.stops[direction / 2], bit);
            if word != 0 {
                return (bit - start) as i32 + word.trailing_zeros() as i32;
            }
            bit += WORD;
        }
    }
}

impl Bitmaps {
    #[inline(always)]
    pub fn bits(&self) -> Bits<'_> {
        let [a, b, c, d] = &self.stops;
        Bits {
            open: &self.open.0,
            rough: &self.rough.0,
            stops: [&a.0, &b.0, &c.0, &d.0],
            padded: self.padded,
        }
    }

    /// For a cell on the grid or its border.
    #[inline(always)]
    pub fn is_open(&self, cell: IVec2) -> bool {
        self.bits().is_open(self.padded.place(cell))
    }

    /// Which of at least `WORD` cells from `first` on are open, as bits. It reads on past the row.
    #[inline]
    pub fn row(&self, first: IVec2) -> u64 {
        word(&self.open.0, self.padded.place(first).by_rows)
    }

    /// Whether `length` cells from `first` along its row, all on the grid, are open.
    pub fn is_row_open(&self, first: IVec2, length: usize) -> bool {
        let bit = self.padded.place(first).by_rows;
        (0..length).step_by(WORD).all(|done| {
            word(&self.open.0, bit + done).trailing_ones() as usize >= (length - done).min(WORD)
        })
    }

    #[inline(always)]
    pub fn window(&self, cell: IVec2) -> Window {
        self.bits().window(self.padded.place(cell))
    }

    fn set_open(&mut self, cell: IVec2, open: bool) {
        self.open.set(self.padded.place(cell).by_rows, open);
    }

    fn refresh_stops(&mut self, rule: DiagonalRule, cells: Rect) {
        let onward = rule.onward();
        cells.cells().for_each(|cell| {
            let (window, place) = (self.window(cell), self.padded.place(cell));
            let is_rough = self.bits().is_rough(place);
            for direction in [0, 2, 4, 6] {
                let stops = window & CENTER == 0
                    || is_rough
                    || onward[direction][window] & !rule.natural(direction) != 0;
                self.stops[direction / 2].set(self.padded.bit(place, direction), stops);
            }
        });
    }
}

impl Cells {
    pub fn new(
        layout: Layout,
        diagonals: DiagonalRule,
        mut is_open: impl FnMut(IVec2) -> bool,
    ) -> Self {
        let [columns, rows] = layout.size.to_array().map(|side| side as usize + 2);
        let (bits, padded) = (
            columns * rows,
            Padded {
                columns,
                rows,
                last: columns * rows - 1,
            },
        );
        let stops = core::array::from_fn(|_| Bitmap::filled(bits, 0xFF));
        let mut bitmaps = Bitmaps {
            open: Bitmap::filled(bits, 0),
            rough: Bitmap::filled(bits, 0),
            stops,
            padded,
        };
        layout
            .all()
            .cells()
            .for_each(|cell| bitmaps.set_open(cell, is_open(cell)));
        bitmaps.refresh_stops(diagonals, layout.all());
        Self {
            layout,
            diagonals,
            bitmaps,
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
        self.bitmaps.set_open(cell, open);
        self.bitmaps.refresh_stops(
            self.diagonals,
            Rect::of(cell).grown(1).intersection(self.layout.all()),
        );
    }

    pub fn set_rough(&mut self, cell: IVec2, is_rough: bool) {
        let place = self.bitmaps.padded.place(cell);
        if self.bitmaps.bits().is_rough(place) != is_rough {
            self.bitmaps.rough.set(place.by_rows, is_rough);
            self.bitmaps.refresh_stops(self.diagonals, Rect::of(cell));
        }
    }

    /// Whether its derived bitmaps are those of `other`.
    #[cfg(test)]
    pub fn has_same_stops(&self, other: &Self) -> bool {
        self.bitmaps.stops == other.bitmaps.stops && self.bitmaps.rough == other.bitmaps.rough
    }
}

impl PartialEq for Cells {
    fn eq(&self, other: &Self) -> bool {
        self.layout == other.layout
            && self.diagonals == other.diagonals
            && self.bitmaps.open == other.bitmaps.open
    }
}
