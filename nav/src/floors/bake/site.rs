//! The floors of the cells that are being baked and of the ring round them, and what joins them.

use alloc::vec::Vec;

use glam::IVec2;

use super::crossing::STRIDE;
use super::survey::{Standing, Surveyor};
use crate::check::at_most;
use crate::error::NavError;
use crate::floors::source::FloorSource;
use crate::tiles::direction::{OFFSETS, turn};
use crate::tiles::rect::Rect;

/// In place of a floor's index: no floor, or not worked out yet.
const NONE: u32 = u32::MAX;
const UNKNOWN: u32 = NONE - 1;
/// A cell holds one floor and nothing but gentle land. So does the next along X, or along Z, and
/// the ground between them is even.
const BARE: u8 = 1;
const EVEN_X: u8 = 2;
const EVEN_Z: u8 = 4;

/// A floor of the site.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct SiteFloor {
    pub cell: IVec2,
    pub layer: u8,
    pub index: usize,
}

/// What lies in a straight direction from a floor.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Side {
    Joined(SiteFloor),
    Drop,
    OffGrid,
    Blocked,
}

/// Where the ground ends on the way to a neighbour that is not reached.
#[derive(Clone, Copy)]
pub(super) struct Stop {
    /// In cells from the floor's centre.
    pub distance: f32,
    /// Whether it ends at a face of the source's, which then gives the exact wall.
    pub is_at_face: bool,
}

/// The working memory of a [`Site`].
#[derive(Default)]
pub(super) struct Sites {
    /// Where each cell's floors start, and then where the last one's end.
    first: Vec<u32>,
    flags: Vec<u8>,
    standings: Vec<Standing>,
    layers: Vec<u8>,
    /// For each floor and straight direction, the floor that it reaches.
    reached: Vec<[u32; 4]>,
    pub stops: Vec<[Option<Stop>; 4]>,
}

pub(super) struct Site<'a, S> {
    pub surveyor: Surveyor<'a, S>,
    pub floors: &'a mut Sites,
    window: Rect,
}

impl<'a, S: FloorSource> Site<'a, S> {
    pub fn new(
        mut surveyor: Surveyor<'a, S>,
        floors: &'a mut Sites,
        cells: Rect,
    ) -> Result<Self, NavError> {
        let (window, store) = (cells.grown(1), surveyor.store);
        floors.first.clear();
        floors.flags.clear();
        floors.layers.clear();
        floors.standings.clear();
        for cell in window.cells() {
            let start = floors.standings.len();
            floors.first.push(start as u32);
            if store.layout.contains(cell) {
                let surveyed = surveyor.survey(cell, &mut floors.standings);
                let count = floors.standings.len() - start;
                if let Err(error) =
                    surveyed.and_then(|()| at_most("floors in a column", count, store.max_layers()))
                {
                    floors.standings.truncate(start);
                    if cells.contains(cell) {
                        return Err(error);
                    }
                }
            }
            let count = floors.standings.len() - start;
            floors.layers.extend((0..count).map(|layer| layer as u8));
            floors
                .flags
                .push(BARE * u8::from(count == 1 && surveyor.scenery.is_bare(cell)));
        }
        let count = floors.standings.len();
        floors.first.push(count as u32);
        floors.reached.clear();
        floors.reached.resize(count, [UNKNOWN; 4]);
        floors.stops.clear();
        floors.stops.resize(count, [None; 4]);
        let mut site = Self {
            surveyor,
            floors,
            window,
        };
        site.join_even_land();
        Ok(site)
    }

    fn width(&self) -> usize {
        (self.window.max.x - self.window.min.x + 1) as usize
    }

    /// Settles the steps between bare cells, which are most of any land.
    fn join_even_land(&mut self) {
        let (width, floors) = (self.width(), &mut *self.floors);
        for row in (0..floors.flags.len()).step_by(width) {
            for place in row..row + width {
                for (next, end, direction, flag) in [
                    (place + 1, row + width, 0, EVEN_X),
                    (place + width, floors.flags.len(), 1, EVEN_Z),
                ] {
                    if next >= end || floors.flags[place] & floors.flags[next] & BARE == 0 {
                        continue;
                    }
                    let [from, to] = [floors.first[place] as usize, floors.first[next] as usize];
                    if self
                        .surveyor
                        .is_even(floors.standings[from], floors.standings[to])
                    {
                        floors.flags[place] |= flag;
                        floors.reached[from][direction] = to as u32;
                        floors.reached[to][direction + 2] = from as u32;
                    }
                }
            }
        }
    }

    /// Whether all twelve steps among the nine cells round one are over even land.
    #[inline]
    fn is_amid_even_land(&self, cell: IVec2) -> bool {
        let (corner, width) = (self.window.place(cell - 1), self.width());
        let row = |row: usize| &self.floors.flags[corner + row * width..][..3];
        let (a, b, c) = (row(0), row(1), row(2));
        let four = a[0] & a[1] & b[0] & b[1];
        four & c[0] & c[1] & EVEN_X != 0 && four & a[2] & b[2] & EVEN_Z != 0
    }

