//! Why a file was refused.

use alloc::string::String;
use core::fmt;

use crate::error::TileMapError;

/// One of the three parts of the text format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TextPart {
    /// The grid and its legend.
    Ground,
    /// The list of statics.
    Statics,
    /// The elevation sidecar.
    Elevation,
}

impl fmt::Display for TextPart {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Ground => "ground",
            Self::Statics => "statics",
            Self::Elevation => "elevation",
        })
    }
}

/// Why a map could not be read or written. No map has changed.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum MapFileError {
    /// A line of text is wrong.
    #[error("{part} line {line}: {reason}: `{text}`")]
    #[non_exhaustive]
    Line {
        /// The part that holds the line.
        part: TextPart,
        /// Its number, from 1.
        line: usize,
        /// Its text, cut short if it is very long.
        text: String,
        /// What is wrong with it.
        reason: String,
    },
    /// A sidecar gives one cell two heights.
    #[error(
        "elevation line {line}: `{text}` gives the cell another height than line {first_line}: `{first_text}`"
    )]
    #[non_exhaustive]
    TwoHeights {
        /// The number of the later line, from 1.
        line: usize,
        /// Its text.
        text: String,
        /// The number of the earlier line.
        first_line: usize,
        /// Its text.
        first_text: String,
    },
    /// The bytes do not start like a binary tile map.
    #[error("not a binary tile map: it does not start with UFTM")]
    NotATileMap,
    /// The bytes do not start like a delta.
    #[error("not a delta of a tile map: it does not start with UFTE")]
    NotADelta,
    /// A delta was made for a map with other contents. This one needs a whole save.
    #[error("the delta is for another map, or for another state of this one")]
    ForeignDelta,
    /// The binary format's version is one that this release does not know.
    #[error("the map has format version {version}, which this release cannot read")]
    #[non_exhaustive]
    UnknownVersion {
        /// The version in the file.
        version: u16,
    },
    /// A binary map or a delta is cut short or damaged.
    #[error("the map is damaged: {reason}")]
    #[non_exhaustive]
    Damaged {
        /// What gave it away.
        reason: &'static str,
    },
    /// A Tiled map is malformed or too large, or lacks a layer that the caller named.
    #[error("{reason}")]
    #[non_exhaustive]
    Tiled {
        /// What is wrong, and where.
        reason: String,
    },
    /// An external tileset could not be fetched or understood.
    #[error("tileset {path}: {reason}")]
    #[non_exhaustive]
    Tileset {
        /// Its path, as the map gives it.
        path: String,
        /// What is wrong.
        reason: String,
    },
    /// One of Ultima Online's files is missing, truncated or damaged, or fits no map.
    #[error("{file}: {reason}")]
    #[non_exhaustive]
    Uo {
        /// Its name.
        file: String,
        /// What is wrong.
        reason: String,
    },
    /// A Tiled map is hexagonal.
    #[error("hexagonal maps are not supported")]
    Hexagonal,
    /// The format cannot be written.
    #[error("the format is read-only")]
    ReadOnly,
    /// The file describes something that a map cannot hold.
    #[error(transparent)]
    Invalid(#[from] TileMapError),
}

/// Text from a file, made fit for a one-line message.
pub(super) fn excerpt(text: &str) -> String {
    let mut letters = text.trim().chars();
    let printable = |letter: char| {
        if letter.is_control() && letter != '\t' {
            '?'
        } else {
            letter
        }
    };
    let mut short: String = letters.by_ref().take(120).map(printable).collect();
    if letters.next().is_some() {
        short.push_str("...");
    }
    short
}
