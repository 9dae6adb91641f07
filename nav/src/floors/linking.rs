//! Makes the steps between the floors that are clear.

use super::store::{Exits, FloorNode, Spot, Store};
use crate::cost::SCALE;
use crate::tiles::direction::{OFFSETS, is_diagonal, turn};
use crate::tiles::rect::Rect;
use crate::tiles::regions::{Labelled, Regions, UNLABELLED};

type Placed<'a> = (FloorNode, &'a Spot);

/// Brings the exits up to date round the cells that changed, and notes what the regions must repair.
pub(super) fn refresh(store: &mut Store, regions: &mut Regions, changed: Rect) {
    for cell in changed
        .grown(store.max_span)
        .intersection(store.layout.all())
        .cells()
    {
        for layer in 0..store.column(cell).len() as u8 {
            let node = FloorNode { cell, layer };
            let (key, spot) = (store.key(node), &store.column(cell)[usize::from(layer)]);
            let (old, clear, label) = (spot.exits, spot.clear, store.label(key));
            let new = if clear {
                exits(store, (node, spot))
            } else {
                Exits::NONE
            };
            store.update(node, |spot| spot.exits = new);

            if label == UNLABELLED {
                if clear {
                    regions.joined(key);
                }
                continue;
            }
            if !clear {
                regions.retire(label);
                store.set_label(key, UNLABELLED);
            }
            for direction in [0, 2, 4, 6] {
                match [old, new].map(|exits| exits.target(cell, direction)) {
                    [before, now] if before == now => {}
                    [Some(before), _] => [key, store.key(before)]
                        .into_iter()
                        .for_each(|key| regions.cut(key)),
                    [None, _] => regions.joined(key),
                }
            }
        }
    }
}

fn exits(store: &Store, from: Placed<'_>) -> Exits {
    let walks: [_; 8] =
        core::array::from_fn(|direction| store.adjoining(from, direction).filter(|to| to.1.clear));
    let mut exits = Exits::NONE;
    for (direction, walk) in walks.into_iter().enumerate() {
        let (to, cost, two_way) = match walk {
            Some(to) if !is_diagonal(direction) || has_both_sides(&walks, to, direction) => {
                (to.0, cost(store, from.1, to.1, direction), true)
            }
            None if !is_diagonal(direction) => match drop_from(store, from, direction) {
                Some((to, cost)) => (to, cost, false),
                None => continue,
            },
            _ => continue,
        };
        exits.costs[direction] = cost;
        exits.layers[direction] = to.layer;
        exits.spans[direction] = (to.cell - from.0.cell).dot(OFFSETS[direction & 6]) as u8;
        exits.any |= 1 << direction;
        exits.two_way |= u8::from(two_way) << direction;
    }
    exits
}

/// Whether both ways round a diagonal step can be walked, there and back.
fn has_both_sides(walks: &[Option<Placed<'_>>; 8], to: Placed<'_>, direction: usize) -> bool {
    [(1, 7), (7, 1)].into_iter().all(|(first, second)| {
        let onward = turn(direction, second);
        walks[turn(direction, first)].is_some_and(|(side, spot)| {
            spot.reach.layers[onward] == to.0.layer
                && to.1.reach.layers[turn(onward, 4)] == side.layer
        })
    })
}

/// A one-way step off a ledge. The foot of a ledge is too near it to be clear, so the step carries
/// straight on to the first floor that is.
fn drop_from(store: &Store, from: Placed<'_>, direction: usize) -> Option<(FloorNode, u32)> {
    if store.adjoining(from, direction).is_some() {
        return None;
    }
    let (mut at, mut total) = (from, 0u32);
    for _ in 0..store.max_span {
        let next = store.reached(at, direction)?;
        total = total.saturating_add(cost(store, at.1, next.1, direction));
        if next.1.clear {
            return Some((next.0, total));
        }
        at = next;
    }
    None
}

/// The 3D length between two neighbours times their mean cost, in the layout's unit.
fn cost(store: &Store, from: &Spot, to: &Spot, direction: usize) -> u32 {
    let (layout, from, to) = (&store.layout, &from.standing, &to.standing);
    let level = (layout.step_cost(direction) >> layout.shift) as f32;
    let rise = (to.y - from.y) * (SCALE as f32 / (1u64 << layout.shift) as f32);
    let length = if rise == 0.0 {
        level
    } else {
        libm::sqrtf(level * level + rise * rise)
    };
    (length * ((from.cost + to.cost) / 2.0) + 0.99) as u32
}
