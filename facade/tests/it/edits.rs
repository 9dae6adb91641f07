//! Re-baking the rectangles that edits report gives the grid that a fresh bake would.

use underfoot::nav::FloorGridBuilder;
use underfoot::prelude::*;
use underfoot_fixtures::Rng;
use underfoot_fixtures::world::Site;

use crate::support::catch_up;

fn random_plan(rng: &mut Rng) -> FloorGridBuilder {
    let walker = Walker::default()
        .with_radius(rng.pick(&[0.0, 0.3, 0.6, 1.1]))
        .with_max_step(rng.pick(&[0.1, 0.4]))
        .with_max_drop(rng.pick(&[0.0, 1.0, 4.0]))
        .with_max_slope(rng.float(0.4..1.0));
    Site::plan()
        .walker(walker)
        .cell_size(rng.pick(&[0.4, 0.5, 0.7, 1.0, 2.0]))
}

/// Makes one edit of any kind, and re-bakes what it reports.
fn edit(site: &mut Site, floors: &mut FloorGrid, past: &mut Vec<Terrain>, rng: &mut Rng) {
    let (seen, mut region) = (site.terrain.revision(), None);
    match rng.below(8) {
        0 => region = Some(site.add_solid(rng)),
        1 => region = site.remove_solid(rng),
        2 => region = Some(site.reshape(rng)),
        3 => site
            .terrain
            .restore(&past[rng.below(past.len() as u32) as usize]),
        4 => (0..rng.below(60)).for_each(|_| site.terrain.step()),
        _ => site.disturb(rng),
    }
    past.push(site.terrain.clone());
    catch_up(floors, &site.floors(), &site.terrain, seen);
    if let Some(region) = region {
        floors
            .rebake(&site.floors(), region.min, region.max)
            .unwrap();
    }
}

/// Returns how many of the routes were found.
fn compare_routes(edited: &FloorGrid, fresh: &FloorGrid, old: &Landmarks, rng: &mut Rng) -> usize {
    let mut search = NavSearch::new(fresh);
    let trips = (0..10).filter(|_| {
        let [from, to] = [(); 2].map(|()| {
            let place = Site::place(rng).extend(rng.float(-1.0..3.0));
            fresh.nearest([place.x, place.z, place.y], 99.0).unwrap()
        });
        let trip = RouteQuery::new(from, to).avoiding(rng.below(2));
        let guided = trip.with_landmarks(old);
        let [ours, theirs, guided] =
            [(edited, trip), (fresh, trip), (edited, guided)].map(|(floors, trip)| {
                let mut route = Route::new();
                (
                    search.find(floors, trip, &mut route),
                    search.expanded(),
                    route,
                )
            });
        assert_eq!(ours, theirs);
        assert_eq!(
            (guided.0, guided.2.exact_cost()),
            (ours.0, ours.2.exact_cost())
        );
        ours.0 == RouteOutcome::Found
    });
    trips.count()
}

#[test]
fn after_any_edits_the_floors_equal_a_fresh_bake_and_give_the_same_routes() {
    let (mut changed, mut found) = (0, 0);
    for seed in 0..24 {
        let mut rng = Rng::new(seed + 1000);
        let (mut site, plan) = (Site::new(seed), random_plan(&mut rng));
        let mut floors = plan.bake(&site.floors()).unwrap();
        let (landmarks, mut past) = (Landmarks::new(&floors, 2), vec![site.terrain.clone()]);
        for round in 0..4 {
            let before = floors.revision();
            (0..4).for_each(|_| edit(&mut site, &mut floors, &mut past, &mut rng));
            let fresh = plan.bake(&site.floors()).unwrap();
            assert!(floors == fresh, "seed {seed}, round {round}");
            assert_eq!(floors.revision(), fresh.revision());
            changed += usize::from(floors.revision() != before);
            found += compare_routes(&floors, &fresh, &landmarks, &mut rng);
        }
    }
    assert!(changed > 80 && found > 300, "{changed}, {found}");
}

#[test]
fn changes_of_looks_can_be_skipped_when_there_is_no_rule() {
    for seed in 0..6 {
        let mut rng = Rng::new(seed);
        let (mut site, plan) = (Site::new(seed), random_plan(&mut rng));
        let mut floors = plan.bake(&site.terrain.as_ground().as_floors()).unwrap();
        for _ in 0..12 {
            let seen = site.terrain.revision();
            site.disturb(&mut rng);
            (0..10).for_each(|_| site.terrain.step());
            let source = site.terrain.as_ground().as_floors();
            for change in site
                .terrain
                .changes_since(seen)
                .filter(|it| it.heights_moved)
            {
                floors.rebake(&source, change.min, change.max).unwrap();
            }
        }
        assert!(floors == plan.bake(&site.terrain.as_ground().as_floors()).unwrap());
    }
}

#[test]
fn a_clone_of_the_floors_is_untouched_by_later_edits() {
    let (mut site, mut rng) = (Site::new(5), Rng::new(5));
    let mut floors = Site::plan().bake(&site.floors()).unwrap();
    let (kept, mut past) = (floors.clone(), vec![site.terrain.clone()]);
    (0..10).for_each(|_| edit(&mut site, &mut floors, &mut past, &mut rng));
    let fresh = Site::plan().bake(&Site::new(5).floors()).unwrap();
    assert!(kept == fresh && floors != fresh);
    assert!(compare_routes(&kept, &fresh, &Landmarks::new(&kept, 2), &mut rng) > 0);
}
