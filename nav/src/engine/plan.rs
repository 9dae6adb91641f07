//! What a space is told about the search that it drives.

use glam::Vec3;

use super::guide::Guide;
use crate::tiles::rect::Rect;
use crate::traveller::Traveller;

/// The most goals that get an estimate of their own. More share one box.
pub(crate) const MAX_AREAS: usize = 8;

/// A box round the positions of some goal nodes.
#[derive(Clone, Copy)]
pub(crate) struct Area {
    pub min: Vec3,
    pub max: Vec3,
}

impl Area {
    #[inline]
    pub fn point(at: Vec3) -> Self {
        Self { min: at, max: at }
    }
}

/// The goals are marked in the frontier. This is what helps to find them.
pub struct Plan<'a> {
    pub(crate) start: u64,
    pub(crate) traveller: &'a Traveller,
    /// Every goal lies in one of these. With none, every reachable node must be expanded.
    pub(crate) areas: &'a [Area],
    /// The goal's key, if there is exactly one.
    pub(crate) only_goal: Option<u64>,
    pub(crate) guide: Option<Guide<'a>>,
    /// In a search that may pause: takes the cells that are read beyond those round an expanded node.
    pub(crate) reads: Option<&'a dyn Fn(Rect)>,
}

impl Plan<'_> {
    /// The better of the space's own estimate and the landmarks'.
    #[inline(always)]
    pub(crate) fn estimate(&self, key: u64, own: u64) -> u64 {
        match &self.guide {
            Some(guide) => own.max(guide.estimate(key)),
            None => own,
        }
    }
}
