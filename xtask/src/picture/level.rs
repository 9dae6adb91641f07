//! A level's floors, seen from above.

use std::collections::BTreeSet;

use underfoot::glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use underfoot::nav::{FiniteSpace, FloorGrid, FloorNode, SearchSpace};
use underfoot::prelude::GroundSurface;

use super::overlay::Overlay;
use super::{Canvas, Color, route};
use crate::input::levels::Level;

/// The longer side of the floors, and the space round them, in pixels.
const SIDE: f32 = 1000.0;
const MARGIN: f32 = 28.0;
const MESH: Color = Color::hex(0x232A36);
const OTHER_FLOORS: Color = Color::hex(0x414C5E);
const LOW_TO_HIGH: [Color; 4] = [
    Color::hex(0x3B6BC4),
    Color::hex(0x2FA3A8),
    Color::hex(0x6DBE72),
    Color::hex(0xD9E3C0),
];

/// Draws the mesh, its floors and a route through `points`.
///
/// Floors are coloured by height. Those joined both ways to one of `visited`, or else the largest
/// such region, show through whatever is over them. The others are greyed.
pub fn draw(level: &Level, visited: &[FloorNode], points: &[Vec3], overlay: &Overlay) -> Canvas {
    let floors = &level.floors;
    let shown = shown_floors(floors, visited);
    let mut heights = Vec::new();
    floors.nodes(|node| heights.push(floors.position(node).y));
    heights.sort_by(f32::total_cmp);
    // A floor that is all but flat gets one colour.
    let (low, high) = (heights[0], heights[heights.len() - 1]);
    let high = high.clamp(low + 1.0, f32::INFINITY);
    let color = |node| Color::ramp(&LOW_TO_HIGH, (floors.position(node).y - low) / (high - low));

    let extent = floors.size().as_vec2() * floors.cell_size();
    let scale = SIDE / extent.max_element();
    let pixel = |at: Vec3| (at.xz() - floors.origin()) * scale + MARGIN;
    let size = (extent * scale + 2.0 * MARGIN).max(Vec2::new(480.0, 0.0));
    let mut canvas = Canvas::from_fn(size.as_uvec2(), |at| {
        let at = floors.origin() + (at.as_vec2() + 0.5 - MARGIN) / scale;
        let cell = floors.cell_at([at.x, 0.0, at.y]);
        let nodes = || cell.into_iter().flat_map(|cell| floors.nodes_at(cell));
        if let Some(node) = nodes().filter(|node| shown.contains(node)).last() {
            color(node)
        } else if let Some(node) = nodes().last() {
            OTHER_FLOORS.mix(color(node), 0.2)
        } else if level.mesh.surface.highest(at.x, at.y).is_some() {
            MESH
        } else {
            Color::NIGHT
        }
    });

    overlay.draw(&mut canvas, pixel);
    let pixels: Vec<Vec2> = points.iter().copied().map(pixel).collect();
    route::draw(&mut canvas, &pixels, route::COLORS[0]);
    if points.is_empty() {
        for &end in visited {
            route::draw(
                &mut canvas,
                &[pixel(floors.position(end))],
                route::COLORS[2],
            );
        }
    }
    let caption = format!(
        "{:.0} x {:.0} m; y from {low:.1} (blue) to {high:.1} (pale)",
        extent.x, extent.y
    );
    canvas.text(IVec2::new(MARGIN as i32, 10), 1, &caption, Color::CHALK);
    canvas
}

type Region = BTreeSet<FloorNode>;

fn shown_floors(floors: &FloorGrid, visited: &[FloorNode]) -> Region {
    let (mut seen, mut largest) = (Region::new(), Region::new());
    for &node in visited {
        flood(floors, node, &mut seen);
    }
    if !visited.is_empty() {
        return seen;
    }
    floors.nodes(|node| {
        let region = flood(floors, node, &mut seen);
        if region.len() > largest.len() {
            largest = region.into_iter().collect();
        }
    });
    largest
}

/// Adds to `seen` the floors joined both ways to `start`, and returns those that were new.
fn flood(floors: &FloorGrid, start: FloorNode, seen: &mut Region) -> Vec<FloorNode> {
    let (mut found, mut stack, mut back) = (Vec::new(), vec![start], Vec::new());
    while let Some(node) = stack.pop() {
        if floors.is_open(node) && seen.insert(node) {
            found.push(node);
            back.clear();
            floors.steps_into(node, |step| back.push(step.to));
            floors.steps(node, |step| {
                stack.extend(back.iter().find(|&&from| from == step.to))
            });
        }
    }
    found
}
