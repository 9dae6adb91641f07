//! Rims, pieces and slides.

use underfoot_fixtures::terrain::{flat, settle, vertices};
use underfoot_terrain::glam::{UVec2, Vec2};
use underfoot_terrain::{Blow, Budgets, Debris, Earthwork, Terrain};

use crate::support::*;

/// In degrees, over the edges along both axes and both diagonals.
fn steepest(terrain: &Terrain) -> f32 {
    let slopes = vertices(terrain).flat_map(|(index, _, column)| {
        [[1, 0], [0, 1], [1, 1], [1, -1]].map(|step| {
            let other = terrain
                .column(index.wrapping_add_signed(step.into()))
                .map_or(column.height, |it| it.height);
            libm::atan2f(
                (other - column.height).abs(),
                Vec2::from(step.map(|it| it as f32)).length() * terrain.cell_size(),
            )
        })
    });
    slopes.max_by(f32::total_cmp).unwrap().to_degrees()
}

#[test]
fn shelled_sand_slumps_to_its_repose_and_none_vanishes() {
    let mut terrain = flat("sand", 30.0).build().unwrap();
    let dug: f32 = (0..6)
        .map(|_| blast(&mut terrain, 0.0, 0.0, SHELL).volumes.total())
        .sum();
    assert!(steepest(&terrain) > 60.0);
    assert!(settle(&mut terrain) < 400);
    assert!(steepest(&terrain) < 34.1);
    let sum: f64 = heights(&terrain).into_iter().map(f64::from).sum();
    assert!(sum.abs() * 0.01 < f64::from(dug) * 1e-5);
    let ledger = terrain.stats().ledger;
    assert_eq!(
        (ledger.heaped, ledger.airborne, ledger.gone),
        (ledger.dug, 0, 0)
    );
}

#[test]
fn a_heap_spreads_equally_in_four_directions() {
    for (volume, radius) in [0.05, 0.3, 1.0, 3.0]
        .into_iter()
        .flat_map(|volume| [0.0, 0.2, 0.4].map(|radius| (volume, radius)))
        .chain([(1.714_532_3, 0.060_363_475), (1.321_330_5, 0.022_638_775)])
    {
        let mut terrain = flat("sand", 8.0).build().unwrap();
        terrain
            .heap(Earthwork::new(0.0, 0.0, volume).with_radius(radius), "sand")
            .unwrap();
        settle(&mut terrain);
        let reaches = [[1, 0], [-1, 0], [0, 1], [0, -1]].map(|[x, z]| {
            let is_heaped = |steps: &i32| {
                terrain
                    .column(UVec2::splat(40).wrapping_add_signed([x * steps, z * steps].into()))
                    .unwrap()
                    .loose
                    > 0.0
            };
            (1..40).take_while(is_heaped).count()
        });
        let (least, most) = (reaches.iter().min().unwrap(), reaches.iter().max().unwrap());
        assert!(
            *least >= 3 && most - least <= 1,
            "{volume} {radius}: {reaches:?}"
        );
        assert!(steepest(&terrain) < 34.1);
    }
}

#[test]
fn a_grenade_does_not_bring_a_mountain_down() {
    let mut terrain = flat("dirt", 10_000.0).base_fn(|x, _| x).build().unwrap();
    let dug = blast(&mut terrain, 0.0, 0.0, GRENADE).volumes.total();
    assert!(settle(&mut terrain) < 1500);
    let stats = terrain.stats();
    assert_near(
        (stats.ledger.dug as f64 * stats.ledger.unit) as f32,
        dug,
        1e-5,
    );
    assert!(stats.touched_chunks < 30);
}

#[test]
fn slides_past_the_budget_wait() {
    let steps = [2500, 40].map(|checks| {
        let mut terrain = flat("sand", 8.0)
            .budgets(Budgets::default().with_slide_checks(checks))
            .build()
            .unwrap();
        terrain
            .heap(Earthwork::new(0.0, 0.0, 0.3).with_radius(0.2), "sand")
            .unwrap();
        (settle(&mut terrain), terrain.state_hash())
    });
    assert!(steps[1].0 > 20 * steps[0].0);
    assert_eq!(steps[0].1, steps[1].1);
}

