//! Text as people save it: any line ending, with or without a byte-order mark, in UTF-8 or UTF-16.

use alloc::borrow::Cow;
use alloc::format;
use alloc::string::String;

use crate::error::NavError;

pub(super) struct Text<'a> {
    file: &'static str,
    text: Cow<'a, str>,
}

/// One line, without its ending and the blanks round it.
#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    file: &'static str,
    number: usize,
    pub text: &'a str,
}

impl<'a> Text<'a> {
    /// Bytes that are not text become U+FFFD, which is harmless in a comment and an error elsewhere.
    pub fn new(file: &'static str, bytes: &'a [u8]) -> Self {
        let text = encoding_rs::UTF_8.decode(bytes).0;
        Self { file, text }
    }

    pub fn len(&self) -> usize {
        self.text.len()
    }

    /// The lines that are not blank.
    pub fn lines(&self) -> impl Iterator<Item = Line<'_>> {
        let lines = self
            .text
            .split('\n')
            .flat_map(|line| line.trim_end_matches('\r').split('\r'));
        // 0x1A is the end-of-file mark of old editors.
        let trimmed = lines.map(|line| {
            line.trim_matches(|letter: char| {
                letter.is_whitespace() || matches!(letter, '\u{FEFF}' | '\u{1A}')
            })
        });
        (1..)
            .zip(trimmed)
            .filter(|(_, text)| !text.is_empty())
            .map(|(number, text)| Line {
                file: self.file,
                number,
                text,
            })
    }

    /// An error at the last line, for something that is missing.
    pub fn error_at_end(&self, reason: String) -> NavError {
        NavError::Line {
            file: self.file,
            line: self.lines().last().map_or(1, |line| line.number),
            reason,
        }
    }
}

impl<'a> Line<'a> {
    pub fn error(&self, reason: String) -> NavError {
        NavError::Line {
            file: self.file,
            line: self.number,
            reason,
        }
    }

    /// An error that shows the start of the line.
    pub fn unexpected(&self, expected: &str) -> NavError {
        self.error(format!(
            "expected {expected}, but found {}",
            quote(self.text)
        ))
    }

    /// Exactly `N` words.
    pub fn words<const N: usize>(&self, expected: &str) -> Result<[&'a str; N], NavError> {
        let mut words = self.text.split_whitespace();
        let found = core::array::from_fn(|_| words.next().unwrap_or(""));
        if found.contains(&"") || words.next().is_some() {
            Err(self.unexpected(expected))
        } else {
            Ok(found)
        }
    }

    pub fn whole(&self, what: &str, word: &str) -> Result<u32, NavError> {
        word.parse().map_err(|_| {
            self.error(format!(
                "the {what} is {}, which is no whole number from 0 to {}",
                quote(word),
                u32::MAX
            ))
        })
    }

    pub fn number(&self, what: &str, word: &str) -> Result<f64, NavError> {
        let number = word.parse().ok().filter(|number: &f64| number.is_finite());
        number.ok_or_else(|| {
            self.error(format!(
                "the {what} is {}, which is no finite number",
                quote(word)
            ))
        })
    }
}

fn quote(text: &str) -> String {
    let end = text
        .char_indices()
        .nth(40)
        .map_or(text.len(), |(end, _)| end);
    format!(
        "{:?}{}",
        &text[..end],
        if end < text.len() { "..." } else { "" }
    )
}
