//! Height files, made here byte by byte.

use png::{BitDepth, ColorType};
use underfoot_fixtures::{Rng, hostile};
use underfoot_ground::*;

use crate::limits::refused;
use crate::near;

const ASC: &str = "ncols 3\nnrows 2\nxllcorner 559705\nyllcorner 4380220\ncellsize 2.5\nNODATA_value -9999\n1.5 2 -9999\n-4 5.25 6\n";

pub fn load(name: &str, bytes: &[u8]) -> Result<HeightFile, HeightFileError> {
    HeightFile::from_bytes(name, bytes, HeightFileOptions::default())
}

/// With -1 for a hole.
pub fn values(file: Result<HeightFile, HeightFileError>) -> Vec<f32> {
    file.unwrap()
        .field
        .heights()
        .map(|y| y.unwrap_or(-1.0))
        .collect()
}

/// A picture of 2 x 2 pixels.
pub fn png_with(color: ColorType, depth: BitDepth, data: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 2, 2);
    encoder.set_color(color);
    encoder.set_depth(depth);
    if color == ColorType::Indexed {
        encoder.set_palette(vec![9, 9, 9, 70, 70, 70, 255, 0, 255]);
        encoder.set_trns(vec![255, 255, 0]);
    }
    encoder
        .write_header()
        .unwrap()
        .write_image_data(data)
        .unwrap();
    bytes
}

/// A tag's number, type and big-endian contents.
pub type Tag = (u16, u16, Vec<u8>);

pub fn long(tag: u16, value: u32) -> Tag {
    (tag, 4, value.to_be_bytes().into())
}

pub fn shorts(tag: u16, values: &[u16]) -> Tag {
    (
        tag,
        3,
        values
            .iter()
            .flat_map(|value| value.to_be_bytes())
            .collect(),
    )
}

pub fn doubles(tag: u16, values: &[f64]) -> Tag {
    (
        tag,
        12,
        values
            .iter()
            .flat_map(|value| value.to_be_bytes())
            .collect(),
    )
}

/// A big-endian TIFF of signed 16-bit samples, in one strip unless `extra` gives it tiles.
pub fn tiff(size: [u32; 2], extra: &[Tag], samples: &[i16]) -> Vec<u8> {
    let mut tags = vec![
        long(256, size[0]),
        long(257, size[1]),
        shorts(258, &[16]),
        shorts(262, &[1]),
        shorts(339, &[2]),
    ];
    if extra.iter().all(|tag| tag.0 != 322) {
        tags.extend([long(273, 8), long(279, 2 * samples.len() as u32)]);
    }
    tags.retain(|usual| extra.iter().all(|tag| tag.0 != usual.0));
    tags.extend_from_slice(extra);
    tags.sort();
    let mut bytes = b"MM\0*....".to_vec();
    bytes.extend(samples.iter().flat_map(|sample| sample.to_be_bytes()));
    let mut directory = (tags.len() as u16).to_be_bytes().to_vec();
    for (tag, kind, mut data) in tags {
        let count = data.len()
            / match kind {
                2 => 1,
                3 => 2,
                4 => 4,
                _ => 8,
            };
        if data.len() > 4 {
            let offset = bytes.len() as u32;
            bytes.append(&mut data);
            data.extend(offset.to_be_bytes());
        }
        data.resize(4, 0);
        directory.extend(
            [
                &tag.to_be_bytes()[..],
                &kind.to_be_bytes(),
                &(count as u32).to_be_bytes(),
                &data,
            ]
            .concat(),
        );
    }
    let offset = bytes.len() as u32;
    bytes[4..8].copy_from_slice(&offset.to_be_bytes());
    [bytes, directory, vec![0; 4]].concat()
}

fn placed_tiff() -> Vec<u8> {
    let tags = [
        doubles(33550, &[0.001, 0.001, 0.0]),
        doubles(33922, &[0.0, 0.0, 0.0, 10.0, 60.001, 0.0]),
        shorts(34735, &[1, 1, 0, 1, 1024, 0, 1, 2]),
        (42113, 2, b"0\0".into()),
    ];
    tiff([2, 2], &tags, &[0, 7, -300, 9])
}

fn tiled_tiff() -> Vec<u8> {
    // Three tiles of 2 x 2, of which the second is left out. There is no no-data value, so it is 0.
    let tags = [
        long(322, 2),
        long(323, 2),
        shorts(324, &[8, 0, 16]),
        shorts(325, &[8, 0, 8]),
    ];
    tiff([5, 2], &tags, &[1, 2, 3, 4, 5, 99, -32768, 99])
}

