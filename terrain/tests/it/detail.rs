//! Meshes at levels of detail.

use std::collections::BTreeMap;

use allocation_counter::measure;
use underfoot_fixtures::Rng;
use underfoot_fixtures::terrain::{Hills, act, flat};
use underfoot_terrain::glam::{UVec2, Vec3};
use underfoot_terrain::{ChunkMesh, ChunkSquare, Terrain, TerrainVertex};

use crate::support::*;

fn hills(rng: &mut Rng) -> Terrain {
    let builder =
        Terrain::builder([-4.0, -3.5], [rng.pick(&[4.0, 6.25]), 3.5]).base(Hills { height: 1.0 });
    let builder = builder
        .cell_size(0.125)
        .chunk_size(rng.pick(&[1, 3, 5, 8, 12]));
    let mut terrain = builder
        .layout(underfoot_terrain::TerrainLayout::new("lawn"))
        .build()
        .unwrap();
    (0..4).for_each(|_| act(&mut terrain, rng));
    terrain
}

/// A random quadtree, with a random level for each square.
fn split(terrain: &Terrain, first: UVec2, side: u32, rng: &mut Rng, out: &mut Vec<ChunkSquare>) {
    if terrain.chunk(first).is_none() {
        return;
    }
    if side == 1 || (side < terrain.chunk_counts().x && rng.chance(0.4)) {
        return out
            .push(ChunkSquare::containing(first, side).with_level(rng.pick(&[0, 1, 2, 3, 5, 99])));
    }
    for corner in [UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE] {
        split(terrain, first + corner * side / 2, side / 2, rng, out);
    }
}

fn mesh(terrain: &Terrain, square: ChunkSquare, all: &[ChunkSquare]) -> ChunkMesh {
    let drawn_at = |chunk| {
        *all.iter()
            .find(|it| ChunkSquare::containing(chunk, it.side()).first() == it.first())
            .unwrap()
    };
    let mut mesh = ChunkMesh::new();
    terrain.mesh_square(square, drawn_at, &mut mesh).unwrap();
    mesh
}

#[test]
fn squares_of_any_sizes_and_levels_share_every_edge() {
    for seed in 0..30 {
        let mut rng = Rng::new(seed);
        let (terrain, mut squares) = (hills(&mut rng), Vec::new());
        split(&terrain, UVec2::ZERO, 128, &mut rng, &mut squares);
        let bits = |vertex: &TerrainVertex| {
            [vertex.position, vertex.normal, vertex.color].map(|it| it.map(f32::to_bits))
        };
        let (mut edges, mut area) = (BTreeMap::new(), 0.0);
        for &square in &squares {
            let mesh = mesh(&terrain, square, &squares);
            for triangle in mesh.indices().as_chunks::<3>().0 {
                let corners = triangle.map(|index| mesh.vertices()[index as usize]);
                let [a, b, c] = corners.map(|corner| Vec3::from(corner.position));
                let size = (b - a).cross(c - a).y / 2.0;
                assert!(size > 0.0);
                area += size;
                for (from, to) in [(0, 1), (1, 2), (2, 0)] {
                    let middle = (Vec3::from(corners[from].position)
                        + Vec3::from(corners[to].position))
                        / 2.0;
                    assert!(
                        edges
                            .insert([bits(&corners[from]), bits(&corners[to])], middle)
                            .is_none()
                    );
                }
            }
        }
        for (&[from, to], middle) in &edges {
            let is_outer = [terrain.min(), terrain.max()]
                .iter()
                .any(|it| it.x == middle.x || it.y == middle.z);
            assert_eq!(
                edges.contains_key(&[to, from]),
                !is_outer,
                "{seed} {middle}"
            );
        }
        assert_near(
            area,
            (terrain.max() - terrain.min()).element_product(),
            1e-5,
        );
    }
}

#[test]
fn a_chunk_at_level_0_has_its_own_mesh() {
    let terrain =
        flat("lawn", 4.0).base_fn(|x, z| if x * x + z * z < 0.3 { f32::NAN } else { x * z });
    let (terrain, [mut plain, mut square]) =
        (terrain.build().unwrap(), [(); 2].map(|()| ChunkMesh::new()));
    terrain.chunk([0, 0]).unwrap().mesh(&mut plain);
    let alone = |chunk| ChunkSquare::containing(chunk, 1);
    terrain
        .mesh_square(alone(UVec2::ZERO), alone, &mut square)
        .unwrap();
    let triangles = |mesh: &ChunkMesh| {
        let mut all = mesh.indices().as_chunks::<3>().0.to_vec();
        all.iter_mut().for_each(|it| it.sort_unstable());
        all
    };
    assert!(plain.vertices() == square.vertices() && triangles(&plain) == triangles(&square));
    assert_eq!(
        measure(|| terrain
            .mesh_square(alone(UVec2::ZERO), alone, &mut square)
            .unwrap())
        .count_total,
        0
    );
}

#[test]
fn only_the_squares_that_dirty_chunks_name_change() {
    let (mut changed, mut dirty) = (0, Vec::new());
    for seed in 0..12 {
        let mut rng = Rng::new(seed);
        let (mut terrain, mut squares) = (hills(&mut rng), Vec::new());
        split(&terrain, UVec2::ZERO, 128, &mut rng, &mut squares);
        terrain.drain_dirty_chunks_up_to(usize::MAX, &mut dirty);
        let before = terrain.clone();
        blast(
            &mut terrain,
            rng.float(-3.0..3.0),
            rng.float(-3.0..3.0),
            GRENADE,
        );
        terrain.drain_dirty_chunks_up_to(usize::MAX, &mut dirty);
        let named: Vec<_> = dirty
            .iter()
            .flat_map(|&chunk| terrain.squares_dirtied_by(chunk))
            .collect();
        for &square in &squares {
            if mesh(&terrain, square, &squares).vertices()
                != mesh(&before, square, &squares).vertices()
            {
                assert!(named.contains(&square.with_level(0)));
                changed += 1;
            }
        }
    }
    assert!(changed > 12);
}

#[test]
fn a_square_outside_or_too_large_is_refused_and_the_mesh_is_kept() {
    let (terrain, mut mesh) = (flat("lawn", 40_000.0).build().unwrap(), ChunkMesh::new());
    let whole = ChunkSquare::containing([0, 0], u32::MAX);
    terrain
        .mesh_square(whole.with_level(u32::MAX), |_| whole, &mut mesh)
        .unwrap();
    for square in [whole, ChunkSquare::containing([0, u32::MAX], 0)] {
        assert!(terrain.mesh_square(square, |_| square, &mut mesh).is_err());
    }
    assert_eq!(mesh.vertices().len(), 4);
    assert_eq!(terrain.squares_dirtied_by([12_500, 0]).count(), 0);
}
