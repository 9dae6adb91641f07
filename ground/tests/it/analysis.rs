//! Measures against shapes with known answers, and searches against scans.

use underfoot_fixtures::Rng;
use underfoot_fixtures::ground::scenes;
use underfoot_ground::HeightField;
use underfoot_ground::glam::{Mat3, UVec2, Vec2, Vec3};

use crate::{field, near};

#[test]
fn a_box_has_its_textbook_mass() {
    let block = field([5, 4], [1.0, 2.0], |_, _| 3.0)
        .with_origin([1e5, -20.0])
        .unwrap();
    let mass = block.mass_properties(2.0).unwrap();
    assert_eq!(
        (
            block.volume(),
            block.surface_area(),
            block.variance(),
            mass.mass
        ),
        (72.0, 24.0, Some(0.0), 144.0)
    );
    assert_eq!(mass.center_of_mass, Vec3::new(100_002.0, 1.5, -17.0));
    assert!(mass.inertia.abs_diff_eq(
        Mat3::from_diagonal(Vec3::new(9.0 + 36.0, 16.0 + 36.0, 16.0 + 9.0) * 12.0),
        1e-3
    ));
}

#[test]
fn a_ramp_through_zero_is_a_wedge() {
    // Above y = 0 it is 6 m long, 3 m high and 2 m wide.
    let ramp = field([5, 3], [2.5, 1.0], |x, _| (x - 4.0) / 2.0);
    let mass = ramp.mass_properties(1.0).unwrap();
    near(ramp.volume(), 18.0, 1e-9);
    near(ramp.surface_area(), 2.0 * 125f64.sqrt(), 1e-9);
    assert!(
        mass.center_of_mass
            .abs_diff_eq(Vec3::new(8.0, 1.0, 1.0), 1e-6)
    );
    assert!(mass.inertia.abs_diff_eq(
        Mat3::from_cols_array(&[15.0, -9.0, 0.0, -9.0, 42.0, 0.0, 0.0, 0.0, 45.0]),
        1e-4
    ));
    assert_eq!(
        [[-1.0, 0.1, -0.1], [1.0, 1.0, 1.0], [1.0, -1.0, 1.0]]
            .map(|to| ramp.support_point(to).unwrap().to_array()),
        [[4.0, 0.0, 0.0], [10.0, 3.0, 2.0], [10.0, 0.0, 2.0]]
    );
    assert_eq!(
        (ramp.mean_height(), ramp.variance()),
        (Some(0.5), Some(3.125))
    );
    assert_eq!(ramp.flow_accumulation()[..5], [5, 4, 3, 2, 1]);
    assert_eq!(
        field([2, 2], [1.0; 2], |_, _| -1.0).mass_properties(1.0),
        None
    );
}

#[test]
fn a_plane_has_one_slope_even_beside_holes() {
    let mut plane = field([9, 8], [0.5, 2.0], |x, z| 3.0 * x - 4.0 * z);
    plane.set_holes([4, 4], [4, 4]).unwrap();
    let normal = Vec3::new(-3.0, 1.0, 4.0).normalize();
    for (((y, slope), curvature), found) in plane
        .heights()
        .zip(plane.slope_map())
        .zip(plane.curvature_map())
        .zip(plane.normals())
    {
        assert_eq!(
            (slope, curvature),
            (if y.is_some() { 5.0 } else { 0.0 }, 0.0)
        );
        assert!(y.is_none() || found.abs_diff_eq(normal, 1e-6));
    }
    assert!(plane.normal_at(0.7, 1.1).unwrap().abs_diff_eq(normal, 1e-6));
    assert_eq!(
        [1.5, 1.6, 2.5].map(|x| plane.height_at(x, 8.0).is_some()),
        [true, false, true]
    );
    assert_eq!(
        (plane.peaks().count(), plane.mesh().indices.len()),
        (0, 6 * (56 - 4))
    );
}

#[test]
fn a_paraboloid_curves_evenly_and_drains_to_its_middle() {
    let mut bowl = field([41, 21], [0.5, 1.0], |x, z| {
        ((x - 10.0) * (x - 10.0) + (z - 10.0) * (z - 10.0)) / 4.0
    });
    assert!(
        bowl.curvature_map()
            .iter()
            .all(|&curvature| curvature == 0.5)
    );
    assert_eq!(
        (bowl.slope([26, 14]), bowl.flow_accumulation()[10 * 41 + 20]),
        (Some(2.5), 41 * 21)
    );
    bowl.scale(-1.0).and(bowl.offset(16.0)).unwrap();
    assert_eq!(bowl.peaks().collect::<Vec<_>>(), [UVec2::new(20, 10)]);
    near(bowl.volume(), std::f64::consts::PI * 64.0 * 8.0, 12.0);
    near(
        bowl.mass_properties(1.0).unwrap().center_of_mass.y,
        16.0 / 3.0,
        0.03,
    );
}

