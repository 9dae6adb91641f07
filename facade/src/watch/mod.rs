//! Keeps a grid of floors up with a terrain.

mod backlog;
#[cfg(feature = "serde")]
pub(crate) mod wire;

use alloc::vec::Vec;

use glam::Vec2;
use underfoot_nav::{FloorGrid, FloorSource, NavError};
use underfoot_terrain::{Revision, Terrain};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use self::backlog::{Area, Backlog};

/// Re-bakes the floors that a terrain has changed, all at once or a few tiles at a time.
///
/// ```
/// use underfoot::prelude::*;
///
/// let (min, max) = ([-40.0, -40.0], [40.0, 40.0]);
/// let mut terrain = Terrain::builder(min, max).layout(TerrainLayout::new("dirt")).build()?;
/// let plan = FloorGrid::builder(min, max);
/// let mut floors = plan.bake(&terrain.as_ground().as_floors())?;
/// let mut watch = TerrainWatch::new(&terrain).with_budget(2);
///
/// terrain.strike(Blow::explosive(8.0, 8.0, 5e7))?;
/// loop {
///     terrain.step();
///     watch.catch_up(&terrain, &terrain.as_ground().as_floors(), &mut floors)?;
///     if terrain.is_at_rest() && watch.backlog() == 0 {
///         break;
///     }
/// }
/// assert!(floors == plan.bake(&terrain.as_ground().as_floors())?);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// Under a budget, what still waits decides the floors, so a watch is part of a game's state. Keep a
/// clone with each frame's terrain and floors, after [`catch_up`](Self::catch_up) and before the
/// terrain's next edit, and assign it to roll back. One watch serves one grid.
#[derive(Clone, Debug)]
pub struct TerrainWatch {
    seen: Revision,
    /// Tiles for each call.
    budget: Option<u32>,
    heights_only: bool,
    /// Changes of the terrain that came with a save, one for each of its chunks.
    unseen: Vec<Unseen>,
    marked: Vec<Area>,
    backlog: Backlog,
}

/// What has changed in one chunk of the terrain, and is not yet in the backlog.
#[derive(Clone, Copy, Debug)]
struct Unseen {
    area: Area,
    heights_moved: bool,
}

impl TerrainWatch {
    /// Follows the changes of `terrain` from now on, with no budget.
    #[must_use]
    pub fn new(terrain: &Terrain) -> Self {
        Self {
            seen: terrain.revision(),
            budget: None,
            heights_only: false,
            unseen: Vec::new(),
            marked: Vec::new(),
            backlog: Backlog::default(),
        }
    }

    /// Catches up with at most this many tiles a call, and always with at least one.
    ///
    /// The tile whose ground is farthest from its floors goes first, so a crater goes before a
    /// sprinkling of spoil. Each call that a tile waits counts as another centimetre, so none
    /// waits for ever. A tie goes to the lowest row, then column.
    #[must_use]
    pub fn with_budget(self, tiles: u32) -> Self {
        Self {
            budget: Some(tiles.max(1)),
            ..self
        }
    }

    /// Passes over scorch, fine marks and flames. That is right unless the floors have a
    /// [rule](crate::GroundFloors::with_rule) that reads materials or fire.
    #[must_use]
    pub fn heights_only(self) -> Self {
        Self {
            heights_only: true,
            ..self
        }
    }

    /// The tiles for each call, if there is a limit.
    #[must_use]
    pub fn budget(&self) -> Option<u32> {
        self.budget
    }

    /// How many tiles the last [`catch_up`](Self::catch_up) left waiting.
    #[must_use]
    pub fn backlog(&self) -> usize {
        self.backlog.tiles.len()
    }

    /// Has a change of something else than the terrain re-baked, such as a fallen bridge, with the
    /// urgency of the deepest crater. `a` and `b` are opposite corners, as (x, z) in metres. A
    /// rectangle with a NaN covers nothing.
    pub fn mark_changed(&mut self, a: impl Into<Vec2>, b: impl Into<Vec2>) {
        let (a, b) = (a.into(), b.into());
        if !(a.is_nan() || b.is_nan()) {
            self.marked.push(Area::point(a).union(Area::point(b)));
        }
    }

    /// Re-bakes `floors` from `source` where the terrain has changed, and tells how many tiles it
    /// caught up with. Once the [backlog](Self::backlog) is empty, the floors equal a fresh bake.
    ///
    /// # Errors
    /// If the source gives a floor that a bake would refuse. The tiles then go on waiting.
    pub fn catch_up(
        &mut self,
        terrain: &Terrain,
        source: &impl FloorSource,
        floors: &mut FloorGrid,
    ) -> Result<usize, NavError> {
        self.look(terrain);
        for area in self.marked.drain(..) {
            self.backlog.add(floors, area, |_| backlog::DEEPEST);
        }
        for change in self.unseen.drain(..) {
            let is_ranked = change.heights_moved && self.budget.is_some();
            if change.heights_moved || !self.heights_only {
                self.backlog.add(floors, change.area, |part| {
                    if is_ranked {
                        backlog::depth(terrain, floors, part)
                    } else {
                        0
                    }
                });
            }
        }
        let count = self.backlog.rank(self.budget);
        floors.rebake_all(source, self.backlog.first(count))?;
        self.backlog.finish(count);
        Ok(count)
    }

    /// A hash of the settings and of what waits, for peers to compare after a
    /// [`catch_up`](Self::catch_up).
    #[must_use]
    pub fn state_hash(&self) -> u64 {
        let settings = [self.budget.unwrap_or(0), self.heights_only.into()];
        let marked = self.marked.iter().flat_map(|area| area.bits());
        let waiting = self.backlog.tiles.iter().flat_map(|tile| {
            let rank = [tile.depth, tile.waited].map(u32::from);
            tile.area.bits().into_iter().chain(rank)
        });
        let words = settings.into_iter().chain(marked).chain(waiting);
        words.fold(0, |hash, word| xxh3_64_with_seed(&word.to_le_bytes(), hash))
    }

    /// Adds the terrain's new changes to `unseen`.
    fn look(&mut self, terrain: &Terrain) {
        // A rollback reports what it undoes, which a peer that did not roll back never hears of.
        let since = terrain.latest_revision_like(self.seen);
        let earlier = self.unseen.len();
        for change in terrain.changes_since(since) {
            let area = Area {
                min: change.min,
                max: change.max,
            };
            // The terrain reports one box for a chunk, whether or not a save came between.
            let same_chunk =
                |old: &&mut Unseen| chunk_of(terrain, old.area) == chunk_of(terrain, area);
            match self.unseen[..earlier].iter_mut().find(same_chunk) {
                Some(old) => {
                    old.area = old.area.union(area);
                    old.heights_moved |= change.heights_moved;
                }
                None => self.unseen.push(Unseen {
                    area,
                    heights_moved: change.heights_moved,
                }),
            }
        }
        self.seen = terrain.revision();
    }
}

/// The chunks that hold the first and the last cell of an area.
fn chunk_of(terrain: &Terrain, area: Area) -> [Vec2; 2] {
    let (cell, side) = (terrain.cell_size(), terrain.chunk_size() as f32);
    [area.min + cell / 2.0, area.max - cell / 2.0]
        .map(|at| ((at - terrain.min()) / (cell * side)).floor())
}
