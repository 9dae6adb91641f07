//! A search that goes to the nearest child first, and skips what lies beyond a shrinking limit.

use core::array;
use core::ops::ControlFlow;

use glam::Vec2;
use wide::{f32x4, u32x4};

use super::node::{QUADS, Quad, SLACK, TINY, Tree, WIDTH, blur, lane_numbers};
use crate::exact::Ray;

/// The low bits of a key, which hold its lane.
const LANE_BITS: u32 = WIDTH as u32 - 1;

/// A measure of how far away boxes are.
pub(crate) trait Gauge {
    /// For each box, a lower bound of at least [`f32::MIN_POSITIVE`], and whether it can be reached.
    /// The bound of a box that can be reached is finite.
    fn measure(&self, quad: &Quad) -> (f32x4, f32x4);

    /// A distance in metres, in the unit of the bounds.
    fn scale(distance: f32) -> f32;
}

impl Tree {
    /// Calls `visit` with the slot of each collider that may be within `range` metres, which is at least 0.
    /// It answers with the range that is still of interest.
    #[inline]
    pub(crate) fn nearest_first<G: Gauge>(
        &self,
        gauge: &G,
        range: f32,
        wanted: Option<u64>,
        visit: impl FnMut(u32) -> ControlFlow<(), f32>,
    ) -> ControlFlow<()> {
        let mut search = Search {
            tree: self,
            gauge,
            wanted,
            limit: last_key::<G>(range),
            visit,
        };
        self.root()
            .map_or(ControlFlow::Continue(()), |root| search.descend(root))
    }
}

struct Search<'a, G, V> {
    tree: &'a Tree,
    gauge: &'a G,
    wanted: Option<u64>,
    limit: u32,
    visit: V,
}

impl<G: Gauge, V: FnMut(u32) -> ControlFlow<(), f32>> Search<'_, G, V> {
    fn descend(&mut self, id: u32) -> ControlFlow<()> {
        if !self.tree.may_hold(id, self.wanted) {
            return ControlFlow::Continue(());
        }
        let node = &self.tree.nodes[id as usize];
        let never = f32x4::splat(f32::INFINITY);
        // With its lane in its low bits each key is unique, and the least one names its child.
        let mut keys: [f32x4; QUADS] = array::from_fn(|quad| {
            let (bound, reached) = self.gauge.measure(&node.quads[quad]);
            let lanes = lane_numbers(quad);
            reached.select(
                f32x4::from_bits(bound.to_bits() & u32x4::splat(!LANE_BITS) | lanes),
                never,
            )
        });
        loop {
            let least = keys[0]
                .fast_min(keys[1])
                .fast_min(keys[2].fast_min(keys[3]))
                .fast_reduce_min();
            if least.to_bits() > self.limit {
                return ControlFlow::Continue(());
            }
            for key in &mut keys {
                *key = key.fast_max(key.simd_eq(least) & never);
            }
            let lane = least.to_bits() & LANE_BITS;
            if id < self.tree.leaves {
                self.limit =
                    last_key::<G>((self.visit)(self.tree.labels[id as usize].first + lane)?);
            } else {
                self.descend(node.payload[lane as usize])?;
            }
        }
    }
}

/// The greatest key of a box within `range`. Positive numbers have the order of their bits.
#[inline]
fn last_key<G: Gauge>(range: f32) -> u32 {
    let bits = G::scale(range).abs().to_bits();
    bits.clamp(f32::MIN_POSITIVE.to_bits(), f32::MAX.to_bits()) | LANE_BITS
}

/// How far a ray or a moving circle travels before it enters a box.
pub(crate) struct RayGauge([Slab; 2]);

/// The ray on one axis, shifted and scaled so that it enters early and leaves late.
struct Slab {
    /// Which side of a [`Quad`] the ray comes to first.
    entry_side: usize,
    entry_origin: f32x4,
    entry_pace: f32x4,
    exit_origin: f32x4,
    exit_pace: f32x4,
}

impl RayGauge {
    #[inline(always)]
    pub fn new(ray: &Ray) -> Self {
        let (origin, radius) = (ray.origin.as_vec2(), ray.radius as f32);
        let pace = (ray.speed / ray.direction).as_vec2();
        let reach = (blur(origin) + radius * (1.0 + SLACK)).copysign(ray.direction.as_vec2());
        // Finite, so that an entry is never NaN. An exit is NaN only for a box that the ray misses.
        let finite = |vector: Vec2| vector.max(Vec2::MIN).min(Vec2::MAX);
        let (entry_origin, entry_pace) = (finite(origin + reach), finite(pace) * (1.0 - SLACK));
        let (exit_origin, exit_pace) = (origin - reach, pace * (1.0 + SLACK));
        let slab = |axis: usize| Slab {
            entry_side: axis + 2 * usize::from(ray.direction[axis].is_sign_negative()),
            entry_origin: f32x4::splat(entry_origin[axis]),
            entry_pace: f32x4::splat(entry_pace[axis]),
            exit_origin: f32x4::splat(exit_origin[axis]),
            exit_pace: f32x4::splat(exit_pace[axis]),
        };
        Self([slab(0), slab(1)])
    }
}

impl Gauge for RayGauge {
    #[inline(always)]
    fn measure(&self, quad: &Quad) -> (f32x4, f32x4) {
        let entry = |slab: &Slab| (quad[slab.entry_side % 4] - slab.entry_origin) * slab.entry_pace;
        let exit =
            |slab: &Slab| (quad[(slab.entry_side ^ 2) % 4] - slab.exit_origin) * slab.exit_pace;
        let [x, y] = &self.0;
        let bound = entry(x)
            .fast_max(entry(y))
            .fast_max(f32x4::splat(f32::MIN_POSITIVE));
        (bound, bound.simd_lt(exit(x)) & bound.simd_lt(exit(y)))
    }

    #[inline]
    fn scale(distance: f32) -> f32 {
        distance
    }
}

/// The squared distance from a point to a box.
pub(crate) struct PointGauge {
    low: Vec2,
    high: Vec2,
}

impl PointGauge {
    #[inline]
    pub fn new(point: Vec2) -> Self {
        Self {
            low: (point - blur(point)).max(Vec2::MIN),
            high: (point + blur(point)).min(Vec2::MAX),
        }
    }
}

impl Gauge for PointGauge {
    #[inline(always)]
    fn measure(&self, &[left, bottom, right, top]: &Quad) -> (f32x4, f32x4) {
        let x = (left - self.high.x)
            .fast_max(self.low.x - right)
            .fast_max(f32x4::ZERO);
        let y = (bottom - self.high.y)
            .fast_max(self.low.y - top)
            .fast_max(f32x4::ZERO);
        let bound = (x * x + y * y).fast_max(f32x4::splat(f32::MIN_POSITIVE));
        (bound.fast_min(f32x4::splat(f32::MAX)), left.simd_le(right))
    }

    #[inline]
    fn scale(distance: f32) -> f32 {
        let padded = distance * (1.0 + SLACK) + TINY;
        padded * padded
    }
}
