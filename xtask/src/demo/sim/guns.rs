//! The guns. They aim at the ways that agents mean to take, and never at an agent.

use std::f32::consts::TAU;

use anyhow::Result;
use underfoot::glam::{Vec2, Vec3Swizzles};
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
        (0.34, &[Shell, Incendiary, Shell]),
        (0.58, &[SandShell, Shell]),
        (0.82, &[Incendiary, Shell]),
        (1.15, &[Shell, Shell]),
    ]
};

/// Fires one round, if there is a place for it.
pub fn fire(round: Round, world: &mut World, agents: &[Agent], rng: &mut Rng) -> Result<()> {
    let walking: Vec<&Agent> = agents
        .iter()
        .filter(|agent| agent.state == State::Walking && !agent.route.is_empty())
        .collect();
    for attempt in 0..if walking.is_empty() { 0 } else { 600 } {
        let agent = rng.pick(&walking);
        let on_route = world.floors.position(rng.pick(agent.route.nodes())).xz();
        // Where the ways are crowded or narrow, later attempts are smaller and wider of the mark.
        let doubt = attempt as f32 / 600.0;
        let at =
            on_route + Vec2::new(rng.float(-1.0..1.0), rng.float(-1.0..1.0)) * (1.0 + 12.0 * doubt);
        let energy = rng.float(7e7..1.5e8) * (1.0 - 0.8 * doubt);
        let Some(column) = world.terrain.column_at(at.x, at.y) else {
            continue;
        };
        let material = world
            .terrain
            .catalogue()
            .material(column.material)
            .map(|material| material.id());
        let radius = match (round, material) {
            (Round::Incendiary, Some("turf")) => FIRE_REACH,
            (Round::Shell, Some("turf")) => {
                world
                    .terrain
                    .preview(Blow::explosive(at.x, at.y, energy))?
                    .radius
            }
            (Round::SandShell, Some("sand")) => {
                world
                    .terrain
                    .preview(Blow::explosive(at.x, at.y, 0.5 * energy))?
                    .radius
            }
            _ => continue,
        };
        if walking
            .iter()
            .all(|agent| agent.position.xz().distance(at) > radius + 1.0)
            && has_way_round(world, at, radius)
        {
            return match round {
                Round::Shell => world.shell(at, energy),
                Round::SandShell => world.shell(at, 0.5 * energy),
                Round::Incendiary => world.ignite(at),
            };
        }
    }
    Ok(())
}

/// Whether there is open country all round a disc, so that losing the disc cuts no one off.
fn has_way_round(world: &World, at: Vec2, radius: f32) -> bool {
    let is_open = |turn: u8| {
        let (sin, cos) = libm::sincosf(f32::from(turn) / 24.0 * TAU);
        let on_ring = at + Vec2::new(cos, sin) * (1.3 * radius + 1.5);
        let top = world
            .ground()
            .highest(on_ring.x, on_ring.y)
            .filter(|hit| hit.half_width.is_infinite());
        top.is_some_and(|hit| world.is_footing([on_ring.x, hit.y, on_ring.y].into()))
    };
    let is_clear = |other: Vec2| other.distance(at) > radius + 1.5;
    (0..24).all(is_open)
        && world.trees.iter().all(|tree| is_clear(tree.foot.xz()))
        && world
            .craters
            .iter()
            .all(|crater| is_clear(crater.point.xz()))
        && world
            .works
            .as_ref()
            .is_none_or(|works| works.outside_yard(at) > radius + 5.0)
}
