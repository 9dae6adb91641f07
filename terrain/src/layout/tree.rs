//! A bounding-box tree of the zones, so that a place costs only the zones near it.

use alloc::vec::Vec;

use crate::field::grid::Area;

#[derive(Clone, Copy, Debug)]
struct Branch {
    area: Area,
    /// The last zone in it.
    latest: usize,
}

/// A branch of n zones takes 2n - 1 entries: itself, its first n / 2 zones and then the others.
#[derive(Debug)]
pub(crate) struct ZoneTree(Vec<Branch>);

impl ZoneTree {
    /// `areas` are those of the zones, in order.
    pub fn new(areas: impl Iterator<Item = Area>) -> Self {
        let mut leaves: Vec<_> = (0..)
            .zip(areas)
            .filter(|(_, area)| !area.is_empty())
            .map(|(latest, area)| Branch { area, latest })
            .collect();
        let mut branches = Vec::with_capacity(2 * leaves.len());
        if !leaves.is_empty() {
            grow(&mut leaves, &mut branches);
        }
        Self(branches)
    }

    /// The last zone that overlaps `area` and that `accept` takes. If it takes none, it is asked
    /// about them all.
    #[inline]
    pub fn latest(&self, area: Area, mut accept: impl FnMut(usize) -> bool) -> Option<usize> {
        let mut best = None;
        if !self.0.is_empty() {
            search(&self.0, area, &mut best, &mut accept);
        }
        best
    }
}

fn grow(leaves: &mut [Branch], out: &mut Vec<Branch>) {
    let whole = leaves.iter().fold(leaves[0], |all, leaf| Branch {
        area: all.area.union(leaf.area),
        latest: all.latest.max(leaf.latest),
    });
    out.push(whole);
    if leaves.len() > 1 {
        let middle = |leaf: &Branch| leaf.area.min + leaf.area.max;
        let middles = leaves
            .iter()
            .fold(Area::EMPTY, |all, it| all.union(Area::point(middle(it))));
        let (axis, half) = (middles.size().max_position(), leaves.len() / 2);
        #[expect(clippy::disallowed_methods, reason = "the zone's number breaks ties")]
        leaves.select_nth_unstable_by_key(half, |leaf| (middle(leaf)[axis], leaf.latest));
        grow(&mut leaves[..half], out);
        grow(&mut leaves[half..], out);
    }
}

fn search(
    tree: &[Branch],
    area: Area,
    best: &mut Option<usize>,
    accept: &mut impl FnMut(usize) -> bool,
) {
    let root = tree[0];
    if Some(root.latest) <= *best || root.area.overlap(area).is_empty() {
        return;
    }
    if tree.len() > 1 {
        let (a, b) = tree[1..].split_at(tree.len().div_ceil(2) / 2 * 2 - 1);
        let halves = if a[0].latest > b[0].latest {
            [a, b]
        } else {
            [b, a]
        };
        halves
            .into_iter()
            .for_each(|half| search(half, area, best, accept));
    } else if accept(root.latest) {
        *best = Some(root.latest);
    }
}

#[cfg(test)]
mod tests {
    use glam::IVec2;

    use super::*;

    #[test]
    fn a_place_is_asked_only_about_the_zones_over_it() {
        let area = |at: i32| Area::point(IVec2::new(at * 37 % 997, at * 611 % 991)).grow(5);
        let tree = ZoneTree::new((0..20_000).map(area));
        for place in (0..50).map(|at| area(at * 7).grow(-5)) {
            let mut asked = Vec::new();
            tree.latest(place, |zone| {
                asked.push(zone);
                false
            });
            asked.sort_unstable();
            let over = (0..20_000).filter(|&zone| area(zone as i32).contains(place.min));
            assert_eq!(asked, over.collect::<Vec<_>>());
            assert_eq!(tree.latest(place, |_| true), asked.last().copied());
        }
    }
}
