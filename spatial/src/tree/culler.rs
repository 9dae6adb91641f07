//! Which children of a node may overlap a region, and which surely do.

use glam::Vec2;
use wide::f32x4;

use super::item::{MODERATE, is_known, padded};
use super::node::{Node, Quad, SLACK, TINY, blur, lanes};
use crate::exact::{Area, Sector};
use crate::shape::{QueryShape, Rect, Shape};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Culler {
    /// Finite, or inside out if the region can find nothing. Rounding keeps order, so rounded boxes
    /// meet whenever the true ones do.
    bounds: Rect,
    detail: Detail,
}

/// What more is known of the region. A whole word for the tag makes it quicker to copy.
#[derive(Clone, Copy, Debug)]
#[repr(u32)]
enum Detail {
    Nothing,
    /// The region is its bounds.
    Filled,
    Disc(Disc),
    /// Without a disc if the cone is endless or vast.
    Cone(Wedge, Option<Disc>),
}

/// One bit for each collider of a leaf.
#[derive(Clone, Copy)]
pub(super) struct Verdict {
    pub maybe: u32,
    pub sure: u32,
}

impl Culler {
    #[inline(always)]
    pub fn new(region: &QueryShape) -> Self {
        if let QueryShape::Shape(Shape::Circle(circle)) = region
            && let (center, radius) = (circle.center(), circle.radius())
            && let Some(disc) = Disc::new(center, radius)
        {
            return Self {
                bounds: Rect::new(center - radius, center + radius),
                detail: Detail::Disc(disc),
            };
        }
        Self::around(region)
    }

    fn around(region: &QueryShape) -> Self {
        let (bounds, detail) = match (Area::new(*region), region) {
            (Some(Area::Sector(sector)), QueryShape::Cone(cone)) => (
                padded(sector.bounds()),
                Detail::Cone(Wedge::new(&sector), Disc::new(cone.origin(), cone.radius())),
            ),
            (Some(Area::Solid(solid)), QueryShape::Shape(Shape::Rect(_))) => {
                (solid.bounds(), Detail::Filled)
            }
            (Some(Area::Solid(solid)), _) => (padded(solid.bounds()), Detail::Nothing),
            _ => (
                Rect::new(Vec2::INFINITY, Vec2::NEG_INFINITY),
                Detail::Nothing,
            ),
        };
        Self { bounds, detail }
    }

    /// One bit for each child that may overlap.
    #[inline(always)]
    pub(super) fn branches(&self, node: &Node) -> u32 {
        let near = lanes(|quad| {
            meets(
                &node.quads[quad],
                f32x4::ZERO,
                self.bounds.min(),
                self.bounds.max(),
            )
        });
        match &self.detail {
            Detail::Cone(wedge, _) => near & !wedge.outside(node),
            _ => near,
        }
    }

    #[inline(always)]
    pub(super) fn colliders(&self, leaf: &Node) -> Verdict {
        match &self.detail {
            Detail::Disc(disc) => disc.judge(leaf),
            _ => self.judge(leaf),
        }
    }

    /// Out of line, to keep the loop of a circle query short.
    #[inline(never)]
    fn judge(&self, leaf: &Node) -> Verdict {
        let maybe = self.branches(leaf);
        match &self.detail {
            Detail::Filled => {
                let (min, max) = (self.bounds.min(), self.bounds.max());
                let (min, max) = (min + blur(min), max - blur(max));
                let sure = lanes(|quad| {
                    let rounding = leaf.rounding(quad);
                    meets(&leaf.quads[quad], rounding * (1.0 + SLACK), min, max)
                        & is_known(rounding)
                });
                Verdict { maybe, sure }
            }
            Detail::Cone(wedge, Some(disc)) => {
                let reached = disc.judge(leaf);
                Verdict {
                    maybe: maybe & reached.maybe,
                    sure: reached.sure & wedge.inside(leaf),
                }
            }
            _ => Verdict { maybe, sure: 0 },
        }
    }
}

/// Which boxes, with each side moved in by `inset`, meet the one from `min` to `max`.
#[inline(always)]
fn meets(&[left, bottom, right, top]: &Quad, inset: f32x4, min: Vec2, max: Vec2) -> f32x4 {
    // Subtracting a constant zero costs nothing, but adding one does.
    let outset = f32x4::ZERO - inset;
    (left - outset).simd_le(max.x)
        & (bottom - outset).simd_le(max.y)
        & (right - inset).simd_ge(min.x)
        & (top - inset).simd_ge(min.y)
}

/// A circle whose true radius lies between `inner` and `outer`, whatever has been rounded.
#[derive(Clone, Copy, Debug)]
struct Disc {
    center: Vec2,
    inner: f32,
    outer: f32,
}

impl Disc {
    /// `None` unless the circle is valid and moderate.
    #[inline]
    fn new(center: Vec2, radius: f32) -> Option<Self> {
        let scale = center.abs().element_sum() + radius;
        let error = scale * SLACK + TINY;
        (radius >= 0.0 && scale < MODERATE).then_some(Self {
            center,
            inner: radius - error,
            outer: radius + error,
        })
    }

    #[inline(always)]
    fn judge(&self, leaf: &Node) -> Verdict {
        let (center, mut sure) = (self.center, 0);
        let maybe = lanes(|quad| {
            let ([left, bottom, right, top], rounding) = (leaf.quads[quad], leaf.rounding(quad));
            let x = ((left - center.x).fast_max(center.x - right) + rounding).fast_max(f32x4::ZERO);
            let y = ((bottom - center.y).fast_max(center.y - top) + rounding).fast_max(f32x4::ZERO);
            let squared = x * x + y * y;
            let least = (rounding * (1.0 - SLACK) + self.inner).fast_max(f32x4::ZERO);
            let most = rounding * (1.0 + SLACK) + self.outer;

            sure |=
                (squared.simd_lt(least * least) & is_known(rounding)).to_bitmask() << (4 * quad);
            squared.simd_le(most * most)
        });
        Verdict { maybe, sure }
    }
}

/// The angle between the edges of a cone.
#[derive(Clone, Copy, Debug)]
struct Wedge {
    origin: Vec2,
    /// Of length 1, and pointing out.
    normals: [Vec2; 2],
    reflex: bool,
}

impl Wedge {
    fn new(sector: &Sector) -> Self {
        Self {
            origin: sector.origin().as_vec2(),
            normals: sector.edge_normals().map(|normal| normal.as_vec2()),
            reflex: sector.is_reflex(),
        }
    }

    fn outside(&self, node: &Node) -> u32 {
        let (left, right) = (
            self.beyond(node, self.normals[0]),
            self.beyond(node, self.normals[1]),
        );
        if self.reflex {
            left & right
        } else {
            left | right
        }
    }

    fn inside(&self, node: &Node) -> u32 {
        let (left, right) = (
            self.beyond(node, -self.normals[0]),
            self.beyond(node, -self.normals[1]),
        );
        if self.reflex {
            left | right
        } else {
            left & right
        }
    }

    /// Which boxes lie wholly on the side of a line through the origin that its `normal` points to.
    #[inline]
    fn beyond(&self, node: &Node, normal: Vec2) -> u32 {
        let (x_side, y_side) = (
            2 * usize::from(normal.x < 0.0),
            1 + 2 * usize::from(normal.y < 0.0),
        );
        let least_error = blur(self.origin).element_sum();
        lanes(|quad| {
            let x = node.quads[quad][x_side] - self.origin.x;
            let y = node.quads[quad][y_side] - self.origin.y;
            (x * normal.x + y * normal.y).simd_gt((x.abs() + y.abs()) * SLACK + least_error)
        })
    }
}
