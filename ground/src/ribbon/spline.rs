//! Turns control points into stations along a centripetal Catmull-Rom spline.

use alloc::vec::Vec;

use glam::DVec3;

use super::point::RibbonPoint;
use super::section::{Station, blend};
use crate::check;
use crate::error::GroundError;
use crate::order::max;

const MAX_STATIONS: u64 = 1 << 20;
/// A span between control points is halved at least once, and at most this many times.
const MAX_DEPTH: u32 = 12;
/// How far a straight piece may stray from the curve, in metres.
const MAX_ERROR: f64 = 0.002;
/// How far the frame may turn within a piece, in radians.
const MAX_TURN: f64 = 0.02;

/// Stations close enough for straight pieces between them to follow the spline.
pub(super) fn stations(points: &[RibbonPoint], closed: bool) -> Result<Vec<Station>, GroundError> {
    let count = points.len();
    let spans = 0..count - usize::from(!closed);
    let position = |index: usize| points[index % count].position().as_dvec3();
    if let Some(point) = spans
        .clone()
        .find(|&point| position(point) == position(point + 1))
    {
        return Err(GroundError::RibbonDirection { point });
    }
    let mut stations: Vec<Station> = Vec::new();
    for point in spans {
        let (from, to) = (position(point), position(point + 1));
        // An open end carries straight on.
        let before = if closed || point > 0 {
            position(point + count - 1)
        } else {
            2.0 * from - to
        };
        let after = if closed || point + 2 < count {
            position(point + 2)
        } else {
            2.0 * to - from
        };
        let span = Span::new(
            [before, from, to, after],
            [points[point], points[(point + 1) % count]],
        );
        span.extend(&mut stations)
            .ok_or(GroundError::RibbonDirection { point })?;
        check::count(
            "the number of pieces that the ribbon needs",
            stations.len() as u64,
            0..=MAX_STATIONS,
        )?;
    }
    Ok(stations)
}

/// The curve between two control points, as a cubic in 0..1.
struct Span {
    coefficients: [DVec3; 4],
    ends: [RibbonPoint; 2],
}

impl Span {
    fn new([a, b, c, d]: [DVec3; 4], ends: [RibbonPoint; 2]) -> Self {
        // Knots are the square roots of the chords (Yuksel, Schaefer and Keyser, 2011).
        let [ab, bc, cd] = [b - a, c - b, d - c].map(|chord| libm::sqrt(chord.length()));
        let leave = ((b - a) / ab - (c - a) / (ab + bc) + (c - b) / bc) * bc;
        let arrive = ((c - b) / bc - (d - b) / (bc + cd) + (d - c) / cd) * bc;
        let coefficients = [
            b,
            leave,
            3.0 * (c - b) - 2.0 * leave - arrive,
            2.0 * (b - c) + leave + arrive,
        ];
        Self { coefficients, ends }
    }

    fn extend(&self, out: &mut Vec<Station>) -> Option<()> {
        if out.is_empty() {
            out.push(self.station(0.0)?);
        }
        self.divide([0.0, 1.0], self.station(1.0)?, 0, out)
    }

    /// The frame at `t`, without its distance; none if the curve has no heading there.
    fn station(&self, t: f64) -> Option<Station> {
        let [c0, c1, c2, c3] = self.coefficients;
        let velocity = c1 + (2.0 * c2 + 3.0 * c3 * t) * t;
        let level = velocity.cross(DVec3::Y);
        let ease = t * t * (3.0 - 2.0 * t);
        let eased = |value: fn(&RibbonPoint) -> f32| {
            blend(
                f64::from(value(&self.ends[0])),
                f64::from(value(&self.ends[1])),
                ease,
            )
        };
        let bank = eased(RibbonPoint::bank);
        (level.length() > 1e-9 * (c1 + c2 + c3).length()).then(|| Station {
            center: c0 + (c1 + (c2 + c3 * t) * t) * t,
            tangent: velocity.normalize(),
            right: level.normalize() * libm::cos(bank) + DVec3::Y * libm::sin(bank),
            distance: 0.0,
            half_width: eased(RibbonPoint::width) / 2.0,
            bank,
        })
    }

    /// Adds stations after the last one in `out`, which is at `from`, up to `end`, which is at `to`.
    fn divide(
        &self,
        [from, to]: [f64; 2],
        end: Station,
        depth: u32,
        out: &mut Vec<Station>,
    ) -> Option<()> {
        let start = *out.last()?;
        let halfway = (from + to) / 2.0;
        let middle = self.station(halfway)?;
        if depth == 0 || depth < MAX_DEPTH && is_coarse(&start, &middle, &end) {
            self.divide([from, halfway], middle, depth + 1, out)?;
            return self.divide([halfway, to], end, depth + 1, out);
        }
        // Huygens's rule for the length of an arc from its chord and half chords.
        let halves = start.center.distance(middle.center) + middle.center.distance(end.center);
        let length = halves + (halves - start.center.distance(end.center)) / 3.0;
        out.push(Station {
            distance: start.distance + length,
            ..end
        });
        Some(())
    }
}

fn is_coarse(start: &Station, middle: &Station, end: &Station) -> bool {
    let turn =
        |of: fn(&Station) -> DVec3| of(start).distance(of(middle)) + of(middle).distance(of(end));
    let strays = |side: f64| {
        let edge = |station: &Station| station.center + station.right * (side * station.half_width);
        // Sliding along the road changes nothing that can be seen.
        let error = edge(middle) - (edge(start) + edge(end)) / 2.0;
        error.reject_from_normalized(middle.tangent).length() > MAX_ERROR
    };
    // Pieces not much longer than they are wide keep the index tight.
    let long = start.center.distance(end.center) > max(4.0, 4.0 * middle.half_width);
    long || turn(|station| station.tangent) > MAX_TURN
        || turn(|station| station.right) > MAX_TURN
        || strays(-1.0)
        || strays(1.0)
}
