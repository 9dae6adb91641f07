//! Reads any height file.

use alloc::string::ToString;
use alloc::vec::Vec;
use std::path::Path;
use std::{fs, io};

use glam::{DVec2, Vec2};

use super::error::{HeightFileError, needs};
use super::map::placement::{MapGrid, MapPlacement};
use super::map::units::Unit;
use super::metadata::Metadata;
use super::options::HeightFileOptions;
use super::raster::Raster;
use super::sidecars::Sidecars;
use super::{asc, image, raw, tiff};
use crate::field::HeightField;

/// A height file: its field, and what it says about units and place.
///
/// ```
/// use underfoot_ground::{HeightFile, HeightFileOptions};
///
/// let text = "ncols 3\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 10\n1 2 3\n4 5 -9999\n";
/// let file = HeightFile::from_bytes("site.asc", text.as_bytes(), HeightFileOptions::default())?;
/// let field = file.into_metres()?;
/// assert_eq!(field.height_at(5.0, 0.0), Some(1.5));
/// assert_eq!(field.hole_count(), 1);
/// # Ok::<(), underfoot_ground::HeightFileError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct HeightFile {
    /// The heights in the file's own units, after its scale and offset, with its first row as row 0
    /// and the origin at (0, 0).
    pub field: HeightField,
    /// The metres in one unit of height. None if the file cannot tell: a grey picture, a RAW file, a
    /// unit that is not known, or heights without a unit on a map that is in feet.
    pub metres_per_value: Option<f64>,
    /// Whether the file or the options state that unit. If not, elevation data is taken for metres.
    pub is_height_unit_stated: bool,
    /// Whether the values are depths, which grow downwards.
    pub is_depth: bool,
    /// Whether the field's spacing is real metres. If not, it is 1.
    pub has_spacing: bool,
    /// Where it lies on a map, if it says.
    pub placement: Option<MapPlacement>,
}

impl HeightFile {
    /// The endings that [`from_bytes`](Self::from_bytes) knows, in lower case.
    pub const EXTENSIONS: &[&str] = &["png", "asc", "hgt", "r16", "r32", "raw", "tif", "tiff"];

