//! Level ground with boxes on it, which can be turned and mirrored.

use glam::{Vec2, Vec3, Vec3Swizzles};
use underfoot_crowd::{AgentId, AgentState, AgentStatus, Crowd};
use underfoot_fixtures::nav::Block;
use underfoot_nav::{Floor, FloorGrid, FloorSource, Geometry, WalkGrid};

pub const TICK: f32 = 1.0 / 30.0;

#[derive(Clone)]
pub struct Stage {
    /// Where the scene's X and Z axes lie in the world.
    pub axes: [Vec2; 2],
    pub blocks: Vec<Block>,
}

/// A wall 3 m high.
pub fn wall(min: [f32; 2], max: [f32; 2]) -> Block {
    Block::new([min[0], -1.0, min[1]], [max[0], 3.0, max[1]])
}

impl Stage {
    pub fn new(blocks: impl Into<Vec<Block>>) -> Self {
        Self {
            axes: [Vec2::X, Vec2::Y],
            blocks: blocks.into(),
        }
    }

    pub fn to_world(&self, point: Vec3) -> Vec3 {
        let level = self.axes[0] * point.x + self.axes[1] * point.z;
        Vec3::new(level.x, point.y, level.y)
    }

    pub fn to_scene(&self, point: Vec2) -> Vec2 {
        Vec2::new(point.dot(self.axes[0]), point.dot(self.axes[1]))
    }

    /// The floors of a box of the scene, from `-half` to `half`, in cells of 0.25 m.
    pub fn bake(&self, half: [f32; 2], max_radius: f32) -> FloorGrid {
        let half = self.axes[0].abs() * half[0] + self.axes[1].abs() * half[1];
        FloorGrid::builder(-half, half)
            .cell_size(0.25)
            .max_radius(max_radius)
            .walled()
            .bake(self)
            .unwrap()
    }

    /// The distance from a point to the nearest box that stands in the way of feet there.
    pub fn clearance(&self, feet: Vec3) -> f32 {
        let at = self.to_scene(feet.xz());
        let in_the_way = self
            .blocks
            .iter()
            .filter(|it| it.max.y > feet.y + 0.5 && it.min.y < feet.y + 1.8);
        in_the_way
            .map(|it| at.distance(at.clamp(it.min.xz(), it.max.xz())))
            .min_by(f32::total_cmp)
            .unwrap_or(f32::INFINITY)
    }
}

impl FloorSource for Stage {
    fn floors(&self, x: f32, z: f32, mut visit: impl FnMut(Floor)) {
        visit(Floor::new(0.0).with_underside(f32::NEG_INFINITY));
        let at = self.to_scene(Vec2::new(x, z));
        for block in self
            .blocks
            .iter()
            .filter(|it| at.clamp(it.min.xz(), it.max.xz()) == at)
        {
            visit(
                Floor::new(block.max.y)
                    .with_underside(block.min.y)
                    .with_cost(block.cost)
                    .with_tags(block.tags),
            );
        }
    }

    fn geometry(&self, min: Vec2, max: Vec2, _: f32, visit: &mut dyn FnMut(Geometry<'_>)) {
        let is_mirrored = self.axes[0].perp_dot(self.axes[1]) < 0.0;
        let (middle, reach) = (self.to_scene((min + max) / 2.0), min.distance(max) / 2.0);
        for block in self
            .blocks
            .iter()
            .filter(|it| middle.distance(middle.clamp(it.min.xz(), it.max.xz())) <= reach)
        {
            let corner = |bits: usize| {
                self.to_world(Vec3::from_array(
                    [0, 1, 2].map(|axis| [block.min, block.max][bits >> axis & 1][axis]),
                ))
            };
            let faces = [
                [0, 4, 6, 2],
                [1, 3, 7, 5],
                [0, 1, 5, 4],
                [2, 6, 7, 3],
                [0, 2, 3, 1],
                [4, 5, 7, 6],
            ];
            let triangles = faces.map(|[a, b, c, d]| {
                if is_mirrored {
                    [[a, c, b], [a, d, c]]
                } else {
                    [[a, b, c], [a, c, d]]
                }
            });
            visit(Geometry::Solid(
                triangles
                    .map(|pair| pair.map(|it| it.map(corner)))
                    .as_flattened(),
            ));
        }
    }
}

pub fn state(crowd: &Crowd, id: AgentId) -> AgentState {
    crowd.agent(id).expect("the agent exists")
}

pub fn all_are(crowd: &Crowd, ids: &[AgentId], status: AgentStatus) -> bool {
    ids.iter().all(|&id| state(crowd, id).status == status)
}

/// Steps at 30 Hz until `is_done`, and returns the seconds that it took.
#[track_caller]
pub fn run_until<G: WalkGrid + Sync>(
    crowd: &mut Crowd,
    grid: &G,
    limit: f32,
    mut is_done: impl FnMut(&Crowd) -> bool,
) -> f32 {
    for tick in 1..=(limit / TICK) as u32 {
        crowd.step(grid, TICK).unwrap();
        if is_done(crowd) {
            return tick as f32 * TICK;
        }
    }
    panic!(
        "not done in {limit} s: {:#?}",
        crowd.agents().take(4).collect::<Vec<_>>()
    );
}

pub fn run<G: WalkGrid + Sync>(crowd: &mut Crowd, grid: &G, seconds: f32) {
    (0..(seconds / TICK) as u32).for_each(|_| crowd.step(grid, TICK).unwrap());
}
