//! A road as triangles.

use alloc::vec::Vec;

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

    fn mesh_stretch(&self, start: f64, end: f64, mesh: &mut GroundMesh) {
        let (first, last) = (self.locate(start), self.locate(end));
        let mut rows = Vec::from([first]);
        rows.extend((first.0 + 1..=last.0).map(|piece| (piece, 0.0)));
        rows.extend(Some(last).filter(|&(_, u)| u > 0.0));
        // Strips share no vertices, so the foot of a kerb stays a sharp crease.
        let strips = self.rails.len() - 1;
        for rail in 0..strips {
            let lanes = if rail == strips / 2 { LANES } else { 1 };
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
