//! Fire in a save.

use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::patches::{Fire, LIFE, Patch, all_patches};
use crate::save::error::{TerrainLoadError, require};
use crate::save::read::read_all;
use crate::save::wire::TerrainSnapshot;
use crate::setup::Setup;
use crate::state::State;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Patch", deny_unknown_fields)]
pub(crate) struct SavedPatch {
    pub at: [i32; 2],
    pub source: [f32; 2],
    pub age: u32,
}

pub(crate) fn write_patches(state: &State) -> Vec<SavedPatch> {
    let patches = state.fire.patches.iter().map(|it| SavedPatch {
        at: it.at.into(),
        source: it.source.into(),
        age: it.age,
    });
    patches.collect()
}

pub(crate) fn read_fire(
    setup: &Setup,
    snapshot: &TerrainSnapshot,
) -> Result<Fire, TerrainLoadError> {
    let read = |patch: &SavedPatch| {
        let (at, source) = (patch.at.into(), patch.source.into());
        let is_sound = all_patches(&setup.grid).contains(at)
            && setup.grid.contains(source)
            && patch.age < LIFE;
        is_sound.then_some(Patch {
            at,
            source,
            age: patch.age,
        })
    };
    let patches = read_all(&snapshot.patches, "burning patch", read)?;
    require(
        patches.is_sorted_by(|a, b| a.age >= b.age),
        "order of burning patches",
    )?;
    require(
        snapshot.caught.is_sorted_by(|a, b| a.0 < b.0),
        "order of burnt patches",
    )?;
    Ok(Fire {
        patches: patches.into(),
        caught: snapshot.caught.clone(),
    })
}
