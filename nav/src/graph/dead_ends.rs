//! Finds the parts of a graph that hang from the rest by a single node, such as cul-de-sacs.
//!
//! A route that enters one must leave it through the same node, so a search stays out unless the
//! goal is inside. Edits only close what is here, so they cannot spoil this.

use alloc::vec;
use alloc::vec::Vec;

use super::edges::Arcs;

/// The goals that an arc may lead to: those whose depth-first rank is in this range.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Span {
    first: u32,
    count: u32,
}

impl Span {
    pub const ALL: Self = Self {
        first: 0,
        count: u32::MAX,
    };

    #[inline(always)]
    pub fn holds(self, rank: u32) -> bool {
        rank.wrapping_sub(self.first) < self.count
    }
}

/// Each node's rank, and each outgoing arc's span (Hopcroft and Tarjan's cut vertices).
pub(super) fn find(outgoing: &Arcs, incoming: &Arcs) -> (Vec<u32>, Vec<Span>) {
    const UNSEEN: u32 = u32::MAX;
    let nodes = outgoing.node_count();
    let neighbours = |node| {
        outgoing
            .of(node)
            .iter()
            .chain(incoming.of(node))
            .map(|arc| arc.node)
    };
    let mut ranks = vec![UNSEEN; nodes];
    // For each node that heads a dead end: its parent and the dead end.
    let mut dead_ends = vec![None; nodes];
    let (mut next_rank, mut stack) = (0, Vec::new());
    for root in 0..nodes as u32 {
        let mut entered = (ranks[root as usize] == UNSEEN).then_some(root);
        loop {
            if let Some(node) = entered.take() {
                ranks[node as usize] = next_rank;
                stack.push((node, next_rank, neighbours(node)));
                next_rank += 1;
            }
            let Some((node, lowest, rest)) = stack.last_mut() else {
                break;
            };
            match rest.next() {
                Some(other) if ranks[other as usize] == UNSEEN => entered = Some(other),
                Some(other) => *lowest = ranks[other as usize].min(*lowest),
                None => {
                    let (node, lowest) = (*node as usize, *lowest);
                    stack.pop();
                    if let Some((parent, parent_lowest, _)) = stack.last_mut() {
                        *parent_lowest = lowest.min(*parent_lowest);
                        if lowest >= ranks[*parent as usize] {
                            dead_ends[node] = Some((
                                *parent,
                                Span {
                                    first: ranks[node],
                                    count: next_rank - ranks[node],
                                },
                            ));
                        }
                    }
                }
            }
        }
    }

    let span = |from: u32, to: u32| match (dead_ends[to as usize], dead_ends[from as usize]) {
        (Some((parent, dead_end)), _) if parent == from => dead_end,
        _ => Span::ALL,
    };
    let spans = (0..nodes as u32)
        .flat_map(|from| {
            outgoing
                .of(from)
                .iter()
                .map(move |arc| span(from, arc.node))
        })
        .collect();
    (ranks, spans)
}

/// Panics unless each arc's span is what a flood finds behind it, once its start is taken away.
#[cfg(test)]
pub(super) fn validate(outgoing: &Arcs, incoming: &Arcs, ranks: &[u32], spans: &[Span]) {
    use alloc::collections::BTreeSet;

    let nodes = 0..outgoing.node_count() as u32;
    assert!(
        BTreeSet::from_iter(ranks.iter().copied())
            .into_iter()
            .eq(nodes.clone())
    );
    for from in nodes.clone() {
        for arc in outgoing.range(from) {
            let to = outgoing.all[arc].node;
            let (mut behind, mut stack) = (BTreeSet::new(), vec![to]);
            while let Some(node) = stack.pop() {
                if node != from && behind.insert(ranks[node as usize]) {
                    let arcs = outgoing.of(node).iter().chain(incoming.of(node));
                    stack.extend(arcs.map(|arc| arc.node));
                }
            }
            // Only the arc by which the depth-first search entered a dead end is marked.
            let [from, to] = [from, to].map(|node| ranks[node as usize]);
            let is_entrance = from < to && behind.first() == Some(&to);
            for rank in nodes.clone() {
                assert_eq!(
                    spans[arc].holds(rank),
                    !is_entrance || behind.contains(&rank)
                );
            }
        }
    }
}
