//! Level meshes.

mod accessor;
mod document;
mod error;
mod file;
mod obj;
mod options;
mod scene;

pub use error::MeshFileError;
pub use file::MeshFile;
pub use options::{MeshFileOptions, UpAxis};
