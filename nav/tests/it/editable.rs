//! Spaces of several tiles, and random edits of every kind to them.

use std::fmt::Debug;

use underfoot_fixtures::Rng;
use underfoot_fixtures::nav::{Block, Blocks, GridModel};
use underfoot_nav::glam::{Vec2, Vec3Swizzles};
use underfoot_nav::*;

use crate::support::{WIDE, random_link, wide_scene};

/// A grid or floors over several tiles that can be edited at random.
pub trait Editable: FiniteSpace<Node: Debug> + Clone + Sync {
    type World: Clone;

    fn random(rng: &mut Rng) -> (Self, Self::World);
    fn edit(&mut self, world: &mut Self::World, rng: &mut Rng);
}

impl Editable for NavGrid {
    type World = (Vec<ObstacleId>, Vec<LinkId>);

    fn random(rng: &mut Rng) -> (Self, Self::World) {
        let (mut grid, mut world) = (GridModel::large(rng).build(), Default::default());
        (0..rng.below(8)).for_each(|_| grid.edit(&mut world, rng));
        (grid, world)
    }

    fn edit(&mut self, (obstacles, links): &mut Self::World, rng: &mut Rng) {
        let cell = [self.size().x, self.size().y].map(|side| if rng.chance(0.5) { rng.below(side) } else { (31 + rng.below(2)).min(side - 1) } as i32);
        let (at, way) = (
            self.position(cell).xz(),
            Vec2::new(rng.float(-40.0..40.0), rng.float(-40.0..40.0)),
        );
        match rng.below(8) {
            0 => self.set_cost(cell, rng.pick(&[1.0, 9.0])).unwrap(),
            1 => self.set_tags(cell, rng.below(3)).unwrap(),
            2 => obstacles.push(self.stamp(Obstacle::capsule(at, at + way, 0.3)).unwrap()),
            3 => drop(obstacles.pop().map(|id| self.lift(id).unwrap())),
            4 | 5 => links.extend(random_link(self, rng).map(|link| self.add_link(link).unwrap())),
            6 => drop(links.pop().map(|id| self.remove_link(id).unwrap())),
            _ => self.set_open(cell, !self.is_open(cell)).unwrap(),
        }
    }
}

impl Editable for FloorGrid {
    type World = (Blocks, Vec<ObstacleId>, Vec<LinkId>);

    fn random(rng: &mut Rng) -> (Self, Self::World) {
        let (plan, blocks) = wide_scene(rng);
        let (mut floors, mut world) = (
            plan.bake(&blocks).unwrap(),
            (blocks, Vec::new(), Vec::new()),
        );
        (0..rng.below(6)).for_each(|_| floors.edit(&mut world, rng));
        (floors, world)
    }

    fn edit(&mut self, (world, obstacles, links): &mut Self::World, rng: &mut Rng) {
        let (block, tile) = (Block::random(rng, WIDE), [rng.int(0..3), rng.int(0..2)]);
        match rng.below(9) {
            0 => obstacles.push(
                self.stamp(
                    Obstacle::capsule(block.min.xz(), block.max.xz(), 0.3)
                        .with_heights(block.min.y, block.max.y),
                )
                .unwrap(),
            ),
            1 => drop(obstacles.pop().map(|id| self.lift(id).unwrap())),
            2 | 3 => links.extend(random_link(self, rng).map(|link| self.add_link(link).unwrap())),
            4 => drop(links.pop().map(|id| self.remove_link(id).unwrap())),
            5 if self.is_tile_loaded(tile) => self.unload_tile(tile).unwrap(),
            5 => self.load_tile(world, tile).unwrap(),
            _ => {
                let gone = rng.chance(0.5).then(|| world.blocks.pop()).flatten();
                world.blocks.extend(gone.is_none().then_some(block));
                self.rebake(
                    world,
                    gone.unwrap_or(block).min.xz(),
                    gone.unwrap_or(block).max.xz(),
                )
                .unwrap();
            }
        }
    }
}
