//! Line of sight, in exact integer arithmetic.
//!
//! The line is the true segment between the centres of two cells. Nothing is sampled or rounded,
//! which is why the answer is the same in both directions.

use glam::IVec2;

use crate::cell::{LandCorners, LandFlags, LandShape, StaticFlags, TilePosition};
use crate::map::TileMap;

/// # Seeing
impl TileMap {
    /// Whether the straight line between two points is clear, on flat-topped land.
    ///
    /// The points are exact: for two people, pass their eyes ([`TilePosition::raised`]). There is
    /// no limit on range, and the answer is the same in both directions.
    ///
    /// - Land blocks, unless it is void. Grazing it does not. From a cave under the land, only
    ///   passing through its surface blocks.
    /// - A static flagged [`StaticFlags::BLOCKS_SIGHT`] blocks from its base up to, but not
    ///   including, its top. One without height blocks a line that passes through it. One that
    ///   holds either point does not count, so a wall can be looked at.
    /// - A line through the very corner of two cells is blocked only if both of them block it.
    /// - Nothing off the map sees or is seen.
    pub fn line_of_sight(&self, from: TilePosition, to: TilePosition) -> bool {
        self.line_of_sight_over(LandShape::FlatTopped, from, to)
    }

    /// [`Self::line_of_sight`] over land of either shape.
    ///
    /// A stretched cell is two triangles that meet along its flatter diagonal, where walkers stand.
    pub fn line_of_sight_over(
        &self,
        shape: LandShape,
        from: TilePosition,
        to: TilePosition,
    ) -> bool {
        self.contains(from.cell())
            && self.contains(to.cell())
            && SightLine::new(self, shape, from, to).is_clear()
    }
}

/// Time runs from 0 to `whole` along the line. Places and heights are multiplied by `whole` too,
/// which makes every crossing of a cell's edge a whole number.
struct SightLine<'a> {
    map: &'a TileMap,
    shape: LandShape,
    ends: [TilePosition; 2],
    /// How long the line takes to cross one column, and one row, if it moves that way at all.
    pace: [i64; 2],
    /// At most 2³¹.
    whole: i64,
    from_a_cave: bool,
}

/// On which sides of the land's surface a part of the line lies.
#[derive(Clone, Copy, Default)]
struct Sides {
    above: bool,
    below: bool,
}

impl<'a> SightLine<'a> {
    fn new(map: &'a TileMap, shape: LandShape, from: TilePosition, to: TilePosition) -> Self {
        let [columns, rows] = (to.cell() - from.cell())
            .abs()
            .max(IVec2::ONE)
            .to_array()
            .map(i64::from);
        let mut line = Self {
            map,
            shape,
            ends: [from, to],
            pace: [2 * rows, 2 * columns],
            whole: 2 * columns * rows,
            from_a_cave: false,
        };
        line.from_a_cave =
            line.is_under_land(from.cell(), 0) || line.is_under_land(to.cell(), line.whole);
        line
    }

    fn is_clear(&self) -> bool {
        let [mut cell, last] = self.ends.map(TilePosition::cell);
        let step = (last - cell).signum();
        let first_edge = |axis: usize| {
            if step[axis] == 0 {
                i64::MAX
            } else {
                self.pace[axis] / 2
            }
        };
        let mut edges = [first_edge(0), first_edge(1)];
        let (mut entered, mut seen) = (0, Sides::default());
        loop {
            let left = edges[0].min(edges[1]).min(self.whole);
            // A hole in the land is a way from one side of it to the other.
            seen = self
                .sides(cell, [entered, left])
                .map_or_else(Sides::default, |here| Sides {
                    above: seen.above | here.above,
                    below: seen.below | here.below,
                });
            if seen.below && (seen.above || !self.from_a_cave)
                || self.meets_static(cell, [entered, left])
            {
                return false;
            }
            if cell == last {
                return true;
            }
            let blocks = |side: IVec2| {
                self.meets_static(side, [left, left])
                    || !self.from_a_cave && self.is_under_land(side, left)
            };
            if edges[0] == edges[1]
                && blocks(cell + step.with_y(0))
                && blocks(cell + step.with_x(0))
            {
                return false;
            }
            for axis in 0..2 {
                if edges[axis] == left {
                    cell[axis] += step[axis];
                    edges[axis] += self.pace[axis];
                }
            }
            entered = left;
        }
    }

