//! Finds where the walker can stand in a column.

use alloc::vec::Vec;

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use super::scenery::{Face, Origin, Role, Scenery};
use crate::check::{COORDINATE, FLOOR_COST};
use crate::error::NavError;
use crate::floors::closed_reason::ClosedReason;
use crate::floors::source::{Floor, FloorSource};
use crate::floors::store::Store;
use crate::floors::tile::Kind;
use crate::floors::walker::Walker;
use crate::surface::segment::away_from;

/// Heights that differ by less than this, in metres, are taken as equal.
pub(super) const SLACK: f32 = 1e-3;
/// Where a foot looks for ground on both sides of a crack that the source does not show. No two are
/// at a right angle, and none lies along an axis or a diagonal, as cracks often do.
pub(super) const FOOT_DIRECTIONS: [Vec2; 3] = [
    Vec2::new(0.966, 0.259),
    Vec2::new(0.259, 0.966),
    Vec2::new(-0.643, 0.766),
];
/// The most footholds that are weighed for one cell, nearest first.
const MAX_FOOTHOLDS: usize = 8;

/// A floor on which the walker could stand if it had no width.
#[derive(Clone, Copy)]
pub(super) struct Standing {
    /// Its (x, z). Over a crack, that is beside the cell's centre.
    pub at: Vec2,
    pub y: f32,
    /// The rise per metre along X and Z.
    pub slope: Vec2,
    /// The free height above it.
    pub headroom: f32,
    pub kind: Kind,
}

pub(super) struct Surveyor<'a, S> {
    pub source: &'a S,
    pub store: &'a Store,
    pub scenery: &'a Scenery,
    pub walker: Walker,
    /// The last column that was read, highest first.
    floors: &'a mut Vec<Floor>,
    /// Working memory, used as a stack.
    pub stack: &'a mut Vec<Standing>,
}

impl Standing {
    /// The height of its plane over (x, z).
    #[inline]
    pub fn height_at(&self, at: Vec2) -> f32 {
        self.y + self.slope.dot(at - self.at)
    }
}

impl<'a, S: FloorSource> Surveyor<'a, S> {
    pub fn new(
        source: &'a S,
        store: &'a Store,
        scenery: &'a Scenery,
        floors: &'a mut Vec<Floor>,
        stack: &'a mut Vec<Standing>,
    ) -> Self {
        stack.clear();
        Self {
            source,
            store,
            scenery,
            walker: store.settings.walker,
            floors,
            stack,
        }
    }

    /// The heights over the ground between which nothing may touch the body.
    #[inline]
    pub fn band(&self) -> [f32; 2] {
        [
            self.walker.max_step() + 2.0 * SLACK,
            self.walker.height() - 2.0 * SLACK,
        ]
    }

    /// Asks the source for the floors at (x, z).
    #[inline]
    pub fn read(&mut self, at: Vec2) -> Result<(), NavError> {
        self.floors.clear();
        self.source.floors(at.x, at.y, |floor| {
            // Of two at one height, the first that was given counts.
            self.floors.insert(
                self.floors.partition_point(|other| other.y >= floor.y),
                floor,
            );
        });
        self.floors.iter().try_for_each(|floor| check(floor, at))
    }

    /// Visits each floor that was read, highest first, with its standing or why it has none.
    #[inline]
    pub fn judge(&self, at: Vec2, mut visit: impl FnMut(&Floor, Result<Standing, ClosedReason>)) {
        let (mut ceiling, mut last_y) = (f32::INFINITY, f32::INFINITY);
        // Floors at one height do not cover each other, so an underside counts from the next height on.
        let mut next_ceiling = ceiling;
        for floor in self.floors.iter() {
            if floor.y < last_y {
                (ceiling, last_y) = (next_ceiling, floor.y);
                visit(floor, self.standing(floor, at, ceiling - floor.y));
            }
            for bottom in [floor.underside, floor.y] {
                next_ceiling = if bottom < next_ceiling {
                    bottom
                } else {
                    next_ceiling
                };
            }
        }
    }

    /// Pushes the standings at (x, z) on the stack, lowest first, and returns where they start. A
    /// column with a bad floor has none: only cell centres are reported.
    pub fn push_standings(&mut self, at: Vec2) -> usize {
        let (start, mut stack) = (self.stack.len(), core::mem::take(self.stack));
        if self.read(at).is_ok() {
            self.judge(at, |_, standing| stack.extend(standing));
        }
        stack[start..].reverse();
        *self.stack = stack;
        start
    }

