//! `map{N}LegacyMUL.uop`: an archive whose numbered entries are the bytes of `map{N}.mul`.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::vec::Vec;
use std::io::Read;

use flate2::bufread::ZlibDecoder;

use super::file::{File, field};
use crate::format::error::MapFileError;

const MAGIC: &[u8; 4] = b"MYP\0";
const TABLE_HEAD_BYTES: u64 = 12;
const SLOT_BYTES: usize = 34;
/// 4,096 blocks. Only the last entry may be shorter.
const ENTRY_BYTES: u64 = 802_816;
/// Far more than the 4,097 entries of the largest map. It also ends a chain of tables that loops.
const MOST_SLOTS: u64 = 1 << 16;

pub(super) struct Archive<'a> {
    pub file: File<'a>,
    entries: Vec<Entry>,
    /// The entry that was unpacked last, and its bytes.
    unpacked: (Option<usize>, Vec<u8>),
}

#[derive(Clone, Copy)]
struct Entry {
    start: u64,
    stored_length: u64,
    length: u64,
    compression: i16,
}

impl<'a> Archive<'a> {
    /// `folder` is where the entries' names put them, such as `map0legacymul`.
    pub fn open(mut file: File<'a>, folder: &str) -> Result<Self, MapFileError> {
        let mut slots = read_slots(&mut file)?;
        let name = |number: usize| format!("build/{folder}/{number:08}.dat");
        let hash = |number| name_hash(name(number).as_bytes());
        let entries = Vec::from_iter((0..).map_while(|number| slots.remove(&hash(number))));
        if entries.is_empty()
            || (1..=slots.len()).any(|later| slots.contains_key(&hash(entries.len() + later)))
        {
            return Err(file.error(format!("it has no entry {}", name(entries.len()))));
        }
        for (number, entry) in entries.iter().enumerate() {
            entry
                .check(&file, number + 1 == entries.len())
                .map_err(|reason| file.error(format!("entry {number} {reason}")))?;
        }
        Ok(Self {
            file,
            entries,
            unpacked: (None, Vec::new()),
        })
    }

    /// The bytes in all entries.
    pub fn length(&self) -> u64 {
        self.entries.iter().map(|entry| entry.length).sum()
    }

    /// Reads bytes that are within the [length](Self::length).
    pub fn read_at(&mut self, mut offset: u64, mut out: &mut [u8]) -> Result<(), MapFileError> {
        debug_assert!(offset + out.len() as u64 <= self.length());
        while !out.is_empty() {
            let (number, within) = ((offset / ENTRY_BYTES) as usize, offset % ENTRY_BYTES);
            let (part, rest) = out.split_at_mut(out.len().min((ENTRY_BYTES - within) as usize));
            match self.entries[number] {
                Entry {
                    compression: 0,
                    start,
                    ..
                } => self.file.read_at(start + within, part)?,
                _ => part.copy_from_slice(&self.unpack(number)?[within as usize..][..part.len()]),
            }
            (offset, out) = (offset + part.len() as u64, rest);
        }
        Ok(())
    }

    fn unpack(&mut self, number: usize) -> Result<&[u8], MapFileError> {
        let (entry, (last, bytes)) = (self.entries[number], &mut self.unpacked);
        if last.replace(number) != Some(number) {
            let mut stored = alloc::vec![0; entry.stored_length as usize];
            self.file.read_at(entry.start, &mut stored)?;
            bytes.clear();
            let read = ZlibDecoder::new(stored.as_slice())
                .take(entry.length + 1)
                .read_to_end(bytes);
            if read.ok() != Some(entry.length as usize) {
                let length = entry.length;
                return Err(self.file.error(format!(
                    "entry {number} is not zlib data for {length} bytes"
                )));
            }
        }
        Ok(bytes)
    }
}

