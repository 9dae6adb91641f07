//! Projection, picking, culling and depth.

use proptest::prelude::*;
use underfoot_fixtures::Rng;
use underfoot_fixtures::tilemap::{cells, jumble, reference};
use underfoot_tilemap_z::glam::{IVec2, Vec2};
use underfoot_tilemap_z::{DepthKey, IsoProjection, LandShape, ScreenY, StaticFlags, TileMap};

use crate::support::*;

const UO: IsoProjection = IsoProjection::UO;

fn any_projection(rng: &mut Rng) -> IsoProjection {
    let iso = IsoProjection::new(rng.pick(&[[44, 44], [64, 32], [45, 23], [8, 3]])).unwrap();
    iso.with_z_scale(rng.pick(&[4.0, 4.0, 0.0, 0.5, 9.0]))
        .unwrap()
        .with_screen_y(rng.pick(&[ScreenY::Down, ScreenY::Up]))
        .with_land_shape(rng.pick(&[LandShape::FlatTopped, LandShape::Stretched]))
}

/// A pixel near the land of some cell.
fn any_pixel(rng: &mut Rng, map: &TileMap, iso: &IsoProjection) -> Vec2 {
    let position = Vec2::new(rng.float(-2.0..12.0), rng.float(-2.0..9.0));
    iso.to_screen(
        position,
        f32::from(map.ground_z_at(position.as_ivec2())) + rng.float(-9.0..9.0),
    )
}

#[test]
fn the_worked_examples_hold() {
    assert_eq!(UO.to_screen([3.0, 2.0], 10.0), Vec2::new(22.0, 70.0));
    assert_eq!(UO.to_cell([22.0, 70.0], 10.0), Some(IVec2::new(3, 2)));
    for (pixel, cell) in [
        ([22, 70], [2, 1]),
        ([0, 21], [0, 0]),
        ([0, 23], [1, 1]),
        ([0, -23], [-1, -1]),
        ([23, 0], [1, -1]),
        ([-15, -15], [-1, 0]),
    ] {
        assert_eq!(
            UO.to_cell(IVec2::from(pixel).as_vec2(), 0.0),
            Some(cell.into())
        );
    }
    assert_eq!(
        UO.corners(&TileMap::new([1, 1]).unwrap(), [0, 0])[0],
        Vec2::new(0.0, -22.0)
    );
}

#[test]
fn every_cell_round_trips_at_any_tile_size() {
    assert_eq!(
        IsoProjection::new([45, 23])
            .unwrap()
            .to_screen_flat([1.0, 0.0]),
        Vec2::new(22.5, 11.5)
    );
    for size in [[44, 44], [64, 32], [45, 23]] {
        for screen_y in [ScreenY::Down, ScreenY::Up] {
            let iso = IsoProjection::new(size).unwrap().with_screen_y(screen_y);
            for cell in (0..17 * 17).map(|i| IVec2::new(i % 17, i / 17) - 8) {
                for z in [-225.0, 0.0, 7.5] {
                    let pixel = iso.to_screen(cell.as_vec2(), z);
                    assert_eq!(
                        (iso.to_cell(pixel, z), iso.to_position(pixel, z)),
                        (Some(cell), cell.as_vec2())
                    );
                }
            }
        }
    }
}

#[test]
fn height_lifts_a_point_and_zero_changes_no_bit() {
    let (mut rng, up) = (Rng::new(1), UO.with_screen_y(ScreenY::Up));
    let bits = |pixel: Vec2| pixel.to_array().map(f32::to_bits);
    let positions = (0..200).map(|_| Vec2::new(rng.float(-99.0..99.0), rng.float(-99.0..99.0)));
    for position in positions.chain([Vec2::ZERO, -Vec2::ZERO]) {
        for (iso, lift) in [(UO, -12.0), (up, 12.0)] {
            let flat = iso.to_screen_flat(position);
            assert_eq!(
                [0.0, -0.0].map(|z| bits(iso.to_screen(position, z))),
                [bits(flat); 2]
            );
            assert_eq!(iso.to_screen(position, 3.0), flat + Vec2::new(0.0, lift));
        }
    }
}

#[test]
fn stretched_corners_follow_their_own_heights() {
    let map = raised([4, 4], "2 1 1\n3 1 2\n2 2 3\n3 2 4");
    let corners = UO
        .with_land_shape(LandShape::Stretched)
        .corners(&map, [2, 1]);
    assert_eq!(
        corners.map(<[f32; 2]>::from),
        [[22.0, 40.0], [44.0, 58.0], [22.0, 72.0], [0.0, 54.0]]
    );
}

