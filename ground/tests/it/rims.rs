//! A surface has ground at each of its own vertices, wherever rounding has put them.

use underfoot_fixtures::Rng;
use underfoot_fixtures::ground::scenes;
use underfoot_ground::glam::{UVec2, Vec2, Vec3};
use underfoot_ground::*;

use crate::geometry::everything;
use crate::near;

#[test]
fn the_rim_of_a_hole_is_ground_at_any_spacing_and_origin() {
    let mut rng = Rng::new(1);
    for _ in 0..300 {
        let spacing = Vec2::from([0; 2].map(|_| rng.pick(&[0.1, 0.3, 1.0 / 3.0, 7.7])));
        let origin = Vec2::from([0; 2].map(|_| rng.pick(&[0.0, -0.7, 123.4, -20_000.1])));
        let hole = UVec2::new(2 + rng.below(70), 2 + rng.below(5));
        let height = |column, row| (hole != UVec2::new(column, row)).then_some(2.0);
        let field = HeightField::from_fn_with_holes([74, 9], spacing, height).unwrap();
        let field = field.with_origin(origin).unwrap();
        for at in (0..9).map(|step| hole + UVec2::new(step % 3, step / 3) - 1) {
            let Some(rim) = field.vertex(at) else {
                let inside = origin + (at.as_vec2() + 0.95) * spacing;
                assert_eq!(field.height_at(inside.x, inside.y), None);
                continue;
            };
            let uv = at.as_vec2() / Vec2::new(73.0, 8.0);
            let heights = [
                field.height_at(rim.x, rim.z),
                field.clamped_height_at(rim.x, rim.z),
                field.bilinear_at(rim.x, rim.z),
                field.bilinear_uv(uv.x, uv.y),
                field.highest(rim.x, rim.z).map(|hit| hit.y),
            ];
            assert_eq!(heights, [Some(2.0); 5]);
            assert_eq!(field.normal_at(rim.x, rim.z), Some(Vec3::Y));
            assert_eq!(
                field
                    .raycast(rim + Vec3::Y, Vec3::NEG_Y, 5.0)
                    .unwrap()
                    .distance,
                1.0
            );
            let from = rim + scenes::point(&mut rng, 1.0).with_y(1.0);
            near(
                field.raycast(from, rim - from, 5.0).unwrap().distance,
                from.distance(rim),
                1e-4,
            );
            assert!(field.obstructs(rim, rim));
        }
    }
}

#[test]
fn every_surface_has_a_floor_at_or_over_each_of_its_vertices() {
    let mut rng = Rng::new(2);
    let check = |surface: &dyn GroundSurface| {
        for corner in everything(surface).unwrap().into_iter().flatten() {
            let top = surface.highest(corner.x, corner.z);
            assert!(
                top.is_some_and(|top| (corner.y - top.y) * top.normal.y < 1e-3),
                "{corner}: {top:?}"
            );
            assert!(
                surface
                    .raycast(corner + Vec3::Y * 30.0, Vec3::NEG_Y, 40.0)
                    .is_some(),
                "{corner}"
            );
        }
    };
    for _ in 0..400 {
        let mut set = ColliderSet::new();
        set.insert(scenes::solid(&mut rng, 900.0)).unwrap();
        check(&ColliderSurface::new(&set, -99.0, 99.0).unwrap());
    }
    check(&BoxSurface::new(scenes::pads(&mut rng, 50)).unwrap());
    check(&scenes::level(&mut rng, 200));
    check(&scenes::circuit());
    for _ in 0..20 {
        let start = scenes::point(&mut rng, 900.0);
        let points = [0.0, 1.0, 2.0].map(|step| {
            let at = start + Vec3::new(17.0, 1.0, 23.0) * step + scenes::point(&mut rng, 2.0);
            RibbonPoint::new(at, 5.0).with_bank(rng.float(-0.3..0.3))
        });
        let road = RibbonSurface::builder(points)
            .gap(20.0, 24.5)
            .build()
            .unwrap();
        check(&road);
        for end in [0.0, 20.0, 24.5, road.length()].map(|way| road.point_at(way).unwrap()) {
            near(road.highest(end.x, end.z).unwrap().y, end.y, 1e-3);
        }
    }
}
