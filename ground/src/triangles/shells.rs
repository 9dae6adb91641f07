//! Finds the closed shells of a mesh.
//!
//! A column alone cannot tell a block set into the ground from a roof over a slab: both are two
//! faces that look up and then one that looks down. Only how the faces join tells them apart.

use alloc::vec;
use alloc::vec::Vec;

use glam::{DMat3, DVec3, Vec3};

use super::triangle::Triangle;

/// The shell of a face that is part of nothing closed.
pub(super) const OPEN: u32 = u32::MAX;

/// For each triangle, a number that it shares with the rest of its closed shell, or [`OPEN`].
pub(super) fn shells(triangles: &[Triangle]) -> Vec<u32> {
    let (faces, vertices) = weld(triangles);
    let sealed = sealed(&faces);
    // Sealed faces join only each other, so a block stays apart from ground that is welded to it.
    let node = |face: usize, corner: usize| 2 * faces[face][corner] + u32::from(sealed[face]);
    let mut parents: Vec<u32> = (0..2 * vertices).collect();
    for face in 0..faces.len() {
        let roots = [0, 1, 2].map(|corner| root(&mut parents, node(face, corner)));
        let least = roots[0].min(roots[1]).min(roots[2]);
        for root in roots {
            parents[root as usize] = least;
        }
    }
    let mut shells: Vec<u32> = (0..faces.len())
        .map(|face| root(&mut parents, node(face, 0)))
        .collect();
    let mut rest: Vec<(u32, u32)> = (shells.iter().copied().zip(0..))
        .filter(|&(_, face)| !sealed[face as usize])
        .collect();
    rest.sort_unstable(); // Faces are unique.
    for piece in rest.chunk_by(|a, b| a.0 == b.0) {
        if !encloses(piece.iter().map(|&(_, face)| &triangles[face as usize])) {
            for &(_, face) in piece {
                shells[face as usize] = OPEN;
            }
        }
    }
    shells
}

/// Numbers the corners by position, and counts the numbers.
fn weld(triangles: &[Triangle]) -> (Vec<[u32; 3]>, u32) {
    let corners = triangles.iter().flat_map(|triangle| triangle.0);
    // Adding zero clears the sign of a negative zero.
    let bits = corners.map(|corner| (corner + Vec3::ZERO).to_array().map(f32::to_bits));
    let mut corners: Vec<([u32; 3], u32)> = bits.zip(0..).collect();
    corners.sort_unstable(); // Corners are unique.
    let (mut faces, mut vertices) = (vec![[0; 3]; triangles.len()], 0);
    for same in corners.chunk_by(|a, b| a.0 == b.0) {
        for &(_, corner) in same {
            faces.as_flattened_mut()[corner as usize] = vertices;
        }
        vertices += 1;
    }
    (faces, vertices)
}

/// Which faces are left when those with an edge that no face runs back along are peeled away, for
/// as long as there are any.
fn sealed(faces: &[[u32; 3]]) -> Vec<bool> {
    // The ends in order, whether the face runs from the greater, and the corner that it runs from.
    let mut sides: Vec<([u32; 2], bool, u32)> = (faces.iter())
        .flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)])
        .zip(0..)
        .map(|((from, to), corner)| ([from.min(to), from.max(to)], from > to, corner))
        .collect();
    sides.sort_unstable(); // Corners are unique.
    // An edge is known by its first place in `sides`, and counts the faces that run each way.
    let mut counts = vec![[0u32; 2]; sides.len()];
    let mut edge_of = vec![(0u32, false); sides.len()];
    let (mut first, mut loose) = (0, Vec::new());
    for edge in sides.chunk_by(|a, b| a.0 == b.0) {
        for &(_, back, corner) in edge {
            counts[first as usize][usize::from(back)] += 1;
            edge_of[corner as usize] = (first, back);
        }
        if counts[first as usize].contains(&0) {
            loose.push(first);
        }
        first += edge.len() as u32;
    }
    let mut sealed = vec![true; faces.len()];
    while let Some(first) = loose.pop() {
        let edge = &sides[first as usize..];
        for &(_, _, corner) in edge.iter().take_while(|side| side.0 == edge[0].0) {
            let face = corner as usize / 3;
            if core::mem::take(&mut sealed[face]) {
                for &(edge, back) in &edge_of[3 * face..][..3] {
                    let counts = &mut counts[edge as usize];
                    counts[usize::from(back)] -= 1;
                    if counts[usize::from(back)] == 0 && counts[usize::from(!back)] > 0 {
                        loose.push(edge);
                    }
                }
            }
        }
    }
    sealed
}

/// Whether faces whose edges do not pair up, as at T-junctions and hairline cracks, are closed all
/// the same. By the divergence theorem, their normals then cancel, and every axis measures the
/// same volume.
fn encloses<'a>(faces: impl Iterator<Item = &'a Triangle>) -> bool {
    const LEAK: f64 = 1e-3;
    let (mut pivot, mut area, mut sum, mut moments) = (None, 0.0, DVec3::ZERO, DMat3::ZERO);
    for face in faces {
        let center = face.0.into_iter().map(Vec3::as_dvec3).sum::<DVec3>() / 3.0;
        let (arm, normal) = (center - *pivot.get_or_insert(center), face.normal());
        area += normal.length();
        sum += normal;
        moments += DMat3::from_cols(arm * normal.x, arm * normal.y, arm * normal.z);
    }
    let volume = moments.y_axis.y;
    let even = DMat3::from_diagonal(DVec3::splat(volume));
    volume > 0.0 && sum.length() <= LEAK * area && moments.abs_diff_eq(even, 10.0 * LEAK * volume)
}

fn root(parents: &mut [u32], mut node: u32) -> u32 {
    while parents[node as usize] != node {
        parents[node as usize] = parents[parents[node as usize] as usize];
        node = parents[node as usize];
    }
    node
}
