//! Format 1. Bytes hold these fields in this order and without names, so nothing here may change.

use alloc::vec::Vec;

use glam::IVec2;
use serde::{Deserialize, Serialize};

use crate::debris::wire::SavedPiece;
use crate::field::grid::Area;
use crate::field::planes::Planes;
use crate::fire::wire::SavedPatch;
use crate::layout::TerrainLayout;
use crate::marks::wire::SavedMark;
use crate::math::MICRONS;
use crate::setup::Setup;

/// A terrain's state, for any serde format: the layout, the ground that has changed, and all that
/// the future depends on.
///
/// It is checked when [`Terrain::load_snapshot`](crate::Terrain::load_snapshot) takes it. JSON must
/// keep 64-bit integers and round floats correctly; with `serde_json`, turn on `float_roundtrip`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TerrainSnapshot {
    pub(crate) format: u16,
    pub(crate) settings: Settings,
    pub(crate) layout: TerrainLayout,
    pub(crate) vertices: Planes,
    pub(crate) marks: Vec<SavedMark>,
    pub(crate) next_mark: u64,
    pub(crate) pieces: Vec<SavedPiece>,
    pub(crate) next_piece: u64,
    pub(crate) slides: Vec<Rectangle>,
    pub(crate) slide_cursor: u64,
    pub(crate) patches: Vec<SavedPatch>,
    pub(crate) caught: Vec<(u64, u64)>,
    /// Dug, added, gone, taken and broken.
    pub(crate) ledger: [u64; 5],
    pub(crate) random: u64,
    pub(crate) clock: u64,
    pub(crate) leftover: f64,
}

/// A snapshot whose vertices and marks are only those in `areas`.
#[derive(Serialize, Deserialize)]
pub(crate) struct Delta {
    pub areas: Vec<Rectangle>,
    /// The hash that the ground and the marks must have afterwards.
    pub content: u64,
    pub snapshot: TerrainSnapshot,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Settings {
    min: [f32; 2],
    max: [f32; 2],
    cell_micrometres: u32,
    base: u64,
    catalogue: u64,
    gravity: f32,
    fire_reach: f32,
    budgets: [u32; 7],
}

impl Settings {
    pub fn new(setup: &Setup) -> Self {
        Self {
            min: setup.grid.min.into(),
            max: setup.grid.max.into(),
            cell_micrometres: (setup.grid.step * MICRONS + 0.5) as u32,
            base: setup.fingerprints[0],
            catalogue: setup.fingerprints[1],
            gravity: setup.gravity,
            fire_reach: setup.fire_reach,
            budgets: setup.budgets.to_array(),
        }
    }

    /// The name of the first setting that is not the same in both.
    pub fn difference(&self, other: &Self) -> Option<&'static str> {
        let settings = [
            ("bounds", self.min == other.min && self.max == other.max),
            ("cell size", self.cell_micrometres == other.cell_micrometres),
            ("base", self.base == other.base),
            ("catalogue", self.catalogue == other.catalogue),
            ("gravity", self.gravity == other.gravity),
            ("fire reach", self.fire_reach == other.fire_reach),
            ("budgets", self.budgets == other.budgets),
        ];
        settings
            .into_iter()
            .find(|(_, same)| !same)
            .map(|(name, _)| name)
    }
}

/// The least column and row of some vertices, and how many more of each there are.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Rectangle([u32; 4]);

impl Rectangle {
    pub fn new(area: Area) -> Self {
        let more = area.max - area.min;
        Self([area.min.x, area.min.y, more.x, more.y].map(|index| index as u32))
    }

    /// `None` unless it lies in `all`.
    pub fn within(self, all: Area) -> Option<Area> {
        let [column, row, columns, rows] = self.0.map(|index| index.min(1 << 29) as i32);
        let area = Area::new(
            IVec2::new(column, row),
            IVec2::new(column + columns, row + rows),
        );
        all.contains(area.max).then_some(area)
    }
}
