//! What holds for every surface.

use std::sync::Arc;

use underfoot_fixtures::Rng;
use underfoot_fixtures::ground::scenes;
use underfoot_ground::glam::Vec3;
use underfoot_ground::*;

use crate::near;

/// Leaves everything but `sample_band` to the defaults.
pub struct Plain<S>(pub S);

impl<S: GroundSurface> GroundSurface for Plain<S> {
    fn sample_band(&self, x: f32, z: f32, lo: f32, hi: f32) -> Option<SurfaceHit> {
        self.0.sample_band(x, z, lo, hi)
    }
}

pub fn for_every_surface(mut test: impl FnMut(&dyn GroundSurface, &mut Rng)) {
    let mut rng = Rng::new(1);
    let set = scenes::solids(&mut rng, 150);
    let solids = ColliderSurface::new(&set, -10.0, 30.0).unwrap();
    let pads = BoxSurface::new(scenes::pads(&mut rng, 150)).unwrap();
    let waves = HeightSurface::new(|x, z| (x - z) / 9.0)
        .with_layer(|x, z| 8.0 + x * z / 200.0)
        .with_bounds([2.0, 3.0], [40.0, 45.0])
        .unwrap();
    let mut hills = scenes::landscape(2, 44);
    hills.set_holes([5, 5], [12, 9]).unwrap();
    let (road, level) = (scenes::circuit(), scenes::level(&mut rng, 150));
    let tuple = (&hills, Box::new(solids), Arc::new(&road));
    let composite = CompositeSurface::new()
        .with(&level)
        .with(&pads)
        .with(&waves);
    let all: [&dyn GroundSurface; 9] = [
        &pads,
        &solids,
        &waves,
        &road,
        &level,
        &hills,
        &tuple,
        &composite,
        &Plain(&tuple),
    ];
    for surface in all {
        test(surface, &mut rng);
    }
}

pub fn column(surface: &dyn GroundSurface, x: f32, z: f32) -> Vec<SurfaceHit> {
    std::iter::successors(surface.highest(x, z), |hit| {
        surface.sample_band(x, z, f32::NEG_INFINITY, hit.y)
    })
    .collect()
}

#[test]
fn samples_bands_and_rays_agree() {
    for_every_surface(|surface, rng| {
        let mut found = 0;
        for _ in 0..1000 {
            let [x, z, y] = [48.0, 48.0, 25.0].map(|most| rng.float(-2.0..most));
            let floors = column(surface, x, z);
            assert!(floors.is_sorted_by(|a, b| a.y > b.y));
            assert_eq!(
                surface.sample(x, z, y),
                floors.iter().copied().find(|hit| hit.y <= y + SAMPLE_REACH)
            );
            assert_eq!(
                surface.sample_band(x, z, y - 4.0, y),
                floors
                    .iter()
                    .copied()
                    .find(|hit| (y - 4.0..y).contains(&hit.y))
            );
            for hit in &floors {
                [hit.normal, hit.tilt, hit.tangent]
                    .into_iter()
                    .for_each(|unit| near(unit.length(), 1.0, 1e-5));
                assert!(hit.normal.y > 0.0 && hit.underside <= hit.y && hit.half_width > 0.0);
                assert_eq!(
                    surface.sample_band(x, z, hit.y, hit.y.next_up()),
                    Some(*hit)
                );
            }
            let origin = Vec3::new(x, 80.0, z);
            let ray = surface.raycast(origin, Vec3::NEG_Y * 3.0, 200.0);
            assert_eq!(ray.is_some(), !floors.is_empty());
            if let Some(ray) = ray {
                found += 1;
                near(ray.point.y, floors[0].y, 1e-4);
                near(ray.distance, 80.0 - floors[0].y, 1e-4);
                assert!(ray.normal.abs_diff_eq(floors[0].tilt, 0.05));
                assert!(surface.raycast(origin, Vec3::NEG_Y, ray.distance).is_some());
                assert_eq!(
                    surface.raycast(origin, Vec3::NEG_Y, ray.distance - 0.01),
                    None
                );
            }
        }
        assert!(found > 100);
    });
}

#[test]
fn queries_do_not_allocate() {
    let hills = scenes::landscape(1, 70);
    for_every_surface(|surface, rng| {
        let used = allocation_counter::measure(|| {
            for _ in 0..100 {
                let (from, along) = (scenes::point(rng, 20.0) + 20.0, scenes::point(rng, 30.0));
                std::hint::black_box((
                    surface.highest(from.x, from.z),
                    surface.raycast(from, along, 60.0),
                    surface.obstructs(from, from + along),
                ));
                std::hint::black_box((
                    hills.closest_vertex(from),
                    hills.support_point(along),
                    hills.line_of_sight(from, along),
                    hills.height_range([0.0, 0.0], [from.x, from.z]),
                    hills.normal_at(from.x, from.z),
                ));
            }
        });
        assert_eq!(used.count_total, 0);
    });
}

#[test]
fn worlds_can_be_shared_and_cloned() {
    fn world<T: Send + Sync + Clone + std::fmt::Debug>() {}
    world::<(
        HeightField,
        BoxSurface,
        ColliderSet,
        ColliderSurface,
        HeightSurface,
        RibbonSurface,
        MeshSurface,
        CompositeSurface,
    )>();
}
