//! The vertices in a save.

use alloc::sync::Arc;
use alloc::vec::Vec;

use glam::IVec2;

use super::grid::Area;
use super::store::Ground;
use super::vertex::Wear;
use crate::hash::pack;
use crate::layout::zoning::Zoning;
use crate::save::error::{TerrainLoadError, require};
use crate::save::wire::TerrainSnapshot;

pub(crate) fn read_ground(
    start: &Ground,
    areas: &[Area],
    snapshot: &TerrainSnapshot,
) -> Result<Ground, TerrainLoadError> {
    let setup = &*start.setup;
    let zoning = Zoning::new(snapshot.layout.clone(), &setup.catalogue, &setup.grid)
        .map_err(TerrainLoadError::Layout)?;
    let worn = snapshot.vertices.decode(&setup.grid)?;
    check_size(start, &worn)?;

    let mut ground = start.clone();
    ground.rezone(Arc::new(zoning));
    for &area in areas {
        ground.edit_touched(area, |_, _, node| node.wear = Wear::default());
    }
    for run in worn.chunk_by(|(a, _), (b, _)| *b == *a + IVec2::X) {
        let (area, mut written) = (Area::new(run[0].0, run[run.len() - 1].0), 0);
        ground.edit(area, |setup, vertex, node| {
            let wear = run[area.position(vertex)].1;
            let is_soft = setup
                .repose
                .get(usize::from(wear.loose_material))
                .is_some_and(Option::is_some);
            if setup.strata(node.profile).allows(wear.dug) && (wear.loose == 0 || is_soft) {
                node.wear = wear;
                written += 1;
            }
        });
        require(written == run.len(), "vertex")?;
    }
    Ok(ground)
}

/// Counts the chunks that the vertices would fill, before any is allocated.
fn check_size(ground: &Ground, worn: &[(IVec2, Wear)]) -> Result<(), TerrainLoadError> {
    let grid = &ground.setup.grid;
    let (mut chunks, mut last) = (Vec::new(), Area::EMPTY);
    for &(vertex, _) in worn {
        let holders = grid.chunks_over(Area::new((vertex - 1).max(IVec2::ZERO), vertex));
        if core::mem::replace(&mut last, holders) != holders {
            chunks.extend(holders.points().map(pack));
        }
    }
    chunks.sort_unstable();
    chunks.dedup();
    let (needed, limit) = (
        chunks.len() as u64 * ground.chunk_bytes(),
        ground.setup.load_limit,
    );
    if needed > limit {
        Err(TerrainLoadError::TooLarge { needed, limit })
    } else {
        Ok(())
    }
}
