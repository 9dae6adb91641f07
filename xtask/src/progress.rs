//! Progress bars, which show only on a terminal.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use underfoot::nav::Progress;

/// A bar of `steps` steps that clears itself when dropped.
pub fn bar(label: &str, steps: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg:24} {wide_bar} {pos}/{len}")
        .expect("the template is well formed");
    ProgressBar::new(steps as u64)
        .with_style(style)
        .with_message(label.to_owned())
        .with_finish(ProgressFinish::AndClear)
}

/// A bar that a bake or the build of a hierarchy moves on, tile by tile.
pub fn tiles(label: &str) -> impl Fn(Progress) + Sync + use<> {
    let bar = bar(label, 1);
    move |so_far| {
        bar.set_length(so_far.total as u64);
        bar.inc(1);
    }
}
