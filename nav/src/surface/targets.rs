//! A search's goals as rectangles of cells.

use glam::{IVec2, Vec3Swizzles};

use crate::engine::plan::{MAX_AREAS, Plan};
use crate::tiles::layout::Layout;
use crate::tiles::rect::Rect;

pub(crate) struct Targets {
    rects: [Rect; MAX_AREAS],
    count: usize,
    /// Round all of them.
    pub bounds: Rect,
}

impl Targets {
    #[inline]
    pub fn new(layout: &Layout, plan: &Plan<'_>) -> Self {
        let mut targets = Self {
            rects: [layout.all(); MAX_AREAS],
            count: plan.areas.len(),
            bounds: Rect::EMPTY,
        };
        for (rect, area) in targets.rects.iter_mut().zip(plan.areas) {
            *rect = layout.cells_in(area.min.xz(), area.max.xz());
            targets.bounds = targets.bounds.union(*rect);
        }
        targets
    }

    /// The least `cost` of the gap, in cells along each axis, to any goal. Zero if there is none.
    #[inline(always)]
    pub fn estimate(&self, cell: IVec2, cost: impl Fn(IVec2) -> u64) -> u64 {
        let to = |rect: &Rect| cost((rect.min - cell).max(cell - rect.max).max(IVec2::ZERO));
        let first = to(&self.rects[0]);
        if self.count <= 1 {
            first
        } else {
            self.rects[1..self.count]
                .iter()
                .map(to)
                .fold(first, u64::min)
        }
    }
}
