//! Pads, ramps, trenches and banks, as values.

use alloc::string::String;
use alloc::vec::Vec;

use glam::{DVec2, Vec2, Vec3};

use crate::accessors::accessors;
use crate::check::{check, check_count};
use crate::error::TerrainError;
use crate::field::grid::MAX_COORDINATE;

/// The most corners of an outline or points of a line.
pub(crate) const MAX_POINTS: usize = 1024;

/// A plane to level ground to. An `f32` is the level one at that height.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GradePlane {
    pub(crate) point: Vec3,
    pub(crate) gradient: Vec2,
}

impl GradePlane {
    /// Through `point`, rising by `gradient` for each metre along (x, z). Each part of that is from
    /// -10 to 10.
    #[must_use]
    pub fn new(point: impl Into<Vec3>, gradient: impl Into<Vec2>) -> Self {
        Self {
            point: point.into(),
            gradient: gradient.into(),
        }
    }

    /// Through two points, one not above the other, and level across the line between them.
    #[must_use]
    pub fn ramp(from: impl Into<Vec3>, to: impl Into<Vec3>) -> Self {
        let (from, to) = (from.into(), to.into());
        let run = Vec2::new(to.x - from.x, to.z - from.z);
        Self::new(from, run * ((to.y - from.y) / run.length_squared()))
    }

    pub(crate) fn height_at(&self, place: DVec2) -> f64 {
        let point = self.point.as_dvec3();
        point.y
            + self
                .gradient
                .as_dvec2()
                .dot(place - DVec2::new(point.x, point.z))
    }
}

impl From<f32> for GradePlane {
    fn from(height: f32) -> Self {
        Self::new([0.0, height, 0.0], Vec2::ZERO)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Form {
    Rect {
        min: Vec2,
        max: Vec2,
        plane: GradePlane,
    },
    Polygon {
        points: Vec<Vec2>,
        plane: GradePlane,
    },
    Trench {
        points: Vec<Vec2>,
        width: f32,
        depth: f32,
    },
    Bank {
        points: Vec<Vec2>,
        width: f32,
        height: f32,
    },
}

/// An area to level, a trench to cut or a bank to raise, for [`Terrain::grade`](crate::Terrain::grade).
///
/// Points are (x, z) in metres, within 100 km of the origin along each axis.
///
/// ```
/// use underfoot_terrain::{Grading, Terrain, TerrainLayout};
///
/// let mut terrain = Terrain::builder([0.0, 0.0], [40.0, 40.0])
///     .layout(TerrainLayout::new("dirt"))
///     .base_fn(|x, _| 0.1 * x)
///     .build()?;
/// let pad = Grading::rect([10.0, 10.0], [20.0, 20.0], 1.5);
/// let price = terrain.preview_grading(&pad)?;
/// assert_eq!(terrain.grade(&pad)?, price);
/// assert!(terrain.height_at(11.0, 11.0).is_some_and(|y| (y - 1.5).abs() < 1e-5));
///
/// let trench = Grading::trench([[5.0, 30.0], [15.0, 34.0], [25.0, 30.0]], 1.0, 1.5);
/// terrain.grade(&trench.with_side_slope(1.4).with_revetted(true))?;
/// # Ok::<(), underfoot_terrain::TerrainError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(
        into = "super::wire::SavedGrading",
        try_from = "super::wire::SavedGrading"
    )
)]
pub struct Grading {
    pub(crate) form: Form,
    side_slope: f32,
    apron_width: f32,
    material: String,
    cuts_rigid: bool,
    revetted: bool,
}

impl Grading {
    /// The most vertices that one grading may reach, with its sides or its widest apron.
    pub const MAX_VERTICES: u32 = 16_000_000;

    /// Levels every cell that the rectangle from `min` to `max` reaches.
    #[must_use]
    pub fn rect(min: impl Into<Vec2>, max: impl Into<Vec2>, plane: impl Into<GradePlane>) -> Self {
        Self::new(Form::Rect {
            min: min.into(),
            max: max.into(),
            plane: plane.into(),
        })
    }

