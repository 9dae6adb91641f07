//! The fields of format 1, in their order and with their ranges. None of this may change: a new layout
//! is a new version. What can be counted again on loading is left out.

use underfoot_nav::{CellGrid, LinkId, Traveller};

use super::codec::Codec;
use crate::agent::AgentId;
use crate::body::{Avoidance, Body, Course, Footing, Target, Task};
use crate::error::{ACCELERATION, RADIUS, SPEED, TURN_RATE, VELOCITY};
use crate::group::Group;
use crate::planning::queue::Queue;
use crate::planning::way::{Header, Leg, Waypoint};
use crate::state::Claim;
use crate::status::{AgentStatus, StatusChange};
use crate::tiles::Shape;

const LENGTH: [f32; 2] = [0.0, 1e16];
const SIGNED: [f32; 2] = [-1e16, 1e16];
const TIMER: [f32; 2] = [0.0, 10.0];
const UNIT: f32 = 1.01;
const FASTEST: f32 = 1e4;
/// No count gets this far, so adding to one cannot overflow.
const MOST_COUNTED: u64 = 1 << 62;

pub(super) fn shape(codec: &mut impl Codec, it: &mut Shape) {
    let (mut size, mut origin, mut cell_size) =
        (it.cells.size(), it.cells.origin(), it.cells.cell_size());
    codec.small(&mut size.x);
    codec.small(&mut size.y);
    codec.level(&mut origin, f32::MAX);
    codec.float(&mut cell_size, LENGTH);
    codec.float(&mut it.narrowest, LENGTH);
    codec.float(&mut it.max_radius, [0.0, f32::INFINITY]);
    it.cells = CellGrid::new(size, origin, cell_size);
}

pub(super) fn traveller(codec: &mut impl Codec, it: &mut Traveller) {
    let (mut radius, mut size, mut avoided, mut escapes) = (
        it.radius(),
        it.agent_size(),
        it.avoided().bits(),
        it.is_escaping(),
    );
    codec.float(&mut radius, [0.0, 2.0 * RADIUS.1]);
    codec.small(&mut size);
    codec.small(&mut avoided);
    codec.flag(&mut escapes);
    let mut read = Traveller::new()
        .with_radius(radius)
        .with_agent_size(size)
        .avoiding(avoided);
    for tag in (0..32).map(|bit| 1u32 << bit) {
        let mut weight = it.weight(tag);
        codec.float(&mut weight, [1.0, 1000.0]);
        read = read.with_weight(tag, weight).unwrap_or(read);
    }
    *it = if escapes { read.escaping() } else { read };
}

#[inline]
pub(super) fn id(codec: &mut impl Codec, it: &mut AgentId) {
    codec.small(&mut it.index);
    codec.small(&mut it.generation);
}

#[inline]
pub(super) fn body(codec: &mut impl Codec, it: &mut Body) {
    use Footing::*;
    id(codec, &mut it.id);
    codec.long(&mut it.user_data);
    codec.float(&mut it.radius, [RADIUS.0, RADIUS.1]);
    codec.float(&mut it.speed, [SPEED.0, SPEED.1]);
    codec.float(&mut it.acceleration, [ACCELERATION.0, ACCELERATION.1]);
    codec.float(&mut it.turn_rate, [0.0, TURN_RATE.1]);
    codec.small(&mut it.layers);
    codec.word(&mut it.avoided_layers);
    codec.byte(&mut it.kind);
    codec.point(&mut it.position);
    codec.level(&mut it.velocity, SIGNED[1]);
    codec.float(&mut it.rise, SIGNED);
    codec.level(&mut it.facing, UNIT);
    codec.choice(
        &mut it.footing,
        &[Floor, Queueing, Boarding, Link, Lost, Climbing, Stranded],
    );
    codec.float(&mut it.room, [-2.0 * RADIUS.1, 2.0 * RADIUS.1]);
    codec.float(&mut it.press, [0.0, 2.0 * RADIUS.1]);
    task(codec, &mut it.task);
    status(codec, &mut it.status);
    status(codec, &mut it.reported);
    for flag in [
        &mut it.crosses_links,
        &mut it.is_counted,
        &mut it.needs_plan,
        &mut it.is_queued,
    ] {
        codec.flag(flag);
    }
    course(codec, &mut it.course);
    avoidance(codec, &mut it.avoidance);
}

