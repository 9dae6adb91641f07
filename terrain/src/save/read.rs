//! From the wire form to a state, checking everything that the simulation relies on.

use alloc::sync::Arc;
use alloc::vec::Vec;

use glam::{IVec2, Vec3};

use super::error::{TerrainLoadError, require};
use super::frame::check_version;
use super::wire::{self, BLOW_KINDS, Settings, TerrainSnapshot};
use super::write::lies_in;
use crate::actions::Blow;
use crate::catalogue::MaterialIndex;
use crate::grid::Area;
use crate::ground::{Ground, Wear};
use crate::hash::{Random, pack};
use crate::layout::Zoning;
use crate::setup::Setup;
use crate::state::State;
use crate::state::fire::{Fire, LIFE, Patch, all_patches};
use crate::state::ledger::Flows;
use crate::state::marks::{Dent, Marks};
use crate::state::pieces::{Piece, Pieces};
use crate::state::slides::Slides;

type Result<T> = core::result::Result<T, TerrainLoadError>;

/// Leaves counters room to count on without overflowing.
const MAX_COUNTER: u64 = 1 << 62;

pub(super) fn check_settings(setup: &Setup, snapshot: &TerrainSnapshot) -> Result<()> {
    check_version(snapshot.format)?;
    let difference = Settings::new(setup).difference(&snapshot.settings);
    difference.map_or(Ok(()), |setting| {
        Err(TerrainLoadError::Mismatch { setting })
    })
}

/// The state that has the vertices and marks of `start` outside `areas`, and all else from `snapshot`.
pub(super) fn state(start: &State, areas: &[Area], snapshot: &TerrainSnapshot) -> Result<State> {
    let setup = &*start.ground.setup;
    require(
        snapshot.next_mark < MAX_COUNTER && snapshot.next_piece < MAX_COUNTER,
        "counter",
    )?;
    require((0.0..1.0).contains(&snapshot.leftover), "leftover time")?;
    let [dug, added, gone, taken, broken] = snapshot.ledger;
    Ok(State {
        marks: marks(start, areas, snapshot)?,
        pieces: pieces(setup, snapshot)?,
        slides: slides(setup, snapshot)?,
        fire: fire(setup, snapshot)?,
        ground: ground(&start.ground, areas, snapshot)?,
        flows: Flows {
            dug,
            added,
            gone,
            taken,
            broken,
        },
        random: Random(snapshot.random),
        clock: snapshot.clock,
        leftover: snapshot.leftover,
    })
}

/// What can be checked only on the whole.
pub(super) fn check_whole(state: &State) -> Result<()> {
    let is_in_ground = |dent: &Dent| {
        let spot = state.ground.spot_at(dent.place);
        spot.is_some_and(|spot| dent.depth <= spot.node.left(&state.ground.setup))
    };
    let dents = state.marks.dents();
    require(
        dents.len() <= state.ground.setup.budgets.marks() as usize,
        "number of marks",
    )?;
    require(
        dents.is_sorted_by(|a, b| a.serial < b.serial),
        "order of marks",
    )?;
    require(
        dents
            .last()
            .is_none_or(|dent| dent.serial < state.marks.next_serial),
        "order of marks",
    )?;
    require(dents.iter().all(is_in_ground), "mark")?;
    require(state.ledger().is_balanced(), "ledger")
}

