//! A space copied into flat arrays, which many passes read faster than the space itself.

use alloc::vec;
use alloc::vec::Vec;

use crate::engine::guide::FAR;
use crate::space::search_space::{FiniteSpace, dense_keys};
use crate::store::key_index::KeyIndex;
use crate::store::mix::mix;

/// How many recent lists of hops are remembered for sharing, and how many nodes are sampled.
const RECENT: usize = 2048;

/// One step between slots. Its weight is in the table's units, rounded down.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Hop {
    /// What it adds to the slot, wrapping.
    offset: u32,
    pub weight: u32,
}

/// Nodes whose hops look alike share one list. On a uniform grid a few hundred serve all cells, so
/// a pass finds them in the cache.
pub(super) struct Adjacency {
    /// For each slot, where its list starts and ends in `hops`.
    lists: Vec<[u32; 2]>,
    hops: Vec<Hop>,
}

pub(super) struct Network {
    pub index: KeyIndex,
    /// A weight times `2^shift` is a cost.
    pub shift: u32,
    /// Three steps in four weigh at least `2^band_shift`.
    pub band_shift: u32,
    pub forward: Adjacency,
    /// `None` if every hop has a twin in the other direction.
    pub backward: Option<Adjacency>,
}

impl Hop {
    #[inline]
    pub fn to(self, from: u32) -> u32 {
        from.wrapping_add(self.offset)
    }

    fn reversed(self) -> Self {
        Self {
            offset: self.offset.wrapping_neg(),
            ..self
        }
    }
}

impl Adjacency {
    pub fn len(&self) -> usize {
        self.lists.len()
    }

    #[inline]
    pub fn of(&self, slot: u32) -> &[Hop] {
        let [start, end] = self.lists[slot as usize];
        &self.hops[start as usize..end as usize]
    }

    pub fn targets(&self, slot: u32) -> impl Iterator<Item = u32> {
        self.of(slot).iter().map(move |hop| hop.to(slot))
    }

    fn pairs(&self) -> impl Iterator<Item = (u32, Hop)> {
        (0..self.len() as u32).flat_map(|from| self.of(from).iter().map(move |&hop| (from, hop)))
    }

    fn reversed(&self) -> Self {
        let (mut lists, mut total) = (vec![[0; 2]; self.len()], 0);
        self.pairs()
            .for_each(|(from, hop)| lists[hop.to(from) as usize][1] += 1);
        for list in &mut lists {
            (*list, total) = ([total; 2], total + list[1]);
        }
        let mut hops = vec![Hop::default(); total as usize];
        self.pairs().for_each(|(from, hop)| {
            let end = &mut lists[hop.to(from) as usize][1];
            hops[*end as usize] = hop.reversed();
            *end += 1;
        });
        Self { lists, hops }
    }

    fn is_two_way(&self) -> bool {
        // Scanning a hub's hops once for each of them would be quadratic.
        self.lists.iter().all(|list| list[1] - list[0] <= 256)
            && self
                .pairs()
                .all(|(from, hop)| self.of(hop.to(from)).contains(&hop.reversed()))
    }
}

impl Network {
    pub fn of<S: FiniteSpace>(space: &S) -> Self {
        let (mut index, mut slots) = (KeyIndex::new(dense_keys(space), 0), Vec::new());
        space.nodes(|node| slots.extend(space.key(node).map(|key| index.insert(key))));
        let node = |slot| space.node(index.key(slot));

        let mut sample = Vec::new();
        for &slot in slots.iter().step_by(slots.len() / RECENT + 1) {
            space.steps(node(slot), |step| sample.push(step.cost.0));
        }
        sample.sort_unstable();
        let shift = shift_for(&sample, index.len());
        let weight = |cost: u64| (cost >> shift).min(FAR.into()) as u32;
        let band_shift = sample
            .get(sample.len() / 4)
            .map_or(0, |&cost| weight(cost).max(1).ilog2());

        let (mut lists, mut hops, mut recent) =
            (vec![[0; 2]; index.len()], Vec::new(), vec![[0; 2]; RECENT]);
        for slot in slots {
            let (start, mut hash) = (hops.len(), 0u64);
            space.steps(node(slot), |step| {
                if let Some(to) = space.key(step.to).and_then(|key| index.slot(key)) {
                    let hop = Hop {
                        offset: to.wrapping_sub(slot),
                        weight: weight(step.cost.0),
                    };
                    hash = hash
                        .wrapping_mul(31)
                        .wrapping_add(u64::from(hop.offset) << 20 ^ u64::from(hop.weight));
                    hops.push(hop);
                }
            });
            let list = &mut recent[(mix(hash) % RECENT as u64) as usize];
            if hops[list[0] as usize..list[1] as usize] == hops[start..] {
                hops.truncate(start);
            } else {
                *list = [start as u32, hops.len() as u32];
            }
            lists[slot as usize] = *list;
        }
        let forward = Adjacency { lists, hops };
        let backward = (!forward.is_two_way()).then(|| forward.reversed());
        Self {
            index,
            shift,
            band_shift,
            forward,
            backward,
        }
    }
}

/// The finest unit in which a long route still fits the table.
///
/// A long route is taken to be 16 √n typical steps. Distances beyond the table's range are capped,
/// which only weakens the bound. The few dearest steps are left out of what is typical, so that one
/// edge priced to be avoided does not round all the others to nothing.
fn shift_for(sorted_costs: &[u64], nodes: usize) -> u32 {
    let sample = &sorted_costs[..sorted_costs.len() - sorted_costs.len() / 50];
    let typical =
        sample.iter().map(|&cost| u128::from(cost)).sum::<u128>() / sample.len().max(1) as u128;
    let long = typical * 16 * (nodes.isqrt() as u128 + 1);
    (u128::BITS - long.leading_zeros())
        .saturating_sub(FAR.count_ones())
        .min(33)
}
