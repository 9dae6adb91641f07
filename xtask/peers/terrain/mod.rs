//! Terrain beside a plain dense array and a height field, and a large world beside a small one.

mod grenade;
mod queries;
mod scale;
mod sight;

use std::path::Path;
use std::time::Duration;

use anyhow::Result;

use crate::table::Row;

pub fn rows(corpus: Option<&Path>) -> Result<Vec<Row>> {
    Ok([
        grenade::rows()?,
        queries::rows()?,
        scale::rows()?,
        sight::rows(corpus)?,
    ]
    .concat())
}

/// A row from the times that `count` operations took: ours, then the peer's.
fn row(work: &str, peer: &str, times: [Duration; 2], count: usize) -> Row {
    let [ours, theirs] = times.map(|time| time.as_secs_f64() / count as f64);
    Row::new(work, peer, ours, theirs)
}

/// The best times of `rounds` races, each of which makes its own fresh start.
fn best_of(rounds: u32, mut race: impl FnMut() -> Result<[Duration; 2]>) -> Result<[Duration; 2]> {
    (0..rounds).try_fold([Duration::MAX; 2], |[a, b], _| {
        race().map(|[c, d]| [a.min(c), b.min(d)])
    })
}
