//! The terrain itself, and the steps that every edit shares.

use alloc::vec::Vec;

use glam::IVec2;

use crate::changes::journal::{Journal, Touch};
use crate::field::grid::Area;
use crate::field::moved::Moved;
use crate::field::store::Edit;
use crate::field::vertex::Node;
use crate::setup::Setup;
use crate::state::State;

/// Ground that can be shot, dug, blown up and burnt: a height field whose columns are stacks of
/// materials.
///
/// Only chunks that have been touched use memory, and a clone shares them until it or the original
/// writes to one. Start with [`Terrain::builder`].
#[derive(Clone)]
pub struct Terrain {
    pub(crate) state: State,
    pub(crate) journal: Journal,
    pub(crate) marks_version: u64,
    /// Vertices whose heights the current edit or step has moved.
    moved: Moved,
    /// Working memory, which is empty between calls.
    pub(crate) scratch: Vec<u32>,
}

impl core::fmt::Debug for Terrain {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        let grid = &self.setup().grid;
        f.debug_struct("Terrain")
            .field("min", &grid.min)
            .field("max", &grid.max)
            .field("cell_size", &grid.step)
            .field("touched_chunks", &self.state.ground.chunks.count)
            .finish_non_exhaustive()
    }
}

impl Terrain {
    pub(crate) fn new(mut state: State) -> Self {
        let journal = Journal::new(state.content_hash());
        state.ground.stamp = journal.next_stamp();
        Self {
            journal,
            state,
            marks_version: 0,
            moved: Moved::NOTHING,
            scratch: Vec::new(),
        }
    }

    #[inline]
    pub(crate) fn setup(&self) -> &Setup {
        &self.state.ground.setup
    }

    /// Panics unless all that the terrain derives from its state is what it would derive afresh.
    /// It is slow, and meant for tests.
    #[doc(hidden)]
    pub fn validate(&self) {
        let state = &self.state;
        state.ground.validate();
        state.marks.validate(&state.ground);
        state.pieces.validate();
        state.slides.validate(&self.setup().grid);
        state.fire.validate();
        self.journal.validate();
        assert!(state.ledger().is_balanced());
        assert!(self.moved.is_nothing() && self.scratch.is_empty());
    }

    /// Changes vertices and records that. [`Self::finish`] must follow.
    #[inline]
    pub(crate) fn edit(
        &mut self,
        area: Area,
        change: impl FnMut(&Setup, IVec2, &mut Node),
    ) -> Edit {
        self.edit_where(area, Some, change)
    }

    /// Like [`Self::edit`], for the vertices of which `pick` makes something.
    #[inline]
    pub(crate) fn edit_where<T>(
        &mut self,
        area: Area,
        pick: impl Fn(IVec2) -> Option<T> + Copy,
        change: impl FnMut(&Setup, T, &mut Node),
    ) -> Edit {
        let edit = self.state.ground.edit_where(area, pick, change);
        self.journal
            .record(&self.state.ground.setup.grid, edit.vertices, touch(edit));
        if edit.heights_moved {
            self.note_moved(edit.vertices);
        }
        edit
    }

    pub(crate) fn note_moved(&mut self, vertices: Area) {
        self.moved.add(vertices);
    }

    /// Ends an edit or a step: marks and rubble follow the ground, and the revision rises.
    pub(crate) fn finish(&mut self) {
        let moved = core::mem::replace(&mut self.moved, Moved::NOTHING);
        if !moved.is_nothing() {
            let is_near = moved.test(&self.setup().grid);
            for position in (0..self.state.marks.all().len()).rev() {
                let place = self.state.marks.all()[position].place;
                if is_near(place) {
                    self.wear_mark_down(position);
                }
            }
            if self.state.pieces.resting > 0 {
                self.move_rubble(is_near);
            }
        }
        debug_assert!(self.state.ledger().is_balanced());
        self.journal.commit(|| self.state.content_hash());
        self.state.ground.stamp = self.journal.next_stamp();
    }
}

pub(crate) fn touch(edit: Edit) -> Touch {
    if edit.heights_moved {
        Touch::Heights
    } else {
        Touch::Looks
    }
}
