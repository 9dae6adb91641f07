//! Queries on a road.

use alloc::sync::Arc;
use alloc::vec::Vec;

use glam::{DVec3, Vec2, Vec3};

use super::patch::{Patch, Rims, upward};
use super::section::{Rail, Station, blend};
use crate::bounds::{Bounds, Region};
use crate::cast::{Shape, Sweep, casts_by_sweep};
use crate::index::{Floor, PartIndex};
use crate::ray::{Crossing, Ray, RayHit};
use crate::surface::{Batch, Geometry, GroundSurface, SurfaceHit};

/// A thin road along a centripetal Catmull-Rom spline. It may pass over itself any number of times.
///
/// Width and bank ease between control points without overshooting. The road follows the spline to
/// about 2 mm, and samples and rays meet the same surface. The earlier stretch wins a tie.
#[derive(Clone, Debug)]
pub struct RibbonSurface {
    pub(super) stations: Arc<[Station]>,
    pub(super) rails: Vec<Rail>,
    /// In order, and apart from each other.
    pub(super) gaps: Vec<[f32; 2]>,
    closed: bool,
    /// One part for each pair of neighbouring stations.
    index: PartIndex,
}

/// A point of the road.
#[derive(Clone, Copy)]
pub(super) struct Spot {
    pub piece: usize,
    /// The rail on its left.
    pub rail: usize,
    pub u: f64,
    pub v: f64,
}

impl RibbonSurface {
    pub(super) fn new(
        stations: Vec<Station>,
        rails: Vec<Rail>,
        gaps: Vec<[f32; 2]>,
        closed: bool,
    ) -> Self {
        let index = PartIndex::build(stations.windows(2).map(|ends| {
            let corners = ends
                .iter()
                .flat_map(|end| rails.iter().map(|rail| rail.point(end)));
            Bounds::around(corners.map(|corner| corner.as_vec3()))
        }));
        Self {
            stations: stations.into(),
            rails,
            gaps,
            closed,
            index,
        }
    }

    /// The length of the centre line in metres, gaps included.
    pub fn length(&self) -> f32 {
        self.stations[self.stations.len() - 1].distance as f32
    }

    /// The centre line at a distance along it, even in a gap; none outside `0..=length`.
    pub fn point_at(&self, distance: f32) -> Option<Vec3> {
        (0.0..=self.length()).contains(&distance).then(|| {
            let (piece, u) = self.locate(f64::from(distance));
            blend(
                self.stations[piece].center,
                self.stations[piece + 1].center,
                u,
            )
            .as_vec3()
        })
    }

    /// The piece that holds a distance, and the share of the way along it.
    pub(super) fn locate(&self, distance: f64) -> (usize, f64) {
        let inner = &self.stations[1..self.stations.len() - 1];
        let piece = inner.partition_point(|station| station.distance <= distance);
        let (start, end) = (
            self.stations[piece].distance,
            self.stations[piece + 1].distance,
        );
        (
            piece,
            if distance < end {
                (distance - start) / (end - start)
            } else {
                1.0
            },
        )
    }

    pub(super) fn patch(&self, piece: usize, rail: usize) -> Patch {
        let along = |rail: &Rail| [piece, piece + 1].map(|at| rail.point(&self.stations[at]));
        Patch {
            left: along(&self.rails[rail]),
            right: along(&self.rails[rail + 1]),
        }
    }

    pub(super) fn hit(&self, Spot { piece, rail, u, v }: Spot) -> SurfaceHit {
        let (start, end) = (&self.stations[piece], &self.stations[piece + 1]);
        let patch = self.patch(piece, rail);
        let tangent = blend(start.tangent, end.tangent, u).normalize_or(start.tangent);
        let lateral = |rail: &Rail| blend(rail.lateral(start), rail.lateral(end), u);
        SurfaceHit {
            tilt: patch.normal(u, v).as_vec3(),
            tangent: tangent.as_vec3(),
            distance: self.distance(piece, u),
            lateral: blend(
                lateral(&self.rails[rail]),
                lateral(&self.rails[rail + 1]),
                v,
            ) as f32,
            half_width: blend(start.half_width, end.half_width, u) as f32,
            bank: blend(start.bank, end.bank, u) as f32,
            ..SurfaceHit::new(
                patch.point(u, v).y as f32,
                upward(patch.across(u), tangent).as_vec3(),
            )
        }
    }

