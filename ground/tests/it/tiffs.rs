//! TIFF's compressions, bands and masks. GDAL 3.6 wrote the files in `tests/files`, all of one slope.

use std::path::PathBuf;

use underfoot_fixtures::{Rng, hostile};
use underfoot_ground::*;

use crate::files::{Tag, load, long, shorts, tiff, values};
use crate::limits::refused;

fn path(name: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "tests", "files", name]
        .iter()
        .collect()
}

#[track_caller]
fn holds_the_slope(name: &str) {
    let slope = (0..360_u16).map(|at| match (at % 20, at / 20) {
        (x, y) if (x + y) % 5 == 0 => -1.0,
        (x, y) => f32::from(3 * x + 7 * y + 1),
    });
    let file = HeightFile::open(path(name), HeightFileOptions::default());
    assert_eq!(values(file), slope.collect::<Vec<_>>());
}

#[test]
fn zstd_loads_with_either_predictor() {
    holds_the_slope("zstd-float-predictor.tif");
    holds_the_slope("zstd-big-endian-tiles.tif");
}

#[test]
fn lerc_loads_with_its_mask_and_in_each_wrapper() {
    holds_the_slope("lerc-masked.tif");
    holds_the_slope("lerc-deflate.tif");
    holds_the_slope("lerc-zstd-rgba.tif");
}

#[test]
fn a_mask_in_the_file_or_beside_it_makes_holes() {
    holds_the_slope("mask-after-overview.tif");
    holds_the_slope("beside.tif");
}

#[test]
fn transparent_pixels_are_holes() {
    holds_the_slope("grey-alpha.tif");
    holds_the_slope("planar-rgba.tif");
}

#[test]
fn packed_samples_and_half_floats_load() {
    holds_the_slope("twelve-bits.tif");
    holds_the_slope("half-floats.tif");
}

#[test]
fn rgb_is_grey_if_its_channels_agree_and_else_needs_an_encoding() {
    let tags = [
        shorts(258, &[8; 3]),
        shorts(262, &[2]),
        shorts(277, &[3]),
        shorts(339, &[1]),
    ];
    let rgb = |pixel: [u8; 3]| packed([2, 2], &tags, &pixel.repeat(4));
    assert_eq!(values(load("a.tif", &rgb([9, 10, 9]))), [9.0; 4]);
    let coloured = rgb([128, 10, 64]);
    refused("`encoding`", || load("a.tif", &coloured));
    let terrarium = HeightFileOptions::default().with_encoding(HeightEncoding::Terrarium);
    assert_eq!(
        values(HeightFile::from_bytes("a.tif", &coloured, terrarium)),
        [10.25; 4]
    );
}

#[test]
fn of_several_bands_the_first_is_taken_only_on_request() {
    let bytes = tiff([2, 2], &[shorts(277, &[2])], &[1, 50, 2, 60, 3, 70, 4, 80]);
    refused("it has 2 bands", || load("a.tif", &bytes));
    let first = HeightFileOptions::default().with_encoding(HeightEncoding::Grey);
    assert_eq!(
        values(HeightFile::from_bytes("a.tif", &bytes, first)),
        [1.0, 2.0, 3.0, 4.0]
    );
}

#[test]
fn a_strip_that_is_left_out_is_no_data_or_else_zero() {
    let mut tags = vec![long(278, 1), shorts(273, &[0, 8]), shorts(279, &[0, 4])];
    assert_eq!(
        values(load("a.tif", &tiff([2, 2], &tags, &[3, 4]))),
        [0.0, 0.0, 3.0, 4.0]
    );
    tags.push((42113, 2, b"-9999\0".into()));
    assert_eq!(
        values(load("a.tif", &tiff([2, 2], &tags, &[3, 4]))),
        [-1.0, -1.0, 3.0, 4.0]
    );
}

#[test]
fn what_is_not_read_is_refused_by_name() {
    for (tag, value, name) in [
        (259, 7, "JPEG"),
        (259, 34925, "LZMA"),
        (259, 34887, "big-endian"),
        (262, 3, "palette"),
        (339, 6, "complex"),
    ] {
        refused(name, || {
            load("a.tif", &tiff([2, 2], &[shorts(tag, &[value])], &[0; 4]))
        });
    }
}

#[test]
fn damaged_tiffs_are_refused_or_sound() {
    let mut rng = Rng::new(2);
    let mut paths: Vec<_> = path("")
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    paths.sort();
    for bytes in paths.iter().map(|path| std::fs::read(path).unwrap()) {
        for _ in 0..1500 {
            let damaged = hostile::damage(&mut rng, &bytes);
            let used = allocation_counter::measure(|| match load("a.tif", &damaged) {
                Ok(file) => assert!(file.field.heights().flatten().all(f32::is_finite)),
                Err(error) => assert_eq!(error.to_string().lines().count(), 1),
            });
            assert!(used.bytes_max < 32 << 20, "{used:?}");
        }
    }
}

/// A TIFF whose one strip is `data`.
fn packed(size: [u32; 2], tags: &[Tag], data: &[u8]) -> Vec<u8> {
    let pairs = data
        .chunks(2)
        .map(|pair| [pair[0], pair.get(1).copied().unwrap_or(0)]);
    let words: Vec<i16> = pairs.map(i16::from_be_bytes).collect();
    tiff(
        size,
        &[tags, &[long(279, data.len() as u32)]].concat(),
        &words,
    )
}

mod limits {
    use super::*;

    /// A frame of blocks that each repeat a zero 131,072 times.
    fn zstd_zeros(blocks: usize) -> Vec<u8> {
        let mut frame = vec![0x28, 0xB5, 0x2F, 0xFD, 0, 0x38];
        frame.extend([2, 0, 0x10, 0].repeat(blocks - 1));
        frame.extend([3, 0, 0x10, 0]);
        frame
    }

    /// A square of bytes that are all 5, which needs only a header.
    fn lerc_square(side: u32) -> Vec<u8> {
        let header = [2, side, side, side * side, 8, 62, 1]
            .map(u32::to_le_bytes)
            .concat();
        let range = [0.5, 5.0, 5.0].map(f64::to_le_bytes).concat();
        [b"Lerc2 ", &header[..], &range, &[0; 4]].concat()
    }

    fn lerc_tags(wrapper: u16) -> [Tag; 3] {
        [
            shorts(258, &[8]),
            shorts(259, &[34887]),
            shorts(50674, &[4, wrapper]),
        ]
    }

    #[test]
    fn zstd_that_expands_past_its_strip_is_refused() {
        let tags = [shorts(259, &[50000])];
        assert!(load("a.tif", &packed([256; 2], &tags, &zstd_zeros(1))).is_ok());
        let two_gigabytes = zstd_zeros(16_384);
        for tags in [&tags[..], &lerc_tags(2)] {
            let bytes = packed([256; 2], tags, &two_gigabytes);
            refused("more data than its size", || load("a.tif", &bytes));
        }
    }

    #[test]
    fn lerc_that_is_larger_than_its_strip_is_refused() {
        let file = |side, blob| packed([side; 2], &lerc_tags(0), &lerc_square(blob));
        assert_eq!(values(load("a.tif", &file(2, 2))), [5.0; 4]);
        refused("more data than its size", || {
            load("a.tif", &file(2, 20_000))
        });
        refused("too little data", || load("a.tif", &file(16_000, 16_000)));
    }
}
