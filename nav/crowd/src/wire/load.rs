//! Saves: the magic, a version (`u16`), the fields, and a CRC-32 of all before it, all little-endian.

use alloc::vec::Vec;

use underfoot_nav::{Traveller, WalkGrid};

use super::codec::Codec;
use super::fields;
use crate::agent::AgentId;
use crate::body::{Body, Footing, Task};
use crate::crowd::Crowd;
use crate::error::CrowdError;
use crate::kinds::{Kind, Kinds, MAX_KINDS};
use crate::planning::way::Waypoint;
use crate::pool::Pool;
use crate::state::Claim;
use crate::state::{MAX_AGENTS, State};
use crate::status::{AgentStatus, StatusChange};
use crate::tiles::{Shape, Tiles};

const MAGIC: &[u8; 4] = b"UFCR";
const VERSION: u16 = 1;

impl Crowd {
    /// Its state as bytes, which are the same on every platform. They hold the agents, their ways and
    /// the unfinished planning, but not the grid or the hierarchies.
    #[must_use]
    pub fn save(&self) -> Vec<u8> {
        let mut writer = Writer([&MAGIC[..], &VERSION.to_le_bytes()].concat());
        self.write(&mut writer);
        let mut bytes = writer.0;
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    /// Reads what [`Self::save`] wrote, and builds the hierarchies again. The grid may have been edited
    /// since: the next step catches up, as the original's would.
    ///
    /// # Errors
    /// If the bytes are damaged, cut short, of another type or from a later release, or the grid is another.
    pub fn from_bytes<G: WalkGrid + Sync>(bytes: &[u8], grid: &G) -> Result<Self, CrowdError> {
        ensure(
            bytes.starts_with(MAGIC) || MAGIC.starts_with(bytes),
            "it is not a save of a crowd",
        )?;
        let Some((checked @ [_, _, _, _, low, high, payload @ ..], checksum)) =
            bytes.split_last_chunk()
        else {
            return Err(CrowdError::Damaged {
                reason: "it is cut short",
            });
        };
        ensure(
            crc32fast::hash(checked) == u32::from_le_bytes(*checksum),
            "its checksum is wrong: it is damaged or cut short",
        )?;
        let version = u16::from_le_bytes([*low, *high]);
        if version != VERSION {
            return Err(CrowdError::UnknownVersion { version });
        }

        let (mut reader, mut shape) = (
            Reader {
                bytes: payload,
                is_sound: true,
            },
            Shape::of(grid)?,
        );
        fields::shape(&mut reader, &mut shape);
        let travellers = reader.list(Traveller::new(), MAX_KINDS, fields::traveller);
        let mut state = reader.state(shape);
        ensure(
            reader.is_sound && reader.bytes.is_empty(),
            "its contents are malformed",
        )?;
        state.tiles.check(grid)?;
        ensure(
            travellers.first() == Some(&Traveller::new()),
            "its first kind is not the plain one",
        )?;
        let users = state.join_up(travellers.len()).ok_or(CrowdError::Damaged {
            reason: "its parts do not fit together",
        })?;

        let mut kinds = Kinds::new(grid)?;
        for &traveller in &travellers[1..] {
            kinds.0.push(Kind {
                hierarchy: kinds.0[0].hierarchy.for_traveller(grid, traveller)?,
                users: 0,
            });
        }
        kinds
            .0
            .iter_mut()
            .zip(users)
            .for_each(|(kind, users)| kind.users = users);
        Ok(Self::of(state, kinds))
    }
}

fn ensure(holds: bool, reason: &'static str) -> Result<(), CrowdError> {
    if holds {
        Ok(())
    } else {
        Err(CrowdError::Damaged { reason })
    }
}

struct Writer(Vec<u8>);

impl Codec for Writer {
    fn word(&mut self, value: &mut u32) {
        self.0.extend(value.to_le_bytes());
    }

    /// Seven bits at a time, lowest first. The high bit says that more follow.
    fn small(&mut self, value: &mut u32) {
        let mut rest = *value;
        while rest >= 0x80 {
            self.0.push(rest as u8 | 0x80);
            rest >>= 7;
        }
        self.0.push(rest as u8);
    }
}

/// After a fault it reads zeros.
struct Reader<'a> {
    bytes: &'a [u8],
    is_sound: bool,
}

impl Codec for Reader<'_> {
    fn word(&mut self, value: &mut u32) {
        *value = u32::from_le_bytes(self.take());
    }

    fn small(&mut self, value: &mut u32) {
        *value = 0;
        for shift in [0, 7, 14, 21, 28] {
            let [byte] = self.take();
            self.ensure(shift < 28 || byte < 16);
            *value |= u32::from(byte & 0x7F) << shift;
            if byte < 0x80 {
                break;
            }
        }
    }

    fn ensure(&mut self, holds: bool) {
        self.is_sound &= holds;
    }
}

