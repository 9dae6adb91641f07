//! Regions in two levels: each tile's components, and a small graph of those.
//!
//! An edit floods only its own tiles. Whether that split or joined anything is then settled on the
//! graph, which has about a thousandth as many nodes as the grid.

use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;

use super::regions::{Labelled, Regions, UNLABELLED};

const COMPONENT_BITS: u32 = 12;
/// Any further components of a tile share this number, and so count as joined.
pub(crate) const LAST_COMPONENT: u16 = (1 << COMPONENT_BITS) - 1;

pub(crate) const NO_COMPONENT: u16 = u16::MAX;

/// A component of a tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Part(u32);

impl Part {
    #[inline]
    pub fn new(tile: usize, component: u16) -> Self {
        debug_assert!(component <= LAST_COMPONENT);
        Self((tile as u32) << COMPONENT_BITS | u32::from(component))
    }

    fn tile(self) -> usize {
        (self.0 >> COMPONENT_BITS) as usize
    }

    fn component(self) -> usize {
        (self.0 & u32::from(LAST_COMPONENT)) as usize
    }
}

/// One tile's components, and what each is joined to by a step in either direction.
#[derive(Default)]
pub(crate) struct Components {
    /// How many nodes each has.
    pub sizes: Vec<u32>,
    /// From a part of this tile to any part, in any order and with repeats.
    pub joins: Vec<[Part; 2]>,
}

impl Components {
    pub fn clear(&mut self) {
        self.sizes.clear();
        self.joins.clear();
    }

    #[inline]
    pub fn join(&mut self, own: Part, other: Part) {
        if own != other && self.joins.last() != Some(&[own, other]) {
            self.joins.push([own, other]);
        }
    }
}

/// Joins two of a tile's nodes. `leaders` holds for each an earlier one of its component, or itself.
#[inline]
pub(crate) fn unite(leaders: &mut [u32], nodes: [u32; 2]) {
    let [a, b] = nodes.map(|mut node| {
        while leaders[node as usize] != node {
            leaders[node as usize] = leaders[leaders[node as usize] as usize];
            node = leaders[node as usize];
        }
        node
    });
    leaders[a.max(b) as usize] = a.min(b);
}

/// Replaces each node's leader by the number of its component, and returns how many there are. One that
/// is not open gets [`NO_COMPONENT`].
pub(crate) fn number(leaders: &mut [u32], is_open: impl Fn(usize) -> bool) -> u16 {
    let mut count = 0;
    for node in 0..leaders.len() {
        leaders[node] = match leaders[node] as usize {
            leader if leader != node => leaders[leader],
            _ if is_open(node) => {
                count = u16::min(count, LAST_COMPONENT) + 1;
                u32::from(count - 1)
            }
            _ => NO_COMPONENT.into(),
        };
    }
    count
}

#[derive(Clone)]
pub(crate) struct TileRegions {
    graph: Graph,
    regions: Regions,
}

#[derive(Clone)]
struct Graph(Vec<Arc<Tile>>);

#[derive(Clone, Default)]
struct Tile {
    /// Each component's size and label.
    parts: Vec<(u32, u32)>,
    /// Sorted. Each has its reverse in the other part's tile.
    joins: Vec<[Part; 2]>,
}

impl TileRegions {
    pub fn new(tiles: usize) -> Self {
        Self {
            graph: Graph(vec![Arc::default(); tiles]),
            regions: Regions::new(),
        }
    }

    /// Equal for two parts if, and only if, they are in one region.
    #[inline]
    pub fn region(&self, part: Part) -> u32 {
        self.graph.label(part.0)
    }

    /// How many nodes a part's region has.
    pub fn region_size(&self, part: Part) -> u32 {
        self.regions.size(self.region(part))
    }