impl Entry {
    fn check(self, file: &File<'_>, is_last: bool) -> Result<(), alloc::string::String> {
        let Self {
            start,
            stored_length,
            length,
            compression,
        } = self;
        if !matches!(compression, 0 | 1) {
            Err(format!(
                "has compression {compression}, which maps do not use; only 0 (none) and 1 (zlib) are read"
            ))
        } else if !file.holds(start, stored_length) {
            Err(format!(
                "lies outside the file, which is truncated or damaged: it takes {stored_length} bytes from offset {start}, of {}",
                file.length()
            ))
        } else if length > ENTRY_BYTES || length < ENTRY_BYTES && !is_last {
            Err(format!("holds {length} bytes, not {ENTRY_BYTES}"))
        } else if compression == 0 && stored_length != length || stored_length > 2 * ENTRY_BYTES {
            Err(format!("stores {stored_length} bytes for {length}"))
        } else {
            Ok(())
        }
    }
}

/// The used slots of every table, by the hash of their names.
fn read_slots(file: &mut File<'_>) -> Result<BTreeMap<u64, Entry>, MapFileError> {
    let header: [u8; 28] = file.array_at(0)?;
    if !header.starts_with(MAGIC) {
        return Err(file.error("it is not a UOP archive: it does not start with MYP"));
    }
    let (mut table, mut slots, mut seen) =
        (u64::from_le_bytes(field(&header, 12)), BTreeMap::new(), 0);
    while table != 0 {
        let head: [u8; TABLE_HEAD_BYTES as usize] = file.array_at(table)?;
        let count = u64::from(u32::from_le_bytes(field(&head, 0)));
        seen += count + 1;
        if seen > MOST_SLOTS {
            return Err(file.error(format!(
                "its tables loop, or have more than {MOST_SLOTS} slots"
            )));
        }
        for index in 0..count {
            let slot: [u8; SLOT_BYTES] =
                file.array_at(table + TABLE_HEAD_BYTES + index * SLOT_BYTES as u64)?;
            let length_at = |at| u64::from(u32::from_le_bytes(field(&slot, at)));
            let offset = u64::from_le_bytes(field(&slot, 0));
            let entry = Entry {
                start: offset.saturating_add(length_at(8)),
                stored_length: length_at(12),
                length: length_at(16),
                compression: i16::from_le_bytes(field(&slot, 32)),
            };
            if offset != 0 {
                slots.insert(u64::from_le_bytes(field(&slot, 20)), entry);
            }
        }
        table = u64::from_le_bytes(field(&head, 4));
    }
    Ok(slots)
}

/// Bob Jenkins' `hashlittle2` (lookup3, 2006) with both seeds 0, for a name that is not empty.
fn name_hash(name: &[u8]) -> u64 {
    const A: usize = 0;
    const B: usize = 1;
    const C: usize = 2;
    let mut state = [0xDEAD_BEEF_u32.wrapping_add(name.len() as u32); 3];
    let mut parts = name.chunks(12).peekable();
    while let Some(part) = parts.next() {
        let mut padded = [0; 12];
        padded[..part.len()].copy_from_slice(part);
        for (word, &bytes) in state.iter_mut().zip(padded.as_chunks().0) {
            *word = word.wrapping_add(u32::from_le_bytes(bytes));
        }
        if parts.peek().is_some() {
            let rounds = [[A, C, B], [B, A, C], [C, B, A]].into_iter().cycle();
            for ([p, q, r], bits) in rounds.zip([4, 6, 8, 16, 19, 4]) {
                state[p] = state[p].wrapping_sub(state[q]) ^ state[q].rotate_left(bits);
                state[q] = state[q].wrapping_add(state[r]);
            }
        }
    }
    let rounds = [[C, B], [A, C], [B, A]].into_iter().cycle();
    for ([p, q], bits) in rounds.zip([14, 11, 25, 16, 4, 14, 24]) {
        state[p] = (state[p] ^ state[q]).wrapping_sub(state[q].rotate_left(bits));
    }
    u64::from(state[B]) << 32 | u64::from(state[C])
}

#[cfg(test)]
mod tests {
    use super::name_hash;

    #[test]
    fn names_have_their_published_hashes() {
        for (name, hash) in [
            ("Four score and seven years ago", 0xCE72_26E6_1777_0551),
            ("build/map0legacymul/00000000.dat", 0xDBB7_AFA4_33A3_764B),
            ("build/map0legacymul/00000001.dat", 0xAB25_A3A1_0840_B756),
        ] {
            assert_eq!(name_hash(name.as_bytes()), hash, "{name}");
        }
    }
}
