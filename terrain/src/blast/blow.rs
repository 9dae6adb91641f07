//! A blow, and what it leaves.

use glam::{Vec2, Vec3};

use crate::accessors::accessors;
use crate::catalogue::{BlowKind, MaterialIndex};
use crate::check::{FINITE, NOT_NEGATIVE, check, check_place};
use crate::error::TerrainError;
use crate::ledger::Volumes;

/// Energy put into the ground at one place.
///
/// In one material it removes `energy / specific energy` cubic metres, as a paraboloid.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(into = "super::wire::SavedBlow", try_from = "super::wire::SavedBlow")
)]
pub struct Blow {
    kind: BlowKind,
    place: Vec2,
    energy: f32,
    direction: Vec3,
    contact_radius: f32,
}

impl Blow {
    /// No bowl is wider than this radius, in metres. More energy only digs deeper.
    pub const MAX_RADIUS: f32 = 8.0;

    /// `energy` joules, straight down at the column (x, z).
    #[must_use]
    pub fn new(kind: BlowKind, x: f32, z: f32, energy: f32) -> Self {
        Self {
            kind,
            place: Vec2::new(x, z),
            energy,
            direction: Vec3::NEG_Y,
            contact_radius: 0.0,
        }
    }

    /// A bullet. One from a pistol has 500 J.
    #[must_use]
    pub fn ballistic(x: f32, z: f32, energy: f32) -> Self {
        Self::new(BlowKind::Ballistic, x, z, energy)
    }

    /// A hammer or a falling weight.
    #[must_use]
    pub fn blunt(x: f32, z: f32, energy: f32) -> Self {
        Self::new(BlowKind::Blunt, x, z, energy)
    }

    /// A blade or a spade.
    #[must_use]
    pub fn slash(x: f32, z: f32, energy: f32) -> Self {
        Self::new(BlowKind::Slash, x, z, energy)
    }

    /// An explosion on the ground. A grenade has 200 kJ and a shell 5 MJ.
    #[must_use]
    pub fn explosive(x: f32, z: f32, energy: f32) -> Self {
        Self::new(BlowKind::Explosive, x, z, energy)
    }

    accessors! {
        /// How it meets the ground.
        kind, with_kind: BlowKind;
        /// The joules that go into the ground. Finite, at least 0.
        energy, with_energy: f32;
        /// The radius in metres over which it acts, at least 0. It makes a bowl wider and
        /// shallower, not larger.
        contact_radius, with_contact_radius: f32;
    }

    /// Its (x, z), in metres.
    #[must_use]
    pub fn place(&self) -> Vec2 {
        self.place
    }

    /// The way it travels, at any finite length. Spoil flies back the other way; zero is straight down.
    #[must_use]
    pub fn direction(&self) -> Vec3 {
        self.direction
    }

    /// Sets [`direction`](Self::direction).
    #[must_use]
    pub fn with_direction(self, direction: impl Into<Vec3>) -> Self {
        Self {
            direction: direction.into(),
            ..self
        }
    }

    #[inline]
    pub(crate) fn check(&self) -> Result<(), TerrainError> {
        check_place(self.place)?;
        check("energy", self.energy, NOT_NEGATIVE)?;
        check("contact radius", self.contact_radius, NOT_NEGATIVE)?;
        self.direction
            .to_array()
            .into_iter()
            .try_for_each(|part| check("direction", part, FINITE))
    }
}

/// What a blow did. Lengths are in metres.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Crater {
    /// Where it struck, on the surface as that was. The height is 0 where there is no ground.
    pub point: Vec3,
    /// The radius of its bowl, or 0 if it did nothing.
    pub radius: f32,
    /// How far it dug at the centre.
    pub depth: f32,
    /// How far the strata are now dug at the centre, by all blows and with any fine mark or drop.
    pub total_depth: f32,
    /// What it removed.
    pub volumes: Volumes,
    /// The material now at the centre, or `None` where there is no ground.
    pub exposed: Option<MaterialIndex>,
    /// Whether the centre is through its last stratum.
    pub at_limit: bool,
    /// Whether bars show at the centre.
    pub bars_exposed: bool,
    /// Whether this blow opened a slab onto its drop.
    pub collapsed: bool,
    /// Whether it left only a fine mark, and moved no height.
    pub fine: bool,
}

impl Crater {
    /// Whether the blow did nothing: it missed the ground, or was too weak for it.
    #[must_use]
    pub fn is_nothing(&self) -> bool {
        self.radius == 0.0
    }
}
