//! The source's triangles round some cells, sorted into those cells.

use alloc::vec::Vec;

use glam::{IVec2, UVec2, Vec2, Vec3, Vec3Swizzles};

use crate::floors::source::{FloorSource, Geometry};
use crate::floors::store::Store;
use crate::tiles::rect::Rect;

const END: u32 = u32::MAX;
/// Land with more than this rise per metre, about 70 degrees, is judged as a wall is.
const SHEER: f32 = 2.75;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    /// It faces up, and is gentle enough to stand on.
    Tread,
    /// Any other face of a mesh or a solid, and land that is sheer.
    Barrier,
    /// Land that is only too steep. The outline of the floors already keeps bodies off it.
    Bank,
}

#[derive(Clone, Copy)]
pub(super) struct Face {
    pub corners: [Vec3; 3],
    pub heights: [f32; 2],
    pub role: Role,
    pub origin: Origin,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Origin {
    Land,
    Solid,
    Mesh,
}

/// Gentle land is left out, so the cells of an open hillside hold nothing.
#[derive(Default)]
pub(super) struct Scenery {
    /// Whether some of the source can only be sampled.
    pub is_partial: bool,
    cells: Option<Rect>,
    faces: Vec<Face>,
    /// For each cell its first entry, and whether land has a hole there.
    heads: Vec<(u32, bool)>,
    /// A face, and the cell's next entry.
    entries: Vec<[u32; 2]>,
}

impl Face {
    /// Its height over (x, z), if it covers that.
    #[inline]
    pub fn height_at(&self, at: Vec2) -> Option<f32> {
        let [a, b, c] = self.corners.map(|corner| corner.xz() - at);
        let weights = Vec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b));
        let sum = weights.element_sum();
        let is_inside =
            (weights.min_element() >= 0.0 || weights.max_element() <= 0.0) && sum != 0.0;
        is_inside.then(|| weights.dot(Vec3::from(self.corners.map(|corner| corner.y))) / sum)
    }
}

impl Scenery {
    pub fn gather(&mut self, store: &Store, source: &impl FloorSource, cells: Rect) {
        (self.is_partial, self.cells) = (false, Some(cells));
        self.faces.clear();
        self.entries.clear();
        self.heads.clear();
        self.heads.resize(cells.area(), (END, false));
        // A face is listed in each cell that it touches, and in each whose centre it is a foot from.
        let (layout, foot) = (
            &store.layout,
            store.settings.walker.foot() / store.layout.cell_size,
        );
        let reach = if foot > 0.5 { foot + 0.01 } else { 0.51 };
        let pad = Vec2::splat((reach + 0.5) * layout.cell_size);
        let (min, max) = (
            layout.center(cells.min) - pad,
            layout.center(cells.max) + pad,
        );
        source.geometry(
            min,
            max,
            store.max_gradient,
            &mut |geometry| match geometry {
                Geometry::Land {
                    origin,
                    spacing,
                    first,
                    columns,
                    heights,
                } => {
                    let corner = |at: UVec2| origin + (first + at).as_vec2() * spacing;
                    self.add_land(store, heights, columns as usize, spacing, corner);
                }
                Geometry::Solid(faces) => faces
                    .iter()
                    .for_each(|&face| self.add(store, face, Origin::Solid, reach)),
                Geometry::Faces(faces) => faces
                    .iter()
                    .for_each(|&face| self.add(store, face, Origin::Mesh, reach)),
                Geometry::Unknown => self.is_partial = true,
            },
        );
    }

    /// The faces that may touch a cell. There are none outside those that were gathered.
    #[inline]
    pub fn faces(&self, cell: IVec2) -> impl Iterator<Item = &Face> + Clone {
        let entry = |index: u32| self.entries.get(index as usize);
        core::iter::successors(entry(self.head(cell).0), move |last| entry(last[1]))
            .map(|entry| &self.faces[entry[0] as usize])
    }

    /// Whether a cell is known to hold nothing but gentle land.
    #[inline]
    pub fn is_bare(&self, cell: IVec2) -> bool {
        !self.is_partial && self.head(cell) == (END, false)
    }

    #[inline]
    fn head(&self, cell: IVec2) -> (u32, bool) {
        self.cells
            .filter(|cells| cells.contains(cell))
            .map_or((END, true), |cells| self.heads[cells.place(cell)])
    }

