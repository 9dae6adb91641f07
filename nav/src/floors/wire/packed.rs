//! A tile in few bytes: runs of equal values, and heights as errors of a prediction.

use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use crate::check::{COORDINATE, FLOOR_COST};
use crate::error::NavError;
use crate::floors::store::Store;
use crate::floors::tile::{Baked, Kind, Record, SHIFTED, Tile, TileWriter, WALL_UNITS};
use crate::save::ensure;
use crate::tiles::rect::Rect;
use crate::tiles::tiling::{AREA, SIDE};

const DAMAGED: &str = "a tile's parts do not agree";
/// The longest run. It bounds the memory that a byte of a save can ask for.
const MAX_RUN: u8 = 127;

/// Values, each with how often it repeats.
type Runs<T> = Vec<(T, u8)>;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct TileWire {
    /// How many floors each of the 32 x 32 cells has, row by row. Floors follow in that order.
    counts: Runs<u8>,
    /// Each height's bits less those of its prediction. A 0 is followed by how often it repeats.
    heights: Vec<i32>,
    reach: Runs<u8>,
    flags: Runs<u8>,
    /// A cost and tags.
    kinds: Runs<(f32, u32)>,
    /// For each floor that is shifted.
    layers: Vec<[u8; 8]>,
    /// How many walls each floor has.
    wall_counts: Runs<u32>,
    /// Each wall's cell.
    wall_cells: Runs<[i8; 2]>,
    /// For each wall, two bits for each of its four coordinates: which of the [`guesses`] it is, or 3
    /// if it is the next of `coordinates`.
    wall_codes: Vec<u8>,
    coordinates: Vec<i16>,
}

impl TileWire {
    pub fn of(tile: &Tile) -> Option<Self> {
        let (mut wire, mut errors) = (tile.is_loaded.then(Self::default)?, Runs::new());
        let mut last = [0; 2];
        for place in 0..AREA {
            push(&mut wire.counts, tile.column(place).len() as u8);
            for (index, layer) in tile.column(place).zip(0..u8::MAX) {
                let floor = tile.baked(index, layer);
                push(
                    &mut errors,
                    floor
                        .y
                        .to_bits()
                        .wrapping_sub(predict(tile, place, index, layer))
                        as i32,
                );
                push(&mut wire.reach, floor.reach);
                push(&mut wire.flags, floor.flags);
                push(&mut wire.kinds, (floor.kind.cost, floor.kind.tags.bits()));
                wire.layers
                    .extend((floor.flags & SHIFTED != 0).then_some(floor.layers));
                let before = wire.wall_codes.len();
                for wall in tile
                    .walls_in(place, place)
                    .filter(|wall| wall.layer == layer)
                {
                    push(&mut wire.wall_cells, wall.cell);
                    let mut code = 0;
                    for (place, &value) in wall.ends.as_flattened().iter().enumerate() {
                        let guess = guesses(last, place)
                            .iter()
                            .position(|&guess| guess == value);
                        wire.coordinates.extend(guess.is_none().then_some(value));
                        (code, last[place % 2]) =
                            (code | (guess.unwrap_or(3) as u8) << (2 * place), value);
                    }
                    wire.wall_codes.push(code);
                }
                push(
                    &mut wire.wall_counts,
                    (wire.wall_codes.len() - before) as u32,
                );
            }
        }
        for (error, count) in errors {
            match error {
                0 => wire.heights.extend([0, count.into()]),
                _ => wire
                    .heights
                    .extend(core::iter::repeat_n(error, count.into())),
            }
        }
        Some(wire)
    }

