//! A battle through one camera.

use anyhow::Result;
use underfoot::glam::{UVec2, Vec2, Vec3, Vec3Swizzles};
use underfoot::terrain::{ChunkMesh, ChunkSquare};
use underfoot_playground::battle::Battle;
use underfoot_playground::battle::looks::{self, Model};
use underfoot_playground::shapes::{Mesh, lift};

use crate::picture::scene::{Camera, Scene, Vertex};
use crate::picture::{Canvas, Color};

const SUN: Vec3 = Vec3::new(-0.62, 0.62, 0.45);
const FIELD_OF_VIEW: f32 = 0.42;
/// A close-up draws what is within this many metres of its middle.
const CLOSE: f32 = 130.0;

pub struct View {
    camera: Camera,
    /// The middle of a close-up.
    focus: Option<Vec3>,
}

impl View {
    /// All of the field, as large as it fits.
    pub fn whole(battle: &Battle, size: [u32; 2]) -> Self {
        let (terrain, frame) = (&battle.terrain, UVec2::from(size).as_vec2());
        let lattice =
            (0..21 * 21).map(|i| UVec2::new(i % 21, i / 21).as_vec2() / 20.0 * terrain.max());
        let points: Vec<_> = lattice
            .filter_map(|at| Some(lift(at, terrain.height_at(at.x, at.y)?)))
            .collect();
        let mut target = lift(
            terrain.max() / 2.0,
            points.iter().map(|it| it.y).sum::<f32>() / points.len().max(1) as f32,
        );
        let (back, mut distance) = (
            Vec3::new(0.0, 0.53, 0.848),
            3.0 * terrain.max().max_element(),
        );
        let camera = |target: Vec3, distance: f32| {
            Camera::new(target + back * distance, target, FIELD_OF_VIEW, size)
        };
        for _ in 0..12 {
            let pixels = points
                .iter()
                .filter_map(|&point| camera(target, distance).project(point));
            let Some([min, max]) = pixels
                .map(|it| [it; 2])
                .reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
            else {
                break;
            };
            let metres = distance * FIELD_OF_VIEW / frame.y;
            target += Vec3::X.cross(back) * metres * ((min.y + max.y) / 2.0 - 0.49 * frame.y);
            distance *= 0.5 + 0.5 * ((max - min) / (0.93 * frame)).max_element().clamp(0.5, 2.0);
        }
        Self {
            camera: camera(target, distance),
            focus: None,
        }
    }

    /// From the south-west, or from higher up if a hill is in the way.
    pub fn close(battle: &Battle, focus: Vec3, size: [u32; 2]) -> Self {
        let eyes = [66.0, 90.0, 120.0].map(|height| focus + Vec3::new(-48.0, height, 92.0));
        let eye = eyes
            .into_iter()
            .find(|&eye| battle.terrain.line_of_sight(eye, focus + Vec3::Y * 3.0));
        let eye = eye.unwrap_or(focus + Vec3::new(-5.0, 110.0, 10.0));
        Self {
            camera: Camera::new(eye, focus, FIELD_OF_VIEW, size),
            focus: Some(focus),
        }
    }

    pub fn project(&self, point: Vec3) -> Option<Vec2> {
        self.camera.project(point)
    }

    /// The ground and what stands on it. A close-up also has the agents and the debris.
    pub fn render(&self, battle: &Battle) -> Result<Canvas> {
        let mut scene = Scene::new(SUN);
        let mut add = |mesh: &Mesh| {
            let vertices = mesh.vertices.iter().map(|it| Vertex {
                position: it.position,
                normal: it.normal,
                color: it.color,
            });
            scene.mesh(vertices, &mesh.indices);
        };
        let is_shown = |at: Vec2| {
            self.focus
                .is_none_or(|focus| focus.xz().distance(at) < CLOSE)
        };
        let (terrain, mut chunks) = (&battle.terrain, ChunkMesh::new());
        let level = if self.focus.is_some() {
            0
        } else {
            (terrain.size().max_element() / 500).max(1).ilog2()
        };
        let drawn_at = |chunk: UVec2| ChunkSquare::containing(chunk, 1).with_level(level);
        let counts = terrain.chunk_counts();
        for index in (0..counts.element_product()).map(|i| UVec2::new(i % counts.x, i / counts.x)) {
            if terrain
                .chunk(index)
                .is_some_and(|chunk| is_shown((chunk.min() + chunk.max()) / 2.0))
            {
                terrain.mesh_square(drawn_at(index), drawn_at, &mut chunks)?;
                add(&looks::ground(&chunks));
            }
        }
        add(&looks::scenery(battle));
        add(&looks::bridge(battle));
        for model in Model::ALL
            .into_iter()
            .filter(|&it| self.focus.is_some() || it == Model::Tree)
        {
            let (shape, mut all) = (model.mesh(), Mesh::default());
            for copy in model
                .instances(battle)
                .iter()
                .filter(|it| is_shown(it.position.xz()))
            {
                all.place(&shape, copy);
            }
            add(&all);
        }
        let grain = |at: Vec3| self.focus.map_or(0.0, |_| looks::mottle(at.xz() * 2.5));
        Ok(scene.render_with(&self.camera, 2, Color::NIGHT, |it| {
            it.color * (1.0 + 0.1 * grain(it.position))
        }))
    }

    /// Each agent as a dot, for a view in which it would be smaller than a pixel.
    pub fn dots(&self, canvas: &mut Canvas, battle: &Battle, radius: f32) {
        for agent in battle.agents() {
            let color = Color::from_linear(looks::figure(&agent).tint.into());
            let (radius, color) = match Model::of(&agent) {
                Model::Tank => (2.2 * radius, color.shade(0.6)),
                _ => (radius, color),
            };
            if let Some(at) = self.project(agent.position) {
                canvas.disc(at, radius, color, 0.9);
            }
        }
    }

    /// Shells, fire and smoke.
    pub fn puffs(&self, canvas: &mut Canvas, battle: &Battle) {
        for puff in looks::puffs(battle) {
            let ends = [0.0, puff.radius].map(|x| self.project(puff.position + Vec3::X * x));
            let [Some(at), Some(rim)] = ends else {
                continue;
            };
            let radius = at.distance(rim) + 0.5;
            let opacity = |pixel: Vec2| {
                puff.opacity * (1.5 - 1.5 * pixel.distance(at) / radius).clamp(0.0, 1.0)
            };
            canvas.paint(
                at - radius,
                at + radius,
                Color::from_linear(puff.color.into()),
                opacity,
            );
        }
    }
}
