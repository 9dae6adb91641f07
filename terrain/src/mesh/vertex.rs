//! The place, normal and colour of one vertex of a mesh.

use glam::{IVec2, Vec3};

use crate::field::grid::Grid;
use crate::field::vertex::Node;
use crate::math::{sqrt, to_metres};
use crate::setup::Setup;

/// The linear colour of fully scorched ground.
const CHAR: Vec3 = Vec3::new(0.014, 0.012, 0.01);
/// The thickness of loose ground that hides what is under it, in metres.
const OPAQUE: f32 = 0.012;
/// The depth, in metres, at which rigid ground looks half broken.
const FACE: f32 = 0.002;

/// One vertex of a [`ChunkMesh`](crate::ChunkMesh): 40 bytes, ready for a GPU buffer.
#[derive(Clone, Copy, Debug, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct TerrainVertex {
    /// In the world, in metres.
    pub position: [f32; 3],
    /// A smooth unit normal.
    pub normal: [f32; 3],
    /// Linear RGB, with loose ground, broken faces and scorch mixed in.
    pub color: [f32; 3],
    /// A [`SurfacePattern`](crate::SurfacePattern), as `u32`.
    pub pattern: u32,
}

pub(crate) fn mesh_vertex(
    setup: &Setup,
    vertex: IVec2,
    node: &Node,
    normal: Vec3,
) -> TerrainVertex {
    let stratum = setup.material(setup.strata(node.profile).band_at(node.wear.dug).material);
    let top = setup.material(node.exposed(setup));
    let cover = (to_metres(node.wear.loose) / OPAQUE).clamp(0.0, 1.0);
    // Rigid ground is darker where its face is broken, which shows bowls too shallow to cast a shadow.
    let broken = if stratum.is_soft() {
        0.0
    } else {
        1.0 - FACE / (FACE + to_metres(node.wear.dug))
    };
    let under = Vec3::from(stratum.color()) * (1.0 - 0.5 * broken);
    let blend = |from: Vec3, to: Vec3, share: f32| from + (to - from) * share;
    // The eye takes linear colours for lighter than they are, so scorch darkens fastest at first.
    let scorch = node.wear.scorch() * (2.0 - node.wear.scorch());
    let place = setup.grid.place_of(vertex);
    TerrainVertex {
        position: [
            place.x,
            if node.is_ground() { node.height() } else { 0.0 },
            place.y,
        ],
        normal: normal.into(),
        color: blend(blend(under, top.color().into(), cover), CHAR, scorch).into(),
        pattern: if cover > 0.5 { top } else { stratum }.pattern() as u32,
    }
}

/// From the heights of the four vertices beside `vertex`, of which a hole is left out.
#[inline]
pub(crate) fn smooth_normal(grid: &Grid, vertex: IVec2, height: impl Fn(IVec2) -> f32) -> Vec3 {
    let here = height(vertex);
    let fall = |axis: IVec2| match [vertex - axis, vertex + axis].map(&height) {
        [before, after] if !(before - after).is_nan() => (before - after) / 2.0,
        [before, _] if !(before - here).is_nan() => before - here,
        [_, after] if !(here - after).is_nan() => here - after,
        _ => 0.0,
    };
    let normal = Vec3::new(fall(IVec2::X), grid.step as f32, fall(IVec2::Y));
    normal / sqrt(normal.length_squared())
}