#[test]
fn the_rim_takes_its_share_and_what_the_budget_cannot_throw() {
    for (pieces, share) in [(400, 0.35), (18, 0.675), (0, 1.0)] {
        let mut terrain = flat("dirt", 20.0)
            .budgets(Budgets::default().with_pieces(pieces))
            .build()
            .unwrap();
        let radius = blast(&mut terrain, 0.0, 0.0, SHELL).radius;
        let ledger = terrain.stats().ledger;
        assert_near(ledger.heaped as f32, share * ledger.dug as f32, 1e-4);
        assert!(ledger.is_balanced() && terrain.pieces().len() == pieces.min(36) as usize);
        assert!(vertices(&terrain).all(|(_, at, it)| it.loose == 0.0 || (radius..1.6 * radius).contains(&at.length())));
    }
}

#[test]
fn spoil_flies_back_along_the_blow() {
    let mut terrain = plot("sand");
    terrain
        .strike(Blow::explosive(0.0, 0.0, GRENADE).with_direction([1.0, -0.5, 0.0]))
        .unwrap();
    assert!(
        terrain
            .pieces()
            .iter()
            .all(|it| it.kind == Debris::Dust && it.velocity.x < 0.0 && it.velocity.y > 0.0)
    );
    settle(&mut terrain);
    assert!(terrain.pieces().is_empty());
    let thrown: Vec<_> = vertices(&terrain)
        .filter(|(_, at, it)| it.loose > 0.0 && at.length() > 0.9)
        .collect();
    assert!(thrown.len() > 20 && thrown.iter().all(|(_, at, _)| at.x < 0.2));
}

#[test]
fn spoil_gets_clear_of_a_slope() {
    let mut terrain = flat("sand", 20.0).base_fn(|x, _| 0.4 * x).build().unwrap();
    blast(&mut terrain, 0.0, 0.0, SHELL);
    run(&mut terrain, 10);
    assert_eq!(terrain.pieces().len(), 36);
}

#[test]
fn spoil_over_the_edge_is_counted() {
    let mut terrain = flat("dirt", 3.0).build().unwrap();
    blast(&mut terrain, 1.4, 0.0, SHELL);
    settle(&mut terrain);
    let ledger = terrain.stats().ledger;
    assert!(ledger.gone > ledger.dug / 2 && ledger.is_balanced());
    let sum: f32 = heights(&terrain).iter().sum();
    assert_near(-sum * 1e6, ledger.gone as f32, 1e-4);
}

#[test]
fn rubble_stays_follows_the_ground_and_is_recycled_oldest_first() {
    let mut terrain = flat("stone_paving", 20.0)
        .budgets(Budgets::default().with_pieces(15))
        .build()
        .unwrap();
    blast(&mut terrain, 0.0, 0.0, SHELL);
    settle(&mut terrain);
    let first = terrain.pieces()[0];
    assert!(terrain.pieces().len() == 12 && first.at_rest && first.bounces > 0);

    terrain
        .dig(
            Earthwork::new(first.position.x, first.position.z, 0.02)
                .with_radius(0.5)
                .with_cuts_rigid(true),
        )
        .unwrap();
    assert!(!terrain.pieces()[0].at_rest);
    settle(&mut terrain);
    for piece in terrain.pieces() {
        let ground = terrain
            .height_at(piece.position.x, piece.position.z)
            .unwrap();
        assert_eq!(piece.position.y, ground + piece.radius / 2.0);
    }
    assert!(terrain.pieces()[0].position.y < first.position.y - 0.03);

    blast(&mut terrain, 5.0, 5.0, SHELL);
    assert_eq!(
        terrain
            .pieces()
            .iter()
            .map(|piece| piece.id)
            .collect::<Vec<_>>(),
        (9..24).collect::<Vec<_>>()
    );
}
