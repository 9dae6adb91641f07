//! A file that names itself in every error.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::{String, ToString};
use core::fmt::Display;
use std::io::{self, BufReader, Read, Seek, SeekFrom};

use crate::format::error::{MapFileError, excerpt};

pub(super) trait Source: Read + Seek {}

impl<T: Read + Seek> Source for T {}

pub(super) struct File<'a> {
    name: String,
    reader: BufReader<Box<dyn Source + 'a>>,
    length: u64,
    position: u64,
}

impl<'a> File<'a> {
    pub fn new(name: &str, mut source: impl Source + 'a) -> Result<Self, MapFileError> {
        let length = source
            .seek(SeekFrom::End(0))
            .map_err(|error| blame(name, error))?;
        Ok(Self {
            name: name.into(),
            reader: BufReader::with_capacity(4096, Box::new(source)),
            length,
            position: length,
        })
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn length(&self) -> u64 {
        self.length
    }

    pub fn error(&self, reason: impl Display) -> MapFileError {
        blame(&self.name, reason)
    }

    /// How many records of `size` bytes it is made of.
    pub fn count(&self, records: &str, size: usize) -> Result<u64, MapFileError> {
        if !self.length.is_multiple_of(size as u64) {
            return Err(self.error(format!(
                "it is truncated: its {} bytes are not whole {records} of {size} bytes",
                self.length
            )));
        }
        Ok(self.length / size as u64)
    }

    pub fn holds(&self, offset: u64, length: u64) -> bool {
        offset
            .checked_add(length)
            .is_some_and(|end| end <= self.length)
    }

    pub fn read_at(&mut self, offset: u64, out: &mut [u8]) -> Result<(), MapFileError> {
        if !self.holds(offset, out.len() as u64) {
            return Err(self.error(format!(
                "it is truncated: it has {} bytes, and {} are needed at offset {offset}",
                self.length,
                out.len()
            )));
        }
        let jump = offset.wrapping_sub(self.position).cast_signed();
        self.position = offset + out.len() as u64;
        let read: io::Result<()> = self
            .reader
            .seek_relative(jump)
            .and_then(|()| self.reader.read_exact(out));
        read.map_err(|error| self.error(error))
    }

    pub fn array_at<const N: usize>(&mut self, offset: u64) -> Result<[u8; N], MapFileError> {
        let mut bytes = [0; N];
        self.read_at(offset, &mut bytes).map(|()| bytes)
    }
}

pub(super) fn blame(file: &str, reason: impl Display) -> MapFileError {
    MapFileError::Uo {
        file: excerpt(file),
        reason: reason.to_string(),
    }
}

/// The `N` bytes of a record that start `at`.
#[inline]
pub(super) fn field<const N: usize>(record: &[u8], at: usize) -> [u8; N] {
    core::array::from_fn(|index| record[at + index])
}
