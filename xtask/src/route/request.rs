//! The arguments of `route`.

use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use underfoot::glam::{IVec2, UVec2};

use crate::input::{heights, tiles};
use crate::report::Style;

const PLACES: &str = "\
What --from and --to mean, and the points of the answer:
  Moving AI grid (.map)  The cell COLUMN,ROW, from 0,0 at the top left.
  DIMACS graph (.gr)     A node's ID in the file. With a .co file beside it, also X,Y in that
                         file's coordinates, for the nearest node.
  Height file            The sample COLUMN,ROW, from 0,0 at the start of the file. Points are
                         column, row and height in the file's units. The cost is in metres.
  Tile map               The cell COLUMN,ROW on its lowest floor, or COLUMN,ROW,Z for the floor
                         at that height. Doors count as open.

No route is an answer: the outcome is `unreachable` and the exit status 0.";

#[derive(clap::Args)]
#[command(after_help = PLACES)]
pub struct Options {
    /// A Moving AI grid, a DIMACS graph, a height file or a tile map
    pub map: PathBuf,
    /// Where the route starts
    #[arg(long, value_name = "X,Y", allow_hyphen_values = true, requires = "to", required_unless_present = "scen",
        value_parser = |text: &str| Place::parse("--from", text))]
    pub from: Option<Place>,
    /// Where it ends
    #[arg(long, value_name = "X,Y", allow_hyphen_values = true, requires = "from",
        value_parser = |text: &str| Place::parse("--to", text))]
    pub to: Option<Place>,
    /// Grid: run every scenario of this Moving AI file, and fail if a length differs
    #[arg(long, value_name = "FILE", conflicts_with_all = ["from", "to"])]
    pub scen: Option<PathBuf>,
    /// Draw the map and the route to this file
    #[arg(long, value_name = "FILE")]
    pub png: Option<PathBuf>,
    /// Height file: the steepest ground that is walked
    #[arg(long, value_name = "DEGREES", default_value_t = 45, value_parser = clap::value_parser!(u8).range(0..=90))]
    pub max_slope: u8,
    /// Height file: the metres in one unit of height [default: the file's, or else a relief of a twentieth of the map's side]
    #[arg(long, value_name = "METRES")]
    pub height_scale: Option<f32>,
    /// Tile map: the highest step up or down, in Z
    #[arg(long, value_name = "Z", default_value_t = 4)]
    pub max_step: u16,
    /// Tile map: walk by the rules of Ultima Online instead
    #[arg(long, conflicts_with = "max_step")]
    pub uo: bool,
    #[command(flatten)]
    pub heights: heights::Options,
    #[command(flatten)]
    pub tiles: tiles::Options,
    #[command(flatten)]
    pub style: Style,
}

/// One end of a route, as it was typed.
#[derive(Clone)]
pub struct Place {
    /// The option and its value, for messages.
    name: String,
    pub numbers: Vec<f64>,
}

impl Place {
    fn parse(option: &str, text: &str) -> Result<Self, &'static str> {
        let number = |word: &str| {
            word.trim()
                .parse()
                .ok()
                .filter(|number: &f64| number.is_finite())
        };
        Ok(Self {
            name: format!("{option} {text}"),
            numbers: text
                .split(',')
                .map(number)
                .collect::<Option<_>>()
                .ok_or("expected numbers with commas between them")?,
        })
    }

    /// Its first two numbers as a cell of a map of `size`. It may have at most `most` numbers.
    pub fn cell(&self, size: UVec2, most: usize) -> Result<IVec2> {
        let is_whole = self.numbers.iter().all(|number| number.fract() == 0.0);
        let cell = match self.numbers[..] {
            [x, y, ..] if is_whole && self.numbers.len() <= most => IVec2::new(x as i32, y as i32),
            _ => bail!("{self} is not COLUMN,ROW in whole numbers"),
        };
        ensure!(
            cell.as_uvec2().cmplt(size).all(),
            "{self} is outside the map, which runs from 0,0 to {},{}",
            size.x - 1,
            size.y - 1
        );
        Ok(cell)
    }
}

impl std::fmt::Display for Place {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.name)
    }
}

impl Options {
    /// Turns both ends into nodes, and names the map if one is none.
    pub fn locate<N>(
        &self,
        [from, to]: [&Place; 2],
        node: impl Fn(&Place) -> Result<N>,
    ) -> Result<[N; 2]> {
        let named =
            |place| node(place).map_err(|error| error.context(self.map.display().to_string()));
        Ok([named(from)?, named(to)?])
    }
}
