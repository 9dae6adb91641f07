//! Ends an edit: wakes links, and gives each touched tile its components and its stamp.

use alloc::sync::Arc;
use alloc::vec::Vec;

use super::floor_grid::FloorGrid;
use super::store::FloorRef;
use super::tile::{DROPS, OPEN};
use super::view::View;
use crate::store::mix::{bits, mix, mix_all};
use crate::surface::link_steps;
use crate::surface::links::Placed;
use crate::tiles::direction::{OFFSETS, in_mask};
use crate::tiles::tile_regions::{Components, Part, number, unite};
use crate::traveller::Traveller;

impl FloorGrid {
    /// The component of an open floor.
    #[inline]
    pub(super) fn part(&self, floor: FloorRef<'_>) -> Part {
        Part::new(
            self.store.layout.tiling.index_of(floor.node.cell),
            floor.record().component,
        )
    }

    pub(super) fn finish_edit(&mut self, tiles: impl IntoIterator<Item = usize>) {
        let mut work = core::mem::take(&mut self.work.0.finishing);
        work.tiles.extend(tiles);
        work.tiles.sort_unstable();
        work.tiles.dedup();
        for place in 0..work.tiles.len() {
            self.wake_links(work.tiles[place], &mut work.tiles);
        }
        work.tiles.sort_unstable();
        work.tiles.dedup();
        work.tiles
            .iter()
            .for_each(|&tile| self.label_tile(tile, &mut work.leaders));
        for tile in work.tiles.drain(..) {
            let lie = self.store.tiles[tile].find_lie();
            if lie != self.store.tiles[tile].lie {
                Arc::make_mut(&mut self.store.tiles[tile]).lie = lie;
            }
            let stamp = self.survey_tile(tile, &mut work.components);
            let old = core::mem::replace(self.terms.at_mut(tile), stamp);
            self.stamps
                .replace_in_tile(&self.store.layout.tiling, tile, old, stamp);
            self.regions.replace(tile, &mut work.components);
        }
        self.regions.repair();
        self.work.0.finishing = work;
    }

    /// Finds the nodes of the links near a tile again, and adds the tiles of their ends.
    fn wake_links(&mut self, tile: usize, tiles: &mut Vec<usize>) {
        for place in 0..self.links.count_in_tile(tile) {
            let (id, old) = self.links.nth_in_tile(tile, place);
            let nodes = link_steps::find_nodes(self, &self.body(&Traveller::new()), &old.link);
            self.links.slots.set(id.0.index, Placed { nodes, ..old });
            tiles.extend(self.links.tiles(&self.store.layout, &old));
        }
    }

    fn label_tile(&mut self, tile: usize, leaders: &mut Vec<u32>) {
        let (store, cells) = (&self.store, self.store.layout.tiling.cells(tile));
        leaders.clear();
        leaders.extend(0..store.tiles[tile].records.len() as u32);
        cells.cells().for_each(|cell| {
            for floor in store.column(cell) {
                // The four directions that lead to earlier cells.
                for direction in in_mask(floor.record().steps & 0xF0)
                    .filter(|&it| cells.contains(cell + OFFSETS[it]))
                {
                    let other = store
                        .reached(floor, direction)
                        .map_or(floor.index, |other| other.index);
                    unite(leaders, [floor.index as u32, other as u32]);
                }
            }
        });
        number(leaders, |index| {
            store.tiles[tile].records[index].flags & OPEN != 0
        });
        if !store.tiles[tile]
            .records
            .iter()
            .map(|record| u32::from(record.component))
            .eq(leaders.iter().copied())
        {
            let records = Arc::make_mut(&mut self.store.tiles[tile])
                .records
                .iter_mut();
            records
                .zip(leaders)
                .for_each(|(record, &mut component)| record.component = component as u16);
        }
    }

    /// Lists a tile's components and their joins. Returns a hash of all that decides its steps.
    fn survey_tile(&self, tile: usize, out: &mut Components) -> u64 {
        let (store, traveller) = (&self.store, Traveller::new());
        let (view, cells, own) = (
            View::new(self, &traveller),
            store.layout.tiling.cells(tile),
            &store.tiles[tile],
        );
        let mut hash = own.hash() ^ store.settings.hash();
        let mut note = |floor: FloorRef<'_>, cost: u64| {
            hash = mix(hash ^ (u64::from(store.key(floor.node)) << 32 | bits(floor.y())))
                .wrapping_add(floor.kind().bits() ^ cost);
        };
        out.clear();
        for record in own.records.iter().filter(|record| record.flags & OPEN != 0) {
            out.sizes
                .resize(out.sizes.len().max(usize::from(record.component) + 1), 0);
            out.sizes[usize::from(record.component)] += 1;
        }
        for floor in cells.rim().flat_map(|cell| store.column(cell)) {
            let leaving = in_mask(floor.record().steps)
                .filter(|&it| !cells.contains(floor.node.cell + OFFSETS[it]));
            for next in leaving.filter_map(|direction| store.reached(floor, direction)) {
                out.join(self.part(floor), self.part(next));
                note(next, 0);
            }
        }
        // Only near a ledge can a drop start or end.
        let near = cells.grown(store.drop_span(store.settings.walker.radius()));
        for other in store
            .layout
            .tiling
            .touched_by(near)
            .filter(|&tile| store.tiles[tile].has_drops())
        {
            let floors = store
                .layout
                .tiling
                .cells(other)
                .intersection(near)
                .cells()
                .flat_map(|cell| store.column(cell));
            for from in floors.filter(|floor| floor.has(DROPS) && floor.is_open()) {
                for (to, cost) in [0, 2, 4, 6]
                    .into_iter()
                    .filter_map(|direction| view.drop_from(from, direction))
                {
                    for (own, other) in [(from, to), (to, from)]
                        .into_iter()
                        .filter(|it| cells.contains(it.0.node.cell))
                    {
                        out.join(self.part(own), self.part(other));
                        note(other, cost.0);
                    }
                }
            }
        }
        let mut things = self.obstacles_hash(tile);
        for (_, placed) in self.links.in_tile(tile) {
            things = things.wrapping_add(link_steps::term(self, placed));
            if let Some([Some(start), Some(end)]) = placed
                .nodes
                .map(|nodes| nodes.map(|node| store.floor(node)))
            {
                for (own, other) in [(start, end), (end, start)]
                    .into_iter()
                    .filter(|it| cells.contains(it.0.node.cell))
                {
                    out.join(self.part(own), self.part(other));
                }
            }
        }
        mix_all([hash, things])
    }

    /// A hash of the obstacles on a tile, in any order.
    pub(super) fn obstacles_hash(&self, tile: usize) -> u64 {
        let listed = self.stamped.of(tile).iter();
        listed
            .filter_map(|&index| Some(self.obstacles.at(index)?.1.hash()))
            .fold(0, u64::wrapping_add)
    }

    /// Panics unless all that is derived is what deriving the whole grid afresh gives.
    #[cfg(test)]
    pub(crate) fn validate(&self) {
        let (mut fresh, all) = (self.clone(), self.store.layout.all());
        fresh.derive([all]);
        assert!(
            self.store
                .tiles
                .iter()
                .zip(&fresh.store.tiles)
                .all(|(a, b)| a.records == b.records && a.lie == b.find_lie())
        );
        assert!(self.stamps.blocks().eq(fresh.stamps.blocks()));
        assert!(self.links.slots.iter().eq(fresh.links.slots.iter()));
        self.regions.validate();
        crate::validate::regions(self, |node| {
            self.regions
                .region(self.part(self.store.floor(node).unwrap()))
        });
    }
}
