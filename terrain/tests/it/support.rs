//! What the tests share.

use underfoot_fixtures::terrain::{flat, vertices};
use underfoot_terrain::{Blow, Crater, MaterialIndex, Terrain};

pub const GRENADE: f32 = 2e5;
pub const SHELL: f32 = 5e6;

pub fn plot(profile: &str) -> Terrain {
    flat(profile, 20.0).build().unwrap()
}

pub fn blast(terrain: &mut Terrain, x: f32, z: f32, energy: f32) -> Crater {
    terrain.strike(Blow::explosive(x, z, energy)).unwrap()
}

pub fn run(terrain: &mut Terrain, steps: u32) {
    (0..steps).for_each(|_| terrain.step());
}

pub fn name(terrain: &Terrain, material: MaterialIndex) -> &str {
    terrain.catalogue().material(material).unwrap().id()
}

pub fn heights(terrain: &Terrain) -> Vec<f32> {
    vertices(terrain)
        .map(|(_, _, column)| column.height)
        .collect()
}

/// Cubic metres that are missing from the strata.
pub fn volume_dug(terrain: &Terrain) -> f32 {
    let depths: f64 = vertices(terrain)
        .map(|(_, _, column)| f64::from(column.depth))
        .sum();
    depths as f32 * terrain.cell_size() * terrain.cell_size()
}

#[track_caller]
pub fn assert_near(value: f32, expected: f32, share: f32) {
    assert!(
        (value - expected).abs() <= expected.abs() * share,
        "{value} is not within {share} of {expected}"
    );
}
