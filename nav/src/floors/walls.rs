//! Finds the walls round a floor, on its own storey.

use core::cell::Cell;

use glam::{IVec2, Vec2};

use super::floor_grid::FloorGrid;
use super::store::{FloorRef, Store};
use super::tile::NEAR_WALL;
use crate::surface::ground::HALF_DIAGONAL;
use crate::surface::obstacle::Footprint;
use crate::surface::segment::Wall;
use crate::tiles::direction::{self, OFFSETS, in_mask};
use crate::tiles::rect::Rect;
use crate::tiles::tiling::{SIDE, place_in_tile};

/// The room that a body has at a floor.
#[derive(Clone, Copy)]
pub(super) struct Room {
    /// To the nearest wall, in cells, up to the reach that was asked for.
    pub clearance: f32,
    /// If it fits: the directions in which it gets halfway to the next cell, as bits.
    pub free: Option<u8>,
}

impl FloorGrid {
    /// Measures the room of a body that stays `gap` cells from walls. The `reach` must be at least
    /// half a diagonal more.
    pub(super) fn room(&self, floor: FloorRef<'_>, gap: f32, reach: f32) -> Room {
        if floor.has(NEAR_WALL) || self.is_under_obstacle(floor, Vec2::ZERO) {
            return Room {
                clearance: 0.0,
                free: None,
            };
        }
        let (mut clearance, mut free) = (reach, u8::MAX);
        let matters = Cell::new(reach);
        self.find_walls_within(floor, &matters, |wall| {
            let distance = wall.distance(Vec2::ZERO);
            clearance = if distance < clearance {
                distance
            } else {
                clearance
            };
            if clearance < gap || clearance >= gap + HALF_DIAGONAL {
                matters.set(clearance.clamp(0.0, reach));
            } else {
                matters.set(gap + HALF_DIAGONAL);
            }
            if distance < gap + HALF_DIAGONAL && clearance >= gap {
                let toward = -wall.away(Vec2::ZERO);
                // A body that does not near a wall at first never does.
                for direction in in_mask(free).filter(|&it| OFFSETS[it].as_vec2().dot(toward) > 0.0)
                {
                    free &= !(u8::from(wall.is_within(
                        gap,
                        Vec2::ZERO,
                        OFFSETS[direction].as_vec2() / 2.0,
                    )) << direction);
                }
            }
        });
        Room {
            clearance,
            free: (clearance >= gap).then_some(free),
        }
    }

    /// A distance that no wall is nearer than, in cells.
    #[inline(always)]
    pub(super) fn least_clearance(&self, floor: FloorRef<'_>) -> f32 {
        f32::from(floor.record().clearance) * (self.store.max_clearance / 255.01)
    }

    /// Visits at least the walls and obstacles within `reach` cells, as seen from the floor's centre.
    pub(super) fn find_walls(&self, floor: FloorRef<'_>, reach: f32, visit: impl FnMut(Wall)) {
        self.find_walls_within(floor, &Cell::new(reach), visit);
    }

