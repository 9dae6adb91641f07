//! The baked floors, in square chunks that clones share.

use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;
use core::cmp::Ordering;

use glam::{IVec2, Vec2};

use crate::Tags;
use crate::store::mix::{bits, mix_all};
use crate::tiles::direction::{OFFSETS, turn};
use crate::tiles::layout::Layout;
use crate::tiles::regions::{Labelled, UNLABELLED};
use crate::tiles::stamps::{FAN_OUT, Stamps};

const SIDE: usize = 16;
/// In place of a layer: no floor.
pub(super) const NONE: u8 = u8::MAX;

/// A floor of a [`FloorGrid`](crate::FloorGrid): a cell, and a place in that cell's column.
///
/// It names the same floor after a re-bake, unless that column gained or lost a floor.
/// Nodes are ordered by row, then column, then layer, so they can key a `BTreeMap`.
///
/// ```
/// # use underfoot_nav::{Floor, FloorGrid, FloorSource};
/// # struct Storeys;
/// # impl FloorSource for Storeys {
/// #     fn floors(&self, _: f32, _: f32, visit: impl FnMut(Floor)) {
/// #         [4.0, 0.0].map(Floor::new).into_iter().for_each(visit);
/// #     }
/// # }
/// let grid = FloorGrid::builder([0.0, 0.0], [4.0, 4.0]).bake(&Storeys)?;
/// let [first, second] = [[5, 2], [2, 5]].map(|cell| grid.nodes_at(cell));
/// assert!(first.max().unwrap() < second.min().unwrap());
/// # Ok::<(), underfoot_nav::NavError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FloorNode {
    pub(super) cell: IVec2,
    pub(super) layer: u8,
}

impl Ord for FloorNode {
    fn cmp(&self, other: &Self) -> Ordering {
        let key = |node: &Self| (node.cell.y, node.cell.x, node.layer);
        key(self).cmp(&key(other))
    }
}

impl PartialOrd for FloorNode {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl FloorNode {
    /// Its `[column, row]`.
    #[inline]
    pub fn cell(self) -> IVec2 {
        self.cell
    }

    /// How many floors that the walker could stand on lie below it in its column.
    #[inline]
    pub fn layer(self) -> u32 {
        self.layer.into()
    }
}

/// A floor on which the walker could stand if it had no width.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Standing {
    pub y: f32,
    /// The rise per metre along X and Z.
    pub slope: Vec2,
    /// The free height above it, capped at the most that can matter.
    pub headroom: f32,
    pub cost: f32,
    pub tags: Tags,
}

/// Where a walker with no width gets to, in each direction.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Reach {
    /// The layer in the next cell, or `NONE`.
    pub layers: [u8; 8],
    /// If it is stopped within its radius, after how many 32nds of the way; otherwise `NONE`.
    pub walls: [u8; 8],
}

/// The steps that a search takes, in each direction.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Exits {
    /// In the layout's unit.
    pub costs: [u32; 8],
    pub layers: [u8; 8],
    /// How many cells away it ends: 0 for no step, and more than 1 only for a drop.
    pub spans: [u8; 8],
    /// The directions that have a step, as bits.
    pub any: u8,
    /// Those of them that can be walked back.
    pub two_way: u8,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Spot {
    pub exits: Exits,
    /// Whether the walker's radius fits. Only then is it a node.
    pub clear: bool,
    pub standing: Standing,
    pub reach: Reach,
}

impl Reach {
    pub const NOWHERE: Self = Self {
        layers: [NONE; 8],
        walls: [NONE; 8],
    };
}

impl Exits {
    pub const NONE: Self = Self {
        costs: [0; 8],
        layers: [0; 8],
        spans: [0; 8],
        any: 0,
        two_way: 0,
    };

    #[inline]
    pub fn target(&self, from: IVec2, direction: usize) -> Option<FloorNode> {
        let span = i32::from(self.spans[direction]);
        (span > 0).then(|| FloorNode {
            cell: from + OFFSETS[direction] * span,
            layer: self.layers[direction],
        })
    }

    fn drops(&self) -> usize {
        (self.any & !self.two_way).count_ones() as usize
    }
}

#[derive(Clone)]
struct Chunk {
    /// Where each column's floors start in `spots`, lowest first.
    first: [u16; SIDE * SIDE + 1],
    spots: Vec<Spot>,
    labels: Vec<u32>,
}

#[derive(Clone)]
pub(super) struct Store {
    pub layout: Layout,
    /// The most cells that one step spans.
    pub max_span: i32,
    pub stamps: Stamps,
    /// How many floors are not the lowest of their column.
    pub upper_floors: usize,
    /// How many steps are one-way.
    pub drops: usize,
    chunks: Vec<Arc<Chunk>>,
    chunks_per_row: usize,
}

