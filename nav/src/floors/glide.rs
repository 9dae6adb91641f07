//! A straight walk that comes near no wall, which is most of what a crowd asks for.

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use super::floor_grid::FloorGrid;
use super::node::FloorNode;
use super::store::{FloorRef, Store};
use super::tile::{SEALED, SHIFTED, SLOPED};
use crate::Tags;
use crate::surface::ground::{Body, HALF_DIAGONAL};
use crate::tiles::direction::{OFFSETS, turn};
use crate::tiles::tiling::{SIDE, place_in_tile};

impl FloorGrid {
    /// Where a walk ends and the dearest ground on it, if the clearances show that nothing is in its way.
    /// Otherwise the walls must be looked at.
    #[inline]
    pub(super) fn glide_over(&self, body: &Body<'_>, from: Vec3, to: Vec2) -> Option<(Vec3, f32)> {
        let (store, layout, traveller) = (&self.store, &self.store.layout, body.traveller);
        let in_cells = |point: Vec2| (point - layout.origin.xz()) / layout.cell_size;
        let (start, end) = (in_cells(from.xz()), in_cells(to));
        let is_on_grid =
            |at: Vec2| at.cmpge(Vec2::ZERO).all() && at.cmplt(layout.size.as_vec2()).all();
        // A wide body keeps its whole disc off what it avoids, which no clearance tells.
        let minds_tags = traveller.avoid != Tags::NONE && self.tagged_tiles > 0;
        if !(is_on_grid(start) && is_on_grid(end)) || minds_tags {
            return None;
        }
        let (cell, last) = (start.as_ivec2(), end.as_ivec2());
        let mut floor = self.floor_in(cell, from.y)?;
        let (needed, mut cost) = (body.radius + HALF_DIAGONAL, 1.0);
        let (way, mut left) = (end - start, (last - cell).abs());
        let directions = [
            if way.x < 0.0 { 4 } else { 0 },
            if way.y < 0.0 { 6 } else { 2 },
        ];
        // The sign of `lead` tells which border of its cell the line meets first.
        let borders = Vec2::select(
            way.cmplt(Vec2::ZERO),
            start - cell.as_vec2(),
            cell.as_vec2() + 1.0 - start,
        );
        let (span, mut lead) = (way.abs(), borders.x * way.y.abs() - borders.y * way.x.abs());
        loop {
            if self.least_clearance(floor) < needed || floor.has(SEALED) {
                return None;
            }
            let kind = floor.kind();
            let here = kind.cost
                * if kind.tags == Tags::NONE {
                    1.0
                } else {
                    traveller.weight(kind.tags)
                };
            cost = if here > cost { here } else { cost };
            if left == IVec2::ZERO {
                break;
            }
            if left.y == 0 || (left.x > 0 && lead <= 0.0) {
                (floor, left.x, lead) = (
                    store.beside(floor, directions[0])?,
                    left.x - 1,
                    lead + span.y,
                );
            } else {
                (floor, left.y, lead) = (
                    store.beside(floor, directions[1])?,
                    left.y - 1,
                    lead - span.x,
                );
            }
        }
        let y = store.height(floor, end - last.as_vec2() - 0.5);
        Some((Vec3::new(to.x, y, to.y), cost))
    }

    /// The floor of a cell that feet at height `y` stand on.
    #[inline(always)]
    pub(super) fn floor_in(&self, cell: IVec2, y: f32) -> Option<FloorRef<'_>> {
        let (store, walker) = (&self.store, self.store.settings.walker);
        let on_slope =
            walker.max_step() + store.layout.cell_size * store.max_gradient.clamp(0.0, 4.0);
        let mut best = (
            if walker.height() > on_slope {
                walker.height()
            } else {
                on_slope
            },
            None,
        );
        for floor in store.column(cell) {
            if (floor.y() - y).abs() < best.0 {
                best = ((floor.y() - y).abs(), Some(floor));
            }
        }
        best.1
    }
}

