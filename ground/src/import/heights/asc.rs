//! ESRI ASCII grids.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use glam::{DAffine2, DVec2, UVec2};

use super::error::{HeightFileError, unusable};
use super::metadata::{Band, Metadata, number};
use super::raster::{Raster, VOID};
use crate::check;
use crate::field::{HOLE, sample_count};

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

pub(super) fn read(bytes: &[u8], band: Band) -> Result<Raster, HeightFileError> {
    let text = encoding_rs::UTF_8.decode(bytes).0;
    let separator = if text.contains('\n') { '\n' } else { '\r' };
    let lines = (1..).zip(
        text.split(separator)
            .map(|line| without_comment(line).trim_matches(is_gap)),
    );
    let mut lines = lines.filter(|(_, line)| !line.is_empty()).peekable();
    let mut header = Header::default();
    while let Some((number, line)) = lines.next_if(|(_, line)| header.takes(line)) {
        header.add(line).map_err(|reason| HeightFileError::Line {
            line: number,
            reason,
        })?;
    }
    let size = UVec2::new(header.count("ncols")?, header.count("nrows")?);
    let expected = sample_count(size)?;
    let transform = Some(header.transform(size)?);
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
            if header.is_no_data_word(word) {
                heights.push(HOLE);
                continue;
            }
            let value = parse(word).map_err(|reason| HeightFileError::Line {
                line: number,
                reason,
            })?;
            // Writers print the mark with more digits in one place than in another.
            let is_hole = no_data.iter().any(|&mark| mark as f32 == value as f32);
            heights.push(if is_hole { HOLE } else { band.height(value) });
        }
    }
    check::length(expected, heights.len())?;
    Ok(Raster {
        size,
        heights,
        metadata: Metadata {
            transform,
            ..Metadata::default()
        },
        is_picture: false,
    })
}

#[derive(Default)]
struct Header<'a> {
    numbers: Vec<(&'static str, f64)>,
    /// The no-data value, if it is a word such as `null` or `*`.
    no_data_word: Option<&'a str>,
}

impl<'a> Header<'a> {
    /// Whether a line belongs to the header, and is not the first of the heights.
    fn takes(&self, line: &str) -> bool {
        let first = line
            .split(|letter| is_gap(letter) || letter == ',')
            .next()
            .unwrap_or_default();
        first.starts_with(char::is_alphabetic)
            && number(first).is_none()
            && !self.is_no_data_word(first)
    }

    fn is_no_data_word(&self, word: &str) -> bool {
        self.no_data_word
            .is_some_and(|mark| mark.eq_ignore_ascii_case(word))
    }

    fn add(&mut self, line: &'a str) -> Result<(), String> {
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
        let value = value.trim_matches(ends_key);
        // With a digit in it, it is more likely a mistyped number.
        let is_word = !value.is_empty()
            && !value.contains(|letter: char| letter.is_ascii_digit() || is_gap(letter));
        match parse(value) {
            _ if key == "byteorder" => {}
            Ok(number) => self.numbers.push((key, number)),
            Err(_) if key.starts_with("nodata") && is_word => {
                self.numbers.push((key, f64::NAN));
                self.no_data_word = Some(value);
            }
            Err(reason) => return Err(format!("{key}: {reason}")),
        }
        Ok(())
    }

    fn find(&self, key: &str) -> Option<f64> {
        self.numbers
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

    fn transform(&self, size: UVec2) -> Result<DAffine2, HeightFileError> {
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
        Ok(DAffine2::from_cols(
            cell.with_y(0.0),
            DVec2::new(0.0, -cell.y),
            origin,
        ))
    }
}

/// White space, a spreadsheet's separator and quotes, a byte order mark, or DOS's end of file.
fn is_gap(letter: char) -> bool {
    letter.is_whitespace() || matches!(letter, ';' | '"' | '\u{FEFF}' | '\u{1A}')
}

/// The `#` of Windows' `1.#INF` starts no comment.
fn without_comment(line: &str) -> &str {
    let mut marks = line.match_indices('#').map(|(at, _)| &line[..at]);
    marks.find(|before| !before.ends_with("1.")).unwrap_or(line)
}

fn parse(word: &str) -> Result<f64, String> {
    number(word).ok_or_else(|| format!("{} is not a number", quote(word)))
}

fn quote(word: &str) -> String {
    format!("{:?}", word.chars().take(24).collect::<String>())
}
