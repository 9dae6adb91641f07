//! The slide queue in a save.

use alloc::vec::Vec;

use glam::{IVec2, UVec2};
use serde::{Deserialize, Serialize};

use super::queue::{Lane, Slides, Turn, bits_of, tiles_over};
use crate::hash::pack;
use crate::save::error::{TerrainLoadError, require};
use crate::save::parts::{Rectangle, check_limit, read_all};
use crate::setup::Setup;

/// What a tile of the queue takes in memory, roughly.
const TILE_BYTES: u64 = 16;

/// A tile's `[column, row]`, and a bit for each of its vertices, row by row.
type SavedTile = ([u32; 2], u64);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SavedSlides {
    turn: SavedTile,
    order: u8,
    was_disturbed: bool,
    disturbed: Vec<SavedTile>,
    sliding: Vec<SavedTile>,
}

pub(crate) fn write_slides(slides: &Slides) -> SavedSlides {
    let saved = |(tile, vertices): (IVec2, u64)| (tile.as_uvec2().into(), vertices);
    SavedSlides {
        turn: saved((slides.turn.tile, slides.turn.vertices)),
        order: slides.turn.order,
        was_disturbed: slides.turn.was_disturbed,
        disturbed: slides.lane(Lane::Disturbed).map(saved).collect(),
        sliding: slides.lane(Lane::Sliding).map(saved).collect(),
    }
}

pub(crate) fn read_slides(setup: &Setup, saved: &SavedSlides) -> Result<Slides, TerrainLoadError> {
    let all = setup.grid.vertices();
    let read = |&(tile, vertices): &SavedTile| {
        let tile = UVec2::from(tile).as_ivec2();
        (tiles_over(all).contains(tile) && vertices & !bits_of(tile, all) == 0)
            .then_some((tile, vertices))
    };
    require(saved.order < 4, "slide")?;
    let (tile, vertices) =
        read(&saved.turn).ok_or(TerrainLoadError::Malformed { part: "slide" })?;
    let mut slides = Slides::default();
    slides.turn = Turn {
        tile,
        vertices,
        order: saved.order,
        was_disturbed: saved.was_disturbed,
    };
    for (lane, tiles) in [
        (Lane::Disturbed, &saved.disturbed),
        (Lane::Sliding, &saved.sliding),
    ] {
        for (tile, vertices) in read_all(tiles, "slide", read)? {
            slides.push(lane, tile, vertices);
        }
    }
    Ok(slides)
}

/// Format 1 queued rectangles, which may overlap and repeat. Every vertex in one is checked.
pub(crate) fn merge_rectangles(
    setup: &Setup,
    saved: &[Rectangle],
    cursor: u64,
) -> Result<Slides, TerrainLoadError> {
    let mut areas = read_all(saved, "slide", |it| it.within(setup.grid.vertices()))?;
    require(
        cursor < areas.first().map_or(1, |area| area.count()),
        "slide",
    )?;
    let mut seen = alloc::collections::BTreeSet::new();
    areas.retain(|area| seen.insert([area.min, area.max].map(pack)));
    let bytes = areas
        .iter()
        .map(|&area| tiles_over(area).count() * TILE_BYTES);
    check_limit(setup, bytes.fold(0, u64::saturating_add))?;
    let mut slides = Slides::default();
    areas
        .into_iter()
        .for_each(|area| slides.push_area(Lane::Sliding, area));
    Ok(slides)
}
