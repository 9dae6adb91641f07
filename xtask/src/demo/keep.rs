//! The same search on a tile map: from the road, through the gate and up the stairs.

use anyhow::{Result, ensure};
use underfoot::prelude::*;
use underfoot::tilemap_z::{IgnoreDoors, LandShape};
use underfoot_fixtures::tilemap::{KEEP_OUTSIDE, KEEP_UPSTAIRS, keep};

use crate::picture::Canvas;
use crate::route::draw_on_tiles;

pub fn picture() -> Result<Canvas> {
    let map = keep();
    let space = map.as_space(Mover::UO.with_filter(IgnoreDoors));
    let (trip, mut route) = (RouteQuery::new(KEEP_OUTSIDE, KEEP_UPSTAIRS), Route::new());
    let outcome = NavSearch::new(&space).find(&space, trip, &mut route);
    ensure!(
        outcome == RouteOutcome::Found,
        "there is no way up the keep"
    );
    Ok(draw_on_tiles(
        &map,
        LandShape::Stretched,
        route.nodes(),
        &Default::default(),
    ))
}
