//! Reads the floors of version 1, with the nodes and steps that they had.
//!
//! That version kept, for each floor and direction, the layer that it reached and how far off a wall
//! was. It closed the floors near those walls, and allowed a diagonal step only between open sides.
//! Both are worked out here as it did, and kept as facts until the cell is baked again.

use alloc::sync::Arc;
use alloc::vec::Vec;

use glam::{IVec2, Vec2};
use serde::{Deserialize, Serialize};

use crate::check::{COORDINATE, FLOOR_COST};
use crate::error::NavError;
use crate::floors::store::Store;
use crate::floors::tile::{Baked, Kind, NEAR_WALL, Record, SAMPLED, SLOPED, Tile, TileWriter};
use crate::save::ensure;
use crate::tiles::direction::{OFFSETS, is_diagonal, turn};
use crate::tiles::layout::Layout;
use crate::tiles::rect::Rect;
use crate::tiles::tiling::SIDE;

const NONE: u8 = u8::MAX;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct FloorWire {
    y: f32,
    slope: [f32; 2],
    headroom: f32,
    cost: f32,
    tags: u32,
    layers: [u8; 8],
    /// After how many 32nds of the way a wall stood within the radius.
    walls: Option<[u8; 8]>,
}

struct Floors<'a> {
    layout: &'a Layout,
    /// Where each cell's floors start, and then where the last one's end.
    first: Vec<usize>,
    all: &'a [FloorWire],
}

/// A cell, and a place in [`Floors::all`].
type Place = (IVec2, usize);

pub(super) fn tiles(
    store: &Store,
    counts: &[u8],
    all: &[FloorWire],
) -> Result<Vec<Arc<Tile>>, NavError> {
    ensure(
        counts
            .iter()
            .all(|&count| usize::from(count) <= store.max_layers()),
        "a column has too many floors",
    )?;
    for floor in all {
        COORDINATE.check_all(
            "a floor's height or slope",
            &[floor.y, floor.slope[0], floor.slope[1]],
        )?;
        FLOOR_COST.check("a floor's cost", floor.cost)?;
        ensure(
            floor.headroom.is_finite(),
            "a floor's headroom is not finite",
        )?;
        let is_near = |&share: &u8| share < 32 || share == NONE;
        ensure(
            floor.walls.iter().flatten().all(is_near),
            "a wall lies beyond the next cell",
        )?;
    }
    let ends = counts.iter().scan(0, |sum, &count| {
        *sum += usize::from(count);
        Some(*sum)
    });
    let floors = Floors {
        layout: &store.layout,
        first: [0].into_iter().chain(ends).collect(),
        all,
    };
    let closed = floors.closed((store.settings.walker.radius() - 1e-3) / store.layout.cell_size);

    let mut writer = TileWriter::default();
    let write = |tile| {
        let corner = store.layout.tiling.cells(tile).min;
        writer.begin();
        for cell in Rect::new(corner, corner + SIDE - 1).cells() {
            floors
                .column(cell)
                .for_each(|place| writer.push(floors.baked(place, &closed), Record::default()));
            writer.end_column();
        }
        writer.finish().map(|()| Arc::new(writer.tile.clone()))
    };
    (0..store.tiles.len()).map(write).collect()
}

impl Floors<'_> {
    fn column(&self, cell: IVec2) -> impl Iterator<Item = Place> {
        let key = self
            .layout
            .contains(cell)
            .then(|| self.layout.key(cell) as usize);
        key.map_or(0..0, |key| self.first[key]..self.first[key + 1])
            .map(move |index| (cell, index))
    }

    fn reached(&self, (cell, index): Place, direction: usize) -> Option<Place> {
        self.column(cell + OFFSETS[direction])
            .nth(self.all[index].layers[direction].into())
    }

    fn joined(&self, from: Place, direction: usize) -> Option<Place> {
        self.reached(from, direction)
            .filter(|&to| self.reached(to, turn(direction, 4)) == Some(from))
    }

    fn baked(&self, place: Place, closed: &[bool]) -> Baked {
        let floor = &self.all[place.1];
        let open = |from, direction| {
            self.joined(from, direction)
                .filter(|to: &Place| !closed[to.1])
        };
        let reaches = |&direction: &usize| match is_diagonal(direction) {
            false => self.reached(place, direction).is_some(),
            true => open(place, direction).is_some_and(|to| {
                [(1, 7), (7, 1)].into_iter().all(|(first, second)| {
                    open(place, turn(direction, first))
                        .is_some_and(|side| self.joined(side, turn(direction, second)) == Some(to))
                })
            }),
        };
        let is_sloped = Vec2::from(floor.slope).length_squared() > 1e-4;
        Baked {
            y: floor.y + 0.0,
            kind: Kind {
                cost: floor.cost,
                tags: floor.tags.into(),
            },
            reach: (0..8)
                .filter(reaches)
                .fold(0, |reach, direction| reach | 1 << direction),
            layers: floor.layers,
            flags: SAMPLED
                | if closed[place.1] { NEAR_WALL } else { 0 }
                | if is_sloped { SLOPED } else { 0 },
        }
    }

    /// A floor that found a wall is closed. So is any within `radius` cells of that wall that is
    /// joined to it by one leg along each axis.
    fn closed(&self, radius: f32) -> Vec<bool> {
        let mut closed = alloc::vec![false; self.all.len()];
        for origin in self.layout.all().cells().flat_map(|cell| self.column(cell)) {
            let walls = OFFSETS
                .into_iter()
                .zip(self.all[origin.1].walls.unwrap_or([NONE; 8]));
            for (offset, share) in walls.filter(|wall| wall.1 != NONE) {
                closed[origin.1] = true;
                let wall = offset.as_vec2() * (f32::from(share) + 1.0) / 32.0;
                let is_near = |place: &Place| {
                    radius > 1.0
                        && (place.0 - origin.0).as_vec2().distance_squared(wall) < radius * radius
                };
                let leg = |from, direction| {
                    core::iter::successors(self.joined(from, direction), move |&at| {
                        self.joined(at, direction)
                    })
                    .take_while(is_near)
                };
                for direction in [0, 2, 4, 6] {
                    for bend in leg(origin, direction) {
                        let onward =
                            leg(bend, turn(direction, 2)).chain(leg(bend, turn(direction, 6)));
                        onward
                            .chain([bend])
                            .for_each(|place| closed[place.1] = true);
                    }
                }
            }
        }
        closed
    }
}