#[inline]
fn task(codec: &mut impl Codec, it: &mut Task) {
    let blanks = [
        Task::Idle,
        Task::Hold,
        Task::Drive(Default::default()),
        Task::Go { group: 0 },
        Task::Chase(AgentId::from_bits(0)),
        Task::Follow,
    ];
    let own = blanks
        .iter()
        .position(|blank| core::mem::discriminant(blank) == core::mem::discriminant(it));
    let mut number = own.unwrap_or(0);
    codec.choice(&mut number, &[0, 1, 2, 3, 4, 5]);
    if own != Some(number) {
        *it = blanks[number];
    }
    match it {
        Task::Drive(velocity) => codec.level(velocity, VELOCITY.1),
        Task::Go { group } => codec.small(group),
        Task::Chase(target) => id(codec, target),
        _ => {}
    }
}

#[inline]
fn status(codec: &mut impl Codec, it: &mut AgentStatus) {
    use AgentStatus::*;
    codec.choice(it, &[Idle, Moving, AtLink, Blocked, Unreachable, Arrived]);
}

#[inline]
fn course(codec: &mut impl Codec, it: &mut Course) {
    use Target::*;
    codec.option(&mut it.way, Codec::small);
    codec.small(&mut it.leg);
    codec.point(&mut it.aim);
    for length in [
        &mut it.along,
        &mut it.aim_along,
        &mut it.slack,
        &mut it.tolerance,
    ] {
        codec.float(length, LENGTH);
    }
    codec.choice(&mut it.target, &[Guess, Way, Drop, Link, End, Quarry]);
    codec.choice(&mut it.look, &[0, 1, 2, 3, 4]);
}

#[inline]
fn avoidance(codec: &mut impl Codec, it: &mut Avoidance) {
    codec.level(&mut it.direction, UNIT);
    codec.float(&mut it.pace, [0.0, FASTEST]);
    codec.level(&mut it.sidestep, FASTEST);

    for value in [&mut it.turn, &mut it.stalled, &mut it.yielding] {
        codec.float(value, TIMER);
    }
    let mut bearing = it.bearing as u8;
    codec.byte(&mut bearing);
    it.bearing = bearing as i8;
    let mut packed = it.shut_sides | u8::from(it.is_alone) << 7;
    codec.byte(&mut packed);
    (it.shut_sides, it.is_alone) = (packed & 127, packed > 127);
}

pub(super) fn group(codec: &mut impl Codec, it: &mut Group) {
    codec.point(&mut it.goal);
    codec.level(&mut it.headings, 1e10);
    codec.small(&mut it.sent);
    codec.option(&mut it.onward, |codec, onward| codec.level(onward, 1e11));
}

pub(super) fn header(codec: &mut impl Codec, it: &mut Header) {
    codec.point(&mut it.goal);
    codec.flag(&mut it.is_partial);
    codec.option(&mut it.kind, Codec::byte);
    codec.long(&mut it.checked);
    codec.small(&mut it.shut_before);
}

#[inline]
pub(super) fn waypoint(codec: &mut impl Codec, it: &mut Waypoint) {
    codec.point(&mut it.at);
    codec.float(&mut it.along, LENGTH);
    codec.float(&mut it.cost, LENGTH);
    let (mut leg, mut id) = if let Leg::Link(id) = it.leg {
        (Leg::Link(None), id)
    } else {
        (it.leg, None)
    };
    codec.choice(&mut leg, &[Leg::Walk, Leg::Drop, Leg::Link(None)]);
    if leg == Leg::Link(None) {
        link(codec, &mut id);
        leg = Leg::Link(id);
    }
    it.leg = leg;
}

fn link(codec: &mut impl Codec, it: &mut Option<LinkId>) {
    let mut bits = it.map(LinkId::to_bits);
    codec.option(&mut bits, Codec::long);
    *it = bits.map(LinkId::from_bits);
}

pub(super) fn claim(codec: &mut impl Codec, it: &mut Claim) {
    id(codec, &mut it.agent);
    link(codec, &mut it.link.id);
    codec.point(&mut it.link.start);
    codec.point(&mut it.link.end);
    codec.small(&mut it.exit);
    codec.float(&mut it.left, LENGTH);
}

pub(super) fn change(codec: &mut impl Codec, it: &mut StatusChange) {
    id(codec, &mut it.agent);
    status(codec, &mut it.from);
    status(codec, &mut it.to);
}

/// All but the agents in it.
pub(super) fn queue(codec: &mut impl Codec, it: &mut Queue) {
    for number in [
        &mut it.budget,
        &mut it.next_inspected,
        &mut it.uninspected,
        &mut it.field.group,
    ] {
        codec.small(number);
    }
    codec.byte(&mut it.field.kind);
    for count in [
        &mut it.spent,
        &mut it.field.searched,
        &mut it.field.allowed,
        &mut it.plans,
        &mut it.replans,
    ] {
        codec.long(count);
        codec.ensure(*count < MOST_COUNTED);
    }
    codec.ensure(it.budget > 0);
}
