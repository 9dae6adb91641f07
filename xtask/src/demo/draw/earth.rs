//! The terrain as triangles, with sides like a slice of cake.

use underfoot::glam::{IVec2, Vec2, Vec3};
use underfoot::terrain::{SurfacePattern, Terrain, TerrainColumn};
use underfoot_fixtures::hills;

use crate::picture::scene::{Scene, Vertex};

/// Linear RGB.
const LUSH: Vec3 = Vec3::new(0.06, 0.17, 0.045);
const DRY: Vec3 = Vec3::new(0.2, 0.27, 0.06);
const ROCK: Vec3 = Vec3::new(0.25, 0.22, 0.18);
const SAND: Vec3 = Vec3::new(0.5, 0.37, 0.19);
const SOIL: Vec3 = Vec3::new(0.2, 0.105, 0.05);
const PAVING: Vec3 = Vec3::new(0.2, 0.195, 0.19);
/// The sides reach at most this far below the lowest ground, in metres.
const THICKNESS: f32 = 2.5;

pub fn add(scene: &mut Scene, terrain: &Terrain, stride: u32) {
    let size = (terrain.size() / stride + 1).as_ivec2();
    let places = || (0..size.element_product()).map(|i| IVec2::new(i % size.x, i / size.x));
    let index = |at: IVec2| (at.y * size.x + at.x) as usize;
    let columns: Vec<Option<TerrainColumn>> = places()
        .map(|at| terrain.column(at.as_uvec2() * stride))
        .collect();
    let column = |at: IVec2| {
        at.as_uvec2()
            .cmplt(size.as_uvec2())
            .all()
            .then(|| columns[index(at)].as_ref())
            .flatten()
    };
    let spacing = terrain.cell_size() * stride as f32;
    let position = |at: IVec2| {
        Some(Vec3::new(
            at.x as f32 * spacing,
            column(at)?.height,
            at.y as f32 * spacing,
        ))
    };
    let untouched = columns
        .iter()
        .flatten()
        .map(|column| Vec2::splat(column.height + column.depth - column.loose));
    let (low, high) = untouched.fold((Vec2::MAX, Vec2::MIN), |(low, high), y| {
        (low.min(y), high.max(y))
    });

    let vertices = places().map(|at| {
        let here = position(at).unwrap_or_default();
        let across =
            |step| position(at + step).unwrap_or(here) - position(at - step).unwrap_or(here);
        let normal = across(IVec2::Y)
            .cross(across(IVec2::X))
            .normalize_or(Vec3::Y);
        let altitude = (here.y - low.x) / (high.x - low.x + 1.0);
        let grass = mix(
            LUSH,
            DRY,
            1.1 * altitude + 0.45 * hills(5, here.x / 17.0, here.z / 17.0),
        );
        let crags = hills(6, (here.x + here.z) / 5.0, here.y / 1.3);
        let grass = mix(
            grass,
            ROCK * (0.9 + 0.4 * crags),
            (0.87 + 0.05 * crags - normal.y) * 22.0,
        );
        // Blending with the neighbours rounds the edges of zones.
        let around = [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y]
            .map(|step| column(at + step).or(column(at)));
        let color = around
            .iter()
            .flatten()
            .map(|column| color(terrain, column, grass))
            .sum::<Vec3>()
            / 5.0;
        Vertex {
            position: here,
            normal,
            color,
        }
    });
    let corners = [IVec2::ZERO, IVec2::X, IVec2::ONE, IVec2::Y];
    let is_ground = |cell: &IVec2| {
        corners
            .iter()
            .all(|&corner| column(cell + corner).is_some())
    };
    let indices = places()
        .filter(is_ground)
        .flat_map(|cell| [0, 1, 2, 0, 2, 3].map(|i| index(cell + corners[i]) as u32));
    scene.mesh(vertices, &indices.collect::<Vec<_>>());

    for cell in places().filter(is_ground) {
        for (i, outward) in [IVec2::NEG_Y, IVec2::X, IVec2::Y, IVec2::NEG_X]
            .into_iter()
            .enumerate()
        {
            if !is_ground(&(cell + outward)) {
                let edge =
                    [i, (i + 1) % 4].map(|i| position(cell + corners[i]).unwrap_or_default());
                add_side(scene, edge, outward.as_vec2(), low.x - THICKNESS);
            }
        }
    }
}

pub fn mix(from: Vec3, to: Vec3, share: f32) -> Vec3 {
    from + (to - from) * share.clamp(0.0, 1.0)
}

fn color(terrain: &Terrain, column: &TerrainColumn, grass: Vec3) -> Vec3 {
    let catalogue = terrain.catalogue();
    let pattern = |material| {
        catalogue
            .material(material)
            .map(|material| material.pattern())
    };
    let top = catalogue
        .profile(column.profile)
        .map(|profile| profile.strata()[0].material());
    let (whole, dug) = match top {
        Some("sand") => (SAND, 0.75 * SAND),
        Some("stone") => (PAVING, PAVING),
        _ => (grass, SOIL),
    };
    let loose = if column.loose_material.and_then(pattern) == Some(SurfacePattern::Sand) {
        1.1 * SAND
    } else {
        1.1 * SOIL
    };
    let surface = mix(
        mix(whole, dug, column.depth / 0.05),
        loose,
        column.loose / 0.3,
    );
    surface * (1.0 - 0.5 * column.depth).clamp(0.3, 1.0)
}

/// A wall of strata from an edge of the ground down to `bottom`.
fn add_side(scene: &mut Scene, edge: [Vec3; 2], outward: Vec2, bottom: f32) {
    let normal = Vec3::new(outward.x, 0.0, outward.y);
    let strata = [
        (0.0, 0.3, 0.7 * LUSH),
        (0.3, 1.7, 0.9 * SOIL),
        (1.7, 2.2, 0.4 * SAND),
        (2.2, 5.0, 0.45 * ROCK),
    ];
    for (from, to, color) in strata {
        let corners =
            [(0, from), (1, from), (1, to), (0, to)].map(|(end, depth): (usize, f32)| Vertex {
                position: edge[end].with_y((edge[end].y - depth).clamp(bottom, f32::MAX)),
                normal,
                color,
            });
        scene.mesh(corners, &[0, 1, 2, 0, 2, 3]);
    }
}
