//! A TIFF's directories, and their tags.

use alloc::format;
use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;
use std::io::Cursor;

use tiff::decoder::{Decoder, IfdDecoder, Limits};
use tiff::tags::{IfdPointer, Tag};
use tiff::{Directory, TiffError};

use crate::import::heights::error::{HeightFileError, unusable};

/// Flags of the tag `NewSubfileType`.
const OVERVIEW: u32 = 1;
const MASK: u32 = 4;
/// A picture has fewer overviews and masks than this, and a chain that loops ends here.
const MAX_DIRECTORIES: usize = 64;

/// A file, turned to one of its directories.
pub(super) struct Tiff<'a> {
    pub bytes: &'a [u8],
    decoder: Decoder<Cursor<&'a [u8]>>,
    directory: Directory,
}

impl<'a> Tiff<'a> {
    /// At the first directory.
    pub fn open(bytes: &'a [u8]) -> Result<Self, HeightFileError> {
        if tags_fit(bytes) == Some(false) {
            return Err(damaged(TiffError::LimitsExceeded));
        }
        let mut limits = Limits::default();
        // This bounds a tag's values, each of which takes 32 bytes in memory and one or more here.
        limits.decoding_buffer_size = bytes.len().saturating_mul(32);
        let mut decoder = Decoder::new(Cursor::new(bytes))
            .map_err(damaged)?
            .with_limits(limits);
        let first = decoder.ifd_pointer().unwrap_or(IfdPointer(0));
        Ok(Self {
            bytes,
            directory: decoder.read_directory(first).map_err(damaged)?,
            decoder,
        })
    }

    /// Turns to the mask of the present picture, if it has one. Some writers leave rubbish where
    /// the chain should end, so a directory that cannot be read ends it.
    pub fn turn_to_mask(&mut self) -> bool {
        for _ in 0..MAX_DIRECTORIES {
            match self
                .directory
                .next()
                .map(|next| self.decoder.read_directory(next))
            {
                Some(Ok(next)) => self.directory = next,
                _ => break,
            }
            match self.whole(Tag::NewSubfileType).unwrap_or(0) & (OVERVIEW | MASK) {
                0 => break,
                MASK => return true,
                _ => {}
            }
        }
        false
    }

    /// A tag's first value.
    pub fn whole(&mut self, tag: Tag) -> Option<u32> {
        self.wholes(tag).first().copied()
    }

    /// Empty if the tag is missing or unreadable, as with the other lists.
    pub fn wholes<T: TryFrom<u64>>(&mut self, tag: Tag) -> Vec<T> {
        self.tags()
            .find_tag_unsigned_vec(tag)
            .ok()
            .flatten()
            .unwrap_or_default()
    }

    pub fn doubles(&mut self, tag: Tag) -> Vec<f64> {
        self.tags().get_tag_f64_vec(tag).unwrap_or_default()
    }

    /// A tag of text as it is stored, which is not always in ASCII.
    pub fn raw(&mut self, tag: Tag) -> Vec<u8> {
        let count = self.directory.get(tag).map_or(0, |entry| entry.count());
        let mut bytes = vec![0; count.min(self.bytes.len() as u64) as usize];
        let read = self.tags().find_tag_bytes(tag, &mut bytes, 0);
        bytes.truncate(read.ok().flatten().unwrap_or(0));
        bytes
    }

    pub fn text(&mut self, tag: Tag) -> String {
        String::from_utf8_lossy(&self.raw(tag))
            .trim_end_matches('\0')
            .into()
    }

    fn tags(&mut self) -> IfdDecoder<'_> {
        self.decoder.read_directory_tags(&self.directory)
    }
}

pub(super) fn bad_tiff(reason: impl alloc::string::ToString) -> HeightFileError {
    unusable("TIFF", reason)
}

/// Whether no tag of the first directory claims more values than the file has bytes. The decoder
/// sets memory aside for them before it takes any limits. None if the directory is cut short.
fn tags_fit(bytes: &[u8]) -> Option<bool> {
    let number = |at: usize, width: usize| {
        let digits = bytes.get(at..)?.get(..width)?.iter();
        let append = |value: u64, &digit: &u8| value << 8 | u64::from(digit);
        Some(if bytes.starts_with(b"MM") {
            digits.fold(0, append)
        } else {
            digits.rfold(0, append)
        })
    };
    // BigTIFF has wider offsets and counts.
    let (word, head) = if number(2, 2)? == 43 { (8, 8) } else { (4, 2) };
    let directory = usize::try_from(number(word, word)?).ok()?;
    for entry in 0..number(directory, head)? {
        if number(directory + head + entry as usize * (4 + 2 * word) + 4, word)?
            > bytes.len() as u64
        {
            return Some(false);
        }
    }
    Some(true)
}

fn damaged(error: TiffError) -> HeightFileError {
    match error {
        TiffError::IoError(error) => bad_tiff(format!("it is cut short or damaged ({error})")),
        TiffError::LimitsExceeded => bad_tiff("it claims more data than it holds"),
        other => bad_tiff(other),
    }
}
