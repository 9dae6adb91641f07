//! All that moves: trails, agents, sentries, fire and flying earth.

use underfoot::glam::{Vec2, Vec3, Vec3Swizzles};
use underfoot_fixtures::{Rng, hills};

use super::view::View;
use crate::demo::sim::{Agent, Band, Battle, FIRE_REACH, Sentry, State, World};
use crate::demo::stage::SQUARE;
use crate::picture::{Canvas, Color, route};

const GAZE: Color = Color::hex(0xFFF3C4);
const ALARM: Color = Color::hex(0xFF4438);
const FLAME: [Color; 3] = [
    Color::hex(0xE8420E),
    Color::hex(0xFF9A1F),
    Color::hex(0xFFE98A),
];
const SMOKE: Color = Color::hex(0xB9B4AE);
const SOOT: Color = Color::hex(0x15110F);
const CLOD: Color = Color::hex(0x4A2F1C);

pub fn color(band: Band) -> Color {
    match band {
        Band::Road => route::COLORS[1],
        Band::Gully => route::COLORS[2],
        Band::Meadow => route::COLORS[0],
    }
}

/// The backdrop with everything on it. The last `bursting` craters are shown as they explode.
pub fn draw(view: &View, battle: &Battle, bursting: usize) -> Canvas {
    let (mut canvas, world) = (view.backdrop.clone(), &battle.world);
    scorch(&mut canvas, view, world);

    for agent in &battle.agents {
        for step in steps(world, agent) {
            view.stroke(&mut canvas, step, 0.13, color(agent.band), 0.3);
        }
    }
    for sentry in &battle.sentries {
        gaze(&mut canvas, view, world, sentry);
    }
    let out = battle
        .agents
        .iter()
        .filter(|agent| agent.state != State::Waiting);
    let mut pawns: Vec<(Vec3, Color)> = out
        .map(|agent| (agent.position, color(agent.band)))
        .collect();
    pawns.extend(battle.sentries.iter().map(|sentry| (sentry.feet, ALARM)));
    pawns.sort_by(|a, b| view.depth(b.0).total_cmp(&view.depth(a.0)));
    for (feet, color) in pawns {
        pawn(&mut canvas, view, feet, color);
    }
    for sentry in &battle.sentries {
        for &agent in &sentry.sighted {
            let head = battle.agents[agent].position + Vec3::Y * 1.5;
            view.stroke(&mut canvas, [sentry.eye(), head], 0.03, ALARM, 0.6);
        }
    }
    flames(&mut canvas, view, world, battle.ticks);
    for crater in world.craters.iter().rev().take(bursting) {
        burst(&mut canvas, view, crater.point, crater.radius);
    }
    for piece in world.terrain.pieces().iter().filter(|piece| !piece.at_rest) {
        let streak = [piece.position, piece.position - 0.05 * piece.velocity];
        view.stroke(
            &mut canvas,
            streak,
            (0.8 * piece.radius).clamp(0.1, 0.3),
            CLOD,
            1.0,
        );
    }
    canvas
}

/// The stretches of an agent's trail that no shell or fire has wiped out.
pub fn steps(world: &World, agent: &Agent) -> impl Iterator<Item = [Vec3; 2]> {
    let is_left = |at: &Vec3| {
        world
            .craters
            .iter()
            .all(|crater| (crater.point - at).xz().length() > crater.radius)
            && world
                .fires
                .iter()
                .all(|fire| fire.distance(at.xz()) > FIRE_REACH)
    };
    let ends = agent.trail.iter().skip(1).chain([&agent.position]);
    agent
        .trail
        .iter()
        .zip(ends)
        .map(|(&from, &to)| [from, to])
        .filter(move |step| step.iter().all(is_left))
}

fn pawn(canvas: &mut Canvas, view: &View, feet: Vec3, color: Color) {
    let at = |height: f32| feet + Vec3::Y * height;
    let (body, head) = ([at(0.3), at(0.95)], [at(1.65); 2]);
    view.stroke(canvas, body, 0.86, Color::NIGHT, 0.85);
    view.stroke(canvas, head, 0.74, Color::NIGHT, 0.85);
    view.stroke(canvas, body, 0.64, color, 1.0);
    view.stroke(canvas, head, 0.52, color.mix(Color::CHALK, 0.65), 1.0);
}

