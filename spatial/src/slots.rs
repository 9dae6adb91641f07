//! The colliders in the order of the tree's leaves, so that neighbours are together in memory.

use alloc::vec::Vec;
use core::slice;

use crate::collider::Collider;
use crate::filter::Filter;
use crate::hit::Hit;
use crate::shape::Shape;

/// Each collider is split in two, since most overlap queries need only its tag.
#[derive(Debug)]
pub(crate) struct Slots<E> {
    tags: Vec<Tag<E>>,
    shapes: Vec<Shape>,
}

#[derive(Clone, Copy, Debug)]
struct Tag<E> {
    entity: E,
    /// The place in the order given.
    index: u32,
    layer: u64,
    mask: u64,
}

impl<E> Slots<E> {
    pub const fn new() -> Self {
        Self {
            tags: Vec::new(),
            shapes: Vec::new(),
        }
    }

    /// Becomes equal to `source`, in the memory that it already has.
    pub fn copy_from(&mut self, source: &Self)
    where
        E: Clone,
    {
        self.tags.clone_from(&source.tags);
        self.shapes.clone_from(&source.shapes);
    }

    /// Empties the slots, with room for `count` colliders.
    pub fn make_room(&mut self, count: usize) {
        self.tags.clear();
        self.tags.reserve(count);
        self.shapes.clear();
        self.shapes.reserve(count);
    }

    #[inline]
    pub fn shape(&self, slot: u32) -> &Shape {
        &self.shapes[slot as usize]
    }

    /// The place of a slot's collider in the order given.
    #[inline]
    pub fn index(&self, slot: u32) -> u32 {
        self.tags[slot as usize].index
    }
}

impl<E: Copy + Eq> Slots<E> {
    /// Adds the colliders at the places in `order`.
    pub fn extend(&mut self, colliders: &[Collider<E>], order: &[u32]) {
        self.tags.extend(order.iter().map(|&index| {
            let collider = &colliders[index as usize];
            Tag {
                entity: collider.entity(),
                index,
                layer: collider.layer(),
                mask: collider.mask(),
            }
        }));
        for &index in order {
            // Unlike `push`, this copies straight across and not by way of the stack, which stalls the CPU.
            self.shapes
                .extend_from_slice(slice::from_ref(&colliders[index as usize].shape));
        }
    }

    /// Replaces `colliders` with those in the slots, in the order given.
    pub fn restore(&self, colliders: &mut Vec<Collider<E>>) {
        let collider = |slot| {
            let hit = self.hit(slot);
            Collider::new(hit.entity, hit.shape)
                .with_layer(hit.layer)
                .with_mask(hit.mask)
        };
        let slots = 0..self.tags.len() as u32;
        colliders.clear();
        colliders.extend(slots.clone().map(collider));
        slots.for_each(|slot| colliders[self.index(slot) as usize] = collider(slot));
    }

    #[inline(always)]
    pub fn passes(&self, slot: u32, filter: &Filter<E>) -> bool {
        let tag = &self.tags[slot as usize];
        filter.passes(tag.entity, tag.layer, tag.mask)
    }

    #[inline(always)]
    pub fn hit(&self, slot: u32) -> Hit<E> {
        let Tag {
            entity,
            index,
            layer,
            mask,
        } = self.tags[slot as usize];
        Hit {
            entity,
            shape: *self.shape(slot),
            layer,
            mask,
            index,
        }
    }
}
