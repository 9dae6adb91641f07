//! The field as a body: everything between y = 0 and the parts of the surface above it.

use glam::{DMat3, DVec3, Mat3, UVec2, Vec3};

use super::grid::{Grid, rectangle};
use super::height_field::HeightField;
use super::pyramid::{Block, Search};
use crate::order::max;

/// Barycentric points and weights that integrate any cubic exactly over a triangle.
const QUADRATURE: [([f64; 3], f64); 4] = [
    ([1.0 / 3.0; 3], -27.0 / 48.0),
    ([0.6, 0.2, 0.2], 25.0 / 48.0),
    ([0.2, 0.6, 0.2], 25.0 / 48.0),
    ([0.2, 0.2, 0.6], 25.0 / 48.0),
];

/// The mass of a [`HeightField`]'s volume above y = 0, and how it is spread.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct MassProperties {
    /// In kilograms.
    pub mass: f32,
    /// In the world, in metres.
    pub center_of_mass: Vec3,
    /// The inertia tensor about the centre of mass, along the world's axes, in kg m².
    pub inertia: Mat3,
}

impl HeightField {
    /// The volume between y = 0 and the parts of the surface above it, in m³.
    pub fn volume(&self) -> f64 {
        self.roofs().fold(0.0, |sum, roof| {
            sum + ground_area(roof) * (roof[0].y + roof[1].y + roof[2].y) / 3.0
        })
    }

    /// The mass, centre of mass and inertia tensor of the [`volume`](Self::volume) at a density in
    /// kg/m³. None if there is no volume, the density is not positive, or a result overflows.
    pub fn mass_properties(&self, density: f32) -> Option<MassProperties> {
        // Moments about a nearby point lose fewer digits.
        let middle = self.grid.layout.to_world(self.size() / 2);
        let pivot = DVec3::new(middle.x, 0.0, middle.y);
        let (mut volume, mut first, mut second) = (0.0, DVec3::ZERO, DMat3::ZERO);
        for roof in self.roofs() {
            for ([a, b, c], weight) in QUADRATURE {
                // A thin upright rod from y = 0 to the roof.
                let top = (roof[0] - pivot) * a + (roof[1] - pivot) * b + (roof[2] - pivot) * c;
                let (rod, center) = (weight * ground_area(roof) * top.y, top.with_y(top.y / 2.0));
                volume += rod;
                first += center * rod;
                second +=
                    (outer(center) + DMat3::from_diagonal(DVec3::Y * top.y * top.y / 12.0)) * rod;
            }
        }
        let center = first / volume;
        let spread = (second - outer(center) * volume) * f64::from(density);
        let trace = spread.x_axis.x + spread.y_axis.y + spread.z_axis.z;
        let found = MassProperties {
            mass: (volume * f64::from(density)) as f32,
            center_of_mass: (pivot + center).as_vec3(),
            inertia: (DMat3::from_diagonal(DVec3::splat(trace)) - spread).as_mat3(),
        };
        (found.mass > 0.0 && found.mass.is_finite() && found.inertia.is_finite()).then_some(found)
    }

    /// A point of the [`volume`](Self::volume) that lies farthest in a direction. None if no ground
    /// reaches y = 0.
    pub fn support_point(&self, direction: impl Into<Vec3>) -> Option<Vec3> {
        let direction = direction.into().as_dvec3().try_normalize()?;
        let mut search = Support {
            grid: &self.grid,
            direction,
            best: None,
        };
        self.pyramid.search(&self.grid, &mut search);
        search.best.map(|point| point.as_vec3())
    }

    fn roofs(&self) -> impl Iterator<Item = [DVec3; 3]> {
        roofs(&self.grid, UVec2::ZERO, self.grid.layout.last())
    }
}

/// The parts at or above y = 0 of the triangles between two samples.
fn roofs(grid: &Grid, first: UVec2, last: UVec2) -> impl Iterator<Item = [DVec3; 3]> {
    rectangle(first, last - 1)
        .flat_map(|cell| grid.triangles(cell))
        .flat_map(|triangle| {
            let (mut kept, mut count) = ([DVec3::ZERO; 4], 0);
            for (from, to) in
                [(0, 1), (1, 2), (2, 0)].map(|(from, to)| (triangle[from], triangle[to]))
            {
                let shore = ((from.y < 0.0) != (to.y < 0.0))
                    .then(|| (from + (to - from) * (from.y / (from.y - to.y))).with_y(0.0));
                for point in [(from.y >= 0.0).then_some(from), shore]
                    .into_iter()
                    .flatten()
                {
                    kept[count] = point;
                    count += 1;
                }
            }
            (2..count).map(move |corner| [kept[0], kept[corner - 1], kept[corner]])
        })
}

fn ground_area([a, b, c]: [DVec3; 3]) -> f64 {
    (b - a).cross(c - a).y / 2.0
}

fn outer(v: DVec3) -> DMat3 {
    DMat3::from_cols(v * v.x, v * v.y, v * v.z)
}

struct Support<'a> {
    grid: &'a Grid,
    direction: DVec3,
    best: Option<DVec3>,
}

impl Support<'_> {
    fn improves(&self, point: DVec3) -> bool {
        self.best
            .is_none_or(|best| point.dot(self.direction) > best.dot(self.direction))
    }
}

impl Search for Support<'_> {
    fn priority(&self, block: &Block) -> Option<f64> {
        let [min, top] =
            [(block.min, 0.0), (block.max, max(0.0, block.range[1]))].map(|(at, y)| {
                let column = self.grid.layout.to_world(at);
                DVec3::new(column.x, y.into(), column.y)
            });
        let corner = DVec3::select(self.direction.cmplt(DVec3::ZERO), min, top);
        (block.range[1] >= 0.0 && self.improves(corner)).then(|| -corner.dot(self.direction))
    }

    fn take(&mut self, block: &Block, smallest: bool) -> bool {
        if smallest {
            for top in roofs(self.grid, block.min, block.max).flatten() {
                let point = if self.direction.y < 0.0 {
                    top.with_y(0.0)
                } else {
                    top
                };
                if self.improves(point) {
                    self.best = Some(point);
                }
            }
        }
        smallest
    }
}