    /// Reads a file from disk, with its sidecars.
    ///
    /// # Errors
    /// If it cannot be read, or as [`from_bytes_with_sidecars`](Self::from_bytes_with_sidecars).
    pub fn open(
        path: impl AsRef<Path>,
        options: HeightFileOptions,
    ) -> Result<Self, HeightFileError> {
        let (path, name) = (path.as_ref(), path.as_ref().to_string_lossy());
        let bytes = fs::read(path).map_err(|error| HeightFileError::Unreadable {
            name: name.to_string(),
            reason: error.to_string(),
        })?;
        let fetch = |sidecar: &str| fs::read(path.with_file_name(sidecar));
        Self::from_bytes_with_sidecars(&name, &bytes, options, fetch)
    }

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
        Self::from_bytes_with_sidecars(
            name,
            bytes,
            options,
            |_| Err(io::ErrorKind::NotFound.into()),
        )
    }

    /// Like [`from_bytes`](Self::from_bytes), with the files that GIS tools write beside an ASC, a
    /// TIFF or a PNG: a `.prj`, an `.aux.xml`, a `.msk` and a world file. `fetch` gets the name of
    /// each without a folder, and answers [`NotFound`](io::ErrorKind::NotFound) if there is none.
    ///
    /// # Errors
    /// Also if a sidecar cannot be read or understood.
    pub fn from_bytes_with_sidecars(
        name: &str,
        bytes: &[u8],
        options: HeightFileOptions,
        mut fetch: impl FnMut(&str) -> io::Result<Vec<u8>>,
    ) -> Result<Self, HeightFileError> {
        options.check()?;
        let ending = name
            .rsplit('.')
            .next()
            .unwrap_or_default()
            .to_ascii_lowercase();
        let sidecars = Sidecars {
            name: name.rsplit(['/', '\\']).next().unwrap_or(name),
            fetch: &mut fetch,
        };
        let raster = match ending.as_str() {
            "png" | "asc" | "tif" | "tiff" => read_with_sidecars(&ending, bytes, options, sidecars),
            "hgt" => raw::read_hgt(name, bytes, options.size()),
            "r16" | "raw" => raw::read(bytes, options),
            "r32" => raw::read_floats(bytes, options),
            _ => Err(HeightFileError::UnknownEnding { name: name.into() }),
        }?;
        let usual_spacing = raw::nameless_hgt_spacing(raster.size).filter(|_| ending == "hgt");
        Self::new(raster, usual_spacing, options)
    }

    /// The field in metres on all three axes, with Y up.
    ///
    /// # Errors
    /// If the spacing or the unit of height is not known, naming the option that supplies it.
    pub fn into_metres(mut self) -> Result<HeightField, HeightFileError> {
        if !self.has_spacing {
            return Err(match self.placement {
                Some(_) => needs(
                    "map_unit",
                    "the size of the map's unit on the ground is not known",
                ),
                None => needs(
                    "spacing",
                    "the file does not say how far apart its samples are",
                ),
            });
        }
        let unknown = || {
            needs(
                "metres_per_value",
                "the unit of the file's heights is not known",
            )
        };
        let metres = self.metres_per_value.ok_or_else(unknown)? as f32;
        if self.is_depth || metres != 1.0 {
            self.field
                .scale(if self.is_depth { -metres } else { metres })?;
        }
        Ok(self.field)
    }

    fn new(
        mut raster: Raster,
        usual_spacing: Option<DVec2>,
        options: HeightFileOptions,
    ) -> Result<Self, HeightFileError> {
        let Metadata {
            transform,
            reference,
            band,
        } = raster.metadata;
        let grid = transform.map(|transform| {
            MapGrid::new(transform, raster.size, reference.map, options.map_unit())
        });
        if options.spacing().is_none() && grid.as_ref().is_some_and(MapGrid::is_sheared) {
            return Err(needs(
                "spacing",
                "its grid is sheared and not only rotated, which a height field cannot follow",
            ));
        }
        let spacing = grid.as_ref().map_or(usual_spacing, MapGrid::spacing);
        let spacing = options
            .spacing()
            .or(spacing.map(|spacing| spacing.as_vec2()));

        let chosen = options.metres_per_value().map_or(Unit::Unstated, Unit::Of);
        let stated = chosen.or(band.unit).or(reference.height_unit);
        let is_elevation = !raster.is_picture && grid.as_ref().is_none_or(MapGrid::suggests_metres);
        let usual = if is_elevation {
            Unit::Of(1.0)
        } else {
            Unit::Unknown
        };
        raster.heights.shrink_to_fit();
        Ok(Self {
            field: HeightField::from_checked(
                raster.size,
                spacing.unwrap_or(Vec2::ONE),
                raster.heights,
            )?,
            metres_per_value: stated.or(usual).size(),
            is_height_unit_stated: stated != Unit::Unstated,
            is_depth: reference.is_depth,
            has_spacing: spacing.is_some(),
            placement: grid.as_ref().map(MapGrid::placement),
        })
    }
}

/// As in GDAL, an `.aux.xml` wins over the file, and the other sidecars fill what both leave open.
fn read_with_sidecars(
    ending: &str,
    bytes: &[u8],
    options: HeightFileOptions,
    mut sidecars: Sidecars<'_>,
) -> Result<Raster, HeightFileError> {
    let aux = sidecars.aux_xml()?;
    let (mut raster, world_files): (_, &[&str]) = match ending {
        "png" => (
            image::read(bytes, options.encoding(), aux.band)?,
            &["pgw", "pngw", "wld"],
        ),
        "asc" => (asc::read(bytes, aux.band)?, &[]),
        _ => (
            tiff::read(bytes, options.encoding(), aux.band)?,
            &["tfw", "tifw", "tiffw", "wld"],
        ),
    };
    let mut metadata = aux.or(raster.metadata);
    if metadata.transform.is_none() {
        metadata.transform = sidecars.world_file(world_files)?;
    }
    if metadata.transform.is_some() && metadata.reference.map.is_none() {
        let reference = sidecars.prj(options.map_unit().is_none())?;
        metadata = metadata.or(Metadata {
            reference,
            ..Metadata::default()
        });
    }
    raster.metadata = metadata;
    sidecars.read(sidecars.name, &["msk"], |mask| {
        tiff::apply_mask_file(mask, &mut raster).map_err(|error| error.to_string())
    })?;
    Ok(raster)
}
