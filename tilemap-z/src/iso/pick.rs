//! Finding what is under a pixel.

use glam::{IVec2, Vec2};

use super::projection::{IsoProjection, ViewRay};
use crate::cell::{LandFlags, LandShape, Static, TerrainZ, TilePosition};
use crate::map::TileMap;

/// The land or the static that is drawn at a pixel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Picked {
    /// Its cell, and the height at which one would stand on it.
    pub position: TilePosition,
    /// The static, or `None` for land.
    pub item: Option<Static>,
}

impl IsoProjection {
    /// The front-most cell whose land is drawn at `pixel`, allowing for height.
    ///
    /// The cliff side under a flat top belongs to that cell; at the edge of the map it goes down to
    /// height 0. A stretched cell is two triangles that meet from its left corner to its right.
    /// Void cells are picked like any other, and statics are not looked at; [`Self::pick_below`]
    /// finds them.
    ///
    /// Height never moves a cell sideways, so only one zigzag of cells can be under a pixel, and
    /// only as much of it as the range of heights spans: about 90 cells for [`Self::UO`], on a map
    /// of any size.
    pub fn pick(&self, map: &TileMap, pixel: impl Into<Vec2>) -> Option<IVec2> {
        let pixel = pixel.into();
        let mut cells = self.cells_under(map, pixel, TerrainZ::MAX.get())?;
        match self.land_shape() {
            LandShape::FlatTopped => {
                let ray = self.ray(pixel);
                cells.find(|&cell| hits_column(map, cell, &ray))
            }
            LandShape::Stretched => cells.find(|&cell| self.hits_quad(map, cell, pixel)),
        }
    }

    /// The front-most land or static that is drawn at `pixel`, such as an upper floor.
    ///
    /// Statics whose base, and land whose height, is at or above `cut_off` are hidden, as a roof is
    /// from a player indoors. Pass `i16::MAX` to hide nothing. Void land is not drawn.
    ///
    /// A static is taken to be a box on its cell, from its base up its full height. Within a cell
    /// what reaches highest is in front; on a tie, a static before land and a later before an earlier.
    ///
    /// ```
    /// use underfoot_tilemap_z::{IsoProjection, Static, StaticFlags, TerrainZ, TileMap, TilePosition};
    ///
    /// let mut map = TileMap::new([16, 16])?;
    /// map.add_static([8, 8], Static::new(1, TerrainZ::new(22)?, 0, StaticFlags::SURFACE))?;
    /// let pixel = IsoProjection::UO.to_screen([8.0, 8.0], 22.0);
    /// let place = |cut_off| IsoProjection::UO.pick_below(&map, pixel, cut_off).map(|it| it.position);
    /// assert_eq!(place(i16::MAX), Some(TilePosition::new([8, 8], 22)));
    /// assert_eq!(place(16), Some(TilePosition::new([6, 6], 0)));
    /// # Ok::<(), underfoot_tilemap_z::TileMapError>(())
    /// ```
    pub fn pick_below(
        &self,
        map: &TileMap,
        pixel: impl Into<Vec2>,
        cut_off: i16,
    ) -> Option<Picked> {
        let pixel = pixel.into();
        let ray = self.ray(pixel);
        self.cells_under(map, pixel, TilePosition::MAX_Z)?
            .find_map(|cell| {
                let land_z = map.corners_at(cell, self.land_shape()).stand().get();
                let hits_land = land_z < cut_off
                    && !map.cells().word(cell).flags().contains(LandFlags::VOID)
                    && match self.land_shape() {
                        LandShape::FlatTopped => hits_column(map, cell, &ray),
                        LandShape::Stretched => self.hits_quad(map, cell, pixel),
                    };
                let over = Passage::over(cell, &ray);
                let statics = map.statics_at(cell).iter().filter(|item| {
                    let [base, crest] =
                        [item.z().get(), item.crest()].map(|z| f64::from(z) * ray.per_z);
                    item.z().get() < cut_off && over.meets(base, crest)
                });
                let front = statics.max_by_key(|item| item.crest());
                let item = front
                    .filter(|item| !hits_land || item.crest() >= land_z)
                    .copied();
                let z = item
                    .map(|item| item.top())
                    .or(hits_land.then_some(land_z))?;
                Some(Picked {
                    position: TilePosition::new(cell, z),
                    item,
                })
            })
    }

    /// The cells in which something no higher than `max_z` can be drawn at `pixel`, front to back.
    #[inline]
    fn cells_under(
        &self,
        map: &TileMap,
        pixel: Vec2,
        max_z: i16,
    ) -> Option<impl Iterator<Item = IVec2>> {
        let [x, y] = [pixel.x, self.downward(pixel.y)].map(f64::from);
        let column = libm::floor(x / self.half_tile()[0]);
        if !(column.abs() <= f64::from(TileMap::MAX_SIDE) && y.is_finite()) {
            return None;
        }
        let column = column as i32;
        Some(self.rows(map, y, y, max_z).rev().filter_map(move |row| {
            // x - y is `column` or one more, whichever is as even as x + y.
            let x = (row + column + 1) >> 1;
            Some(IVec2::new(x, row - x)).filter(|&cell| map.contains(cell))
        }))
    }

    /// A vertical line meets the two triangles between the outline's upper edge, the fold and its
    /// lower edge, in whatever order a steep cell puts those three.
    #[inline]
    fn hits_quad(&self, map: &TileMap, cell: IVec2, pixel: Vec2) -> bool {
        let [x, y] = [pixel.x, self.downward(pixel.y)].map(f64::from);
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

/// The part of a ray, on its way down and back, that is over one cell. Heights are in its units.
struct Passage {
    enters: f64,
    leaves: f64,
    /// The offset of the cell that it comes from.
    in_front: IVec2,
}

impl Passage {
    #[inline]
    fn over(cell: IVec2, ray: &ViewRay) -> Self {
        // The heights at which it is over the cell's back edges.
        let back_x = f64::from(cell.x) * ray.cell - ray.ground[0];
        let back_y = f64::from(cell.y) * ray.cell - ray.ground[1];
        let (leaves, enters) = if back_x < back_y {
            (back_y, back_x + ray.cell)
        } else {
            (back_x, back_y + ray.cell)
        };
        let in_front = IVec2::new((back_x <= back_y).into(), (back_y <= back_x).into());
        Self {
            enters,
            leaves,
            in_front,
        }
    }

    #[inline]
    fn meets(&self, base: f64, top: f64) -> bool {
        top >= self.leaves && self.leaves < self.enters && base < self.enters
    }
}

/// Whether the ray meets the top of `cell` or one of its cliff sides.
#[inline]
fn hits_column(map: &TileMap, cell: IVec2, ray: &ViewRay) -> bool {
    let over = Passage::over(cell, ray);
    let height = |cell: IVec2| f64::from(map.ground_z_at(cell).get()) * ray.per_z;
    let top = height(cell);
    over.meets(f64::NEG_INFINITY, top)
        && (top < over.enters || height(cell + over.in_front) < over.enters)
}
