//! The road, the bridge, the walls and the trees as triangles.

use std::f32::consts::TAU;

use underfoot::glam::{Vec2, Vec3};
use underfoot::ground::GroundSurface;

use super::earth::mix;
use crate::demo::sim::World;
use crate::demo::stage::{Block, Part, SQUARE, Tree, Works};
use crate::picture::scene::{Scene, Vertex};

/// Linear RGB.
const ASPHALT: Vec3 = Vec3::new(0.085, 0.085, 0.095);
const PAINT: Vec3 = Vec3::new(0.6, 0.58, 0.5);
const STONE: Vec3 = Vec3::new(0.56, 0.5, 0.41);
const STEEL: Vec3 = Vec3::new(0.62, 0.075, 0.035);
const BARK: Vec3 = Vec3::new(0.1, 0.055, 0.03);
const NEEDLES: [Vec3; 2] = [Vec3::new(0.02, 0.1, 0.05), Vec3::new(0.07, 0.19, 0.05)];

pub fn add(scene: &mut Scene, world: &World) {
    world.trees.iter().for_each(|tree| add_tree(scene, tree));
    let Some(works) = &world.works else { return };
    add_road(scene, works);
    for block in &works.blocks {
        add_box(
            scene,
            block.corners(),
            if block.part == Part::Parapet {
                STEEL
            } else {
                STONE
            },
        );
        match block.part {
            Part::Wall | Part::Tower => add_battlements(scene, block),
            Part::Parapet => add_arch(scene, block),
            Part::Pier => {}
        }
    }
}

fn add_road(scene: &mut Scene, works: &Works) {
    let mesh = works.road.mesh();
    let vertices = mesh.vertices.iter().map(|vertex| Vertex {
        position: vertex.position.into(),
        normal: vertex.normal.into(),
        color: ASPHALT,
    });
    scene.mesh(vertices, &mesh.indices);
    for pair in works.road_line().windows(2) {
        let across = (pair[1] - pair[0]).cross(Vec3::Y).normalize() * works.road_half_width();
        let painted =
            |at: Vec3| at.with_y(works.road.highest(at.x, at.z).map_or(at.y, |hit| hit.y) + 0.03);
        for side in [across, -across] {
            let corners = [(0, 0.87), (1, 0.87), (1, 0.95), (0, 0.95)]
                .map(|(end, share): (usize, f32)| pair[end] + side * share);
            add_quad(scene, corners.map(painted), PAINT);
        }
    }
}

fn add_battlements(scene: &mut Scene, block: &Block) {
    let [a, b, c, d] = block.outline;
    let lines = match block.part {
        Part::Tower => vec![[a, b], [b, c], [c, d], [d, a]],
        _ if a.distance(b) > b.distance(c) => vec![[a.midpoint(d), b.midpoint(c)]],
        _ => vec![[a.midpoint(b), d.midpoint(c)]],
    };
    for [from, to] in lines {
        let (count, way) = (
            (from.distance(to) / 1.6).round() as u32,
            (to - from).normalize(),
        );
        for i in 0..=count {
            let middle = from + (to - from) * (i as f32 / count.max(1) as f32);
            let outline = SQUARE.map(|corner| middle + way.rotate(corner) * 0.42);
            let merlon = Block {
                outline,
                bottom: block.top - 0.3,
                top: block.top + 0.55,
                ..*block
            };
            add_box(scene, merlon.corners(), 1.1 * STONE);
        }
    }
}

/// A bow over a parapet, with hangers.
fn add_arch(scene: &mut Scene, parapet: &Block) {
    const PANELS: u32 = 12;
    let [a, b, c, d] = parapet.outline;
    let (from, to) = (a.midpoint(d), b.midpoint(c));
    let bow = |i: u32| {
        let share = i as f32 / PANELS as f32;
        let at = from + (to - from) * share;
        Vec3::new(
            at.x,
            parapet.top + 0.85 * from.distance(to) * share * (1.0 - share),
            at.y,
        )
    };
    let across = (bow(PANELS) - bow(0)).cross(Vec3::Y).normalize();
    let mut beam = |ends: [Vec3; 2], half_width: f32| {
        let other = (ends[1] - ends[0]).cross(across).normalize_or_zero();
        let corner = |i: usize| {
            ends[i / 4] + (across * SQUARE[i % 4].x + other * SQUARE[i % 4].y) * half_width
        };
        add_box(scene, std::array::from_fn(corner), STEEL);
    };
    for i in 0..PANELS {
        beam([bow(i), bow(i + 1)], 0.2);
        if i % 2 == 0 {
            beam([bow(i).with_y(parapet.top), bow(i)], 0.06);
        }
    }
}

fn add_tree(scene: &mut Scene, tree: &Tree) {
    let color = mix(NEEDLES[0], NEEDLES[1], (tree.height * 7.0).fract());
    let mut cone = |[base, tip]: [f32; 2], radius: f32, color| {
        let rim = |i: u8| {
            let way = Vec2::from(libm::sincosf(f32::from(i) / 7.0 * TAU + tree.height)) * radius;
            tree.foot + Vec3::new(way.x, base, way.y) * tree.height
        };
        for i in 0..7 {
            scene.triangle(
                [rim(i), rim(i + 1), tree.foot + Vec3::Y * tip * tree.height],
                color,
            );
        }
    };
    cone([-0.1, 0.7], 0.06, BARK);
    cone([0.17, 0.66], 0.27, color);
    cone([0.42, 0.85], 0.2, color);
    cone([0.66, 1.0], 0.13, color);
}

/// Four corners round one end, then the four opposite them.
fn add_box(scene: &mut Scene, corners: [Vec3; 8], color: Vec3) {
    for face in [
        [0, 1, 2, 3],
        [4, 5, 6, 7],
        [0, 1, 5, 4],
        [1, 2, 6, 5],
        [2, 3, 7, 6],
        [3, 0, 4, 7],
    ] {
        add_quad(scene, face.map(|i| corners[i]), color);
    }
}

fn add_quad(scene: &mut Scene, [a, b, c, d]: [Vec3; 4], color: Vec3) {
    scene.triangle([a, b, c], color);
    scene.triangle([a, c, d], color);
}
