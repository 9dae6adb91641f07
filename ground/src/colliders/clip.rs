//! A line against the planes of a convex solid.

use glam::DVec3;

use super::hull::Plane;
use crate::order::{max, min};
use crate::ray::Crossing;

/// Where a whole line enters and leaves, if it comes within `give`.
#[inline]
pub(super) fn clip(
    faces: &[Plane],
    origin: DVec3,
    direction: DVec3,
    give: f64,
) -> Option<[Crossing; 2]> {
    let mut enter = Crossing {
        distance: f64::NEG_INFINITY,
        normal: DVec3::NEG_Y,
    };
    let mut exit = Crossing {
        distance: f64::INFINITY,
        normal: DVec3::Y,
    };
    for &Plane { normal, offset } in faces {
        let (room, rate) = (offset - normal.dot(origin), normal.dot(direction));
        if rate.abs() <= 1e-12 {
            if room < -give {
                return None;
            }
            continue;
        }
        let distance = room / rate;
        if rate > 0.0 && distance < exit.distance {
            exit = Crossing { distance, normal };
        } else if rate < 0.0 && distance > enter.distance {
            enter = Crossing { distance, normal };
        }
    }
    let gap = enter.distance - exit.distance;
    if gap <= give {
        return Some([enter, exit]);
    }
    // A line that is off a steep edge by rounding alone is far off along its own length.
    let [entering, leaving] = [enter, exit].map(|face| face.normal.dot(direction).abs());
    (gap * entering * leaving <= give * (entering + leaving))
        .then(|| graze(faces, origin, direction, give, [enter, exit]))?
}

/// Where a line that misses by no more than `give` touches, if it does.
#[cold]
fn graze(
    faces: &[Plane],
    origin: DVec3,
    direction: DVec3,
    give: f64,
    [enter, exit]: [Crossing; 2],
) -> Option<[Crossing; 2]> {
    let (mut first, mut last) = (f64::NEG_INFINITY, f64::INFINITY);
    for &Plane { normal, offset } in faces {
        let rate = normal.dot(direction);
        let distance = (offset + give - normal.dot(origin)) / rate;
        if rate > 1e-12 {
            last = min(last, distance);
        } else if rate < -1e-12 {
            first = max(first, distance);
        }
    }
    (first <= last).then_some([
        Crossing {
            distance: first,
            ..enter
        },
        Crossing {
            distance: last,
            ..exit
        },
    ])
}
