//! Pushes overlapping agents apart.

use glam::Vec2;

use super::Clock;
use super::chunk::Chunk;
use crate::math::{max, min, mix, sqrt};

/// The passes of one step do not close a wider gap than this many metres.
const CONTACT_GAP: f32 = 0.12;
/// Agents are pushed apart to this share of their radii, so that those who rest in touch stay still.
const SPACING: f32 = 0.99;
/// The share of an overlap that one pass takes out. All of it makes a jam jitter at 60 Hz.
const RELAXATION: f32 = 0.85;
/// A step shorter than these seconds takes out less, so that agents are as soft at any rate.
/// Stiffer ones jam a door: it took half as long again at 60 Hz as at 20.
const FIRM_STEP: f32 = 0.05;
/// Many contacts at once would overshoot, so their sum is divided by this many times their shares.
const CROWDING: f32 = 0.6;

impl Chunk {
    /// Drops the contacts that are too far apart at these positions to matter in this step.
    #[inline]
    pub fn prune(&mut self, positions: &[Vec2]) {
        let (contacts, mut start, mut kept) = (&mut self.contacts[..], 0, 0);
        for touching in &mut self.touching {
            let at = positions[touching.place as usize];
            for number in core::mem::replace(&mut start, touching.end)..touching.end {
                let contact = contacts[number as usize];
                let limit = contact.reach + CONTACT_GAP;
                contacts[kept] = contact;
                kept += usize::from(
                    at.distance_squared(positions[contact.other as usize]) < limit * limit,
                );
            }
            touching.end = kept as u32;
        }
        let mut last = 0;
        self.touching
            .retain(|it| core::mem::replace(&mut last, it.end) != it.end);
    }

    /// One Jacobi pass: it reads all positions `from`, and writes this chunk's `to`. `pressed` is told the
    /// deepest overlap of each agent that has contacts, by its place in the chunk.
    #[inline]
    pub fn relax(
        &self,
        clock: Clock,
        first: usize,
        from: &[Vec2],
        to: &mut [Vec2],
        mut pressed: impl FnMut(usize, f32),
    ) {
        to.copy_from_slice(&from[first..first + to.len()]);
        let (mut start, relaxation) = (0, RELAXATION * min(clock.seconds / FIRM_STEP, 1.0));
        for touching in &self.touching {
            let place = touching.place as usize;
            let (mut at, mut push, mut shares, mut deepest) = (from[place], Vec2::ZERO, 0.0, 0.0);
            for contact in &self.contacts
                [core::mem::replace(&mut start, touching.end as usize)..touching.end as usize]
            {
                let (away, spacing) = (at - from[contact.other as usize], SPACING * contact.reach);
                let distance = sqrt(away.length_squared());
                let normal = if distance > 1e-6 {
                    away / distance
                } else {
                    parting(contact.other as usize, place)
                };
                // Whether two overlap is too hard to guess for a branch.
                let depth = max(spacing - distance, 0.0);
                push += normal * (depth * contact.share);
                shares += f32::from_bits(contact.share.to_bits() * u32::from(depth > 0.0));
                deepest = max(deepest, depth);
            }
            if shares > 0.0 {
                at += push * (relaxation / max(CROWDING * shares, 1.0));
                for wall in &touching.walls {
                    at -= wall.normal * min(wall.gap(at), 0.0);
                }
                to[place - first] = at;
                pressed(place - first, deepest);
            }
        }
    }
}

/// The direction from one agent to another that is at the very same point.
#[cold]
pub(super) fn parting(own: usize, other: usize) -> Vec2 {
    let hash = mix((own.min(other) as u64) << 32 | own.max(other) as u64);
    let direction = Vec2::new(hash as i16 as f32, (hash >> 16) as i16 as f32).normalize_or(Vec2::X);
    if own < other { direction } else { -direction }
}
