//! A way between two points that is not walked.

use glam::Vec3;

use crate::check::{COORDINATE, Limits};
use crate::error::NavError;
use crate::store::mix::{bits, mix_all};
use crate::tags::Tags;

/// A ladder, a jump, a lift or a teleport between two points of a grid.
///
/// It is held by position, so it outlasts edits and re-bakes, and sleeps while an end has nowhere to
/// stand. A route that takes it reports a [`Teleport`](crate::Teleport) with its id, and is still the
/// cheapest however little the link costs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Link {
    pub(super) ends: [Vec3; 2],
    pub(super) cost: Option<f32>,
    pub(super) tags: Tags,
    pub(super) max_radius: f32,
    pub(super) is_one_way: bool,
    pub(super) user_data: u64,
}

impl Link {
    /// A two-way link between two points, in metres, for a body of any width. It costs its length.
    pub fn new(start: impl Into<Vec3>, end: impl Into<Vec3>) -> Self {
        Self {
            ends: [start.into(), end.into()],
            cost: None,
            tags: Tags::NONE,
            max_radius: f32::MAX,
            is_one_way: false,
            user_data: 0,
        }
    }

    /// Sets its cost, in metres of plain walking: 0 to 1e11.
    #[must_use]
    pub fn with_cost(self, cost: f32) -> Self {
        Self {
            cost: Some(cost),
            ..self
        }
    }

    /// Sets the tags by which a traveller avoids or weighs it.
    #[must_use]
    pub fn with_tags(self, tags: impl Into<Tags>) -> Self {
        Self {
            tags: tags.into(),
            ..self
        }
    }

    /// Sets the radius of the widest body that can take it, in metres: 0 or more.
    #[must_use]
    pub fn with_max_radius(self, max_radius: f32) -> Self {
        Self {
            max_radius: max_radius.clamp(f32::MIN, f32::MAX),
            ..self
        }
    }

    /// Sets a number whose meaning is the game's, such as the animation to play.
    #[must_use]
    pub fn with_user_data(self, user_data: u64) -> Self {
        Self { user_data, ..self }
    }

    /// The same link, from its start to its end only.
    #[must_use]
    pub fn one_way(self) -> Self {
        Self {
            is_one_way: true,
            ..self
        }
    }

    /// Where it starts, in metres.
    pub fn start(&self) -> Vec3 {
        self.ends[0]
    }

    /// Where it ends, in metres.
    pub fn end(&self) -> Vec3 {
        self.ends[1]
    }

    /// Its cost in metres of plain walking, if one was set.
    pub fn cost(&self) -> Option<f32> {
        self.cost
    }

    /// Its tags.
    pub fn tags(&self) -> Tags {
        self.tags
    }

    /// The radius of the widest body that can take it, in metres.
    pub fn max_radius(&self) -> f32 {
        self.max_radius
    }

    /// The game's number.
    pub fn user_data(&self) -> u64 {
        self.user_data
    }

    /// Whether it leads only from its start to its end.
    pub fn is_one_way(&self) -> bool {
        self.is_one_way
    }

    pub(crate) fn check(&self) -> Result<(), NavError> {
        COORDINATE.check_all(
            "a coordinate of the link",
            self.ends.map(<[f32; 3]>::from).as_flattened(),
        )?;
        Limits(0.0, 1e11, "0 to 1e11").check("the link's cost", self.cost.unwrap_or(0.0))?;
        Limits(0.0, f32::MAX, "0 or more").check("the link's max_radius", self.max_radius)
    }

    pub(crate) fn hash(&self) -> u64 {
        let numbers = self
            .ends
            .iter()
            .flat_map(Vec3::to_array)
            .chain([self.cost.unwrap_or(-1.0), self.max_radius]);
        let rest = [
            u64::from(self.tags.bits()) << 1 | u64::from(self.is_one_way),
            self.user_data,
        ];
        mix_all(numbers.map(bits).chain(rest))
    }
}
