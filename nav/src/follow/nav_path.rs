//! One agent's progress along one route.

use glam::Vec3;

use super::polyline::{Cursor, GroundOffset, Polyline, TIE, Vertices};
use super::steering::{Steer, SteerStatus, Steering};
use crate::check::COORDINATE;
use crate::error::NavError;
use crate::route::found::Route;

/// The corner-cut limit off a grid, in metres.
const CORNER_CUT: f32 = 1.0;
/// The ground may be this many cells from a route's line, but at most this many metres: less than a
/// storey.
const PLAY_CELLS: f32 = 5.0;
const MAX_PLAY: f32 = 1.0;
/// By how much more it may come to lie from the line for each metre walked.
const DRIFT: f32 = 1.5;

/// Steers one agent along a route.
///
/// Progress is worked out from where the agent is, not by counting waypoints, so a push or a ride
/// backwards sets it back without confusing it. Pass the agent's feet: their height tells the
/// storey. On a grid they may follow the real ground, however that has risen or sunk from the route.
/// Clones share their points.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct NavPath {
    pub(super) steering: Steering,
    pub(super) vertices: Vertices,
    /// The side of a cell in metres, if the route was on a grid.
    pub(super) cell_size: Option<f32>,
    pub(super) progress: Cursor,
    pub(super) aim: Cursor,
    /// Whether the last call reported a teleport.
    pub(super) at_teleport: bool,
    /// How far above the line the ground was under the agent, in metres.
    pub(super) lift: f32,
}

impl NavPath {
    /// An empty path with the default [`Steering`].
    pub fn new() -> Self {
        Self::default()
    }

    /// The same path with other settings.
    ///
    /// # Errors
    /// If a setting is outside its range.
    pub fn with_steering(mut self, steering: Steering) -> Result<Self, NavError> {
        self.set_steering(steering).map(|()| self)
    }

    /// Changes the settings, and keeps the route and the progress.
    ///
    /// # Errors
    /// If a setting is outside its range.
    pub fn set_steering(&mut self, steering: Steering) -> Result<(), NavError> {
        steering.check()?;
        self.steering = steering;
        Ok(())
    }

    /// Its settings.
    pub fn steering(&self) -> Steering {
        self.steering
    }

    /// Starts on a route, teleports included. It allocates only when it has to grow.
    /// If a space of your own gave the route a point that is not finite, the path is left empty.
    pub fn set<N>(&mut self, route: &Route<N>) {
        self.clear();
        if check(route.points()).is_ok() {
            let mut entrances = route
                .teleports()
                .iter()
                .map(|teleport| teleport.point)
                .peekable();
            for (place, &point) in route.points().iter().enumerate() {
                self.vertices.push(
                    point,
                    entrances
                        .next_if(|&entrance| entrance + 1 == place)
                        .is_some(),
                );
            }
            self.cell_size = route.cell_size;
        }
    }

    /// Starts on the line through plain points.
    ///
    /// # Errors
    /// If a coordinate is not finite, or beyond 1e10.
    pub fn set_points(&mut self, points: &[impl Into<Vec3> + Copy]) -> Result<(), NavError> {
        check(points)?;
        self.clear();
        points
            .iter()
            .for_each(|&point| self.vertices.push(point.into(), false));
        Ok(())
    }

    /// Empties it, and keeps its settings and its memory.
    pub fn clear(&mut self) {
        self.vertices.clear();
        self.lift = 0.0;
        (self.cell_size, self.progress, self.aim, self.at_teleport) =
            (None, Cursor::default(), Cursor::default(), false);
    }

    /// The length to walk from start to end, in metres.
    pub fn length(&self) -> f32 {
        self.line().length() as f32
    }

    /// How many points it has. One that repeats the one before is not kept.
    pub fn point_count(&self) -> usize {
        self.line().vertices.len()
    }

    /// Whether it has no points.
    pub fn is_empty(&self) -> bool {
        self.line().vertices.is_empty()
    }

    /// Updates the progress from the agent's position, and says where to head.
    ///
    /// While the agent is within the look-ahead of the route, the time taken does not depend on the
    /// route's length. A position that is not finite changes nothing, and gets the last target.
    pub fn steer(&mut self, position: impl Into<Vec3>) -> Steer {
        let agent = position.into();
        if self.is_empty() {
            return Steer {
                target: agent,
                remaining: 0.0,
                status: SteerStatus::Empty,
            };
        }
        let mut status = SteerStatus::Following;
        if agent.abs().cmple(Vec3::splat(1e15)).all() {
            self.follow_ground(agent);
            self.progress = self.locate(agent);
            self.aim = self.farthest_aim(agent);
            status = self.status(agent);
            self.at_teleport = matches!(status, SteerStatus::Teleport { .. });
        }
        let remaining = (self.line().length() - self.line().behind(self.progress)) as f32;
        Steer {
            target: self.line().point(self.aim),
            remaining,
            status,
        }
    }

