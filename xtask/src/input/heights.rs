//! Loads height files.

use std::path::Path;

use anyhow::{Context, Result, anyhow};
use underfoot::ground::{
    ByteOrder, HeightEncoding, HeightFile, HeightFileError, HeightFileOptions, MapUnit,
};

use crate::files;

pub const EXTENSIONS: &[&str] = HeightFile::EXTENSIONS;

/// What a height file cannot tell by itself.
#[derive(clap::Args, Clone, Default)]
#[group(id = "height-options")]
pub struct Options {
    /// How a coloured PNG or TIFF stands for heights
    #[arg(long, value_name = "NAME", ignore_case = true)]
    pub encoding: Option<Encoding>,
    /// The size of a RAW file that is not square
    #[arg(long, value_name = "COLS,ROWS", value_parser = size)]
    pub size: Option<[u32; 2]>,
    /// A RAW file has its high bytes first
    #[arg(long)]
    pub big_endian: bool,
    /// The unit of a height file's map coordinates, if it is guessed wrongly
    #[arg(long, value_name = "UNIT", ignore_case = true)]
    pub map_unit: Option<Unit>,
    /// The metres between a height file's samples, in place of what it says
    #[arg(long, value_name = "METRES[,METRES]", value_parser = spacing)]
    pub spacing: Option<[f32; 2]>,
}

#[derive(clap::ValueEnum, Clone, Copy)]
pub enum Encoding {
    #[value(alias = "gray")]
    Grey,
    Terrarium,
    Mapbox,
}

#[derive(clap::ValueEnum, Clone, Copy)]
pub enum Unit {
    #[value(alias = "meters")]
    Metres,
    Feet,
    Degrees,
    #[value(name = "webmercator")]
    WebMercator,
}

/// The result's `metres_per_value` and `has_spacing` say whether heights and spacing are real.
pub fn load(path: &Path, options: &Options) -> Result<HeightFile> {
    let mut settings = HeightFileOptions::default();
    if let Some(encoding) = options.encoding {
        settings = settings.with_encoding(match encoding {
            Encoding::Grey => HeightEncoding::Grey,
            Encoding::Terrarium => HeightEncoding::Terrarium,
            Encoding::Mapbox => HeightEncoding::Mapbox,
        });
    }
    if let Some(size) = options.size {
        settings = settings.with_size(size);
    }
    if options.big_endian {
        settings = settings.with_byte_order(ByteOrder::Big);
    }
    if let Some(unit) = options.map_unit {
        settings = settings.with_map_unit(match unit {
            Unit::Metres => MapUnit::Metres,
            Unit::Feet => MapUnit::Feet,
            Unit::Degrees => MapUnit::Degrees,
            Unit::WebMercator => MapUnit::WebMercator,
        });
    }
    if let Some(spacing) = options.spacing {
        settings = settings.with_spacing(spacing);
    }
    let bytes = files::read(path)?;
    let fetch = |sidecar: &str| files::read_beside(path, sidecar);
    HeightFile::from_bytes_with_sidecars(&path.to_string_lossy(), &bytes, settings, fetch)
        .map_err(|error| match error {
            HeightFileError::NeedsOption { option, reason, .. } => {
                anyhow!("{reason}; set --{}", option.replace('_', "-"))
            }
            other => other.into(),
        })
        .with_context(|| path.display().to_string())
}

fn size(text: &str) -> Result<[u32; 2], String> {
    super::pair(&text.replace('x', ","))
}

fn spacing(text: &str) -> Result<[f32; 2], String> {
    text.trim()
        .parse()
        .map(|both| [both; 2])
        .or_else(|_| super::pair(text))
}
