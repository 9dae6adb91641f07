//! The stored form of a path.

use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::nav_path::{NavPath, check};
use super::polyline::Cursor;
use super::steering::Steering;
use crate::check::{CELL_SIZE, Limits};
use crate::error::NavError;
use crate::save::{Extended, Grown, Stored, ensure, stored};

stored!(NavPath, b"UFNP");
stored!(Steering);

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct PathWire {
    steering: SteeringWire,
    /// The points that are walked between teleports.
    legs: Vec<Vec<[f32; 3]>>,
    /// Negated if `more` follows.
    cell_size: Option<f32>,
    /// A point, counted through all the legs, and the metres beyond it.
    progress: (u32, f32),
    aim: (u32, f32),
    at_teleport: bool,
    /// Version 2: how far above the line the ground is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    more: Option<f32>,
}

impl Grown for PathWire {
    const NAME: &str = "PathWire";
    const FIELDS: &[&str] = &[
        "steering",
        "legs",
        "cell_size",
        "progress",
        "aim",
        "at_teleport",
        "more",
    ];
    type More = f32;

    fn more(&mut self) -> Option<&mut Option<f32>> {
        self.cell_size
            .is_some_and(|size| size < 0.0)
            .then_some(&mut self.more)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SteeringWire {
    look_ahead: f32,
    arrival_distance: f32,
    corner_cut: Option<f32>,
}

impl Stored for NavPath {
    type Wire = Extended<PathWire>;
    const VERSION: u16 = 2;

    fn to_wire(&self) -> Self::Wire {
        let legs = self
            .vertices
            .as_slice()
            .split_inclusive(|vertex| vertex.length == 0.0);
        let [progress, aim] =
            [self.progress, self.aim].map(|cursor| (cursor.segment as u32, cursor.along));
        let more = (self.lift != 0.0).then_some(self.lift);
        Extended(PathWire {
            steering: self.steering.to_wire(),
            legs: legs
                .map(|leg| leg.iter().map(|vertex| vertex.point.into()).collect())
                .collect(),
            cell_size: self
                .cell_size
                .map(|size| if more.is_some() { -size } else { size }),
            progress,
            aim,
            at_teleport: self.at_teleport,
            more,
        })
    }

    fn from_wire(Extended(wire): Self::Wire) -> Result<Self, NavError> {
        let mut path = Self::new().with_steering(Steering::from_wire(wire.steering)?)?;
        for leg in &wire.legs {
            check(leg)?;
            leg.iter()
                .enumerate()
                .for_each(|(place, &point)| path.vertices.push(point.into(), place == 0));
        }
        let cursor = |(segment, along): (u32, f32)| {
            let cursor = Cursor {
                segment: segment as usize,
                along,
            };
            let on_line = |length| along == 0.0 || (0.0..length).contains(&along);
            let valid = path
                .vertices
                .as_slice()
                .get(cursor.segment)
                .map_or(cursor == Cursor::default(), |vertex| on_line(vertex.length));
            ensure(valid, "its progress is off its route").map(|()| cursor)
        };
        let (progress, aim) = (cursor(wire.progress)?, cursor(wire.aim)?);
        let (cell_size, lift) = (wire.cell_size.map(f32::abs), wire.more.unwrap_or(0.0));
        Limits(-1e16, 1e16, "finite").check("the ground's height over the path", lift)?;
        cell_size.map_or(Ok(()), |size| CELL_SIZE.check("the cell size", size))?;
        Ok(Self {
            cell_size,
            lift,
            progress,
            aim,
            at_teleport: wire.at_teleport,
            ..path
        })
    }
}

impl Stored for Steering {
    type Wire = SteeringWire;

    fn to_wire(&self) -> SteeringWire {
        SteeringWire {
            look_ahead: self.look_ahead(),
            arrival_distance: self.arrival_distance(),
            corner_cut: self.corner_cut(),
        }
    }

    fn from_wire(wire: SteeringWire) -> Result<Self, NavError> {
        let steering = Self::default()
            .with_look_ahead(wire.look_ahead)
            .with_arrival_distance(wire.arrival_distance);
        let steering = wire
            .corner_cut
            .map_or(steering, |limit| steering.with_corner_cut(limit));
        steering.check().map(|()| steering)
    }
}
