//! The crowd's state as bytes and as a hash. One list of fields serves both, and loading.

mod codec;
mod fields;
#[cfg(feature = "serde")]
mod load;

use self::codec::{Codec, Hasher};
use crate::crowd::Crowd;

impl Crowd {
    /// A hash of all that a save holds, for peers to compare. It costs under half of a step.
    pub fn state_hash(&self) -> u64 {
        let mut hasher = Hasher::default();
        self.write(&mut hasher);
        hasher.finish()
    }

    fn write(&self, codec: &mut impl Codec) {
        let (state, tiles) = (&self.state, &self.state.tiles);
        fields::shape(codec, &mut { tiles.shape });
        codec.write_list(
            self.kinds.0.iter().map(|kind| kind.hierarchy.traveller()),
            fields::traveller,
        );
        codec.write_list([tiles.whole, tiles.epoch].into_iter(), Codec::long);
        for list in [&tiles.squares, &tiles.stamps, &tiles.changed] {
            codec.write_list(list.iter().copied(), Codec::long);
        }
        codec.write_list(state.generations.iter().copied(), Codec::word);
        codec.write_list(state.bodies.iter().copied(), fields::body);
        codec.write_list(state.groups.entries().iter().copied(), |codec, it| {
            codec.option(it, fields::group)
        });
        let headers = state.ways.headers.entries();
        codec.write_list(headers.iter().copied(), |codec, it| {
            codec.option(it, fields::header)
        });
        for number in (0..headers.len() as u32).filter(|&it| headers[it as usize].is_some()) {
            codec.write_list(
                state.ways.get(number).points.iter().copied(),
                fields::waypoint,
            );
        }
        codec.write_list(state.queue.waiting.iter().copied(), fields::id);
        codec.write_list(state.claims.iter().copied(), fields::claim);
        codec.write_list(state.changes.iter().copied(), fields::change);
        fields::queue(
            codec,
            &mut crate::planning::queue::Queue {
                waiting: Default::default(),
                ..state.queue
            },
        );
        codec.option(&mut { state.last_group }, Codec::word);
        codec.word(&mut { state.tick });
    }
}
