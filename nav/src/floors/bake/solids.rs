//! Walls from the source's faces: the part of each that lies between the walker's knee and head, as
//! seen from above. They are exact however thin the thing is.
//!
//! Each floor judges its own cell, and as much of a neighbouring cell as no other floor of its storey
//! does. Knee and head are measured from the ground under each part, so a riser is no wall.

use alloc::vec::Vec;

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use super::hull::{Pieces, Segment, Sides};
use super::scenery::{Face, Origin, Role, Scenery};
use super::site::{Side, Site, SiteFloor};
use super::survey::{Standing, Surveyor};
use crate::floors::source::FloorSource;
use crate::tiles::direction::{OFFSETS, turn};
use crate::tiles::rect::Rect;

/// Uneven ground is quartered until the parts are this many metres wide, or this often.
const FINEST: f32 = 0.2;
const QUARTERINGS: u32 = 5;
/// Ground within this many metres of a plane is even.
const EVEN: f32 = 0.02;

/// A triangle that is cut by a box has at most nine corners.
const CORNERS: usize = 10;

#[derive(Default)]
pub(super) struct Solids {
    pieces: Pieces,
    beyond_drop: Scenery,
}

/// A box on the ground plane in one cell, in metres from `center`.
#[derive(Clone, Copy)]
struct Section {
    cell: IVec2,
    center: Vec2,
    min: Vec2,
    max: Vec2,
    /// Whether a body can be in it, and not only reach into it.
    is_own: bool,
}

/// A convex polygon as (x, height over the ground, z).
struct Polygon {
    corners: [Vec3; CORNERS],
    count: usize,
}

impl Solids {
    pub fn find<S: FloorSource>(
        &mut self,
        site: &mut Site<'_, S>,
        floor: SiteFloor,
        walls: &mut Vec<Segment>,
    ) {
        let (store, ground, [knee, head]) = (
            site.surveyor.store,
            site.standing(floor),
            site.surveyor.band(),
        );
        if knee >= head {
            return;
        }
        let (size, center) = (store.layout.cell_size, store.layout.center(floor.cell));
        let sides = [0, 2, 4, 6].map(|direction| site.side(floor, direction));
        let mut judge = |site: &mut Site<'_, S>, way: IVec2| {
            let [min, max] = [-0.5, 0.5]
                .map(|side| (way.as_vec2() + side).clamp(Vec2::NEG_ONE, Vec2::ONE) * size);
            let section = Section {
                cell: floor.cell + way,
                center,
                min,
                max,
                is_own: way == IVec2::ZERO,
            };
            self.pieces.clear();
            scan(
                &mut site.surveyor,
                section,
                ground,
                QUARTERINGS,
                &mut self.pieces,
            );
            self.pieces.outline(
                if section.is_own {
                    Sides::All
                } else {
                    Sides::Near
                },
                IVec2::ZERO,
                walls,
            );
        };
        judge(site, IVec2::ZERO);
        for direction in [0, 2, 4, 6] {
            let next = turn(direction, 2);
            if matches!(sides[direction / 2], Side::Blocked | Side::OffGrid) {
                judge(site, OFFSETS[direction]);
            }
            if [[direction, next], [next, direction]]
                .into_iter()
                .all(|ways| site.round_corner(floor, ways).is_none())
            {
                judge(site, OFFSETS[direction + 1]);
            }
        }

        // A body hangs over a drop, and sails out from it, at the height of the ledge.
        for direction in [0, 2, 4, 6]
            .into_iter()
            .filter(|direction| sides[direction / 2] == Side::Drop)
        {
            let (ahead, aside, depth) = (
                OFFSETS[direction],
                OFFSETS[turn(direction, 2)],
                store.drop_depth(),
            );
            let far = ahead * depth
                + if sides[turn(direction, 2) / 2] == Side::Drop {
                    aside * (depth / 2 + 1)
                } else {
                    IVec2::ZERO
                };
            let cells = Rect::new(floor.cell + ahead.min(far), floor.cell + ahead.max(far));
            self.beyond_drop.gather(store, site.surveyor.source, cells);
            for cell in cells.cells() {
                let half = Vec2::splat(size / 2.0);
                let section = Section {
                    cell,
                    center: store.layout.center(cell),
                    min: -half,
                    max: half,
                    is_own: false,
                };
                self.pieces.clear();
                for face in self
                    .beyond_drop
                    .faces(cell)
                    .filter(|face| face.heights[1] > ground.y + knee)
                {
                    let mut polygon = Polygon::new(
                        face,
                        section,
                        Standing {
                            slope: Vec2::ZERO,
                            ..ground
                        },
                    );
                    polygon.crop(section);
                    polygon.add_between([knee, head], size, &mut self.pieces);
                }
                self.pieces.outline(Sides::All, cell - floor.cell, walls);
            }
        }
    }
}

