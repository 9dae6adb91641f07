//! Finds the floors that are too near a wall for the walker's radius.

use alloc::vec::Vec;

use glam::Vec2;

use super::store::{FloorNode, NONE, Spot, Store};
use super::survey::SLACK;
use crate::tiles::direction::{OFFSETS, turn};
use crate::tiles::rect::Rect;

/// Working memory: a flag for each floor of a rectangle.
#[derive(Default)]
pub(super) struct Marks {
    first: Vec<u32>,
    tight: Vec<bool>,
}

/// Brings `clear` up to date round the cells whose reach changed. Returns where it changed.
pub(super) fn refresh(store: &mut Store, radius: f32, changed: Rect, marks: &mut Marks) -> Rect {
    let radius = (radius - SLACK) / store.layout.cell_size;
    // A floor and the one that found the wall are each within the radius of the wall.
    let influence = if radius > 1.0 {
        (2.0 * radius) as i32 + 1
    } else {
        0
    };
    let area = changed.grown(influence).intersection(store.layout.all());

    marks.first.clear();
    marks.tight.clear();
    for cell in area.cells() {
        marks.first.push(marks.tight.len() as u32);
        marks.tight.extend(store.column(cell).iter().map(|_| false));
    }
    let place =
        |node: FloorNode| marks.first[area.place(node.cell)] as usize + usize::from(node.layer);
    let mut mark = |node: FloorNode| {
        if area.contains(node.cell) {
            marks.tight[place(node)] = true;
        }
    };
    for cell in area
        .grown(influence)
        .intersection(store.layout.all())
        .cells()
    {
        for floor in store.floors(cell) {
            for (offset, &share) in OFFSETS
                .iter()
                .zip(&floor.1.reach.walls)
                .filter(|&(_, &share)| share != NONE)
            {
                mark(floor.0);
                if influence > 0 {
                    // The wall lies within the next two 32nds.
                    spread(
                        store,
                        floor,
                        offset.as_vec2() * (f32::from(share) + 1.0) / 32.0,
                        radius,
                        &mut mark,
                    );
                }
            }
        }
    }

    let mut differs = Rect::EMPTY;
    for cell in area.cells() {
        for layer in 0..store.column(cell).len() as u8 {
            let node = FloorNode { cell, layer };
            if store.update(node, |spot| spot.clear = !marks.tight[place(node)]) {
                differs = differs.union(Rect::of(cell));
            }
        }
    }
    differs
}

/// Marks the floors within `radius` cells of a wall that lies at `wall` from `origin`, and that are
/// joined to it by one leg along each axis. Following steps keeps to the right storey.
fn spread<'a>(
    store: &'a Store,
    origin: (FloorNode, &'a Spot),
    wall: Vec2,
    radius: f32,
    mark: &mut impl FnMut(FloorNode),
) {
    let is_near = |floor: &(FloorNode, &Spot)| {
        (floor.0.cell - origin.0.cell)
            .as_vec2()
            .distance_squared(wall)
            < radius * radius
    };
    let leg = |from, direction| {
        core::iter::successors(store.adjoining(from, direction), move |&floor| {
            store.adjoining(floor, direction)
        })
        .take_while(is_near)
    };
    for direction in [0, 2, 4, 6] {
        for bend in leg(origin, direction) {
            mark(bend.0);
            leg(bend, turn(direction, 2))
                .chain(leg(bend, turn(direction, 6)))
                .for_each(|floor| mark(floor.0));
        }
    }
}
