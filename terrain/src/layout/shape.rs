//! What lies inside a zone.

use alloc::vec::Vec;

use glam::{DVec2, IVec2, Vec2};

use crate::check::{NOT_NEGATIVE, check, check_count, check_place};
use crate::error::TerrainError;
use crate::field::grid::{Area, Grid};
use crate::hash::Hasher;
use crate::layout::ZoneShape;
use crate::math::{least, most};

/// Two corners of a polygon.
pub(crate) type Edge = [[f32; 2]; 2];

/// Whether a place that is exactly on a polygon's edge is in the polygon.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum EdgeRule {
    /// It is, as for the other shapes, so two zones that share an edge leave no gap.
    Inside,
    /// It depends on which way the edge runs. Only layouts from saves of format 1 have this.
    #[cfg_attr(not(feature = "serde"), expect(dead_code))]
    ByWinding,
}

impl ZoneShape {
    /// Checks the shape, adds it to `hash` and gives the corners of its bounding box.
    pub(crate) fn check(&self, hash: &mut Hasher) -> Result<[Vec2; 2], TerrainError> {
        match *self {
            Self::Rect { min, max } => {
                check_place(min.into())?;
                check("zone max x", max[0], min[0]..=f32::MAX)?;
                check("zone max z", max[1], min[1]..=f32::MAX)?;
                *hash = hash.word(0u8).floats(&min).floats(&max);
                Ok([min.into(), max.into()])
            }
            Self::Circle { center, radius } => {
                check_place(center.into())?;
                check("zone radius", radius, NOT_NEGATIVE)?;
                *hash = hash.word(1u8).floats(&center).floats(&[radius]);
                Ok([Vec2::from(center) - radius, Vec2::from(center) + radius])
            }
            Self::Polygon { ref points } => {
                check_count("number of polygon corners", points.len(), 3..=65_536)?;
                *hash = hash.word(points.len() as u64).floats(points.as_flattened());
                points
                    .iter()
                    .try_fold([Vec2::MAX, Vec2::MIN], |[min, max], &point| {
                        check_place(point.into())?;
                        Ok([min.min(point.into()), max.max(point.into())])
                    })
            }
        }
    }

    pub(crate) fn contains(&self, place: Vec2, rule: EdgeRule) -> bool {
        match *self {
            Self::Rect { min, max } => {
                place.cmpge(min.into()).all() && place.cmple(max.into()).all()
            }
            Self::Circle { center, radius } => {
                offset(center, place).length_squared() <= f64::from(radius) * f64::from(radius)
            }
            Self::Polygon { ref points } => encloses(edges_of(points), place, rule),
        }
    }

    /// Whether it holds all or none of a rectangle, if one of the two is plain.
    pub(crate) fn covers(&self, min: Vec2, max: Vec2) -> Option<bool> {
        let corners = [min, max, min.with_x(max.x), max.with_x(min.x)];
        // It asks a polygon only of a place that no edge is near.
        let contains = |place| self.contains(place, EdgeRule::Inside);
        match *self {
            Self::Circle { center, .. } if !contains(Vec2::from(center).clamp(min, max)) => {
                Some(false)
            }
            Self::Polygon { ref points } => {
                let may_cross = |[from, to]: Edge| {
                    let (a, b) = (Vec2::from(from), Vec2::from(to));
                    let side = |corner| offset(from, corner).perp_dot(offset(to, corner));
                    a.min(b).cmple(max).all()
                        && a.max(b).cmpge(min).all()
                        && corners.iter().any(|&corner| side(corner) >= 0.0)
                        && corners.iter().any(|&corner| side(corner) <= 0.0)
                };
                (!edges_of(points).any(may_cross)).then(|| contains(min))
            }
            _ => corners.into_iter().all(contains).then_some(true),
        }
    }

    /// Visits those of `vertices` that it contains. `edges` is working memory.
    pub(crate) fn fill(
        &self,
        grid: &Grid,
        vertices: Area,
        rule: EdgeRule,
        edges: &mut Vec<Edge>,
        visit: impl FnMut(IVec2),
    ) {
        let Self::Polygon { points } = self else {
            return vertices
                .points()
                .filter(|&it| self.contains(grid.place_of(it), rule))
                .for_each(visit);
        };
        // Only the edges that reach these rows can change what lies inside.
        let [low, high] = [vertices.min, vertices.max].map(|corner| grid.place_of(corner).y);
        edges.clear();
        edges.extend(
            edges_of(points).filter(|[a, b]| least(a[1], b[1]) <= high && most(a[1], b[1]) >= low),
        );
        vertices
            .points()
            .filter(|&it| encloses(edges.iter().copied(), grid.place_of(it), rule))
            .for_each(visit);
    }
}

fn edges_of(points: &[[f32; 2]]) -> impl Iterator<Item = Edge> + '_ {
    points
        .iter()
        .zip(points.iter().cycle().skip(1))
        .map(|(&from, &to)| [from, to])
}

/// The even-odd rule.
#[inline]
fn encloses(edges: impl Iterator<Item = Edge>, place: Vec2, rule: EdgeRule) -> bool {
    let mut inside = false;
    for [from, to] in edges.map(|edge| edge.map(|end| offset(end, place))) {
        if from.perp_dot(to) == 0.0 && from.dot(to) <= 0.0 && rule == EdgeRule::Inside {
            return true;
        }
        inside ^= crosses_beside([from, to]);
    }
    inside
}

/// Whether an edge crosses the half-line that runs from the origin along +X.
#[inline]
pub(crate) fn crosses_beside([from, to]: [DVec2; 2]) -> bool {
    (from.y > 0.0) != (to.y > 0.0) && (from.perp_dot(to) > 0.0) == (to.y > 0.0)
}

#[inline]
fn offset(point: [f32; 2], from: Vec2) -> DVec2 {
    Vec2::from(point).as_dvec2() - from.as_dvec2()
}
