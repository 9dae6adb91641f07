//! A hierarchy's tiles and portals and a field, drawn on top of any picture.

use underfoot::glam::{IVec2, Vec2, Vec3};
use underfoot::nav::{RouteField, RouteHierarchy, SearchSpace, TILE_SIDE};

use super::{Canvas, Color, route};

/// A field is drawn as about this many strokes along the map's longer side.
const STROKES: u32 = 64;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Layer {
    Tiles,
    Portals,
    Field,
}

/// Lines and points in the space's metres.
#[derive(Default)]
pub struct Overlay {
    borders: Vec<[Vec3; 2]>,
    portals: Vec<Vec3>,
    strokes: Vec<Vec<Vec3>>,
}

impl Overlay {
    pub fn new<S: SearchSpace>(
        space: &S,
        hierarchy: &RouteHierarchy,
        goal: S::Node,
        layers: &[Layer],
    ) -> Self {
        let (mut overlay, Some(tiles)) = (Self::default(), space.tiles()) else {
            return Self::default();
        };
        let (cells, size) = (tiles.cells(), tiles.cells().size().as_ivec2());
        if layers.contains(&Layer::Tiles) {
            // Tiles share a line of cells, on whose centres the portals stand.
            let point = |cell: IVec2| {
                let at = cells.origin() + (cell.as_vec2() + 0.5) * cells.cell_size();
                Vec3::new(at.x, 0.0, at.y)
            };
            for (axis, along) in [(0, IVec2::Y), (1, IVec2::X)] {
                let starts = (0..size[axis])
                    .step_by(TILE_SIDE as usize)
                    .skip(1)
                    .map(|line| (1 - along) * line);
                overlay
                    .borders
                    .extend(starts.map(|start| [start, start + along * (size - 1)].map(point)));
            }
        }
        if layers.contains(&Layer::Portals) {
            hierarchy.portals(space, |node| overlay.portals.push(space.position(node)));
        }
        if layers.contains(&Layer::Field) {
            let (mut field, stride) = (
                RouteField::new(),
                (cells.size().max_element() / STROKES).max(2) as usize,
            );
            let _ = field.build(space, hierarchy, &[goal]);
            let along = |side: i32| (stride as i32 / 2..side).step_by(stride);
            for cell in along(size.y).flat_map(|y| along(size.x).map(move |x| IVec2::new(x, y))) {
                tiles.nodes_in_cell(cell, &mut |start| {
                    let way = std::iter::successors(Some(start), |&node| {
                        field
                            .at(space, hierarchy, node)
                            .filter(|flow| !flow.teleport)?
                            .next
                    });
                    overlay
                        .strokes
                        .push(way.take(stride).map(|node| space.position(node)).collect());
                });
            }
        }
        overlay
    }

    pub fn draw(&self, canvas: &mut Canvas, pixel: impl Fn(Vec3) -> Vec2) {
        for &[start, end] in &self.borders {
            // A line is painted in its whole bounding box, so a slanted one goes in pieces.
            let point = |piece: u8| pixel(start + (end - start) * (f32::from(piece) / 64.0));
            (0..64).for_each(|piece| {
                canvas.line(point(piece), point(piece + 1), 1.0, Color::CHALK, 0.35)
            });
        }
        for stroke in &self.strokes {
            for (place, pair) in (1..).zip(stroke.windows(2)) {
                // It brightens towards the goal.
                let opacity = 0.2 + 0.7 * place as f32 / stroke.len() as f32;
                canvas.line(
                    pixel(pair[0]),
                    pixel(pair[1]),
                    1.1,
                    route::COLORS[1],
                    opacity,
                );
            }
        }
        for &portal in &self.portals {
            canvas.disc(pixel(portal), 1.5, route::COLORS[4], 1.0);
        }
    }
}
