//! Input just past each limit is refused at once.

use std::iter::repeat_n;

use underfoot_ground::*;

#[track_caller]
pub fn refused<T, E: ToString>(cause: &str, build: impl FnOnce() -> Result<T, E>) {
    let mut message = None;
    let used =
        allocation_counter::measure(|| message = build().err().map(|error| error.to_string()));
    assert!(
        message
            .as_ref()
            .is_some_and(|message| message.contains(cause)),
        "{message:?}"
    );
    assert!(used.bytes_max < 8 << 20, "{used:?}");
}

#[test]
fn oversized_fields_are_refused() {
    for (size, cause) in [
        ([16_386, 16_385], "samples"),
        ([65_538, 2], "columns"),
        ([2, 1], "rows"),
        ([u32::MAX; 2], "columns"),
    ] {
        refused(cause, || HeightField::from_fn(size, [1.0; 2], |_, _| 0.0));
        refused(cause, || {
            crate::field([2, 2], [1.0; 2], |_, _| 0.0).resample(size)
        });
    }
    refused("found 1", || {
        HeightField::from_flat(&[16_385.0, 16_385.0, 1.0, 1.0, 0.0])
    });
    refused("column 1, row 0", || {
        HeightField::new([2, 2], [1.0; 2], vec![0.0, 1.1e9, 0.0, 0.0])
    });
    refused("far corner", || {
        HeightField::new([3, 2], [1e9; 2], vec![0.0; 6])
    });
}

#[test]
fn too_many_parts_are_refused() {
    refused("pads", || {
        BoxSurface::new(repeat_n(Pad::new([0.0; 2], [1.0; 2], 0.0), (1 << 24) + 1))
    });
    refused("hull points", || Solid::hull(repeat_n([0.0; 3], 257)));
    refused("ribbon points", || {
        RibbonSurface::builder(repeat_n(RibbonPoint::new([0.0; 3], 1.0), 65_537)).build()
    });
    let indices = vec![0; 3 * ((1 << 24) + 1)];
    refused("triangles", || MeshSurface::new([[0.0; 3]], &indices));
}

#[cfg(feature = "import")]
#[test]
fn headers_that_claim_too_much_are_refused() {
    use crate::files::{load, png_with, tiff};
    for (side, cause) in [(16_386, "268500996"), (16_385, "")] {
        refused(cause, || {
            load(
                "a.asc",
                format!("ncols {side}\nnrows {side}\ncellsize 1\n1 2").as_bytes(),
            )
        });
        refused(cause, || {
            load("a.tif", &tiff([side; 2], &[], &[1, 2, 3, 4]))
        });
        refused(cause, || {
            HeightFile::from_bytes(
                "a.raw",
                &[0; 8],
                HeightFileOptions::default().with_size([side; 2]),
            )
        });
        for interlaced in [0, 1] {
            let mut bytes = png_with(png::ColorType::Grayscale, png::BitDepth::Eight, &[0; 4]);
            bytes[16..24].copy_from_slice([side.to_be_bytes(); 2].as_flattened());
            bytes[28] = interlaced;
            let checksum = crc32fast::hash(&bytes[12..29]);
            bytes[29..33].copy_from_slice(&checksum.to_be_bytes());
            refused(cause, || load("a.png", &bytes));
        }
    }
}