    /// Appends the standings of a cell to `out`, lowest first, with those that span a crack.
    #[inline]
    pub fn survey(&mut self, cell: IVec2, out: &mut Vec<Standing>) -> Result<(), NavError> {
        let (center, start, mut is_steep) = (self.store.layout.center(cell), out.len(), false);
        self.read(center)?;
        self.judge(center, |_, standing| match standing {
            Ok(standing) => out.push(standing),
            Err(closure) => is_steep |= closure == ClosedReason::Slope,
        });
        out[start..].reverse();
        if !self.scenery.is_bare(cell) {
            self.span_cracks(cell, is_steep, start, out);
        }
        Ok(())
    }

    /// Adds a standing wherever a foot at the centre would rest on ground on two opposite sides.
    fn span_cracks(&mut self, cell: IVec2, is_steep: bool, start: usize, out: &mut Vec<Standing>) {
        let (center, foot, step) = (
            self.store.layout.center(cell),
            self.walker.foot(),
            self.walker.max_step() + SLACK,
        );
        let play = step + foot * self.store.max_gradient.clamp(0.0, 2.0);
        let is_new = |out: &[Standing], [low, high]: [f32; 2]| {
            out[start..]
                .iter()
                .all(|it| it.y < high - play || it.y > low + play)
        };
        // Each is a point from the centre, as (x, height, z).
        let (mut footholds, mut count) = ([Vec3::ZERO; MAX_FOOTHOLDS + 1], 0);
        let mut add = |point: Vec3| {
            let rank = |point: &Vec3| [point.xz().length_squared(), point.x, point.z, point.y];
            let place = footholds[..count].partition_point(|other| rank(other) < rank(&point));
            footholds.copy_within(place..count, place + 1);
            (footholds[place], count) = (point, (count + 1).min(MAX_FOOTHOLDS));
        };
        for face in self
            .scenery
            .faces(cell)
            .filter(|face| face.role == Role::Tread && is_new(out, face.heights))
        {
            foothold(face, center, foot)
                .filter(|point| is_new(out, [point.y; 2]))
                .into_iter()
                .for_each(&mut add);
        }
        for way in FOOT_DIRECTIONS
            .into_iter()
            .filter(|_| is_steep || self.scenery.is_partial)
        {
            for way in [way * foot, way * -foot] {
                let first = self.push_standings(center + way);
                let found = self
                    .stack
                    .drain(first..)
                    .filter(|standing| is_new(out, [standing.y; 2]));
                if found
                    .map(|standing| add(Vec3::new(way.x, standing.y, way.y)))
                    .count()
                    == 0
                {
                    break;
                }
            }
        }
        for &point in &footholds[..count] {
            if is_new(out, [point.y; 2])
                && footholds[..count]
                    .iter()
                    .any(|other| are_opposite([point, *other], step))
                && let Some(standing) = self.standing_over_crack(center, point)
            {
                out.insert(
                    start + out[start..].partition_point(|other| other.y < standing.y),
                    standing,
                );
            }
        }
    }

    /// Whether the source's faces show a crack at (x, z) in the ground of a standing, which a foot spans.
    pub fn is_crack(&self, ground: Standing, at: Vec2) -> bool {
        let (y, step) = (ground.height_at(at), self.walker.max_step() + SLACK);
        let faces = self.scenery.faces(self.store.layout.cell_near(at));
        let treads = faces.filter(|face| {
            face.role == Role::Tread && face.heights[0] <= y + step && face.heights[1] >= y - step
        });
        let footholds = treads
            .clone()
            .filter_map(|face| foothold(face, at, self.walker.foot()))
            .filter(|point| (point.y - y).abs() <= step);
        treads.clone().all(|face| face.height_at(at).is_none())
            && footholds
                .clone()
                .any(|a| footholds.clone().any(|b| are_opposite([a, b], step)))
    }

    fn standing_over_crack(&mut self, center: Vec2, foothold: Vec3) -> Option<Standing> {
        let first = self.push_standings(center + foothold.xz());
        let standing = self
            .stack
            .drain(first..)
            .find(|standing| (standing.y - foothold.y).abs() < 0.02)?;
        let [knee, head] = self.band().map(|height| standing.y + height);
        self.read(center).ok()?;
        let is_covered = self.floors.iter().any(|floor| {
            floor.y > knee
                && floor
                    .y
                    .clamp(f32::MIN, floor.underside.clamp(f32::MIN, f32::MAX))
                    < head
        });
        (!is_covered && !self.is_obstructed(center, standing.y)).then_some(standing)
    }

