//! The guns. They aim at the ways that agents mean to take, and never at an agent.

use std::f32::consts::TAU;

use anyhow::Result;
use underfoot::glam::{Vec2, Vec3, Vec3Swizzles};
use underfoot::prelude::*;
use underfoot_fixtures::Rng;

use super::agent::{Agent, State};
use super::world::{FIRE_REACH, World};

#[derive(Clone, Copy)]
pub enum Round {
    Shell,
    /// A shell for the sand, whose crater slumps.
    SandShell,
    Incendiary,
}

/// When each salvo falls, as a share of a typical trip, and what is in it.
pub const SALVOS: [(f32, &[Round]); 5] = {
    use Round::{Incendiary, SandShell, Shell};
    [
        (0.12, &[Shell, Shell, SandShell]),
        (0.38, &[Shell, Shell]),
        (0.7, &[Incendiary, SandShell]),
        (0.95, &[Incendiary, Shell]),
        (1.25, &[Shell, Shell]),
    ]
};

const ATTEMPTS: u16 = 800;

/// Fires one round, if there is a place for it.
pub fn fire(round: Round, world: &mut World, agents: &[Agent], rng: &mut Rng) -> Result<()> {
    let is_on_its_way = |agent: &&Agent| agent.state == State::Walking && !agent.route.is_empty();
    let walking: Vec<&Agent> = agents.iter().filter(is_on_its_way).collect();
    if walking.is_empty() {
        return Ok(());
    }
    let (surface, power) = match round {
        Round::SandShell => ("sand", 0.5),
        Round::Shell | Round::Incendiary => ("turf", 1.0),
    };
    for attempt in 0..ATTEMPTS {
        // Where the ways are crowded or narrow, later attempts are smaller and wider of the mark.
        let doubt = f32::from(attempt) / f32::from(ATTEMPTS);
        let miss =
            Vec2::new(rng.float(-1.0..1.0), rng.float(-1.0..1.0)) * (0.5 + 30.0 * doubt * doubt);
        let at = ahead_of(rng.pick(&walking), world, rng) + miss;
        let blow = Blow::explosive(
            at.x,
            at.y,
            power * rng.float(7e7..1.3e8) * (1.0 - 0.8 * doubt),
        );
        let material = world
            .terrain
            .column_at(at.x, at.y)
            .and_then(|column| world.terrain.catalogue().material(column.material));
        if material.is_none_or(|material| material.id() != surface) {
            continue;
        }
        let radius = match round {
            Round::Incendiary => FIRE_REACH,
            Round::Shell | Round::SandShell => world.terrain.preview(blow)?.radius,
        };
        let spares_all = walking
            .iter()
            .all(|agent| agent.position.xz().distance(at) > radius + 1.0);
        if spares_all && spares_goals(world, agents, at, radius) && has_way_round(world, at, radius)
        {
            return match round {
                Round::Incendiary => world.ignite(at),
                Round::Shell | Round::SandShell => world.shell(blow),
            };
        }
    }
    Ok(())
}

/// A place on the part of an agent's route that it has yet to walk.
fn ahead_of(agent: &Agent, world: &World, rng: &mut Rng) -> Vec2 {
    let (nodes, place) = (agent.route.nodes(), |node| world.floors.position(node));
    let behind = nodes
        .iter()
        .position(|&node| place(node).distance(agent.position) < 3.0);
    place(rng.pick(&nodes[behind.unwrap_or(0)..])).xz()
}

/// Whether a disc, and the earth thrown from it, keeps clear of every goal and of the way under the bridge.
fn spares_goals(world: &World, agents: &[Agent], at: Vec2, radius: f32) -> bool {
    let is_clear = |place: Vec3, room: f32| place.xz().distance(at) > radius + room;
    let spares_underpass = world.works.as_ref().is_none_or(|works| {
        let mut narrows = works
            .gully
            .iter()
            .filter(|bed| bed.distance(works.deck) < 15.0);
        narrows.all(|&bed| is_clear(bed, 4.0))
    });
    spares_underpass
        && agents
            .iter()
            .all(|agent| is_clear(world.floors.position(agent.goal), 10.0))
}

/// Whether open country leads most of the way round a disc in one piece, so that losing the disc cuts no one off.
fn has_way_round(world: &World, at: Vec2, radius: f32) -> bool {
    const POINTS: usize = 32;
    let ground = world.ground();
    let ring: [Option<bool>; POINTS] = std::array::from_fn(|turn| {
        let (sin, cos) = libm::sincosf(turn as f32 / POINTS as f32 * TAU);
        let on_ring = at + Vec2::new(cos, sin) * (radius + 2.2);
        // None is the road or the edge of the ground, which are never shelled.
        let hit = ground
            .highest(on_ring.x, on_ring.y)
            .filter(|hit| hit.half_width.is_infinite())?;
        Some(world.is_footing([on_ring.x, hit.y, on_ring.y].into()))
    });
    let closed = ring
        .iter()
        .filter(|&&is_open| is_open == Some(false))
        .count();
    let changes = (0..POINTS)
        .filter(|&i| ring[i] != ring[(i + 1) % POINTS])
        .count();
    let is_clear = |other: Vec2, room: f32| other.distance(at) > radius + room;
    !ring.contains(&None)
        && closed <= POINTS / 4
        && changes <= 2
        && world.trees.iter().all(|tree| is_clear(tree.foot.xz(), 1.5))
        && world
            .craters
            .iter()
            .all(|crater| is_clear(crater.point.xz(), crater.radius + 6.0))
        && world
            .fires
            .iter()
            .all(|&fire| is_clear(fire, FIRE_REACH + 4.0))
        && world
            .works
            .as_ref()
            .is_none_or(|works| works.outside_yard(at) > radius + 6.0)
}
