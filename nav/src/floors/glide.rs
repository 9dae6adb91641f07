//! A straight walk that comes near no wall, which is most of what a crowd asks for.

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use super::floor_grid::FloorGrid;
use super::node::FloorNode;
use super::store::{FloorRef, Store};
use super::tile::{Kind, Lie, NEAR_WALL, SHIFTED, SLOPED, Tile};
use crate::surface::ground::HALF_DIAGONAL;
use crate::tags::Tags;
use crate::tiles::direction::{OFFSETS, turn};
use crate::tiles::tiling::{SIDE, place_in_tile};
use crate::traveller::Traveller;

impl FloorGrid {
    /// Where a walk ends and the dearest ground on it, if the clearances show that nothing is in its way.
    /// Otherwise the walls must be looked at.
    #[inline(always)]
    pub(super) fn glide_over(
        &self,
        traveller: &Traveller,
        from: Vec3,
        to: Vec2,
    ) -> Option<(Vec3, f32)> {
        let (store, layout) = (&self.store, &self.store.layout);
        let in_cells = |point: Vec2| (point - layout.origin.xz()) / layout.cell_size;
        let (start, end) = (in_cells(from.xz()), in_cells(to));
        let (cell, last) = (whole_cells(start), whole_cells(end));
        let is_on_grid = |cell: IVec2| cell.as_uvec2().cmplt(layout.size).all();
        // A wide body keeps its whole disc off what it avoids, which no clearance tells.
        let minds_tags = traveller.avoid != Tags::NONE && self.tagged_tiles > 0;
        if !(is_on_grid(cell) && is_on_grid(last)) || minds_tags {
            return None;
        }
        let (y, cost) = match store.open_tiles([cell, last]) {
            Some([first, tile]) => {
                let ground = match first.lie {
                    Lie::Level(y) => y,
                    _ => first.heights[place_in_tile(cell)],
                };
                Some(()).filter(|()| store.is_on_storey(ground, from.y))?;
                (
                    store.open_height(tile, last, end - last.as_vec2() - 0.5),
                    dearer(1.0, traveller, *tile.palette.first()?),
                )
            }
            None => self.glide_by_cells(traveller, from.y, start, end)?,
        };
        Some((Vec3::new(to.x, y, to.y), cost))
    }

    /// The same from feet at height `y`, between two points that are measured in cells.
    #[inline(never)]
    fn glide_by_cells(
        &self,
        traveller: &Traveller,
        y: f32,
        start: Vec2,
        end: Vec2,
    ) -> Option<(f32, f32)> {
        let (store, cell, last) = (&self.store, whole_cells(start), whole_cells(end));
        let mut floor = self.floor_in(cell, y)?;
        let (needed, mut cost) = (self.body(traveller).radius + HALF_DIAGONAL, 1.0);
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
            if self.least_clearance(floor) < needed || floor.has(NEAR_WALL) {
                return None;
            }
            cost = dearer(cost, traveller, floor.kind());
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
        Some((store.height(floor, end - last.as_vec2() - 0.5), cost))
    }

    /// The floor of a cell that feet at height `y` stand on.
    #[inline(always)]
    pub(super) fn floor_in(&self, cell: IVec2, y: f32) -> Option<FloorRef<'_>> {
        let (store, mut best) = (&self.store, (self.store.storey_reach(), None));
        for floor in store.column(cell) {
            if (floor.y() - y).abs() < best.0 {
                best = ((floor.y() - y).abs(), Some(floor));
            }
        }
        best.1
    }
}

/// The greater of `cost` and what a kind of floor costs a traveller.
#[inline(always)]
fn dearer(cost: f32, traveller: &Traveller, kind: Kind) -> f32 {
    let here = match kind.tags {
        Tags::NONE => kind.cost,
        tags => kind.cost * traveller.weight(tags),
    };
    if here > cost { here } else { cost }
}

/// The cell of a point. Adding 2²³ leaves a float's whole part in its low bits, which is faster than a
/// cast. NaN, and whatever is negative or too large for that, gives a cell that is on no grid.
#[inline(always)]
fn whole_cells(at: Vec2) -> IVec2 {
    const SHIFT: f32 = (1 << 23) as f32;
    let whole = |it: f32| {
        let rounded = it + SHIFT;
        rounded
            .to_bits()
            .wrapping_sub(SHIFT.to_bits() + u32::from(rounded - SHIFT > it)) as i32
    };
    IVec2::new(whole(at.x), whole(at.y))
}

impl Store {
    /// How far above or below a floor feet may be, and still stand on it.
    #[inline(always)]
    fn storey_reach(&self) -> f32 {
        let walker = &self.settings.walker;
        let on_slope =
            walker.max_step() + self.layout.cell_size * self.max_gradient.clamp(0.0, 4.0);
        if walker.height() > on_slope {
            walker.height()
        } else {
            on_slope
        }
    }

    #[inline(always)]
    fn is_on_storey(&self, ground: f32, feet: f32) -> bool {
        ground == feet || (ground - feet).abs() < self.storey_reach()
    }

    /// The tiles of two cells, if they and any that lie between them are open and of one kind.
    #[inline(always)]
    fn open_tiles(&self, [a, b]: [IVec2; 2]) -> Option<[&Tile; 2]> {
        let tile = |cell| &*self.tiles[self.layout.tiling.index_of(cell)];
        let (first, moved) = (Some(tile(a)).filter(|it| it.lie != Lie::Broken)?, a ^ b);
        if (moved.x | moved.y) < SIDE {
            return Some([first; 2]);
        }
        self.open_tiles_apart(first, a, b)
    }