fn ground(start: &Ground, areas: &[Area], snapshot: &TerrainSnapshot) -> Result<Ground> {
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
fn check_size(ground: &Ground, worn: &[(IVec2, Wear)]) -> Result<()> {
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

fn marks(start: &State, areas: &[Area], snapshot: &TerrainSnapshot) -> Result<Marks> {
    let setup = &*start.ground.setup;
    require(
        snapshot.marks.len() <= setup.budgets.marks() as usize,
        "number of marks",
    )?;
    let read = |mark: &wire::Mark| {
        let is_sound = setup.grid.contains(mark.place.into())
            && (1e-7..=Blow::MAX_RADIUS).contains(&mark.radius)
            && mark.depth > 0;
        is_sound.then_some(Dent {
            id: mark.id,
            serial: mark.serial,
            place: mark.place.into(),
            radius: mark.radius,
            depth: mark.depth,
            surface: mark.surface,
            material: material(setup, mark.material)?,
            kind: *BLOW_KINDS.get(usize::from(mark.kind))?,
            count: mark.count,
            struck_at: mark.struck_at,
        })
    };
    let mut dents = all(&snapshot.marks, "mark", read)?;
    dents.extend(
        start
            .marks
            .dents()
            .iter()
            .filter(|dent| !lies_in(&setup.grid, dent, areas)),
    );
    dents.sort_by_key(|dent| dent.serial);
    let mut marks = Marks::default();
    dents.into_iter().for_each(|dent| marks.push(dent));
    marks.next_serial = snapshot.next_mark;
    Ok(marks)
}

fn pieces(setup: &Setup, snapshot: &TerrainSnapshot) -> Result<Pieces> {
    require(
        snapshot.pieces.len() <= setup.budgets.pieces() as usize,
        "number of pieces",
    )?;
    let read = |piece: &wire::Piece| {
        let material = material(setup, piece.material)?;
        let [velocity, spin] = piece.motion.unwrap_or_default().map(Vec3::from);
        let (position, is_soft) = (
            Vec3::from(piece.position),
            setup.material(material).is_soft(),
        );
        let is_sound = [position, velocity, spin]
            .iter()
            .all(|it| it.abs().cmple(Vec3::splat(1e6)).all())
            && (0.0..=1e3).contains(&piece.radius)
            && if is_soft {
                piece.motion.is_some()
            } else {
                piece.load == 0
            };
        is_sound.then_some(Piece {
            id: piece.id,
            material,
            kind: setup.material(material).debris(),
            radius: piece.radius,
            position,
            velocity,
            spin,
            bounces: piece.bounces,
            at_rest: piece.motion.is_none(),
            load: piece.load,
        })
    };
    let list = all(&snapshot.pieces, "piece", read)?;
    let in_order = list.is_sorted_by(|a, b| a.id < b.id)
        && list.last().is_none_or(|last| last.id < snapshot.next_piece);
    require(in_order, "order of pieces")?;
    Ok(Pieces {
        resting: list.iter().filter(|piece| piece.at_rest).count(),
        list,
        next_id: snapshot.next_piece,
    })
}

fn slides(setup: &Setup, snapshot: &TerrainSnapshot) -> Result<Slides> {
    let areas = all(&snapshot.slides, "slide", |rectangle| {
        rectangle.within(setup.grid.vertices())
    })?;
    require(
        snapshot.slide_cursor < areas.first().map_or(1, |area| area.count()),
        "slide",
    )?;
    let mut slides = Slides::default();
    areas.into_iter().for_each(|area| slides.push(area));
    slides.cursor = snapshot.slide_cursor;
    Ok(slides)
}

fn fire(setup: &Setup, snapshot: &TerrainSnapshot) -> Result<Fire> {
    let read = |patch: &wire::Patch| {
        let (at, source) = (patch.at.into(), patch.source.into());
        let is_sound = all_patches(&setup.grid).contains(at)
            && setup.grid.contains(source)
            && patch.age < LIFE;
        is_sound.then_some(Patch {
            at,
            source,
            age: patch.age,
        })
    };
    let patches = all(&snapshot.patches, "burning patch", read)?;
    require(
        patches.is_sorted_by(|a, b| a.age >= b.age),
        "order of burning patches",
    )?;
    require(
        snapshot.caught.is_sorted_by(|a, b| a.0 < b.0),
        "order of burnt patches",
    )?;
    Ok(Fire {
        patches: patches.into(),
        caught: snapshot.caught.clone(),
    })
}

fn material(setup: &Setup, index: u8) -> Option<MaterialIndex> {
    setup
        .catalogue
        .material(MaterialIndex(index))
        .map(|_| MaterialIndex(index))
}

/// Reads every item, or names the part in which one is bad.
pub(super) fn all<W, T>(
    items: &[W],
    part: &'static str,
    read: impl Fn(&W) -> Option<T>,
) -> Result<Vec<T>> {
    items
        .iter()
        .map(read)
        .collect::<Option<_>>()
        .ok_or(TerrainLoadError::Malformed { part })
}
