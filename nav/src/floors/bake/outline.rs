//! Walls along the edge of the ground: ledges, slopes that are too steep, and any solid that the
//! source does not show.
//!
//! Where a floor does not reach its neighbour, halving finds how far the ground goes. Those points
//! are joined as in marching squares, so a straight ledge at any angle gives a straight wall.

use alloc::vec::Vec;

use glam::{Vec2, Vec3};

use super::hull::Segment;
use super::scenery::{Face, Origin, Role};
use super::site::{Side, Site, SiteFloor, Stop};
use super::survey::Standing;
use crate::floors::source::FloorSource;
use crate::tiles::direction::{OFFSETS, turn};

/// The end of the ground is found to within a sixteenth of a cell, on the safe side.
const HALVINGS: u32 = 4;
/// How far from a supposed corner the ground is tried, in cells along each axis.
const CORNER_TRIAL: f32 = 0.1;

/// Adds the walls that start between a floor and the neighbours that it does not reach.
pub(super) fn trace<S: FloorSource>(
    site: &mut Site<'_, S>,
    floor: SiteFloor,
    walls: &mut Vec<Segment>,
) {
    for direction in [0, 2, 4, 6] {
        if site.side(floor, direction) != Side::Blocked {
            continue;
        }
        let (own, ahead) = (stop(site, floor, direction), OFFSETS[direction].as_vec2());
        let start = ahead * own.distance;
        for side in [turn(direction, 2), turn(direction, 6)] {
            let aside = OFFSETS[side].as_vec2();
            // The next stop along the edge, and how the edge may turn on the way there.
            let next = match site.side(floor, side) {
                Side::Blocked => Some((stop(site, floor, side), Turn::Round(floor))),
                Side::Joined(beside) => match site.side(beside, direction) {
                    Side::Blocked => Some((stop(site, beside, direction), Turn::None)),
                    Side::Joined(beyond) if site.side(beyond, turn(side, 4)) == Side::Blocked => {
                        Some((stop(site, beyond, turn(side, 4)), Turn::Away(beside)))
                    }
                    _ => None,
                },
                Side::Drop | Side::OffGrid => None,
            };
            let Some((other, bend)) = next else {
                if !own.is_at_face {
                    walls.push(Segment::new(
                        start,
                        start + aside * length_beside(site, floor, direction, side),
                    ));
                }
                continue;
            };
            // Each stretch is seen from both of its ends, and drawn from one.
            if side != turn(direction, 2) || (own.is_at_face && other.is_at_face) {
                continue;
            }
            let mut reaches = |from: SiteFloor, point: Vec2| {
                let layout = &site.surveyor.store.layout;
                let at = layout.center(floor.cell) + point * layout.cell_size;
                site.surveyor.walks_to(site.standing(from), at).is_some()
                    || site.surveyor.is_crack(site.standing(from), at)
            };
            let (end, corner) = match bend {
                Turn::None => (aside + ahead * other.distance, None),
                Turn::Round(from) => {
                    let corner = start + aside * other.distance;
                    let is_square =
                        own.distance > 0.0 && other.distance > 0.0 && reaches(from, corner);
                    (aside * other.distance, is_square.then_some(corner))
                }
                Turn::Away(from) => {
                    let corner = start + aside * (1.0 - other.distance);
                    let is_square = !reaches(from, corner + (ahead - aside) * CORNER_TRIAL);
                    (
                        ahead + aside * (1.0 - other.distance),
                        is_square.then_some(corner),
                    )
                }
            };
            walls.push(Segment::new(start, corner.unwrap_or(end)));
            walls.extend(corner.map(|corner| Segment::new(corner, end)));
        }
    }
}

