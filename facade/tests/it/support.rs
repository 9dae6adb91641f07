//! Short ways to build a scene and ask for a route.

use underfoot::glam::Vec3;
use underfoot::ground::{ColliderSet, Pad, Solid};
use underfoot::prelude::*;
use underfoot_fixtures::world::Site;

pub fn find<S: SearchSpace>(space: &S, trip: RouteQuery<'_, S::Node>) -> Option<Route<S::Node>> {
    let mut route = Route::new();
    (NavSearch::new(space).find(space, trip, &mut route) == RouteOutcome::Found).then_some(route)
}

/// The route between the floors at two points, which must exist.
#[track_caller]
pub fn walk(floors: &FloorGrid, from: [f32; 3], to: [f32; 3]) -> Option<Route<FloorNode>> {
    let node = |point| floors.nearest(point, floors.cell_size() + 0.3);
    let (from, to) = (node(from).expect("a start"), node(to).expect("a goal"));
    find(floors, RouteQuery::new(from, to))
}

pub fn highest<N>(route: &Route<N>) -> f32 {
    let heights = route.points().iter().map(|point| point.y);
    heights.max_by(f32::total_cmp).unwrap()
}

/// Level ground under the whole of [`Site::plan`].
pub fn plain() -> BoxSurface {
    BoxSurface::new([Pad::new([-20.0, -20.0], [20.0, 20.0], 0.0)]).unwrap()
}

pub fn boxes(corners: impl IntoIterator<Item = [[f32; 3]; 2]>) -> ColliderSet {
    let mut set = ColliderSet::new();
    for [min, max] in corners {
        set.insert(Solid::cuboid(min, max).unwrap()).unwrap();
    }
    set
}

pub fn tops(set: &ColliderSet) -> ColliderSurface<'_> {
    ColliderSurface::new(set, -100.0, 100.0).unwrap()
}

pub fn quad(corners: [impl Into<Vec3>; 4]) -> MeshSurface {
    MeshSurface::new(corners, &[0, 1, 2, 0, 2, 3]).unwrap()
}

pub fn terrain_of(profile: &str) -> Terrain {
    let builder = Terrain::builder([-Site::HALF; 2], [Site::HALF; 2]);
    builder.layout(TerrainLayout::new(profile)).build().unwrap()
}

/// Catches the floors up with each change of the terrain since `seen`.
pub fn catch_up(
    floors: &mut FloorGrid,
    source: &impl FloorSource,
    terrain: &Terrain,
    seen: underfoot::terrain::Revision,
) {
    for change in terrain.changes_since(seen) {
        floors.rebake(source, change.min, change.max).unwrap();
    }
}

/// A grid of half-metre cells over a [`Site`].
pub fn site_grid() -> NavGrid {
    let grid = NavGrid::new([32, 32]).unwrap().with_cell_size(0.5).unwrap();
    grid.with_origin([-Site::HALF, 0.0, -Site::HALF]).unwrap()
}
