//! Bad numbers reach every adapter. Nothing panics or hangs, and a refused edit changes nothing.

use underfoot::glam::{Vec2, Vec3};
use underfoot::nav::Cost;
use underfoot::prelude::*;
use underfoot::spatial::{Collider, Filter};
use underfoot_fixtures::tilemap::{jumble, random_mover};
use underfoot_fixtures::world::{Site, random_collider};
use underfoot_fixtures::{Rng, hostile};

use crate::support::{plain, site_grid};

fn float(rng: &mut Rng) -> f32 {
    hostile::float(rng, 10.0)
}

fn vec2(rng: &mut Rng) -> Vec2 {
    Vec2::new(float(rng), float(rng))
}

fn vec3(rng: &mut Rng) -> Vec3 {
    vec2(rng).extend(float(rng))
}

#[test]
fn terrain_as_ground_and_ground_as_floors() {
    let (mut site, mut rng) = (Site::new(1), Rng::new(1));
    (0..5).for_each(|_| site.disturb(&mut rng));
    let (ground, source) = (site.terrain.as_ground(), site.floors());
    for _ in 0..20_000 {
        let (a, b, range) = (vec3(&mut rng), vec3(&mut rng), float(&mut rng));
        if let Some(floor) = ground.sample_band(a.x, a.z, a.y, range) {
            assert!((a.y..range).contains(&floor.y) && floor.normal.is_normalized());
        }
        if let Some(hit) = ground.raycast(a, b, range) {
            assert!(hit.distance <= range && hit.point.is_finite() && hit.normal.is_normalized());
        }
        assert!(!source.obstructs(a, b) || !(a.is_nan() || b.is_nan()));
        source.floors(a.x, a.z, |floor| assert!(floor.y.is_finite()));
    }
}

#[test]
fn a_bad_rectangle_or_rule_leaves_the_floors_as_they_were() {
    let (ground, mut rng, mut refused) = (plain(), Rng::new(2), 0);
    let mut floors = Site::plan()
        .cell_size(2.0)
        .bake(&ground.as_floors())
        .unwrap();
    for _ in 0..2000 {
        let (before, cost) = (floors.clone(), float(&mut rng));
        let source = ground
            .as_floors()
            .with_rule(|x, _, _, floor| floor.with_cost(if x > 0.0 { cost } else { 2.0 }));
        if floors
            .rebake(&source, vec2(&mut rng), vec2(&mut rng))
            .is_err()
        {
            assert!(floors == before);
            refused += 1;
        }
    }
    assert!((500..1990).contains(&refused), "{refused}");
}

#[test]
fn a_surface_that_ignores_the_band_is_not_asked_for_ever() {
    struct Stubborn(f32);
    impl GroundSurface for Stubborn {
        fn sample_band(&self, _: f32, _: f32, _: f32, _: f32) -> Option<SurfaceHit> {
            Some(SurfaceHit::new(self.0, Vec3::Y))
        }
    }
    let bake = |y| Site::plan().cell_size(4.0).bake(&Stubborn(y).as_floors());
    assert_eq!(bake(1.0).unwrap().nodes_at([1, 1]).count(), 1);
    assert!(bake(f32::NAN).is_err() && bake(f32::NEG_INFINITY).is_err());
}

#[test]
fn a_height_field_as_a_base() {
    let (base, mut rng) = (Site::new(3).field.into_base(), Rng::new(3));
    for _ in 0..20_000 {
        let (min, max) = (vec2(&mut rng), vec2(&mut rng));
        let height = base.height(min.x, min.y);
        assert_eq!(height.is_nan(), min.is_nan());
        assert!(
            base.height_range(min, max)
                .is_none_or(|range| range.contains(&height))
        );
    }
}

#[test]
fn a_refused_collider_leaves_the_last_obstacles_in_place() {
    let (mut grid, mut obstacles) = (site_grid(), ColliderObstacles::new());
    let (mut rng, mut refused) = (Rng::new(4), 0);
    for _ in 0..1500 {
        let (a, b, size) = (vec2(&mut rng), vec2(&mut rng), float(&mut rng));
        let odd = rng.pick(&[
            Collider::circle(1, a, size),
            Collider::rect(1, a, b),
            Collider::rotated_rect(1, a, b, size),
            Collider::capsule(1, a, b, size),
        ]);
        let lasting = Collider::circle(2, [0.0, 0.0], 1.0);
        let index = [lasting, random_collider(&mut rng, 0), odd]
            .into_iter()
            .collect();
        let before = grid.revision();
        if obstacles.stamp(&mut grid, &index, Filter::any()).is_err() {
            assert_eq!(grid.revision(), before);
            refused += 1;
        }
    }
    obstacles.lift(&mut grid);
    assert!(grid == site_grid() && refused > 20, "{refused}");
}

#[test]
fn a_tile_space() {
    let (map, mut rng) = (jumble(5, [12, 9], 3), Rng::new(5));
    let (mut search, mut route) = (NavSearch::sparse(), Route::new());
    for _ in 0..5000 {
        let (space, z_scale) = (map.as_space(random_mover(&mut rng)), float(&mut rng));
        let scaled = space.with_z_scale(z_scale);
        assert_eq!(scaled.is_ok(), (0.001..=1000.0).contains(&z_scale));
        let (space, radius) = (scaled.unwrap_or(space), float(&mut rng));
        let [from, to] = [(); 2].map(|()| {
            let cell = [hostile::int(&mut rng, 12), hostile::int(&mut rng, 9)];
            let odd = TilePosition::new(cell, rng.pick(&[0, 1, -226, 511, i16::MIN, i16::MAX]));
            let nearest = space.nearest(vec3(&mut rng), float(&mut rng));
            assert!(nearest.is_none_or(|node| space.key(node).is_some()));
            nearest.unwrap_or(odd)
        });
        assert!(space.position(space.node(rng.bits())).is_finite());
        assert!(space.estimate_near(from, to, radius) < Cost::MAX);
        space.steps(from, |step| assert!(space.key(step.to).is_some()));
        space.steps_into(to, |step| assert!(space.key(step.to).is_some()));

        let trip = RouteQuery::new(from, to);
        let trip = rng.pick(&[trip, trip.with_goal_radius(radius), trip.allowing_partial()]);
        let outcome = search.find(&space, trip, &mut route);
        let has_route = matches!(outcome, RouteOutcome::Found | RouteOutcome::Partial);
        assert_eq!(space.is_route_open(&route), has_route);
    }
}

#[test]
fn a_bad_z_scale_is_named() {
    let map = TileMap::new([1, 1]).unwrap();
    let error = map.as_space(Mover::UO).with_z_scale(0.0).unwrap_err();
    assert_eq!(
        error.to_string(),
        "the z scale is 0, but must be 0.001 to 1000"
    );
}
