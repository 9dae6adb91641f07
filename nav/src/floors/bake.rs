//! Runs the passes of a bake over a rectangle.

use glam::Vec2;

use super::crossing::Crosser;
use super::floor_grid::{FloorGrid, Work};
use super::source::FloorSource;
use super::store::FloorNode;
use super::survey::Surveyor;
use super::{clearance, linking};
use crate::NavError;
use crate::check::{Limits, at_most};
use crate::store::scratch::Scratch;
use crate::tiles::rect::Rect;
use crate::tiles::regions::Labelled;

impl FloorGrid {
    /// Catches up with a change of the source inside the rectangle from `min` to `max`, as (x, z) in
    /// metres. It may reach past the grid, and is widened here by what the walker's radius needs.
    ///
    /// Once every change has been re-baked, in any order, the grid equals a fresh bake. The work
    /// follows the rectangle, plus the smaller part of a region that splits or joins.
    ///
    /// # Errors
    /// If a corner is NaN, `max` is below `min`, or the source gives a floor that a bake would refuse.
    pub fn rebake(
        &mut self,
        source: &impl FloorSource,
        min: impl Into<Vec2>,
        max: impl Into<Vec2>,
    ) -> Result<(), NavError> {
        let (min, max) = (min.into(), max.into());
        Limits(f32::NEG_INFINITY, f32::INFINITY, "a number")
            .check_all("a coordinate of min", &min.to_array())?;
        for axis in 0..2 {
            Limits(min[axis], f32::INFINITY, "at least that of min")
                .check("a coordinate of max", max[axis])?;
        }
        // These are the cell centres in the rectangle, and the next beyond it on every side, whose
        // steps pass through it.
        let margin = 0.51 * self.cell_size();
        self.bake_cells(
            source,
            self.store.layout.cells_in(min - margin, max + margin),
        )
    }

    pub(super) fn bake_cells(
        &mut self,
        source: &impl FloorSource,
        cells: Rect,
    ) -> Result<(), NavError> {
        // All that can fail comes before the first change.
        let Work {
            floors,
            standings,
            counts,
            ..
        } = &mut self.work.0;
        standings.clear();
        counts.clear();
        let mut surveyor = Surveyor::new(source, self.walker, floors);
        for cell in cells.cells() {
            let start = standings.len();
            surveyor.survey(self.store.layout.center(cell), standings)?;
            at_most(
                "floors in a column",
                standings.len() - start,
                self.store.max_layers(),
            )?;
            counts.push((standings.len() - start) as u8);
        }

        let (replaced, moved) = self.store_survey(cells);
        let reach_changed = self
            .refresh_reach(source, cells.union(moved.union(replaced).grown(1)))
            .union(replaced);
        self.relink(reach_changed, moved);
        Ok(())
    }

    /// The last two passes, round the cells whose reach changed and those whose floors only moved.
    pub(super) fn relink(&mut self, reach_changed: Rect, moved: Rect) {
        let cleared = clearance::refresh(
            &mut self.store,
            self.walker.radius(),
            reach_changed,
            &mut self.work.0.marks,
        );
        linking::refresh(
            &mut self.store,
            &mut self.regions,
            reach_changed.union(moved).union(cleared),
        );
        self.regions.repair(&mut self.store);
    }

    /// Frees what only a bake of the whole grid needs.
    pub(super) fn shrink(&mut self) {
        self.work = Scratch::default();
        self.regions.shrink();
        self.store.shrink();
    }

    /// Returns the cells whose number of floors changed, and those whose floors changed otherwise.
    fn store_survey(&mut self, cells: Rect) -> (Rect, Rect) {
        let (
            store,
            Work {
                standings,
                counts,
                keys,
                ..
            },
        ) = (&mut self.store, &mut self.work.0);
        let columns = || {
            cells
                .cells()
                .zip(counts.iter().map(|&count| usize::from(count)))
        };

        // The floors of a column that is replaced are cut out while their steps can still be read.
        keys.clear();
        for (cell, _) in columns().filter(|&(cell, count)| store.column(cell).len() != count) {
            for key in store.floors(cell).map(|(node, _)| store.key(node)) {
                self.regions.retire(store.label(key));
                store.neighbours(key, keys);
            }
        }
        keys.iter().for_each(|&key| self.regions.cut(key));

        let (mut replaced, mut moved, mut rest) = (Rect::EMPTY, Rect::EMPTY, standings.as_slice());
        for (cell, count) in columns() {
            let column;
            (column, rest) = rest.split_at(count);
            if store.column(cell).len() != count {
                store.replace_column(cell, column);
                replaced = replaced.union(Rect::of(cell));
                continue;
            }
            for (&standing, layer) in column.iter().zip(0..u8::MAX) {
                if store.update(FloorNode { cell, layer }, |spot| spot.standing = standing) {
                    moved = moved.union(Rect::of(cell));
                }
            }
        }
        (replaced, moved)
    }

    /// Returns the cells whose reach changed.
    fn refresh_reach(&mut self, source: &impl FloorSource, cells: Rect) -> Rect {
        let (
            store,
            Work {
                floors, standings, ..
            },
        ) = (&mut self.store, &mut self.work.0);
        standings.clear();
        let mut crosser = Crosser {
            surveyor: Surveyor::new(source, self.walker, floors),
            standings,
        };
        let mut changed = Rect::EMPTY;
        for cell in cells.intersection(store.layout.all()).cells() {
            for layer in 0..store.column(cell).len() {
                let node = FloorNode {
                    cell,
                    layer: layer as u8,
                };
                let reach = crosser.reach(store, node, store.column(cell)[layer].standing, cells);
                if store.update(node, |spot| spot.reach = reach) {
                    changed = changed.union(Rect::of(cell));
                }
            }
        }
        changed
    }
}