impl Store {
    pub fn new(layout: Layout, max_span: i32, shape: u64) -> Self {
        let [chunks_per_row, rows] = layout
            .size
            .to_array()
            .map(|side| (side as usize).div_ceil(SIDE));
        let empty = Arc::new(Chunk {
            first: [0; SIDE * SIDE + 1],
            spots: Vec::new(),
            labels: Vec::new(),
        });
        let stamps = Stamps::new(shape, layout.cell_count() as usize);
        Self {
            layout,
            max_span,
            stamps,
            upper_floors: 0,
            drops: 0,
            chunks: vec![empty; chunks_per_row * rows],
            chunks_per_row,
        }
    }

    /// The most floors in a column, so that every key fits 32 bits.
    pub fn max_layers(&self) -> usize {
        (u32::MAX / self.layout.cell_count()).min(NONE.into()) as usize
    }

    /// The lowest floors come first, so their keys are dense.
    #[inline(always)]
    pub fn key(&self, node: FloorNode) -> u32 {
        u32::from(node.layer) * self.layout.cell_count() + self.layout.key(node.cell)
    }

    #[inline(always)]
    pub fn node(&self, key: u32) -> FloorNode {
        let cells = self.layout.cell_count();
        let (layer, key) = if key < cells {
            (0, key)
        } else {
            (key / cells, key % cells)
        };
        FloorNode {
            cell: self.layout.cell(key),
            layer: layer as u8,
        }
    }

    /// Empty off the grid.
    #[inline(always)]
    pub fn column(&self, cell: IVec2) -> &[Spot] {
        if !self.layout.contains(cell) {
            return &[];
        }
        let (chunk, column) = self.place(cell);
        let chunk = &*self.chunks[chunk];
        &chunk.spots[chunk.first[column].into()..chunk.first[column + 1].into()]
    }

    #[inline(always)]
    pub fn spot(&self, node: FloorNode) -> Option<&Spot> {
        self.column(node.cell).get(usize::from(node.layer))
    }

    /// The spot of a node that is open.
    #[inline(always)]
    pub fn open(&self, node: FloorNode) -> Option<&Spot> {
        self.spot(node).filter(|spot| spot.clear)
    }

    pub fn floors(&self, cell: IVec2) -> impl Iterator<Item = (FloorNode, &Spot)> {
        self.column(cell)
            .iter()
            .zip(0..NONE)
            .map(move |(spot, layer)| (FloorNode { cell, layer }, spot))
    }

    /// The floor that a walker with no width reaches in a direction.
    #[inline]
    pub fn reached(
        &self,
        (node, spot): (FloorNode, &Spot),
        direction: usize,
    ) -> Option<(FloorNode, &Spot)> {
        let next = FloorNode {
            cell: node.cell + OFFSETS[direction],
            layer: spot.reach.layers[direction],
        };
        Some((next, self.spot(next)?))
    }

    /// The same, if it can also get back.
    #[inline]
    pub fn adjoining(
        &self,
        from: (FloorNode, &Spot),
        direction: usize,
    ) -> Option<(FloorNode, &Spot)> {
        self.reached(from, direction)
            .filter(|(_, next)| next.reach.layers[turn(direction, 4)] == from.0.layer)
    }

    /// Visits each one-way step into `node` with where it comes from and its cost.
    pub fn drops_into(&self, node: FloorNode, mut visit: impl FnMut(FloorNode, u32)) {
        for direction in [0, 2, 4, 6].into_iter().filter(|_| self.drops > 0) {
            for span in 1..=self.max_span {
                for (from, spot) in self.floors(node.cell - OFFSETS[direction] * span) {
                    let exits = &spot.exits;
                    if (exits.any & !exits.two_way) >> direction & 1 == 1
                        && exits.target(from.cell, direction) == Some(node)
                    {
                        visit(from, exits.costs[direction]);
                    }
                }
            }
        }
    }

    /// Changes a floor that exists, and returns whether it is any different.
    #[inline]
    pub fn update(&mut self, node: FloorNode, change: impl FnOnce(&mut Spot)) -> bool {
        let (chunk, index) = self.index(node);
        let old = self.chunks[chunk].spots[index];
        let mut new = old;
        change(&mut new);
        if new == old {
            return false;
        }
        Arc::make_mut(&mut self.chunks[chunk]).spots[index] = new;
        self.book(node, Some(&old), Some(&new));
        true
    }

