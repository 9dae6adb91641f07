//! Where the ground has moved, roughly, in fixed memory.

use glam::{IVec2, Vec2};

use super::grid::{Area, Grid};

/// A stripe is 2 to this power cells wide, and every 128th shares a bit.
const STRIPE_BITS: u32 = 4;

/// The box round all that moved, and the stripes of columns and of rows in which something did.
/// The box alone would hold all that lies between two shells.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Moved {
    all: Area,
    stripes: [u128; 2],
}

impl Moved {
    pub const NOTHING: Self = Self {
        all: Area::EMPTY,
        stripes: [0; 2],
    };

    pub fn is_nothing(&self) -> bool {
        self.all.is_empty()
    }

    #[inline]
    pub fn add(&mut self, vertices: Area) {
        if vertices.is_empty() {
            return;
        }
        self.all = self.all.union(vertices);
        let [first, last]: [IVec2; 2] =
            [vertices.min - 1, vertices.max].map(|cell| cell >> STRIPE_BITS);
        for axis in 0..2 {
            let more = (last[axis] - first[axis]).min(127);
            self.stripes[axis] |= (u128::MAX >> (127 - more)).rotate_left(first[axis] as u32);
        }
    }

    /// A test that every place passes whose cell has a corner that moved.
    #[inline]
    pub fn test(self, grid: &Grid) -> impl Fn(Vec2) -> bool + use<> {
        let [min, max] = [self.all.min - 1, self.all.max + 1].map(|it| grid.place_of(it));
        let grid = grid.clone();
        move |place| {
            (place.cmpge(min) & place.cmple(max)).all() && {
                let stripe: IVec2 = grid.locate(place).0 >> STRIPE_BITS & 127;
                (self.stripes[0] >> stripe.x) & (self.stripes[1] >> stripe.y) & 1 == 1
            }
        }
    }
}
