//! A level given as triangles.

mod column;
mod shells;
mod surface;
mod triangle;

pub use surface::MeshSurface;