#[test]
fn searches_agree_with_scans_after_edits() {
    for seed in 0..100 {
        let mut rng = Rng::new(seed);
        let mut field = scenes::awkward_field(&mut rng);
        for _ in 0..8 {
            let [min, max] = scenes::samples_in(&mut rng, field.size());
            if rng.chance(0.2) {
                field.set_holes(min, max)
            } else {
                field.map_region(min, max, |_, y| y * 0.5 + 1.0)
            }
            .unwrap();
            let samples: Vec<(UVec2, Vec3)> = (0..field.size().element_product())
                .map(|i| UVec2::new(i % field.size().x, i / field.size().x))
                .filter_map(|at| Some((at, field.vertex(at)?)))
                .collect();
            let point = scenes::point(&mut rng, 60.0).round();
            let apart = |vertex: Vec3| vertex.as_dvec3().distance_squared(point.as_dvec3());
            assert_eq!(
                field.closest_vertex(point),
                samples
                    .iter()
                    .min_by(|a, b| apart(a.1).total_cmp(&apart(b.1)))
                    .map(|found| found.0)
            );
            let [min, max] = scenes::samples_in(&mut rng, field.size());
            let inside = samples
                .iter()
                .filter(|(at, _)| at.cmpge(min).all() && at.cmple(max).all())
                .map(|(_, vertex)| vertex.y);
            let range = inside
                .clone()
                .min_by(f32::total_cmp)
                .zip(inside.max_by(f32::total_cmp))
                .map(|(low, high)| low..=high);
            let [min, max] = [min, max].map(|at| field.origin() + at.as_vec2() * field.spacing());
            assert_eq!(field.height_range(min, max), range);
            assert_eq!(
                field.max_height(),
                field.heights().flatten().max_by(f32::total_cmp)
            );
        }
        field.offset(20.0).unwrap();
        let (mesh, toward) = (field.mesh(), scenes::point(&mut rng, 1.0));
        let corners = mesh
            .indices
            .iter()
            .map(|&index| Vec3::from(mesh.vertices[index as usize].position))
            .flat_map(|top| [top, top.with_y(0.0)]);
        near(
            field
                .support_point(toward)
                .map_or(0.0, |point| point.dot(toward)),
            corners
                .map(|point| point.dot(toward))
                .max_by(f32::total_cmp)
                .unwrap_or(0.0),
            1e-4,
        );
    }
}

#[test]
fn other_resolutions_keep_the_extent() {
    let plane = field([33, 18], [1.0, 2.0], |x, z| x + z)
        .with_origin([5.0, 6.0])
        .unwrap();
    let levels = plane.pyramid();
    assert_eq!(
        levels
            .iter()
            .map(|level| level.size().to_array())
            .collect::<Vec<_>>(),
        [[33, 18], [17, 9], [9, 5], [5, 3], [3, 2]]
    );
    for count in [0, 1, 3, 5, 99] {
        assert_eq!(
            plane.pyramid_with_levels(count),
            levels[..(count as usize).min(5)]
        );
    }
    let finer = plane.resample([50, 7]).unwrap();
    for other in levels.iter().chain([&finer]) {
        assert!(
            other.origin() == plane.origin()
                && other.extent().abs_diff_eq(plane.extent(), 1e-5)
                && other.height_at(37.0, 40.0).is_some()
        );
    }
    near(finer.height_at(12.3, 20.0).unwrap(), 21.3, 1e-4);
    assert!(
        levels[0] == plane
            && plane.downsample(18).unwrap() == plane
            && plane.downsample(0).is_err()
    );
    let stripes = HeightField::from_fn([9, 9], [1.0; 2], |column, _| (column % 2) as f32).unwrap();
    assert_eq!(stripes.downsample(2).unwrap().height([2, 2]), Some(0.5));
}

#[test]
fn a_clamped_normal_is_that_of_the_nearest_column_of_the_field() {
    let mut rng = Rng::new(9);
    for _ in 0..200 {
        let field = scenes::awkward_field(&mut rng);
        let at = scenes::point(&mut rng, 60.0);
        let nearest = Vec2::new(at.x, at.z).clamp(field.region().min, field.region().max);
        assert_eq!(
            field.clamped_normal_at(at.x, at.z),
            field.normal_at(nearest.x, nearest.y)
        );
        assert_eq!(field.clamped_normal_at(f32::NAN, at.z), None);
    }
}
