//! Reads many plain floors at a time, for a hierarchy.

use glam::{IVec2, Vec3};

use super::floor_grid::FloorGrid;
use super::node::FloorNode;
use super::store::FloorRef;
use super::view::View;
use crate::cost::Cost;
use crate::route::found::Route;
use crate::space::sheet::{SPAN, Sheet};
use crate::tiles::direction;
use crate::tiles::tiling::SIDE;
use crate::traveller::Traveller;

/// The cells along a side of a sheet, with one more at each end.
const WIDE: usize = SPAN as usize + 2;
/// What the first four directions add to a place among those.
const STRIDES: [usize; 4] = [1, WIDE + 1, WIDE, WIDE - 1];
/// How many floors of a route are fetched before any is used.
const BATCH: usize = 32;

impl FloorGrid {
    pub(super) fn fill_sheet(
        &self,
        corner: IVec2,
        traveller: &Traveller,
        sheet: &mut Sheet<'_, FloorNode>,
    ) {
        let (store, view) = (&self.store, View::new(self, traveller));
        // The height and the cost of each cell's lowest floor.
        let mut lowest = [[0.0; 2]; WIDE * WIDE];
        for (y, row) in (-1..).zip(lowest.as_chunks_mut::<WIDE>().0) {
            for (x, lowest) in (-1..).zip(row) {
                let own = IVec2::new(x, y);
                let Some(floor) = store.at(corner + own, 0) else {
                    continue;
                };
                *lowest = [floor.y(), floor.kind().cost];
                if own.as_uvec2().max_element() > SIDE as u32 {
                    continue;
                }
                let place = (y * SPAN + x) as usize;
                if floor.node.floors > 1 {
                    let open = store.column(floor.node.cell).filter(FloorRef::is_open);
                    open.zip(0..)
                        .for_each(|(floor, rank)| sheet.add(place, rank, floor.node));
                } else if floor.is_open() {
                    sheet.add(place, 0, floor.node);
                }
                if floor.is_open() && self.is_plain(floor, traveller) {
                    let walks = if view.body.is_wide && (x % SIDE == 0 || y % SIDE == 0) {
                        view.walks(floor)
                    } else {
                        view.half_walks(floor)
                    };
                    sheet.walks[place] = Some(walks.unwrap_or(0));
                }
            }
        }
        // A walk costs the same both ways.
        let mut units = [[0; 4]; WIDE * WIDE];
        for (place, units) in units[..WIDE * WIDE - WIDE - 1].iter_mut().enumerate() {
            let [y, cost] = lowest[place];
            for (direction, units) in units.iter_mut().enumerate() {
                let next = lowest[place + STRIDES[direction]];
                *units = store.step_units(direction, next[0] - y, [cost, next[1]]);
            }
        }
        for (y, row) in sheet.costs.chunks_exact_mut(SPAN as usize).enumerate() {
            for (costs, place) in row.iter_mut().zip((y + 1) * WIDE + 1..) {
                for (way, stride) in STRIDES.into_iter().enumerate() {
                    costs[way] = u64::from(units[place][way]) << store.layout.shift;
                    costs[way + 4] = u64::from(units[place - stride][way]) << store.layout.shift;
                }
            }
        }
    }

    pub(super) fn append_walks(
        &self,
        keys: &[u64],
        traveller: &Traveller,
        route: &mut Route<FloorNode>,
    ) -> usize {
        let store = &self.store;
        let floor_of = |key: u64| store.floor(store.loose_node(key as u32));
        let first = keys.first().and_then(|&key| floor_of(key));
        let Some(mut last) = first.filter(|&floor| self.is_plain(floor, traveller)) else {
            return 0;
        };
        let mut count = 0;
        for keys in keys[1..].chunks(BATCH) {
            // Their heights are not in the cache, and a loop this short waits for several at once.
            let mut batch = [None; BATCH];
            for (entry, &key) in batch.iter_mut().zip(keys) {
                *entry = floor_of(key).map(|floor| (floor, floor.y()));
            }
            for &entry in &batch[..keys.len()] {
                let Some((floor, y)) = entry else {
                    return count;
                };
                let Some(direction) = direction::of_offset(floor.node.cell - last.node.cell)
                    .filter(|direction| {
                        self.is_plain(last, traveller)
                            && floor.node.layer == last.node.layer
                            && last.record().steps >> direction & 1 == 1
                    })
                else {
                    return count;
                };
                let (units, center) = (
                    store.units_between(last, floor, direction),
                    store.layout.center(floor.node.cell),
                );
                route.cost = route.cost + Cost(u64::from(units) << store.layout.shift);
                route.walk_to(floor.node, Vec3::new(center.x, y, center.y));
                (last, count) = (floor, count + 1);
            }
        }
        count
    }
}
