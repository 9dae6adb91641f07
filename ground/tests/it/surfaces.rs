//! Indexes against a look at every part, and what is special to each surface.

use underfoot_fixtures::Rng;
use underfoot_fixtures::ground::scenes;
use underfoot_ground::glam::{Vec2, Vec3};
use underfoot_ground::*;

use crate::cases::straight;
use crate::conformance::column;
use crate::{field, near};

fn set_of(solids: impl IntoIterator<Item = Solid>) -> ColliderSet {
    let mut set = ColliderSet::new();
    for solid in solids {
        set.insert(solid).unwrap();
    }
    set
}

fn view(set: &ColliderSet) -> ColliderSurface<'_> {
    ColliderSurface::new(set, -50.0, 50.0).unwrap()
}

#[test]
fn pads_of_all_sizes_and_in_towers_agree_with_a_scan() {
    let mut rng = Rng::new(1);
    let pads: Vec<Pad> = (0..1500)
        .map(|place| {
            let (spread, size) = (rng.pick(&[0.5, 30.0]), rng.pick(&[0.01, 1.0, 9.0, 1e4]));
            let min = Vec2::new(rng.float(-spread..spread), rng.float(-spread..spread));
            Pad::new(
                min,
                min + Vec2::new(rng.unit() * size, rng.unit() * 3.0),
                rng.below(40) as f32,
            )
            .with_distance(place as f32)
        })
        .collect();
    for pads in [&pads[..60], &pads] {
        let surface = BoxSurface::new(pads.iter().copied()).unwrap();
        for _ in 0..3000 {
            let Region { min, max } = rng.pick(pads).region();
            let (at, hi) = (
                rng.pick(&[min, max, (min + max) / 2.0, max + 0.001]),
                rng.float(0.0..45.0),
            );
            let expected = pads
                .iter()
                .filter(|pad| pad.region().contains(at.x, at.y) && pad.y() < hi)
                .min_by(|a, b| b.y().total_cmp(&a.y()));
            assert_eq!(
                surface
                    .sample_band(at.x, at.y, 0.0, hi)
                    .map(|hit| hit.distance),
                expected.map(Pad::distance)
            );
            assert_eq!(
                surface
                    .raycast(Vec3::new(at.x, hi, at.y), Vec3::NEG_Y, 99.0)
                    .map(|hit| hit.point.y),
                expected.map(Pad::y)
            );
        }
    }
}

#[test]
fn a_pad_reports_its_route() {
    let pad = Pad::new([0.0, 0.0], [4.0, 10.0], 1.0)
        .with_distance(7.0)
        .with_direction([0.0, 2.0]);
    let hit = BoxSurface::new([pad]).unwrap().highest(0.5, 3.0).unwrap();
    assert_eq!(
        (hit.tangent, hit.distance, hit.lateral, hit.half_width),
        (Vec3::Z, 7.0, 1.5, 2.0)
    );
}

#[test]
fn an_edited_set_agrees_with_its_solids_one_by_one() {
    let (mut rng, mut set, mut ids, mut listed) =
        (Rng::new(2), ColliderSet::new(), Vec::new(), Vec::new());
    for round in 0..12 {
        for _ in 0..60 {
            if ids.is_empty() || rng.chance(if round < 8 { 0.7 } else { 0.2 }) {
                ids.push(set.insert(scenes::solid(&mut rng, 30.0)).unwrap().0);
            } else {
                let id = ids.swap_remove(rng.below(ids.len() as u32) as usize);
                let footprint = set.solid(id).unwrap().bounds().footprint();
                assert_eq!(
                    (set.remove(id), set.remove(id), set.solid(id)),
                    (Some(footprint), None, None)
                );
            }
        }
        assert_eq!(set.len(), ids.len());
        let singles: Vec<ColliderSet> = set
            .iter()
            .map(|(_, solid)| set_of([solid.clone()]))
            .collect();
        let slow: CompositeSurface = singles.iter().map(view).collect();
        for _ in 0..200 {
            let reach = rng.pick(&[0.5, 30.0]);
            let (from, along) = (
                scenes::point(&mut rng, 15.0) + 15.0,
                scenes::point(&mut rng, reach),
            );
            assert_eq!(
                column(&view(&set), from.x, from.z),
                column(&slow, from.x, from.z)
            );
            assert_eq!(
                view(&set).raycast(from, along, 40.0),
                slow.raycast(from, along, 40.0)
            );
            let inside = column(&slow, from.x, from.z)
                .iter()
                .any(|hit| (hit.underside..hit.y).contains(&from.y));
            assert_eq!(
                view(&set).obstructs(from, from + along),
                inside || slow.raycast(from, along, along.length()).is_some()
            );
            set.overlapping(from - 3.0, from + 3.0, &mut listed);
            let touches = |bounds: Bounds| {
                bounds.min.cmple(from + 3.0).all() && bounds.max.cmpge(from - 3.0).all()
            };
            assert!(
                set.iter()
                    .filter(|(_, solid)| touches(solid.bounds()))
                    .map(|(id, _)| id)
                    .eq(listed.iter().copied())
            );
        }
    }
}