#[test]
fn a_raised_cell_is_picked_by_its_top_and_by_its_side() {
    let map = raised([8, 8], "3 2 10");
    assert_eq!(
        [[22.0, 70.0], [22.0, 110.0]].map(|pixel| UO.pick(&map, pixel)),
        [Some(IVec2::new(3, 2)); 2]
    );
    assert_eq!(UO.pick(&map, [22.0, 133.0]), Some(IVec2::new(4, 3)));
    assert_eq!(UO.pick(&map, [0.0, -23.0]), None);
}

#[test]
fn whole_pixels_leave_no_gap_on_edges() {
    let (flat, hilly) = (TileMap::new([12, 12]).unwrap(), jumble(1, [12, 12], 5));
    for pixel in (0..90 * 90).map(|i| IVec2::new(i % 90 - 45, 200 + i / 90).as_vec2()) {
        assert_eq!(UO.pick(&flat, pixel), UO.to_cell(pixel, 0.0));
        assert!(UO.pick(&hilly, pixel).is_some(), "{pixel}");
        assert!(
            UO.with_land_shape(LandShape::Stretched)
                .pick(&hilly, pixel)
                .is_some(),
            "{pixel}"
        );
    }
}

#[test]
fn depth_follows_the_clients_priorities() {
    let (map, cell) = (raised([9, 9], "2 3 10"), [2, 3]);
    let of = |each: Piece, order| DepthKey::of_static(cell, &piece(each), order);
    let (house, here) = (StaticFlags::STRUCTURE, at(2, 3, 10));
    let back_to_front = [
        DepthKey::of_land(&map, cell, &UO.with_land_shape(LandShape::Stretched)),
        DepthKey::of_land(&map, cell, &UO),
        of((8, 0, S), 0),
        of((10, 0, StaticFlags::BACKGROUND), 9),
        of((10, 0, house), 8),
        of((10, 0, S), 1),
        of((10, 0, S), 2),
        of((10, 5, I), 0),
        DepthKey::of_actor(here, 1),
        of((10, 5, house | StaticFlags::MOVABLE), 5),
        DepthKey::of_effect(here, 0),
        DepthKey::of_actor(at(3, 3, 0), 0),
        DepthKey::of_actor(at(2, 3, 101), 0),
    ];
    assert!(back_to_front.is_sorted_by(|a, b| a < b));
    assert_eq!(DepthKey::of_actor(here, 0).depth(), 6.38);
    let ahead = at(3, 3, 10);
    assert_eq!(
        [
            DepthKey::of_moving_actor(here, ahead, 0),
            DepthKey::of_moving_actor(ahead, here, 0)
        ],
        [DepthKey::of_actor(ahead, 0); 2]
    );
}

#[test]
fn a_tall_static_far_below_the_screen_is_visible() {
    let mut map = TileMap::new([64, 64]).unwrap();
    let shown = |map: &TileMap| {
        UO.visible_cells(map, [-5.0, -5.0], [5.0, 5.0])
            .collect::<Vec<_>>()
    };
    assert_eq!(shown(&map), [[0, 0], [0, 1], [1, 0]].map(IVec2::from));
    put(&mut map, [46, 46], &[(255, 255, I)]);
    assert_eq!(shown(&map).last(), Some(&IVec2::splat(46)));
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn picking_agrees_with_drawing_every_cell(seed: u64, relief in prop::sample::select(vec![0, 3, 20, 300])) {
        let (mut rng, map) = (Rng::new(seed), jumble(seed, [10, 7], relief));
        let iso = any_projection(&mut rng);
        for _ in 0..60 {
            let pixel = any_pixel(&mut rng, &map, &iso);
            prop_assert_eq!(iso.pick(&map, pixel), reference::pick(&map, &iso, pixel), "{:?} {}", iso, pixel);
        }
    }

    #[test]
    fn culling_agrees_with_testing_every_cell(seed: u64, relief in prop::sample::select(vec![0, 20, 300])) {
        let (mut rng, map) = (Rng::new(seed), jumble(seed, [10, 7], relief));
        let iso = any_projection(&mut rng);
        let (a, b) = (any_pixel(&mut rng, &map, &iso), any_pixel(&mut rng, &map, &iso));
        let (min, max) = (a.min(b), a.max(b));
        let touches = |cell: &IVec2| {
            let land = [[0, 0], [1, 0], [0, 1], [1, 1]].map(|offset| map.ground_z_at(*cell + IVec2::from(offset)).into());
            let statics = map.statics_at(*cell).iter().flat_map(|item| [0, item.height()].map(|up| f32::from(item.z()) + f32::from(up)));
            let corners = [[-0.5, -0.5], [0.5, -0.5], [-0.5, 0.5], [0.5, 0.5]].map(|corner| cell.as_vec2() + Vec2::from(corner));
            let points: Vec<_> = statics.chain(land).flat_map(|z| corners.map(|corner| iso.to_screen(corner, z))).collect();
            (0..2).all(|axis| points.iter().any(|at| at[axis] <= max[axis]) && points.iter().any(|at| at[axis] >= min[axis]))
        };
        let mut expected: Vec<_> = cells(&map).filter(touches).collect();
        expected.sort_by_key(|cell| (cell.x + cell.y, cell.x));
        prop_assert_eq!(&iso.visible_cells(&map, min, max).collect::<Vec<_>>(), &expected);
        prop_assert!(iso.pick(&map, a).is_none_or(|cell| expected.contains(&cell)));
    }
}

