//! The `.gr` and `.co` files of the 9th DIMACS challenge, and their headerless cousins.

use alloc::string::ToString;
use alloc::vec::Vec;
use alloc::{format, vec};

use glam::Vec3;

use super::text::{Line, Text};
use crate::error::NavError;
use crate::graph::builder::MAX_NODES;
use crate::graph::edges::distance;
use crate::graph::ids::NodeId;
use crate::graph::nav_graph::NavGraph;
use crate::tiles::tile_regions::unite;

/// A graph read from DIMACS files, and how their ids map to its nodes.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Dimacs {
    /// The graph, with a one-way edge for each arc, in the file's order.
    pub graph: NavGraph,
    /// The file's id of node 0: 0 if any line has that id, and otherwise 1.
    pub first_id: u32,
    /// Each node's `[x, y]` as the `.co` file gives it, by [`NodeId::index`]. Empty without that file.
    pub coordinates: Vec<[f64; 2]>,
}

struct Arc {
    ends: [u32; 2],
    cost: f32,
}

/// The lines of a `.gr` file.
struct Arcs<'a> {
    arcs: Vec<Arc>,
    /// The count of nodes in the header, and its line.
    declared: Option<(u32, Line<'a>)>,
    /// The highest id, and its line.
    highest: Option<(u32, Line<'a>)>,
}

impl Dimacs {
    /// Reads a `.gr` file, as text or bytes, with or without its header. Every node is at the origin.
    ///
    /// # Errors
    /// Names the line of a bad field, an id beyond the header's count, or a count of arcs that differs
    /// from the header's.
    pub fn read(arcs: impl AsRef<[u8]>) -> Result<Self, NavError> {
        Self::of(&Text::new(".gr", arcs.as_ref()), None)
    }

    /// Reads a `.gr` file with its `.co` file, whose (x, y) becomes (x, 0, z).
    ///
    /// Coordinates are scaled to be as large as they can while no edge costs less than its length,
    /// and moved to the origin if an `f32` could not hold them. Nodes joined at no cost share a place.
    ///
    /// # Errors
    /// As [`Self::read`], and if a node has no coordinates or two.
    pub fn read_with_coordinates(
        arcs: impl AsRef<[u8]>,
        coordinates: impl AsRef<[u8]>,
    ) -> Result<Self, NavError> {
        Self::of(
            &Text::new(".gr", arcs.as_ref()),
            Some(&Text::new(".co", coordinates.as_ref())),
        )
    }

    /// The node that has this id in the files, if there is one.
    pub fn node(&self, id: u32) -> Option<NodeId> {
        id.checked_sub(self.first_id)
            .map(NodeId::new)
            .filter(|node| node.index() < self.graph.node_count())
    }

    fn of(text: &Text<'_>, coordinates: Option<&Text<'_>>) -> Result<Self, NavError> {
        let Arcs {
            mut arcs,
            declared,
            highest,
        } = read_arcs(text)?;
        let places = coordinates.map_or(Ok(Vec::new()), read_places)?;
        let ids = || {
            arcs.iter()
                .flat_map(|arc| arc.ends)
                .chain(places.iter().map(|place| place.0))
        };
        let first_id = u32::from(ids().all(|id| id > 0));
        let needed = ids().max().map_or(0, |id| u64::from(id - first_id) + 1);

        let Some((_, line)) = declared.or(highest) else {
            return Err(text.error_at_end("the file has no arcs".to_string()));
        };
        let count = declared.map_or(needed, |(count, _)| count.into());
        if let Some((id, line)) = highest.filter(|&(id, _)| u64::from(id - first_id) >= count) {
            return Err(line.error(format!(
                "node {id} is beyond the header's {count} nodes, which count from {first_id}"
            )));
        }
        // A node takes memory even if no line names it, so a few bytes must not claim millions.
        let limit = (text.len() + 65_536).min(MAX_NODES) as u64;
        if !(1..=limit).contains(&count) {
            return Err(line.error(format!(
                "that makes {count} nodes, but a file of this size may have 1 to {limit}"
            )));
        }

        arcs.iter_mut()
            .for_each(|arc| arc.ends = arc.ends.map(|id| id - first_id));
        let coordinates = coordinates
            .map(|text| place_all(text, &places, first_id, count as usize))
            .transpose()?;
        let positions = match &coordinates {
            Some(places) => fit(places.clone(), &arcs),
            None => vec![Vec3::ZERO; count as usize],
        };
        let mut builder = NavGraph::builder();
        for position in positions {
            builder.node(position);
        }
        for Arc {
            ends: [from, to],
            cost,
        } in arcs
        {
            builder.edge(from.into(), to.into()).one_way().cost(cost);
        }
        Ok(Self {
            graph: builder.build()?,
            first_id,
            coordinates: coordinates.unwrap_or_default(),
        })
    }
}

/// The lines that are no comment, each with its first letter in lower case.
fn records<'a>(text: &'a Text<'_>) -> impl Iterator<Item = (u8, Line<'a>)> {
    let kind = |line: &Line<'_>| line.text.as_bytes()[0].to_ascii_lowercase();
    text.lines()
        .map(move |line| (kind(&line), line))
        .filter(|(kind, _)| !b"c#%".contains(kind))
}

