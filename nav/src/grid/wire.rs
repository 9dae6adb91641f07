//! The stored form of a grid.

use alloc::sync::Arc;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::cells::Cells;
use super::nav_grid::NavGrid;
use super::rules::DiagonalRule;
use crate::NavError;
use crate::save::{Stored, ensure, stored};
use crate::surface::obstacle::{Obstacle, Obstacles};
use crate::tiles::layout::Layout;

stored!(NavGrid, b"UFNG");
stored!(Obstacle);

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct GridWire {
    size: [u32; 2],
    origin: [f32; 3],
    cell_size: f32,
    diagonals: DiagonalRule,
    /// A bit for each cell, row by row and lowest bit first, set if it is open under any obstacles.
    open: Vec<u8>,
    /// By the cell's place in that order, where they are not the default.
    costs: Vec<(u32, f32)>,
    tags: Vec<(u32, u32)>,
    /// Each slot's generation and obstacle, and the empty slots in the order of reuse, last first.
    obstacles: Vec<(u32, Option<ObstacleWire>)>,
    free: Vec<u32>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct ObstacleWire {
    center: [f32; 2],
    axis: [f32; 2],
    half_size: [f32; 2],
    radius: f32,
}

impl Stored for NavGrid {
    type Wire = GridWire;

    fn to_wire(&self) -> GridWire {
        let layout = &self.cells.layout;
        let mut open = alloc::vec![0; layout.cell_count().div_ceil(8) as usize];
        for (place, cell) in layout.all().cells().enumerate() {
            open[place / 8] |= u8::from(self.is_open_beneath(cell)) << (place % 8);
        }
        GridWire {
            size: self.size().into(),
            origin: self.origin().into(),
            cell_size: self.cell_size(),
            diagonals: self.diagonal_rule(),
            open,
            costs: self
                .costs
                .written()
                .map(|(place, cost)| (place as u32, cost))
                .collect(),
            tags: self
                .tags
                .written()
                .map(|(place, tags)| (place as u32, tags.bits()))
                .collect(),
            obstacles: self
                .obstacles
                .slots
                .iter()
                .map(|(generation, slot)| (*generation, slot.as_ref().map(Obstacle::to_wire)))
                .collect(),
            free: self.obstacles.free.clone(),
        }
    }

    fn from_wire(wire: GridWire) -> Result<Self, NavError> {
        let layout = Layout::new(wire.size.into(), wire.origin.into(), wire.cell_size)?;
        ensure(
            wire.open.len() == layout.cell_count().div_ceil(8) as usize,
            "its cells do not match its size",
        )?;
        let mut grid = Self::of(Cells::new(layout, wire.diagonals, |cell| {
            let place = layout.key(cell) as usize;
            wire.open[place / 8] >> (place % 8) & 1 == 1
        }));
        let cell = |place| {
            ensure(place < layout.cell_count(), "it names a cell off the grid")
                .map(|()| layout.cell(place))
        };
        wire.costs
            .into_iter()
            .try_for_each(|(place, cost)| grid.set_cost(cell(place)?, cost))?;
        wire.tags
            .into_iter()
            .try_for_each(|(place, tags)| grid.set_tags(cell(place)?, tags))?;

        let slot = |(generation, slot): (u32, Option<ObstacleWire>)| {
            Ok((generation, slot.map(Obstacle::from_wire).transpose()?))
        };
        let slots = wire
            .obstacles
            .into_iter()
            .map(slot)
            .collect::<Result<Vec<_>, NavError>>()?;
        let mut free = wire.free.clone();
        free.sort_unstable();
        let empty = (0..)
            .zip(&slots)
            .filter(|(_, slot)| slot.1.is_none())
            .map(|(index, _)| index);
        ensure(
            free.into_iter().eq(empty),
            "its list of free obstacle slots is wrong",
        )?;
        grid.adopt(Arc::new(Obstacles {
            slots,
            free: wire.free,
        }));
        Ok(grid)
    }
}

impl Stored for Obstacle {
    type Wire = ObstacleWire;

    fn to_wire(&self) -> ObstacleWire {
        ObstacleWire {
            center: self.center.into(),
            axis: self.axis.into(),
            half_size: self.half_size.into(),
            radius: self.radius,
        }
    }

    fn from_wire(wire: ObstacleWire) -> Result<Self, NavError> {
        let obstacle = Self {
            center: wire.center.into(),
            axis: wire.axis.into(),
            half_size: wire.half_size.into(),
            radius: wire.radius,
        };
        obstacle.check().map(|()| obstacle)
    }
}
