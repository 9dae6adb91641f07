//! Telling others what changed, and changing everything at once.

use alloc::sync::Arc;

use super::journal::{Change, Revision, Touch};
use crate::error::TerrainError;
use crate::field::store::Ground;
use crate::fire::patches::vertices_of_patch;
use crate::layout::TerrainLayout;
use crate::layout::shape::EdgeRule;
use crate::layout::zoning::Zoning;
use crate::state::State;
use crate::terrain::{Terrain, touch};

/// # Changes and rollback
impl Terrain {
    /// The present moment. It rises with every change to the ground, its looks, its marks or
    /// what burns.
    #[must_use]
    pub fn revision(&self) -> Revision {
        self.journal.revision()
    }

    /// Rectangles that cover every change since `revision`: in each chunk, the box round the cells
    /// that changed. Any number of consumers can follow, each with a revision of its own.
    ///
    /// A revision stays good across [`restore`](Self::restore), a load and a reset. One that this
    /// terrain does not know gives the whole bounds: one from a clone that has gone its own way, or
    /// one more than 16,383 revisions old, unless it is the first.
    pub fn changes_since(&self, revision: Revision) -> impl Iterator<Item = Change> + '_ {
        let grid = &self.setup().grid;
        self.journal
            .since(grid, revision)
            .map(|(cells, heights_moved)| {
                let (min, max) = grid.rectangle_of(cells);
                Change {
                    min,
                    max: max.min(grid.max),
                    heights_moved,
                }
            })
    }

    /// The latest revision at which the ground was just as it was at `revision`, or else `revision`.
    ///
    /// The [changes since](Self::changes_since) that one leave out what a [`restore`](Self::restore)
    /// to `revision` has undone, as a follower that was itself rolled back needs.
    #[must_use]
    pub fn latest_revision_like(&self, revision: Revision) -> Revision {
        self.journal.latest_like(revision)
    }

    /// Becomes `earlier`, usually a clone kept from a past frame, and reports what differs as
    /// changes and dirty chunks, so that meshes and navigation follow.
    ///
    /// If the two are not clones of one terrain, this one takes the other's settings as well, and
    /// all of it counts as changed.
    pub fn restore(&mut self, earlier: &Self) {
        self.adopt(&earlier.state);
    }

    /// Returns to untouched ground under the present layout, and to the seed.
    pub fn reset(&mut self) {
        self.journal.force();
        self.adopt(&self.untouched());
    }

    /// Replaces the layout. Craters and heaps stay, but a column that is dug below the limit of its
    /// new profile is raised to that limit, and new bars are straight.
    ///
    /// # Errors
    /// If the layout has a bad zone or an unknown profile.
    pub fn set_layout(&mut self, layout: TerrainLayout) -> Result<(), TerrainError> {
        let zoning = Zoning::new(
            layout,
            EdgeRule::Inside,
            self.catalogue(),
            &self.setup().grid,
        )?;
        let before = self.state.ground.clone();
        self.note_moved(before.zoning.difference(&zoning, &before.setup.grid));
        self.state.ground.rezone(Arc::new(zoning));
        self.record_differences(&before);
        self.journal.force();
        self.finish();
        Ok(())
    }

    pub(crate) fn untouched(&self) -> State {
        let ground = &self.state.ground;
        State::untouched(Arc::clone(&ground.setup), Arc::clone(&ground.zoning))
    }

    /// Takes over another state, and records how it differs.
    pub(crate) fn adopt(&mut self, state: &State) {
        if Arc::ptr_eq(&self.state.ground.setup, &state.ground.setup) {
            self.record_differences(&state.ground);
            let grid = &state.ground.setup.grid;
            self.state.fire.differences(&state.fire, |patch| {
                self.journal
                    .record(grid, vertices_of_patch(grid, patch), Touch::Marks)
            });
            let ours = self.state.marks.clone();
            for mark in ours
                .missing_from(&state.marks)
                .chain(state.marks.missing_from(&ours))
            {
                self.record_mark(mark);
            }
        } else {
            self.journal.replace_grid(&state.ground.setup.grid);
            self.marks_version += 1;
        }
        self.state.copy_from(state);
        self.journal.note_replaced();
        self.finish();
    }

    fn record_differences(&mut self, other: &Ground) {
        let (ours, grid) = (&self.state.ground, &other.setup.grid);
        ours.differences(other, |edit| {
            self.journal.record(grid, edit.vertices, touch(edit))
        });
        if ours.zoning.hash != other.zoning.hash {
            self.journal.force();
            self.journal.record_wide(
                grid,
                ours.zoning.difference(&other.zoning, grid),
                Touch::Looks,
            );
        }
    }
}
