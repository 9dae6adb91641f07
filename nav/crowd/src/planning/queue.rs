//! The planning that is still to be done.

use alloc::collections::VecDeque;

use crate::agent::AgentId;

const DEFAULT_BUDGET: u32 = 20_000;

pub(crate) struct Queue {
    /// First come, first served. Some may have been removed, or have joined another's way.
    pub waiting: VecDeque<AgentId>,
    pub budget: u32,
    /// The work that has been done and not yet paid for by a step's budget.
    pub spent: u64,
    pub field: FieldJob,
    /// The number of the next way to check against the changed tiles.
    pub next_inspected: u32,
    /// How many ways are left before all have been checked.
    pub uninspected: u32,
    /// How many ways have been planned, and how many agents have had theirs replaced.
    pub plans: u64,
    pub replans: u64,
}

/// The field of the group whose members are at the head of the queue.
///
/// A field costs as much as some dozens of searches, and is lost with any edit. So a group is served
/// by searches until those have cost as much as its field would, and by the field after that.
#[derive(Clone, Copy, Default)]
pub(crate) struct FieldJob {
    pub group: u32,
    pub kind: u8,
    /// The work of the searches so far.
    pub searched: u64,
    /// How many portals the build has been allowed to expand. The field itself is only a cache.
    pub allowed: u64,
}

impl Default for Queue {
    fn default() -> Self {
        Self {
            waiting: VecDeque::new(),
            budget: DEFAULT_BUDGET,
            spent: 0,
            field: FieldJob::default(),
            next_inspected: 0,
            uninspected: 0,
            plans: 0,
            replans: 0,
        }
    }
}

impl Queue {
    pub fn begin_step(&mut self, has_ground_changed: bool) {
        self.spent = self.spent.saturating_sub(self.budget.into());
        if has_ground_changed {
            (self.field, self.uninspected) = (FieldJob::default(), u32::MAX);
        }
    }

    /// How much work this step may still do.
    pub fn left(&self) -> u64 {
        u64::from(self.budget).saturating_sub(self.spent)
    }

    pub fn copy_from(&mut self, other: &Self) {
        let mut waiting = core::mem::take(&mut self.waiting);
        waiting.clone_from(&other.waiting);
        *self = Self { waiting, ..*other };
    }
}
