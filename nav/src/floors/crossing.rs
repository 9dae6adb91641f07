//! Decides whether a walker with no width gets from one point to another nearby.

use alloc::vec::Vec;

use glam::{Vec2, Vec3};

use super::source::FloorSource;
use super::store::{FloorNode, NONE, Reach, Standing, Store};
use super::survey::{SLACK, Surveyor};
use crate::tiles::direction::{OFFSETS, turn};
use crate::tiles::rect::Rect;

/// A stretch is halved at most this often, and not once it is shorter than this many metres.
const HALVINGS: u32 = 6;
const SHORTEST: f32 = 0.1;
/// A gap of up to this many metres is stepped over. A longer stretch is sounded for wider ones, in at
/// most `SOUNDINGS` parts.
const STRIDE: f32 = 0.75;
const SOUNDINGS: u32 = 8;
/// Ground that may bow further than this from a straight line, in metres, could hide a low wall
/// under the line.
const BOW: f32 = 0.1;

/// A standing and its (x, z).
#[derive(Clone, Copy)]
struct Place {
    at: Vec2,
    standing: Standing,
}

pub(super) struct Crosser<'a, S> {
    pub surveyor: Surveyor<'a, S>,
    /// Working memory, used as a stack.
    pub standings: &'a mut Vec<Standing>,
}

