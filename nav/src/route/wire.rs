//! The stored form of a route, so that a saved game can still ask whether it is open.

use alloc::borrow::Cow;
use alloc::vec::Vec;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::found::{Route, Teleport};
use crate::check::CELL_SIZE;
use crate::cost::Cost;
use crate::error::NavError;
use crate::save::{Extended, Grown, ensure};
use crate::step::LinkId;
use crate::traveller::Traveller;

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
    /// 0 if `more` follows.
    agent_size: u32,
    cell_size: Option<f32>,
    limit: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    more: Option<More>,
}

/// Version 2.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct More {
    traveller: Traveller,
    /// For each teleport.
    links: Vec<Option<LinkId>>,
}

impl<N: Clone> Grown for RouteWire<'_, N> {
    const NAME: &'static str = "RouteWire";
    const FIELDS: &'static [&'static str] = &[
        "nodes",
        "points",
        "teleports",
        "corners",
        "cost",
        "avoid",
        "agent_size",
        "cell_size",
        "limit",
        "more",
    ];
    type More = More;

    fn more(&mut self) -> Option<&mut Option<More>> {
        (self.agent_size == 0).then_some(&mut self.more)
    }
}

fn traveller(avoid: u32, agent_size: u32) -> Traveller {
    Traveller::new().avoiding(avoid).with_agent_size(agent_size)
}

impl<N: Clone + Serialize> Serialize for Route<N> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (avoid, size) = (self.traveller.avoid.bits(), self.traveller.size);
        let links: Vec<_> = self
            .teleports
            .iter()
            .map(|teleport| teleport.link)
            .collect();
        let is_new = self.traveller != traveller(avoid, size) || links.iter().any(Option::is_some);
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
            avoid,
            agent_size: if is_new { 0 } else { size },
            more: is_new.then_some(More {
                traveller: self.traveller,
                links,
            }),
            cell_size: self.cell_size,
            limit: self.limit.and_then(|limit| limit.try_into().ok()),
        };
        wire.serialize(serializer)
    }
}

impl<'de, N: Clone + Deserialize<'de>> Deserialize<'de> for Route<N> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        checked(Extended::deserialize(deserializer)?.0).map_err(serde::de::Error::custom)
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
            && wire
                .more
                .as_ref()
                .is_none_or(|more| more.links.len() == wire.teleports.len()),
        "its parts do not agree",
    )?;
    wire.cell_size
        .map_or(Ok(()), |size| CELL_SIZE.check("the cell size", size))?;
    let (traveller, links) = wire.more.map_or(
        (traveller(wire.avoid, wire.agent_size), Vec::new()),
        |more| (more.traveller, more.links),
    );
    let mut links = links.into_iter();
    Ok(Route {
        nodes: wire.nodes.into_owned(),
        points: wire.points.into_iter().map(Into::into).collect(),
        teleports: wire
            .teleports
            .into_iter()
            .map(|[node, point]| Teleport {
                node: node as usize,
                point: point as usize,
                link: links.next().flatten(),
            })
            .collect(),
        corners: wire.corners,
        cost: Cost(wire.cost),
        traveller,
        cell_size: wire.cell_size,
        limit: wire.limit.map(|limit| limit as usize),
        excess: 0,
    })
}
