//! The slide queue in a save.

use super::queue::Slides;
use crate::save::error::{TerrainLoadError, require};
use crate::save::read::read_all;
use crate::save::wire::TerrainSnapshot;
use crate::setup::Setup;

pub(crate) fn read_slides(
    setup: &Setup,
    snapshot: &TerrainSnapshot,
) -> Result<Slides, TerrainLoadError> {
    let areas = read_all(&snapshot.slides, "slide", |rectangle| {
        rectangle.within(setup.grid.vertices())
    })?;
    require(
        snapshot.slide_cursor < areas.first().map_or(1, |area| area.count()),
        "slide",
    )?;
    let mut slides = Slides::default();
    areas.into_iter().for_each(|area| slides.push(area));
    slides.cursor = snapshot.slide_cursor;
    Ok(slides)
}
