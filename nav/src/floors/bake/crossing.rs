//! Decides whether a walker with no width gets from one point to another nearby.

use glam::{Vec2, Vec3};

use super::survey::{FOOT_DIRECTIONS, SLACK, Standing, Surveyor};
use crate::floors::source::FloorSource;

/// A stretch is halved at most this often, and not once it is shorter than this many metres.
const HALVINGS: u32 = 6;
const SHORTEST: f32 = 0.1;
/// A gap of up to this many metres is stepped over. A longer stretch is sounded for wider ones, in at
/// most `SOUNDINGS` parts.
pub(super) const STRIDE: f32 = 0.75;
const SOUNDINGS: u32 = 8;
/// Ground that may bow further than this from a straight line, in metres, could hide a low wall
/// under the line.
const BOW: f32 = 0.1;

impl<S: FloorSource> Surveyor<'_, S> {
    /// The standing at (x, z) that the walker gets to, the highest if there are several.
    pub fn gets_to(&mut self, from: Standing, at: Vec2) -> Option<Standing> {
        let first = self.push_standings(at);
        let found = (first..self.stack.len()).rev().find_map(|index| {
            let to = self.stack[index];
            self.crosses(from, to).then_some(to)
        });
        self.stack.truncate(first);
        found
    }

    /// The same without a drop.
    pub fn walks_to(&mut self, from: Standing, at: Vec2) -> Option<Standing> {
        self.gets_to(from, at)
            .filter(|&to| self.is_even(from, to) || self.crosses(to, from))
    }

    pub fn crosses(&mut self, from: Standing, to: Standing) -> bool {
        let walker = self.walker;
        // No drop is looked for inside an even stretch, so that it is the same from both ends.
        let is_ledge = walker.max_drop() > walker.max_step() && !self.is_even(from, to);
        let fall = if is_ledge {
            walker.max_drop()
        } else {
            walker.max_step()
        };
        let (rise, most) = (
            to.y - from.y,
            from.at.distance(to.at) * self.store.max_gradient + SLACK,
        );
        rise <= most + walker.max_step()
            && -rise <= most + fall
            && self.has_footing(from, to)
            && self.walks(from, to, fall, HALVINGS)
    }

    /// Whether there is a floor along the way at a height that slopes and a step could reach. Rays
    /// find walls, but not the chasm between two level banks.
    fn has_footing(&self, from: Standing, to: Standing) -> bool {
        let length = from.at.distance(to.at);
        let parts = ((length / STRIDE) as u32).min(SOUNDINGS - 1) + 1;
        let middle = (from.y + to.y) / 2.0;
        let play = (from.y - to.y).abs() / 2.0 + self.walker.max_step();
        (1..parts).all(|part| {
            // Written so that it rounds alike from both ends.
            let [gone, left] = [part, parts - part].map(|it| it as f32 / parts as f32);
            let at = from.at * left + to.at * gone;
            let from_end = length * if gone < left { gone } else { left };
            let reach = play + from_end * self.store.max_gradient + SLACK;
            let has_floor = |at: Vec2| {
                let mut found = false;
                self.source.floors(at.x, at.y, |floor| {
                    found |= (floor.y - middle).abs() <= reach
                });
                found
            };
            let spans = |way: Vec2| {
                has_floor(at + way * self.walker.foot()) && has_floor(at - way * self.walker.foot())
            };
            has_floor(at) || FOOT_DIRECTIONS.into_iter().any(spans)
        })
    }

    /// A step is the height change that the slopes at the two ends do not explain. Where that looks
    /// too high, or the ground bows or is in the way, the ground between is sampled. So a curved
    /// slope or a flight of stairs is not taken for one ledge, nor a knoll for a wall, however large
    /// the cells are.
    fn walks(&mut self, from: Standing, to: Standing, fall: f32, halvings: u32) -> bool {
        let is_even = self.is_even(from, to);
        if is_even && self.strides(from, to, fall) {
            return true;
        }
        if halvings > 0
            && from.at.distance_squared(to.at) > SHORTEST * SHORTEST
            && let Some(middle) = self.between(from, to)
        {
            return self.walks(from, middle, fall, halvings - 1)
                && self.walks(middle, to, fall, halvings - 1);
        }
        !is_even && self.strides(from, to, fall)
    }

    /// Whether the two ends of a stretch show neither a ledge nor a bow between them.
    #[inline]
    pub fn is_even(&self, from: Standing, to: Standing) -> bool {
        let [rise, leaving, arriving] = rises(from, to);
        (leaving - arriving).abs() / 4.0 <= BOW
            && (rise - (leaving + arriving) / 2.0).abs() <= self.walker.max_step() + SLACK
    }

    /// Whether a stretch can be taken in one go, judged by its two ends, and by rays between them where
    /// the source does not show its solids.
    fn strides(&self, from: Standing, to: Standing, fall: f32) -> bool {
        let walker = self.walker;
        let [rise, leaving, arriving] = rises(from, to);
        let (least, most) = if leaving < arriving {
            (leaving, arriving)
        } else {
            (arriving, leaving)
        };
        let (up, down) = (positive(rise - most), positive(least - rise));
        if up > walker.max_step() + SLACK
            || down > fall + SLACK
            || from.headroom + SLACK < walker.height() + up
            || to.headroom + SLACK < walker.height() + down
        {
            return false;
        }

        if !self.scenery.is_partial {
            return true;
        }

        // The body passes at the level of the ledge's top. The lowest ray must also clear a crest.
        let point = |place: Standing, lift: f32| Vec3::new(place.at.x, place.y + lift, place.at.y);
        let (mut a, mut b) = (point(from, up), point(to, down));
        if (b.x, b.z) < (a.x, a.z) {
            // A source may round differently from the other end, and both ends must agree.
            (a, b) = (b, a);
        }
        let knee = walker.max_step() + 10.0 * SLACK + positive(leaving - arriving) / 4.0;
        let head = walker.height() - 10.0 * SLACK;
        let heights = [knee, (knee + head) / 2.0, head];
        let heights = if knee < head {
            &heights[..]
        } else {
            &heights[..1]
        };
        !heights.iter().any(|&height| {
            self.source
                .obstructs(a + Vec3::Y * height, b + Vec3::Y * height)
        })
    }

    /// The standing halfway between two that is nearest their mean height. One far below them both
    /// is only seen through a crack.
    fn between(&mut self, from: Standing, to: Standing) -> Option<Standing> {
        let (at, y) = ((from.at + to.at) / 2.0, (from.y + to.y) / 2.0);
        let depth =
            ((from.y - to.y).abs() + from.at.distance(to.at) * self.store.max_gradient) / 2.0;
        let (first, lowest) = (
            self.push_standings(at),
            y - depth - self.walker.max_step() - SLACK,
        );
        // Under a thin deck's edge both floors are equally near. The deck is the one that is walked.
        let nearer = |low: Standing, high: Standing| {
            if (high.y - y).abs() <= (low.y - y).abs() + SLACK {
                high
            } else {
                low
            }
        };
        self.stack
            .drain(first..)
            .filter(|standing| standing.y >= lowest)
            .reduce(nearer)
    }
}

/// The height gained, and what the slope at each end would make of it.
#[inline]
fn rises(from: Standing, to: Standing) -> [f32; 3] {
    let way = to.at - from.at;
    [to.y - from.y, from.slope.dot(way), to.slope.dot(way)]
}

#[inline]
fn positive(value: f32) -> f32 {
    if value > 0.0 { value } else { 0.0 }
}
