//! Clones share their pages, and large or crowded worlds stay cheap to edit.

use underfoot_fixtures::Rng;
use underfoot_fixtures::ground::scenes;
use underfoot_ground::glam::Vec3;
use underfoot_ground::*;

use crate::geometry::everything;

fn copied<T: Clone>(world: &mut T, edit: impl FnOnce(&mut T)) -> u64 {
    let used = allocation_counter::measure(|| {
        let _kept = std::hint::black_box(world.clone());
        edit(world);
    });
    used.bytes_total
}

#[test]
fn a_clone_and_a_small_edit_copy_under_200_kb() {
    let mut field = HeightField::from_fn([1025, 1025], [1.0, 1.0], |x, _| x as f32).unwrap();
    for at in [[9, 9], [256, 512], [1024, 1024]] {
        assert!(
            copied(&mut field, |field| assert!(
                field.set_region(at, at, &[1.0]).is_ok()
            )) < 200_000
        );
    }
    let mut rng = Rng::new(1);
    let mut set = scenes::solids(&mut rng, 50_000);
    let ids: Vec<SolidId> = set.iter().map(|(id, _)| id).collect();
    for &id in ids.iter().step_by(1000) {
        let solid = scenes::solid(&mut rng, scenes::side_for(50_000));
        let used = [
            copied(&mut set, |set| assert!(set.remove(id).is_some())),
            copied(&mut set, |set| assert!(set.insert(solid).is_ok())),
        ];
        assert!(used.iter().all(|&bytes| bytes < 200_000), "{used:?}");
    }
    assert!(copied(&mut scenes::level(&mut rng, 50_000), |_| ()) < 200_000);
    assert!(
        copied(
            &mut BoxSurface::new(scenes::pads(&mut rng, 50_000)).unwrap(),
            |_| ()
        ) < 200_000
    );
}

#[test]
fn a_stack_of_solids_on_one_spot_is_taken_down_in_any_order() {
    let mut rng = Rng::new(2);
    let mut set = ColliderSet::new();
    let mut stack: Vec<(SolidId, f32)> = (0..3000)
        .map(|storey| storey as f32)
        .map(|y| {
            (
                set.insert(Solid::cuboid([0.0, y - 1.0, 0.0], [1.0, y, 1.0]).unwrap())
                    .unwrap()
                    .0,
                y,
            )
        })
        .collect();
    while let Some(&(id, y)) = stack.last() {
        let top = ColliderSurface::new(&set, -9.0, 1e6)
            .unwrap()
            .highest(0.5, 0.5)
            .unwrap();
        assert_eq!((top.y, top.part), (y, Some(Part::Solid(id))));
        set.remove(stack.remove(rng.below(stack.len() as u32) as usize).0)
            .unwrap();
    }
    assert!(set.is_empty());
}

#[test]
fn a_hull_of_many_coplanar_or_repeated_points_holds_them_all_and_no_more() {
    let angle = |at: u32| (at / 2) as f32 * std::f32::consts::TAU / 128.0;
    let barrel = |at| {
        Vec3::new(
            libm::sinf(angle(at)),
            (at % 2) as f32,
            libm::cosf(angle(at)),
        )
    };
    let lattice = |at: u32| Vec3::new((at * 7 % 5) as f32, (at % 4) as f32, (at % 3) as f32);
    let shapes: [(&dyn Fn(u32) -> Vec3, f32); 2] =
        [(&barrel, 64.0 * libm::sinf(angle(2))), (&lattice, 24.0)];
    for (point, volume) in shapes {
        let mut set = ColliderSet::new();
        set.insert(Solid::hull((0..256).map(point)).unwrap())
            .unwrap();
        let hull = ColliderSurface::new(&set, -9.0, 9.0).unwrap();
        let faces = everything(&hull).unwrap();
        crate::near(
            faces
                .iter()
                .map(|&[a, b, c]| a.dot(b.cross(c)) / 6.0)
                .sum::<f32>(),
            volume,
            1e-4,
        );
        assert!((0..256).map(point).all(|at| hull.obstructs(at, at)));
        for [a, b, c] in faces {
            let outside = (a + b + c) / 3.0 + (b - a).cross(c - a).normalize() * 1e-4;
            assert!(!hull.obstructs(outside, outside));
        }
    }
}
