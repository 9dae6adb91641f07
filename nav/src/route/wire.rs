//! The stored form of a route, so that a saved game can still ask whether it is open.

use alloc::borrow::Cow;
use alloc::vec::Vec;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::found::{Route, Teleport};
use crate::check::CELL_SIZE;
use crate::engine::plan::Traveller;
use crate::save::ensure;
use crate::{Cost, NavError};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct RouteWire<'a, N: Clone> {
    nodes: Cow<'a, [N]>,
    points: Vec<[f32; 3]>,
    /// Each entrance's place among the nodes, and among the points.
    teleports: Vec<[u32; 2]>,
    corners: Vec<u32>,
    cost: u64,
    avoid: u32,
    agent_size: u32,
    cell_size: Option<f32>,
    limit: Option<u32>,
}

impl<N: Clone + Serialize> Serialize for Route<N> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let wire = RouteWire {
            nodes: Cow::Borrowed(self.nodes()),
            points: self.points.iter().map(|point| point.to_array()).collect(),
            teleports: self
                .teleports
                .iter()
                .map(|teleport| [teleport.node as u32, teleport.point as u32])
                .collect(),
            corners: self.corners.clone(),
            cost: self.cost.0,
            avoid: self.traveller.avoid.bits(),
            agent_size: self.traveller.size,
            cell_size: self.cell_size,
            limit: self.limit.and_then(|limit| limit.try_into().ok()),
        };
        wire.serialize(serializer)
    }
}

impl<'de, N: Clone + Deserialize<'de>> Deserialize<'de> for Route<N> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        checked(RouteWire::deserialize(deserializer)?).map_err(serde::de::Error::custom)
    }
}

fn checked<N: Clone>(wire: RouteWire<'_, N>) -> Result<Route<N>, NavError> {
    let (nodes, points) = (wire.nodes.len() as u64, wire.points.len() as u64);
    let rise = |a: &u32, b: &u32| a < b;
    let teleports_fit = wire
        .teleports
        .is_sorted_by(|a, b| rise(&a[0], &b[0]) && rise(&a[1], &b[1]))
        && wire.teleports.last().is_none_or(|&[node, point]| {
            u64::from(node) + 1 < nodes && u64::from(point) + 1 < points
        });
    let corners_fit = wire.corners.is_sorted_by(rise)
        && wire
            .corners
            .last()
            .is_none_or(|&last| wire.corners[0] == 0 && u64::from(last) + 1 == nodes);
    let points_fit = (nodes == 0) == (points == 0)
        && wire
            .points
            .as_flattened()
            .iter()
            .all(|value| value.is_finite());
    ensure(
        teleports_fit
            && corners_fit
            && points_fit
            && wire.cost <= Cost::MAX.0
            && wire.agent_size > 0,
        "its parts do not agree",
    )?;
    wire.cell_size
        .map_or(Ok(()), |size| CELL_SIZE.check("the cell size", size))?;
    Ok(Route {
        nodes: wire.nodes.into_owned(),
        points: wire.points.into_iter().map(Into::into).collect(),
        teleports: wire
            .teleports
            .into_iter()
            .map(|[node, point]| Teleport {
                node: node as usize,
                point: point as usize,
            })
            .collect(),
        corners: wire.corners,
        cost: Cost(wire.cost),
        traveller: Traveller {
            avoid: wire.avoid.into(),
            size: wire.agent_size,
        },
        cell_size: wire.cell_size,
        limit: wire.limit.map(|limit| limit as usize),
        excess: 0,
    })
}