    fn add_land(
        &mut self,
        store: &Store,
        heights: &[f32],
        columns: usize,
        spacing: Vec2,
        corner: impl Fn(UVec2) -> Vec2,
    ) {
        let (per_metre, limit) = (spacing.recip(), store.max_gradient * store.max_gradient);
        let rows = heights.chunks_exact(columns.max(1));
        for (row, (near, far)) in rows.clone().zip(rows.skip(1)).enumerate() {
            // Most rows are gentle all along, and this loop has no branch.
            let corners = near.iter().zip(&near[1..]).zip(far.iter().zip(&far[1..]));
            let is_gentle =
                |x: f32, z: f32| (Vec2::new(x, z) * per_metre).length_squared() <= limit;
            if corners.fold(true, |all, ((a, b), (c, d))| {
                all & is_gentle(b - a, d - b) & is_gentle(d - c, c - a)
            }) {
                continue;
            }
            for (column, (near, far)) in near.windows(2).zip(far.windows(2)).enumerate() {
                let slopes = [
                    Vec2::new(near[1] - near[0], far[1] - near[1]),
                    Vec2::new(far[1] - far[0], far[0] - near[0]),
                ];
                let is_gentle = slopes.map(|slope| (slope * per_metre).length_squared() <= limit);
                if is_gentle == [true; 2] {
                    continue;
                }
                let [min, max] =
                    [0, 1].map(|step| corner(UVec2::new(column as u32, row as u32) + step));
                let (start, end) = (
                    Vec3::new(min.x, near[0], min.y),
                    Vec3::new(max.x, far[1], max.y),
                );
                let halves = [
                    [start, end, Vec3::new(max.x, near[1], min.y)],
                    [start, Vec3::new(min.x, far[0], max.y), end],
                ];
                if !halves
                    .as_flattened()
                    .iter()
                    .all(|corner| corner.is_finite())
                {
                    let cells = self.cells.unwrap_or(Rect::EMPTY);
                    let hole = Rect::new(store.layout.cell_near(min), store.layout.cell_near(max));
                    hole.intersection(cells)
                        .cells()
                        .for_each(|cell| self.heads[cells.place(cell)].1 = true);
                    continue;
                }
                for (half, _) in halves.into_iter().zip(is_gentle).filter(|half| !half.1) {
                    self.add(store, half, Origin::Land, 0.51);
                }
            }
        }
    }

    fn add(&mut self, store: &Store, corners: [Vec3; 3], origin: Origin, reach: f32) {
        let ([a, b, c], cells) = (corners, self.cells.unwrap_or(Rect::EMPTY));
        let normal = (b - a).cross(c - a);
        if !normal.is_finite() {
            return;
        }
        let is_within = |gradient: f32| {
            normal.y > 0.0
                && normal.xz().length_squared() <= gradient * gradient * normal.y * normal.y
        };
        let role = match origin {
            Origin::Land if is_within(SHEER) => Role::Bank,
            Origin::Solid | Origin::Mesh if is_within(store.max_gradient) => Role::Tread,
            _ => Role::Barrier,
        };
        let (face, entries) = (self.faces.len() as u32, self.entries.len());
        let points = corners.map(|corner| store.layout.offset(IVec2::ZERO, corner.xz()));
        let [low, high] = [
            points[0].min(points[1]).min(points[2]),
            points[0].max(points[1]).max(points[2]),
        ];
        let span = |low: f32, high: f32, axis: usize| {
            (-whole(reach - low)).max(cells.min[axis])..=whole(high + reach).min(cells.max[axis])
        };
        for row in span(low.y, high.y, 1) {
            let [left, right] = if high.y - low.y < 2.0 {
                [low.x, high.x]
            } else {
                extent_in(points, [row as f32 - reach, row as f32 + reach])
            };
            for column in span(left, right, 0) {
                let head = &mut self.heads[cells.place(IVec2::new(column, row))].0;
                self.entries
                    .push([face, core::mem::replace(head, self.entries.len() as u32)]);
            }
        }
        if self.entries.len() > entries {
            let heights = [a.min(b).min(c).y, a.max(b).max(c).y];
            self.faces.push(Face {
                corners,
                heights,
                role,
                origin,
            });
        }
    }
}

/// The least and greatest X of a triangle between two values of Z.
fn extent_in(points: [Vec2; 3], [low, high]: [f32; 2]) -> [f32; 2] {
    let mut extent = [f32::MAX, f32::MIN];
    for side in 0..3 {
        let (from, to) = (points[side], points[(side + 1) % 3]);
        let (from, to) = if from.y <= to.y {
            (from, to)
        } else {
            (to, from)
        };
        if to.y >= low && from.y <= high {
            let x_at = |z: f32| from.x + (to.x - from.x) * ((z - from.y) / (to.y - from.y));
            for x in [
                if from.y < low { x_at(low) } else { from.x },
                if to.y > high { x_at(high) } else { to.x },
            ] {
                extent = [
                    if x < extent[0] { x } else { extent[0] },
                    if x > extent[1] { x } else { extent[1] },
                ];
            }
        }
    }
    extent
}

/// Rounds down.
#[inline]
fn whole(value: f32) -> i32 {
    let value = value.clamp(-1e6, 1e6);
    value as i32 - i32::from(value < value as i32 as f32)
}
