//! Finds where the walker can stand in a column.

use alloc::vec::Vec;

use glam::{Vec2, Vec3};

use super::source::{Floor, FloorSource};
use super::store::Standing;
use super::walker::Walker;
use crate::NavError;
use crate::check::{COORDINATE, Limits};

/// Heights that differ by less than this, in metres, are taken as equal.
pub(super) const SLACK: f32 = 1e-3;
pub(super) const FLOOR_COST: Limits = Limits(1.0, 1000.0, "1 to 1000");

pub(super) struct Surveyor<'a, S> {
    pub source: &'a S,
    pub walker: Walker,
    /// The rise per metre of the steepest ground.
    pub max_gradient: f32,
    floors: &'a mut Vec<Floor>,
}

impl<'a, S: FloorSource> Surveyor<'a, S> {
    /// `floors` is working memory.
    pub fn new(source: &'a S, walker: Walker, floors: &'a mut Vec<Floor>) -> Self {
        // A little over, so that a ramp built at exactly the limit is walkable.
        let angle = walker.max_slope() + 1e-4;
        Self {
            source,
            walker,
            max_gradient: if angle < 1.57 { libm::tanf(angle) } else { 1e4 },
            floors,
        }
    }

    /// Appends the standings at (x, z) to `out`, lowest first.
    pub fn survey(&mut self, at: Vec2, out: &mut Vec<Standing>) -> Result<(), NavError> {
        self.floors.clear();
        self.source.floors(at.x, at.y, |floor| {
            // Highest first. Of two at one height, the first that was given counts.
            self.floors.insert(
                self.floors.partition_point(|other| other.y >= floor.y),
                floor,
            );
        });
        let start = out.len();
        let (mut ceiling, mut last_y) = (f32::INFINITY, f32::INFINITY);
        // Floors at one height do not cover each other, so an underside counts from the next height on.
        let mut next_ceiling = ceiling;
        for floor in self.floors.iter() {
            check(floor, at)?;
            if floor.y < last_y {
                (ceiling, last_y) = (next_ceiling, floor.y);
                out.extend(self.standing(floor, at, ceiling - floor.y));
            }
            for bottom in [floor.underside, floor.y] {
                next_ceiling = if bottom < next_ceiling {
                    bottom
                } else {
                    next_ceiling
                };
            }
        }
        out[start..].reverse();
        Ok(())
    }

    fn standing(&self, floor: &Floor, at: Vec2, headroom: f32) -> Option<Standing> {
        let walker = &self.walker;
        // Adding zero turns -0 into 0, so that equal floors have equal bits.
        let slope = Vec2::new(floor.normal.x, floor.normal.z) / -floor.normal.y + 0.0;
        let fits = floor.normal.y > 0.0
            && slope.length_squared() <= self.max_gradient * self.max_gradient
            && headroom + SLACK >= walker.height();
        // This finds a ceiling that has no floor on top of it.
        let [knee, head] = [
            walker.max_step() + 10.0 * SLACK,
            walker.height() - 10.0 * SLACK,
        ];
        let body = |height| Vec3::new(at.x, floor.y + height, at.y);
        let most = walker.height() + walker.max_step() + walker.max_drop() + 1.0;
        (fits && !(knee < head && self.source.obstructs(body(knee), body(head)))).then_some(
            Standing {
                y: floor.y + 0.0,
                slope,
                headroom: if headroom < most { headroom } else { most },
                cost: floor.cost,
                tags: floor.tags,
            },
        )
    }
}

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
