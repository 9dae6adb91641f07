//! The public queries: the tree finds candidates, and the exact geometry judges them.

mod cast;
mod nearest;
mod overlap;
mod pairs;
mod resting;
mod single;
mod slide;