    #[inline(never)]
    fn open_tiles_apart<'a>(
        &'a self,
        first: &'a Tile,
        a: IVec2,
        b: IVec2,
    ) -> Option<[&'a Tile; 2]> {
        let tile = |cell| &*self.tiles[self.layout.tiling.index_of(cell)];
        let is_alike = |cell| tile(cell).lie != Lie::Broken && tile(cell).palette == first.palette;
        ((a - b).abs().max_element() <= SIDE
            && [b, a.with_x(b.x), b.with_x(a.x)].into_iter().all(is_alike))
        .then(|| [first, tile(b)])
    }

    /// [`Self::height`] in a tile that is open.
    #[inline(always)]
    fn open_height(&self, tile: &Tile, cell: IVec2, offset: Vec2) -> f32 {
        let side = IVec2::ONE - 2 * IVec2::from(offset.cmplt(Vec2::ZERO));
        let (moved, index) = ((cell + side) ^ cell, place_in_tile(cell));
        let is_inside = (moved.x | moved.y) & !(SIDE - 1) == 0;
        let is_level =
            |by: IVec2| self.tiles[self.layout.tiling.index_of(cell + by)].lie == tile.lie;
        match tile.lie {
            Lie::Level(y) if is_inside || is_level(side.with_y(0)) && is_level(side.with_x(0)) => y,
            Lie::Rolling if is_inside => {
                let at = |by: i32| tile.heights[index.wrapping_add_signed(by as isize)];
                let (y, along_x, along_z) = (at(0), at(side.x), at(side.y * SIDE));
                if along_x == y && along_z == y {
                    return y;
                }
                let twist = at(side.x + side.y * SIDE) - along_x - (along_z - y);
                blend(y, [along_x, along_z], twist, offset)
            }
            _ => self.height(
                FloorRef {
                    node: FloorNode {
                        cell,
                        layer: 0,
                        floors: 1,
                    },
                    tile,
                    index,
                },
                offset,
            ),
        }
    }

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
        blend(y, [along_x, along_z], twist, offset)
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

/// The height at `offset` from a centre at `y`, given those of the next centres along X and Z.
#[inline(always)]
fn blend(y: f32, [along_x, along_z]: [f32; 2], twist: f32, offset: Vec2) -> f32 {
    let share = offset.abs();
    y + (along_x - y) * share.x + (along_z - y + twist * share.x) * share.y
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::floors::source::{Floor, FloorSource};
    use crate::store::mix::mix;
    use crate::surface::obstacle::Obstacle;

    /// Waves with a dear strip, a pit, and a deck over a part of them. Beyond those lies open ground, on
    /// which the waves end in a plain.
    struct Yard;

    impl FloorSource for Yard {
        fn floors(&self, x: f32, z: f32, mut visit: impl FnMut(Floor)) {
            let (sin, cos) = if x < 72.0 {
                libm::sincosf(x / 2.0)
            } else {
                (libm::sinf(36.0), 0.0)
            };
            if Vec2::new(x, z).distance(Vec2::splat(8.0)) > 2.0 {
                visit(
                    Floor::new(sin)
                        .with_normal([-cos / 2.0, 1.0, 0.0])
                        .with_cost(if (20.0..48.0).contains(&z) { 3.0 } else { 1.0 }),
                );
            }
            if x > 14.0 && x < 24.0 && z < 24.0 {
                visit(Floor::new(4.0));
            }
        }
    }

    #[test]
    fn a_glide_ends_where_a_trace_does() {
        let mut grid = FloorGrid::builder([0.0; 2], [128.0; 2])
            .cell_size(0.5)
            .bake(&Yard)
            .unwrap();
        grid.stamp(Obstacle::circle([18.0, 6.0], 0.7)).unwrap();
        let (walk, mut glides) = (grid.walk(), 0);
        for seed in 0..12_000 {
            let [x, y, z, a, b] =
                [0, 1, 2, 3, 4].map(|it| (mix(5 * seed + it) >> 40) as f32 / (1 << 24) as f32);
            let side = [24.0, 128.0, 128.0][seed as usize % 3];
            let from = Vec3::new(side * x, 4.0 * y, side * z);
            let to = from + Vec3::new(a - 0.5, 0.0, b - 0.5) * [0.3, 20.0][seed as usize % 2];
            if let Some((point, cost)) = grid.glide_over(walk.body().traveller, from, to.xz()) {
                let end = walk.cast_past_walls(from, to).unwrap();
                assert!(
                    end.normal.is_none() && end.cost == cost && end.point.distance(point) < 1e-3,
                    "{seed}"
                );
                glides += 1;
            }
        }
        for far in [
            -0.01,
            -1e7,
            -1e30,
            128.0,
            5e6,
            1e30,
            f32::INFINITY,
            f32::NAN,
        ] {
            let (from, traveller) = (Vec3::new(100.0, -1.0, 100.0), walk.body().traveller);
            assert!(
                grid.glide_over(traveller, from, Vec2::new(far, 100.0))
                    .is_none()
            );
            assert!(
                grid.glide_over(traveller, from.with_z(far), from.xz())
                    .is_none()
            );
        }
        assert!(glides > 3000, "{glides}");
        let has = |lie| grid.store.tiles.iter().any(|tile| tile.lie == lie);
        assert!(
            [
                Lie::Broken,
                Lie::Open,
                Lie::Rolling,
                Lie::Level(libm::sinf(36.0))
            ]
            .into_iter()
            .all(has)
        );
    }
}
