//! A road as triangles.

use alloc::vec::Vec;

use glam::Vec3;

use super::surface::{RibbonSurface, Spot};
use crate::mesh::{GroundMesh, GroundVertex};
use crate::order::{max, min};

/// The carriageway is cut into this many strips, so that flat triangles can follow its twist.
const LANES: u32 = 4;

impl RibbonSurface {
    /// The road with its kerbs and margins, cut exactly at the gaps.
    #[must_use]
    pub fn mesh(&self) -> GroundMesh {
        let mut mesh = GroundMesh::default();
        let length = self.stations[self.stations.len() - 1].distance;
        let mut start = 0.0;
        for gap in self.gaps.iter().chain(&[[f32::INFINITY; 2]]) {
            let end = min(length, f64::from(gap[0]));
            if start < end {
                self.mesh_stretch(start, end, &mut mesh);
            }
            start = max(start, f64::from(gap[1]));
        }
        mesh
    }

    /// Visits the quads that [`mesh`](Self::mesh) has between a station and the next.
    pub(super) fn quads(&self, piece: usize, mut visit: impl FnMut([Vec3; 4])) {
        let [first, last] = [piece, piece + 1].map(|at| self.stations[at].distance);
        let passed = self.gaps.partition_point(|gap| f64::from(gap[1]) <= first);
        let mut start = first;
        for gap in self.gaps[passed..].iter().chain(&[[f32::INFINITY; 2]]) {
            let end = min(last, f64::from(gap[0]));
            if start < end {
                // The far end is the start of the next piece, so that the two share their corners.
                let [near, far] = [start, end].map(|distance| self.locate(distance));
                for rail in 0..self.rails.len() - 1 {
                    let lanes = self.lanes(rail);
                    let corner = |(piece, u), lane| {
                        let v = f64::from(lane) / f64::from(lanes);
                        self.patch(piece, rail).point(u, v).as_vec3()
                    };
                    for lane in 0..lanes {
                        let quad = [(near, lane), (near, lane + 1), (far, lane + 1), (far, lane)];
                        visit(quad.map(|(row, lane)| corner(row, lane)));
                    }
                }
            }
            start = max(start, f64::from(gap[1]));
            if start >= last {
                break;
            }
        }
    }

    /// How many strips lie between a rail and the next.
    fn lanes(&self, rail: usize) -> u32 {
        if rail == (self.rails.len() - 1) / 2 {
            LANES
        } else {
            1
        }
    }

    fn mesh_stretch(&self, start: f64, end: f64, mesh: &mut GroundMesh) {
        let (first, last) = (self.locate(start), self.locate(end));
        let mut rows = Vec::from([first]);
        rows.extend((first.0 + 1..=last.0).map(|piece| (piece, 0.0)));
        rows.extend(Some(last).filter(|&(_, u)| u > 0.0));
        // Strips share no vertices, so the foot of a kerb stays a sharp crease.
        for rail in 0..self.rails.len() - 1 {
            let lanes = self.lanes(rail);
            for (row, &(piece, u)) in rows.iter().enumerate() {
                for lane in 0..=lanes {
                    let v = f64::from(lane) / f64::from(lanes);
                    let hit = self.hit(Spot { piece, rail, u, v });
                    let here = mesh.vertices.len() as u32;
                    mesh.vertices.push(GroundVertex {
                        position: self.patch(piece, rail).point(u, v).as_vec3().into(),
                        normal: hit.tilt.into(),
                        uv: [hit.lateral, hit.distance],
                    });
                    if row > 0 && lane > 0 {
                        let behind = here - (lanes + 1);
                        mesh.push_quad([behind - 1, behind, here, here - 1]);
                    }
                }
            }
        }
    }
}
