//! The `.map` and `.scen` files of the Moving AI Lab's benchmarks (Sturtevant, 2012).

use alloc::format;
use alloc::string::ToString;
use alloc::vec::Vec;

use glam::{IVec2, UVec2, Vec3};

use super::text::{Line, Text};
use crate::error::NavError;
use crate::grid::nav_grid::NavGrid;
use crate::tiles::layout::Layout;

/// One row of a Moving AI `.scen` file: a query and its right answer.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Scenario {
    /// The columns and rows of the map that it is for.
    pub map_size: UVec2,
    /// Where the route starts.
    pub start: IVec2,
    /// Where it ends.
    pub goal: IVec2,
    /// The least cost, to the file's precision, or `None` if there is no route.
    pub cost: Option<f64>,
}

impl NavGrid {
    /// Reads a Moving AI `.map` file, as text or bytes. `.`, `G` and `S` are open, and `@`, `O`, `T`
    /// and `W` are blocked.
    ///
    /// # Errors
    /// Names the line of a bad header, a row of the wrong length, an unknown letter, or a missing or
    /// surplus row.
    pub fn from_moving_ai(file: impl AsRef<[u8]>) -> Result<Self, NavError> {
        let text = Text::new(".map", file.as_ref());
        let mut lines = text.lines();
        let size = header(&text, &mut lines)?;

        let mut rows: Vec<&[u8]> = Vec::new();
        for line in lines {
            if rows.len() == size.y as usize {
                return Err(
                    line.error(format!("there are more rows than the height of {}", size.y))
                );
            }
            let known = |letter: char| ".GS@OTW".contains(letter.to_ascii_uppercase());
            if let Some((column, letter)) = (1..)
                .zip(line.text.chars())
                .find(|&(_, letter)| !known(letter))
            {
                return Err(line.error(format!(
                    "column {column} holds {letter:?}, which is none of . G S @ O T W"
                )));
            }
            if line.text.len() != size.x as usize {
                return Err(line.error(format!(
                    "the row has {} cells, but the width is {}",
                    line.text.len(),
                    size.x
                )));
            }
            rows.push(line.text.as_bytes());
        }
        if rows.len() < size.y as usize {
            return Err(text.error_at_end(format!(
                "the file ends after {} of its {} rows",
                rows.len(),
                size.y
            )));
        }
        Self::from_fn(size, |x, y| {
            b".GSgs".contains(&rows[y as usize][x as usize])
        })
    }
}

impl Scenario {
    /// Reads the rows of a Moving AI `.scen` file, as text or bytes.
    ///
    /// # Errors
    /// Names the line of a row that lacks a field, has a bad number, or lies outside its own map.
    pub fn from_moving_ai(file: impl AsRef<[u8]>) -> Result<Vec<Self>, NavError> {
        let text = Text::new(".scen", file.as_ref());
        let is_version = |line: &Line<'_>| {
            line.text
                .get(..7)
                .is_some_and(|word| word.eq_ignore_ascii_case("version"))
        };
        text.lines()
            .filter(|line| !is_version(line) && !line.text.starts_with('#'))
            .map(scenario)
            .collect()
    }
}

/// Reads up to the line `map`, and returns the size.
fn header<'a>(
    text: &Text<'_>,
    lines: &mut impl Iterator<Item = Line<'a>>,
) -> Result<UVec2, NavError> {
    const EXPECTED: &str = "`type octile`, `height N`, `width N` or `map`";
    let (mut width, mut height) = (None, None);
    for line in lines.filter(|line| !line.text.starts_with('#')) {
        if line.text.eq_ignore_ascii_case("map") {
            let missing = |what| line.error(format!("the header gives no {what}"));
            let size = UVec2::new(
                width.ok_or_else(|| missing("width"))?,
                height.ok_or_else(|| missing("height"))?,
            );
            return Layout::new(size, Vec3::ZERO, 1.0)
                .map(|_| size)
                .map_err(|error| line.error(error.to_string()));
        }
        let [name, value] = line.words(EXPECTED)?;
        match name.to_ascii_lowercase().as_str() {
            "type" => {}
            "width" => width = Some(line.whole("width", value)?),
            "height" => height = Some(line.whole("height", value)?),
            _ => return Err(line.unexpected(EXPECTED)),
        }
    }
    Err(text.error_at_end("the file ends before the line `map`".to_string()))
}

fn scenario(line: Line<'_>) -> Result<Scenario, NavError> {
    // Counted from the end, since the map's path may have spaces in it.
    let words: Vec<&str> = line.text.split_whitespace().collect();
    let [
        _,
        _,
        ..,
        width,
        height,
        start_x,
        start_y,
        goal_x,
        goal_y,
        length,
    ] = words[..]
    else {
        return Err(line.unexpected(
            "9 fields: bucket, map, width, height, start x and y, goal x and y, length",
        ));
    };
    let map_size = UVec2::new(line.whole("width", width)?, line.whole("height", height)?);
    let cell = |what: &str, x, y| {
        let cell = UVec2::new(line.whole(what, x)?, line.whole(what, y)?);
        let inside = IVec2::try_from(cell)
            .ok()
            .filter(|_| cell.cmplt(map_size).all());
        inside.ok_or_else(|| {
            line.error(format!(
                "the {what} {cell} is outside the map of {} x {} cells",
                map_size.x, map_size.y
            ))
        })
    };
    let (start, goal) = (
        cell("start", start_x, start_y)?,
        cell("goal", goal_x, goal_y)?,
    );
    let cost = line.number("length", &length.replace(',', "."))?;
    if cost < 0.0 {
        return Err(line.error(format!("the length is {cost}, which is negative")));
    }
    Ok(Scenario {
        map_size,
        start,
        goal,
        cost: (cost > 0.0 || start == goal).then_some(cost),
    })
}
