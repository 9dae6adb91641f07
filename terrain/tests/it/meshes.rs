//! What a renderer gets.

use underfoot_fixtures::Rng;
use underfoot_fixtures::terrain::{act, battlefield, flat, mesh_triangles};
use underfoot_terrain::glam::UVec2;
use underfoot_terrain::{ChunkMesh, Flame, SurfacePattern, Terrain, TerrainLayout, TerrainVertex};

use crate::support::*;

fn mesh_of(terrain: &Terrain, index: UVec2) -> Vec<TerrainVertex> {
    let mut mesh = ChunkMesh::new();
    terrain.chunk(index).unwrap().mesh(&mut mesh);
    mesh.vertices().to_vec()
}

fn indices(terrain: &Terrain) -> impl Iterator<Item = UVec2> + use<> {
    let counts = terrain.chunk_counts();
    (0..counts.element_product()).map(move |it| UVec2::new(it % counts.x, it / counts.x))
}

#[test]
fn an_untouched_flat_chunk_of_one_profile_is_one_quad() {
    let layout = TerrainLayout::new("lawn").with_circle([5.0, 5.0], 0.5, "sand");
    for builder in [flat("lawn", 20.0), flat("lawn", 20.0).base_fn(|_, _| 2.0)] {
        let mut terrain = builder.layout(layout.clone()).build().unwrap();
        terrain.burn(Flame::new(-5.0, -5.0, 0.2)).unwrap();
        let shape = |x, z| {
            terrain
                .chunk_at(x, z)
                .map(|chunk| (chunk.is_flat(), mesh_of(&terrain, chunk.index()).len()))
        };
        assert_eq!(
            [shape(0.0, 0.0), shape(5.0, 5.0), shape(-5.0, -5.0)],
            [(true, 4), (false, 1089), (false, 1089)].map(Some)
        );
        let corner = mesh_of(&terrain, UVec2::ZERO)[0];
        assert_eq!(
            (corner.normal, corner.pattern),
            ([0.0, 1.0, 0.0], SurfacePattern::Grass as u32)
        );
        assert_eq!(bytemuck::bytes_of(&corner).len(), 40);
        assert!(
            terrain.chunk([7, 0]).is_none()
                && terrain.chunk([6, 6]).unwrap().size() == UVec2::splat(8)
        );
    }
}

#[test]
fn redrawing_the_dirty_chunks_keeps_every_mesh_current_and_seamless() {
    for seed in 0..12 {
        let (mut terrain, mut rng, mut dirty) = (battlefield(seed), Rng::new(seed), Vec::new());
        let mut meshes: Vec<_> = indices(&terrain)
            .map(|index| mesh_of(&terrain, index))
            .collect();
        let earlier = terrain.clone();
        for turn in 0..10 {
            if turn == 6 {
                terrain.restore(&earlier)
            } else {
                act(&mut terrain, &mut rng)
            }
            while terrain.stats().dirty_chunks > 0 {
                terrain.drain_dirty_chunks(&mut dirty);
                assert!((1..=6).contains(&dirty.len()));
                for &index in &dirty {
                    meshes[(index.y * terrain.chunk_counts().x + index.x) as usize] =
                        mesh_of(&terrain, index);
                }
            }
            assert!(
                indices(&terrain)
                    .zip(&meshes)
                    .all(|(index, mesh)| *mesh == mesh_of(&terrain, index)),
                "seed {seed}"
            );
        }
        let mut all = meshes.concat();
        let place =
            |vertex: &TerrainVertex| [vertex.position[0].to_bits(), vertex.position[2].to_bits()];
        all.sort_by_key(place);
        assert!(
            all.windows(2)
                .all(|pair| place(&pair[0]) != place(&pair[1]) || pair[0] == pair[1]),
            "seed {seed}"
        );
    }
}

#[test]
fn heights_and_normals_are_those_of_the_triangles() {
    let mut terrain = flat("lawn", 4.0)
        .chunk_size(7)
        .base_fn(|x, z| 0.1 * x * z)
        .build()
        .unwrap();
    blast(&mut terrain, 0.3, 0.2, SHELL);
    for [a, b, c] in mesh_triangles(&terrain) {
        let middle = (a + b + c) / 3.0;
        let sample = terrain.sample_at(middle.x, middle.z).unwrap();
        assert!(
            (sample.height - middle.y).abs() < 1e-5
                && sample.normal.distance((b - a).cross(c - a).normalize()) < 1e-4
        );
        assert_eq!(terrain.height_at(middle.x, middle.z), Some(sample.height));
        assert_eq!(terrain.normal_at(middle.x, middle.z), Some(sample.normal));
    }
    let chunk = terrain.chunk([3, 2]).unwrap();
    let heights: Vec<f32> = chunk
        .columns()
        .map(|column| column.unwrap().height)
        .collect();
    assert_eq!(
        heights,
        mesh_of(&terrain, chunk.index())
            .iter()
            .map(|it| it.position[1])
            .collect::<Vec<_>>()
    );
}

#[test]
fn a_hole_in_the_base_has_no_ground() {
    let mut terrain = flat("sand", 4.0)
        .base_fn(|x, _| if x > 1.05 { f32::INFINITY } else { 0.0 })
        .build()
        .unwrap();
    assert!(
        blast(&mut terrain, 1.5, 0.0, SHELL).is_nothing()
            && !blast(&mut terrain, 0.8, 0.0, GRENADE).is_nothing()
    );
    assert!(
        terrain.contains(1.05, 0.0)
            && terrain.height_at(1.05, 0.0).is_none()
            && terrain.column([31, 0]).is_none()
    );
    assert!(
        terrain
            .raycast([1.5, 1.0, 0.0], [0.0, -1.0, 0.0], 5.0)
            .is_none()
    );
    assert_eq!(mesh_triangles(&terrain).len(), 30 * 40 * 2);
    assert!(terrain.stats().ledger.gone > 0 && terrain.stats().ledger.is_balanced());
}
