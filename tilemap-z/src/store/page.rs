//! Sixteen bits for every cell of one chunk.

use xxhash_rust::xxh3::xxh3_64;

use super::layout::SIDE;
use super::mix::mix;

/// A chunk's values, row by row. Those beyond the edge of the map are always 0.
pub(crate) type Values = [u16; SIDE * SIDE];

/// An odd number for each slot.
static WEIGHTS: [u64; SIDE * SIDE] = {
    let (mut weights, mut slot) = ([0; SIDE * SIDE], 0);
    while slot < weights.len() {
        weights[slot] = mix(slot as u64) | 1;
        slot += 1;
    }
    weights
};

/// Values with a hash that a write keeps up in constant time.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Page {
    /// The sum of each value times its slot's weight.
    hash: u64,
    values: Values,
}

impl Page {
    pub fn new(values: Values) -> Self {
        let terms = values.iter().zip(&WEIGHTS);
        let hash = terms.fold(0u64, |sum, (&value, weight)| {
            sum.wrapping_add(weight.wrapping_mul(value.into()))
        });
        Self { hash, values }
    }

    #[inline]
    pub fn values(&self) -> &Values {
        &self.values
    }

    #[inline]
    pub fn hash(&self) -> u64 {
        self.hash
    }

    #[inline]
    pub fn set(&mut self, slot: usize, value: u16) {
        let change = u64::from(value).wrapping_sub(self.values[slot].into());
        self.hash = self.hash.wrapping_add(WEIGHTS[slot].wrapping_mul(change));
        self.values[slot] = value;
    }

    /// The hash on which a map's fingerprint is defined.
    pub fn fingerprint(&self) -> u64 {
        xxh3_64(self.values.map(u16::to_le_bytes).as_flattened())
    }
}
