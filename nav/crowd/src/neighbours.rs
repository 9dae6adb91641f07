//! Finds the agents near a point.

use alloc::vec::Vec;
use core::ops::Range;

use glam::{Vec2, Vec3, Vec3Swizzles};
use wide::bytemuck::cast;
use wide::{f32x4, u32x4};

use crate::ground::STOREY;
use crate::lanes::{all, greater, lesser};
use crate::math::{max, sqrt};

/// Wider agents are kept apart from the rest, so that a few tanks do not widen every search.
const SMALL_RADIUS: f32 = 0.6;
/// The cells of small agents and of large ones, in metres. A row's cells lie together in memory, so
/// narrow and tall ones make for few runs with little waste.
const CELLS: [Vec2; 2] = [Vec2::new(1.0, 2.0), Vec2::new(4.0, 4.0)];
const LEAST_CELLS: usize = 1024;
/// More than any list needs.
const LISTED: usize = 256;

/// The memory of [`Neighbours::list`].
pub(crate) type List = [u32; LISTED];

/// An agent as it is sorted.
#[derive(Clone, Copy, Default)]
pub(crate) struct Disc {
    pub at: Vec3,
    pub radius: f32,
    /// The index of its handle.
    pub index: u32,
}

/// Where the agents were when the last step began.
#[derive(Default)]
pub(crate) struct Neighbours {
    tables: [Table; 2],
    /// For the place that each body had, the index of its handle.
    indices: Vec<u32>,
    /// How far any has walked since, in metres.
    pub stride: f32,
    /// The indices of those that have been added or carried since.
    moved: Vec<u32>,
    is_current: bool,
}

/// Agents in the order of their cells. Rows follow each other and wrap round, so the memory follows
/// the agents and not the map.
#[derive(Default)]
struct Table {
    layout: Layout,
    /// Where each cell's agents start.
    starts: Vec<u32>,
    count: usize,
    /// X, Y, Z and radius. These and the places have four more, so that any four can be loaded.
    columns: [Vec<f32>; 4],
    places: Vec<u32>,
    /// The cell of each body, while it is built.
    keys: Vec<u32>,
}

#[derive(Clone, Copy, Default)]
struct Layout {
    /// Each is (x, z) twice.
    origin: f32x4,
    scale: f32x4,
    /// The cells from one row to the next, and one less than those of the table.
    pitch: u32,
    mask: u32,
    widest: f32,
}

impl Layout {
    /// The column and row of each point. Whatever lies outside shares the outermost cells.
    #[inline(always)]
    fn cells(&self, [a, b]: [Vec2; 2]) -> [u32; 4] {
        let cells = (f32x4::from([a.x, a.y, b.x, b.y]) - self.origin) * self.scale;
        // Adding 2²³ leaves a float's nearest whole number in its low bits.
        let shift = all((1 << 23) as f32);
        let shifted = lesser(greater(cells, all(0.0)), shift) + shift;
        (cast::<_, u32x4>(shifted) - cast::<_, u32x4>(shift)).to_array()
    }

    #[inline(always)]
    fn key(&self, [x, z]: [u32; 2]) -> u32 {
        z.wrapping_mul(self.pitch).wrapping_add(x) & self.mask
    }
}

