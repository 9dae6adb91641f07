//! Dijkstra's algorithm over a whole network, on a radix heap of bands of distance.
//!
//! A band is no wider than most steps, so its nodes can be taken in any order. Where a shorter step
//! improves a node of the same band, that node is simply taken again.

use alloc::vec;
use alloc::vec::Vec;

use super::adjacency::Adjacency;
use crate::engine::guide::FAR;

/// The distance of a node that no source reaches.
pub(super) const UNREACHED: u32 = u32::MAX;

/// Each node's distance from the nearest source, capped at `FAR`. A band is `2^band_shift` wide.
pub(super) fn from_sources(hops: &Adjacency, sources: &[u32], band_shift: u32) -> Vec<u32> {
    let mut distances = vec![UNREACHED; hops.len()];
    // Bucket `i` holds the entries whose band first differs from the current one at bit `i - 1`.
    let mut buckets: [Vec<(u32, u32)>; 32] = Default::default();
    let bucket = |distance: u32, current: u32| {
        (u32::BITS - ((distance ^ current) >> band_shift).leading_zeros()) as usize % 32
    };
    for &source in sources {
        distances[source as usize] = 0;
        buckets[0].push((0, source));
    }
    let (mut band, mut improved) = (Vec::new(), [(0, 0); 8]);
    while let Some(lowest) = buckets.iter().position(|bucket| !bucket.is_empty()) {
        core::mem::swap(&mut band, &mut buckets[lowest]);
        let least = band.iter().map(|entry| entry.0).min().unwrap_or(0);
        for (current, slot) in band.drain(..) {
            if distances[slot as usize] != current {
                continue;
            }
            if (current ^ least) >> band_shift != 0 {
                buckets[bucket(current, least)].push((current, slot));
                continue;
            }
            for hops in hops.of(slot).chunks(improved.len()) {
                // Whether a hop improves its node cannot be predicted, so there is no branch on it.
                let mut count = 0;
                for hop in hops {
                    let (distance, known) = (
                        (current + hop.weight).min(FAR),
                        &mut distances[hop.to(slot) as usize],
                    );
                    improved[count % 8] = (distance, hop.to(slot));
                    count += usize::from(distance < *known);
                    *known = distance.min(*known);
                }
                improved[..count]
                    .iter()
                    .for_each(|&entry| buckets[bucket(entry.0, current)].push(entry));
            }
        }
    }
    distances
}
