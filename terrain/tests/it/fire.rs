//! Flames and the fires that they start.

use underfoot_fixtures::terrain::{flat, settle, vertices};
use underfoot_terrain::{Budgets, Flame, Terrain, TerrainLayout};

use crate::support::*;

fn lit(mut terrain: Terrain) -> Terrain {
    assert!(terrain.burn(Flame::new(0.1, 0.1, 0.1)).unwrap().ignited == 1);
    terrain
}

#[test]
fn fire_on_a_boundless_lawn_stops_at_its_reach() {
    let mut terrain = lit(flat("lawn", 10_000.0).build().unwrap());
    assert!(settle(&mut terrain) < 3000);
    for [x, z] in [[1.0, 0.0], [0.0, -1.0], [-0.6, 0.8], [0.8, 0.6]] {
        let at = |distance: f32| {
            terrain
                .column_at(0.1 + x * distance, 0.1 + z * distance)
                .unwrap()
        };
        assert!(at(8.5).burnt && at(8.5).scorch == 1.0);
        assert!(!at(10.05).burnt && at(10.05).scorch == 0.0);
    }
}

#[test]
fn fire_spreads_at_the_same_pace_whatever_the_cell_size() {
    let fronts = [0.05, 0.25, 2.0].map(|cell_size| {
        let mut terrain = lit(flat("lawn", 24.0).cell_size(cell_size).build().unwrap());
        run(&mut terrain, 1200);
        terrain.burning_points().collect::<Vec<_>>()
    });
    assert!(fronts[0] == fronts[1] && fronts[1] == fronts[2]);
    let mean = fronts[0].iter().map(|point| point.length()).sum::<f32>() / fronts[0].len() as f32;
    // What burns now caught 1.6 s ago on average.
    assert_near(mean / (20.0 - 1.6), 0.3, 0.12);
}

#[test]
fn nothing_burns_twice() {
    let mut terrain = lit(flat("lawn", 4.0).build().unwrap());
    settle(&mut terrain);
    assert!(vertices(&terrain).all(|(_, _, column)| column.burnt));
    assert!(
        terrain
            .burn(Flame::new(0.0, 0.0, 1.0))
            .unwrap()
            .is_nothing()
            && terrain.is_at_rest()
    );
}

#[test]
fn a_road_darkens_wears_and_stops_the_fire() {
    let layout = TerrainLayout::new("lawn").with_rect([1.0, -4.0], [2.5, 4.0], "road");
    let mut terrain = lit(flat("lawn", 8.0).layout(layout).build().unwrap());
    settle(&mut terrain);
    assert!(vertices(&terrain).all(|(_, at, column)| column.burnt == (at.x < 0.95)));

    let burn = terrain
        .burn(Flame::new(1.8, 0.0, 0.3).with_seconds(20.0))
        .unwrap();
    let column = terrain.column_at(1.8, 0.0).unwrap();
    assert!(burn.scorched && burn.ignited == 0 && burn.volumes.total() > 0.0);
    assert_near(column.scorch, 0.85, 1e-4);
    assert_near(column.depth, 0.001, 1e-3);
}

#[test]
fn a_flame_eats_boards_and_stops_at_the_mortar() {
    let mut terrain = plot("wood_floor");
    assert!(
        terrain
            .burn(Flame::new(0.0, 0.0, 0.5).with_temperature(199.0))
            .unwrap()
            .is_nothing()
    );
    terrain
        .burn(Flame::new(0.0, 0.0, 0.5).with_seconds(2.0))
        .unwrap();
    assert_near(terrain.column_at(0.0, 0.0).unwrap().scorch, 0.4, 1e-3);
    assert_near(terrain.height_at(0.0, 0.0).unwrap(), -0.0024, 1e-3);
    terrain
        .burn(Flame::new(0.0, 0.0, 0.5).with_seconds(1000.0))
        .unwrap();
    assert_near(terrain.height_at(0.0, 0.0).unwrap(), -0.022, 1e-5);
}

#[test]
fn patches_past_the_budget_wait() {
    let mut terrain = flat("lawn", 3.0)
        .budgets(Budgets::default().with_burning_patches(4))
        .build()
        .unwrap();
    terrain.burn(Flame::new(0.0, 0.0, 1.0)).unwrap();
    assert!(terrain.stats().waiting_patches > 4);
    while !terrain.is_at_rest() {
        assert!(terrain.burning_points().count() <= 4);
        terrain.step();
    }
    assert!(vertices(&terrain).all(|(_, _, column)| column.burnt));
}

#[test]
fn a_patch_is_reported_when_it_begins_to_burn_and_when_it_goes_out() {
    let budgets = Budgets::default().with_burning_patches(6);
    let (mut terrain, mut reported) = (lit(flat("lawn", 3.0).budgets(budgets).build().unwrap()), 0);
    while !terrain.is_at_rest() {
        let (seen, before) = (
            terrain.revision(),
            terrain.burning_points().collect::<Vec<_>>(),
        );
        terrain.step();
        let after: Vec<_> = terrain.burning_points().collect();
        for point in before
            .iter()
            .chain(&after)
            .filter(|it| before.contains(it) != after.contains(it))
        {
            assert!(terrain.changes_since(seen).any(|it| {
                (it.min.x..=it.max.x).contains(&point.x) && (it.min.y..=it.max.y).contains(&point.z)
            }));
            reported += 1;
        }
    }
    // The far edges belong to a seventh row and column, and the first patch was already alight.
    assert_eq!(reported, 2 * 7 * 7 - 1);
}
