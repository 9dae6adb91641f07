//! The floors of 32 x 32 cells, at about 14 bytes each.

use alloc::vec::Vec;
use core::ops::Range;

use glam::{IVec2, Vec2};

use crate::check::at_most;
use crate::error::NavError;
use crate::store::mix::{bits, mix, stir};
use crate::surface::segment::Wall;
use crate::tags::Tags;
use crate::tiles::direction::in_mask;
use crate::tiles::tiling::{AREA, SIDE};

const ROW: usize = SIDE as usize;
/// A wall's ends are whole multiples of a cell over this.
pub(super) const WALL_UNITS: f32 = 4096.0;

// A floor's flags. The first four come from the source.
/// Format 1 kept only that it was too near a wall, not where the wall was.
pub(super) const NEAR_WALL: u8 = 1;
/// It is not level.
pub(super) const SLOPED: u8 = 2;
/// It reaches a floor of another layer than its own.
pub(super) const SHIFTED: u8 = 4;
/// Some of the source could only be sampled, so its walls are not exact.
pub(super) const SAMPLED: u8 = 8;
pub(super) const FROM_SOURCE: u8 = NEAR_WALL | SLOPED | SHIFTED | SAMPLED;
/// The baked walker fits. Only then is it a node.
pub(super) const OPEN: u8 = 16;
/// It reaches a floor that does not reach it back.
pub(super) const DROPS: u8 = 32;
/// Such a floor reaches it.
pub(super) const DROPPED_ON: u8 = 64;

/// One floor. The masks have a bit for each direction.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Record {
    /// Where a walker with no width gets to. Walls that the source handed over do not count.
    pub reach: u8,
    /// Those that reach back.
    pub joins: u8,
    /// Where the baked walker gets halfway to, clear of walls.
    pub free: u8,
    /// Its two-way steps.
    pub steps: u8,
    /// The distance to the nearest wall, rounded down, in 255ths of the most that is kept.
    pub clearance: u8,
    pub flags: u8,
    pub component: u16,
}

/// What a floor is made of.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Kind {
    pub cost: f32,
    pub tags: Tags,
}

/// A wall, as seen from the floor that found it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct StoredWall {
    /// The floor's cell in the tile, and its layer.
    pub place: u16,
    pub layer: u8,
    /// The cell whose centre the ends are measured from. It is the floor's own, unless the wall lies
    /// beyond a drop.
    pub cell: [i8; 2],
    pub ends: [[i16; 2]; 2],
}

/// A floor as the source gave it.
#[derive(Clone, Copy)]
pub(super) struct Baked {
    pub y: f32,
    pub kind: Kind,
    pub reach: u8,
    /// The layer that it reaches in each direction of `reach`.
    pub layers: [u8; 8],
    pub flags: u8,
}

/// What can be said of all the floors of a tile at once.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Lie {
    /// Nothing.
    Broken,
    /// Each cell has one floor, of one kind, that is joined to its eight neighbours and far from walls.
    Open,
    /// It is open, and every floor is `SLOPED`.
    Rolling,
    /// It is open and all at this height, and no floor is `SLOPED`.
    Level(f32),
}

/// What a walk over open ground reads comes first, so that it lies together in the cache.
#[derive(Clone)]
#[repr(C)]
pub(super) struct Tile {
    pub is_loaded: bool,
    /// It is found at the end of an edit.
    pub lie: Lie,
    pub heights: Vec<f32>,
    pub palette: Vec<Kind>,
    pub records: Vec<Record>,
    /// Each floor's place in the palette. Empty if that has one entry.
    kinds: Vec<u16>,
    /// Where each row's floors start, and each cell's within its row, with one more for the row's end.
    rows: [u32; ROW],
    cells: [u16; AREA + ROW],
    /// For each floor that is `SHIFTED`, the layers that it reaches.
    layers: Vec<(u32, [u8; 8])>,
    /// Sorted.
    pub walls: Vec<StoredWall>,
    /// For each row, the cells that have walls, as bits.
    pub wall_cells: [u32; ROW],
    /// Where each row's walls start.
    wall_rows: [u32; ROW],
    /// Of all its floors.
    pub tags: Tags,
}

