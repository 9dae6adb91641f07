//! Materials, profiles and layouts as data.

use underfoot_fixtures::terrain::flat;
use underfoot_terrain::{
    Blow, BlowKind, Catalogue, Profile, Resistance, Stratum, TerrainLayout, TerrainMaterial,
};

use crate::support::*;

#[test]
fn the_default_catalogue_is_the_documented_one() {
    let catalogue = Catalogue::default();
    let mut text = String::new();
    for it in catalogue.materials() {
        let blows = [
            BlowKind::Ballistic,
            BlowKind::Blunt,
            BlowKind::Slash,
            BlowKind::Explosive,
        ]
        .map(|kind| {
            let it = it.resistance(kind).unwrap();
            format!(
                "{:.2} {} {} J {} m",
                it.specific_energy() / 1e6,
                it.aspect(),
                it.threshold(),
                it.min_radius()
            )
        });
        let (repose, fire) = (
            it.repose().map(|it| it.to_degrees().round()),
            (
                it.max_scorch(),
                it.scorch_rate(),
                it.flammable(),
                it.burn_rate(),
            ),
        );
        text += &format!(
            "{}: {} | {} {repose:?} {:?} {fire:?}\n",
            it.id(),
            blows.join(" | "),
            it.rim_share(),
            it.debris()
        );
        assert_eq!(
            Catalogue::default().with_material(it.clone()).as_ref(),
            Ok(&catalogue)
        );
    }
    for it in catalogue.profiles() {
        let strata: Vec<_> = it
            .strata()
            .iter()
            .map(|it| (it.material(), it.thickness(), it.reinforcement().is_some()))
            .collect();
        text += &format!("{}: {strata:?} {}\n", it.id(), it.drop_height());
    }
    insta::assert_snapshot!(text);
}

#[test]
fn an_unknown_id_lists_the_known_ones() {
    assert_eq!(
        flat("lava", 1.0).build().unwrap_err().to_string(),
        "unknown profile \"lava\"; the known ones are lawn, dirt, sand, road, concrete_slab, suspended_slab, tile_floor, wood_floor, stone_paving"
    );
    let error = Catalogue::default()
        .with_profile(Profile::new("pond", [Stratum::new("ice", 1.0)]))
        .unwrap_err();
    assert!(
        error
            .to_string()
            .starts_with("unknown material \"ice\"; the known ones are turf, soil, sand")
    );
    let error = Catalogue::default()
        .with_material(TerrainMaterial::new("ice").with_rim_share(2.0))
        .unwrap_err();
    assert_eq!(
        error.to_string(),
        "in \"ice\": rim share is 2.0, but must be from 0.0 to 1.0"
    );
}

#[test]
fn a_material_may_ignore_a_kind_of_blow_and_shield_what_is_under_it() {
    let steel = TerrainMaterial::new("steel")
        .with_resistance(BlowKind::Ballistic, Resistance::new(1e9, 0.2));
    let bunker = Profile::new(
        "bunker",
        [
            Stratum::new("soil", 0.1),
            Stratum::new("steel", 0.02),
            Stratum::new("sand", 1.0),
        ],
    );
    let catalogue = Catalogue::default()
        .with_material(steel)
        .unwrap()
        .with_profile(bunker)
        .unwrap();
    let mut terrain = flat("bunker", 10.0).catalogue(catalogue).build().unwrap();
    let crater = blast(&mut terrain, 0.0, 0.0, SHELL);
    assert_eq!(
        (
            crater.depth,
            name(&terrain, crater.exposed.unwrap()),
            crater.at_limit
        ),
        (0.1, "steel", false)
    );
    assert!(blast(&mut terrain, 0.0, 0.0, SHELL).is_nothing());
    assert!(
        terrain
            .strike(Blow::ballistic(0.0, 0.0, 500.0))
            .unwrap()
            .fine
    );
}

#[test]
fn a_blow_through_many_materials_keeps_the_ledger() {
    let mut catalogue = Catalogue::default();
    for index in 0..32 {
        let like = catalogue.materials()[if index < 20 { 1 } else { 4 }].clone();
        catalogue = catalogue
            .with_material(like.with_id(index.to_string()))
            .unwrap();
    }
    let cake = Profile::new(
        "cake",
        (0..32).map(|index| Stratum::new(index.to_string(), 0.005)),
    );
    let mut terrain = flat("cake", 10.0)
        .catalogue(catalogue.with_profile(cake).unwrap())
        .build()
        .unwrap();
    let crater = blast(&mut terrain, 0.0, 0.0, 1e8);
    assert!(crater.at_limit && terrain.stats().ledger.is_balanced());
    assert_near(crater.volumes.total(), volume_dug(&terrain), 1e-4);
}

#[test]
fn the_later_zone_wins_in_touched_and_untouched_ground() {
    let layout = TerrainLayout::new("lawn")
        .with_rect([-4.0, -1.0], [4.0, 1.0], "road")
        .with_circle([-2.5, 0.0], 2.0, "sand")
        .with_polygon(
            [
                [0.2, -3.2],
                [4.2, -3.2],
                [4.2, 3.2],
                [2.2, -1.2],
                [0.2, 3.2],
            ],
            "wood_floor",
        );
    let mut terrain = flat("lawn", 10.0)
        .chunk_size(8)
        .layout(layout)
        .build()
        .unwrap();
    let draw = |terrain: &underfoot_terrain::Terrain| {
        let letter = |column, row| {
            b".-s=---W-"[usize::from(terrain.column([column, row]).unwrap().profile)] as char
        };
        (0..=100)
            .step_by(5)
            .map(|row| {
                (0..=100)
                    .step_by(2)
                    .map(|column| letter(column, row))
                    .collect::<String>()
                    + "\n"
            })
            .collect::<String>()
    };
    let untouched = draw(&terrain);
    terrain
        .burn(underfoot_terrain::Flame::new(0.0, 0.0, 9.0))
        .unwrap();
    assert_eq!(draw(&terrain), untouched);
    insta::assert_snapshot!(untouched);
}

