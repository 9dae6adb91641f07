//! Chooses landmarks and fills their table.
//!
//! No route leaves its region, so each region gets landmarks of its own and all share the same
//! columns. Each new landmark is far from the nearest of those so far, and farther still from all of
//! them together. That keeps them on the rim, where they lie behind more routes.

use alloc::vec;
use alloc::vec::Vec;

use super::adjacency::{Adjacency, Network};
use super::distances::{UNREACHED, from_sources};
use crate::engine::guide::{FAR, Table};

const NONE: u32 = u32::MAX;

pub(super) fn table(network: Network, count: usize) -> Table {
    let Network {
        index,
        shift,
        band_shift,
        forward,
        backward,
    } = network;
    let (core_of, mut sources) = cores(&forward, backward.as_ref());
    let mut columns = Vec::new();
    // Each node's round trip to the nearest landmark, and to all of them together.
    let mut spread = vec![(0f32, 0f32); forward.len()];
    // Round 0 only finds the rim of each region.
    for round in 0..=count {
        let measure = |hops| from_sources(hops, &sources, band_shift);
        let (from, to) = match &backward {
            Some(backward) => both(|| measure(&forward), || Some(measure(backward))),
            None => (measure(&forward), None),
        };
        let mut best = vec![0.0; sources.len()];
        for (slot, (&core, (nearest, total))) in core_of.iter().zip(&mut spread).enumerate() {
            let trip = from[slot].saturating_add(to.as_ref().map_or(0, |to| to[slot]));
            if core != NONE && trip != UNREACHED {
                let trip = trip as f32 / FAR as f32;
                (*nearest, *total) = if round <= 1 {
                    (trip, trip)
                } else {
                    (if trip < *nearest { trip } else { *nearest }, *total + trip)
                };
                let score = *nearest * *total * *total * *total;
                if score > best[core as usize] {
                    (best[core as usize], sources[core as usize]) = (score, slot as u32);
                }
            }
        }
        if round > 0 {
            columns.push((from, false));
            columns.extend(to.map(|to| (to, true)));
        }
    }

    let mut table = Table::zeroed(index, columns.len(), shift, backward.is_none());
    drop((forward, backward));
    for (slot, row) in table
        .values_mut()
        .chunks_mut(columns.len().max(1))
        .enumerate()
    {
        for (value, (column, towards)) in row.iter_mut().zip(&columns) {
            // A distance towards a landmark falls along a step, where the table's columns rise.
            *value = if *towards {
                FAR - column[slot].min(FAR)
            } else {
                column[slot].min(FAR)
            };
        }
    }
    table
}

/// The core of a region is its largest part in which every node can reach every other; a landmark
/// outside it would tell little. Returns each slot's core, if it is in one, and a slot of each core.
fn cores(forward: &Adjacency, backward: Option<&Adjacency>) -> (Vec<u32>, Vec<u32>) {
    let linked = || (0..forward.len() as u32).filter(|&slot| !forward.of(slot).is_empty());
    let Some(backward) = backward else {
        return parts(&[forward], linked());
    };

    // Kosaraju's algorithm.
    let (region_of, mut seeds) = parts(&[forward, backward], linked());
    let (part_of, part_seeds) = parts(
        &[backward],
        finishing_order(forward, linked()).into_iter().rev(),
    );
    let mut sizes = vec![0u32; part_seeds.len()];
    part_of
        .iter()
        .filter(|&&part| part != NONE)
        .for_each(|&part| sizes[part as usize] += 1);
    for (&size, &seed) in sizes.iter().zip(&part_seeds) {
        let best = &mut seeds[region_of[seed as usize] as usize];
        if size > sizes[part_of[*best as usize] as usize] {
            *best = seed;
        }
    }
    let in_core = |(&region, &part): (&u32, &u32)| {
        if region != NONE && part == part_of[seeds[region as usize] as usize] {
            region
        } else {
            NONE
        }
    };
    (region_of.iter().zip(&part_of).map(in_core).collect(), seeds)
}

/// Floods from each of `starts` not yet reached. Returns each slot's flood, and each flood's start.
fn parts(directions: &[&Adjacency], starts: impl Iterator<Item = u32>) -> (Vec<u32>, Vec<u32>) {
    let mut part_of = vec![NONE; directions[0].len()];
    let (mut seeds, mut stack) = (Vec::new(), Vec::new());
    for start in starts {
        if part_of[start as usize] != NONE {
            continue;
        }
        let part = seeds.len() as u32;
        seeds.push(start);
        part_of[start as usize] = part;
        stack.push(start);
        while let Some(slot) = stack.pop() {
            for hops in directions {
                for to in hops.targets(slot) {
                    if part_of[to as usize] == NONE {
                        part_of[to as usize] = part;
                        stack.push(to);
                    }
                }
            }
        }
    }
    (part_of, seeds)
}

/// The order in which a depth-first search leaves the nodes.
fn finishing_order(hops: &Adjacency, starts: impl Iterator<Item = u32>) -> Vec<u32> {
    let mut seen = vec![false; hops.len()];
    let (mut order, mut stack) = (Vec::new(), Vec::new());
    for start in starts {
        if !core::mem::replace(&mut seen[start as usize], true) {
            stack.push((start, hops.targets(start)));
        }
        while let Some((slot, rest)) = stack.last_mut() {
            match rest.find(|&to| !core::mem::replace(&mut seen[to as usize], true)) {
                Some(to) => stack.push((to, hops.targets(to))),
                None => {
                    order.push(*slot);
                    stack.pop();
                }
            }
        }
    }
    order
}

fn both<A: Send, B: Send>(a: impl FnOnce() -> A + Send, b: impl FnOnce() -> B + Send) -> (A, B) {
    #[cfg(feature = "parallel")]
    return rayon::join(a, b);
    #[cfg(not(feature = "parallel"))]
    (a(), b())
}
