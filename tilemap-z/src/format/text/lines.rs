//! Numbered lines, whatever ends them.

use alloc::string::String;

use crate::format::error::{MapFileError, TextPart, excerpt};

#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    pub part: TextPart,
    /// From 1.
    pub number: usize,
    pub text: &'a str,
}

impl<'a> Line<'a> {
    pub fn error(self, reason: impl Into<String>) -> MapFileError {
        MapFileError::Line {
            part: self.part,
            line: self.number,
            text: excerpt(self.text),
            reason: reason.into(),
        }
    }

    /// This line of `text` and all up to the end of `last`, as one.
    pub fn through(self, last: Self, text: &'a str) -> Self {
        let start = |line: Self| line.text.as_ptr().addr() - text.as_ptr().addr();
        Self {
            text: &text[start(self)..start(last) + last.text.len()],
            ..self
        }
    }

    /// The text before any `#` or `//`, without the space round it.
    pub fn uncommented(self) -> &'a str {
        trim(self.before_comment())
    }

    pub fn before_comment(self) -> &'a str {
        let bytes = self.text.as_bytes();
        let starts_comment = |&at: &usize| {
            bytes[at] == b'#' || bytes[at] == b'/' && bytes.get(at + 1) == Some(&b'/')
        };
        &self.text[..(0..bytes.len()).find(starts_comment).unwrap_or(bytes.len())]
    }
}

/// Splits at LF, CRLF or a lone CR.
pub(super) fn lines(part: TextPart, text: &str) -> impl Iterator<Item = Line<'_>> {
    // DOS tools end a file with Ctrl-Z.
    let mut rest = text.trim_end_matches('\u{1A}');
    (1..).map_while(move |number| {
        if rest.is_empty() {
            return None;
        }
        let end = rest.bytes().position(|byte| byte == b'\n' || byte == b'\r');
        let (text, ending) = rest.split_at(end.unwrap_or(rest.len()));
        rest = ending
            .strip_prefix("\r\n")
            .or_else(|| ending.get(1..))
            .unwrap_or_default();
        Some(Line { part, number, text })
    })
}

/// Any kind of space, and the invisible marks that pasting and joining files leave behind.
#[inline]
pub(super) fn is_space(letter: char) -> bool {
    letter.is_whitespace() || matches!(letter, '\u{FEFF}' | '\u{200B}')
}

#[inline]
pub(super) fn trim(text: &str) -> &str {
    text.trim_matches(is_space)
}
