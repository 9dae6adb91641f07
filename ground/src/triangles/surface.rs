//! Queries on a list of triangles.

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::cell::Cell;

use glam::{DVec3, Vec2, Vec3};

use super::column::{Column, Face, rounding};
use super::shells::{OPEN, shells};
use super::triangle::{Triangle, View};
use crate::bounds::{Bounds, Region};
use crate::cast::{Shape, Sweep, casts_by_sweep};
use crate::check;
use crate::error::GroundError;
use crate::index::{Floor, PartIndex};
use crate::ray::{Crossing, Ray, RayHit};
use crate::surface::{Batch, Geometry, GroundSurface, Part, SurfaceHit, walk_down};

/// A triangle list, as a level is exported. Faces wound counter-clockwise from above are floors.
///
/// Every face stops rays and obstructs, from both sides, and nothing slips through a shared edge.
/// The first triangle wins a tie.
///
/// The top of a closed solid has that solid's bottom as its underside, whatever lies within it, up
/// to 64 faces in a column. Faces join where their corners have the same position. Any other floor
/// is thin, unless the next face below it is a ceiling, which is then its underside.
#[derive(Clone, Debug, Default)]
pub struct MeshSurface {
    triangles: Arc<[Triangle]>,
    /// For each triangle without area, how many were kept before it.
    left_out: Arc<[u32]>,
    index: PartIndex,
    /// The closed shell of each triangle. Empty if no face looks down.
    shells: Arc<[u32]>,
}

impl MeshSurface {
    /// Takes positions in metres, and three indices for each of up to 16,777,216 triangles.
    /// Triangles without area are left out.
    ///
    /// # Errors
    /// If a position is not within ±10⁹, an index has no position, or the indices do not make
    /// whole triangles or make too many.
    pub fn new(
        positions: impl IntoIterator<Item = impl Into<Vec3>>,
        indices: &[u32],
    ) -> Result<Self, GroundError> {
        let (faces, spare) = indices.as_chunks::<3>();
        check::count(
            "the number of triangles",
            faces.len() as u64,
            0..=check::MAX_PARTS as u64,
        )?;
        check::value(
            "the number of indices",
            indices.len() as f32,
            spare.is_empty(),
            "a multiple of 3",
        )?;
        let positions = check::points("the number of positions", positions, 3 * check::MAX_PARTS)?;
        for (place, &index) in indices.iter().enumerate() {
            let known = (index as usize) < positions.len();
            check::value(
                "an index",
                index as f32,
                known,
                "below the number of positions",
            )
            .map_err(|error| error.in_item("triangle", place / 3))?;
        }
        let (mut triangles, mut left_out) = (Vec::with_capacity(faces.len()), Vec::new());
        for face in faces {
            let triangle = Triangle(face.map(|index| positions[index as usize]));
            if triangle.normal() == DVec3::ZERO {
                left_out.push(triangles.len() as u32);
            } else {
                triangles.push(triangle);
            }
        }
        let has_ceilings = triangles.iter().any(|triangle| triangle.normal().y < 0.0);
        Ok(Self {
            index: PartIndex::build(triangles.iter().map(|triangle| Bounds::around(triangle.0))),
            shells: if has_ceilings {
                shells(&triangles).into()
            } else {
                Arc::default()
            },
            triangles: triangles.into(),
            left_out: left_out.into(),
        })
    }

    /// Gathers the highest faces at or below `top`.
    fn gather(&self, column: Vec2, top: f32, faces: &mut Column) {
        let depth = Cell::new(f64::INFINITY);
        self.index.column(column, top.next_up(), &depth, |part| {
            let triangle = &self.triangles[part as usize];
            if let Some((y, up)) = triangle.height(column)
                && y <= top
            {
                faces.insert(Face {
                    y,
                    triangle: part,
                    shell: self.shells.get(part as usize).copied().unwrap_or(OPEN),
                    up,
                    sides: triangle.sides(column, up),
                });
                if let Some(lowest) = faces.cut_off() {
                    depth.set(f64::from(-lowest));
                }
            }
        });
    }

    fn sweep(&self, sweep: &dyn Sweep) {
        self.index.sweep(sweep, |part| {
            sweep.meet(
                Shape::Thin(&[self.triangles[part as usize].0]),
                Some(self.part(part)),
            );
        });
    }

    /// A triangle as the caller numbered it.
    #[inline]
    fn part(&self, kept: u32) -> Part {
        Part::Triangle(kept + self.left_out.partition_point(|&before| before <= kept) as u32)
    }
}

impl GroundSurface for MeshSurface {
    fn sample_band(&self, x: f32, z: f32, lo: f32, hi: f32) -> Option<SurfaceHit> {
        let column = Vec2::new(x, z);
        let (floor, part) = self.index.highest(column, [lo, hi], |part, _| {
            let triangle = &self.triangles[part as usize];
            let (y, up) = triangle.height(column)?;
            up.then_some(Floor {
                y,
                rank: 0.0,
                detail: triangle,
            })
        })?;
        let hit = floor.detail.hit(floor.y).on(self.part(part));
        if self.shells.is_empty() {
            return Some(hit);
        }
        let mut faces = Column::new();
        self.gather(column, hit.y + rounding(column, hit.y), &mut faces);
        Some(hit.with_underside(faces.underside(column, hit.y)))
    }

    fn column(&self, x: f32, z: f32, visit: &mut dyn FnMut(&SurfaceHit)) {
        let (column, mut faces) = (Vec2::new(x, z), Column::new());
        self.gather(column, f32::INFINITY, &mut faces);
        if faces.cut_off().is_some() {
            return walk_down(self, x, z, visit);
        }
        for level in faces.faces().chunk_by(|a, b| a.y == b.y) {
            if let Some(floor) = level.iter().find(|face| face.up) {
                let hit = self.triangles[floor.triangle as usize].hit(floor.y);
                let hit = hit.on(self.part(floor.triangle));
                visit(&hit.with_underside(faces.underside(column, hit.y)));
            }
        }
    }

    casts_by_sweep!();

    fn geometry(&self, min: Vec2, max: Vec2, _: f32, visit: &mut dyn FnMut(Geometry<'_>)) {
        Batch::gather(
            |faces| visit(Geometry::Faces(faces)),
            |batch| {
                self.index.over(Region { min, max }, |part| {
                    batch.push(self.triangles[part as usize].0)
                });
            },
        );
    }

    fn raycast(&self, origin: Vec3, direction: Vec3, range: f32) -> Option<RayHit> {
        let ray = Ray::new(origin, direction, range)?;
        let view = View::new(&ray);
        let found = self.index.raycast(&ray, |part| {
            let triangle = &self.triangles[part as usize];
            view.distance(triangle).map(|distance| Crossing {
                distance,
                normal: triangle.normal(),
            })
        });
        found.map(|(hit, part)| hit.on(self.part(part)))
    }

    fn obstructs(&self, from: Vec3, to: Vec3) -> bool {
        let span = Bounds::around([from, to]);
        self.index.blocked(from, to, |part, ray| {
            let triangle = &self.triangles[part as usize];
            span.overlaps(&Bounds::around(triangle.0))
                && View::new(ray)
                    .distance(triangle)
                    .is_some_and(|distance| ray.reaches(distance))
        })
    }
}
