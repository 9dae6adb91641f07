//! A glTF file's JSON, and the bytes that it points to.

use alloc::borrow::Cow;
use alloc::format;
use alloc::vec::Vec;
use core::cell::{OnceCell, RefCell};
use std::io;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use gltf::Glb;
use gltf::json::buffer::{Buffer, View};
use gltf::json::{Index, Root};
use percent_encoding::percent_decode_str;
use serde_json::{Value, json};

use super::error::{MeshFileError, bad_gltf};

pub(super) type Fetch<'a> = &'a mut dyn FnMut(&str) -> io::Result<Vec<u8>>;

/// The parts that say how a level looks or moves, and not where it is.
const UNUSED: [&str; 8] = [
    "animations",
    "cameras",
    "extensions",
    "images",
    "materials",
    "samplers",
    "skins",
    "textures",
];

/// A required extension is harmless if it is read here, or has one of the other words in its name.
const HARMLESS: [&str; 5] = [
    "KHR_mesh_quantization",
    "EXT_mesh_gpu_instancing",
    "_material",
    "_texture",
    "_light",
];

/// The `gltf` crate's own checks and readers panic on some damaged files, so only its types are
/// used, and every index is checked where it is followed.
pub(super) struct Document<'a> {
    pub root: Root,
    /// The binary chunk of a `.glb`.
    chunk: Option<Cow<'a, [u8]>>,
    buffers: Vec<OnceCell<Vec<u8>>>,
    fetch: RefCell<Fetch<'a>>,
}

impl<'a> Document<'a> {
    pub fn new(bytes: &'a [u8], fetch: Fetch<'a>) -> Result<Self, MeshFileError> {
        let (root, chunk) = if bytes.starts_with(b"glTF") {
            let glb = split(bytes)?;
            (parse(&glb.json)?, glb.bin)
        } else {
            (parse(bytes)?, None)
        };
        let mut required = root.extensions_required.iter();
        if let Some(name) = required.find(|name| !HARMLESS.iter().any(|word| name.contains(word))) {
            return Err(bad_gltf(format!(
                "it needs the extension {name:?}, which is not read; export it without"
            )));
        }
        Ok(Self {
            buffers: root.buffers.iter().map(|_| OnceCell::new()).collect(),
            root,
            chunk,
            fetch: RefCell::new(fetch),
        })
    }

    /// The bytes of a buffer view, and their stride if it has one.
    pub fn view(&self, index: Index<View>) -> Result<(&[u8], Option<usize>), MeshFileError> {
        let view = item(&self.root.buffer_views, "buffer view", index)?;
        let buffer = self.buffer(view.buffer)?;
        let start = view.byte_offset.unwrap_or_default().0;
        let end = start.saturating_add(view.byte_length.0);
        if end > buffer.len() as u64 {
            return Err(bad_gltf(format!(
                "buffer {} is cut short: it has {} bytes, but view {index} needs {end}",
                view.buffer,
                buffer.len()
            )));
        }
        let stride = view.byte_stride.map(|stride| stride.0);
        Ok((&buffer[start as usize..end as usize], stride))
    }

    fn buffer(&self, index: Index<Buffer>) -> Result<&[u8], MeshFileError> {
        let Some(uri) = &item(&self.root.buffers, "buffer", index)?.uri else {
            let chunk = self.chunk.as_deref().filter(|_| index.value() == 0);
            return chunk.ok_or_else(|| bad_gltf(format!("buffer {index} has no data")));
        };
        let cell = &self.buffers[index.value()];
        if let Some(bytes) = cell.get() {
            return Ok(bytes);
        }
        let bytes = if let Some(data) = uri.strip_prefix("data:") {
            data.split_once(";base64,")
                .and_then(|(_, text)| STANDARD_NO_PAD.decode(text.trim_end_matches('=')).ok())
                .ok_or_else(|| bad_gltf(format!("buffer {index} is not in base64")))?
        } else {
            let path = percent_decode_str(uri).decode_utf8_lossy();
            self.fetch.borrow_mut()(&path)
                .map_err(|error| bad_gltf(format!("cannot read its buffer {path:?}: {error}")))?
        };
        Ok(cell.get_or_init(|| bytes))
    }
}

/// Follows an index into one of the file's lists.
pub(super) fn item<'a, T>(
    list: &'a [T],
    what: &str,
    index: Index<T>,
) -> Result<&'a T, MeshFileError> {
    list.get(index.value()).ok_or_else(|| {
        bad_gltf(format!(
            "it refers to {what} {index}, but has {} of them",
            list.len()
        ))
    })
}

fn split(bytes: &[u8]) -> Result<Glb<'_>, MeshFileError> {
    // The header is the magic, the version and the length of the whole.
    let stated = bytes.as_chunks().0.get(2).copied().map(u32::from_le_bytes);
    let whole = stated
        .filter(|&length| length >= 12)
        .and_then(|length| bytes.get(..length as usize))
        .ok_or_else(|| bad_gltf("it is cut short, or its header has the wrong length"))?;
    Glb::from_slice(whole).map_err(bad_gltf)
}

fn parse(bytes: &[u8]) -> Result<Root, MeshFileError> {
    let text = encoding_rs::UTF_8.decode(bytes).0;
    let mut json: Value = serde_json::from_str(text.trim_end_matches('\0'))
        .map_err(|error| bad_gltf(format!("its JSON is damaged: {error}")))?;
    let version = &json["asset"]["version"];
    if !version.as_str().is_some_and(|text| text.starts_with("2.")) {
        return Err(bad_gltf(format!("its version is {version}, and not 2")));
    }
    if let Some(parts) = json.as_object_mut() {
        parts.retain(|name, _| !UNUSED.contains(&name.as_str()));
    }
    // The format lets a scene be empty, and the crate's type does not.
    let scenes = json.get_mut("scenes").and_then(Value::as_array_mut);
    for scene in scenes
        .into_iter()
        .flatten()
        .filter_map(Value::as_object_mut)
    {
        scene.entry("nodes").or_insert(json!([]));
    }
    serde_json::from_value(json).map_err(bad_gltf)
}
