//! Bending bars, and opening the slabs that they hold up.

use glam::IVec2;

use super::blow::Blow;
use super::bowl::Bowl;
use crate::catalogue::ProfileIndex;
use crate::field::grid::Area;
use crate::field::strata::Bars;
use crate::field::surface::Spot;
use crate::field::vertex::Node;
use crate::math::most;
use crate::setup::Setup;
use crate::state::State;

/// What a blow does to the structure of a slab.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Strain {
    profile: ProfileIndex,
    /// The corners of the cells of the blow and of its mark, which are in the patch at any cell size.
    pub corners: Area,
    /// The radius of the patch, in cells.
    radius: f32,
    /// Joules that each vertex of the patch takes.
    bend: u32,
    pub opens: bool,
}

impl Strain {
    /// `centre` is the column at `spot`, down to the floor of any mark.
    pub fn new(
        state: &State,
        blow: &Blow,
        spot: &Spot,
        centre: &Node,
        bowl: &Bowl,
    ) -> Option<Self> {
        let setup = &*state.ground.setup;
        let strata = setup.strata(centre.profile);
        let struck = setup.grid.locate(blow.place()).0;
        let patch = |radius: f32, bend: u32, opens: bool| Self {
            profile: centre.profile,
            corners: Area::new(spot.cell.min(struck), spot.cell.max(struck) + 1),
            radius: radius * setup.grid.per_metre as f32,
            bend,
            opens,
        };
        if !strata.has_bars() {
            let through = strata.has_drop()
                && centre.wear.dug <= strata.limit
                && bowl.depth >= centre.left(setup);
            return through.then(|| patch(0.0, 0, true));
        }
        let bars = strata.bars_at(centre.wear.dug)?;
        if bowl.depth < centre.wear.loose || !are_bare(state, spot, centre, &bars) {
            return None;
        }
        let bend = (blow.energy() + 0.5) as u32;
        let fails = centre.wear.bend.saturating_add(bend) >= bars.yield_energy;
        Some(patch(
            most(bowl.radius, bars.spacing),
            bend,
            fails && bars.lowest && strata.has_drop(),
        ))
    }

    /// How far from the blow, in cells, it may change a vertex that is not a corner of the cell.
    pub fn reach(&self) -> f32 {
        // Earlier blows fell a little to one side, and the ground that they bent opens too.
        if self.opens {
            2.0 * self.radius
        } else {
            self.radius
        }
    }

    /// `distance` is the square of that from the blow, in cells.
    pub fn bend(&self, setup: &Setup, vertex: IVec2, distance: f32, node: &mut Node) {
        let in_patch = node.profile == self.profile
            && (self.corners.contains(vertex) || distance <= self.radius * self.radius);
        if let Some(bars) = setup
            .strata(node.profile)
            .bars_at(node.wear.dug)
            .filter(|_| in_patch)
        {
            node.wear.bend = node
                .wear
                .bend
                .saturating_add(self.bend)
                .min(bars.yield_energy);
        }
    }

    /// Whether a vertex, once bent and dug, falls.
    pub fn drops(&self, setup: &Setup, vertex: IVec2, distance: f32, node: &Node) -> bool {
        let strata = setup.strata(node.profile);
        let is_weak = if strata.has_bars() {
            node.wear.bend > 0 && distance <= self.reach() * self.reach()
        } else {
            node.wear.dug == strata.limit
        };
        self.opens && node.profile == self.profile && (self.corners.contains(vertex) || is_weak)
    }
}

/// Whether bars show at the spot or so near it that a blow there strikes the same bar.
fn are_bare(state: &State, spot: &Spot, centre: &Node, bars: &Bars) -> bool {
    let (setup, near) = (&*state.ground.setup, 0.75 * bars.spacing);
    let is_near = |place: glam::Vec2| place.distance_squared(spot.place) <= near * near;
    let shows = |node: &Node| node.profile == centre.profile && node.wear.dug >= bars.depth;
    let grid = &setup.grid;
    let around = Area::around(grid.to_cells(spot.place), f64::from(near) * grid.per_metre);
    let mut vertices = around.overlap(grid.vertices()).points();
    let mut marks = state.marks.all().iter().filter(|mark| is_near(mark.place));
    shows(centre)
        || vertices
            .any(|vertex| is_near(grid.place_of(vertex)) && shows(&state.ground.node(vertex)))
        || marks.any(|mark| {
            state
                .ground
                .spot_at(mark.place)
                .is_some_and(|it| shows(&it.node.lowered(setup, mark.depth)))
        })
}
