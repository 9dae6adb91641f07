//! Digging and heaping by volume, for shovels and editors.

use core::f32::consts::PI;
use core::ops::ControlFlow::{Break, Continue};

use glam::Vec2;

use crate::accessors::accessors;
use crate::catalogue::MaterialIndex;
use crate::check::{check, check_place};
use crate::error::TerrainError;
use crate::field::portions::{Disc, paraboloid};
use crate::field::vertex::Node;
use crate::ledger::{Tally, Volumes, credit};
use crate::math::{least, most};
use crate::setup::Setup;
use crate::terrain::Terrain;

/// The most that a heap's height may be over its radius. A taller spike would lean as it fell,
/// towards whichever neighbour happened to slide first.
const STEEPEST_HEAP: f32 = 8.0;

/// A volume to dig out or heap up at one place.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(
        into = "super::wire::SavedEarthwork",
        try_from = "super::wire::SavedEarthwork"
    )
)]
pub struct Earthwork {
    place: Vec2,
    volume: f32,
    radius: f32,
    cuts_rigid: bool,
}

impl Earthwork {
    /// The largest radius, in metres.
    pub const MAX_RADIUS: f32 = 16.0;

    /// `volume` cubic metres at the column (x, z), over the radius of a cone half as high.
    #[must_use]
    pub fn new(x: f32, z: f32, volume: f32) -> Self {
        let radius = least(libm::cbrtf(volume * (6.0 / PI)), Self::MAX_RADIUS);
        Self {
            place: Vec2::new(x, z),
            volume,
            radius,
            cuts_rigid: false,
        }
    }

    /// Its (x, z), in metres.
    #[must_use]
    pub fn place(&self) -> Vec2 {
        self.place
    }

    /// In cubic metres, from 0 to 10,000.
    #[must_use]
    pub fn volume(&self) -> f32 {
        self.volume
    }

    accessors! {
        /// In metres, from 0 to [`MAX_RADIUS`](Self::MAX_RADIUS). It acts as at least one cell.
        radius, with_radius: f32;
        /// Whether digging goes through rigid material, as an editor's brush does. By default it
        /// stops there, as a shovel does.
        cuts_rigid, with_cuts_rigid: bool;
    }

    pub(crate) fn check(&self) -> Result<(), TerrainError> {
        check_place(self.place)?;
        check("volume", self.volume, 0.0..=10_000.0)?;
        check("radius", self.radius, 0.0..=Self::MAX_RADIUS)
    }
}

/// # Earthworks
impl Terrain {
    /// Carries off a paraboloid of ground, with no rim and no pieces, and tells what came out.
    ///
    /// That is less than was asked for where it meets rigid material, the limit or the edge.
    ///
    /// # Errors
    /// If a number is NaN or out of range.
    pub fn dig(&mut self, work: Earthwork) -> Result<Volumes, TerrainError> {
        let Some(total) = self.units_of(&work)? else {
            return Ok(Volumes::default());
        };
        let grid = &self.setup().grid;
        let disc = Disc::new(
            grid.to_cells(work.place),
            most(1.0, work.radius * grid.per_metre as f32),
        );
        let (mut depths, mut tally) = (core::mem::take(&mut self.scratch), Tally::new());
        disc.share_out(total, &mut depths, |offset| disc.weigh(offset, paraboloid));
        let edit = self.edit(disc.area, |setup, vertex, node| {
            let depth = depths[disc.area.position(vertex)];
            node.excavate(setup, depth, work.cuts_rigid, &mut tally);
        });
        depths.clear();
        self.scratch = depths;
        tally.sort();
        self.state.flows.carry_off(&self.state.ground.setup, &tally);
        self.unsettle(edit.vertices);
        self.finish();
        Ok(tally.volumes(self.setup()))
    }

    /// Brings in a cone of a soft material, which then slides to its angle of repose.
    /// Tells how many cubic metres found ground to lie on.
    ///
    /// The cone is widened if it would be more than 8 times as high as its radius.
    ///
    /// # Errors
    /// If a number is NaN or out of range, or the material is unknown or rigid.
    pub fn heap(&mut self, work: Earthwork, material: &str) -> Result<f32, TerrainError> {
        let index = self.soft_material(material)?;
        let Some(total) = self.units_of(&work)? else {
            return Ok(0.0);
        };
        credit(&mut self.state.flows.added, total);
        let narrowest = libm::cbrtf(work.volume * (3.0 / (PI * STEEPEST_HEAP)));
        let laid = self.lay_cone(work.place, most(work.radius, narrowest), total, index);
        self.finish();
        Ok((laid as f64 * self.setup().grid.unit_volume()) as f32)
    }

    pub(crate) fn soft_material(&self, id: &str) -> Result<MaterialIndex, TerrainError> {
        let index = self.catalogue().material_index(id)?;
        if self.setup().material(index).is_soft() {
            Ok(index)
        } else {
            Err(TerrainError::RigidHeap { id: id.into() })
        }
    }

    /// The volume in units, or `None` if there is nothing to do.
    fn units_of(&self, work: &Earthwork) -> Result<Option<u64>, TerrainError> {
        work.check()?;
        let total = (f64::from(work.volume) / self.setup().grid.unit_volume() + 0.5) as u64;
        Ok(self
            .state
            .ground
            .height_at(work.place)
            .map(|_| total)
            .filter(|&total| total > 0))
    }
}

impl Node {
    /// Digs up to `depth` by hand, which takes any revetment with it, and tells how far it got.
    #[inline]
    pub fn excavate(
        &mut self,
        setup: &Setup,
        depth: u32,
        cuts_rigid: bool,
        tally: &mut Tally,
    ) -> u32 {
        let mut allowed = 0;
        let _ = self.layers(setup, |layer| {
            if !(cuts_rigid || setup.material(layer.material).is_soft()) {
                return Break(());
            }
            allowed += layer.thickness;
            Continue(())
        });
        let depth = depth.min(allowed);
        if depth > 0 {
            self.cut(setup, depth, |material, amount, top| {
                tally.add(setup, material, amount, top)
            });
            self.wear.fade_scorch(depth);
            self.wear.revetment = 0;
        }
        depth
    }
}
