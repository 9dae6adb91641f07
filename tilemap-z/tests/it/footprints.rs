//! Movers that cover several cells.

use std::collections::BTreeMap;

use underfoot_fixtures::Rng;
use underfoot_fixtures::tilemap::{cells, jumble, random_mover, reference};
use underfoot_tilemap_z::glam::IVec2;
use underfoot_tilemap_z::{
    DiagonalRule, LandFlags, Mover, StepFilter, StepRefusal, Swimming, TileDirection, TileMap,
    TilePosition,
};

use crate::support::*;

/// Takes about one cell in `.0`.
#[derive(Clone, Copy)]
struct Crowd(i32);

impl StepFilter for Crowd {
    fn is_taken(&self, place: TilePosition) -> bool {
        (place.cell().x * 7 + place.cell().y * 13) % self.0 == 5
    }
}

/// The rule for large bodies, from the reference step of a small one.
struct Slow<'a> {
    map: &'a TileMap,
    large: Mover<Crowd>,
}

type Parts = BTreeMap<[i32; 2], TilePosition>;

impl Slow<'_> {
    fn small_step(&self, from: TilePosition, direction: TileDirection) -> Option<TilePosition> {
        let small = self
            .large
            .with_filter(())
            .with_footprint([1, 1])
            .unwrap()
            .with_diagonal_rule(DiagonalRule::Free);
        reference::step(self.map, from, direction, &small)
    }

    /// Floods the footprint from the middle, and checks every pair of neighbours both ways.
    fn parts(&self, position: TilePosition) -> Option<Parts> {
        let size = self.large.footprint().as_ivec2();
        let min = position.cell() - (size - 1) / 2;
        let (mut parts, mut open) = (
            Parts::from([(position.cell().into(), position)]),
            vec![position],
        );
        while let Some(part) = open.pop() {
            for direction in TileDirection::ALL.into_iter().step_by(2) {
                let cell = part.cell() + direction.offset();
                if cell.clamp(min, min + size - 1) == cell {
                    let next = self.small_step(part, direction)?;
                    match parts.insert(cell.into(), next) {
                        None => open.push(next),
                        Some(known) if known != next => return None,
                        Some(_) => {}
                    }
                }
            }
        }
        Some(parts)
    }

    fn enter(&self, from: TilePosition, direction: TileDirection) -> Option<TilePosition> {
        let (before, to) = (self.parts(from)?, self.small_step(from, direction)?);
        let after = self.parts(to)?;
        let lands = |part: &TilePosition| {
            self.small_step(*part, direction)
                == Some(after[&(part.cell() + direction.offset()).to_array()])
        };
        let is_free = |(cell, part): (&[i32; 2], &TilePosition)| {
            before.contains_key(cell) || !self.large.filter().is_taken(*part)
        };
        (before.values().all(lands) && after.iter().all(is_free)).then_some(to)
    }

    fn step(&self, from: TilePosition, direction: TileDirection) -> Option<TilePosition> {
        let sides = [-1, 1]
            .into_iter()
            .filter(|&turn| self.enter(from, direction.turned(turn)).is_some());
        let needed = match self.large.diagonal_rule() {
            DiagonalRule::BothSides => 2,
            DiagonalRule::OneSide => 1,
            _ => 0,
        };
        self.enter(from, direction)
            .filter(|_| !direction.is_diagonal() || sides.count() >= needed)
    }
}

/// Level land, with patches of a jumble and slabs that make storeys.
fn clearing(rng: &mut Rng) -> TileMap {
    let (mut map, mess) = (
        TileMap::new([16, 13]).unwrap(),
        jumble(rng.bits(), [16, 13], 2),
    );
    let share = rng.pick(&[0.01, 0.1, 0.3]);
    for cell in cells(&mess) {
        if rng.chance(share) {
            map.set_land(cell, mess.land_at(cell).unwrap()).unwrap();
            map.set_ground_z(cell, mess.ground_z_at(cell)).unwrap();
            mess.statics_at(cell)
                .iter()
                .for_each(|&item| map.add_static(cell, item).unwrap());
        }
    }
    for _ in 0..rng.below(3) {
        let (min, base) = (
            IVec2::new(rng.int(0..11), rng.int(0..9)),
            rng.pick(&[2, 5, 20]),
        );
        (0..20).for_each(|index| {
            put(
                &mut map,
                (min + IVec2::new(index % 5, index / 5)).into(),
                &[(base, 0, S)],
            )
        });
    }
    map
}

