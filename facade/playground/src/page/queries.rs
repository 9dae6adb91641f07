//! A circle, a cone and a ray among moving colliders.

use std::f32::consts::{PI, TAU};

use anyhow::Result;
use underfoot::glam::{Vec2, Vec3, Vec3Swizzles};
use underfoot::prelude::*;
use underfoot::spatial::{Circle, Collider, Cone, Filter, Shape};
use underfoot_fixtures::Rng;

use super::Scene;
use super::message::{Phase, Reply, Request, SceneName, Style, View, milliseconds};
use crate::Host;
use crate::battle::TICKS_A_SECOND;
use crate::shapes::{Mesh, color, heading, lift};

/// Half the field's width and depth, in metres.
const HALF: Vec2 = Vec2::new(52.0, 30.0);
/// The circle's, the cone's and the ray's.
const HUES: [u32; 3] = [0x3CE0A0, 0xFFC93C, 0xFF5F7A];

pub struct Queries {
    index: SpatialIndex<u32>,
    count: u32,
    aperture: f32,
    /// The origin and the far end of the circle, the cone and the ray.
    handles: [[Vec2; 2]; 3],
    /// The query and the end that is being dragged.
    held: Option<[usize; 2]>,
    /// The present tick, and the latest so far.
    time: [u32; 2],
}

impl Queries {
    pub fn new(reply: &mut Reply) -> Self {
        let bounds = [lift(-HALF, 0.0).into(), lift(HALF, 1.0).into()];
        reply.view = Some(View {
            scene: SceneName::Queries,
            target: [0.0; 3],
            radius: 1.25 * HALF.y,
            bounds,
        });
        let handles = [
            [[-22.0, -9.0], [-11.0, -9.0]],
            [[2.0, 6.0], [25.0, -12.0]],
            [[-32.0, 21.0], [30.0, 15.0]],
        ];
        Self {
            index: SpatialIndex::new(),
            count: 500,
            aperture: PI / 3.0,
            handles: handles.map(|ends| ends.map(Vec2::from)),
            held: None,
            time: [0; 2],
        }
    }

    fn draw(&mut self, host: Host<'_>, reply: &mut Reply) {
        let (seconds, size) = (
            self.time[0] as f32 / TICKS_A_SECOND as f32,
            (500.0 / self.count as f32).sqrt(),
        );
        let colliders: Vec<_> = (0..self.count)
            .map(|id| collider(id, seconds, size))
            .collect();
        let ((), rebuild) = host.timed(|| self.index.rebuild(colliders));

        let [circle, cone, ray] = self
            .handles
            .map(|[origin, end]| (origin, end - origin, origin.distance(end)));
        let (mut in_circle, mut in_cone, mut on_ray) = (Vec::new(), Vec::new(), Vec::new());
        let ((), queries) = host.timed(|| {
            self.index.overlap_all(
                Circle::new(circle.0, circle.2),
                Filter::any(),
                &mut in_circle,
            );
            self.index.overlap_all(
                Cone::new(cone.0, cone.1, cone.2, self.aperture),
                Filter::any(),
                &mut in_cone,
            );
            self.index
                .raycast_all(ray.0, ray.1, ray.2, Filter::any(), &mut on_ray);
        });

        let (hues, mut bodies) = (HUES.map(color), Mesh::default());
        let mut colors = vec![color(0x46546A); self.count as usize];
        in_circle
            .iter()
            .for_each(|hit| colors[hit.entity as usize] = hues[0]);
        in_cone
            .iter()
            .for_each(|hit| colors[hit.entity as usize] = hues[1]);
        on_ray
            .iter()
            .for_each(|hit| colors[hit.entity as usize] = hues[2]);
        for collider in self.index.colliders() {
            bodies.polygon(
                &outline(collider.shape()),
                colors[collider.entity() as usize],
            );
        }
        bodies.rod(lift(ray.0, 0.0), lift(ray.0 + ray.1, 0.0), 0.18, hues[2]);
        if let Some(hit) = on_ray.first() {
            bodies.rod(
                lift(hit.point, 0.0),
                lift(hit.point + 2.5 * hit.normal, 0.0),
                0.18,
                Vec3::ONE,
            );
        }
        for (ends, hue) in self.handles.iter().zip(hues) {
            for (end, (radius, color)) in ends
                .iter()
                .flat_map(|&end| [(0.95, Vec3::ONE), (0.65, hue)].map(|it| (end, it)))
            {
                bodies.polygon(&Vec::from_iter(arc(end, Vec2::X * radius, TAU, 20)), color);
            }
        }
        reply.mesh("bodies", Style::Ink, &bodies);

        let fan = [lift(cone.0, 0.0)]
            .into_iter()
            .chain(arc(cone.0, cone.1, self.aperture, 64));
        let (mut areas, mut rims) = (Mesh::default(), Vec::new());
        for (rim, hue) in [
            arc(circle.0, circle.1, TAU, 64).collect(),
            Vec::from_iter(fan),
        ]
        .iter()
        .zip(hues)
        {
            areas.polygon(rim, hue * 0.1);
            rims.extend((0..rim.len()).map(|i| [rim[i], rim[(i + 1) % rim.len()], hue]));
        }
        reply.mesh("areas", Style::Wash, &areas);
        reply.lines("rims", rims);
        reply.time = Some(self.time);
        reply.facts = Some(vec![
            ("Colliders", self.index.len().to_string()),
            ("Rebuild", milliseconds(rebuild)),
            ("Three queries", milliseconds(queries)),
            ("In the circle", in_circle.len().to_string()),
            ("In the cone", in_cone.len().to_string()),
            ("On the ray", on_ray.len().to_string()),
        ]);
    }

