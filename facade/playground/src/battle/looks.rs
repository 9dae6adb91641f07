//! What a battle looks like, for any renderer. Nothing here changes it.

use std::f32::consts::TAU;

use underfoot::crowd::AgentState;
use underfoot::glam::{Vec2, Vec3, Vec3Swizzles};
use underfoot::terrain::{ChunkMesh, SurfacePattern, TerrainVertex};
use underfoot_fixtures::Rng;

use super::guns::{FLIGHT, SMOKE};
use super::land::Valley;
use super::muster::TANK_RADIUS;
use super::works::{Bridge, House};
use super::world::{Battle, TICKS_A_SECOND};
use crate::shapes::{Instance, Mesh, Vertex, color, heading, lift, mix, ring};
use crate::smooth_step;

/// The linear colours of the companies.
const COMPANIES: [[f32; 3]; 4] = [
    [0.04, 0.26, 1.0],
    [1.0, 0.08, 0.07],
    [1.0, 0.59, 0.04],
    [0.9, 0.88, 0.83],
];

/// What there are many of.
#[derive(Clone, Copy, PartialEq, Eq)]
#[expect(missing_docs, reason = "they are what they are called")]
pub enum Model {
    Soldier,
    Tank,
    Tree,
    Clod,
}

/// A soft ball of fire or smoke.
pub struct Puff {
    /// Its middle.
    pub position: Vec3,
    /// In metres.
    pub radius: f32,
    /// Linear RGB.
    pub color: Vec3,
    /// From 0 to 1.
    pub opacity: f32,
}

impl Model {
    /// Every one.
    pub const ALL: [Self; 4] = [Self::Soldier, Self::Tank, Self::Tree, Self::Clod];

    /// Its triangles. It stands at the origin, and faces +X.
    pub fn mesh(self) -> Mesh {
        let (mut mesh, up, gray) = (Mesh::default(), |y: f32| Vec3::Y * y, Vec3::splat);
        match self {
            Self::Soldier => {
                mesh.cone(up(0.0), [0.16, 0.24], 0.7, 4, gray(0.25));
                mesh.cone(up(0.7), [0.26, 0.33], 0.7, 5, gray(1.0));
                mesh.cone(up(1.42), [0.21, 0.13], 0.36, 5, gray(0.8));
            }
            Self::Tank => {
                for z in [-1.15, 0.65] {
                    mesh.cuboid([-1.55, 0.0, z], [1.55, 0.7, z + 0.5], gray(0.06));
                }
                let hull = ring(Vec3::new(-1.5, 0.0, -1.05), Vec3::new(1.6, 0.0, 1.05), 0.55);
                mesh.loft(&hull, &hull.map(|it| (it * 0.8).with_y(1.2)), gray(0.55));
                mesh.cone(Vec3::new(-0.15, 1.2, 0.0), [0.85, 0.6], 0.6, 8, gray(0.9));
                mesh.rod(
                    Vec3::new(0.4, 1.5, 0.0),
                    Vec3::new(2.7, 1.7, 0.0),
                    0.2,
                    gray(0.2),
                );
            }
            Self::Tree => {
                mesh.cone(up(-0.5), [0.3, 0.25], 2.7, 4, color(0x5A4030));
                mesh.cone(up(2.0), [2.5, 0.8], 3.6, 6, color(0x2F5D34));
                mesh.cone(up(4.8), [1.7, 0.0], 4.2, 6, color(0x3B7040));
            }
            Self::Clod => {
                mesh.cone(up(0.0), [1.0, 0.3], 0.9, 4, gray(1.0));
                mesh.cone(up(-0.8), [0.2, 1.0], 0.8, 4, gray(1.0));
            }
        }
        mesh
    }

