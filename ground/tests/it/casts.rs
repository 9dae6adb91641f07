//! Shots and spheres against slow, obvious versions, and what they hit.

use underfoot_fixtures::Rng;
use underfoot_fixtures::ground::{reference, scenes};
use underfoot_ground::glam::{UVec2, Vec2, Vec3, Vec3Swizzles};
use underfoot_ground::*;

use crate::conformance::for_every_surface;
use crate::geometry::{everything, mesh};
use crate::{field, near};

/// A surface of a user's own, which leaves shots and spheres to the defaults.
struct Shown<'a>(&'a dyn GroundSurface);

impl GroundSurface for Shown<'_> {
    fn sample_band(&self, x: f32, z: f32, lo: f32, hi: f32) -> Option<SurfaceHit> {
        self.0.sample_band(x, z, lo, hi)
    }

    fn geometry(
        &self,
        min: Vec2,
        max: Vec2,
        min_gradient: f32,
        visit: &mut dyn FnMut(Geometry<'_>),
    ) {
        self.0.geometry(min, max, min_gradient, visit);
    }
}

fn somewhere(rng: &mut Rng) -> Vec3 {
    Vec3::new(
        rng.float(-9.0..57.0),
        rng.float(0.0..35.0),
        rng.float(-9.0..57.0),
    )
}

#[test]
fn a_shot_lands_where_a_chain_of_short_rays_does() {
    for_every_surface(|surface, rng| {
        let all = everything(surface);
        let (mut hits, mut differ) = (0, 0);
        for _ in 0..150 {
            let gravity = rng.pick(&[9.81, 9.81, 1.6, 0.0]);
            let origin = somewhere(rng);
            let aim = (somewhere(rng).with_y(10.0) - origin) * rng.pick(&[0.2, 0.5, 9.0]);
            let shot = Trajectory::new(origin, aim * rng.pick(&[Vec3::ONE, Vec3::ONE, Vec3::Y]));
            let shot = shot.with_gravity(gravity).with_duration(4.0);
            let expected = (0..400).find_map(|step| {
                let [from, to] = [step, step + 1].map(|step| shot.point_at(step as f32 / 100.0));
                let hit = surface.raycast(from, to - from, from.distance(to))?;
                Some((step as f32 + hit.distance / from.distance(to)) / 100.0)
            });
            let found = surface.cast_shot(shot);
            let [a, b] = [found.map(|hit| hit.time), expected].map(|time| time.unwrap_or(9.0));
            differ += u32::from((a - b).abs() > 0.01);
            if let Some(hit) = found {
                hits += 1;
                assert!(hit.point.distance(shot.point_at(hit.time)) < 0.02);
                assert!(
                    hit.normal.is_normalized() && hit.normal.dot(shot.velocity_at(hit.time)) < 0.2
                );
            }
            if all.is_some() {
                near(
                    Shown(surface).cast_shot(shot).map_or(9.0, |hit| hit.time),
                    a,
                    1e-6,
                );
                assert!(found.is_none() || surface.cast_shot(shot.with_duration(a)) == found);
            }
        }
        // A chord can cut a corner that the arc clears, and rays miss slivers of sampled surfaces.
        assert!(
            hits > 12 && differ <= if all.is_some() { 1 } else { 6 },
            "{differ} of {hits}"
        );
    });
}

#[test]
fn no_shell_passes_through_a_thin_ridge_or_between_triangles() {
    let ridge = field([2001, 3], [0.01, 1.0], |x, _| {
        if (x - 10.0).abs() < 0.005 { 5.0 } else { 0.0 }
    });
    for surface in [&ridge as &dyn GroundSurface, &Shown(&ridge)] {
        let fire = |y| surface.cast_shot(Trajectory::new([-900.0, y, 1.0], [9e5, 0.0, 0.0]));
        near(fire(4.99).unwrap().point.x, 10.0, 1e-3);
        assert_eq!(fire(5.01), None);
    }
    let hills = scenes::landscape(3, 40);
    let copy = scenes::mesh_surface(&hills.mesh());
    for (column, row) in (1..39).flat_map(|column| (1..39).map(move |row| (column, row))) {
        // These come down along the lines of the grid, on their edges.
        let top = hills.vertex([column, row]).unwrap() + Vec3::Y * 3.0;
        for aim in [[0.0; 3], [0.5, 0.0, 0.0], [0.5, 0.0, 0.5]] {
            let shot = Trajectory::new(top, aim);
            assert!(hills.cast_shot(shot).is_some() && copy.cast_shot(shot).is_some());
        }
    }
}

