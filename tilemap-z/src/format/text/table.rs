//! Rows of fields under an optional header, from an editor, a script or a spreadsheet.

use alloc::format;
use alloc::string::String;
use core::ops::RangeInclusive;

use glam::IVec2;

use super::fields::Separator;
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
    let stray = |title: Line<'_>| {
        title.error(format!(
            "expected numbers, or a header with the columns `{}` here or below",
            names(columns)
        ))
    };
    let mut header = Header::plain();
    // Words at the top are a title only if a header follows. Otherwise they may be a mistyped row.
    let (mut at_top, mut title) = (true, None);
    let mut lines = lines(part, text);
    while let Some(mut line) = lines.next() {
        // A spreadsheet quotes a further column's text, and keeps its line breaks.
        if header
            .separator
            .is_some_and(|it| it.leaves_field_open(line.before_comment()))
            && has_odd_quotes(line.text)
        {
            let last = lines.find(|next| has_odd_quotes(next.text));
            line = line.through(
                last.ok_or_else(|| line.error("a quote is never closed"))?,
                text,
            );
        }
        let untrimmed = line.before_comment();
        let content = trim(untrimmed);
        if content
            .chars()
            .all(|letter| is_space(letter) || matches!(letter, ',' | ';' | '"'))
        {
            if is_spreadsheet_error(line.text) {
                return Err(line.error("a spreadsheet's error stands in place of a number"));
            }
            if header.order.iter().all(|&field| field > 0) && header.is_row(line.text) {
                return Err(line
                    .error("this could be a comment or a row; put `x` first, or remove the mark"));
            }
            continue;
        }
        // Not trimmed, since a tab at the start may end an empty field.
        let mut split = header.split(untrimmed);
        if !starts_like_number(split.first) {
            if let Some(named) = Header::read(untrimmed, columns) {
                (header, at_top, title) = (named, false, None);
                continue;
            }
            if at_top
                && !(split.first.is_empty() && split.fields.into_iter().any(starts_like_number))
            {
                if !is_separator_hint(content) {
                    title.get_or_insert(line);
                }
                continue;
            }
        }
        if let Some(title) = title {
            return Err(stray(title));
        }
        // A further column's text may hold what looks like the start of a comment.
        if !header.fits(&split) && header.count > N {
            split = header.split(line.text);
        }
        if !header.fits(&split) {
            let more = if header.count > N {
                " and the header's others"
            } else {
                ""
            };
            return Err(line.error(format!(
                "expected {} fields ({}{more}) but found {}",
                header.count,
                names(columns),
                split.count
            )));
        }
        at_top = false;
        take(Row {
            line,
            fields: split.fields,
            columns,
            mark: split.separator.decimal_mark(),
        })?;
    }
    title.map_or(Ok(()), |title| Err(stray(title)))
}

fn has_odd_quotes(text: &str) -> bool {
    text.matches('"').count() % 2 == 1
}

fn names<const N: usize>(columns: &Columns<N>) -> String {
    columns.map(|names| names[0]).join(" ")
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

/// Where the columns are among the fields of a row.
struct Header<const N: usize> {
    /// Which field holds each column.
    order: [usize; N],
    /// How many fields there are, with those of further columns, which are passed over.
    count: usize,
    /// Further columns hold any text, so the separator is then the header's and not each row's own.
    separator: Option<Separator>,
}

/// A line cut into fields.
struct Split<'a, const N: usize> {
    first: &'a str,
    /// In the order of the columns.
    fields: [&'a str; N],
    count: usize,
    separator: Separator,
}

impl<const N: usize> Header<N> {
    fn plain() -> Self {
        Self {
            order: core::array::from_fn(|column| column),
            count: N,
            separator: None,
        }
    }

    /// The header, if the fields name each column once. A column's proper name beats its others.
    fn read(content: &str, columns: &Columns<N>) -> Option<Self> {
        let header = Self::read_with(Separator::of(content), content, columns)?;
        let tabbed = (header.separator == Some(Separator::Space) && !content.contains("\t\t"))
            .then(|| Self::read_with(Separator::Tab, content, columns));
        tabbed.flatten().or(Some(header))
    }

    fn read_with(separator: Separator, content: &str, columns: &Columns<N>) -> Option<Self> {
        let mut order = [0; N];
        for (field, names) in order.iter_mut().zip(columns) {
            let places = |names: &'static [&str]| {
                let is_name =
                    move |field: &str| names.iter().any(|name| name.eq_ignore_ascii_case(field));
                (0..)
                    .zip(separator.fields(content))
                    .filter(move |(_, field)| is_name(field))
            };
            let has_proper_name = places(&names[..1]).next().is_some();
            let mut named = places(if has_proper_name { &names[..1] } else { names });
            *field = named.next().filter(|_| named.next().is_none())?.0;
        }
        let count = separator.fields(content).count();
        Some(Self {
            order,
            count,
            separator: (count > N).then_some(separator),
        })
    }

    #[inline]
    fn split<'a>(&self, content: &'a str) -> Split<'a, N> {
        let separator = self.separator.unwrap_or_else(|| Separator::of(content));
        let mut split = Split {
            first: "",
            fields: [""; N],
            count: 0,
            separator,
        };
        for field in separator.fields(content) {
            if split.count == 0 {
                split.first = field;
            }
            if let Some(column) = self.order.iter().position(|&at| at == split.count) {
                split.fields[column] = field;
            }
            split.count += 1;
        }
        split
    }

    /// Further columns at the end may be left off, but not between spaces, where a missing field
    /// cannot be told from a missing number.
    fn fits(&self, split: &Split<'_, N>) -> bool {
        split.count == self.count
            || split.count < self.count
                && split.separator != Separator::Space
                && self.order.iter().all(|&field| field < split.count)
    }

    fn is_row(&self, text: &str) -> bool {
        let split = self.split(text);
        self.fits(&split)
            && split.fields[..3]
                .iter()
                .all(|field| starts_like_number(field))
    }
}

/// Appends a formatted line.
pub(super) fn write_line(text: &mut String, line: core::fmt::Arguments<'_>) {
    core::fmt::write(text, line).expect("a String takes any text");
    text.push('\n');
}
