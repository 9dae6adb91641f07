//! Where a circle rests against a solid.

use glam::DVec2;

use super::solid::{Core, Solid};

/// The line along which a circle touches or overlaps a solid, which lies wholly behind it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Contact {
    /// From the circle's centre to the solid's outline; negative inside.
    pub distance: f64,
    /// Of unit length, out of the solid.
    pub normal: DVec2,
}

impl Solid {
    /// The nearest way out from `center`. None right on a point or a segment, where every way is.
    pub fn contact(&self, center: DVec2) -> Option<Contact> {
        let gap = self.core.gap(center);
        let (distance, normal) = if gap.squared > 0.0 {
            (libm::sqrt(gap.squared), gap.offset / gap.offset.length())
        } else {
            let (axis, before, after) = match self.core {
                Core::Point(_) | Core::Segment { .. } => return None,
                Core::Upright { min, max } => (DVec2::X, min - center, center - max),
                Core::Turned {
                    center: middle,
                    axis,
                    half,
                } => {
                    let local =
                        DVec2::new(axis.dot(center - middle), axis.perp_dot(center - middle));
                    (axis, -half - local, local - half)
                }
            };
            let sides = [
                (before.x, -axis),
                (after.x, axis),
                (before.y, -axis.perp()),
                (after.y, axis.perp()),
            ];
            sides
                .into_iter()
                .reduce(|best, side| if side.0 > best.0 { side } else { best })?
        };
        Some(Contact {
            distance: distance - self.radius,
            normal,
        })
    }

    /// Whether it reaches no more than `give` past the line of a contact seen from `center`.
    pub fn is_behind(&self, contact: &Contact, center: DVec2, give: f64) -> bool {
        let behind =
            |corner: DVec2| corner.dot(contact.normal) + self.radius + contact.distance <= give;
        self.core.corners(center).into_iter().all(behind)
    }
}
