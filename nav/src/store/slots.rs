//! Things that come and go, named by handles that go stale.

#[cfg(feature = "serde")]
use alloc::vec::Vec;

use super::paged::Paged;
#[cfg(feature = "serde")]
use crate::{error::NavError, save::ensure};

const END: u32 = u32::MAX;

/// A slot's number, and how often it had been emptied.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename = "ObstacleId"))]
pub(crate) struct Handle {
    pub index: u32,
    pub generation: u32,
}

#[derive(Clone)]
pub(crate) struct Slots<T> {
    slots: Paged<Slot<T>, 64>,
    len: u32,
    /// The empty slot that is used next.
    free: u32,
}

#[derive(Clone, Copy, PartialEq)]
struct Slot<T> {
    generation: u32,
    next_free: u32,
    value: Option<T>,
}

impl<T: Copy + PartialEq> Default for Slots<T> {
    fn default() -> Self {
        let empty = Slot {
            generation: 0,
            next_free: END,
            value: None,
        };
        Self {
            slots: Paged::new(empty),
            len: 0,
            free: END,
        }
    }
}

impl<T: Copy + PartialEq> Slots<T> {
    /// Whether nothing was ever inserted.
    pub fn is_unused(&self) -> bool {
        self.len == 0
    }

    pub fn insert(&mut self, value: T) -> Handle {
        let index = self.free.min(self.len);
        let slot = self.slots.at_mut(index as usize);
        (self.free, self.len) = (slot.next_free, self.len.max(index + 1));
        (slot.value, slot.next_free) = (Some(value), END);
        Handle {
            index,
            generation: slot.generation,
        }
    }

    pub fn remove(&mut self, handle: Handle) -> Option<T> {
        self.get(handle)?;
        let slot = self.slots.at_mut(handle.index as usize);
        slot.generation = slot.generation.wrapping_add(1);
        slot.next_free = core::mem::replace(&mut self.free, handle.index);
        slot.value.take()
    }

    pub fn get(&self, handle: Handle) -> Option<&T> {
        self.at(handle.index)
            .filter(|found| found.0 == handle)
            .map(|found| found.1)
    }

    #[inline]
    pub fn at(&self, index: u32) -> Option<(Handle, &T)> {
        let Slot {
            generation, value, ..
        } = self.slots.at(index as usize);
        Some((
            Handle {
                index,
                generation: *generation,
            },
            value.as_ref()?,
        ))
    }

    /// Changes what a full slot holds.
    pub fn set(&mut self, index: u32, value: T) {
        debug_assert!(self.at(index).is_some());
        self.slots.at_mut(index as usize).value = Some(value);
    }

    pub fn iter(&self) -> impl Iterator<Item = (Handle, &T)> {
        (0..self.len).filter_map(|index| self.at(index))
    }
}

/// Each slot's generation and value.
#[cfg(feature = "serde")]
pub(crate) type SlotsWire<W> = Vec<(u32, Option<W>)>;

#[cfg(feature = "serde")]
impl<T: Copy + PartialEq> Slots<T> {
    /// The slots, and the empty ones in the order of reuse, last first.
    pub fn to_wire<W>(&self, write: impl Fn(&T) -> W) -> (SlotsWire<W>, Vec<u32>) {
        let slot = |index: u32| self.slots.at(index as usize);
        let link = |index| Some(index).filter(|&index| index != END);
        let free = core::iter::successors(link(self.free), |&index| link(slot(index).next_free));
        let mut free: Vec<u32> = free.collect();
        free.reverse();
        let wire = |index| {
            (
                slot(index).generation,
                slot(index).value.as_ref().map(&write),
            )
        };
        ((0..self.len).map(wire).collect(), free)
    }

    pub fn from_wire<W>(
        wire: SlotsWire<W>,
        free: &[u32],
        read: impl Fn(W) -> Result<T, NavError>,
    ) -> Result<Self, NavError> {
        let mut sorted = free.to_vec();
        sorted.sort_unstable();
        let empty = (0..).zip(&wire).filter(|(_, slot)| slot.1.is_none());
        ensure(
            sorted.into_iter().eq(empty.map(|(index, _)| index)),
            "its list of free slots is wrong",
        )?;
        let mut slots = Self {
            len: wire.len() as u32,
            ..Self::default()
        };
        for (index, (generation, value)) in wire.into_iter().enumerate() {
            let value = value.map(&read).transpose()?;
            slots.slots.set(
                index,
                Slot {
                    generation,
                    next_free: END,
                    value,
                },
            );
        }
        for &index in free {
            slots.slots.at_mut(index as usize).next_free =
                core::mem::replace(&mut slots.free, index);
        }
        Ok(slots)
    }
}