    /// Where its copies are.
    pub fn instances(self, battle: &Battle) -> Vec<Instance> {
        let agents = battle.agents().filter(|agent| Self::of(agent) == self);
        match self {
            Self::Soldier | Self::Tank => agents.map(|agent| figure(&agent)).collect(),
            Self::Tree => {
                let mut rng = Rng::new(1);
                let tree = |&foot| Instance {
                    facing: heading(rng.float(0.0..TAU)),
                    ..Instance::new(
                        foot,
                        rng.float(0.8..1.5),
                        Vec3::new(rng.float(0.7..1.7), rng.float(0.8..1.3), 0.9),
                    )
                };
                battle.works().trees.iter().map(tree).collect()
            }
            Self::Clod => {
                let catalogue = battle.terrain.catalogue();
                let clods = battle.terrain.pieces().iter().filter_map(|piece| {
                    let tint = catalogue.material(piece.material)?.color().into();
                    Some(Instance {
                        facing: heading(piece.id as f32 + piece.position.y),
                        velocity: piece.velocity,
                        ..Instance::new(piece.position, piece.radius, tint)
                    })
                });
                clods.collect()
            }
        }
    }

    /// The one that stands for an agent.
    pub fn of(agent: &AgentState) -> Self {
        if agent.radius == TANK_RADIUS {
            Self::Tank
        } else {
            Self::Soldier
        }
    }
}

/// An agent in its company's colour.
pub fn figure(agent: &AgentState) -> Instance {
    Instance {
        facing: agent.facing.xz(),
        velocity: agent.velocity,
        ..Instance::new(
            agent.position,
            1.0,
            COMPANIES[agent.user_data as usize % COMPANIES.len()].into(),
        )
    }
}

/// A mesh of the terrain, with rock on its steep grass and patches in the rest.
pub fn ground(chunks: &ChunkMesh) -> Mesh {
    let [lush, dry, rock, dark] = [0x5C8A3C, 0xA3A652, 0x9A9286, 0x6B655F].map(color);
    let paint = |vertex: &TerrainVertex| {
        let (position, normal, own) = (
            Vec3::from(vertex.position),
            Vec3::from(vertex.normal),
            Vec3::from(vertex.color),
        );
        let noise = |size: f32| mottle(position.xz() / size);
        let grass = mix(
            lush,
            dry,
            smooth_step(
                -0.6,
                1.3,
                noise(70.0) + 0.5 * noise(19.0) + 0.3 * noise(6.0),
            ),
        );
        let stone = mix(
            rock,
            dark,
            0.5 + 0.5
                * mottle(Vec2::new(
                    position.y / 2.5,
                    (position.x + position.z) / 17.0,
                )),
        );
        let wild = mix(
            grass,
            stone,
            smooth_step(0.86, 0.7, normal.y + 0.06 * noise(9.0)),
        );
        // Spoil and scorch take the green out of the terrain's own colour.
        let green = if vertex.pattern == SurfacePattern::Grass as u32 {
            smooth_step(0.0, 0.12, own.y - own.x)
        } else {
            0.0
        };
        let bare = if vertex.pattern == SurfacePattern::Asphalt as u32 {
            own * 2.6
        } else {
            own
        };
        Vertex {
            position,
            normal,
            color: mix(bare, wild, green),
        }
    };
    Mesh {
        vertices: chunks.vertices().iter().map(paint).collect(),
        indices: chunks.indices().to_vec(),
    }
}

/// Smooth noise from -1 to 1, with blots about 1 across.
pub fn mottle(at: Vec2) -> f32 {
    let at = Vec2::new(0.8, 0.6).rotate(at) + 4096.0;
    let cell = at.as_uvec2();
    let share = (at - cell.as_vec2()).map(|it| smooth_step(0.0, 1.0, it));
    let corner =
        |x: u32, y: u32| Rng::new(u64::from(cell.x + x) << 32 | u64::from(cell.y + y)).unit();
    let [near, far] = [0, 1].map(|y| corner(0, y) * (1.0 - share.x) + corner(1, y) * share.x);
    2.0 * (near + (far - near) * share.y) - 1.0
}

