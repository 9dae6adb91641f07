//! What stands on the land: a road, a town, woods and a bridge.

use anyhow::Result;
use underfoot::glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use underfoot::ground::Solid;
use underfoot::prelude::*;
use underfoot_fixtures::{Rng, hills};

use super::land::Valley;
use crate::shapes::{lift, ring};

/// The metres from one house to the next, which leaves streets that a tank can drive.
const PLOT: Vec2 = Vec2::new(23.0, 21.0);
/// Half the width of the main street.
const HIGH_STREET: f32 = 11.0;
/// The metres between trees, at their densest.
const TREE_SPACING: f32 = 7.0;

/// All that was built or planted before the battle.
pub struct Works {
    /// The plan of the land, unless that is a user's.
    pub valley: Option<Valley>,
    /// The bridge over its ravine.
    pub bridge: Option<Bridge>,
    /// Where a sentry watches from.
    pub lookout: Vec3,
    pub(super) houses: Vec<House>,
    /// The foot of each.
    pub(super) trees: Vec<Vec3>,
}

/// A box under a roof whose ridge runs along X.
#[derive(Clone, Copy)]
pub(super) struct House {
    pub min: Vec3,
    /// At the eaves.
    pub max: Vec3,
}

/// A level deck along X.
#[derive(Clone, Copy)]
pub struct Bridge {
    /// The middle of its top.
    pub center: Vec3,
    /// Half its length and half its width.
    pub half: Vec2,
}

impl Works {
    pub(super) fn plan(land: &HeightField, valley: Option<Valley>, seed: u64) -> Self {
        let (extent, mut rng) = (land.extent(), Rng::new(seed));
        let town = valley.map_or(extent / 2.0, Valley::town);
        let radius = 14.0 + 0.1 * extent.min_element();
        let reach = (radius / PLOT).as_ivec2() + 1;
        let mut houses = Vec::new();
        for plot in lattice(-reach, reach) {
            let side = if plot.y < 0 { -1.0 } else { 1.0 };
            let offset =
                (plot.as_vec2() + Vec2::Y / 2.0) * PLOT + Vec2::Y * side * (HIGH_STREET - 5.0);
            let half = Vec2::new(rng.float(5.0..8.0), rng.float(3.5..5.5));
            if offset.length() < radius * rng.float(0.8..1.1) {
                houses.extend(House::on(land, town + offset, half, rng.float(3.5..8.0)));
            }
        }

        let trees = lattice(IVec2::ZERO, (extent / TREE_SPACING).as_ivec2()).filter_map(|cell| {
            let jitter = Vec2::new(rng.unit(), rng.unit()) * 0.6;
            let at = (cell.as_vec2() + jitter) * TREE_SPACING;
            let share = at / extent;
            // The army's way is along the middle, and stays fairly open.
            let across = if extent.y > extent.x {
                share.x
            } else {
                share.y
            };
            let wooded =
                hills(seed ^ 7, at.x / 70.0, at.y / 70.0) + 1.6 * (across - 0.5).abs() - 0.55;
            let is_clear = |it: Valley| {
                (at.x - it.river(at.y)).abs() > 30.0 && (at.y - it.road(at.x)).abs() > 14.0
            };
            let is_free = at.distance(town) > radius + 14.0 && valley.is_none_or(is_clear);
            let ground = land.highest(at.x, at.y).filter(|hit| hit.normal.y > 0.8)?;
            (is_free && rng.chance(4.0 * wooded + 0.01)).then(|| lift(at, ground.y))
        });
        Self {
            trees: trees.collect(),
            houses,
            valley,
            lookout: lift(town, land.height_at(town.x, town.y).unwrap_or(0.0) + 20.0),
            bridge: valley.map(|it| Bridge {
                center: Vec3::new(it.river(it.side / 2.0), 0.1, it.side / 2.0),
                half: Vec2::new(13.0, 3.5 + 0.0085 * it.side),
            }),
        }
    }

    /// What they are, in words.
    pub fn describe(&self) -> String {
        let (houses, trees) = (self.houses.len(), self.trees.len());
        let more = if self.valley.is_some() {
            "a pass, a bridge, two fords, "
        } else {
            ""
        };
        format!("{more}{houses} houses and {trees} trees")
    }

    /// Grass, with a paved road and a sandy river bed.
    pub(super) fn layout(&self) -> TerrainLayout {
        let layout = TerrainLayout::new("lawn");
        let Some(valley) = self.valley else {
            return layout;
        };
        // Short pieces are quick to look up.
        let pieces =
            (0..valley.side as u32 / 8).map(|piece| [0.0, 8.0].map(|it| piece as f32 * 8.0 + it));
        let strip = |[a, b]: [f32; 2], half: f32| [(a, -half), (b, -half), (b, half), (a, half)];
        let roads = pieces
            .clone()
            .filter(|[a, _]| (a + 4.0 - valley.river(valley.side / 2.0)).abs() > 12.0);
        let layout = roads.fold(layout, |layout, ends| {
            layout.with_polygon(
                strip(ends, 3.5).map(|(x, side)| [x, valley.road(x) + side]),
                "road",
            )
        });
        pieces.fold(layout, |layout, ends| {
            layout.with_polygon(
                strip(ends, 7.0).map(|(z, side)| [valley.river(z) + side, z]),
                "sand",
            )
        })
    }
}

impl House {
    /// None where the ground is broken or steep.
    fn on(land: &HeightField, center: Vec2, half: Vec2, height: f32) -> Option<Self> {
        let (min, max) = (center - half, center + half);
        for corner in ring(lift(min - 4.0, 0.0), lift(max + 4.0, 0.0), 0.0) {
            land.height_at(corner.x, corner.z)?;
        }
        let (low, high) = land.height_range(min, max)?.into_inner();
        (high - low < 3.0).then(|| Self {
            min: lift(min, low - 3.0),
            max: lift(max, high + height),
        })
    }

    /// The ends of the roof's ridge.
    pub fn ridge(&self) -> [Vec3; 2] {
        let half = (self.max.z - self.min.z) / 2.0;
        [self.min.x, self.max.x].map(|x| Vec3::new(x, self.max.y + 1.1 * half, self.min.z + half))
    }

    pub fn solid(&self) -> Result<Solid> {
        let walls = [self.min.y, self.max.y].map(|y| ring(self.min, self.max, y));
        Ok(Solid::hull(
            walls.into_iter().flatten().chain(self.ridge()),
        )?)
    }
}

impl Bridge {
    /// The corners of its deck and its two parapets.
    pub(super) fn boxes(&self) -> [[Vec3; 2]; 3] {
        let Vec2 { x, y: z } = self.half;
        let parapet = |z: f32| [Vec3::new(-x, 0.0, z - 0.25), Vec3::new(x, 1.1, z + 0.25)];
        let deck = [Vec3::new(-x, -1.0, -z), Vec3::new(x, 0.0, z)];
        [deck, parapet(-z), parapet(z)].map(|corners| corners.map(|it| self.center + it))
    }

    /// Whether a column is within `margin` metres of the deck.
    pub(super) fn covers(&self, at: Vec2, margin: f32) -> bool {
        (at - self.center.xz())
            .abs()
            .cmple(self.half + margin)
            .all()
    }
}

/// The points from `min` up to but not including `max`, row by row.
pub(super) fn lattice(min: IVec2, max: IVec2) -> impl Iterator<Item = IVec2> {
    (min.y..max.y).flat_map(move |y| (min.x..max.x).map(move |x| IVec2::new(x, y)))
}
