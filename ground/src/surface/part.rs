//! What was hit.

use glam::UVec2;

use crate::colliders::SolidId;

/// The piece of a surface that a sample, a ray, a shot or a sphere met.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Part {
    /// A solid of a [`ColliderSet`](crate::ColliderSet).
    Solid(SolidId),
    /// A pad's place in [`BoxSurface::pads`](crate::BoxSurface::pads).
    Pad(u32),
    /// A triangle's place among those that a [`MeshSurface`](crate::MeshSurface) was given.
    Triangle(u32),
    /// The `[column, row]` of a [`HeightField`](crate::HeightField)'s cell.
    Cell(UVec2),
}

impl Part {
    /// Breaks ties among the parts of one surface.
    pub(crate) fn order(self) -> [u32; 2] {
        match self {
            Self::Solid(id) => [id.slot, 0],
            Self::Pad(place) | Self::Triangle(place) => [place, 0],
            Self::Cell(at) => [at.y, at.x],
        }
    }
}
