//! Which cells can reach a part of the screen.

use core::ops::RangeInclusive;

use glam::{IVec2, Vec2};

use super::projection::IsoProjection;
use crate::cell::{LandShape, TilePosition};
use crate::map::TileMap;

impl IsoProjection {
    /// The cells that show in the screen rectangle from `min` to `max`, back to front: by x + y,
    /// then by x.
    ///
    /// A cell counts if the box round its land, its cliff sides and its statics touches the
    /// rectangle, however high or low they are. If your sprites overhang that box, widen the
    /// rectangle by as much. The time depends on the rectangle and not on the map's size.
    pub fn visible_cells(
        &self,
        map: &TileMap,
        min: impl Into<Vec2>,
        max: impl Into<Vec2>,
    ) -> impl Iterator<Item = IVec2> {
        let (min, max) = (min.into(), max.into());
        let [a, b] = [min.y, max.y].map(|y| f64::from(self.downward(y)));
        let (upper, lower) = if a < b { (a, b) } else { (b, a) };
        let [half_width, half_height] = self.half_tile();
        let first_column = libm::ceil(f64::from(min.x) / half_width - 1.0) as i32;
        let last_column = libm::floor(f64::from(max.x) / half_width + 1.0) as i32;
        let last = map.size().as_ivec2() - 1;
        let columns =
            [first_column, last_column].map(|column| column.clamp(-last.y - 1, last.x + 1));
        let scale = f64::from(self.z_scale());

        let rows = min
            .cmple(max)
            .all()
            .then(|| self.rows(map, upper, lower, TilePosition::MAX_Z));
        let cells = rows.into_iter().flatten().flat_map(move |row| {
            let first_x = ((row + columns[0] + 1) >> 1).max(row - last.y).max(0);
            let last_x = ((row + columns[1]) >> 1).min(row).min(last.x);
            (first_x..=last_x).map(move |x| IVec2::new(x, row - x))
        });
        cells.filter(move |&cell| {
            // The stretched corners are also how far down a flat top's cliff sides go.
            let corners = map.corners_at(cell, LandShape::Stretched);
            let land = (corners.low().get(), corners.high().get());
            let statics = map.statics_at(cell).iter();
            let (low, high) = statics.fold(land, |(low, high), item| {
                (low.min(item.z().get()), high.max(item.crest()))
            });
            let centre = f64::from(cell.x + cell.y) * half_height;
            centre - half_height - f64::from(high) * scale <= lower
                && centre + half_height - f64::from(low) * scale >= upper
        })
    }

    /// The values of x + y on the map at which something no higher than `max_z` can be drawn
    /// between two downward screen Ys.
    pub(super) fn rows(
        &self,
        map: &TileMap,
        upper: f64,
        lower: f64,
        max_z: i16,
    ) -> RangeInclusive<i32> {
        let row =
            |y: f64, z: i16| (y + f64::from(z) * f64::from(self.z_scale())) / self.half_tile()[1];
        let first = libm::floor(row(upper, TilePosition::MIN_Z) - 1.0) as i32;
        let last = libm::ceil(row(lower, max_z) + 1.0) as i32;
        first.max(0)..=last.min(map.size().element_sum() as i32 - 2)
    }
}