#[test]
fn launch_angles_reach_the_target_from_the_ground_itself() {
    let mut rng = Rng::new(2);
    let slope = field([65, 65], [16.0, 16.0], |x, z| 0.1 * x + 0.03 * z);
    let mut reached = 0;
    for _ in 0..400 {
        let [gun, target] = [0; 2].map(|_| {
            let (x, z) = (rng.float(9.0..1000.0), rng.float(9.0..1000.0));
            Vec3::new(x, slope.height_at(x, z).unwrap(), z)
        });
        let (speed, offset) = (rng.float(40.0..130.0), target - gun);
        let angles = launch_angles(gun, target, speed, Trajectory::GRAVITY);
        assert_eq!(
            angles.is_some(),
            speed * speed >= Trajectory::GRAVITY * (offset.y + offset.length())
        );
        for angle in angles
            .into_iter()
            .flat_map(|angles| [angles.low, angles.high])
        {
            let hit = slope
                .cast_shot(Trajectory::towards(gun, target, speed, angle))
                .unwrap();
            near(hit.point.distance(target), 0.0, 0.05);
            reached += 1;
        }
        let down = slope
            .cast_shot(Trajectory::new(gun, [1.0, -5.0, 0.0]))
            .unwrap();
        assert!(down.time == 0.0 && down.normal.y > 0.9);
    }
    assert!(reached > 300);
    let straight = launch_angles([0.0; 3], [3.0, 3.0, 0.0], 1.0, 0.0).unwrap();
    assert_eq!(
        [straight.low, straight.high],
        [std::f32::consts::FRAC_PI_4; 2]
    );
    let below = launch_angles([0.0; 3], [0.0, -3.0, 0.0], 1.0, 9.0).unwrap();
    assert_eq!([-below.low, below.high], [std::f32::consts::FRAC_PI_2; 2]);
}

#[test]
fn a_sphere_stops_where_stepping_by_its_clearance_does() {
    for_every_surface(|surface, rng| {
        let Some(all) = everything(surface) else {
            return;
        };
        let (mut hits, mut tried) = (0, 0);
        while tried < 40 {
            let (center, radius) = (somewhere(rng), rng.pick(&[0.0, 0.1, 0.5, 3.0]));
            let direction = (somewhere(rng).with_y(5.0) - center).normalize();
            let aside = |triangle: &[Vec3; 3]| {
                triangle[0]
                    .reject_from(direction)
                    .distance(center.reject_from(direction))
            };
            let size = |[a, b, c]: &[Vec3; 3]| a.distance(*b) + a.distance(*c);
            let close: Vec<_> = all
                .iter()
                .copied()
                .filter(|each| aside(each) <= size(each) + radius)
                .collect();
            let clearance = |distance: f64| {
                let at = center.as_dvec3() + direction.as_dvec3().normalize() * distance;
                reference::distance(&close, at) - f64::from(radius)
            };
            if clearance(0.0) < 0.01 || surface.obstructs(center, center) {
                continue;
            }
            tried += 1;
            let mut expected = 0.0;
            while expected < 60.0 && clearance(expected) > 1e-5 {
                expected += clearance(expected);
            }
            for each in [surface, &Shown(surface)] {
                let found = each.cast_sphere(center, radius, direction * 3.0, 60.0);
                assert_eq!(found.is_some(), expected < 60.0);
                if let Some(hit) = found {
                    hits += 1;
                    near(hit.distance, expected, 2e-3);
                    assert!(
                        hit.center
                            .abs_diff_eq(center + direction * hit.distance, 1e-4)
                    );
                    assert!(
                        hit.center
                            .abs_diff_eq(hit.point + hit.normal * radius, 1e-4)
                    );
                    assert!(hit.normal.dot(direction) < 0.0);
                    assert_eq!(
                        each.cast_sphere(center, radius, direction * 3.0, hit.distance),
                        found
                    );
                }
            }
        }
        assert!(hits >= 10, "{hits}");
    });
}

