//! What can be wrong with a setting or an edit.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;

/// Why a terrain, a catalogue entry or an edit was refused. Nothing has changed.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum TerrainError {
    /// A number or a count is NaN or outside its range.
    #[error("{field} is {value:?}, but must be {}", in_words(*min, *max))]
    #[non_exhaustive]
    OutOfRange {
        /// Which number.
        field: &'static str,
        /// What it was.
        value: f32,
        /// The least that it may be.
        min: f32,
        /// The most that it may be.
        max: f32,
    },
    /// The catalogue has no material of this id.
    #[error("unknown material {id:?}; the known ones are {known}")]
    #[non_exhaustive]
    UnknownMaterial {
        /// The id asked for.
        id: String,
        /// The catalogue's material ids, separated by commas.
        known: String,
    },
    /// The catalogue has no profile of this id.
    #[error("unknown profile {id:?}; the known ones are {known}")]
    #[non_exhaustive]
    UnknownProfile {
        /// The id asked for.
        id: String,
        /// The catalogue's profile ids, separated by commas.
        known: String,
    },
    /// Only a material with an angle of repose can be heaped.
    #[error("material {id:?} is rigid, so it cannot be heaped")]
    #[non_exhaustive]
    RigidHeap {
        /// The material's id.
        id: String,
    },
    /// A material or a profile has a bad figure.
    #[error("in {id:?}: {cause}")]
    #[non_exhaustive]
    Entry {
        /// The id of the material or profile.
        id: String,
        /// What is wrong with it.
        cause: Box<TerrainError>,
    },
}

impl TerrainError {
    pub(crate) fn within(self, id: &str) -> Self {
        Self::Entry {
            id: id.into(),
            cause: Box::new(self),
        }
    }
}

/// A range whose ends are named only where they are nearer than those of an `f32`.
fn in_words(min: f32, max: f32) -> String {
    match (min, max) {
        (f32::MIN, f32::MAX) => "finite".into(),
        (_, f32::MAX) => format!("finite and at least {min:?}"),
        _ => format!("from {min:?} to {max:?}"),
    }
}
