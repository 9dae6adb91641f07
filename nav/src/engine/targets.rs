//! A lower bound on the cost from a cell to a search's goals.

use glam::IVec2;

use super::plan::MAX_AREAS;
use crate::tiles::rect::Rect;

pub(crate) struct Targets {
    rects: [Rect; MAX_AREAS],
    count: usize,
    /// Round all of them.
    pub bounds: Rect,
    /// What all the shortcuts together save on walking.
    saving: u64,
    /// Round their entrances.
    entrances: Rect,
    /// The least cost from entering the last of them to a goal.
    after: u64,
}

impl Targets {
    /// With no goal, every estimate is zero.
    pub fn new(goals: impl IntoIterator<Item = Rect>) -> Self {
        let everywhere = Rect::of(IVec2::ZERO).grown(1 << 16);
        let mut targets = Self {
            rects: [everywhere; MAX_AREAS],
            count: 0,
            bounds: Rect::EMPTY,
            saving: 0,
            entrances: Rect::EMPTY,
            after: u64::MAX,
        };
        for (place, rect) in targets.rects.iter_mut().zip(goals) {
            (*place, targets.bounds, targets.count) =
                (rect, targets.bounds.union(rect), targets.count + 1);
        }
        targets
    }

    /// Lowers the estimates, if a step between these cells costs less than the `walk` would.
    pub fn allow_for(
        &mut self,
        [entrance, exit]: [IVec2; 2],
        cost: u64,
        walk: impl Fn(IVec2) -> u64,
    ) {
        if let Some(saving) = walk((exit - entrance).abs())
            .checked_sub(cost)
            .filter(|&saving| saving > 0)
        {
            self.saving = self.saving.saturating_add(saving);
            self.entrances = self.entrances.union(Rect::of(entrance));
            self.after = self.after.min(cost + self.direct(exit, &walk));
        }
    }

    pub fn has_shortcuts(&self) -> bool {
        self.saving > 0
    }

    /// `walk` is the least cost of a gap, in cells along each axis.
    #[inline(always)]
    pub fn estimate(&self, cell: IVec2, walk: impl Fn(IVec2) -> u64) -> u64 {
        let direct = self.direct(cell, &walk);
        if self.saving == 0 {
            return direct;
        }
        let by_shortcut = walk(self.entrances.gap(cell)) + self.after;
        direct
            .min(by_shortcut)
            .max(direct.saturating_sub(self.saving))
    }

    #[inline(always)]
    fn direct(&self, cell: IVec2, walk: &impl Fn(IVec2) -> u64) -> u64 {
        let first = walk(self.rects[0].gap(cell));
        if self.count <= 1 {
            first
        } else {
            self.rects[1..self.count]
                .iter()
                .map(|rect| walk(rect.gap(cell)))
                .fold(first, u64::min)
        }
    }
}
