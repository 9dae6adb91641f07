//! The main types and the adapters' traits, for a glob import.
//!
//! It can stand beside `bevy_ecs::prelude::*` and `bevy_math::prelude::*`. So it has no vector types
//! and no common words: take `Circle`, `Collider`, `Filter`, `Floor`, `Pad` and their like from
//! their own crate's module.

#[cfg(feature = "crowd")]
pub use underfoot_crowd::Crowd;
#[cfg(feature = "ground")]
pub use underfoot_ground::{
    BoxSurface, ColliderSurface, CompositeSurface, GroundError, GroundSurface, HeightField,
    HeightSurface, MeshSurface, RibbonPoint, RibbonSurface, SurfaceHit,
};
#[cfg(feature = "nav")]
pub use underfoot_nav::{
    FiniteSpace, FloorGrid, FloorNode, FloorSource, FlowField, FlowOutcome, FlowQuery, Landmarks,
    NavBatch, NavError, NavGraph, NavGrid, NavPath, NavSearch, Route, RouteHierarchy, RouteOutcome,
    RouteQuery, SearchSpace, SteerStatus, Walker,
};
#[cfg(feature = "spatial")]
pub use underfoot_spatial::{SpatialError, SpatialIndex};
#[cfg(feature = "terrain")]
pub use underfoot_terrain::{Blow, Earthwork, Terrain, TerrainBase, TerrainError, TerrainLayout};
#[cfg(feature = "tilemap-z")]
pub use underfoot_tilemap_z::{
    IsoProjection, Mover, StepFilter, TerrainZ, TileDirection, TileMap, TileMapError, TilePosition,
};

#[cfg(all(feature = "ground", feature = "nav"))]
pub use crate::AsFloors;
#[cfg(all(feature = "spatial", feature = "nav"))]
pub use crate::ColliderObstacles;
#[cfg(all(feature = "terrain", feature = "nav"))]
pub use crate::TerrainWatch;
#[cfg(all(feature = "terrain", feature = "ground"))]
pub use crate::{AsGround, IntoTerrainBase};
#[cfg(all(feature = "tilemap-z", feature = "nav"))]
pub use crate::{AsTileSpace, TileSpace};
