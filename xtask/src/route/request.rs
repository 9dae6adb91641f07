//! The arguments of `route`.

use std::path::PathBuf;

use anyhow::Result;

use crate::input::{Place, heights, levels, tiles};
use crate::picture::overlay::Layer;
use crate::report::Style;

const PLACES: &str = "\
What --from and --to mean, and the points of the answer:
  Moving AI grid (.map)  The cell COLUMN,ROW, from 0,0 at the top left.
  DIMACS graph (.gr)     A node's ID in the file. With a .co file beside it, also X,Y in that
                         file's coordinates, for the nearest node.
  Height file            The sample COLUMN,ROW, from 0,0 at the start of the file. Points are
                         column, row and height in the file's units. The cost is in metres.
  Tile map               The cell COLUMN,ROW on its lowest floor, or COLUMN,ROW,Z for the floor
                         at that height. Doors count as open. A folder is read as a world of
                         Ultima Online, and walked by its rules unless --max-step is given.
  Level mesh             The point X,Y,Z in metres with Y up, after --scale and --up. Without
                         --from and --to, a trip of the .trips file beside the level is found for
                         that file's walker, and drawn to --png or target/NAME-route.png.

No route is an answer: the outcome is `unreachable` and the exit status 0.";

#[derive(clap::Args)]
#[command(after_help = PLACES)]
pub struct Options {
    /// A Moving AI grid, a DIMACS graph, a height file, a tile map or a level mesh
    pub map: PathBuf,
    /// Where the route starts
    #[arg(long, value_name = "X,Y", allow_hyphen_values = true, requires = "to",
        value_parser = |text: &str| Place::parse("--from", text))]
    pub from: Option<Place>,
    /// Where it ends
    #[arg(long, value_name = "X,Y", allow_hyphen_values = true, requires = "from",
        value_parser = |text: &str| Place::parse("--to", text))]
    pub to: Option<Place>,
    /// Grid: run every scenario of this Moving AI file, and fail if a length differs
    #[arg(long, value_name = "FILE", conflicts_with_all = ["from", "to"])]
    pub scen: Option<PathBuf>,
    /// Level: which trip of its .trips file to find, from 1 [default: the longest]
    #[arg(long, value_name = "N", conflicts_with_all = ["from", "to", "scen"])]
    pub trip: Option<usize>,
    /// Draw the map and the route to this file
    #[arg(long, value_name = "FILE")]
    pub png: Option<PathBuf>,
    /// Search with a route hierarchy, which is far faster and about 1% dearer. Not for a graph
    #[arg(long, conflicts_with = "scen")]
    pub hierarchy: bool,
    /// Also draw these: any of tiles, portals and field, with commas between
    #[arg(long, value_name = "LAYERS", value_delimiter = ',', requires_all = ["hierarchy", "png"])]
    pub show: Vec<Layer>,
    /// Height file: the metres in one unit of height [default: the file's, or else a relief of a twentieth of the map's side]
    #[arg(long, value_name = "METRES")]
    pub height_scale: Option<f32>,
    /// Tile map: walk by the rules of Ultima Online instead
    #[arg(long, conflicts_with = "max_step")]
    pub uo: bool,
    /// Tile map: the cells that the walker covers
    #[arg(long, value_name = "COLS,ROWS", default_value = "1,1", value_parser = crate::input::pair::<u32>)]
    pub footprint: [u32; 2],
    #[command(flatten)]
    pub heights: heights::Options,
    #[command(flatten)]
    pub tiles: tiles::Options,
    #[command(flatten)]
    pub level: levels::Options,
    #[command(flatten)]
    pub style: Style,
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
