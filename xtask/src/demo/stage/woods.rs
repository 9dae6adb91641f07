//! Trees, whose trunks are in the agents' way.

use underfoot::glam::{Vec2, Vec3, Vec3Swizzles};
use underfoot::ground::HeightField;
use underfoot_fixtures::{Rng, hills};

use super::grading::nearest;
use super::works::{SQUARE, Works};

/// Trunks are this many metres from each other and from the edge of the ground, so they close no way.
const ROOM: f32 = 2.6;

pub struct Tree {
    pub foot: Vec3,
    pub height: f32,
}

/// Plants clumps of trees, clear of the works and mostly behind them.
pub fn plant(field: &HeightField, works: Option<&Works>, seed: u64) -> Vec<Tree> {
    let (mut rng, mut trees) = (Rng::new(seed), Vec::<Tree>::new());
    let road = works.map(Works::road_line).unwrap_or_default();
    for _ in 0..(field.extent().element_product() / 9.0) as u32 {
        let at = Vec2::new(rng.unit(), rng.unit()) * field.extent();
        let is_clear = works.is_none_or(|works| {
            works.outside_yard(at) > 5.0
                && nearest(&road, at).1 > 7.0
                && nearest(&works.gully, at).1 > 9.0
                && (works.site.to_plan(at).y < -14.0
                    || works.site.to_plan(at).abs().max_element() > 46.0)
        });
        let has_room = SQUARE
            .iter()
            .map(|&corner| at + corner * ROOM)
            .all(|at| field.height_at(at.x, at.y).is_some())
            && trees.iter().all(|tree| tree.foot.xz().distance(at) > ROOM);
        let is_level = field
            .normal_at(at.x, at.y)
            .is_some_and(|normal| normal.y > 0.88);
        let is_wooded =
            is_level && hills(seed ^ 1, at.x / 24.0, at.y / 24.0) > rng.float(-0.1..0.6);
        if let Some(y) = field
            .height_at(at.x, at.y)
            .filter(|_| is_clear && has_room && is_wooded)
        {
            trees.push(Tree {
                foot: Vec3::new(at.x, y, at.y),
                height: rng.float(3.6..6.4),
            });
        }
    }
    trees
}
