//! Moves a body along a straight line, cell by cell, until something stops it.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::ground::{Body, Ground, HALF_DIAGONAL, OVERLAP};
use crate::tiles::direction::OFFSETS;

/// How far from the centre of its cell a body may come to rest, so that rounding keeps it there.
const INSIDE: f32 = 0.5 - OVERLAP;

/// A point on the ground: so many cells from the centre of a node.
#[derive(Clone, Copy)]
pub(crate) struct Spot<N> {
    pub node: N,
    pub offset: Vec2,
}

/// What stopped a body.
#[derive(Clone, Copy)]
pub(crate) struct Contact {
    /// The share of the way that was free.
    pub share: f32,
    pub normal: Vec2,
    /// The direction in which it could not leave its cell, if it was no wall.
    pub border: Option<usize>,
}

impl<N: Copy> Spot<N> {
    pub fn center(node: N) -> Self {
        Self {
            node,
            offset: Vec2::ZERO,
        }
    }

    /// The ground under feet at `point`. A cell whose centre is in a wall has no floor, so a point
    /// there counts as on the border of the nearest cell that has.
    #[inline]
    pub fn under<G: Ground<Node = N>>(grid: &G, body: &Body<'_>, point: Vec3) -> Option<Self> {
        let layout = grid.layout(body);
        let cell = Some(layout.cell_near(point.xz()))
            .filter(|&cell| point.is_finite() && layout.contains(cell))?;
        let offset = layout.offset(cell, point.xz());
        if let Some(node) = grid.ground_in(body, cell, point.y) {
            return Some(Self {
                node,
                offset: offset.clamp(Vec2::splat(-0.5), Vec2::splat(0.5)),
            });
        }
        let [x, z] = [
            if offset.x < 0.0 { 4 } else { 0 },
            if offset.y < 0.0 { 6 } else { 2 },
        ]
        .map(|it| OFFSETS[it]);
        let ways = if offset.x.abs() >= offset.y.abs() {
            [x, z, x + z]
        } else {
            [z, x, x + z]
        };
        ways.into_iter().find_map(|way| {
            let (node, offset) = (
                grid.ground_in(body, cell + way, point.y)?,
                offset - way.as_vec2(),
            );
            let inside = offset.clamp(Vec2::splat(-INSIDE), Vec2::splat(INSIDE));
            (offset.distance(inside) < 0.25).then_some(Self {
                node,
                offset: inside,
            })
        })
    }

    #[inline]
    pub fn point<G: Ground<Node = N>>(&self, grid: &G, body: &Body<'_>) -> Vec3 {
        let layout = grid.layout(body);
        let at = layout.center(G::cell(self.node, body)) + self.offset * layout.cell_size;
        Vec3::new(at.x, grid.height(body, self.node, self.offset), at.y)
    }

    /// Whether the body fits.
    pub fn is_clear<G: Ground<Node = N>>(&self, grid: &G, body: &Body<'_>) -> bool {
        let (mut is_clear, gap) = (
            !grid.is_covered(body, self.node, self.offset),
            body.least_gap(),
        );
        grid.walls(body, self.node, gap + HALF_DIAGONAL, |wall| {
            is_clear &= wall.distance(self.offset) >= gap
        });
        is_clear
    }
}

