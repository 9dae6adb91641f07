//! Keeping a clone of a large world and then making one small edit allocates under 200 kB.

use underfoot::nav::Obstacle;
use underfoot::prelude::*;

#[track_caller]
fn assert_cheap<T: Clone>(world: &mut T, edit: impl FnOnce(&mut T) -> bool) {
    let memory = allocation_counter::measure(|| {
        let _kept = std::hint::black_box(world.clone());
        assert!(edit(world));
    });
    assert!(memory.bytes_total < 200_000, "{} bytes", memory.bytes_total);
}

#[test]
fn a_graph_is_shared_with_its_clone() {
    let mut plan = NavGraph::builder();
    let nodes = Vec::from_iter((0..80_000).map(|x| plan.node([x as f32, 0.0, 0.0])));
    let edges = Vec::from_iter(nodes.windows(2).map(|two| plan.edge(two[0], two[1]).id()));
    let mut graph = plan.build().unwrap();
    assert_cheap(&mut graph, |graph| {
        graph.set_edge_cost(edges[9], 2.0).is_ok()
    });
    assert_cheap(&mut graph, |graph| {
        graph.set_edge_open(edges[9], false).is_ok()
    });
    assert_cheap(&mut graph, |graph| graph.set_open(nodes[3], false).is_ok());
}

#[test]
fn a_grid_with_obstacles_and_its_hierarchy_are_shared_with_their_clones() {
    let mut grid = NavGrid::new([1024, 1024]).unwrap();
    assert_cheap(&mut grid, |grid| grid.set_open([9, 9], false).is_ok());
    let post = |i: u32| Obstacle::circle([(i % 70 * 14) as f32, (i / 70 * 14) as f32], 1.0);
    let posts = Vec::from_iter((0..4900).map(|i| grid.stamp(post(i)).unwrap()));
    assert_cheap(&mut grid, |grid| grid.lift(posts[100]).is_some());
    assert_cheap(&mut grid, |grid| grid.stamp(post(100)).is_ok());
    assert_cheap(&mut grid, |grid| grid.set_cost([500, 9], 2.0).is_ok());

    // The first update sizes the working memory.
    let mut hierarchy = RouteHierarchy::new(&grid).unwrap();
    grid.set_open([40, 40], false).unwrap();
    hierarchy.update(&grid).unwrap();
    grid.set_open([50, 50], false).unwrap();
    assert_cheap(&mut hierarchy, |hierarchy| hierarchy.update(&grid) == Ok(1));
}

#[test]
fn floors_are_shared_with_their_clone() {
    let field = HeightField::from_fn([513, 513], [1.0; 2], |x, _| x as f32 / 9.0).unwrap();
    let mut floors = FloorGrid::builder([0.0; 2], [512.0; 2])
        .cell_size(1.0)
        .bake(&field.as_floors())
        .unwrap();
    assert_cheap(&mut floors, |floors| {
        floors.stamp(Obstacle::circle([50.0; 2], 1.0)).is_ok()
    });
}
