//! Asks the source about the cells of one tile.
//!
//! A cell's result is a pure function of the source round it, so it is the same in a bake of the
//! whole grid and in a re-bake of a few cells.
//!
//! 1. `scenery`: the source's triangles, sorted into cells.
//! 2. `survey`: the floors of each column on which the walker can stand.
//! 3. `crossing` and `site`: which neighbours a walker with no width reaches.
//! 4. `outline`: where the ground ends, and `solids`: what stands in the body's way. Both give walls.

mod crossing;
mod hull;
mod outline;
mod scenery;
mod site;
mod solids;
mod survey;

use alloc::vec::Vec;

use glam::IVec2;

use self::scenery::Scenery;
use self::site::{Site, Sites};
use self::solids::Solids;
use self::survey::{Standing, Surveyor};
use super::closed_reason::ClosedReason;
use super::source::{Floor, FloorSource};
use super::store::Store;
use super::tile::{Baked, Record, SAMPLED, SLOPED, Tile, TileWriter};
use crate::error::NavError;
use crate::tiles::rect::Rect;
use crate::tiles::tiling::SIDE;

/// The working memory of a bake.
#[derive(Default)]
pub(super) struct Baker {
    scenery: Scenery,
    floors: Vec<Floor>,
    standings: Vec<Standing>,
    sites: Sites,
    solids: Solids,
    walls: Vec<hull::Segment>,
}

impl Baker {
    /// Writes a tile that has fresh floors in `cells`, and those of `old` elsewhere.
    pub fn bake(
        &mut self,
        store: &Store,
        source: &impl FloorSource,
        cells: Rect,
        old: &Tile,
        out: &mut TileWriter,
    ) -> Result<(), NavError> {
        self.scenery.gather(store, source, cells.grown(1));
        let surveyor = Surveyor::new(
            source,
            store,
            &self.scenery,
            &mut self.floors,
            &mut self.standings,
        );
        let mut site = Site::new(surveyor, &mut self.sites, cells)?;
        let corner = cells.min & !(SIDE - 1);
        let sampled = if self.scenery.is_partial { SAMPLED } else { 0 };
        out.begin();
        for cell in Rect::new(corner, corner + SIDE - 1).cells() {
            if !cells.contains(cell) {
                out.copy_column(old);
                out.end_column();
                continue;
            }
            for floor in site.column(cell) {
                let (standing, (reach, layers)) = (site.standing(floor), site.reach(floor));
                let flags = sampled
                    | if standing.slope.length_squared() > 1e-4 {
                        SLOPED
                    } else {
                        0
                    };
                out.push(
                    Baked {
                        y: standing.y,
                        kind: standing.kind,
                        reach,
                        layers,
                        flags,
                    },
                    Record::default(),
                );
                if !site.is_in_the_open(floor, reach) {
                    self.walls.clear();
                    outline::trace(&mut site, floor, &mut self.walls);
                    self.solids.find(&mut site, floor, &mut self.walls);
                    hull::tidy(&mut self.walls);
                    self.walls
                        .iter()
                        .for_each(|wall| out.push_wall(wall.cell, wall.stored_ends()));
                }
            }
            out.end_column();
        }
        out.finish()
    }

    /// The error of the first of these cells that has a bad floor.
    pub fn first_error(
        &mut self,
        store: &Store,
        source: &impl FloorSource,
        cells: Rect,
    ) -> Option<NavError> {
        let mut surveyor = Surveyor::new(
            source,
            store,
            &self.scenery,
            &mut self.floors,
            &mut self.standings,
        );
        cells
            .cells()
            .find_map(|cell| surveyor.read(store.layout.center(cell)).err())
    }

    /// The height of the surface nearest to `y` in a cell that the walker cannot stand on, and why.
    pub fn nearest_refusal(
        &mut self,
        store: &Store,
        source: &impl FloorSource,
        cell: IVec2,
        y: f32,
    ) -> Option<(f32, ClosedReason)> {
        self.scenery.gather(store, source, Rect::of(cell));
        let mut surveyor = Surveyor::new(
            source,
            store,
            &self.scenery,
            &mut self.floors,
            &mut self.standings,
        );
        let (at, mut best) = (store.layout.center(cell), None::<(f32, ClosedReason)>);
        surveyor.read(at).ok()?;
        surveyor.judge(at, |floor, verdict| {
            // Feet between a solid's underside and its top are in it, even where no floor is.
            let found = match verdict {
                _ if (floor.underside..floor.y - store.settings.walker.height()).contains(&y) => {
                    (y, ClosedReason::Wall)
                }
                Err(closure) => (floor.y, closure),
                Ok(_) => return,
            };
            if (found.0 - y).abs() <= store.settings.walker.height()
                && best.is_none_or(|best| (found.0 - y).abs() < (best.0 - y).abs())
            {
                best = Some(found);
            }
        });
        best
    }
}

/// From how many cells away a change of the source can alter a cell that has no drop.
pub(super) fn margin(store: &Store) -> f32 {
    1.51 + store.settings.walker.foot() / store.layout.cell_size
}
