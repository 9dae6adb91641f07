//! OBJ and glTF files.

use std::path::Path;
use std::{fs, io};

use serde_json::{Value, json};
use underfoot_fixtures::{Rng, hostile};
use underfoot_ground::glam::Vec3;
use underfoot_ground::{GroundSurface, MeshFile, MeshFileError, MeshFileOptions, UpAxis};

const SQUARE: &str = "v 0 0 0\nv 0 0 1\nv 1 0 1\nv 1 0 0\nf 1 2 3 4\n";

fn read(name: &str, bytes: impl AsRef<[u8]>) -> Result<MeshFile, MeshFileError> {
    let fetch = |path: &str| match path {
        "the square.bin" => Ok(buffer()),
        _ => Err(io::ErrorKind::NotFound.into()),
    };
    MeshFile::from_bytes(name, bytes.as_ref(), MeshFileOptions::default(), fetch)
}

#[track_caller]
fn refused(name: &str, bytes: impl AsRef<[u8]>, words: &str) {
    let message = read(name, bytes).unwrap_err().to_string();
    assert!(message.contains(words), "{message}");
}

/// The area that faces up, and the area that faces down.
fn areas(file: &MeshFile) -> [f32; 2] {
    let areas = file
        .triangles
        .iter()
        .map(|&[a, b, c]| (b - a).cross(c - a).y / 2.0);
    [1.0, -1.0].map(|side| {
        areas
            .clone()
            .map(|area| (side * area).clamp(0.0, 1e9))
            .sum()
    })
}

/// A unit square's corners in the order of a strip, then indices for a list and for a fan.
fn buffer() -> Vec<u8> {
    let corners: [u8; 12] = [0, 0, 0, 0, 0, 1, 1, 0, 0, 1, 0, 1];
    let mut bytes = corners.map(|each| f32::from(each).to_le_bytes()).concat();
    bytes.extend([0_u16, 1, 3, 0, 3, 2].map(u16::to_le_bytes).concat());
    bytes.extend([0, 1, 3, 2]);
    bytes
}

/// The square as glTF, with some parts replaced.
fn gltf(parts: Value) -> String {
    let mut file = json!({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}, {"name": "empty"}],
        "nodes": [{"mesh": 0, "extras": "note"}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"},
            {"bufferView": 0, "byteOffset": 48, "componentType": 5123, "count": 6, "type": "SCALAR"},
            {"bufferView": 0, "byteOffset": 60, "componentType": 5121, "count": 4, "type": "SCALAR"},
        ],
        "bufferViews": [{"buffer": 0, "byteLength": 64}],
        "buffers": [{"uri": "the%20square.bin", "byteLength": 64}],
    });
    for (name, part) in parts.as_object().unwrap() {
        file[name] = part.clone();
    }
    file.to_string()
}

fn glb() -> Vec<u8> {
    let mut text = gltf(json!({"buffers": [{"byteLength": 64}]})).into_bytes();
    text.resize(text.len().next_multiple_of(4), b' ');
    let [whole, json, two, binary] =
        [text.len() + 92, text.len(), 2, 64].map(|number| (number as u32).to_le_bytes());
    let head = [*b"glTF", two, whole, json, *b"JSON"].concat();
    [head, text, [binary, *b"BIN\0"].concat(), buffer()].concat()
}

#[test]
fn a_level_on_disk_gets_its_buffers_only_from_its_own_folder() {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("mesh-on-disk");
    let (level, outside) = (folder.join("level/a.gltf"), folder.join("outside.bin"));
    fs::create_dir_all(folder.join("level/data")).unwrap();
    fs::write(folder.join("level/data/the square.bin"), buffer()).unwrap();
    fs::write(&outside, buffer()).unwrap();
    let open = |path: &Path| MeshFile::open(path, MeshFileOptions::default());
    let with_buffer = |uri: &str| {
        let buffers = json!({"buffers": [{"uri": uri, "byteLength": 64}]});
        fs::write(&level, gltf(buffers)).unwrap();
        open(&level)
    };

    let file = with_buffer("./data/the%20square.bin").unwrap();
    assert_eq!(file.triangles, read("a.glb", glb()).unwrap().triangles);
    for uri in ["../outside.bin", outside.to_str().unwrap()] {
        let message = with_buffer(uri).unwrap_err().to_string();
        assert!(message.contains("outside the level's folder"), "{message}");
    }
    let message = open(&folder.join("gone.obj")).unwrap_err().to_string();
    assert!(message.contains("gone.obj"), "{message}");
}

