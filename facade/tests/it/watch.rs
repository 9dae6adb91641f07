//! A watch brings the floors to a fresh bake, and does so alike after a rollback or a late join.

use underfoot::prelude::*;
use underfoot::terrain::{Flame, Revision};
use underfoot_fixtures::{Rng, hostile};

const HALF: f32 = 24.0;

#[derive(Clone)]
struct Game {
    terrain: Terrain,
    floors: FloorGrid,
    watch: TerrainWatch,
}

fn terrain() -> Terrain {
    let builder = Terrain::builder([-HALF; 2], [HALF; 2]).cell_size(0.3);
    builder.layout(TerrainLayout::new("lawn")).build().unwrap()
}

/// Six by six tiles, which do not line up with the terrain's chunks.
fn bake(terrain: &Terrain) -> FloorGrid {
    let plan = FloorGrid::builder([-HALF + 1.0; 2], [HALF - 1.0; 2]).cell_size(0.25);
    plan.bake(&terrain.as_ground().as_floors()).unwrap()
}

impl Game {
    fn new(budget: Option<u32>) -> Self {
        let terrain = terrain();
        let watch = TerrainWatch::new(&terrain);
        Self {
            floors: bake(&terrain),
            watch: budget.into_iter().fold(watch, TerrainWatch::with_budget),
            terrain,
        }
    }

    /// Fires a salvo.
    fn shell(&mut self, seed: u64) {
        let mut rng = Rng::new(seed);
        for _ in 0..4 {
            let [x, z] = [(); 2].map(|()| rng.float(-HALF..HALF));
            self.terrain
                .strike(Blow::explosive(x, z, rng.float(1e6..5e7)))
                .unwrap();
        }
    }

    fn catch_up(&mut self) -> usize {
        let source = self.terrain.as_ground().as_floors();
        self.watch
            .catch_up(&self.terrain, &source, &mut self.floors)
            .unwrap()
    }

    fn tick(&mut self, shell: Option<u64>) -> usize {
        shell.into_iter().for_each(|seed| self.shell(seed));
        self.terrain.step();
        self.catch_up()
    }

    fn settle(&mut self) {
        while self.tick(None) > 0 || !self.terrain.is_at_rest() {}
    }

    fn state(&self) -> (u64, u64, underfoot::nav::Revision) {
        (
            self.terrain.state_hash(),
            self.watch.state_hash(),
            self.floors.revision(),
        )
    }

    /// How far the floor nearest to a place is from the ground under that floor.
    fn error_at(&self, x: f32, z: f32) -> f32 {
        let at = self
            .floors
            .position(self.floors.nearest([x, 0.0, z], 9.0).unwrap());
        (self.terrain.height_at(at.x, at.z).unwrap() - at.y).abs()
    }
}

fn shell_at(tick: u64) -> Option<u64> {
    tick.is_multiple_of(4).then_some(tick)
}

#[test]
fn with_no_budget_the_floors_are_always_a_fresh_bake() {
    let mut game = Game::new(None);
    for tick in 0..24 {
        game.tick(shell_at(tick));
        assert_eq!(game.watch.backlog(), 0);
        assert!(tick % 6 > 0 || game.floors == bake(&game.terrain));
    }
}

#[test]
fn a_budget_is_kept_and_ends_in_a_fresh_bake() {
    for budget in [0, 2] {
        let (mut game, mut longest) = (Game::new(Some(budget)), 0);
        for tick in 0..40 {
            assert!(game.tick(shell_at(tick)) <= budget.max(1) as usize);
            longest = longest.max(game.watch.backlog());
        }
        assert!((2..=36).contains(&longest), "{longest}");
        game.settle();
        assert!(game.floors == bake(&game.terrain));
    }
}

#[test]
fn a_crater_goes_before_spoil_and_spoil_does_not_wait_for_ever() {
    let mut game = Game::new(Some(1));
    for x in [-19.0, -11.0, -3.0] {
        game.terrain
            .heap(Earthwork::new(x, -19.0, 0.05), "soil")
            .unwrap();
    }
    game.terrain
        .strike(Blow::explosive(13.0, 13.0, 2e7))
        .unwrap();
    let spoil = game.error_at(-3.0, -19.0);
    assert!(game.error_at(13.0, 13.0) > 0.5 && spoil > 0.01);
    game.catch_up();
    assert!(game.error_at(13.0, 13.0) < 1e-3);
    assert_eq!(game.error_at(-3.0, -19.0), spoil);

    for _ in 0..210 {
        game.watch.mark_changed([12.0, 12.0], [13.0, 13.0]);
        game.catch_up();
    }
    assert!(game.error_at(-3.0, -19.0) < 1e-3);
}

#[test]
fn scorch_is_passed_over_only_when_asked() {
    for (heights_only, tiles) in [(false, 1), (true, 0)] {
        let mut game = Game::new(None);
        if heights_only {
            game.watch = game.watch.heights_only();
        }
        game.terrain.burn(Flame::new(5.0, 5.0, 1.0)).unwrap();
        assert_eq!(game.catch_up(), tiles);
    }
}

#[test]
fn marks_of_any_size_are_rebaked() {
    let mut game = Game::new(Some(40));
    game.watch.mark_changed([f32::NAN, 0.0], [1.0, 1.0]);
    assert_eq!(game.catch_up(), 0);
    game.watch
        .mark_changed([f32::INFINITY; 2], [f32::NEG_INFINITY; 2]);
    assert_eq!(game.catch_up(), 36);

    let mut rng = Rng::new(3);
    for _ in 0..40 {
        let [a, b] = [(); 2].map(|()| [(); 2].map(|()| hostile::float(&mut rng, 9.0)));
        game.watch.mark_changed(a, b);
    }
    game.settle();
    assert!(game.floors == bake(&game.terrain));
}

