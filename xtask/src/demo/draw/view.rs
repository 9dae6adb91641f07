//! The still part of a picture, with the place in the world that each pixel shows.

use std::cell::RefCell;

use underfoot::glam::{IVec2, UVec2, Vec2, Vec3};

use super::{earth, models};
use crate::demo::sim::World;
use crate::picture::scene::{Camera, Scene};
use crate::picture::{Canvas, Color};

const FIELD_OF_VIEW: f32 = 0.42;
/// Towards the eye and the sun, in the plan of the site.
const TO_EYE: Vec3 = Vec3::new(0.07, 0.76, 1.0);
const TO_SUN: Vec3 = Vec3::new(-0.85, 0.58, 0.32);
/// The corners of the land may run out of the picture by this factor.
const OVERHANG: f32 = 1.07;
/// Of wider land, only an ellipse of these radii round the site is sure to be shown, in metres.
const MOST_SHOWN: Vec2 = Vec2::new(64.0, 48.0);

pub struct View {
    pub backdrop: Canvas,
    camera: Camera,
    eye: Vec3,
    /// The nearest point that each pixel shows, or infinity.
    points: Vec<Vec3>,
}

impl View {
    /// Draws one in `stride` of the terrain's vertices each way.
    pub fn new(world: &World, size: impl Into<UVec2>, stride: u32) -> Self {
        let size = size.into();
        let axis = world
            .works
            .as_ref()
            .map_or(Vec2::X, |works| works.site.axis);
        let turned = |way: Vec3| {
            let flat = axis.rotate(Vec2::new(way.x, way.z));
            Vec3::new(flat.x, way.y, flat.y).normalize()
        };
        let (camera, eye) = frame(&subjects(world), turned(TO_EYE), size);
        let mut scene = Scene::new(turned(TO_SUN));
        earth::add(&mut scene, &world.terrain, stride);
        models::add(&mut scene, world);

        let points = RefCell::new(vec![Vec3::INFINITY; size.element_product() as usize]);
        let backdrop = scene.render_with(&camera, 2, Color::NIGHT, |surface| {
            let pixel = camera
                .project(surface.position)
                .unwrap_or_default()
                .as_uvec2()
                .min(size - 1);
            let nearest = &mut points.borrow_mut()[(pixel.y * size.x + pixel.x) as usize];
            if surface.position.distance_squared(eye) < nearest.distance_squared(eye) {
                *nearest = surface.position;
            }
            surface.color
        });
        Self {
            backdrop,
            camera,
            eye,
            points: points.into_inner(),
        }
    }

    pub fn pixel(&self, point: Vec3) -> Vec2 {
        self.camera.project(point).unwrap_or(Vec2::splat(-1e4))
    }

    pub fn depth(&self, point: Vec3) -> f32 {
        point.distance(self.eye)
    }

    /// The pixels in a metre, at a point.
    pub fn scale(&self, point: Vec3) -> f32 {
        self.backdrop.size().y as f32 / (FIELD_OF_VIEW * self.depth(point))
    }

    /// A line with round ends and a width in metres, hidden by whatever is nearer.
    pub fn stroke(
        &self,
        canvas: &mut Canvas,
        ends: [Vec3; 2],
        width: f32,
        color: Color,
        opacity: f32,
    ) {
        let [from, to] = ends.map(|end| self.pixel(end));
        let [near, far] = ends.map(|end| self.depth(end) - width - 0.7);
        let (along, reach) = (to - from, width * self.scale(ends[0]) / 2.0 + 0.5);
        canvas.paint(from.min(to) - reach, from.max(to) + reach, color, |at| {
            let share = ((at - from).dot(along) / (along.length_squared() + 1e-9)).clamp(0.0, 1.0);
            let cover = (reach - at.distance(from + along * share)).clamp(0.0, 1.0);
            let is_seen =
                cover > 0.0 && self.depth(self.point(at.as_ivec2())) > near + (far - near) * share;
            if is_seen { cover * opacity } else { 0.0 }
        });
    }

    /// A soft ball of light or smoke, with a radius in metres.
    pub fn puff(&self, canvas: &mut Canvas, middle: Vec3, radius: f32, color: Color, opacity: f32) {
        let (centre, reach) = (self.pixel(middle), radius * self.scale(middle));
        canvas.paint(centre - reach, centre + reach, color, |at| {
            let inside = (1.0 - at.distance_squared(centre) / (reach * reach)).clamp(0.0, 1.0);
            inside * inside * opacity
        });
    }

    /// Tints whatever is seen within about `radius` metres of `middle`, as thickly as `opacity` says of each point.
    pub fn drape(
        &self,
        canvas: &mut Canvas,
        middle: Vec3,
        radius: f32,
        color: Color,
        opacity: impl Fn(Vec3) -> f32,
    ) {
        let (centre, reach) = (self.pixel(middle), 1.3 * radius * self.scale(middle));
        canvas.paint(centre - reach, centre + reach, color, |at| {
            Some(self.point(at.as_ivec2()))
                .filter(|point| point.is_finite())
                .map_or(0.0, &opacity)
        });
    }

    fn point(&self, pixel: IVec2) -> Vec3 {
        self.points[pixel.y as usize * self.backdrop.size().x as usize + pixel.x as usize]
    }
}

/// Points of the untouched land that should be in the picture. Craters must not move the camera.
fn subjects(world: &World) -> Vec<Vec3> {
    let (terrain, size) = (&world.terrain, world.terrain.size() / 8 + 1);
    let points = (0..size.element_product()).filter_map(|i| {
        let vertex = UVec2::new(i % size.x, i / size.x) * 8;
        let (at, column) = (
            vertex.as_vec2() * terrain.cell_size(),
            terrain.column(vertex)?,
        );
        let is_near = world.works.as_ref().is_none_or(|works| {
            (works.site.to_plan(at) * works.site.scale / MOST_SHOWN).length() < 1.0
        });
        let y = ((column.height + column.depth - column.loose) * 4.0).round() / 4.0;
        is_near.then_some(Vec3::new(at.x, y, at.y))
    });
    points
        .flat_map(|point| [point - Vec3::Y * 3.0, point + Vec3::Y * 5.0])
        .collect()
}

/// Backs away along `to_eye` until the points fill the picture.
fn frame(points: &[Vec3], to_eye: Vec3, size: UVec2) -> (Camera, Vec3) {
    let (mut target, mut distance) = (points.iter().sum::<Vec3>() / points.len() as f32, 500.0);
    let right = Vec3::Y.cross(to_eye).normalize();
    let camera = |target: Vec3, distance: f32| {
        Camera::new(target + to_eye * distance, target, FIELD_OF_VIEW, size)
    };
    for _ in 0..12 {
        let camera = camera(target, distance);
        let pixels = points.iter().filter_map(|&point| camera.project(point));
        let (min, max) = pixels.fold((Vec2::MAX, Vec2::MIN), |(min, max), at| {
            (min.min(at), max.max(at))
        });
        let off = ((min + max - size.as_vec2()) / 2.0) * (FIELD_OF_VIEW * distance / size.y as f32);
        target += right * off.x + right.cross(to_eye) * off.y;
        distance *= 0.3 + 0.7 * ((max - min) / size.as_vec2()).max_element() / OVERHANG;
    }
    (camera(target, distance), target + to_eye * distance)
}
