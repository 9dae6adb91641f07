//! One walker's choices.

use crate::check::Limits;
use crate::cost::Cost;
use crate::error::NavError;
use crate::step::Step;
use crate::store::mix::{bits, mix_all};
use crate::tags::Tags;

/// A weight of 1.
const PLAIN: u16 = 64;
/// How many times dearer avoided ground is to one who is led out of it, so that it leaves soon.
const ESCAPE_WEIGHT: u32 = 16;

/// Who travels: how wide it is, what it avoids and what it would rather not cross. Routes, fields,
/// walking queries and hierarchies all take this one value.
///
/// ```
/// use underfoot_nav::*;
///
/// const MUD: u32 = 1;
/// const MINES: u32 = 2;
/// let tank = Traveller::new().with_radius(1.4).avoiding(MINES).with_weight(MUD, 3.0)?;
///
/// let mut grid = NavGrid::new([20, 3])?;
/// grid.set_tags([5, 1], MUD)?;
/// let (query, mut route) = (RouteQuery::new([1, 1], [11, 1]), Route::new());
/// let outcome = NavSearch::new(&grid).find(&grid, query.with_traveller(tank), &mut route);
/// assert_eq!((outcome, route.cost()), (RouteOutcome::Found, 12.0));
/// # Ok::<(), NavError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Traveller {
    pub(crate) avoid: Tags,
    /// The side of its square on a `NavGrid`, in cells. At least 1.
    pub(crate) size: u32,
    pub(crate) radius: f32,
    /// The tags whose weight is not 1.
    pub(crate) weighted: Tags,
    weights: [u16; 32],
    pub(crate) escapes: bool,
    pub(crate) sees_bodies: bool,
}

impl Default for Traveller {
    fn default() -> Self {
        Self::new()
    }
}

impl Traveller {
    /// One as narrow as the space allows, who avoids nothing.
    pub const fn new() -> Self {
        Self {
            avoid: Tags::NONE,
            size: 1,
            radius: 0.0,
            weighted: Tags::NONE,
            weights: [PLAIN; 32],
            escapes: false,
            sees_bodies: true,
        }
    }

    /// Sets its radius, in metres: from 0 up to the space's
    /// [`max_radius`](crate::SearchSpace::max_radius). Whatever takes it refuses any other.
    ///
    /// On a `FloorGrid` it counts as at least the baked walker's. On a `NavGrid` a route keeps the
    /// square of cells round the body open and free of avoided tags. A graph ignores it.
    #[must_use]
    pub fn with_radius(self, radius: f32) -> Self {
        Self {
            radius: radius + 0.0,
            ..self
        }
    }

    /// On a [`NavGrid`](crate::NavGrid), makes it cover a square of `cells` by `cells`, all of which
    /// must be open. Other spaces ignore it, and 0 counts as 1.
    ///
    /// A node is the square's middle cell; for an even size, the lowest of the middle four. Costs
    /// and tags are read from that cell. A route's points are the square's exact centre.
    #[must_use]
    pub fn with_agent_size(self, cells: u32) -> Self {
        Self {
            size: cells.max(1),
            ..self
        }
    }

    /// Makes it take no edge or link, and keep its body off every cell or floor, that has any of
    /// these tags. Calls add up.
    #[must_use]
    pub fn avoiding(self, tags: impl Into<Tags>) -> Self {
        Self {
            avoid: self.avoid | tags.into(),
            ..self
        }
    }

    /// Makes a step onto ground with any of these tags `weight` times as dear, to the nearest 64th.
    /// Where several tags meet, the largest weight counts.
    ///
    /// # Errors
    /// If the weight is not from 1 to 1000.
    pub fn with_weight(mut self, tags: impl Into<Tags>, weight: f32) -> Result<Self, NavError> {
        Limits(1.0, 1000.0, "1 to 1000").check("a tag's weight", weight)?;
        let (tags, weight) = (tags.into().bits(), (weight * f32::from(PLAIN) + 0.5) as u16);
        each_bit(tags).for_each(|bit| self.weights[bit] = weight);
        let others = self.weighted.bits() & !tags;
        self.weighted = Tags::new(if weight == PLAIN {
            others
        } else {
            others | tags
        });
        Ok(self)
    }

    /// Leads it out by a short way if it starts in what it avoids. Otherwise it can leave only from
    /// the very edge. Once out, it never goes back in.
    #[must_use]
    pub fn escaping(self) -> Self {
        Self {
            escapes: true,
            ..self
        }
    }

