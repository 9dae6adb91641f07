//! The ground part: a size, a legend, and a grid with a symbol for each cell.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use encoding_rs::UTF_8;
use glam::{IVec2, UVec2};
use hashbrown::HashTable;
use xxhash_rust::xxh3::xxh3_64;

use super::lines::{Line, is_space, lines, trim};
use super::number::{DecimalMark, whole_number};
use super::table::write_line;
use crate::cell::{Land, LandFlags};
use crate::format::error::{MapFileError, TextPart, excerpt};
use crate::store::{Cells, Layout, Patch};

const VERSION: i64 = 1;
const LETTERS: &[u8] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";
/// The symbol of the first tile with each of these flags, where one letter is enough.
const SUGGESTIVE: [(LandFlags, &str); 4] = [
    (LandFlags::WALKABLE, "."),
    (LandFlags::NONE, "#"),
    (LandFlags::WET, "~"),
    (LandFlags::VOID, "_"),
];

/// What comes before the grid.
#[derive(Default)]
struct Header<'a> {
    layout: Option<Layout>,
    /// Only ever looked up, so its order plays no part.
    legend: HashTable<(&'a str, Land)>,
    /// How many characters every symbol has.
    symbol_width: usize,
}

pub(super) fn read(bytes: &[u8]) -> Result<Cells, MapFileError> {
    let text = UTF_8.decode(bytes).0;
    let mut lines = lines(TextPart::Ground, &text).filter(|line| !trim(line.text).is_empty());
    let mut header = Header::default();
    let mut last = Line {
        part: TextPart::Ground,
        number: 1,
        text: "",
    };
    while !last.uncommented().eq_ignore_ascii_case("grid") {
        header.take(last).map_err(|reason| last.error(reason))?;
        last = lines
            .next()
            .ok_or_else(|| last.error("the file ends without a `grid` line"))?;
    }
    let layout = header
        .layout
        .ok_or_else(|| last.error("a `size` line must come before the grid"))?;
    let size = layout.size();
    // Checked here so that a short file cannot ask for a large map's tables.
    if layout.chunk_count() > text.len() {
        return Err(last.error(format!(
            "the file is too short for {} x {} cells",
            size.x, size.y
        )));
    }

    let mut cells = Cells::filled(layout, Land::default());
    let mut rows = lines.filter(|line| !header.is_comment(*line));
    for y in 0..size.y as i32 {
        last = rows
            .next()
            .ok_or_else(|| last.error(format!("the grid ends after {y} of {} rows", size.y)))?;
        header
            .read_row(last.text, y, &mut cells)
            .map_err(|reason| last.error(reason))?;
    }
    if let Some(extra) = rows.next() {
        return Err(extra.error(format!("the grid has more than {} rows", size.y)));
    }
    cells.share_pages();
    Ok(cells)
}

impl<'a> Header<'a> {
    fn take(&mut self, line: Line<'a>) -> Result<(), String> {
        let number = |name, text, range| whole_number(name, text, DecimalMark::Point, range);
        let mut rest = line.text;
        let keyword = next_word(&mut rest).to_ascii_lowercase();
        // A symbol may be `#`, so a comment can start only after it.
        let symbol = if keyword == "tile" {
            next_word(&mut rest)
        } else {
            ""
        };
        let values: Vec<&str> = Line { text: rest, ..line }
            .uncommented()
            .split(is_space)
            .filter(|word| !word.is_empty())
            .collect();
        match (keyword.as_str(), values.as_slice()) {
            _ if line.uncommented().is_empty() => {}
            ("version", &[version]) => drop(number("version", version, VERSION..=VERSION)?),
            ("size", _) if self.layout.is_some() => return Err("the size is given twice".into()),
            ("size", &[columns, rows]) => {
                let side = |name, text| {
                    number(name, text, 1..=Layout::MAX_SIDE.into()).map(|side| side as u32)
                };
                self.layout =
                    Layout::new(UVec2::new(side("width", columns)?, side("height", rows)?)).ok();
            }
            ("tile", &[id, flags]) => {
                let id = number("land id", id, 0..=Land::MAX_ID.into())? as u32;
                self.add_tile(symbol, Land::from_stored(id, LandFlags::parse(flags)?))?;
            }
            _ => {
                return Err(
                    "expected `version 1`, `size COLUMNS ROWS`, `tile SYMBOL ID FLAGS` or `grid`"
                        .into(),
                );
            }
        }
        Ok(())
    }

