//! Builds a hierarchy's tables, and makes again those that a change of the space has outdated.

use alloc::sync::Arc;
use alloc::vec::Vec;

use glam::IVec2;

use super::graph::NO_STEP;
use super::route_hierarchy::{Arrival, RouteHierarchy};
use super::slots::{Address, corner};
use super::table::Table;
use super::work::{Maker, Outdated, Work};
use crate::cost::Cost;
use crate::space::built_in::Sealed;
use crate::space::search_space::SearchSpace;
use crate::space::tiled_space::{TOP_LEVEL, TiledSpace};
use crate::store::mix::mix_all;
use crate::store::threads::{Progress, map_on_all_cores};
use crate::tiles::direction::OFFSETS;
use crate::tiles::rect::Rect;
use crate::tiles::tile_regions::{Components, Part};
use crate::tiles::tiling::SIDE;

impl RouteHierarchy {
    /// Makes every table. Those that it has are kept where they are right.
    pub(super) fn build<S: SearchSpace + Sync>(
        &mut self,
        space: &S,
        progress: impl Fn(Progress) + Sync,
    ) {
        let Some(tiles) = space.tiles() else { return };
        let (total, mut work) = (self.tables.len(), Work::default());
        self.seen
            .catch_up(tiles, TOP_LEVEL, IVec2::ZERO, true, &mut work.changed);
        let tables = map_on_all_cores(total, progress, |maker, tile| self.make(space, tile, maker));
        let known = &mut work.maker.known;
        self.tables = tables
            .into_iter()
            .map(|table| known.get_or(table.hash, || table))
            .collect();
        (0..total).for_each(|tile| _ = self.read_contents(space, tile));
        work.outdated = Outdated {
            jumps: true,
            least_costs: true,
        };
        self.settle(space, &mut work);
        self.regions.shrink();
        self.update_id();
    }

    /// Returns how many tables changed.
    pub(super) fn repair<S: SearchSpace>(
        &mut self,
        space: &S,
        tiles: &dyn TiledSpace<S::Node>,
    ) -> usize {
        let (mut work, tiling) = (core::mem::take(&mut self.work.0), self.tiling);
        self.seen
            .catch_up(tiles, TOP_LEVEL, IVec2::ZERO, false, &mut work.changed);
        // A table reads a cell beyond its own, and that cell's steps read further.
        let (reach, fast) = (
            tiles.reach(&self.traveller).min(1 << 16) as i32,
            space.built_in(Sealed),
        );
        for tile in work.changed.drain(..) {
            let cells = tiling.cells(tile).grown(reach);
            for near in tiling.touched_by(Rect::new(cells.min - 1, cells.max)) {
                work.tiles.push(near);
                work.tiles.extend(
                    self.arrivals_in(near)
                        .map(|arrival| arrival.source as usize),
                );
                fast.inspect(|fast| fast.linked_tiles(near, &mut |far| work.tiles.push(far)));
            }
        }
        work.tiles.sort_unstable();
        work.tiles.dedup();
        work.tiles.retain(|&tile| self.read_contents(space, tile));
        self.remake(space, &mut work);
        if !work.changed.is_empty() {
            self.settle(space, &mut work);
        }
        self.update_id();
        let count = work.changed.len();
        work.changed.clear();
        work.maker.known.0.clear();
        self.work.0 = work;
        count
    }

    /// Notes what a tile's steps now follow from. Returns false if that is what they followed from before.
    fn read_contents<S: SearchSpace>(&mut self, space: &S, tile: usize) -> bool {
        let corner = corner(&self.tiling, tile);
        let hash = space
            .built_in(Sealed)
            .and_then(|fast| fast.contents(Rect::new(corner, corner + SIDE), &self.traveller));
        let (old, new) = (self.contents.get(tile), hash.unwrap_or(0));
        self.contents.set(tile, new);
        new == 0 || new != old
    }