#[cfg(feature = "serde")]
#[test]
fn a_file_adds_to_the_default_catalogue_and_is_checked() {
    let catalogue: Catalogue = serde_json::from_str(include_str!(
        "../../../fixtures/saves/terrain/catalogue-1.json"
    ))
    .unwrap();
    let layout: TerrainLayout = serde_json::from_str(include_str!(
        "../../../fixtures/saves/terrain/layout-1.json"
    ))
    .unwrap();
    assert_eq!(
        (
            catalogue.materials().len(),
            catalogue.profiles().len(),
            layout.zones().len()
        ),
        (11, 10, 3)
    );
    assert_eq!(
        serde_json::from_str::<Catalogue>(&serde_json::to_string(&catalogue).unwrap()).unwrap(),
        catalogue
    );

    let mut terrain = flat("lawn", 20.0)
        .catalogue(catalogue)
        .layout(layout)
        .build()
        .unwrap();
    let tops = [[0.0, 0.0], [0.0, 5.0], [-5.0, -5.0], [6.0, -5.5]]
        .map(|[x, z]| name(&terrain, terrain.column_at(x, z).unwrap().material));
    assert_eq!(tops, ["snow", "asphalt", "sand", "soil"]);
    assert_near(
        blast(&mut terrain, 0.0, 0.0, 1e5).volumes.total(),
        0.2,
        0.001,
    );
    assert_eq!(terrain.column_at(6.0, -5.5).unwrap().remaining, 0.5);

    for (bad, cause) in [
        (
            r#"{"materials": [{"id": "ice", "repose": 9}]}"#,
            "repose is 9.0",
        ),
        (
            r#"{"profiles": [{"id": "pit", "strata": []}]}"#,
            "number of strata is 0.0",
        ),
        (
            r#"{"materials": [{"id": "ice", "colour": [0, 0, 0]}]}"#,
            "unknown field `colour`",
        ),
    ] {
        assert!(
            serde_json::from_str::<Catalogue>(bad)
                .unwrap_err()
                .to_string()
                .contains(cause),
            "{bad}"
        );
    }
}

#[test]
fn thousands_of_zones_lie_alike_in_touched_and_untouched_ground() {
    let mut rng = underfoot_fixtures::Rng::new(3);
    let mut layout = TerrainLayout::new("dirt");
    for index in 0..2000 {
        let (at, size) = (
            [(); 2].map(|()| rng.float(-12.0..12.0)),
            rng.pick(&[0.2, 0.5, 1.0, 4.0]),
        );
        let profile = rng.pick(&["sand", "road", "lawn"]);
        layout = match index % 3 {
            0 => layout.with_circle(at, size, profile),
            1 => layout.with_rect(at, at.map(|it| it + size), profile),
            _ => layout.with_polygon(
                [(); 5].map(|()| at.map(|it| it + rng.float(-size..size))),
                profile,
            ),
        };
    }
    for is_laid_first in [true, false] {
        let first = if is_laid_first {
            layout.clone()
        } else {
            TerrainLayout::new("dirt")
        };
        let mut terrain = flat("dirt", 20.0)
            .cell_size(0.25)
            .chunk_size(6)
            .layout(first)
            .build()
            .unwrap();
        terrain
            .burn(underfoot_terrain::Flame::new(0.0, 0.0, 16.0))
            .unwrap();
        terrain.set_layout(layout.clone()).unwrap();
        terrain.validate();
    }
}

#[test]
fn the_list_of_patterns_has_every_one_at_its_number() {
    let all = underfoot_terrain::SurfacePattern::ALL;
    assert!(
        all.iter()
            .zip(0..)
            .all(|(&pattern, number)| pattern as u32 == number)
    );
    // The next number is no pattern.
    #[cfg(feature = "serde")]
    assert!(postcard::from_bytes::<underfoot_terrain::SurfacePattern>(&[all.len() as u8]).is_err());
}

#[test]
fn polygons_that_share_an_edge_leave_no_gap_whichever_way_they_wind() {
    let halves = [
        vec![[-2.0, -2.0], [2.0, -2.0], [2.0, 2.0], [0.0, 0.0]],
        vec![[-2.0, -2.0], [2.0, 2.0], [-2.0, 2.0]],
    ];
    let square = TerrainLayout::new("lawn").with_rect([-2.0; 2], [2.0; 2], "sand");
    for (reversed, cell_size) in [(0, 0.25), (1, 0.1), (2, 0.5), (3, 0.25)] {
        let mut layout = TerrainLayout::new("lawn");
        for (index, mut points) in halves.clone().into_iter().enumerate() {
            if reversed >> index & 1 == 1 {
                points.reverse();
            }
            layout = layout.with_polygon(points, "sand");
        }
        let [ours, expected] = [layout, square.clone()].map(|layout| {
            let builder = flat("lawn", 6.0).cell_size(cell_size).chunk_size(4);
            let mut terrain = builder.layout(layout).build().unwrap();
            let flame = underfoot_terrain::Flame::new(1.0, 1.0, 1.5);
            terrain.burn(flame).unwrap();
            terrain.validate();
            let columns = underfoot_fixtures::terrain::vertices(&terrain);
            columns.map(|it| it.2.profile).collect::<Vec<_>>()
        });
        assert_eq!(ours, expected, "{reversed}");
    }
}
