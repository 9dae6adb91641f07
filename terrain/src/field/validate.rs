//! A slow check of all that is derived from the vertices.

use glam::IVec2;

use super::base::Span;
use super::grid::Area;
use super::store::Ground;
use super::vertex::Wear;
use crate::math::to_metres;
use crate::sparse::shared::BLOCK_BITS;

impl Ground {
    /// Panics unless the chunks, sums and bounds are what the vertices, base and layout give.
    pub fn validate(&self) {
        let (setup, grid) = (&*self.setup, &self.setup.grid);
        let touched = self.touched_over(grid.vertices());
        assert_eq!(touched.len(), self.chunks.count);
        let holds = |span: Span, value: f32| span[0] <= value && value <= span[1];
        let (mut hash, mut loose) = (0u64, 0u64);
        for at in touched {
            let (chunk, block) = self
                .chunk(at)
                .zip(self.chunks.map.block(at))
                .expect("it is touched");
            self.validate_bounds(grid.vertices_of(at).points());
            for vertex in grid.vertices_of(at).points() {
                let (node, height) = (self.node(vertex), chunk.heights[grid.slot(at, vertex)]);
                let (wear, offset) = (node.wear, to_metres(node.wear.offset()));
                assert_eq!(node.profile, self.zoning.profile_by_scan(grid, vertex));
                assert_eq!(node.profile, self.zoning.profile_at(grid, vertex));
                if !node.is_ground() {
                    assert!(height.is_nan() && wear.is_untouched());
                    assert!(setup.base.height(grid, vertex).is_nan());
                    continue;
                }
                assert_eq!(
                    [node.base, height],
                    [setup.base.height(grid, vertex), node.height()]
                );
                assert!(holds(self.offsets, offset));
                assert!((0..=BLOCK_BITS).all(|level| holds(block.summary.span(at, level), offset)));
                assert!(setup.strata(node.profile).allows(wear.dug));
                assert!(
                    node.loose_material()
                        .is_none_or(|it| setup.material(it).is_soft())
                );
                if grid.owner_of(vertex) == at {
                    hash = hash.wrapping_add(wear.hash_change(&Wear::default(), vertex));
                    loose = loose.wrapping_add(wear.loose.into());
                    let cells = Area::new((vertex - 1).max(IVec2::ZERO), vertex);
                    let mut repeaters = grid.chunks_over(cells).points();
                    assert!(wear.offset() == 0 || repeaters.all(|it| self.chunk(it).is_some()));
                }
            }
        }
        assert_eq!((hash, loose), (self.hash, self.loose));
    }
}
