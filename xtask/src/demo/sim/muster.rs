//! Gives each agent a start and a goal that are joined to each other.

use anyhow::{Result, ensure};
use underfoot::glam::{Vec2, Vec3, Vec3Swizzles};
use underfoot::prelude::*;
use underfoot_fixtures::Rng;

use super::agent::{Agent, Band};
use super::world::World;

/// Goals lie in a block of this many columns and rows, one for each agent.
const RANKS: [u32; 2] = [16, 15];
const COUNT: u32 = RANKS[0] * RANKS[1];
/// Metres a tick.
const STRIDES: std::ops::Range<f32> = 0.32..0.42;

/// The agents, and the ticks that a typical one will need. They set out over about as many.
pub fn muster(world: &World, rng: &mut Rng) -> Result<(Vec<Agent>, u32)> {
    let floors = &world.floors;
    let region = largest_region(floors);
    ensure!(
        region.len() >= 2,
        "there is no walkable ground: it is all too narrow or too steep to stand on"
    );
    let goals = goals(world, &region);
    let home = floors.position(goals[0]);
    let places: Vec<Vec3> = region.iter().map(|&node| floors.position(node)).collect();
    let camps = [Band::Road, Band::Gully, Band::Meadow]
        .map(|band| (band, camp(world, band, &places, home)));

    let starts: Vec<(Band, Vec3)> = camps
        .iter()
        .cycle()
        .take(goals.len())
        .map(|(band, camp)| (*band, rng.pick(camp)))
        .collect();
    let distance = starts
        .iter()
        .map(|(_, start)| start.distance(home))
        .sum::<f32>()
        / COUNT as f32;
    let trip = ((distance / STRIDES.start) as u32).max(60);
    let agents = starts.into_iter().zip(goals).map(|((band, start), goal)| {
        Agent::new(
            band,
            start,
            goal,
            rng.float(STRIDES),
            rng.below(trip * 9 / 8),
        )
    });
    Ok((agents.collect(), trip))
}

/// Every node of the largest set that are joined to each other.
fn largest_region(floors: &FloorGrid) -> Vec<FloorNode> {
    let (mut rest, mut largest) = (Vec::new(), Vec::new());
    floors.nodes(|node| rest.push(node));
    while rest.len() > largest.len() {
        let region: Vec<FloorNode>;
        let member = rest[rest.len() / 2];
        (region, rest) = rest
            .iter()
            .partition(|&&node| floors.may_reach(node, member));
        largest = std::cmp::max_by_key(largest, region, Vec::len);
    }
    largest
}

/// Ranks in the yard. Without a yard in the region, the nodes at one end of it.
fn goals(world: &World, region: &[FloorNode]) -> Vec<FloorNode> {
    let floors = &world.floors;
    let in_ranks = world.works.as_ref().and_then(|works| {
        let place = |i| {
            let share = Vec2::new((i % RANKS[0]) as f32, (i / RANKS[0]) as f32)
                / Vec2::from(RANKS.map(|n| n as f32 - 1.0));
            let at =
                works.in_yard((share * 2.0 - 1.0) * Vec2::new(0.68, 0.62) + Vec2::new(0.04, -0.08));
            floors
                .nearest([at.x, works.yard.y, at.y], 3.0)
                .filter(|&node| floors.may_reach(node, region[0]))
        };
        (0..COUNT).map(place).collect()
    });
    in_ranks.unwrap_or_else(|| {
        let mut nodes = region.to_vec();

        for _ in 0..2 {
            let end = floors.position(nodes[nodes.len() - 1]);
            nodes.sort_by(|&a, &b| {
                floors
                    .position(a)
                    .distance(end)
                    .total_cmp(&floors.position(b).distance(end))
            });
        }
        let spread = (nodes.len() / (8 * COUNT as usize)).clamp(1, 4);
        nodes
            .into_iter()
            .step_by(spread)
            .cycle()
            .take(COUNT as usize)
            .collect()
    })
}

/// The places where a band may start: its own part of the site, or else anywhere far from home.
fn camp(world: &World, band: Band, places: &[Vec3], home: Vec3) -> Vec<Vec3> {
    let is_own = |at: &Vec3| {
        world.works.as_ref().is_some_and(|works| {
            let plan = works.site.to_plan(at.xz());
            match band {
                Band::Road => plan.x < -40.0 && (plan.y + 4.0).abs() < 12.0,
                Band::Gully => plan.x < -12.0 && plan.y < -19.0,
                Band::Meadow => plan.x < -32.0 && plan.y > 9.0,
            }
        })
    };
    let own: Vec<Vec3> = places.iter().copied().filter(is_own).collect();
    if own.len() >= COUNT as usize {
        return own;
    }
    let mut far = places.to_vec();
    far.sort_by(|a, b| b.distance(home).total_cmp(&a.distance(home)));
    far.truncate(places.len().div_ceil(3));
    far
}
