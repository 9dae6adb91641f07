//! Bad numbers and damaged files cause no panic, hang or outsized allocation.

use underfoot_fixtures::tilemap::{jumble, random_mover, random_static};
use underfoot_fixtures::{Rng, hostile};
use underfoot_tilemap_z::glam::{IVec2, Vec2};
use underfoot_tilemap_z::{
    DepthKey, IsoProjection, LandFlags, LandShape, MapFormat, ScreenY, TextFormat, TileDirection,
    TileMap, TilePosition,
};

use crate::support::*;

fn cell(rng: &mut Rng) -> IVec2 {
    IVec2::new(hostile::int(rng, 9), hostile::int(rng, 9))
}

fn place(rng: &mut Rng) -> TilePosition {
    TilePosition::new(
        cell(rng),
        rng.pick(&[i16::MIN, -225, 0, 2, 20, 510, i16::MAX]),
    )
}

fn pixel(rng: &mut Rng) -> Vec2 {
    Vec2::new(hostile::float(rng, 300.0), hostile::float(rng, 300.0))
}

/// Runs a reader on many damaged copies of a file, most of which it must refuse.
fn feed(
    file: &[u8],
    damage: fn(&mut Rng, &[u8]) -> Vec<u8>,
    mut accepts: impl FnMut(&[u8]) -> bool,
) {
    assert!(accepts(file));
    let mut rng = Rng::new(4);
    let refused = (0..1500).filter(|_| {
        let bytes = damage(&mut rng, file);
        let (accepted, peak) = with_peak(|| accepts(&bytes));
        assert!(
            peak < 4_000_000,
            "{peak} bytes for {:?}",
            String::from_utf8_lossy(&bytes)
        );
        !accepted
    });
    assert!(refused.count() > 500);
}

#[test]
fn walking_and_seeing_take_any_numbers() {
    let (mut rng, map) = (Rng::new(1), jumble(1, [9, 9], 300));
    for _ in 0..20_000 {
        let mover = random_mover(&mut rng)
            .with_max_climb(rng.pick(&[0, u16::MAX]))
            .with_body_height(rng.pick(&[0, 255]));
        let (from, to) = (
            place(&mut rng),
            place(&mut rng).raised(rng.pick(&[i16::MIN, 0, i16::MAX])),
        );
        let direction = TileDirection::North.turned(hostile::int(&mut rng, 8));
        let shape = rng.pick(&[LandShape::FlatTopped, LandShape::Stretched]);
        let found = [
            map.step(from, direction, &mover).is_ok(),
            map.steps(from, &mover).count() > 0,
            map.can_stand(from, &mover),
            map.standing_heights(from.cell(), &mover).count() > 0,
            map.can_step(to.cell(), from.cell(), u16::MAX),
            map.line_of_sight_over(shape, from, to),
            map.land_at(from.cell()).is_some(),
        ];
        assert!(map.contains(from.cell()) || found == [false; 7]);
        assert_eq!(
            mover.least_cost(from, to) > 0,
            from.cell() != to.cell() || to.z() > from.z() && mover.climb_cost() > 0
        );
    }
}

#[test]
fn projections_take_any_numbers() {
    let (mut rng, map) = (Rng::new(2), jumble(2, [9, 9], 300));
    for _ in 0..20_000 {
        let size = [(); 2].map(|()| rng.pick(&[0, 1, 44, 44, 4096, u32::MAX]));
        let Ok(iso) = IsoProjection::new(size)
            .and_then(|iso| iso.with_z_scale(hostile::float(&mut rng, 4096.0)))
        else {
            continue;
        };
        let iso = iso
            .with_screen_y(rng.pick(&[ScreenY::Down, ScreenY::Up]))
            .with_land_shape(rng.pick(&[LandShape::FlatTopped, LandShape::Stretched]));
        let (a, b, z) = (
            pixel(&mut rng),
            pixel(&mut rng),
            hostile::float(&mut rng, 99.0),
        );
        let found = [
            iso.pick(&map, a),
            iso.visible_cells(&map, a, b).last(),
            iso.visible_cells(&map, b, a).last(),
        ];
        assert!(
            found
                .into_iter()
                .flatten()
                .all(|cell| map.contains(cell) && !a.is_nan())
        );
        assert!(iso.to_cell(a, z).is_none() || a.is_finite() && z.is_finite());
        std::hint::black_box((iso.to_screen(a, z), iso.to_position(a, z)));

        let (from, to) = (place(&mut rng), place(&mut rng));
        assert!(
            iso.corners(&map, from.cell())
                .iter()
                .all(|corner| corner.is_finite())
        );
        let keys = [
            DepthKey::of_land(&map, from.cell(), &iso),
            DepthKey::of_static(from.cell(), &random_static(&mut rng), u32::MAX),
            DepthKey::of_moving_actor(from, to, 0),
            DepthKey::of_effect(to, 0),
        ];
        assert!(keys.iter().all(|key| key.depth().is_finite()));
    }
    let everything = IsoProjection::UO.visible_cells(&map, Vec2::NEG_INFINITY, Vec2::INFINITY);
    assert_eq!(everything.count(), 81);
}

