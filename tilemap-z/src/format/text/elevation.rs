//! The elevation sidecar: one `x y z` line for each cell that is not at 0.

use alloc::string::String;
use alloc::vec::Vec;

use encoding_rs::UTF_8;
use glam::IVec2;

use super::lines::lines;
use super::table::{Columns, read_rows, write_line};
use crate::cell::TerrainZ;
use crate::format::error::{MapFileError, TextPart, excerpt};
use crate::map::TileMap;
use crate::store::{Cells, Patch};

const COLUMNS: Columns<3> = [
    &["x", "col", "column"],
    &["y", "row"],
    &["z", "height", "elevation"],
];

/// # The elevation sidecar
impl TileMap {
    /// Replaces all heights with those of a sidecar, given as text or bytes. Cells that it does not
    /// name go to 0. The map may have come from any format.
    ///
    /// Each line is `x y z`. Any line ending, UTF-8 or UTF-16, commas, semicolons, quotes, comments,
    /// a header in any column order, further columns that it names, and any exact spelling of a
    /// whole number are read.
    ///
    /// # Errors
    /// With the line's number and text, if a number is not whole or is out of range, a line has the
    /// wrong number of fields, or a cell is given two heights. The map is then as it was.
    pub fn read_elevation(&mut self, sidecar: impl AsRef<[u8]>) -> Result<(), MapFileError> {
        let mut cells = self.cells().clone();
        read_into(sidecar.as_ref(), &mut cells)?;
        self.replace_cells(cells);
        Ok(())
    }

    /// The sidecar of this map: ASCII, LF and single spaces, sorted by y and then x. It is empty
    /// for a flat map.
    #[must_use]
    pub fn write_elevation(&self) -> String {
        let mut text = String::new();
        for (cell, z) in self.raised_cells() {
            write_line(&mut text, format_args!("{} {} {z}", cell.x, cell.y));
        }
        text
    }
}

/// Field order is the sort order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Entry {
    y: u16,
    x: u16,
    line: usize,
    z: TerrainZ,
}

pub(super) fn read_into(sidecar: &[u8], cells: &mut Cells) -> Result<(), MapFileError> {
    let (text, layout) = (UTF_8.decode(sidecar).0, cells.layout());
    let mut entries = Vec::new();
    read_rows(TextPart::Elevation, &text, &COLUMNS, |row| {
        let (cell, z) = row.place(layout)?;
        entries.push(Entry {
            y: cell.y as u16,
            x: cell.x as u16,
            line: row.line.number,
            z,
        });
        Ok(())
    })?;
    // A file that is in order already, as written ones are, takes one pass.
    entries.sort_unstable();
    check_agreement(&entries, &text)?;

    cells.fill(IVec2::ZERO, layout.last_cell(), Patch::z(TerrainZ::ZERO));
    for entry in entries {
        cells.write(
            IVec2::new(entry.x.into(), entry.y.into()),
            Patch::z(entry.z),
        );
    }
    cells.share_pages();
    Ok(())
}

/// Refuses the first line that contradicts an earlier one.
fn check_agreement(sorted: &[Entry], text: &str) -> Result<(), MapFileError> {
    let clashes = sorted
        .array_windows()
        .filter(|[a, b]| (a.x, a.y) == (b.x, b.y) && a.z != b.z);
    let Some((line, first_line)) = clashes.map(|[a, b]| (b.line, a.line)).min() else {
        return Ok(());
    };
    let quote = |number: usize| {
        excerpt(
            lines(TextPart::Elevation, text)
                .nth(number - 1)
                .map_or("", |line| line.text),
        )
    };
    Err(MapFileError::TwoHeights {
        line,
        text: quote(line),
        first_line,
        first_text: quote(first_line),
    })
}
