//! Reads any mesh file.

use alloc::string::ToString;
use alloc::vec::Vec;
use std::path::{Component, Path};
use std::{fs, io};

use glam::Vec3;

use super::error::{MeshFileError, unusable};
use super::options::MeshFileOptions;
use super::{obj, scene};
use crate::bounds::Bounds;
use crate::check;
use crate::triangles::MeshSurface;

/// A level from an OBJ or glTF file, in metres with Y up.
///
/// ```
/// use underfoot_ground::{GroundSurface, MeshFile, MeshFileOptions, UpAxis};
///
/// let text = "v 0 0 50\nv 400 0 50\nv 400 300 50\nv 0 300 50\nf 1 2 3 4\n";
/// let options = MeshFileOptions::default().with_scale(0.01).with_up_axis(UpAxis::Z);
/// let level = MeshFile::from_bytes("deck.obj", text.as_bytes(), options, |name| {
///     std::fs::read(std::path::Path::new("levels").join(name))
/// })?;
/// assert_eq!(level.bounds.max.x, 4.0);
/// assert_eq!(level.surface.highest(1.0, -1.0).map(|hit| hit.y), Some(0.5));
/// # Ok::<(), underfoot_ground::MeshFileError>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct MeshFile {
    /// The level as ground.
    pub surface: MeshSurface,
    /// The triangles that have an area, in the file's order, counter-clockwise from outside.
    /// There is at least one.
    pub triangles: Vec<[Vec3; 3]>,
    /// The box round them.
    pub bounds: Bounds,
}

impl MeshFile {
    /// The endings that [`from_bytes`](Self::from_bytes) knows, in lower case.
    pub const EXTENSIONS: &[&str] = &["obj", "gltf", "glb"];

    /// Reads a file from disk, with the glTF buffers that it names in its own folder or below.
    ///
    /// # Errors
    /// If it cannot be read, if it names a buffer by an absolute path or one with `..`, or as
    /// [`from_bytes`](Self::from_bytes).
    pub fn open(path: impl AsRef<Path>, options: MeshFileOptions) -> Result<Self, MeshFileError> {
        let (path, name) = (path.as_ref(), path.as_ref().to_string_lossy());
        let bytes = fs::read(path).map_err(|error| MeshFileError::Unreadable {
            name: name.to_string(),
            reason: error.to_string(),
        })?;
        Self::from_bytes(&name, &bytes, options, |buffer| {
            let mut parts = Path::new(buffer).components();
            if parts.all(|part| matches!(part, Component::Normal(_) | Component::CurDir)) {
                fs::read(path.with_file_name(buffer))
            } else {
                Err(io::Error::other("it is outside the level's folder"))
            }
        })
    }

    /// Reads a file's contents. The ending of `name` picks the format.
    ///
    /// `fetch` is asked, once, for each glTF buffer that holds geometry and lies in another file.
    /// It gets the path that the file gives, without its percent escapes, so a game that loads its
    /// players' levels should keep it within one folder. Materials and textures are never asked for.
    ///
    /// # Errors
    /// If the file is damaged, too large or unsupported, has no triangles, or `fetch` fails.
    pub fn from_bytes(
        name: &str,
        bytes: &[u8],
        options: MeshFileOptions,
        mut fetch: impl FnMut(&str) -> io::Result<Vec<u8>>,
    ) -> Result<Self, MeshFileError> {
        check::lengths("the scale", &[options.scale()])?;
        let ending = name.rsplit('.').next().unwrap_or_default();
        let (format, mut triangles) = match ending.to_ascii_lowercase().as_str() {
            "obj" => ("OBJ", obj::read(bytes, options)?),
            "gltf" | "glb" => ("glTF", scene::read(bytes, options, &mut fetch)?),
            _ => return Err(MeshFileError::UnknownEnding { name: name.into() }),
        };
        for (index, triangle) in triangles.iter().enumerate() {
            check::coordinates(
                "a coordinate",
                triangle.map(<[f32; 3]>::from).as_flattened(),
            )
            .map_err(|error| error.in_item("triangle", index))?;
        }
        triangles.retain(has_area);
        if triangles.is_empty() {
            return Err(unusable(format, "it has no triangles"));
        }
        let corners = triangles.as_flattened();
        let indices: Vec<u32> = (0..corners.len() as u32).collect();
        Ok(Self {
            surface: MeshSurface::new(corners.iter().copied(), &indices)?,
            bounds: Bounds::around(corners.iter().copied()),
            triangles,
        })
    }
}

fn has_area(triangle: &[Vec3; 3]) -> bool {
    let [a, b, c] = triangle.map(|corner| corner.as_dvec3());
    (b - a).cross(c - a).length_squared() > 0.0
}
