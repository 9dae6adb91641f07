//! What surfaces hand to a bake.

use std::collections::BTreeMap;

use underfoot_fixtures::Rng;
use underfoot_fixtures::ground::scenes;
use underfoot_ground::glam::{UVec2, Vec2, Vec3, Vec3Swizzles};
use underfoot_ground::*;

use crate::conformance::{self, Plain, for_every_surface};
use crate::near;

type Triangle = [Vec3; 3];

/// Every triangle that is handed over for a rectangle; none if a part is unknown.
pub fn triangles(surface: &dyn GroundSurface, min: Vec2, max: Vec2) -> Option<Vec<Triangle>> {
    let (mut all, mut known) = (Vec::new(), true);
    surface.geometry(min, max, 0.0, &mut |piece| match piece {
        Geometry::Land {
            origin,
            spacing,
            first,
            columns,
            heights,
        } => {
            let corner = |at: UVec2| {
                let column = origin + (first + at).as_vec2() * spacing;
                Vec3::new(
                    column.x,
                    heights[(at.y * columns + at.x) as usize],
                    column.y,
                )
            };
            for row in 1..heights.len() as u32 / columns {
                for column in 1..columns {
                    let [a, b, c, d] = [[1, 1], [1, 0], [0, 0], [0, 1]]
                        .map(|[x, z]| corner(UVec2::new(column - x, row - z)));
                    if !(a + b + c + d).is_nan() {
                        all.extend([[a, b, c], [a, c, d]]);
                    }
                }
            }
        }
        Geometry::Solid(faces) | Geometry::Faces(faces) | Geometry::Decks(faces) => {
            all.extend(faces)
        }
        _ => known = false,
    });
    known.then_some(all)
}

pub fn everything(surface: &dyn GroundSurface) -> Option<Vec<Triangle>> {
    triangles(surface, Vec2::NEG_INFINITY, Vec2::INFINITY)
}

pub fn mesh(triangles: &[Triangle]) -> MeshSurface {
    let indices: Vec<u32> = (0..3 * triangles.len() as u32).collect();
    MeshSurface::new(triangles.iter().flatten().copied(), &indices).unwrap()
}

fn bits(point: Vec3) -> [u32; 3] {
    point.to_array().map(f32::to_bits)
}

fn counted<'a>(triangles: impl Iterator<Item = &'a Triangle>) -> BTreeMap<[[u32; 3]; 3], u32> {
    let mut counts = BTreeMap::new();
    triangles.for_each(|triangle| *counts.entry(triangle.map(bits)).or_default() += 1);
    counts
}

#[test]
fn a_rectangle_gets_all_that_touches_it_once_and_with_the_same_bits() {
    let mut known = 0;
    for_every_surface(|surface, rng| {
        let Some(all) = everything(surface) else {
            return;
        };
        known += 1;
        for _ in 0..12 {
            let min = Vec2::new(rng.int(-4..48) as f32, rng.float(-4.0..48.0));
            let max = min + rng.pick(&[0.0, 1.0, 7.3, 35.0]);
            let touches = |triangle: &&Triangle| {
                let [a, b, c] = triangle.map(|corner| corner.xz());
                a.min(b).min(c).cmple(max).all() && a.max(b).max(c).cmpge(min).all()
            };
            let some = triangles(surface, min, max).unwrap();
            assert!(counted(some.iter().filter(touches)) == counted(all.iter().filter(touches)));
        }
        for (min, max) in [
            (Vec2::NAN, Vec2::MAX),
            (Vec2::splat(21.0), Vec2::splat(20.0)),
        ] {
            assert_eq!(triangles(surface, min, max), Some(Vec::new()));
        }
        let used = allocation_counter::measure(|| {
            surface.geometry(Vec2::MIN, Vec2::MAX, 0.0, &mut |_| ())
        });
        assert_eq!(used.count_total, 0);
    });
    assert_eq!(known, 6);
    assert_eq!(everything(&Plain(BoxSurface::default())), None);
}

