//! Coloured triangles, for the page's renderer and for the demo's.

use std::f32::consts::TAU;

use underfoot::glam::{Vec2, Vec3};

/// A corner of a triangle.
#[derive(Clone, Copy)]
pub struct Vertex {
    /// In metres.
    pub position: Vec3,
    /// Of unit length.
    pub normal: Vec3,
    /// Linear RGB.
    pub color: Vec3,
}

/// Triangles, counter-clockwise from outside.
#[derive(Clone, Default)]
pub struct Mesh {
    /// The corners.
    pub vertices: Vec<Vertex>,
    /// Three places in `vertices` for each triangle.
    pub indices: Vec<u32>,
}

/// A copy of a model.
#[derive(Clone, Copy)]
pub struct Instance {
    /// Where its origin goes.
    pub position: Vec3,
    /// The level unit vector to which its +X is turned, as (x, z).
    pub facing: Vec2,
    /// How many times larger it is.
    pub scale: f32,
    /// What its colours are multiplied by.
    pub tint: Vec3,
    /// In metres a second, for a renderer that draws between ticks.
    pub velocity: Vec3,
}

/// The linear colour of `0xRRGGBB`.
pub fn color(rgb: u32) -> Vec3 {
    Vec3::from([16, 8, 0].map(|shift| libm::powf((rgb >> shift & 255) as f32 / 255.0, 2.2)))
}

/// The point `share` of the way from `from` to `to`.
pub fn mix(from: Vec3, to: Vec3, share: f32) -> Vec3 {
    from + (to - from) * share
}

/// The unit vector `angle` radians from +X towards the second axis.
pub fn heading(angle: f32) -> Vec2 {
    let (sin, cos) = libm::sincosf(angle);
    Vec2::new(cos, sin)
}

/// The point at height `y` over the column `at`.
pub fn lift(at: Vec2, y: f32) -> Vec3 {
    Vec3::new(at.x, y, at.y)
}

impl Instance {
    /// One that stands still and faces +X.
    pub fn new(position: Vec3, scale: f32, tint: Vec3) -> Self {
        Self {
            position,
            facing: Vec2::X,
            scale,
            tint,
            velocity: Vec3::ZERO,
        }
    }
}

impl Mesh {
    /// Adds a flat, convex polygon.
    pub fn polygon(&mut self, corners: &[Vec3], color: Vec3) {
        let fan = 2..corners.len();
        let area = |last: usize| (corners[last - 1] - corners[0]).cross(corners[last] - corners[0]);
        let normal = fan.clone().map(area).sum::<Vec3>().normalize_or(Vec3::Y);
        let first = self.vertices.len() as u32;
        self.vertices.extend(corners.iter().map(|&position| Vertex {
            position,
            normal,
            color,
        }));
        self.indices
            .extend(fan.flat_map(|last| [0, last - 1, last].map(|it| first + it as u32)));
    }

    /// Adds the sides and the top of a solid whose two rings run counter-clockwise from above.
    pub fn loft(&mut self, bottom: &[Vec3], top: &[Vec3], color: Vec3) {
        for side in 0..bottom.len() {
            let next = (side + 1) % bottom.len();
            self.polygon(&[bottom[side], bottom[next], top[next], top[side]], color);
        }
        self.polygon(top, color);
    }

    /// Adds an upright box.
    pub fn cuboid(&mut self, min: impl Into<Vec3>, max: impl Into<Vec3>, color: Vec3) {
        let (min, max) = (min.into(), max.into());
        let mut bottom = ring(min, max, min.y);
        self.loft(&bottom, &ring(min, max, max.y), color);
        bottom.reverse();
        self.polygon(&bottom, color);
    }

    /// Adds an upright cone or column, with the radii of its bottom and its top.
    pub fn cone(&mut self, base: Vec3, radii: [f32; 2], height: f32, sides: u8, color: Vec3) {
        let [bottom, top] = [(radii[0], 0.0), (radii[1], height)].map(|(radius, y)| {
            let angles = (0..sides).map(|side| -TAU * f32::from(side) / f32::from(sides));
            Vec::from_iter(angles.map(|angle| base + lift(heading(angle) * radius, y)))
        });
        self.loft(&bottom, &top, color);
    }

    /// Adds a square rod between two points.
    pub fn rod(&mut self, from: Vec3, to: Vec3, width: f32, color: Vec3) {
        let along = (to - from).normalize_or(Vec3::Y);
        let side = along.cross(Vec3::Y).normalize_or(Vec3::X) * (width / 2.0);
        let up = along.cross(side);
        let corners = [side + up, up - side, -side - up, side - up];
        self.loft(
            &corners.map(|it| from + it),
            &corners.map(|it| to + it),
            color,
        );
    }

    /// Adds a copy of another mesh.
    pub fn place(&mut self, model: &Self, at: &Instance) {
        let first = self.vertices.len() as u32;
        let turn = |it: Vec3| lift(at.facing.rotate(Vec2::new(it.x, it.z)), it.y);
        self.vertices.extend(model.vertices.iter().map(|it| Vertex {
            position: at.position + turn(it.position) * at.scale,
            normal: turn(it.normal),
            color: it.color * at.tint,
        }));
        self.indices
            .extend(model.indices.iter().map(|index| first + index));
    }

    /// The corners of each triangle.
    pub fn triangles(&self) -> impl Iterator<Item = [Vec3; 3]> {
        let triangles = self.indices.as_chunks::<3>().0.iter();
        triangles.map(|it| it.map(|index| self.vertices[index as usize].position))
    }
}

/// The corners of a box at height `y`, counter-clockwise from above.
pub fn ring(min: Vec3, max: Vec3, y: f32) -> [Vec3; 4] {
    [
        (min.x, min.z),
        (min.x, max.z),
        (max.x, max.z),
        (max.x, min.z),
    ]
    .map(|(x, z)| Vec3::new(x, y, z))
}
