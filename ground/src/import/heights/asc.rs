//! ESRI ASCII grids.

use alloc::borrow::Cow;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use glam::{DVec2, UVec2};

use super::error::{HeightFileError, unusable};
use super::placement::MapPlacement;
use super::raster::{Raster, VOID, sample};
use crate::check;
use crate::field::sample_count;

/// What the format means by no data when the header does not say.
const DEFAULT_NO_DATA: f64 = -9999.0;

const KEYS: [&str; 12] = [
    "ncols",
    "nrows",
    "xllcorner",
    "yllcorner",
    "xllcenter",
    "yllcenter",
    "cellsize",
    "dx",
    "dy",
    "nodata_value",
    "nodata",
    "byteorder",
];

pub(super) fn read(bytes: &[u8]) -> Result<Raster, HeightFileError> {
    let text = decode(bytes);
    let separator = if text.contains('\n') { '\n' } else { '\r' };
    let lines = (1..).zip(text.split(separator).map(|line| {
        line.split('#')
            .next()
            .unwrap_or_default()
            .trim_matches(is_gap)
    }));
    let mut lines = lines.filter(|(_, line)| !line.is_empty()).peekable();
    let mut header = Header::default();
    while let Some((number, line)) = lines.next_if(|(_, line)| is_header(line)) {
        header.add(line).map_err(|reason| HeightFileError::Line {
            line: number,
            reason,
        })?;
    }
    let size = UVec2::new(header.count("ncols")?, header.count("nrows")?);
    let expected = sample_count(size)?;
    let placement = header.placement(size)?;
    let no_data = header
        .find("nodata_value")
        .or(header.find("nodata"))
        .map_or([DEFAULT_NO_DATA, VOID], |value| [value; 2]);

    // A comma is a decimal mark, unless some word cannot be read that way.
    let is_list = |word: &str| {
        word.split_once(',').is_some_and(|(_, rest)| {
            rest.is_empty() || rest.contains([',', '.']) || word.contains('.')
        })
    };
    let commas_separate = text.contains(',')
        && lines
            .clone()
            .any(|(_, line)| line.split(is_gap).any(is_list));
    let mut heights = Vec::with_capacity(expected.min(text.len() / 2));
    for (number, line) in lines {
        for word in line
            .split(|letter| is_gap(letter) || commas_separate && letter == ',')
            .filter(|word| !word.is_empty())
        {
            let value = parse(word).map_err(|reason| HeightFileError::Line {
                line: number,
                reason,
            })?;
            // Writers print the mark with more digits in one place than in another.
            heights.push(sample(
                value,
                no_data.iter().any(|&mark| mark as f32 == value as f32),
            ));
        }
    }
    check::length(expected, heights.len())?;
    Ok(Raster {
        size,
        heights,
        placement: Some(placement),
        metres_per_value: Some(1.0),
    })
}

#[derive(Default)]
struct Header(Vec<(&'static str, f64)>);

impl Header {
    fn add(&mut self, line: &str) -> Result<(), String> {
        let ends_key = |letter| is_gap(letter) || matches!(letter, '=' | ':' | ',');
        let (name, value) = line.split_once(ends_key).unwrap_or((line, ""));
        let spelling = name.to_ascii_lowercase().replace("centre", "center");
        let key = KEYS
            .into_iter()
            .find(|&key| key == spelling)
            .ok_or_else(|| format!("{} is not a header key such as ncols", quote(name)))?;
        if self.find(key).is_some() {
            return Err(format!("{key} is given twice"));
        }
        if key != "byteorder" {
            self.0.push((
                key,
                parse(value.trim_matches(ends_key)).map_err(|reason| format!("{key}: {reason}"))?,
            ));
        }
        Ok(())
    }

    fn find(&self, key: &str) -> Option<f64> {
        self.0
            .iter()
            .find(|entry| entry.0 == key)
            .map(|entry| entry.1)
    }

    fn require(&self, key: &str) -> Result<f64, HeightFileError> {
        self.find(key)
            .ok_or_else(|| unusable("ASC", format!("its header has no {key}")))
    }

    fn count(&self, key: &str) -> Result<u32, HeightFileError> {
        let value = self.require(key)?;
        if f64::from(value as u32) != value {
            return Err(unusable(
                "ASC",
                format!("{key} is {value:?}, but must be a whole number from 2 to 65537"),
            ));
        }
        Ok(value as u32)
    }

    fn placement(&self, size: UVec2) -> Result<MapPlacement, HeightFileError> {
        let side = |key| self.find(key).map_or_else(|| self.require("cellsize"), Ok);
        let cell = DVec2::new(side("dx")?, side("dy")?);
        let first = |center, corner, cell: f64| {
            self.find(center)
                .unwrap_or(self.find(corner).unwrap_or(0.0) + cell / 2.0)
        };
        let origin = DVec2::new(
            first("xllcenter", "xllcorner", cell.x),
            first("yllcenter", "yllcorner", cell.y) + cell.y * f64::from(size.y - 1),
        );
        if !(cell.cmpgt(DVec2::ZERO).all() && origin.is_finite()) {
            return Err(unusable(
                "ASC",
                format!("its cellsize {cell} must be above 0, and its corner finite"),
            ));
        }
        Ok(MapPlacement::guess(
            origin,
            cell * DVec2::new(1.0, -1.0),
            size,
        ))
    }
}

fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let wide = |rest: &[u8], unit: fn([u8; 2]) -> u16| {
        let units: Vec<u16> = rest.as_chunks().0.iter().map(|&pair| unit(pair)).collect();
        Cow::Owned(String::from_utf16_lossy(&units))
    };
    match bytes {
        [0xFF, 0xFE, rest @ ..] => wide(rest, u16::from_le_bytes),
        [0xFE, 0xFF, rest @ ..] => wide(rest, u16::from_be_bytes),
        _ => String::from_utf8_lossy(bytes),
    }
}

/// White space, a spreadsheet's separator and quotes, a byte order mark, or DOS's end of file.
fn is_gap(letter: char) -> bool {
    letter.is_whitespace() || matches!(letter, ';' | '"' | '\u{FEFF}' | '\u{1A}')
}

fn is_header(line: &str) -> bool {
    line.starts_with(char::is_alphabetic)
        && line
            .split(|letter| is_gap(letter) || letter == ',')
            .next()
            .is_some_and(|word| parse(word).is_err())
}

fn parse(word: &str) -> Result<f64, String> {
    word.parse()
        .or_else(|_| word.replace(',', ".").replace('\u{2212}', "-").parse())
        .map_err(|_| format!("{} is not a number", quote(word)))
}

fn quote(word: &str) -> String {
    format!("{:?}", word.chars().take(24).collect::<String>())
}