#[test]
fn the_triangles_lie_where_the_samples_do() {
    for_every_surface(|surface, rng| {
        let Some(copy) = everything(surface).map(|all| mesh(&all)) else {
            return;
        };
        let mut differ = 0;
        for _ in 0..2000 {
            let (x, z) = (rng.float(-2.0..48.0), rng.float(-2.0..48.0));
            let [a, b] = [surface, &copy].map(|each| each.highest(x, z).map_or(-99.0, |hit| hit.y));
            differ += u32::from((a - b).abs() > 0.01);
        }
        assert_eq!(differ, 0);
    });
}

#[test]
fn solids_are_closed_and_are_what_obstructs_within_the_window() {
    let mut rng = Rng::new(5);
    let set = scenes::solids(&mut rng, 150);
    for [low, high] in [[-50.0, 50.0], [3.0, 9.0], [5.0, 5.5]] {
        let surface = ColliderSurface::new(&set, low, high).unwrap();
        let mut solids: Vec<Vec<Triangle>> = Vec::new();
        surface.geometry(Vec2::MIN, Vec2::MAX, 0.0, &mut |piece| match piece {
            Geometry::Solid(faces) => solids.push(faces.into()),
            other => panic!("{other:?}"),
        });
        for faces in &solids {
            let mut edges: BTreeMap<_, i32> = BTreeMap::new();
            for (from, to) in faces.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]) {
                *edges.entry((bits(from), bits(to))).or_default() += 1;
                *edges.entry((bits(to), bits(from))).or_default() -= 1;
            }
            assert!(edges.values().all(|&unpaired| unpaired == 0));
        }
        let mut found = 0;
        for _ in 0..1500 {
            let y = rng.float(low.clamp(0.0, 20.0) - 1.0..high.clamp(0.0, 20.0) + 1.0);
            let at = Vec3::new(rng.float(0.0..48.0), y, rng.float(0.0..48.0));
            let behind = |&[a, b, c]: &Triangle| (b - a).cross(c - a).dot(at - a) <= 1e-4;
            let inside = solids.iter().any(|faces| faces.iter().all(behind));
            assert_eq!(inside, surface.obstructs(at, at), "{at}");
            found += u32::from(inside);
        }
        assert!(found > 10, "{found}");
    }
}

fn floors(surface: &dyn GroundSurface, x: f32, z: f32) -> Vec<SurfaceHit> {
    let mut floors = Vec::new();
    surface.column(x, z, &mut |hit| floors.push(*hit));
    let mut walked = conformance::column(surface, x, z);
    let earth = walked
        .iter()
        .position(|hit| hit.underside == f32::NEG_INFINITY);
    walked.truncate(earth.map_or(usize::MAX, |at| at + 1));
    assert_eq!(floors, walked);
    floors
}

#[test]
fn a_column_is_what_a_walk_down_it_finds() {
    for_every_surface(|surface, rng| {
        let mut count = || floors(surface, rng.float(0.0..48.0), rng.float(0.0..48.0)).len();
        assert!((0..500).map(|_| count()).sum::<usize>() > 40);
    });
    let storeys = (0..100).flat_map(|storey| block(2.0, storey as f32, storey as f32 + 0.5));
    let tower = floors(&mesh(&storeys.collect::<Vec<_>>()), 0.0, 0.0);
    assert_eq!(tower.len(), 100);
    assert!(tower.iter().all(|hit| hit.underside == hit.y - 0.5));
}

fn faces_of(solid: Solid) -> Vec<Triangle> {
    let mut set = ColliderSet::new();
    set.insert(solid).unwrap();
    everything(&ColliderSurface::new(&set, -1e3, 1e3).unwrap()).unwrap()
}

fn block(half: f32, bottom: f32, top: f32) -> Vec<Triangle> {
    faces_of(Solid::cuboid([-half, bottom, -half], [half, top, half]).unwrap())
}

fn facing(faces: Vec<Triangle>, wanted: impl Fn(f32) -> bool) -> Vec<Triangle> {
    let kept = |&[a, b, c]: &Triangle| wanted((b - a).cross(c - a).y);
    faces.into_iter().filter(kept).collect()
}

fn deck(half: f32, y: f32) -> Vec<Triangle> {
    facing(block(half, y, y), |up| up > 0.0)
}

