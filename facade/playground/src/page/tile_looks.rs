//! What a tile map looks like, without its images.

use underfoot::glam::{IVec2, Vec3};
use underfoot::prelude::*;
use underfoot::tilemap_z::{Land, LandFlags, LandShape, Static, StaticFlags};
use underfoot_fixtures::Rng;
use underfoot_fixtures::tilemap::tile;

use crate::shapes::{Mesh, color, lift, mix, ring};

/// The height of one Z, in cells.
pub const Z: f32 = 0.1;
/// How far land that cannot be walked is drawn above its height, where it is flat-topped.
const BLOCKED: f32 = 0.5;
/// How far the sides of the land reach under its lowest cell.
const DEPTH: f32 = 0.6;
const TINTS: [u32; 6] = [0x7FAE58, 0xD9C48A, 0x5C9A72, 0xC49A6C, 0xA9BF6C, 0x8FB0A8];

/// The heights between which a map is drawn.
#[derive(Clone, Copy, PartialEq)]
pub struct Section {
    /// No land is lower. All sides reach to one depth under it, so that none sticks out below another.
    pub bottom: i16,
    /// Statics that start at or above this are left out.
    pub cut_off: i16,
}

/// The cells from the first corner up to the second that have land, and their heights.
pub fn land(map: &TileMap, corners: [IVec2; 2]) -> impl Iterator<Item = (IVec2, i16)> {
    let cells = cells(corners).filter(|&cell| solid_land(map, cell).is_some());
    cells.map(|cell| (cell, map.ground_z_at(cell).get()))
}

/// The cells from the first corner up to the second.
pub fn mesh(map: &TileMap, corners: [IVec2; 2], shape: LandShape, section: Section) -> Mesh {
    let mut mesh = Mesh::default();
    for cell in cells(corners) {
        if let Some(land) = solid_land(map, cell) {
            add_land(&mut mesh, map, cell, land, shape, section.bottom);
        }
        for item in map
            .statics_at(cell)
            .iter()
            .filter(|item| item.z().get() < section.cut_off)
        {
            add_static(&mut mesh, cell, item);
        }
    }
    mesh
}

fn cells([min, max]: [IVec2; 2]) -> impl Iterator<Item = IVec2> {
    (min.y..max.y).flat_map(move |y| (min.x..max.x).map(move |x| IVec2::new(x, y)))
}

fn solid_land(map: &TileMap, cell: IVec2) -> Option<Land> {
    map.land_at(cell)
        .filter(|it| !it.flags().contains(LandFlags::VOID))
}

fn add_land(
    mesh: &mut Mesh,
    map: &TileMap,
    cell: IVec2,
    land: Land,
    shape: LandShape,
    bottom: i16,
) {
    let is_block = shape != LandShape::Stretched && land.flags() == LandFlags::NONE;
    let corners = map.corners_at(cell, shape);
    let heights = [corners.top, corners.left, corners.bottom, corners.right];
    let square = ring(
        lift(cell.as_vec2(), 0.0),
        lift(cell.as_vec2() + 1.0, 0.0),
        0.0,
    );
    let top @ [a, b, c, d] = [0, 1, 2, 3]
        .map(|i| square[i].with_y(f32::from(heights[i].get()) * Z + f32::from(is_block) * BLOCKED));
    let mut rng = Rng::new((cell.x as u64) << 32 | cell.y as u64);
    let own = land_color(land) * rng.float(0.92..1.08);
    mesh.polygon(&[a, b, c], own);
    mesh.polygon(&[a, c, d], own);

    // The camera sees only the sides that face +X and +Y.
    for (side, offset) in [(1, IVec2::Y), (2, IVec2::X)] {
        let foot = match solid_land(map, cell + offset) {
            Some(_) if shape == LandShape::Stretched => continue,
            Some(_) => f32::from(map.ground_z_at(cell + offset).get()) * Z,
            None => f32::from(bottom) * Z - DEPTH,
        };
        let [from, to] = [top[side], top[side + 1]];
        if foot < from.y || foot < to.y {
            mesh.polygon(
                &[from.with_y(foot), to.with_y(foot), to, from],
                if is_block { own } else { color(0x8A6B4D) },
            );
        }
    }
}

fn land_color(land: Land) -> Vec3 {
    // Tiles that are near each other in a tileset tend to be of one kind, so they share a hue.
    let tint = color(TINTS[land.id() as usize / 6 % TINTS.len()])
        * Rng::new(land.id().into()).float(0.8..1.1);
    match land.id() {
        tile::GRASS => color(0x6C9E4C),
        tile::ROAD => color(0xC4A574),
        tile::SAND => color(0xD6C794),
        tile::ROCK => color(0x8F9186),
        tile::PAVING => color(0xA39F92),
        _ if land.flags().contains(LandFlags::WET) => color(0x3F86B8),
        _ if !land.flags().contains(LandFlags::WALKABLE) => mix(color(0x6B7080), tint, 0.1),
        _ => tint,
    }
}

fn add_static(mesh: &mut Mesh, cell: IVec2, item: &Static) {
    let has = |flag| item.flags().contains(flag);
    let base = lift(cell.as_vec2() + 0.5, f32::from(item.z().get()) * Z);
    let height = f32::from(item.top() - item.z().get()) * Z + 0.02;
    let (width, rgb) = match item.id() {
        tile::TREE => {
            mesh.cone(base, [0.1, 0.1], 0.5, 4, color(0x5A4030));
            return mesh.cone(
                base + Vec3::Y * 0.4,
                [0.65, 0.0],
                height,
                7,
                color(0x357A4C),
            );
        }
        tile::SPIRE => {
            let half = Vec3::new(0.68, 0.0, 0.68);
            return mesh.loft(
                &ring(base - half, base + half, base.y),
                &[base + Vec3::Y * height; 4],
                color(0xC8553D),
            );
        }
        tile::MERLON => (0.8, 0xD8D2C2),
        tile::POST => (0.25, 0x9A6A3C),
        tile::CARPET => (1.0, 0xA8323E),
        _ if has(StaticFlags::DOOR) => (0.85, 0x8A4F26),
        _ if has(StaticFlags::WET) => (1.0, 0x3F86B8),
        _ if has(StaticFlags::BRIDGE) => (1.0, 0xF0E2BC),
        _ if has(StaticFlags::IMPASSABLE) => (1.0, 0xD0CABA),
        _ if has(StaticFlags::SURFACE) => (1.0, 0xC2925A),
        _ => (0.45, 0xB07CC6),
    };
    let half = Vec3::new(width, 0.0, width) / 2.0;
    mesh.cuboid(base - half, base + half + Vec3::Y * height, color(rgb));
}
