//! Stacks of materials.

use alloc::string::String;
use alloc::vec::Vec;

use super::reinforcement::Reinforcement;
use crate::accessors::accessors;
use crate::check::{check, check_count};
use crate::error::TerrainError;
use crate::hash::Hasher;

/// One layer of a [`Profile`].
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(deny_unknown_fields)
)]
pub struct Stratum {
    material: String,
    thickness: f32,
    reinforcement: Option<Reinforcement>,
}

impl Stratum {
    /// `thickness` metres of the material with this id, without bars.
    #[must_use]
    pub fn new(material: impl Into<String>, thickness: f32) -> Self {
        Self {
            material: material.into(),
            thickness,
            reinforcement: None,
        }
    }

    /// The id of its material.
    #[must_use]
    pub fn material(&self) -> &str {
        &self.material
    }

    accessors! {
        /// In metres, from 0.0001 to 1,000.
        thickness, with_thickness: f32;
        /// Its bars, if it has any.
        reinforcement, with_reinforcement: Option<Reinforcement>;
    }

    fn check(&self) -> Result<(), TerrainError> {
        check("thickness", self.thickness, 1e-4..=1000.0)?;
        let Some(bars) = self.reinforcement else {
            return Ok(());
        };
        check("cover", bars.cover(), 0.0..=self.thickness)?;
        bars.check_material()?;
        check("spacing", bars.spacing(), 0.01..=2.0)?;
        check("hardness", bars.hardness(), 1.0..=1000.0)?;
        check("yield energy", bars.yield_energy(), 1.0..=4e9)
    }
}

/// What lies under a place, from the top. Nothing is dug below its last stratum.
///
/// It is checked when it joins a [`Catalogue`](crate::Catalogue): 1 to 32 strata, which with the
/// drop are at most 1,000 m deep.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(deny_unknown_fields)
)]
pub struct Profile {
    id: String,
    strata: Vec<Stratum>,
    #[cfg_attr(feature = "serde", serde(default))]
    drop_height: f32,
}

impl Profile {
    /// A profile that rests on the ground, with its strata from the top.
    #[must_use]
    pub fn new(id: impl Into<String>, strata: impl IntoIterator<Item = Stratum>) -> Self {
        Self {
            id: id.into(),
            strata: strata.into_iter().collect(),
            drop_height: 0.0,
        }
    }

    /// The name by which layouts refer to it.
    #[must_use]
    pub fn id(&self) -> &str {
        &self.id
    }

    /// Its layers, from the top.
    #[must_use]
    pub fn strata(&self) -> &[Stratum] {
        &self.strata
    }

    accessors! {
        /// Metres of air under the last stratum, or 0 if it rests on the ground.
        ///
        /// A profile with a drop opens when its lowest bars fail or, if it has none, when a blow
        /// goes through it.
        drop_height, with_drop_height: f32;
    }

    pub(super) fn check(&self) -> Result<(), TerrainError> {
        check_count("number of strata", self.strata.len(), 1..=32)?;
        self.strata.iter().try_for_each(Stratum::check)?;
        check("drop height", self.drop_height, 0.0..=1000.0)?;
        let thickness: f32 = self.strata.iter().map(Stratum::thickness).sum();
        check(
            "depth of strata and drop",
            thickness + self.drop_height,
            0.0..=1000.0,
        )
    }

    pub(super) fn fingerprint(&self, hash: Hasher) -> Hasher {
        let figures = |bars: Reinforcement| {
            [
                bars.cover(),
                bars.spacing(),
                bars.hardness(),
                bars.yield_energy(),
            ]
        };
        self.strata.iter().fold(
            hash.text(&self.id).floats(&[self.drop_height]),
            |hash, stratum| {
                hash.text(&stratum.material)
                    .floats(&[stratum.thickness])
                    .floats(&stratum.reinforcement.map_or([0.0; 4], figures))
            },
        )
    }
}
