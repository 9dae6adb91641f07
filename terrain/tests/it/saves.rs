//! Saves, snapshots and deltas.

use std::process::Command;

use underfoot_fixtures::terrain::{cratered, flat, resume, sample_save, sample_terrain, settle};
use underfoot_terrain::{
    Blow, Budgets, Catalogue, ChunkMesh, Earthwork, Flame, Profile, Stratum, Terrain,
    TerrainLayout, TerrainLoadError, TerrainMaterial,
};

use crate::support::*;

const STORED: &[u8] = include_bytes!("../../../fixtures/saves/terrain/save-1.bin");
const STORED_DELTA: &[u8] = include_bytes!("../../../fixtures/saves/terrain/delta-1.bin");
const STORED_JSON: &str = include_str!("../../../fixtures/saves/terrain/snapshot-1.json");

fn small() -> Terrain {
    flat("lawn", 4.0)
        .cell_size(0.25)
        .budgets(Budgets::default().with_pieces(2))
        .build()
        .unwrap()
}

fn small_and_busy() -> Terrain {
    let mut terrain = small();
    terrain.burn(Flame::new(-1.0, -1.0, 0.2)).unwrap();
    terrain.strike(Blow::ballistic(-1.0, 1.0, 500.0)).unwrap();
    blast(&mut terrain, 1.0, 1.0, GRENADE);
    terrain
}

#[test]
fn small_saves_keep_their_form() {
    let mut dug = small();
    dug.dig(Earthwork::new(0.0, 0.0, 0.01).with_radius(0.3))
        .unwrap();
    settle(&mut dug);
    for (name, terrain) in [
        ("untouched", small()),
        ("dug", dug),
        ("busy", small_and_busy()),
    ] {
        let hex = |line: &[u8]| {
            line.iter()
                .map(|byte| format!("{byte:02x}"))
                .collect::<String>()
                + "\n"
        };
        let json = serde_json::to_string(&terrain.snapshot())
            .unwrap()
            .replace(",\"", ",\n\"");
        let json_and_bytes = format!(
            "{json}\n\n{}",
            terrain.save().chunks(32).map(hex).collect::<String>()
        );
        insta::assert_snapshot!(name, json_and_bytes);
    }
}

#[test]
fn stored_saves_of_format_1_still_load() {
    let mut terrain = sample_terrain();
    terrain.load(STORED).unwrap();
    let stats = terrain.stats();
    assert!(
        stats.flying_pieces > 72 && stats.resting_pieces > 0,
        "{stats:?}"
    );
    assert!(
        stats.pending_slides > 0 && stats.burning_patches > 0,
        "{stats:?}"
    );
    assert!(stats.marks == 2 && terrain.layout().zones().len() == 2);
    assert_near(terrain.column_at(-3.5, 3.5).unwrap().bend, 0.25, 1e-6);
    assert_near(
        terrain.column_at(3.0, 3.0).unwrap().depth,
        3.0 * 0.373,
        0.02,
    );
    assert!(terrain.column_at(-2.0, -3.0).unwrap().burnt);

    let mut from_json = sample_terrain();
    from_json
        .load_snapshot(&serde_json::from_str(STORED_JSON).unwrap())
        .unwrap();
    assert_eq!(from_json.snapshot(), terrain.snapshot());

    assert_eq!(
        sample_terrain().apply_delta(STORED_DELTA),
        Err(TerrainLoadError::Diverged)
    );
    terrain.apply_delta(STORED_DELTA).unwrap();
    assert_near(terrain.column_at(0.0, 0.0).unwrap().depth, 0.2, 0.1);
}

#[test]
fn a_save_in_mid_explosion_goes_on_alike_in_a_new_process() {
    const PATH: &str = "UNDERFOOT_TERRAIN_SAVE";
    if let Some(path) = std::env::var_os(PATH) {
        println!("hash {:?}", resume(&std::fs::read(path).unwrap()));
        return;
    }
    let mut terrain = sample_terrain();
    terrain.load(&sample_save()).unwrap();
    for _ in 0..3 {
        blast(&mut terrain, 3.0, 3.0, SHELL);
    }
    terrain.update(0.02).unwrap();
    let stats = terrain.stats();
    assert!(stats.flying_pieces > 0 && stats.pending_slides > 100 && stats.burning_patches > 0);

    let path = format!(
        "{}/terrain-{}.bin",
        env!("CARGO_TARGET_TMPDIR"),
        std::process::id()
    );
    std::fs::write(&path, terrain.save()).unwrap();
    let arguments = [
        "--exact",
        "saves::a_save_in_mid_explosion_goes_on_alike_in_a_new_process",
        "--nocapture",
    ];
    let output = Command::new(std::env::current_exe().unwrap())
        .args(arguments)
        .env(PATH, &path)
        .output()
        .unwrap();
    std::fs::remove_file(path).unwrap();
    run(&mut terrain, 600);
    assert!(
        String::from_utf8_lossy(&output.stdout)
            .contains(&format!("hash Some({})", terrain.state_hash()))
    );
}

