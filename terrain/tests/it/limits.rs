//! Input just past each limit is refused at once, and input at it is taken.

use allocation_counter::measure;
use underfoot_fixtures::terrain::flat;
use underfoot_terrain::{
    Budgets, Catalogue, Earthwork, Flame, Profile, Stratum, Terrain, TerrainLayout, TerrainMaterial,
};

use crate::support::*;

#[test]
fn the_largest_terrain_works_to_its_far_corner() {
    let mut terrain = flat("dirt", 40_000.0).cell_size(0.01).build().unwrap();
    let crater = blast(&mut terrain, 19_999.0, 19_999.0, GRENADE);
    run(&mut terrain, 60);
    assert_near(crater.volumes.total(), 0.05, 0.001);
    let hit = terrain
        .raycast([19_999.0, 1.0, 19_999.0], [0.0, -1.0, 0.0], 2.0)
        .unwrap();
    assert_near(hit.distance, 1.186, 0.02);
    #[cfg(feature = "serde")]
    assert_eq!(terrain.clone().load(&terrain.save()), Ok(()));
}

#[test]
fn settings_past_their_limits_are_refused() {
    let small = || flat("lawn", 1.0);
    let zones = (0..65_537).fold(TerrainLayout::new("lawn"), |layout, _| {
        layout.with_circle([0.0; 2], 1.0, "sand")
    });
    let cases = [
        ("size along x", flat("lawn", 40_001.0)),
        ("size along z", Terrain::builder([0.0, 1.0], [1.0, 0.0])),
        ("max x", Terrain::builder([99_999.0, 0.0], [100_001.0, 1.0])),
        ("cell size", small().cell_size(0.009)),
        ("cell size", small().cell_size(16.1)),
        ("chunk size", small().chunk_size(513)),
        ("gravity", small().gravity(0.0)),
        ("fire reach", small().fire_reach(1001.0)),
        (
            "mark budget",
            small().budgets(Budgets::default().with_marks(65_537)),
        ),
        (
            "piece budget",
            small().budgets(Budgets::default().with_pieces(65_537)),
        ),
        (
            "slide checks",
            small().budgets(Budgets::default().with_slide_checks(0)),
        ),
        ("number of zones", small().layout(zones)),
        (
            "number of polygon corners",
            small().layout(TerrainLayout::new("lawn").with_polygon([[0.0; 2]; 65_537], "sand")),
        ),
    ];
    for (field, builder) in cases {
        let memory = measure(|| {
            assert!(
                builder.build().unwrap_err().to_string().starts_with(field),
                "{field}"
            )
        });
        assert!(memory.bytes_total < 1000);
    }
}

#[test]
fn edits_past_their_limits_are_refused() {
    let mut terrain = plot("lawn");
    assert!(terrain.burn(Flame::new(0.0, 0.0, 16.1)).is_err());
    assert!(terrain.dig(Earthwork::new(0.0, 0.0, 10_001.0)).is_err());
    assert!(
        terrain
            .heap(Earthwork::new(0.0, 0.0, 1.0).with_radius(16.1), "sand")
            .is_err()
    );
    assert_eq!(terrain.stats().touched_chunks, 0);
}

#[test]
fn a_catalogue_holds_256_materials_and_a_profile_32_strata() {
    let add = |catalogue: Catalogue, index: u32| {
        catalogue.with_material(TerrainMaterial::new(index.to_string()))
    };
    let full = (10..256).try_fold(Catalogue::default(), add).unwrap();
    assert_eq!(usize::from(full.material_index("255").unwrap()), 255);
    assert!(add(full.clone(), 255).is_ok() && add(full.clone(), 256).is_err());
    let with = |count, thickness| {
        full.clone().with_profile(Profile::new(
            "deep",
            vec![Stratum::new("255", thickness); count],
        ))
    };
    assert!(with(32, 31.0).is_ok() && with(33, 1.0).is_err() && with(32, 32.0).is_err());
}

#[cfg(feature = "serde")]
#[test]
fn a_small_save_cannot_fill_more_than_the_load_limit() {
    let mut source = flat("dirt", 20_000.0).chunk_size(2).build().unwrap();
    for step in 0..200 {
        source
            .dig(Earthwork::new(step as f32 * 49.0, 7.0, 1e-4))
            .unwrap();
    }
    let save = source.save();
    let mut terrain = flat("dirt", 20_000.0).chunk_size(512).build().unwrap();
    let memory = measure(|| {
        assert!(
            terrain
                .load(&save)
                .unwrap_err()
                .to_string()
                .ends_with("the load limit is 1073741824")
        )
    });
    assert!(save.len() < 10_000 && memory.bytes_total < 200_000);
    assert!(
        flat("dirt", 20_000.0)
            .load_limit(1_000_000)
            .build()
            .unwrap()
            .load(&save)
            .is_err()
    );
    assert!(flat("dirt", 20_000.0).build().unwrap().load(&save).is_ok());
}
