//! A mover's serde form.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::mover::{DiagonalRule, LandRule, Mover, Swimming};
use crate::error::check_range;

/// Its fields must never be reordered or renamed.
#[derive(Serialize, Deserialize)]
struct WireMover {
    body_height: u8,
    footprint: [u32; 2],
    max_climb: u16,
    max_drop: u16,
    climb_cost: u16,
    diagonal_rule: DiagonalRule,
    swimming: Swimming,
    land_rule: LandRule,
}

/// Only a mover without a filter has a serde form, since a filter is code.
impl Serialize for Mover {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let wire = WireMover {
            body_height: self.body_height(),
            footprint: self.footprint().to_array(),
            max_climb: self.max_climb(),
            max_drop: self.max_drop(),
            climb_cost: self.climb_cost(),
            diagonal_rule: self.diagonal_rule(),
            swimming: self.swimming(),
            land_rule: self.land_rule(),
        };
        wire.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Mover {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let wire = WireMover::deserialize(deserializer)?;
        check_range("body height", wire.body_height, 1, u8::MAX).map_err(de::Error::custom)?;
        Self::new(wire.max_climb)
            .with_body_height(wire.body_height)
            .with_max_drop(wire.max_drop)
            .with_climb_cost(wire.climb_cost)
            .with_diagonal_rule(wire.diagonal_rule)
            .with_swimming(wire.swimming)
            .with_land_rule(wire.land_rule)
            .with_footprint(wire.footprint)
            .map_err(de::Error::custom)
    }
}
