//! Why a height file was refused.

use alloc::string::{String, ToString};

use crate::error::GroundError;

/// Why a height file could not be read or written.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum HeightFileError {
    /// The name does not end like a height file's.
    #[error("{name} does not end in png, asc, hgt, r16, r32, raw, tif or tiff")]
    #[non_exhaustive]
    UnknownEnding {
        /// The file's name.
        name: String,
    },
    /// The file is damaged, or is of a variety that is not supported.
    #[error("cannot use this {format} file: {reason}")]
    #[non_exhaustive]
    Unusable {
        /// The format's name.
        format: &'static str,
        /// What is wrong.
        reason: String,
    },
    /// A line of a text file is wrong.
    #[error("line {line}: {reason}")]
    #[non_exhaustive]
    Line {
        /// The line, from 1.
        line: usize,
        /// What is wrong.
        reason: String,
    },
    /// The file cannot tell something that the options must.
    #[error("{reason}; set the option `{option}`")]
    #[non_exhaustive]
    NeedsOption {
        /// The getter of [`HeightFileOptions`](crate::HeightFileOptions) that has no value.
        option: &'static str,
        /// What is unclear.
        reason: String,
    },
    /// A file on disk cannot be read, or a sidecar cannot be understood.
    #[error("cannot read {name}: {reason}")]
    #[non_exhaustive]
    Unreadable {
        /// That file's name.
        name: String,
        /// What is wrong.
        reason: String,
    },
    /// The size, the spacing or the number of heights is wrong.
    #[error(transparent)]
    Field(#[from] GroundError),
}

pub(super) fn unusable(format: &'static str, reason: impl ToString) -> HeightFileError {
    HeightFileError::Unusable {
        format,
        reason: reason.to_string(),
    }
}

pub(super) fn needs(option: &'static str, reason: impl ToString) -> HeightFileError {
    HeightFileError::NeedsOption {
        option,
        reason: reason.to_string(),
    }
}