    /// Gives a tile other components. Call [`Self::repair`] once every changed tile has its own.
    pub fn replace(&mut self, tile: usize, new: &mut Components) {
        for place in 0..new.joins.len() {
            let [own, other] = new.joins[place];
            debug_assert!(own.tile() == tile && own.component() < new.sizes.len());
            if other.tile() == tile {
                new.joins.push([other, own]);
            }
        }
        new.joins.sort_unstable();
        new.joins.dedup();
        let old = &self.graph.0[tile];
        if old.joins == new.joins && old.parts.iter().map(|part| &part.0).eq(&new.sizes) {
            return;
        }

        let mut own = core::mem::take(Arc::make_mut(&mut self.graph.0[tile]));
        for &(size, label) in own.parts.iter().skip(new.sizes.len()) {
            self.regions.resize(label, size, 0);
        }
        own.parts.resize(new.sizes.len(), (0, UNLABELLED));
        for (component, (part, &size)) in own.parts.iter_mut().zip(&new.sizes).enumerate() {
            self.regions
                .resize(part.1, core::mem::replace(&mut part.0, size), size);
            if part.1 == UNLABELLED {
                self.regions.joined(Part::new(tile, component as u16).0);
            }
        }
        for &join in own
            .joins
            .iter()
            .filter(|join| new.joins.binary_search(join).is_err())
        {
            join.into_iter().for_each(|part| self.regions.cut(part.0));
            self.graph.set_reverse(join, false);
        }
        for &join in new
            .joins
            .iter()
            .filter(|join| own.joins.binary_search(join).is_err())
        {
            join.into_iter()
                .for_each(|part| self.regions.joined(part.0));
            self.graph.set_reverse(join, true);
        }
        own.joins.clone_from(&new.joins);
        *Arc::make_mut(&mut self.graph.0[tile]) = own;
    }

    pub fn repair(&mut self) {
        self.regions.repair(&mut self.graph);
    }

    /// Frees the working memory of a large edit.
    pub fn shrink(&mut self) {
        self.regions.shrink();
    }

    #[cfg(test)]
    pub fn has_same_joins(&self, other: &Self) -> bool {
        self.graph
            .0
            .iter()
            .zip(&other.graph.0)
            .all(|(a, b)| a.joins == b.joins)
    }

    /// Panics unless each join has its reverse, and the labels are what a flood would give.
    #[cfg(test)]
    pub fn validate(&self) {
        let mut keys = Vec::new();
        for (index, tile) in self.graph.0.iter().enumerate() {
            keys.extend((0..tile.parts.len()).map(|part| Part::new(index, part as u16).0));
            for &[own, other] in &tile.joins {
                assert!(self.graph.is_open(own.0));
                assert!(self.graph.0[other.tile()].joins.contains(&[other, own]));
            }
        }
        self.regions.validate(&self.graph, &keys);
    }
}

impl Graph {
    fn set_reverse(&mut self, [own, other]: [Part; 2], exists: bool) {
        if own.tile() != other.tile() {
            let joins = &mut Arc::make_mut(&mut self.0[other.tile()]).joins;
            match joins.binary_search(&[other, own]) {
                Ok(place) if !exists => drop(joins.remove(place)),
                Err(place) if exists => joins.insert(place, [other, own]),
                _ => debug_assert!(false, "joins come in pairs"),
            }
        }
    }

    #[inline]
    fn part(&self, key: u32) -> Option<&(u32, u32)> {
        self.0[Part(key).tile()].parts.get(Part(key).component())
    }
}

impl Labelled for Graph {
    fn is_open(&self, key: u32) -> bool {
        self.part(key).is_some()
    }

    fn weight(&self, key: u32) -> u32 {
        self.part(key).map_or(0, |part| part.0)
    }

    #[inline]
    fn label(&self, key: u32) -> u32 {
        self.part(key).map_or(UNLABELLED, |part| part.1)
    }

    fn set_label(&mut self, key: u32, label: u32) {
        if self.label(key) != label {
            Arc::make_mut(&mut self.0[Part(key).tile()]).parts[Part(key).component()].1 = label;
        }
    }

    fn neighbours(&self, key: u32, out: &mut Vec<u32>) {
        let joins = &self.0[Part(key).tile()].joins;
        let own = joins[joins.partition_point(|join| join[0].0 < key)..].iter();
        out.extend(
            own.take_while(|join| join[0].0 == key)
                .map(|join| join[1].0),
        );
    }
}
