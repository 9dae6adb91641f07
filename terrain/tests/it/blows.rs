//! The size and shape of craters.

use underfoot_fixtures::Rng;
use underfoot_fixtures::terrain::{flat, settle, vertices};
use underfoot_terrain::{Blow, BlowKind, Catalogue, Earthwork, Terrain, TerrainLayout};

use crate::support::*;

#[test]
fn single_materials_give_the_craters_of_the_formula() {
    let cases = [
        (
            "dirt",
            Blow::explosive(0.0, 0.0, GRENADE),
            0.414,
            0.186,
            false,
        ),
        (
            "sand",
            Blow::explosive(0.0, 0.0, GRENADE),
            0.495,
            0.173,
            false,
        ),
        (
            "concrete_slab",
            Blow::explosive(0.0, 0.0, GRENADE),
            0.073,
            0.0088,
            true,
        ),
        ("dirt", Blow::explosive(0.0, 0.0, SHELL), 1.21, 0.544, false),
        ("dirt", Blow::ballistic(0.0, 0.0, 500.0), 0.051, 0.031, true),
    ];
    for (profile, blow, radius, depth, fine) in cases {
        let mut terrain = plot(profile);
        let crater = terrain.strike(blow).unwrap();
        assert_near(crater.radius, radius, 0.02);
        assert_near(crater.depth, depth, 0.02);
        assert_eq!(
            (crater.fine, terrain.marks().len()),
            (fine, usize::from(fine))
        );
        assert_near(
            terrain.height_at(0.0, 0.0).unwrap(),
            if fine { 0.0 } else { -depth },
            0.05,
        );
    }
}

#[test]
fn a_weak_or_stray_blow_does_nothing() {
    let mut terrain = plot("concrete_slab");
    let before = (terrain.state_hash(), terrain.revision());
    for blow in [
        Blow::blunt(0.0, 0.0, 300.0),
        Blow::explosive(10.01, 0.0, SHELL),
        Blow::explosive(0.0, 0.0, 0.0),
    ] {
        let crater = terrain.strike(blow).unwrap();
        assert!(crater.is_nothing() && crater.volumes.total() == 0.0);
    }
    assert_eq!((terrain.state_hash(), terrain.revision()), before);
    assert!(
        !terrain
            .strike(Blow::blunt(0.0, 0.0, 800.0))
            .unwrap()
            .is_nothing()
    );
}

#[test]
fn a_grenade_on_a_lawn_pays_for_turf_and_then_soil() {
    let mut terrain = plot("lawn");
    let crater = blast(&mut terrain, 0.0, 0.0, GRENADE);
    let volumes: Vec<_> = crater
        .volumes
        .iter()
        .map(|(it, volume)| (name(&terrain, it), volume))
        .collect();
    let [("turf", turf), ("soil", soil)] = volumes[..] else {
        panic!("{volumes:?}");
    };
    assert_near(turf * 3e6 + soil * 4e6, GRENADE, 0.001);
    assert_eq!(name(&terrain, crater.exposed.unwrap()), "soil");
    let column = terrain.column_at(0.0, 0.0).unwrap();
    assert_eq!(
        (column.stratum, name(&terrain, column.material)),
        (1, "soil")
    );
    assert_near(column.depth + column.remaining, 2.05, 1e-5);
}

#[test]
fn the_reported_volume_is_dug_and_no_more_than_was_paid_for() {
    let (mut rng, mut wide) = (Rng::new(1), 0);
    for profile in Catalogue::default().profiles() {
        for kind in [
            BlowKind::Ballistic,
            BlowKind::Blunt,
            BlowKind::Slash,
            BlowKind::Explosive,
        ] {
            for energy in [500.0, 3e4, 1e6, 2e7] {
                let mut terrain = flat(profile.id(), 10.0).cell_size(0.125).build().unwrap();
                let crater = terrain
                    .strike(Blow::new(kind, rng.unit(), rng.unit(), energy))
                    .unwrap();
                let price = |it| {
                    terrain
                        .catalogue()
                        .material(it)
                        .unwrap()
                        .resistance(kind)
                        .unwrap()
                        .specific_energy()
                };
                let paid: f32 = crater
                    .volumes
                    .iter()
                    .map(|(it, volume)| volume * price(it))
                    .sum();
                if crater.fine || crater.radius >= 0.1875 {
                    assert!(
                        paid <= energy * 1.0001,
                        "{} {kind:?} {energy}: {paid}",
                        profile.id()
                    );
                }
                if crater.radius >= 0.375 {
                    assert_near(crater.volumes.total(), volume_dug(&terrain), 0.001);
                    wide += 1;
                }
            }
        }
    }
    assert!(wide > 40);
}

#[test]
fn a_contact_radius_or_a_smallest_radius_widens_a_bowl_without_enlarging_it() {
    let (terrain, blow) = (plot("dirt"), Blow::explosive(0.0, 0.0, GRENADE));
    let (point, broad) = (
        terrain.preview(blow).unwrap(),
        terrain.preview(blow.with_contact_radius(1.0)).unwrap(),
    );
    assert!(broad.radius == 1.0 && broad.depth < point.depth / 5.0);
    assert_near(broad.volumes.total(), point.volumes.total(), 0.001);

    let chip = plot("tile_floor")
        .preview(Blow::ballistic(0.0, 0.0, 40.0))
        .unwrap();
    assert_near(chip.radius, 0.05, 1e-5);
    assert_near(chip.volumes.total(), 40.0 / 8e6, 0.001);
}