    /// Makes the tables of the listed tiles again, and lists those that differ as changed.
    fn remake<S: SearchSpace>(&mut self, space: &S, work: &mut Work) {
        work.tiles.sort_unstable();
        work.tiles.dedup();
        for tile in work.tiles.drain(..) {
            let table = self.make(space, tile, &mut work.maker);
            if table.hash != self.tables[tile].hash {
                let old = core::mem::replace(&mut self.tables[tile], table);
                self.compare(tile, &old, &mut work.outdated);
                work.changed.push(tile);
            }
        }
    }

    fn make<S: SearchSpace>(
        &self,
        space: &S,
        tile: usize,
        Maker {
            scratch,
            landings,
            known,
        }: &mut Maker,
    ) -> Arc<Table> {
        if !space
            .tiles()
            .is_some_and(|tiles| scratch.graph.extract(space, tiles, &self.traveller, tile))
        {
            return known.get_or(0, Arc::default);
        }
        // These may be out of date, and then `settle` comes back.
        landings.clear();
        landings.extend(
            self.arrivals_in(tile)
                .map(|arrival| arrival.slot)
                .filter(|&slot| scratch.graph.exists.get(slot as usize) == Some(&true)),
        );
        landings.dedup();
        let hash = mix_all(
            landings
                .iter()
                .map(|&slot| slot.into())
                .chain([scratch.graph.hash()]),
        );
        if hash == self.tables[tile].hash {
            return Arc::clone(&self.tables[tile]);
        }
        known.get_or(hash, || {
            let mut table = Table::new(
                scratch,
                hash,
                landings,
                Cost::ceil(self.cells.cell_size()).0,
            );
            if space.built_in(Sealed).is_none() {
                table.add_two_way_directions(scratch);
            }
            Arc::new(table)
        })
    }

    /// Notes what a tile's new table outdates.
    fn compare(&self, tile: usize, old: &Table, outdated: &mut Outdated) {
        let new = &self.tables[tile];
        let has_ends = !new.jumps.is_empty() || self.arrivals_in(tile).next().is_some();
        outdated.jumps |= old.jumps != new.jumps || (has_ends && old.slots != new.slots);
        let [old, new] = [old, new].map(least_steps);
        outdated.least_costs |= (0..2).any(|kind| {
            old[kind] != new[kind] && old[kind].min(new[kind]) <= self.least_steps[kind]
        });
    }

    /// Once all tables have their jumps: gives them their landings, and brings the regions up to date.
    fn settle<S: SearchSpace>(&mut self, space: &S, work: &mut Work) {
        let before = Arc::clone(&self.arrivals);
        let outdated = core::mem::take(&mut work.outdated);
        if outdated.least_costs {
            self.find_least_steps();
        }
        if outdated.jumps {
            let sources = before.iter().map(|arrival| arrival.source as usize);
            work.tiles
                .extend(sources.chain(work.changed.iter().copied()));
            work.tiles.sort_unstable();
            work.tiles.dedup();
            self.list_arrivals(work.tiles.drain(..));
        }
        if outdated.jumps || outdated.least_costs {
            self.list_shortcuts();
        }
        let landed_in = before
            .iter()
            .chain(self.arrivals.iter())
            .map(|arrival| arrival.tile as usize);
        let suspects = landed_in
            .filter(|_| !Arc::ptr_eq(&before, &self.arrivals))
            .chain(work.changed.iter().copied());
        work.tiles
            .extend(suspects.filter(|&tile| !self.has_its_landings(tile)));
        self.remake(space, work);
        work.changed.sort_unstable();
        work.changed.dedup();
        self.join_regions(&work.changed, &mut work.components);
    }

    pub(super) fn find_least_steps(&mut self) {
        let least = self
            .tables
            .iter()
            .map(|table| least_steps(table))
            .fold([NO_STEP; 2], |least, own| {
                [0, 1].map(|kind| least[kind].min(own[kind]))
            });
        let straight = least[0].min(least[1]).min(1 << 40);
        self.least_costs = [straight, least[1].clamp(straight, 2 * straight) - straight];
        self.least_steps = least;
    }

