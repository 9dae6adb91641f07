//! Stored data of each format, from a terrain in mid-slide with a long queue, fire and debris.
//!
//! The figures here are those of the terrain that wrote the samples.

use underfoot_fixtures::terrain::{settle, vertices};
use underfoot_terrain::{
    BlowKind, Budgets, Catalogue, Profile, Resistance, Stratum, Terrain, TerrainBuilder,
    TerrainMaterial, TerrainSnapshot,
};

use crate::support::*;

const SAVE: &[u8] = include_bytes!("../../../fixtures/saves/terrain/siege-1.bin");
const DELTA: &[u8] = include_bytes!("../../../fixtures/saves/terrain/siege-delta-1.bin");
const JSON: &str = include_str!("../../../fixtures/saves/terrain/siege-1.json");
const CATALOGUE: &[u8] = include_bytes!("../../../fixtures/saves/terrain/catalogue-1.bin");

fn catalogue() -> Catalogue {
    let snow = TerrainMaterial::new("snow")
        .with_resistance(BlowKind::Explosive, Resistance::new(5e5, 0.4))
        .with_rim_share(0.5)
        .with_repose(Some(0.7));
    let drift = Profile::new(
        "drift",
        [Stratum::new("snow", 0.6), Stratum::new("soil", 1.0)],
    );
    let catalogue = Catalogue::default().with_material(snow).unwrap();
    catalogue.with_profile(drift).unwrap()
}

/// A slope with a well in it, and budgets that make slides and fire wait.
fn siege() -> TerrainBuilder {
    let is_well = |x: f32, z: f32| (x - 9.0).abs() < 0.6 && (z - 9.0).abs() < 0.6;
    Terrain::builder([0.0, 0.0], [20.0, 20.0])
        .cell_size(0.2)
        .base_fn(move |x, z| {
            if is_well(x, z) {
                f32::NAN
            } else {
                0.05 * x - 0.02 * z
            }
        })
        .catalogue(catalogue())
        .budgets(
            Budgets::default()
                .with_slide_checks(400)
                .with_burning_patches(20),
        )
}

/// A checksum of all that a game can see, but for the slide queue.
fn contents(terrain: &Terrain) -> u32 {
    let (mut numbers, stats) = (Vec::new(), terrain.stats());
    for row in 0..=terrain.size().y {
        for it in (0..=terrain.size().x).filter_map(|column| terrain.column([column, row])) {
            numbers.extend([
                it.height,
                it.depth,
                it.loose,
                it.scorch,
                it.bend,
                it.burnt.into(),
            ]);
            numbers.extend([usize::from(it.material), it.profile.into()].map(|it| it as f32));
        }
    }
    numbers.extend(terrain.burning_points().flat_map(|it| it.to_array()));
    let rest = format!(
        "{:?} {:?} {:?} {}",
        terrain.marks().collect::<Vec<_>>(),
        terrain.pieces(),
        stats.ledger,
        stats.waiting_patches
    );
    let bytes = numbers.iter().flat_map(|number| number.to_le_bytes());
    crc32fast::hash(&bytes.chain(rest.bytes()).collect::<Vec<_>>())
}

fn loaded() -> Terrain {
    let mut terrain = siege().build().unwrap();
    terrain.load(SAVE).unwrap();
    terrain
}

#[test]
fn a_save_and_both_serde_forms_load_whole() {
    let terrain = loaded();
    let stats = terrain.stats();
    assert!(stats.flying_pieces > 30 && stats.resting_pieces > 30 && stats.marks > 10);
    assert_eq!(
        (stats.pending_slides, stats.waiting_patches),
        (queued_vertices(), 33)
    );
    assert_eq!(contents(&terrain), 0x24a2510b);

    // Between its version and its checksum, a save is a snapshot in postcard.
    let snapshots: [TerrainSnapshot; 2] = [
        serde_json::from_str(JSON).unwrap(),
        postcard::from_bytes(&SAVE[6..SAVE.len() - 4]).unwrap(),
    ];
    for snapshot in snapshots {
        let mut other = siege().chunk_size(7).build().unwrap();
        other.load_snapshot(&snapshot).unwrap();
        assert_eq!(other.state_hash(), terrain.state_hash());
    }
}

#[test]
fn a_delta_loads_whole() {
    let mut terrain = loaded();
    terrain.apply_delta(DELTA).unwrap();
    assert_eq!(contents(&terrain), 0xbc6a1826);
}

