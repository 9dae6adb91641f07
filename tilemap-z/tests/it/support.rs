//! Short ways to build scenes.

use proptest::test_runner::{Config, RngSeed};
use underfoot_tilemap_z::{
    Land, LandFlags, Revision, Static, StaticFlags, TerrainZ, TileMap, TilePosition,
};

pub const S: StaticFlags = StaticFlags::SURFACE;
pub const I: StaticFlags = StaticFlags::IMPASSABLE;
pub const SB: StaticFlags = S.union(StaticFlags::BRIDGE);

/// A static's base, height and flags.
pub type Piece = (i32, u8, StaticFlags);

pub fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(6),
        failure_persistence: None,
        ..Config::default()
    }
}

pub fn z(z: i32) -> TerrainZ {
    TerrainZ::new(z).unwrap()
}

pub fn at(x: i32, y: i32, z: i16) -> TilePosition {
    TilePosition::new([x, y], z)
}

pub fn land(id: u32, flags: LandFlags) -> Land {
    Land::new(id, flags).unwrap()
}

pub fn piece((base, height, flags): Piece) -> Static {
    Static::new(1, z(base), height, flags)
}

pub fn put(map: &mut TileMap, cell: [i32; 2], pieces: &[Piece]) {
    for &each in pieces {
        map.add_static(cell, piece(each)).unwrap();
    }
}

/// A map with the heights of a sidecar.
pub fn raised(size: [u32; 2], sidecar: &str) -> TileMap {
    let mut map = TileMap::new(size).unwrap();
    map.read_elevation(sidecar).unwrap();
    map
}

/// The rectangles that changed, each as its two corners.
pub fn changes(map: &TileMap, since: Revision) -> Vec<[[i32; 2]; 2]> {
    map.changes_since(since)
        .map(|change| [change.min.into(), change.max.into()])
        .collect()
}

/// Runs `work`, and gives its result and the most bytes that it held at once.
pub fn with_peak<T>(work: impl FnOnce() -> T) -> (T, u64) {
    let mut result = None;
    let peak = allocation_counter::measure(|| result = Some(work())).bytes_max;
    (result.unwrap(), peak)
}

/// A Tiled map with no external tileset.
#[cfg(feature = "import")]
pub fn open_tiled(
    bytes: impl AsRef<[u8]>,
) -> Result<underfoot_tilemap_z::TiledMap, underfoot_tilemap_z::MapFileError> {
    underfoot_tilemap_z::TiledMap::from_bytes(bytes, |_| Err(std::io::ErrorKind::NotFound.into()))
}

/// A TMX file of one layer, named `L`.
#[cfg(feature = "import")]
pub fn tmx([width, height]: [u64; 2], data: &str) -> String {
    format!(
        r#"<map orientation="orthogonal" width="{width}" height="{height}"><layer name="L">{data}</layer></map>"#
    )
}

/// Bytes as Tiled packs them with this compression, or with none.
#[cfg(feature = "import")]
pub fn packed(bytes: &[u8], compression: &str) -> String {
    use base64::Engine;
    use flate2::Compression;
    use flate2::read::{GzEncoder, ZlibEncoder};
    use ruzstd::encoding::{CompressionLevel, compress_to_vec};
    use std::io::Read;

    let mut out = Vec::new();
    match compression {
        "zlib" => drop(
            ZlibEncoder::new(bytes, Compression::fast())
                .read_to_end(&mut out)
                .unwrap(),
        ),
        "gzip" => drop(
            GzEncoder::new(bytes, Compression::fast())
                .read_to_end(&mut out)
                .unwrap(),
        ),
        "zstd" => out = compress_to_vec(bytes, CompressionLevel::Fastest),
        _ => out = bytes.to_vec(),
    }
    base64::engine::general_purpose::STANDARD.encode(out)
}

/// The `<data>` element that holds [`packed`] bytes.
#[cfg(feature = "import")]
pub fn packed_data(bytes: &[u8], compression: &str) -> String {
    format!(
        "<data encoding=\"base64\" compression=\"{compression}\">\n  {}\n</data>",
        packed(bytes, compression)
    )
}
