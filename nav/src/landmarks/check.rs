//! Decides whether landmarks are right for a space as it is now.
//!
//! They are if no step is cheaper than their table assumes. That depends only on the space's
//! contents, never on its history, so all peers decide alike. What is kept here only saves work.

use alloc::vec::Vec;

use super::prepared::Landmarks;
use crate::space::built_in::{BuiltIn, Sealed};
use crate::space::search_space::{SearchSpace, dense_keys};
use crate::store::mix::{mix, mix_all};
use crate::tiles::stamps::{FAN_OUT, Stamps};

/// How many nodes help to tell apart two custom spaces that report the same revision.
const SAMPLES: u32 = 8;

#[derive(Clone, Default)]
pub(crate) struct LandmarkCheck {
    /// The latest verdicts, newest first, each with a hash of its landmarks and space.
    verdicts: [Option<(u64, bool)>; 4],
    /// For each group of the stamps and each of its blocks, a hash of the last contents that passed.
    passed: Vec<(u64, [u64; FAN_OUT])>,
}

impl LandmarkCheck {
    pub fn new<S: SearchSpace>(space: &S) -> Self {
        let mut checked = Self::default();
        checked.fit(
            space
                .built_in(Sealed)
                .map_or(0, |fast| fast.stamps().group_count()),
        );
        checked
    }

    #[inline]
    pub fn passes<S: SearchSpace>(&mut self, space: &S, landmarks: &Landmarks) -> bool {
        let table = landmarks.table();
        if table.width == 0 || table.index.dense() != dense_keys(space) {
            return false;
        }
        match (space.built_in(Sealed), &landmarks.0.stamps) {
            (Some(fast), Some(prepared)) if fast.stamps().shape == prepared.shape => {
                let contents = fast.stamps().fingerprint();
                contents == prepared.fingerprint()
                    || self.remembered(contents ^ landmarks.id(), |checked| {
                        checked.check_changes(space, fast, landmarks, prepared)
                    })
            }
            (None, None) => {
                let slots = table.index.len() as u32;
                let node = |slot| space.node(table.index.key(slot));
                let mut sample = mix_all([space.revision().0, landmarks.id()]);
                for node in (0..slots).step_by((slots / SAMPLES + 1) as usize).map(node) {
                    if space.key(node).is_some() {
                        space.steps(node, |step| {
                            sample = mix_all([sample, step.cost.0, space.key(step.to).unwrap_or(0)])
                        });
                    }
                }
                self.remembered(sample, |_| {
                    (0..slots).all(|slot| node_passes(space, landmarks, node(slot)))
                })
            }
            _ => false,
        }
    }

    fn remembered(&mut self, hash: u64, check: impl FnOnce(&mut Self) -> bool) -> bool {
        if let Some(&(_, verdict)) = self
            .verdicts
            .iter()
            .flatten()
            .find(|verdict| verdict.0 == hash)
        {
            return verdict;
        }
        let verdict = check(self);
        self.verdicts.rotate_right(1);
        self.verdicts[0] = Some((hash, verdict));
        verdict
    }

    /// Checks the blocks that are neither as they were prepared nor as they last passed.
    fn check_changes<S: SearchSpace>(
        &mut self,
        space: &S,
        fast: &dyn BuiltIn<S::Node>,
        landmarks: &Landmarks,
        prepared: &Stamps,
    ) -> bool {
        let stamps = fast.stamps();
        self.fit(stamps.group_count());
        let check = |now: u64, then: u64, passed: &mut u64, check: &mut dyn FnMut() -> bool| {
            let hash = mix(now ^ landmarks.id());
            now == then || *passed == hash || check().then(|| *passed = hash).is_some()
        };
        let block_passes = |block| {
            let mut passes = true;
            fast.nodes_in_block(block, &mut |node| {
                passes = passes && node_passes(space, landmarks, node)
            });
            passes
        };
        let groups = self.passed.iter_mut().take(stamps.group_count());
        groups.enumerate().all(|(group, (passed, blocks))| {
            check(
                stamps.group(group),
                prepared.group(group),
                passed,
                &mut || {
                    (group * FAN_OUT..)
                        .zip(blocks.iter_mut())
                        .all(|(block, passed)| {
                            check(
                                stamps.block(block),
                                prepared.block(block),
                                passed,
                                &mut || block_passes(block),
                            )
                        })
                },
            )
        })
    }

    fn fit(&mut self, groups: usize) {
        self.passed
            .resize(self.passed.len().max(groups), (0, [0; FAN_OUT]));
    }
}

fn node_passes<S: SearchSpace>(space: &S, landmarks: &Landmarks, node: S::Node) -> bool {
    let Some(from) = space.key(node) else {
        return true;
    };
    let mut passes = true;
    space.steps(node, |step| {
        passes &= space
            .key(step.to)
            .is_none_or(|to| landmarks.table().allows(from, to, step.cost.0));
    });
    passes
}
