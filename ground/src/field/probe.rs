//! Settles most blocked lines of sight from a few points along them, without finding a hit.

use glam::{DVec2, Vec3Swizzles};

use super::grid::{Grid, whole_part};
use super::pyramid::Pyramid;
use super::slab_test::ROUNDING;
use crate::ray::Ray;

/// Shares of the way. The second round is closer to the ends, where an eye is near the ground.
const PROBES: [[f64; 4]; 2] = [[0.1, 0.37, 0.63, 0.9], [0.025, 0.23, 0.77, 0.975]];

/// Whether a segment from [`Ray::between`] that starts above the ground is sure to get below it,
/// and so to cross it. False decides nothing.
#[inline]
pub(super) fn dips_below(grid: &Grid, pyramid: &Pyramid, segment: &Ray) -> bool {
    let layout = &grid.layout;
    let start = (segment.origin.xz() - layout.region.min.as_dvec2()) * layout.cells_per_metre;
    let heading = segment.given.xz() * layout.cells_per_metre;
    let end = start + heading;
    let inside = (end.cmpge(DVec2::ZERO) & end.cmple(layout.cells)).all();
    // Through a hole, or past the border, it could get below without crossing.
    if !(inside && pyramid.unbroken && segment.reach > 0.0) {
        return false;
    }
    let [low, high] = pyramid.range;
    let top = segment.origin.y + f64::from((low.abs() + high.abs()) * ROUNDING);
    let below = |share: f64| {
        let cell = whole_part(start + heading * share).0.min(layout.last() - 1);
        top + segment.given.y * share < f64::from(pyramid.low_around(cell))
    };
    // No branch within a round, so that its reads from memory overlap.
    PROBES
        .iter()
        .any(|round| round.iter().fold(false, |any, &share| any | below(share)))
}