#[test]
fn a_sphere_in_contact_moves_away_or_along_freely_but_not_further_in() {
    let mut rng = Rng::new(6);
    for slope in [0.0, 0.25] {
        let land = field([65, 65], [0.5, 0.5], |x, _| slope * x)
            .with_origin([1000.0, -16.0])
            .unwrap();
        let copy = scenes::mesh_surface(&land.mesh());
        let up = Vec3::new(-slope, 1.0, 0.0).normalize();
        let foot = Vec3::new(1016.0, slope * 16.0, 0.0);
        let sampled = HeightSurface::new(move |x, _| slope * (x - 1000.0));
        for surface in [&land as &dyn GroundSurface, &Shown(&land), &copy, &sampled] {
            for height in [0.5, 0.4999, 0.45, 0.1] {
                let cast =
                    |direction| surface.cast_sphere(foot + up * height, 0.5, direction, 12.0);
                let along = scenes::point(&mut rng, 1.0).reject_from(up).normalize();
                assert_eq!(
                    (cast(along), cast(along + up), cast(up)),
                    (None, None, None)
                );
                let hit = cast(along - up).unwrap();
                assert!(hit.distance < 1e-3 && hit.normal.abs_diff_eq(up, 0.6));
            }
        }
        // From under the ground it comes out, and goes no deeper.
        assert_eq!(land.cast_sphere(foot - up * 2.0, 0.5, up, 9.0), None);
        assert_eq!(
            land.cast_sphere(foot - up * 2.0, 0.5, -up, 9.0)
                .unwrap()
                .distance,
            0.0
        );
    }
    // Along a floor of blocks as far as a wall, and from where it stopped.
    let mut set = ColliderSet::new();
    for x in (0..10).map(|x| x as f32) {
        set.insert(Solid::cuboid([x, -1.0, -9.0], [x + 1.0, 0.0, 9.0]).unwrap())
            .unwrap();
    }
    let (wall, _) = set
        .insert(Solid::cuboid([9.0, 0.0, -9.0], [10.0, 3.0, 9.0]).unwrap())
        .unwrap();
    let room = ColliderSurface::new(&set, -9.0, 9.0).unwrap();
    let hit = room
        .cast_sphere(Vec3::new(0.5, 0.28, 0.0), 0.3, Vec3::X, f32::INFINITY)
        .unwrap();
    assert_eq!(
        (hit.distance, hit.normal, hit.part),
        (8.2, Vec3::NEG_X, Some(Part::Solid(wall)))
    );
    assert_eq!(room.cast_sphere(hit.center, 0.3, Vec3::Z, 5.0), None);
    near(
        room.cast_sphere(hit.center, 0.3, Vec3::ONE, 5.0)
            .unwrap()
            .distance,
        0.0,
        1e-5,
    );
}