impl Kind {
    pub const PLAIN: Self = Self {
        cost: 1.0,
        tags: Tags::NONE,
    };

    #[inline]
    pub fn bits(self) -> u64 {
        bits(self.cost) << 32 | u64::from(self.tags.bits())
    }
}

impl StoredWall {
    /// All of it, for a hash.
    pub fn words(&self) -> [u64; 2] {
        let ends: [u16; 4] = core::array::from_fn(|i| self.ends[i / 2][i % 2] as u16);
        [
            pack(&[
                self.place,
                self.layer.into(),
                self.cell[0] as u16,
                self.cell[1] as u16,
            ]),
            pack(&ends),
        ]
    }

    /// In cells from a point that is `from` cells from its floor's centre.
    #[inline(always)]
    pub fn seen_from(&self, from: IVec2) -> Wall {
        let cell = (IVec2::from(self.cell.map(i32::from)) - from).as_vec2();
        let [start, end] = self
            .ends
            .map(|end| cell + Vec2::from(end.map(f32::from)) / WALL_UNITS);
        Wall::thin(start, end)
    }
}

impl Default for Tile {
    /// One that is not loaded.
    fn default() -> Self {
        Self {
            is_loaded: false,
            lie: Lie::Broken,
            rows: [0; ROW],
            cells: [0; AREA + ROW],
            heights: Vec::new(),
            records: Vec::new(),
            kinds: Vec::new(),
            palette: Vec::new(),
            layers: Vec::new(),
            walls: Vec::new(),
            wall_cells: [0; ROW],
            wall_rows: [0; ROW],
            tags: Tags::NONE,
        }
    }
}

impl Tile {
    /// The floors of a cell, lowest first.
    #[inline(always)]
    pub fn column(&self, place: usize) -> Range<usize> {
        let (place, row) = (place % AREA, place % AREA / ROW);
        let start = self.rows[row] as usize;
        start + usize::from(self.cells[place + row])
            ..start + usize::from(self.cells[place + row + 1])
    }

    #[inline(always)]
    pub fn kind(&self, index: usize) -> Kind {
        self.palette[self.kinds.get(index).map_or(0, |&kind| kind.into())]
    }

    #[inline(always)]
    pub fn has_shifted_floors(&self) -> bool {
        !self.layers.is_empty()
    }

    /// The layers that a floor reaches.
    #[inline(always)]
    pub fn layers(&self, index: usize, layer: u8) -> [u8; 8] {
        if self.records[index].flags & SHIFTED == 0 {
            return [layer; 8];
        }
        self.layers[self
            .layers
            .partition_point(|entry| (entry.0 as usize) < index)]
        .1
    }

    /// The walls of the cells from one place to another in its row.
    #[inline]
    pub fn walls_in(&self, first: usize, last: usize) -> impl Iterator<Item = &StoredWall> {
        let end = self
            .wall_rows
            .get(first / ROW + 1)
            .map_or(self.walls.len(), |&end| end as usize);
        let row = &self.walls[self.wall_rows[first / ROW] as usize..end];
        row[row.partition_point(|wall| usize::from(wall.place) < first)..]
            .iter()
            .take_while(move |wall| usize::from(wall.place) <= last)
    }

    pub fn baked(&self, index: usize, layer: u8) -> Baked {
        let Record { reach, flags, .. } = self.records[index];
        Baked {
            y: self.heights[index],
            kind: self.kind(index),
            reach,
            layers: self.layers(index, layer),
            flags: flags & FROM_SOURCE,
        }
    }

