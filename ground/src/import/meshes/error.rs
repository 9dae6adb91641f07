//! Why a mesh file was refused.

use alloc::string::{String, ToString};

use crate::check;
use crate::error::GroundError;

/// Why a mesh file could not be read.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum MeshFileError {
    /// The name does not end like a mesh file's.
    #[error("{name} does not end in obj, gltf or glb")]
    #[non_exhaustive]
    UnknownEnding {
        /// The file's name.
        name: String,
    },
    /// The file cannot be read from disk.
    #[error("cannot read {name}: {reason}")]
    #[non_exhaustive]
    Unreadable {
        /// The file's name.
        name: String,
        /// What is wrong.
        reason: String,
    },
    /// The file is damaged or empty, or is of a variety that is not supported.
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
    /// The scale, a coordinate or the number of triangles is out of its range.
    #[error(transparent)]
    Mesh(#[from] GroundError),
}

pub(super) fn unusable(format: &'static str, reason: impl ToString) -> MeshFileError {
    MeshFileError::Unusable {
        format,
        reason: reason.to_string(),
    }
}

pub(super) fn bad_gltf(reason: impl ToString) -> MeshFileError {
    unusable("glTF", reason)
}

pub(super) fn check_triangles(count: u64) -> check::Checked {
    check::count(
        "the number of triangles",
        count,
        0..=check::MAX_PARTS as u64,
    )
}
