//! Which children of a node may overlap a region.

use glam::Vec2;
use wide::f32x4;

use super::item::MODERATE;
use super::node::{Node, Quad, SLACK, TINY, blur, lanes};
use crate::exact::{Area, Sector};
use crate::shape::{Circle, Rect, Region, Shape};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Sieve {
    /// Finite, or inside out if the region can find nothing. Rounding keeps order, so rounded boxes
    /// meet whenever the true ones do.
    bounds: Rect,
    detail: Detail,
}

#[derive(Clone, Copy, Debug)]
#[repr(u32)]
enum Detail {
    None,
    /// The true radius lies between `inner` and `outer`, whatever has been rounded.
    Disc {
        center: Vec2,
        inner: f32,
        outer: f32,
    },
    Wedge {
        origin: Vec2,
        normals: [Vec2; 2],
        reflex: bool,
    },
}

impl Sieve {
    #[inline(always)]
    pub fn new(region: &Region) -> Self {
        if let Region::Shape(Shape::Circle(circle)) = region
            && let Some(disc) = Self::disc(circle)
        {
            return disc;
        }
        Self::around(region)
    }

    #[inline]
    fn disc(circle: &Circle) -> Option<Self> {
        let (center, radius) = (circle.center(), circle.radius());
        let scale = center.abs().element_sum() + radius;
        let error = scale * SLACK + TINY;
        (radius >= 0.0 && scale < MODERATE).then(|| Self {
            bounds: Rect::new(center - radius, center + radius),
            detail: Detail::Disc {
                center,
                inner: radius - error,
                outer: radius + error,
            },
        })
    }

    fn around(region: &Region) -> Self {
        let bounds = match Area::new(*region) {
            Some(Area::Sector(sector)) => return Self::wedge(&sector),
            Some(Area::Solid(solid)) => solid.bounds(),
            None => Rect::new(Vec2::INFINITY, Vec2::NEG_INFINITY),
        };
        Self {
            bounds,
            detail: Detail::None,
        }
    }

    fn wedge(sector: &Sector) -> Self {
        let detail = Detail::Wedge {
            origin: sector.origin().as_vec2(),
            normals: sector.edge_normals().map(|normal| normal.as_vec2()),
            reflex: sector.is_reflex(),
        };
        Self {
            bounds: sector.bounds(),
            detail,
        }
    }

    /// One bit for each child that may overlap.
    #[inline(always)]
    pub(super) fn branches(&self, node: &Node) -> u32 {
        let (min, max) = (self.bounds.min(), self.bounds.max());
        let near = lanes(|quad| {
            let [left, bottom, right, top] = node.quads[quad];
            left.simd_le(max.x) & bottom.simd_le(max.y) & right.simd_ge(min.x) & top.simd_ge(min.y)
        });
        match self.detail {
            Detail::Wedge {
                origin,
                normals,
                reflex,
            } => near & !outside_wedge(node, origin, normals, reflex),
            _ => near,
        }
    }

    /// One bit for each collider of a leaf that may overlap, and one for each that surely does.
    #[inline(always)]
    pub(super) fn colliders(&self, leaf: &Node) -> (u32, u32) {
        let Detail::Disc {
            center,
            inner,
            outer,
        } = self.detail
        else {
            return (self.branches(leaf), 0);
        };
        let mut sure = 0;
        let maybe = lanes(|quad| {
            let ([left, bottom, right, top], rounding) = (leaf.quads[quad], leaf.rounding(quad));
            let x = ((left - center.x).fast_max(center.x - right) + rounding).fast_max(f32x4::ZERO);
            let y = ((bottom - center.y).fast_max(center.y - top) + rounding).fast_max(f32x4::ZERO);
            let squared = x * x + y * y;
            let least = (rounding * (1.0 - SLACK) + inner).fast_max(f32x4::ZERO);
            let most = rounding * (1.0 + SLACK) + outer;
            sure |= (squared.simd_lt(least * least) & !rounding).to_bitmask() << (4 * quad);
            squared.simd_le(most * most)
        });
        (maybe, sure)
    }
}

fn outside_wedge(node: &Node, origin: Vec2, [left, right]: [Vec2; 2], reflex: bool) -> u32 {
    let beyond = |normal| lanes(|quad| beyond_line(&node.quads[quad], origin, normal));
    if reflex {
        beyond(left) & beyond(right)
    } else {
        beyond(left) | beyond(right)
    }
}

/// Which boxes lie wholly on the side of a line that its unit `normal` points to.
#[inline]
fn beyond_line(quad: &Quad, origin: Vec2, normal: Vec2) -> f32x4 {
    let x = quad[if normal.x < 0.0 { 2 } else { 0 }] - origin.x;
    let y = quad[if normal.y < 0.0 { 3 } else { 1 }] - origin.y;
    let error = (x.abs() + y.abs()) * SLACK + blur(origin).element_sum();
    (x * normal.x + y * normal.y).simd_gt(error)
}