    pub fn find_lie(&self) -> Lie {
        let is_open = |record: &Record| {
            (
                record.joins,
                record.clearance,
                record.flags & (NEAR_WALL | SHIFTED),
            ) == (u8::MAX, u8::MAX, 0)
        };
        let is_whole = self.records.len() == AREA && self.palette.len() == 1;
        if !(is_whole && self.records.iter().all(is_open) && self.upper_floors() == 0) {
            Lie::Broken
        } else if self.heights.iter().zip(&self.records).all(|(y, record)| {
            y.to_bits() == self.heights[0].to_bits() && record.flags & SLOPED == 0
        }) {
            Lie::Level(self.heights[0])
        } else if self.records.iter().all(|it| it.flags & SLOPED != 0) {
            Lie::Rolling
        } else {
            Lie::Open
        }
    }

    /// Whether any floor has a drop. Most tiles have none, so the loop has no branch.
    pub fn has_drops(&self) -> bool {
        self.records.iter().fold(0, |all, it| all | it.flags) & DROPS != 0
    }

    /// How many floors are not the lowest of their column.
    pub fn upper_floors(&self) -> usize {
        (0..AREA)
            .map(|place| self.column(place).len().saturating_sub(1))
            .sum()
    }

    /// Whether its floors stand at the same places, are of the same kinds and reach the same layers.
    pub fn has_same_floors(&self, other: &Self) -> bool {
        (self.is_loaded, &self.cells, &self.heights)
            == (other.is_loaded, &other.cells, &other.heights)
            && (&self.palette, &self.kinds) == (&other.palette, &other.kinds)
    }

    /// Whether the source said the same of both.
    pub fn is_same_bake(&self, other: &Self) -> bool {
        let source = |record: &Record| (record.reach, record.flags & FROM_SOURCE);
        self.has_same_floors(other)
            && (&self.layers, &self.walls) == (&other.layers, &other.walls)
            && self
                .records
                .iter()
                .map(source)
                .eq(other.records.iter().map(source))
    }

    /// A hash of all that the source said, and of the steps.
    pub fn hash(&self) -> u64 {
        let floors = self.heights.iter().zip(&self.records).map(|(&y, record)| {
            bits(y) << 32
                | u64::from(u32::from_le_bytes([
                    record.reach,
                    record.joins,
                    record.steps,
                    record.flags,
                ]))
        });
        let walls = self.walls.iter().flat_map(StoredWall::words);
        let hash = floors.fold(self.is_loaded.into(), stir);
        let hash = self
            .cells
            .chunks(4)
            .chain(self.kinds.chunks(4))
            .map(pack)
            .fold(hash, stir);
        let rest = self
            .palette
            .iter()
            .map(|kind| kind.bits())
            .chain(self.layers.iter().map(|it| u64::from_le_bytes(it.1)));
        mix(rest.chain(walls).fold(hash, stir))
    }

    /// Becomes a copy of `other`, in its own memory where that is enough.
    pub fn copy(&mut self, other: &Self) {
        fn copy<T: Copy>(to: &mut Vec<T>, from: &[T]) {
            to.clear();
            to.reserve_exact(from.len());
            to.extend_from_slice(from);
        }
        (self.is_loaded, self.rows, self.cells) = (other.is_loaded, other.rows, other.cells);
        (self.wall_cells, self.wall_rows, self.tags) =
            (other.wall_cells, other.wall_rows, other.tags);
        self.lie = other.lie;
        copy(&mut self.heights, &other.heights);
        copy(&mut self.records, &other.records);
        copy(&mut self.kinds, &other.kinds);
        copy(&mut self.palette, &other.palette);
        copy(&mut self.layers, &other.layers);
        copy(&mut self.walls, &other.walls);
    }
}

/// Fills a tile, a cell at a time in their order.
#[derive(Default)]
pub(super) struct TileWriter {
    pub tile: Tile,
    /// The cell that is being written.
    place: usize,
    kinds: Vec<Kind>,
    sorted: Vec<u64>,
}

