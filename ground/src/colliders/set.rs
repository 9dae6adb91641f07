//! Solids that can be added and removed.

use alloc::vec::Vec;

use glam::Vec3;

use super::solid::Solid;
use crate::bounds::{Bounds, Region};
use crate::check;
use crate::error::GroundError;
use crate::index::PartIndex;
use crate::paged::Paged;

/// A solid in a [`ColliderSet`]. It goes stale when the solid is removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SolidId {
    pub(crate) slot: u32,
    generation: u32,
}

/// Up to 16,777,216 indexed solids. A [`ColliderSurface`](crate::ColliderSurface) makes their tops
/// floors. A clone shares its pages of solids and of the index, and an edit copies only a few.
#[derive(Clone, Debug, Default)]
pub struct ColliderSet {
    slots: Paged<Slot, 64>,
    free: Paged<u32, 256>,
    index: PartIndex,
}

#[derive(Clone, Debug, Default)]
struct Slot {
    solid: Option<Solid>,
    generation: u32,
}

impl ColliderSet {
    /// An empty set.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a solid, and returns its id and the rectangle that changed.
    ///
    /// # Errors
    /// If the set is full.
    pub fn insert(&mut self, solid: Solid) -> Result<(SolidId, Region), GroundError> {
        check::count(
            "the number of solids",
            self.len() as u64 + 1,
            0..=check::MAX_PARTS as u64,
        )?;
        let slot = self.free.pop().unwrap_or_else(|| {
            self.slots.push(Slot::default());
            self.slots.len() as u32 - 1
        });
        let bounds = solid.bounds();
        self.index.insert(slot, bounds);
        self.slots[slot as usize].solid = Some(solid);
        Ok((self.id(slot), bounds.footprint()))
    }

    /// Removes a solid, and returns the rectangle that changed; none if the id is stale.
    pub fn remove(&mut self, id: SolidId) -> Option<Region> {
        let bounds = self.solid(id)?.bounds();
        self.index.remove(id.slot, bounds);
        self.slots[id.slot as usize] = Slot {
            solid: None,
            generation: id.generation.wrapping_add(1),
        };
        self.free.push(id.slot);
        Some(bounds.footprint())
    }

    /// The solid, unless the id is stale.
    pub fn solid(&self, id: SolidId) -> Option<&Solid> {
        let slot = self.slots.get(id.slot as usize)?;
        slot.solid
            .as_ref()
            .filter(|_| slot.generation == id.generation)
    }

    /// How many solids there are.
    pub fn len(&self) -> usize {
        self.slots.len() - self.free.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Every solid, in ascending order of id.
    pub fn iter(&self) -> impl Iterator<Item = (SolidId, &Solid)> {
        (0..self.slots.len() as u32).filter_map(|slot| Some((self.id(slot), self.in_slot(slot)?)))
    }

    /// Replaces `out` with the solids whose bounding boxes touch the box, in ascending order.
    /// Allocates only when `out` has to grow.
    pub fn overlapping(&self, min: impl Into<Vec3>, max: impl Into<Vec3>, out: &mut Vec<SolidId>) {
        let bounds = Bounds {
            min: min.into(),
            max: max.into(),
        };
        out.clear();
        if !bounds.min.cmple(bounds.max).all() {
            return;
        }
        self.index.overlapping(&bounds, |slot| {
            if self
                .in_slot(slot)
                .is_some_and(|solid| solid.bounds().overlaps(&bounds))
            {
                out.push(self.id(slot));
            }
        });
        out.sort_unstable(); // Ids are unique, so only one order is possible.
    }

    pub(super) fn index(&self) -> &PartIndex {
        &self.index
    }

    #[inline]
    pub(super) fn in_slot(&self, slot: u32) -> Option<&Solid> {
        self.slots[slot as usize].solid.as_ref()
    }

    #[inline]
    pub(super) fn id(&self, slot: u32) -> SolidId {
        SolidId {
            slot,
            generation: self.slots[slot as usize].generation,
        }
    }
}