/// The houses, the river, and the earth under the land's edge.
pub fn scenery(battle: &Battle) -> Mesh {
    let (mut mesh, mut rng, works) = (Mesh::default(), Rng::new(2), battle.works());
    for house in &works.houses {
        add_house(&mut mesh, house, &mut rng);
    }
    if let Some(valley) = works.valley {
        for z in (0..valley.side as u32).step_by(4).map(|z| z as f32) {
            let corners = [(z, -3.8), (z + 4.0, -3.8), (z + 4.0, 3.8), (z, 3.8)];
            let water =
                corners.map(|(z, side)| Vec3::new(valley.river(z) + side, 0.35 - Valley::DEPTH, z));
            mesh.polygon(&water, color(0x4F93B5));
        }
    }
    let corners = ring(Vec3::ZERO, lift(battle.terrain.max(), 0.0), 0.0);
    let rim = (0..=4 * 200).map(|step| {
        let at = mix(
            corners[step / 200 % 4],
            corners[(step / 200 + 1) % 4],
            (step % 200) as f32 / 200.0,
        );
        battle.terrain.height_at(at.x, at.z).map(|y| at.with_y(y))
    });
    let rim: Vec<_> = rim.collect();
    let lowest = rim
        .iter()
        .flatten()
        .fold(Vec3::MAX, |low, &at| low.min(at))
        .y;
    let bottom = lowest - 0.015 * battle.terrain.max().max_element();
    for pair in rim.windows(2) {
        if let [Some(a), Some(b)] = *pair {
            mesh.polygon(&[a.with_y(bottom), b.with_y(bottom), b, a], color(0x6A5442));
        }
    }
    mesh
}

fn add_house(mesh: &mut Mesh, house: &House, rng: &mut Rng) {
    let plaster = color(rng.pick(&[0xEFE6D2, 0xE6D3B0, 0xF3EEE4, 0xD9C3A5]));
    let tiles = color(rng.pick(&[0xB5543A, 0xA34832, 0xC46A45, 0x6F7480]));
    let (House { min, max }, [west, east]) = (*house, house.ridge());
    let [a, b, c, d] = ring(min, max, max.y);
    mesh.cuboid(min, max, plaster);
    mesh.polygon(&[a, b, west], plaster);
    mesh.polygon(&[c, d, east], plaster);
    let [a, b, c, d] = ring(min - 0.4, max + 0.4, max.y - 0.35);
    let [west, east] = [
        west + Vec3::new(-0.4, 0.1, 0.0),
        east + Vec3::new(0.4, 0.1, 0.0),
    ];
    mesh.polygon(&[b, c, east, west], tiles);
    mesh.polygon(&[d, a, west, east], tiles);
    let bays = ((max.x - min.x) / 2.8) as u32;
    for storey in 1..=((max.y - min.y - 3.0) / 2.7) as u32 {
        for bay in 0..bays {
            let (x, y) = (
                min.x + (max.x - min.x) * (bay as f32 + 0.5) / bays as f32,
                max.y - 2.7 * storey as f32,
            );
            mesh.cuboid(
                [x - 0.45, y + 0.6, min.z - 0.05],
                [x + 0.45, y + 1.9, max.z + 0.05],
                color(0x39414D),
            );
        }
    }
}

/// The bridge, or its two halves on their way down.
pub fn bridge(battle: &Battle) -> Mesh {
    let (mut mesh, Some(bridge)) = (Mesh::default(), battle.works().bridge) else {
        return Mesh::default();
    };
    let Bridge { center, half } = bridge;
    let fallen = battle.bridge_fell.map_or(0.0, |tick| {
        (battle.ticks - tick) as f32 / TICKS_A_SECOND as f32
    });
    let sag = (fallen * fallen).clamp(0.0, 1.0);
    for end in [-1.0, 1.0] {
        let mut span = Mesh::default();
        for [min, max] in bridge.boxes() {
            let (west, east) = if end < 0.0 {
                (min.x, center.x)
            } else {
                (center.x, max.x)
            };
            span.cuboid(min.with_x(west), max.with_x(east), color(0xB9B2A4));
        }
        for z in [-half.y, half.y] {
            let arch = |share: f32| {
                center + Vec3::new(end * half.x * share, 1.0 + 5.0 * (1.0 - share * share), z)
            };
            for piece in (0..5u8).map(|it| f32::from(it) / 5.0) {
                span.rod(arch(piece), arch(piece + 0.2), 0.6, color(0xC2432F));
                span.rod(
                    arch(piece),
                    arch(piece).with_y(center.y),
                    0.2,
                    color(0xC2432F),
                );
            }
        }
        let (hinge, turn) = (center + Vec3::X * end * half.x, heading(0.6 * sag * end));
        for vertex in &mut span.vertices {
            let [arm, normal] = [vertex.position - hinge, vertex.normal]
                .map(|it| turn.rotate(it.xy()).extend(it.z));
            (vertex.position, vertex.normal) = (hinge + arm - Vec3::Y * 1.5 * sag, normal);
        }
        mesh.place(
            &span,
            &Instance::new(Vec3::ZERO, 1.0, Vec3::splat(1.0 - 0.5 * sag)),
        );
    }
    mesh
}