    fn add_tile(&mut self, symbol: &'a str, land: Land) -> Result<(), String> {
        let width = symbol.chars().count();
        if !self.legend.is_empty() && width != self.symbol_width {
            return Err(format!(
                "every symbol must be as long as the first, which is {}",
                self.symbol_width
            ));
        }
        self.symbol_width = width;
        match self.tile(symbol) {
            Some(earlier) if earlier != land && symbol.contains(char::REPLACEMENT_CHARACTER) => {
                return Err("symbols beyond ASCII need the file to be saved as UTF-8".into());
            }
            Some(earlier) if earlier != land => {
                return Err("the symbol already stands for another tile".into());
            }
            Some(_) => {}
            None => drop(
                self.legend
                    .insert_unique(hash(symbol), (symbol, land), |(symbol, _)| hash(symbol)),
            ),
        }
        Ok(())
    }

    fn tile(&self, symbol: &str) -> Option<Land> {
        self.legend
            .find(hash(symbol), |(known, _)| *known == symbol)
            .map(|&(_, land)| land)
    }

    /// In the grid, `#` and `//` start a comment line only if the line cannot be a row.
    fn is_comment(&self, line: Line<'_>) -> bool {
        line.uncommented().is_empty()
            && self
                .symbols(line.text)
                .next()
                .is_some_and(|first| self.tile(first).is_none())
    }

    /// Cuts a row into symbols, with or without spaces between them.
    fn symbols<'t>(&self, mut row: &'t str) -> impl Iterator<Item = &'t str> {
        let width = self.symbol_width.max(1);
        core::iter::from_fn(move || {
            row = row.trim_start_matches(is_space);
            let end = row
                .char_indices()
                .nth(width)
                .map_or(row.len(), |(end, _)| end);
            let symbol;
            (symbol, row) = row.split_at(end);
            (!symbol.is_empty()).then_some(symbol)
        })
    }

    fn read_row(&self, row: &str, y: i32, cells: &mut Cells) -> Result<(), String> {
        let (columns, mut found) = (cells.layout().size().x as usize, 0);
        let mut last = ("", Land::default());
        for symbol in self.symbols(row) {
            if symbol != last.0 {
                let land = self.tile(symbol);
                last = (
                    symbol,
                    land.ok_or_else(|| {
                        format!("`{}` at x = {found} is not in the legend", excerpt(symbol))
                    })?,
                );
            }
            if found < columns {
                cells.write(IVec2::new(found as i32, y), Patch::land(last.1));
            }
            found += 1;
        }
        if found == columns {
            Ok(())
        } else {
            Err(format!("expected {columns} cells but found {found}"))
        }
    }
}

fn hash(symbol: &str) -> u64 {
    xxh3_64(symbol.as_bytes())
}

fn next_word<'a>(text: &mut &'a str) -> &'a str {
    let start = text.trim_start_matches(is_space);
    let word;
    (word, *text) = start.split_at(start.find(is_space).unwrap_or(start.len()));
    word
}

pub(super) fn write(cells: &Cells) -> String {
    let size = cells.layout().size().as_ivec2();
    let row = |y: i32| (0..size.x).map(move |x| cells.land(IVec2::new(x, y)));
    let mut previous = None;
    let mut tiles = BTreeSet::new();
    tiles.extend(
        (0..size.y)
            .flat_map(row)
            .filter(|&land| previous.replace(land) != Some(land)),
    );
    let legend = choose_symbols(&tiles);

    let mut text = format!("version {VERSION}\nsize {} {}\n", size.x, size.y);
    for (land, symbol) in &legend {
        write_line(
            &mut text,
            format_args!("tile {symbol} {} {}", land.id(), land.flags()),
        );
    }
    text.push_str("grid\n");
    for y in 0..size.y {
        text.extend(row(y).map(|land| legend[&land].as_str()));
        text.push('\n');
    }
    text
}

/// The shortest symbols that tell the tiles apart.
fn choose_symbols(tiles: &BTreeSet<Land>) -> BTreeMap<Land, String> {
    let width = (tiles.len() - 1).max(1).ilog(LETTERS.len()) + 1;
    let mut unused = if width == 1 {
        SUGGESTIVE.to_vec()
    } else {
        Vec::new()
    };
    let mut serials = 0..;
    let mut symbol = |land: Land| match unused.iter().position(|(flags, _)| *flags == land.flags())
    {
        Some(place) => unused.remove(place).1.into(),
        None => {
            let serial: usize = serials.next().unwrap_or_default();
            let letter =
                |place| char::from(LETTERS[serial / LETTERS.len().pow(place) % LETTERS.len()]);
            (0..width).rev().map(letter).collect()
        }
    };
    tiles.iter().map(|&land| (land, symbol(land))).collect()
}
