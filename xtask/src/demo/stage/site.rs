//! The ground plan of the works, and where on the land it fits best.
//!
//! The plan is in metres, with x along the road towards the yard and y towards the viewer.

use std::f32::consts::TAU;

use underfoot::glam::Vec2;
use underfoot::ground::HeightField;

/// The road's centre line. It crosses the gully at `ROAD[DECK]`, and ends in the yard's west gate.
pub const ROAD: [Vec2; 9] = [
    Vec2::new(-49.0, -7.0),
    Vec2::new(-40.0, 1.0),
    Vec2::new(-30.0, 1.0),
    Vec2::new(-21.5, -5.5),
    Vec2::new(-13.0, -8.0),
    Vec2::new(-4.0, -8.0),
    Vec2::new(5.0, -8.0),
    Vec2::new(20.0, -8.0),
    Vec2::new(26.0, -8.0),
];
pub const DECK: usize = 5;
/// The gully's centre line. It passes under the road at `GULLY[UNDERPASS]`.
pub const GULLY: [Vec2; 6] = [
    Vec2::new(-14.0, -25.0),
    Vec2::new(-6.5, -18.0),
    Vec2::new(-4.0, -8.0),
    Vec2::new(-2.5, 2.0),
    Vec2::new(4.0, 10.0),
    Vec2::new(14.0, 15.0),
];
pub const UNDERPASS: usize = 2;
pub const YARD: Vec2 = Vec2::new(36.0, -8.0);
/// From the middle of the yard to the middle of its walls.
pub const YARD_HALF: Vec2 = Vec2::new(11.0, 10.0);

/// Where the plan lies on the land.
#[derive(Clone, Copy)]
pub struct Site {
    origin: Vec2,
    /// The direction of the plan's x.
    pub axis: Vec2,
    pub scale: f32,
}

impl Site {
    pub fn at(origin: Vec2) -> Self {
        Self {
            origin,
            axis: Vec2::X,
            scale: 1.0,
        }
    }

    /// The largest site that lies wholly on ground, where that is most level and nearest the middle.
    pub fn find(field: &HeightField) -> Option<Self> {
        const STEP: f32 = 3.0;
        let (footprint, counts) = (footprint(), (field.extent() / STEP).as_uvec2());
        let origins: Vec<Vec2> = (0..counts.element_product())
            .map(|i| Vec2::new((i % counts.x) as f32, (i / counts.x) as f32) * STEP)
            .filter(|at| field.height_at(at.x, at.y).is_some())
            .collect();
        let middle = origins.iter().sum::<Vec2>() / origins.len() as f32;
        let axes = (0..24).map(|turn| libm::sincosf(turn as f32 / 24.0 * TAU));
        let axes: Vec<Vec2> = axes.map(|(sin, cos)| Vec2::new(cos, sin)).collect();
        [1.0, 0.85, 0.7, 0.55].into_iter().find_map(|scale| {
            let sites = origins.iter().flat_map(|&origin| {
                axes.iter().map(move |&axis| Self {
                    origin,
                    axis,
                    scale,
                })
            });
            let scored = sites.filter_map(|site| {
                let off_centre = 0.04 * site.origin.distance(middle);
                Some((site.awkwardness(field, &footprint)? + off_centre, site))
            });
            scored
                .min_by(|a, b| a.0.total_cmp(&b.0))
                .map(|(_, site)| site)
        })
    }

    /// The (x, z) in the world of a point of the plan.
    pub fn to_world(self, point: Vec2) -> Vec2 {
        self.origin + self.axis.rotate(point) * self.scale
    }

    pub fn to_plan(self, point: Vec2) -> Vec2 {
        let offset = (point - self.origin) / self.scale;
        Vec2::new(self.axis.dot(offset), self.axis.perp_dot(offset))
    }

    /// How uneven the ground under it is, plus how much higher the viewer's side is. None off the ground.
    fn awkwardness(self, field: &HeightField, footprint: &[Vec2]) -> Option<f32> {
        let height = |point| {
            let at = self.to_world(point);
            field.height_at(at.x, at.y)
        };
        let (level, mut uneven) = (height(ROAD[DECK])?, 0.0);
        for &point in footprint {
            uneven += (height(point)? - level).abs();
        }
        let in_front = height(Vec2::new(-4.0, 20.0)).unwrap_or(level) - level;
        Some(uneven / footprint.len() as f32 + 0.3 * in_front.clamp(0.0, 99.0))
    }
}

/// Points of the plan that need ground under them, the far-flung ones first.
fn footprint() -> Vec<Vec2> {
    let yard = (0..81).map(|i| Vec2::new((i % 9) as f32, (i / 9) as f32) / 4.0 - 1.0);
    let mut points: Vec<Vec2> = yard.map(|share| YARD + share * (YARD_HALF + 4.0)).collect();
    for pair in ROAD.windows(2).chain(GULLY.windows(2)) {
        let way = pair[1] - pair[0];
        for along in [0.0, 0.33, 0.67, 1.0] {
            let across = [-4.0, 0.0, 4.0].map(|side| way.normalize().perp() * side);
            points.extend(across.map(|offset| pair[0] + way * along + offset));
        }
    }
    points.sort_by(|a, b| b.length_squared().total_cmp(&a.length_squared()));
    points
}
