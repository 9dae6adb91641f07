//! One column of ground.

use core::ops::ControlFlow;

use glam::IVec2;

use super::stamp::Stamp;
use crate::catalogue::{MaterialIndex, ProfileIndex};
use crate::hash::{mix, pack};
use crate::math::to_metres;
use crate::setup::Setup;

/// The deepest heap on a vertex: 1,000 m.
pub(crate) const MAX_LOOSE: u32 = 1_000_000_000;
/// Digging or covering this much leaves no scorch to see.
const SCORCH_DEPTH: u32 = 4096;

/// What has happened to a vertex. Depths are in micrometres.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C, packed(2))] // Leaves room for the profile and the stamp in a node of 24 bytes.
pub(crate) struct Wear {
    pub dug: u32,
    pub loose: u32,
    /// Joules that its bars have taken.
    pub bend: u32,
    /// In 65,535ths.
    pub scorch: u16,
    /// Zero while there is no loose ground, so that equal columns have equal bits.
    pub loose_material: u8,
    pub burnt: bool,
    /// Zero if nothing holds it up. Else its strata cannot slide, nor can loose ground to a depth
    /// of one millimetre less than this.
    pub revetment: u16,
}

impl Wear {
    /// The height above the base.
    #[inline]
    pub fn offset(&self) -> i32 {
        self.loose as i32 - self.dug as i32
    }

    pub fn is_untouched(&self) -> bool {
        *self == Self::default()
    }

    pub fn scorch(&self) -> f32 {
        f32::from(self.scorch) / f32::from(u16::MAX)
    }

    /// The loose ground that no revetment holds.
    #[inline]
    pub fn unheld(&self) -> u32 {
        self.loose
            .saturating_sub(u32::from(self.revetment.saturating_sub(1)) * 1000)
    }

    /// Holds up the strata, and the loose ground that is here now, to a depth of 65 m.
    pub fn revet(&mut self) {
        self.revetment = (self.loose.div_ceil(1000) + 1)
            .try_into()
            .unwrap_or(u16::MAX);
    }

    /// What a change from `before` to `self` at `vertex` adds to the hash of the ground.
    ///
    /// That hash is a sum, over the vertices, of a number for the place times a number for the
    /// wear which is zero for untouched ground.
    #[inline]
    pub fn hash_change(&self, before: &Self, vertex: IVec2) -> u64 {
        let weigh = |now: u32, then: u32, weight: u64| {
            u64::from(now)
                .wrapping_sub(then.into())
                .wrapping_mul(weight)
        };
        let looks = |it: &Self| {
            u32::from(it.scorch) << 9 | u32::from(it.loose_material) << 1 | u32::from(it.burnt)
        };
        let change = weigh(self.dug, before.dug, 0xD6E8_FEB8_6659_FD93)
            .wrapping_add(weigh(self.loose, before.loose, 0xA076_1D64_78BD_642F))
            .wrapping_add(weigh(self.bend, before.bend, 0xE703_7ED1_A0B4_28DB))
            .wrapping_add(weigh(looks(self), looks(before), 0x8EBC_6AF0_9C88_C6E3))
            .wrapping_add(weigh(
                self.revetment.into(),
                before.revetment.into(),
                0x5899_65CC_7537_4CC3,
            ));
        (mix(!pack(vertex)) | 1).wrapping_mul(change)
    }

    /// Lays loose ground on top and tells how much found room. The thicker material names the mix.
    #[inline]
    pub fn pile(&mut self, depth: u32, material: MaterialIndex) -> u32 {
        let depth = depth.min(MAX_LOOSE - self.loose);
        if depth > self.loose {
            self.loose_material = material.0;
        }
        self.loose += depth;
        self.fade_scorch(depth);
        depth
    }

    /// Takes off `depth` of loose ground, which must be there.
    #[inline]
    pub fn unpile(&mut self, depth: u32) {
        debug_assert!(depth <= self.loose);
        self.loose -= depth;
        if self.loose == 0 {
            self.loose_material = 0;
        }
    }

    #[inline]
    pub fn fade_scorch(&mut self, depth: u32) {
        if self.scorch > 0 {
            self.scorch =
                (u32::from(self.scorch) * SCORCH_DEPTH.saturating_sub(depth) / SCORCH_DEPTH) as u16;
        }
    }
}

/// A run of one material that digging meets on its way down.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Layer {
    pub material: MaterialIndex,
    pub thickness: u32,
    /// More than 1 among whole bars.
    pub hardness: f32,
}

/// A vertex: its wear, and the base and profile that lie under it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Node {
    pub wear: Wear,
    /// NaN where there is no ground.
    pub base: f32,
    pub profile: ProfileIndex,
    pub stamp: Stamp,
}

