//! A tick that has been played before allocates nothing.

use underfoot::glam::Vec3;
use underfoot::prelude::*;
use underfoot::spatial::{Cone, Filter};
use underfoot::tilemap_z::IgnoreDoors;
use underfoot_fixtures::Rng;
use underfoot_fixtures::tilemap::{KEEP_UPSTAIRS, keep};
use underfoot_fixtures::world::{Site, random_collider};

use crate::support::{catch_up, site_grid};

#[track_caller]
fn assert_warm_run_is_free(mut run: impl FnMut()) {
    assert!(allocation_counter::measure(&mut run).count_total > 0);
    run();
    assert_eq!(allocation_counter::measure(run).count_total, 0);
}

#[test]
fn rebaking_routing_and_walking() {
    let mut sites = [Site::new(1), Site::new(1)];
    let mut rng = Rng::new(7);
    let seen = sites[1].terrain.revision();
    (0..6).for_each(|_| sites[1].disturb(&mut rng));
    let solid = sites[1].add_solid(&mut rng);
    let mut floors = Site::plan().bake(&sites[0].floors()).unwrap();
    let (mut search, mut route, mut path) = (NavSearch::new(&floors), Route::new(), NavPath::new());

    assert_warm_run_is_free(|| {
        for site in sites.iter().rev() {
            let before = floors.revision();
            catch_up(&mut floors, &site.floors(), &sites[1].terrain, seen);
            floors.rebake(&site.floors(), solid.min, solid.max).unwrap();
            assert_ne!(floors.revision(), before);

            let [from, to] = [-7.0, 7.0].map(|at| floors.nearest([at, 0.0, at], 9.0).unwrap());
            let _ = search.find(
                &floors,
                RouteQuery::new(from, to).allowing_partial(),
                &mut route,
            );
            floors.straighten(&mut route);
            assert!(floors.is_route_open(&route));
            path.set(&route);
            let aim = path.steer(floors.position(from)).target;
            assert!(
                site.ground()
                    .raycast(aim + Vec3::Y, Vec3::NEG_Y, 9.0)
                    .is_some()
            );
        }
    });
}

#[test]
fn settling_ground_that_is_followed_by_its_floors() {
    let mut site = Site::new(1);
    let mut floors = Site::plan().bake(&site.floors()).unwrap();
    let mut shell = |energy: f32| {
        let before = floors.revision();
        let memory = allocation_counter::measure(|| {
            let mut seen = site.terrain.revision();
            site.terrain
                .strike(Blow::explosive(-4.0, 4.0, energy))
                .unwrap();
            for _ in 0..200 {
                site.terrain.step();
                catch_up(&mut floors, &site.floors(), &site.terrain, seen);
                seen = site.terrain.revision();
            }
        });
        assert_ne!(floors.revision(), before);
        memory.count_total
    };
    assert!(shell(5e7) > 0);
    assert_eq!(shell(2e6), 0);
}

#[test]
fn stamping_colliders_that_move() {
    let (mut grid, mut obstacles, mut index) =
        (site_grid(), ColliderObstacles::new(), SpatialIndex::new());
    assert_warm_run_is_free(|| {
        let mut rng = Rng::new(8);
        for _ in 0..20 {
            index.rebuild((0..30).map(|id| random_collider(&mut rng, id)));
            obstacles
                .stamp(&mut grid, &index, Filter::one_way(1))
                .unwrap();
            let view = Cone::new([0.0, 0.0], [1.0, 0.0], 9.0, 3.0);
            assert!(index.overlap(view, Filter::any()).count() > 0);
        }
        obstacles.lift(&mut grid);
    });
}

#[test]
fn routing_on_a_tile_map() {
    let (map, mut search, mut route) = (keep(), NavSearch::sparse(), Route::new());
    let hierarchy = RouteHierarchy::new(&map.as_space(Mover::UO.with_filter(IgnoreDoors))).unwrap();
    assert_warm_run_is_free(|| {
        let space = map.as_space(Mover::UO.with_filter(IgnoreDoors));
        let trip = RouteQuery::new(
            space.nearest([44.2, 0.3, 33.9], 3.0).unwrap(),
            KEEP_UPSTAIRS,
        );
        assert_eq!(search.find(&space, trip, &mut route), RouteOutcome::Found);
        assert!(space.is_route_open(&route));
        let outcome = search.find(&space, trip.with_hierarchy(&hierarchy), &mut route);
        assert!(outcome == RouteOutcome::Found && search.used_hierarchy());
    });
}
