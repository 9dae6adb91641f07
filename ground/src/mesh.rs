//! Triangles for drawing or for a physics engine.

use alloc::vec::Vec;

use bytemuck::{Pod, Zeroable};

/// A corner of a [`GroundMesh`]: 32 bytes, ready for a vertex buffer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct GroundVertex {
    /// World position in metres.
    pub position: [f32; 3],
    /// Smooth unit normal.
    pub normal: [f32; 3],
    /// On a height field, 0..1 over the whole field along X and Z. On a ribbon, the lateral offset
    /// and the distance along it, in metres.
    pub uv: [f32; 2],
}

/// An indexed triangle list, wound counter-clockwise from above.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct GroundMesh {
    /// The corners.
    pub vertices: Vec<GroundVertex>,
    /// Three places in `vertices` for each triangle.
    pub indices: Vec<u32>,
}

impl GroundMesh {
    /// Adds a counter-clockwise quad, split from its first corner to the opposite one.
    pub(crate) fn push_quad(&mut self, [a, b, c, d]: [u32; 4]) {
        self.indices.extend([a, b, c, a, c, d]);
    }
}