    #[inline]
    fn height(&self, time: i64) -> i64 {
        let [from, to] = self.ends.map(|end| i64::from(end.z()));
        from * self.whole + (to - from) * time
    }

    #[inline]
    fn meets_static(&self, cell: IVec2, times: [i64; 2]) -> bool {
        let [a, b] = times.map(|time| self.height(time));
        self.map.statics_at(cell).iter().any(|item| {
            let holds = |end: &TilePosition| {
                end.cell() == cell && (item.z().get()..item.top()).contains(&end.z())
            };
            item.flags().contains(StaticFlags::BLOCKS_SIGHT)
                && a.min(b) < i64::from(item.top()) * self.whole
                && a.max(b) >= i64::from(item.z().get()) * self.whole
                && !self.ends.iter().any(holds)
        })
    }

    fn is_under_land(&self, cell: IVec2, time: i64) -> bool {
        self.sides(cell, [time, time])
            .is_some_and(|sides| sides.below)
    }

    /// Where the line is between two times in `cell`; `None` if the land there is void.
    #[inline]
    fn sides(&self, cell: IVec2, times: [i64; 2]) -> Option<Sides> {
        if self
            .map
            .cells()
            .word(cell)
            .flags()
            .contains(LandFlags::VOID)
        {
            return None;
        }
        let corners = self.map.corners_at(cell, self.shape);
        let [low, high] = [corners.low(), corners.high()].map(|z| i64::from(z.get()) * self.whole);
        let [a, b] = times.map(|time| self.height(time));
        Some(if low == high || a.min(b) > high {
            Sides {
                above: a.max(b) > high,
                below: a.min(b) < low,
            }
        } else {
            self.sides_of_slope(cell, corners, times)
        })
    }

    /// The gap between line and land is linear but for one bend, over the fold. So its extremes are
    /// at the two times or there.
    fn sides_of_slope(&self, cell: IVec2, corners: LandCorners, times: [i64; 2]) -> Sides {
        let [top, right, left, bottom] =
            [corners.top, corners.right, corners.left, corners.bottom].map(|z| i64::from(z.get()));
        // Mirrored in x if need be, so that the fold runs from (0, 0) to (1, 1).
        let mirrored = corners.folds_left_to_right();
        let [start, along_u, along_v, end] = if mirrored {
            [right, top, bottom, left]
        } else {
            [top, right, left, bottom]
        };
        let [from, to] = self.ends.map(TilePosition::cell);
        let points = times.map(|time| {
            let [u, v] = [0, 1].map(|axis| {
                self.whole / 2
                    + i64::from(from[axis] - cell[axis]) * self.whole
                    + i64::from(to[axis] - from[axis]) * time
            });
            let u = if mirrored { self.whole - u } else { u };
            let over_start = self.height(time) - start * self.whole;
            let over_u_side = over_start - (along_u - start) * u - (end - along_u) * v;
            let over_v_side = over_start - (along_v - start) * v - (end - along_v) * u;
            (
                u - v,
                over_u_side,
                if u >= v { over_u_side } else { over_v_side },
            )
        });

        let mut sides = Sides::default();
        // A walker's height is rounded down, by up to half a Z, and that must not count as below.
        let mut note = |gap: i128, weight: i128| {
            sides.above |= gap > 0;
            sides.below |= 2 * gap < -weight * i128::from(self.whole);
        };
        let [(side_a, plane_a, gap_a), (side_b, plane_b, gap_b)] = points;
        note(gap_a.into(), 1);
        note(gap_b.into(), 1);
        if side_a.signum() * side_b.signum() < 0 {
            let [a, b] = [side_a, side_b].map(|side| i128::from(side.abs()));
            note(i128::from(plane_a) * b + i128::from(plane_b) * a, a + b);
        }
        sides
    }
}
