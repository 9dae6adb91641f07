//! Grids and graphs, seen from above.

use anyhow::{Result, ensure};
use underfoot::glam::{DVec2, UVec2, Vec2};
use underfoot::nav::{Dimacs, FiniteSpace, NavGrid, SearchSpace};

use super::{Canvas, Color};

const FLOOR: Color = Color::hex(0x3A4658);
const ROAD: Color = Color::hex(0x7F92AD);
const MARGIN: f64 = 16.0;

/// A picture of a map, and the way from the map's own coordinates into it.
pub struct Plan {
    pub canvas: Canvas,
    /// The coordinates of the picture's top left corner.
    corner: DVec2,
    /// Pixels for a unit along each axis.
    scale: DVec2,
}

impl Plan {
    /// Draws a grid with its longer side at most `longest` pixels long. Whole numbers are the centres of cells.
    pub fn of_grid(grid: &NavGrid, longest: u32) -> Self {
        let cells = grid.size().max_element();
        let (zoom, cells_per_pixel) = ((longest / cells).clamp(1, 48), cells.div_ceil(longest));
        let size = (grid.size() * zoom + cells_per_pixel - 1) / cells_per_pixel;
        let canvas = Canvas::from_fn(size, |pixel| {
            let (first, count) = (pixel * cells_per_pixel / zoom, cells_per_pixel.pow(2));
            let cell = |i| first + UVec2::new(i % cells_per_pixel, i / cells_per_pixel);
            let open = (0..count).filter(|&i| grid.is_open(cell(i).as_ivec2()));
            Color::NIGHT.mix(FLOOR, open.count() as f32 / count as f32)
        });
        Self {
            canvas,
            corner: DVec2::splat(-0.5),
            scale: DVec2::splat(f64::from(zoom) / f64::from(cells_per_pixel)),
        }
    }

    /// Draws a graph with y upwards, as in a `.co` file.
    pub fn of_graph(file: &Dimacs, longest: u32) -> Result<Self> {
        ensure!(
            !file.coordinates.is_empty(),
            "a graph can be drawn only if its .co file is beside it"
        );
        let [min, max] = bounds(&file.coordinates);
        let span = (max - min).max_element();
        let scale = (f64::from(longest) - 2.0 * MARGIN) / if span > 1e-9 { span } else { 1.0 };
        let mut plan = Self {
            canvas: Canvas::new(
                ((max - min) * scale + 2.0 * MARGIN).as_uvec2(),
                Color::NIGHT,
            ),
            corner: DVec2::new(min.x - MARGIN / scale, max.y + MARGIN / scale),
            scale: DVec2::new(scale, -scale),
        };
        file.graph.nodes(|from| {
            file.graph.steps(from, |step| {
                let [a, b] = [from, step.to].map(|node| plan.pixel(file.coordinates[node.index()]));
                plan.canvas.line(a, b, 0.7, ROAD, 0.5);
            });
        });
        Ok(plan)
    }

    /// Where a point of the map is in the picture.
    pub fn pixel(&self, at: impl Into<DVec2>) -> Vec2 {
        ((at.into() - self.corner) * self.scale).as_vec2()
    }
}

/// The least and greatest corner of the box round some points.
pub fn bounds(points: &[[f64; 2]]) -> [DVec2; 2] {
    points
        .iter()
        .fold([DVec2::MAX, DVec2::MIN], |[min, max], &point| {
            [min.min(point.into()), max.max(point.into())]
        })
}
