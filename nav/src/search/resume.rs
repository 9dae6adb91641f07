//! Decides whether a paused search can go on: whether a fresh one would have come to the same point.

use super::nav_search::NavSearch;
use super::state::{Pause, Stage};
use super::trip::Trip;
use crate::space::built_in::Sealed;
use crate::space::search_space::SearchSpace;
use crate::store::mix::{bits, mix, mix_all};

impl NavSearch {
    /// `last` is the pause that this slice began at.
    pub(super) fn pause<S: SearchSpace>(
        &mut self,
        trip: &Trip<'_, S>,
        last: Option<Pause>,
    ) -> Pause {
        let premises = trip.space.tiles().map(|tiles| {
            self.note_portal_reads(trip);
            self.reads.pause(tiles);
            last.and_then(|last| last.premises)
                .unwrap_or_else(|| self.premises(trip))
        });
        Pause {
            trip: trip.hash(),
            revision: trip.space.revision(),
            premises,
        }
    }

    pub(super) fn can_resume<S: SearchSpace>(&mut self, trip: &Trip<'_, S>, pause: Pause) -> bool {
        pause.trip == trip.hash()
            && (pause.revision == trip.space.revision()
                || trip.space.tiles().is_some_and(|tiles| {
                    self.reads.are_unchanged(tiles) && pause.premises == Some(self.premises(trip))
                }))
    }

    pub(super) fn note_portal_reads<S: SearchSpace>(&mut self, trip: &Trip<'_, S>) {
        if let Some(hierarchy) = trip.hierarchy {
            self.over_portals
                .cells_read(hierarchy)
                .for_each(|cells| self.reads.note(cells));
        }
    }

    fn premises<S: SearchSpace>(&mut self, trip: &Trip<'_, S>) -> u64 {
        let (space, query) = (trip.space, trip.query);
        let goals = |reach_squared: Option<f32>| {
            let mut hash = reach_squared.map_or(0, bits);
            trip.goals(reach_squared, |_, node, key| {
                hash = mix(hash ^ key).wrapping_add(bits(space.position(node).y))
            });
            hash
        };
        let fast = space.built_in(Sealed);
        mix_all([
            goals(query.radius.map(|radius| radius * radius)),
            if matches!(self.stage, Stage::Direct) {
                0
            } else {
                goals(Some(trip.least_gap_squared()))
            },
            fast.map_or(0, |fast| fast.strategy(&query.traveller)),
            trip.hierarchy.map_or(0, |it| {
                it.strategy()
                    ^ u64::from(fast.is_some_and(|fast| fast.is_uniform(&query.traveller)))
            }),
            space.tiles().and_then(|tiles| tiles.bodies()).unwrap_or(0),
            query
                .landmarks
                .is_some_and(|landmarks| self.checked.passes(space, landmarks))
                .into(),
        ])
    }
}
