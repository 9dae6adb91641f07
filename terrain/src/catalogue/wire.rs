//! The part of a catalogue that a save relies on, so that a game may change the rest.

use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::{Catalogue, MaterialIndex, ProfileIndex};
use crate::hash::Hasher;
use crate::save::error::TerrainLoadError;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Used {
    /// By which the rest of the save refers to it.
    index: u8,
    id: String,
    /// A hash of its figures, without its looks.
    figures: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Uses {
    materials: Vec<Used>,
    profiles: Vec<Used>,
}

/// The loading terrain's index for each material index of a save.
pub(crate) struct MaterialMap([Option<MaterialIndex>; 256]);

impl Uses {
    /// Lists `profiles`, the materials of their strata, and `materials`. Both may have repeats.
    pub fn new(
        catalogue: &Catalogue,
        profiles: impl Iterator<Item = ProfileIndex>,
        materials: impl Iterator<Item = u8>,
    ) -> Self {
        let (mut has_profile, mut has_material) = ([false; 256], [false; 256]);
        profiles.for_each(|index| has_profile[usize::from(index)] = true);
        materials.for_each(|index| has_material[usize::from(index)] = true);
        let profiles = (0..=255)
            .zip(catalogue.profiles())
            .filter(|it| has_profile[usize::from(it.0)]);
        let strata = profiles.clone().flat_map(|(_, profile)| profile.strata());
        for index in strata.flat_map(|stratum| catalogue.material_index(stratum.material())) {
            has_material[usize::from(index)] = true;
        }
        let materials = (0..=255)
            .zip(catalogue.materials())
            .filter(|it| has_material[usize::from(it.0)]);
        let used = |index, id: &str, hash: Hasher| Used {
            index,
            id: id.into(),
            figures: hash.finish(),
        };
        Self {
            materials: materials
                .map(|(at, it)| used(at, it.id(), it.fingerprint(Hasher::default())))
                .collect(),
            profiles: profiles
                .map(|(at, it)| used(at, it.id(), it.fingerprint(Hasher::default())))
                .collect(),
        }
    }

    /// Finds each entry by its id, or names the first that is missing or has other figures.
    pub fn find_in(&self, catalogue: &Catalogue) -> Result<MaterialMap, TerrainLoadError> {
        let mismatch = |setting, used: &Used| TerrainLoadError::Mismatch {
            setting,
            id: Some(used.id.clone()),
        };
        let mut map = MaterialMap([None; 256]);
        for used in &self.materials {
            let index = catalogue.material_index(&used.id).ok().filter(|&index| {
                catalogue.materials[usize::from(index)]
                    .fingerprint(Hasher::default())
                    .finish()
                    == used.figures
            });
            map.0[usize::from(used.index)] = Some(index.ok_or_else(|| mismatch("material", used))?);
        }
        for used in &self.profiles {
            let profile = catalogue
                .profiles
                .iter()
                .find(|profile| profile.id() == used.id);
            if profile.is_none_or(|it| it.fingerprint(Hasher::default()).finish() != used.figures) {
                return Err(mismatch("profile", used));
            }
        }
        Ok(map)
    }
}

impl MaterialMap {
    /// Format 1 has only the `fingerprint` of its whole catalogue. That still tells whether
    /// `catalogue` is the same one with entries added at its ends.
    pub fn of_format_1(catalogue: &Catalogue, fingerprint: u64) -> Result<Self, TerrainLoadError> {
        let (mut hash, mut map) = (Hasher::default(), Self([None; 256]));
        for (index, material) in (0..=255).zip(catalogue.materials()) {
            hash = material.fingerprint(hash);
            map.0[usize::from(index)] = Some(MaterialIndex(index));
            let mut whole = hash;
            let is_last = |profile: &super::Profile| {
                whole = profile.fingerprint(whole);
                whole.finish() == fingerprint
            };
            if catalogue.profiles().iter().any(is_last) {
                return Ok(map);
            }
        }
        Err(TerrainLoadError::Mismatch {
            setting: "catalogue",
            id: None,
        })
    }

    #[inline]
    pub fn get(&self, saved: u8) -> Option<MaterialIndex> {
        self.0[usize::from(saved)]
    }
}
