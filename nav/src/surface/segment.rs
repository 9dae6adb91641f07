//! Walls as segments, and a disc among them. Lengths are in cells.

use glam::Vec2;

use crate::sqrt::sqrt;

/// All within `thickness` of a segment.
#[derive(Clone, Copy, Debug)]
pub struct Wall {
    pub(crate) start: Vec2,
    pub(crate) end: Vec2,
    pub(crate) thickness: f32,
}

impl Wall {
    #[inline(always)]
    pub(crate) fn thin(start: Vec2, end: Vec2) -> Self {
        Self {
            start,
            end,
            thickness: 0.0,
        }
    }

    /// From the nearest point of the segment to `point`.
    #[inline(always)]
    pub(crate) fn away(&self, point: Vec2) -> Vec2 {
        away_from(self.start, self.end, point)
    }

    #[inline(always)]
    pub(crate) fn distance(&self, point: Vec2) -> f32 {
        sqrt(self.away(point).length_squared()) - self.thickness
    }

    /// Whether it is nearer than `gap` to the segment from `from` to `to`.
    #[inline]
    pub(crate) fn is_within(&self, gap: f32, from: Vec2, to: Vec2) -> bool {
        let limit = (gap + self.thickness) * (gap + self.thickness);
        let aways = [
            self.away(from),
            self.away(to),
            away_from(from, to, self.start),
            away_from(from, to, self.end),
        ];
        let splits = |a: Vec2, b: Vec2, c: Vec2, d: Vec2| {
            (b - a).perp_dot(c - a) * (b - a).perp_dot(d - a) < 0.0
        };
        aways.iter().any(|away| away.length_squared() < limit)
            || (splits(from, to, self.start, self.end) && splits(self.start, self.end, from, to))
    }

    /// After what share of `way` a disc at `from` first comes within `gap` of it, and the direction
    /// out of the wall there. One that is nearer already is stopped only if it would go deeper.
    #[inline]
    pub(crate) fn first_contact(&self, gap: f32, from: Vec2, way: Vec2) -> Option<(f32, Vec2)> {
        let (gap, away) = (gap + self.thickness, self.away(from));
        // The distance to a segment is convex along a line: once it stops falling, it never does again.
        if away.dot(way) >= 0.0 {
            return None;
        }
        if away.length_squared() <= gap * gap {
            return Some((0.0, away.normalize_or_zero()));
        }
        let (along, length) = (self.end - self.start).normalize_and_length();
        let side = if along.perp_dot(from - self.start) < 0.0 {
            -along.perp()
        } else {
            along.perp()
        };
        let (height, closing) = (side.dot(from - self.start) - gap, -side.dot(way));
        if closing > 0.0 {
            // Rounding can put it a little inside.
            let share = height.clamp(0.0, f32::MAX) / closing;
            if (0.0..=length).contains(&along.dot(from + way * share - self.start)) {
                return Some((share, side));
            }
        }
        let round = |corner: Vec2| {
            let (offset, speed) = (from - corner, way.length_squared());
            let (middle, miss) = (-offset.dot(way) / speed, offset.perp_dot(way));
            let depth = (gap * gap - miss * miss / speed) / speed;
            (middle > 0.0 && depth > 0.0).then(|| {
                let share = (middle - sqrt(depth)).clamp(0.0, f32::MAX);
                (share, (offset + way * share).normalize_or_zero())
            })
        };
        let contacts = [round(self.start), round(self.end)].into_iter().flatten();
        contacts.reduce(|first, other| if other.0 < first.0 { other } else { first })
    }
}

/// From the nearest point of a segment to `point`.
#[inline(always)]
pub(crate) fn away_from(start: Vec2, end: Vec2, point: Vec2) -> Vec2 {
    let (along, offset) = (end - start, point - start);
    offset - along * (offset.dot(along) / (along.length_squared() + 1e-30)).clamp(0.0, 1.0)
}