impl<S: FloorSource> Crosser<'_, S> {
    /// Where the walker gets to from a floor. The grid's own edge is no wall.
    ///
    /// The cells of `done` that come before this one, row by row, must have their reach already.
    pub fn reach(
        &mut self,
        store: &Store,
        node: FloorNode,
        standing: Standing,
        done: Rect,
    ) -> Reach {
        let from = Place {
            at: store.layout.center(node.cell),
            standing,
        };
        let mut reach = Reach::NOWHERE;
        for (direction, offset) in OFFSETS.into_iter().enumerate() {
            let cell = node.cell + offset;
            if store.layout.contains(cell) {
                let at = store.layout.center(cell);
                let is_done = (offset.y, offset.x) < (0, 0) && done.contains(cell);
                match store.column(cell).iter().rposition(|spot| {
                    let to = Place {
                        at,
                        standing: spot.standing,
                    };
                    // An even stretch is the same from both ends, which saves half of the rays.
                    let comes_here = is_done && spot.reach.layers[turn(direction, 4)] == node.layer;
                    (comes_here && self.is_even(from, to)) || self.crosses(from, to)
                }) {
                    Some(layer) => reach.layers[direction] = layer as u8,
                    None => {
                        reach.walls[direction] =
                            self.wall(from, at - from.at, store.layout.cell_size)
                    }
                }
            }
        }
        reach
    }

    /// After how many 32nds of `way` the walker is stopped, if that is within its radius.
    fn wall(&mut self, from: Place, way: Vec2, cell_size: f32) -> u8 {
        let radius = self.surveyor.walker.radius() - SLACK;
        let share = radius / way.length();
        if share <= 0.0 || (share < 1.0 && self.gets_to(from, from.at + way * share)) {
            return NONE;
        }
        // Only a radius that reaches other cells needs to know just where the wall is.
        let (mut free, mut stopped) = (0, 32);
        while radius > cell_size && stopped - free > 2 {
            let middle = (free + stopped) / 2;
            if f32::from(middle) < share * 32.0
                && self.gets_to(from, from.at + way * (f32::from(middle) / 32.0))
            {
                free = middle;
            } else {
                stopped = middle;
            }
        }
        free
    }

    fn gets_to(&mut self, from: Place, at: Vec2) -> bool {
        self.with_standings(at, |this, standings| {
            standings.rev().any(|index| {
                this.crosses(
                    from,
                    Place {
                        at,
                        standing: this.standings[index],
                    },
                )
            })
        })
    }

    fn crosses(&mut self, from: Place, to: Place) -> bool {
        let walker = self.surveyor.walker;
        // No drop is looked for inside an even stretch, so that it is the same from both ends.
        let is_ledge = walker.max_drop() > walker.max_step() && !self.is_even(from, to);
        let fall = if is_ledge {
            walker.max_drop()
        } else {
            walker.max_step()
        };
        let (rise, most) = (
            to.standing.y - from.standing.y,
            from.at.distance(to.at) * self.surveyor.max_gradient + SLACK,
        );
        rise <= most + walker.max_step()
            && -rise <= most + fall
            && self.has_footing(from, to)
            && self.walks(from, to, fall, HALVINGS)
    }

    /// Whether there is a floor along the way at a height that slopes and a step could reach. Rays
    /// find walls, but not the chasm between two level banks.
    fn has_footing(&self, from: Place, to: Place) -> bool {
        let length = from.at.distance(to.at);
        let parts = ((length / STRIDE) as u32).min(SOUNDINGS - 1) + 1;
        let middle = (from.standing.y + to.standing.y) / 2.0;
        let play = (from.standing.y - to.standing.y).abs() / 2.0 + self.surveyor.walker.max_step();
        (1..parts).all(|part| {
            // Written so that it rounds alike from both ends.
            let [gone, left] = [part, parts - part].map(|it| it as f32 / parts as f32);
            let at = from.at * left + to.at * gone;
            let from_end = length * if gone < left { gone } else { left };
            let reach = play + from_end * self.surveyor.max_gradient + SLACK;
            let mut found = false;
            self.surveyor.source.floors(at.x, at.y, |floor| {
                found |= (floor.y - middle).abs() <= reach;
            });
            found
        })
    }

    /// A step is the height change that the slopes at the two ends do not explain. Where that looks
    /// too high, or the ground bows or is in the way, the ground between is sampled. So a curved
    /// slope or a flight of stairs is not taken for one ledge, nor a knoll for a wall, however large
    /// the cells are.
    fn walks(&mut self, from: Place, to: Place, fall: f32, halvings: u32) -> bool {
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
    fn is_even(&self, from: Place, to: Place) -> bool {
        let [rise, leaving, arriving] = rises(from, to);
        (leaving - arriving).abs() / 4.0 <= BOW
            && (rise - (leaving + arriving) / 2.0).abs() <= self.surveyor.walker.max_step() + SLACK
    }

    /// Whether a stretch can be taken in one go, judged by its two ends and by rays between them.
    fn strides(&self, from: Place, to: Place, fall: f32) -> bool {
        let walker = self.surveyor.walker;
        let [rise, leaving, arriving] = rises(from, to);
        let (least, most) = if leaving < arriving {
            (leaving, arriving)
        } else {
            (arriving, leaving)
        };
        let (up, down) = (positive(rise - most), positive(least - rise));
        if up > walker.max_step() + SLACK
            || down > fall + SLACK
            || from.standing.headroom + SLACK < walker.height() + up
            || to.standing.headroom + SLACK < walker.height() + down
        {
            return false;
        }

        // The body passes at the level of the ledge's top. The lowest ray must also clear a crest.
        let point =
            |place: Place, lift: f32| Vec3::new(place.at.x, place.standing.y + lift, place.at.y);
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
            self.surveyor
                .source
                .obstructs(a + Vec3::Y * height, b + Vec3::Y * height)
        })
    }

    /// The standing halfway between two places that is nearest their mean height.
    fn between(&mut self, from: Place, to: Place) -> Option<Place> {
        let (at, y) = (
            (from.at + to.at) / 2.0,
            (from.standing.y + to.standing.y) / 2.0,
        );
        self.with_standings(at, |this, standings| {
            // Under a thin deck's edge both floors are equally near. The deck is the one that is walked.
            let nearer = |low: Standing, high: Standing| {
                if (high.y - y).abs() <= (low.y - y).abs() + SLACK {
                    high
                } else {
                    low
                }
            };
            this.standings[standings]
                .iter()
                .copied()
                .reduce(nearer)
                .map(|standing| Place { at, standing })
        })
    }

    /// Lends the standings at (x, z). A column with a bad floor has none: only cell centres are reported.
    fn with_standings<T>(
        &mut self,
        at: Vec2,
        with: impl FnOnce(&mut Self, core::ops::Range<usize>) -> T,
    ) -> T {
        let start = self.standings.len();
        if self.surveyor.survey(at, self.standings).is_err() {
            self.standings.truncate(start);
        }
        let result = with(self, start..self.standings.len());
        self.standings.truncate(start);
        result
    }
}

/// The height gained, and what the slope at each end would make of it.
#[inline]
fn rises(from: Place, to: Place) -> [f32; 3] {
    let way = to.at - from.at;
    [
        to.standing.y - from.standing.y,
        from.standing.slope.dot(way),
        to.standing.slope.dot(way),
    ]
}

#[inline]
fn positive(value: f32) -> f32 {
    if value > 0.0 { value } else { 0.0 }
}
