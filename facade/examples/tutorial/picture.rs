//! Draws a world from above, in place of a game's renderer.

#![allow(dead_code, reason = "the first steps use only some of it")]

use std::fs::File;

use underfoot::glam::{Vec2, Vec3, Vec3Swizzles};
use underfoot::prelude::*;

pub const BLUE: Vec3 = Vec3::new(20.0, 60.0, 200.0);
pub const WHITE: Vec3 = Vec3::new(255.0, 255.0, 255.0);
const RED: Vec3 = Vec3::new(200.0, 30.0, 60.0);
const GRASS: Vec3 = Vec3::new(150.0, 190.0, 110.0);
const EARTH: Vec3 = Vec3::new(170.0, 135.0, 95.0);
const SUN: Vec3 = Vec3::new(-0.48, 0.8, -0.36);
const PIXELS_PER_METRE: f32 = 6.0;

/// Colours from 0 to 255, row by row. The top left corner is at (0, 0), and Z runs down.
pub struct Picture {
    size: [u32; 2],
    pixels: Vec<Vec3>,
}

impl Picture {
    /// The terrain in sunlight, with bare earth where it is dug or heaped.
    pub fn new(terrain: &Terrain) -> Self {
        let size = (terrain.max() * PIXELS_PER_METRE).as_uvec2().to_array();
        let pixels = vec![GRASS; (size[0] * size[1]) as usize];
        Self { size, pixels }.paint(|at, grass| {
            let column = terrain.column_at(at.x, at.y);
            let is_bare = column.is_some_and(|it| it.depth + it.loose > 0.02);
            let normal = terrain.normal_at(at.x, at.y).unwrap_or(Vec3::Y);
            (0.25 + 0.9 * normal.dot(SUN)) * if is_bare { EARTH } else { grass }
        })
    }

    /// Reddens the ground on which the walker cannot stand.
    pub fn closed(self, floors: &FloorGrid) -> Self {
        self.paint(|at, color| {
            let cell = floors.cell_at([at.x, 0.0, at.y]);
            let is_open = cell.is_some_and(|cell| floors.nodes_at(cell).next().is_some());
            if is_open {
                color
            } else {
                0.5 * color + 0.5 * RED
            }
        })
    }

    pub fn line(mut self, points: &[Vec3]) -> Self {
        for ends in points.windows(2) {
            let steps = (ends[0].distance(ends[1]) * PIXELS_PER_METRE).ceil() + 1.0;
            for step in 0..=steps as u32 {
                self.dot(
                    ends[0] + (ends[1] - ends[0]) * (step as f32 / steps),
                    0.3,
                    BLUE,
                );
            }
        }
        self
    }

    pub fn agents(mut self, crowd: &Crowd, color: Vec3) -> Self {
        for (_, agent) in crowd.agents() {
            self.dot(agent.position, agent.radius, color);
        }
        self
    }

    pub fn save(&self, path: &str) -> Result<(), png::EncodingError> {
        let mut encoder = png::Encoder::new(File::create(path)?, self.size[0], self.size[1]);
        encoder.set_color(png::ColorType::Rgb);
        let channels = self.pixels.iter().flat_map(Vec3::to_array);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&channels.map(|it| it as u8).collect::<Vec<_>>())?;
        writer.finish()
    }

    /// Recolours each pixel by its (x, z) in metres and its colour so far.
    fn paint(mut self, color: impl Fn(Vec2, Vec3) -> Vec3) -> Self {
        for (index, pixel) in (0..).zip(&mut self.pixels) {
            let at = Vec2::new((index % self.size[0]) as f32, (index / self.size[0]) as f32);
            *pixel = color((at + 0.5) / PIXELS_PER_METRE, *pixel);
        }
        self
    }

    /// A disc with a soft rim.
    fn dot(&mut self, center: Vec3, radius: f32, color: Vec3) {
        let (center, reach) = (
            center.xz() * PIXELS_PER_METRE,
            radius * PIXELS_PER_METRE + 0.5,
        );
        let (min, max) = (
            (center - reach).as_uvec2(),
            (center + reach + 1.0).as_uvec2(),
        );
        for y in min.y..max.y.min(self.size[1]) {
            for x in min.x..max.x.min(self.size[0]) {
                let distance = center.distance(Vec2::new(x as f32, y as f32) + 0.5);
                let pixel = &mut self.pixels[(y * self.size[0] + x) as usize];
                *pixel += (color - *pixel) * (reach - distance).clamp(0.0, 1.0);
            }
        }
    }
}
