//! The files that GIS tools write beside a raster.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use std::io;
use std::io::ErrorKind::{InvalidFilename, NotFound};

use glam::DAffine2;

use super::error::HeightFileError;
use super::map::placement::{centred, is_usable};
use super::map::prj;
use super::map::system::{MapSystem, Reference};
use super::metadata::{Metadata, number};
use super::xml;

pub(super) struct Sidecars<'a> {
    /// The raster's name without its folder.
    pub name: &'a str,
    pub fetch: &'a mut dyn FnMut(&str) -> io::Result<Vec<u8>>,
}

impl<'a> Sidecars<'a> {
    /// GDAL's `NAME.EXT.aux.xml`, which holds what the format cannot, and later corrections.
    pub fn aux_xml(&mut self) -> Result<Metadata, HeightFileError> {
        Ok(self
            .read_text(self.name, &["aux.xml"], aux_xml)?
            .unwrap_or_default())
    }

    /// `NAME.prj`. One that cannot be understood is an error only if it `is_needed`.
    pub fn prj(&mut self, is_needed: bool) -> Result<Reference, HeightFileError> {
        let read = |text: &str| {
            match prj::read(text) {
            None if is_needed => Err("it holds no coordinate system in WKT or ArcInfo's form, nor a known EPSG code; remove it, or set the map's unit".into()),
            found => Ok(found.unwrap_or_default()),
        }
        };
        Ok(self
            .read_text(self.stem(), &["prj"], read)?
            .unwrap_or_default())
    }

    /// A world file: six numbers that place the centre of the first pixel.
    pub fn world_file(&mut self, endings: &[&str]) -> Result<Option<DAffine2>, HeightFileError> {
        self.read_text(self.stem(), endings, |text| {
            transform(
                text.trim_end_matches('\u{1A}').split_whitespace(),
                [0, 1, 2, 3, 4, 5],
            )
        })
    }

    /// Passes the first of the files that exists to `parse`.
    pub fn read<T>(
        &mut self,
        stem: &str,
        endings: &[&str],
        parse: impl FnOnce(&[u8]) -> Result<T, String>,
    ) -> Result<Option<T>, HeightFileError> {
        for ending in endings
            .iter()
            .flat_map(|ending| [ending.to_string(), ending.to_uppercase()])
        {
            let name = format!("{stem}.{ending}");
            let parsed = match (self.fetch)(&name) {
                // A long name with one more ending may be too long to exist.
                Err(error) if matches!(error.kind(), NotFound | InvalidFilename) => continue,
                Err(error) => Err(error.to_string()),
                Ok(bytes) => parse(&bytes),
            };
            return parsed
                .map(Some)
                .map_err(|reason| HeightFileError::Unreadable { name, reason });
        }
        Ok(None)
    }

    /// Tools leave empty files where they have nothing to say.
    fn read_text<T>(
        &mut self,
        stem: &str,
        endings: &[&str],
        parse: impl FnOnce(&str) -> Result<T, String>,
    ) -> Result<Option<T>, HeightFileError> {
        let found = self.read(stem, endings, |bytes| {
            let text = encoding_rs::UTF_8.decode(bytes).0;
            (!text.trim().is_empty())
                .then(|| parse(text.trim()))
                .transpose()
        })?;
        Ok(found.flatten())
    }

    fn stem(&self) -> &'a str {
        self.name
            .rsplit_once('.')
            .map_or(self.name, |(stem, _)| stem)
    }
}

fn aux_xml(text: &str) -> Result<Metadata, String> {
    let document = xml::parse(text)?;
    let mut metadata = Metadata::default();
    for node in document.root_element().children() {
        let text = node.text().unwrap_or_default();
        match node.tag_name().name() {
            "SRS" if !text.trim().is_empty() => {
                metadata.reference = prj::read(text).unwrap_or(Reference {
                    map: Some(MapSystem::UNKNOWN),
                    ..Reference::default()
                });
            }
            "GeoTransform" => {
                metadata.transform = Some(centred(transform(text.split(','), [1, 4, 2, 5, 0, 3])?));
            }
            "PAMRasterBand" if node.attribute("band") == Some("1") => {
                for fact in node.children() {
                    metadata
                        .band
                        .set(fact.tag_name().name(), fact.text().unwrap_or_default())?;
                }
            }
            _ => {}
        }
    }
    Ok(metadata)
}

/// `order` has the places of a column's east and north, then a row's, then the origin's.
fn transform<'a>(
    words: impl Iterator<Item = &'a str>,
    order: [usize; 6],
) -> Result<DAffine2, String> {
    let numbers: Option<Vec<f64>> = words.take(6).map(number).collect();
    let numbers = numbers.filter(|numbers| numbers.len() == 6);
    numbers
        .map(|numbers| DAffine2::from_cols_array(&order.map(|place| numbers[place])))
        .filter(is_usable)
        .ok_or_else(|| "it does not place the map with six numbers".into())
}
