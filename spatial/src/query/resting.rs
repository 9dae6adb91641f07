//! A circle at the start of a move.
//!
//! A move begins by finding what the circle rests against. Whatever lies behind the line of such a
//! contact is then ignored, so that it slides over the seams of a wall of tiles.

use core::ops::ControlFlow::Continue;

use glam::{DVec2, Vec2};

use super::cast::Cast;
use crate::exact::{Contact, Ray, Solid, narrow};
use crate::filter::Filter;
use crate::index::SpatialIndex;
use crate::shape::Circle;

/// A circle that closes on a line by less than this share of its way moves along it.
const ALONG: f64 = 1e-6;
/// The most contacts that are kept, nearest first.
const MAX_CONTACTS: usize = 8;

/// A collider that the circle touches once it has moved `distance`, to `center`.
#[derive(Clone, Copy)]
pub(super) struct Block {
    pub slot: u32,
    pub distance: f64,
    pub center: DVec2,
    pub contact: Contact,
}

/// A circle, and what it rests against.
pub(super) struct Resting<'a, E> {
    index: &'a SpatialIndex<E>,
    circle: Circle,
    filter: Filter<E>,
    pub center: DVec2,
    /// How far rounding to `f32` may have moved it.
    give: f64,
    /// None lies behind the line of another.
    contacts: [Option<Block>; MAX_CONTACTS],
}

impl<'a, E: Copy + Eq> Resting<'a, E> {
    pub fn new(index: &'a SpatialIndex<E>, circle: Circle, filter: Filter<E>) -> Option<Self> {
        let ray = Ray::new(circle.center(), Vec2::X, circle.radius())?;
        Self::at(index, ray.origin, ray.radius as f32, filter)
    }

    fn at(
        index: &'a SpatialIndex<E>,
        center: DVec2,
        radius: f32,
        filter: Filter<E>,
    ) -> Option<Self> {
        let (circle, give) = (
            Circle::new(narrow(center), radius),
            rounding(center, radius.into()),
        );
        let mut resting = Self {
            index,
            circle,
            filter,
            center,
            give,
            contacts: [None; MAX_CONTACTS],
        };
        let mut nearest: [Option<Block>; MAX_CONTACTS] = [None; MAX_CONTACTS];
        let order = |block: &Block| (block.contact.distance, index.slots().index(block.slot));
        let reach = Circle::new(circle.center(), radius + give as f32);
        let _ = Cast::new(index, reach, Vec2::X, 0.0, filter)?.run(|touch| {
            let mut carried = resting.block(touch.slot, 0.0, center);
            for place in &mut nearest {
                if carried.is_some_and(|new| place.is_none_or(|kept| order(&new) < order(&kept))) {
                    core::mem::swap(place, &mut carried);
                }
            }
            Continue(0.0)
        });
        for (at, block) in nearest.into_iter().enumerate() {
            resting.contacts[at] = block.filter(|block| !resting.hides(block.slot));
        }
        Some(resting)
    }

    fn contacts(&self) -> impl Iterator<Item = &Block> {
        self.contacts.iter().flatten()
    }

    fn solid(&self, slot: u32) -> Solid {
        Solid::new(self.index.slots().shape(slot))
    }

    fn block(&self, slot: u32, distance: f64, center: DVec2) -> Option<Block> {
        let contact = self.solid(slot).contact(center)?;
        Some(Block {
            slot,
            distance,
            center,
            contact,
        })
    }

    /// Whether a collider lies behind the line of a contact, as that contact's own does.
    fn hides(&self, slot: u32) -> bool {
        (self.contacts()).any(|block| {
            block.slot == slot
                || self
                    .solid(slot)
                    .is_behind(&block.contact, self.center, self.give)
        })
    }

