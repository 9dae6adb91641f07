//! Between cells and pixels.

use glam::{IVec2, UVec2, Vec2};

use crate::cell::LandShape;
use crate::error::{TileMapError, check_range};
use crate::map::TileMap;

/// The pixels by which one Z lifts a point, unless a projection says otherwise.
pub const Z_SCALE: f32 = 4.0;

/// The way in which screen Y grows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum ScreenY {
    /// As in images, Ultima Online and Tiled.
    #[default]
    Down,
    /// As in Bevy's world space. The picture is the same, and every Y is negated.
    Up,
}

/// An isometric view of a map. The centre of cell `[0, 0]` at height 0 is pixel `(0, 0)`; +x runs
/// down and to the right, and +y down and to the left. Add your camera's offset yourself.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct IsoProjection {
    tile_size: UVec2,
    z_scale: f32,
    screen_y: ScreenY,
    land_shape: LandShape,
}

impl IsoProjection {
    /// Ultima Online's view: diamonds of 44 x 44 pixels, [`Z_SCALE`] pixels per Z, and Y down.
    ///
    /// Its land is flat-topped, like that of any new projection; see [`Self::with_land_shape`].
    pub const UO: Self = Self {
        tile_size: UVec2::splat(44),
        z_scale: Z_SCALE,
        screen_y: ScreenY::Down,
        land_shape: LandShape::FlatTopped,
    };

    /// The most pixels across a tile, down a tile, or for one Z.
    const MAX_PIXELS: u32 = 4096;

    /// [`Self::UO`] with diamonds of another width and height, in pixels. Odd sizes work.
    ///
    /// # Errors
    /// If a side is not 1 to 4,096.
    pub fn new(tile_size: impl Into<UVec2>) -> Result<Self, TileMapError> {
        let tile_size = tile_size.into();
        check_range("tile width", tile_size.x, 1, Self::MAX_PIXELS)?;
        check_range("tile height", tile_size.y, 1, Self::MAX_PIXELS)?;
        Ok(Self {
            tile_size,
            ..Self::UO
        })
    }

    /// Sets the pixels per Z.
    ///
    /// # Errors
    /// If `z_scale` is not 0 to 4,096.
    pub fn with_z_scale(self, z_scale: f32) -> Result<Self, TileMapError> {
        let max = Self::MAX_PIXELS as f32;
        if (0.0..=max).contains(&z_scale) {
            Ok(Self { z_scale, ..self })
        } else {
            Err(TileMapError::ZScale {
                value: z_scale,
                max,
            })
        }
    }

    /// Sets the way in which screen Y grows.
    #[must_use]
    pub const fn with_screen_y(self, screen_y: ScreenY) -> Self {
        Self { screen_y, ..self }
    }

    /// Sets how land is drawn, which picking, corners and depth then follow.
    #[must_use]
    pub const fn with_land_shape(self, land_shape: LandShape) -> Self {
        Self { land_shape, ..self }
    }

    /// The width and height of a level diamond, in pixels.
    pub const fn tile_size(&self) -> UVec2 {
        self.tile_size
    }

    /// The pixels per Z.
    pub const fn z_scale(&self) -> f32 {
        self.z_scale
    }

    /// The way in which screen Y grows.
    pub const fn screen_y(&self) -> ScreenY {
        self.screen_y
    }

    /// How land is drawn.
    pub const fn land_shape(&self) -> LandShape {
        self.land_shape
    }

    /// The pixel of a position at height 0. Whole numbers are the centres of cells.
    #[inline]
    pub fn to_screen_flat(&self, position: impl Into<Vec2>) -> Vec2 {
        self.to_screen(position, 0.0)
    }

    /// The pixel of [`Self::to_screen_flat`], lifted up the screen by `z` times the scale.
    #[inline]
    pub fn to_screen(&self, position: impl Into<Vec2>, z: f32) -> Vec2 {
        let (position, half) = (position.into(), self.tile_size.as_vec2() * 0.5);
        // Adding 0 turns a lift of -0 into +0, and subtracting that changes no bit.
        let down = (position.x + position.y) * half.y - (z * self.z_scale + 0.0);
        Vec2::new((position.x - position.y) * half.x, self.downward(down))
    }

    /// The inverse of [`Self::to_screen`]: the position at height `z` that is drawn at `pixel`.
    pub fn to_position(&self, pixel: impl Into<Vec2>, z: f32) -> Vec2 {
        let ray = self.ray(pixel.into());
        Vec2::from(
            ray.at(z.into())
                .map(|scaled| (scaled / ray.cell - 0.5) as f32),
        )
    }

    /// The cell under `pixel` on a level plane at height `z`, whether or not any map holds it.
    ///
    /// A pixel on an edge belongs to the cell with the greater x or y. It is `None` for a NaN, and
    /// where the cell would not fit an `i32`.
    pub fn to_cell(&self, pixel: impl Into<Vec2>, z: f32) -> Option<IVec2> {
        let ray = self.ray(pixel.into());
        let [x, y] = ray.at(z.into()).map(|scaled| {
            let index = libm::floor(scaled / ray.cell);
            (f64::from(index as i32) == index).then_some(index as i32)
        });
        Some(IVec2::new(x?, y?))
    }

    /// The pixels of the corners of a cell's land, clockwise: top, right, bottom, left.
    pub fn corners(&self, map: &TileMap, cell: impl Into<IVec2>) -> [Vec2; 4] {
        let cell = cell.into();
        let z = map.corners_at(cell, self.land_shape);
        [
            (-0.5, -0.5, z.top),
            (0.5, -0.5, z.right),
            (0.5, 0.5, z.bottom),
            (-0.5, 0.5, z.left),
        ]
        .map(|(x, y, z)| self.to_screen(cell.as_vec2() + Vec2::new(x, y), z.into()))
    }

    /// Turns a screen Y into one that grows downwards, or back.
    #[inline]
    pub(super) fn downward(&self, y: f32) -> f32 {
        match self.screen_y {
            ScreenY::Down => y,
            ScreenY::Up => -y,
        }
    }

    /// Half of a tile's width and height.
    pub(super) fn half_tile(&self) -> [f64; 2] {
        self.tile_size.to_array().map(|side| f64::from(side) / 2.0)
    }

    pub(super) fn ray(&self, pixel: Vec2) -> ViewRay {
        let [width, height] = self.tile_size.to_array().map(f64::from);
        let cell = width * height;
        let across = f64::from(pixel.x) * height;
        let down = f64::from(self.downward(pixel.y)) * width + cell / 2.0;
        ViewRay {
            ground: [down + across, down - across],
            per_z: f64::from(self.z_scale) * width,
            cell,
        }
    }
}

/// The points that are drawn at one pixel. Its x and y are measured from the top corner of cell
/// `[0, 0]`, and left undivided so that whole pixels give exact answers.
pub(super) struct ViewRay {
    /// Its x and y at height 0.
    pub ground: [f64; 2],
    /// What one Z adds to both.
    pub per_z: f64,
    /// The length of one cell.
    pub cell: f64,
}

impl ViewRay {
    fn at(&self, z: f64) -> [f64; 2] {
        self.ground.map(|start| start + z * self.per_z)
    }
}
