//! Finding the cell under a pixel.

use glam::{IVec2, Vec2};

use super::projection::{IsoProjection, ViewRay};
use crate::cell::{LandShape, TerrainZ};
use crate::map::TileMap;

impl IsoProjection {
    /// The front-most cell whose land is drawn at `pixel`, allowing for height.
    ///
    /// The cliff side under a flat top belongs to that cell; at the edge of the map it goes down to
    /// height 0. A stretched cell is two triangles that meet from its left corner to its right.
    /// Void cells are picked like any other, and statics are not looked at.
    ///
    /// Height never moves a cell sideways, so only one zigzag of cells can be under a pixel, and
    /// only as much of it as the range of heights spans: about 90 cells for [`Self::UO`], on a map
    /// of any size.
    pub fn pick(&self, map: &TileMap, pixel: impl Into<Vec2>) -> Option<IVec2> {
        let pixel = pixel.into();
        let [x, y] = [pixel.x, self.downward(pixel.y)].map(f64::from);
        let column = libm::floor(x / self.half_tile()[0]);
        if !(column.abs() <= f64::from(TileMap::MAX_SIDE) && y.is_finite()) {
            return None;
        }
        let column = column as i32;
        let mut cells = self
            .rows(map, y, y, TerrainZ::MAX.get())
            .rev()
            .filter_map(|row| {
                // x - y is `column` or one more, whichever is as even as x + y.
                let x = (row + column + 1) >> 1;
                Some(IVec2::new(x, row - x)).filter(|&cell| map.contains(cell))
            });
        match self.land_shape() {
            LandShape::FlatTopped => {
                let ray = self.ray(pixel);
                cells.find(|&cell| hits_column(map, cell, &ray))
            }
            LandShape::Stretched => cells.find(|&cell| self.hits_quad(map, cell, [x, y])),
        }
    }

    /// A vertical line meets the two triangles between the outline's upper edge, the fold and its
    /// lower edge, in whatever order a steep cell puts those three.
    #[inline]
    fn hits_quad(&self, map: &TileMap, cell: IVec2, [x, y]: [f64; 2]) -> bool {
        let [half_width, half_height] = self.half_tile();
        let corners = map.corners_at(cell, LandShape::Stretched);
        let screen_y = |rows: i32, z: TerrainZ| {
            f64::from(cell.x + cell.y + rows) * half_height
                - f64::from(z.get()) * f64::from(self.z_scale())
        };
        let (left, right) = (screen_y(0, corners.left), screen_y(0, corners.right));
        let offset = x - f64::from(cell.x - cell.y) * half_width;
        let side = if offset < 0.0 { left } else { right };
        // All are multiplied by the half width, so that neighbours agree exactly on a shared edge.
        let edge = |tip: f64| tip * (half_width - offset.abs()) + side * offset.abs();
        let crossings = [
            edge(screen_y(-1, corners.top)),
            edge((left + right) / 2.0),
            edge(screen_y(1, corners.bottom)),
        ];
        let y = y * half_width;
        crossings.iter().any(|&crossing| crossing <= y)
            && crossings.iter().any(|&crossing| crossing >= y)
    }
}

/// Whether the ray, on its way down and back, meets the top of `cell` or one of its cliff sides.
#[inline]
fn hits_column(map: &TileMap, cell: IVec2, ray: &ViewRay) -> bool {
    // Heights, in the ray's units, at which it is over the cell's back edges.
    let back_x = f64::from(cell.x) * ray.cell - ray.ground[0];
    let back_y = f64::from(cell.y) * ray.cell - ray.ground[1];
    let (leaves, enters) = if back_x < back_y {
        (back_y, back_x + ray.cell)
    } else {
        (back_x, back_y + ray.cell)
    };
    let height = |cell: IVec2| f64::from(map.ground_z_at(cell).get()) * ray.per_z;
    let in_front = cell + IVec2::new((back_x <= back_y).into(), (back_y <= back_x).into());
    let top = height(cell);
    top >= leaves && leaves < enters && (top < enters || height(in_front) < enters)
}