    /// The first block, and of equally near ones the collider given first.
    pub fn cast(&self, direction: Vec2, range: f32) -> Option<Block> {
        let cast = Cast::new(self.index, self.circle, direction, range, self.filter)?;
        let order = |block: &Block| (block.distance as f32, self.index.slots().index(block.slot));
        let mut first: Option<Block> = None;
        let mut offer = |block: Option<Block>| {
            if let Some(block) = block
                && closes_on(&block, cast.ray.direction)
                && first.is_none_or(|first| order(&block) < order(&first))
            {
                first = Some(block);
            }
            first.map_or(cast.range, |first| first.distance as f32)
        };
        self.contacts().for_each(|&block| {
            offer(Some(block));
        });
        let _ = cast.run(|touch| {
            let (distance, center) = cast.ray.reached(&touch.impact);
            let block = match touch.impact.normal() {
                Some(normal) => Some(Block {
                    slot: touch.slot,
                    distance,
                    center,
                    contact: Contact {
                        distance: cast.ray.radius,
                        normal,
                    },
                }),
                None => self.block(touch.slot, 0.0, center),
            };
            Continue(offer(block.filter(|block| !self.hides(block.slot))))
        });
        first
    }

    /// The most of a motion that goes into no contact, and the contact that turned or stopped it.
    pub fn deflect(&self, motion: DVec2) -> (DVec2, Option<Block>) {
        let (mut best, mut turned) = (None::<DVec2>, None);
        for block in self
            .contacts()
            .filter(|block| block.contact.normal.dot(motion) < 0.0)
        {
            let along = block.contact.normal.perp();
            let way = along * along.dot(motion);
            let is_free = !self.contacts().any(|other| closes_on(other, way));
            let way = if is_free { way } else { DVec2::ZERO };
            if best.is_none_or(|best| way.length_squared() > best.length_squared()) {
                (best, turned) = (Some(way), Some(*block));
            }
        }
        (best.unwrap_or(motion), turned)
    }

    /// Where it stands after a move to `exact`. Where there is no `f32` point for that, as for a
    /// speck in a corner, it stops a little short.
    pub fn moved_to(&self, exact: DVec2) -> Vec2 {
        let give = rounding(exact, 0.0);
        let back = |steps: f64| exact + (self.center - exact).clamp_length_max(steps * give);
        let found = [0.0, 2.0, 64.0].into_iter().find_map(|steps| {
            Self::at(self.index, back(steps), self.circle.radius(), self.filter)?.rounded()
        });
        found.unwrap_or(self.circle.center())
    }

    /// The `f32` point next to its centre that is least further in any contact, so that rounding
    /// never works it into a wall; none if that is past an outline.
    fn rounded(&self) -> Option<Vec2> {
        let (exact, nearest) = (self.center, self.circle.center());
        let left = |block: &Block, point: Vec2| {
            block.contact.distance + block.contact.normal.dot(point.as_dvec2() - exact)
        };
        let past = |point: Vec2| {
            let allowed = |block: &Block| {
                block
                    .contact
                    .distance
                    .clamp(f64::MIN, self.circle.radius().into())
            };
            let depths = self
                .contacts()
                .map(|block| allowed(block) - left(block, point));
            depths.fold(0.0, |most, depth| if depth > most { depth } else { most })
        };
        let other = |axis: usize| match f64::from(nearest[axis]) {
            near if near < exact[axis] => nearest[axis].next_up(),
            near if near > exact[axis] => nearest[axis].next_down(),
            _ => nearest[axis],
        };
        let far = narrow(Vec2::new(other(0), other(1)).as_dvec2());
        let others = [nearest.with_x(far.x), nearest.with_y(far.y), far].into_iter();
        let best = others.fold(nearest, |best, point| {
            if past(point) < past(best) {
                point
            } else {
                best
            }
        });
        let crosses = |block: &Block| block.contact.distance > 0.0 && left(block, best) <= 0.0;
        (!self.contacts().any(crosses)).then_some(best)
    }
}

/// How far rounding to `f32` may have moved a circle's outline.
fn rounding(center: DVec2, radius: f64) -> f64 {
    (center.abs().max_element() + radius) * f64::from(4.0 * f32::EPSILON)
}

fn closes_on(block: &Block, way: DVec2) -> bool {
    block.contact.normal.dot(way) < -ALONG * way.length()
}
