//! Plays a scene, and measures how well the agents behave.

use std::fmt::Write;

use glam::{Vec2, Vec3, Vec3Swizzles};
use underfoot_crowd::{Agent, AgentStatus, Crowd};
use underfoot_fixtures::Rng;
use underfoot_fixtures::nav::Block;

use crate::stage::Stage;

pub const SPEED: f32 = 3.0;
/// Slower agents have no heading to speak of, in metres a second.
const HEADING_SPEED: f32 = 0.3;

pub struct Scene {
    pub name: &'static str,
    /// Half the size of its floor, in metres.
    pub half: [f32; 2],
    pub walls: Vec<Block>,
    pub parties: Vec<Party>,
    /// The length of the free walk, in metres.
    pub distance: f32,
    /// How many times the free walk's time the last agent may take.
    pub required: f32,
    /// How far from its goal one may end, in metres.
    pub farthest: f32,
    pub has_through_traffic: bool,
}

/// Agents who get one order.
#[derive(Clone)]
pub struct Party {
    pub places: Vec<Vec2>,
    pub radius: f32,
    pub goal: Option<Vec2>,
}

#[derive(Debug, Default)]
pub struct Outcome {
    pub late: usize,
    /// Over the free walk's.
    pub time: f32,
    /// As shares of the two radii: the worst, and the 99th percentile of the pairs that overlap.
    pub overlap: f32,
    pub usual_overlap: f32,
    /// In an agent-second.
    pub reversals: f32,
    /// The most, in metres: from where an agent arrived, into a wall, and from its goal at the end.
    pub drift: f32,
    pub in_wall: f32,
    pub farthest: f32,
}

impl Scene {
    /// Seed 0 plays it as it is written. Others turn, mirror and jitter it.
    pub fn play(&self, seed: u64, rate: u32) -> Outcome {
        let (mut rng, mut stage) = (Rng::new(seed), Stage::new(&self.walls[..]));
        if seed > 0 {
            let (sin, cos) = libm::sincosf(rng.float(0.0..std::f32::consts::TAU));
            stage.axes = [
                Vec2::new(cos, sin),
                Vec2::new(-sin, cos) * [1.0, -1.0][seed as usize % 2],
            ];
        }
        let widest = self
            .parties
            .iter()
            .map(|it| it.radius)
            .max_by(f32::total_cmp)
            .unwrap();
        // Open ground looks the same from every side, and needs no larger floor when it is turned.
        let floors = if self.walls.is_empty() {
            Stage::new([])
        } else {
            stage.clone()
        }
        .bake(self.half, widest);
        let (mut crowd, mut goals) = (Crowd::new(&floors).unwrap(), Vec::new());
        let to_world = |point: Vec2| stage.to_world(Vec3::new(point.x, 0.0, point.y));
        for party in &self.parties {
            let add = |&place: &Vec2| {
                let jitter =
                    Vec2::new(rng.float(-0.04..0.04), rng.float(-0.04..0.04)) * f32::from(seed > 0);
                let agent = Agent::new(to_world(place + jitter))
                    .with_radius(party.radius)
                    .with_speed(SPEED);
                crowd.add(&floors, agent).unwrap()
            };
            let ids: Vec<_> = party.places.iter().map(add).collect();
            party
                .goal
                .inspect(|&goal| crowd.send(&ids, to_world(goal)).unwrap());
            goals.extend(ids.iter().map(|_| party.goal.map(to_world)));
        }

        let (seconds, free) = (1.0 / rate as f32, self.distance / SPEED);
        let mut outcome = Outcome {
            late: goals.iter().flatten().count(),
            ..Outcome::default()
        };
        let (mut arrivals, mut headings) = (vec![None; goals.len()], vec![Vec2::ZERO; goals.len()]);
        let (mut overlaps, mut near, mut walked, mut tracks) = (
            Vec::new(),
            Vec::new(),
            0.0,
            vec![String::new(); goals.len()],
        );
        let plots = std::env::var("CROWD_TRACKS").ok();
        for tick in 1.. {
            let now = tick as f32 * seconds;
            if now > 2.0 * self.required * free
                || (outcome.late == 0 && now > outcome.time * free + 2.0)
            {
                break;
            }
            crowd.step(&floors, seconds).unwrap();
            for (id, agent) in crowd.agents() {
                let (index, feet) = (id.index() as usize, agent.position);
                if agent.status == AgentStatus::Arrived && arrivals[index].is_none() {
                    (arrivals[index], outcome.time, outcome.late) =
                        (Some(feet), now / free, outcome.late - 1);
                }
                // The arrived make way for strangers, so where those pass through them drift counts from the last arrival.
                if self.has_through_traffic && outcome.late > 0 {
                    arrivals[index] = arrivals[index].map(|_| feet);
                }
                raise(
                    &mut outcome.drift,
                    arrivals[index].map_or(0.0, |it| feet.distance(it)),
                );
                walked += seconds * f32::from(agent.status != AgentStatus::Arrived);
                if agent.velocity.length() > HEADING_SPEED {
                    outcome.reversals += f32::from(agent.velocity.xz().dot(headings[index]) < 0.0);
                    headings[index] = agent.velocity.xz();
                } else {
                    headings[index] = Vec2::ZERO;
                }
                if agent.velocity != Vec3::ZERO {
                    raise(&mut outcome.in_wall, agent.radius - stage.clearance(feet));
                    crowd.near(feet, agent.radius + widest, &mut near);
                    let others = near
                        .iter()
                        .filter(|&&it| it != id)
                        .filter_map(|&it| crowd.agent(it));
                    let shares = others
                        .map(|it| 1.0 - it.position.distance(feet) / (it.radius + agent.radius));
                    overlaps.extend(shares.filter(|&share| share > 0.0));
                }
                if plots.is_some() && tick % (rate / 10) == 0 {
                    let at = stage.to_scene(feet.xz());
                    write!(tracks[index], "{:.2},{:.2} ", at.x, at.y).unwrap();
                }
            }
        }
        overlaps.sort_by(f32::total_cmp);
        outcome.overlap = overlaps.last().copied().unwrap_or(0.0);
        outcome.usual_overlap = overlaps
            .get(overlaps.len() * 99 / 100)
            .copied()
            .unwrap_or(0.0);
        outcome.reversals /= walked;
        for ((_, agent), goal) in crowd.agents().zip(&goals) {
            raise(
                &mut outcome.farthest,
                goal.map_or(0.0, |it| it.distance(agent.position)),
            );
        }
        plots.inspect(|folder| {
            std::fs::write(
                format!("{folder}/{}-{seed}-{rate}.svg", self.name),
                self.plot(&tracks),
            )
            .unwrap()
        });
        outcome
    }