    /// The floors of a cell of the site, lowest first.
    #[inline]
    pub fn column(&self, cell: IVec2) -> impl DoubleEndedIterator<Item = SiteFloor> + use<S> {
        let place = self.window.place(cell);
        let [start, end] = [place, place + 1].map(|place| self.floors.first[place] as usize);
        (start..end).map(move |index| SiteFloor {
            cell,
            layer: (index - start) as u8,
            index,
        })
    }

    #[inline]
    pub fn standing(&self, floor: SiteFloor) -> Standing {
        self.floors.standings[floor.index]
    }

    /// Whether a floor that reaches these directions is sure to have no wall.
    #[inline]
    pub fn is_in_the_open(&self, floor: SiteFloor, reach: u8) -> bool {
        reach == u8::MAX && self.is_bare(floor.cell)
    }

    /// The directions that a floor reaches, as bits, and the layer that it reaches in each.
    #[inline]
    pub fn reach(&mut self, floor: SiteFloor) -> (u8, [u8; 8]) {
        let (mut reach, mut layers) = (0, [floor.layer; 8]);
        if self.is_amid_even_land(floor.cell) {
            return (u8::MAX, layers);
        }
        for (direction, layer) in layers.iter_mut().enumerate() {
            let next = if direction % 2 == 0 {
                self.reached(floor, direction)
            } else {
                self.diagonal(floor, direction)
            };
            if let Some(next) = next {
                (reach, *layer) = (reach | 1 << direction, next.layer);
            }
        }
        (reach, layers)
    }

    /// For a straight direction whose cell is on the site.
    #[inline(always)]
    pub fn side(&mut self, floor: SiteFloor, direction: usize) -> Side {
        match self.reached(floor, direction) {
            Some(next)
                if self
                    .reached(next, turn(direction, 4))
                    .is_some_and(|it| it.index == floor.index) =>
            {
                Side::Joined(next)
            }
            Some(_) => Side::Drop,
            None if self
                .surveyor
                .store
                .layout
                .contains(floor.cell + OFFSETS[direction]) =>
            {
                Side::Blocked
            }
            None => Side::OffGrid,
        }
    }

    /// The floor that two straight joins lead to.
    #[inline]
    pub fn round_corner(&mut self, floor: SiteFloor, directions: [usize; 2]) -> Option<SiteFloor> {
        directions.into_iter().try_fold(floor, |floor, direction| {
            match self.side(floor, direction) {
                Side::Joined(next) => Some(next),
                _ => None,
            }
        })
    }

    /// A diagonal is walked only if both ways round it are.
    #[inline]
    fn diagonal(&mut self, floor: SiteFloor, direction: usize) -> Option<SiteFloor> {
        let (left, right) = (turn(direction, 1), turn(direction, 7));
        let next = self.round_corner(floor, [left, right])?;
        // Between four floors this near to each other there is room for nothing that a face would not show.
        let is_sure = !self.surveyor.scenery.is_partial
            && (self.surveyor.store.layout.cell_size <= STRIDE
                || [
                    floor.cell,
                    next.cell,
                    floor.cell + OFFSETS[left],
                    floor.cell + OFFSETS[right],
                ]
                .into_iter()
                .all(|cell| self.is_bare(cell)));
        let [from, to] = [floor, next].map(|floor| self.standing(floor));
        let is_walked = |surveyor: &mut Surveyor<'_, S>| {
            surveyor.crosses(from, to) && (surveyor.is_even(from, to) || surveyor.crosses(to, from))
        };
        (self.round_corner(floor, [right, left]) == Some(next)
            && (is_sure || is_walked(&mut self.surveyor)))
        .then_some(next)
    }

    #[inline(always)]
    fn reached(&mut self, floor: SiteFloor, direction: usize) -> Option<SiteFloor> {
        let mut index = self.floors.reached[floor.index][direction / 2 % 4];
        if index == UNKNOWN {
            index = self.find_reached(floor, direction);
        }
        Some(SiteFloor {
            cell: floor.cell + OFFSETS[direction % 8],
            layer: *self.floors.layers.get(index as usize)?,
            index: index as usize,
        })
    }

    #[inline(never)]
    fn find_reached(&mut self, floor: SiteFloor, direction: usize) -> u32 {
        let (from, cell) = (self.standing(floor), floor.cell + OFFSETS[direction]);
        let found = self.column(cell).rev().find(|&next| {
            let to = self.standing(next);
            // An even stretch is the same from both ends.
            let comes_here =
                self.floors.reached[next.index][turn(direction, 4) / 2] == floor.index as u32;
            (comes_here && self.surveyor.is_even(from, to)) || self.surveyor.crosses(from, to)
        });
        let index = found.map_or(NONE, |next| next.index as u32);
        self.floors.reached[floor.index][direction / 2] = index;
        index
    }

    #[inline]
    fn is_bare(&self, cell: IVec2) -> bool {
        self.floors.flags[self.window.place(cell)] & BARE != 0
    }
}
