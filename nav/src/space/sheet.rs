//! What a space can tell of a whole tile at once, which is several times faster than node by node.

use alloc::vec::Vec;

use crate::tiles::tiling::SIDE;

/// The cells along a tile's side, with the line that it shares.
pub(crate) const SPAN: i32 = SIDE + 1;
pub(crate) const PLACES: u32 = (SPAN * SPAN) as u32;

/// The cells of a tile with its shared lines, row by row.
pub struct Sheet<'a, N> {
    pub(crate) firsts: [Option<N>; PLACES as usize],
    /// Each further node, as its rank times [`PLACES`] plus its place.
    pub(crate) upper: &'a mut Vec<u32>,
    /// If all steps of a cell's first node are walks to the first nodes of neighbouring cells: their
    /// directions as bits.
    ///
    /// For a traveller with a radius, one from a cell that is not on the rim is a step only if its end
    /// has the reverse.
    pub(crate) walks: [Option<u8>; PLACES as usize],
    /// What each of those costs.
    pub(crate) costs: &'a mut [[u64; 8]],
}

impl<N> Sheet<'_, N> {
    /// Notes the node of a rank at a place.
    #[inline(always)]
    pub(crate) fn add(&mut self, place: usize, rank: u32, node: N) {
        match rank {
            0 => self.firsts[place] = Some(node),
            _ => self.upper.push(rank * PLACES + place as u32),
        }
    }
}
