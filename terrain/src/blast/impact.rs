//! Hits as a game knows them: at a point in space, or along a ray.

use glam::Vec3;

use super::blow::{Blow, Crater};
use crate::accessors::accessors;
use crate::catalogue::BlowKind;
use crate::check::{FINITE, NOT_NEGATIVE, check};
use crate::error::TerrainError;
use crate::fire::flame::{Burn, Flame};
use crate::math::{most, sqrt};
use crate::sight::ray::RayHit;
use crate::terrain::Terrain;

/// A burst higher than this share of its blast radius leaves the ground alone.
const BURST_CEILING: f32 = 0.35;
/// How far above the ground, in metres, a blow that is not a burst still touches it.
const TOUCH: f32 = 0.1;

/// A blow or a flame at a point in space, from [`Blow::at_height`] or [`Flame::at_height`].
///
/// - A burst at height h over the ground, with a blast radius R, has (1 - h / 0.35R)² of its
///   energy, and none above that.
/// - A blow without a blast radius must be within its contact radius and 0.1 m of the ground.
/// - A flame is a ball, and burns the disc in which that meets the ground.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(
        into = "super::wire::SavedImpact",
        try_from = "super::wire::SavedImpact"
    )
)]
pub struct Impact {
    pub(crate) cause: Cause,
    pub(crate) height: f32,
    blast_radius: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
pub(crate) enum Cause {
    Blow(Blow),
    Flame(Flame),
}

impl Impact {
    accessors! {
        /// How far a blow's blast reaches, in metres, or 0 if it is not a burst. A flame ignores it.
        blast_radius, with_blast_radius: f32;
    }

    pub(crate) fn check(&self) -> Result<(), TerrainError> {
        check("y", self.height, FINITE)?;
        check("blast radius", self.blast_radius, NOT_NEGATIVE)?;
        match self.cause {
            Cause::Blow(blow) => blow.check(),
            Cause::Flame(flame) => flame.check(),
        }
    }
}

impl Blow {
    /// This blow at the point (x, `y`, z), for [`Terrain::hit`].
    #[must_use]
    pub fn at_height(self, y: f32) -> Impact {
        Impact {
            cause: Cause::Blow(self),
            height: y,
            blast_radius: 0.0,
        }
    }
}

impl Flame {
    /// This flame at the point (x, `y`, z), for [`Terrain::hit`].
    #[must_use]
    pub fn at_height(self, y: f32) -> Impact {
        Impact {
            cause: Cause::Flame(self),
            height: y,
            blast_radius: 0.0,
        }
    }
}

/// What an [`Impact`] did.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum ImpactOutcome {
    /// It was too high, too weak or not over the ground.
    Nothing,
    /// A blow reached the ground.
    Struck(Crater),
    /// A flame reached the ground.
    Burnt(Burn),
}

/// A shot that met the ground.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Shot {
    /// Where, on the ground as it was.
    pub hit: RayHit,
    /// What it did there.
    pub crater: Crater,
}

/// # Hits from the game
impl Terrain {
    /// Takes a blow or a flame at a point in space. One below the surface acts as if it were on it.
    ///
    /// # Errors
    /// If a number is NaN or out of range.
    pub fn hit(&mut self, impact: Impact) -> Result<ImpactOutcome, TerrainError> {
        impact.check()?;
        let above = |place| {
            self.state
                .ground
                .height_at(place)
                .map_or(f32::INFINITY, |ground| most(0.0, impact.height - ground))
        };
        let outcome = match impact.cause {
            Cause::Blow(blow) => {
                let strength = if impact.blast_radius > 0.0 {
                    most(
                        0.0,
                        1.0 - above(blow.place()) / impact.blast_radius / BURST_CEILING,
                    )
                } else {
                    f32::from(above(blow.place()) <= blow.contact_radius() + TOUCH)
                };
                let crater = self.strike(blow.with_energy(blow.energy() * strength * strength))?;
                (!crater.is_nothing()).then_some(ImpactOutcome::Struck(crater))
            }
            Cause::Flame(flame) => {
                let (radius, above) = (flame.radius(), above(flame.place()));
                if above > radius + TOUCH {
                    return Ok(ImpactOutcome::Nothing);
                }
                let burn =
                    self.burn(flame.with_radius(sqrt(most(0.0, radius * radius - above * above))))?;
                (!burn.is_nothing()).then_some(ImpactOutcome::Burnt(burn))
            }
        };
        Ok(outcome.unwrap_or(ImpactOutcome::Nothing))
    }

    /// Fires `energy` joules along a ray, and strikes the ground where the ray meets it as it now
    /// is. Gives `None` for a miss. The ray is as for [`raycast`](Self::raycast).
    ///
    /// # Errors
    /// If the energy or the range is negative, or a number is NaN or, but for the range, infinite.
    pub fn shoot(
        &mut self,
        origin: impl Into<Vec3>,
        direction: impl Into<Vec3>,
        range: f32,
        kind: BlowKind,
        energy: f32,
    ) -> Result<Option<Shot>, TerrainError> {
        let (origin, direction) = (origin.into(), direction.into());
        let blow_at =
            |point: Vec3| Blow::new(kind, point.x, point.z, energy).with_direction(direction);
        blow_at(origin).check()?;
        check("y", origin.y, FINITE)?;
        check("range", range, 0.0..=f32::INFINITY)?;
        let Some(hit) = self.raycast(origin, direction, range) else {
            return Ok(None);
        };
        Ok(Some(Shot {
            hit,
            crater: self.strike(blow_at(hit.point))?,
        }))
    }
}
