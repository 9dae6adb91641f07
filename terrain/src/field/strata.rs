//! A profile in the form that digging uses: indices and whole micrometres.

use alloc::vec::Vec;

use crate::catalogue::{Catalogue, MaterialIndex, Profile};
use crate::error::TerrainError;
use crate::math::to_microns;

/// The reinforcement of one stratum.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bars {
    /// The depth at which they are bare.
    pub depth: u32,
    pub spacing: f32,
    pub hardness: f32,
    /// In joules.
    pub yield_energy: u32,
    /// Whether nothing else holds the profile up.
    pub lowest: bool,
}

/// One stratum. Depths are from the base.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Band {
    pub bottom: u32,
    pub material: MaterialIndex,
    pub bars: Option<Bars>,
}

#[derive(Clone, Debug)]
pub(crate) struct Strata {
    /// Never empty.
    pub bands: Vec<Band>,
    /// The depth of the last stratum's underside.
    pub limit: u32,
    /// The depth of an opened column. It equals the limit unless there is a drop.
    pub floor: u32,
}

impl Strata {
    pub fn new(profile: &Profile, catalogue: &Catalogue) -> Result<Self, TerrainError> {
        let lowest = profile
            .strata()
            .iter()
            .rposition(|stratum| stratum.reinforcement().is_some());
        let (mut bands, mut limit) = (Vec::new(), 0);
        for (index, stratum) in profile.strata().iter().enumerate() {
            let bars = stratum.reinforcement().map(|bars| Bars {
                depth: limit + to_microns(bars.cover()),
                spacing: bars.spacing(),
                hardness: bars.hardness(),
                yield_energy: bars.yield_energy() as u32,
                lowest: lowest == Some(index),
            });
            limit += to_microns(stratum.thickness());
            bands.push(Band {
                bottom: limit,
                material: catalogue.material_index(stratum.material())?,
                bars,
            });
        }
        Ok(Self {
            bands,
            limit,
            floor: limit + to_microns(profile.drop_height()),
        })
    }

    /// The stratum that shows at `depth`. At the limit and below it, that is the last.
    #[inline]
    pub fn index_at(&self, depth: u32) -> usize {
        self.bands
            .iter()
            .position(|band| band.bottom > depth)
            .unwrap_or(self.bands.len() - 1)
    }

    #[inline]
    pub fn band_at(&self, depth: u32) -> &Band {
        &self.bands[self.index_at(depth)]
    }

    /// The bars that a column dug to `depth` has yet to pass, in its stratum or holding it up.
    pub fn bars_at(&self, depth: u32) -> Option<Bars> {
        let holding = || {
            self.bands
                .iter()
                .filter_map(|band| band.bars)
                .find(|bars| bars.lowest && bars.depth <= depth)
        };
        let own = self.band_at(depth).bars;
        own.or_else(|| if self.has_drop() { holding() } else { None })
            .filter(|_| depth <= self.limit)
    }

    pub fn has_drop(&self) -> bool {
        self.floor > self.limit
    }

    pub fn has_bars(&self) -> bool {
        self.bands.iter().any(|band| band.bars.is_some())
    }

    /// Whether a column can be dug to `depth`.
    pub fn allows(&self, depth: u32) -> bool {
        depth <= self.limit || depth == self.floor
    }
}