#[test]
fn picking_among_statics_finds_what_a_ray_marched_down_the_view_meets_first() {
    let mut kinds = [0; 2];
    for seed in 0..40 {
        let (mut rng, map) = (Rng::new(seed), jumble(seed, [10, 7], 4));
        let iso = any_projection(&mut rng)
            .with_land_shape(LandShape::FlatTopped)
            .with_z_scale(rng.pick(&[0.5, 4.0]))
            .unwrap();
        for _ in 0..40 {
            let (pixel, cut_off) = (any_pixel(&mut rng, &map, &iso), rng.pick(&[16, i16::MAX]));
            let holds = |cell: IVec2, z: f32| {
                let is_land = map.land_at(cell).is_some_and(|land| {
                    !land.flags().contains(underfoot_tilemap_z::LandFlags::VOID)
                });
                let mut shown = map
                    .statics_at(cell)
                    .iter()
                    .filter(|item| item.z().get() < cut_off);
                // Land is a solid here, so a ray that comes in under it, through a hole or the map's edge, is not compared.
                let is_under = is_land && z < map.ground_z_at(cell).into();
                (is_under
                    || is_land && z == f32::from(map.ground_z_at(cell))
                    || shown.any(|item| {
                        (item.z().into()..=f32::from(item.z()) + f32::from(item.height()))
                            .contains(&z)
                    }))
                .then_some((cell, is_under))
            };
            let mut samples = (-30 * 256..50 * 256).rev().map(|step| step as f32 / 256.0);
            let met = samples.find_map(|z| holds(iso.to_cell(pixel, z)?, z));
            let picked = iso.pick_below(&map, pixel, cut_off);
            if met.is_none_or(|(_, is_under)| !is_under) {
                assert_eq!(
                    picked.map(|it| it.position.cell()),
                    met.map(|it| it.0),
                    "{seed} {pixel}"
                );
                picked.inspect(|it| kinds[usize::from(it.item.is_some())] += 1);
            }
        }
    }
    assert!(kinds.iter().all(|&count| count > 100), "{kinds:?}");
}

#[test]
fn a_cut_off_takes_a_house_apart_from_the_roof_down() {
    let mut map = TileMap::new([40, 40]).unwrap();
    map.place_prefab(&underfoot_fixtures::tilemap::house(16), at(4, 4, 0))
        .unwrap();
    for shape in [LandShape::FlatTopped, LandShape::Stretched] {
        let iso = UO.with_land_shape(shape);
        for (cut_off, z) in [(i16::MAX, 43), (36, 20), (16, 0)] {
            let picked = iso
                .pick_below(&map, iso.to_screen([10.0, 10.0], z.into()), cut_off)
                .unwrap();
            assert_eq!(
                (picked.position, picked.item.map(|item| item.top())),
                (at(10, 10, z), Some(z))
            );
        }
        let street = iso
            .pick_below(&map, iso.to_screen_flat([30.0, 30.0]), 16)
            .unwrap();
        assert_eq!((street.position, street.item), (at(30, 30, 0), None));
        assert_eq!(iso.pick_below(&map, [f32::NAN, 0.0], 16), None);
    }
}
