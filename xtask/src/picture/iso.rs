//! Tile maps in isometric view.

mod palette;

use underfoot::glam::{IVec2, UVec2, Vec2};
use underfoot::tilemap_z::{IsoProjection, LandFlags, LandShape, Static, TileMap, TilePosition};
use underfoot_fixtures::Rng;

use super::{Canvas, Color};
use palette::Solid;

/// The most cells drawn along a side. Of a larger map, every so many cells are.
const MOST_CELLS: u32 = 420;
/// The longest side of a map that is drawn flat-topped.
const MOST_TERRACES: u32 = 200;
/// Pictures are drawn this many times too large and shrunk, which smooths their edges.
const OVERSAMPLING: u32 = 2;
const MARGIN: f32 = 16.0;
/// How far the ground is drawn below its lowest cell, in Z.
const THICKNESS: f32 = 6.0;
/// Clockwise on the screen from the top.
const CORNERS: [IVec2; 4] = [IVec2::ZERO, IVec2::X, IVec2::ONE, IVec2::Y];

/// A map, fitted into a picture.
pub struct IsoView<'a> {
    map: &'a TileMap,
    projection: IsoProjection,
    /// One cell in this many is drawn, along each side.
    stride: i32,
    /// The lowest and highest land.
    relief: [f32; 2],
    scale: f32,
    offset: Vec2,
    size: UVec2,
}

impl<'a> IsoView<'a> {
    /// Fits everything that is not void into at most `max_size` pixels.
    pub fn new(map: &'a TileMap, shape: LandShape, max_size: impl Into<UVec2>) -> Self {
        let longest = map.size().max_element();
        // Terraces only a few pixels wide would shimmer.
        let shape = if longest > MOST_TERRACES {
            LandShape::Stretched
        } else {
            shape
        };
        // Heights are exaggerated on a large map, where they would not show.
        let z_scale = 4.0 * (longest as f32 / 200.0).clamp(1.0, 200.0);
        let projection = IsoProjection::new([64, 32]).and_then(|iso| iso.with_z_scale(z_scale));
        let mut view = Self {
            map,
            projection: projection
                .expect("the settings are valid")
                .with_land_shape(shape),
            stride: longest.div_ceil(MOST_CELLS) as i32,
            relief: [0.0; 2],
            scale: 1.0,
            offset: Vec2::ZERO,
            size: UVec2::ZERO,
        };
        let heights = || view.back_to_front().map(|cell| map.ground_z_at(cell));
        view.relief = [heights().min(), heights().max()].map(|z| z.unwrap_or_default().into());

        let shown = view
            .back_to_front()
            .filter(|&cell| view.has_land(cell) || !map.statics_at(cell).is_empty());
        let outline = shown.flat_map(|cell| {
            let tops = map
                .statics_at(cell)
                .iter()
                .flat_map(|item| [item.z().get(), item.top()])
                .map(f32::from);
            let levels = tops
                .chain(view.corner_heights(cell))
                .chain([view.bedrock()]);
            let view = &view;
            levels.flat_map(move |z| CORNERS.map(|corner| view.pixel(view.corner(cell, corner), z)))
        });
        let bounds = outline
            .map(|at| (at, at))
            .reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
        let (min, max) = bounds.unwrap_or((Vec2::ZERO, Vec2::new(256.0, 128.0)));
        view.scale = ((max_size.into().as_vec2() - 2.0 * MARGIN) / (max - min))
            .min_element()
            .clamp(0.0, 2.0);
        view.offset = MARGIN - min * view.scale;
        view.size = ((max - min) * view.scale + 2.0 * MARGIN).round().as_uvec2();
        view
    }

    /// Where a position at height `z` is in the picture. Whole numbers are the centres of cells.
    pub fn pixel(&self, position: Vec2, z: f32) -> Vec2 {
        self.projection.to_screen(position, z) * self.scale + self.offset
    }

    /// Where the feet of someone at `place` are in the picture.
    pub fn place(&self, place: TilePosition) -> Vec2 {
        self.pixel(place.cell().as_vec2(), place.z().into())
    }

    pub fn draw(&self) -> Canvas {
        let mut canvas = Canvas::new(self.size * OVERSAMPLING, Color::NIGHT);
        for cell in self.back_to_front() {
            if self.has_land(cell) {
                self.draw_land(&mut canvas, cell);
                if self.projection.land_shape() == LandShape::FlatTopped {
                    self.draw_brinks(&mut canvas, cell);
                }
            }
            let mut statics = self.map.statics_at(cell).to_vec();
            statics.sort_by_key(|item| (item.z(), item.top()));
            for item in &statics {
                self.draw_static(&mut canvas, cell, item);
            }
        }
        canvas.shrink(OVERSAMPLING)
    }

    fn draw_land(&self, canvas: &mut Canvas, cell: IVec2) {
        let Some(land) = self.map.land_at(cell) else {
            return;
        };
        let (heights, corners) = (
            self.corner_heights(cell),
            CORNERS.map(|corner| self.corner(cell, corner)),
        );
        let [top, right, bottom, left] = heights;
        let [lowest, highest] = self.relief;
        let color = palette::land(land, (top - lowest) / (highest - lowest + 24.0));

        for (toward, edge, light) in [(IVec2::X, [1, 2], 0.55), (IVec2::Y, [3, 2], 0.78)] {
            let next = cell + toward * self.stride;
            let foot = match self.projection.land_shape() {
                _ if !self.has_land(next) => self.bedrock(),
                LandShape::FlatTopped => self.map.ground_z_at(next).into(),
                _ => continue,
            };
            if foot < top || !self.has_land(next) {
                let [a, b] = edge.map(|corner| (corners[corner], heights[corner]));
                let side = color.mix(palette::EARTH, ((top - foot) / 6.0).clamp(0.2, 0.9));
                self.polygon(canvas, &[a, b, (b.0, foot), (a.0, foot)], side.shade(light));
            }
        }
        // The sun is towards -x.
        let slope = (right + bottom - top - left) / 2.0 + (top + right - left - bottom) / 6.0;
        let grain = Rng::new((cell.x as u64) << 32 | cell.y as u64).float(0.975..1.025);
        let light = (1.0 + 0.045 * slope).clamp(0.65, 1.25)
            * grain
            * self.sunlight(cell, (top + bottom) / 2.0);
        self.polygon(
            canvas,
            &[0, 1, 2, 3].map(|corner| (corners[corner], heights[corner])),
            color.shade(light),
        );
    }

