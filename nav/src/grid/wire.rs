//! The stored form of a grid.

use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::cells::Cells;
use super::nav_grid::NavGrid;
use super::rules::DiagonalRule;
use crate::error::NavError;
use crate::save::{Extended, Grown, Stored, ensure, stored};
use crate::store::slots::{Slots, SlotsWire};
use crate::surface::obstacle::Obstacle;
use crate::surface::wire::{LinksWire, ObstacleWire};
use crate::tiles::layout::Layout;

stored!(NavGrid, b"UFNG");

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct GridWire {
    size: [u32; 2],
    origin: [f32; 3],
    /// Negated if `more` follows.
    cell_size: f32,
    diagonals: DiagonalRule,
    /// A bit for each cell, row by row and lowest bit first, set if it is open under any obstacles.
    open: Vec<u8>,
    /// By the cell's place in that order, where they are not the default.
    costs: Vec<(u32, f32)>,
    tags: Vec<(u32, u32)>,
    /// Each slot's generation and obstacle, and the empty slots in the order of reuse, last first.
    obstacles: SlotsWire<Extended<ObstacleWire>>,
    free: Vec<u32>,
    /// Version 2.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    more: Option<LinksWire>,
}

impl Grown for GridWire {
    const NAME: &str = "GridWire";
    const FIELDS: &[&str] = &[
        "size",
        "origin",
        "cell_size",
        "diagonals",
        "open",
        "costs",
        "tags",
        "obstacles",
        "free",
        "more",
    ];
    type More = LinksWire;

    fn more(&mut self) -> Option<&mut Option<LinksWire>> {
        (self.cell_size < 0.0).then_some(&mut self.more)
    }
}

impl Stored for NavGrid {
    type Wire = Extended<GridWire>;
    const VERSION: u16 = 2;

    fn to_wire(&self) -> Self::Wire {
        let layout = &self.cells.layout;
        let mut open = alloc::vec![0; layout.cell_count().div_ceil(8) as usize];
        for (place, cell) in layout.all().cells().enumerate() {
            open[place / 8] |= u8::from(self.is_open_beneath(cell)) << (place % 8);
        }
        let (obstacles, free) = self.obstacles.to_wire(Obstacle::to_wire);
        let more = (!self.links.slots.is_unused()).then(|| LinksWire::of(&self.links));
        Extended(GridWire {
            size: self.size().into(),
            origin: self.origin().into(),
            cell_size: if more.is_some() {
                -self.cell_size()
            } else {
                self.cell_size()
            },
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
            obstacles,
            free,
            more,
        })
    }

    fn from_wire(Extended(wire): Self::Wire) -> Result<Self, NavError> {
        let layout = Layout::new(wire.size.into(), wire.origin.into(), wire.cell_size.abs())?;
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

        let links = wire.more.unwrap_or_default().load(&layout, &grid.links)?;
        grid.adopt(
            Slots::from_wire(wire.obstacles, &wire.free, Obstacle::from_wire)?,
            links,
        );
        Ok(grid)
    }
}
