//! From Tiled's coordinates to a map's cells.

use alloc::format;
use alloc::string::String;
use core::fmt;

use glam::{DVec2, IVec2, UVec2};
use serde_json::Value;

use super::node;
use crate::format::error::excerpt;
use crate::store::Layout;

/// How a Tiled map is laid out. It prints as Tiled names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TiledOrientation {
    /// Squares.
    Orthogonal,
    /// Diamonds, with the same axes as this crate's.
    Isometric,
    /// Diamonds in zigzag rows or columns, which are turned into diamond coordinates.
    Staggered,
    /// Skewed squares.
    Oblique,
}

impl TiledOrientation {
    const ALL: [Self; 4] = [
        Self::Orthogonal,
        Self::Isometric,
        Self::Staggered,
        Self::Oblique,
    ];

    fn name(self) -> &'static str {
        match self {
            Self::Orthogonal => "orthogonal",
            Self::Isometric => "isometric",
            Self::Staggered => "staggered",
            Self::Oblique => "oblique",
        }
    }
}

impl fmt::Display for TiledOrientation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// A rectangle in Tiled's coordinates.
#[derive(Clone, Copy)]
pub(super) struct Area {
    pub origin: IVec2,
    pub size: UVec2,
}

/// What Tiled's coordinates mean.
#[derive(Clone, Copy)]
pub(super) struct Axes {
    pub orientation: TiledOrientation,
    /// On a staggered map: whether it is columns that are shifted, not rows.
    shifts_columns: bool,
    /// On a staggered map: whether it is the even ones that are shifted.
    shifts_even: bool,
}

/// Axes, moved so that the least cell is `[0, 0]`.
#[derive(Clone, Copy)]
pub(super) struct Grid {
    pub axes: Axes,
    pub layout: Layout,
    least: [i64; 2],
}

impl Axes {
    pub fn read(map: &Value) -> Result<Self, String> {
        let name = node::text(map, "orientation");
        let orientation = TiledOrientation::ALL
            .into_iter()
            .find(|known| known.name() == name)
            .ok_or_else(|| match name {
                "" => "not a Tiled map: it has no orientation".into(),
                _ => format!("unknown orientation `{}`", excerpt(name)),
            })?;
        Ok(Self {
            orientation,
            shifts_columns: node::text(map, "staggeraxis") == "x",
            shifts_even: node::text(map, "staggerindex") == "even",
        })
    }

    /// The least grid that holds all the `areas`.
    pub fn grid_round(self, areas: impl Iterator<Item = Area>) -> Result<Grid, String> {
        // Each diamond coordinate only rises, or only falls, along a row or a column. So an
        // area's extremes are at its corners.
        let corners =
            areas
                .filter(|area| area.size.min_element() > 0)
                .flat_map(|Area { origin, size }| {
                    let end = |axis: usize, far: i64| {
                        i64::from(origin[axis]) + far * (i64::from(size[axis]) - 1)
                    };
                    [[0, 0], [1, 0], [0, 1], [1, 1]]
                        .map(|[x, y]| self.to_diamond([end(0, x), end(1, y)]))
                });
        let widen = |[min, max]: [[i64; 2]; 2], [[x, y], _]: [[i64; 2]; 2]| {
            [
                [min[0].min(x), min[1].min(y)],
                [max[0].max(x), max[1].max(y)],
            ]
        };
        let [least, greatest] = corners
            .map(|corner| [corner; 2])
            .reduce(widen)
            .ok_or("the map has no cells")?;
        let [columns, rows] = [0, 1].map(|axis| greatest[axis] - least[axis] + 1);
        let size = [columns, rows].map(|side| u32::try_from(side).unwrap_or(u32::MAX));
        let layout = Layout::new(size.into()).map_err(|_| {
            format!(
                "the map spans {columns} x {rows} cells, more than the limit of {} on a side",
                Layout::MAX_SIDE
            )
        })?;
        Ok(Grid {
            axes: self,
            layout,
            least,
        })
    }

    fn to_diamond(self, [x, y]: [i64; 2]) -> [i64; 2] {
        if self.orientation != TiledOrientation::Staggered {
            return [x, y];
        }
        // The centre on the screen, in half tiles.
        let shift = |index: i64| (index + i64::from(self.shifts_even)) & 1;
        let [across, down] = if self.shifts_columns {
            [x, 2 * y + shift(x)]
        } else {
            [2 * x + shift(y), y]
        };
        [(down + across) >> 1, (down - across) >> 1]
    }
}

impl Grid {
    /// Where among the cells pixel `(0, 0)` of the screen is.
    pub fn screen_origin(self) -> DVec2 {
        let unmoved = match (self.axes.orientation, self.axes.shifts_even) {
            (TiledOrientation::Staggered, false) => DVec2::new(-0.5, 0.5),
            (TiledOrientation::Staggered, true) => DVec2::new(-1.0, 0.0),
            _ => DVec2::ZERO,
        };
        unmoved - DVec2::from(self.least.map(|least| least as f64))
    }

    pub fn to_cell(self, at: IVec2) -> Option<IVec2> {
        let diamond = self.axes.to_diamond(at.to_array().map(i64::from));
        let [x, y] = [0, 1].map(|axis| i32::try_from(diamond[axis] - self.least[axis]).ok());
        Some(IVec2::new(x?, y?)).filter(|&cell| self.layout.contains(cell))
    }
}
