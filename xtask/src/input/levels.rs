//! Loads level meshes, and bakes their floors.

use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use underfoot::glam::{DVec3, Vec3Swizzles};
use underfoot::ground::{MeshFile, MeshFileOptions, UpAxis};
use underfoot::nav::FiniteSpace;
use underfoot::prelude::*;

use super::trips::Trips;
use crate::{files, progress};

pub const EXTENSIONS: &[&str] = MeshFile::EXTENSIONS;

/// In metres. With it, the default walker finds an ordinary door.
const CELL_SIZE: f32 = 0.2;

/// How a level is read, and who walks it.
#[derive(clap::Args, Default)]
#[group(id = "level-options")]
pub struct Options {
    /// Level: the metres in one of the file's units [default: 1]
    #[arg(long, value_name = "METRES", allow_negative_numbers = true)]
    scale: Option<f32>,
    /// Level: the axis that points up in the file [default: y]
    #[arg(long, value_name = "AXIS", ignore_case = true)]
    up: Option<Up>,
    /// Level: the side of a cell [default: 0.2]
    #[arg(
        long,
        alias = "cell",
        value_name = "METRES",
        allow_negative_numbers = true
    )]
    cell_size: Option<f32>,
    /// Level: the walker's radius [default: 0.3]
    #[arg(long, value_name = "METRES", allow_negative_numbers = true)]
    radius: Option<f32>,
    /// Level: the walker's height [default: 1.8]
    #[arg(long, value_name = "METRES", allow_negative_numbers = true)]
    height: Option<f32>,
    /// The highest step up or down: metres in a level [default: 0.4], Z on a tile map [default: 4]
    #[arg(long, value_name = "HEIGHT", allow_negative_numbers = true)]
    pub max_step: Option<f32>,
    /// Level: the deepest drop, which goes one way [default: 1]
    #[arg(long, value_name = "METRES", allow_negative_numbers = true)]
    max_drop: Option<f32>,
    /// Level or height file: the steepest ground that is walked [default: 45]
    #[arg(long, value_name = "DEGREES", value_parser = clap::value_parser!(u8).range(0..=90))]
    pub max_slope: Option<u8>,
}

#[derive(clap::ValueEnum, Clone, Copy)]
enum Up {
    Y,
    Z,
}

/// A mesh and its floors, of which there is at least one.
pub struct Level {
    pub mesh: MeshFile,
    pub floors: FloorGrid,
    pub floor_count: usize,
}

/// What the options leave open is taken from `trips`, if there are any.
pub fn load(path: &Path, options: &Options, trips: Option<&Trips>) -> Result<Level> {
    let up_axis = match options.up {
        None | Some(Up::Y) => UpAxis::Y,
        Some(Up::Z) => UpAxis::Z,
    };
    let settings = MeshFileOptions::default()
        .with_scale(options.scale.unwrap_or(1.0))
        .with_up_axis(up_axis);
    let fetch = |buffer: &str| files::read_beside(path, buffer);
    let walker = options.walker(trips.map_or_else(Walker::default, |trips| trips.walker));
    let cell_size = options.cell_size.or(trips.map(|trips| trips.cell_size));
    MeshFile::from_bytes(
        &path.to_string_lossy(),
        &files::read(path)?,
        settings,
        fetch,
    )
    .map_err(anyhow::Error::from)
    .and_then(|mesh| bake(mesh, walker, cell_size.unwrap_or(CELL_SIZE), up_axis))
    .with_context(|| path.display().to_string())
}

impl Options {
    fn walker(&self, base: Walker) -> Walker {
        let slope = self.max_slope.map(|slope| f32::from(slope).to_radians());
        base.with_radius(self.radius.unwrap_or(base.radius()))
            .with_height(self.height.unwrap_or(base.height()))
            .with_max_step(self.max_step.unwrap_or(base.max_step()))
            .with_max_drop(self.max_drop.unwrap_or(base.max_drop()))
            .with_max_slope(slope.unwrap_or(base.max_slope()))
    }
}

fn bake(mesh: MeshFile, walker: Walker, cell_size: f32, up_axis: UpAxis) -> Result<Level> {
    ensure!(
        cell_size > 0.0 && cell_size.is_finite(),
        "--cell-size is {cell_size}, but must be above 0"
    );
    let (min, max) = (mesh.bounds.min.xz(), mesh.bounds.max.xz());
    let bar = progress::tiles("baking the floors");
    // With an empty cell all round, the walker keeps away from the level's edge.
    let floors = FloorGrid::builder(min - cell_size, max + cell_size)
        .cell_size(cell_size)
        .walker(walker)
        .bake_with_progress(&mesh.surface.as_floors(), bar)
        .map_err(|error| {
            let size = max - min;
            anyhow!(
                "cannot bake {} x {} m (see --scale) in cells of {cell_size} m (see --cell-size): {error}",
                size.x,
                size.y
            )
        })?;
    let mut floor_count = 0;
    floors.nodes(|_| floor_count += 1);
    ensure!(
        floor_count > 0,
        "it has no floor: {}",
        why_no_floor(&mesh, walker, up_axis)
    );
    Ok(Level {
        mesh,
        floors,
        floor_count,
    })
}

/// Goes by how much of the mesh would be floor if another direction were up.
fn why_no_floor(mesh: &MeshFile, walker: Walker, up_axis: UpAxis) -> String {
    let level = f64::from(libm::cosf(walker.max_slope()));
    let area_facing = |up: DVec3| -> f64 {
        let normals = mesh.triangles.iter().map(|triangle| {
            let [a, b, c] = triangle.map(|corner| corner.as_dvec3());
            (b - a).cross(c - a)
        });
        let floors = normals.filter(|normal| normal.dot(up) >= level * normal.length());
        floors.map(DVec3::length).sum()
    };
    let (other, other_up) = match up_axis {
        UpAxis::Y => ("z", DVec3::Z),
        _ => ("y", DVec3::NEG_Z),
    };
    let [up, down, sideways] = [DVec3::Y, DVec3::NEG_Y, other_up].map(area_facing);
    let size = mesh.bounds.max - mesh.bounds.min;
    if sideways > up && sideways >= down {
        format!("its up axis seems to be {other}; set --up {other}")
    } else if up == 0.0 && down > 0.0 {
        "its level faces all look down; wind them counter-clockwise from above".to_owned()
    } else if up == 0.0 {
        "every face is steeper than --max-slope; check its up axis (--up)".to_owned()
    } else {
        format!(
            "a walker {} m wide and {} m tall has no room in its {} x {} x {} m; check --scale and its up axis (--up)",
            2.0 * walker.radius(),
            walker.height(),
            size.x,
            size.y,
            size.z
        )
    }
}
