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
const APERTURE: f32 = 0.62;
const SWING: f32 = 0.75;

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
        let posts = towers.map(|tower| {
            let feet = tower.middle_of_top();
            post(
                feet,
                ((feet - works.yard).xz().normalize() - 0.8 * works.site.axis).normalize(),
            )
        });
        posts
            .filter(|sentry| {
                sentry
                    .facing
                    .dot(Vec2::new(1.0, -1.0).rotate(works.site.axis))
                    < 0.5
            })
            .collect()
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
        self.sighted = in_view
            .filter(|&agent| self.has_line_to(world, agents[agent].position))
            .collect();
    }

    pub fn eye(&self) -> Vec3 {
        self.feet + Vec3::Y * EYE_HEIGHT
    }

    /// Whether no hill, wall, deck or trunk hides someone who stands at `feet`.
    pub fn has_line_to(&self, world: &World, feet: Vec3) -> bool {
        let way = feet + Vec3::Y * CHEST_HEIGHT - self.eye();
        world
            .ground()
            .raycast(self.eye(), way, way.length())
            .is_none()
    }
}
