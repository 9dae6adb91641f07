//! Reads any height file.

use glam::Vec2;

use super::error::HeightFileError;
use super::options::HeightFileOptions;
use super::placement::MapPlacement;
use super::{asc, geotiff, image, raw};
use crate::field::HeightField;

/// A height file: its field, and what it says about units and place.
///
/// ```
/// use underfoot_ground::{HeightFile, HeightFileOptions};
///
/// let text = "ncols 3\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 10\n1 2 3\n4 5 -9999\n";
/// let file = HeightFile::from_bytes("site.asc", text.as_bytes(), HeightFileOptions::default())?;
/// assert_eq!(file.field.height_at(5.0, 0.0), Some(1.5));
/// assert_eq!(file.field.hole_count(), 1);
/// # Ok::<(), underfoot_ground::HeightFileError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct HeightFile {
    /// The heights in the file's own units, with its first row as row 0 and the origin at (0, 0).
    pub field: HeightField,
    /// The metres in one unit of height; none for a grey picture or a RAW file, which cannot tell.
    pub metres_per_value: Option<f64>,
    /// Whether the field's spacing is real metres. If not, it is 1.
    pub has_spacing: bool,
    /// Where it lies on a map, if it says.
    pub placement: Option<MapPlacement>,
}

impl HeightFile {
    /// The endings that [`from_bytes`](Self::from_bytes) knows, in lower case.
    pub const EXTENSIONS: &[&str] = &["png", "asc", "hgt", "r16", "raw", "tif", "tiff"];

    /// Reads a file's contents. The ending of `name` picks the format, and the name of an SRTM
    /// tile, such as `N44W072.hgt`, also gives its place. Samples without data become holes.
    ///
    /// # Errors
    /// If the file is damaged, too large or unsupported, or needs an option that is not set.
    pub fn from_bytes(
        name: &str,
        bytes: &[u8],
        options: HeightFileOptions,
    ) -> Result<Self, HeightFileError> {
        let ending = name
            .rsplit('.')
            .next()
            .unwrap_or_default()
            .to_ascii_lowercase();
        let mut raster = match ending.as_str() {
            "png" => image::read(bytes, options.encoding()),
            "asc" => asc::read(bytes),
            "hgt" => raw::read_hgt(name, bytes, options.size()),
            "r16" | "raw" => raw::read(bytes, options),
            "tif" | "tiff" => geotiff::read(bytes),
            _ => Err(HeightFileError::UnknownEnding { name: name.into() }),
        }?;
        raster.heights.shrink_to_fit();
        let placement = raster.placement.map(|placement| MapPlacement {
            unit: options.map_unit().unwrap_or(placement.unit),
            ..placement
        });
        let spacing = placement
            .map(|placement| placement.spacing(raster.size.y))
            .or_else(|| {
                (ending == "hgt")
                    .then(|| raw::nameless_hgt_spacing(raster.size))
                    .flatten()
            });
        Ok(Self {
            field: HeightField::from_checked(
                raster.size,
                spacing.map_or(Vec2::ONE, |spacing| spacing.as_vec2()),
                raster.heights,
            )?,
            metres_per_value: raster.metres_per_value,
            has_spacing: spacing.is_some(),
            placement,
        })
    }
}
