//! The crate's tests, as one program.

mod analysis;
mod cases;
mod casts;
mod conformance;
mod edits;
#[cfg(feature = "import")]
mod files;
mod geometry;
mod hostile;
mod limits;
#[cfg(feature = "import")]
mod maps;
#[cfg(feature = "import")]
mod meshes;
mod rays;
mod rims;
#[cfg(feature = "serde")]
mod saves;
mod sharing;
mod surfaces;
#[cfg(feature = "import")]
mod tiffs;
mod viewshed;

use underfoot_ground::HeightField;

fn field(size: [u32; 2], spacing: [f32; 2], height: impl Fn(f32, f32) -> f32) -> HeightField {
    HeightField::from_fn(size, spacing, |column, row| {
        height(column as f32 * spacing[0], row as f32 * spacing[1])
    })
    .unwrap()
}

#[track_caller]
fn near(found: impl Into<f64>, expected: impl Into<f64>, tolerance: f64) {
    let (found, expected) = (found.into(), expected.into());
    assert!(
        (found - expected).abs() <= tolerance,
        "{found} is not {expected}"
    );
}
