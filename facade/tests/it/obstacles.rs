//! Colliders on a grid.

use underfoot::glam::{IVec2, Vec3Swizzles};
use underfoot::nav::Obstacle;
use underfoot::prelude::*;
use underfoot::spatial::{Capsule, Collider, Filter, Rect};
use underfoot_fixtures::Rng;
use underfoot_fixtures::world::random_collider;

use crate::support::{find, site_grid};

#[test]
fn a_cell_is_blocked_just_while_the_index_finds_a_collider_in_it() {
    for seed in 0..12 {
        let (mut rng, mut grid, mut obstacles) =
            (Rng::new(seed), site_grid(), ColliderObstacles::new());
        let mut colliders: Vec<_> = (0..20).map(|id| random_collider(&mut rng, id)).collect();
        for id in 20..40 {
            let place = rng.below(colliders.len() as u32) as usize;
            match rng.below(3) {
                0 => colliders[place] = random_collider(&mut rng, id),
                1 => colliders.insert(place, colliders[0]),
                _ => drop(colliders.remove(place)),
            }
            let index: SpatialIndex<_> = colliders.iter().copied().collect();
            let filter = rng.pick(&[
                Filter::any(),
                Filter::one_way(1),
                Filter::any().excluding(3),
            ]);
            obstacles.stamp(&mut grid, &index, filter).unwrap();

            for cell in (0..32 * 32).map(|at| IVec2::new(at % 32, at / 32)) {
                // A collider that only touches a cell may count either way.
                let [surely, maybe] = [0.495, 0.505].map(|side| {
                    let square = Rect::centered(grid.position(cell).xz(), [side; 2]);
                    index.overlap(square, filter).next().is_some()
                });
                assert!(
                    if grid.is_open(cell) { !surely } else { maybe },
                    "{seed}: {cell}"
                );
            }
            let mut fresh = site_grid();
            ColliderObstacles::new()
                .stamp(&mut fresh, &index, filter)
                .unwrap();
            assert_eq!(grid.revision(), fresh.revision());
            let [from, to] = [(); 2].map(|()| [rng.int(0..32), rng.int(0..32)]);
            let trip = RouteQuery::new(from, to);
            assert_eq!(find(&grid, trip), find(&fresh, trip));
        }
        obstacles.lift(&mut grid);
        assert!(grid == site_grid());
    }
}

#[test]
fn a_door_thinner_than_a_cell_blocks_until_it_is_lifted() {
    let trip = RouteQuery::new([0, 0], [31, 0]);
    for door in [
        Collider::new((), Capsule::new([-3.0, -9.0], [4.0, 9.0], 0.0)),
        Collider::rect((), [0.0, -9.0], [0.0, 9.0]),
        Collider::rotated_rect((), [0.0, 0.0], [30.0, 0.01], 1.2),
    ] {
        let (mut grid, mut obstacles) = (site_grid(), ColliderObstacles::new());
        let route = find(&grid, trip).unwrap();
        obstacles
            .stamp(&mut grid, &[door].into_iter().collect(), Filter::any())
            .unwrap();
        assert!(!grid.is_route_open(&route) && find(&grid, trip).is_none());
        obstacles.lift(&mut grid);
        assert_eq!(find(&grid, trip), Some(route));
    }
}

#[test]
fn the_grids_own_walls_and_obstacles_stay() {
    let (mut grid, mut obstacles) = (site_grid(), ColliderObstacles::new());
    grid.set_open([16, 16], false).unwrap();
    grid.stamp(Obstacle::circle([1.0, 1.0], 0.5)).unwrap();
    let before = grid.revision();
    let index = [Collider::circle((), [0.0, 0.0], 4.0)]
        .into_iter()
        .collect();
    obstacles.stamp(&mut grid, &index, Filter::any()).unwrap();
    assert_ne!(grid.revision(), before);
    obstacles
        .stamp(&mut grid, &SpatialIndex::<()>::new(), Filter::any())
        .unwrap();
    assert_eq!(grid.revision(), before);
}
