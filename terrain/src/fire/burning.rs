//! Patches burn, light their neighbours and go out.

use glam::IVec2;

use super::flame::scorch;
use super::map::Ignition;
use super::patches::{LIFE, PATCH, Patch, patch_middle, vertices_of_patch};
use crate::changes::journal::Touch;
use crate::field::grid::Area;
use crate::hash::{mix, pack};
use crate::math::most;
use crate::state::STEP_RATE;
use crate::terrain::Terrain;

/// A patch writes its scorch once in this many steps.
const BEAT: u32 = 10;
/// The fewest steps before a patch lights those beside it, and how many more it may take. The
/// quickest path sets the pace of a front, which comes to about 0.3 m/s.
const DELAY: (u32, u32) = (84, 48);
/// How far from its middle a patch scorches, in metres: to the corners of the square round it.
const GLOW: f32 = PATCH * core::f32::consts::SQRT_2;

impl Terrain {
    pub(crate) fn spread_fire(&mut self) {
        for position in 0..self.state.fire.patches.len() {
            self.state.fire.patches[position].age += 1;
            let patch = self.state.fire.patches[position];
            if patch.age % BEAT == BEAT / 2 {
                self.smoulder(&patch);
            }
            let luck = mix(pack(patch.at) ^ u64::from(patch.source.x.to_bits()).rotate_left(20));
            let delay = DELAY.0 + (luck % u64::from(DELAY.1)) as u32;
            if patch.age == delay {
                self.light_beside(&patch, [IVec2::NEG_Y, IVec2::NEG_X, IVec2::X, IVec2::Y]);
            } else if patch.age == delay * 17 / 12 {
                self.light_beside(
                    &patch,
                    [
                        IVec2::NEG_ONE,
                        IVec2::new(1, -1),
                        IVec2::new(-1, 1),
                        IVec2::ONE,
                    ],
                );
            }
        }
        // All burn equally long, so the first to catch is the first to go out.
        while let Some(patch) = self.state.fire.put_out(LIFE) {
            self.record_patch(patch);
        }
        while let Some(patch) = self.state.fire.start_next(self.budgets().burning_patches()) {
            self.record_patch(patch);
        }
    }

    /// Records that a patch has caught, begun to burn or gone out.
    pub(crate) fn record_patch(&mut self, patch: IVec2) {
        let grid = &self.state.ground.setup.grid;
        self.journal
            .record(grid, vertices_of_patch(grid, patch), Touch::Marks);
    }

    /// Heat falls off to nothing at the middles of the patches beside it. The heat of neighbours
    /// then adds up evenly, and the edge of a fire is soft.
    fn smoulder(&mut self, patch: &Patch) {
        let grid = &self.setup().grid;
        let middle = grid.to_cells(patch_middle(grid, patch.at));
        let reach = f64::from(PATCH) * grid.per_metre;
        let per_reach = 1.0 / reach;
        self.apply_heat(Area::around(middle, reach), |setup, vertex, node, tally| {
            let away = ((vertex.as_dvec2() - middle) * per_reach).as_vec2().abs();
            node.wear.burnt |=
                away.x < 0.501 && away.y < 0.501 && setup.material(node.exposed(setup)).flammable();
            let heat = most(0.0, 1.0 - away.x) * most(0.0, 1.0 - away.y);
            scorch(setup, node, heat * (BEAT as f32 / STEP_RATE), tally);
        });
    }

    fn light_beside(&mut self, patch: &Patch, offsets: [IVec2; 4]) {
        let reach = most(0.0, self.setup().fire_reach - GLOW);
        for at in offsets.map(|offset| patch.at + offset) {
            let middle = patch_middle(&self.setup().grid, at);
            if middle.distance_squared(patch.source) < reach * reach {
                self.try_to_light(at, middle, patch.source, Ignition::Spread);
            }
        }
    }
}