    /// What is wrong with an outcome, if anything.
    pub fn fault(&self, outcome: &Outcome) -> Option<&'static str> {
        let checks = [
            (outcome.late == 0, "some did not arrive"),
            (outcome.time <= self.required, "too slow"),
            (outcome.in_wall <= 0.005, "one entered a wall"),
            (
                outcome.overlap <= 0.25 && outcome.usual_overlap <= 0.13,
                "too much overlap",
            ),
            (outcome.reversals <= 0.2, "too much jitter"),
            (outcome.drift < 0.5, "one drifted after arriving"),
            (
                outcome.farthest <= self.farthest,
                "one ended far from its goal",
            ),
        ];
        checks.iter().find(|check| !check.0).map(|check| check.1)
    }

    fn plot(&self, tracks: &[String]) -> String {
        let [x, z] = self.half;
        let mut svg = format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="-{x} -{z} {} {}">"#,
            2.0 * x,
            2.0 * z
        );
        for wall in &self.walls {
            let (at, size) = (wall.min, wall.max - wall.min);
            writeln!(
                svg,
                r#"<rect x="{}" y="{}" width="{}" height="{}"/>"#,
                at.x, at.z, size.x, size.z
            )
            .unwrap();
        }
        let parties = self
            .parties
            .iter()
            .enumerate()
            .flat_map(|(number, party)| party.places.iter().map(move |_| number));
        for (track, party) in tracks.iter().zip(parties) {
            let color = ["crimson", "royalblue", "green", "orange"][party % 4];
            writeln!(
                svg,
                r#"<polyline points="{track}" fill="none" stroke="{color}" stroke-width="0.04"/>"#
            )
            .unwrap();
        }
        svg + "</svg>"
    }
}

fn raise(most: &mut f32, value: f32) {
    *most = if value > *most { value } else { *most };
}
