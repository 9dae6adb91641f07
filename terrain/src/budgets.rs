//! Limits on the work of a frame and on the memory of small things.

use crate::accessors::accessors;
use crate::check::{check, check_count};
use crate::error::TerrainError;

/// The most marks, pieces or burning patches that any budget allows.
pub(crate) const MAX_KEPT: u32 = 65_536;

/// How much a terrain keeps and how much it does in a step.
///
/// Work past the slide, fire and chunk budgets waits for a later step; none is dropped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Budgets {
    marks_per_area: u32,
    /// The bits of an `f32`, so that budgets can be `Eq`.
    mark_area_side_bits: u32,
    marks: u32,
    pieces: u32,
    pieces_per_blow: u32,
    chunks_per_frame: u32,
    slide_checks: u32,
    burning_patches: u32,
}

impl Default for Budgets {
    fn default() -> Self {
        Self {
            marks_per_area: 24,
            mark_area_side_bits: 2f32.to_bits(),
            marks: 800,
            pieces: 400,
            pieces_per_blow: 36,
            chunks_per_frame: 6,
            slide_checks: 2500,
            burning_patches: 300,
        }
    }
}

impl Budgets {
    accessors! {
        /// Fine marks in one square of the ground, from 1 to 1,024. The default is 24.
        marks_per_area, with_marks_per_area: u32;
        /// Fine marks in all, from 1 to 65,536. The default is 800.
        marks, with_marks: u32;
        /// Pieces in the air or lying as rubble, up to 65,536. The default is 400.
        pieces, with_pieces: u32;
        /// Pieces that one blow throws, up to 65,536. The default is 36.
        pieces_per_blow, with_pieces_per_blow: u32;
        /// Dirty chunks handed to a renderer in one call, from 1 to 16 million. The default is 6.
        chunks_per_frame, with_chunks_per_frame: u32;
        /// Vertices that slide in a step, from 1 to 16 million. The default is 2,500. One that is
        /// checked and stays put counts as an eighth.
        slide_checks, with_slide_checks: u32;
        /// Patches that burn at once, from 1 to 65,536. The default is 300.
        burning_patches, with_burning_patches: u32;
    }

    /// The side of the squares that [`marks_per_area`](Self::marks_per_area) limits, from 0.01 to
    /// 1,000 m. The default is 2.
    #[must_use]
    pub fn mark_area_side(&self) -> f32 {
        f32::from_bits(self.mark_area_side_bits)
    }

    /// Sets [`mark_area_side`](Self::mark_area_side).
    #[must_use]
    pub fn with_mark_area_side(self, side: f32) -> Self {
        Self {
            mark_area_side_bits: side.to_bits(),
            ..self
        }
    }

    pub(crate) fn check(&self) -> Result<(), TerrainError> {
        check("mark area side", self.mark_area_side(), 0.01..=1000.0)?;
        let ranges = [
            ("marks per area", 1..=1024),
            ("mark budget", 1..=MAX_KEPT),
            ("piece budget", 0..=MAX_KEPT),
            ("pieces per blow", 0..=MAX_KEPT),
            ("chunks per frame", 1..=16_000_000),
            ("slide checks", 1..=16_000_000),
            ("burning patches", 1..=MAX_KEPT),
        ];
        let mut all = ranges.into_iter().zip(self.to_array());
        all.try_for_each(|((field, range), count)| check_count(field, count as usize, range))
    }

    /// In the order in which saves store them.
    pub(crate) fn to_array(self) -> [u32; 7] {
        [
            self.marks_per_area,
            self.marks,
            self.pieces,
            self.pieces_per_blow,
            self.chunks_per_frame,
            self.slide_checks,
            self.burning_patches,
        ]
    }
}
