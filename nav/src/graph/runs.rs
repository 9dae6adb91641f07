//! Joins the arcs along each stretch without a junction into one run.
//!
//! Most nodes of a road network only shape a bend. A search that hops from junction to junction
//! passes them in one step.

use alloc::vec;
use alloc::vec::Vec;
use core::ops::Range;

use super::dead_ends::Span;
use super::edges::Arcs;

/// The most arcs in a run, which bounds the work of an edit.
const MAX_RUN: usize = 255;

pub(super) struct Runs {
    /// Each node's first run. Only junctions have any.
    first: Vec<u32>,
    pub all: Vec<Run>,
    /// How many nodes are no junction.
    pub bends: usize,
    /// The outgoing arcs, run after run.
    pub arcs: Vec<u32>,
    /// The node that each of those leads to.
    pub nodes: Vec<u32>,
    /// For each outgoing arc: its run, and its place in `arcs`.
    pub of_arc: Vec<(u32, u32)>,
}

#[derive(Clone, Copy)]
pub(super) struct Run {
    pub to: u32,
    pub span: Span,
    start: u32,
    end: u32,
}

impl Run {
    /// Its part of [`Runs::arcs`].
    #[inline(always)]
    pub fn places(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

impl Runs {
    pub fn new(
        outgoing: &Arcs,
        incoming: &Arcs,
        spans: &[Span],
        is_teleport: impl Fn(u32) -> bool,
    ) -> Self {
        let nodes = outgoing.node_count() as u32;
        let is_junction = junctions(outgoing, incoming, is_teleport);
        let of_arc = vec![(0, 0); outgoing.all.len()];
        let mut runs = Self {
            first: Vec::new(),
            all: Vec::new(),
            bends: is_junction
                .iter()
                .filter(|&&is_junction| !is_junction)
                .count(),
            arcs: Vec::new(),
            nodes: Vec::new(),
            of_arc,
        };
        for from in 0..nodes {
            runs.first.push(runs.all.len() as u32);
            for first in outgoing.range(from).filter(|_| is_junction[from as usize]) {
                let start = runs.arcs.len() as u32;
                let (mut behind, mut arc) = (from, first);
                let to = loop {
                    let node = outgoing.all[arc].node;
                    runs.of_arc[arc] = (runs.all.len() as u32, runs.arcs.len() as u32);
                    runs.arcs.push(arc as u32);
                    runs.nodes.push(node);
                    if is_junction[node as usize] {
                        break node;
                    }
                    arc = outgoing.range(node).start;
                    arc += usize::from(outgoing.all[arc].node == behind);
                    behind = node;
                };
                runs.all.push(Run {
                    to,
                    span: spans[first],
                    start,
                    end: runs.arcs.len() as u32,
                });
            }
        }
        runs.first.push(runs.all.len() as u32);
        runs
    }

    #[inline(always)]
    pub fn range(&self, node: u32) -> Range<usize> {
        self.first[node as usize] as usize..self.first[node as usize + 1] as usize
    }

    /// Panics unless each arc is in one run, and each run leads from a junction to the next, past no
    /// turning and no teleport.
    #[cfg(test)]
    pub fn validate(&self, outgoing: &Arcs, spans: &[Span], is_teleport: impl Fn(u32) -> bool) {
        let nodes = 0..outgoing.node_count() as u32;
        let is_bend = |node| self.range(node).is_empty() && !outgoing.of(node).is_empty();
        assert_eq!(
            nodes.clone().filter(|&node| is_bend(node)).count(),
            self.bends
        );
        let mut count = 0;
        for (from, number) in nodes.flat_map(|from| self.range(from).map(move |run| (from, run))) {
            let (run, places) = (self.all[number], self.all[number].places());
            let first = self.arcs[places.start] as usize;
            assert!(places.len() <= MAX_RUN && run.span == spans[first]);
            let (mut behind, mut at) = (from, from);
            for place in places.clone() {
                let arc = self.arcs[place] as usize;
                let end = outgoing.all[arc];
                assert!(outgoing.range(at).contains(&arc) && self.nodes[place] == end.node);
                assert_eq!(self.of_arc[arc], (number as u32, place as u32));
                assert!(places.len() == 1 || !is_teleport(end.id));
                if place > places.start {
                    let onward = outgoing.of(at).iter().filter(|arc| arc.node != behind);
                    assert!(is_bend(at) && onward.map(|arc| arc.node).eq([end.node]));
                }
                (behind, at, count) = (at, end.node, count + 1);
            }
            assert!(at == run.to && !is_bend(at));
        }
        assert_eq!(count, outgoing.all.len());
    }
}

/// Every node is a junction but those that a single one-way or two-way road passes through.
fn junctions(outgoing: &Arcs, incoming: &Arcs, is_teleport: impl Fn(u32) -> bool) -> Vec<bool> {
    let sides = |node: u32| {
        let walked = outgoing.of(node).iter().all(|arc| !is_teleport(arc.id))
            && incoming
                .of(node)
                .iter()
                .all(|arc| !is_teleport(outgoing.all[arc.id as usize].id));
        let sides = match (outgoing.of(node), incoming.of(node)) {
            ([to], [from]) => [to.node, from.node],
            ([a, b], [c, d])
                if [a.node, b.node] == [c.node, d.node] || [a.node, b.node] == [d.node, c.node] =>
            {
                [a.node, b.node]
            }
            _ => return None,
        };
        (walked && sides[0] != sides[1]).then_some(sides)
    };
    let nodes = outgoing.node_count() as u32;
    let mut is_junction: Vec<bool> = (0..nodes).map(|node| sides(node).is_none()).collect();

    // Long stretches and rings get junctions of their own.
    let mut seen = is_junction.clone();
    for start in 0..nodes {
        let Some(ends) = sides(start).filter(|_| !seen[start as usize]) else {
            continue;
        };
        seen[start as usize] = true;
        for end in ends {
            let (mut behind, mut node, mut length) = (start, end, 1);
            while let Some([a, b]) = sides(node).filter(|_| !seen[node as usize]) {
                seen[node as usize] = true;
                is_junction[node as usize] = length % (MAX_RUN / 2) == 0;
                (behind, node, length) = (node, if a == behind { b } else { a }, length + 1);
            }
            is_junction[start as usize] |= node == start;
        }
    }
    is_junction
}
