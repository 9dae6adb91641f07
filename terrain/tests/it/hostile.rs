//! Awkward numbers and damaged data: nothing panics or hangs, and what is refused changes nothing.

use underfoot_fixtures::terrain::{act, battlefield, flat};
use underfoot_fixtures::{Rng, hostile};
use underfoot_terrain::glam::{UVec2, Vec3};
use underfoot_terrain::{
    Blow, BlowKind, Catalogue, ChunkMesh, Earthwork, Flame, GradePlane, Grading, Profile,
    Reinforcement, Resistance, Stratum, Terrain, TerrainError, TerrainLayout, TerrainMaterial,
    Trajectory,
};

use crate::support::*;

fn floats<const N: usize>(rng: &mut Rng, scale: f32) -> [f32; N] {
    [(); N].map(|()| hostile::float(rng, scale))
}

fn edit(terrain: &mut Terrain, rng: &mut Rng) -> Result<(), TerrainError> {
    let ([x, z], [a, b, c]) = (
        floats(rng, 4.0),
        floats(rng, 2.0).map(|it| if rng.chance(0.8) { it.abs() } else { it }),
    );
    let kind = rng.pick(&[
        BlowKind::Ballistic,
        BlowKind::Blunt,
        BlowKind::Slash,
        BlowKind::Explosive,
    ]);
    let direction = if rng.chance(0.5) {
        floats(rng, 1.0)
    } else {
        [0.0, -1.0, 0.0]
    };
    let blow = Blow::new(kind, x, z, a * rng.pick(&[1.0, 1e3, 1e6]))
        .with_contact_radius(b * rng.pick(&[0.0, 1.0]))
        .with_direction(direction);
    let (flame, work) = (
        Flame::new(x, z, a)
            .with_seconds(b)
            .with_temperature(c * 800.0),
        Earthwork::new(x, z, a).with_radius(b),
    );
    match rng.below(12) {
        0..=2 => {
            let preview = terrain.preview(blow);
            let crater = terrain.strike(blow)?;
            assert_eq!(preview, Ok(crater));
            assert!(
                (crater.radius + crater.depth + crater.volumes.total()).is_finite(),
                "{blow:?} {crater:?}"
            );
            Ok(())
        }
        3 => terrain.burn(flame).map(drop),
        4 => terrain
            .hit(
                rng.pick(&[blow.at_height(c), flame.at_height(b)])
                    .with_blast_radius(a),
            )
            .map(drop),
        5 => terrain
            .shoot([x, c, z], direction, b * 9.0, kind, a)
            .map(drop),
        6 => terrain.dig(work.with_cuts_rigid(rng.chance(0.5))).map(drop),
        7 => terrain.heap(work, "sand").map(drop),
        8 => terrain.set_layout(match rng.below(3) {
            0 => TerrainLayout::new("lawn").with_rect([x, z], [a, b], "sand"),
            1 => TerrainLayout::new("road").with_circle([x, z], a, "suspended_slab"),
            _ => TerrainLayout::new("dirt").with_polygon([[x, z], [a, b], [c, x]], "wood_floor"),
        }),
        9 => {
            let points = [[x, z], [a, b], [c, x]];
            let work = [
                Grading::rect([x, z], [a, b], c),
                Grading::polygon(points, GradePlane::new([x, c, z], [a, b])),
                Grading::trench(points, a, b),
                Grading::bank(points, a, b),
            ];
            let work = work[rng.below(4) as usize]
                .clone()
                .with_revetted(rng.chance(0.5));
            let preview = terrain.preview_grading(&work);
            let done = terrain.grade(&work)?;
            assert_eq!(preview, Ok(done));
            Ok(())
        }
        _ => terrain.update(a * 0.1).map(drop),
    }
}

fn query(terrain: &Terrain, rng: &mut Rng) {
    let (origin, direction, [range]) = (
        Vec3::from(floats(rng, 4.0)),
        Vec3::from(floats(rng, 1.0)),
        floats(rng, 20.0),
    );
    let (x, z) = (origin.x, origin.z);
    if let Some(hit) = terrain.raycast(origin, direction, range) {
        assert!(
            hit.distance <= range
                && hit.point.is_finite()
                && hit.normal.is_normalized()
                && terrain.contains(hit.point.x, hit.point.z)
        );
    }
    assert!(
        !terrain.line_of_sight(origin, direction) || (origin.is_finite() && direction.is_finite())
    );
    let shot = Trajectory::new(origin, direction).with_gravity(range);
    assert!(terrain.cast_shot(shot).is_none_or(|hit| hit.time >= 0.0
        && hit.point.is_finite()
        && terrain.contains(hit.point.x, hit.point.z)));
    let height = terrain.height_at(x, z);
    assert!(height.is_none_or(|height| height.is_finite() && terrain.contains(x, z)));
    assert_eq!(terrain.column_at(x, z).map(|column| column.height), height);
    assert_eq!(
        terrain.normal_at(x, z).map(Vec3::is_normalized),
        height.map(|_| true)
    );
    assert_eq!(terrain.chunk_at(x, z).is_some(), terrain.contains(x, z));
    let index = UVec2::from([(); 2].map(|()| hostile::int(rng, 8) as u32));
    assert!(
        terrain
            .column(index)
            .is_none_or(|column| column.height.is_finite())
    );
    if let Some(chunk) = terrain.chunk(index).filter(|chunk| chunk.size().x < 16) {
        let mut mesh = ChunkMesh::new();
        chunk.mesh(&mut mesh);
        assert!(mesh.vertices().iter().all(|it| {
            [it.position, it.normal, it.color]
                .as_flattened()
                .iter()
                .all(|it| it.is_finite())
        }));
    }
}

