//! Sentries: a cone finds who might be seen, and a ray tells who is.

use underfoot::glam::{Vec2, Vec3, Vec3Swizzles};
use underfoot::prelude::*;
use underfoot::spatial::{Cone, Filter};

use super::agent::Agent;
use super::world::World;
use crate::demo::stage::Part;

const EYE_HEIGHT: f32 = 2.2;
const CHEST_HEIGHT: f32 = 1.2;
const RANGE: f32 = 21.0;
/// The width of the view, and how far it swings each way, in radians.
const APERTURE: f32 = 0.7;
const SWING: f32 = 0.45;

pub struct Sentry {
    pub feet: Vec3,
    pub view: Cone,
    /// The agents that it sees now.
    pub sighted: Vec<usize>,
    facing: Vec2,
}

impl Sentry {
    /// One on each tower that looks out over the approaches, or else one at `home`.
    pub fn post_all(world: &World, home: Vec3) -> Vec<Self> {
        let post = |feet: Vec3, facing: Vec2| Self {
            feet,
            view: Cone::new(feet.xz(), facing, RANGE, APERTURE),
            sighted: Vec::new(),
            facing,
        };
        let Some(works) = &world.works else {
            return vec![post(
                home,
                (world.terrain.max() / 2.0 - home.xz()).normalize_or(Vec2::X),
            )];
        };
        let towers = works
            .blocks
            .iter()
            .filter(|block| block.part == Part::Tower);
        let posts = towers.filter_map(|tower| {
            let (top, axis) = (tower.middle_of_top(), works.site.axis);
            let corner = (top - works.yard).xz();
            let facing = match (corner.dot(axis) > 0.0, axis.perp_dot(corner) > 0.0) {
                (false, false) => Vec2::new(-1.0, -0.5),
                (_, true) => Vec2::new(-0.6, 1.0),
                (true, false) => return None,
            };
            // It stands at the edge, or its own tower would hide the ground.
            let facing = axis.rotate(facing).normalize();
            Some(post(
                top + Vec3::new(facing.x, 0.0, facing.y) * works.site.scale,
                facing,
            ))
        });
        posts.collect()
    }

    /// Turns to where it looks at `seconds`, and notes whom it sees. `crowd` holds indices of `agents`.
    pub fn look(
        &mut self,
        seconds: f32,
        world: &World,
        crowd: &SpatialIndex<usize>,
        agents: &[Agent],
    ) {
        let (sin, cos) = libm::sincosf(SWING * libm::sinf(0.3 * seconds + 2.0 * self.facing.y));
        self.view = Cone::new(
            self.feet.xz(),
            self.facing.rotate(Vec2::new(cos, sin)),
            RANGE,
            APERTURE,
        );
        let in_view = crowd
            .overlap(self.view, Filter::any())
            .map(|hit| hit.entity);
        let chest = |agent: usize| agents[agent].position + Vec3::Y * CHEST_HEIGHT;
        self.sighted = in_view
            .filter(|&agent| self.obstacle_before(world, chest(agent)).is_none())
            .collect();
    }

    pub fn eye(&self) -> Vec3 {
        self.feet + Vec3::Y * EYE_HEIGHT
    }

    /// Where a hill, a wall, the deck or a trunk cuts the line from its eye to a point, if any does.
    pub fn obstacle_before(&self, world: &World, to: Vec3) -> Option<Vec3> {
        let way = to - self.eye();
        world
            .ground()
            .raycast(self.eye(), way, way.length())
            .map(|hit| hit.point)
    }
}
