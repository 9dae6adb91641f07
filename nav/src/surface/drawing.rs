//! A grid as triangles and lines, for an engine's debug drawing.

use glam::{Vec2, Vec3};

use super::walk::{Walk, WalkGrid};
use crate::step::LinkId;
use crate::tiles::direction::OFFSETS;

/// One thing to draw, in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum DebugShape<N> {
    /// Half of a cell on which the body can stand.
    #[non_exhaustive]
    Floor {
        /// Counter-clockwise from above.
        corners: [Vec3; 3],
        /// The cell's node.
        node: N,
    },
    /// A side of such a cell that the body cannot walk across.
    #[non_exhaustive]
    Edge {
        /// Its ends.
        ends: [Vec3; 2],
    },
    /// A drop that it can take.
    #[non_exhaustive]
    Drop {
        /// Where it starts and lands.
        ends: [Vec3; 2],
    },
    /// One direction of a link that it can take.
    #[non_exhaustive]
    Link {
        /// Where it starts and ends.
        ends: [Vec3; 2],
        /// Which it is.
        id: LinkId,
    },
}

impl<G: WalkGrid> Walk<'_, G> {
    /// Calls `visit` with the floors, edges, drops and links that start in the rectangle from `min` to
    /// `max`, as (x, z) in metres.
    pub fn draw(
        &self,
        min: impl Into<Vec2>,
        max: impl Into<Vec2>,
        mut visit: impl FnMut(DebugShape<G::Node>),
    ) {
        let (grid, body) = (self.grid, self.body());
        let layout = grid.layout(&body);
        let mut draw = |node: G::Node| {
            let cell = G::cell(node, &body);
            let corner = |direction: usize| {
                let offset = OFFSETS[direction % 8].as_vec2() / 2.0;
                let at = layout.center(cell) + offset * layout.cell_size;
                Vec3::new(at.x, grid.height(&body, node, offset), at.y)
            };
            [[5, 3, 1], [5, 1, 7]].into_iter().for_each(|it| {
                visit(DebugShape::Floor {
                    corners: it.map(corner),
                    node,
                })
            });
            let mut is_edge = [true; 4];
            grid.steps_for(node, &self.traveller, |step| {
                let (way, ends) = (
                    G::cell(step.to, &body) - cell,
                    [node, step.to].map(|node| grid.position(node)),
                );
                let side = (0..4).find(|side| OFFSETS[2 * side] == way.signum());
                match (step.link, side) {
                    (Some(id), _) => visit(DebugShape::Link { ends, id }),
                    (None, Some(side)) if grid.across(&body, node, 2 * side) == Some(step.to) => {
                        is_edge[side] = false
                    }
                    (None, Some(_)) => visit(DebugShape::Drop { ends }),
                    (None, None) => {}
                }
            });
            for side in (0..4).filter(|&side| is_edge[side]) {
                visit(DebugShape::Edge {
                    ends: [2 * side + 7, 2 * side + 1].map(corner),
                });
            }
        };
        for cell in layout.cells_in(min.into(), max.into()).cells() {
            grid.tiles().inspect(|tiles| {
                tiles.nodes_in_cell(cell, &mut |node| {
                    if grid.key(node).is_some() && grid.has_room_for(node, &self.traveller) {
                        draw(node);
                    }
                });
            });
        }
    }
}