fn exercise(terrain: &mut Terrain, rng: &mut Rng, turns: u32) {
    for _ in 0..turns {
        let before = (terrain.state_hash(), terrain.revision());
        if edit(terrain, rng).is_err() {
            assert_eq!((terrain.state_hash(), terrain.revision()), before);
        }
        (0..8).for_each(|_| query(terrain, rng));
    }
    terrain.validate();
    assert!(
        terrain
            .pieces()
            .iter()
            .all(|piece| piece.position.is_finite())
    );
}

/// Whatever a terrain has been through, its save loads.
fn reload(terrain: &Terrain) {
    #[cfg(feature = "serde")]
    assert_eq!(terrain.clone().load(&terrain.save()), Ok(()));
    assert_eq!(terrain.clone().state_hash(), terrain.state_hash());
}

#[test]
fn bad_energy_time_and_radius_are_errors() {
    let mut terrain = plot("lawn");
    let before = terrain.state_hash();
    for bad in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, -1.0] {
        let (blow, flame) = (
            Blow::explosive(0.0, 0.0, GRENADE),
            Flame::new(0.0, 0.0, 1.0),
        );
        let results = [
            ("energy", terrain.strike(blow.with_energy(bad)).map(drop)),
            (
                "energy",
                terrain
                    .shoot([0.0, 1.0, 0.0], Vec3::Y, 1.0, BlowKind::Ballistic, bad)
                    .map(drop),
            ),
            (
                "contact radius",
                terrain.strike(blow.with_contact_radius(bad)).map(drop),
            ),
            (
                "blast radius",
                terrain
                    .hit(blow.at_height(0.0).with_blast_radius(bad))
                    .map(drop),
            ),
            ("radius", terrain.burn(flame.with_radius(bad)).map(drop)),
            ("seconds", terrain.burn(flame.with_seconds(bad)).map(drop)),
            ("seconds", terrain.update(bad).map(drop)),
            (
                "volume",
                terrain.dig(Earthwork::new(0.0, 0.0, bad)).map(drop),
            ),
        ];
        for (field, result) in results {
            let range = match field {
                "radius" => format!("from 0.0 to {:?}", Flame::MAX_RADIUS),
                "volume" => "from 0.0 to 10000.0".into(),
                _ => "finite and at least 0.0".into(),
            };
            assert_eq!(
                result.unwrap_err().to_string(),
                format!("{field} is {bad:?}, but must be {range}")
            );
        }
    }
    assert_eq!(terrain.state_hash(), before);
}

#[test]
fn every_edit_and_query_survives_awkward_numbers() {
    for seed in 0..24 {
        let mut terrain = battlefield(seed);
        exercise(&mut terrain, &mut Rng::new(seed), 60);
        reload(&terrain);
    }
}

#[test]
fn awkward_settings_and_bases_are_refused_or_work() {
    let (mut rng, mut built) = (Rng::new(1), 0);
    for _ in 0..300 {
        let mut or = |usual: f32| {
            if rng.chance(0.15) {
                hostile::float(&mut rng, 4.0)
            } else {
                usual
            }
        };
        let (high, low) = (or(9e4), or(0.0));
        let builder = Terrain::builder([or(-4.0), or(-4.0)], [or(4.0), or(4.0)])
            .cell_size(or(0.4))
            .gravity(or(9.81))
            .fire_reach(or(2.0))
            .base_fn(move |x, z| if x > 2.0 { high } else { low * z })
            .layout(TerrainLayout::new("lawn"))
            .chunk_size(hostile::int(&mut rng, 12) as u32);
        if let Ok(mut terrain) = builder.build() {
            exercise(&mut terrain, &mut rng, 20);
            reload(&terrain);
            built += 1;
        }
    }
    assert!(built > 40, "{built}");
}

