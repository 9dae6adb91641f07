//! Bars inside a stratum.

use crate::accessors::accessors;
use crate::check::check_count;
use crate::error::TerrainError;

/// What bars are made of unless they say otherwise. A catalogue need not have it.
pub(super) const STEEL: &str = "steel";
const LONGEST_ID: usize = 32;

/// Bars inside a stratum.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reinforcement {
    cover: f32,
    spacing: f32,
    hardness: f32,
    yield_energy: f32,
    material: InlineId,
}

/// An id that can be `Copy`. One that is too long keeps only its length, to be refused by.
#[derive(Clone, Copy, PartialEq)]
struct InlineId {
    length: usize,
    bytes: [u8; LONGEST_ID],
}

impl InlineId {
    fn new(id: &str) -> Self {
        let mut bytes = [0; LONGEST_ID];
        if let Some(room) = bytes.get_mut(..id.len()) {
            room.copy_from_slice(id.as_bytes());
        }
        Self {
            length: id.len(),
            bytes,
        }
    }

    fn as_str(&self) -> &str {
        str::from_utf8(self.bytes.get(..self.length).unwrap_or_default()).unwrap_or_default()
    }
}

impl core::fmt::Debug for InlineId {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        self.as_str().fmt(f)
    }
}

impl Default for Reinforcement {
    fn default() -> Self {
        Self {
            cover: 0.03,
            spacing: 0.15,
            hardness: 4.0,
            yield_energy: 2.4e6,
            material: InlineId::new(STEEL),
        }
    }
}

impl Reinforcement {
    accessors! {
        /// Metres from the top of the stratum to the bars, up to its thickness. The default is 0.03.
        cover, with_cover: f32;
        /// Metres between bars, from 0.01 to 2. A blow bends them this far off. The default is 0.15.
        spacing, with_spacing: f32;
        /// How many times harder digging is among whole bars, from 1 to 1,000. The default is 4.
        hardness, with_hardness: f32;
        /// Joules that bare bars take before they fail, from 1 to 4 × 10⁹. The default is 2.4 MJ.
        yield_energy, with_yield_energy: f32;
    }

    /// The id of what they are made of, in up to 32 bytes. It decides only their
    /// [colour](crate::Catalogue::bar_color). The default is `steel`; any other must be in the
    /// catalogue.
    #[must_use]
    pub fn material(&self) -> &str {
        self.material.as_str()
    }

    /// Sets [`material`](Self::material).
    #[must_use]
    pub fn with_material(self, material: &str) -> Self {
        Self {
            material: InlineId::new(material),
            ..self
        }
    }

    pub(super) fn check_material(&self) -> Result<(), TerrainError> {
        check_count(
            "length of the bars' material id",
            self.material.length,
            0..=LONGEST_ID as u32,
        )
    }
}

/// The first form had no material, and a format without names cannot tell that one follows. There
/// a negative yield energy says so, which no catalogue could hold. Steel is written as it always was.
#[cfg(feature = "serde")]
mod wire {
    use alloc::string::String;

    use serde::de::value::MapAccessDeserializer;
    use serde::de::{MapAccess, SeqAccess, Visitor};
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::{Reinforcement, STEEL};
    use crate::save::parts::next_field;

    #[derive(Serialize, Deserialize)]
    #[serde(rename = "Reinforcement", default, deny_unknown_fields)]
    struct Saved {
        cover: f32,
        spacing: f32,
        hardness: f32,
        yield_energy: f32,
        #[serde(skip_serializing_if = "is_steel")]
        material: String,
    }

    fn is_steel(material: &str) -> bool {
        material == STEEL
    }

    impl Saved {
        fn new(bars: &Reinforcement) -> Self {
            let Reinforcement {
                cover,
                spacing,
                hardness,
                yield_energy,
                ..
            } = *bars;
            Self {
                cover,
                spacing,
                hardness,
                yield_energy,
                material: bars.material().into(),
            }
        }
    }

    impl Default for Saved {
        fn default() -> Self {
            Self::new(&Reinforcement::default())
        }
    }

    impl Serialize for Reinforcement {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            let mut saved = Saved::new(self);
            if !(is_steel(&saved.material) || serializer.is_human_readable()) {
                saved.yield_energy = -saved.yield_energy;
            }
            saved.serialize(serializer)
        }
    }

    struct Reader;

    impl<'de> Visitor<'de> for Reader {
        type Value = Saved;

        fn expecting(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
            f.write_str("a reinforcement")
        }

        fn visit_seq<A: SeqAccess<'de>>(self, mut fields: A) -> Result<Saved, A::Error> {
            let mut saved = Saved::default();
            for figure in [
                &mut saved.cover,
                &mut saved.spacing,
                &mut saved.hardness,
                &mut saved.yield_energy,
            ] {
                *figure = fields.next_element()?.unwrap_or(*figure);
            }
            if saved.yield_energy < 0.0 {
                saved.material = next_field(&mut fields, "material")?;
            }
            Ok(saved)
        }

        fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<Saved, A::Error> {
            Saved::deserialize(MapAccessDeserializer::new(fields))
        }
    }

    impl<'de> Deserialize<'de> for Reinforcement {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            const FIELDS: &[&str] = &["cover", "spacing", "hardness", "yield_energy", "material"];
            let is_text = deserializer.is_human_readable();
            let saved = deserializer.deserialize_struct("Reinforcement", FIELDS, Reader)?;
            let sign = if is_text || is_steel(&saved.material) {
                1.0
            } else {
                -1.0
            };
            Ok(Self::default()
                .with_cover(saved.cover)
                .with_spacing(saved.spacing)
                .with_hardness(saved.hardness)
                .with_yield_energy(sign * saved.yield_energy)
                .with_material(&saved.material))
        }
    }
}
