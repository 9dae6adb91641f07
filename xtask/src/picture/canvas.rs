//! A grid of pixels and the flat shapes that can be drawn on it.

use std::io::Cursor;
use std::path::Path;

use anyhow::{Result, ensure};
use font8x8::UnicodeFonts;
use underfoot::glam::{IVec2, UVec2, Vec2};

use super::color::Color;

/// A picture. Pixel `[x, y]` covers `x..x + 1` and `y..y + 1`, from the top left.
#[derive(Clone, PartialEq, Eq)]
pub struct Canvas {
    size: UVec2,
    pixels: Vec<[u8; 3]>,
}

impl Canvas {
    pub fn new(size: impl Into<UVec2>, background: Color) -> Self {
        Self::from_fn(size, |_| background)
    }

    pub fn from_fn(size: impl Into<UVec2>, mut color: impl FnMut(UVec2) -> Color) -> Self {
        let size = size.into();
        let pixels = (0..size.x * size.y).map(|i| color(UVec2::new(i % size.x, i / size.x)).0);
        Self {
            size,
            pixels: pixels.collect(),
        }
    }

    pub fn size(&self) -> UVec2 {
        self.size
    }

    /// Red, green and blue of each pixel, row by row.
    pub fn bytes(&self) -> &[u8] {
        self.pixels.as_flattened()
    }

    pub fn pixel(&self, at: UVec2) -> Color {
        Color(self.pixels[(at.y * self.size.x + at.x) as usize])
    }

    /// Lays `color` over one pixel, if it is in the picture.
    pub fn blend(&mut self, at: IVec2, color: Color, opacity: f32) {
        if opacity > 0.0 && at.as_uvec2().cmplt(self.size).all() {
            let pixel = &mut self.pixels[(at.y as u32 * self.size.x + at.x as u32) as usize];
            *pixel = Color(*pixel).mix(color, opacity).0;
        }
    }

    /// Lays `color` over the box `min..max`, as thickly as `opacity` says at each pixel's centre.
    pub fn paint(&mut self, min: Vec2, max: Vec2, color: Color, opacity: impl Fn(Vec2) -> f32) {
        let first = min.floor().as_ivec2().max(IVec2::ZERO);
        let end = max.ceil().as_ivec2().min(self.size.as_ivec2());
        for y in first.y..end.y {
            for x in first.x..end.x {
                let at = IVec2::new(x, y);
                self.blend(at, color, opacity(at.as_vec2() + 0.5));
            }
        }
    }

    /// A smooth line with round ends.
    pub fn line(&mut self, from: Vec2, to: Vec2, width: f32, color: Color, opacity: f32) {
        let (along, reach) = (to - from, width / 2.0 + 0.5);
        let length_squared = along.length_squared() + 1e-12;
        self.paint(from.min(to) - reach, from.max(to) + reach, color, |at| {
            let share = ((at - from).dot(along) / length_squared).clamp(0.0, 1.0);
            (reach - at.distance(from + along * share)).clamp(0.0, 1.0) * opacity
        });
    }

    /// A smooth filled circle.
    pub fn disc(&mut self, center: Vec2, radius: f32, color: Color, opacity: f32) {
        self.line(center, center, 2.0 * radius, color, opacity);
    }

    /// A filled triangle of either winding, with hard edges so that neighbours leave no seam.
    pub fn triangle(&mut self, [a, b, c]: [Vec2; 3], color: Color) {
        self.paint(a.min(b).min(c), a.max(b).max(c), color, |at| {
            let sides = [(a, b), (b, c), (c, a)].map(|(from, to)| (to - from).perp_dot(at - from));
            f32::from(
                sides.iter().all(|&side| side >= 0.0) || sides.iter().all(|&side| side <= 0.0),
            )
        });
    }

    /// One line of text from its top left corner. A letter is `8 * scale` pixels square.
    pub fn text(&mut self, at: IVec2, scale: i32, text: &str, color: Color) {
        for (place, letter) in (0..).zip(text.chars()) {
            let rows = font8x8::BASIC_FONTS.get(letter).unwrap_or_default();
            for y in 0..8 * scale {
                for x in 0..8 * scale {
                    let ink = rows[(y / scale) as usize] >> (x / scale) & 1;
                    self.blend(
                        at + IVec2::new(place * 8 * scale + x, y),
                        color,
                        f32::from(ink),
                    );
                }
            }
        }
    }

    /// Copies `other` in, with its top left corner at `at`.
    pub fn paste(&mut self, at: IVec2, other: &Self) {
        for (i, &pixel) in (0..).zip(&other.pixels) {
            let offset = UVec2::new(i % other.size.x, i / other.size.x);
            self.blend(at + offset.as_ivec2(), Color(pixel), 1.0);
        }
    }

    /// Averages each square of `factor` pixels into one, which smooths hard edges.
    pub fn shrink(&self, factor: u32) -> Self {
        Self::from_fn(self.size / factor, |at| {
            let mut sum = [0; 3];
            for i in 0..factor * factor {
                let pixel = self.pixel(at * factor + UVec2::new(i % factor, i / factor));
                sum = std::array::from_fn(|channel| sum[channel] + u32::from(pixel.0[channel]));
            }
            Color(sum.map(|total| (total / (factor * factor)) as u8))
        })
    }

    /// Writes a PNG, creating its folder if need be.
    pub fn save(&self, path: &Path) -> Result<()> {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, self.size.x, self.size.y);
        encoder.set_color(png::ColorType::Rgb);
        encoder.write_header()?.write_image_data(self.bytes())?;
        crate::files::write(path, &bytes)
    }

    /// Reads back what [`Self::save`] wrote.
    pub fn load(path: &Path) -> Result<Self> {
        let mut reader = png::Decoder::new(Cursor::new(std::fs::read(path)?)).read_info()?;
        ensure!(
            reader.output_color_type() == (png::ColorType::Rgb, png::BitDepth::Eight),
            "not 8-bit RGB"
        );
        let size = UVec2::from(reader.info().size());
        let mut canvas = Self::new(size, Color::NIGHT);
        reader.next_frame(canvas.pixels.as_flattened_mut())?;
        Ok(canvas)
    }
}
