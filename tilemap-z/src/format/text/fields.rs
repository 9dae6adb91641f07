//! Cutting a line into fields.

use super::lines::{is_space, trim};
use super::number::DecimalMark;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Separator {
    Semicolon,
    Comma,
    /// Only under a header with further columns, whose text may hold spaces.
    Tab,
    Space,
}

impl Separator {
    /// Semicolons if there are any outside quotes, else commas, else spaces.
    #[inline]
    pub fn of(content: &str) -> Self {
        let (mut quoted, mut separator) = (false, Self::Space);
        for byte in content.bytes() {
            match byte {
                b'"' => quoted = !quoted,
                b';' if !quoted => return Self::Semicolon,
                b',' if !quoted => separator = Self::Comma,
                _ => {}
            }
        }
        separator
    }

    pub fn decimal_mark(self) -> DecimalMark {
        match self {
            Self::Semicolon => DecimalMark::CommaOrPoint,
            _ => DecimalMark::Point,
        }
    }

    /// Whether the last field starts with a quote that has not been closed.
    pub fn leaves_field_open(self, content: &str) -> bool {
        self.fields(content)
            .last()
            .is_some_and(|field| field.starts_with('"'))
    }

    /// The fields, without their quotes and the space round them.
    #[inline]
    pub fn fields(self, content: &str) -> impl Iterator<Item = &str> {
        let (mut quoted, mut read) = (false, 0);
        let ends_field = move |letter: char| {
            let (before, after) = (&content.as_bytes()[..read], read + letter.len_utf8());
            read = after;
            quoted ^= letter == '"';
            !quoted
                && match self {
                    Self::Semicolon => letter == ';',
                    Self::Comma => letter == ',',
                    Self::Tab => letter == '\t',
                    // Latin-1's no-break space is read as a replacement character.
                    Self::Space if letter == char::REPLACEMENT_CHARACTER => {
                        before.last().is_some_and(u8::is_ascii_digit)
                            && content[after..].starts_with(|next| matches!(next, '0'..='9' | '-'))
                    }
                    Self::Space => is_space(letter),
                }
        };
        content
            .split(ends_field)
            .filter(move |field| self != Self::Space || !field.is_empty())
            .map(unquoted)
    }
}

#[inline]
fn unquoted(field: &str) -> &str {
    let field = trim(field);
    match field.as_bytes() {
        [b'"', .., b'"'] | [b'\'', .., b'\''] => trim(&field[1..field.len() - 1]),
        _ => field,
    }
}