impl Store {
    /// [`Self::joined`], sped up for a neighbour on the same layer of the same tile.
    #[inline(always)]
    fn beside<'a>(&'a self, from: FloorRef<'a>, direction: usize) -> Option<FloorRef<'a>> {
        let (cell, record) = (from.node.cell + OFFSETS[direction & 7], from.record());
        let moved = cell ^ from.node.cell;
        if record.flags & SHIFTED != 0 || (moved.x | moved.y) & !(SIDE - 1) != 0 {
            return self.joined(from, direction);
        }
        (record.joins >> direction & 1 == 1).then(|| {
            let column = from.tile.column(place_in_tile(cell));
            FloorRef {
                node: FloorNode {
                    cell,
                    layer: from.node.layer,
                    floors: column.len() as u8,
                },
                tile: from.tile,
                index: column.start + usize::from(from.node.layer),
            }
        })
    }

    /// The height of the ground at `offset` cells from a floor's centre.
    #[inline]
    pub fn height(&self, floor: FloorRef<'_>, offset: Vec2) -> f32 {
        let (x, z) = (
            if offset.x < 0.0 { 4 } else { 0 },
            if offset.y < 0.0 { 6 } else { 2 },
        );
        let ((along_x, beside), (along_z, _), y) = (
            self.height_beside(floor, x),
            self.height_beside(floor, z),
            floor.y(),
        );
        if along_x == y && along_z == y {
            return y;
        }
        // How much more it rises along Z beside the floor than at it.
        let twist = beside.map_or(0.0, |beside| {
            self.height_beside(beside, z).0 - beside.y() - (along_z - y)
        });
        let share = offset.abs();
        y + (along_x - y) * share.x + (along_z - y + twist * share.x) * share.y
    }

    /// The height that the ground round a floor has at the centre of its neighbour.
    #[inline(always)]
    fn height_beside<'a>(
        &'a self,
        floor: FloorRef<'a>,
        direction: usize,
    ) -> (f32, Option<FloorRef<'a>>) {
        match self.beside(floor, direction) {
            Some(next) if floor.has(SLOPED) || next.has(SLOPED) => (next.y(), Some(next)),
            None if floor.has(SLOPED) => {
                let behind = self
                    .joined(floor, turn(direction, 4))
                    .map_or(floor.y(), |it| it.y());
                (2.0 * floor.y() - behind, None)
            }
            next => (floor.y(), next),
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::store::mix::mix;
    use crate::{Floor, FloorGrid, FloorSource, Obstacle};
    use glam::{Vec2, Vec3, Vec3Swizzles};

    /// Waves with a dear strip, a pit, and a deck over a part of them.
    struct Yard;

    impl FloorSource for Yard {
        fn floors(&self, x: f32, z: f32, mut visit: impl FnMut(Floor)) {
            let (sin, cos) = libm::sincosf(x / 2.0);
            if Vec2::new(x, z).distance(Vec2::splat(8.0)) > 2.0 {
                visit(
                    Floor::new(sin)
                        .with_normal([-cos / 2.0, 1.0, 0.0])
                        .with_cost(if z > 20.0 { 3.0 } else { 1.0 }),
                );
            }
            if x > 14.0 {
                visit(Floor::new(4.0));
            }
        }
    }

    #[test]
    fn a_glide_ends_where_a_trace_does() {
        let mut grid = FloorGrid::builder([0.0; 2], [24.0; 2])
            .cell_size(0.5)
            .bake(&Yard)
            .unwrap();
        grid.stamp(Obstacle::circle([18.0, 6.0], 0.7)).unwrap();
        let (walk, mut glides) = (grid.walk(), 0);
        for seed in 0..4000 {
            let [x, y, z, a, b] =
                [0, 1, 2, 3, 4].map(|it| (mix(5 * seed + it) >> 40) as f32 / (1 << 24) as f32);
            let from = Vec3::new(24.0 * x, 4.0 * y, 24.0 * z);
            let to = from + Vec3::new(a - 0.5, 0.0, b - 0.5) * [0.3, 20.0][seed as usize % 2];
            if let Some((point, cost)) = grid.glide_over(&walk.body(), from, to.xz()) {
                let end = walk.cast_past_walls(from, to).unwrap();
                assert!(
                    end.normal.is_none() && end.cost == cost && end.point.distance(point) < 1e-3,
                    "{seed}"
                );
                glides += 1;
            }
        }
        assert!(glides > 1000, "{glides}");
    }
}
