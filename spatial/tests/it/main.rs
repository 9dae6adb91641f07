//! The tests of `underfoot-spatial`.

mod allocations;
mod cases;
mod full_scan;
mod hostile;
mod layouts;
mod limits;
mod order;
mod rebuild;
mod rules;
mod sliding;
