//! A twisted quad of road between two stations and two rails.

use glam::DVec3;

use super::section::blend;
use crate::order::min;

/// How far past its edges a patch still counts, as a share of its size, so that seams are tight.
const OVERLAP: f64 = 1e-9;

/// A bilinear patch. `u` runs along the road and `v` from left to right, both in 0..1.
pub(super) struct Patch {
    pub left: [DVec3; 2],
    pub right: [DVec3; 2],
}

/// Which of a patch's edges are the road's own, and so count wherever rounding has put them.
#[derive(Clone, Copy)]
pub(super) struct Rims {
    /// Its start and its end.
    pub ends: [bool; 2],
    /// Its left and its right.
    pub sides: [bool; 2],
}

impl Patch {
    pub fn point(&self, u: f64, v: f64) -> DVec3 {
        blend(self.left[0], self.left[1], u) + self.across(u) * v
    }

    pub fn across(&self, u: f64) -> DVec3 {
        blend(
            self.right[0] - self.left[0],
            self.right[1] - self.left[1],
            u,
        )
    }

    /// The true unit normal, twist included.
    pub fn normal(&self, u: f64, v: f64) -> DVec3 {
        upward(
            self.across(u),
            blend(
                self.left[1] - self.left[0],
                self.right[1] - self.right[0],
                v,
            ),
        )
    }

    /// The `[u, v]` of the at most two places where a whole line meets the patch.
    ///
    /// Each `u` picks a straight line across the road. It is in one plane with the given line at the
    /// roots of a quadratic (Reshetov, 2019).
    pub fn crossings(
        &self,
        origin: DVec3,
        direction: DVec3,
        rims: Rims,
    ) -> impl Iterator<Item = [f64; 2]> {
        let (start, along) = (self.left[0] - origin, self.left[1] - self.left[0]);
        let first = self.across(0.0).cross(direction);
        let change = self.across(1.0).cross(direction) - first;
        let (a, b, c) = (
            along.dot(change),
            start.dot(change) + along.dot(first),
            start.dot(first),
        );
        // This form stays exact as `a` goes to zero. Missing roots come out infinite or NaN.
        let root = libm::sqrt(b * b - 4.0 * a * c);
        let q = -0.5 * if b < 0.0 { b - root } else { b + root };
        [c / q, q / a].into_iter().filter_map(move |u| {
            let u = within(u, rims.ends, || {
                self.rounding(along, self.right[1] - self.right[0])
            })?;
            let side = first + change * u;
            let v = -(start + along * u).cross(direction).dot(side) / side.length_squared();
            let v = within(v, rims.sides, || {
                self.rounding(self.across(0.0), self.across(1.0))
            })?;
            Some([u, v])
        })
    }

    /// How far rounding to `f32` can move one of its points on the ground plane, in metres.
    pub fn give(&self) -> f64 {
        self.left[0]
            .abs()
            .max(self.right[1].abs())
            .with_y(0.0)
            .max_element()
            * f64::from(f32::EPSILON)
    }

    /// The same, as a share of the shorter of two edges.
    fn rounding(&self, a: DVec3, b: DVec3) -> f64 {
        let [a, b] = [a, b].map(|edge| edge.with_y(0.0).length());
        min(0.5, self.give() / min(a, b))
    }
}

/// The unit vector at right angles to both that does not point down.
pub(super) fn upward(across: DVec3, along: DVec3) -> DVec3 {
    let normal = across.cross(along).normalize_or(DVec3::Y);
    if normal.y < 0.0 { -normal } else { normal }
}

fn within(share: f64, rims: [bool; 2], rounding: impl FnOnce() -> f64) -> Option<f64> {
    let holds = |give: f64| (-give..=1.0 + give).contains(&share);
    (holds(OVERLAP) || (rims[usize::from(share > 0.0)] && holds(rounding())))
        .then(|| share.clamp(0.0, 1.0))
}
