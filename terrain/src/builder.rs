//! Making a terrain.

use alloc::sync::Arc;
use alloc::vec::Vec;

use glam::Vec2;

use crate::budgets::Budgets;
use crate::catalogue::Catalogue;
use crate::check::check;
use crate::error::TerrainError;
use crate::field::base::{Base, BaseFn, TerrainBase};
use crate::field::grid::Grid;
use crate::field::strata::Strata;
use crate::layout::TerrainLayout;
use crate::layout::shape::EdgeRule;
use crate::layout::zoning::Zoning;
use crate::math::to_metres;
use crate::setup::Setup;
use crate::sight::bounds::BaseBounds;
use crate::sliding::repose::Repose;
use crate::state::State;
use crate::terrain::Terrain;

/// The settings of a [`Terrain`], which [`build`](Self::build) checks.
#[derive(Clone, Debug)]
#[must_use]
pub struct TerrainBuilder {
    min: Vec2,
    max: Vec2,
    cell_size: f32,
    chunk_size: u32,
    gravity: f32,
    fire_reach: f32,
    seed: u64,
    base: Base,
    layout: TerrainLayout,
    catalogue: Catalogue,
    budgets: Budgets,
    #[cfg(feature = "serde")]
    load_limit: u64,
}

impl Terrain {
    /// Starts a terrain from `min` to `max`, both (x, z) in metres and inclusive.
    ///
    /// A side is from 1 cm to 40 km long, and no corner is more than 100 km out along an axis. If a
    /// side is not a whole number of cells, the meshes of its last cells overhang `max`.
    pub fn builder(min: impl Into<Vec2>, max: impl Into<Vec2>) -> TerrainBuilder {
        TerrainBuilder {
            min: min.into(),
            max: max.into(),
            cell_size: 0.1,
            chunk_size: 32,
            gravity: 9.81,
            fire_reach: 10.0,
            seed: 0,
            base: Base::default(),
            layout: TerrainLayout::default(),
            catalogue: Catalogue::default(),
            budgets: Budgets::default(),
            #[cfg(feature = "serde")]
            load_limit: 1 << 30,
        }
    }
}

impl TerrainBuilder {
    /// The side of a cell, from 0.01 to 16 m, kept to the micrometre. The default is 0.1.
    pub fn cell_size(self, cell_size: f32) -> Self {
        Self { cell_size, ..self }
    }

    /// Cells along the side of a chunk, from 1 to 512. The default is 32.
    ///
    /// A chunk is the unit of memory, at 28 bytes a vertex, and of redrawing.
    pub fn chunk_size(self, chunk_size: u32) -> Self {
        Self { chunk_size, ..self }
    }

    /// The pull on pieces, from 0.1 to 100 m/s². The default is 9.81.
    pub fn gravity(self, gravity: f32) -> Self {
        Self { gravity, ..self }
    }

    /// How far fire may spread from the middle of its flame, from 0 to 1,000 m. The default is 10.
    pub fn fire_reach(self, fire_reach: f32) -> Self {
        Self { fire_reach, ..self }
    }

    /// Decides the shape of rims and the flight of pieces. The default is 0.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// The height of untouched ground. The default is flat at 0.
    pub fn base(self, base: impl TerrainBase + 'static) -> Self {
        Self {
            base: Base(Some(Arc::new(base))),
            ..self
        }
    }

    /// The base as a pure function of x and z, under the rules of [`TerrainBase::height`].
    ///
    /// Rays cannot skip over such a base; implement [`TerrainBase`] if they are long.
    pub fn base_fn(self, height: impl Fn(f32, f32) -> f32 + Send + Sync + 'static) -> Self {
        self.base(BaseFn(height))
    }

    /// Which profile lies where. The default is `concrete_slab` everywhere.
    pub fn layout(self, layout: TerrainLayout) -> Self {
        Self { layout, ..self }
    }

    /// The materials and profiles that the layout may name.
    pub fn catalogue(self, catalogue: Catalogue) -> Self {
        Self { catalogue, ..self }
    }

    /// Limits on marks, pieces and the work of a step.
    pub fn budgets(self, budgets: Budgets) -> Self {
        Self { budgets, ..self }
    }

    /// The most bytes that one save or delta may fill. The default is 1 GiB.
    ///
    /// A few bytes of a save can touch a whole chunk, so lower this for saves from strangers.
    #[cfg(feature = "serde")]
    pub fn load_limit(self, load_limit: u64) -> Self {
        Self { load_limit, ..self }
    }

    /// Makes untouched ground. Its cost does not depend on the bounds.
    ///
    /// # Errors
    /// If a setting is out of range, or the layout has a bad zone or an unknown profile.
    pub fn build(self) -> Result<Terrain, TerrainError> {
        let grid = Grid::new(self.min, self.max, self.cell_size, self.chunk_size)?;
        check("gravity", self.gravity, 0.1..=100.0)?;
        check("fire reach", self.fire_reach, 0.0..=1000.0)?;
        self.budgets.check()?;
        let Self {
            catalogue, base, ..
        } = self;
        let zoning = Zoning::new(self.layout, EdgeRule::Inside, &catalogue, &grid)?;

        let fingerprints = [base.fingerprint(&grid), catalogue.fingerprint()];

        let strata = catalogue
            .profiles()
            .iter()
            .map(|profile| Strata::new(profile, &catalogue));
        let repose: Vec<_> = catalogue
            .materials()
            .iter()
            .map(|it| it.repose().map(|angle| Repose::new(angle, &grid)))
            .collect();
        let setup = Setup {
            fingerprint: grid.fingerprint(fingerprints),
            #[cfg(feature = "serde")]
            fingerprints,
            strata: strata.collect::<Result<_, _>>()?,
            gentlest: [0, 1].map(|run| {
                let holds = repose.iter().flatten().map(|it| it.holds[run]);
                to_metres(holds.min().unwrap_or(0) as f64)
            }),
            repose,
            base_bounds: BaseBounds::new(&base, &grid),
            grid,
            base,
            catalogue,
            gravity: self.gravity,
            fire_reach: self.fire_reach,
            budgets: self.budgets,
            seed: self.seed,
            #[cfg(feature = "serde")]
            load_limit: self.load_limit,
        };
        Ok(Terrain::new(State::untouched(
            Arc::new(setup),
            Arc::new(zoning),
        )))
    }
}
