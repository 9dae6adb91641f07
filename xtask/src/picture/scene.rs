//! Lit triangles seen through a camera.
//!
//! A z-buffer notes the nearest triangle at each sample, and each sample is then shaded once, with a
//! shadow map for the sun. The cost is a little for each triangle and a little for each pixel.

use underfoot::glam::{UVec2, Vec2, Vec3};

use super::canvas::Canvas;
use super::color::Color;

/// Nothing nearer to a perspective camera than this is drawn, in metres.
const NEAR: f32 = 0.05;
const SUNLIGHT: Vec3 = Vec3::new(1.2, 1.1, 0.92);
const SKYLIGHT: Vec3 = Vec3::new(0.3, 0.35, 0.44);

/// A corner of a triangle.
#[derive(Clone, Copy, Debug)]
pub struct Vertex {
    pub position: Vec3,
    pub normal: Vec3,
    /// Linear RGB.
    pub color: Vec3,
}

/// Where the picture is taken from, and its size in pixels. Y is up.
#[derive(Clone, Copy, Debug)]
pub struct Camera {
    eye: Vec3,
    /// Right, down and forward.
    axes: [Vec3; 3],
    /// Pixels for a metre, at a distance of one metre if there is perspective.
    zoom: f32,
    perspective: bool,
    size: UVec2,
}

impl Camera {
    /// Looks from `eye` at `target`. `field_of_view` is from top to bottom, in radians.
    pub fn new(
        eye: impl Into<Vec3>,
        target: impl Into<Vec3>,
        field_of_view: f32,
        size: impl Into<UVec2>,
    ) -> Self {
        let (eye, size) = (eye.into(), size.into());
        let zoom = size.y as f32 / 2.0 / libm::tanf(field_of_view / 2.0);
        Self {
            eye,
            axes: axes(target.into() - eye),
            zoom,
            perspective: true,
            size,
        }
    }

    /// The pixel at which a point appears, or `None` if it is behind the camera.
    pub fn project(&self, point: Vec3) -> Option<Vec2> {
        let view = self.to_view(point);
        (view.z >= NEAR).then(|| self.to_screen(view).truncate())
    }

    fn to_view(self, point: Vec3) -> Vec3 {
        Vec3::from(self.axes.map(|axis| axis.dot(point - self.eye)))
    }

    /// Pixel x and y, and a nearness that is linear across a triangle.
    fn to_screen(self, view: Vec3) -> Vec3 {
        let (scale, nearness) = if self.perspective {
            (1.0 / view.z, 1.0 / view.z)
        } else {
            (1.0, -view.z)
        };
        (view.truncate() * (scale * self.zoom) + self.size.as_vec2() / 2.0).extend(nearness)
    }

    fn ray(&self, pixel: Vec2) -> Vec3 {
        let across = (pixel - self.size.as_vec2() / 2.0) / self.zoom;
        self.axes[0] * across.x + self.axes[1] * across.y + self.axes[2]
    }
}

/// Triangles under a sun. They are seen from both sides.
#[derive(Clone)]
pub struct Scene {
    vertices: Vec<Vertex>,
    triangles: Vec<[u32; 3]>,
    sun: Vec3,
}

impl Scene {
    /// An empty scene. `sun` points at the sun.
    pub fn new(sun: impl Into<Vec3>) -> Self {
        Self {
            vertices: Vec::new(),
            triangles: Vec::new(),
            sun: sun.into().normalize(),
        }
    }

    /// Adds a smooth mesh, with three indices to a triangle.
    pub fn mesh(&mut self, vertices: impl IntoIterator<Item = Vertex>, indices: &[u32]) {
        let first = self.vertices.len() as u32;
        self.vertices.extend(vertices);
        self.triangles.extend(
            indices
                .as_chunks::<3>()
                .0
                .iter()
                .map(|corners| corners.map(|index| first + index)),
        );
    }

