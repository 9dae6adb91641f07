//! Scenes of boxes, posts, planks, ramps and stairs at any angle.

use underfoot::glam::{Vec2, Vec3};
use underfoot::ground::{ColliderSet, Solid};
use underfoot::prelude::*;
use underfoot_fixtures::Rng;

pub const SIDE: f32 = 12.0;

/// An upright box, turned about its centre. With a `rise`, its top climbs along its length.
#[derive(Clone, Copy, Debug)]
pub struct Prism {
    pub center: Vec2,
    pub axis: Vec2,
    pub half: Vec2,
    pub heights: [f32; 2],
    pub rise: f32,
}

impl Prism {
    pub fn new(center: Vec2, angle: f32, size: [f32; 2], heights: [f32; 2]) -> Self {
        let axis = Vec2::new(libm::cosf(angle), libm::sinf(angle));
        Self {
            center,
            axis,
            half: Vec2::from(size) / 2.0,
            heights,
            rise: 0.0,
        }
    }

    pub fn at(&self, local: Vec2) -> Vec2 {
        self.center + self.axis.rotate(local)
    }

    /// Its nearest point as seen from above, and the height of its top there.
    pub fn nearest(&self, point: Vec2) -> (Vec2, f32) {
        let offset = point - self.center;
        let local = Vec2::new(offset.dot(self.axis), self.axis.perp_dot(offset))
            .clamp(-self.half, self.half);
        (
            self.at(local),
            self.heights[1] + self.rise * (0.5 + 0.5 * local.x / self.half.x),
        )
    }

    pub fn solid(&self) -> Solid {
        let corners = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]]
            .into_iter()
            .flat_map(|signs| {
                let at = self.at(self.half * Vec2::from(signs));
                [self.heights[0], self.nearest(at).1].map(|y| Vec3::new(at.x, y, at.y))
            });
        Solid::hull(corners).unwrap()
    }

    pub fn bounds(&self) -> [Vec2; 2] {
        let reach = self.axis.abs() * self.half.x + self.axis.perp().abs() * self.half.y;
        [self.center - reach, self.center + reach]
    }
}

pub fn random_thing(rng: &mut Rng) -> Vec<Prism> {
    let (center, angle) = (
        Vec2::new(rng.float(0.0..SIDE), rng.float(0.0..SIDE)),
        rng.float(0.0..6.3),
    );
    let (angle, length, width) = (
        rng.pick(&[angle, angle, 0.0]),
        rng.float(1.0..5.0),
        rng.float(1.0..3.0),
    );
    let one = |size, heights| vec![Prism::new(center, angle, size, heights)];
    match rng.below(7) {
        0 => one([length, width], [-0.5, rng.pick(&[0.2, 0.6, 0.9, 3.0])]),
        1 => one([0.03, 0.03], [-0.5, rng.pick(&[0.6, 2.0])]),
        2 => one([length, 0.02], [-0.5, rng.pick(&[0.6, 3.0])]),
        3 => one(
            [length, rng.pick(&[0.03, 0.3])],
            rng.pick(&[[0.8, 0.83], [1.6, 1.7], [0.5, 0.55]]),
        ),
        4 => one([length, width], [2.6, 2.8]),
        5 => vec![Prism {
            rise: length * rng.float(0.2..0.7),
            ..one([length, width], [-0.5, 0.0])[0]
        }],
        _ => {
            let first = one([0.3, width], [0.0; 2])[0];
            let stair = |step: f32| Prism {
                center: first.at(Vec2::X * 0.3 * step),
                heights: [-0.5, 0.2 * (step + 1.0)],
                ..first
            };
            (0..8).map(|step| stair(step as f32)).collect()
        }
    }
}

/// The prisms on a slab, as solids.
pub fn solids(prisms: &[Prism]) -> ColliderSet {
    let mut set = ColliderSet::new();
    let slab = Solid::cuboid([-30.0, -1.0, -30.0], [40.0, 0.0, 40.0]).unwrap();
    prisms
        .iter()
        .map(Prism::solid)
        .chain([slab])
        .for_each(|solid| _ = set.insert(solid).unwrap());
    set
}

pub fn surface(set: &ColliderSet) -> ColliderSurface<'_> {
    ColliderSurface::new(set, -5.0, 10.0).unwrap()
}

pub fn plan(rng: &mut Rng) -> (underfoot::nav::FloorGridBuilder, Walker) {
    let walker = Walker::default()
        .with_radius(rng.pick(&[0.0, 0.15, 0.3, 0.6]))
        .with_max_drop(0.0);
    let corner = Vec2::splat(rng.float(-0.5..0.0));
    (
        FloorGrid::builder(corner, [SIDE; 2])
            .cell_size(rng.pick(&[0.2, 0.3, 0.5, 1.0]))
            .walker(walker),
        walker,
    )
}

/// `PROPTEST_CASES` sets how many, and `FIRST_SEED` the first. A failed test's output names the last.
pub fn seeds(usual: u64) -> impl Iterator<Item = Rng> {
    let number = |name| std::env::var(name).ok().and_then(|text| text.parse().ok());
    let seeds = (number("FIRST_SEED").unwrap_or(0)..)
        .take(number("PROPTEST_CASES").unwrap_or(usual) as usize);
    seeds.inspect(|seed| print!("{seed} ")).map(Rng::new)
}