/// Adds what stands in the way in a section, whose ground is about the plane of `ground`.
fn scan<S: FloorSource>(
    surveyor: &mut Surveyor<'_, S>,
    section: Section,
    ground: Standing,
    quarterings: u32,
    pieces: &mut Pieces,
) {
    let (width, [knee, head]) = ((section.max - section.min).max_element(), surveyor.band());
    // How far the real ground can be from that plane.
    let play = knee + 2.0 * width * surveyor.store.max_gradient.clamp(0.0, 2.0);
    let middle = ground.height_at(section.center + (section.min + section.max) / 2.0);
    let tilt = ground.slope.abs().element_sum() * width / 2.0;
    let (before, mut treads, mut top, mut has_land) = (pieces.len(), [0.0; 2], f32::MIN, false);
    for face in surveyor.scenery.faces(section.cell) {
        if face.heights[1] < middle - tilt - play
            || face.heights[0] > middle + tilt + head + play
            || (face.role == Role::Bank && !section.is_own)
        {
            continue;
        }
        let mut polygon = Polygon::new(face, section, ground);
        let [low, high] = polygon.heights();
        if (low >= -EVEN && high <= EVEN)
            || (face.origin == Origin::Land && high <= knee)
            || (low >= head + play)
            || high < -play
        {
            continue;
        }
        polygon.crop(section);
        let [low, high] = polygon.heights();
        if face.role == Role::Tread && high >= -play && low <= play {
            treads = [
                if low < treads[0] { low } else { treads[0] },
                if high > treads[1] { high } else { treads[1] },
            ];
        }
        if low < head + play && high > top {
            top = high;
        }
        has_land |= face.origin == Origin::Land && high > knee;
        polygon.add_between([knee, head], surveyor.store.layout.cell_size, pieces);
    }
    let is_uneven = has_land || treads[0] < -EVEN || treads[1] > EVEN;
    if !(is_uneven && top > knee + treads[0] && width > FINEST && quarterings > 0) {
        return;
    }

    let half = (section.max - section.min) / 2.0;
    let quarters = [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE].map(|corner| {
        let quarter = Section {
            min: section.min + corner * half,
            max: section.min + corner * half + half,
            ..section
        };
        (
            quarter,
            surveyor.walks_to(ground, section.center + quarter.min + half / 2.0),
        )
    });
    // Where the walker cannot stand, the highest ground beside that is what it would step up from.
    let Some(highest) = quarters
        .iter()
        .filter_map(|it| it.1)
        .reduce(|a, b| if b.y > a.y { b } else { a })
    else {
        return;
    };
    pieces.truncate(before);
    for (quarter, found) in quarters {
        scan(
            surveyor,
            quarter,
            found.unwrap_or(highest),
            quarterings - 1,
            pieces,
        );
    }
}

impl Polygon {
    #[inline]
    fn new(face: &Face, section: Section, ground: Standing) -> Self {
        let (mut corners, y) = ([Vec3::ZERO; CORNERS], ground.height_at(section.center));
        for (local, corner) in corners.iter_mut().zip(face.corners) {
            let at = corner.xz() - section.center;
            *local = Vec3::new(at.x, corner.y - y - ground.slope.dot(at), at.y);
        }
        Self { corners, count: 3 }
    }

    #[inline]
    fn heights(&self) -> [f32; 2] {
        self.corners[..self.count]
            .iter()
            .fold([f32::MAX, f32::MIN], |[low, high], corner| {
                [
                    if corner.y < low { corner.y } else { low },
                    if corner.y > high { corner.y } else { high },
                ]
            })
    }

    fn crop(&mut self, section: Section) {
        self.keep::<0>([section.min.x, section.max.x]);
        self.keep::<2>([section.min.y, section.max.y]);
    }

    /// Adds the part between two heights to `pieces`.
    fn add_between(&mut self, [knee, head]: [f32; 2], cell_size: f32, pieces: &mut Pieces) {
        let [low, high] = self.heights();
        if high > knee && low < head {
            self.keep::<1>([knee, head]);
            pieces.add(
                self.corners[..self.count]
                    .iter()
                    .map(|corner| corner.xz() / cell_size),
            );
        }
    }

    /// Cuts off what lies outside a range along one axis (Sutherland and Hodgman, 1974).
    #[inline]
    fn keep<const AXIS: usize>(&mut self, [low, high]: [f32; 2]) {
        let (mut least, mut most) = (f32::MAX, f32::MIN);
        for corner in &self.corners[..self.count] {
            least = if corner[AXIS] < least {
                corner[AXIS]
            } else {
                least
            };
            most = if corner[AXIS] > most {
                corner[AXIS]
            } else {
                most
            };
        }
        if most < low || least > high {
            self.count = 0;
            return;
        }
        if least < low {
            self.cut::<AXIS>(low, 1.0);
        }
        if most > high {
            self.cut::<AXIS>(high, -1.0);
        }
    }

    /// Keeps the side of `limit` that `sign` points to.
    #[inline(always)]
    fn cut<const AXIS: usize>(&mut self, limit: f32, sign: f32) {
        let (old, count) = (self.corners, core::mem::take(&mut self.count));
        let mut push = |corner: Vec3| {
            self.corners[self.count.min(CORNERS - 1)] = corner;
            self.count = (self.count + 1).min(CORNERS);
        };
        let with_depth = |corner: Vec3| (corner, (corner[AXIS] - limit) * sign);
        let mut from = with_depth(old[count.saturating_sub(1)]);
        for &corner in &old[..count] {
            let to = with_depth(corner);
            if (from.1 < 0.0 && to.1 > 0.0) || (from.1 > 0.0 && to.1 < 0.0) {
                // From the nearer end, which loses less to rounding.
                let (near, far) = if from.1.abs() < to.1.abs() {
                    (from, to)
                } else {
                    (to, from)
                };
                let mut crossing = near.0 + (far.0 - near.0) * (near.1 / (near.1 - far.1));
                crossing[AXIS] = limit;
                push(crossing);
            }
            if to.1 >= 0.0 {
                push(corner);
            }
            from = to;
        }
    }
}
