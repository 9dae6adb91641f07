//! Finds the tiles that have changed since the last step.

use alloc::vec::Vec;

use glam::{IVec2, UVec2, Vec2};
use underfoot_nav::{CellGrid, TILE_SIDE, Traveller, Walk, WalkGrid};

use crate::error::CrowdError;

/// The side of a square of level 1, in tiles.
const SQUARE: u32 = 8;
/// The level of the square that holds the whole grid.
const WHOLE: u32 = 4;

/// What no edit of a grid changes.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Shape {
    pub cells: CellGrid,
    pub narrowest: f32,
    pub max_radius: f32,
}

impl Shape {
    pub fn of<G: WalkGrid>(grid: &G) -> Result<Self, CrowdError> {
        Ok(Self {
            cells: grid.tiles().ok_or(CrowdError::OtherGrid)?.cells(),
            narrowest: Walk::new(grid, Traveller::new())?.radius(),
            max_radius: grid.max_radius(),
        })
    }

    pub fn tiles(&self) -> UVec2 {
        self.cells.size().map(|side| side.div_ceil(TILE_SIDE))
    }

    pub fn squares(&self) -> UVec2 {
        self.tiles().map(|side| side.div_ceil(SQUARE))
    }
}

/// The grid's stamps as they were last seen.
pub(crate) struct Tiles {
    pub shape: Shape,
    pub whole: u64,
    pub squares: Vec<u64>,
    pub stamps: Vec<u64>,
    /// Counts the steps that found a change.
    pub epoch: u64,
    /// For each tile, the epoch in which it last changed.
    pub changed: Vec<u64>,
}

impl Tiles {
    pub fn empty(shape: Shape) -> Self {
        Self {
            shape,
            whole: 0,
            squares: Vec::new(),
            stamps: Vec::new(),
            epoch: 0,
            changed: Vec::new(),
        }
    }

    pub fn new<G: WalkGrid>(grid: &G) -> Result<Self, CrowdError> {
        let mut tiles = Self::empty(Shape::of(grid)?);
        tiles
            .squares
            .resize(tiles.shape.squares().element_product() as usize, 0);
        tiles
            .stamps
            .resize(tiles.shape.tiles().element_product() as usize, 0);
        tiles.changed.resize(tiles.stamps.len(), 0);
        tiles.catch_up(grid);
        Ok(tiles)
    }

    pub fn check<G: WalkGrid>(&self, grid: &G) -> Result<(), CrowdError> {
        if Shape::of(grid)? == self.shape {
            Ok(())
        } else {
            Err(CrowdError::OtherGrid)
        }
    }

    /// Takes the grid's stamps, and returns whether any differed.
    pub fn catch_up<G: WalkGrid>(&mut self, grid: &G) -> bool {
        let Some(space) = grid.tiles() else {
            return false;
        };
        let whole = space.square_stamp(WHOLE, UVec2::ZERO);
        if core::mem::replace(&mut self.whole, whole) == whole {
            return false;
        }
        self.epoch += 1;
        let (size, across) = (self.shape.tiles(), self.shape.squares().x);
        for (number, seen) in (0..).zip(&mut self.squares) {
            let square = UVec2::new(number % across, number / across);
            let stamp = space.square_stamp(1, square);
            if core::mem::replace(seen, stamp) == stamp {
                continue;
            }
            let (first, end) = (square * SQUARE, ((square + 1) * SQUARE).min(size));
            for tile in
                (first.y..end.y).flat_map(|y| (first.x..end.x).map(move |x| UVec2::new(x, y)))
            {
                let (place, stamp) = ((tile.y * size.x + tile.x) as usize, space.tile_stamp(tile));
                if core::mem::replace(&mut self.stamps[place], stamp) != stamp {
                    self.changed[place] = self.epoch;
                }
            }
        }
        true
    }

    /// Whether a tile has changed after `epoch`, within `margin` metres of the box round two points.
    #[inline]
    pub fn has_changed(&self, [a, b]: [Vec2; 2], margin: f32, epoch: u64) -> bool {
        let (cells, size) = (&self.shape.cells, self.shape.tiles().as_ivec2());
        let (scale, margin) = (
            1.0 / (cells.cell_size() * TILE_SIDE as f32),
            margin + cells.cell_size(),
        );
        let [low, high] = [a.min(b) - margin, a.max(b) + margin].map(|corner| {
            ((corner - cells.origin()) * scale)
                .as_ivec2()
                .clamp(IVec2::ZERO, size - 1)
        });
        (low.y..=high.y)
            .any(|y| (low.x..=high.x).any(|x| self.changed[(y * size.x + x) as usize] > epoch))
    }

    pub fn copy_from(&mut self, other: &Self) {
        (self.shape, self.whole, self.epoch) = (other.shape, other.whole, other.epoch);
        self.squares.clone_from(&other.squares);
        self.stamps.clone_from(&other.stamps);
        self.changed.clone_from(&other.changed);
    }
}
