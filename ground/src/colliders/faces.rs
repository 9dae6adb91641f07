//! Solids as triangles.

use glam::Vec3;

use super::hull::MAX_TRIANGLES;

pub(super) type Triangle = [Vec3; 3];

/// The faces of a box, given the corner on the far side or not of each of its axes.
pub(super) fn of_box(corner: impl Fn([bool; 3]) -> Vec3) -> [Triangle; 12] {
    const QUADS: [[usize; 4]; 6] = [
        [2, 6, 7, 3],
        [0, 1, 5, 4],
        [0, 4, 6, 2],
        [1, 3, 7, 5],
        [0, 2, 3, 1],
        [4, 5, 7, 6],
    ];
    let corners: [Vec3; 8] = core::array::from_fn(|at| corner([1, 2, 4].map(|bit| at & bit != 0)));
    core::array::from_fn(|at| {
        let (quad, half) = (QUADS[at / 2], at % 2);
        [quad[0], quad[half + 1], quad[half + 2]].map(|corner| corners[corner])
    })
}

/// Visits the part of a convex solid between two heights, closed again where it was cut.
pub(super) fn between(faces: &[Triangle], heights: [f32; 2], visit: impl FnOnce(&[Triangle])) {
    // What is left of a face has at most five corners, and each lid gains a triangle from it.
    if faces.len() <= 12 {
        cut::<{ 5 * 12 }>(faces, heights, visit);
    } else {
        cut::<{ 5 * MAX_TRIANGLES }>(faces, heights, visit);
    }
}

#[inline(never)] // Only a solid that is cut pays for the room.
fn cut<const ROOM: usize>(faces: &[Triangle], heights: [f32; 2], visit: impl FnOnce(&[Triangle])) {
    let (mut kept, mut count) = ([[Vec3::ZERO; 3]; ROOM], 0);
    let mut keep = |triangle: Triangle| {
        kept[count] = triangle;
        count += 1;
    };
    let [low, high] = heights;
    let side = |point: Vec3| i8::from(point.y > high) - i8::from(point.y < low);
    // Each lid is a fan round the first point found on it.
    let mut hubs = [None; 2];
    for &[a, b, c] in faces {
        let (mut corners, mut len) = ([Vec3::ZERO; 5], 0);
        let mut push = |corner| {
            corners[len] = corner;
            len += 1;
            corner
        };
        // For each lid, where the face's outline comes back in and where it goes out.
        let mut rims = [[None; 2]; 2];
        for (from, to) in [(a, b), (b, c), (c, a)] {
            if side(from) == 0 {
                push(from);
            }
            for (way, end) in [from, to].into_iter().enumerate() {
                if side(from) != side(to) && side(end) != 0 {
                    let lid = usize::from(side(end) > 0);
                    rims[lid][way] = Some(push(crossing(from, to, heights[lid])));
                }
            }
        }
        (2..len).for_each(|at| keep([corners[0], corners[at - 1], corners[at]]));
        for (hub, rim) in hubs.iter_mut().zip(rims) {
            if let [Some(back), Some(out)] = rim {
                keep([*hub.get_or_insert(back), back, out]);
            }
        }
    }
    if count > 0 {
        visit(&kept[..count]);
    }
}

/// Where an edge passes a height, with the same bits from either end.
fn crossing(a: Vec3, b: Vec3, y: f32) -> Vec3 {
    let [low, high] = if a.y < b.y { [a, b] } else { [b, a] }.map(|end| end.as_dvec3());
    let share = (f64::from(y) - low.y) / (high.y - low.y);
    (low + (high - low) * share).as_vec3().with_y(y)
}