#[test]
fn every_query_names_the_member_and_the_part() {
    let land = field([9, 9], [4.0, 4.0], |_, _| 0.0);
    let pads =
        BoxSurface::new([4.0, 8.0].map(|x| Pad::new([x, 0.0], [x + 2.0, 9.0], 1.0))).unwrap();
    let mut set = ColliderSet::new();
    let ids = [12.0, 16.0].map(|x| {
        set.insert(Solid::cuboid([x, 0.0, 0.0], [x + 2.0, 1.0, 9.0]).unwrap())
            .unwrap()
            .0
    });
    let solids = ColliderSurface::new(&set, -9.0, 9.0).unwrap();
    let deck = |x: f32| [[x, 1.0, 0.0], [x, 1.0, 20.0], [x + 3.0, 1.0, 0.0]].map(Vec3::from);
    let level = mesh(&[[Vec3::ONE; 3], deck(20.0), [Vec3::ONE; 3], deck(24.0)]);
    let composite = CompositeSurface::new()
        .with(&land)
        .with(&pads)
        .with(solids)
        .with(&level);
    for world in [
        &composite as &dyn GroundSurface,
        &(&land, &pads, solids, &level),
    ] {
        for (x, member, part) in [
            (30.0, 0, Part::Cell(UVec2::new(7, 1))),
            (9.0, 1, Part::Pad(1)),
            (17.0, 2, Part::Solid(ids[1])),
            (21.0, 3, Part::Triangle(1)),
            (25.0, 3, Part::Triangle(3)),
        ] {
            let above = Vec3::new(x, 5.0, 5.0);
            let mut found = vec![
                world
                    .highest(above.x, above.z)
                    .map(|hit| (hit.member, hit.part)),
                world
                    .raycast(above, Vec3::NEG_Y, 9.0)
                    .map(|hit| (hit.member, hit.part)),
                world
                    .cast_shot(Trajectory::new(above, Vec3::ZERO))
                    .map(|hit| (hit.member, hit.part)),
                world
                    .cast_sphere(above, 0.2, Vec3::NEG_Y, 9.0)
                    .map(|hit| (hit.member, hit.part)),
            ];
            found.dedup();
            assert_eq!(
                found,
                [Some((Some(member), Some(part)))],
                "at {}",
                above.xz()
            );
        }
    }
    assert_eq!(pads.highest(9.0, 5.0).unwrap().member, None);
    assert_eq!(pads.highest(9.0, 5.0), composite.highest(9.0, 5.0));
}

#[test]
fn bad_shots_and_spheres_hit_nothing_and_good_ones_do_not_allocate() {
    for_every_surface(|surface, rng| {
        let above = Vec3::new(20.0, 60.0, 20.0);
        let shot = Trajectory::new(above, Vec3::NEG_Y);
        for bad in [f32::NAN, -1.0, f32::INFINITY, 2e9] {
            assert_eq!(surface.cast_shot(shot.with_gravity(bad)), None);
            assert_eq!(
                surface.cast_shot(Trajectory::towards(above, Vec3::ONE, bad, -1.5)),
                None
            );
            assert_eq!(surface.cast_sphere(above, bad, Vec3::NEG_Y, 99.0), None);
            assert_eq!(launch_angles(above, Vec3::ONE, bad, 1.0), None);
            assert_eq!(launch_angles(above, Vec3::ONE, 99.0, bad), None);
        }
        for bad in [f32::NAN, f32::INFINITY, 2e9].map(|y| above.with_y(y)) {
            assert_eq!(surface.cast_shot(Trajectory::new(bad, Vec3::NEG_Y)), None);
            assert_eq!(
                surface.cast_sphere(bad, 9.0, Vec3::NEG_Y, f32::INFINITY),
                None
            );
            assert_eq!(launch_angles(above, bad, 1e9, 1.0), None);
        }
        for bad in [f32::NAN, -1.0] {
            assert_eq!(surface.cast_shot(shot.with_duration(bad)), None);
            assert_eq!(surface.cast_sphere(above, 9.0, Vec3::NEG_Y, bad), None);
        }
        assert_eq!(surface.cast_sphere(above, 99.0, Vec3::ZERO, 99.0), None);
        let used = allocation_counter::measure(|| {
            for _ in 0..12 {
                let [size, speed, gravity] =
                    [0; 3].map(|_| rng.pick(&[0.0, 1e-30, 1.0, 30.0, 1e9]));
                let (from, aim) = (somewhere(rng), scenes::point(rng, 1.0));
                for each in [surface, &Shown(surface)] {
                    let shot =
                        each.cast_shot(Trajectory::new(from, aim * speed).with_gravity(gravity));
                    let sphere = each.cast_sphere(from, size, aim, f32::INFINITY);
                    assert!(
                        shot.is_none_or(|hit| hit.point.is_finite() && hit.normal.is_normalized())
                    );
                    assert!(
                        sphere
                            .is_none_or(|hit| hit.point.is_finite() && hit.normal.is_normalized())
                    );
                }
            }
        });
        assert_eq!(used.count_total, 0);
    });
}
