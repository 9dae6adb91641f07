//! Adding fine marks within their budgets, and listing them.

use glam::{IVec2, Vec2};

use super::list::{FineMark, Mark};
use crate::blast::plan::{FINE_RADIUS, MarkSize, Plan};
use crate::changes::journal::Touch;
use crate::field::grid::Area;
use crate::math::{floor2, least, most, sqrt, to_metres};
use crate::state::STEP_RATE;
use crate::terrain::Terrain;

impl Terrain {
    /// Puts down the mark that `plan` leaves, in place of the one that it fell on.
    pub(crate) fn leave_mark(&mut self, plan: &Plan, size: MarkSize) {
        let old = plan
            .mark_position
            .map(|position| self.state.marks.all()[position]);
        let (setup, node, serial) = (self.setup(), plan.spot.node, self.state.marks.next_serial);
        let mark = Mark {
            id: old.map_or(serial, |old| old.id),
            serial,
            place: plan.spot.place,
            radius: size.radius,
            depth: size.depth,
            surface: node.wear.offset(),
            material: node.lowered(setup, size.depth).exposed(setup),
            kind: plan.blow.kind(),
            count: old.map_or(0, |old| old.count).saturating_add(1),
            struck_at: self.state.clock,
        };
        if let Some(position) = plan.mark_position {
            self.set_mark(position, None);
        }
        self.state.marks.reserve(self.budgets().marks());
        self.state.marks.push(mark);
        self.state.marks.next_serial += 1;
        self.record_mark(&mark);
        if old.is_none() {
            self.merge_if_crowded(mark.place);
            self.drop_if_full();
        }
    }

    /// Merges the nearest pair in the square of `place`, the oldest such pair if there is a tie.
    fn merge_if_crowded(&mut self, place: Vec2) {
        let (origin, side) = (self.min().as_dvec2(), self.budgets().mark_area_side());
        let square_of =
            |place: Vec2| -> IVec2 { floor2((place.as_dvec2() - origin) / f64::from(side)) };
        let (marks, square) = (self.state.marks.all(), square_of(place));
        let is_in_square = |mark: &Mark| {
            mark.place.distance_squared(place) < 3.0 * side * side
                && square_of(mark.place) == square
        };
        self.scratch
            .reserve(self.state.ground.setup.budgets.marks_per_area() as usize + 1);
        self.scratch.extend(
            (0..)
                .zip(marks)
                .filter(|(_, mark)| is_in_square(mark))
                .map(|(position, _)| position),
        );
        let mut nearest = (f32::INFINITY, None);
        if self.scratch.len() > self.budgets().marks_per_area() as usize {
            for (index, &first) in self.scratch.iter().enumerate() {
                for &second in &self.scratch[index + 1..] {
                    let pair = [first as usize, second as usize];
                    let distance = marks[pair[0]].place.distance_squared(marks[pair[1]].place);
                    if distance < nearest.0 {
                        nearest = (distance, Some(pair));
                    }
                }
            }
        }
        self.scratch.clear();
        let Some([older, newer]) = nearest.1 else {
            return;
        };
        // The deeper one stays where it is, since its depth was dug through the strata there.
        let (kept, lost) = if marks[older].depth > marks[newer].depth {
            (older, newer)
        } else {
            (newer, older)
        };
        let (a, b) = (marks[kept], marks[lost]);
        let widest = most(a.radius, 0.99 * FINE_RADIUS * self.cell_size());
        let radius = least(sqrt(a.radius * a.radius + b.radius * b.radius), widest);
        self.set_mark(
            kept,
            Some(Mark {
                radius,
                count: a.count.saturating_add(b.count),
                ..a
            }),
        );
        self.set_mark(lost, None);
    }

    /// Drops the oldest marks down to the budget. One on bent bars goes only if all are.
    fn drop_if_full(&mut self) {
        while self.state.marks.all().len() > self.budgets().marks() as usize {
            let (marks, ground) = (self.state.marks.all(), &self.state.ground);
            let is_straight = |mark: &Mark| {
                ground
                    .node(ground.setup.grid.nearest_vertex(mark.place))
                    .wear
                    .bend
                    == 0
            };
            self.set_mark(marks.iter().position(is_straight).unwrap_or(0), None);
        }
    }

    /// Replaces or removes a mark, and records that.
    pub(crate) fn set_mark(&mut self, position: usize, mark: Option<Mark>) {
        let old = self.state.marks.set(position, mark);
        for mark in [Some(old), mark].iter().flatten() {
            self.record_mark(mark);
        }
    }

    pub(crate) fn record_mark(&mut self, mark: &Mark) {
        let grid = &self.state.ground.setup.grid;
        let covered = Area::around(
            grid.to_cells(mark.place),
            f64::from(mark.radius) * grid.per_metre,
        );
        let vertices = covered.union(Area::point(grid.nearest_vertex(mark.place)));
        self.journal
            .record(grid, vertices.overlap(grid.vertices()), Touch::Marks);
        self.marks_version += 1;
    }

    /// A mark loses as much depth as the surface round it has been dug down or buried.
    pub(crate) fn wear_mark_down(&mut self, position: usize) {
        let mark = self.state.marks.all()[position];
        let worn = self.state.ground.spot_at(mark.place).and_then(|spot| {
            let (setup, surface) = (self.setup(), spot.node.wear.offset());
            let depth = mark
                .depth
                .saturating_sub(surface.abs_diff(mark.surface))
                .min(spot.node.left(setup));
            let material = spot.node.lowered(setup, depth).exposed(setup);
            (depth > 0).then_some(Mark {
                depth,
                surface,
                material,
                ..mark
            })
        });
        if worn != Some(mark) {
            self.set_mark(position, worn);
        }
    }
}

/// # Fine marks
impl Terrain {
    /// The fine marks, the one struck longest ago first.
    pub fn marks(&self) -> impl ExactSizeIterator<Item = FineMark> + '_ {
        self.state.marks.all().iter().map(|mark| FineMark {
            id: mark.id,
            point: self.on_ground(mark.place),
            radius: mark.radius,
            depth: to_metres(mark.depth),
            material: mark.material,
            kind: mark.kind,
            count: mark.count,
            age: self.state.clock.wrapping_sub(mark.struck_at) as f32 / STEP_RATE,
        })
    }

    /// A counter that rises whenever the marks change, by a load or a rollback too.
    #[must_use]
    pub fn marks_version(&self) -> u64 {
        self.marks_version
    }
}
