//! What the readers of a save's parts share.

use alloc::vec::Vec;

use glam::IVec2;
use serde::de::{Error, SeqAccess};
use serde::{Deserialize, Serialize};

use super::error::TerrainLoadError;
use crate::field::grid::Area;
use crate::setup::Setup;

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

/// Refuses to fill more than the load limit.
pub(crate) fn check_limit(setup: &Setup, needed: u64) -> Result<(), TerrainLoadError> {
    let limit = setup.load_limit;
    if needed > limit {
        Err(TerrainLoadError::TooLarge { needed, limit })
    } else {
        Ok(())
    }
}

/// Reads every item, or names the part in which one is bad.
pub(crate) fn read_all<W, T>(
    items: &[W],
    part: &'static str,
    read: impl Fn(&W) -> Option<T>,
) -> Result<Vec<T>, TerrainLoadError> {
    items
        .iter()
        .map(read)
        .collect::<Option<_>>()
        .ok_or(TerrainLoadError::Malformed { part })
}

/// The next field of a struct that is stored without names.
pub(crate) fn next_field<'de, A: SeqAccess<'de>, T: Deserialize<'de>>(
    fields: &mut A,
    name: &'static str,
) -> Result<T, A::Error> {
    fields
        .next_element()?
        .ok_or_else(|| A::Error::missing_field(name))
}
