//! One space, and the same trips timed by each contender.

use anyhow::{Result, ensure};
use underfoot::nav::{FiniteSpace, Landmarks, NavSearch, Route, RouteOutcome, RouteQuery};
use underfoot_fixtures::Rng;
use underfoot_fixtures::nav::nodes_of;

use super::adjacency::{Adjacency, SCALE};
use crate::measure::{Setup, geometric_mean, prepare, race};
use crate::table::Row;

const LANDMARKS: usize = 16;

/// The keys of a start and a goal.
pub type Trip = [u32; 2];

pub struct Contest<S> {
    pub space: S,
    pub landmarks: Landmarks,
    pub adjacency: Adjacency,
    search: NavSearch,
    /// Ours without and with landmarks, then the adjacency.
    setups: [Setup; 3],
}

/// The seconds for one trip, and what it took to get ready.
#[derive(Clone, Copy)]
pub struct Timing {
    pub seconds: f64,
    pub setup: Setup,
}

#[derive(Clone, Copy)]
pub struct Timings {
    pub plain: Timing,
    pub guided: Timing,
    pub peer: Timing,
}

impl<S: FiniteSpace> Contest<S> {
    pub fn new(build: impl FnOnce() -> Result<S>) -> Result<Self> {
        let (space, built) = prepare(build);
        let space = space?;
        let (search, scratch) = prepare(|| NavSearch::new(&space));
        let (landmarks, prepared) = prepare(|| Landmarks::new(&space, LANDMARKS));
        let (adjacency, listed) = prepare(|| Adjacency::of(&space));
        Ok(Self {
            space,
            landmarks,
            adjacency,
            search,
            setups: [built + scratch, built + scratch + prepared, listed],
        })
    }

    /// Random pairs of nodes that have a route. One without would time only the region labels.
    pub fn random_trips(&mut self, count: usize) -> Vec<Trip> {
        let (nodes, mut rng, mut route) = (nodes_of(&self.space), Rng::new(1), Route::new());
        let pairs = (0..100 * count).map(|_| [rng.pick(&nodes), rng.pick(&nodes)]);
        let joined = pairs.filter(|&[start, goal]| {
            self.search.find(
                &self.space,
                RouteQuery::new(start, goal).with_landmarks(&self.landmarks),
                &mut route,
            ) == RouteOutcome::Found
        });
        joined
            .take(count)
            .map(|ends| ends.map(|node| self.space.key(node).unwrap_or(0) as u32))
            .collect()
    }

    pub fn query(&self, trip: Trip) -> RouteQuery<'_, S::Node> {
        RouteQuery::new(
            self.space.node(trip[0].into()),
            self.space.node(trip[1].into()),
        )
    }

    /// Times us, without and with landmarks, beside `peer`, which gives a trip's exact cost.
    /// All three also give the whole route.
    pub fn race(
        &self,
        rounds: u32,
        trips: &[Trip],
        mut peer: impl FnMut(Trip) -> Option<u64>,
    ) -> Result<Timings> {
        let ours = |guided: bool| {
            let (mut search, mut route) = (self.search.clone(), Route::new());
            move |trip| {
                let query = if guided {
                    self.query(trip).with_landmarks(&self.landmarks)
                } else {
                    self.query(trip)
                };
                (search.find(&self.space, query, &mut route) == RouteOutcome::Found)
                    .then(|| (route.exact_cost().to_f64() * SCALE) as u64)
            }
        };
        let (mut plain, mut guided) = (ours(false), ours(true));
        let mut answers = [(); 3].map(|()| vec![None; trips.len()]);
        let run = |answers: &mut [Option<u64>], find: &mut dyn FnMut(Trip) -> Option<u64>| {
            answers
                .iter_mut()
                .zip(trips)
                .for_each(|(answer, &trip)| *answer = find(trip));
        };
        let [a, b, c] = &mut answers;
        let times = race(
            rounds,
            [
                &mut || run(a, &mut plain),
                &mut || run(b, &mut guided),
                &mut || run(c, &mut peer),
            ],
        );
        ensure!(a == c && b == c, "a route's cost differs from the peer's");
        let [plain, guided, peer] = [0, 1, 2].map(|i| Timing {
            seconds: times[i].as_secs_f64() / trips.len() as f64,
            setup: self.setups[i],
        });
        Ok(Timings {
            plain,
            guided,
            peer,
        })
    }
}

impl Timing {
    pub fn against(self, work: impl Into<String>, peer: &str, theirs: Self) -> Row {
        Row::new(work, peer, self.seconds, theirs.seconds).with_setup(self.setup, theirs.setup)
    }
}

impl Timings {
    /// The geometric mean of each figure.
    pub fn mean(all: &[Self]) -> Self {
        let mean = |pick: fn(&Self) -> Timing| {
            let of = |figure: fn(Timing) -> f64| {
                geometric_mean(all.iter().map(|timings| figure(pick(timings))))
            };
            let time =
                std::time::Duration::from_secs_f64(of(|timing| timing.setup.time.as_secs_f64()));
            Timing {
                seconds: of(|timing| timing.seconds),
                setup: Setup {
                    time,
                    bytes: of(|timing| timing.setup.bytes as f64) as usize,
                },
            }
        };
        Self {
            plain: mean(|timings| timings.plain),
            guided: mean(|timings| timings.guided),
            peer: mean(|timings| timings.peer),
        }
    }
}