impl Reader<'_> {
    fn take<const N: usize>(&mut self) -> [u8; N] {
        let Some((first, rest)) = self.bytes.split_first_chunk().filter(|_| self.is_sound) else {
            self.is_sound = false;
            return [0; N];
        };
        self.bytes = rest;
        *first
    }

    /// It grows only as items are read, so a false count takes no memory.
    fn list<T: Copy>(
        &mut self,
        blank: T,
        most: usize,
        fields: impl Fn(&mut Self, &mut T),
    ) -> Vec<T> {
        let (mut count, mut items) = (0, Vec::new());
        self.small(&mut count);
        self.ensure(count as usize <= most);
        while self.is_sound && items.len() < count as usize {
            let mut item = blank;
            fields(self, &mut item);
            items.push(item);
        }
        items
    }

    fn state(&mut self, shape: Shape) -> State {
        let (mut tiles, nobody) = (Tiles::empty(shape), AgentId::from_bits(0));
        match self.list(0, 2, Codec::long)[..] {
            [whole, epoch] if epoch < 1 << 62 => (tiles.whole, tiles.epoch) = (whole, epoch),
            _ => self.ensure(false),
        }
        for list in [&mut tiles.squares, &mut tiles.stamps, &mut tiles.changed] {
            *list = self.list(0, usize::MAX, Codec::long);
        }
        let mut state = State::new(tiles);
        state.generations = self.list(0, MAX_AGENTS, Codec::word);
        state.bodies = self.list(Body::new(nobody), MAX_AGENTS, fields::body);
        state.groups = Pool::from_entries(self.list(None, MAX_AGENTS + 1, |codec, it| {
            codec.option(it, fields::group)
        }));
        state.ways.headers = Pool::from_entries(self.list(None, MAX_AGENTS + 1, |codec, it| {
            codec.option(it, fields::header)
        }));
        for header in state.ways.headers.values_mut() {
            let points = self.list(Waypoint::default(), usize::MAX, fields::waypoint);
            self.ensure(!points.is_empty() && points.is_sorted_by(|a, b| a.along <= b.along));
            (header.first, header.count) = (state.ways.points.len() as u32, points.len() as u32);
            state.ways.points.extend(points);
        }
        state.queue.waiting = self.list(nobody, usize::MAX, fields::id).into();
        state.claims = self.list(
            Claim {
                agent: nobody,
                link: crate::status::LinkCrossing {
                    id: None,
                    start: glam::Vec3::ZERO,
                    end: glam::Vec3::ZERO,
                },
                exit: 0,
                left: 0.0,
            },
            MAX_AGENTS,
            fields::claim,
        );
        let change = StatusChange {
            agent: nobody,
            from: AgentStatus::Idle,
            to: AgentStatus::Idle,
        };
        state.changes = self.list(change, MAX_AGENTS, fields::change);
        fields::queue(self, &mut state.queue);
        self.option(&mut state.last_group, Codec::word);
        self.word(&mut state.tick);
        state
    }
}

impl State {
    /// Counts what was not saved, and checks that whatever is named exists. Returns the agents of each kind.
    fn join_up(&mut self, kinds: usize) -> Option<Vec<u32>> {
        let require = |holds: bool| holds.then_some(());
        let tiles = &self.tiles;
        let [squares, count] =
            [tiles.shape.squares(), tiles.shape.tiles()].map(|it| it.element_product() as usize);
        require(
            [tiles.squares.len(), tiles.stamps.len(), tiles.changed.len()]
                == [squares, count, count],
        )?;

        let (mut users, mut places) = (
            alloc::vec![0; kinds],
            alloc::vec![None; self.generations.len()],
        );
        for (place, body) in (0..).zip(&self.bodies) {
            require(
                places
                    .get_mut(body.id.index as usize)?
                    .replace(place)
                    .is_none(),
            )?;
            require(self.generations[body.id.index as usize] == body.id.generation)?;
            *users.get_mut(usize::from(body.kind))? += 1;
            if let Task::Go { group } = body.task {
                self.groups.get(group)?;
                let group = &mut self.groups[group];
                (group.members, group.area) = (group.members + 1, group.area + body.area());
                group.arrived_area += u64::from(body.is_counted) * body.area();
            }
            if let Some(way) = body.course.way {
                let header = self.ways.headers.get(way)?;
                require(
                    body.course.leg < header.count
                        && header.kind.is_none_or(|kind| kind == body.kind),
                )?;
                self.ways.hold(way);
            }
        }
        self.places = Pool::from_entries(places);
        require(self.groups.values_mut().all(|group| group.members > 0))?;
        require(
            self.ways
                .headers
                .values_mut()
                .all(|header| header.users > 0),
        )?;
        require(
            self.last_group
                .is_none_or(|group| self.groups.get(group).is_some()),
        )?;

        let mut has_claim = alloc::vec![false; self.bodies.len()];
        for claim in &self.claims {
            let place = self.place_of(claim.agent).ok()?;
            let body = &self.bodies[place];
            require(
                claim.exit < self.ways.headers[body.course.way?].count
                    && !core::mem::replace(&mut has_claim[place], true),
            )?;
        }
        let needs_claim = self
            .bodies
            .iter()
            .map(|body| matches!(body.footing, Footing::Boarding | Footing::Link));
        require(needs_claim.eq(has_claim))?;
        Some(users)
    }
}
