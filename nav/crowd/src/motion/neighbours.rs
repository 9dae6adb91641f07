//! Finds the agents near a point.

use alloc::vec::Vec;
use core::ops::Range;

use glam::{Vec2, Vec3, Vec3Swizzles};
use wide::f32x4;

use crate::ground::STOREY;
use crate::math::{max, sqrt};

/// Wider agents are kept apart from the rest, so that a few tanks do not widen every search.
const SMALL_RADIUS: f32 = 0.6;
/// The cells of small agents and of large ones, in metres. A row's cells lie together in memory, so
/// narrow and tall ones make for few runs with little waste.
const CELLS: [Vec2; 2] = [Vec2::new(1.0, 2.0), Vec2::new(4.0, 4.0)];
const LEAST_CELLS: usize = 1024;

/// An agent as it is sorted.
#[derive(Clone, Copy, Default)]
pub(crate) struct Mark {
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
    /// X, Y, Z and radius, with three more of each so that any four can be loaded.
    columns: [Vec<f32>; 4],
    places: Vec<u32>,
    /// The cell of each body, while it is built.
    keys: Vec<u32>,
}

#[derive(Clone, Copy, Default)]
struct Layout {
    origin: Vec2,
    scale: Vec2,
    /// The cells from one row to the next, and one less than those of the table.
    pitch: u32,
    mask: u32,
    widest: f32,
}

impl Layout {
    #[inline(always)]
    fn cell(&self, point: Vec2) -> [u32; 2] {
        let cell = (point - self.origin) * self.scale;
        // Whatever lies outside shares the outermost cells.
        [(cell.x as i32).max(0) as u32, (cell.y as i32).max(0) as u32]
    }

    #[inline(always)]
    fn key(&self, [x, z]: [u32; 2]) -> u32 {
        z.wrapping_mul(self.pitch).wrapping_add(x) & self.mask
    }
}

impl Table {
    fn build(
        &mut self,
        marks: &[Mark],
        origin: Vec2,
        cell: Vec2,
        count: usize,
        is_own: impl Fn(&Mark) -> bool,
    ) {
        self.places.resize(count, 0);
        if count == 0 {
            return;
        }
        let cells = (2 * count).next_power_of_two().max(LEAST_CELLS);
        let pitch = sqrt(cells as f32 * cell.y / cell.x) as u32 | 1;
        let mut layout = Layout {
            origin,
            scale: cell.recip(),
            pitch,
            mask: cells as u32 - 1,
            widest: 0.0,
        };
        self.starts.clear();
        self.starts.resize(cells + 2, 0);
        self.keys.clear();
        for mark in marks.iter().filter(|it| is_own(it)) {
            let key = layout.key(layout.cell(mark.at.xz()));
            self.keys.push(key);
            self.starts[key as usize + 2] += 1;
            layout.widest = max(layout.widest, mark.radius);
        }
        let mut sum = 0;
        for start in &mut self.starts {
            sum += *start;
            *start = sum;
        }
        self.columns
            .iter_mut()
            .for_each(|column| column.resize(count + 3, 0.0));
        let [xs, ys, zs, radii] = self.columns.each_mut().map(|it| &mut it[..count]);
        for ((place, mark), &key) in (0..).zip(marks).filter(|it| is_own(it.1)).zip(&self.keys) {
            let start = &mut self.starts[key as usize + 1];
            let at = *start as usize;
            *start += 1;
            (xs[at], ys[at], zs[at], radii[at], self.places[at]) =
                (mark.at.x, mark.at.y, mark.at.z, mark.radius, place);
        }
        self.layout = layout;
    }

    /// Visits runs that hold, once each, at least the agents within `reach` of a point.
    #[inline(always)]
    fn runs(&self, center: Vec2, reach: f32, mut visit: impl FnMut(Range<usize>) -> bool) {
        let layout = &self.layout;
        let ([left, top], [right, bottom]) =
            (layout.cell(center - reach), layout.cell(center + reach));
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
        self.layout = other.layout;
        self.starts.clone_from(&other.starts);
        self.places.clone_from(&other.places);
    }
}

impl Neighbours {
    pub fn build(&mut self, marks: &[Mark], origin: Vec2) {
        let is_large = |mark: &Mark| mark.radius > SMALL_RADIUS;
        let large = marks.iter().filter(|it| is_large(it)).count();
        self.tables[0].build(marks, origin, CELLS[0], marks.len() - large, |it| {
            !is_large(it)
        });
        self.tables[1].build(marks, origin, CELLS[1], large, is_large);
        self.indices.clear();
        self.indices.extend(marks.iter().map(|mark| mark.index));
        self.moved.clear();
        self.moved.reserve(marks.len());
        (self.stride, self.is_current) = (0.0, true);
    }

    /// Visits the places of the agents on the storey of `center` whose edges are within `reach` of it,
    /// while `visit` returns true. It is only for use within a step.
    #[inline(always)]
    pub fn scan(&self, center: Vec3, reach: f32, mut visit: impl FnMut(usize) -> bool) {
        let (x, y, z) = (
            f32x4::splat(center.x),
            f32x4::splat(center.y),
            f32x4::splat(center.z),
        );
        let (reaches, storey) = (f32x4::splat(reach), f32x4::splat(STOREY));
        for table in &self.tables {
            if table.places.is_empty() {
                continue;
            }
            let ([xs, ys, zs, radii], count) = (&table.columns, table.places.len() + 3);
            let (xs, ys, zs, radii) = (&xs[..count], &ys[..count], &zs[..count], &radii[..count]);
            table.runs(center.xz(), reach + table.layout.widest, |run| {
                let mut at = run.start;
                while at < run.end {
                    let load = |column: &[f32]| {
                        f32x4::from_array(column[at..at + 4].try_into().unwrap_or_default())
                    };
                    let (dx, dz, limit) = (load(xs) - x, load(zs) - z, load(radii) + reaches);
                    let is_near = (dx * dx + dz * dz).simd_lt(limit * limit)
                        & (load(ys) - y).abs().simd_lt(storey);
                    let mut hits = is_near.to_bitmask() & ((1 << (run.end - at).min(4)) - 1);
                    while hits != 0 {
                        if !visit(table.places[at + hits.trailing_zeros() as usize] as usize) {
                            return false;
                        }
                        hits &= hits - 1;
                    }
                    at += 4;
                }
                true
            });
        }
    }

    /// The same for all of them.
    pub fn within(&self, center: Vec3, reach: f32, mut visit: impl FnMut(usize)) {
        self.scan(center, reach, |place| {
            visit(place);
            true
        });
    }

    /// The places of all bodies, in the order of their cells.
    pub fn order(&self) -> impl Iterator<Item = usize> {
        self.tables
            .iter()
            .flat_map(|table| &table.places)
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
        for table in self.tables.iter().filter(|table| !table.places.is_empty()) {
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