    /// Its radius in metres, as it was set.
    pub fn radius(&self) -> f32 {
        self.radius
    }

    /// The side of its square on a `NavGrid` in cells, as it was set.
    pub fn agent_size(&self) -> u32 {
        self.size
    }

    /// What it avoids.
    pub fn avoided(&self) -> Tags {
        self.avoid
    }

    /// How many times dearer ground with these tags is to it.
    pub fn weight(&self, tags: impl Into<Tags>) -> f32 {
        f32::from(self.largest_weight(tags.into())) / f32::from(PLAIN)
    }

    /// Whether it is led out of what it avoids.
    pub fn is_escaping(&self) -> bool {
        self.escapes
    }

    /// For a space in which other bodies block steps. False while a hierarchy asks, which needs the
    /// steps that there would be without them.
    pub fn sees_bodies(&self) -> bool {
        self.sees_bodies
    }

    /// The same with no other bodies about.
    pub(crate) fn alone(&self) -> Self {
        Self {
            sees_bodies: false,
            ..*self
        }
    }

    /// Whether any step costs it other than the space says.
    #[inline]
    pub(crate) fn changes_costs(&self) -> bool {
        self.weighted != Tags::NONE || self.escapes
    }

    /// A step as it takes it, if it does. The weight is that of the `ground` entered, and
    /// `is_inside` tells whether the step starts in what it avoids.
    #[inline]
    pub(crate) fn takes<N>(
        &self,
        mut step: Step<N>,
        ground: Tags,
        is_inside: impl FnOnce() -> bool,
    ) -> Option<Step<N>> {
        if step.tags.intersects(self.avoid) {
            if !(self.escapes && is_inside()) {
                return None;
            }
            step.cost = step.cost * ESCAPE_WEIGHT;
        }
        if ground.intersects(self.weighted) {
            let cost = u128::from(step.cost.0) * u128::from(self.largest_weight(ground));
            step.cost = Cost(cost.div_ceil(PLAIN.into()).min(Cost::MAX.0.into()) as u64);
        }
        Some(step)
    }

    pub(crate) fn check(&self, max_radius: f32) -> Result<(), NavError> {
        Limits(0.0, max_radius, "from 0 up to the grid's max_radius")
            .check("the traveller's radius", self.radius)
    }

    pub(crate) fn hash(&self) -> u64 {
        let own = [
            u64::from(self.avoid.bits()) << 32 | u64::from(self.size),
            bits(self.radius) << 1 | u64::from(self.escapes),
        ];
        let weight = |bit: usize| (bit as u64) << 16 | u64::from(self.weights[bit]);
        mix_all(
            own.into_iter()
                .chain(each_bit(self.weighted.bits()).map(weight)),
        )
    }

    fn largest_weight(&self, tags: Tags) -> u16 {
        each_bit(tags.bits() & self.weighted.bits())
            .fold(PLAIN, |most, bit| most.max(self.weights[bit]))
    }
}

fn each_bit(mut bits: u32) -> impl Iterator<Item = usize> {
    core::iter::from_fn(move || {
        let bit = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        bit
    })
}

#[cfg(feature = "serde")]
mod wire {
    use alloc::vec::Vec;

    use super::{Traveller, each_bit};
    use crate::error::NavError;
    use crate::save::{Stored, stored};

    stored!(Traveller);

    #[derive(serde::Serialize, serde::Deserialize)]
    #[serde(deny_unknown_fields)]
    pub(crate) struct TravellerWire {
        radius: f32,
        agent_size: u32,
        avoid: u32,
        /// Tags, and their weight.
        weights: Vec<(u32, f32)>,
        escapes: bool,
    }

    impl Stored for Traveller {
        type Wire = TravellerWire;

        fn to_wire(&self) -> TravellerWire {
            let weight = |bit| (1u32 << bit, self.weight(1u32 << bit));
            TravellerWire {
                radius: self.radius,
                agent_size: self.size,
                avoid: self.avoid.bits(),
                weights: each_bit(self.weighted.bits()).map(weight).collect(),
                escapes: self.escapes,
            }
        }

        fn from_wire(wire: TravellerWire) -> Result<Self, NavError> {
            let plain = Self {
                escapes: wire.escapes,
                ..Self::new()
            }
            .with_radius(wire.radius)
            .with_agent_size(wire.agent_size)
            .avoiding(wire.avoid);
            plain.check(f32::INFINITY)?;
            let mut weights = wire.weights.into_iter();
            weights.try_fold(plain, |it, (tags, weight)| it.with_weight(tags, weight))
        }
    }
}
