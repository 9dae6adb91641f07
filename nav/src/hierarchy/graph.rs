//! One tile's steps for one traveller, in flat arrays.

use alloc::vec::Vec;

use glam::IVec2;

use super::slots::{Address, INSIDE, TileSlots, all_beside, beside, corner, row_of};
use crate::space::built_in::Sealed;
use crate::space::search_space::SearchSpace;
use crate::space::sheet::{PLACES, SPAN, Sheet};
use crate::space::tiled_space::TiledSpace;
use crate::store::mix::{mix, stir};
use crate::tiles::direction::{self, OFFSETS, in_mask};
use crate::tiles::rect::Rect;
use crate::tiles::tiling::{SIDE, tile_of};
use crate::traveller::Traveller;

/// The cost where there is no step.
pub(super) const NO_STEP: u64 = u64::MAX;
/// The weight where there is no edge.
pub(super) const NO_EDGE: u32 = u32::MAX;
/// A typical edge weighs about two to the power of this, and none more than two to that of the other.
const TYPICAL_BITS: u32 = 7;
const MOST_BITS: u32 = 20;

/// A step that no tile holds. Its landing is measured from the corner of the tile that it starts in.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Jump {
    pub from: u32,
    pub to: Address,
    pub cost: u64,
}

/// A node has at most one edge in each direction. A missing one leads to the node itself.
#[derive(Clone, Default)]
pub(super) struct Graph {
    pub slots: TileSlots,
    /// Whether each slot is a node.
    pub exists: Vec<bool>,
    pub targets: Vec<[u32; 8]>,
    /// Also of the steps to a neighbouring cell that leave the tile, which are no edges.
    pub costs: Vec<[u64; 8]>,
    /// Each edge's cost over `2^shift`, and at least 1.
    pub weights: Vec<[u32; 8]>,
    pub shift: u32,
    pub jumps: Vec<Jump>,
    /// As bits, the rows with an edge that does not lead from one first node to that of the next cell.
    pub irregular_rows: u64,
    /// Whether there is a tile beyond each side.
    pub has_neighbour: [bool; 4],
}

impl Graph {
    /// Copies a tile out of a space, without the weights. Returns false if it has no nodes.
    pub fn extract<S: SearchSpace>(
        &mut self,
        space: &S,
        tiles: &dyn TiledSpace<S::Node>,
        traveller: &Traveller,
        tile: usize,
    ) -> bool {
        let tiling = tiles.cells().tiling();
        let (corner, traveller) = (corner(&tiling, tile), traveller.alone());
        let cells = Rect::new(corner, corner + SIDE).intersection(tiling.all_cells());
        self.has_neighbour = [0, 2, 4, 6].map(|direction| {
            tiling
                .all()
                .contains(tiling.tile(tile) + OFFSETS[direction])
        });

        self.slots.upper.clear();
        self.jumps.clear();
        self.irregular_rows = 0;
        self.costs.resize(PLACES as usize, [NO_STEP; 8]);
        let mut sheet = Sheet {
            firsts: [None; PLACES as usize],
            upper: &mut self.slots.upper,
            walks: [None; PLACES as usize],
            costs: &mut self.costs,
        };
        let is_empty = tiling
            .touched_by(cells)
            .all(|tile| tiles.is_tile_empty(tiling.tile(tile).as_uvec2()));
        let fast = space.built_in(Sealed);
        if !is_empty && !fast.is_some_and(|fast| fast.read_sheet(corner, &traveller, &mut sheet)) {
            cells.cells().for_each(|cell| {
                let (place, mut rank) = ((cell.y - corner.y) * SPAN + cell.x - corner.x, 0);
                tiles.nodes_in_cell(cell, &mut |node| {
                    sheet.add(place as usize, rank, node);
                    rank += 1;
                });
            });
        }
        let (firsts, walks) = (&sheet.firsts, &sheet.walks);
        self.slots.upper.sort_unstable();
        let count = if firsts.iter().any(Option::is_some) {
            self.slots.len()
        } else {
            0
        };
        self.exists.clear();
        self.exists.resize(count, true);
        self.targets.resize(count, [0; 8]);
        self.costs.resize(count, [NO_STEP; 8]);

        for slot in 0..count {
            if let Some(&Some(walks)) = walks.get(slot) {
                self.set_walks(slot, walks);
                continue;
            }
            (self.targets[slot], self.costs[slot]) = ([slot as u32; 8], [NO_STEP; 8]);
            let own = self.slots.address(slot as u32);
            let node = firsts
                .get(slot)
                .copied()
                .unwrap_or_else(|| own.moved(corner).node(tiles));
            self.exists[slot] = node.is_some();
            let Some(node) = node else { continue };
            let place = (own.cell.y * SPAN + own.cell.x) as usize;
            let is_inner = INSIDE[place] == u8::MAX;
            // Most steps lead to the first node of the next cell, and come in the order of the directions.
            let mut guess = 0;
            space.steps_for(node, &traveller, |step| {
                let beside = beside(place, guess);
                if is_inner
                    && !step.teleport
                    && firsts[beside] == Some(step.to)
                    && self.costs[slot][guess] == NO_STEP
                {
                    (self.targets[slot][guess], self.costs[slot][guess]) =
                        (beside as u32, step.cost.0);
                    guess = (guess + 1) % 8;
                    return;
                }
                let cell = tiles.cell_of(step.to) - corner;
                let first = Address { cell, rank: 0 };
                let is_first = self
                    .slots
                    .slot(first)
                    .is_some_and(|slot| firsts[slot as usize] == Some(step.to));
                let Some(to) = is_first
                    .then_some(first)
                    .or_else(|| Some(Address::of(tiles, step.to)?.moved(-corner)))
                else {
                    return;
                };
                let is_held = (tile_of(cell.min(own.cell)) * SIDE + SIDE)
                    .cmpge(cell.max(own.cell))
                    .all();
                match direction::of_offset((cell - own.cell).signum()) {
                    Some(direction)
                        if is_held && !step.teleport && self.costs[slot][direction] == NO_STEP =>
                    {
                        self.costs[slot][direction] = step.cost.0;
                        self.targets[slot][direction] = self.slots.slot(to).unwrap_or(slot as u32);
                        guess = (direction + 1) % 8;
                        if to.rank > 0 || cell != own.cell + OFFSETS[direction] {
                            self.irregular_rows |= 1 << row_of(slot);
                        }
                    }
                    _ if tile_of(own.cell) == IVec2::ZERO && to != own => self.jumps.push(Jump {
                        from: slot as u32,
                        to,
                        cost: step.cost.0.max(1),
                    }),
                    _ => {}
                }
            });
        }
        self.irregular_rows |= u64::from(!self.slots.upper.is_empty()) << SPAN;
        let is_unsure = |&slot: &usize| walks[slot].is_some() && INSIDE[slot] == u8::MAX;
        for slot in (0..if traveller.radius > 0.0 {
            PLACES as usize
        } else {
            0
        })
            .filter(is_unsure)
        {
            for way in 0..8 {
                if self.targets[self.targets[slot][way] as usize][direction::turn(way, 4)]
                    != slot as u32
                {
                    (self.targets[slot][way], self.costs[slot][way]) = (slot as u32, NO_STEP);
                }
            }
        }
        // Links come in the order of their ids, which depends on history.
        self.jumps
            .sort_by_key(|jump| (jump.from, jump.to.cell.to_array(), jump.to.rank, jump.cost));
        count > 0
    }

