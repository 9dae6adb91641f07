//! A space copied into flat arrays, which many passes read faster than the space itself.

use alloc::vec;
use alloc::vec::Vec;

use crate::FiniteSpace;
use crate::engine::guide::FAR;
use crate::space::dense_keys;
use crate::store::key_index::KeyIndex;

/// One step between slots, in the table's units, rounded down.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Link {
    pub to: u32,
    pub weight: u32,
}

pub(super) struct Adjacency {
    first: Vec<usize>,
    links: Vec<Link>,
}

pub(super) struct Network {
    pub index: KeyIndex,
    /// A weight times `2^shift` is a cost.
    pub shift: u32,
    pub forward: Adjacency,
    /// `None` if every link has a twin in the other direction.
    pub backward: Option<Adjacency>,
}

impl Adjacency {
    pub fn len(&self) -> usize {
        self.first.len() - 1
    }

    #[inline]
    pub fn of(&self, slot: u32) -> &[Link] {
        &self.links[self.first[slot as usize]..self.first[slot as usize + 1]]
    }

    fn pairs(&self) -> impl Iterator<Item = (u32, Link)> {
        (0..self.len() as u32).flat_map(|from| self.of(from).iter().map(move |&link| (from, link)))
    }

    fn reversed(&self) -> Self {
        let mut first = vec![0; self.first.len()];
        self.links
            .iter()
            .for_each(|link| first[link.to as usize] += 1);
        for slot in 1..first.len() {
            first[slot] += first[slot - 1];
        }
        let mut links = vec![Link::default(); self.links.len()];
        for (from, link) in self.pairs() {
            first[link.to as usize] -= 1;
            links[first[link.to as usize]] = Link {
                to: from,
                weight: link.weight,
            };
        }
        Self { first, links }
    }

    fn is_two_way(&self) -> bool {
        // Scanning a hub's links once for each of them would be quadratic.
        self.first
            .windows(2)
            .all(|range| range[1] - range[0] <= 256)
            && self
                .pairs()
                .all(|(from, link)| self.of(link.to).contains(&Link { to: from, ..link }))
    }
}

impl Network {
    pub fn of<S: FiniteSpace>(space: &S) -> Self {
        let mut index = KeyIndex::new(dense_keys(space), 0);
        let mut listed = vec![false; index.len()];
        space.nodes(|node| {
            if let Some(key) = space.key(node) {
                let slot = index.insert(key);
                listed.resize(index.len(), false);
                listed[slot as usize] = true;
            }
        });

        let mut forward = Adjacency {
            first: vec![0],
            links: Vec::new(),
        };
        let mut costs = Vec::new();
        for (slot, &listed) in (0..).zip(&listed) {
            if listed {
                space.steps(space.node(index.key(slot)), |step| {
                    if let Some(to) = space.key(step.to).and_then(|key| index.slot(key)) {
                        forward.links.push(Link { to, weight: 0 });
                        costs.push(step.cost.0);
                    }
                });
            }
            forward.first.push(costs.len());
        }

        let shift = shift_for(&costs, index.len());
        for (link, cost) in forward.links.iter_mut().zip(costs) {
            link.weight = (cost >> shift).min(u64::from(FAR)) as u32;
        }
        let backward = (!forward.is_two_way()).then(|| forward.reversed());
        Self {
            index,
            shift,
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
fn shift_for(costs: &[u64], nodes: usize) -> u32 {
    let mut sample: Vec<u64> = costs
        .iter()
        .step_by(costs.len() / 4096 + 1)
        .copied()
        .collect();
    sample.sort_unstable();
    sample.truncate(sample.len() - sample.len() / 50);
    let typical =
        sample.iter().map(|&cost| u128::from(cost)).sum::<u128>() / sample.len().max(1) as u128;
    let long = typical * 16 * (nodes.isqrt() as u128 + 1);
    (u128::BITS - long.leading_zeros())
        .saturating_sub(FAR.count_ones())
        .min(33)
}
