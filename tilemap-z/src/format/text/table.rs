//! Rows of fields under an optional header, from an editor, a script or a spreadsheet.

use alloc::format;
use alloc::string::String;
use core::ops::RangeInclusive;

use glam::IVec2;

use super::lines::{Line, is_space, lines, trim};
use super::number::{DecimalMark, starts_like_number, whole_number};
use crate::cell::TerrainZ;
use crate::format::error::{MapFileError, TextPart};
use crate::store::Layout;

/// The names that a header may give each column, the proper one first. The first three columns of
/// every table are x, y and z.
pub(super) type Columns<const N: usize> = [&'static [&'static str]; N];

/// A line of data, with its fields in the order of the columns.
pub(super) struct Row<'a, const N: usize> {
    pub line: Line<'a>,
    pub fields: [&'a str; N],
    columns: &'a Columns<N>,
    mark: DecimalMark,
}

impl<const N: usize> Row<'_, N> {
    #[inline]
    pub fn number(&self, column: usize, range: RangeInclusive<i64>) -> Result<i64, MapFileError> {
        whole_number(
            self.columns[column][0],
            self.fields[column],
            self.mark,
            range,
        )
        .map_err(|reason| self.line.error(reason))
    }

    /// The first three columns.
    #[inline]
    pub fn place(&self, layout: Layout) -> Result<(IVec2, TerrainZ), MapFileError> {
        let x = self.number(0, 0..=layout.last_cell().x.into())?;
        let y = self.number(1, 0..=layout.last_cell().y.into())?;
        let z = self.number(2, TerrainZ::MIN.get().into()..=TerrainZ::MAX.get().into())?;
        Ok((IVec2::new(x as i32, y as i32), TerrainZ::new(z as i32)?))
    }
}

/// Hands each row of data to `take`, and stops at the first error.
pub(super) fn read_rows<const N: usize>(
    part: TextPart,
    text: &str,
    columns: &Columns<N>,
    mut take: impl FnMut(Row<'_, N>) -> Result<(), MapFileError>,
) -> Result<(), MapFileError> {
    let names = || columns.map(|names| names[0]).join(" ");
    let stray = |title: Line<'_>| {
        title.error(format!(
            "expected numbers, or a header with just the columns `{}` here or below",
            names()
        ))
    };
    // Which field holds each column.
    let mut order: [usize; N] = core::array::from_fn(|column| column);
    // Words at the top are a title only if a header follows. Otherwise they may be a mistyped row.
    let (mut at_top, mut title) = (true, None);
    for line in lines(part, text) {
        let content = line.uncommented();
        if content
            .chars()
            .all(|letter| is_space(letter) || matches!(letter, ',' | ';' | '"'))
        {
            if is_spreadsheet_error(line.text) {
                return Err(line.error("a spreadsheet's error stands in place of a number"));
            }
            continue;
        }
        let split = Split::<N>::new(content);
        if !starts_like_number(split.fields[0]) {
            if let Some(named) = split.as_header(columns) {
                (order, at_top, title) = (named, false, None);
                continue;
            }
            if at_top && !(split.fields[0].is_empty() && split.has_number()) {
                if !is_separator_hint(content) {
                    title.get_or_insert(line);
                }
                continue;
            }
        }
        if let Some(title) = title {
            return Err(stray(title));
        }
        if split.count != N {
            return Err(line.error(format!(
                "expected {N} fields ({}) but found {}",
                names(),
                split.count
            )));
        }
        at_top = false;
        take(Row {
            line,
            fields: order.map(|field| split.fields[field]),
            columns,
            mark: split.mark,
        })?;
    }
    title.map_or(Ok(()), |title| Err(stray(title)))
}

/// A row whose first formula failed, which would otherwise pass for a comment.
fn is_spreadsheet_error(line: &str) -> bool {
    const ERRORS: [&str; 8] = [
        "#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!", "#ERROR!",
    ];
    let start = trim(line).trim_start_matches('"');
    ERRORS.iter().any(|error| start.starts_with(error))
}

/// Excel's `sep=;` line.
fn is_separator_hint(content: &str) -> bool {
    content
        .trim_matches('"')
        .strip_prefix("sep=")
        .is_some_and(|rest| rest.len() <= 1)
}

/// The first `N` fields of a line, and how many there are in all.
struct Split<'a, const N: usize> {
    fields: [&'a str; N],
    count: usize,
    mark: DecimalMark,
}

impl<'a, const N: usize> Split<'a, N> {
    /// Splits at semicolons if there are any outside quotes, else at commas, else at spaces.
    #[inline]
    fn new(content: &'a str) -> Self {
        let (mut quoted, mut separator) = (false, None);
        for byte in content.bytes() {
            match byte {
                b'"' => quoted = !quoted,
                b';' if !quoted => separator = Some(';'),
                b',' if !quoted => separator = separator.or(Some(',')),
                _ => {}
            }
        }
        let mark = if separator == Some(';') {
            DecimalMark::CommaOrPoint
        } else {
            DecimalMark::Point
        };
        let mut split = Self {
            fields: [""; N],
            count: 0,
            mark,
        };
        let mut quoted = false;
        let ends_field = |letter: char| {
            quoted ^= letter == '"';
            !quoted && separator.map_or_else(|| is_space(letter), |separator| letter == separator)
        };
        for field in content
            .split(ends_field)
            .filter(|field| separator.is_some() || !field.is_empty())
        {
            if let Some(slot) = split.fields.get_mut(split.count) {
                *slot = unquoted(field);
            }
            split.count += 1;
        }
        split
    }

    fn has_number(&self) -> bool {
        self.fields.into_iter().any(starts_like_number)
    }

    /// Which field holds each column, if the fields are the columns' names.
    fn as_header(&self, columns: &Columns<N>) -> Option<[usize; N]> {
        let mut order = [0; N];
        for (field, names) in order.iter_mut().zip(columns) {
            let is_name = |field: &&str| names.iter().any(|name| name.eq_ignore_ascii_case(field));
            *field = self.fields.iter().position(is_name)?;
        }
        (self.count == N).then_some(order)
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

/// Appends a formatted line.
pub(super) fn write_line(text: &mut String, line: core::fmt::Arguments<'_>) {
    core::fmt::write(text, line).expect("a String takes any text");
    text.push('\n');
}