impl TileWriter {
    pub fn begin(&mut self) {
        self.tile.copy(&Tile {
            is_loaded: true,
            ..Tile::default()
        });
        self.kinds.clear();
        self.place = 0;
    }

    /// Adds a floor on top of the present cell's, with what was derived for it before, if anything.
    #[inline]
    pub fn push(&mut self, floor: Baked, derived: Record) {
        let (layer, tile) = (self.layer(), &mut self.tile);
        let mut layers = [layer; 8];
        if floor.layers != layers {
            in_mask(floor.reach).for_each(|direction| layers[direction] = floor.layers[direction]);
        }
        let mut flags = floor.flags & FROM_SOURCE & !SHIFTED | derived.flags & !FROM_SOURCE;
        if layers != [layer; 8] {
            tile.layers.push((tile.records.len() as u32, layers));
            flags |= SHIFTED;
        }
        tile.heights.push(floor.y);
        tile.records.push(Record {
            reach: floor.reach,
            flags,
            ..derived
        });
        self.kinds.push(floor.kind);
    }

    /// Adds a wall of the floor that was pushed last. They must come sorted.
    pub fn push_wall(&mut self, cell: [i8; 2], ends: [[i16; 2]; 2]) {
        let (place, layer) = (self.place as u16, self.layer() - 1);
        self.tile.walls.push(StoredWall {
            place,
            layer,
            cell,
            ends,
        });
        self.tile.wall_cells[self.place / ROW] |= 1 << (self.place % ROW);
    }

    /// Adds the present cell's floors as another tile has them.
    #[inline]
    pub fn copy_column(&mut self, old: &Tile) {
        let (place, bit) = (self.place, 1 << (self.place % ROW));
        for (layer, index) in old.column(place).enumerate() {
            self.push(old.baked(index, layer as u8), old.records[index]);
        }
        if old.wall_cells[place / ROW] & bit != 0 {
            self.tile.walls.extend(old.walls_in(place, place));
            self.tile.wall_cells[place / ROW] |= bit;
        }
    }

    #[inline]
    pub fn end_column(&mut self) {
        let (row, count) = (self.place / ROW, self.tile.records.len() as u32);
        self.tile.cells[self.place + row + 1] = (count - self.tile.rows[row]) as u16;
        self.place += 1;
        if let Some(next) = self.tile.rows.get_mut(row + 1) {
            *next = count;
            self.tile.wall_rows[row + 1] = self.tile.walls.len() as u32;
        }
    }

    /// Makes the palette, in an order that depends only on what it holds.
    pub fn finish(&mut self) -> Result<(), NavError> {
        debug_assert!(self.place == AREA && self.tile.walls.is_sorted());
        self.sorted.clear();
        self.sorted
            .extend(self.kinds.chunk_by(Kind::eq).map(|run| run[0].bits()));
        self.sorted.sort_unstable();
        self.sorted.dedup();
        at_most(
            "different costs and tags in a tile",
            self.sorted.len(),
            1 << 16,
        )?;
        let kind = |&bits: &u64| Kind {
            cost: f32::from_bits((bits >> 32) as u32),
            tags: Tags::new(bits as u32),
        };
        self.tile.palette.extend(self.sorted.iter().map(kind));
        self.tile.tags = self
            .tile
            .palette
            .iter()
            .fold(Tags::NONE, |tags, kind| tags | kind.tags);
        for run in self
            .kinds
            .chunk_by(Kind::eq)
            .filter(|_| self.sorted.len() > 1)
        {
            let place = self.sorted.partition_point(|&bits| bits < run[0].bits());
            self.tile.kinds.extend(run.iter().map(|_| place as u16));
        }
        Ok(())
    }

    /// How many floors the present cell has so far.
    #[inline]
    fn layer(&self) -> u8 {
        (self.tile.records.len() - self.tile.column(self.place).start) as u8
    }
}

fn pack(words: &[u16]) -> u64 {
    words
        .iter()
        .fold(0, |packed, &word| packed << 16 | u64::from(word))
}