    fn distance(&self, piece: usize, u: f64) -> f32 {
        blend(
            self.stations[piece].distance,
            self.stations[piece + 1].distance,
            u,
        ) as f32
    }

    /// The edges of a gap are road, wherever rounding has put them.
    fn in_gap(&self, distance: f32, patch: &Patch) -> bool {
        let next = self.gaps.partition_point(|gap| gap[1] <= distance);
        self.gaps.get(next).is_some_and(|gap| {
            let give = 2.0 * patch.give() as f32;
            gap[0] + give < distance && distance < gap[1] - give
        })
    }

    /// Visits every place where a whole line meets one piece of road.
    fn crossings(
        &self,
        piece: usize,
        origin: DVec3,
        direction: DVec3,
        mut visit: impl FnMut(Spot, &Patch),
    ) {
        let ends = [0, self.stations.len() - 2].map(|end| piece == end && !self.closed);
        for rail in 0..self.rails.len() - 1 {
            let patch = self.patch(piece, rail);
            let rims = Rims {
                ends,
                sides: [rail == 0, rail + 2 == self.rails.len()],
            };
            for [u, v] in patch.crossings(origin, direction, rims) {
                if !self.in_gap(self.distance(piece, u), &patch) {
                    visit(Spot { piece, rail, u, v }, &patch);
                }
            }
        }
    }

    fn sweep(&self, sweep: &dyn Sweep) {
        self.index.sweep(sweep, |piece| {
            self.quads(piece as usize, |[a, b, c, d]| {
                sweep.meet(Shape::Thin(&[[a, b, c], [a, c, d]]), None)
            });
        });
    }
}

impl GroundSurface for RibbonSurface {
    fn sample_band(&self, x: f32, z: f32, lo: f32, hi: f32) -> Option<SurfaceHit> {
        let foot = Vec3::new(x, 0.0, z).as_dvec3();
        let (floor, _) = self.index.highest(Vec2::new(x, z), [lo, hi], |piece, _| {
            let mut best: Option<Floor<Spot>> = None;
            self.crossings(piece as usize, foot, DVec3::NEG_Y, |spot, patch| {
                let y = patch.point(spot.u, spot.v).y as f32;
                if y < hi && best.is_none_or(|best| y > best.y) {
                    best = Some(Floor {
                        y,
                        rank: 0.0,
                        detail: spot,
                    });
                }
            });
            best
        })?;
        Some(self.hit(floor.detail))
    }

    fn raycast(&self, origin: Vec3, direction: Vec3, range: f32) -> Option<RayHit> {
        let ray = Ray::new(origin, direction, range)?;
        let found = self.index.raycast(&ray, |piece| {
            let mut best: Option<Crossing> = None;
            self.crossings(piece as usize, ray.origin, ray.direction, |spot, patch| {
                let distance = (patch.point(spot.u, spot.v) - ray.origin).dot(ray.direction);
                if distance >= 0.0 && best.is_none_or(|best| distance < best.distance) {
                    best = Some(Crossing {
                        distance,
                        normal: patch.normal(spot.u, spot.v),
                    });
                }
            });
            best
        });
        found.map(|(hit, _)| hit)
    }

    casts_by_sweep!();

    fn geometry(&self, min: Vec2, max: Vec2, _: f32, visit: &mut dyn FnMut(Geometry<'_>)) {
        Batch::gather(
            |decks| visit(Geometry::Decks(decks)),
            |batch| {
                self.index.over(Region { min, max }, |piece| {
                    self.quads(piece as usize, |quad| batch.push_quad(quad))
                });
            },
        );
    }
}
