//! The road, the bridge and the yard, fitted to the heights of their site.

use anyhow::Result;
use underfoot::glam::{Vec2, Vec3, Vec3Swizzles};
use underfoot::ground::{HeightField, RibbonPoint, RibbonSurface};

use super::site::{DECK, GULLY, ROAD, Site, UNDERPASS, YARD, YARD_HALF};

/// Widths in the plan's metres.
const ROAD_WIDTH: f32 = 5.6;
const GULLY_WIDTH: f32 = 7.0;
const GATE_WIDTH: f32 = 6.0;
/// The roll of the road at each of its points, in radians. The outside of a bend is the higher.
const BANKS: [f32; 9] = [0.0, 0.22, 0.22, -0.18, 0.0, 0.0, 0.0, 0.0, 0.0];
/// The most that the road and the gully rise in a metre.
const GRADE: f32 = 0.2;
/// From the deck down to the bed of the gully, in metres.
const CLEARANCE: f32 = 4.8;

pub struct Works {
    pub site: Site,
    pub road: RibbonSurface,
    /// The middle of the gully's bed, about a metre apart.
    pub gully: Vec<Vec3>,
    pub blocks: Vec<Block>,
    /// The middle of the bridge's deck.
    pub deck: Vec3,
    /// The middle of the yard's floor.
    pub yard: Vec3,
}

/// An upright box.
pub struct Block {
    pub part: Part,
    /// Its corners seen from above, in order round it.
    pub outline: [Vec2; 4],
    pub bottom: f32,
    pub top: f32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Part {
    Wall,
    Tower,
    Parapet,
    Pier,
}

impl Works {
    pub fn plan(site: Site, field: &HeightField) -> Result<Self> {
        let on_ground = |point| {
            let at = site.to_world(point);
            Vec3::new(at.x, field.height_at(at.x, at.y).unwrap_or(0.0), at.y)
        };
        let (mut road, mut gully, yard) =
            (ROAD.map(on_ground), GULLY.map(on_ground), on_ground(YARD));
        let most = GRADE * road[DECK + 1].xz().distance(road[DECK + 2].xz());
        let deck_y = (road[DECK].y + 2.2).clamp(yard.y - most, yard.y + most);
        for (index, point) in road.iter_mut().enumerate().skip(DECK - 1) {
            point.y = if index <= DECK + 1 {
                deck_y
            } else {
                yard.y + 0.1
            };
        }
        ease(road[..DECK].iter_mut().rev());
        gully.iter_mut().for_each(|point| point.y -= 0.7);
        gully[UNDERPASS].y = deck_y - CLEARANCE;
        ease(gully[..=UNDERPASS].iter_mut().rev());
        ease(gully[UNDERPASS..].iter_mut());

        let width = ROAD_WIDTH * site.scale;
        let points = road
            .iter()
            .zip(BANKS)
            .map(|(&at, bank)| RibbonPoint::new(at, width).with_bank(bank));
        let bed = RibbonSurface::builder(gully.map(|at| RibbonPoint::new(at, 1.0))).build()?;
        let mut works = Self {
            site,
            road: RibbonSurface::builder(points).build()?,
            gully: centre_line(&bed),
            blocks: Vec::new(),
            deck: road[DECK],
            yard,
        };
        works.build_bridge();
        works.build_walls();
        Ok(works)
    }

    pub fn road_half_width(&self) -> f32 {
        ROAD_WIDTH / 2.0 * self.site.scale
    }

    pub fn gully_half_width(&self) -> f32 {
        GULLY_WIDTH / 2.0 * self.site.scale
    }

    /// The middle of the road, about a metre apart.
    pub fn road_line(&self) -> Vec<Vec3> {
        centre_line(&self.road)
    }

    /// A place in the yard. Each of `share` runs from -1 at one wall to 1 at the other.
    pub fn in_yard(&self, share: Vec2) -> Vec2 {
        self.site.to_world(YARD + share * YARD_HALF)
    }

    /// How many metres a column is outside the yard's walls, or 0.
    pub fn outside_yard(&self, at: Vec2) -> f32 {
        let beyond = (self.site.to_plan(at) - YARD).abs() - YARD_HALF;
        beyond.max(Vec2::ZERO).length() * self.site.scale
    }

    fn build_bridge(&mut self) {
        let (y, span) = (self.deck.y, ROAD[DECK + 1].x - ROAD[DECK].x);
        for side in [-1.0, 1.0] {
            let edge = ROAD[DECK] + Vec2::Y * side * ROAD_WIDTH / 2.0;
            self.add(
                Part::Parapet,
                edge,
                Vec2::new(span, 0.2),
                [y - 0.55, y + 0.5],
            );
            for end in [-1.0, 1.0] {
                let at = edge + Vec2::new(end * (span - 1.0), side * 0.4);
                self.add(
                    Part::Pier,
                    at,
                    Vec2::new(1.1, 0.6),
                    [y - CLEARANCE - 3.0, y + 0.9],
                );
            }
        }
    }

    /// Four walls and four towers. The road comes in at the west gate, and all others at the south gate.
    fn build_walls(&mut self) {
        let y = self.yard.y;
        let sides = [
            (Vec2::NEG_X, GATE_WIDTH),
            (Vec2::Y, GATE_WIDTH),
            (Vec2::X, 0.0),
            (Vec2::NEG_Y, 0.0),
        ];
        for (outward, gate) in sides {
            let (middle, along) = (YARD + outward * YARD_HALF, outward.perp());
            let reach = (along * YARD_HALF).length();
            for way in [along, -along] {
                let half = along.abs() * (reach - gate / 2.0) / 2.0 + outward.abs() * 0.55;
                self.add(
                    Part::Wall,
                    middle + way * (reach + gate / 2.0) / 2.0,
                    half,
                    [y - 2.0, y + 2.4],
                );
            }
            self.add(
                Part::Tower,
                middle + along * reach,
                Vec2::splat(1.7),
                [y - 2.0, y + 5.5],
            );
        }
    }

    fn add(&mut self, part: Part, middle: Vec2, half: Vec2, [bottom, top]: [f32; 2]) {
        let outline = SQUARE.map(|corner| self.site.to_world(middle + corner * half));
        self.blocks.push(Block {
            part,
            outline,
            bottom,
            top,
        });
    }
}

/// The corners of a square of side 2, in order round it.
pub const SQUARE: [Vec2; 4] = [
    Vec2::NEG_ONE,
    Vec2::new(1.0, -1.0),
    Vec2::ONE,
    Vec2::new(-1.0, 1.0),
];

impl Block {
    /// The four at the bottom, then the four above them.
    pub fn corners(&self) -> [Vec3; 8] {
        std::array::from_fn(|i| {
            let at = self.outline[i % 4];
            Vec3::new(at.x, if i < 4 { self.bottom } else { self.top }, at.y)
        })
    }

    pub fn middle_of_top(&self) -> Vec3 {
        let at = self.outline[0].midpoint(self.outline[2]);
        Vec3::new(at.x, self.top, at.y)
    }
}

/// Keeps the first point, and moves each later one up or down until it is within the grade of the one before.
fn ease<'a>(points: impl Iterator<Item = &'a mut Vec3>) {
    let mut before: Option<Vec3> = None;
    for point in points {
        if let Some(before) = before {
            let most = GRADE * point.xz().distance(before.xz());
            point.y = point.y.clamp(before.y - most, before.y + most);
        }
        before = Some(*point);
    }
}

fn centre_line(ribbon: &RibbonSurface) -> Vec<Vec3> {
    (0..)
        .map_while(|metres| ribbon.point_at(metres as f32 + 0.1))
        .collect()
}
