//! Striking the ground.

use super::blow::{Blow, Crater};
use super::plan::{Cutting, Plan, Shape};
use crate::error::TerrainError;
use crate::terrain::Terrain;

/// # Blows
impl Terrain {
    /// Digs a blow's bowl, raises its rim and throws its spoil. A bowl of less than 1.5 cells in
    /// radius is kept as a [`FineMark`](crate::FineMark) instead.
    ///
    /// A blow that misses the ground or is too weak for it changes nothing, and its result
    /// [says so](Crater::is_nothing).
    ///
    /// # Errors
    /// If a number in the blow is NaN or infinite, or its energy or radius is negative.
    pub fn strike(&mut self, blow: Blow) -> Result<Crater, TerrainError> {
        blow.check()?;
        let Some(plan) = Plan::new(&self.state, blow) else {
            return Ok(Plan::nothing(&self.state, blow.place()));
        };
        let mut cutting = Cutting::new();
        let cut = self.edit(plan.area, |setup, vertex, node| {
            plan.apply(setup, vertex, node, &mut cutting)
        });
        cutting.tally.sort();
        let crater = plan.crater(self.setup(), &cutting.tally);
        match plan.shape {
            Shape::Mark(size) if crater.fine => {
                if size.depth > 0 {
                    self.leave_mark(&plan, size);
                    self.chip(&blow, &crater);
                }
            }
            _ => {
                if let Some(position) = plan.mark_position {
                    self.set_mark(position, None);
                }
                if cut.heights_moved {
                    let rim = self.scatter_spoil(&blow, &crater, plan.spot.place, &cutting.tally);
                    self.unsettle(cut.vertices.union(rim));
                }
            }
        }
        self.finish();
        Ok(crater)
    }

    /// Tells exactly what [`strike`](Self::strike) would, and changes nothing.
    ///
    /// # Errors
    /// As for `strike`.
    pub fn preview(&self, blow: Blow) -> Result<Crater, TerrainError> {
        blow.check()?;
        let Some(plan) = Plan::new(&self.state, blow) else {
            return Ok(Plan::nothing(&self.state, blow.place()));
        };
        let mut cutting = Cutting::new();
        for vertex in plan.area.points() {
            let mut node = self.state.ground.node(vertex);
            if node.is_ground() {
                plan.apply(self.setup(), vertex, &mut node, &mut cutting);
            }
        }
        cutting.tally.sort();
        Ok(plan.crater(self.setup(), &cutting.tally))
    }
}