#[test]
fn large_bodies_stand_and_step_as_their_parts_would() {
    let (mut taken, mut refused) = (0, 0);
    for seed in 0..60 {
        let mut rng = Rng::new(seed);
        let map = clearing(&mut rng);
        let small = random_mover(&mut rng);
        let large = small
            .with_footprint(rng.pick(&[[2, 2], [3, 3], [1, 3], [2, 1], [4, 3]]))
            .unwrap();
        let large = large.with_filter(Crowd(rng.pick(&[37, 9999])));
        let slow = Slow { map: &map, large };
        for from in cells(&map).flat_map(|cell| {
            map.standing_heights(cell, &small)
                .map(move |z| TilePosition::new(cell, z))
        }) {
            let stands = slow
                .parts(from)
                .is_some_and(|parts| parts.values().all(|&part| !large.filter().is_taken(part)));
            assert_eq!(map.can_stand(from, &large), stands, "{seed} {from:?}");
            assert_eq!(
                map.standing_heights(from.cell(), &large)
                    .any(|z| z == from.z()),
                stands
            );

            let expected = TileDirection::ALL.map(|direction| slow.step(from, direction));
            assert_eq!(
                TileDirection::ALL.map(|direction| map.step(from, direction, &large).ok()),
                expected,
                "{seed} {from:?}"
            );
            assert!(
                map.steps(from, &large)
                    .map(|step| step.to)
                    .eq(expected.into_iter().flatten()),
                "{seed} {from:?}"
            );
            assert!(
                expected
                    .iter()
                    .flatten()
                    .all(|&to| map.can_stand(to, &large.with_filter(())))
            );
            taken += expected.iter().flatten().count();
            refused += usize::from(stands) * expected.iter().filter(|to| to.is_none()).count();
        }
    }
    assert!(taken > 10_000 && refused > 5_000, "{taken} {refused}");
}

#[test]
fn a_body_needs_a_gap_as_wide_as_itself() {
    let mut map = TileMap::new([9, 9]).unwrap();
    [0, 1, 2, 3, 6, 7, 8]
        .into_iter()
        .for_each(|y| put(&mut map, [5, y], &[(0, 20, I)]));
    let east = |size, x| {
        map.step(
            at(x, 4, 0),
            TileDirection::East,
            &Mover::UO.with_footprint(size).unwrap(),
        )
    };
    assert_eq!(east([2, 2], 3), Ok(at(4, 4, 0)));
    assert_eq!(east([3, 3], 3), Err(StepRefusal::NoRoom));
    assert_eq!(east([3, 1], 7), Err(StepRefusal::OffMap));
}

#[test]
fn a_body_does_not_step_off_a_ledge_that_it_would_straddle() {
    let mut map = TileMap::new([9, 3]).unwrap();
    (0..12).for_each(|index| put(&mut map, [index % 4, index / 4], &[(0, 9, S)]));
    assert_eq!(
        map.step(at(3, 0, 9), TileDirection::East, &Mover::UO),
        Ok(at(4, 0, 0))
    );
    let large = Mover::UO.with_footprint([2, 2]).unwrap();
    assert_eq!(
        map.step(at(2, 0, 9), TileDirection::East, &large),
        Err(StepRefusal::Uneven)
    );
}

#[test]
fn the_largest_boat_keeps_to_the_water() {
    let mut map = TileMap::new([60, 60]).unwrap();
    map.fill_land([0, 0], [40, 59], land(1, LandFlags::WET))
        .unwrap();
    let boat = Mover::UO
        .with_swimming(Swimming::Only)
        .with_footprint([32, 32])
        .unwrap();
    assert_eq!(
        [20, 24, 25].map(|x| map.steps(at(x, 30, 0), &boat).count()),
        [8, 5, 0]
    );
}
