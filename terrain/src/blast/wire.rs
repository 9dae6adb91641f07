//! Blows and impacts through serde. Bytes hold these fields in this order, so it may not change.

use serde::{Deserialize, Serialize};

use super::blow::Blow;
use super::impact::{Cause, Impact};
use crate::catalogue::BlowKind;
use crate::error::TerrainError;

#[derive(Serialize, Deserialize)]
#[serde(rename = "Blow", deny_unknown_fields)]
pub(crate) struct SavedBlow {
    kind: BlowKind,
    place: [f32; 2],
    energy: f32,
    direction: [f32; 3],
    contact_radius: f32,
}

impl From<Blow> for SavedBlow {
    fn from(it: Blow) -> Self {
        Self {
            kind: it.kind(),
            place: it.place().into(),
            energy: it.energy(),
            direction: it.direction().into(),
            contact_radius: it.contact_radius(),
        }
    }
}

impl TryFrom<SavedBlow> for Blow {
    type Error = TerrainError;

    fn try_from(saved: SavedBlow) -> Result<Self, TerrainError> {
        let value = Self::new(saved.kind, saved.place[0], saved.place[1], saved.energy)
            .with_direction(saved.direction)
            .with_contact_radius(saved.contact_radius);
        value.check().map(|()| value)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Impact", deny_unknown_fields)]
pub(crate) struct SavedImpact {
    cause: Cause,
    height: f32,
    blast_radius: f32,
}

impl From<Impact> for SavedImpact {
    fn from(it: Impact) -> Self {
        Self {
            cause: it.cause,
            height: it.height,
            blast_radius: it.blast_radius(),
        }
    }
}

impl TryFrom<SavedImpact> for Impact {
    type Error = TerrainError;

    fn try_from(saved: SavedImpact) -> Result<Self, TerrainError> {
        let value = match saved.cause {
            Cause::Blow(blow) => blow.at_height(saved.height),
            Cause::Flame(flame) => flame.at_height(saved.height),
        };
        let value = value.with_blast_radius(saved.blast_radius);
        value.check().map(|()| value)
    }
}
