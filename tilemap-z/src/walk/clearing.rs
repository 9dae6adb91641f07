//! The quick way for a large body: over bare, gentle land, only the cells that it would cover matter.

use glam::IVec2;

use super::filter::StepFilter;
use super::mover::{LandRule, Mover};
use super::site::{Site, SiteKind};
use crate::cell::{LandCorners, TilePosition};
use crate::map::TileMap;
use crate::store::Word;

/// The largest footprint, a cell all round, and the far corners of stretched land.
const MOST: usize = Mover::MAX_FOOTPRINT as usize + 3;
const CLOSED: i16 = i16::MIN;

/// A rectangle in which every cell is bare or closed, and a small body can step between any two bare
/// ones that touch.
pub(super) struct Clearing {
    min: IVec2,
    /// The standing height of each cell, row by row.
    heights: [[i16; MOST]; MOST],
}

impl Clearing {
    pub const EMPTY: Self = Self {
        min: IVec2::ZERO,
        heights: [[0; MOST]; MOST],
    };

    /// Becomes this rectangle, if it is a clearing.
    pub fn read<F: StepFilter>(
        &mut self,
        map: &TileMap,
        mover: &Mover<F>,
        min: IVec2,
        size: IVec2,
    ) -> bool {
        let [columns, rows] = size.to_array().map(|side| side as usize);
        let word_row = |y: usize| {
            let mut words = [0; MOST];
            map.cells()
                .words
                .read_row(min + IVec2::new(0, y as i32), &mut words[..=columns]);
            words
        };
        // Cells of stretched land share their corners, so no slope stops a step.
        let limit = (mover.land_rule() == LandRule::HeightGate)
            .then(|| mover.max_climb().min(mover.max_drop()));
        let mut words = [[0; MOST], word_row(0)];
        self.min = min;
        for y in 0..rows {
            words = [words[1], word_row(y + 1)];
            for x in 0..columns {
                let word = |[right, down]: [i32; 2]| Word(words[down as usize][x + right as usize]);
                let corners =
                    LandCorners::gather(mover.land_rule().shape(), |corner| word(corner).z());
                let cell = min + IVec2::new(x as i32, y as i32);
                self.heights[y][x] =
                    match Site::new(map, mover, cell, word([0, 0]).flags(), corners).kind() {
                        SiteKind::Bare(z) => z as i16,
                        SiteKind::Closed => CLOSED,
                        SiteKind::Built => return false,
                    };
            }
            if limit.is_some_and(|limit| self.is_steep(y, columns, limit)) {
                return false;
            }
        }
        true
    }

    /// The place to stand in one of its cells, if that is not closed.
    #[inline]
    pub fn place(&self, cell: IVec2) -> Option<TilePosition> {
        let z = self.heights[(cell.y - self.min.y) as usize][(cell.x - self.min.x) as usize];
        (z != CLOSED).then(|| TilePosition::new(cell, z))
    }

    /// Whether a bare cell of row `y` is more than `limit` from one before or above it.
    fn is_steep(&self, y: usize, columns: usize, limit: u16) -> bool {
        let (row, above) = (
            &self.heights[y][..columns],
            &self.heights[y.saturating_sub(1)][..columns],
        );
        let differ = |a: &[i16], b: &[i16]| {
            let mut pairs = a.iter().zip(b);
            pairs.any(|(&a, &b)| a != CLOSED && b != CLOSED && a.abs_diff(b) > limit)
        };
        differ(row, &row[1..])
            || differ(row, above)
            || differ(row, &above[1..])
            || differ(&row[1..], above)
    }
}