#[test]
fn a_save_keeps_the_leftover_time_and_fits_any_chunk_size_seed_and_colours() {
    let mut terrain = plot("lawn");
    blast(&mut terrain, 0.0, 0.0, SHELL);
    terrain.update(0.01).unwrap();
    let pale = Catalogue::default().materials()[0]
        .clone()
        .with_color([1.0; 3]);
    let catalogue = Catalogue::default().with_material(pale).unwrap();
    let mut other = flat("sand", 20.0)
        .chunk_size(9)
        .seed(9)
        .catalogue(catalogue)
        .build()
        .unwrap();
    other.load(&terrain.save()).unwrap();
    for terrain in [&mut terrain, &mut other] {
        assert_eq!(terrain.update(0.01), Ok(1));
        blast(terrain, 1.0, 0.0, SHELL);
        settle(terrain);
    }
    assert_eq!(other.save(), terrain.save());
}

#[test]
fn a_hundred_grenades_save_small() {
    let mut terrain = cratered(100.0, 100);
    assert!(terrain.save().len() < 145_000, "{}", terrain.save().len());

    let (mut peer, seen) = (terrain.clone(), terrain.revision());
    blast(&mut terrain, 0.0, 0.0, GRENADE);
    settle(&mut terrain);
    let delta = terrain.delta_since(seen);
    peer.apply_delta(&delta).unwrap();
    assert!(delta.len() < 3000 && peer.save() == terrain.save());
}

#[test]
fn a_delta_is_refused_by_a_peer_that_has_strayed_unless_it_holds_everything() {
    let (mut terrain, mut peer) = (plot("dirt"), plot("dirt"));
    let seen = terrain.revision();
    blast(&mut terrain, 5.0, 5.0, GRENADE);
    blast(&mut peer, -5.0, -5.0, GRENADE);
    let before = peer.save();
    assert_eq!(
        peer.apply_delta(&terrain.delta_since(seen)),
        Err(TerrainLoadError::Diverged)
    );
    assert_eq!(peer.save(), before);
    peer.apply_delta(&terrain.delta_since(peer.revision()))
        .unwrap();
    assert_eq!(peer.state_hash(), terrain.state_hash());
}

#[test]
fn any_flipped_bit_or_cut_is_refused_and_changes_nothing() {
    let source = small_and_busy();
    let (save, delta) = (source.save(), source.delta_since(small().revision()));
    let mut terrain = small();
    blast(&mut terrain, 0.0, 0.0, GRENADE);
    let before = (terrain.save(), terrain.revision());
    type Load = fn(&mut Terrain, &[u8]) -> Result<(), TerrainLoadError>;
    for (bytes, load) in [
        (&save, Terrain::load as Load),
        (&delta, Terrain::apply_delta),
    ] {
        for bit in 0..8 * bytes.len() {
            let mut flipped = bytes.clone();
            flipped[bit / 8] ^= 1 << (bit % 8);
            assert!(
                load(&mut terrain, &flipped).is_err()
                    && load(&mut terrain, &bytes[..bit / 8]).is_err()
            );
        }
    }
    assert_eq!(
        terrain.load(&delta).unwrap_err().to_string(),
        "not a terrain save"
    );
    assert_eq!(
        terrain.load(&save[..50]).unwrap_err().to_string(),
        "the checksum is wrong: the data is damaged or cut short"
    );
    let newer = serde_json::to_string(&source.snapshot())
        .unwrap()
        .replace("\"format\":2", "\"format\":3");
    let error = terrain
        .load_snapshot(&serde_json::from_str(&newer).unwrap())
        .unwrap_err();
    assert_eq!(
        error.to_string(),
        "terrain format 3 is unknown; this release reads formats 1 and 2"
    );
    assert_eq!((terrain.save(), terrain.revision()), before);
}

