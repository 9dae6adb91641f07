//! Shots under gravity.

use underfoot_fixtures::Rng;
use underfoot_fixtures::terrain::{Hills, act, battlefield, flat, mesh_triangles};
use underfoot_terrain::glam::{DVec3, Vec3};
use underfoot_terrain::{Terrain, Trajectory, launch_angles};

/// The time of the first hit, by solving for the plane of every triangle.
fn first_hit(terrain: &Terrain, triangles: &[[Vec3; 3]], shot: Trajectory) -> Option<f64> {
    let (origin, velocity) = (shot.origin().as_dvec3(), shot.velocity().as_dvec3());
    let pull = DVec3::NEG_Y * f64::from(shot.gravity()) / 2.0;
    let times = triangles.iter().flat_map(|corners| {
        let [p, q, r] = corners.map(|corner| corner.as_dvec3());
        let normal = (q - p).cross(r - p);
        let [a, b, c] = [pull, velocity, origin - p].map(|it| it.dot(normal));
        let root = (b * b - 4.0 * a * c).sqrt();
        let times = if a == 0.0 {
            [-c / b; 2]
        } else {
            [root, -root].map(|it| (it - b) / (2.0 * a))
        };
        times.into_iter().filter(move |&time| {
            let point = origin + (velocity + pull * time) * time;
            (0.0..=shot.duration().into()).contains(&time)
                && terrain.contains(point.x as f32, point.z as f32)
                && [[p, q], [q, r], [r, p]]
                    .iter()
                    .all(|&[from, to]| (to - from).cross(point - from).y >= -1e-9)
        })
    });
    times.min_by(f64::total_cmp)
}

#[test]
fn a_shot_hits_the_first_of_all_the_triangles() {
    let mut hits = 0;
    for seed in 0..20 {
        let (mut terrain, mut rng) = (battlefield(seed), Rng::new(seed));
        (0..8).for_each(|_| act(&mut terrain, &mut rng));
        let triangles = mesh_triangles(&terrain);
        for _ in 0..60 {
            let mut vector = |side: f32, up: f32| {
                Vec3::new(
                    rng.float(-side..side),
                    rng.float(-1.0..up),
                    rng.float(-side..side),
                )
            };
            let (origin, velocity) = (vector(5.0, 3.0), vector(4.0, 5.0));
            let shot = Trajectory::new(
                origin,
                velocity * rng.pick(&[Vec3::ONE, Vec3::ONE, Vec3::Y, Vec3::new(200.0, -40.0, 0.0)]),
            )
            .with_gravity(rng.pick(&[9.81, 9.81, 1.0, 0.0]))
            .with_duration(rng.pick(&[f32::INFINITY, 0.7]));
            match (
                terrain.cast_shot(shot),
                first_hit(&terrain, &triangles, shot),
            ) {
                (Some(hit), Some(time)) => {
                    assert!(
                        hit.point.distance(shot.point_at(time as f32)) < 1e-3,
                        "{seed} {shot:?}"
                    );
                    assert!((f64::from(hit.time) - time).abs() < 1e-3);
                    hits += 1;
                }
                (hit, time) => assert!(
                    hit.is_none() && time.is_none(),
                    "{seed} {shot:?} {hit:?} {time:?}"
                ),
            }
        }
    }
    assert!(hits > 200, "{hits}");
}

#[test]
fn a_fast_shell_does_not_pass_through_a_thin_ridge() {
    let ridge = |x: f32, _| if (x - 400.0).abs() < 0.01 { 3.0 } else { 0.0 };
    let terrain = flat("dirt", 1000.0).base_fn(ridge).build().unwrap();
    let hit = terrain
        .cast_shot(Trajectory::new([-400.0, 3.5, 0.0], [1800.0, 0.0, 3.0]))
        .unwrap();
    assert!((399.9..400.0).contains(&hit.point.x) && hit.point.y > 2.5);
}

#[test]
fn both_launch_angles_reach_a_target_from_the_ground() {
    let (terrain, mut rng) = (
        flat("dirt", 2000.0)
            .base(Hills { height: 0.1 })
            .build()
            .unwrap(),
        Rng::new(1),
    );
    for _ in 0..200 {
        let [gun, target] = [-1.0, 1.0].map(|side| {
            let (x, z) = (side * rng.float(200.0..600.0), rng.float(-300.0..300.0));
            Vec3::new(x, terrain.height_at(x, z).unwrap(), z)
        });
        let angles = launch_angles(gun, target, 130.0, 9.81).unwrap();
        assert!(angles.low < angles.high);
        for angle in [angles.low, angles.high] {
            let hit = terrain
                .cast_shot(Trajectory::towards(gun, target, 130.0, angle))
                .unwrap();
            assert!(hit.point.distance(target) < 0.02, "{gun} {target} {hit:?}");
        }
        assert_eq!(
            terrain
                .cast_shot(Trajectory::new(gun, Vec3::NEG_Y))
                .map(|it| it.time < 1e-4),
            Some(true)
        );
        assert_eq!(launch_angles(gun, target, 50.0, 9.81), None);
    }
}

#[test]
fn a_shot_with_a_bad_number_hits_nothing() {
    let terrain = flat("dirt", 20.0).build().unwrap();
    let shot = Trajectory::new(Vec3::Y, Vec3::ZERO);
    assert!(terrain.cast_shot(shot).is_some());
    for bad in [f32::NAN, f32::NEG_INFINITY, -2e9] {
        let shots = [
            shot.with_gravity(bad),
            shot.with_gravity(-bad),
            shot.with_duration(bad),
            Trajectory::new([0.0, -bad, 0.0], Vec3::ZERO),
            Trajectory::new(Vec3::Y, [0.0, bad, 0.0]),
            Trajectory::towards(Vec3::Y, Vec3::X, bad, 0.5),
        ];
        assert!(
            shots
                .into_iter()
                .all(|shot| terrain.cast_shot(shot).is_none())
        );
        assert_eq!(launch_angles(Vec3::Y, Vec3::X, bad, 9.81), None);
        assert_eq!(launch_angles(Vec3::Y, Vec3::X, 10.0, bad), None);
        assert_eq!(launch_angles(Vec3::Y, Vec3::X * bad, 10.0, 9.81), None);
    }
}
