//! The ground and the floors baked from it, kept in step as the ground changes.

use anyhow::Result;
use underfoot::glam::{Vec2, Vec3, Vec3Swizzles};
use underfoot::ground::{ColliderSet, RayHit, Solid};
use underfoot::nav::Tags;
use underfoot::prelude::*;
use underfoot::terrain::{Budgets, Catalogue, Crater, Flame, Profile, Revision, Stratum};

use crate::demo::stage::{SQUARE, Stage, Tree, Works};

/// The road and its bridge.
pub const ROAD: Tags = Tags::new(1);
/// Wherever a fire may spread.
pub const FIRE: Tags = Tags::new(2);
/// How far a fire spreads, in metres.
pub const FIRE_REACH: f32 = 5.0;

const CELL_SIZE: f32 = 0.5;
const OFF_ROAD_COST: f32 = 1.4;

pub struct World {
    pub terrain: Terrain,
    pub works: Option<Works>,
    pub trees: Vec<Tree>,
    pub craters: Vec<Crater>,
    pub fires: Vec<Vec2>,
    pub floors: FloorGrid,
    solids: ColliderSet,
    /// The moment of the terrain that the floors show.
    baked: Revision,
}

impl World {
    pub fn new(
        Stage {
            field,
            works,
            trees,
        }: Stage,
        seed: u64,
    ) -> Result<Self> {
        let (min, max) = (field.region().min, field.region().max);
        let meadow = Profile::new(
            "meadow",
            [Stratum::new("turf", 0.05), Stratum::new("soil", 4.0)],
        );
        let terrain = Terrain::builder(min, max)
            .base(field.into_base())
            .catalogue(Catalogue::default().with_profile(meadow)?)
            .layout(layout(works.as_ref()))
            .cell_size(CELL_SIZE / 2.0)
            .budgets(Budgets::default().with_pieces_per_blow(110))
            .fire_reach(FIRE_REACH)
            .seed(seed)
            .build()?;

        let mut solids = ColliderSet::new();
        for block in works.iter().flat_map(|works| &works.blocks) {
            solids.insert(Solid::hull(block.corners())?)?;
        }
        for Tree { foot, height } in &trees {
            solids.insert(Solid::cuboid(
                foot - 0.3,
                foot + Vec3::new(0.3, *height, 0.3),
            )?)?;
        }

        // The sides of a crater are steeper than this, even once they have slumped.
        let walker = Walker::default()
            .with_radius(0.3)
            .with_max_slope(28f32.to_radians())
            .with_max_step(0.35)
            .with_max_drop(0.35);
        let plan = FloorGrid::builder(min, max)
            .cell_size(CELL_SIZE)
            .walker(walker);
        let floors = plan.bake(&floor_source(
            ground(&terrain, works.as_ref(), &solids),
            &[],
        ))?;
        Ok(Self {
            baked: terrain.revision(),
            terrain,
            works,
            trees,
            craters: Vec::new(),
            fires: Vec::new(),
            floors,
            solids,
        })
    }

    /// The earth, the road and the solids as one surface.
    pub fn ground(&self) -> impl GroundSurface {
        ground(&self.terrain, self.works.as_ref(), &self.solids)
    }

    pub fn shell(&mut self, blow: Blow) -> Result<()> {
        self.craters.push(self.terrain.strike(blow)?);
        Ok(())
    }

    /// Lights the grass, and tags all that the fire may reach.
    pub fn ignite(&mut self, at: Vec2) -> Result<()> {
        self.terrain.burn(Flame::new(at.x, at.y, 1.0))?;
        self.fires.push(at);
        let source = floor_source(
            ground(&self.terrain, self.works.as_ref(), &self.solids),
            &self.fires,
        );
        Ok(self
            .floors
            .rebake(&source, at - FIRE_REACH - 1.0, at + FIRE_REACH + 1.0)?)
    }

    /// Re-bakes the floors wherever the earth has moved since the last call.
    pub fn catch_up(&mut self) -> Result<()> {
        let source = floor_source(
            ground(&self.terrain, self.works.as_ref(), &self.solids),
            &self.fires,
        );
        for change in self
            .terrain
            .changes_since(self.baked)
            .filter(|change| change.heights_moved)
        {
            self.floors.rebake(&source, change.min, change.max)?;
        }
        self.baked = self.terrain.revision();
        Ok(())
    }

    /// Where the feet of someone at `from` land after a short move.
    pub fn step(&self, from: Vec3, by: Vec2) -> Option<Vec3> {
        let to = from.xz() + by;
        let hit = self.ground().sample(to.x, to.y, from.y)?;
        Some(Vec3::new(to.x, hit.y, to.y))
    }

    /// Whether a point is on a floor, and safe from fire.
    pub fn is_footing(&self, at: Vec3) -> bool {
        let mut nodes = self
            .floors
            .cell_at(at)
            .into_iter()
            .flat_map(|cell| self.floors.nodes_at(cell));
        nodes.any(|node| (self.floors.position(node).y - at.y).abs() < 0.35)
            && !is_near(&self.fires, at.xz())
    }
}

fn ground<'a>(
    terrain: &'a Terrain,
    works: Option<&'a Works>,
    solids: &'a ColliderSet,
) -> impl GroundSurface {
    let solids = ColliderSurface::new(solids, -1e3, 1e3).expect("the window is not empty");
    (
        terrain.as_ground(),
        MaybeRoad(works.map(|works| &works.road)),
        solids,
    )
}

/// The floors of the ground: cheapest on the road, and tagged.
fn floor_source(ground: impl GroundSurface, fires: &[Vec2]) -> impl FloorSource {
    underfoot::GroundFloors::new(ground).with_rule(move |x, z, hit, floor| {
        // Only a road has a width.
        if hit.half_width.is_finite() {
            floor.with_tags(ROAD)
        } else if is_near(fires, Vec2::new(x, z)) {
            floor.with_cost(OFF_ROAD_COST).with_tags(FIRE)
        } else {
            floor.with_cost(OFF_ROAD_COST)
        }
    })
}

fn is_near(fires: &[Vec2], at: Vec2) -> bool {
    fires
        .iter()
        .any(|fire| fire.distance(at) < FIRE_REACH + 0.8)
}

/// Meadow, with sand in the gully and at its mouth, and paving in the yard.
fn layout(works: Option<&Works>) -> TerrainLayout {
    let mut layout = TerrainLayout::new("meadow");
    let Some(works) = works else { return layout };
    for (metres, bed) in works.gully.iter().enumerate() {
        let along = metres as f32 / works.gully.len() as f32;
        let width = 0.7 + 1.7 * along * along + 0.12 * libm::sinf(0.45 * metres as f32);
        layout = layout.with_circle(bed.xz(), works.gully_half_width() * width, "sand");
    }
    layout.with_polygon(SQUARE.map(|corner| works.in_yard(corner)), "stone_paving")
}

/// A road, or no ground at all.
struct MaybeRoad<'a>(Option<&'a RibbonSurface>);

impl GroundSurface for MaybeRoad<'_> {
    fn sample_band(&self, x: f32, z: f32, lo: f32, hi: f32) -> Option<SurfaceHit> {
        self.0?.sample_band(x, z, lo, hi)
    }

    fn raycast(&self, origin: Vec3, direction: Vec3, range: f32) -> Option<RayHit> {
        self.0?.raycast(origin, direction, range)
    }
}
