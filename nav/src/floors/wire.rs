//! The stored form of a floor grid: the two passes that read the source. The rest follows from them.

use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::floor_grid::FloorGrid;
use super::store::{FloorNode, NONE, Reach, Spot, Standing};
use super::survey::FLOOR_COST;
use super::walker::Walker;
use crate::NavError;
use crate::check::COORDINATE;
use crate::save::{Stored, ensure, stored};
use crate::tiles::rect::Rect;

stored!(FloorGrid, b"UFNF");
stored!(FloorNode);
stored!(Walker);

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct FloorGridWire {
    size: [u32; 2],
    origin: [f32; 2],
    cell_size: f32,
    walker: WalkerWire,
    /// How many floors each cell has, row by row.
    counts: Vec<u8>,
    /// In that order, and lowest first.
    floors: Vec<FloorWire>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct FloorWire {
    y: f32,
    slope: [f32; 2],
    headroom: f32,
    cost: f32,
    tags: u32,
    layers: [u8; 8],
    walls: Option<[u8; 8]>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct WalkerWire {
    radius: f32,
    height: f32,
    max_step: f32,
    max_drop: f32,
    max_slope: f32,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct NodeWire {
    cell: [u16; 2],
    layer: u8,
}

impl FloorWire {
    fn of(
        Spot {
            standing, reach, ..
        }: &Spot,
    ) -> Self {
        let Standing {
            y,
            slope,
            headroom,
            cost,
            tags,
        } = *standing;
        let walls = (reach.walls != [NONE; 8]).then_some(reach.walls);
        Self {
            y,
            slope: slope.into(),
            headroom,
            cost,
            tags: tags.bits(),
            layers: reach.layers,
            walls,
        }
    }

    fn standing(&self) -> Result<Standing, NavError> {
        let Self {
            y,
            slope,
            headroom,
            cost,
            tags,
            ..
        } = *self;
        COORDINATE.check_all("a floor's height or slope", &[y, slope[0], slope[1]])?;
        FLOOR_COST.check("a floor's cost", cost)?;
        ensure(headroom.is_finite(), "a floor's headroom is not finite")?;
        ensure(
            self.walls
                .iter()
                .flatten()
                .all(|&share| share < 32 || share == NONE),
            "a wall lies beyond the next cell",
        )?;
        Ok(Standing {
            y,
            slope: slope.into(),
            headroom,
            cost,
            tags: tags.into(),
        })
    }
}

impl Stored for FloorGrid {
    type Wire = FloorGridWire;

    fn to_wire(&self) -> FloorGridWire {
        let columns = self
            .store
            .layout
            .all()
            .cells()
            .map(|cell| self.store.column(cell));
        FloorGridWire {
            size: self.size().into(),
            origin: self.origin().into(),
            cell_size: self.cell_size(),
            walker: self.walker.to_wire(),
            counts: columns.clone().map(|column| column.len() as u8).collect(),
            floors: columns.flatten().map(FloorWire::of).collect(),
        }
    }

    fn from_wire(wire: FloorGridWire) -> Result<Self, NavError> {
        let cells = u64::from(wire.size[0]) * u64::from(wire.size[1]);
        let floors: u64 = wire.counts.iter().map(|&count| u64::from(count)).sum();
        ensure(
            cells == wire.counts.len() as u64 && floors == wire.floors.len() as u64,
            "its floors do not match its size",
        )?;
        let mut grid = Self::empty(
            wire.size.into(),
            wire.origin.into(),
            wire.cell_size,
            Walker::from_wire(wire.walker)?,
        )?;

        let (all, mut rest, mut standings) =
            (grid.store.layout.all(), wire.floors.as_slice(), Vec::new());
        for (cell, &count) in all
            .cells()
            .zip(&wire.counts)
            .filter(|&(_, &count)| count > 0)
        {
            ensure(
                usize::from(count) <= grid.store.max_layers(),
                "a column has too many floors",
            )?;
            let column;
            (column, rest) = rest.split_at(count.into());
            standings.clear();
            column
                .iter()
                .try_for_each(|floor| floor.standing().map(|standing| standings.push(standing)))?;
            grid.store.replace_column(cell, &standings);
            for (floor, layer) in column.iter().zip(0..NONE) {
                let reach = Reach {
                    layers: floor.layers,
                    walls: floor.walls.unwrap_or([NONE; 8]),
                };
                grid.store
                    .update(FloorNode { cell, layer }, |spot| spot.reach = reach);
            }
        }
        grid.relink(all, Rect::EMPTY);
        grid.shrink();
        Ok(grid)
    }
}

impl Stored for Walker {
    type Wire = WalkerWire;

    fn to_wire(&self) -> WalkerWire {
        WalkerWire {
            radius: self.radius(),
            height: self.height(),
            max_step: self.max_step(),
            max_drop: self.max_drop(),
            max_slope: self.max_slope(),
        }
    }

    fn from_wire(wire: WalkerWire) -> Result<Self, NavError> {
        let walker = Self::default()
            .with_radius(wire.radius)
            .with_height(wire.height)
            .with_max_step(wire.max_step)
            .with_max_drop(wire.max_drop)
            .with_max_slope(wire.max_slope);
        walker.check(crate::check::CELL_SIZE.1).map(|()| walker)
    }
}

impl Stored for FloorNode {
    type Wire = NodeWire;

    fn to_wire(&self) -> NodeWire {
        NodeWire {
            cell: self.cell.to_array().map(|index| index as u16),
            layer: self.layer,
        }
    }

    fn from_wire(wire: NodeWire) -> Result<Self, NavError> {
        Ok(Self {
            cell: wire.cell.map(i32::from).into(),
            layer: wire.layer,
        })
    }
}
