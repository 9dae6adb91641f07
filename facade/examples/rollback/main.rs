//! Two `ggrs` peers on loopback UDP shell the same ground while agents re-plan. Each guesses that
//! the other holds fire, rolls back when it was wrong, and ends on the same hash.

mod game;
mod socket;
#[cfg(test)]
mod tests;

use std::net::SocketAddr;
use std::time::{Duration, Instant};

use ggrs::{
    Frame, GgrsError, GgrsRequest, P2PSession, PlayerType, PredictDefault, SessionBuilder,
    SessionState,
};

use game::{Fallible, Game, Order, hills};
use socket::Loopback;

const SIDE: i32 = 80;
const AGENTS: u32 = 1000;
const FRAMES: Frame = 300;
const PATIENCE: Duration = Duration::from_secs(120);

struct Rules;

impl ggrs::Config for Rules {
    type Input = Order;
    type InputPredictor = PredictDefault;
    type State = Game;
    type Address = SocketAddr;
}

/// A game that does what a `ggrs` session asks.
struct Table {
    game: Game,
    /// The latest checksum of each frame.
    checksums: Vec<u64>,
    rollbacks: u32,
}

impl Table {
    fn new() -> Fallible<Self> {
        Ok(Self {
            game: Game::new(hills(SIDE as f32)?, AGENTS)?,
            checksums: Vec::new(),
            rollbacks: 0,
        })
    }

    fn serve(&mut self, requests: Vec<GgrsRequest<Rules>>) -> Fallible {
        for request in requests {
            match request {
                GgrsRequest::SaveGameState { cell, frame } => {
                    let checksum = self.game.checksum();
                    cell.save(frame, Some(self.game.clone()), Some(checksum.into()));
                    self.checksums.resize(frame as usize, 0);
                    self.checksums.push(checksum);
                }
                GgrsRequest::LoadGameState { cell, .. } => {
                    let earlier = cell.data().ok_or("that frame was never saved")?;
                    self.game.restore(&earlier);
                    self.rollbacks += 1;
                }
                GgrsRequest::AdvanceFrame { inputs } => {
                    self.game.advance(inputs.iter().map(|&(order, _)| order))?;
                }
            }
        }
        Ok(())
    }
}

/// Stands in for a player, who fires about every second and a half.
fn order(player: usize, frame: Frame) -> Order {
    let turn = frame + 45 * player as i32;
    let target =
        [7, 11].map(|stride| (3 + (turn / 90 * stride + 5 * player as i32) % (SIDE - 6)) as i16);
    (turn % 90 == 20).then_some(target)
}

struct Peer {
    player: usize,
    session: P2PSession<Rules>,
    table: Table,
}

impl Peer {
    fn new(player: usize, socket: Loopback, other: SocketAddr) -> Fallible<Self> {
        let session = SessionBuilder::new()
            .with_disconnect_timeout(PATIENCE)
            .add_player(PlayerType::Local, player)?
            .add_player(PlayerType::Remote(other), 1 - player)?
            .start_p2p_session(socket)?;
        Ok(Self {
            player,
            session,
            table: Table::new()?,
        })
    }

    /// Plays a frame if it can. Returns the checksum of the last frame once that is no guess.
    fn play(&mut self) -> Fallible<Option<u64>> {
        self.session.poll_remote_clients();
        if self.session.current_state() != SessionState::Running {
            return Ok(None);
        }
        // Inputs that have arrived by now are acted on in this call, by a rollback if need be.
        let is_settled = self.session.confirmed_frame() >= FRAMES;
        let order = order(self.player, self.session.current_frame());
        self.session.add_local_input(self.player, order)?;
        match self.session.advance_frame() {
            Err(GgrsError::PredictionThreshold) => return Ok(None),
            requests => self.table.serve(requests?)?,
        }
        let last = self.table.checksums.get(FRAMES as usize);
        Ok(last.copied().filter(|_| is_settled))
    }
}

fn main() -> Fallible {
    let ((first, first_address), (second, second_address)) = (Loopback::bind()?, Loopback::bind()?);
    let mut peers = [
        Peer::new(0, first, second_address)?,
        Peer::new(1, second, first_address)?,
    ];
    let (start, mut ends) = (Instant::now(), [None; 2]);
    while ends.contains(&None) {
        if start.elapsed() > PATIENCE {
            return Err("the peers did not finish in time".into());
        }
        for (peer, end) in peers.iter_mut().zip(&mut ends) {
            for _ in 0..6 {
                *end = end.or(peer.play()?);
            }
        }
        // Whoever goes first runs ahead of the other's inputs, as lag would have it.
        peers.reverse();
        ends.reverse();
        std::thread::sleep(Duration::from_millis(1));
    }

    for (peer, end) in peers.iter().zip(ends.iter().flatten()) {
        let (rollbacks, detours) = (peer.table.rollbacks, peer.table.game.crowd.replans());
        println!("hash {end:016x} after {rollbacks} rollbacks and {detours} detours");
    }
    assert!(peers.iter().any(|peer| peer.table.rollbacks > 0));
    assert_eq!(ends[0], ends[1]);
    Ok(())
}