#[test]
fn a_neighbouring_profile_loses_no_more_than_under_a_direct_hit() {
    let deepest = |terrain: &Terrain, profile: &str| {
        let index = terrain.catalogue().profile_index(profile).unwrap();
        let depths = vertices(terrain)
            .filter(|(_, _, it)| it.profile == index)
            .map(|(_, _, it)| it.depth);
        depths.max_by(f32::total_cmp).unwrap()
    };
    for x in [-0.07, 0.02] {
        let layout =
            TerrainLayout::new("sand").with_rect([0.0, -10.0], [10.0, 10.0], "stone_paving");
        let mut terrain = flat("sand", 20.0).layout(layout).build().unwrap();
        let crater = blast(&mut terrain, x, 0.0, SHELL);
        for (material, volume) in crater.volumes.iter() {
            let profile = if name(&terrain, material) == "sand" {
                "sand"
            } else {
                "stone_paving"
            };
            let mut alone = plot(profile);
            let direct = blast(&mut alone, x, 0.0, SHELL);
            assert!(
                volume <= direct.volumes.total()
                    && deepest(&terrain, profile) <= direct.depth * 1.05
            );
        }
        assert_eq!(crater.volumes.iter().count(), 2);
    }
}

#[test]
fn a_micrometre_of_dust_does_not_change_a_crater() {
    let mut dusty = plot("road");
    // The tip of a cone is three times its mean height.
    dusty
        .heap(Earthwork::new(0.0, 0.0, 2e-5).with_radius(4.0), "sand")
        .unwrap();
    let dust = dusty.column_at(0.0, 0.0).unwrap().loose;
    assert!((0.9e-6..2.1e-6).contains(&dust), "{dust}");
    for blow in [
        Blow::ballistic(0.0, 0.0, 100.0),
        Blow::explosive(0.0, 0.0, GRENADE),
        Blow::explosive(0.0, 0.0, SHELL),
    ] {
        let (clean, dirty) = (
            plot("road").preview(blow).unwrap(),
            dusty.preview(blow).unwrap(),
        );
        assert_near(dirty.radius, clean.radius, 0.01);
        assert_near(dirty.depth, clean.depth, 0.01);
        assert_near(dirty.volumes.total(), clean.volumes.total(), 0.01);
    }
}

#[test]
fn a_preview_tells_the_strike_and_changes_nothing() {
    let (mut previewed, mut plain) = (plot("lawn"), plot("lawn"));
    let blow = Blow::explosive(0.3, 0.2, SHELL);
    let preview = previewed.preview(blow).unwrap();
    assert_eq!(previewed.stats().touched_chunks, 0);
    assert_eq!(previewed.strike(blow).unwrap(), preview);
    plain.strike(blow).unwrap();
    assert_eq!(previewed.state_hash(), plain.state_hash());
}

#[test]
fn a_crater_on_the_corner_of_four_chunks_is_the_one_in_a_single_chunk() {
    let [mut four, mut one] =
        [64, 128].map(|size| flat("lawn", 12.8).chunk_size(size).build().unwrap());
    assert_eq!(
        blast(&mut four, 0.0, 0.0, SHELL),
        blast(&mut one, 0.0, 0.0, SHELL)
    );
    let mut dirty = Vec::new();
    four.drain_dirty_chunks(&mut dirty);
    assert_eq!(dirty, [[0, 0], [1, 0], [0, 1], [1, 1]].map(Into::into));
    assert_eq!(settle(&mut four), settle(&mut one));
    assert_eq!(
        (heights(&four), four.state_hash()),
        (heights(&one), one.state_hash())
    );
}

#[test]
fn a_boundless_blow_stops_at_the_largest_radius_and_the_last_stratum() {
    for profile in Catalogue::default().profiles() {
        for energy in [1e15, f32::MAX] {
            let mut terrain = plot(profile.id());
            let crater = blast(&mut terrain, 0.0, 0.0, energy);
            assert!(crater.radius == Blow::MAX_RADIUS && crater.at_limit);
            assert_near(
                crater.total_depth,
                profile.strata().iter().map(|it| it.thickness()).sum(),
                1e-5,
            );
            assert!(terrain.stats().ledger.is_balanced());
        }
    }
}

#[test]
fn a_shovel_stops_at_rigid_ground_and_a_brush_does_not() {
    let (mut road, mut lawn) = (plot("road"), plot("lawn"));
    let work = Earthwork::new(0.0, 0.0, 0.2);
    assert_eq!(road.dig(work).unwrap().total(), 0.0);
    assert_near(
        road.dig(work.with_cuts_rigid(true)).unwrap().total(),
        0.2,
        1e-5,
    );
    assert_near(lawn.dig(work).unwrap().total(), 0.2, 1e-5);
    assert_near(volume_dug(&lawn), 0.2, 1e-4);
    let ledger = lawn.stats().ledger;
    assert!(ledger.taken == ledger.dug && ledger.heaped == 0 && lawn.pieces().is_empty());
    assert_near(lawn.heap(work, "sand").unwrap(), 0.2, 1e-5);
    assert_eq!(
        lawn.heap(work, "stone").unwrap_err().to_string(),
        "material \"stone\" is rigid, so it cannot be heaped"
    );
}
