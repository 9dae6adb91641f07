//! Draw order, as in the ClassicUO client.

use glam::IVec2;

use super::projection::IsoProjection;
use crate::cell::{Static, StaticFlags, TilePosition};
use crate::map::TileMap;

/// Where something comes in the draw order. Draw in rising order: greater is nearer.
///
/// Depth is x + y plus a hundredth of a priority, which is about the thing's height. So 100 Z weigh
/// as much as one row. Ties go by cell, then land comes before pieces of structures and those before
/// the rest, and last comes the caller's `order`. If that is unique within a cell, no two keys are
/// equal, and any sort gives the same picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct DepthKey {
    hundredths: i64,
    row: i64,
    x: i32,
    group: Group,
    order: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Group {
    Land,
    Structure,
    Other,
}

impl DepthKey {
    /// The land of `cell` as `projection` draws it. Its priority is 2 below its standing height.
    pub fn of_land(map: &TileMap, cell: impl Into<IVec2>, projection: &IsoProjection) -> Self {
        let cell = cell.into();
        let stand = map.corners_at(cell, projection.land_shape()).stand();
        Self::new(cell, i32::from(stand) - 2, Group::Land, 0)
    }

    /// A static, with its place among those of its cell as `order`. Its priority is its base: 1 less
    /// for a background, 1 more if it has height, and 1 more for a movable part of a structure.
    pub fn of_static(cell: impl Into<IVec2>, item: &Static, order: u32) -> Self {
        let has = |flags| item.flags().contains(flags);
        let priority = i32::from(item.z()) - i32::from(has(StaticFlags::BACKGROUND))
            + i32::from(item.height() > 0)
            + i32::from(has(StaticFlags::STRUCTURE | StaticFlags::MOVABLE));
        let group = if has(StaticFlags::STRUCTURE) {
            Group::Structure
        } else {
            Group::Other
        };
        Self::new(cell.into(), priority, group, order)
    }

    /// A body at rest. Its priority is 1 above its feet.
    pub fn of_actor(position: TilePosition, order: u32) -> Self {
        Self::new(
            position.cell(),
            i32::from(position.z()) + 1,
            Group::Other,
            order,
        )
    }

    /// A body in the middle of a step. If it moves towards +x or +y it takes the depth of the
    /// place that it is entering, whose land would otherwise cover its feet.
    pub fn of_moving_actor(from: TilePosition, to: TilePosition, order: u32) -> Self {
        Self::of_actor(
            if to.cell().cmpgt(from.cell()).any() {
                to
            } else {
                from
            },
            order,
        )
    }

    /// An effect, such as a spell. Its priority is 2 above its height.
    pub fn of_effect(position: TilePosition, order: u32) -> Self {
        Self::new(
            position.cell(),
            i32::from(position.z()) + 2,
            Group::Other,
            order,
        )
    }

    /// The depth for a depth buffer or a sprite's Z: x + y + (127 + priority) / 100.
    pub fn depth(self) -> f32 {
        (self.hundredths as f64 / 100.0) as f32
    }

    fn new(cell: IVec2, priority: i32, group: Group, order: u32) -> Self {
        let row = i64::from(cell.x) + i64::from(cell.y);
        Self {
            hundredths: 100 * row + 127 + i64::from(priority),
            row,
            x: cell.x,
            group,
            order,
        }
    }
}