#[test]
fn catalogues_at_the_ends_of_their_ranges_work() {
    for seed in 0..60 {
        let mut rng = Rng::new(seed);
        let mut catalogue = Catalogue::default();
        for id in ["turf", "soil", "concrete"] {
            let resistance =
                Resistance::new(rng.pick(&[1.0, 1e6, 1e15]), rng.pick(&[0.001, 0.4, 100.0]))
                    .with_min_radius(rng.pick(&[0.0, 0.0, 8.0]));
            let material = TerrainMaterial::new(id)
                .with_resistance(BlowKind::Explosive, resistance)
                .with_resistance(
                    BlowKind::Ballistic,
                    resistance.with_threshold(rng.pick(&[0.0, f32::MAX])),
                )
                .with_repose(rng.pick(&[None, Some(0.05), Some(1.5)]))
                .with_rim_share(rng.pick(&[0.0, 1.0]))
                .with_flammable(true)
                .with_burn_rate(rng.pick(&[0.0, 1.0]));
            assert!(
                catalogue
                    .clone()
                    .with_material(material.clone().with_scorch_rate(rng.pick(&[
                        f32::NAN,
                        -1.0,
                        1e9
                    ])))
                    .is_err()
            );
            catalogue = catalogue.with_material(material).unwrap();
        }
        let bars = Reinforcement::default()
            .with_cover(0.0)
            .with_hardness(rng.pick(&[1.0, 1000.0]))
            .with_yield_energy(rng.pick(&[1.0, 4e9]));
        let strata = ["turf", "concrete", "soil"].map(|id| {
            Stratum::new(id, rng.pick(&[1e-4, 0.1, 300.0]))
                .with_reinforcement(rng.pick(&[None, Some(bars)]))
        });
        let catalogue = catalogue
            .with_profile(Profile::new("lawn", strata).with_drop_height(rng.pick(&[0.0, 100.0])))
            .unwrap();
        let mut terrain = flat("lawn", 8.0)
            .cell_size(rng.pick(&[0.25, 16.0]))
            .catalogue(catalogue)
            .build()
            .unwrap();
        (0..12).for_each(|_| act(&mut terrain, &mut rng));
        exercise(&mut terrain, &mut rng, 12);
        reload(&terrain);
    }
}

#[cfg(feature = "serde")]
#[test]
fn damaged_data_is_refused_or_leaves_a_working_terrain() {
    let mut accepted = 0;
    for seed in 0..8 {
        let (mut rng, untouched) = (
            Rng::new(seed),
            flat("lawn", 8.0)
                .cell_size(0.5)
                .chunk_size(4)
                .build()
                .unwrap(),
        );
        let mut source = untouched.clone();
        source
            .set_layout(underfoot_fixtures::terrain::patchwork(&mut rng))
            .unwrap();
        (0..8).for_each(|_| act(&mut source, &mut rng));
        let (save, delta) = (source.save(), source.delta_since(untouched.revision()));
        let json = serde_json::to_vec(&source.snapshot()).unwrap();
        for turn in 0..600 {
            let (mut terrain, mut loaded) = (untouched.clone(), false);
            let memory = allocation_counter::measure(|| {
                loaded = match turn % 3 {
                    0 => terrain
                        .load(&hostile::damage_behind_checksum(&mut rng, &save))
                        .is_ok(),
                    1 => terrain
                        .apply_delta(&hostile::damage_behind_checksum(&mut rng, &delta))
                        .is_ok(),
                    _ => serde_json::from_slice(&hostile::damage(&mut rng, &json))
                        .is_ok_and(|it| terrain.load_snapshot(&it).is_ok()),
                };
            });
            assert!(memory.bytes_max < 2_000_000);
            if loaded {
                run(&mut terrain, 30);
                exercise(&mut terrain, &mut rng, 4);
                accepted += 1;
            } else {
                assert_eq!(
                    (terrain.state_hash(), terrain.revision()),
                    (untouched.state_hash(), untouched.revision())
                );
            }
        }
    }
    assert!(accepted > 50, "{accepted}");
}

#[cfg(feature = "serde")]
#[test]
fn damaged_catalogues_and_layouts_are_refused_or_work() {
    let files = [
        &include_bytes!("../../../fixtures/saves/terrain/catalogue-1.json")[..],
        include_bytes!("../../../fixtures/saves/terrain/layout-1.json"),
    ];
    let (mut rng, mut built) = (Rng::new(1), 0);
    for turn in 0..1500 {
        let mut texts = files.map(<[u8]>::to_vec);
        texts[turn % 2] = hostile::damage(&mut rng, files[turn % 2]);
        if let (Ok(catalogue), Ok(layout)) = (
            serde_json::from_slice(&texts[0]),
            serde_json::from_slice(&texts[1]),
        ) && let Ok(mut terrain) = flat("lawn", 8.0)
            .cell_size(0.5)
            .chunk_size(8)
            .catalogue(catalogue)
            .layout(layout)
            .build()
        {
            exercise(&mut terrain, &mut rng, 4);
            built += 1;
        }
    }
    assert!(built > 10, "{built}");
}