impl Table {
    fn build(
        &mut self,
        discs: &[Disc],
        origin: Vec2,
        cell: Vec2,
        count: usize,
        is_own: impl Fn(&Disc) -> bool,
    ) {
        self.count = count;
        self.places.resize(count + 4, 0);
        if count == 0 {
            return;
        }
        let cells = (2 * count).next_power_of_two().max(LEAST_CELLS);
        let pitch = sqrt(cells as f32 * cell.y / cell.x) as u32 | 1;
        let mut layout = Layout {
            origin: [origin.x, origin.y, origin.x, origin.y].into(),
            scale: all(1.0) / f32x4::from([cell.x, cell.y, cell.x, cell.y]),
            pitch,
            mask: cells as u32 - 1,
            widest: 0.0,
        };
        self.starts.clear();
        self.starts.resize(cells + 4, 0);
        self.keys.resize(count, 0);
        let starts = &mut self.starts[..];
        for (disc, key) in discs.iter().filter(|it| is_own(it)).zip(&mut self.keys) {
            let [x, z, ..] = layout.cells([disc.at.xz(); 2]);
            *key = layout.key([x, z]);
            starts[*key as usize + 2] += 1;
            layout.widest = max(layout.widest, disc.radius);
        }
        // Four sums at a time, since there are more cells than agents.
        let mut sum = u32x4::splat(0);
        for four in starts.as_chunks_mut().0 {
            let [a, b, c, _] = *four;
            let pairs = u32x4::from(*four) + u32x4::from([0, a, b, c]);
            let [a, b, ..] = pairs.to_array();
            *four = (pairs + u32x4::from([0, 0, a, b]) + sum).to_array();
            sum = u32x4::splat(four[3]);
        }
        self.columns
            .iter_mut()
            .for_each(|column| column.resize(count + 4, 0.0));
        let [xs, ys, zs, radii] = self.columns.each_mut().map(|it| &mut it[..count]);
        let places = &mut self.places[..count];
        for ((place, disc), &key) in (0..).zip(discs).filter(|it| is_own(it.1)).zip(&self.keys) {
            let start = &mut starts[key as usize + 1];
            let at = *start as usize;
            *start += 1;
            (xs[at], ys[at], zs[at], radii[at], places[at]) =
                (disc.at.x, disc.at.y, disc.at.z, disc.radius, place);
        }
        self.layout = layout;
    }

    /// Visits runs that hold, once each, at least the agents within `reach` of a point.
    #[inline(always)]
    fn runs(&self, center: Vec2, reach: f32, mut visit: impl FnMut(Range<usize>) -> bool) {
        let layout = &self.layout;
        let [left, top, right, bottom] = layout.cells([center - reach, center + reach]);
        let (width, rows) = (right - left + 1, bottom - top + 1);
        let is_all =
            width > layout.pitch || u64::from(rows) * u64::from(layout.pitch) > layout.mask.into();
        let (mut first, mut rest, mut rows) = if is_all {
            (0, layout.mask + 1, 1)
        } else {
            (layout.key([left, top]), width, rows)
        };
        // One call of `visit` serves rows and the parts of one that wraps, so that it is inlined.
        loop {
            let end = (first + rest).min(layout.mask + 1);
            if !visit(self.starts[first as usize] as usize..self.starts[end as usize] as usize) {
                return;
            }
            (rest, first) = (rest - (end - first), end & layout.mask);
            if rest == 0 {
                rows -= 1;
                if rows == 0 {
                    return;
                }
                (first, rest) = ((first + layout.pitch - width) & layout.mask, width);
            }
        }
    }

    fn copy_from(&mut self, other: &Self) {
        (self.layout, self.count) = (other.layout, other.count);
        self.starts.clone_from(&other.starts);
        self.places.clone_from(&other.places);
    }
}

#[inline(always)]
fn four<T: Copy + Default>(column: &[T], at: usize) -> [T; 4] {
    column[at..at + 4].try_into().unwrap_or_default()
}

impl Neighbours {
    pub fn build(&mut self, discs: &[Disc], origin: Vec2) {
        let is_large = |disc: &Disc| disc.radius > SMALL_RADIUS;
        let mut large = 0;
        self.indices.clear();
        self.indices.extend(discs.iter().map(|disc| {
            large += usize::from(is_large(disc));
            disc.index
        }));
        self.tables[0].build(discs, origin, CELLS[0], discs.len() - large, |it| {
            !is_large(it)
        });
        self.tables[1].build(discs, origin, CELLS[1], large, is_large);
        self.moved.clear();
        self.moved.reserve(discs.len());
        (self.stride, self.is_current) = (0.0, true);
    }

