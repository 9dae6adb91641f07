//! What ground is made of.

use alloc::string::String;

use crate::accessors::accessors;
use crate::check::{NOT_NEGATIVE, check};
use crate::error::TerrainError;
use crate::hash::Hasher;

/// How a blow meets the ground.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
#[non_exhaustive]
pub enum BlowKind {
    /// A bullet or a fragment.
    Ballistic,
    /// A hammer or a falling weight.
    Blunt,
    /// A blade or a spade.
    Slash,
    /// A grenade or a shell.
    Explosive,
}

/// What a material breaks into.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
#[non_exhaustive]
pub enum Debris {
    /// Lumps, which bounce once.
    Clods,
    /// Grains, which stay where they fall.
    Dust,
    /// Small stones.
    #[default]
    Chips,
    /// Flat, sharp pieces.
    Shards,
    /// Long, thin pieces.
    Splinters,
}

/// Which texture a renderer should use. A mesh stores it as `pattern as u32`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
#[non_exhaustive]
#[repr(u32)]
pub enum SurfacePattern {
    /// Colour alone.
    #[default]
    Plain = 0,
    /// Blades of grass.
    Grass = 1,
    /// Crumbs of earth.
    Soil = 2,
    /// Fine grains.
    Sand = 3,
    /// Tarred grit.
    Asphalt = 4,
    /// Cast concrete.
    Concrete = 5,
    /// Square tiles.
    Tile = 6,
    /// Boards.
    Planks = 7,
    /// Rock or flagstones.
    Stone = 8,
}

impl SurfacePattern {
    /// Every pattern, in the order of their numbers.
    pub const ALL: &[Self] = &[
        Self::Plain,
        Self::Grass,
        Self::Soil,
        Self::Sand,
        Self::Asphalt,
        Self::Concrete,
        Self::Tile,
        Self::Planks,
        Self::Stone,
    ];
}

/// How a material stands up to one kind of blow.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(deny_unknown_fields)
)]
pub struct Resistance {
    specific_energy: f32,
    aspect: f32,
    #[cfg_attr(feature = "serde", serde(default))]
    threshold: f32,
    #[cfg_attr(feature = "serde", serde(default))]
    min_radius: f32,
}

impl Resistance {
    /// With no threshold and no smallest radius.
    #[must_use]
    pub fn new(specific_energy: f32, aspect: f32) -> Self {
        Self {
            specific_energy,
            aspect,
            threshold: 0.0,
            min_radius: 0.0,
        }
    }

    accessors! {
        /// Joules that remove a cubic metre, from 1 to 10¹⁵.
        specific_energy, with_specific_energy: f32;
        /// A bowl's depth over its radius, from 0.001 to 100.
        aspect, with_aspect: f32;
        /// Joules below which a blow does nothing, at least 0.
        threshold, with_threshold: f32;
        /// The smallest radius of a bowl, from 0 to 8 m.
        min_radius, with_min_radius: f32;
    }

    fn check(&self) -> Result<(), TerrainError> {
        check("specific energy", self.specific_energy, 1.0..=1e15)?;
        check("aspect", self.aspect, 0.001..=100.0)?;
        check("threshold", self.threshold, NOT_NEGATIVE)?;
        check("smallest radius", self.min_radius, 0.0..=8.0)
    }
}

/// A kind of ground. It is *soft* if it has an angle of repose, and otherwise *rigid*.
///
/// Its figures are checked when it joins a [`Catalogue`](crate::Catalogue).
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(deny_unknown_fields)
)]
#[doc(alias = "Material")]
pub struct TerrainMaterial {
    id: String,
    ballistic: Option<Resistance>,
    blunt: Option<Resistance>,
    slash: Option<Resistance>,
    explosive: Option<Resistance>,
    repose: Option<f32>,
    #[cfg_attr(feature = "serde", serde(default))]
    rim_share: f32,
    #[cfg_attr(feature = "serde", serde(default))]
    debris: Debris,
    #[cfg_attr(feature = "serde", serde(default))]
    max_scorch: f32,
    #[cfg_attr(feature = "serde", serde(default))]
    scorch_rate: f32,
    #[cfg_attr(feature = "serde", serde(default))]
    flammable: bool,
    #[cfg_attr(feature = "serde", serde(default))]
    burn_rate: f32,
    #[cfg_attr(feature = "serde", serde(default = "grey"))]
    color: [f32; 3],
    #[cfg_attr(feature = "serde", serde(default))]
    pattern: SurfacePattern,
}

