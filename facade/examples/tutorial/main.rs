//! The program of the tutorial. It writes a picture of each of its six steps to the current folder.

#[cfg(test)]
mod tests;

mod picture;

use picture::Picture;
use underfoot::prelude::*;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn hills(x: f32, z: f32) -> f32 {
    let hill = |east: f32, south: f32, radius: f32, height: f32| {
        let squared = (x - east) * (x - east) + (z - south) * (z - south);
        let rise = (1.0 - squared / (radius * radius)).clamp(0.0, 1.0);
        height * rise * rise
    };
    let gentle = hill(40.0, 24.0, 34.0, 6.0) + hill(92.0, 46.0, 36.0, 7.0);
    gentle + hill(66.0, 4.0, 22.0, 11.0) + hill(66.0, 40.0, 16.0, 9.0)
}

fn main() -> Result<()> {
    let (min, max) = ([0.0, 0.0], [128.0, 72.0]);
    let terrain = Terrain::builder(min, max)
        .cell_size(0.25)
        .layout(TerrainLayout::new("lawn"))
        .base_fn(hills)
        .build()?;
    Picture::new(&terrain).save("tutorial-1.png")?;

    let floors = FloorGrid::builder(min, max)
        .cell_size(0.5)
        .walker(Walker::default().with_max_slope(0.45))
        .bake(&terrain.as_ground().as_floors())?;
    Picture::new(&terrain)
        .closed(&floors)
        .save("tutorial-2.png")?;

    let (camp, goal) = ([10.0, 0.0, 20.0], [116.0, 0.0, 34.0]);
    let from = floors.nearest(camp, 5.0).ok_or("no floor at the camp")?;
    let to = floors.nearest(goal, 5.0).ok_or("no floor at the goal")?;
    let (mut search, mut route) = (NavSearch::new(&floors), Route::new());
    let outcome = search.find(&floors, RouteQuery::new(from, to), &mut route);
    assert_eq!(outcome, RouteOutcome::Found);
    floors.straighten(&mut route);
    let picture = Picture::new(&terrain).closed(&floors);
    picture.line(route.points()).save("tutorial-3.png")?;

    use underfoot::crowd::Agent;
    const TICK: f32 = 1.0 / 30.0;

    let mut crowd = Crowd::new(&floors)?;
    let (mut places, mut army) = (Vec::new(), Vec::new());
    floors.walk().group_places(camp, 200, 1.1, 0, &mut places);
    for feet in places {
        army.push(crowd.add(&floors, Agent::new(feet).with_speed(4.0))?);
    }
    crowd.send(&army, goal)?;
    for _ in 0..150 {
        crowd.step(&floors, TICK)?;
    }
    let picture = Picture::new(&terrain).closed(&floors);
    picture
        .agents(&crowd, picture::BLUE)
        .save("tutorial-4.png")?;

    #[derive(Clone)]
    struct Game {
        terrain: Terrain,
        floors: FloorGrid,
        watch: TerrainWatch,
        crowd: Crowd,
    }

    impl Game {
        fn play(&mut self, ticks: u32) -> Result<()> {
            for _ in 0..ticks {
                self.terrain.update(TICK)?;
                let ground = self.terrain.as_ground().as_floors();
                self.watch
                    .catch_up(&self.terrain, &ground, &mut self.floors)?;
                self.crowd.step(&self.floors, TICK)?;
            }
            Ok(())
        }
    }

    let watch = TerrainWatch::new(&terrain);
    let mut game = Game {
        terrain,
        floors,
        watch,
        crowd,
    };
    for (x, z) in [(66.0, 24.0), (74.0, 23.0), (44.0, 62.0), (90.0, 54.0)] {
        game.terrain.strike(Blow::explosive(x, z, 5e7))?;
        game.play(75)?;
    }
    let picture = Picture::new(&game.terrain).closed(&game.floors);
    picture
        .agents(&game.crowd, picture::BLUE)
        .save("tutorial-5.png")?;

    use underfoot::crowd::AgentStatus;

    let hashes = |game: &Game| [game.terrain.state_hash(), game.crowd.state_hash()];
    let order = |game: &mut Game| game.crowd.send(&army[..80], [112.0, 0.0, 62.0]);

    // The other player gives an order, and plays on.
    let mut peer = game.clone();
    order(&mut peer)?;
    peer.play(900)?;

    // You keep a frame, and play on without having heard of it.
    let kept = game.clone();
    game.play(900)?;
    assert_ne!(hashes(&game), hashes(&peer));
    let guess = game.crowd;

    // The order arrives. Go back, apply it, and play the same ticks again.
    game = kept;
    order(&mut game)?;
    game.play(900)?;
    assert_eq!(hashes(&game), hashes(&peer));
    for (_, soldier) in game.crowd.agents() {
        assert_eq!(soldier.status, AgentStatus::Arrived);
    }
    let picture = Picture::new(&game.terrain).agents(&guess, picture::WHITE);
    picture
        .agents(&game.crowd, picture::BLUE)
        .save("tutorial-6.png")?;

    Ok(())
}
