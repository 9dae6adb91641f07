//! A space as the peers search it best: prebuilt flat arrays, small node ids and integer costs.

use petgraph::csr::Csr;
use underfoot::nav::FiniteSpace;

/// The units of `Cost` in a metre.
pub const SCALE: f64 = (1 << 20) as f64;

pub struct Adjacency {
    first: Vec<u32>,
    arcs: Vec<(u32, u32)>,
    /// A weight times `2^shift` is the exact cost.
    pub shift: u32,
}

impl Adjacency {
    /// Node ids are the space's keys, which must be below its bound.
    pub fn of<S: FiniteSpace>(space: &S) -> Self {
        let (mut first, mut steps) = (vec![0], Vec::new());
        for node in (0..space.key_bound().unwrap_or(0)).map(|key| space.node(key)) {
            space.steps(node, |step| {
                steps.extend(
                    space
                        .key(step.to)
                        .map(|key| (key as u32, (step.cost.to_f64() * SCALE) as u64)),
                )
            });
            first.push(steps.len() as u32);
        }
        let shift = steps
            .iter()
            .fold(1 << 20, |bits, step| bits | step.1)
            .trailing_zeros();
        let narrow = |&(to, cost): &(u32, u64)| {
            (
                to,
                u32::try_from(cost >> shift).expect("a step of the benchmark maps fits 32 bits"),
            )
        };
        Self {
            first,
            arcs: steps.iter().map(narrow).collect(),
            shift,
        }
    }

    /// Every arc as its two ends and its weight.
    pub fn arcs(&self) -> impl Iterator<Item = (u32, u32, u32)> {
        (0..self.first.len() as u32 - 1).flat_map(|from| {
            self.from(from)
                .iter()
                .map(move |&(to, weight)| (from, to, weight))
        })
    }

    /// The exact cost by `pathfinding`'s A*.
    pub fn pathfinding(
        &self,
        [start, goal]: [u32; 2],
        estimate: impl Fn(u32, u32) -> u64,
    ) -> Option<u64> {
        let successors = |&node: &u32| {
            self.from(node)
                .iter()
                .map(|&(to, weight)| (to, u64::from(weight)))
        };
        let found = pathfinding::prelude::astar(
            &start,
            successors,
            |&node| estimate(node, goal) >> self.shift,
            |&node| node == goal,
        );
        found.map(|(_, weight)| weight << self.shift)
    }

    /// `petgraph`'s fastest graph type. It holds one arc between two nodes, so the cheapest is kept.
    pub fn to_petgraph(&self) -> Csr<(), u32> {
        let mut arcs: Vec<_> = self.arcs().collect();
        arcs.sort_unstable();
        arcs.dedup_by_key(|arc| (arc.0, arc.1));
        let mut graph = Csr::from_sorted_edges(&arcs).expect("the arcs were just sorted");
        while graph.node_count() + 1 < self.first.len() {
            graph.add_node(());
        }
        graph
    }

    /// The exact cost by `petgraph`'s A*.
    pub fn petgraph(
        &self,
        graph: &Csr<(), u32>,
        [start, goal]: [u32; 2],
        estimate: impl Fn(u32, u32) -> u64,
    ) -> Option<u64> {
        let found = petgraph::algo::astar(
            graph,
            start,
            |node| node == goal,
            |arc| u64::from(*arc.weight()),
            |node| estimate(node, goal) >> self.shift,
        );
        found.map(|(weight, _)| weight << self.shift)
    }

    #[inline]
    fn from(&self, node: u32) -> &[(u32, u32)] {
        &self.arcs[self.first[node as usize] as usize..self.first[node as usize + 1] as usize]
    }
}

/// The octile distance between two keys of a grid, as an exact cost. Cell sizes must be whole numbers.
pub fn octile(columns: u32, cell_size: u64) -> impl Fn(u32, u32) -> u64 + Copy {
    let (straight, diagonal) = (cell_size << 20, cell_size * 1_482_912);
    move |from, to| {
        let (x, y) = (
            (from % columns).abs_diff(to % columns),
            (from / columns).abs_diff(to / columns),
        );
        u64::from(x.max(y)) * straight + u64::from(x.min(y)) * (diagonal - straight)
    }
}
