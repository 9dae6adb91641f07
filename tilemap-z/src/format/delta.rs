//! Deltas: the edits since a revision, as bytes.

use alloc::borrow::Cow;
use alloc::vec;
use alloc::vec::Vec;

use glam::IVec2;
use serde::{Deserialize, Serialize};

use super::envelope::{Envelope, as_bytes, damaged, put, take};
use super::error::MapFileError;
use crate::cell::{Land, LandFlags, Static, TerrainZ};
use crate::map::{Change, Revision, TileMap, Write};
use crate::store::{Patch, PatchMeaning};

const ENVELOPE: Envelope = Envelope {
    magic: *b"UFTE",
    version: 1,
    other_magic: MapFileError::NotADelta,
};

// The wire structs. Their fields and variants must never be reordered.

#[derive(Serialize, Deserialize)]
struct WireHead {
    size: [u32; 2],
    /// The content hash of the map that it is for, if that is known.
    before: Option<[u8; 8]>,
    after: [u8; 8],
}

#[derive(Serialize, Deserialize)]
struct WireRecord<'a> {
    /// From the cell of the record before.
    offset: [i32; 2],
    #[serde(borrow)]
    write: WireWrite<'a>,
}

/// `more` is how far a rectangle reaches past its first cell.
#[derive(Serialize, Deserialize)]
enum WireWrite<'a> {
    AddStatic(Static),
    RemoveStatic {
        index: u32,
    },
    Z {
        more: [u16; 2],
        z: TerrainZ,
    },
    Land {
        more: [u16; 2],
        land: Land,
    },
    Flags {
        more: [u16; 2],
        clear: LandFlags,
        set: LandFlags,
    },
    WholeMap(#[serde(borrow, serialize_with = "as_bytes")] Cow<'a, [u8]>),
}

/// # Deltas
impl TileMap {
    /// Bytes that bring up to date a peer that has this map as of `revision`.
    ///
    /// They hold the edits, so their size does not depend on the map's: some 10 bytes for a static or
    /// a rectangle of land. They hold the whole map if the revision is not remembered, or if an edit
    /// since was [`Self::read_elevation`] or had more than 262,144 parts.
    ///
    /// ```
    /// use underfoot_tilemap_z::TileMap;
    ///
    /// let mut server = TileMap::new([7168, 4096])?;
    /// let (mut client, sent) = (TileMap::from_bytes(&server.save())?, server.revision());
    /// server.fill_walkable([100, 100], [900, 105], false)?;
    /// let delta = server.delta_since(sent);
    /// client.apply_delta(&delta)?;
    /// assert!(client == server && delta.len() < 50);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[must_use]
    pub fn delta_since(&self, revision: Revision) -> Vec<u8> {
        let (entries, after) = (self.history().since(revision), self.whole_hash());
        let before = entries
            .clone()
            .map(|mut entries| entries.next().map_or(after, |first| first.content_hash));
        let mut bytes = ENVELOPE.begin();
        let head = WireHead {
            size: self.size().to_array(),
            before: before.map(u64::to_le_bytes),
            after: after.to_le_bytes(),
        };
        put(&mut bytes, &head);

        let edits: Option<Vec<&[Write]>> =
            entries.and_then(|entries| entries.map(|entry| entry.edit.writes()).collect());
        let mut last = IVec2::ZERO;
        let mut put_record = |cell: IVec2, write| {
            let offset = (cell - last).to_array();
            put(&mut bytes, &WireRecord { offset, write });
            last = cell;
        };
        match edits {
            Some(edits) => edits
                .into_iter()
                .flatten()
                .for_each(|&write| put_record(write.area().min, to_wire(write))),
            None => put_record(IVec2::ZERO, WireWrite::WholeMap(self.save().into())),
        }
        Envelope::seal(bytes)
    }

    /// Takes the contents of the map that made a [delta](Self::delta_since), as one edit. A delta
    /// that this map already agrees with does nothing.
    ///
    /// # Errors
    /// If the bytes are damaged, or this map is not the one that the delta starts from. It is then as
    /// it was, and needs a whole save.
    pub fn apply_delta(&mut self, bytes: &[u8]) -> Result<(), MapFileError> {
        let mut rest = ENVELOPE.open(bytes)?;
        let head: WireHead = take(&mut rest)?;
        let now = self.whole_hash().to_le_bytes();
        let is_elsewhere = head.before.is_some_and(|before| before != now);
        if head.size != self.size().to_array() || is_elsewhere && head.after != now {
            return Err(MapFileError::ForeignDelta);
        }
        if is_elsewhere {
            return Ok(());
        }
        self.batch(|draft| {
            draft.replay(rest)?;
            if draft.whole_hash().to_le_bytes() != head.after {
                return Err(damaged("the delta does not lead to the map that it names"));
            }
            Ok(())
        })
    }

    fn replay(&mut self, mut records: &[u8]) -> Result<(), MapFileError> {
        let (mut cell, mut run) = (IVec2::ZERO, Vec::<Write>::new());
        while !records.is_empty() {
            let record: WireRecord<'_> = take(&mut records)?;
            cell = cell.saturating_add(record.offset.into());
            let land = |more: [u16; 2], patch| {
                let max = cell.saturating_add(more.map(i32::from).into());
                let area = Change { min: cell, max };
                Write::Land { area, patch }
            };
            let write = match record.write {
                WireWrite::AddStatic(item) => Write::AddStatic { cell, item },
                WireWrite::RemoveStatic { index } => Write::RemoveStatic { cell, index },
                WireWrite::Z { more, z } => land(more, Patch::z(z)),
                WireWrite::Land { more, land: tile } => land(more, Patch::land(tile)),
                WireWrite::Flags { more, clear, set } => land(more, Patch::flags(clear, set)),
                WireWrite::WholeMap(save) if run.is_empty() && records.is_empty() => {
                    *self = Self::from_bytes(&save)?;
                    break;
                }
                WireWrite::WholeMap(_) => return Err(damaged("a whole map stands among edits")),
            };
            if run
                .last()
                .is_some_and(|last| !last.continues_removal(&write))
            {
                self.replay_run(core::mem::take(&mut run))?;
            }
            run.push(write);
        }
        self.replay_run(run)
    }

    /// Checks and makes one write, or removals from one cell of which the first is the latest.
    fn replay_run(&mut self, run: Vec<Write>) -> Result<(), MapFileError> {
        let Some(&first) = run.first() else {
            return Ok(());
        };
        let area = first.area();
        self.cells().layout().check_rectangle(area.min, area.max)?;
        if let Write::RemoveStatic { cell, index } = first
            && index as usize >= self.statics_at(cell).len()
        {
            return Err(damaged("the delta removes a static that is not there"));
        }
        self.commit(run, vec![area]);
        Ok(())
    }
}

fn to_wire(write: Write) -> WireWrite<'static> {
    match write {
        Write::AddStatic { item, .. } => WireWrite::AddStatic(item),
        Write::RemoveStatic { index, .. } => WireWrite::RemoveStatic { index },
        Write::Land { area, patch } => {
            let more = (area.max - area.min).to_array().map(|cells| cells as u16);
            match patch.meaning() {
                PatchMeaning::Z(z) => WireWrite::Z { more, z },
                PatchMeaning::Land(land) => WireWrite::Land { more, land },
                PatchMeaning::Flags { clear, set } => WireWrite::Flags { more, clear, set },
            }
        }
    }
}
