//! The stored forms of obstacles and links.

use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::link::Link;
use super::links::{Links, Placed};
use super::obstacle::Obstacle;
use crate::error::NavError;
use crate::save::{Extended, Grown, Stored, stored};
use crate::store::slots::{Slots, SlotsWire};
use crate::tiles::layout::Layout;

stored!(Obstacle);
stored!(Link);

/// In place of a radius: `more` follows.
const MORE: f32 = -1.0;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct ObstacleWire {
    center: [f32; 2],
    axis: [f32; 2],
    half_size: [f32; 2],
    radius: f32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    more: Option<ExactObstacle>,
}

/// Version 2, for an obstacle that version 1 cannot hold exactly.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct ExactObstacle {
    center: [f64; 2],
    axis: [f64; 2],
    half_size: [f64; 2],
    radius: f32,
    heights: [f32; 2],
}

impl Grown for ObstacleWire {
    const NAME: &str = "ObstacleWire";
    const FIELDS: &[&str] = &["center", "axis", "half_size", "radius", "more"];
    type More = ExactObstacle;

    fn more(&mut self) -> Option<&mut Option<ExactObstacle>> {
        (self.radius == MORE).then_some(&mut self.more)
    }
}

impl ObstacleWire {
    fn read(self) -> Obstacle {
        let [center, axis, half_size] =
            [self.center, self.axis, self.half_size].map(|it| it.map(f64::from));
        let first = ExactObstacle {
            center,
            axis,
            half_size,
            radius: self.radius,
            heights: Obstacle::ANY_HEIGHT,
        };
        let ExactObstacle {
            center,
            axis,
            half_size,
            radius,
            heights,
        } = self.more.unwrap_or(first);
        Obstacle {
            center,
            axis,
            half_size,
            radius,
            heights,
        }
    }
}

impl Stored for Obstacle {
    type Wire = Extended<ObstacleWire>;

    fn to_wire(&self) -> Self::Wire {
        let Self {
            center,
            axis,
            half_size,
            radius,
            heights,
        } = *self;
        let wire = |radius, more| {
            let [center, axis, half_size] =
                [center, axis, half_size].map(|it| it.map(|it| it as f32));
            ObstacleWire {
                center,
                axis,
                half_size,
                radius,
                more,
            }
        };
        Extended(if radius != MORE && wire(radius, None).read() == *self {
            wire(radius, None)
        } else {
            wire(
                MORE,
                Some(ExactObstacle {
                    center,
                    axis,
                    half_size,
                    radius,
                    heights,
                }),
            )
        })
    }

    fn from_wire(wire: Self::Wire) -> Result<Self, NavError> {
        let obstacle = wire.0.read();
        obstacle.check().map(|()| obstacle)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct LinkWire {
    ends: [[f32; 3]; 2],
    cost: Option<f32>,
    tags: u32,
    max_radius: f32,
    one_way: bool,
    user_data: u64,
}

impl Stored for Link {
    type Wire = LinkWire;

    fn to_wire(&self) -> LinkWire {
        LinkWire {
            ends: self.ends.map(Into::into),
            cost: self.cost,
            tags: self.tags.bits(),
            max_radius: self.max_radius,
            one_way: self.is_one_way,
            user_data: self.user_data,
        }
    }

    fn from_wire(wire: LinkWire) -> Result<Self, NavError> {
        let link = Self {
            ends: wire.ends.map(Into::into),
            cost: wire.cost,
            tags: wire.tags.into(),
            max_radius: wire.max_radius,
            is_one_way: wire.one_way,
            user_data: wire.user_data,
        };
        link.check().map(|()| link)
    }
}

/// A grid's links with their ids.
#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct LinksWire {
    slots: SlotsWire<LinkWire>,
    /// The empty slots in the order of reuse, last first.
    free: Vec<u32>,
}

impl LinksWire {
    pub fn of<N: Copy + Eq>(links: &Links<N>) -> Self {
        let (slots, free) = links.slots.to_wire(|placed| placed.link.to_wire());
        Self { slots, free }
    }

    /// The links, asleep, for `links` to adopt.
    pub fn load<N: Copy + Eq>(
        self,
        layout: &Layout,
        links: &Links<N>,
    ) -> Result<Slots<Placed<N>>, NavError> {
        Slots::from_wire(self.slots, &self.free, |wire| {
            links.place(layout, Link::from_wire(wire)?)
        })
    }
}