    /// Visits, four at a time, places with the bits of those whose agents are on the storey of `center`
    /// with their edges within `reach` of it, while `visit` returns true. It is only for use within a step.
    #[inline(always)]
    fn scan(&self, center: Vec3, reach: f32, mut visit: impl FnMut([u32; 4], u32) -> bool) {
        let (x, y, z) = (all(center.x), all(center.y), all(center.z));
        let (reaches, storey) = (all(reach), all(STOREY));
        for table in self.tables.iter().filter(|table| table.count > 0) {
            let (count, [xs, ys, zs, radii]) = (table.count + 4, &table.columns);
            let (xs, ys, zs, radii) = (&xs[..count], &ys[..count], &zs[..count], &radii[..count]);
            let places = &table.places[..count];
            table.runs(
                center.xz(),
                reach + table.layout.widest,
                #[inline(always)]
                |Range { start: mut at, end }| loop {
                    // Even an empty run is loaded once, which costs less than a wrong guess at a branch.
                    let load = |column: &[f32]| f32x4::from_array(four(column, at));
                    let (dx, dz, limit) = (load(xs) - x, load(zs) - z, load(radii) + reaches);
                    let is_near = (dx * dx + dz * dz).simd_lt(limit * limit)
                        & (load(ys) - y).abs().simd_lt(storey);
                    let goes_on = visit(
                        four(places, at),
                        is_near.to_bitmask() & ((1 << (end - at).min(4)) - 1),
                    );
                    at += 4;
                    if at >= end || !goes_on {
                        break goes_on;
                    }
                },
            );
        }
    }

    /// Visits the places of those agents.
    pub fn within(&self, center: Vec3, reach: f32, mut visit: impl FnMut(usize)) {
        self.scan(center, reach, |places, hits| {
            (0..4)
                .filter(|lane| hits >> lane & 1 == 1)
                .for_each(|lane| visit(places[lane] as usize));
            true
        });
    }

    /// Lists about `most` of them at most, but for `own`, which fills up the last four.
    #[inline(always)]
    pub fn list<'a>(
        &self,
        center: Vec3,
        reach: f32,
        own: usize,
        most: usize,
        list: &'a mut List,
    ) -> &'a [[u32; 4]] {
        let (mut count, own) = (0, own as u32);
        self.scan(
            center,
            reach,
            #[inline(always)]
            |places, hits| {
                let hits = hits & !u32x4::from(places).simd_eq(u32x4::splat(own)).to_bitmask();
                if hits != 0 {
                    for (lane, place) in places.into_iter().enumerate() {
                        list[count % LISTED] = place;
                        count += (hits >> lane & 1) as usize;
                    }
                }
                count < most
            },
        );
        list[count..count + 4].fill(own);
        list[..count.next_multiple_of(4)].as_chunks().0
    }

    /// The places of all bodies, in the order of their cells.
    pub fn order(&self) -> impl Iterator<Item = usize> {
        self.tables
            .iter()
            .flat_map(|table| &table.places[..table.count])
            .map(|&place| place as usize)
    }

    pub fn note_moved(&mut self, index: u32) {
        // Once there are as many as agents, looking at all is as fast.
        self.is_current &= self.moved.len() < self.indices.len();
        if self.is_current {
            self.moved.push(index);
        }
    }

    /// Between steps, visits at least the indices of the agents within `radius` of a point, some more than
    /// once. All are below `count`.
    pub fn candidates(&self, center: Vec2, radius: f32, count: usize, mut visit: impl FnMut(u32)) {
        if !self.is_current {
            return (0..count as u32).for_each(visit);
        }
        let reach = (radius + self.stride) * 1.001 + 1e-6 * center.abs().max_element();
        for table in self.tables.iter().filter(|table| table.count > 0) {
            table.runs(center, reach, |run| {
                table.places[run]
                    .iter()
                    .for_each(|&place| visit(self.indices[place as usize]));
                true
            });
        }
        self.moved.iter().copied().for_each(visit);
    }

    /// Copies what `candidates` needs.
    pub fn copy_from(&mut self, other: &Self) {
        self.tables
            .iter_mut()
            .zip(&other.tables)
            .for_each(|(own, other)| own.copy_from(other));
        self.indices.clone_from(&other.indices);
        self.moved.clone_from(&other.moved);
        (self.stride, self.is_current) = (other.stride, other.is_current);
    }
}
