//! A seeded game that uses every order, on ground that changes.

use glam::Vec3;
use underfoot_crowd::{Agent, AgentId, Crowd};
use underfoot_fixtures::Rng;
use underfoot_nav::{Link, NavGrid, NavSearch, Obstacle, ObstacleId, Route, RouteQuery, Traveller};

use crate::stage::TICK;

#[derive(Clone)]
pub struct Skirmish {
    pub grid: NavGrid,
    pub crowd: Crowd,
    rng: Rng,
    rubble: Option<ObstacleId>,
}

/// Three yards with gates between them, and a ladder over each wall.
pub fn grid() -> NavGrid {
    let mut grid = NavGrid::from_fn([96, 64], |x, y| x % 32 != 31 || (y + x) % 40 < 3).unwrap();
    for x in [31.5, 63.5] {
        grid.add_link(Link::new([x - 1.0, 0.0, 30.5], [x + 1.0, 0.0, 30.5]))
            .unwrap();
    }
    grid
}

impl Skirmish {
    pub fn new(seed: u64, agents: u32) -> Self {
        let grid = grid();
        let mut game = Self {
            crowd: Crowd::new(&grid).unwrap(),
            grid,
            rng: Rng::new(seed),
            rubble: None,
        };
        // So little that searches and fields are left unfinished.
        game.crowd.set_planning_budget(300);
        (0..agents).for_each(|_| game.spawn());
        game.crowd.send(&game.ids(), [80.0, 0.0, 30.0]).unwrap();
        game
    }

    pub fn ids(&self) -> Vec<AgentId> {
        self.crowd.agents().map(|it| it.0).collect()
    }

    /// Gives one order, or edits the ground.
    pub fn meddle(&mut self) {
        let (ids, point) = (self.ids(), self.point());
        let (rng, crowd, grid) = (&mut self.rng, &mut self.crowd, &mut self.grid);
        let (id, velocity) = (
            rng.pick(&ids),
            Vec3::new(rng.float(-9.0..9.0), 0.0, rng.float(-9.0..9.0)),
        );
        // Some are refused, which must be the same everywhere too.
        let _ = match rng.below(40) {
            0 => crowd.send(&ids[rng.below(ids.len() as u32) as usize..], point),
            1 | 2 => crowd.send(&[id], point),
            3 => crowd.chase(id, rng.pick(&ids)),
            4 => crowd.drive(id, velocity),
            5 => crowd.hold(id),
            6 => crowd.stop(id),
            7 => crowd.teleport(grid, id, point),
            8 => crowd.push(id, velocity),
            9 => crowd.remove(id).map(|()| self.spawn()),
            10 => ids
                .iter()
                .find_map(|&id| crowd.finish_link(id).ok())
                .map_or(Ok(()), Ok),
            11 => {
                let ends =
                    [crowd.agent(id).unwrap().position, point].map(|it| grid.cell_at(it).unwrap());
                let mut route = Route::new();
                let _ =
                    NavSearch::sparse().find(grid, RouteQuery::new(ends[0], ends[1]), &mut route);
                crowd.follow(id, &route)
            }
            12 => {
                let old = self.rubble.replace(
                    grid.stamp(Obstacle::circle([point.x, point.z], 5.0))
                        .unwrap(),
                );
                old.map(|old| grid.lift(old));
                Ok(())
            }
            _ => Ok(()),
        };
    }

    pub fn step(&mut self) {
        self.crowd.step(&self.grid, TICK).unwrap();
    }

    pub fn play(&mut self, ticks: u32) {
        for _ in 0..ticks {
            self.meddle();
            self.step();
        }
    }

    fn point(&mut self) -> Vec3 {
        Vec3::new(self.rng.float(1.0..94.0), 0.0, self.rng.float(1.0..63.0))
    }

    fn spawn(&mut self) {
        let agent = Agent::new(self.point()).with_user_data(self.rng.bits());
        let agent = match self.rng.below(12) {
            0 => agent
                .with_radius(0.9)
                .with_turn_rate(2.0)
                .with_acceleration(5.0),
            1 => agent.with_traveller(Traveller::new().avoiding(1).with_weight(2, 3.0).unwrap()),
            _ => agent.with_speed(self.rng.float(2.0..6.0)).crossing_links(),
        };
        if self.crowd.add(&self.grid, agent).is_err() {
            self.spawn();
        }
    }
}
