//! Accounts of material.

use crate::catalogue::MaterialIndex;
use crate::setup::Setup;

/// The most materials that one result tells apart.
const KINDS: usize = 16;

/// Where the ground that was moved has gone, in whole units of [`unit`](Self::unit) m³.
///
/// No soft ground vanishes: `dug + added` is exactly `heaped + airborne + gone + taken`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ledger {
    /// Cubic metres in a unit, which is a micrometre of depth over one cell.
    pub unit: f64,
    /// Soft ground that has left its stratum.
    pub dug: u64,
    /// Soft ground brought in by [`Terrain::heap`](crate::Terrain::heap), or as fill.
    pub added: u64,
    /// Loose ground that lies on the terrain now.
    pub heaped: u64,
    /// Soft ground in the air now.
    pub airborne: u64,
    /// Soft ground that went over the edge or into a hole in the base.
    pub gone: u64,
    /// Soft ground carried off by [`Terrain::dig`](crate::Terrain::dig) or as cut, or burnt away.
    pub taken: u64,
    /// Rigid material removed. It is not conserved.
    pub broken: u64,
}

impl Ledger {
    /// Whether all soft ground is accounted for, as it always should be.
    #[must_use]
    pub fn is_balanced(&self) -> bool {
        let spent = [self.heaped, self.airborne, self.gone, self.taken];
        self.dug.wrapping_add(self.added) == spent.into_iter().fold(0, u64::wrapping_add)
    }
}

/// The part of the [`Ledger`] that cannot be read off the ground and the pieces.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Flows {
    pub dug: u64,
    pub added: u64,
    pub gone: u64,
    pub taken: u64,
    pub broken: u64,
}

impl Flows {
    /// Enters what was cut out of the strata, and gives all the soft ground that is now in hand.
    pub fn enter(&mut self, setup: &Setup, tally: &Tally) -> u64 {
        let mut soft = 0;
        for share in tally.shares() {
            if setup.material(share.material).is_soft() {
                credit(&mut self.dug, share.from_strata);
                soft += share.amount;
            } else {
                credit(&mut self.broken, share.amount);
            }
        }
        soft
    }

    /// Enters ground that was cut out and leaves the terrain.
    pub fn carry_off(&mut self, setup: &Setup, tally: &Tally) {
        let soft = self.enter(setup, tally);
        credit(&mut self.taken, soft);
    }

    pub fn to_array(self) -> [u64; 5] {
        [self.dug, self.added, self.gone, self.taken, self.broken]
    }
}

/// Accounts wrap, and so still balance after any length of play.
#[inline]
pub(crate) fn credit(account: &mut u64, amount: u64) {
    *account = account.wrapping_add(amount);
}

/// What one edit cut out of one material, in units.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Share {
    /// The least depth at which it was met; `None` on top of the strata.
    top: Option<u32>,
    pub material: MaterialIndex,
    pub amount: u64,
    from_strata: u64,
}

/// What one edit cut out.
#[derive(Clone, Debug)]
pub(crate) struct Tally {
    shares: [Share; KINDS],
    len: usize,
}

impl Tally {
    pub fn new() -> Self {
        Self {
            shares: [Share {
                top: None,
                material: MaterialIndex(0),
                amount: 0,
                from_strata: 0,
            }; KINDS],
            len: 0,
        }
    }

    pub fn shares(&self) -> &[Share] {
        &self.shares[..self.len]
    }

    #[inline]
    pub fn add(&mut self, setup: &Setup, material: MaterialIndex, amount: u32, top: Option<u32>) {
        let known = self
            .shares()
            .iter()
            .position(|share| share.material == material);
        let at = known.unwrap_or_else(|| self.open(setup, material, top));
        let share = &mut self.shares[at];
        share.amount += u64::from(amount);
        share.from_strata += u64::from(top.map_or(0, |_| amount));
        share.top = share.top.min(top);
    }

    /// Puts the materials in order from the top, whatever the order in which vertices were cut.
    pub fn sort(&mut self) {
        #[expect(
            clippy::disallowed_methods,
            reason = "each material is there once, so there are no ties"
        )]
        self.shares[..self.len].sort_unstable_by_key(|share| (share.top, share.material));
    }

    pub fn volumes(&self, setup: &Setup) -> Volumes {
        let mut volumes = Volumes::default();
        for share in self.shares() {
            volumes.add(
                share.material,
                share.amount as f64 * setup.grid.unit_volume(),
            );
        }
        volumes
    }

    /// When nearly full, soft ground joins other soft ground and rigid joins rigid, so that the
    /// ledger stays exact. The last place is kept for whichever of the two is missing.
    #[cold]
    fn open(&mut self, setup: &Setup, material: MaterialIndex, top: Option<u32>) -> usize {
        let is_like = |share: &Share| {
            setup.material(share.material).is_soft() == setup.material(material).is_soft()
        };
        if self.len + 1 >= KINDS
            && let Some(at) = self.shares().iter().rposition(is_like)
        {
            return at;
        }
        self.shares[self.len] = Share {
            top,
            material,
            amount: 0,
            from_strata: 0,
        };
        self.len += 1;
        self.len - 1
    }
}

/// The volume removed of each material, from the top.
///
/// It tells up to 15 materials apart; any more are counted with others.
#[derive(Clone, Copy, PartialEq)]
pub struct Volumes {
    materials: [MaterialIndex; KINDS],
    volumes: [f32; KINDS],
    len: u8,
}

impl Default for Volumes {
    fn default() -> Self {
        Self {
            materials: [MaterialIndex(0); KINDS],
            volumes: [0.0; KINDS],
            len: 0,
        }
    }
}

impl core::fmt::Debug for Volumes {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_map().entries(self.iter()).finish()
    }
}

impl Volumes {
    /// Each material and its volume in m³, from the top.
    pub fn iter(&self) -> impl Iterator<Item = (MaterialIndex, f32)> + '_ {
        self.materials
            .iter()
            .copied()
            .zip(self.volumes.iter().copied())
            .take(self.len.into())
    }

    /// The volume of all materials, in m³.
    #[must_use]
    pub fn total(&self) -> f32 {
        self.iter().fold(0.0, |total, (_, volume)| total + volume)
    }

    pub(crate) fn add(&mut self, material: MaterialIndex, volume: f64) {
        let known = self.iter().position(|(known, _)| known == material);
        let at = known.unwrap_or(usize::from(self.len).min(KINDS - 1));
        if at == usize::from(self.len) {
            self.materials[at] = material;
            self.len += 1;
        }
        self.volumes[at] += volume as f32;
    }
}
