//! Putting a flame to the ground.

use core::ops::ControlFlow::Break;

use glam::{IVec2, Vec2, Vec3};

use super::map::Ignition;
use super::patches::{all_patches, patch_at, patch_middle};
use crate::accessors::accessors;
use crate::check::{NOT_NEGATIVE, check, check_place};
use crate::error::TerrainError;
use crate::field::grid::Area;
use crate::field::portions::Disc;
use crate::field::vertex::Node;
use crate::ledger::{Tally, Volumes};
use crate::math::{least, most, to_microns};
use crate::setup::Setup;
use crate::terrain::Terrain;

/// A cooler flame does nothing, in °C.
const KINDLING: f32 = 200.0;
/// The temperature for which materials state their rates, in °C.
const REFERENCE: f32 = 800.0;

/// Heat on a disc of ground. All of its duration acts at once, so a flame thrower sends a short
/// flame each frame.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(into = "super::wire::SavedFlame", try_from = "super::wire::SavedFlame")
)]
pub struct Flame {
    place: Vec2,
    radius: f32,
    temperature: f32,
    seconds: f32,
}

impl Flame {
    /// The largest radius, in metres.
    pub const MAX_RADIUS: f32 = 16.0;

    /// A second at 800 °C, on the disc of `radius` metres round the column (x, z).
    #[must_use]
    pub fn new(x: f32, z: f32, radius: f32) -> Self {
        Self {
            place: Vec2::new(x, z),
            radius,
            temperature: REFERENCE,
            seconds: 1.0,
        }
    }

    /// Its (x, z), in metres.
    #[must_use]
    pub fn place(&self) -> Vec2 {
        self.place
    }

    accessors! {
        /// In metres, from 0 to [`MAX_RADIUS`](Self::MAX_RADIUS). It acts as at least one cell.
        radius, with_radius: f32;
        /// In °C. Below 200 it does nothing; from there its effect is in proportion, up to 1,600.
        temperature, with_temperature: f32;
        /// How long it burns. Finite, at least 0.
        seconds, with_seconds: f32;
    }

    pub(crate) fn check(&self) -> Result<(), TerrainError> {
        check_place(self.place)?;
        check("radius", self.radius, 0.0..=Self::MAX_RADIUS)?;
        check("temperature", self.temperature, -273.15..=f32::MAX)?;
        check("seconds", self.seconds, NOT_NEGATIVE)
    }
}

/// What a flame did.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Burn {
    /// Whether it darkened or ate any ground.
    pub scorched: bool,
    /// How many patches caught fire.
    pub ignited: u32,
    /// What it burnt away.
    pub volumes: Volumes,
}

impl Burn {
    /// Whether the flame changed nothing.
    #[must_use]
    pub fn is_nothing(&self) -> bool {
        !self.scorched && self.ignited == 0
    }
}

/// # Fire
impl Terrain {
    /// Scorches the ground under a flame, eats what burns away, and lights what is flammable and
    /// has not burnt. A flame whose middle is not over the ground does nothing.
    ///
    /// # Errors
    /// If a number is NaN or out of range.
    pub fn burn(&mut self, flame: Flame) -> Result<Burn, TerrainError> {
        flame.check()?;
        if flame.temperature < KINDLING
            || flame.seconds == 0.0
            || self.state.ground.height_at(flame.place).is_none()
        {
            return Ok(Burn::default());
        }
        // Lighting comes first, since the flame may eat all that could have caught.
        let ignited = self.light_under(&flame);
        let exposure = least(flame.seconds, 1e9) * least(flame.temperature / REFERENCE, 2.0);
        let grid = &self.setup().grid;
        let disc = Disc::new(
            grid.to_cells(flame.place),
            most(1.0, flame.radius * grid.per_metre as f32),
        );
        let (scorched, volumes) = self.apply_heat(disc.area, |setup, vertex, node, tally| {
            let heat = disc.weigh(disc.offset(vertex), |distance| {
                (2.0 - 2.0 * distance).clamp(0.0, 1.0)
            });
            scorch(setup, node, exposure * heat, tally);
        });
        self.finish();
        Ok(Burn {
            scorched,
            ignited,
            volumes,
        })
    }

    /// The middle of each burning patch, on the ground.
    pub fn burning_points(&self) -> impl Iterator<Item = Vec3> + '_ {
        let (grid, burning) = (&self.setup().grid, self.state.fire.patches.iter());
        burning.map(|patch| self.on_ground(patch_middle(grid, patch.at).min(grid.max)))
    }

    /// Runs an edit that [`scorch`]es, and tells whether it changed anything and what it ate.
    pub(crate) fn apply_heat(
        &mut self,
        area: Area,
        mut heat: impl FnMut(&Setup, IVec2, &mut Node, &mut Tally),
    ) -> (bool, Volumes) {
        let mut tally = Tally::new();
        let edit = self.edit(area, |setup, vertex, node| {
            heat(setup, vertex, node, &mut tally)
        });
        if edit.heights_moved {
            tally.sort();
            self.state.flows.carry_off(&self.state.ground.setup, &tally);
            self.unsettle(edit.vertices);
        }
        (!edit.vertices.is_empty(), tally.volumes(self.setup()))
    }

    /// Lights a patch if it has not burnt and the ground at `fuel` is flammable.
    pub(crate) fn try_to_light(
        &mut self,
        patch: IVec2,
        fuel: Vec2,
        source: Vec2,
        lane: Ignition,
    ) -> bool {
        let setup = self.setup();
        let catches =
            all_patches(&setup.grid).contains(patch) && !self.state.fire.has_caught(patch) && {
                let node = self.state.ground.node(setup.grid.nearest_vertex(fuel));
                node.is_ground() && setup.material(node.exposed(setup)).flammable()
            };
        if catches {
            self.state
                .fire
                .light(patch, source, lane, self.budgets().burning_patches());
            self.record_patch(patch);
        }
        catches
    }

    fn light_under(&mut self, flame: &Flame) -> u32 {
        let grid = self.setup().grid.clone();
        let mut ignited = u32::from(self.try_to_light(
            patch_at(&grid, flame.place),
            flame.place,
            flame.place,
            Ignition::Direct,
        ));
        let patches = Area::new(
            patch_at(&grid, flame.place - flame.radius),
            patch_at(&grid, flame.place + flame.radius),
        );
        for patch in patches.points() {
            let middle = patch_middle(&grid, patch);
            let is_under = middle.distance_squared(flame.place) <= flame.radius * flame.radius;
            ignited += u32::from(
                is_under && self.try_to_light(patch, middle, flame.place, Ignition::Direct),
            );
        }
        ignited
    }
}

/// Exposes a vertex to `seconds` of fire at the reference temperature.
#[inline]
pub(crate) fn scorch(setup: &Setup, node: &mut Node, seconds: f32, tally: &mut Tally) {
    let material = setup.material(node.exposed(setup));
    let to_fixed = |scorch: f32| (scorch * f32::from(u16::MAX) + 0.5) as u16;
    let darker = node
        .wear
        .scorch
        .saturating_add(to_fixed(material.scorch_rate() * seconds));
    node.wear.scorch = darker
        .min(to_fixed(material.max_scorch()))
        .max(node.wear.scorch);
    let eaten = to_microns(material.burn_rate() * seconds);
    if eaten > 0
        && let Break(thickness) = node.layers(setup, |top| Break(top.thickness))
    {
        node.cut(setup, eaten.min(thickness), |material, amount, top| {
            tally.add(setup, material, amount, top)
        });
    }
}
