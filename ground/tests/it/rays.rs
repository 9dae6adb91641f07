//! Rays against a scan of every triangle.

use underfoot_fixtures::Rng;
use underfoot_fixtures::ground::{reference, scenes};
use underfoot_ground::glam::{Vec2, Vec3};
use underfoot_ground::*;

use crate::conformance::Plain;
use crate::{field, near};

/// From above, below or outside; half of them along grid lines or diagonals, or through vertices.
fn ray(rng: &mut Rng, field: &HeightField) -> (Vec3, Vec3) {
    let mut at = Vec2::new(rng.float(-0.2..1.2), rng.float(-0.2..1.2)) * field.size().as_vec2();
    let mut direction =
        scenes::point(rng, 1.0) * Vec3::new(1.0, rng.pick(&[0.0, 0.05, 0.3, 4.0]), 1.0);
    if rng.chance(0.5) {
        at = at.round();
        let [x, z] = [0; 2].map(|_| rng.int(-1..2) as f32);
        direction = Vec3::new(
            x * field.spacing().x,
            rng.float(-1.0..1.0),
            z * field.spacing().y,
        );
    }
    let at = field.origin() + at * field.spacing();
    (Vec3::new(at.x, rng.float(-7.0..7.0), at.y), direction)
}

/// A hit must be no later than a sure one, and no sooner than a possible one.
#[track_caller]
fn check(found: Option<f32>, [sure, possible]: [Option<f64>; 2], context: impl std::fmt::Debug) {
    let [found, sure, possible] =
        [found.map(f64::from), sure, possible].map(|distance| distance.unwrap_or(1e30));
    assert!(
        found <= sure * 1.00001 + 1e-4 && found >= possible * 0.99999 - 1e-4,
        "{found} is not in {possible}..{sure}: {context:?}"
    );
}

#[test]
fn field_and_mesh_rays_agree_with_a_scan() {
    let mut hits = 0;
    for seed in 0..180 {
        let mut rng = Rng::new(seed);
        let mut field = scenes::awkward_field(&mut rng);
        for _ in 0..2 {
            let (triangles, mesh) = (
                reference::triangles(&field.mesh()),
                scenes::mesh_surface(&field.mesh()),
            );
            for _ in 0..120 {
                let (origin, direction) = ray(&mut rng, &field);
                let [strict, touching, loose] = [-1e-7, 1e-11, 1e-4]
                    .map(|slack| reference::scan(&triangles, origin, direction, slack));
                let hit = field.raycast(origin, direction, f32::INFINITY);
                let context = (seed, origin, direction);
                check(hit.map(|hit| hit.distance), [touching, loose], context);
                check(
                    mesh.raycast(origin, direction, f32::INFINITY)
                        .map(|hit| hit.distance),
                    [strict, loose],
                    context,
                );
                if let Some(hit) = hit {
                    hits += 1;
                    assert!(hit.normal.dot(direction) <= 0.0 && hit.normal.is_normalized());
                    let within = (Vec2::new(hit.point.x, hit.point.z) - field.origin())
                        / field.spacing()
                        - hit.cell.as_vec2();
                    assert!((within - 0.5).abs().max_element() < 0.501, "{context:?}");
                    assert!(
                        field.raycast(origin, direction, hit.distance).is_some(),
                        "{context:?}"
                    );
                    assert!(
                        hit.distance < 0.01
                            || field
                                .raycast(origin, direction, hit.distance * 0.99)
                                .is_none(),
                        "{context:?}"
                    );
                }
                let to = origin + direction * rng.pick(&[0.5, 2.0, 64.0]);
                let [sure, possible] = [-1e-7, 1e-4].map(|slack| {
                    reference::scan(&triangles, origin, to - origin, slack)
                        .is_some_and(|at| at <= origin.distance(to).into())
                });
                if sure == possible {
                    assert_eq!(
                        (!field.line_of_sight(origin, to), mesh.obstructs(origin, to)),
                        (sure, sure),
                        "{context:?}"
                    );
                    let buried = (0..=16)
                        .map(|step| origin + (to - origin) * (step as f32 / 16.0))
                        .any(|at| field.height_at(at.x, at.z).is_some_and(|y| y > at.y + 1e-3));
                    let blocked = field.obstructs(origin, to);
                    assert!(blocked || !(sure || buried), "{context:?}");
                    let whole =
                        field.hole_count() == 0 && field.region().contains(origin.x, origin.z);
                    assert!(!(whole && blocked) || sure || buried, "{context:?}");
                }
            }
            let [min, max] = scenes::samples_in(&mut rng, field.size());
            field.map_region(min, max, |_, y| 2.5 - y).unwrap();
            field.set_holes(max, max).unwrap();
        }
    }
    assert!(hits > 4000, "{hits}");
}

