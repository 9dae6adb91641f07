//! The materials and profiles that every catalogue starts with.
//!
//! The figures are those of the MIT-licensed game-terrain package by Anderson Fernandes.

use alloc::vec;
use alloc::vec::Vec;

use super::material::{BlowKind, Debris, Resistance, SurfacePattern, TerrainMaterial};
use super::profile::{Profile, Stratum};
use super::reinforcement::Reinforcement;

/// Megajoules a cubic metre, aspect, threshold in joules and smallest radius in metres.
type Figures = [f32; 4];

/// Ballistic, blunt, slash and explosive figures; then most scorch and scorch a second.
fn material(id: &str, blows: [Figures; 4], [max_scorch, scorch_rate]: [f32; 2]) -> TerrainMaterial {
    let kinds = [
        BlowKind::Ballistic,
        BlowKind::Blunt,
        BlowKind::Slash,
        BlowKind::Explosive,
    ];
    let start = TerrainMaterial::new(id)
        .with_max_scorch(max_scorch)
        .with_scorch_rate(scorch_rate);
    kinds.into_iter().zip(blows).fold(
        start,
        |material, (kind, [energy, aspect, threshold, radius])| {
            let resistance = Resistance::new(energy * 1e6, aspect);
            material.with_resistance(
                kind,
                resistance.with_threshold(threshold).with_min_radius(radius),
            )
        },
    )
}

#[rustfmt::skip]
pub(super) fn materials() -> Vec<TerrainMaterial> {
    use SurfacePattern::{Asphalt, Concrete, Grass, Planks, Sand, Soil, Stone, Tile};
    let repose = |degrees: f32| Some(degrees.to_radians());
    vec![
        material("turf", [[3., 0.6, 0., 0.], [2., 0.2, 60., 0.], [0.3, 0.5, 0., 0.], [3., 0.45, 0., 0.]], [1., 0.45])
            .with_rim_share(0.25).with_repose(repose(55.)).with_debris(Debris::Clods).with_flammable(true)
            .with_color([0.12, 0.24, 0.045]).with_pattern(Grass),
        material("soil", [[4., 0.6, 0., 0.], [2., 0.2, 60., 0.], [0.3, 0.5, 0., 0.], [4., 0.45, 0., 0.]], [0.6, 0.15])
            .with_rim_share(0.35).with_repose(repose(40.)).with_debris(Debris::Clods)
            .with_color([0.2, 0.115, 0.06]).with_pattern(Soil),
        material("sand", [[2.5, 0.5, 0., 0.], [1., 0.2, 30., 0.], [0.15, 0.5, 0., 0.], [3., 0.35, 0., 0.]], [0.2, 0.05])
            .with_rim_share(0.5).with_repose(repose(33.)).with_debris(Debris::Dust)
            .with_color([0.62, 0.47, 0.25]).with_pattern(Sand),
        material("gravel", [[8., 0.4, 0., 0.], [8., 0.2, 200., 0.], [30., 0.3, 400., 0.], [10., 0.35, 0., 0.]], [0.3, 0.06])
            .with_rim_share(0.3).with_repose(repose(38.))
            .with_color([0.27, 0.245, 0.21]).with_pattern(Stone),
        material("asphalt", [[30., 0.2, 0., 0.03], [100., 0.1, 400., 0.], [300., 0.2, 400., 0.], [200., 0.12, 0., 0.]], [0.85, 0.1])
            .with_burn_rate(0.000_05)
            .with_color([0.06, 0.06, 0.066]).with_pattern(Asphalt),
        material("concrete", [[150., 0.14, 0., 0.018], [300., 0.08, 800., 0.], [1000., 0.2, 800., 0.], [2700., 0.12, 0., 0.]], [0.45, 0.08])
            .with_color([0.42, 0.41, 0.385]).with_pattern(Concrete),
        material("mortar", [[40., 0.2, 0., 0.], [80., 0.1, 300., 0.], [300., 0.2, 300., 0.], [800., 0.14, 0., 0.]], [0.45, 0.08])
            .with_color([0.53, 0.49, 0.41]).with_pattern(Concrete),
        material("ceramic", [[8., 0.1, 0., 0.05], [10., 0.08, 80., 0.06], [200., 0.1, 200., 0.03], [100., 0.03, 0., 0.12]], [0.5, 0.08])
            .with_debris(Debris::Shards)
            .with_color([0.5, 0.17, 0.09]).with_pattern(Tile),
        material("wood", [[25., 0.35, 0., 0.012], [80., 0.1, 120., 0.], [15., 0.4, 15., 0.], [200., 0.1, 0., 0.1]], [1., 0.2])
            .with_debris(Debris::Splinters).with_flammable(true).with_burn_rate(0.0012)
            .with_color([0.37, 0.2, 0.075]).with_pattern(Planks),
        material("stone", [[250., 0.12, 0., 0.015], [500., 0.08, 1500., 0.], [2000., 0.2, 1500., 0.], [4000., 0.14, 0., 0.]], [0.4, 0.06])
            .with_color([0.27, 0.275, 0.29]).with_pattern(Stone),
    ]
}

pub(super) fn profiles() -> Vec<Profile> {
    let of = Stratum::new;
    let slab =
        |thickness| of("concrete", thickness).with_reinforcement(Some(Reinforcement::default()));
    vec![
        Profile::new(
            "lawn",
            [of("turf", 0.05), of("soil", 1.5), of("stone", 0.5)],
        ),
        Profile::new("dirt", [of("soil", 1.8), of("stone", 0.5)]),
        Profile::new("sand", [of("sand", 2.5)]),
        Profile::new(
            "road",
            [of("asphalt", 0.05), of("gravel", 0.25), of("soil", 1.5)],
        ),
        Profile::new("concrete_slab", [slab(0.12)]),
        Profile::new("suspended_slab", [slab(0.12)]).with_drop_height(3.0),
        Profile::new(
            "tile_floor",
            [of("ceramic", 0.008), of("mortar", 0.03), slab(0.1)],
        ),
        Profile::new(
            "wood_floor",
            [of("wood", 0.022), of("mortar", 0.03), slab(0.1)],
        ),
        Profile::new(
            "stone_paving",
            [of("stone", 0.08), of("gravel", 0.2), of("soil", 1.2)],
        ),
    ]
}
