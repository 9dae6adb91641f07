//! The stored form of a hierarchy: each table once, which tile has which, and the stamps.

use alloc::collections::BTreeMap;
use alloc::sync::Arc;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::graph::Jump;
use super::route_hierarchy::RouteHierarchy;
use super::seen::Seen;
use super::slots::{Address, TileSlots};
use super::table::{Portal, Table};
use crate::error::NavError;
use crate::save::{Stored, ensure, stored};
use crate::space::sheet::PLACES;
use crate::space::tiled_space::CellGrid;
use crate::store::mix::mix_all;
use crate::store::paged::Paged;
use crate::tiles::direction::OFFSETS;
use crate::tiles::tile_regions::{Components, LAST_COMPONENT, NO_COMPONENT};
use crate::traveller::Traveller;

stored!(RouteHierarchy, b"UFNH");

const DAMAGED: &str = "its tables are damaged";

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct HierarchyWire {
    size: [u32; 2],
    origin: [f32; 2],
    cell_size: f32,
    traveller: Traveller,
    tables: Vec<TableWire>,
    /// For each tile, row by row, its place in `tables`.
    tiles: Vec<u32>,
    /// Of each tile, and then of each square of each level.
    stamps: [Vec<u64>; 5],
    /// A hash of the rest. An altered table could deny a route that exists.
    id: u64,
}

/// The fields are those of [`Table`].
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct TableWire {
    hash: u64,
    upper: Vec<u32>,
    /// A slot and a lane.
    portals: Vec<[u32; 2]>,
    sides: [u32; 4],
    /// A slot, the cell and rank of the landing, and the cost.
    jumps: Vec<(u32, [i32; 2], u32, u64)>,
    /// Each weight plus one, so that "no way" takes a byte.
    matrix: Vec<u32>,
    shift: u32,
    directions: Vec<u8>,
    two_way_directions: Vec<u8>,
    odd_edges: Vec<[u32; 2]>,
    prices: Vec<u8>,
    price_range: [u64; 2],
    components: Vec<u16>,
    component_count: u16,
    is_two_way: bool,
    least_costs: [u64; 2],
}

impl TableWire {
    fn of(table: &Table) -> Self {
        Self {
            hash: table.hash,
            upper: table.slots.upper.clone(),
            portals: table
                .portals
                .iter()
                .map(|portal| [portal.slot, portal.lane])
                .collect(),
            sides: table.sides,
            jumps: table
                .jumps
                .iter()
                .map(|jump| (jump.from, jump.to.cell.into(), jump.to.rank, jump.cost))
                .collect(),
            matrix: table
                .matrix
                .iter()
                .map(|weight| weight.wrapping_add(1))
                .collect(),
            shift: table.shift,
            directions: table.directions.clone(),
            two_way_directions: table.two_way_directions.clone(),
            odd_edges: table.odd_edges.clone(),
            prices: table.prices.clone(),
            price_range: table.price_range,
            components: table.components.clone(),
            component_count: table.component_count,
            is_two_way: table.is_two_way,
            least_costs: table.least_costs,
        }
    }

    fn checked(self) -> Result<Arc<Table>, NavError> {
        let (slots, portals) = (
            u64::from(PLACES) + self.upper.len() as u64,
            self.portals.len() as u64,
        );
        let is_slot = |slot: u32| u64::from(slot) < slots;
        let counts_fit = self.sides.is_sorted()
            && u64::from(self.sides[3]) + self.jumps.len() as u64 <= portals
            && self.matrix.len() as u64 == portals * portals
            && slots < 1 << 28
            && self.component_count <= LAST_COMPONENT + 1
            && (self.component_count > 0 || portals == 0);
        let slots_fit = self.upper.is_sorted()
            && self.portals.iter().all(|&[slot, lane]| {
                is_slot(slot) && (u64::from(lane) + 1) * slots <= 2 * self.directions.len() as u64
            })
            && self.jumps.iter().all(|jump| {
                is_slot(jump.0) && jump.1.iter().all(|it| it.unsigned_abs() <= 1 << 16)
            })
            && self.odd_edges.iter().all(|edge| is_slot(edge[1]))
            && self
                .components
                .iter()
                .all(|&component| component < self.component_count || component == NO_COMPONENT);
        let costs_fit = self.shift <= 55
            && self
                .matrix
                .iter()
                .all(|&weight| weight != 1 && u64::from(weight) <= (1 << 62) >> self.shift)
            && self.jumps.iter().all(|jump| (1..1 << 62).contains(&jump.3))
            && self.price_range.is_sorted()
            && self.price_range[1] <= 1 << 41;
        ensure(counts_fit && slots_fit && costs_fit, DAMAGED)?;
        Ok(Arc::new(Table {
            hash: self.hash,
            slots: TileSlots { upper: self.upper },
            portals: self
                .portals
                .into_iter()
                .map(|[slot, lane]| Portal { slot, lane })
                .collect(),
            sides: self.sides,
            jumps: self
                .jumps
                .into_iter()
                .map(|(from, cell, rank, cost)| Jump {
                    from,
                    to: Address {
                        cell: cell.into(),
                        rank,
                    },
                    cost,
                })
                .collect(),
            matrix: self
                .matrix
                .into_iter()
                .map(|weight| weight.wrapping_sub(1))
                .collect(),
            shift: self.shift,
            directions: self.directions,
            two_way_directions: self.two_way_directions,
            odd_edges: self.odd_edges,
            prices: self.prices,
            price_range: self.price_range,
            components: self.components,
            component_count: self.component_count,
            is_two_way: self.is_two_way,
            least_costs: self.least_costs,
        }))
    }
}