#[test]
fn an_obj_loads_the_same_however_it_is_saved() {
    let clean = read("a.obj", SQUARE).unwrap().triangles;
    assert_eq!(clean.len(), 2);
    let wide = "\u{FEFF}".encode_utf16().chain(SQUARE.encode_utf16());
    let decorated = "mtllib gone.mtl\no a\nv 0 0 0 1 0 0 1\nv 0 0 1 # corner\n\tv  1e0 0 1\nv 1 0 0\n\
        vt 0.5\nvn -nan(ind) 0 0\nusemtl\ns off\nl 1 2\nf -4/1/1 -3//1 \\\n 3/1 4";
    for bytes in [
        SQUARE.replace('\n', "\r\n").into_bytes(),
        SQUARE.replace('\n', "\r").into_bytes(),
        format!("\u{FEFF}{SQUARE}").into_bytes(),
        [b"# caf\xE9 C:\\\n", SQUARE.as_bytes()].concat(),
        wide.flat_map(u16::to_be_bytes).collect(),
        decorated.into(),
    ] {
        assert_eq!(read("A.OBJ", bytes).unwrap().triangles, clean);
    }
}

#[test]
fn a_concave_face_keeps_its_notch_and_its_side_from_any_first_corner() {
    let corners = "v 0 0 0\nv 0 0 3\nv 1 0 3\nv 1 0 1\nv 2 0 1\nv 2 0 3\nv 3 0 3\nv 3 0 0\n";
    let mut order = ["1", "2", "3", "4", "5", "6", "7", "8"];
    for expected in [[7.0, 0.0], [0.0, 7.0]] {
        for _ in 0..order.len() {
            let file = read("a.obj", format!("{corners}f {}", order.join(" "))).unwrap();
            assert_eq!(areas(&file), expected);
            assert!(file.surface.highest(1.5, 2.0).is_none());
            order.rotate_left(1);
        }
        order.reverse();
    }
}

#[test]
fn z_up_is_a_turn_and_keeps_floors_facing_up() {
    let options = MeshFileOptions::default().with_scale(2.0);
    let text = b"v 0 0 1\nv 3 0 1\nv 0 4 1\nf 1 2 3";
    let options = options.with_up_axis(UpAxis::Z);
    let file = MeshFile::from_bytes("a.obj", text, options, |_| Ok(Vec::new())).unwrap();
    assert_eq!(areas(&file), [24.0, 0.0]);
    assert_eq!(file.bounds.min, Vec3::new(0.0, 2.0, -8.0));
    assert_eq!(file.bounds.max, Vec3::new(6.0, 2.0, 0.0));
}

#[test]
fn a_bad_obj_names_its_line() {
    refused("a.obj", "# a\nv 0 0\n", "line 2: a vertex needs three");
    refused(
        "a.obj",
        format!("{SQUARE}f 1 2 x\n"),
        "line 6: a face needs",
    );
    refused(
        "a.obj",
        format!("{SQUARE}f 1 2"),
        "line 6: a face needs three",
    );
    for stray in ["5", "0", "-5"] {
        let text = format!("{SQUARE}f 1 2 {stray}\nf 1 2 3\n");
        refused("a.obj", text, "line 6: a face names a vertex");
    }
    refused("a.obj", SQUARE.replace("v 1 0 0", "v nan 0 0"), "is NaN");
    refused("a.obj", "v 0 0 0\nv 1 0 0\nf 1 2 2", "it has no triangles");
    refused("a.fbx", SQUARE, "does not end in obj");
}

#[test]
fn buffers_may_be_beside_the_file_in_its_text_or_in_its_binary_chunk() {
    let data = "data:application/gltf-buffer;base64,\
        AAAAAAAAAAAAAAAAAAAAAAAAAAAAAIA/AACAPwAAAAAAAAAAAACAPwAAAAAAAIA/AAABAAMAAAADAAIAAAEDAg==";
    let embedded =
        json!({"buffers": [{"uri": data, "byteLength": 64}, {"uri": "unused", "byteLength": 1}]});
    let square = read("a.obj", SQUARE).unwrap().triangles;
    for bytes in [gltf(json!({})).into(), gltf(embedded).into(), glb()] {
        assert_eq!(read("a.gltf", bytes).unwrap().triangles, square);
    }
}

#[test]
fn strips_and_fans_are_floors_and_lines_are_not() {
    let primitives = json!([
        {"attributes": {"POSITION": 0}, "mode": 5},
        {"attributes": {"POSITION": 0}, "mode": 6, "indices": 2},
        {"attributes": {"POSITION": 0}, "mode": 3},
    ]);
    let file = read(
        "a.gltf",
        gltf(json!({"meshes": [{"primitives": primitives}]})),
    )
    .unwrap();
    assert_eq!((file.triangles.len(), areas(&file)), (4, [2.0, 0.0]));
}