fn read_arcs<'a>(text: &'a Text<'_>) -> Result<Arcs<'a>, NavError> {
    const EXPECTED: &str = "`a FROM TO COST`, `p sp NODES ARCS` or a `c` comment";
    let mut read = Arcs {
        arcs: Vec::new(),
        declared: None,
        highest: None,
    };
    let mut declared_arcs = None;
    for (kind, line) in records(text) {
        match (kind, line.words(EXPECTED)?) {
            (b'p', [_, _, nodes, arcs]) if read.declared.is_none() => {
                read.declared = Some((line.whole("node count", nodes)?, line));
                declared_arcs = Some(line.whole("arc count", arcs)? as usize);
            }
            (b'a', ["a" | "A", from, to, cost]) => {
                let (ends, cost) = (
                    [line.whole("start", from)?, line.whole("end", to)?],
                    line.number("cost", cost)?,
                );
                if !(0.0..=1e11).contains(&(cost as f32)) {
                    return Err(line.error(format!("the cost is {cost}, but must be 0 to 1e11")));
                }
                let id = ends[0].max(ends[1]);
                read.highest = read
                    .highest
                    .filter(|highest| highest.0 >= id)
                    .or(Some((id, line)));
                read.arcs.push(Arc {
                    ends,
                    cost: cost as f32,
                });
            }
            _ => return Err(line.unexpected(EXPECTED)),
        }
    }
    match declared_arcs.filter(|&count| count != read.arcs.len()) {
        Some(count) => Err(text.error_at_end(format!(
            "the file has {} arcs, but its header says {count}",
            read.arcs.len()
        ))),
        None => Ok(read),
    }
}

type Place<'a> = (u32, [f64; 2], Line<'a>);

fn read_places<'a>(text: &'a Text<'_>) -> Result<Vec<Place<'a>>, NavError> {
    const EXPECTED: &str = "`v ID X Y`, a `p` header or a `c` comment";
    let place = |(_, line): (u8, Line<'a>)| {
        let ["v" | "V", id, x, y] = line.words(EXPECTED)? else {
            return Err(line.unexpected(EXPECTED));
        };
        let at = [line.number("x", x)?, line.number("y", y)?];
        if at.iter().any(|value| value.abs() > 1e15) {
            return Err(line.unexpected("coordinates within 1e15"));
        }
        Ok((line.whole("id", id)?, at, line))
    };
    records(text)
        .filter(|(kind, _)| *kind != b'p')
        .map(place)
        .collect()
}

fn place_all(
    text: &Text<'_>,
    places: &[Place<'_>],
    first_id: u32,
    count: usize,
) -> Result<Vec<[f64; 2]>, NavError> {
    let mut all = vec![None; count];
    for &(id, at, line) in places {
        let slot = all
            .get_mut((id - first_id) as usize)
            .ok_or_else(|| line.error(format!("node {id} is beyond the graph's {count} nodes")))?;
        if slot.replace(at).is_some_and(|earlier| earlier != at) {
            return Err(line.error(format!("node {id} already has other coordinates")));
        }
    }
    (first_id..)
        .zip(all)
        .map(|(id, at)| {
            at.ok_or_else(|| text.error_at_end(format!("node {id} has no coordinates")))
        })
        .collect()
}

/// Turns coordinates into positions at which no arc is cheaper than its length.
fn fit(mut places: Vec<[f64; 2]>, arcs: &[Arc]) -> Vec<Vec3> {
    // One free arc of any length would scale the whole map to a point.
    let mut leaders: Vec<u32> = (0..places.len() as u32).collect();
    for arc in arcs.iter().filter(|arc| arc.cost == 0.0) {
        unite(&mut leaders, arc.ends);
    }
    // No leader comes after its node, so it already has its final place.
    for (node, leader) in leaders.into_iter().enumerate() {
        places[node] = places[leader as usize];
    }

    let least = |values: &mut dyn Iterator<Item = f64>, start: f64| {
        values.fold(
            start,
            |least, value| if value < least { value } else { least },
        )
    };
    let ratio = |arc: &Arc| {
        let [a, b] = arc.ends.map(|node| places[node as usize]);
        f64::from(arc.cost) / libm::hypot(a[0] - b[0], a[1] - b[1])
    };
    let scale = least(&mut arcs.iter().map(ratio), f64::INFINITY);
    let mut scale = if scale.is_finite() { scale } else { 1.0 };
    let low = [0, 1].map(|axis| least(&mut places.iter().map(|place| place[axis]), f64::INFINITY));
    let is_far = places
        .iter()
        .flatten()
        .any(|value| value.abs() * scale > 1e6);
    let shift = if is_far { low } else { [0.0; 2] };
    // Rounding to `f32` may lengthen an arc again, so the scale is lowered ever faster until none is.
    let mut margin = 1e-6;
    loop {
        let position = |place: &[f64; 2]| {
            Vec3::new(
                ((place[0] - shift[0]) * scale) as f32,
                0.0,
                ((place[1] - shift[1]) * scale) as f32,
            )
        };
        let positions: Vec<Vec3> = places.iter().map(position).collect();
        let fits = |arc: &Arc| {
            distance(
                positions[arc.ends[0] as usize],
                positions[arc.ends[1] as usize],
            ) <= f64::from(arc.cost)
        };
        if arcs.iter().all(fits)
            && positions
                .iter()
                .all(|position| position.abs().max_element() <= 1e10)
        {
            return positions;
        }
        scale /= 1.0 + margin;
        margin *= 4.0;
    }
}