    #[inline]
    fn standing(&self, floor: &Floor, at: Vec2, headroom: f32) -> Result<Standing, ClosedReason> {
        // Adding zero turns -0 into 0, so that equal floors have equal bits.
        let (slope, steepest) = (
            floor.normal.xz() / -floor.normal.y + 0.0,
            self.store.max_gradient,
        );
        if headroom <= self.walker.max_step() && headroom + SLACK < self.walker.height() {
            Err(ClosedReason::Wall)
        } else if !(floor.normal.y > 0.0 && slope.length_squared() <= steepest * steepest) {
            Err(ClosedReason::Slope)
        } else if headroom + SLACK < self.walker.height() || self.is_obstructed(at, floor.y) {
            Err(ClosedReason::Headroom)
        } else {
            Ok(Standing {
                at,
                y: floor.y + 0.0,
                slope,
                headroom,
                kind: Kind {
                    cost: floor.cost,
                    tags: floor.tags,
                },
            })
        }
    }

    /// Finds a ceiling that has no floor on top of it, and a solid whose top the source leaves out.
    #[inline]
    fn is_obstructed(&self, at: Vec2, y: f32) -> bool {
        let [knee, head] = self.band().map(|height| y + height);
        let (mut may_be_inside, cell) = (self.scenery.is_partial, self.store.layout.cell_near(at));
        for face in self
            .scenery
            .faces(cell)
            .filter(|face| face.heights[1] > knee && face.origin != Origin::Land)
        {
            if (face.heights[0] < head || face.origin == Origin::Solid)
                && let Some(height) = face.height_at(at)
            {
                if height > knee && height < head {
                    return true;
                }
                may_be_inside |= height >= head && face.origin == Origin::Solid;
            }
        }
        let body = |height| Vec3::new(at.x, height, at.y);
        let inset = 8.0 * SLACK;
        may_be_inside
            && knee + inset < head - inset
            && self
                .source
                .obstructs(body(knee + inset), body(head - inset))
    }
}

/// Whether one foot can rest on two footholds, which are measured from its middle.
fn are_opposite([a, b]: [Vec3; 2], step: f32) -> bool {
    a != b
        && a.xz().dot(b.xz()) <= -0.7 * a.xz().length() * b.xz().length()
        && (a.y - b.y).abs() <= step
}

/// The point of a face that is nearest to `center`, a little inside it, if that is within a foot.
fn foothold(face: &Face, center: Vec2, foot: f32) -> Option<Vec3> {
    let corners = face.corners.map(|corner| corner.xz() - center);
    let sides = (0..3).map(|side| -away_from(corners[side], corners[(side + 1) % 3], Vec2::ZERO));
    let nearest = sides.reduce(|a, b| {
        if b.length_squared() < a.length_squared() {
            b
        } else {
            a
        }
    })?;
    if nearest.length_squared() > foot * foot {
        return None;
    }
    // Straight on if that is on the face, and otherwise towards its middle.
    let middle = (corners[0] + corners[1] + corners[2]) / 3.0;
    [
        nearest.normalize_or_zero(),
        (middle - nearest).normalize_or_zero(),
    ]
    .into_iter()
    .find_map(|inwards| {
        let point = nearest + inwards * (foot / 50.0);
        Some(Vec3::new(point.x, face.height_at(center + point)?, point.y))
            .filter(|_| inwards != Vec2::ZERO)
    })
}

#[inline]
fn check(floor: &Floor, at: Vec2) -> Result<(), NavError> {
    let (field, value, expected) = if !COORDINATE.hold(floor.y) {
        ("height", floor.y, COORDINATE.2)
    } else if !FLOOR_COST.hold(floor.cost) {
        ("cost", floor.cost, FLOOR_COST.2)
    } else if floor.underside.is_nan() {
        ("underside", floor.underside, "a number")
    } else if !floor.normal.is_finite() || floor.normal == Vec3::ZERO {
        (
            "a normal of length",
            floor.normal.length(),
            "finite and above 0",
        )
    } else {
        return Ok(());
    };
    Err(NavError::Floor {
        x: at.x,
        z: at.y,
        field,
        value,
        expected,
    })
}
