//! The surface in bulk.

use underfoot_fixtures::Rng;
use underfoot_fixtures::terrain::{act, battlefield, flat};
use underfoot_terrain::glam::{UVec2, Vec2, Vec3, Vec3Swizzles};
use underfoot_terrain::{Terrain, TerrainGeometry};

use crate::support::*;

fn triangles(terrain: &Terrain, min: Vec2, max: Vec2) -> Vec<[Vec3; 3]> {
    let mut all = Vec::new();
    terrain.geometry(min, max, 0.0, |part| match part {
        TerrainGeometry::Land {
            spacing,
            first,
            columns,
            heights,
            ..
        } => {
            let point = |at: usize| {
                let index = first + UVec2::new(at as u32 % columns, at as u32 / columns);
                (terrain.min() + index.as_vec2() * spacing)
                    .extend(heights[at])
                    .xzy()
            };
            let row = columns as usize;
            for at in (0..heights.len() - row).filter(|at| at % row < row - 1) {
                let [a, b, c, d] = [at, at + 1, at + row, at + row + 1].map(point);
                if (a + b + c + d).is_finite() {
                    all.extend([[a, d, b], [a, c, d]]);
                }
            }
        }
        TerrainGeometry::Triangle(corners) => all.push(corners),
        _ => unreachable!(),
    });
    all
}

/// The height of a triangle over a place, if it is there and faces up.
fn height_over(corners: [Vec3; 3], place: Vec2) -> Option<f32> {
    let [a, b, c] = corners.map(|corner| corner.xz() - place);
    let shares = Vec3::new(c.perp_dot(b), a.perp_dot(c), b.perp_dot(a));
    let heights = Vec3::from(corners.map(|corner| corner.y));
    (shares.min_element() > 0.0).then(|| shares.dot(heights) / shares.element_sum())
}

#[test]
fn the_geometry_of_a_rectangle_covers_each_place_once_at_its_height() {
    for seed in 0..24 {
        let (mut terrain, mut rng) = (battlefield(seed), Rng::new(seed));
        (0..seed % 6).for_each(|_| act(&mut terrain, &mut rng));
        let min = Vec2::new(rng.float(-5.0..0.5), rng.float(-5.0..-1.5));
        let max = min + Vec2::new(rng.float(3.0..9.0), rng.float(3.0..9.0));
        let all = triangles(&terrain, min, max);
        for _ in 0..300 {
            let place = Vec2::new(rng.float(min.x..max.x), rng.float(min.y..max.y));
            let found: Vec<_> = all
                .iter()
                .filter_map(|&it| height_over(it, place))
                .collect();
            match terrain.height_at(place.x, place.y) {
                Some(height) => assert!(found.len() == 1 && (found[0] - height).abs() < 1e-4),
                None => assert!(found.is_empty(), "{seed} {place}"),
            }
        }
    }
}

#[test]
fn level_ground_is_a_few_triangles_whatever_its_chunks() {
    let [a, b] = [32, 50].map(|size| {
        let mut terrain = flat("dirt", 32.0).chunk_size(size).build().unwrap();
        blast(&mut terrain, 1.6, 1.6, GRENADE);
        assert!(triangles(&terrain, Vec2::NAN, Vec2::ONE).is_empty());
        assert!(triangles(&terrain, Vec2::ONE, Vec2::ZERO).is_empty());
        triangles(&terrain, Vec2::NEG_INFINITY, Vec2::INFINITY)
    });
    assert!(a == b && a.len() == 2 * (99 + 32 * 32));
}
