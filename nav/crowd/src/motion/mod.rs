//! Moves every agent for one step.
//!
//! Each pass changes only the agent at hand, and reads the others from a copy that the pass before made.
//! So neither the order of the agents nor the number of threads changes what one of them sees.
//!
//! 1. `peer` and `neighbours` copy and sort the agents.
//! 2. `steer` gives each a velocity, and `brake` limits it. In turns, `aim` and `avoid` first renew what
//!    it steers by. Neighbours are weighed four at a time, with `lanes`.
//! 3. `separate` pushes them apart, three times, and `advance` moves them over the floor.

mod advance;
mod aim;
mod avoid;
mod brake;
mod chunk;
mod peer;
mod separate;
mod steer;
mod swing;
mod threads;

use alloc::vec::Vec;

use glam::Vec2;

use self::chunk::{CHUNK, Chunk};
use self::peer::Peer;
use self::threads::{for_each_chunk, in_pool};
use crate::agent::AgentId;
use crate::body::{Body, Footing};
use crate::ground::Floors;
use crate::group::Group;
use crate::math::max;
use crate::neighbours::{Disc, Neighbours};
use crate::planning::way::Ways;
use crate::pool::Pool;
use crate::state::State;
use crate::tiles::Tiles;

/// How many times a second an agent aims and looks round.
const THINKING_RATE: f32 = 7.5;

#[derive(Clone, Copy)]
pub(crate) struct Clock {
    pub seconds: f32,
    /// Whether it is the last part of a step.
    pub is_last: bool,
    tick: u32,
    /// An agent thinks once in this many ticks.
    period: u32,
    /// 2³² over the period, rounded up.
    inverse: u32,
}

impl Clock {
    pub fn new(seconds: f32, tick: u32, is_last: bool) -> Self {
        let period = (1.0 / (THINKING_RATE * seconds) + 0.5) as u32;
        Self {
            seconds,
            is_last,
            tick: tick % period,
            period,
            inverse: (u32::MAX / period).wrapping_add(1),
        }
    }

    /// It takes the remainder without dividing (Lemire, Kaser and Kurz, 2019), which is exact while
    /// the index times the period is under 2³².
    #[inline(always)]
    fn is_turn_of(&self, index: u32) -> bool {
        (u64::from(index.wrapping_mul(self.inverse)) * u64::from(self.period)) >> 32
            == u64::from(self.tick)
    }
}

/// What an agent may read while it steers.
struct Scene<'a> {
    clock: Clock,
    floors: &'a [&'a dyn Floors],
    neighbours: &'a Neighbours,
    peers: &'a [Peer],
    discs: &'a [Disc],
    places: &'a Pool<u32>,
    generations: &'a [u32],
    groups: &'a Pool<Group>,
    ways: &'a Ways,
}

impl Scene<'_> {
    /// Finds where a chunk's agents would be after the step if nobody pushed them. Short loops
    /// are faster than one long one, since the CPU can then work on several agents at once.
    #[inline(never)]
    fn steer(&self, first: usize, chunk: &mut Chunk, bodies: &mut [Body], positions: &mut [Vec2]) {
        let (mut thinkers, mut count, seconds) = ([0; CHUNK], 0, self.clock.seconds);
        for (number, body) in bodies
            .iter_mut()
            .enumerate()
            .filter(|it| it.1.is_on_floor())
        {
            thinkers[count % CHUNK] = number as u16;
            count += usize::from(
                self.clock.is_turn_of(body.id.index) | steer::is_aimless(body, seconds),
            );
            steer::head(body, self);
        }
        for number in thinkers[..count].iter().map(|&it| usize::from(it)) {
            steer::think(&mut bodies[number], first + number, self, &mut chunk.list);
        }
        let (mut brakers, mut count) = (thinkers, 0);
        for (number, (body, position)) in bodies.iter_mut().zip(&mut *positions).enumerate() {
            *position = body.level();
            if body.is_on_floor() {
                body.velocity = steer::steer(body, seconds);
                *position += body.velocity * seconds;
                brakers[count % CHUNK] = number as u16;
                count += usize::from(brake::is_needed(body));
            }
            body.press = 0.0;
        }
        chunk.contacts.clear();
        chunk.touching.clear();
        for number in brakers[..count].iter().map(|&it| usize::from(it)) {
            let body = &mut bodies[number];
            brake::brake(body, first + number, self, chunk);
            positions[number] = body.level() + body.velocity * seconds;
        }
    }

    fn disc_of(&self, id: AgentId) -> Option<&Disc> {
        let place = self
            .places
            .get(id.index)
            .filter(|_| self.generations[id.index as usize] == id.generation)?;
        Some(&self.discs[*place as usize])
    }
}

/// Working memory, on which no result depends.
#[derive(Default)]
pub(crate) struct Motion {
    chunks: Vec<Chunk>,
    peers: Vec<Peer>,
    discs: Vec<Disc>,
    /// Each pass reads the positions from one and writes them to the other.
    positions: [Vec<Vec2>; 2],
    sorted: Vec<Body>,
}