    /// Gives a cell's first node walks in some directions, whose costs it has already.
    #[inline(always)]
    fn set_walks(&mut self, slot: usize, walks: u8) {
        let (targets, costs) = (&mut self.targets[slot], &mut self.costs[slot]);
        *targets = all_beside(slot);
        for direction in in_mask(!(walks & INSIDE[slot])) {
            targets[direction] = slot as u32;
            if walks >> direction & 1 == 0 {
                costs[direction] = NO_STEP;
            }
        }
    }

    pub fn len(&self) -> usize {
        self.targets.len()
    }

    /// The direction, end and cost of each edge out of a slot.
    #[inline]
    pub fn edges(&self, slot: usize) -> impl Iterator<Item = (usize, u32, u64)> {
        let (targets, costs) = (&self.targets[slot], &self.costs[slot]);
        (0..8)
            .filter(move |&direction| targets[direction] as usize != slot)
            .map(|direction| (direction, targets[direction], costs[direction]))
    }

    /// Chooses a unit in which 16 bits hold a way across the tile, and gives each edge its weight.
    pub fn weigh(&mut self) {
        // The dearest edge of each node tells what is typical.
        let (mut bits, mut count, mut most) = (0, 0, 1);
        for (slot, (targets, costs)) in (0..).zip(self.targets.iter().zip(&self.costs)) {
            let mut all = 0;
            for direction in 0..8 {
                all |= if targets[direction] == slot {
                    0
                } else {
                    costs[direction]
                };
            }
            (bits, count, most) = (
                bits + (all | 1).ilog2(),
                count + u32::from(all != 0),
                most | all,
            );
        }
        self.shift = (bits / u32::max(count, 1))
            .saturating_sub(TYPICAL_BITS)
            .max(most.ilog2().saturating_sub(MOST_BITS));
        let (shift, half) = (self.shift, (1 << self.shift) >> 1);
        self.weights.resize(self.len(), [0; 8]);
        for (slot, ((targets, costs), weights)) in
            (0..).zip(self.targets.iter().zip(&self.costs).zip(&mut self.weights))
        {
            for direction in 0..8 {
                let weight = (costs[direction].wrapping_add(half) >> shift) as u32;
                weights[direction] = if targets[direction] == slot {
                    NO_EDGE
                } else {
                    weight + u32::from(weight == 0)
                };
            }
        }
    }

    /// Removes each edge that has no reverse.
    pub fn cut_one_way_edges(&mut self) {
        for slot in 0..self.len() {
            for way in 0..8 {
                let to = self.targets[slot][way] as usize;
                if self.targets[to][direction::turn(way, 4)] as usize != slot {
                    (self.targets[slot][way], self.weights[slot][way]) = (slot as u32, NO_EDGE);
                }
            }
        }
    }

    /// Equal for tiles whose steps are alike, wherever they lie.
    pub fn hash(&self) -> u64 {
        let mut lanes = [0, 1, 2, 3, 4, 5, 6, 7];
        for ((targets, costs), &exists) in self.targets.iter().zip(&self.costs).zip(&self.exists) {
            for i in 0..8 {
                lanes[i] = stir(
                    lanes[i],
                    costs[i] ^ u64::from(targets[i] << 1 | u32::from(exists)).rotate_right(24),
                );
            }
        }
        let jumps = self.jumps.iter().flat_map(|Jump { from, to, cost }| {
            [
                (*from).into(),
                to.cell.x as u64,
                to.cell.y as u64,
                to.rank.into(),
                *cost,
            ]
        });
        let rest = self
            .slots
            .upper
            .iter()
            .map(|&code| u64::from(code))
            .chain(self.has_neighbour.map(u64::from));
        lanes
            .into_iter()
            .chain(jumps)
            .chain(rest)
            .fold(0, |hash, value| mix(hash ^ value))
    }
}
