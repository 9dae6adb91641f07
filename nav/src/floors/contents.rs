//! Tells whether the steps out of some cells may have changed, more finely than the tiles' stamps do.

use super::floor_grid::FloorGrid;
use super::tile::SHIFTED;
use crate::store::mix::{bits, mix, stir};
use crate::tags::Tags;
use crate::tiles::rect::Rect;
use crate::tiles::tiling::place_in_tile;
use crate::traveller::Traveller;

impl FloorGrid {
    /// A hash of all that a traveller's steps out of `cells` are read from. `None` near a link, whose
    /// other end could be anywhere.
    pub(super) fn hash_around(&self, cells: Rect, traveller: &Traveller) -> Option<u64> {
        let (store, tiling, body) = (&self.store, &self.store.layout.tiling, self.body(traveller));
        let has_drops = |tile: usize| store.tiles[tile].has_drops();
        let margin = if tiling.touched_by(cells).any(has_drops) {
            3 * store.drop_span(body.metres)
        } else if body.is_wide || traveller.avoid != Tags::NONE {
            // The next cell, the walls that a body there could touch, and the floors that hold those.
            body.radius as i32 + 3
        } else {
            1
        };
        let (cells, mut hash) = (
            cells.grown(margin),
            mix(self.stamps.shape ^ store.settings.hash()),
        );
        for number in tiling.touched_by(cells) {
            if self.links.count_in_tile(number) > 0 {
                return None;
            }
            let (tile, Rect { min, max }) = (
                &*store.tiles[number],
                tiling.cells(number).intersection(cells),
            );
            hash = stir(
                hash,
                self.obstacles_hash(number)
                    .wrapping_add(tile.is_loaded.into()),
            );
            for y in min.y..max.y + 1 {
                let [first, last] = [min, max].map(|corner| place_in_tile(corner.with_y(y)));
                for place in first..last + 1 {
                    for (index, layer) in tile.column(place).zip(0..u8::MAX) {
                        let record = tile.records[index];
                        let masks = [
                            record.reach,
                            record.joins,
                            record.steps,
                            record.flags,
                            record.clearance,
                            0,
                            place as u8,
                            (place >> 8) as u8,
                        ];
                        let floor = [
                            u64::from_le_bytes(masks),
                            bits(tile.heights[index]),
                            tile.kind(index).bits(),
                        ]
                        .into_iter()
                        .fold(0, stir);
                        hash = stir(hash, floor);
                        if record.flags & SHIFTED != 0 {
                            hash = stir(hash, u64::from_le_bytes(tile.layers(index, layer)));
                        }
                    }
                }
                hash = tile
                    .walls_in(first, last)
                    .flat_map(|wall| wall.words())
                    .fold(hash, stir);
            }
        }
        Some(mix(hash))
    }
}
