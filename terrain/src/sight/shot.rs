//! Shots under gravity: where they land, and how to aim them.

use glam::{DVec3, Vec3};

use super::trace::Path;
use crate::accessors::accessors;
use crate::math::most;
use crate::terrain::Terrain;

/// No position, velocity or gravity of a shot is further from zero than this.
const LARGEST: f32 = 1e9;

/// A point in flight under gravity, without drag.
///
/// One with a NaN, a negative gravity or duration, or a position, velocity or gravity beyond 10⁹
/// hits nothing.
///
/// ```
/// use underfoot_terrain::{Blow, Terrain, Trajectory, launch_angles};
///
/// let mut terrain = Terrain::builder([0.0, 0.0], [256.0, 256.0]).build()?;
/// let (gun, target) = ([10.0, 1.0, 10.0], [200.0, 0.0, 90.0]);
/// let angles = launch_angles(gun, target, 60.0, Trajectory::GRAVITY).expect("within reach");
/// let shell = Trajectory::towards(gun, target, 60.0, angles.high);
/// let hit = terrain.cast_shot(shell).expect("on the map");
/// assert!(hit.point.distance(target.into()) < 0.01 && hit.time > 11.0);
///
/// let blow = Blow::explosive(hit.point.x, hit.point.z, 5e6);
/// terrain.strike(blow.with_direction(shell.velocity_at(hit.time)))?;
/// # Ok::<(), underfoot_terrain::TerrainError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Trajectory {
    origin: Vec3,
    velocity: Vec3,
    gravity: f32,
    duration: f32,
}

/// Where a [`Trajectory`] first meets the ground.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ShotHit {
    /// Seconds since the launch.
    pub time: f32,
    /// The point on the ground.
    pub point: Vec3,
    /// The upward unit normal of the triangle that was hit, even from below.
    pub normal: Vec3,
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

    /// From `origin`, in metres, at a `velocity` in m/s.
    #[must_use]
    pub fn new(origin: impl Into<Vec3>, velocity: impl Into<Vec3>) -> Self {
        Self {
            origin: origin.into(),
            velocity: velocity.into(),
            gravity: Self::GRAVITY,
            duration: f32::INFINITY,
        }
    }

    /// On the bearing of `target`, at `speed` m/s and `angle` radians above the horizontal. A target
    /// straight above or below has the bearing +X.
    #[must_use]
    pub fn towards(
        origin: impl Into<Vec3>,
        target: impl Into<Vec3>,
        speed: f32,
        angle: f32,
    ) -> Self {
        let origin = origin.into();
        let way = target.into().as_dvec3() - origin.as_dvec3();
        let (sin, cos) = libm::sincos(angle.into());
        let heading = (way.with_y(0.0).normalize_or(DVec3::X) * cos).with_y(sin);
        let speed = if way.is_finite() && speed >= 0.0 {
            speed.into()
        } else {
            f64::NAN
        };
        Self::new(origin, (heading * speed).as_vec3())
    }

    /// Where it starts.
    #[must_use]
    pub fn origin(&self) -> Vec3 {
        self.origin
    }

    /// Its velocity at the start, in m/s.
    #[must_use]
    pub fn velocity(&self) -> Vec3 {
        self.velocity
    }

    accessors! {
        /// The downward pull in m/s², which may be 0. It need not be the terrain's own.
        gravity, with_gravity: f32;
        /// The seconds after which it ends, by default never. A hit at exactly that time counts.
        duration, with_duration: f32;
    }

    /// Where it is after `time` seconds.
    #[must_use]
    pub fn point_at(&self, time: f32) -> Vec3 {
        let (time, fall) = (f64::from(time), DVec3::Y * (0.5 * f64::from(self.gravity)));
        (self.origin.as_dvec3() + (self.velocity.as_dvec3() - fall * time) * time).as_vec3()
    }

    /// Its velocity after `time` seconds, in m/s.
    #[must_use]
    pub fn velocity_at(&self, time: f32) -> Vec3 {
        self.velocity.with_y(self.velocity.y - self.gravity * time)
    }

    fn is_valid(&self) -> bool {
        is_in_range(self.origin)
            && is_in_range(self.velocity)
            && (0.0..=LARGEST).contains(&self.gravity)
            && self.duration >= 0.0
            && (self.gravity > 0.0 || self.velocity != Vec3::ZERO)
    }
}

/// The elevations at which a shot of `speed` m/s passes through `target`, whatever is in the way.
///
/// `None` if the target is out of reach or is the origin, or a number is NaN, negative or beyond 10⁹.
#[must_use]
pub fn launch_angles(
    origin: impl Into<Vec3>,
    target: impl Into<Vec3>,
    speed: f32,
    gravity: f32,
) -> Option<LaunchAngles> {
    let (origin, target) = (origin.into(), target.into());
    let trial = Trajectory::new(origin, Vec3::Y * speed).with_gravity(gravity);
    if !(trial.is_valid() && is_in_range(target) && speed > 0.0 && origin != target) {
        return None;
    }
    // The tangents are the roots of g x² t² - 2 v² x t + (g x² + 2 v² y).
    let way = target.as_dvec3() - origin.as_dvec3();
    let (x, g, v2) = (
        way.with_y(0.0).length(),
        f64::from(gravity),
        f64::from(speed) * f64::from(speed),
    );
    let constant = g * x * x + 2.0 * v2 * way.y;
    let sum = v2 + libm::sqrt(Some(v2 * v2 - g * constant).filter(|&spare| spare >= 0.0)?);
    let low = libm::atan2(constant, x * sum) as f32;
    let high = if gravity > 0.0 {
        libm::atan2(sum, g * x) as f32
    } else {
        low
    };
    Some(LaunchAngles { low, high })
}

impl Terrain {
    /// Where a shot first meets the ground, from above or from below. It is exact on the triangles,
    /// however fast the shot or thin the ridge. A shot from a point of the ground leaves it freely.
    #[must_use]
    pub fn cast_shot(&self, shot: Trajectory) -> Option<ShotHit> {
        if !shot.is_valid() {
            return None;
        }
        let (ground, grid) = (&self.state.ground, &self.setup().grid);

        let path = Path::new(
            grid,
            shot.origin,
            shot.velocity.as_dvec3(),
            shot.gravity,
            shot.duration,
        )?;
        let (time, facet) = ground.trace::<true>(&path)?;
        let hit = ShotHit {
            time: most(0.0, time as f32),
            point: path.point_at(grid, time),
            normal: facet.normal(self.cell_size()),
        };

        (hit.time <= shot.duration && hit.time.is_finite() && hit.point.is_finite()).then_some(hit)
    }
}

fn is_in_range(vector: Vec3) -> bool {
    vector.abs().cmple(Vec3::splat(LARGEST)).all()
}