#[test]
fn the_samples_of_format_2_load_whole() {
    let save = include_bytes!("../../../fixtures/saves/terrain/siege-2.bin");
    let json = include_str!("../../../fixtures/saves/terrain/siege-2.json");
    let [mut terrain, mut other] = [(); 2].map(|()| siege().build().unwrap());
    terrain.load(save).unwrap();
    other
        .load_snapshot(&serde_json::from_str(json).unwrap())
        .unwrap();
    assert!(terrain.save() == save && other.save() == save);
    let summary = |terrain: &Terrain| {
        let revetted = vertices(terrain).filter(|(_, _, it)| it.revetted).count();
        (contents(terrain), terrain.stats().pending_slides, revetted)
    };
    assert_eq!(summary(&terrain), (0x3d72f8df, 998, 60));
    terrain
        .apply_delta(include_bytes!(
            "../../../fixtures/saves/terrain/siege-delta-2.bin"
        ))
        .unwrap();
    assert_eq!(summary(&terrain), (0xff209b3e, 0, 49));
}

#[test]
fn no_slide_or_fire_that_was_waiting_is_lost() {
    let mut terrain = loaded();
    assert!(steepest(&terrain, "sand") > 60.0);
    settle(&mut terrain);
    assert!(steepest(&terrain, "sand") < 34.1 && terrain.stats().ledger.is_balanced());
    let burnt = vertices(&terrain).filter(|(_, _, it)| it.burnt).count();
    assert_near(burnt as f32, 2811.0, 0.03);
}

/// Two slabs on sand. Format 1 had sand on the edge that they share, and it is dug deeper than a slab.
#[test]
fn ground_dug_on_the_edge_of_a_polygon_loads_as_it_was() {
    let save = include_bytes!("../../../fixtures/saves/terrain/seam-1.bin");
    let delta = include_bytes!("../../../fixtures/saves/terrain/seam-delta-1.bin");
    let builder = || Terrain::builder([0.0; 2], [4.0; 2]).cell_size(0.5);
    let [mut terrain, mut next] = [(); 2].map(|()| builder().build().unwrap());
    terrain.load(save).unwrap();
    terrain.apply_delta(delta).unwrap();
    next.load(&terrain.save()).unwrap();
    next.validate();
    assert_eq!(next.state_hash(), terrain.state_hash());
    assert_near(next.column_at(2.0, 1.0).unwrap().depth, 0.8, 1e-3);
    assert_near(next.column_at(2.0, 3.0).unwrap().depth, 0.4, 1e-3);

    next.set_layout(terrain.layout().clone()).unwrap();
    next.validate();
    assert!(next.column_at(2.0, 1.0).unwrap().depth <= 0.12);
}

#[test]
fn a_catalogue_in_postcard_loads() {
    assert_eq!(postcard::from_bytes(CATALOGUE), Ok(catalogue()));
}

/// The steepest fall along x from ground of a material, in degrees.
fn steepest(terrain: &Terrain, material: &str) -> f32 {
    let on_top = vertices(terrain).filter(|(_, _, it)| name(terrain, it.material) == material);
    let falls = on_top.filter_map(|(index, _, column)| {
        Some(column.height - terrain.column([index.x + 1, index.y])?.height)
    });
    libm::atanf(falls.max_by(f32::total_cmp).unwrap() / terrain.cell_size()).to_degrees()
}

#[test]
fn a_save_and_a_delta_survive_a_patch_that_adds_to_the_catalogue_and_changes_budgets() {
    let pond = Profile::new("pond", [Stratum::new("ice", 0.1)]);
    let larger = catalogue()
        .with_material(TerrainMaterial::new("ice"))
        .unwrap()
        .with_profile(pond)
        .unwrap();
    let mut patched = siege()
        .catalogue(larger)
        .budgets(Budgets::default())
        .build()
        .unwrap();
    patched.load(SAVE).unwrap();
    assert_eq!(contents(&patched), contents(&loaded()));
    patched.apply_delta(DELTA).unwrap();
    patched.validate();

    let other = catalogue()
        .with_material(TerrainMaterial::new("snow"))
        .unwrap();
    let error = siege()
        .catalogue(other)
        .build()
        .unwrap()
        .load(SAVE)
        .unwrap_err();
    assert!(
        error
            .to_string()
            .ends_with("the catalogue must be the same")
    );
}

#[test]
fn an_old_snapshot_is_written_again_as_it_was() {
    let snapshot: TerrainSnapshot = serde_json::from_str(JSON).unwrap();
    assert!(postcard::to_allocvec(&snapshot).unwrap() == SAVE[6..SAVE.len() - 4]);
}

/// How many vertices lie in the rectangles of the stored queue.
fn queued_vertices() -> u64 {
    let json: serde_json::Value = serde_json::from_str(JSON).unwrap();
    let rectangles: Vec<[u32; 4]> = serde_json::from_value(json["slides"].clone()).unwrap();
    let mut all = std::collections::BTreeSet::new();
    for [x, z, columns, rows] in rectangles {
        all.extend((x..=x + columns).flat_map(|x| (z..=z + rows).map(move |z| [x, z])));
    }
    all.len() as u64
}
