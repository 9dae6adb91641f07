//! Fire in a save, and a flame through serde.

use alloc::vec::Vec;

use glam::{IVec2, Vec2};
use serde::{Deserialize, Serialize};

use super::flame::Flame;
use super::map::{Fire, Ignition, Rotation, Square, patch_of};
use super::patches::{LIFE, Patch, all_patches, patch_at};
use crate::error::TerrainError;
use crate::field::grid::{Area, Grid, bit_of};
use crate::hash::pack;
use crate::save::error::{TerrainLoadError, require};
use crate::save::parts::{check_limit, read_all};
use crate::sparse::shared::{BLOCK_BITS, Block};
use crate::state::State;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Patch", deny_unknown_fields)]
pub(crate) struct SavedPatch {
    pub at: [i32; 2],
    pub source: [f32; 2],
    pub age: u32,
}

/// A patch that waits, in a square that `caught` lists.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedWaiting {
    at: [i32; 2],
    source: [f32; 2],
    is_spread: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SavedFireQueue {
    waiting: Vec<SavedWaiting>,
    last: [[i32; 2]; 2],
    spread_is_due: bool,
}

/// The parts of a snapshot that hold its fire.
pub(crate) struct SavedFire<'a> {
    pub patches: &'a [SavedPatch],
    pub caught: &'a [(u64, u64)],
    /// Format 1 has none.
    pub queue: Option<&'a SavedFireQueue>,
    /// How many patches its writer let burn at once.
    pub budget: usize,
}

pub(crate) fn write_patches(fire: &Fire) -> Vec<SavedPatch> {
    let saved = |it: &Patch| SavedPatch {
        at: it.at.into(),
        source: it.source.into(),
        age: it.age,
    };
    fire.patches.iter().map(saved).collect()
}

/// What has caught in the squares over `areas`, by each square's key, and what of that waits.
pub(crate) fn write_squares(
    grid: &Grid,
    fire: &Fire,
    areas: &[Area],
) -> (Vec<(u64, u64)>, SavedFireQueue) {
    let squares = squares_over(grid, fire, areas);
    let waiting = squares.iter().flat_map(|&(at, square)| {
        square.queue().map(move |(bit, lane, source)| SavedWaiting {
            at: patch_of(at, bit).into(),
            source: source.into(),
            is_spread: lane == Ignition::Spread,
        })
    });
    let queue = SavedFireQueue {
        waiting: waiting.collect(),
        last: fire.rotation.last.map(IVec2::into),
        spread_is_due: fire.rotation.spread_is_due,
    };
    (
        squares
            .iter()
            .map(|&(at, it)| (pack(at), it.caught))
            .collect(),
        queue,
    )
}

/// The fire that has the squares of `start` outside `areas`, and all else from `stored`.
pub(crate) fn read_fire(
    start: &State,
    areas: &[Area],
    stored: &SavedFire<'_>,
) -> Result<Fire, TerrainLoadError> {
    let setup = &*start.ground.setup;
    let (grid, queue) = (&setup.grid, stored.queue);
    // Format 1 holds all of the fire, even in a delta.
    let mut fire = queue.map_or_else(Fire::default, |_| start.fire.clone());
    while fire.put_out(0).is_some() {}
    for (at, _) in squares_over(grid, &start.fire, areas) {
        fire.change(at, |square| *square = Square::default());
    }

    let all_squares = Area::new(IVec2::ZERO, all_patches(grid).max >> 3);
    let read = |&(key, bits): &(u64, u64)| {
        let at = IVec2::new(key as i32, (key >> 32) as i32);
        all_squares.contains(at).then_some((at, bits))
    };
    let caught = read_all(stored.caught, "burnt patch", read)?;
    require(
        stored.caught.is_sorted_by(|a, b| a.0 < b.0),
        "order of burnt patches",
    )?;
    let mut blocks: Vec<_> = caught.iter().map(|it| pack(it.0 >> BLOCK_BITS)).collect();
    blocks.sort_unstable();
    blocks.dedup();
    check_limit(
        setup,
        blocks.len() as u64 * Block::<Square, [u32; 2]>::BYTES as u64,
    )?;
    for (at, bits) in caught {
        fire.change(at, |square| square.caught |= bits);
    }

    let is_idle = |fire: &Fire, at: IVec2, source: Vec2| {
        let idle = |it: &Square| it.caught & !(it.burning | it.waiting[0] | it.waiting[1]);
        let is_sound = all_patches(grid).contains(at) && grid.contains(source);
        require(
            is_sound
                && fire
                    .squares
                    .get(at >> 3)
                    .is_some_and(|it| idle(it) & bit_of(at) != 0),
            "burning patch",
        )
    };
    require(
        stored.patches.is_sorted_by(|a, b| a.age >= b.age),
        "order of burning patches",
    )?;
    for (position, saved) in stored.patches.iter().enumerate() {
        let patch = Patch {
            at: saved.at.into(),
            source: saved.source.into(),
            age: saved.age,
        };
        is_idle(&fire, patch.at, patch.source)?;
        require(patch.age < LIFE, "burning patch")?;
        // In format 1 the patches past the writer's budget are those that wait.
        if queue.is_none() && position >= stored.budget {
            fire.enqueue(patch.at, patch.source, Ignition::Spread);
        } else {
            fire.start(patch);
        }
    }
    if let Some(queue) = queue {
        for saved in &queue.waiting {
            let lane = if saved.is_spread {
                Ignition::Spread
            } else {
                Ignition::Direct
            };
            is_idle(&fire, saved.at.into(), saved.source.into())?;
            fire.enqueue(saved.at.into(), saved.source.into(), lane);
        }
        fire.rotation = Rotation {
            last: queue.last.map(IVec2::from),
            spread_is_due: queue.spread_is_due,
        };
        require(
            fire.rotation
                .last
                .iter()
                .all(|&it| all_squares.contains(it)),
            "burning patch",
        )?;
    }
    Ok(fire)
}

/// The squares with anything caught that lie over `areas` of vertices, each once and in order.
fn squares_over<'a>(grid: &Grid, fire: &'a Fire, areas: &[Area]) -> Vec<(IVec2, &'a Square)> {
    let mut squares = Vec::new();
    for area in areas {
        let [min, max] = [area.min, area.max].map(|corner| patch_at(grid, grid.place_of(corner)));
        let over = fire.squares.over(Area::new((min - 1) >> 3, (max + 1) >> 3));
        squares.extend(over.filter(|(_, square)| square.caught != 0));
    }
    squares.sort_by_key(|it| pack(it.0));
    squares.dedup_by_key(|it| it.0);
    squares
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Flame", deny_unknown_fields)]
pub(crate) struct SavedFlame {
    place: [f32; 2],
    radius: f32,
    temperature: f32,
    seconds: f32,
}

impl From<Flame> for SavedFlame {
    fn from(it: Flame) -> Self {
        Self {
            place: it.place().into(),
            radius: it.radius(),
            temperature: it.temperature(),
            seconds: it.seconds(),
        }
    }
}

impl TryFrom<SavedFlame> for Flame {
    type Error = TerrainError;

    fn try_from(saved: SavedFlame) -> Result<Self, TerrainError> {
        let value = Self::new(saved.place[0], saved.place[1], saved.radius)
            .with_temperature(saved.temperature)
            .with_seconds(saved.seconds);
        value.check().map(|()| value)
    }
}