#[test]
fn a_refused_source_loses_no_change() {
    let mut game = Game::new(None);
    game.shell(1);
    let source = game.terrain.as_ground().as_floors();
    let bad = source.with_rule(|_, _, _, floor| floor.with_cost(f32::NAN));
    assert!(
        game.watch
            .catch_up(&game.terrain, &bad, &mut game.floors)
            .is_err()
    );
    game.catch_up();
    assert!(game.floors == bake(&game.terrain));
}

#[test]
fn a_peer_that_rolls_back_every_tick_agrees_with_one_that_never_does() {
    let (mut straight, mut peer) = (Game::new(Some(1)), Game::new(Some(1)));
    for tick in 0..50 {
        let kept = peer.clone();
        for guess in 0..=tick % 3 {
            peer.tick(shell_at(1000 + tick + guess));
        }
        peer.terrain.restore(&kept.terrain);
        (peer.floors, peer.watch) = (kept.floors, kept.watch);
        straight.tick(shell_at(tick));
        peer.tick(shell_at(tick));
        assert_eq!(peer.state(), straight.state(), "tick {tick}");
    }
    assert!(straight.watch.backlog() > 3);
    assert!(peer.floors == straight.floors);
}

#[test]
fn a_watch_that_is_not_rolled_back_follows_a_restore() {
    let mut game = Game::new(None);
    let (kept, first): (Terrain, Revision) = (game.terrain.clone(), game.terrain.revision());
    game.tick(Some(1));
    assert_eq!(game.terrain.latest_revision_like(first), first);
    game.terrain.restore(&kept);
    assert_eq!(
        game.terrain.latest_revision_like(first),
        game.terrain.revision()
    );
    assert!(game.catch_up() > 0 && game.floors == bake(&kept));
}

#[test]
fn a_warm_call_allocates_nothing() {
    let mut game = Game::new(Some(2));
    let mut run = || {
        game.watch.mark_changed([-20.0, -20.0], [0.0, 0.0]);
        while game.catch_up() > 0 {}
    };
    assert!(allocation_counter::measure(&mut run).count_total > 0);
    assert_eq!(allocation_counter::measure(run).count_total, 0);
}

#[cfg(feature = "serde")]
mod saves {
    use super::*;

    const SAMPLE: &[u8] = include_bytes!("../../../fixtures/saves/facade/watch-1.bin");

    /// With a backlog, a mark and a shell that the watch has not seen.
    fn in_mid_tick() -> Game {
        let mut game = Game::new(Some(1));
        for tick in 0..21 {
            game.tick(shell_at(tick));
        }
        game.watch.mark_changed([1.0, 2.0], [3.0, 4.0]);
        game.shell(77);
        assert!(game.watch.backlog() > 3);
        game
    }

    #[test]
    fn a_late_joiner_in_mid_tick_keeps_in_step() {
        let (mut host, mut terrain) = (in_mid_tick(), terrain());
        terrain.load(&host.terrain.save()).unwrap();
        let save = host.watch.save(&host.terrain);
        let mut joiner = Game {
            floors: FloorGrid::from_bytes(&host.floors.save()).unwrap(),
            watch: TerrainWatch::from_bytes(&save, &terrain).unwrap(),
            terrain,
        };
        assert_eq!(joiner.watch.save(&joiner.terrain), save);
        for tick in 76..120 {
            host.tick(shell_at(tick));
            joiner.tick(shell_at(tick));
            assert_eq!(joiner.state(), host.state(), "tick {tick}");
        }
    }

    #[test]
    fn the_stored_sample_loads_whole() {
        let mut game = Game::new(None);
        game.watch = TerrainWatch::from_bytes(SAMPLE, &game.terrain).unwrap();
        assert_eq!(game.watch.save(&game.terrain), SAMPLE);
        let backlog = game.watch.backlog();
        let tiles: usize = (0..36).map(|_| game.catch_up()).sum();
        assert_eq!((game.watch.budget(), backlog, tiles), (Some(1), 20, 26));
    }

    #[test]
    fn damaged_saves_are_refused_or_harmless() {
        let (mut game, mut rng, mut loaded) = (Game::new(None), Rng::new(5), 0);
        let load = |bytes: &[u8], game: &Game| TerrainWatch::from_bytes(bytes, &game.terrain);
        for length in 0..SAMPLE.len() {
            assert!(load(&SAMPLE[..length], &game).is_err());
        }
        let error = load(&game.floors.save(), &game).unwrap_err();
        assert!(error.to_string().contains("not a save of this type"));
        for _ in 0..400 {
            if let Ok(watch) = load(&hostile::damage_behind_checksum(&mut rng, SAMPLE), &game) {
                game.watch = watch;
                game.catch_up();
                loaded += 1;
            }
        }
        assert!(loaded > 0 && game.floors == bake(&game.terrain));
    }

    #[test]
    fn a_later_version_is_named() {
        let mut bytes = SAMPLE[..SAMPLE.len() - 4].to_vec();
        bytes[4] = 2;
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        let error = TerrainWatch::from_bytes(&bytes, &terrain()).unwrap_err();
        assert!(error.to_string().contains("version is 2"));
    }
}
