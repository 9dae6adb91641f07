//! Earthworks through serde. Bytes hold these fields in this order, so it may not change.

use alloc::string::String;
use alloc::vec::Vec;

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::grading::{Form, GradePlane, Grading};
use super::volume::Earthwork;
use crate::error::TerrainError;

#[derive(Serialize, Deserialize)]
#[serde(rename = "Earthwork", deny_unknown_fields)]
pub(crate) struct SavedEarthwork {
    place: [f32; 2],
    volume: f32,
    radius: f32,
    cuts_rigid: bool,
}

impl From<Earthwork> for SavedEarthwork {
    fn from(it: Earthwork) -> Self {
        Self {
            place: it.place().into(),
            volume: it.volume(),
            radius: it.radius(),
            cuts_rigid: it.cuts_rigid(),
        }
    }
}

impl TryFrom<SavedEarthwork> for Earthwork {
    type Error = TerrainError;

    fn try_from(saved: SavedEarthwork) -> Result<Self, TerrainError> {
        let value = Self::new(saved.place[0], saved.place[1], saved.volume)
            .with_radius(saved.radius)
            .with_cuts_rigid(saved.cuts_rigid);
        value.check().map(|()| value)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Grading", deny_unknown_fields)]
pub(crate) struct SavedGrading {
    form: SavedForm,
    side_slope: f32,
    apron_width: f32,
    material: String,
    cuts_rigid: bool,
    revetted: bool,
}

impl From<Grading> for SavedGrading {
    fn from(it: Grading) -> Self {
        Self {
            form: SavedForm::new(&it.form),
            side_slope: it.side_slope(),
            apron_width: it.apron_width(),
            material: it.material().into(),
            cuts_rigid: it.cuts_rigid(),
            revetted: it.revetted(),
        }
    }
}

impl TryFrom<SavedGrading> for Grading {
    type Error = TerrainError;

    fn try_from(saved: SavedGrading) -> Result<Self, TerrainError> {
        let value = saved
            .form
            .into_grading()
            .with_side_slope(saved.side_slope)
            .with_apron_width(saved.apron_width)
            .with_material(saved.material)
            .with_cuts_rigid(saved.cuts_rigid)
            .with_revetted(saved.revetted);
        value.check().map(|()| value)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Form", rename_all = "snake_case", deny_unknown_fields)]
enum SavedForm {
    Rect {
        min: [f32; 2],
        max: [f32; 2],
        through: [f32; 3],
        gradient: [f32; 2],
    },
    Polygon {
        points: Vec<[f32; 2]>,
        through: [f32; 3],
        gradient: [f32; 2],
    },
    Trench {
        points: Vec<[f32; 2]>,
        width: f32,
        depth: f32,
    },
    Bank {
        points: Vec<[f32; 2]>,
        width: f32,
        height: f32,
    },
}

impl SavedForm {
    fn new(form: &Form) -> Self {
        let plain = |points: &[Vec2]| points.iter().map(Vec2::to_array).collect();
        match *form {
            Form::Rect { min, max, plane } => Self::Rect {
                min: min.into(),
                max: max.into(),
                through: plane.point.into(),
                gradient: plane.gradient.into(),
            },
            Form::Polygon { ref points, plane } => Self::Polygon {
                points: plain(points),
                through: plane.point.into(),
                gradient: plane.gradient.into(),
            },
            Form::Trench {
                ref points,
                width,
                depth,
            } => Self::Trench {
                points: plain(points),
                width,
                depth,
            },
            Form::Bank {
                ref points,
                width,
                height,
            } => Self::Bank {
                points: plain(points),
                width,
                height,
            },
        }
    }

    fn into_grading(self) -> Grading {
        match self {
            Self::Rect {
                min,
                max,
                through,
                gradient,
            } => Grading::rect(min, max, GradePlane::new(through, gradient)),
            Self::Polygon {
                points,
                through,
                gradient,
            } => Grading::polygon(points, GradePlane::new(through, gradient)),
            Self::Trench {
                points,
                width,
                depth,
            } => Grading::trench(points, width, depth),
            Self::Bank {
                points,
                width,
                height,
            } => Grading::bank(points, width, height),
        }
    }
}
