//! What a mesh file cannot tell by itself.

use glam::{DVec3, Vec3};

/// The axis that points up in a mesh file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum UpAxis {
    /// As in this crate, in glTF and in most OBJ files.
    #[default]
    Y,
    /// As in CAD and survey tools. The file's `(x, y, z)` becomes `(x, z, -y)`, which is a turn
    /// and no mirror image.
    Z,
}

/// How a mesh file's coordinates become metres with Y up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MeshFileOptions {
    scale: f32,
    up_axis: UpAxis,
}

impl Default for MeshFileOptions {
    /// The file is in metres, with Y up.
    fn default() -> Self {
        Self {
            scale: 1.0,
            up_axis: UpAxis::Y,
        }
    }
}

impl MeshFileOptions {
    /// Sets the metres in one of the file's units, such as 0.01 for centimetres: 10⁻⁶ to 10⁹.
    #[must_use]
    pub fn with_scale(self, scale: f32) -> Self {
        Self { scale, ..self }
    }

    /// Sets the axis that points up in the file.
    #[must_use]
    pub fn with_up_axis(self, up_axis: UpAxis) -> Self {
        Self { up_axis, ..self }
    }

    /// The metres in one of the file's units.
    pub fn scale(&self) -> f32 {
        self.scale
    }

    /// The axis that points up in the file.
    pub fn up_axis(&self) -> UpAxis {
        self.up_axis
    }

    /// Where a point of the file is in the world.
    pub(super) fn place(&self, point: DVec3) -> Vec3 {
        let upright = match self.up_axis {
            UpAxis::Y => point,
            UpAxis::Z => DVec3::new(point.x, point.z, -point.y),
        };
        // Adding zero leaves one sign of zero, on which `min` and `max` agree everywhere.
        (upright * f64::from(self.scale)).as_vec3() + 0.0
    }
}