    /// Outlines the far edges of a flat top where the land falls away, as no cliff shows there.
    fn draw_brinks(&self, canvas: &mut Canvas, cell: IVec2) {
        let z = self.map.ground_z_at(cell);
        let end = |corner| self.pixel(self.corner(cell, corner), z.into()) * OVERSAMPLING as f32;
        for (behind, corner) in [(cell - IVec2::X, IVec2::Y), (cell - IVec2::Y, IVec2::X)] {
            if self.has_land(behind) && self.map.ground_z_at(behind) < z {
                canvas.line(end(IVec2::ZERO), end(corner), 2.0, Color::NIGHT, 0.45);
            }
        }
    }

    fn draw_static(&self, canvas: &mut Canvas, cell: IVec2, item: &Static) {
        let (base, top) = (f32::from(item.z()), f32::from(item.top()));
        let centre = (self.corner(cell, IVec2::ZERO) + self.corner(cell, IVec2::ONE)) / 2.0;
        let square = |width: f32| {
            CORNERS.map(|corner| centre + (self.corner(cell, corner) - centre) * width)
        };
        let grain = Rng::new((cell.y as u64) << 32 | cell.x as u64).float(0.965..1.035);
        let (solid, color) = palette::item(item);
        let color = color.shade(grain);
        let block = |canvas: &mut Canvas, width, [base, top]: [f32; 2], color: Color| {
            let [back, right, front, left] = square(width);
            for (side, light) in [(right, 0.56), (left, 0.8)] {
                self.polygon(
                    canvas,
                    &[(side, base), (front, base), (front, top), (side, top)],
                    color.shade(light),
                );
            }
            self.polygon(
                canvas,
                &[back, right, front, left].map(|at| (at, top)),
                color.shade(self.sunlight(cell, top)),
            );
        };
        let pyramid = |canvas: &mut Canvas, width, [base, top]: [f32; 2]| {
            let [_, right, front, left] = square(width);
            for (side, light) in [(right, 0.66), (left, 1.0)] {
                self.polygon(
                    canvas,
                    &[(side, base), (front, base), (centre, top)],
                    color.shade(light),
                );
            }
        };
        let level = |share: f32| base + (top - base) * share;
        match solid {
            Solid::Block(width) => block(canvas, width, [base, top], color),
            Solid::Pyramid(width) => pyramid(canvas, width, [base, top]),
            Solid::Fir => {
                block(canvas, 0.18, [base - 1.0, level(0.3)], palette::EARTH);
                pyramid(canvas, 0.95, [level(0.25), level(0.8)]);
                pyramid(canvas, 0.68, [level(0.55), top]);
            }
        }
    }

    /// A convex shape from positions and their heights.
    fn polygon(&self, canvas: &mut Canvas, points: &[(Vec2, f32)], color: Color) {
        let pixel = |&(position, z): &(Vec2, f32)| self.pixel(position, z) * OVERSAMPLING as f32;
        for pair in points[1..].windows(2) {
            canvas.triangle([&points[0], &pair[0], &pair[1]].map(pixel), color);
        }
    }

    /// 1 in the sun, and less in the shadow of the cells towards -x.
    fn sunlight(&self, cell: IVec2, z: f32) -> f32 {
        let overhang = (1..=5).map(|distance| {
            let other = cell - IVec2::X * distance * self.stride;
            let tops = self.map.statics_at(other).iter().map(Static::top);
            let skyline = tops.fold(self.map.ground_z_at(other).get(), i16::max);
            if self.has_land(other) {
                i32::from(skyline) - z as i32 - 10 * (distance - 1) - 3
            } else {
                0
            }
        });
        1.0 - 0.24 * (overhang.max().unwrap_or(0) as f32 / 8.0).clamp(0.0, 1.0)
    }

    fn back_to_front(&self) -> impl Iterator<Item = IVec2> + use<> {
        let (stride, last) = (self.stride, (self.map.size().as_ivec2() - 1) / self.stride);
        (0..=last.x + last.y).flat_map(move |row| {
            ((row - last.y).max(0)..=row.min(last.x)).map(move |x| IVec2::new(x, row - x) * stride)
        })
    }

    fn has_land(&self, cell: IVec2) -> bool {
        self.map
            .land_at(cell)
            .is_some_and(|land| !land.flags().contains(LandFlags::VOID))
    }

    fn corner(&self, cell: IVec2, corner: IVec2) -> Vec2 {
        (cell + corner * self.stride).as_vec2() - 0.5
    }

    /// The map's last row and column are drawn level, not sloping to the 0 beyond them.
    fn corner_heights(&self, cell: IVec2) -> [f32; 4] {
        let spread = if self.projection.land_shape() == LandShape::Stretched {
            self.stride
        } else {
            0
        };
        let last = self.map.size().as_ivec2() - 1;
        CORNERS.map(|corner| {
            self.map
                .ground_z_at((cell + corner * spread).min(last))
                .into()
        })
    }

    fn bedrock(&self) -> f32 {
        self.relief[0] - THICKNESS
    }
}
