//! Routes, drawn on top of any picture.

use underfoot::glam::Vec2;

use super::{Canvas, Color};

/// Colours that stand out on any ground, and from each other.
pub const COLORS: [Color; 5] = [
    Color::hex(0xFFD23F),
    Color::hex(0x3FD8FF),
    Color::hex(0xFF6FB5),
    Color::hex(0x8CF08A),
    Color::hex(0xFF9A4D),
];

/// An outlined line through `pixels`, with a ring at its start and a disc at its end.
pub fn draw(canvas: &mut Canvas, pixels: &[Vec2], color: Color) {
    for (width, color) in [(4.6, Color::NIGHT), (2.4, color)] {
        for pair in pixels.windows(2) {
            canvas.line(pair[0], pair[1], width, color, 1.0);
        }
    }
    if let (Some(&start), Some(&end)) = (pixels.first(), pixels.last()) {
        for at in [start, end] {
            canvas.disc(at, 7.0, Color::NIGHT, 1.0);
            canvas.disc(at, 5.6, color, 1.0);
        }
        canvas.disc(start, 3.0, Color::NIGHT, 1.0);
    }
}
