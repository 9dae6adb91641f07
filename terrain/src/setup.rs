//! All that is fixed when a terrain is built. Its clones share it.

use alloc::vec::Vec;

use crate::budgets::Budgets;
use crate::catalogue::{Catalogue, MaterialIndex, ProfileIndex, TerrainMaterial};
use crate::field::base::Base;
use crate::field::grid::Grid;
use crate::field::strata::Strata;
use crate::sight::bounds::BaseBounds;
use crate::sliding::repose::Repose;

#[derive(Debug)]
pub(crate) struct Setup {
    pub grid: Grid,
    pub base: Base,
    pub base_bounds: BaseBounds,
    pub catalogue: Catalogue,
    /// Tells apart terrains whose untouched ground differs.
    pub fingerprint: u64,
    /// Of the base and of the catalogue.
    #[cfg(feature = "serde")]
    pub fingerprints: [u64; 2],
    /// By profile.
    pub strata: Vec<Strata>,
    /// By material; `None` for a rigid one.
    pub repose: Vec<Option<Repose>>,
    /// The least of their `holds`, in metres.
    pub gentlest: [f32; 2],
    pub gravity: f32,
    pub fire_reach: f32,
    pub budgets: Budgets,
    pub seed: u64,
    #[cfg(feature = "serde")]
    pub load_limit: u64,
}

impl Setup {
    #[inline]
    pub fn material(&self, index: MaterialIndex) -> &TerrainMaterial {
        &self.catalogue.materials()[usize::from(index)]
    }

    #[inline]
    pub fn strata(&self, index: ProfileIndex) -> &Strata {
        &self.strata[usize::from(index)]
    }
}
