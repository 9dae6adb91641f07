//! A twisted quad of road between two stations and two rails.

use glam::DVec3;

use super::section::blend;

/// How far past its edges a patch still counts, as a share of its size, so that seams are tight.
const OVERLAP: f64 = 1e-9;

/// A bilinear patch. `u` runs along the road and `v` from left to right, both in 0..1.
pub(super) struct Patch {
    pub left: [DVec3; 2],
    pub right: [DVec3; 2],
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
    pub fn crossings(&self, origin: DVec3, direction: DVec3) -> impl Iterator<Item = [f64; 2]> {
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
            let u = within(u)?;
            let side = first + change * u;
            let v = -(start + along * u).cross(direction).dot(side) / side.length_squared();
            Some([u, within(v)?])
        })
    }
}

/// The unit vector at right angles to both that does not point down.
pub(super) fn upward(across: DVec3, along: DVec3) -> DVec3 {
    let normal = across.cross(along).normalize_or(DVec3::Y);
    if normal.y < 0.0 { -normal } else { normal }
}

fn within(share: f64) -> Option<f64> {
    (-OVERLAP..=1.0 + OVERLAP)
        .contains(&share)
        .then(|| share.clamp(0.0, 1.0))
}