/// Shells, their bursts and smoke, and flames.
pub fn puffs(battle: &Battle) -> Vec<Puff> {
    let (mut puffs, now) = (Vec::new(), battle.ticks as f32);
    let [white, yellow, red, soot, dust] =
        [0xFFF6D8, 0xFFC23D, 0xF2591F, 0x3A3532, 0xA59A8C].map(color);
    let mut add = |position, radius, color, opacity| {
        puffs.push(Puff {
            position,
            radius,
            color,
            opacity,
        })
    };
    for burst in battle.bursts() {
        let (age, mut rng) = (now - burst.tick as f32, Rng::new(burst.tick.into()));
        if age <= 0.0 {
            for piece in (0..10u8).map(f32::from) {
                let way = (piece * 0.12 - age) / FLIGHT as f32;
                add(
                    burst.at + Vec3::new(60.0, 90.0, -20.0) * way,
                    0.7,
                    yellow,
                    1.0 - piece / 10.0,
                );
            }
            continue;
        }
        let (life, spread) = (age / SMOKE as f32, age / (age + 3.5));
        for _ in 0..12 {
            let way = lift(
                heading(rng.float(0.0..TAU)) * rng.float(0.3..4.0),
                rng.float(1.0..7.0),
            );
            let drift = Vec3::new(7.0, rng.float(4.0..14.0), -2.0) * life;
            let opacity = 0.7 * (1.0 - life) * (1.0 - life);
            add(
                burst.at + way * spread + drift,
                1.0 + 2.0 * spread + 4.0 * life,
                mix(soot, dust, life + 0.3 * rng.unit()),
                opacity,
            );
        }
        // Jets of earth, and shorter ones of fire inside them.
        for jet in (0..22).filter(|_| age < 18.0) {
            let (is_fire, out) = (
                jet >= 10,
                heading(rng.float(0.0..TAU)) * rng.float(0.5..6.0),
            );
            let tip = lift(out, rng.float(9.0..15.0) - out.length())
                * spread
                * if is_fire { 0.8 } else { 1.3 };
            for along in [1.0, 0.85, 0.7, 0.55, 0.38, 0.2] {
                let glow = mix(
                    mix(white, yellow, smooth_step(0.1, 0.45, along)),
                    red,
                    smooth_step(0.4, 1.0, along),
                );
                let tint = if is_fire {
                    mix(glow, soot, smooth_step(6.0, 16.0, age))
                } else {
                    soot
                };
                add(
                    burst.at + tip * along,
                    2.1 - 1.5 * along,
                    tint,
                    0.9 * smooth_step(18.0, 9.0, age),
                );
            }
        }
    }
    for at in battle.terrain.burning_points() {
        let mut rng = Rng::new(u64::from(at.x.to_bits()) << 32 | u64::from(at.z.to_bits()));
        let life = (now / 10.0 + rng.unit()).fract();
        let sway = Vec2::new(rng.float(-0.2..0.5), rng.float(-0.3..0.3)) * life;
        add(
            at + lift(sway, 0.3 + 1.3 * life),
            0.6 - 0.35 * life,
            mix(yellow, red, life),
            0.9,
        );
        if rng.chance(0.15) {
            let life = (now / 50.0 + rng.unit()).fract();
            add(
                at + Vec3::new(3.0, 7.0, -1.0) * life + Vec3::Y,
                0.8 + 2.0 * life,
                dust,
                0.3 * (1.0 - life),
            );
        }
    }
    puffs
}