    /// The same, but `visit` can shorten the reach.
    fn find_walls_within(
        &self,
        floor: FloorRef<'_>,
        matters: &Cell<f32>,
        mut visit: impl FnMut(Wall),
    ) {
        let (store, own, reach) = (&self.store, floor.node.cell, matters.get());
        let (tiling, all) = (&store.layout.tiling, store.layout.all());
        // A wall lies within a cell of the floor that found it, or else beyond that floor's drop.
        let near = Rect::of(own).grown(reach as i32 + 1);
        let mut outline = |cells: Rect| {
            let [min, max] = [
                (cells.min - own).as_vec2() - 0.5,
                (cells.max - own).as_vec2() + 0.5,
            ];
            let keep = Vec2::splat(reach + 1.0);
            let [min, max] = [min, max].map(|corner| corner.clamp(-keep, keep));
            visit_outline(
                [min, Vec2::new(max.x, min.y), max, Vec2::new(min.x, max.y)],
                0.0,
                &mut visit,
            );
        };
        if store.settings.edge_is_wall && near.intersection(all) != near {
            outline(all);
        }
        let touched = tiling.touched_by(near);
        touched
            .clone()
            .filter(|&tile| !store.tiles[tile].is_loaded)
            .for_each(|tile| outline(tiling.cells(tile)));

        for number in touched.filter(|&tile| !store.tiles[tile].walls.is_empty()) {
            let (tile, cells) = (
                &*store.tiles[number],
                tiling.cells(number).intersection(near),
            );
            let columns =
                (u32::MAX >> (SIDE - 1 - (cells.max.x - cells.min.x))) << (cells.min.x % SIDE);
            // The nearest rows come first, since they shorten the reach most.
            let middle = own.y.clamp(cells.min.y, cells.max.y);
            for y in (middle..cells.max.y + 1).chain((cells.min.y..middle).rev()) {
                if tile.wall_cells[(y % SIDE) as usize] & columns == 0 {
                    continue;
                }
                let [first, last] =
                    [cells.min, cells.max].map(|corner| place_in_tile(corner.with_y(y)));
                // The last owner that was looked for, and whether it is on this storey.
                let mut known = None;
                for stored in tile.walls_in(first, last) {
                    let cell =
                        IVec2::new(cells.min.x + (usize::from(stored.place) - first) as i32, y);
                    let (wall, owner) =
                        (stored.seen_from(own - cell), (stored.place, stored.layer));
                    if wall.away(Vec2::ZERO).length_squared() < matters.get() * matters.get() {
                        let is_ours = match known {
                            Some((last, is_ours)) if last == owner => is_ours,
                            _ => store
                                .walk_to(floor, cell)
                                .is_some_and(|found| found.node.layer == stored.layer),
                        };
                        known = Some((owner, is_ours));
                        if is_ours {
                            visit(wall);
                        }
                    }
                }
            }
        }
        self.obstacle_walls(own, floor.y(), reach, visit);
    }

    /// Visits the outlines of the obstacles within `reach` that meet a body with its feet at `y`.
    pub(super) fn obstacle_walls(
        &self,
        cell: IVec2,
        y: f32,
        reach: f32,
        mut visit: impl FnMut(Wall),
    ) {
        for footprint in self.obstacles_near(Rect::of(cell).grown(reach as i32 + 1), y) {
            if let Some((corners, radius)) = footprint.near(cell, reach) {
                visit_outline(corners, radius, &mut visit);
            }
        }
    }

    pub(super) fn is_under_obstacle(&self, floor: FloorRef<'_>, offset: Vec2) -> bool {
        let cell = floor.node.cell;
        !self.obstacles.is_unused()
            && self
                .obstacles_near(Rect::of(cell), floor.y())
                .any(|it| it.contains(cell, offset))
    }

    fn obstacles_near(&self, cells: Rect, y: f32) -> impl Iterator<Item = Footprint> {
        let (layout, head) = (&self.store.layout, y + self.store.settings.walker.height());
        let cells = if self.obstacles.is_unused() {
            Rect::EMPTY
        } else {
            cells
        };
        let listed = layout
            .tiling
            .touched_by(cells)
            .flat_map(|tile| self.stamped.of(tile));
        let obstacles = listed.filter_map(|&index| Some(self.obstacles.at(index)?.1));
        obstacles
            .filter(move |obstacle| obstacle.meets_heights(y, head))
            .map(|obstacle| obstacle.on(layout))
    }
}

impl Store {
    /// The floor of `cell` that a walker with no width comes to without turning back. That is how a
    /// storey is told from the one above it.
    #[inline]
    pub fn walk_to<'a>(&'a self, mut floor: FloorRef<'a>, cell: IVec2) -> Option<FloorRef<'a>> {
        while floor.node.cell != cell {
            let left = cell - floor.node.cell;
            let (x, z) = (left.signum().with_y(0), left.signum().with_x(0));
            let (size, diagonal) = (left.abs(), x + z);
            let [major, minor] = if size.x >= size.y { [x, z] } else { [z, x] };
            let is_slanted = 2 * size.min_element() > size.max_element();
            let ways = if is_slanted {
                [diagonal, major, minor]
            } else {
                [major, diagonal, minor]
            };
            floor = ways
                .into_iter()
                .find_map(|way| self.joined(floor, direction::of_offset(way)?))?;
        }
        Some(floor)
    }
}

fn visit_outline(corners: [Vec2; 4], thickness: f32, visit: &mut impl FnMut(Wall)) {
    for side in 0..4 {
        visit(Wall {
            start: corners[side],
            end: corners[(side + 1) % 4],
            thickness,
        });
    }
}