    fn line(&self) -> Polyline<'_> {
        let ground = |size: f32| GroundOffset {
            lift: self.lift,
            play: (PLAY_CELLS * size).clamp(0.0, MAX_PLAY),
        };
        Polyline {
            vertices: self.vertices.as_slice(),
            ground: self.cell_size.map(ground),
        }
    }

    /// Feet that leave the line's height little by little, as they walk along it, are on its ground.
    /// Feet that leave it at once have fallen off.
    fn follow_ground(&mut self, agent: Vec3) {
        let line = self.line();
        let Some(GroundOffset { lift, play }) = line.ground else {
            return;
        };
        let slid = line.slide(self.progress, agent);
        let most = DRIFT * (line.behind(slid) - line.behind(self.progress)).abs() as f32;
        let change = line.height_over(slid, agent) - lift;
        let is_beside =
            (agent - line.point(slid)).with_y(0.0).length() <= self.steering.look_ahead();
        if change.abs() <= play + most && is_beside {
            self.lift += change.clamp(-most, most);
        } else if line.height_over(slid, agent).abs() <= play {
            self.lift = 0.0;
        }
    }

    fn locate(&self, agent: Vec3) -> Cursor {
        let line = self.line();
        let slid = line.slide(self.progress, agent);
        if let Some(exit) = self.exit_taken(slid, agent) {
            return line.slide(exit, agent);
        }
        if line.gap(slid, agent) > self.steering.look_ahead()
            && let Some(elsewhere) = line.nearer(slid, agent)
        {
            return elsewhere;
        }
        line.nearest_between(slid, self.aim, agent)
    }

    /// The exit of the teleport ahead, if the agent has evidently come through it.
    fn exit_taken(&self, slid: Cursor, agent: Vec3) -> Option<Cursor> {
        let entrance = self
            .line()
            .advance(
                self.progress,
                self.steering.look_ahead() + self.steering.arrival_distance(),
            )
            .segment;
        let exit = Cursor {
            segment: entrance + 1,
            along: 0.0,
        };
        if !self.line().ends_leg(entrance) || exit.segment == self.point_count() {
            return None;
        }
        let (to_exit, to_route) = (self.line().gap(exit, agent), self.line().gap(slid, agent));
        // Before it was told of the teleport, it may only be passing near the exit.
        let passed = if self.at_teleport {
            // The two ends of a short ladder are within the ground's play of each other.
            let [exit, entrance] =
                [exit, slid].map(|place| self.line().point(place).distance(agent));
            to_exit <= to_route + TIE && (to_exit < to_route || exit <= entrance + TIE)
        } else {
            to_exit < to_route && to_route > self.corner_cut() + TIE
        };
        passed.then_some(exit)
    }

    /// The farthest place within the look-ahead that cuts no corner by more than the limit.
    fn farthest_aim(&self, agent: Vec3) -> Cursor {
        let (line, from, limit) = (self.line(), self.progress, self.corner_cut());
        let agent = line.level(from, agent);
        let full = line.advance(from, self.steering.look_ahead());
        if full.segment == from.segment || line.can_cut(from, full, agent, limit) {
            return full;
        }
        let mut aim = Cursor {
            segment: from.segment + 1,
            along: 0.0,
        };
        if line.point(aim).distance(agent) <= TIE {
            // The corner is as good as reached. Aiming at it would never get the agent past it.
            aim = if line.ends_leg(aim.segment) {
                aim
            } else {
                line.advance(aim, 2.0 * TIE)
            };
        }
        let mut stride = (line.behind(full) - line.behind(aim)) as f32;
        for _ in 0..10 {
            stride /= 2.0;
            let trial = line.advance(aim, stride);
            if line.can_cut(from, trial, agent, limit) {
                aim = trial;
            }
        }
        aim
    }

    fn status(&self, agent: Vec3) -> SteerStatus {
        // The slack lets an arrival distance of 0 be met in spite of rounding.
        let near = if self.steering.arrival_distance() > TIE {
            self.steering.arrival_distance()
        } else {
            TIE
        };
        let end = self.line().advance(self.progress, near).segment;
        let last = Cursor {
            segment: end,
            along: 0.0,
        };
        if !self.line().ends_leg(end) || self.line().gap(last, agent) > near {
            let is_level_with_it = self.cell_size.is_some()
                && self.line().ends_leg(end)
                && (self.line().point(last) - agent).with_y(0.0).length() <= near / 10.0 + TIE;
            return if is_level_with_it {
                SteerStatus::Stranded
            } else {
                SteerStatus::Following
            };
        }
        self.line()
            .vertices
            .get(end + 1)
            .map_or(SteerStatus::Arrived, |exit| SteerStatus::Teleport {
                exit: exit.point,
            })
    }

    fn corner_cut(&self) -> f32 {
        self.steering
            .corner_cut()
            .or(self.cell_size.map(|size| size / 4.0))
            .unwrap_or(CORNER_CUT)
    }
}

pub(super) fn check(points: &[impl Into<Vec3> + Copy]) -> Result<(), NavError> {
    points.iter().try_for_each(|&point| {
        COORDINATE.check_all("a coordinate of a path's point", &point.into().to_array())
    })
}
