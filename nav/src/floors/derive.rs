//! Works out what follows from the baked floors and the obstacles, round a change.

use alloc::sync::Arc;

use glam::IVec2;

use super::floor_grid::FloorGrid;
use super::store::{FloorRef, Store};
use super::tile::{DROPPED_ON, DROPS, OPEN, Record};
use crate::tiles::direction::{OFFSETS, in_mask, is_diagonal, turn};
use crate::tiles::rect::Rect;
use crate::tiles::tiling::{SIDE, place_in_tile};
use crate::traveller::Traveller;

impl FloorGrid {
    /// Catches up with other floors in these cells.
    pub(super) fn derive(&mut self, changes: impl IntoIterator<Item = Rect> + Clone) {
        let (tiling, mut tiles) = (
            self.store.layout.tiling,
            core::mem::take(&mut self.work.0.tiles),
        );
        for cells in changes.clone() {
            self.update(cells.grown(1), |grid, floor| grid.store.with_joins(floor));
        }
        for cells in changes {
            tiles.extend(tiling.touched_by(self.measure(cells.grown(1))));
        }
        self.finish_edit(tiles.drain(..));
        self.work.0.tiles = tiles;
    }

    /// Catches up with other walls or obstacles in these cells. Returns the cells whose tiles must
    /// then go through [`Self::finish_edit`].
    pub(super) fn measure(&mut self, cells: Rect) -> Rect {
        let (most, cells) = (
            self.store.max_clearance,
            cells.grown(self.store.influence()),
        );
        let gap = self.body(&Traveller::new()).least_gap();
        self.update(cells, |grid, floor| {
            let (room, record) = (grid.room(floor, gap, most), floor.record());
            Record {
                free: room.free.unwrap_or(0),
                clearance: (room.clearance / most * 255.0) as u8,
                flags: record.flags & !OPEN | if room.free.is_some() { OPEN } else { 0 },
                ..record
            }
        });
        self.update(cells.grown(1), |grid, floor| {
            let (record, mut steps) = (floor.record(), 0);
            for direction in in_mask(record.joins & record.free) {
                let free = grid
                    .store
                    .reached(floor, direction)
                    .map_or(0, |next| next.record().free);
                steps |= (free >> turn(direction, 4) & 1) << direction;
            }
            Record { steps, ..record }
        });
        // A drop is checked against walls all along its way.
        cells.grown(self.store.drop_span(self.store.settings.walker.radius()))
    }

    /// Replaces each record of these cells. A tile that stays the same stays shared.
    fn update(&mut self, cells: Rect, new: impl Fn(&Self, FloorRef<'_>) -> Record) {
        let (tiling, mut changes) = (
            self.store.layout.tiling,
            core::mem::take(&mut self.work.0.records),
        );
        for tile in tiling.touched_by(cells) {
            tiling
                .cells(tile)
                .intersection(cells)
                .cells()
                .for_each(|cell| {
                    for floor in self.store.column(cell) {
                        let record = new(self, floor);
                        if record != floor.record() {
                            changes.push((floor.index, record));
                        }
                    }
                });
            if !changes.is_empty() {
                let records = &mut Arc::make_mut(&mut self.store.tiles[tile]).records;
                changes
                    .drain(..)
                    .for_each(|(index, record)| records[index] = record);
            }
        }
        self.work.0.records = changes;
    }
}

impl Store {
    fn with_joins(&self, floor: FloorRef<'_>) -> Record {
        let (record, inside) = (floor.record(), floor.node.cell & (SIDE - 1));
        let is_inside =
            inside.cmpgt(IVec2::ZERO).all() && inside.cmplt(IVec2::splat(SIDE - 1)).all();
        let (joins, flags) = if is_inside && !floor.tile.has_shifted_floors() {
            joins_on_one_layer(floor)
        } else {
            self.joins(floor)
        };
        debug_assert_eq!((joins, flags), self.joins(floor));
        Record {
            joins,
            flags: record.flags & !(DROPS | DROPPED_ON) | flags,
            ..record
        }
    }

    /// The directions in which a floor and its neighbour reach each other, and the flags of its drops.
    fn joins(&self, floor: FloorRef<'_>) -> (u8, u8) {
        let (mut joins, mut flags) = (0, 0);
        for (direction, offset) in OFFSETS.into_iter().enumerate() {
            let reached = floor.reached_layer(direction);
            for other in self.column(floor.node.cell + offset) {
                let reaches_back =
                    other.reached_layer(turn(direction, 4)) == Some(floor.node.layer);
                match (reached == Some(other.node.layer), reaches_back) {
                    (true, true) => joins |= 1 << direction,
                    (true, false) if !is_diagonal(direction) => flags |= DROPS,
                    (false, true) if !is_diagonal(direction) => flags |= DROPPED_ON,
                    _ => {}
                }
            }
        }
        (joins, flags)
    }
}

/// The same for a floor whose neighbours are all in its tile, where every step keeps to its layer.
#[inline]
fn joins_on_one_layer(floor: FloorRef<'_>) -> (u8, u8) {
    const STRAIGHT: u8 = 0b0101_0101;
    let (tile, mut reach, mut back) = (floor.tile, floor.record().reach, 0);
    for (direction, offset) in OFFSETS.into_iter().enumerate() {
        if let Some(other) = tile
            .column(place_in_tile(floor.node.cell + offset))
            .nth(floor.node.layer.into())
        {
            back |= (tile.records[other].reach >> turn(direction, 4) & 1) << direction;
        } else {
            // The floor that it reached is gone, and its own cell is still to be baked again.
            reach &= !(1 << direction);
        }
    }
    let flag = |directions: u8, flag: u8| if directions & STRAIGHT != 0 { flag } else { 0 };
    (
        reach & back,
        flag(reach & !back, DROPS) | flag(back & !reach, DROPPED_ON),
    )
}
