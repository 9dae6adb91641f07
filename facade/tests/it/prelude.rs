//! A name that two glob imports share is an error only where it is used, so this uses them all.

use bevy_ecs::prelude::*;
use bevy_math::prelude::*;
use underfoot::prelude::*;

macro_rules! names {
    ($($name:ident)*) => {
        const NAMES: &[&str] = &[$(stringify!($name)),*];
        $(#[allow(unused_imports, reason = "resolving the name is the test")]
        use $name as _;)*
    };
}

names! {
    AsFloors AsGround AsTileSpace Blow BoxSurface ColliderObstacles ColliderSurface CompositeSurface Crowd
    Earthwork FiniteSpace FloorGrid FloorNode FloorSource FlowField FlowOutcome FlowQuery
    GroundError GroundSurface HeightField HeightSurface IntoTerrainBase IsoProjection Landmarks
    MeshSurface Mover NavBatch NavError NavGraph NavGrid NavPath NavSearch RibbonPoint RibbonSurface
    Route RouteHierarchy RouteOutcome RouteQuery SearchSpace SpatialError SpatialIndex SteerStatus StepFilter
    SurfaceHit Terrain TerrainBase TerrainError TerrainLayout TerrainWatch
    TerrainZ TileDirection TileMap
    TileMapError TilePosition TileSpace Walker
}

#[test]
fn every_name_of_the_prelude_stands_beside_bevys() {
    let source = include_str!("../../src/prelude.rs");
    let code = source.lines().filter(|line| !line.starts_with("//"));
    let mut exported: Vec<_> = code
        .flat_map(|line| line.split(|letter: char| !letter.is_alphanumeric()))
        .filter(|word| word.starts_with(char::is_uppercase))
        .collect();
    exported.sort();
    assert_eq!(exported, NAMES);

    // These are Bevy's, or they would be ambiguous.
    let _: (Circle, Cone, Rect, Vec3, IVec2, World, Entity);
}
