//! Carrying a grading out.

use alloc::vec::Vec;

use glam::IVec2;

use super::grading::{Form, Grading};
use super::survey::Survey;
use crate::catalogue::MaterialIndex;
use crate::error::TerrainError;
use crate::field::grid::Area;
use crate::field::vertex::Node;
use crate::ledger::{Tally, Volumes, credit};
use crate::setup::Setup;
use crate::terrain::Terrain;

/// The ground that a [`Grading`] moves.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct CutAndFill {
    /// What it digs out and carries off.
    pub cut: Volumes,
    /// The cubic metres that it brings in.
    pub fill: f32,
    /// The cubic metres that stay where they should not: rigid ground, or below the last stratum.
    pub uncut: f32,
}

/// Running totals, in units.
struct Quantities {
    cut: Tally,
    fill: u64,
    uncut: u64,
    material: MaterialIndex,
    cuts_rigid: bool,
}

impl Terrain {
    /// Levels an area, cuts a trench or raises a bank. What is cut is carried off and what is
    /// filled is brought in, both through the [`Ledger`](crate::Ledger).
    ///
    /// # Errors
    /// If a number is NaN or out of range, the work reaches too many vertices, or its material is
    /// unknown or rigid.
    pub fn grade(&mut self, grading: &Grading) -> Result<CutAndFill, TerrainError> {
        let mut survey = Survey::new(&self.setup().grid, grading)?;
        let (mut quantities, mut moved) = (self.quantities(grading)?, Vec::new());
        while let Some(area) = survey.next_piece(&self.state.ground) {
            let edit = self.edit(area, |setup, vertex, node| {
                let has_moved = quantities.apply(setup, node, survey.moves[area.position(vertex)]);
                moved.extend((has_moved && grading.revetted()).then_some(vertex));
            });
            self.unsettle(edit.vertices);
        }
        self.revet_round(&moved);
        quantities.cut.sort();
        self.state
            .flows
            .carry_off(&self.state.ground.setup, &quantities.cut);
        credit(&mut self.state.flows.added, quantities.fill);
        self.finish();
        Ok(quantities.in_cubic_metres(self.setup()))
    }

    /// Tells exactly what [`grade`](Self::grade) would, and changes and allocates nothing.
    ///
    /// # Errors
    /// As for `grade`.
    pub fn preview_grading(&self, grading: &Grading) -> Result<CutAndFill, TerrainError> {
        let (ground, mut survey) = (
            &self.state.ground,
            Survey::new(&self.setup().grid, grading)?,
        );
        let mut quantities = self.quantities(grading)?;
        while let Some(area) = survey.next_piece(ground) {
            for (vertex, &up) in area.points().zip(&survey.moves).filter(|it| *it.1 != 0) {
                let mut node = ground.node(vertex);
                if node.is_ground() {
                    quantities.apply(&ground.setup, &mut node, up);
                }
            }
        }
        quantities.cut.sort();
        Ok(quantities.in_cubic_metres(self.setup()))
    }

    fn quantities(&self, grading: &Grading) -> Result<Quantities, TerrainError> {
        let fills = !matches!(grading.form, Form::Trench { .. });
        Ok(Quantities {
            cut: Tally::new(),
            fill: 0,
            uncut: 0,
            material: if fills {
                self.soft_material(grading.material())?
            } else {
                MaterialIndex(0)
            },
            cuts_rigid: grading.cuts_rigid(),
        })
    }

    /// Holds up whatever would slide on or beside `vertices`.
    fn revet_round(&mut self, vertices: &[IVec2]) {
        let all = self.setup().grid.vertices();
        for vertex in vertices
            .iter()
            .flat_map(|&it| Area::point(it).grow(1).overlap(all).points())
        {
            if !self.state.ground.is_gentle(vertex) && self.would_slip(vertex) {
                self.edit(Area::point(vertex), |_, _, node| node.wear.revet());
            }
        }
    }
}

impl Quantities {
    /// Moves a vertex `up` micrometres, or as far as it goes, and tells whether it moved.
    fn apply(&mut self, setup: &Setup, node: &mut Node, up: i32) -> bool {
        let wanted = up.unsigned_abs();
        if up > 0 {
            let laid = node.wear.pile(wanted, self.material);
            (self.fill, node.wear.revetment) = (self.fill + u64::from(laid), 0);
            return laid > 0;
        }
        let dug = node.excavate(setup, wanted, self.cuts_rigid, &mut self.cut);
        self.uncut += u64::from(wanted - dug);
        dug > 0
    }

    fn in_cubic_metres(&self, setup: &Setup) -> CutAndFill {
        let volume = |units: u64| (units as f64 * setup.grid.unit_volume()) as f32;
        CutAndFill {
            cut: self.cut.volumes(setup),
            fill: volume(self.fill),
            uncut: volume(self.uncut),
        }
    }
}
