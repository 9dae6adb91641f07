//! What tiles look like, without their images.

use underfoot::tilemap_z::{Land, LandFlags, Static, StaticFlags};
use underfoot_fixtures::{Rng, tilemap::tile};

use crate::picture::Color;

const LOW_TO_HIGH: [Color; 4] = [
    Color::hex(0x4E8A4B),
    Color::hex(0x7FAE58),
    Color::hex(0xC2BE78),
    Color::hex(0xEDE6D2),
];
const TINTS: [u32; 6] = [0x6DB356, 0xE6CC85, 0x3F8F6A, 0xC98F5E, 0xB7CF6E, 0x7FB5B0];
pub const EARTH: Color = Color::hex(0x8A6B4D);

/// The solid that stands for a static. The number is its width, as a share of the cell's.
#[derive(Clone, Copy)]
pub enum Solid {
    Block(f32),
    Pyramid(f32),
    Fir,
}

/// The colour of land at `altitude`, from 0 at the map's lowest to 1 at its highest.
pub fn land(land: Land, altitude: f32) -> Color {
    let natural = Color::ramp(&LOW_TO_HIGH, altitude);
    // Tiles that are near each other in a tileset tend to be of one kind, so they share a hue.
    let tint = Color::hex(TINTS[land.id() as usize / 6 % TINTS.len()]);
    let tinted = |base: Color, share| {
        base.mix(tint, share)
            .shade(Rng::new(land.id().into()).float(0.88..1.1))
    };
    match land.id() {
        tile::GRASS => Color::ramp(&LOW_TO_HIGH, altitude * 0.5),
        tile::ROAD => Color::hex(0xC4A574),
        tile::SAND => Color::hex(0xD6C794),
        tile::ROCK => Color::hex(0x8F9186),
        tile::PAVING => Color::hex(0xA39F92),
        _ if land.flags().contains(LandFlags::WET) => Color::hex(0x3F86B8),
        _ if !land.flags().contains(LandFlags::WALKABLE) => tinted(Color::hex(0x555A68), 0.12),
        0 => natural,
        _ => tinted(natural, 0.55),
    }
}

pub fn item(item: &Static) -> (Solid, Color) {
    let has = |flag| item.flags().contains(flag);
    let (solid, rgb) = match item.id() {
        tile::TREE => (Solid::Fir, 0x357A4C),
        tile::SPIRE => (Solid::Pyramid(1.35), 0xC8553D),
        tile::MERLON => (Solid::Block(0.8), 0xD8D2C2),
        tile::POST => (Solid::Block(0.25), 0x9A6A3C),
        tile::CARPET => (Solid::Block(1.0), 0xA8323E),
        _ if has(StaticFlags::DOOR) => (Solid::Block(0.85), 0x8A4F26),
        _ if has(StaticFlags::WET) => (Solid::Block(1.0), 0x3F86B8),
        _ if has(StaticFlags::BRIDGE) => (Solid::Block(1.0), 0xF0E2BC),
        _ if has(StaticFlags::IMPASSABLE) => (Solid::Block(1.0), 0xD0CABA),
        _ if has(StaticFlags::SURFACE) => (Solid::Block(1.0), 0xC2925A),
        _ => (Solid::Block(0.45), 0xB07CC6),
    };
    (solid, Color::hex(rgb))
}