    /// Adds one flat triangle of either winding. Its colour is linear RGB.
    pub fn triangle(&mut self, corners: [Vec3; 3], color: Vec3) {
        let normal = (corners[1] - corners[0])
            .cross(corners[2] - corners[0])
            .normalize_or_zero();
        self.mesh(
            corners.map(|position| Vertex {
                position,
                normal,
                color,
            }),
            &[0, 1, 2],
        );
    }

    /// Draws the scene with `samples` by `samples` samples a pixel.
    pub fn render(&self, camera: &Camera, samples: u32, background: Color) -> Canvas {
        self.render_with(camera, samples, background, |surface| surface.color)
    }

    /// Like [`Self::render`], with the colour of each visible point left to `texture`.
    pub fn render_with(
        &self,
        camera: &Camera,
        samples: u32,
        background: Color,
        texture: impl Fn(&Vertex) -> Vec3,
    ) -> Canvas {
        let camera = Camera {
            zoom: camera.zoom * samples as f32,
            size: camera.size * samples,
            ..*camera
        };
        let seen = Depths::draw(self, camera);
        let shadows = Depths::draw(self, self.sun_camera(&seen));
        let shade = |pixel: UVec2| {
            let surface = self.surface(&seen, pixel)?;
            let facing = surface.normal.dot(self.sun).clamp(0.0, 1.0);
            let sun = if facing > 0.0 {
                facing * shadows.exposure(&surface)
            } else {
                0.0
            };
            let light = SUNLIGHT * sun + SKYLIGHT * (0.65 + 0.35 * surface.normal.y);
            Some(Color::from_linear((texture(&surface) * light).into()))
        };
        Canvas::from_fn(camera.size, |pixel| shade(pixel).unwrap_or(background)).shrink(samples)
    }

    /// The point seen at a pixel, with its normal on the camera's side.
    fn surface(&self, seen: &Depths, pixel: UVec2) -> Option<Vertex> {
        let triangle = self
            .triangles
            .get(seen.triangles[seen.slot(pixel)] as usize)?;
        let [a, b, c] = triangle.map(|index| self.vertices[index as usize]);
        let (ray, from) = (
            seen.camera.ray(pixel.as_vec2() + 0.5),
            seen.camera.eye - a.position,
        );
        let (to_b, to_c) = (b.position - a.position, c.position - a.position);
        let side = ray.cross(to_c).dot(to_b);
        let share = |part: f32| {
            if side == 0.0 {
                0.0
            } else {
                (part / side).clamp(0.0, 1.0)
            }
        };
        let (u, v) = (
            share(ray.cross(to_c).dot(from)),
            share(from.cross(to_b).dot(ray)),
        );
        let blend = |a: Vec3, b: Vec3, c: Vec3| a + (b - a) * u + (c - a) * v;
        let (normal, face) = (
            blend(a.normal, b.normal, c.normal).normalize_or_zero(),
            to_b.cross(to_c),
        );
        Some(Vertex {
            position: blend(a.position, b.position, c.position),
            normal: if normal.dot(face) * ray.dot(face) > 0.0 {
                -normal
            } else {
                normal
            },
            color: blend(a.color, b.color, c.color),
        })
    }

    /// A view from the sun that just covers what the camera sees.
    fn sun_camera(&self, seen: &Depths) -> Camera {
        let (axes, size) = (axes(-self.sun), seen.camera.size);
        let pixels = (0..size.y)
            .step_by(4)
            .flat_map(|y| (0..size.x).step_by(4).map(move |x| UVec2::new(x, y)));
        let (min, max) = pixels.filter_map(|pixel| self.surface(seen, pixel)).fold(
            (Vec3::MAX, Vec3::MIN),
            |(min, max), surface| {
                let view = Vec3::from(axes.map(|axis| axis.dot(surface.position)));
                (min.min(view), max.max(view))
            },
        );
        let (middle, side) = ((min + max) / 2.0, (size.max_element() * 3 / 2).min(4096));
        let zoom =
            side as f32 / (1.05 * (max - min).truncate().max(Vec2::splat(0.01)).max_element());
        let eye = axes[0] * middle.x + axes[1] * middle.y + axes[2] * middle.z;
        Camera {
            eye,
            axes,
            zoom,
            perspective: false,
            size: UVec2::splat(side),
        }
    }
}