/// A sentry's view as a beam, cut short wherever something is in the way.
fn gaze(canvas: &mut Canvas, view: &View, world: &World, sentry: &Sentry) {
    const RAYS: u8 = 24;
    let (cone, eye) = (sentry.view, sentry.eye());
    let ray_end = |ray: u8| {
        let (sin, cos) = libm::sincosf(cone.aperture() * (f32::from(ray) / f32::from(RAYS) - 0.5));
        let at = cone.origin() + cone.direction().rotate(Vec2::new(cos, sin)) * cone.radius();
        let y = world
            .terrain
            .height_at(at.x, at.y)
            .unwrap_or(sentry.feet.y - 5.0);
        let end = Vec3::new(at.x, y + 0.3, at.y);
        sentry.obstacle_before(world, end).unwrap_or(end)
    };
    let (tip, rim): (Vec2, Vec<Vec2>) = (
        view.pixel(eye),
        (0..=RAYS).map(|ray| view.pixel(ray_end(ray))).collect(),
    );
    for pair in rim.windows(2) {
        let [a, b] = [pair[0] - tip, pair[1] - tip];
        canvas.paint(
            tip.min(pair[0]).min(pair[1]),
            tip.max(pair[0]).max(pair[1]),
            GAZE,
            |at| {
                // The pixel is `tip + u * a + v * b`.
                let (u, v) = (
                    (at - tip).perp_dot(b) / a.perp_dot(b),
                    a.perp_dot(at - tip) / a.perp_dot(b),
                );
                if u > 0.0 && v >= 0.0 && u + v <= 1.0 {
                    0.52 - 0.37 * (u + v)
                } else {
                    0.0
                }
            },
        );
    }
    let outline: Vec<Vec2> = [tip].into_iter().chain(rim).chain([tip]).collect();
    for pair in outline.windows(2) {
        canvas.line(pair[0], pair[1], 0.08 * view.scale(eye), GAZE, 0.75);
    }
}

fn scorch(canvas: &mut Canvas, view: &View, world: &World) {
    for fire in &world.fires {
        let middle = Vec3::new(
            fire.x,
            world.terrain.height_at(fire.x, fire.y).unwrap_or_default(),
            fire.y,
        );
        view.drape(canvas, middle, FIRE_REACH, SOOT, |point| {
            if fire.distance(point.xz()) > FIRE_REACH + 1.0 {
                return 0.0;
            }
            // Fire is kept in square patches. Noise hides their corners.
            let noise = Vec2::from([2, 3].map(|seed| hills(seed, point.x / 1.5, point.z / 1.5)));
            let taps = SQUARE.map(|corner| point.xz() + corner * 0.2 + noise * 0.7);
            let burnt = taps
                .iter()
                .filter_map(|at| world.terrain.column_at(at.x, at.y))
                .filter(|column| column.burnt);
            burnt.count() as f32 * (0.2 + 0.04 * noise.x)
        });
    }
}

fn flames(canvas: &mut Canvas, view: &View, world: &World, tick: u32) {
    let mut rng = Rng::new(tick.into());
    let mut points: Vec<Vec3> = world.terrain.burning_points().collect();
    points.sort_by(|a, b| view.depth(*b).total_cmp(&view.depth(*a)));
    for &point in points.iter().step_by(2) {
        view.puff(canvas, point, 1.8, FLAME[1], 0.1);
        let rise = rng.float(1.0..8.0);
        let drift = Vec3::new(0.45, 1.0, -0.2) * rise;
        view.puff(
            canvas,
            point + drift,
            0.9 + 0.2 * rise,
            SMOKE,
            0.17 - 0.015 * rise,
        );
    }
    for &point in &points {
        let foot = point + Vec3::new(rng.float(-0.2..0.2), 0.1, rng.float(-0.2..0.2));
        let tongue = Vec3::new(rng.float(0.0..0.35), 1.0, 0.0) * rng.float(0.6..2.4);
        for (color, size) in FLAME.into_iter().zip([1.0, 0.7, 0.36]) {
            for (reach, width) in [(0.35, 0.5), (0.7, 0.3), (1.0, 0.12)] {
                view.stroke(
                    canvas,
                    [foot, foot + tongue * reach * size],
                    width * size,
                    color,
                    0.85,
                );
            }
        }
    }
}

/// A fountain of dust round a flash.
fn burst(canvas: &mut Canvas, view: &View, point: Vec3, radius: f32) {
    let mut rng = Rng::new(point.x.to_bits().into());
    let mut spray = || {
        Vec3::new(
            rng.float(-0.6..0.6),
            rng.float(0.5..2.1),
            rng.float(-0.6..0.6),
        ) * radius
    };
    for _ in 0..22 {
        let way = spray();
        for share in [0.5, 0.75, 1.0] {
            view.puff(
                canvas,
                point + way * share * 1.3,
                0.36 * radius * (1.4 - 0.5 * share),
                SMOKE.mix(CLOD, 1.1 - share),
                0.5,
            );
        }
    }
    view.puff(
        canvas,
        point + Vec3::Y * 0.2 * radius,
        1.5 * radius,
        FLAME[1],
        0.45,
    );
    for (color, size) in FLAME.into_iter().zip([0.8, 0.58, 0.34]) {
        for _ in 0..12 {
            let way = spray() * size;
            view.puff(canvas, point + 0.6 * way, 0.55 * radius * size, color, 0.75);
            view.stroke(
                canvas,
                [point + 0.5 * way, point + 1.5 * way],
                0.08,
                color,
                0.8,
            );
        }
    }
}