const _: () = assert!(size_of::<Node>() == 24);

impl Node {
    pub const VOID: Self = Self {
        wear: Wear {
            dug: 0,
            loose: 0,
            bend: 0,
            scorch: 0,
            loose_material: 0,
            burnt: false,
            revetment: 0,
        },
        base: f32::NAN,
        profile: ProfileIndex(0),
        stamp: Stamp::NEVER,
    };

    #[inline]
    pub fn is_ground(&self) -> bool {
        !self.base.is_nan()
    }

    #[inline]
    pub fn height(&self) -> f32 {
        self.base + to_metres(self.wear.offset())
    }

    /// The material on top.
    #[inline]
    pub fn exposed(&self, setup: &Setup) -> MaterialIndex {
        self.loose_material()
            .unwrap_or_else(|| setup.strata(self.profile).band_at(self.wear.dug).material)
    }

    #[inline]
    pub fn loose_material(&self) -> Option<MaterialIndex> {
        (self.wear.loose > 0).then_some(MaterialIndex(self.wear.loose_material))
    }

    /// The depth of strata that can still be dug.
    pub fn strata_left(&self, setup: &Setup) -> u32 {
        setup
            .strata(self.profile)
            .limit
            .saturating_sub(self.wear.dug)
    }

    /// The depth that can still be dug, loose ground included.
    pub fn left(&self, setup: &Setup) -> u32 {
        self.wear.loose + self.strata_left(setup)
    }

    /// How near its bars are to failing, from 0 to 1.
    pub fn bend(&self, setup: &Setup) -> f32 {
        let bars = setup.strata(self.profile).bars_at(self.wear.dug);
        bars.map_or(0.0, |bars| {
            self.wear.bend.min(bars.yield_energy) as f32 / bars.yield_energy as f32
        })
    }

    pub fn shows_bars(&self, setup: &Setup) -> bool {
        let bars = setup.strata(self.profile).bars_at(self.wear.dug);
        self.wear.loose == 0 && bars.is_some_and(|bars| self.wear.dug >= bars.depth)
    }

    /// Visits what is left of the column, from the top.
    #[inline(always)]
    pub fn layers<B>(
        &self,
        setup: &Setup,
        mut visit: impl FnMut(Layer) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        if let Some(material) = self.loose_material() {
            visit(Layer {
                material,
                thickness: self.wear.loose,
                hardness: 1.0,
            })?;
        }
        let (mut depth, mut bend) = (self.wear.dug, self.wear.bend);
        for band in &setup.strata(self.profile).bands {
            if band.bottom <= depth {
                continue;
            }
            let whole = band.bars.filter(|bars| bend < bars.yield_energy);
            let (cover, hardness) =
                whole.map_or((band.bottom, 1.0), |bars| (bars.depth, bars.hardness));
            for (bottom, hardness) in [(cover, 1.0), (band.bottom, hardness)] {
                if bottom > depth {
                    visit(Layer {
                        material: band.material,
                        thickness: bottom - depth,
                        hardness,
                    })?;
                    depth = bottom;
                }
            }
            bend = 0;
        }
        ControlFlow::Continue(())
    }

    /// Takes up to `depth` off the top. `taken` gets each material, its amount, and the depth of its
    /// top in the strata, which is `None` for loose ground.
    #[inline(always)]
    pub fn cut(
        &mut self,
        setup: &Setup,
        depth: u32,
        mut taken: impl FnMut(MaterialIndex, u32, Option<u32>),
    ) {
        let loose = depth.min(self.wear.loose);
        if loose > 0 {
            taken(MaterialIndex(self.wear.loose_material), loose, None);
            self.wear.unpile(loose);
        }
        let strata = setup.strata(self.profile);
        let target = self
            .wear
            .dug
            .saturating_add(depth - loose)
            .min(strata.limit);
        for band in &strata.bands {
            if self.wear.dug >= target {
                break;
            }
            if band.bottom > self.wear.dug {
                let bottom = band.bottom.min(target);
                taken(band.material, bottom - self.wear.dug, Some(self.wear.dug));
                self.wear.dug = bottom;
                // The bend belongs to the bars of one stratum; those of the next start straight.
                if bottom == band.bottom && band.bars.is_some_and(|bars| !bars.lowest) {
                    self.wear.bend = 0;
                }
            }
        }
    }

    /// The column as it would be with `depth` taken off.
    pub fn lowered(mut self, setup: &Setup, depth: u32) -> Self {
        self.cut(setup, depth, |_, _, _| {});
        self
    }
}
