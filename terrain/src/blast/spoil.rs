//! What becomes of the ground that a blow removes: a rim, and pieces in the air.

use core::f32::consts::PI;

use glam::{Vec2, Vec3};

use super::blow::{Blow, Crater};
use super::plan::FINE_RADIUS;
use crate::catalogue::MaterialIndex;
use crate::debris::pieces::Piece;
use crate::field::grid::Area;
use crate::field::portions::Disc;
use crate::ledger::Tally;
use crate::math::{least, most, sqrt, unit};
use crate::terrain::Terrain;

/// Pieces thrown for each metre of a bowl's radius.
const PIECES_PER_METRE: f32 = 60.0;
/// The sizes that pieces take in turn: a relative volume, and its cube root.
const SIZES: [(u64, f32); 4] = [(8, 2.0), (3, 1.442_25), (18, 2.620_74), (1, 1.0)];
/// Rigid material breaks into nothing larger than this, in metres. The rest is powder.
const LARGEST_RUBBLE: f32 = 0.12;
/// The golden angle as a rotation, which spreads any number of pieces evenly round a bowl.
const TURN: Vec2 = Vec2::new(-0.737_368_9, 0.675_490_3);

/// Where the pieces of one blow start from.
struct Launch {
    point: Vec3,
    radius: f32,
    /// Against the blow, and upwards.
    back: Vec3,
    speed: f32,
    heading: Vec2,
}

impl Terrain {
    /// Throws or heaps all the soft ground in `tally`, and throws some of the rigid.
    /// Gives the vertices that the rim may have raised.
    pub(crate) fn scatter_spoil(
        &mut self,
        blow: &Blow,
        crater: &Crater,
        middle: Vec2,
        tally: &Tally,
    ) -> Area {
        let soft = self.state.flows.enter(&self.state.ground.setup, tally);
        let thrown_share = |terrain: &Self, material: MaterialIndex| {
            let material = terrain.setup().material(material);
            if material.is_soft() {
                1.0 - f64::from(material.rim_share())
            } else {
                1.0
            }
        };
        let to_throw: f64 = tally
            .shares()
            .iter()
            .map(|it| it.amount as f64 * thrown_share(self, it.material))
            .sum();
        let wanted = (crater.radius * PIECES_PER_METRE) as usize + 2;
        let wanted = wanted.min(self.budgets().pieces_per_blow() as usize);
        let granted = if to_throw > 0.0 {
            self.make_room(wanted)
        } else {
            0
        };
        let mut launch = self.launch(blow, crater);

        let (mut rim, mut most_left, mut counted, mut running) =
            (soft, (0, MaterialIndex(0)), 0, 0.0);
        for share in tally.shares() {
            let part = share.amount as f64 * thrown_share(self, share.material);
            running += part;
            let count =
                ((running / to_throw * granted as f64 + 0.5) as usize).min(granted) - counted;
            counted += count;
            // What the budget cannot throw stays for the rim.
            let amount = ((part * granted as f64 / wanted as f64) as u64).min(share.amount);
            let amount = if count > 0 { amount } else { 0 };
            let volume = (amount as f64 * self.setup().grid.unit_volume()) as f32;
            if self.setup().material(share.material).is_soft() {
                rim -= amount;
                most_left = most_left.max((share.amount - amount, share.material));
                self.throw(&mut launch, share.material, count, volume, amount);
            } else {
                self.throw(&mut launch, share.material, count, volume, 0);
            }
        }
        if rim == 0 {
            Area::EMPTY
        } else {
            self.raise_rim(middle, crater.radius, rim, most_left.1)
        }
    }

    /// Throws a chip or two of each rigid material out of a fine mark.
    pub(crate) fn chip(&mut self, blow: &Blow, crater: &Crater) {
        let (mut launch, mut allowed) = (
            self.launch(blow, crater),
            self.budgets().pieces_per_blow() as usize,
        );
        for (material, volume) in crater.volumes.iter() {
            if !self.setup().material(material).is_soft() {
                let count =
                    self.make_room(allowed.min((crater.radius * PIECES_PER_METRE) as usize + 1));
                allowed -= count;
                self.throw(&mut launch, material, count, volume, 0);
            }
        }
    }