#[test]
fn a_wedge_and_a_turned_box_have_sloped_tops() {
    let wedge = [
        [0.0, 0.0],
        [8.0, 0.0],
        [8.0, 4.0],
        [4.0, 2.0],
        [6.0, 1.0],
        [0.0, 0.0],
    ]
    .into_iter()
    .flat_map(|[x, y]| [[x, y, 0.0], [x, y, 3.0]]);
    let set = set_of([Solid::hull(wedge).unwrap()]);
    for (x, z) in [(0.0, 0.0), (3.0, 1.0), (8.0, 3.0)] {
        let hit = view(&set).highest(x, z).unwrap();
        near(hit.y, x / 2.0, 1e-6);
        assert!(
            hit.underside == 0.0
                && hit
                    .normal
                    .abs_diff_eq(Vec3::new(-1.0, 2.0, 0.0).normalize(), 1e-6)
        );
    }
    // A turn about Z whose sine is 0.6 and cosine 0.8.
    let set =
        set_of([
            Solid::rotated_cuboid([0.0, 5.0, 0.0], [18.0, 1.6, 4.0], [0.0, 0.0, 1.0, 3.0]).unwrap(),
        ]);
    let hit = view(&set).highest(4.0, 0.0).unwrap();
    near(hit.y, 9.0, 1e-5);
    near(hit.underside, 7.0, 1e-5);
    assert_eq!(
        Solid::hull([[0.0; 3], [1.0, 0.0, 0.0], [0.0, 0.0, 1.0], [1.0, 0.0, 1.0]]),
        Err(GroundError::FlatHull)
    );
}

#[test]
fn overlapping_solids_are_each_reported_within_the_window() {
    let set = set_of(
        [[4.0, 5.0], [0.0, 5.0], [1.0, 2.0], [-9.0, 9.0]]
            .map(|[low, high]| Solid::cuboid([0.0, low, 0.0], [0.01, high, 4.0]).unwrap()),
    );
    let floors = |surface: &dyn GroundSurface| {
        column(surface, 0.0, 1.0)
            .iter()
            .map(|hit| [hit.underside, hit.y])
            .collect::<Vec<_>>()
    };
    let low = ColliderSurface::new(&set, 2.0, 5.0).unwrap();
    assert_eq!(floors(&view(&set)), [[-9.0, 9.0], [0.0, 5.0], [1.0, 2.0]]);
    assert_eq!(floors(&low), [[0.0, 5.0], [1.0, 2.0]]);
    let across = |y| low.obstructs(Vec3::new(-0.2, y, 1.0), Vec3::new(0.2, y, 1.0));
    assert_eq!([1.0, 3.0, 6.0].map(across), [false, true, false]);
    assert_eq!(
        low.raycast(Vec3::new(0.0, 20.0, 1.0), Vec3::NEG_Y, 99.0)
            .unwrap()
            .distance,
        15.0
    );
    assert!(
        ColliderSurface::new(&set, 1.0, 1.0).is_err()
            && ColliderSurface::new(&set, 0.0, f32::INFINITY).is_err()
    );
}

