//! Clocks and scales.

use std::alloc::System;
use std::time::Duration;

use cpu_time::{ProcessTime, ThreadTime};
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

/// What it took to get ready for the timed work.
#[derive(Clone, Copy, Default)]
pub struct Setup {
    pub time: Duration,
    /// Heap bytes still held afterwards.
    pub bytes: usize,
}

impl std::ops::Add for Setup {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            time: self.time + other.time,
            bytes: self.bytes + other.bytes,
        }
    }
}

/// Builds a value, and measures the CPU time that took on all threads, and the memory that it holds.
pub fn prepare<T>(build: impl FnOnce() -> T) -> (T, Setup) {
    let region = Region::new(ALLOCATOR);
    let start = ProcessTime::now();
    let value = build();
    let time = start.elapsed();
    let change = region.change();
    (
        value,
        Setup {
            time,
            bytes: change
                .bytes_allocated
                .saturating_sub(change.bytes_deallocated),
        },
    )
}

/// Runs the contenders in turn, `rounds` times over, and gives each one's best time.
///
/// Taking turns gives all of them the same machine. The clock is the thread's CPU time, so other
/// programs add little.
pub fn race<const N: usize>(rounds: u32, mut contenders: [&mut dyn FnMut(); N]) -> [Duration; N] {
    let mut best = [Duration::MAX; N];
    for _ in 0..rounds {
        for (contender, best) in contenders.iter_mut().zip(&mut best) {
            let start = ThreadTime::now();
            contender();
            *best = start.elapsed().min(*best);
        }
    }
    best
}

/// The geometric mean of positive numbers.
pub fn geometric_mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let logarithms: Vec<f64> = values.into_iter().map(libm::log).collect();
    libm::exp(logarithms.iter().sum::<f64>() / logarithms.len() as f64)
}