    /// Levels a polygon of 3 to 1,024 corners, filled by the even-odd rule, and a margin of one
    /// cell's diagonal, so that all of it is on the plane.
    #[must_use]
    pub fn polygon(
        points: impl IntoIterator<Item = impl Into<Vec2>>,
        plane: impl Into<GradePlane>,
    ) -> Self {
        Self::new(Form::Polygon {
            points: points.into_iter().map(Into::into).collect(),
            plane: plane.into(),
        })
    }

    /// Lowers the ground as it now lies by `depth`, up to 50 m, along a line of 1 to 1,024 points.
    /// The floor is `width` wide, up to 1,000 m, and acts as at least a cell's diagonal.
    #[must_use]
    pub fn trench(
        points: impl IntoIterator<Item = impl Into<Vec2>>,
        width: f32,
        depth: f32,
    ) -> Self {
        Self::new(Form::Trench {
            points: points.into_iter().map(Into::into).collect(),
            width,
            depth,
        })
    }

    /// Like [`trench`](Self::trench), but raises the ground by `height` under a crest of `width`.
    #[must_use]
    pub fn bank(
        points: impl IntoIterator<Item = impl Into<Vec2>>,
        width: f32,
        height: f32,
    ) -> Self {
        Self::new(Form::Bank {
            points: points.into_iter().map(Into::into).collect(),
            width,
            height,
        })
    }

    accessors! {
        /// The slope of an apron or of the sides of a trench or bank, from 0.05 to 1.55 radians.
        /// The default is 30°, which every default material holds.
        side_slope, with_side_slope: f32;
        /// How far an apron may run before it ends in a step, from 0 to 1,000 m. The default is 16.
        /// A trench or a bank ignores it.
        apron_width, with_apron_width: f32;
        /// Whether cutting goes through rigid material. By default it stops there.
        cuts_rigid, with_cuts_rigid: bool;
        /// Whether walls that are steeper than their repose are held up, until a blow or more
        /// earthworks break them. By default they slide.
        revetted, with_revetted: bool;
    }

    /// The id of the soft material that it fills with. The default is `soil`.
    #[must_use]
    pub fn material(&self) -> &str {
        &self.material
    }

    /// Sets [`material`](Self::material).
    #[must_use]
    pub fn with_material(self, material: impl Into<String>) -> Self {
        Self {
            material: material.into(),
            ..self
        }
    }

    fn new(form: Form) -> Self {
        Self {
            form,
            side_slope: core::f32::consts::FRAC_PI_6,
            apron_width: 16.0,
            material: "soil".into(),
            cuts_rigid: false,
            revetted: false,
        }
    }

    pub(crate) fn check(&self) -> Result<(), TerrainError> {
        let world = || -MAX_COORDINATE..=MAX_COORDINATE;
        let in_world =
            |place: &Vec2| check("x", place.x, world()).and(check("z", place.y, world()));
        let check_points = |points: &[Vec2], least: u32| {
            check_count("number of points", points.len(), least..=MAX_POINTS as u32)?;
            points.iter().try_for_each(in_world)
        };
        let check_plane = |plane: &GradePlane| {
            in_world(&Vec2::new(plane.point.x, plane.point.z))?;
            check("height", plane.point.y, world())?;
            check("gradient along x", plane.gradient.x, -10.0..=10.0)?;
            check("gradient along z", plane.gradient.y, -10.0..=10.0)
        };
        check("side slope", self.side_slope, 0.05..=1.55)?;
        check("apron width", self.apron_width, 0.0..=1000.0)?;
        match &self.form {
            Form::Rect { min, max, plane } => {
                in_world(min)?;
                check("max x", max.x, min.x..=MAX_COORDINATE)?;
                check("max z", max.y, min.y..=MAX_COORDINATE)?;
                check_plane(plane)
            }
            Form::Polygon { points, plane } => check_points(points, 3).and(check_plane(plane)),
            Form::Trench {
                points,
                width,
                depth,
            } => {
                check_points(points, 1)?;
                check("width", *width, 0.0..=1000.0).and(check("depth", *depth, 0.0..=50.0))
            }
            Form::Bank {
                points,
                width,
                height,
            } => {
                check_points(points, 1)?;
                check("width", *width, 0.0..=1000.0).and(check("height", *height, 0.0..=50.0))
            }
        }
    }
}
