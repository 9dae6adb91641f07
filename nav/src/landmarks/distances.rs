//! Dijkstra's algorithm over a whole network, on a radix heap.

use alloc::vec;
use alloc::vec::Vec;

use super::adjacency::Adjacency;
use crate::engine::guide::FAR;

/// The distance of a node that no source reaches.
pub(super) const UNREACHED: u32 = u32::MAX;

/// Each node's distance from the nearest source, capped at `FAR`.
pub(super) fn from_sources(links: &Adjacency, sources: &[u32]) -> Vec<u32> {
    let mut distances = vec![UNREACHED; links.len()];
    // Bucket `i` holds the entries whose distance first differs from the current one at bit `i - 1`.
    let mut buckets: [Vec<(u32, u32)>; 32] = Default::default();
    let bucket = |distance: u32, current: u32| {
        (u32::BITS - (distance ^ current).leading_zeros()) as usize % 32
    };
    for &source in sources {
        distances[source as usize] = 0;
        buckets[0].push((0, source));
    }
    loop {
        while let Some((current, slot)) = buckets[0].pop() {
            for link in links.of(slot) {
                let distance = (current + link.weight).min(FAR);
                if distance < distances[link.to as usize] {
                    distances[link.to as usize] = distance;
                    buckets[bucket(distance, current)].push((distance, link.to));
                }
            }
        }
        let Some(lowest) = buckets.iter().position(|bucket| !bucket.is_empty()) else {
            return distances;
        };
        let (below, rest) = buckets.split_at_mut(lowest);
        let current = rest[0].iter().map(|entry| entry.0).min().unwrap_or(0);
        for (distance, slot) in rest[0].drain(..) {
            if distances[slot as usize] == distance {
                below[bucket(distance, current)].push((distance, slot));
            }
        }
    }
}
