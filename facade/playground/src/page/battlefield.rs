//! The battle, with a visitor in command.

use std::collections::BTreeMap;

use anyhow::Result;
use underfoot::glam::{Vec3, Vec3Swizzles};
use underfoot::prelude::*;
use underfoot::terrain::ViewGrid;

use super::Scene;
use super::ground::GroundMeshes;
use super::message::{Phase, Ray, Reply, Request, SceneName, Style, Tool, View, milliseconds};
use crate::Host;
use crate::battle::looks::{self, Model};
use crate::battle::{Battle, Command, Setup, TICKS_A_SECOND, TickTimes, Timeline};
use crate::shapes::{Instance, Mesh, color, lift, mix};

/// The longest side of the land, in metres.
pub const SIDE: u32 = 320;
const AGENTS: u32 = 2000;
/// The side of a cell of the fog of war, how far an agent sees, and how far apart those who look
/// out are, in metres.
const FOG_CELL: f32 = 2.0;
const SIGHT: f32 = 90.0;
const LOOKOUTS: f32 = 28.0;
/// The ticks between two looks.
const FOG_TICKS: u32 = 10;
/// The metres that a drag covers before its tool acts again.
const STROKE: f32 = 3.0;

pub struct Battlefield {
    timeline: Timeline,
    ground: GroundMeshes,
    /// For each agent of the army.
    selected: Vec<bool>,
    /// Where the present drag began, and where its tool last acted.
    stroke: Option<[Vec3; 2]>,
    fog: ViewGrid,
    has_fog: bool,
    /// When the fog was last worked out.
    fog_tick: Option<u32>,
    /// The last second's ticks.
    times: Vec<TickTimes>,
}

impl Battlefield {
    pub fn new(
        land: Option<HeightField>,
        agents: Option<u32>,
        host: Host<'_>,
        reply: &mut Reply,
    ) -> Result<Self> {
        let setup = Setup {
            seed: 1,
            agents: agents.or(land.is_none().then_some(AGENTS)),
            side: SIDE,
            land,
        };
        let mut timeline = Timeline::new(Battle::new(setup, host)?);
        timeline.order(Command::Barrage { shells_a_second: 1 })?;
        let (battle, mut ring) = (timeline.battle(), Mesh::default());
        for model in Model::ALL {
            reply.mesh(name(model), Style::Model, &model.mesh());
        }
        ring.cone(Vec3::ZERO, [1.0, 1.0], 0.25, 8, Vec3::ONE);
        reply.mesh("ring", Style::Model, &ring);
        reply.copies(name(Model::Tree), Model::Tree.instances(battle));
        reply.mesh("scenery", Style::Solid, &looks::scenery(battle));

        let (max, count) = (battle.terrain.max(), battle.crowd.len());
        let army = battle.agents().map(|it| it.position).sum::<Vec3>() / count as f32;
        let ahead = mix(army, lift(max / 2.0, army.y), 0.7);
        reply.view = Some(View {
            scene: SceneName::Battlefield,
            target: ahead
                .with_y(battle.terrain.height_at(ahead.x, ahead.z).unwrap_or(army.y))
                .into(),
            radius: 0.3 * max.max_element(),
            bounds: [
                [0.0, -10.0, 0.0],
                lift(max, army.y + 0.4 * max.max_element()).into(),
            ],
        });
        Ok(Self {
            fog: ViewGrid::new([0.0; 2], FOG_CELL, (max / FOG_CELL).ceil().as_uvec2())?,
            has_fog: true,
            fog_tick: None,
            ground: GroundMeshes::default(),
            selected: vec![false; count],
            stroke: None,
            times: Vec::new(),
            timeline,
        })
    }

    fn point(&mut self, tool: Tool, phase: Phase, ray: Ray, reply: &mut Reply) -> Result<()> {
        // A press that misses the ground must not carry the last stroke on.
        self.stroke.take_if(|_| phase != Phase::Drag);
        let Some(point) = self.timeline.battle().pick(ray.origin(), ray.direction()) else {
            return Ok(());
        };
        let [first, last] = match (phase, self.stroke) {
            (Phase::Down, _) => [point; 2],
            (Phase::Drag, Some(stroke))
                if stroke[1].distance(point) > STROKE && tool != Tool::Send =>
            {
                stroke
            }
            _ => return Ok(()),
        };
        self.stroke = Some([first, point]);
        let at = point.xz().into();
        self.timeline.order(match tool {
            Tool::Shell => Command::Shell { at },
            Tool::Burn => Command::Burn { at },
            Tool::Dig => Command::Dig {
                from: last.xz().into(),
                to: at,
            },
            Tool::Flatten => Command::Level {
                at,
                height: first.y,
            },
            _ => {
                let agents: Vec<_> = (0..)
                    .zip(&self.selected)
                    .filter(|it| *it.1)
                    .map(|it| it.0)
                    .collect();
                if agents.is_empty() {
                    reply.note = Some("Drag a box round some soldiers first.".into());
                    return Ok(());
                }
                reply.note = Some(format!("Sent {}.", agents.len()));
                let mut flag = Mesh::default();
                flag.rod(point, point + Vec3::Y * 6.0, 0.2, Vec3::ONE);
                flag.cuboid(
                    point + Vec3::new(0.0, 4.4, -0.05),
                    point + Vec3::new(2.6, 6.0, 0.05),
                    color(0x7CFFB0),
                );
                reply.mesh("flag", Style::Solid, &flag);
                Command::Send {
                    agents,
                    goal: point.into(),
                }
            }
        })
    }

