//! Shots, where they land, and how to aim them.

use glam::{DVec3, Vec3};

use crate::check::{MAX_COORDINATE, is_coordinate};
use crate::surface::Part;

/// A point in flight under gravity, without drag.
///
/// One with a NaN, a negative gravity or duration, or a position, velocity or gravity beyond 10⁹
/// hits nothing.
///
/// ```
/// use underfoot_ground::{GroundSurface, HeightField, Trajectory, launch_angles};
///
/// let plain = HeightField::from_fn([257, 257], [1.0, 1.0], |_, _| 0.0)?;
/// let (gun, target) = ([10.0, 1.0, 10.0], [200.0, 0.0, 90.0]);
/// let angles = launch_angles(gun, target, 60.0, Trajectory::GRAVITY).expect("within reach");
/// let hit = plain.cast_shot(Trajectory::towards(gun, target, 60.0, angles.high)).expect("on the map");
/// assert!(hit.point.distance(target.into()) < 0.01 && hit.time > 11.0);
/// # Ok::<(), underfoot_ground::GroundError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Trajectory {
    origin: Vec3,
    velocity: Vec3,
    gravity: f32,
    duration: f32,
}

/// Where a [`Trajectory`] first meets a surface.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ShotHit {
    /// Seconds since the launch.
    pub time: f32,
    /// The point that was hit.
    pub point: Vec3,
    /// The unit normal on the side that the shot came from.
    pub normal: Vec3,
    /// The place, from 0, of the surface that was hit in the outermost composite or tuple.
    pub member: Option<u32>,
    /// What was hit of that surface.
    pub part: Option<Part>,
}

/// The two elevations that reach a point, in radians above the horizontal.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LaunchAngles {
    /// The direct shot.
    pub low: f32,
    /// The lob. At the limit of reach it equals `low`, as it does without gravity.
    pub high: f32,
}

impl Trajectory {
    /// The default gravity, in m/s².
    pub const GRAVITY: f32 = 9.81;

    /// A shot from `origin`, in metres, at a `velocity` in m/s.
    pub fn new(origin: impl Into<Vec3>, velocity: impl Into<Vec3>) -> Self {
        Self {
            origin: origin.into(),
            velocity: velocity.into(),
            gravity: Self::GRAVITY,
            duration: f32::INFINITY,
        }
    }

    /// A shot on the bearing of `target`, at `speed` m/s and `angle` radians above the horizontal.
    /// A target straight above or below has the bearing +X.
    pub fn towards(
        origin: impl Into<Vec3>,
        target: impl Into<Vec3>,
        speed: f32,
        angle: f32,
    ) -> Self {
        let origin = origin.into();
        let offset = target.into().as_dvec3() - origin.as_dvec3();
        let bearing = offset.with_y(0.0).normalize_or(DVec3::X);
        let (sin, cos) = libm::sincos(angle.into());
        let velocity = ((bearing * cos).with_y(sin) * f64::from(speed)).as_vec3();
        let valid = offset.is_finite() && speed >= 0.0;
        Self::new(origin, if valid { velocity } else { Vec3::NAN })
    }

    /// Sets the downward pull in m/s², which may be 0.
    pub fn with_gravity(self, gravity: f32) -> Self {
        Self { gravity, ..self }
    }

    /// Ends the flight after this many seconds. A hit at exactly that time counts. The default is
    /// infinite.
    pub fn with_duration(self, duration: f32) -> Self {
        Self { duration, ..self }
    }

    /// Where it starts.
    pub fn origin(&self) -> Vec3 {
        self.origin
    }

    /// Its velocity at the start, in m/s.
    pub fn velocity(&self) -> Vec3 {
        self.velocity
    }

    /// The downward pull in m/s².
    pub fn gravity(&self) -> f32 {
        self.gravity
    }

    /// The seconds after which it ends.
    pub fn duration(&self) -> f32 {
        self.duration
    }

    /// Where it is after `time` seconds.
    pub fn point_at(&self, time: f32) -> Vec3 {
        self.at(time.into()).as_vec3()
    }

    /// Its velocity after `time` seconds, in m/s.
    pub fn velocity_at(&self, time: f32) -> Vec3 {
        self.velocity - Vec3::Y * (self.gravity * time)
    }

    #[inline]
    pub(super) fn at(&self, time: f64) -> DVec3 {
        let fall = DVec3::Y * (0.5 * f64::from(self.gravity) * time);
        self.origin.as_dvec3() + (self.velocity.as_dvec3() - fall) * time
    }

    pub(super) fn is_valid(&self) -> bool {
        let parts = [self.origin.to_array(), self.velocity.to_array()];
        parts.into_iter().flatten().all(is_coordinate)
            && (0.0..=MAX_COORDINATE).contains(&self.gravity)
            && self.duration >= 0.0
            && (self.gravity > 0.0 || self.velocity != Vec3::ZERO)
    }
}

impl ShotHit {
    /// A hit, for a surface of your own.
    pub fn new(time: f32, point: impl Into<Vec3>, normal: impl Into<Vec3>) -> Self {
        Self {
            time,
            point: point.into(),
            normal: normal.into(),
            member: None,
            part: None,
        }
    }
}

/// The elevations at which a shot of `speed` m/s passes through `target`, whatever is in the way.
///
/// None if the target is out of reach or is the origin, or a number is NaN, negative or beyond 10⁹.
pub fn launch_angles(
    origin: impl Into<Vec3>,
    target: impl Into<Vec3>,
    speed: f32,
    gravity: f32,
) -> Option<LaunchAngles> {
    let (origin, target) = (origin.into(), target.into());
    let valid = Trajectory::new(origin, [speed, 0.0, 0.0])
        .with_gravity(gravity)
        .is_valid()
        && target.to_array().into_iter().all(is_coordinate);
    if !valid || speed <= 0.0 || origin == target {
        return None;
    }
    let offset = target.as_dvec3() - origin.as_dvec3();
    let (run, rise) = (offset.with_y(0.0).length(), offset.y);
    let (square, gravity) = (f64::from(speed) * f64::from(speed), f64::from(gravity));
    let need = gravity * run * run + 2.0 * rise * square;
    let spare = square * square - gravity * need;
    (spare >= 0.0).then(|| {
        // The low root in this form loses no digits for a fast shot.
        let sum = square + libm::sqrt(spare);
        let low = libm::atan2(need, run * sum) as f32;
        let high = libm::atan2(sum, gravity * run) as f32;
        LaunchAngles {
            low,
            high: if gravity > 0.0 { high } else { low },
        }
    })
}