/// How many cells a wall goes on to one side, where no other floor meets it there.
fn length_beside<S: FloorSource>(
    site: &mut Site<'_, S>,
    floor: SiteFloor,
    direction: usize,
    side: usize,
) -> f32 {
    let Side::Joined(beside) = site.side(floor, side) else {
        return 0.5;
    };
    if !matches!(site.side(beside, direction), Side::Joined(_)) {
        return 0.5;
    }
    // It is a thin wall that ends before the next cell's centre.
    let (first, size) = (site.standing(floor), site.surveyor.store.layout.cell_size);
    let [ahead, aside] = [direction, side].map(|it| OFFSETS[it].as_vec2() * size);
    (0..HALVINGS).fold(1.0, |free, halving| {
        let trial = free - 0.5 / (1 << halving) as f32;
        let from = site.surveyor.walks_to(first, first.at + aside * trial);
        if from
            .and_then(|from| site.surveyor.walks_to(from, from.at + ahead))
            .is_some()
        {
            trial
        } else {
            free
        }
    })
}

/// How the edge of the ground goes on, with the floor from which a square corner is tried.
#[derive(Clone, Copy)]
enum Turn {
    None,
    /// Round the floor.
    Round(SiteFloor),
    /// Round the cell that it does not reach.
    Away(SiteFloor),
}

fn stop<S: FloorSource>(site: &mut Site<'_, S>, floor: SiteFloor, direction: usize) -> Stop {
    if let Some(known) = site.floors.stops[floor.index][direction / 2] {
        return known;
    }
    let (first, surveyor) = (site.standing(floor), &mut site.surveyor);
    let (layout, [knee, head]) = (&surveyor.store.layout, surveyor.band());
    let (center, way) = (
        layout.center(floor.cell),
        OFFSETS[direction].as_vec2() * layout.cell_size,
    );

    // On level ground, a face at knee height is where it ends. On stairs it may be only a riser.
    let mut hit = f32::INFINITY;
    let from = Vec3::new(center.x, first.height_at(center) + knee + 0.01, center.y);
    for cell in [floor.cell, floor.cell + OFFSETS[direction]]
        .into_iter()
        .filter(|_| knee + 0.01 < head)
    {
        let faces = surveyor
            .scenery
            .faces(cell)
            .filter(|face| face.role == Role::Barrier && face.origin != Origin::Land);
        let shares = faces
            .filter_map(|face| crossing(face, from, Vec3::new(way.x, first.slope.dot(way), way.y)));
        hit = shares.fold(
            hit,
            |least, share| if share < least { share } else { least },
        );
    }
    let is_level_there = |to: Standing| (to.y - first.height_at(to.at)).abs() < 0.02;
    let is_at_face = hit <= 1.0
        && (hit < 0.05
            || surveyor
                .gets_to(first, first.at + way * (hit - 0.04))
                .is_some_and(is_level_there));

    let (mut last, mut free, mut stride) = (first, 0.0, 0.5);
    for _ in 0..if is_at_face { 0 } else { HALVINGS } {
        let at = first.at + way * (free + stride);
        if let Some(next) = surveyor
            .walks_to(last, at)
            .or_else(|| surveyor.is_crack(last, at).then_some(last))
        {
            (last, free) = (next, free + stride);
        }
        stride /= 2.0;
    }
    // A floor over a crack was sampled beside its centre.
    let shift = (first.at - center).dot(way) / way.length_squared();
    let found = Stop {
        distance: if is_at_face {
            hit
        } else {
            (free + shift).clamp(0.0, 1.0)
        },
        is_at_face,
    };
    site.floors.stops[floor.index][direction / 2] = Some(found);
    found
}

/// After what share of `way` a line from `from` meets a face (Möller and Trumbore, 1997).
fn crossing(face: &Face, from: Vec3, way: Vec3) -> Option<f32> {
    let [a, b, c] = face.corners;
    let (first, second, offset) = (b - a, c - a, from - a);
    let (across, up) = (way.cross(second), offset.cross(first));
    let [u, v, share] =
        [offset.dot(across), way.dot(up), second.dot(up)].map(|it| it / first.dot(across));
    (u >= 0.0 && v >= 0.0 && u + v <= 1.0 && share >= 0.0).then_some(share)
}
