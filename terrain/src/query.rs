//! Reading a terrain.

use glam::{UVec2, Vec2, Vec3};

use crate::budgets::Budgets;
use crate::catalogue::{Catalogue, MaterialIndex, ProfileIndex};
use crate::field::surface::TerrainSample;
use crate::field::vertex::Node;
use crate::layout::TerrainLayout;
use crate::ledger::Ledger;
use crate::math::to_metres;
use crate::setup::Setup;
use crate::terrain::Terrain;

/// What lies under a place or a vertex. Lengths are in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TerrainColumn {
    /// The height of the surface.
    pub height: f32,
    /// The stack of strata.
    pub profile: ProfileIndex,
    /// The material on top: the loose one if there is any, or else that of the stratum.
    pub material: MaterialIndex,
    /// Which of the profile's strata digging has reached, from 0 at the top.
    pub stratum: u32,
    /// How far the strata have been dug, with the drop if they have opened.
    pub depth: f32,
    /// How much of the strata is left.
    pub remaining: f32,
    /// The thickness of loose ground on top.
    pub loose: f32,
    /// What the loose ground is, if there is any.
    pub loose_material: Option<MaterialIndex>,
    /// How dark fire has made it, from 0 to 1.
    pub scorch: f32,
    /// Whether it has caught fire.
    pub burnt: bool,
    /// How near its bars are to failing, from 0 to 1.
    pub bend: f32,
    /// Whether its bars lie bare. They are those of its `stratum`, or else the lowest above it.
    pub bars_exposed: bool,
    /// Whether a revetment keeps it from sliding.
    pub revetted: bool,
}

impl TerrainColumn {
    pub(crate) fn new(setup: &Setup, node: &Node, height: f32) -> Self {
        Self {
            height,
            profile: node.profile,
            material: node.exposed(setup),
            stratum: setup.strata(node.profile).index_at(node.wear.dug) as u32,
            depth: to_metres(node.wear.dug),
            remaining: to_metres(node.strata_left(setup)),
            loose: to_metres(node.wear.loose),
            loose_material: node.loose_material(),
            scorch: node.wear.scorch(),
            burnt: node.wear.burnt,
            bend: node.bend(setup),
            bars_exposed: node.shows_bars(setup),
            revetted: node.wear.revetment > 0,
        }
    }
}

/// How much a terrain holds, and where its material has gone.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TerrainStats {
    /// Chunks in memory.
    pub touched_chunks: usize,
    /// Chunks that wait to be redrawn.
    pub dirty_chunks: u64,
    /// Fine marks.
    pub marks: usize,
    /// Pieces in the air.
    pub flying_pieces: usize,
    /// Pieces lying as rubble.
    pub resting_pieces: usize,
    /// Vertices that wait to be checked for sliding. Each waits at most once.
    pub pending_slides: u64,
    /// Patches that burn.
    pub burning_patches: usize,
    /// Patches that have caught, and wait for room in the budget.
    pub waiting_patches: usize,
    /// The accounts of material.
    pub ledger: Ledger,
}

/// # Settings
impl Terrain {
    /// The least (x, z) of the bounds, in metres.
    #[must_use]
    pub fn min(&self) -> Vec2 {
        self.setup().grid.min
    }

    /// The greatest (x, z) of the bounds, in metres.
    #[must_use]
    pub fn max(&self) -> Vec2 {
        self.setup().grid.max
    }

    /// The side of a cell, in metres.
    #[must_use]
    pub fn cell_size(&self) -> f32 {
        self.setup().grid.step as f32
    }

    /// `[columns, rows]` of cells. There is one more vertex each way.
    #[must_use]
    pub fn size(&self) -> UVec2 {
        self.setup().grid.cells.as_uvec2()
    }

    /// The pull on pieces, in m/s².
    #[must_use]
    pub fn gravity(&self) -> f32 {
        self.setup().gravity
    }

    /// Its materials and profiles.
    #[must_use]
    pub fn catalogue(&self) -> &Catalogue {
        &self.setup().catalogue
    }

    /// Which profile lies where.
    #[must_use]
    pub fn layout(&self) -> &TerrainLayout {
        &self.state.ground.zoning.layout
    }

    /// Its limits on marks, pieces and the work of a step.
    #[must_use]
    pub fn budgets(&self) -> Budgets {
        self.setup().budgets
    }
}

/// # Queries
///
/// None of them allocates. Outside the bounds, over a hole in the base or for a NaN they find nothing.
impl Terrain {
    /// Whether a column is in the bounds.
    #[must_use]
    #[inline]
    pub fn contains(&self, x: f32, z: f32) -> bool {
        self.setup().grid.contains(Vec2::new(x, z))
    }

    /// The height of the ground, in metres.
    #[must_use]
    #[inline(always)]
    pub fn height_at(&self, x: f32, z: f32) -> Option<f32> {
        self.state.ground.height_at(Vec2::new(x, z))
    }

    /// The upward unit normal of the triangle at a column.
    #[must_use]
    #[inline]
    pub fn normal_at(&self, x: f32, z: f32) -> Option<Vec3> {
        self.sample_at(x, z).map(|sample| sample.normal)
    }

    /// The height and the normal at a column, for one look-up.
    #[must_use]
    #[inline]
    pub fn sample_at(&self, x: f32, z: f32) -> Option<TerrainSample> {
        self.state.ground.sample_at(Vec2::new(x, z))
    }

    /// What a blow would meet at a column.
    ///
    /// Depths are interpolated, and all but the height count a fine mark that covers the place.
    /// The profile, scorch and bend are those of the nearest corner of the triangle.
    #[must_use]
    pub fn column_at(&self, x: f32, z: f32) -> Option<TerrainColumn> {
        let spot = self.state.ground.spot_at(Vec2::new(x, z))?;
        let marks = &self.state.marks;
        let depth = marks
            .covering(spot.place)
            .map_or(0, |position| marks.all()[position].depth);
        Some(TerrainColumn::new(
            self.setup(),
            &spot.node.lowered(self.setup(), depth),
            spot.height,
        ))
    }

    /// The ground at the vertex `[column, row]`, which lies at `min + cell_size * [column, row]`.
    #[must_use]
    pub fn column(&self, index: impl Into<UVec2>) -> Option<TerrainColumn> {
        let node = self.state.ground.node(index.into().as_ivec2());
        node.is_ground()
            .then(|| TerrainColumn::new(self.setup(), &node, node.height()))
    }

    /// The counts and the material ledger.
    #[must_use]
    pub fn stats(&self) -> TerrainStats {
        let state = &self.state;

        TerrainStats {
            touched_chunks: state.ground.chunks.count,
            dirty_chunks: self.journal.dirty_count(),
            marks: state.marks.all().len(),
            flying_pieces: state.pieces.flying(),
            resting_pieces: state.pieces.resting,
            pending_slides: state.slides.waiting(),
            burning_patches: state.fire.patches.len(),
            waiting_patches: state.fire.waiting() as usize,
            ledger: state.ledger(),
        }
    }

    /// A hash of all that the future depends on, for peers to compare. It is the same on every machine.
    ///
    /// Edits keep the ground's part current, so the cost is only that of the pieces, slides and flames.
    /// The chunk size, the age of marks and the time left over by [`update`](Self::update) are not in it.
    #[must_use]
    pub fn state_hash(&self) -> u64 {
        self.state.hash()
    }

    pub(crate) fn on_ground(&self, place: Vec2) -> Vec3 {
        Vec3::new(
            place.x,
            self.state.ground.height_at(place).unwrap_or(0.0),
            place.y,
        )
    }
}
