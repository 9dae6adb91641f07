//! The vertices in a save.

use alloc::sync::Arc;
use alloc::vec::Vec;

use glam::IVec2;

use super::grid::Area;
use super::planes::Planes;
use super::store::Ground;
use super::vertex::Wear;
use crate::catalogue::wire::MaterialMap;
use crate::hash::pack;
use crate::layout::TerrainLayout;
use crate::layout::shape::EdgeRule;
use crate::layout::zoning::Zoning;
use crate::save::error::{TerrainLoadError, require};
use crate::save::parts::check_limit;

/// The parts of a snapshot that hold its ground.
pub(crate) struct SavedGround<'a> {
    pub layout: &'a TerrainLayout,
    pub vertices: &'a Planes,
    /// Format 1 has none.
    pub revetment: Option<&'a Vec<i64>>,
    pub keeps_unlisted: bool,
    pub has_old_edges: bool,
}

pub(crate) fn read_ground(
    start: &Ground,
    areas: &[Area],
    saved: &SavedGround<'_>,
    materials: &MaterialMap,
) -> Result<Ground, TerrainLoadError> {
    let setup = &*start.setup;
    // Another rule would give some vertices other strata than those that were dug.
    let edge_rule = if saved.has_old_edges && saved.layout.has_polygons() {
        EdgeRule::ByWinding
    } else {
        EdgeRule::Inside
    };
    let zoning = if *saved.layout == start.zoning.layout && edge_rule == start.zoning.edge_rule {
        Arc::clone(&start.zoning)
    } else {
        Arc::new(
            Zoning::new(
                saved.layout.clone(),
                edge_rule,
                &setup.catalogue,
                &setup.grid,
            )
            .map_err(TerrainLoadError::Layout)?,
        )
    };
    let worn = saved.vertices.decode(&setup.grid, saved.revetment)?;
    check_size(start, &worn)?;

    let mut ground = start.clone();
    ground.rezone(zoning);
    if !saved.keeps_unlisted {
        for &area in areas {
            ground.edit_touched(area, |_, _, node| node.wear = Wear::default());
        }
    }
    for run in worn.chunk_by(|(a, _), (b, _)| *b == *a + IVec2::X) {
        let (area, mut written) = (Area::new(run[0].0, run[run.len() - 1].0), 0);
        ground.edit(area, |setup, vertex, node| {
            let mut wear = run[area.position(vertex)].1;
            if wear.loose > 0 {
                match materials.get(wear.loose_material) {
                    Some(material) if setup.material(material).is_soft() => {
                        wear.loose_material = material.0
                    }
                    _ => return,
                }
            }
            if setup.strata(node.profile).allows(wear.dug) {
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
    check_limit(&ground.setup, chunks.len() as u64 * ground.chunk_bytes())
}
