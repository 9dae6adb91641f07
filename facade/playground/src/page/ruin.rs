//! The level that is shown until a visitor drops one.

use underfoot::glam::Vec3;

use crate::shapes::Mesh;

/// A yard with a hall, a terrace, a gallery over a colonnade, and a tower that needs a ladder.
pub fn ruin() -> Vec<[Vec3; 3]> {
    let mut mesh = Mesh::default();
    let mut block = |min: [f32; 3], max: [f32; 3]| mesh.cuboid(min, max, Vec3::ONE);
    block([0.0, -1.0, 0.0], [40.0, 0.0, 30.0]);

    // The terrace and its stairs.
    block([0.0, 0.0, 0.0], [12.0, 3.0, 10.0]);
    for step in (0..11u8).map(f32::from) {
        block(
            [3.0, 0.0, 10.0 + 0.45 * step],
            [7.0, 2.75 - 0.25 * step, 10.45 + 0.45 * step],
        );
    }
    // The gallery, with a rail, leads to the hall's roof.
    block([12.0, 2.7, 3.0], [27.0, 3.0, 6.5]);
    block([12.0, 3.0, 6.35], [27.0, 3.9, 6.5]);
    for x in [15.0, 19.0, 23.0] {
        for z in [3.1, 5.8] {
            block([x, 0.0, z], [x + 0.6, 2.7, z + 0.6]);
        }
    }
    // The hall has a wide door and a narrow one.
    block([27.0, 2.7, 0.0], [40.0, 3.0, 11.0]);
    block([27.0, 0.0, 0.0], [40.0, 2.7, 0.5]);
    block([39.5, 0.0, 0.5], [40.0, 2.7, 11.0]);
    for [near, far] in [[0.5, 7.6], [8.7, 11.0]] {
        block([27.0, 0.0, near], [27.5, 2.7, far]);
    }
    for [west, east] in [[27.5, 31.5], [34.5, 39.5]] {
        block([west, 0.0, 10.5], [east, 2.7, 11.0]);
    }
    // Broken walls, a beam that is too low to pass under, and the tower.
    block([14.0, 0.0, 13.0], [14.6, 2.2, 24.0]);
    block([14.6, 0.0, 13.0], [23.0, 1.6, 13.6]);
    block([14.0, 1.3, 24.0], [14.6, 2.2, 27.0]);
    block([14.0, 0.0, 27.0], [14.6, 2.2, 30.0]);
    block([21.0, 0.0, 19.0], [27.0, 1.4, 19.6]);
    block([21.0, 0.0, 19.6], [21.6, 1.4, 26.0]);
    block([32.0, 0.0, 19.0], [38.0, 5.0, 25.0]);
    for [x, z] in [[4.0, 21.0], [8.0, 21.0], [4.0, 25.0], [8.0, 25.0]] {
        mesh.cone(
            Vec3::new(x, 0.0, z),
            [0.5, 0.4],
            1.0 + (x * z) % 3.1,
            10,
            Vec3::ONE,
        );
    }
    mesh.triangles().collect()
}
