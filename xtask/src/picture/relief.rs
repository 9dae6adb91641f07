//! Shaded relief of a height field, seen from above.

use underfoot::glam::{UVec2, Vec2, Vec3};
use underfoot::ground::HeightField;

use super::canvas::Canvas;
use super::color::Color;

/// From the valleys to the summits.
const TINTS: [Color; 8] = [
    Color::hex(0x4C8068),
    Color::hex(0x6F9C6C),
    Color::hex(0x9DB57A),
    Color::hex(0xCBC88E),
    Color::hex(0xD6B783),
    Color::hex(0xB9957A),
    Color::hex(0xC4B6AE),
    Color::hex(0xFAF8F5),
];
const ROCK: Color = Color::hex(0x94836F);
const SHADOW: Color = Color::hex(0x1E2A4A);
const SUNLIGHT: Color = Color::hex(0xFFF4D6);
/// Towards the sun, which stands in the north-west as on every map.
const SUN: Vec3 = Vec3::new(-0.612, 0.5, -0.612);
/// Heights are stretched until the mean slope is this, so that any unit and any landscape reads well.
const MEAN_SLOPE: f32 = 0.42;

/// A picture of a field with +X to the right and +Z down, and the way from the world into it.
pub struct Relief {
    pub canvas: Canvas,
    origin: Vec2,
    pixels_per_metre: Vec2,
}

impl Relief {
    /// Draws the field with its longer side `longest` pixels long.
    pub fn new(field: &HeightField, longest: u32) -> Self {
        let extent = field.extent();
        let size = (extent / extent.max_element() * longest as f32)
            .round()
            .as_uvec2()
            .max(UVec2::ONE);
        // Samples much finer than the pixels would only sparkle.
        let factor = (field.size() / size).min_element();
        let coarse = (factor > 1)
            .then(|| field.downsample(factor).ok())
            .flatten();
        let painter = Painter::new(coarse.as_ref().unwrap_or(field), extent / size.as_vec2());
        let (origin, pixels_per_metre) = (field.origin(), size.as_vec2() / extent);
        let canvas = Canvas::from_fn(size, |pixel| {
            painter
                .color(origin + (pixel.as_vec2() + 0.5) / pixels_per_metre)
                .unwrap_or(Color::NIGHT)
        });
        Self {
            canvas,
            origin,
            pixels_per_metre,
        }
    }

    /// The place on the canvas of a world column.
    pub fn pixel(&self, x: f32, z: f32) -> Vec2 {
        (Vec2::new(x, z) - self.origin) * self.pixels_per_metre
    }

    /// The pixels in a metre, for sizing what is drawn on top.
    pub fn scale(&self) -> f32 {
        self.pixels_per_metre.x
    }
}

struct Painter<'a> {
    field: &'a HeightField,
    /// The width of a pixel in metres.
    pixel: f32,
    stretch: f32,
    /// Evenly spaced ranks of the heights, so that every tint gets a share of the picture.
    ranks: Vec<f32>,
    /// The height between contour lines.
    interval: f32,
}

impl<'a> Painter<'a> {
    fn new(field: &'a HeightField, pixel: Vec2) -> Self {
        let mut ranks: Vec<f32> = field
            .heights()
            .flatten()
            .step_by(field.heights().len() / 4099 + 1)
            .collect();
        ranks.extend(field.min_height().into_iter().chain(field.max_height()));
        ranks.sort_by(f32::total_cmp);
        let slopes: f64 = field.slope_map().into_iter().map(f64::from).sum();
        let mean_slope = (slopes / (field.heights().len() - field.hole_count()) as f64) as f32;
        let span = ranks
            .last()
            .zip(ranks.first())
            .map_or(0.0, |(high, low)| high - low)
            + 1e-6;
        let decade = libm::exp10f(libm::floorf(libm::log10f(span / 24.0)));
        let interval = [1.0, 2.0, 5.0]
            .map(|step| step * decade)
            .into_iter()
            .find(|step| step * 24.0 >= span)
            .unwrap_or(10.0 * decade);
        // A few walls on a plain must not become mountains.
        let tallest = 0.25 * field.extent().max_element() / span;
        let stretch = if MEAN_SLOPE < tallest * mean_slope {
            MEAN_SLOPE / mean_slope
        } else {
            tallest
        };
        Self {
            field,
            pixel: pixel.x,
            stretch,
            ranks,
            interval,
        }
    }

    fn color(&self, at: Vec2) -> Option<Color> {
        let normal = self.field.normal_at(at.x, at.y)?;
        let y = self.field.bilinear_at(at.x, at.y)?;
        let gradient = Vec2::new(normal.x, normal.z) / normal.y;
        let normal =
            Vec3::new(gradient.x * self.stretch, 1.0, gradient.y * self.stretch).normalize();
        let ground = Color::ramp(&TINTS, self.tint(y)).mix(ROCK, (0.86 - normal.y) * 1.5);
        let sun = normal.dot(SUN).clamp(0.0, 1.0) * (1.0 - 0.7 * self.shadow(at, y));
        let light = 0.62 * sun + 0.38 * normal.y - 0.69;
        let lit = if light < 0.0 {
            ground.mix(SHADOW, -1.3 * light)
        } else {
            ground.mix(SUNLIGHT, 1.7 * light)
        };
        Some(lit.mix(SHADOW, 0.17 * self.contour(y, gradient.length())))
    }

    /// Partly by height and partly by rank, in 0..1.
    fn tint(&self, y: f32) -> f32 {
        let (low, high) = (self.ranks[0], self.ranks[self.ranks.len() - 1]);
        let rank = self.ranks.partition_point(|&other| other < y) as f32 / self.ranks.len() as f32;
        0.65 * (y - low) / (high - low + 1e-6) + 0.35 * rank
    }

    /// How far the sun is hidden, in 0..1, with a soft edge.
    fn shadow(&self, at: Vec2, y: f32) -> f32 {
        let toward = Vec2::new(SUN.x, SUN.z);
        let (mut distance, mut hidden) = (2.0 * self.pixel, 0.0);
        for _ in 0..16 {
            let there = at + toward * distance;
            let rise = self
                .field
                .height_at(there.x, there.y)
                .map_or(0.0, |other| (other - y) * self.stretch / distance);
            hidden = ((rise - SUN.y) / 0.3 + 0.5).clamp(hidden, 1.0);
            distance *= 1.33;
        }
        hidden
    }

    /// How much of a contour line covers the pixel. Lines fade where they would crowd.
    fn contour(&self, y: f32, slope: f32) -> f32 {
        let apart = self.interval / (slope * self.pixel + 1e-12);
        let level = y / self.interval;
        let off = (level - libm::roundf(level)).abs() * apart;
        if apart > 2000.0 {
            0.0
        } else {
            (1.0 - off).clamp(0.0, 1.0) * (apart / 6.0 - 0.4).clamp(0.0, 1.0)
        }
    }
}
