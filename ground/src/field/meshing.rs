//! The field as triangles.

use glam::{UVec2, Vec3};

use super::grid::rectangle;
use super::height_field::HeightField;
use crate::mesh::{GroundMesh, GroundVertex};

impl HeightField {
    /// The whole surface. See [`mesh_region`](Self::mesh_region).
    #[must_use]
    pub fn mesh(&self) -> GroundMesh {
        self.mesh_region(UVec2::ZERO, UVec2::MAX)
    }

    /// The surface between the samples `min` and `max`, both included and cut to the field.
    ///
    /// There is one vertex for each sample, row by row; a hole's lies at y = 0 and no triangle uses
    /// it. Normals and `uv` come from the whole field, so neighbouring pieces join without a seam.
    #[must_use]
    pub fn mesh_region(&self, min: impl Into<UVec2>, max: impl Into<UVec2>) -> GroundMesh {
        let layout = &self.grid.layout;
        let (min, max) = (min.into(), max.into().min(layout.last()));
        let mut mesh = GroundMesh::default();
        if min.cmpgt(max).any() {
            return mesh;
        }
        let size = max - min + 1;
        mesh.vertices.reserve_exact(size.element_product() as usize);
        mesh.indices
            .reserve_exact(6 * (size - 1).element_product() as usize);
        for at in rectangle(min, max) {
            let (column, first) = (layout.to_world(at).as_vec2(), mesh.vertices.len() as u32);
            mesh.vertices.push(GroundVertex {
                position: [column.x, self.height(at).unwrap_or(0.0), column.y],
                normal: self.normal(at).unwrap_or(Vec3::Y).into(),
                uv: (at.as_vec2() / layout.last().as_vec2()).into(),
            });
            if at.cmplt(max).all() && self.grid.cell(at).is_some() {
                mesh.push_quad([first, first + size.x, first + size.x + 1, first + 1]);
            }
        }
        mesh
    }
}
