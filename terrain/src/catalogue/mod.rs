//! Materials and profiles, by id.

mod material;
mod profile;
mod reinforcement;
mod standard;
#[cfg(feature = "serde")]
pub(crate) mod wire;

use alloc::string::String;
use alloc::vec::Vec;

pub use material::{BlowKind, Debris, Resistance, SurfacePattern, TerrainMaterial};
pub use profile::{Profile, Stratum};
pub use reinforcement::Reinforcement;

use crate::check::check_count;
use crate::error::TerrainError;
use crate::hash::Hasher;

/// Where a material is in its [`Catalogue`]. Overriding a material keeps its index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MaterialIndex(pub(crate) u8);

/// Where a profile is in its [`Catalogue`]. Overriding a profile keeps its index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ProfileIndex(pub(crate) u8);

impl From<MaterialIndex> for usize {
    /// Its position in [`Catalogue::materials`].
    fn from(index: MaterialIndex) -> Self {
        index.0.into()
    }
}

impl From<ProfileIndex> for usize {
    /// Its position in [`Catalogue::profiles`].
    fn from(index: ProfileIndex) -> Self {
        index.0.into()
    }
}

/// The materials and profiles that a terrain knows: up to 256 of each.
///
/// The default has the materials `turf`, `soil`, `sand`, `gravel`, `asphalt`, `concrete`, `mortar`,
/// `ceramic`, `wood` and `stone`, and the profiles `lawn`, `dirt`, `sand`, `road`, `concrete_slab`,
/// `suspended_slab`, `tile_floor`, `wood_floor` and `stone_paving`. Their figures are those of the
/// MIT-licensed game-terrain package by Anderson Fernandes. They are tuned for play: the energy of
/// a blow is what goes into the ground, and 200 kJ is a grenade.
///
/// Through serde it is `{ "materials": [...], "profiles": [...] }`. What is read is laid over the
/// default, so a file lists only what it adds or overrides.
///
/// ```
/// use underfoot_terrain::{BlowKind, Catalogue, Profile, Resistance, Stratum, TerrainMaterial};
///
/// let snow = TerrainMaterial::new("snow")
///     .with_resistance(BlowKind::Explosive, Resistance::new(5e5, 0.4))
///     .with_repose(Some(45f32.to_radians()));
/// let drift = Profile::new("drift", [Stratum::new("snow", 0.6), Stratum::new("soil", 1.0)]);
/// let catalogue = Catalogue::default().with_material(snow)?.with_profile(drift)?;
/// assert_eq!(catalogue.profiles().len(), 10);
/// # Ok::<(), underfoot_terrain::TerrainError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(try_from = "Overrides")
)]
pub struct Catalogue {
    materials: Vec<TerrainMaterial>,
    profiles: Vec<Profile>,
}

impl Default for Catalogue {
    fn default() -> Self {
        Self {
            materials: standard::materials(),
            profiles: standard::profiles(),
        }
    }
}

impl Catalogue {
    /// Adds a material, or overrides the one with its id.
    ///
    /// # Errors
    /// If a figure is out of range or the catalogue is full.
    pub fn with_material(mut self, material: TerrainMaterial) -> Result<Self, TerrainError> {
        material
            .check()
            .map_err(|error| error.within(material.id()))?;
        put(
            &mut self.materials,
            material,
            TerrainMaterial::id,
            "number of materials",
        )?;
        Ok(self)
    }

    /// Adds a profile, or overrides the one with its id.
    ///
    /// # Errors
    /// If a figure is out of range, a material is unknown or the catalogue is full.
    pub fn with_profile(mut self, profile: Profile) -> Result<Self, TerrainError> {
        profile
            .check()
            .map_err(|error| error.within(profile.id()))?;
        for stratum in profile.strata() {
            self.material_index(stratum.material())?;
            if let Some(bars) = stratum.reinforcement()
                && bars.material() != reinforcement::STEEL
            {
                self.material_index(bars.material())?;
            }
        }
        put(
            &mut self.profiles,
            profile,
            Profile::id,
            "number of profiles",
        )?;
        Ok(self)
    }

    /// Every material, in the order of their indices.
    #[must_use]
    pub fn materials(&self) -> &[TerrainMaterial] {
        &self.materials
    }

    /// Every profile, in the order of their indices.
    #[must_use]
    pub fn profiles(&self) -> &[Profile] {
        &self.profiles
    }

    /// The material at an index, or `None` for an index from a larger catalogue.
    #[must_use]
    pub fn material(&self, index: MaterialIndex) -> Option<&TerrainMaterial> {
        self.materials.get(usize::from(index))
    }

    /// The profile at an index, or `None` for an index from a larger catalogue.
    #[must_use]
    pub fn profile(&self, index: ProfileIndex) -> Option<&Profile> {
        self.profiles.get(usize::from(index))
    }

    /// Finds a material by its id.
    ///
    /// # Errors
    /// If there is none. The error lists the known ids.
    pub fn material_index(&self, id: &str) -> Result<MaterialIndex, TerrainError> {
        find(&self.materials, id, TerrainMaterial::id)
            .map(MaterialIndex)
            .map_err(|known| TerrainError::UnknownMaterial {
                id: id.into(),
                known,
            })
    }

    /// Finds a profile by its id.
    ///
    /// # Errors
    /// If there is none. The error lists the known ids.
    pub fn profile_index(&self, id: &str) -> Result<ProfileIndex, TerrainError> {
        find(&self.profiles, id, Profile::id)
            .map(ProfileIndex)
            .map_err(|known| TerrainError::UnknownProfile {
                id: id.into(),
                known,
            })
    }

    /// The linear colour of bars: that of their material, or a dark grey if there is none of its id.
    #[must_use]
    pub fn bar_color(&self, bars: &Reinforcement) -> [f32; 3] {
        let material = self.materials.iter().find(|it| it.id() == bars.material());
        material.map_or([0.09, 0.085, 0.08], TerrainMaterial::color)
    }

    pub(crate) fn fingerprint(&self) -> u64 {
        let hash = self
            .materials
            .iter()
            .fold(Hasher::default(), |hash, it| it.fingerprint(hash));
        self.profiles
            .iter()
            .fold(hash, |hash, it| it.fingerprint(hash))
            .finish()
    }
}

#[cfg(feature = "serde")]
#[derive(Default, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Overrides {
    materials: Vec<TerrainMaterial>,
    profiles: Vec<Profile>,
}

#[cfg(feature = "serde")]
impl TryFrom<Overrides> for Catalogue {
    type Error = TerrainError;

    fn try_from(overrides: Overrides) -> Result<Self, TerrainError> {
        let catalogue = overrides
            .materials
            .into_iter()
            .try_fold(Self::default(), Self::with_material)?;
        overrides
            .profiles
            .into_iter()
            .try_fold(catalogue, Self::with_profile)
    }
}

/// The position of the entry called `id`, or else all the ids.
fn find<T>(entries: &[T], id: &str, id_of: fn(&T) -> &str) -> Result<u8, String> {
    let position = entries.iter().position(|entry| id_of(entry) == id);
    position
        .map(|at| at as u8)
        .ok_or_else(|| entries.iter().map(id_of).collect::<Vec<_>>().join(", "))
}

fn put<T>(
    entries: &mut Vec<T>,
    entry: T,
    id_of: fn(&T) -> &str,
    field: &'static str,
) -> Result<(), TerrainError> {
    match entries.iter_mut().find(|old| id_of(old) == id_of(&entry)) {
        Some(old) => *old = entry,
        None => entries.push(entry),
    }
    check_count(field, entries.len(), 0..=256)
}
