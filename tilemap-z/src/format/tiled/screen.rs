//! From the pixels in which objects are placed to a map's cells.

use alloc::string::String;

use glam::{DAffine2, DMat2, DVec2, UVec2};
use serde_json::Value;

use super::grid::{Grid, TiledOrientation};
use super::node;

/// Objects are stored in the map's own pixels, but are turned and offset on the screen.
#[derive(Clone, Copy)]
pub(super) struct Screen {
    pub orientation: TiledOrientation,
    /// A cell's width and height on the screen.
    pub tile: DVec2,
    pub from_stored: DAffine2,
    pub to_cells: DAffine2,
}

impl Screen {
    pub fn read(map: &Value, grid: Grid, tile_size: UVec2) -> Result<Self, String> {
        let orientation = grid.axes.orientation;
        // Tiled rounds a staggered map's tiles down to whole halves.
        let tile = match orientation {
            TiledOrientation::Staggered => (tile_size & !1).max(UVec2::splat(2)),
            _ => tile_size.max(UVec2::ONE),
        }
        .as_dvec2();
        let diamond = DMat2::from_cols(tile / 2.0, tile * DVec2::new(-0.5, 0.5));
        // What a step along each axis of the cells, and of the stored pixels, is on the screen.
        let (cell, stored) = match orientation {
            TiledOrientation::Orthogonal => (DMat2::from_diagonal(tile), DMat2::IDENTITY),
            TiledOrientation::Isometric => (diamond, diamond / tile.y),
            TiledOrientation::Staggered => (diamond, DMat2::IDENTITY),
            TiledOrientation::Oblique => {
                let skew = node::pixels(map, ["skewx", "skewy"])?;
                let cell = DMat2::from_cols(tile.with_y(skew.y), tile.with_x(skew.x));
                (cell, cell * DMat2::from_diagonal(tile.recip()))
            }
        };
        if cell.determinant().abs() < 0.25 {
            return Err("the map's skew leaves its cells no area".into());
        }
        Ok(Self {
            orientation,
            tile,
            from_stored: DAffine2::from_mat2(stored),
            to_cells: DAffine2::from_mat2_translation(cell.inverse(), grid.screen_origin()),
        })
    }

    pub fn has_diamonds(&self) -> bool {
        matches!(
            self.orientation,
            TiledOrientation::Isometric | TiledOrientation::Staggered
        )
    }
}
