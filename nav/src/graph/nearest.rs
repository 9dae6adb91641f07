//! A tree of boxes over points that never move.

use alloc::vec::Vec;

use glam::Vec3;

const LEAF: usize = 8;

/// Each branch holds a range of `ids` and halves it. Branch `i` has children `2i + 1` and `2i + 2`.
pub(super) struct PointTree {
    ids: Vec<u32>,
    branches: Vec<Branch>,
}

#[derive(Clone, Copy, Default)]
struct Branch {
    min: Vec3,
    max: Vec3,
    /// Lets a search among many points at one place pass over those that would lose the tie.
    lowest_id: u32,
}

/// A branch and its range of ids.
#[derive(Clone, Copy)]
struct Part<'a>(usize, &'a [u32]);

impl<'a> Part<'a> {
    fn halves(self) -> Option<[Self; 2]> {
        let (low, high) = self.1.split_at(self.1.len() / 2);
        (self.1.len() > LEAF).then_some([Self(2 * self.0 + 1, low), Self(2 * self.0 + 2, high)])
    }
}

impl PointTree {
    pub fn new(positions: &[Vec3], mut ids: Vec<u32>) -> Self {
        let mut branches =
            alloc::vec![Branch::default(); 2 * ids.len().div_ceil(LEAF).next_power_of_two()];
        if !ids.is_empty() {
            build(positions, &mut branches, 0, &mut ids);
        }
        Self { ids, branches }
    }

    /// The nearest point within `range` that `accepts` allows, the lowest id on a tie.
    pub fn nearest(
        &self,
        positions: &[Vec3],
        point: Vec3,
        range: f32,
        accepts: impl Fn(u32) -> bool,
    ) -> Option<u32> {
        let mut best = (range * range, u32::MAX);
        self.descend(Part(0, &self.ids), point, &mut best, &mut |id, best| {
            let candidate = (positions[id as usize].distance_squared(point), id);
            if candidate < *best && accepts(id) {
                *best = candidate;
            }
        });
        (best.1 != u32::MAX).then_some(best.1)
    }

    /// Visits at least the points within `radius`, in no fixed order.
    pub fn near(&self, point: Vec3, radius: f32, mut visit: impl FnMut(u32)) {
        self.descend(
            Part(0, &self.ids),
            point,
            &mut (radius * radius, u32::MAX),
            &mut |id, _| visit(id),
        );
    }

    /// Visits the leaves that could hold a (squared distance, id) below `bound`, nearest first.
    fn descend(
        &self,
        part: Part<'_>,
        point: Vec3,
        bound: &mut (f32, u32),
        visit: &mut impl FnMut(u32, &mut (f32, u32)),
    ) {
        let Some(halves) = part.halves() else {
            return part.1.iter().for_each(|&id| visit(id, bound));
        };
        let mut halves = halves.map(|half| {
            let Branch {
                min,
                max,
                lowest_id,
            } = self.branches[half.0];
            (
                (point.clamp(min, max).distance_squared(point), lowest_id),
                half,
            )
        });
        if halves[1].0 < halves[0].0 {
            halves.swap(0, 1);
        }
        for (least, half) in halves {
            if least < *bound {
                self.descend(half, point, bound, visit);
            }
        }
    }
}

fn build(positions: &[Vec3], branches: &mut [Branch], branch: usize, ids: &mut [u32]) {
    let mut bounds = Branch {
        min: Vec3::MAX,
        max: Vec3::MIN,
        lowest_id: u32::MAX,
    };
    for &id in ids.iter() {
        let position = positions[id as usize];
        bounds = Branch {
            min: bounds.min.min(position),
            max: bounds.max.max(position),
            lowest_id: bounds.lowest_id.min(id),
        };
    }
    branches[branch] = bounds;
    if ids.len() > LEAF {
        let (axis, middle) = ((bounds.max - bounds.min).max_position(), ids.len() / 2);
        #[expect(
            clippy::disallowed_methods,
            reason = "ids are unique, so there are no ties"
        )]
        ids.select_nth_unstable_by(middle, |&a, &b| {
            positions[a as usize][axis]
                .total_cmp(&positions[b as usize][axis])
                .then(a.cmp(&b))
        });
        let (low, high) = ids.split_at_mut(middle);
        build(positions, branches, 2 * branch + 1, low);
        build(positions, branches, 2 * branch + 2, high);
    }
}