#[test]
fn an_asc_loads_as_people_save_it() {
    let clean = load("a.asc", ASC.as_bytes()).unwrap();
    assert_eq!(values(Ok(clean.clone())), [1.5, 2.0, -1.0, -4.0, 5.25, 6.0]);
    assert_eq!(
        (
            clean.placement.unwrap().origin.to_array(),
            clean.field.region().max.to_array()
        ),
        ([559_706.25, 4_380_223.75], [5.0, 2.5])
    );
    let variants = [
        ASC.to_uppercase(),
        ASC.replace('\n', "\r\n"),
        ASC.replace('\n', "\r"),
        format!("\u{FEFF}{ASC}\n\n\u{1A}"),
        ASC.replace(' ', "\t"),
        ASC.replace('.', ","),
        ASC.replace(' ', ","),
        ASC.replace(" 2 ", "\n 2\n"),
        ASC.replace("NODATA_value -9999\n", ""),
        ASC.replace("-9999", "0"),
        ASC.replace("-9999", "nan"),
        ASC.replace("-9999", "-1.#IND"),
        ASC.replace("-9999", "*"),
        ASC.replacen("-9999", "null", 1).replace("-9999", "NULL"),
        ASC.replace("cellsize 2.5", "dx 2.5\ndy 2.5"),
        ASC.replace("corner 559705", "center 559706.25")
            .replace("corner 4380220", "center 4380221.25"),
    ];
    for text in variants {
        assert_eq!(
            load("A.ASC", text.as_bytes()).as_ref(),
            Ok(&clean),
            "{text}"
        );
    }
    let wide: Vec<u8> = format!("\u{FEFF}{ASC}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    assert_eq!(load("a.asc", &wide), Ok(clean));
    refused("expected 6 heights, but found 5", || {
        load("a.asc", ASC.replace(" 6", "").as_bytes())
    });
    refused("line 8: \"5x\"", || {
        load("a.asc", ASC.replace("5.25", "5x").as_bytes())
    });
}

#[test]
fn a_word_for_no_data_may_start_the_heights_and_leaves_numbers_alone() {
    let text = "ncols 2\nnrows 2\ncellsize 1\nnodata_value NA\nNA 2\n-9999 NA";
    assert_eq!(
        values(load("a.asc", text.as_bytes())),
        [-1.0, 2.0, -9999.0, -1.0]
    );
    refused("line 4", || {
        load("a.asc", text.replace("value NA", "value -9x9").as_bytes())
    });
}

#[test]
fn float_raw_loads_in_either_byte_order_but_not_in_the_wrong_one() {
    let heights = [0.5, -2.0, f32::NAN, 7.25];
    let [little, big] =
        [f32::to_le_bytes, f32::to_be_bytes].map(|bytes| heights.map(bytes).concat());
    let options = HeightFileOptions::default();
    for file in [
        load("a.r32", &little),
        HeightFile::from_bytes("a.raw", &little, options.with_size([2, 2])),
        HeightFile::from_bytes("a.R32", &big, options.with_byte_order(ByteOrder::Big)),
    ] {
        assert_eq!(values(file), [0.5, -2.0, -1.0, 7.25]);
    }
    refused("byte order", || load("a.r32", &big));
    refused("square of 32-bit", || load("a.r32", &little[..12]));
}

#[test]
fn degrees_become_metres() {
    let text = b"ncols 2\nnrows 2\nxllcorner 10\nyllcorner 59.999\ncellsize 0.001\n1 2 3 4";
    for file in [load("a.asc", text), load("a.tif", &placed_tiff())] {
        let spacing = file.unwrap().field.spacing();
        near(spacing.x, 55.8, 0.01);
        near(spacing.y, 111.41, 0.01);
    }
    let metres = HeightFileOptions::default().with_map_unit(MapUnit::Metres);
    assert_eq!(
        HeightFile::from_bytes("a.asc", text, metres)
            .unwrap()
            .field
            .spacing()
            .x,
        0.001
    );
}

#[test]
fn every_kind_of_grey_png_loads() {
    let grey = |color, depth, data: &[u8]| values(load("a.png", &png_with(color, depth, data)));
    assert_eq!(
        grey(
            ColorType::Grayscale,
            BitDepth::Two,
            &[0b0001_0000, 0b1011_0000]
        ),
        [0.0, 85.0, 170.0, 255.0]
    );
    assert_eq!(
        grey(ColorType::Indexed, BitDepth::Four, &[0x01, 0x20]),
        [9.0, 70.0, -1.0, 9.0]
    );
    assert_eq!(
        grey(
            ColorType::GrayscaleAlpha,
            BitDepth::Eight,
            &[1, 255, 2, 0, 3, 9, 4, 255]
        ),
        [1.0, -1.0, 3.0, 4.0]
    );
    assert_eq!(
        grey(ColorType::Rgb, BitDepth::Eight, &[5, 7, 6].repeat(4)),
        [5.0; 4]
    );
    assert_eq!(
        grey(ColorType::Rgb, BitDepth::Sixteen, &[1, 2].repeat(12)),
        [258.0; 4]
    );
}

#[test]
fn a_coloured_png_needs_its_encoding() {
    let bytes = png_with(ColorType::Rgb, BitDepth::Eight, &[128, 10, 64].repeat(4));
    refused("`encoding`", || load("a.png", &bytes));
    for (encoding, y) in [
        (HeightEncoding::Grey, 128.0),
        (HeightEncoding::Terrarium, 10.25),
        (HeightEncoding::Mapbox, 829_123.2),
    ] {
        assert_eq!(
            values(HeightFile::from_bytes(
                "a.png",
                &bytes,
                HeightFileOptions::default().with_encoding(encoding)
            )),
            [y; 4]
        );
    }
}

#[test]
fn written_files_load_again() {
    let mut field =
        HeightField::new([3, 2], [1.0; 2], vec![-9.0, 0.0, 1.0, 2.0, 5.0, 9.0]).unwrap();
    let (raw, levels) = (
        field.to_raw16(0.0, 5.0).unwrap(),
        [0.0, 0.0, 13107.0, 26214.0, 65535.0, 65535.0],
    );
    let sized = HeightFileOptions::default().with_size([3, 2]);
    refused("`size`", || load("a.r16", &raw));
    assert_eq!(values(HeightFile::from_bytes("a.r16", &raw, sized)), levels);
    assert_eq!(
        values(load("a.png", &field.to_png16(0.0, 5.0).unwrap())),
        levels
    );
    assert_eq!(
        values(HeightFile::from_bytes(
            "a.raw",
            &[1, 2].repeat(6),
            sized.with_byte_order(ByteOrder::Big)
        )),
        [258.0; 6]
    );
    field.set_holes([0, 0], [0, 0]).unwrap();
    assert_eq!(
        values(load("a.png", &field.to_png16(0.0, 5.0).unwrap()))[..3],
        [-1.0, 0.0, 13107.0]
    );
    refused("holes", || field.to_raw16(0.0, 5.0));
}

#[test]
fn an_srtm_tile_is_placed_by_its_name() {
    let mut bytes = [1, 4].repeat(1201 * 1201);
    bytes[2..4].copy_from_slice(&[0x80, 0]);
    let file = load("maps/s34w071.SRTMGL3.hgt", &bytes).unwrap();
    assert_eq!(
        (
            file.field.height([0, 0]),
            file.field.height([1, 0]),
            file.placement.unwrap().origin.to_array()
        ),
        (Some(260.0), None, [-71.0, -33.0])
    );
    near(file.field.spacing().x, 77.4, 0.1);
    refused("cut short", || load("N00E000.hgt", &bytes[..20_000]));
}

#[test]
fn tiffs_load_with_tiles_compression_and_no_data() {
    use tiff::encoder::{Compression, DeflateLevel, Predictor, TiffEncoder, colortype};
    assert_eq!(
        values(load("a.tif", &placed_tiff())),
        [-1.0, 7.0, -300.0, 9.0]
    );
    assert_eq!(
        values(load("a.tif", &tiled_tiff())),
        [1.0, 2.0, 0.0, 0.0, 5.0, 3.0, 4.0, 0.0, 0.0, -1.0]
    );
    for compression in [
        Compression::Lzw,
        Compression::Packbits,
        Compression::Deflate(DeflateLevel::Fast),
    ] {
        let mut bytes = std::io::Cursor::new(Vec::new());
        let mut encoder = TiffEncoder::new(&mut bytes)
            .unwrap()
            .with_compression(compression)
            .with_predictor(Predictor::None);
        encoder
            .write_image::<colortype::Gray32Float>(2, 2, &[1.5, f32::NAN, f32::MIN, 4.0])
            .unwrap();
        assert_eq!(
            values(load("a.tiff", bytes.get_ref())),
            [1.5, -1.0, -1.0, 4.0]
        );
    }
}

#[test]
fn padded_lzw_tiles_load() {
    for seed in 0..150 {
        let mut rng = Rng::new(seed);
        let side = rng.pick(&[16, 32, 64, 256]);
        let [across, down] = [0; 2].map(|_| 2 + rng.below(side as u32 - 2));
        let size = [across, rng.pick(&[down, side as u32])];
        let ([columns, rows], kinds) =
            (size.map(|side| side as usize), rng.pick(&[1, 2, 30, 3000]));
        let mut tile = vec![rng.pick(&[0, -9999]); side * side];
        let mut expected = Vec::new();
        for row in tile.chunks_mut(side).take(rows) {
            let mut y = 0;
            row[..columns].fill_with(|| {
                if rng.below(kinds) == 0 {
                    y = rng.below(200) as i16;
                }
                y
            });
            expected.extend(row[..columns].iter().map(|&y| f32::from(y)));
        }
        let bytes: Vec<u8> = tile.into_iter().flat_map(i16::to_be_bytes).collect();
        let mut packed = weezl::encode::Encoder::with_tiff_size_switch(weezl::BitOrder::Msb, 8)
            .encode(&bytes)
            .unwrap();
        let tags = [
            shorts(259, &[5]),
            long(322, side as u32),
            long(323, side as u32),
            long(324, 8),
            long(325, packed.len() as u32),
        ];
        packed.push(0);
        let pairs = packed.as_chunks().0.iter();
        let words: Vec<i16> = pairs.map(|&pair| i16::from_be_bytes(pair)).collect();
        let file = tiff(size, &tags, &words);
        let found = load("a.tif", &file).map(|file| values(Ok(file)));
        assert!(found.is_ok_and(|found| found == expected), "seed {seed}");
    }
}

#[test]
fn an_interlaced_png_loads() {
    // The seven passes over 5 x 5 pixels, each of which holds its own index. A row starts with 0.
    let passes: [&[u8]; 7] = [
        &[0, 0],
        &[0, 4],
        &[0, 20, 24],
        &[0, 2, 0, 22],
        &[0, 10, 12, 14],
        &[0, 1, 3, 0, 11, 13, 0, 21, 23],
        &[0, 5, 6, 7, 8, 9, 0, 15, 16, 17, 18, 19],
    ];
    let data = passes.concat();
    let (a, b) = data.iter().fold((1, 0), |(a, b): (u16, u16), &byte| {
        (a + u16::from(byte), b + a + u16::from(byte))
    });
    // One stored block of zlib, and its checksum.
    let head = [0x78, 1, 1, data.len() as u8, 0, !(data.len() as u8), 0xFF];
    let packed = [&head[..], &data, &b.to_be_bytes(), &a.to_be_bytes()].concat();
    let mut info = png::Info::with_size(5, 5);
    info.interlaced = true;
    let mut bytes = Vec::new();
    png::Encoder::with_info(&mut bytes, info)
        .and_then(png::Encoder::write_header)
        .and_then(|mut writer| writer.write_chunk(png::chunk::IDAT, &packed))
        .unwrap();
    let expected: Vec<f32> = (0..25u8).map(f32::from).collect();
    assert_eq!(values(load("a.png", &bytes)), expected);
}

#[test]
fn hostile_files_are_refused_or_sound() {
    let mut rng = Rng::new(1);
    let files = [
        ("a.asc", ASC.into()),
        ("a.tif", placed_tiff()),
        ("a.tif", tiled_tiff()),
        (
            "a.png",
            png_with(ColorType::Indexed, BitDepth::Four, &[1, 2]),
        ),
        ("a.raw", vec![7; 18]),
    ];
    for (name, bytes) in files {
        for _ in 0..6000 {
            let damaged = hostile::damage(&mut rng, &bytes);
            let used = allocation_counter::measure(|| match load(name, &damaged) {
                Ok(file) => assert!(file.field.heights().flatten().all(f32::is_finite)),
                Err(error) => assert_eq!(error.to_string().lines().count(), 1),
            });
            assert!(used.bytes_max < 16 << 20, "{name}: {used:?}");
        }
        assert!(load(name, &bytes[..bytes.len() * 2 / 3]).is_err());
    }
}