    fn make_room(&mut self, wanted: usize) -> usize {
        self.state.pieces.make_room(wanted, self.budgets().pieces())
    }

    fn launch(&mut self, blow: &Blow, crater: &Crater) -> Launch {
        let [x, y, z] =
            unit(blow.direction()).map_or([0.0, -1.0, 0.0], |unit| unit.map(|part| part as f32));
        let [east, north, ..] = self.state.random.signed();
        Launch {
            point: crater.point,
            radius: crater.radius,
            back: Vec3::new(-x, most(0.5, -y), -z),
            // Pieces then land a few radii away, whatever the gravity.
            speed: sqrt(1.5 * self.gravity() * most(crater.radius, 0.15)),
            heading: Vec2::new(east, north) / sqrt(east * east + north * north),
        }
    }

    /// Throws `count` pieces of `volume` m³ in all, which between them carry `load` units.
    fn throw(
        &mut self,
        launch: &mut Launch,
        material: MaterialIndex,
        count: usize,
        volume: f32,
        load: u64,
    ) {
        if count == 0 || volume <= 0.0 {
            return;
        }
        let sizes = || (0..count).map(|index| &SIZES[index % SIZES.len()]);
        let parts: u64 = sizes().map(|size| size.0).sum();
        let (kind, is_soft) = (self.setup().material(material).debris(), load > 0);
        let smallest = libm::cbrtf(volume / parts as f32 * (0.75 / PI));
        let smallest = if is_soft {
            smallest
        } else {
            least(0.6 * smallest, LARGEST_RUBBLE / SIZES[2].1)
        };
        let (each, mut odd) = (load / parts, load % parts);
        let state = &mut self.state;
        for &(part, scale) in sizes() {
            let ([spread, pace, start, _], spin) = (state.random.signed(), state.random.signed());
            launch.heading = launch.heading.rotate(TURN);
            let out = Vec3::new(launch.heading.x, 0.0, launch.heading.y);
            let radius = smallest * scale;
            state.pieces.list.push(Piece {
                id: state.pieces.next_id,
                material,
                kind,
                radius,
                position: launch.point
                    + out * (launch.radius * (0.45 + 0.25 * start))
                    + Vec3::Y * radius,
                velocity: (launch.back + out * (0.55 + 0.25 * spread))
                    * (launch.speed * (1.0 + 0.22 * pace)),
                spin: Vec3::new(spin[0], spin[1], spin[2]) * 12.0,
                bounces: 0,
                at_rest: false,
                load: each * part + core::mem::take(&mut odd),
            });
            state.pieces.next_id += 1;
        }
    }

    /// Lays a ring from the bowl's edge to half as far again, highest a third of the way out.
    fn raise_rim(
        &mut self,
        middle: Vec2,
        radius: f32,
        total: u64,
        material: MaterialIndex,
    ) -> Area {
        let grid = &self.setup().grid;
        let inner = most(radius * grid.per_metre as f32, FINE_RADIUS);
        let width = 0.5 * inner + 0.8;
        let (disc, per_width) = (Disc::new(grid.to_cells(middle), inner + width), 1.0 / width);
        let [a, b, c, d] = self.state.random.signed();
        let (broad, narrow) = (Vec2::new(a, b) * 0.45, Vec2::new(c, d) * 0.4);
        self.spread(&disc, total, material, |offset| {
            let distance = sqrt(offset.length_squared() + 1e-6);
            let across = least(most(0.0, (distance - inner) * per_width), 1.0);
            // Powers of a unit complex number give waves round the ring without trigonometry.
            let once = offset * (1.0 / distance);
            let twice = once.rotate(once);
            let thrice = twice.rotate(once);
            let unevenness = broad.dot(thrice) + narrow.dot(thrice.rotate(twice.rotate(twice)));
            8.0 * across * (1.0 - across) * (1.0 - across) * most(0.2, 1.0 + unevenness)
        });
        disc.area
    }
}