fn flipped(faces: Vec<Triangle>) -> Vec<Triangle> {
    faces.into_iter().map(|[a, b, c]| [c, b, a]).collect()
}

#[test]
fn closed_solids_bury_the_floors_within_them_and_nothing_else_does() {
    // The first face is cut in two at a point that its neighbour does not have.
    let mut cracked = block(2.0, -0.5, 3.0);
    let [a, b, c] = cracked.swap_remove(0);
    cracked.extend([[a, (a + b) / 2.0, c], [(a + b) / 2.0, b, c]]);
    let hood = |half| facing(block(half, 0.0, 3.0), |up| up >= 0.0);
    let apron = vec![[[2.0, 3.0, -2.0], [2.0, 3.0, 2.0], [5.0, 3.0, 0.0]].map(Vec3::from)];
    let ground = || deck(6.0, 0.0);
    #[rustfmt::skip]
    let scenes: [(_, _, &[f32]); 14] = [
        ("set in", vec![block(2.0, -0.5, 3.0), ground()], &[3.0]),
        ("set on", vec![ground(), block(2.0, 0.0, 3.0)], &[3.0]),
        ("afloat", vec![ground(), block(2.0, 2.0, 3.0)], &[3.0, 0.0]),
        ("overlapping", vec![block(2.0, 1.0, 3.0), block(3.0, -1.0, 2.0), ground()], &[3.0]),
        ("stacked", vec![block(2.0, 1.0, 3.0), block(2.0, 0.0, 1.0), ground()], &[3.0]),
        ("flush", vec![deck(6.0, 3.0), block(2.0, -1.0, 3.0), ground()], &[3.0]),
        ("cracked", vec![cracked, ground()], &[3.0]),
        ("welded", vec![apron, block(2.0, -0.5, 3.0), ground()], &[3.0]),
        ("deck", vec![deck(2.0, 3.0), ground()], &[3.0, 0.0]),
        ("two-sided", vec![deck(3.0, 6.0), block(2.0, 3.0, 3.0), ground()], &[6.0, 3.0, 0.0]),
        ("roof", vec![hood(2.0), block(3.0, -0.5, 0.0)], &[3.0, 0.0]),
        ("welded roof", vec![hood(2.0), block(2.0, -0.5, 0.0)], &[3.0, 0.0]),
        ("paper house", vec![block(2.0, 0.0, 3.0), flipped(block(2.0, 0.0, 3.0))], &[3.0, 0.0]),
        ("cave", vec![flipped(block(6.0, 0.0, 9.0)), block(2.0, -1.0, 3.0)], &[3.0]),
    ];
    for (name, parts, expected) in scenes {
        let level = mesh(&parts.concat());
        // Within faces, on their diagonals, on a wall and on a corner.
        for [x, z] in [
            [0.3, 1.1],
            [0.0, 0.0],
            [1.0, -1.0],
            [-2.0, 0.5],
            [-2.0, -2.0],
        ] {
            let floors = floors(&level, x, z);
            let buried = |y| floors.iter().any(|hit| (hit.underside..hit.y).contains(&y));
            let open: Vec<f32> = floors
                .iter()
                .map(|hit| hit.y)
                .filter(|&y| !buried(y))
                .collect();
            assert_eq!(open, expected, "{name} at {x}, {z}");
        }
    }
}

#[test]
fn a_mesh_of_overlapping_solids_has_their_undersides() {
    let mut rng = Rng::new(8);
    let set = scenes::solids(&mut rng, 400);
    let solids = ColliderSurface::new(&set, -1e3, 1e3).unwrap();
    let level = mesh(&everything(&solids).unwrap());
    let mut overlaps = 0;
    for _ in 0..2000 {
        let (x, z) = (rng.float(0.0..48.0), rng.float(0.0..48.0));
        let (found, expected) = (floors(&level, x, z), floors(&solids, x, z));
        assert_eq!(found.len(), expected.len());
        for (found, expected) in found.iter().zip(&expected) {
            near(found.underside, expected.underside, 0.01);
        }
        overlaps += expected
            .windows(2)
            .filter(|pair| pair[0].underside < pair[1].y)
            .count();
    }
    assert!(overlaps > 50, "{overlaps}");
}
