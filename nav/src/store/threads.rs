//! Work on all cores, or on this one without the `parallel` feature.

use alloc::vec::Vec;
use core::sync::atomic::{AtomicUsize, Ordering};

/// How far a long job has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// How many tiles are done.
    pub done: usize,
    /// How many there are.
    pub total: usize,
}

/// The results of `job(memory, 0..count)`, in order. Each thread has working memory of its own, and
/// calls `progress` after each job.
pub(crate) fn map_on_all_cores<M: Default, T: Send>(
    count: usize,
    progress: impl Fn(Progress) + Sync,
    job: impl Fn(&mut M, usize) -> T + Sync,
) -> Vec<T> {
    let finished = AtomicUsize::new(0);
    let job = |memory: &mut M, number| {
        let result = job(memory, number);
        let done = finished.fetch_add(1, Ordering::Relaxed) + 1;
        progress(Progress { done, total: count });
        result
    };
    #[cfg(feature = "parallel")]
    {
        use rayon::prelude::*;
        (0..count)
            .into_par_iter()
            .map_init(M::default, job)
            .collect()
    }
    #[cfg(not(feature = "parallel"))]
    {
        let mut memory = M::default();
        (0..count).map(|number| job(&mut memory, number)).collect()
    }
}