    pub fn unpack(&self, store: &Store, tile: usize, out: &mut TileWriter) -> Result<(), NavError> {
        let mut tokens = self.heights.iter();
        let errors = core::iter::from_fn(|| match *tokens.next()? {
            0 => Some((0, (*tokens.next()?).clamp(0, MAX_RUN.into()) as usize)),
            error => Some((error, 1)),
        });
        let errors = errors.flat_map(|(error, count)| core::iter::repeat_n(error, count));
        let mut floors = errors
            .zip(each(&self.reach))
            .zip(each(&self.flags))
            .zip(each(&self.kinds))
            .zip(each(&self.wall_counts));
        let (mut counts, mut layers, mut walls) = (
            each(&self.counts),
            self.layers.iter(),
            self.wall_codes.iter().zip(each(&self.wall_cells)),
        );
        let (mut coordinates, mut last) = (self.coordinates.iter().copied(), [0; 2]);
        let damaged = NavError::Damaged { reason: DAMAGED };

        let (corner, depth) = (store.layout.tiling.cells(tile).min, store.drop_depth());
        out.begin();
        for (place, cell) in Rect::new(corner, corner + SIDE - 1).cells().enumerate() {
            let count = counts.next().ok_or(damaged.clone())?;
            ensure(
                usize::from(count)
                    <= if store.layout.contains(cell) {
                        store.max_layers()
                    } else {
                        0
                    },
                DAMAGED,
            )?;
            for layer in 0..count {
                let ((((error, reach), flags), (cost, tags)), wall_count) =
                    floors.next().ok_or(damaged.clone())?;
                let y = f32::from_bits(
                    predict(&out.tile, place, out.tile.heights.len(), layer)
                        .wrapping_add_signed(error),
                );
                COORDINATE.check("a floor's height", y)?;
                FLOOR_COST.check("a floor's cost", cost)?;
                let layers = if flags & SHIFTED == 0 {
                    [layer; 8]
                } else {
                    *layers.next().ok_or(damaged.clone())?
                };
                out.push(
                    Baked {
                        y,
                        kind: Kind {
                            cost,
                            tags: tags.into(),
                        },
                        reach,
                        layers,
                        flags,
                    },
                    Record::default(),
                );
                for _ in 0..wall_count {
                    let ((code, cell), mut ends) =
                        (walls.next().ok_or(damaged.clone())?, [[0; 2]; 2]);
                    for (place, value) in ends.as_flattened_mut().iter_mut().enumerate() {
                        let guess = guesses(last, place)
                            .get(usize::from(code >> (2 * place) & 3))
                            .copied();
                        *value = guess
                            .or_else(|| coordinates.next())
                            .ok_or(damaged.clone())?;
                        last[place % 2] = *value;
                    }
                    ensure(
                        cell.iter().all(|&offset| i32::from(offset).abs() <= depth),
                        DAMAGED,
                    )?;
                    out.push_wall(cell, ends);
                }
            }
            out.end_column();
        }
        let is_used_up = floors.next().is_none()
            && counts.next().is_none()
            && layers.next().is_none()
            && walls.next().is_none()
            && coordinates.next().is_none();
        ensure(is_used_up && out.tile.walls.is_sorted(), DAMAGED)?;
        out.finish()
    }
}

/// The bits of a height, from the plane through the same layer in three earlier cells, or else from
/// the floor before it.
fn predict(tile: &Tile, place: usize, index: usize, layer: u8) -> u32 {
    let side = SIDE as usize;
    let height =
        |back: usize| Some(tile.heights[tile.column(place.checked_sub(back)?).nth(layer.into())?]);
    let [left, up, corner] = [1, side, side + 1]
        .map(|back| height(back).filter(|_| back == side || !place.is_multiple_of(side)));
    match (left, up, corner) {
        (Some(left), Some(up), Some(corner)) => left + (up - corner),
        _ => left
            .or(up)
            .or(index.checked_sub(1).map(|last| tile.heights[last]))
            .unwrap_or(0.0),
    }
    .to_bits()
}

/// What a wall's coordinate most often is: a side of its cell, or the `last` one along that axis.
fn guesses(last: [i16; 2], place: usize) -> [i16; 3] {
    const HALF: i16 = WALL_UNITS as i16 / 2;
    [-HALF, HALF, last[place % 2]]
}

fn push<T: PartialEq>(runs: &mut Runs<T>, value: T) {
    match runs.last_mut() {
        Some((last, count)) if *last == value && *count < MAX_RUN => *count += 1,
        _ => runs.push((value, 1)),
    }
}

fn each<T: Copy>(runs: &Runs<T>) -> impl Iterator<Item = T> {
    runs.iter()
        .flat_map(|&(value, count)| core::iter::repeat_n(value, count.min(MAX_RUN).into()))
}