impl TerrainMaterial {
    /// A rigid, grey material that ignores every blow and flame.
    #[must_use]
    pub fn new(id: impl Into<String>) -> Self {
        Self {
            id: id.into(),
            ballistic: None,
            blunt: None,
            slash: None,
            explosive: None,
            repose: None,
            rim_share: 0.0,
            debris: Debris::default(),
            max_scorch: 0.0,
            scorch_rate: 0.0,
            flammable: false,
            burn_rate: 0.0,
            color: grey(),
            pattern: SurfacePattern::default(),
        }
    }

    /// The name by which profiles refer to it.
    #[must_use]
    pub fn id(&self) -> &str {
        &self.id
    }

    /// The same figures under another id.
    #[must_use]
    pub fn with_id(self, id: impl Into<String>) -> Self {
        Self {
            id: id.into(),
            ..self
        }
    }

    /// How it stands up to `kind`, or `None` if it ignores such blows.
    #[must_use]
    #[inline]
    pub fn resistance(&self, kind: BlowKind) -> Option<Resistance> {
        match kind {
            BlowKind::Ballistic => self.ballistic,
            BlowKind::Blunt => self.blunt,
            BlowKind::Slash => self.slash,
            BlowKind::Explosive => self.explosive,
        }
    }

    /// Sets [`resistance`](Self::resistance).
    #[must_use]
    pub fn with_resistance(
        mut self,
        kind: BlowKind,
        resistance: impl Into<Option<Resistance>>,
    ) -> Self {
        *match kind {
            BlowKind::Ballistic => &mut self.ballistic,
            BlowKind::Blunt => &mut self.blunt,
            BlowKind::Slash => &mut self.slash,
            BlowKind::Explosive => &mut self.explosive,
        } = resistance.into();
        self
    }

    /// Whether it has an angle of repose, and so slides and can be heaped.
    #[must_use]
    #[inline]
    pub fn is_soft(&self) -> bool {
        self.repose.is_some()
    }

    accessors! {
        /// The steepest slope that it holds, from 0.05 to 1.5 radians, or `None` if it is rigid.
        repose, with_repose: Option<f32>;
        /// The share of its spoil that forms the rim, from 0 to 1. Only soft ground has rims.
        rim_share, with_rim_share: f32;
        /// What it breaks into.
        debris, with_debris: Debris;
        /// How dark fire can make it, from 0 to 1.
        max_scorch, with_max_scorch: f32;
        /// The scorch that it gains in a second at 800 °C, from 0 to 1,000.
        scorch_rate, with_scorch_rate: f32;
        /// Whether it catches fire.
        flammable, with_flammable: bool;
        /// The depth that burns away in a second at 800 °C, from 0 to 1 m.
        burn_rate, with_burn_rate: f32;
        /// Linear red, green and blue, each from 0 to 1.
        color, with_color: [f32; 3];
        /// Its texture, for renderers.
        pattern, with_pattern: SurfacePattern;
    }

    pub(super) fn check(&self) -> Result<(), TerrainError> {
        self.resistances()
            .iter()
            .flatten()
            .try_for_each(Resistance::check)?;
        self.repose
            .map_or(Ok(()), |repose| check("repose", repose, 0.05..=1.5))?;
        check("rim share", self.rim_share, 0.0..=1.0)?;
        check("most scorch", self.max_scorch, 0.0..=1.0)?;
        check("scorch rate", self.scorch_rate, 0.0..=1000.0)?;
        check("burn rate", self.burn_rate, 0.0..=1.0)?;
        self.color
            .iter()
            .try_for_each(|&channel| check("colour", channel, 0.0..=1.0))
    }

    /// Leaves out the looks, so that a game can recolour its ground and keep its saves.
    pub(super) fn fingerprint(&self, hash: Hasher) -> Hasher {
        let figures = |it: Resistance| [it.specific_energy, it.aspect, it.threshold, it.min_radius];
        hash.text(&self.id)
            .floats(
                self.resistances()
                    .map(|it| it.map_or([0.0; 4], figures))
                    .as_flattened(),
            )
            .floats(&[
                self.repose.unwrap_or(0.0),
                self.rim_share,
                self.max_scorch,
                self.scorch_rate,
                self.burn_rate,
            ])
            .word(self.debris as u8)
            .word(self.flammable)
    }

    fn resistances(&self) -> [Option<Resistance>; 4] {
        [self.ballistic, self.blunt, self.slash, self.explosive]
    }
}

fn grey() -> [f32; 3] {
    [0.35; 3]
}