#[test]
fn the_first_wins_a_tie_and_keeps_the_deepest_underside() {
    let pad = BoxSurface::new([Pad::new([0.0, 0.0], [1.0, 1.0], 2.0).with_distance(9.0)]).unwrap();
    let earth = field([2, 2], [1.0, 1.0], |_, _| 2.0);
    let found = [
        (&pad, &earth).highest(0.5, 0.5),
        (&earth, &pad).highest(0.5, 0.5),
    ]
    .map(|hit| hit.map(|hit| (hit.distance, hit.underside)));
    assert_eq!(
        found,
        [
            Some((9.0, f32::NEG_INFINITY)),
            Some((0.0, f32::NEG_INFINITY))
        ]
    );
}

#[test]
fn a_mesh_has_floors_only_on_upward_faces() {
    let positions = [5.0, 4.0, 0.0]
        .into_iter()
        .flat_map(|y| [[0.0, y, 0.0], [0.0, y, 4.0], [4.0, y, 0.0]]);
    let mesh = MeshSurface::new(positions, &[0, 1, 2, 3, 5, 4, 6, 7, 8, 0, 1, 7, 0, 0, 0]).unwrap();
    assert_eq!(
        column(&mesh, 1.0, 1.0)
            .iter()
            .map(|hit| [hit.underside, hit.y])
            .collect::<Vec<_>>(),
        [[4.0, 5.0], [0.0, 0.0]]
    );
    assert_eq!(
        [3.0, 0.5].map(|z| mesh.obstructs(Vec3::new(-0.1, 3.0, z), Vec3::new(0.1, 3.0, z))),
        [true, false]
    );
    assert_eq!(
        MeshSurface::new([[0.0; 3]], &[0, 0, 1])
            .unwrap_err()
            .to_string(),
        "triangle 0: an index is 1.0, but must be below the number of positions"
    );
}

#[test]
fn kerbs_rise_and_margins_carry_on() {
    let road = straight(0.0)
        .kerb(1.0, 0.5)
        .edge_margin(0.5)
        .build()
        .unwrap();
    assert_eq!(
        [3.0, 3.5, -4.0, 4.5, 4.6].map(|z| road.highest(5.0, z).map(|hit| hit.y)),
        [Some(3.0), Some(3.25), Some(3.5), Some(3.5), None]
    );
}

#[test]
fn tilt_follows_a_changing_bank_and_the_normal_does_not() {
    let points = [(0.0, 6.0, 0.0), (20.0, 10.0, 0.6)]
        .map(|(x, width, bank)| RibbonPoint::new([x, 0.0, 0.0], width).with_bank(bank));
    let road = RibbonSurface::builder(points).build().unwrap();
    let [before, hit, after] = [9.9, 10.0, 10.1].map(|x| road.highest(x, 3.0).unwrap());
    near(hit.half_width, 4.0, 1e-3);
    near(hit.bank, 0.3, 1e-3);
    near(hit.normal.x, 0.0, 1e-3);
    near(-hit.tilt.x / hit.tilt.y, (after.y - before.y) / 0.2, 2e-3);
    assert!(hit.tilt.x < -0.1);
}

#[test]
fn a_ribbon_agrees_with_its_mesh_and_has_no_seams() {
    let (road, mut rng) = (scenes::circuit(), Rng::new(3));
    let mesh = scenes::mesh_surface(&road.mesh());
    for _ in 0..4000 {
        let distance = rng.float(0.0..road.length());
        if (73.0..87.0).contains(&distance) {
            continue;
        }
        let at = road.point_at(distance).unwrap() + scenes::point(&mut rng, 1.7).with_y(0.0);
        let y = road.sample(at.x, at.z, at.y).unwrap().y;
        near(mesh.sample(at.x, at.z, at.y).unwrap().y, y, 0.015);
        let back = scenes::point(&mut rng, 1.0).with_y(rng.pick(&[-2.0, 2.0]));
        near(
            road.raycast(at.with_y(y) + back, -back, 9.0)
                .unwrap()
                .distance,
            back.length(),
            1e-4,
        );
    }
}
