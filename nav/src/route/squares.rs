//! Straight lines on a grid that knows only its steps.
//!
//! A line is allowed if every square between four cell centres that it crosses can be walked along
//! all its sides and diagonals. That keeps it as far from walls as the cell centres themselves are,
//! and leaves room for a follower to cut corners.

use glam::{IVec2, Vec3};

use super::lines::Lines;
use crate::tiles::direction::{self, is_diagonal, turn};

pub(crate) trait Squares: Lines {
    fn cell(&self, node: Self::Node) -> IVec2;
    /// The neighbour in a direction, if the step there can be walked both ways.
    fn neighbour(&self, node: Self::Node, direction: usize) -> Option<Self::Node>;
    /// The point on the ground a `share` of the way to the neighbour in a straight direction.
    fn point(&self, node: Self::Node, aside: usize, share: f32) -> Vec3;
}

/// As [`Lines::walk`]. The points are where it crosses each column, or each row if it is steep.
pub(crate) fn walk<G: Squares>(
    grid: &G,
    [from, to]: [G::Node; 2],
    max_cost: f32,
    mut visit: impl FnMut(Vec3),
) -> Result<(), f32> {
    let delta = grid.cell(to) - grid.cell(from);
    let (long, short) = (delta.abs().max_element(), delta.abs().min_element());
    let (x, y) = (IVec2::X * delta.x.signum(), IVec2::Y * delta.y.signum());
    let (major, minor) = if delta.x.abs() >= delta.y.abs() {
        (x, y)
    } else {
        (y, x)
    };
    let Some(along) = direction::of_offset(major) else {
        return if from == to { Ok(()) } else { Err(0.0) };
    };
    let slanted = direction::of_offset(major + minor).unwrap_or(along);
    let aside = direction::of_offset(minor).unwrap_or(along);

    let step = |node, direction| {
        grid.neighbour(node, direction)
            .filter(|&next| grid.cost(next) <= max_cost)
    };
    // The square whose near corner is `node`. Gives its corners along, aside and opposite.
    let square = |node| {
        let (ahead, beside, opposite) =
            (step(node, along)?, step(node, aside)?, step(node, slanted)?);
        let across = turn(aside, if turn(along, 2) == aside { 1 } else { 7 });
        (grid.neighbour(ahead, across) == Some(beside)).then_some([ahead, beside, opposite])
    };
    // The line passes `rest / long` of a cell to the side of `node`.
    let (mut node, mut rest) = (from, 0);
    for column in 1..=long {
        rest += short;
        let next = if !is_diagonal(slanted) {
            step(node, along)
        } else if rest < long {
            square(node).map(|corners| corners[0])
        } else {
            rest -= long;
            let corners = square(node).filter(|corners| rest == 0 || square(corners[1]).is_some());
            corners.map(|corners| corners[2])
        };
        node = next.ok_or((column - 1) as f32 / long as f32)?;
        if column < long {
            visit(grid.point(node, aside, rest as f32 / long as f32));
        }
    }
    if node == to { Ok(()) } else { Err(0.0) }
}