impl Motion {
    /// Checks the footing of those on changed tiles, and copies and sorts the agents. It flags those who
    /// are off the floor.
    pub fn prepare(
        &mut self,
        state: &mut State,
        floors: &[&dyn Floors],
        has_changed: bool,
        neighbours: &mut Neighbours,
    ) {
        let (count, tiles) = (state.bodies.len(), &state.tiles);
        self.chunks.resize_with(count.div_ceil(CHUNK), Chunk::new);
        self.peers.resize(count, Peer::default());
        self.discs.resize(count, Disc::default());
        self.positions
            .iter_mut()
            .for_each(|positions| positions.resize(count, Vec2::ZERO));
        let lists = (
            &mut state.bodies[..],
            &mut self.peers[..],
            &mut self.discs[..],
        );
        for_each_chunk(
            &mut self.chunks,
            lists,
            |first, chunk, (bodies, peers, discs)| {
                chunk.flagged.clear();
                let (peers, discs) = (&mut peers[..bodies.len()], &mut discs[..bodies.len()]);
                for (number, body) in bodies.iter_mut().enumerate() {
                    if has_changed {
                        check_footing(body, tiles, floors[usize::from(body.kind)]);
                    }
                    if !body.is_on_floor() {
                        chunk.flagged.push((first + number) as u32);
                    }
                    peers[number] = Peer::of(body);
                    discs[number] = Disc {
                        at: body.position,
                        radius: body.radius,
                        index: body.id.index,
                    };
                }
            },
        );
        neighbours.build(&self.discs, tiles.shape.cells.origin());
    }

    /// Moves the agents that are on the floor. It flags those with a new status or a need.
    pub fn run(
        &mut self,
        state: &mut State,
        floors: &[&dyn Floors],
        clock: Clock,
        neighbours: &mut Neighbours,
    ) {
        let State {
            bodies,
            places,
            generations,
            groups,
            ways,
            ..
        } = state;
        let scene = Scene {
            clock,
            floors,
            neighbours,
            peers: &self.peers,
            discs: &self.discs,
            places,
            generations,
            groups,
            ways,
        };
        let (chunks, [even, odd]) = (&mut self.chunks, &mut self.positions);
        // It takes no memory.
        let nothing = &mut alloc::vec![(); bodies.len()][..];
        in_pool(chunks.len(), || {
            for_each_chunk(
                chunks,
                (bodies, even, nothing),
                |first, chunk, (bodies, positions, _)| scene.steer(first, chunk, bodies, positions),
            );
            for_each_chunk(
                chunks,
                (bodies, odd, nothing),
                |first, chunk, (_, to, _)| {
                    chunk.prune(even);
                    chunk.relax(clock, first, even, to, |_, _| {})
                },
            );
            for_each_chunk(
                chunks,
                (bodies, even, nothing),
                |first, chunk, (_, to, _)| chunk.relax(clock, first, odd, to, |_, _| {}),
            );
            for_each_chunk(
                chunks,
                (bodies, odd, nothing),
                |first, chunk, (bodies, goals, _)| {
                    chunk.relax(clock, first, even, goals, |place, press| {
                        bodies[place].press = press
                    });
                    chunk.stride = advance::advance(bodies, goals, floors, clock);
                    chunk.flagged.clear();
                    for (place, body) in (first as u32..).zip(bodies) {
                        let needs = (body.needs_plan && !body.is_queued)
                            || matches!(body.footing, Footing::Queueing | Footing::Lost);
                        if needs
                            || body.status != body.reported
                            || body.has_ended() != body.is_counted
                        {
                            chunk.flagged.push(place);
                        }
                    }
                },
            );
        });
        neighbours.stride = self
            .chunks
            .iter()
            .fold(0.0, |longest, chunk| max(longest, chunk.stride));
    }

    /// The places that the last pass flagged, in order.
    pub fn flagged(&self) -> impl Iterator<Item = usize> {
        self.chunks
            .iter()
            .flat_map(|chunk| &chunk.flagged)
            .map(|&place| place as usize)
    }

    /// Puts the bodies in the order of their cells.
    pub fn sort_bodies(&mut self, state: &mut State, neighbours: &Neighbours) {
        self.sorted.clear();
        self.sorted
            .extend(neighbours.order().map(|place| state.bodies[place]));
        core::mem::swap(&mut self.sorted, &mut state.bodies);
        for (place, body) in (0..).zip(&state.bodies) {
            state.places[body.id.index] = place;
        }
    }
}

/// After an edit, puts an agent at the ground's new height, or notes that its floor is gone.
#[inline]
fn check_footing(body: &mut Body, tiles: &Tiles, floors: &dyn Floors) {
    if body.footing == Footing::Stranded {
        body.footing = Footing::Lost;
    }
    if body.is_on_floor()
        && tiles.has_changed(
            [body.level(); 2],
            body.radius + max(body.room, 0.0),
            tiles.epoch - 1,
        )
    {
        (body.room, body.course.slack) = (0.0, 0.0);
        match floors.stand(body.position) {
            Some(feet) => body.position = feet,
            None => (body.footing, body.velocity, body.rise) = (Footing::Lost, Vec2::ZERO, 0.0),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Clock;

    #[test]
    fn an_agent_thinks_once_in_a_period() {
        for seconds in [0.001, 0.0011, 1.0 / 144.0, 1.0 / 60.0, 1.0 / 30.0, 0.05] {
            for tick in 0..140 {
                let clock = Clock::new(seconds, tick, true);
                for index in (0..300).chain((1 << 20) - 300..1 << 20) {
                    assert_eq!(clock.is_turn_of(index), index % clock.period == clock.tick);
                }
            }
        }
    }
}