    /// Lists the jumps by where they land. All that have any are among the `sources`.
    pub(super) fn list_arrivals(&mut self, sources: impl Iterator<Item = usize>) {
        let mut arrivals = Vec::new();
        for source in sources {
            let table = &self.tables[source];
            for (jump, found) in table.jumps.iter().enumerate() {
                let landing = self.locate(found.to.moved(corner(&self.tiling, source)));
                arrivals.extend(landing.map(|(tile, slot)| Arrival {
                    tile: tile as u32,
                    slot,
                    source: source as u32,
                    jump: jump as u32,
                }));
            }
        }
        arrivals.sort_unstable();
        if arrivals != *self.arrivals {
            self.arrivals = Arc::new(arrivals);
        }
    }

    pub(super) fn list_shortcuts(&mut self) {
        let jumps = self.arrivals.iter().map(
            |&Arrival {
                 tile,
                 slot,
                 source,
                 jump,
             }| {
                let jump = self.tables[source as usize].jumps[jump as usize];
                (
                    [
                        self.address(source as usize, jump.from).cell,
                        self.address(tile as usize, slot).cell,
                    ],
                    jump.cost,
                )
            },
        );
        self.shortcuts = Arc::new(
            jumps
                .filter(|&([from, to], cost)| cost < self.least_cost((to - from).abs()))
                .collect(),
        );
    }

    pub(super) fn has_its_landings(&self, tile: usize) -> bool {
        let (table, mut last) = (&self.tables[tile], None);
        let wanted = self
            .arrivals_in(tile)
            .map(|arrival| arrival.slot)
            .filter(|&slot| last.replace(slot) != Some(slot));
        table.portals[table.first_landing()..]
            .iter()
            .map(|portal| portal.slot)
            .eq(wanted)
    }

    pub(super) fn join_regions(&mut self, tiles: &[usize], out: &mut Components) {
        for &tile in tiles {
            let table = &self.tables[tile];
            let part = |tile: usize, slot| Part::new(tile, self.tables[tile].component(slot));
            let mut join = |slot, other: usize, address: Address| {
                let found = self.slot_in(other, address).filter(|_| table.holds(slot));
                found.inspect(|&found| out.join(part(tile, slot), part(other, found)));
            };
            for direction in [0, 2, 4, 6].into_iter().filter(|_| !table.is_empty()) {
                let beyond = self.tiling.tile(tile) + OFFSETS[direction];
                for slot in table
                    .slots
                    .on_side(direction)
                    .filter(|_| self.tiling.all().contains(beyond))
                {
                    join(slot, self.tiling.index(beyond), self.address(tile, slot));
                }
            }
            for jump in &table.jumps {
                let to = jump.to.moved(corner(&self.tiling, tile));
                self.locate(to)
                    .inspect(|landing| join(jump.from, landing.0, to));
            }
            for arrival in self.arrivals_in(tile) {
                let source = arrival.source as usize;
                join(
                    arrival.slot,
                    source,
                    self.address(
                        source,
                        self.tables[source].jumps[arrival.jump as usize].from,
                    ),
                );
            }
            out.sizes.resize(table.component_count.into(), 1);
            self.regions.replace(tile, out);
            out.clear();
        }
        self.regions.repair();
    }

    /// Panics unless its lists and regions are those of one built afresh.
    #[cfg(test)]
    pub(crate) fn validate<S: SearchSpace + Sync>(&self, space: &S) {
        let fresh = Self::new_with_progress(space, self.traveller, |_| {}).unwrap();
        assert!(
            *self == fresh
                && self.arrivals == fresh.arrivals
                && self.least_steps == fresh.least_steps
                && self.shortcuts == fresh.shortcuts
        );
        assert!((0..self.tables.len()).all(|tile| self.has_its_landings(tile)));
        self.regions.validate();
        assert!(self.regions.has_same_joins(&fresh.regions));
    }
}

fn least_steps(table: &Table) -> [u64; 2] {
    if table.is_empty() {
        [NO_STEP; 2]
    } else {
        table.least_costs
    }
}
