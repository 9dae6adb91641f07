//! Turns a TIFF's bands and mask into heights and holes.

use alloc::format;
use alloc::vec::Vec;

use tiff::tags::Tag;

use super::directory::{Tiff, bad_tiff};
use super::geo;
use super::picture::Picture;
use super::samples::Kind;
use crate::field::HOLE;
use crate::import::heights::colour;
use crate::import::heights::error::{HeightFileError, needs};
use crate::import::heights::map::units::Unit;
use crate::import::heights::metadata::Band;
use crate::import::heights::options::HeightEncoding;
use crate::import::heights::raster::{Raster, VOID};

/// What `sidecar` says of the band wins over the file.
pub(crate) fn read(
    bytes: &[u8],
    encoding: Option<HeightEncoding>,
    sidecar: Band,
) -> Result<Raster, HeightFileError> {
    let mut tiff = Tiff::open(bytes)?;
    let picture = Picture::new(&mut tiff)?;
    let roles = Roles::new(&mut tiff, &picture, encoding)?;
    let mut metadata = geo::read(&mut tiff).map_err(bad_tiff)?;
    metadata.band.unit = colour::unit(roles.encoding).or(metadata.band.unit);
    let heights = heights(&picture, &roles, sidecar.or(metadata.band))?;
    let mut raster = Raster {
        size: picture.size,
        heights,
        metadata,
        // Without a place on a map, a band of unsigned whole numbers is just a grey picture.
        is_picture: picture.sample_type.kind == Kind::Unsigned && metadata.transform.is_none(),
    };
    if tiff.turn_to_mask() {
        apply_mask(&mut tiff, &mut raster)?;
    }
    Ok(raster)
}

/// Applies a mask that GDAL keeps in a TIFF of its own.
pub(crate) fn apply_mask_file(bytes: &[u8], raster: &mut Raster) -> Result<(), HeightFileError> {
    apply_mask(&mut Tiff::open(bytes)?, raster)
}

/// What the bands of a picture are for.
struct Roles {
    /// The one band of heights, or red, green and blue; then alpha, if there is one.
    bands: Vec<usize>,
    is_colour: bool,
    has_alpha: bool,
    encoding: Option<HeightEncoding>,
}

impl Roles {
    fn new(
        tiff: &mut Tiff<'_>,
        picture: &Picture<'_>,
        encoding: Option<HeightEncoding>,
    ) -> Result<Self, HeightFileError> {
        let is_colour = match tiff.whole(Tag::PhotometricInterpretation).unwrap_or(1) {
            // A height is the stored number, even where white is zero.
            0 | 1 => false,
            2 if picture.bands >= 3 => true,
            3 => return Err(bad_tiff("it holds a palette's colours, and not heights")),
            other => {
                return Err(bad_tiff(format!(
                    "its colours (photometric interpretation {other}) are neither grey nor RGB"
                )));
            }
        };
        let extras = tiff.wholes::<u16>(Tag::ExtraSamples);
        let alpha = extras.iter().position(|extra| matches!(extra, 1 | 2));
        let alpha = alpha
            .and_then(|place| (picture.bands + place).checked_sub(extras.len()))
            .filter(|&band| band > 0);
        let others = picture.bands - usize::from(alpha.is_some());
        if !is_colour && others > 1 && encoding != Some(HeightEncoding::Grey) {
            return Err(needs(
                "encoding",
                format!("it has {others} bands, of which the encoding grey takes the first"),
            ));
        }
        let encoding = encoding.filter(|_| is_colour);
        if colour::unit(encoding) != Unit::Unstated && picture.sample_type.bits != 8 {
            return Err(bad_tiff(colour::NEEDS_8_BITS));
        }
        Ok(Self {
            bands: (0..if is_colour { 3 } else { 1 }).chain(alpha).collect(),
            is_colour,
            has_alpha: alpha.is_some(),
            encoding,
        })
    }
}

fn heights(
    picture: &Picture<'_>,
    roles: &Roles,
    mut band: Band,
) -> Result<Vec<f32>, HeightFileError> {
    // GDAL leaves out what holds only the no-data value, or only zeros if there is none.
    let fill = band.no_data.unwrap_or(0.0);
    let marks = band;
    band.no_data = if roles.is_colour {
        None
    } else {
        band.no_data.or(Some(VOID))
    };
    let (mut heights, columns) = (Vec::new(), picture.size.x as usize);
    heights
        .try_reserve_exact(columns * picture.size.y as usize)
        .map_err(|_| {
            bad_tiff(format!(
                "there is no memory for {columns} x {} samples",
                picture.size.y
            ))
        })?;
    picture.runs(&roles.bands, fill, |run| {
        let (left, row) = (run.start.x as usize, run.start.y as usize);
        heights.resize(heights.len().max((row + 1) * columns), HOLE);
        let alpha = run.bands.last().filter(|_| roles.has_alpha);
        for (at, (height, &first)) in heights[row * columns + left..]
            .iter_mut()
            .zip(&run.bands[0])
            .enumerate()
        {
            if alpha.is_some_and(|alpha| alpha[at] == 0.0) {
                continue;
            }
            if !roles.is_colour {
                *height = band.height(first);
                continue;
            }
            let pixel = [first, run.bands[1][at], run.bands[2][at]];
            if !pixel.iter().all(|&channel| marks.is_no_data(channel)) {
                let value = colour::value(pixel, roles.encoding);
                *height = band.height(value.ok_or_else(|| colour::not_grey(left + at, row))?);
            }
        }
        Ok(())
    })?;
    Ok(heights)
}

fn apply_mask(tiff: &mut Tiff<'_>, raster: &mut Raster) -> Result<(), HeightFileError> {
    let mask = Picture::new(tiff)?;
    if mask.size != raster.size {
        return Err(bad_tiff("its mask has another size than its picture"));
    }
    mask.runs(&[0], 0.0, |run| {
        let first = (run.start.y * mask.size.x + run.start.x) as usize;
        for (height, &is_kept) in raster.heights[first..].iter_mut().zip(&run.bands[0]) {
            if is_kept == 0.0 {
                *height = HOLE;
            }
        }
        Ok(())
    })
}