#[test]
fn a_save_is_refused_by_the_name_of_what_it_uses_and_that_differs() {
    let same = || flat("lawn", 20.0);
    let standard = Catalogue::default;
    let thin = Profile::new("lawn", [Stratum::new("turf", 0.05)]);
    let others = [
        ("bounds", flat("lawn", 21.0)),
        ("cell size", same().cell_size(0.2)),
        (
            "base",
            same().base_fn(|x, z| if x > 9.0 && z > 3.0 { 0.01 } else { 0.0 }),
        ),
        (
            "material \"stone\"",
            same().catalogue(
                standard()
                    .with_material(TerrainMaterial::new("stone"))
                    .unwrap(),
            ),
        ),
        (
            "material \"gravel\"",
            same().catalogue(
                standard()
                    .with_material(TerrainMaterial::new("gravel"))
                    .unwrap(),
            ),
        ),
        (
            "profile \"lawn\"",
            same().catalogue(standard().with_profile(thin).unwrap()),
        ),
        ("gravity", same().gravity(1.62)),
        ("fire reach", same().fire_reach(3.0)),
    ];
    let mut source = plot("lawn");
    source
        .heap(Earthwork::new(5.0, 5.0, 0.1), "gravel")
        .unwrap();
    source.burn(Flame::new(-5.0, -5.0, 0.2)).unwrap();
    blast(&mut source, 0.0, 0.0, GRENADE);
    for (setting, builder) in others {
        let mut terrain = builder.build().unwrap();
        let before = terrain.state_hash();
        let error = terrain.load(&source.save()).unwrap_err().to_string();
        assert_eq!(
            error,
            format!("saved from a different terrain: the {setting} must be the same")
        );
        assert_eq!(terrain.state_hash(), before);
    }
}

#[test]
fn a_save_survives_a_patch_of_all_that_it_does_not_use() {
    let soft = |id| TerrainMaterial::new(id).with_repose(Some(0.6));
    let with = |materials: &[TerrainMaterial]| {
        materials
            .iter()
            .cloned()
            .try_fold(Catalogue::default(), Catalogue::with_material)
            .unwrap()
    };
    let mut source = flat("dirt", 20.0)
        .catalogue(with(&[soft("snow")]))
        .build()
        .unwrap();
    source.heap(Earthwork::new(5.0, 5.0, 0.1), "snow").unwrap();
    blast(&mut source, 0.0, 0.0, SHELL);
    settle(&mut source);

    let catalogue = with(&[soft("ash"), soft("wood"), soft("snow")]);
    let mut patched = flat("lawn", 20.0)
        .catalogue(catalogue)
        .gravity(3.7)
        .fire_reach(1.0)
        .build()
        .unwrap();
    patched.load(&source.save()).unwrap();
    patched.validate();
    assert_eq!(heights(&patched), heights(&source));
    assert_eq!(
        name(&patched, patched.column_at(5.0, 5.0).unwrap().material),
        "snow"
    );

    let mut unaware = plot("dirt");
    assert!(
        unaware
            .load(&source.save())
            .unwrap_err()
            .to_string()
            .contains("material \"snow\"")
    );
}

#[test]
fn a_save_loads_whole_under_smaller_budgets_and_then_shrinks_to_them() {
    let layout = TerrainLayout::new("road").with_circle([-6.0, -6.0], 3.0, "lawn");
    let mut source = flat("road", 20.0).layout(layout).build().unwrap();
    for at in 0..12 {
        source
            .strike(Blow::ballistic(at as f32 * 0.7, 6.0, 500.0))
            .unwrap();
    }
    blast(&mut source, 0.0, 0.0, SHELL);
    source.burn(Flame::new(-6.0, -6.0, 2.0)).unwrap();

    let budgets = Budgets::default()
        .with_marks(3)
        .with_pieces(4)
        .with_burning_patches(20)
        .with_chunks_per_frame(12);
    let mut patched = flat("road", 20.0).budgets(budgets).build().unwrap();
    patched.load(&source.save()).unwrap();
    assert_eq!(patched.state_hash(), source.state_hash());
    blast(&mut patched, 3.0, 0.0, SHELL);
    run(&mut patched, 200);
    patched.strike(Blow::ballistic(-5.0, 6.0, 500.0)).unwrap();
    patched.validate();
    let counts = [
        patched.marks().len(),
        patched.pieces().len(),
        patched.burning_points().count(),
    ];
    assert_eq!(counts, [3, 4, 20]);
}

#[test]
fn holes_mesh_alike_after_a_new_layout_and_a_load() {
    let builder = flat("dirt", 3.0).base_fn(|x, _| if x > 1.0 { f32::NAN } else { 0.0 });
    let (mut terrain, mut loaded) = (builder.clone().build().unwrap(), builder.build().unwrap());
    blast(&mut terrain, -0.5, -0.5, SHELL);
    terrain.set_layout(TerrainLayout::new("sand")).unwrap();
    loaded.load(&terrain.save()).unwrap();
    let [a, b] = [terrain, loaded].map(|terrain| {
        let mut mesh = ChunkMesh::new();
        terrain.chunk([0, 0]).unwrap().mesh(&mut mesh);
        mesh.vertices().to_vec()
    });
    assert!(a == b);
}