impl HierarchyWire {
    fn hash(&self) -> u64 {
        let bytes = |value: &TableWire| postcard::to_allocvec(value).unwrap_or_default();
        let tables = self
            .tables
            .iter()
            .fold(0, |hash, table| xxh3_64_with_seed(&bytes(table), hash));
        let numbers = self
            .size
            .into_iter()
            .chain(self.origin.map(f32::to_bits))
            .chain([self.cell_size.to_bits()])
            .chain(self.tiles.iter().copied());
        mix_all(
            numbers
                .map(u64::from)
                .chain(self.stamps.iter().flatten().copied())
                .chain([tables, self.traveller.hash()]),
        )
    }
}

impl Stored for RouteHierarchy {
    type Wire = HierarchyWire;

    fn to_wire(&self) -> HierarchyWire {
        let (mut places, mut tables) = (BTreeMap::new(), Vec::new());
        let place = |table: &Arc<Table>| {
            *places.entry(table.hash).or_insert_with(|| {
                tables.push(TableWire::of(table));
                tables.len() as u32 - 1
            })
        };
        let tiles = self.tables.iter().map(place).collect();
        let stamps = core::array::from_fn(|level| {
            (0..Seen::squares(&self.tiling, level as u32).area())
                .map(|place| self.seen.0[level].get(place))
                .collect()
        });
        let (size, origin, cell_size) = (
            self.cells.size().into(),
            self.cells.origin().into(),
            self.cells.cell_size(),
        );
        let wire = HierarchyWire {
            size,
            origin,
            cell_size,
            traveller: self.traveller,
            tables,
            tiles,
            stamps,
            id: 0,
        };
        HierarchyWire {
            id: wire.hash(),
            ..wire
        }
    }

    fn from_wire(wire: HierarchyWire) -> Result<Self, NavError> {
        let cells = CellGrid::new(wire.size, wire.origin, wire.cell_size);
        ensure(
            wire.id == wire.hash() && wire.tiles.len() == cells.tiling().count(),
            DAMAGED,
        )?;
        let mut hierarchy = Self::empty(cells, wire.traveller)?;
        let (tiling, tables) = (
            hierarchy.tiling,
            wire.tables
                .into_iter()
                .map(TableWire::checked)
                .collect::<Result<Vec<_>, _>>()?,
        );
        for (tile, &place) in wire.tiles.iter().enumerate() {
            let table = tables
                .get(place as usize)
                .ok_or(NavError::Damaged { reason: DAMAGED })?;
            let leads_somewhere = |side: usize| {
                table.side(side).is_empty()
                    || tiling.all().contains(tiling.tile(tile) + OFFSETS[2 * side])
            };
            ensure((0..4).all(leads_somewhere), DAMAGED)?;
            hierarchy.tables[tile] = Arc::clone(table);
        }
        hierarchy.seen = Seen(wire.stamps.map(|stamps| Paged::of(0, stamps)));
        hierarchy.find_least_steps();
        hierarchy.list_arrivals(0..tiling.count());
        hierarchy.list_shortcuts();
        hierarchy.join_regions(
            &Vec::from_iter(0..tiling.count()),
            &mut Components::default(),
        );
        hierarchy.regions.shrink();
        hierarchy.update_id();
        Ok(hierarchy)
    }
}