/// The nearest triangle at each pixel of a camera.
struct Depths {
    camera: Camera,
    nearness: Vec<f32>,
    /// `u32::MAX` where there is none.
    triangles: Vec<u32>,
}

impl Depths {
    fn draw(scene: &Scene, camera: Camera) -> Self {
        let count = camera.size.element_product() as usize;
        let mut depths = Self {
            camera,
            nearness: vec![f32::MIN; count],
            triangles: vec![u32::MAX; count],
        };
        let views: Vec<Vec3> = scene
            .vertices
            .iter()
            .map(|vertex| camera.to_view(vertex.position))
            .collect();
        let mut clipped = Vec::new();
        for (id, triangle) in (0..).zip(&scene.triangles) {
            let corners = triangle.map(|index| views[index as usize]);
            let is_ahead = |view: Vec3| !camera.perspective || view.z >= NEAR;
            clipped.clear();
            for (from, to) in
                [(0, 1), (1, 2), (2, 0)].map(|(from, to)| (corners[from], corners[to]))
            {
                if is_ahead(from) {
                    clipped.push(camera.to_screen(from));
                }
                if is_ahead(from) != is_ahead(to) {
                    clipped.push(
                        camera.to_screen(from + (to - from) * ((NEAR - from.z) / (to.z - from.z))),
                    );
                }
            }
            for last in 2..clipped.len() {
                depths.fill([clipped[0], clipped[last - 1], clipped[last]], id);
            }
        }
        depths
    }

    fn fill(&mut self, [a, b, c]: [Vec3; 3], id: u32) {
        let first = (a.min(b).min(c).truncate() + 0.5).as_uvec2();
        let end = (a.max(b).max(c).truncate() + 0.5)
            .as_uvec2()
            .min(self.camera.size);
        for y in first.y..end.y {
            for x in first.x..end.x {
                // Two triangles work out their shared edge from the same products, so no pixel slips between.
                let pixel = UVec2::new(x, y);
                let [p, q, r] = [a, b, c].map(|corner| corner.truncate() - (pixel.as_vec2() + 0.5));
                let weights = Vec3::new(q.perp_dot(r), r.perp_dot(p), p.perp_dot(q));
                let area = weights.element_sum();
                if area != 0.0
                    && (weights.cmpge(Vec3::ZERO).all() || weights.cmple(Vec3::ZERO).all())
                {
                    let (nearness, slot) = (
                        weights.dot(Vec3::new(a.z, b.z, c.z)) / area,
                        self.slot(pixel),
                    );
                    if nearness > self.nearness[slot] {
                        (self.nearness[slot], self.triangles[slot]) = (nearness, id);
                    }
                }
            }
        }
    }

    /// How much of the sun reaches a point, from 0 to 1, if this is the view from the sun.
    fn exposure(&self, surface: &Vertex) -> f32 {
        // Stepping off the surface by a few texels keeps it from shading itself.
        let texel = 1.0 / self.camera.zoom;
        let at = self.camera.to_screen(
            self.camera
                .to_view(surface.position + surface.normal * (3.0 * texel)),
        );
        let is_lit = |tap: &u32| {
            let pixel = (at.truncate() + UVec2::new(tap % 3, tap / 3).as_vec2() - 1.0).as_uvec2();
            pixel.cmpge(self.camera.size).any() || self.nearness[self.slot(pixel)] <= at.z + texel
        };
        (0..9).filter(is_lit).count() as f32 / 9.0
    }

    fn slot(&self, pixel: UVec2) -> usize {
        (pixel.y * self.camera.size.x + pixel.x) as usize
    }
}

/// Right, down and forward, for a camera that looks along `forward`.
fn axes(forward: Vec3) -> [Vec3; 3] {
    let forward = forward.normalize();
    let right = forward.cross(Vec3::Y).normalize_or(Vec3::X);
    [right, forward.cross(right), forward]
}