#[test]
fn nodes_place_each_instance_and_a_mirrored_one_keeps_its_outside() {
    let half = std::f32::consts::FRAC_1_SQRT_2;
    let nodes = json!([
        {"translation": [10, 0, 0], "rotation": [0, half, 0, half], "children": [1, 2]},
        {"mesh": 0, "translation": [0, 1, 0], "scale": [2, 1, 3]},
        {"mesh": 0, "matrix": [-1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 5, 0, 1], "children": [3]},
        {"mesh": 0, "translation": [0, 2, 0], "scale": [1, 1, -1]},
        {"mesh": 0, "translation": [0, 99, 0], "name": "in no scene"},
    ]);
    let file = read("a.gltf", gltf(json!({"nodes": nodes}))).unwrap();
    assert_eq!(areas(&file), [8.0, 0.0]);
    for (x, z, y) in [(12.5, -1.5, 1.0), (10.5, 0.5, 5.0), (9.5, 0.5, 7.0)] {
        assert_eq!(file.surface.highest(x, z).map(|hit| hit.y), Some(y));
    }
    assert_eq!(file.bounds.max, Vec3::new(13.0, 7.0, 1.0));
}

#[test]
fn a_turned_node_gives_the_same_bits_everywhere() {
    let nodes = json!([{"mesh": 0, "rotation": [0.1, 0.7, 0.1, 0.7], "scale": [1.1, 1, 1.3]}]);
    let file = read("a.gltf", gltf(json!({"nodes": nodes}))).unwrap();
    assert_eq!(file.triangles[0][2].to_array(), [1.3, 0.308_000_03, -1.056]);
}

#[test]
fn gpu_instances_and_quantized_and_sparse_accessors_are_read() {
    let instancing = json!({"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 0}}});
    let parts = json!({
        "extensionsRequired": ["EXT_mesh_gpu_instancing", "KHR_texture_basisu"],
        "nodes": [{"mesh": 0, "extensions": instancing}],
    });
    let file = read("a.gltf", gltf(parts)).unwrap();
    assert_eq!((areas(&file), file.bounds.max.x), ([4.0, 0.0], 2.0));

    // The shorts 0 1 3 and 0 3 2 replace the first two of three zeros.
    let sparse = json!({"count": 2,
        "indices": {"bufferView": 0, "byteOffset": 60, "componentType": 5121},
        "values": {"bufferView": 0, "byteOffset": 48}});
    let parts = json!({
        "accessors": [{"componentType": 5122, "normalized": true, "count": 3, "type": "VEC3", "sparse": sparse}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "nodes": [{"mesh": 0, "scale": [32767, 32767, 32767]}],
    });
    let corners = [[0.0, 1.0, 3.0], [0.0, 3.0, 2.0], [0.0; 3]].map(Vec3::from);
    assert_eq!(read("a.gltf", gltf(parts)).unwrap().triangles, [corners]);
}

#[test]
fn a_bad_gltf_names_the_cause() {
    let mesh = |part: Value| json!({"meshes": [{"primitives": [part]}]});
    for (parts, words) in [
        (
            json!({"asset": {"version": "1.0"}}),
            "its version is \"1.0\"",
        ),
        (
            json!({"extensionsRequired": ["KHR_draco_mesh_compression"]}),
            "KHR_draco",
        ),
        (
            json!({"nodes": [{"children": [0]}]}),
            "node 0 is its own ancestor",
        ),
        (json!({"nodes": [{}]}), "it has no triangles"),
        (json!({"nodes": [{"mesh": 4}]}), "mesh 4"),
        (
            json!({"buffers": [{"uri": "gone.bin", "byteLength": 64}]}),
            "gone.bin",
        ),
        (
            json!({"bufferViews": [{"buffer": 0, "byteLength": 65}]}),
            "cut short",
        ),
        (
            json!({"bufferViews": [{"buffer": 0, "byteLength": 50}]}),
            "accessor 1 does not fit",
        ),
        (
            mesh(json!({"attributes": {"POSITION": 1}})),
            "accessor 1 has the wrong type",
        ),
    ] {
        refused("a.gltf", gltf(parts), words);
    }
    refused("a.gltf", &gltf(json!({}))[..50], "its JSON is damaged");
    refused("a.glb", &glb()[..200], "cut short");
}

#[test]
fn damaged_meshes_never_panic() {
    let mut rng = Rng::new(5);
    let concave = "v 0 0 0\nv 0 0 3\nv 1 0 1\nv 3 0 3\nv 3 0 0\nf 1/1 2 3 4 -1\n";
    let files = [
        ("a.obj", concave.into()),
        ("a.gltf", gltf(json!({})).into()),
        ("a.glb", glb()),
    ];
    for (name, bytes) in files {
        let damaged = (0..3000).map(|_| read(name, hostile::damage(&mut rng, &bytes)));
        let loaded = damaged.filter(Result::is_ok).count();
        assert!((1..2900).contains(&loaded), "{name}: {loaded}");
    }
}

mod limits {
    use super::*;

    #[test]
    fn too_many_instances_are_refused_before_any_is_made() {
        let instancing = json!({"EXT_mesh_gpu_instancing": {"attributes": {"SCALE": 0}}});
        let parts = json!({
            "accessors": [{"componentType": 5126, "count": 3_000_000, "type": "VEC3"}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
            "nodes": [{"mesh": 0, "extensions": instancing}],
        });
        refused("a.gltf", gltf(parts), "triangles is 3000000000000");
    }
}
