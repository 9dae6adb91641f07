//! All that is fixed when a terrain is built. Its clones share it.

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::f64::consts::SQRT_2;

use glam::IVec2;

use crate::base::TerrainBase;
use crate::budgets::Budgets;
use crate::catalogue::{Catalogue, MaterialIndex, ProfileIndex, TerrainMaterial};
use crate::grid::{Area, Grid, MAX_COORDINATE};
use crate::hash::{Hasher, Random};
use crate::math::{MICRONS, least, most};
use crate::strata::Strata;

/// The lowest and the highest of some ground, in metres.
pub(crate) type Span = [f32; 2];

/// How far a soft material may fall from one vertex to the next, in micrometres, along an axis and
/// along a diagonal.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Repose {
    /// What a slide aims for.
    pub rests: [i64; 2],
    /// What sets it going: a degree more, so that slides end.
    pub holds: [i64; 2],
}

impl Repose {
    pub fn new(angle: f32, grid: &Grid) -> Self {
        let falls = |angle: f64| {
            [1.0, SQRT_2].map(|run| (libm::tan(angle) * run * grid.step * MICRONS) as i64)
        };
        Self {
            rests: falls(angle.into()),
            holds: falls(f64::from(angle) + 1f64.to_radians()),
        }
    }
}

/// The base, sampled at vertices. It is flat at 0 without a source.
#[derive(Clone, Default)]
pub(crate) struct Base(pub Option<Arc<dyn TerrainBase>>);

impl core::fmt::Debug for Base {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.write_str(if self.is_flat() { "Flat" } else { "Custom" })
    }
}

impl Base {
    #[inline]
    pub fn is_flat(&self) -> bool {
        self.0.is_none()
    }

    /// NaN where there is no ground.
    #[inline]
    pub fn height(&self, grid: &Grid, vertex: IVec2) -> f32 {
        let Some(source) = &self.0 else {
            return 0.0;
        };
        let place = grid.place_of(vertex);
        let height = source.height(place.x, place.y);
        // Adding zero turns -0 into 0.
        if height.abs() <= MAX_COORDINATE {
            height + 0.0
        } else {
            f32::NAN
        }
    }

    pub fn span(&self, grid: &Grid, vertices: Area) -> Span {
        let Some(source) = &self.0 else {
            return [0.0; 2];
        };
        let range = source.height_range(grid.place_of(vertices.min), grid.place_of(vertices.max));
        let (low, high) = range.map_or((f32::NAN, f32::NAN), |range| range.into_inner());
        [most(-MAX_COORDINATE, low), least(MAX_COORDINATE, high)]
    }

    /// A hash of the heights on a coarse lattice and at scattered vertices.
    pub fn fingerprint(&self, grid: &Grid) -> u64 {
        let lattice = Area::new(IVec2::ZERO, IVec2::splat(16))
            .points()
            .map(|at| at * grid.cells / 16);
        let mut random = Random(0);
        let mut index = move |last: i32| (random.bits() % (last as u64 + 1)) as i32;
        let scattered = (0..768).map(|_| IVec2::new(index(grid.cells.x), index(grid.cells.y)));
        let bits = |height: f32| {
            if height.is_nan() {
                u64::MAX
            } else {
                height.to_bits().into()
            }
        };
        Hasher::default()
            .words(
                lattice
                    .chain(scattered)
                    .map(|vertex| bits(self.height(grid, vertex))),
            )
            .finish()
    }
}

#[derive(Debug)]
pub(crate) struct Setup {
    pub grid: Grid,
    pub base: Base,
    pub base_span: Span,
    pub catalogue: Catalogue,
    /// Tells apart terrains whose untouched ground differs.
    pub fingerprint: u64,
    /// Of the base and of the catalogue.
    #[cfg(feature = "serde")]
    pub fingerprints: [u64; 2],
    /// By profile.
    pub strata: Vec<Strata>,
    /// By material; `None` for a rigid one.
    pub repose: Vec<Option<Repose>>,
    pub gravity: f32,
    pub fire_reach: f32,
    pub budgets: Budgets,
    pub seed: u64,
    #[cfg(feature = "serde")]
    pub load_limit: u64,
}

impl Setup {
    #[inline]
    pub fn material(&self, index: MaterialIndex) -> &TerrainMaterial {
        &self.catalogue.materials()[usize::from(index)]
    }

    #[inline]
    pub fn strata(&self, index: ProfileIndex) -> &Strata {
        &self.strata[usize::from(index)]
    }
}
