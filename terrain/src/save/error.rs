//! What can be wrong with a save.

use alloc::string::String;

use crate::error::TerrainError;

/// Why a save, a snapshot or a delta was refused. The terrain is as it was.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum TerrainLoadError {
    /// The bytes do not start as this kind of data does.
    #[error("not a terrain {expected}")]
    #[non_exhaustive]
    WrongMagic {
        /// "save" or "delta".
        expected: &'static str,
    },
    /// It is in a format that this release does not know.
    #[error("terrain format {version} is unknown; this release reads formats 1 and 2")]
    #[non_exhaustive]
    UnknownVersion {
        /// The format that it states.
        version: u16,
    },
    /// It has been damaged or cut short.
    #[error("the checksum is wrong: the data is damaged or cut short")]
    Checksum,
    /// It holds something that no terrain could have written.
    #[error("malformed terrain data: bad {part}")]
    #[non_exhaustive]
    Malformed {
        /// Where the fault is.
        part: &'static str,
    },
    /// It uses something that means another thing in this terrain, or is missing from it.
    #[error("saved from a different terrain: the {setting}{} must be the same", quoted(id.as_deref()))]
    #[non_exhaustive]
    Mismatch {
        /// "bounds", "cell size", "base", "gravity", "fire reach", "material" or "profile"; or
        /// "catalogue" for data of format 1, which does not name what it uses.
        setting: &'static str,
        /// The id of the material or profile.
        id: Option<String>,
    },
    /// Its layout is not valid.
    #[error("bad layout: {0}")]
    Layout(TerrainError),
    /// It would fill more memory than [`load_limit`](crate::TerrainBuilder::load_limit) allows.
    #[error("it needs {needed} bytes, but the load limit is {limit}")]
    #[non_exhaustive]
    TooLarge {
        /// The bytes that it needs.
        needed: u64,
        /// The limit.
        limit: u64,
    },
    /// A delta starts from ground that this terrain does not have.
    #[error("the delta starts from other ground than this terrain has")]
    Diverged,
}

pub(crate) fn require(holds: bool, part: &'static str) -> Result<(), TerrainLoadError> {
    if holds {
        Ok(())
    } else {
        Err(TerrainLoadError::Malformed { part })
    }
}

fn quoted(id: Option<&str>) -> String {
    id.map_or_else(String::new, |id| alloc::format!(" {id:?}"))
}