/// Moves `spot` by `way` cells, or as far as it stays `gap` cells from every wall. `visit` sees each
/// node that it passes through, with the point nearest to its centre, and can refuse it.
#[inline]
pub(crate) fn trace<G: Ground>(
    grid: &G,
    body: &Body<'_>,
    gap: f32,
    spot: &mut Spot<G::Node>,
    way: Vec2,
    mut visit: impl FnMut(Spot<G::Node>) -> bool,
) -> Option<Contact> {
    let forward = Vec2::select(way.cmplt(Vec2::ZERO), Vec2::NEG_ONE, Vec2::ONE);
    let (inverse, directions) = (
        way.recip(),
        [
            if way.x < 0.0 { 4 } else { 0 },
            if way.y < 0.0 { 6 } else { 2 },
        ],
    );
    // The start, from the centre of the present cell. It changes by whole cells, which adds no error.
    let (first, mut passed, mut entered) = (spot.offset, Vec2::ZERO, 0.0);
    // The cell before this one, where it could have stopped there, and the direction out of it.
    let mut last = None::<(Spot<G::Node>, f32, usize)>;
    loop {
        let start = first - passed;
        let exits_at = |side: f32| {
            Vec2::select(
                way.cmpeq(Vec2::ZERO),
                Vec2::INFINITY,
                (forward * side - start) * inverse,
            )
        };
        let (mut exits, inner) = (exits_at(0.5), exits_at(INSIDE));
        // On the very border, its point could round into a cell where it cannot be.
        let (reach, mut beyond) = (exits.min_element().clamp(entered, 1.0), [None; 2]);
        for axis in 0..2 {
            if inner[axis] <= reach {
                beyond[axis] = grid.across(body, spot.node, directions[axis]);
                exits[axis] = if beyond[axis].is_some() {
                    exits[axis]
                } else {
                    inner[axis]
                };
            }
        }
        let axis = usize::from(exits.y < exits.x);
        let left = exits[axis].clamp(entered, 1.0);

        let (here, mut contact) = (start + way * entered, None::<Contact>);
        if left > entered {
            let piece = way * (left - entered);
            let farthest = here.abs().max((here + piece).abs()).length();
            let mut nearest = f32::MAX;
            grid.walls(body, spot.node, gap + farthest, |wall| {
                nearest = if wall.distance(here) < nearest {
                    wall.distance(here)
                } else {
                    nearest
                };
                if let Some((share, normal)) = wall
                    .first_contact(gap, here, piece)
                    .filter(|found| found.0 <= 1.0)
                {
                    let share = entered + (left - entered) * share;
                    if contact.is_none_or(|first| share < first.share) {
                        contact = Some(Contact {
                            share,
                            normal,
                            border: None,
                        });
                    }
                }
            });
            // Beside stairs and ramps, what is a step from one floor can be a wall from the next.
            if let Some((before, share, direction)) = last.filter(|_| nearest < gap - OVERLAP / 2.0)
            {
                let (step, mut was_as_near) = (OFFSETS[direction].as_vec2(), false);
                grid.walls(body, before.node, gap + HALF_DIAGONAL, |wall| {
                    was_as_near |= wall.distance(here + step) < nearest + OVERLAP / 4.0
                });
                if !was_as_near {
                    *spot = before;
                    return Some(Contact {
                        share,
                        normal: -step,
                        border: Some(direction),
                    });
                }
            }
            let nearest = (-start.dot(way) / way.length_squared()).clamp(entered, left);
            if contact.is_none()
                && !visit(Spot {
                    node: spot.node,
                    offset: start + way * nearest,
                })
            {
                contact = Some(Contact {
                    share: entered,
                    normal: -way.normalize_or_zero(),
                    border: None,
                });
            }
        }
        if contact.is_none() && left < 1.0 {
            let (direction, step) = (directions[axis], OFFSETS[directions[axis]].as_vec2());
            if let Some(next) = beyond[axis] {
                let share = inner[axis].clamp(entered, left);
                last = Some((
                    Spot {
                        node: spot.node,
                        offset: start + way * share,
                    },
                    share,
                    direction,
                ));
                (spot.node, passed, entered) = (next, passed + step, left);
                continue;
            }
            contact = Some(Contact {
                share: left,
                normal: -step,
                border: Some(direction),
            });
        }
        let end = start + way * contact.map_or(1.0, |contact| contact.share);
        spot.offset = end.clamp(Vec2::splat(-0.5), Vec2::splat(0.5));
        // It may have come along such a border from a cell that has none.
        for (axis, direction) in [
            (0, if end.x < 0.0 { 4 } else { 0 }),
            (1, if end.y < 0.0 { 6 } else { 2 }),
        ] {
            if end[axis].abs() > INSIDE + OVERLAP / 2.0
                && grid.across(body, spot.node, direction).is_none()
            {
                spot.offset[axis] =
                    end[axis].clamp(-INSIDE - OVERLAP / 2.0, INSIDE + OVERLAP / 2.0);
            }
        }
        return contact;
    }
}