    fn select(&mut self, rays: &[Ray; 4], add: bool) {
        let middle: Vec3 = rays.iter().map(|ray| ray.direction()).sum();
        let sides = [0, 1, 2, 3].map(|side| {
            let normal = rays[side]
                .direction()
                .cross(rays[(side + 1) % 4].direction())
                .normalize_or_zero();
            normal * normal.dot(middle).signum()
        });
        for (selected, agent) in self
            .selected
            .iter_mut()
            .zip(self.timeline.battle().agents())
        {
            let chest = agent.position + Vec3::Y - rays[0].origin();
            *selected =
                (add && *selected) || sides.iter().all(|side| side.dot(chest) > -agent.radius);
        }
    }

    fn draw(&mut self, eye: Vec3, reply: &mut Reply) -> Result<()> {
        let mut dirty = Vec::new();
        self.timeline.drain_dirty_chunks(&mut dirty);
        self.draw_fog(reply);
        let battle = self.timeline.battle();
        self.ground.update(&battle.terrain, &dirty, eye, reply)?;
        for model in [Model::Soldier, Model::Tank, Model::Clod] {
            reply.copies(name(model), model.instances(battle));
        }
        let selected = battle.agents().zip(&self.selected).filter(|it| *it.1);
        reply.copies(
            "ring",
            selected.map(|(agent, _)| Instance {
                scale: agent.radius + 0.35,
                tint: color(0x7CFFB0) * 1.5,
                ..looks::figure(&agent)
            }),
        );
        reply.mesh("bridge", Style::Solid, &looks::bridge(battle));
        let puffs = looks::puffs(battle).into_iter();
        let numbers = puffs.flat_map(|it| {
            [
                it.position.x,
                it.position.y,
                it.position.z,
                it.radius,
                it.color.x,
                it.color.y,
                it.color.z,
                it.opacity,
            ]
        });
        reply.numbers("puffs", Style::Puffs, numbers);

        let mean = |part: fn(&TickTimes) -> f64| {
            milliseconds(
                self.times.iter().map(part).fold(0.0, |sum, it| sum + it)
                    / self.times.len().max(1) as f64,
            )
        };
        let census = battle.census();
        reply.time = Some([battle.ticks, self.timeline.end()]);
        reply.facts = Some(vec![
            ("Tick", mean(|it| it.total)),
            ("· terrain", mean(|it| it.terrain)),
            ("· floors", mean(|it| it.floors)),
            ("· crowd", mean(|it| it.crowd)),
            ("Agents", census.agents.to_string()),
            ("Arrived", census.arrived.to_string()),
            (
                "Selected",
                self.selected.iter().filter(|it| **it).count().to_string(),
            ),
            ("Craters", battle.craters.to_string()),
            (
                "Tiles redone",
                format!(
                    "{} a second",
                    self.times.iter().map(|it| it.tiles).sum::<usize>()
                ),
            ),
            ("State hash", battle.state_hash()),
        ]);
        Ok(())
    }

    fn draw_fog(&mut self, reply: &mut Reply) {
        let battle = self.timeline.battle();
        if self
            .fog_tick
            .is_some_and(|tick| tick.abs_diff(battle.ticks) < FOG_TICKS)
        {
            return;
        }
        self.fog_tick = Some(battle.ticks);
        self.fog.clear();
        // Those who stand close together see much the same.
        let lookouts: BTreeMap<_, _> = battle
            .agents()
            .map(|it| {
                (
                    (it.position.xz() / LOOKOUTS).as_ivec2().to_array(),
                    it.position,
                )
            })
            .collect();
        for feet in lookouts.into_values().filter(|_| self.has_fog) {
            battle
                .terrain
                .viewshed(feet + Vec3::Y * 2.5, SIGHT, 1.8, &mut self.fog);
        }
        let size = self.fog.size();
        let cells = (0..size.element_product())
            .map(|i| f32::from(!self.has_fog || self.fog.is_visible([i % size.x, i / size.x])));
        reply.numbers(
            "fog",
            Style::Fog,
            [FOG_CELL, size.x as f32, size.y as f32]
                .into_iter()
                .chain(cells),
        );
    }
}

impl Scene for Battlefield {
    fn handle(&mut self, request: &Request, host: Host<'_>, reply: &mut Reply) -> Result<()> {
        match *request {
            Request::Frame { ticks, eye, .. } => {
                for _ in 0..ticks {
                    let times = self.timeline.tick(host)?;
                    reply.tick_times.push(times.total);
                    self.times.push(times);
                }
                self.times
                    .drain(..self.times.len().saturating_sub(TICKS_A_SECOND as usize));
                self.draw(eye.into(), reply)?;
            }
            Request::Seek { tick } => self.timeline.seek(tick, host)?,
            Request::Pointer { tool, phase, ray } => self.point(tool, phase, ray, reply)?,
            Request::Select { ref rays, add } => self.select(rays, add),
            Request::SelectAll => self.selected.fill(true),
            Request::Set { ref name, value } if name == "fog" => {
                (self.has_fog, self.fog_tick) = (value > 0.0, None)
            }
            Request::Set { value, .. } => self.timeline.order(Command::Barrage {
                shells_a_second: value as u32,
            })?,
            Request::Replay => {
                reply.download = Some(serde_json::to_string(&self.timeline.replay())?)
            }
            _ => {}
        }
        Ok(())
    }
}

fn name(model: Model) -> &'static str {
    match model {
        Model::Soldier => "soldier",
        Model::Tank => "tank",
        Model::Tree => "tree",
        Model::Clod => "clod",
    }
}