    fn point(&mut self, phase: Phase, at: Vec2) {
        if phase == Phase::Down {
            let all = (0..6).map(|i| [i / 2, i % 2]);
            self.held =
                all.min_by_key(|&[query, end]| self.handles[query][end].distance(at).to_bits());
        }
        match (self.held, phase) {
            (_, Phase::Hover | Phase::Up) | (None, _) => self.held = None,
            // The origin of the circle or the cone takes its far end along.
            (Some([query @ (0 | 1), 0]), _) => {
                let [origin, end] = self.handles[query];
                self.handles[query] = [at, at + end - origin];
            }
            (Some([query, end]), _) => self.handles[query][end] = at,
        }
    }
}

impl Scene for Queries {
    fn handle(&mut self, request: &Request, host: Host<'_>, reply: &mut Reply) -> Result<()> {
        match *request {
            Request::Frame { ticks, .. } => {
                self.time = [self.time[0] + ticks, self.time[1].max(self.time[0] + ticks)];
                self.draw(host, reply);
            }
            Request::Seek { tick } => self.time[0] = tick.min(self.time[1]),
            Request::Pointer { phase, ray, .. } => self.point(phase, ray.on_plane().xz()),
            Request::Set { ref name, value } if name == "aperture" => {
                self.aperture = value.to_radians()
            }
            Request::Set { value, .. } => self.count = (value as u32).clamp(1, 100_000),
            _ => {}
        }
        Ok(())
    }
}

/// Each one drifts to and fro across the field.
fn collider(id: u32, seconds: f32, size: f32) -> Collider<u32> {
    let mut rng = Rng::new(id.into());
    let mut drift =
        || ((rng.unit() + rng.float(0.002..0.012) * seconds).fract() * 4.0 - 2.0).abs() - 1.0;
    let at = Vec2::new(drift(), drift()) * HALF;
    let (size, angle) = (
        size * rng.float(0.4..0.9),
        rng.float(0.0..TAU) + rng.float(-0.8..0.8) * seconds,
    );
    match id % 4 {
        0 => Collider::circle(id, at, size),
        1 => Collider::rect_centered(id, at, [1.6 * size; 2]),
        2 => Collider::rotated_rect(id, at, [3.0 * size, size], angle),
        _ => Collider::capsule(
            id,
            at - heading(angle) * size,
            at + heading(angle) * size,
            size / 2.0,
        ),
    }
}

fn outline(shape: Shape) -> Vec<Vec3> {
    let corners = |center: Vec2, size: Vec2, axis: Vec2| {
        let signs = [[-0.5, -0.5], [-0.5, 0.5], [0.5, 0.5], [0.5, -0.5]];
        signs
            .map(|sign| lift(center + axis.rotate(size * Vec2::from(sign)), 0.0))
            .into()
    };
    match shape {
        Shape::Circle(it) => arc(it.center(), Vec2::X * it.radius(), TAU, 14).collect(),
        Shape::Rect(it) => corners(it.center(), it.size(), Vec2::X),
        Shape::RotatedRect(it) => corners(it.center(), it.size(), it.axis()),
        Shape::Capsule(it) => {
            let out = (it.end() - it.start()).normalize_or(Vec2::X) * it.radius();
            arc(it.end(), out, PI, 5)
                .chain(arc(it.start(), -out, PI, 5))
                .collect()
        }
        _ => Vec::new(),
    }
}

/// The points of an arc of `angle` radians, whose middle is at `center + arm`.
fn arc(center: Vec2, arm: Vec2, angle: f32, pieces: u8) -> impl Iterator<Item = Vec3> {
    let turns = (0..=pieces).map(move |piece| angle * (0.5 - f32::from(piece) / f32::from(pieces)));
    turns.map(move |turn| lift(center + heading(turn).rotate(arm), 0.0))
}