    /// Gives a column other floors, which have no steps and no region yet.
    pub fn replace_column(&mut self, cell: IVec2, standings: &[Standing]) {
        let old_count = self.column(cell).len();
        for layer in 0..old_count {
            let old = self.column(cell)[layer];
            self.book(
                FloorNode {
                    cell,
                    layer: layer as u8,
                },
                Some(&old),
                None,
            );
        }
        self.upper_floors =
            self.upper_floors + standings.len().saturating_sub(1) - old_count.saturating_sub(1);
        let spots = standings.iter().map(|&standing| Spot {
            exits: Exits::NONE,
            clear: false,
            standing,
            reach: Reach::NOWHERE,
        });

        let (chunk, column) = self.place(cell);
        let chunk = Arc::make_mut(&mut self.chunks[chunk]);
        let range = usize::from(chunk.first[column])..chunk.first[column + 1].into();
        chunk
            .labels
            .splice(range.clone(), standings.iter().map(|_| UNLABELLED));
        chunk.spots.splice(range, spots);
        let growth = (standings.len() as u16).wrapping_sub(old_count as u16);
        chunk.first[column + 1..]
            .iter_mut()
            .for_each(|first| *first = first.wrapping_add(growth));
    }

    pub fn shrink(&mut self) {
        for chunk in self.chunks.iter_mut().filter_map(Arc::get_mut) {
            chunk.spots.shrink_to_fit();
            chunk.labels.shrink_to_fit();
        }
    }

    fn book(&mut self, node: FloorNode, old: Option<&Spot>, new: Option<&Spot>) {
        let [old, new] = [old, new].map(|spot| spot.filter(|spot| spot.clear));
        let drops = |spot: Option<&Spot>| spot.map_or(0, |spot| spot.exits.drops());
        self.drops = self.drops + drops(new) - drops(old);
        let term = |spot: &Spot| {
            let Spot {
                exits, standing, ..
            } = spot;
            let pair = |costs: &[u32; 2]| u64::from(costs[0]) << 32 | u64::from(costs[1]);
            let head = [
                u64::from(self.key(node)) << 32 | bits(standing.y),
                u64::from(standing.tags.bits()) << 32 | bits(standing.cost),
                u64::from_le_bytes(exits.layers),
                u64::from_le_bytes(exits.spans),
            ];
            mix_all(
                head.into_iter()
                    .chain(exits.costs.as_chunks().0.iter().map(pair)),
            )
        };
        let (old, new) = (old.map_or(0, term), new.map_or(0, term));
        self.stamps
            .replace(self.layout.key(node.cell) as usize / FAN_OUT, old, new);
    }

    #[inline(always)]
    fn place(&self, cell: IVec2) -> (usize, usize) {
        let (x, y) = (cell.x as usize, cell.y as usize);
        (
            y / SIDE * self.chunks_per_row + x / SIDE,
            y % SIDE * SIDE + x % SIDE,
        )
    }

    #[inline(always)]
    fn index(&self, node: FloorNode) -> (usize, usize) {
        let (chunk, column) = self.place(node.cell);
        (
            chunk,
            usize::from(self.chunks[chunk].first[column]) + usize::from(node.layer),
        )
    }
}

impl PartialEq for Store {
    fn eq(&self, other: &Self) -> bool {
        let same = |(a, b): (&Arc<Chunk>, &Arc<Chunk>)| {
            Arc::ptr_eq(a, b) || (a.first == b.first && a.spots == b.spots)
        };
        self.layout == other.layout
            && self.stamps.fingerprint() == other.stamps.fingerprint()
            && self.chunks.iter().zip(&other.chunks).all(same)
    }
}

impl Labelled for Store {
    fn is_open(&self, key: u32) -> bool {
        self.open(self.node(key)).is_some()
    }

    #[inline]
    fn label(&self, key: u32) -> u32 {
        let (chunk, index) = self.index(self.node(key));
        self.chunks[chunk].labels[index]
    }

    #[inline]
    fn set_label(&mut self, key: u32, label: u32) {
        let (chunk, index) = self.index(self.node(key));
        if self.chunks[chunk].labels[index] != label {
            Arc::make_mut(&mut self.chunks[chunk]).labels[index] = label;
        }
    }

    fn neighbours(&self, key: u32, out: &mut Vec<u32>) {
        let node = self.node(key);
        let Some(spot) = self.spot(node) else { return };
        // A diagonal step has straight ones on both sides, and so joins nothing new.
        let targets = [0, 2, 4, 6]
            .into_iter()
            .filter_map(|direction| spot.exits.target(node.cell, direction));
        targets.for_each(|to| out.push(self.key(to)));
        self.drops_into(node, |from, _| out.push(self.key(from)));
    }
}
