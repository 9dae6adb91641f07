//! The grid as each kind of agent walks it.

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use underfoot_nav::{CellGrid, NearestWall, Walk, WalkEnd, WalkGrid};

use crate::error::CrowdError;
use crate::kinds::{Kinds, MAX_KINDS};
use crate::math::{max, raised};

/// Floors this many metres apart in height are different storeys.
pub(crate) const STOREY: f32 = 1.5;
/// How far above or below its floor a new agent may be put, in metres, on level ground.
const STEP: f32 = 0.5;

/// The walking queries of one kind. It keeps the motion free of the grid's type.
pub(crate) trait Floors: Sync {
    fn cast(&self, from: Vec3, to: Vec2) -> Option<WalkEnd>;
    /// Every agent calls it on every step, and with these arguments nothing is copied in memory.
    fn slide(&self, from: &Vec3, x: f32, z: f32, end: &mut Option<Vec3>);
    fn slide_and_drop(&self, from: Vec3, to: Vec2) -> Option<Vec3>;
    fn nearest_wall(&self, point: Vec3, range: f32) -> Option<NearestWall>;
    /// The point on the ground, if the body fits there.
    fn stand(&self, point: Vec3) -> Option<Vec3>;

    /// The dearest ground on the straight walk between two points, if it ends on the right storey.
    fn cost_between(&self, from: Vec3, to: Vec3) -> Option<f32> {
        let end = self.cast(from, to.xz())?;
        (has_reached(&end, to.xz()) && (end.point.y - to.y).abs() < STOREY).then_some(end.cost)
    }
}

/// A walk to a point that just touches a wall is stopped a hair short of it.
pub(crate) fn has_reached(end: &WalkEnd, goal: Vec2) -> bool {
    end.normal.is_none() || end.point.xz().distance_squared(goal) < 1e-4
}

impl<G: WalkGrid + Sync> Floors for Walk<'_, G> {
    fn cast(&self, from: Vec3, to: Vec2) -> Option<WalkEnd> {
        Walk::cast(self, from, raised(to, 0.0))
    }

    fn slide(&self, from: &Vec3, x: f32, z: f32, end: &mut Option<Vec3>) {
        *end = self.slide_without_drops(*from, Vec3::new(x, 0.0, z));
    }

    fn slide_and_drop(&self, from: Vec3, to: Vec2) -> Option<Vec3> {
        Walk::slide(self, from, raised(to, 0.0))
    }

    fn nearest_wall(&self, point: Vec3, range: f32) -> Option<NearestWall> {
        Walk::nearest_wall(self, point, range)
    }

    fn stand(&self, point: Vec3) -> Option<Vec3> {
        self.height_at(point)
            .filter(|_| self.can_stand(point))
            .map(|y| point.with_y(y))
    }
}

/// One kind's view of a grid.
pub(crate) struct Ground<'a, G> {
    pub grid: &'a G,
    pub walk: Walk<'a, G>,
    pub traveller: underfoot_nav::Traveller,
    pub cells: CellGrid,
}

/// The view of each kind, by its number.
pub(crate) type Grounds<'a, G> = [Option<Ground<'a, G>>; MAX_KINDS];

pub(crate) fn grounds<'a, G: WalkGrid + Sync>(
    grid: &'a G,
    kinds: &Kinds,
) -> Result<Grounds<'a, G>, CrowdError> {
    let mut grounds = [const { None }; MAX_KINDS];
    for (ground, kind) in grounds.iter_mut().zip(&kinds.0) {
        *ground = Some(Ground::new(grid, kind.hierarchy.traveller())?);
    }
    Ok(grounds)
}

pub(crate) fn of_kind<'a, 'g, G>(grounds: &'a Grounds<'g, G>, kind: u8) -> &'a Ground<'g, G> {
    grounds[usize::from(kind)]
        .as_ref()
        .expect("every agent's kind exists")
}

/// A node with room for the body, and where its centre is there.
#[derive(Clone, Copy)]
pub(crate) struct Place<N> {
    pub node: N,
    pub point: Vec3,
}

impl<'a, G: WalkGrid + Sync> Ground<'a, G> {
    pub fn new(grid: &'a G, traveller: underfoot_nav::Traveller) -> Result<Self, CrowdError> {
        let cells = grid.tiles().ok_or(CrowdError::OtherGrid)?.cells();
        Ok(Self {
            grid,
            walk: Walk::new(grid, traveller)?,
            traveller,
            cells,
        })
    }

    pub fn cell_at(&self, point: Vec2) -> IVec2 {
        let cell = ((point - self.cells.origin()) / self.cells.cell_size()).as_ivec2();
        cell.clamp(IVec2::ZERO, self.cells.size().as_ivec2() - 1)
    }

    /// Where an agent that is put at `point` stands: there, or within a cell and a step.
    pub fn snap(&self, point: Vec3) -> Result<Vec3, CrowdError> {
        let size = self.cells.cell_size();
        let is_level = |found: &Vec3| (found.y - point.y).abs() <= STEP + size;
        let beside = || {
            let found = self.nearest(point, 2, STEP + size, &mut 0)?.point;
            // The centre of the next cell may be a cell and a half away.
            let is_near = (found - point).xz().abs().max_element() <= 1.5 * size;
            is_near.then(|| {
                self.walk
                    .slide_without_drops(found, point)
                    .and_then(|it| self.walk.stand(it))
                    .unwrap_or(found)
            })
        };
        self.walk
            .stand(point)
            .filter(is_level)
            .or_else(beside)
            .ok_or(CrowdError::NoFloor { point })
    }

    /// The node from which a route for an agent at `point` starts.
    pub fn start_node(&self, point: Vec3, work: &mut u64) -> Option<G::Node> {
        self.walk
            .node_at(point)
            .or_else(|| Some(self.nearest(point, 3, STOREY, work)?.node))
    }

    /// The place nearest to `point` as seen from above, within `rings` cells and `height` metres of it.
    /// Ties go to the nearer in height, then to the first in the order of the scan.
    pub fn nearest(
        &self,
        point: Vec3,
        rings: i32,
        height: f32,
        work: &mut u64,
    ) -> Option<Place<G::Node>> {
        let (tiles, middle) = (self.grid.tiles()?, self.cell_at(point.xz()));
        let (last, size) = (self.cells.size().as_ivec2() - 1, self.cells.cell_size());
        let (mut best, mut least) = (None, (f32::INFINITY, 0.0));
        for ring in 0..=rings {
            let inside = max(ring as f32 - 0.5, 0.0) * size;
            if inside * inside > least.0 {
                break;
            }
            for y in (middle.y - ring).max(0)..=(middle.y + ring).min(last.y) {
                let stride = if (y - middle.y).abs() == ring {
                    1
                } else {
                    2 * ring as usize
                };
                for x in (middle.x - ring..=middle.x + ring)
                    .step_by(stride)
                    .filter(|x| (0..=last.x).contains(x))
                {
                    *work += 1;
                    tiles.nodes_in_cell(IVec2::new(x, y), &mut |node| {
                        let at = self.grid.position(node);
                        let rank = (at.xz().distance_squared(point.xz()), (at.y - point.y).abs());
                        if rank < least
                            && rank.1 <= height
                            && let Some(place) = self.place(node)
                        {
                            (best, least) = (Some(place), rank);
                        }
                    });
                }
            }
        }
        best
    }

    fn place(&self, node: G::Node) -> Option<Place<G::Node>> {
        self.grid
            .key(node)
            .filter(|_| self.grid.has_room_for(node, &self.traveller))?;
        Some(Place {
            node,
            point: self.walk.point_at(node),
        })
    }
}
