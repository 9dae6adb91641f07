//! What height files say of their units and their place. The sizes on the ground are PROJ's.

use std::io;

use underfoot_fixtures::{Rng, hostile};
use underfoot_ground::*;

use crate::files::{Tag, doubles, load, shorts, tiff, values};
use crate::limits::refused;
use crate::near;

const SURVEY_FOOT: f64 = 0.304_800_61;
const UTM: &[Key] = &[Code(1024, 1), Code(3072, 32633)];
const GRID: &str = "ncols 2\nnrows 2\nxllcorner 7\nyllcorner 44\ncellsize 1\n1 2 3 4";
const WGS_84: &str = r#"GEOGCS["WGS 84",DATUM["D",SPHEROID["WGS 84",6378137,298.257223563]],UNIT["Degree",0.0174532925199433]]"#;

use Key::{Code, Number, Text};

#[derive(Clone, Copy)]
enum Key<'a> {
    Code(u16, u16),
    Number(u16, f64),
    Text(u16, &'a [u8]),
}

/// The heights 10, 20, 30 and 40 in cells of one unit, whose middle is at this north.
fn geotiff(north: f64, keys: &[Key<'_>], extra: &[Tag]) -> Vec<u8> {
    let (mut entries, mut numbers, mut text) =
        (vec![1, 1, 1, keys.len() as u16], vec![0.0; 2], vec![b'|']);
    for &key in keys {
        match key {
            Code(key, code) => entries.extend([key, 0, 1, code]),
            Number(key, number) => {
                entries.extend([key, 34736, 1, numbers.len() as u16]);
                numbers.push(number);
            }
            Text(key, bytes) => {
                entries.extend([key, 34737, bytes.len() as u16, text.len() as u16]);
                text.extend(bytes);
            }
        }
    }
    let mut tags = vec![
        doubles(33550, &[1.0, 1.0, 0.0]),
        doubles(33922, &[0.0, 0.0, 0.0, 5.0, north + 1.0, 0.0]),
        shorts(34735, &entries),
        doubles(34736, &numbers),
        (34737, 2, text),
    ];
    tags.retain(|usual| extra.iter().all(|tag| tag.0 != usual.0));
    tiff([2, 2], &[&tags, extra].concat(), &[10, 20, 30, 40])
}

fn keyed(north: f64, keys: &[Key<'_>]) -> HeightFile {
    load("a.tif", &geotiff(north, keys, &[])).unwrap()
}

fn gdal_items(items: &[(&str, &str)]) -> Tag {
    let items = items
        .iter()
        .map(|(role, text)| format!(r#"<Item name="A" sample="0" role="{role}">{text}</Item>"#));
    let text = format!(
        "<GDALMetadata>{}</GDALMetadata>\0",
        items.collect::<String>()
    );
    (42112, 2, text.into())
}

fn with_sidecars(
    name: &str,
    bytes: &[u8],
    sidecars: &[(&str, &[u8])],
) -> Result<HeightFile, HeightFileError> {
    HeightFile::from_bytes_with_sidecars(name, bytes, HeightFileOptions::default(), |wanted| {
        let found = sidecars.iter().find(|(name, _)| *name == wanted);
        Ok(found.ok_or(io::ErrorKind::NotFound)?.1.into())
    })
}

fn with_prj(prj: impl AsRef<[u8]>) -> Result<HeightFile, HeightFileError> {
    with_sidecars(
        "maps/a.b.asc",
        GRID.as_bytes(),
        &[("a.b.PRJ", prj.as_ref())],
    )
}

#[track_caller]
fn has_cells(file: &HeightFile, unit: MapUnit, [x, z]: [f64; 2]) {
    assert_eq!(
        (file.has_spacing, file.placement.unwrap().unit),
        (true, unit)
    );
    near(file.field.spacing().x, x, 2e-5 * x);
    near(file.field.spacing().y, z, 2e-5 * z);
}

#[test]
fn a_projected_systems_code_gives_its_unit() {
    for (code, unit, size) in [
        (32633, MapUnit::Metres, 1.0),
        (2263, MapUnit::Feet, SURVEY_FOOT),
        (2222, MapUnit::Feet, 0.3048),
        (27291, MapUnit::Other, 0.914_398_4),
        // Two that are withdrawn.
        (26747, MapUnit::Feet, SURVEY_FOOT),
        (27582, MapUnit::Metres, 1.0),
    ] {
        has_cells(
            &keyed(1e5, &[Code(1024, 1), Code(3072, code)]),
            unit,
            [size; 2],
        );
    }
}

#[test]
fn a_units_own_key_wins_over_the_systems() {
    let cells = |keys: &[Key<'_>]| keyed(1e5, &[UTM, keys].concat());
    has_cells(&cells(&[Code(3076, 9036)]), MapUnit::Other, [1000.0; 2]);
    has_cells(
        &cells(&[Code(3076, 32767), Number(3077, 0.8)]),
        MapUnit::Other,
        [0.8; 2],
    );
}

#[test]
fn an_unknown_unit_is_reported_and_can_be_supplied() {
    let bytes = geotiff(1e5, &[Code(1024, 1), Code(3072, 1999)], &[]);
    let file = load("a.tif", &bytes).unwrap();
    assert_eq!(
        (file.has_spacing, file.placement.unwrap().unit),
        (false, MapUnit::Unknown)
    );
    refused("`map_unit`", || file.into_metres());
    let feet = HeightFileOptions::default().with_map_unit(MapUnit::Feet);
    has_cells(
        &HeightFile::from_bytes("a.tif", &bytes, feet).unwrap(),
        MapUnit::Feet,
        [0.3048; 2],
    );
}

#[test]
fn what_is_only_assumed_is_told_apart() {
    let stated = |file: HeightFile| {
        (
            file.placement.unwrap().is_unit_stated,
            file.is_height_unit_stated,
        )
    };
    assert_eq!(
        stated(load("a.asc", GRID.as_bytes()).unwrap()),
        (false, false)
    );
    assert_eq!(stated(keyed(0.0, UTM)), (true, false));
    assert_eq!(
        stated(keyed(0.0, &[UTM, &[Code(4096, 5703)]].concat())),
        (true, true)
    );
}

#[test]
fn a_vertical_system_or_unit_gives_the_unit_of_height() {
    let metres = |keys: &[Key<'_>]| keyed(0.0, &[UTM, keys].concat()).metres_per_value;
    near(metres(&[Code(4096, 6360)]).unwrap(), SURVEY_FOOT, 1e-8);
    near(
        metres(&[Code(4096, 5703), Code(4099, 9003)]).unwrap(),
        SURVEY_FOOT,
        1e-8,
    );
    assert_eq!(metres(&[Code(4096, 8228)]), Some(0.3048));
    assert_eq!(metres(&[Code(4096, 5103)]), Some(1.0));
    assert_eq!(metres(&[Code(4096, 1999)]), None);
    assert_eq!(keyed(0.0, &[Code(3072, 2263)]).metres_per_value, None);
}

#[test]
fn a_bands_unit_is_read_in_any_spelling() {
    for (name, metres) in [
        ("ft", Some(0.3048)),
        ("Feet", Some(0.3048)),
        ("US survey foot", Some(1200.0 / 3937.0)),
        ("Foot_US", Some(1200.0 / 3937.0)),
        ("meters", Some(1.0)),
        ("cm", Some(0.01)),
        ("", Some(1.0)),
        ("kelvin", None),
    ] {
        let bytes = geotiff(0.0, UTM, &[gdal_items(&[("unittype", name)])]);
        assert_eq!(
            load("a.tif", &bytes).unwrap().metres_per_value,
            metres,
            "{name}"
        );
    }
}

#[test]
fn scale_and_offset_apply_after_no_data() {
    let tags = [
        gdal_items(&[("scale", "0.5"), ("offset", "10")]),
        (42113, 2, b"20\0".into()),
    ];
    assert_eq!(
        values(load("a.tif", &geotiff(0.0, UTM, &tags))),
        [15.0, -1.0, 25.0, 30.0]
    );
    let third_axis = [
        doubles(33550, &[1.0, 1.0, 0.5]),
        doubles(33922, &[0.0, 0.0, 0.0, 5.0, 5.0, 10.0]),
    ];
    let bytes = geotiff(0.0, &[UTM, &[Code(4096, 5703)]].concat(), &third_axis);
    assert_eq!(values(load("a.tif", &bytes)), [15.0, 20.0, 25.0, 30.0]);
    let bytes = geotiff(0.0, UTM, &[gdal_items(&[("scale", "ten")])]);
    refused("scale \"ten\"", || load("a.tif", &bytes));
}

#[test]
fn web_mercator_is_known_however_it_is_spelt() {
    let esri = format!(
        r#"ESRI PE String = PROJCS["a",{WGS_84},PROJECTION["Mercator_Auxiliary_Sphere"],UNIT["Meter",1.0]]|"#
    );
    for keys in [
        &[Code(3072, 3857)][..],
        &[Code(3072, 3785)],
        &[Code(3072, 32767), Code(3074, 3856)],
        &[Code(1024, 32767), Text(3073, esri.as_bytes())],
        &[
            Code(1024, 1),
            Text(1026, b"R\xE9gion, WGS 84 / Pseudo-Mercator|"),
        ],
        &[
            Code(3075, 7),
            Number(2057, 6_378_137.0),
            Number(2058, 6_378_137.0),
        ],
    ] {
        has_cells(
            &keyed(8_399_737.9, keys),
            MapUnit::WebMercator,
            [0.501_26, 0.500_419],
        );
    }
}

#[test]
fn other_world_maps_are_true_to_scale_at_60_degrees_north() {
    has_cells(
        &keyed(8_362_698.5, &[Code(3072, 3395)]),
        MapUnit::Metres,
        [0.501_26; 2],
    );
    has_cells(
        &keyed(6_679_169.4, &[Code(3072, 4087)]),
        MapUnit::Metres,
        [0.501_26, 1.000_833],
    );
}

#[test]
fn degrees_are_those_of_the_files_own_planet() {
    let moon = keyed(
        60.0,
        &[
            Code(1024, 2),
            Number(2057, 1_737_400.0),
            Number(2058, 1_737_400.0),
        ],
    );
    has_cells(&moon, MapUnit::Degrees, [15_161.675, 30_323.35]);
    let moon = with_prj(WGS_84.replace("6378137,298.257223563", "1737400,0")).unwrap();
    has_cells(&moon, MapUnit::Degrees, [21_441.847, 30_323.35]);
}

#[test]
fn a_rotated_map_keeps_its_turn_and_a_sheared_one_is_refused() {
    let turned = |[a, b, c, d]: [f64; 4]| {
        let matrix = doubles(34264, &[a, b, 0.0, 100.0, c, d, 0.0, 200.0]);
        load(
            "a.tif",
            &geotiff(0.0, UTM, &[doubles(33922, &[0.0]), matrix]),
        )
    };
    let file = turned([3.0, 8.0, 4.0, -6.0]).unwrap();
    has_cells(&file, MapUnit::Metres, [5.0, 10.0]);
    let place = file.placement.unwrap();
    let found = [place.origin, place.step, place.cross_step].map(<[f64; 2]>::from);
    assert_eq!(found, [[105.5, 199.0], [3.0, -6.0], [8.0, 4.0]]);
    refused("sheared", || turned([3.0, 2.0, 0.0, -3.0]));
}

#[test]
fn a_prj_is_read_in_each_dialect_and_encoding() {
    let esri = format!(
        r#"PROJCS["Zone",{WGS_84},PROJECTION["Transverse_Mercator"],UNIT["Foot_US",0.3048006096]]"#
    );
    let two = r#"projcrs("The ""zone""", CS[Cartesian, 2],
        AXIS["x", east, LENGTHUNIT["ftUS", 0.3048006096]])"#;
    let wide = "\u{FEFF}".encode_utf16().chain(esri.encode_utf16());
    for prj in [
        esri.clone().into_bytes(),
        wide.flat_map(u16::to_le_bytes).collect(),
        [b"PROJCS[\"R\xE9", &esri.as_bytes()[8..], b"\r\n"].concat(),
        two.into(),
        "EPSG:2263\n".into(),
        "Projection STATEPLANE\r\nZunits NO\r\nUnits FEET\r\nParameters\r\n".into(),
    ] {
        has_cells(&with_prj(prj).unwrap(), MapUnit::Feet, [SURVEY_FOOT; 2]);
    }
    for prj in [WGS_84, "Projection GEOGRAPHIC\nUnits DD"] {
        has_cells(
            &with_prj(prj).unwrap(),
            MapUnit::Degrees,
            [78_846.84, 111_131.78],
        );
    }
    for nothing in ["\n", "{B286C06B-0879-11D2-AACA-00C04FA33C20}"] {
        assert_eq!(with_prj(nothing), load("a.asc", GRID.as_bytes()));
    }
    refused("cannot read a.b.PRJ", || with_prj(&esri[..40]));
    refused("cannot read a.b.PRJ", || with_prj("A[".repeat(100_000)));
}

#[test]
fn one_call_gives_metres_on_all_axes() {
    let map = format!(r#"PROJCS["Zone",{WGS_84},UNIT["Yard",0.9144]]"#);
    for (vertical, y) in [
        (
            r#"VERTCS["h",PARAMETER["Direction",1.0],UNIT["Foot",0.3048]]"#,
            0.3048,
        ),
        (r#"VERT_CS["d",UNIT["metre",1],AXIS["Depth",DOWN]]"#, -1.0),
    ] {
        let field = with_prj(format!("{map},{vertical}"))
            .unwrap()
            .into_metres()
            .unwrap();
        assert_eq!(field.vertex([1, 1]), Some([0.9144, 4.0 * y, 0.9144].into()));
    }
    refused("`metres_per_value`", || with_prj(&map)?.into_metres());

    let raw = |options| HeightFile::from_bytes("a.r16", &[8, 0].repeat(4), options)?.into_metres();
    let options = HeightFileOptions::default().with_metres_per_value(0.25);
    refused("`spacing`", || raw(options));
    refused("the spacing is 0", || raw(options.with_spacing([0.0, 1.0])));
    let field = raw(options.with_spacing([3.0, 5.0])).unwrap();
    assert_eq!(field.vertex([1, 1]), Some([3.0, 2.0, 5.0].into()));
}

const AUX: &str = r#"<PAMDataset><SRS>EPSG:2222</SRS><GeoTransform> 0, 10, 0, 0, 0, -10</GeoTransform>
    <PAMRasterBand band="1"><NoDataValue>2</NoDataValue><Scale>2</Scale><UnitType>ft</UnitType>
    </PAMRasterBand></PAMDataset>"#;

#[test]
fn an_aux_xml_corrects_a_file_and_a_world_file_places_one() {
    let aux = |text: &str| {
        with_sidecars(
            "a.asc",
            GRID.as_bytes(),
            &[("a.asc.aux.xml", text.as_bytes())],
        )
    };
    has_cells(&aux(AUX).unwrap(), MapUnit::Feet, [3.048; 2]);
    assert_eq!(aux(AUX).unwrap().metres_per_value, Some(0.3048));
    assert_eq!(values(aux(AUX)), [2.0, -1.0, 6.0, 8.0]);
    refused("a.asc.aux.xml: its XML is damaged", || aux(&AUX[..70]));
    refused("nested", || aux(&"<a>".repeat(100_000)));

    let world: [(_, &[u8]); 2] = [
        ("a.tfw", b"2,5\r\n0\r\n0\r\n-2,5\r\n500\r\n900\r\n"),
        ("a.prj", b"EPSG:2222"),
    ];
    let file = with_sidecars("a.tif", &tiff([2, 2], &[], &[0; 4]), &world).unwrap();
    has_cells(&file, MapUnit::Feet, [0.762; 2]);
    assert_eq!(file.placement.unwrap().origin.to_array(), [500.0, 900.0]);
}

#[test]
fn damaged_systems_never_panic() {
    let mut rng = Rng::new(3);
    let prj = format!(
        r#"PROJCS["a",{WGS_84},PROJECTION["Mercator"],PARAMETER["scale_factor",1],UNIT["m",1]]"#
    );
    let keys = [
        Code(3075, 7),
        Number(2057, 6e6),
        Number(3078, 30.0),
        Text(1026, b"Units = feet|"),
    ];
    let bytes = geotiff(1e6, &keys, &[gdal_items(&[("scale", "2")])]);
    for _ in 0..3000 {
        let aux = hostile::damage(&mut rng, AUX.as_bytes());
        for file in [
            with_prj(hostile::damage(&mut rng, prj.as_bytes())),
            with_sidecars("a.asc", GRID.as_bytes(), &[("a.asc.aux.xml", &aux)]),
            load("a.tif", &hostile::damage(&mut rng, &bytes)),
        ] {
            match file {
                Ok(file) => assert!(file.field.spacing().is_finite()),
                Err(error) => assert_eq!(error.to_string().lines().count(), 1),
            }
        }
    }
}