#[test]
fn no_ray_slips_through_a_vertex_or_an_edge() {
    let mut rng = Rng::new(2);
    let hills = scenes::landscape(3, 300)
        .with_spacing([0.7, 1.3])
        .unwrap()
        .with_origin([1000.1, -77.7])
        .unwrap();
    let mesh = scenes::mesh_surface(&hills.mesh_region([100, 100], [160, 160]));
    for _ in 0..20_000 {
        let [column, row] = [0; 2].map(|_| 102 + rng.below(56));
        let [a, b] = [[column, row], [column + rng.below(2), row + rng.below(2)]]
            .map(|at| hills.vertex(at).unwrap());
        let origin = a + scenes::point(&mut rng, 30.0).with_y(rng.pick(&[-90.0, 90.0]));
        let along = (a + b) / 2.0 - origin;
        near(
            hills.raycast(origin, along, 999.0).unwrap().distance,
            along.length(),
            1e-3,
        );
        near(
            mesh.raycast(origin, along, 999.0).unwrap().distance,
            along.length(),
            1e-3,
        );
        assert!(mesh.highest((a.x + b.x) / 2.0, (a.z + b.z) / 2.0).is_some());
    }
}

#[test]
fn long_lines_of_sight_agree_with_rays() {
    let (mut hills, mut rng, mut clear) = (scenes::landscape(5, 300), Rng::new(8), 0);
    for _ in 0..5000 {
        let [from, to] = [0; 2].map(|_| {
            let at = scenes::point(&mut rng, 160.0) + 150.0;
            at.with_y(hills.clamped_height_at(at.x, at.z).unwrap() + rng.float(-1.0..6.0))
        });
        let hit = hills.raycast(from, to - from, from.distance(to));
        assert_eq!(hills.line_of_sight(from, to), hit.is_none(), "{from} {to}");
        clear += u32::from(hit.is_none());
    }
    assert!((500..4500).contains(&clear), "{clear}");

    // A line that goes under the ground through a hole never meets it.
    hills.scale(0.0).unwrap();
    let (from, to) = ([10.0, 1.0, 9.5], [290.0, -1.0, 9.5]);
    assert!(!hills.line_of_sight(from, to));
    hills.set_holes([150, 9], [150, 9]).unwrap();
    hills.map_region([0, 0], [3, 3], |_, y| y).unwrap();
    assert!(hills.line_of_sight(from, to));
}

#[test]
fn a_long_strip_is_as_exact_at_its_far_end() {
    let strip = field([65_537, 3], [1.0, 1.0], |x, _| f32::from(x == 65_000.0));
    near(
        strip
            .raycast([-9.0, 0.999, 1.0], [1.0, 0.0, 1e-6], f32::INFINITY)
            .unwrap()
            .point
            .x,
        64_999.999,
        0.01,
    );
    assert!(strip.line_of_sight([0.0, 1.001, 1.0], [65_536.0, 1.001, 1.5]));
}

#[test]
fn running_out_of_steps_is_not_a_miss() {
    let (hills, mut rng) = (scenes::landscape(4, 200), Rng::new(5));
    for _ in 0..300 {
        let (origin, direction) = (
            Vec3::new(100.0, 0.0, 100.0) + scenes::point(&mut rng, 40.0),
            scenes::point(&mut rng, 1.0),
        );
        let expected = hills
            .raycast(origin, direction, 500.0)
            .map_or(RayOutcome::Miss, RayOutcome::Hit);
        let with = |steps| hills.raycast_with_budget(origin, direction, 500.0, steps);
        let needed = (0..200)
            .find(|&steps| with(steps) != RayOutcome::OutOfBudget)
            .unwrap();
        assert_eq!(with(needed), expected);
        assert!(needed > 0 || expected == RayOutcome::Miss);
    }
}

#[test]
fn the_default_march_finds_what_exact_rays_find() {
    let (hills, road, mut rng) = (scenes::landscape(4, 64), scenes::circuit(), Rng::new(6));
    for surface in [&hills as &dyn GroundSurface, &road] {
        let mut missed = 0;
        for _ in 0..300 {
            let target = road.point_at(rng.float(0.0..70.0)).unwrap();
            let target = target.with_y(surface.highest(target.x, target.z).unwrap().y);
            let origin = target + scenes::point(&mut rng, 2.0).with_y(5.0);
            let [exact, marched] = [surface, &Plain(surface)].map(|surface| {
                surface
                    .raycast(origin, target - origin, 20.0)
                    .map_or(-1.0, |hit| hit.distance)
            });
            missed += u32::from((exact - marched).abs() > 1e-3);
        }
        assert_eq!(missed, 0);
    }
    let cliff = HeightSurface::new(|x, _| if x < 5.0 { 0.0 } else { 3.0 })
        .raycast(Vec3::Y, Vec3::X, f32::INFINITY)
        .unwrap();
    near(cliff.distance, 5.0, 1e-4);
    assert_eq!(cliff.normal, Vec3::NEG_X);
}