#[test]
fn a_refused_edit_changes_nothing() {
    let (mut rng, mut map) = (Rng::new(3), jumble(3, [9, 9], 9));
    for _ in 0..4000 {
        let (before, a, b) = (map.clone(), cell(&mut rng), cell(&mut rng));
        let done = match rng.below(6) {
            0 => map.fill_ground_z(a, b, z(rng.int(-225..256))).is_ok(),
            1 => map
                .fill_land(a, b, land(rng.below(9), LandFlags::WET))
                .is_ok(),
            2 => map.set_walkable(a, rng.chance(0.5)).is_ok(),
            3 => map.add_static(a, random_static(&mut rng)).is_ok(),
            4 => map.remove_static(a, random_static(&mut rng)),
            _ => map.retain_statics(a, b, |_, _| false).is_ok(),
        };
        assert!(done || map == before);
        assert_eq!(map == before, map.revision() == before.revision());
    }
}

#[test]
fn damaged_text_is_read_or_refused() {
    let map = jumble(5, [6, 4], 99);
    let parts = TextFormat.write(&map).unwrap();
    for part in 0..2 {
        feed(
            [&parts.ground, &parts.statics][part],
            hostile::damage,
            |bytes| {
                let mut parts = parts.clone();
                *[&mut parts.ground, &mut parts.statics][part] = bytes.to_vec();
                TextFormat.read(&parts).is_ok()
            },
        );
    }
    let fancy = "\u{FEFF}Title\r\ny;x;\"z\"\r\n1;2;\u{2212}5,0e+1 // c\r\n3\u{A0}3\u{A0}1.0\r\n";
    for sidecar in [
        parts.elevation,
        fancy.into(),
        fancy.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ] {
        feed(&sidecar, hostile::damage, |bytes| {
            let mut copy = map.clone();
            let result = copy.read_elevation(bytes);
            assert!(
                result
                    .as_ref()
                    .err()
                    .is_none_or(|error| copy == map && error.to_string().lines().count() == 1)
            );
            result.is_ok()
        });
    }
}

#[cfg(feature = "serde")]
#[test]
fn damaged_bytes_are_read_or_refused() {
    let mut sparse = TileMap::new([200, 1]).unwrap();
    put(&mut sparse, [199, 0], &[(0, 5, SB)]);
    for map in [sparse, jumble(5, [34, 2], 99)] {
        for damage in [hostile::damage, hostile::damage_behind_checksum] {
            feed(&map.save(), damage, |bytes| {
                let Ok(map) = TileMap::from_bytes(bytes) else {
                    return false;
                };
                assert_eq!(TextFormat.read(&TextFormat.write(&map).unwrap()), Ok(map));
                true
            });
        }
    }
    let accepts = |bytes: &[u8]| serde_json::from_slice::<crate::stored::SerdeForms>(bytes).is_ok();
    feed(
        &crate::stored::sample("serde-v1.json"),
        hostile::damage,
        accepts,
    );
}

#[cfg(feature = "import")]
#[test]
fn damaged_tiled_files_are_read_or_refused() {
    use crate::stored::sample;
    use underfoot_tilemap_z::{TiledFormat, TiledMap};

    let format = TiledFormat::new()
        .with_blocking_property("deep")
        .with_walkable_empty_cells();
    let accepts = |map: &[u8], tileset: &[u8]| {
        TiledMap::from_bytes(map, |_| Ok(tileset.to_vec()))
            .and_then(|tiled| format.read(&tiled))
            .is_ok()
    };
    let infinite = r#"<map orientation="staggered" width="1" height="1" infinite="1"><layer><data encoding="csv">
        <chunk x="-16" y="2" width="2" height="1">1,2</chunk></data></layer></map>"#;
    let (ford, tileset) = (sample("ford.tmx"), sample("ford.tsx"));
    for map in [ford.clone(), sample("ford.tmj"), infinite.into()] {
        feed(&map, hostile::damage, |bytes| accepts(bytes, &tileset));
    }
    feed(&tileset, hostile::damage, |bytes| accepts(&ford, bytes));

    let gids: Vec<u8> = (0..400u32)
        .flat_map(|index| (index * index % 23).to_le_bytes())
        .collect();
    for compression in ["zlib", "gzip", "zstd"] {
        use base64::Engine;
        let stream = base64::engine::general_purpose::STANDARD
            .decode(packed(&gids, compression))
            .unwrap();
        feed(&stream, hostile::damage, |bytes| {
            let data = format!(
                r#"<data encoding="base64" compression="{compression}">{}</data>"#,
                packed(bytes, "")
            );
            accepts(tmx([20, 20], &data).as_bytes(), &[])
        });
    }
}
