//! A slow check of the whole tree.

use alloc::vec::Vec;

use underfoot_fixtures::Rng;

use super::item::{Item, fold_layers};
use super::node::{Tree, WIDTH};
use crate::collider::Collider;
use crate::index::SpatialIndex;
use crate::slots::Slots;

impl Tree {
    /// Panics unless a walk from the root meets each of `count` slots once and in order, every box
    /// is the tightest round what is under it, and every label has the layers under it.
    fn validate(&self, slots: &Slots<u32>, count: u32) {
        let mut next = 0;
        if let Some(root) = self.root() {
            self.validate_node(root, slots, &mut next);
        }
        assert_eq!(next, count);
    }

    fn validate_node(&self, at: u32, slots: &Slots<u32>, next: &mut u32) -> Item {
        let (node, label) = (&self.nodes[at as usize], self.labels[at as usize]);
        let mut all = Item::EMPTY;
        for lane in 0..WIDTH {
            let sides = node.quads[lane / 4].map(|side| side.to_array()[lane % 4]);
            if sides == Item::EMPTY.sides {
                continue;
            }
            let item = if at < self.leaves {
                assert_eq!(label.first + lane as u32, *next);
                let (hit, mut item) = (slots.hit(*next), Item::EMPTY);
                *next += 1;
                item.bound(&hit.shape, hit.layer);
                let item = Item::plain(&hit.shape, hit.layer).unwrap_or(item);
                assert_eq!(
                    (node.payload[lane], item.layers),
                    (item.rounding.to_bits(), fold_layers(hit.layer))
                );
                item
            } else {
                assert!(node.payload[lane] < at);
                self.validate_node(node.payload[lane], slots, next)
            };
            assert_eq!(sides, item.sides);
            all.layers |= item.layers;
            for (side, (all, one)) in all.sides.iter_mut().zip(sides).enumerate() {
                if (side < 2) == (one < *all) {
                    *all = one;
                }
            }
        }
        assert!(!all.is_empty() && all.layers == label.layers);
        all
    }
}

#[test]
fn every_rebuild_gives_a_valid_tree() {
    let (mut rng, mut index) = (Rng::new(1), SpatialIndex::new());
    for count in [0, 1, 16, 17, 5000, 300, 2, 1200] {
        for spreads in [[50.0, 50.0], [1e-3, 1e-3], [1.0, 1e30]] {
            index.rebuild((0..count).map(|id| {
                let (spread, size) = (rng.pick(&spreads), rng.pick(&[0.0, 0.5, 1.0, 40.0]));
                let at = [0; 2].map(|_| rng.float(-spread..spread));
                let collider = match id % 4 {
                    0 => Collider::circle(id, at, size),
                    1 => Collider::rect_centered(id, at, [size, 1.0]),
                    2 => Collider::rotated_rect(id, at, [size, 1.0], 0.7),
                    _ => Collider::capsule(id, at, [at[0] + size, at[1]], 0.2),
                };
                collider.with_layer(1 << rng.below(64))
            }));
            for index in [&index, &index.clone()] {
                index.tree().validate(index.slots(), count);
                let mut given: Vec<u32> =
                    (0..count).map(|slot| index.slots().index(slot)).collect();
                given.sort_unstable();
                assert!(given.into_iter().eq(0..count));
            }
        }
    }
}
