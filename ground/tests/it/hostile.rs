//! NaN, infinities, zeros and huge values.

use underfoot_fixtures::ground::scenes;
use underfoot_fixtures::{Rng, hostile};
use underfoot_ground::glam::Vec3;
use underfoot_ground::*;

use crate::conformance::for_every_surface;

fn floats<const N: usize>(rng: &mut Rng) -> [f32; N] {
    [0; N].map(|_| hostile::float(rng, 30.0))
}

fn indices(rng: &mut Rng) -> [u32; 2] {
    [0; 2].map(|_| hostile::int(rng, 20) as u32)
}

fn ask(surface: &dyn GroundSurface, rng: &mut Rng) {
    let [x, z, lo, hi] = floats(rng);
    if let Some(hit) = surface.sample_band(x, z, lo, hi) {
        assert!(
            x.is_finite()
                && z.is_finite()
                && (lo..hi).contains(&hit.y)
                && hit.normal.is_normalized(),
            "{hit:?}"
        );
    }
    assert!(surface.sample(x, z, f32::NAN).is_none());
    let [origin, direction] = [0; 2].map(|_| Vec3::from(floats(rng)));
    if let Some(hit) = surface.raycast(origin, direction, hi) {
        assert!(origin.is_finite() && direction.is_finite() && direction != Vec3::ZERO);
        assert!(
            (0.0..=hi).contains(&hit.distance)
                && hit.point.is_finite()
                && hit.normal.is_normalized(),
            "{hit:?}"
        );
    }
    assert!(!surface.obstructs(origin, direction) || origin.is_finite() && direction.is_finite());
}

#[test]
fn queries_find_nothing_or_something_sound() {
    for_every_surface(|surface, rng| (0..1500).for_each(|_| ask(surface, rng)));
}

#[test]
fn builders_refuse_or_give_a_sound_surface() {
    let (mut rng, mut set) = (Rng::new(1), ColliderSet::new());
    let rng = &mut rng;
    for round in 0..1500 {
        let mut world = CompositeSurface::new();
        if let Ok(pads) =
            BoxSurface::new([Pad::new(floats(rng), floats(rng), 1.0).with_direction(floats(rng))])
        {
            world = world.with(pads);
        }
        if let Ok(mesh) = MeshSurface::new([0; 3].map(|_| floats::<3>(rng)), &[0, 1, 2]) {
            world = world.with(mesh);
        }
        let [a, b, c, d] = floats(rng);
        if let Ok(waves) =
            HeightSurface::new(move |x, z| a * x + b / z).with_bounds(floats(rng), floats(rng))
        {
            world = world.with(waves);
        }
        let points = [
            RibbonPoint::new(floats(rng), a.abs()),
            RibbonPoint::new(floats(rng), 5.0).with_bank(b / 30.0),
        ];
        let road = RibbonSurface::builder(points);
        if let Ok(road) = match round % 3 {
            0 => road.gap(c, d),
            1 => road.kerb(c / 30.0, d),
            _ => road.edge_margin(c),
        }
        .build()
        {
            assert!(
                road.mesh()
                    .vertices
                    .iter()
                    .all(|vertex| Vec3::from(vertex.position).is_finite())
                    && road.point_at(d).is_none_or(Vec3::is_finite)
            );
            world = world.with(road);
        }
        let solids = [
            Solid::cuboid(floats(rng), floats(rng)),
            Solid::rotated_cuboid(floats(rng), Vec3::from(floats(rng)).abs(), floats(rng)),
            Solid::hull([0; 4].map(|_| floats::<3>(rng))),
        ];
        for solid in solids.into_iter().flatten() {
            set.insert(solid).unwrap();
        }
        set.overlapping(floats(rng), floats(rng), &mut Vec::new());
        let solids = ColliderSurface::new(&set, c, d)
            .or(ColliderSurface::new(&set, f32::MIN, f32::MAX))
            .unwrap();
        (0..4).for_each(|_| ask(&(&world, solids), rng));
    }
}

#[test]
fn a_refused_edit_changes_nothing() {
    for seed in 0..1500 {
        let rng = &mut Rng::new(seed);
        let plain = scenes::awkward_field(rng).resample([9, 7]).unwrap();
        let mut field = plain.clone().with_spacing(floats(rng)).unwrap_or(plain);
        field = field.clone().with_origin(floats(rng)).unwrap_or(field);
        let (before, [a, b], [min, max]) =
            (field.clone(), floats(rng), [indices(rng), indices(rng)]);
        let result = match seed % 9 {
            0 => field.set_region(min, min, &[a]),
            1 => field.map_region([0, 0], max, |at, y| if at.x > 2 { a } else { y + 1.0 }),
            2 => field.set_holes(min, max),
            3 => field.clamp(a, b),
            4 => field.scale(a),
            5 => field.offset(a),
            6 => field.smooth(a / 30.0, min[0] % 20_000),
            7 => field.erode(a / 60.0, min[0].min(20_000)),
            _ => field
                .set_holes([0, 0], [8, 6])
                .map(|_| field.invert())
                .map(|_| field.normalize()),
        };
        assert!(result.is_ok() || field == before);
        (0..10).for_each(|_| ask(&field, rng));
        let point = Vec3::from(floats(rng));
        let numbers = [
            field.height_at(a, b),
            field.clamped_height_at(a, b),
            field.bilinear_at(a, b),
            field.bilinear_uv(a, b),
            field.slope(min),
            field.curvature(min),
            field.mass_properties(a).map(|mass| mass.mass),
        ];
        assert!(
            numbers
                .into_iter()
                .flatten()
                .chain(field.heights().flatten())
                .all(f32::is_finite)
        );
        assert!(
            [
                field.normal_at(a, b),
                field.normal(min),
                field.vertex(max),
                field.support_point(point)
            ]
            .into_iter()
            .flatten()
            .all(Vec3::is_finite)
        );
        assert!(
            field
                .closest_vertex(point)
                .is_none_or(|at| field.height(at).is_some())
                && field
                    .height_range(floats(rng), floats(rng))
                    .is_none_or(|range| !range.is_empty())
        );
        assert!(
            field.mesh_region(min, max).vertices.len() <= 63
                && (point.is_finite() || !field.line_of_sight(point, [0.0; 3]))
        );
        let others = [
            field.downsample(min[0]),
            field.resample([min[0], min[1] % 4]),
            HeightField::from_flat(&floats::<8>(rng).map(f64::from)),
        ];
        assert!(
            others
                .into_iter()
                .flatten()
                .all(|other| other.volume().is_finite())
        );
    }
}
