//! The touched vertices, as one list of small numbers for each of their fields.

use alloc::vec::Vec;

use glam::IVec2;
use serde::{Deserialize, Serialize};

use super::grid::Grid;
use super::vertex::{MAX_LOOSE, Wear};
use crate::hash::pack;
use crate::save::error::{TerrainLoadError, require};

/// Each list holds, vertex by vertex and row by row, the difference from the value before.
/// In all but `height`, a run of zeros is written as a zero and its length.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Planes {
    /// Untouched vertices before this one.
    skipped: Vec<i64>,
    /// Loose minus dug. It has no runs, so its length bounds what a load allocates.
    height: Vec<i64>,
    /// The lesser of loose and dug.
    refilled: Vec<i64>,
    /// Repeats the one before where there is no loose ground.
    loose_material: Vec<i64>,
    scorch: Vec<i64>,
    burnt: Vec<i64>,
    bend: Vec<i64>,
}

impl Planes {
    /// Also gives the list of revetments, which format 2 added.
    pub fn encode(grid: &Grid, mut worn: Vec<(IVec2, Wear)>) -> (Self, Vec<i64>) {
        worn.sort_by_key(|(vertex, _)| pack(*vertex));
        worn.dedup_by_key(|(vertex, _)| *vertex);
        let columns = i64::from(grid.cells.x) + 1;
        let index = |vertex: IVec2| i64::from(vertex.y) * columns + i64::from(vertex.x);
        let field = |read: fn(&Wear) -> i64| worn.iter().map(move |(_, wear)| read(wear));
        let materials = worn.iter().scan(0, |last, (_, wear)| {
            *last = if wear.loose > 0 {
                wear.loose_material.into()
            } else {
                *last
            };
            Some(*last)
        });
        let planes = Self {
            skipped: with_runs(
                (0..)
                    .zip(&worn)
                    .map(|(count, (vertex, _))| index(*vertex) - count),
            ),
            height: differences(field(|wear| wear.offset().into())).collect(),
            refilled: with_runs(field(|wear| wear.loose.min(wear.dug).into())),
            loose_material: with_runs(materials),
            scorch: with_runs(field(|wear| wear.scorch.into())),
            burnt: with_runs(field(|wear| wear.burnt.into())),
            bend: with_runs(field(|wear| wear.bend.into())),
        };
        (planes, with_runs(field(|wear| wear.revetment.into())))
    }

    pub fn decode(
        &self,
        grid: &Grid,
        revetment: Option<&Vec<i64>>,
    ) -> Result<Vec<(IVec2, Wear)>, TerrainLoadError> {
        let none = with_runs(self.height.iter().map(|_| 0));
        let planes = [
            &self.skipped,
            &self.refilled,
            &self.loose_material,
            &self.scorch,
            &self.burnt,
            &self.bend,
            revetment.unwrap_or(&none),
        ];
        let mut readers = planes.map(|tokens| Reader {
            tokens,
            value: 0,
            repeats: 0,
        });
        let (mut height, mut least_skipped) = (0i64, 0);
        let mut next = |(count, step): (u64, &i64)| {
            let [skipped, refilled, material, scorch, burnt, bend, revetment] =
                readers.each_mut().map(Reader::next);
            height = height.checked_add(*step)?;
            least_skipped = u64::try_from(skipped?)
                .ok()
                .filter(|&skipped| skipped >= least_skipped)?;
            let index =
                Some(least_skipped + count).filter(|&index| index < grid.vertices().count())?;
            let refilled = u32::try_from(refilled?).ok()?;
            let apart = refilled.checked_add(height.unsigned_abs().try_into().ok()?)?;
            let (loose, dug) = if height > 0 {
                (apart, refilled)
            } else {
                (refilled, apart)
            };
            let wear = Wear {
                dug,
                loose,
                bend: bend?.try_into().ok()?,
                scorch: scorch?.try_into().ok()?,
                loose_material: if loose > 0 {
                    material?.try_into().ok()?
                } else {
                    material.map(|_| 0)?
                },
                burnt: burnt.filter(|burnt| (0..=1).contains(burnt))? == 1,
                revetment: revetment?.try_into().ok()?,
            };
            (loose <= MAX_LOOSE).then(|| (grid.vertices().nth(index), wear))
        };
        let worn: Option<Vec<_>> = (0..).zip(&self.height).map(&mut next).collect();
        require(
            worn.is_some()
                && readers
                    .iter()
                    .all(|it| it.tokens.is_empty() && it.repeats == 0),
            "vertices",
        )?;
        Ok(worn.unwrap_or_default())
    }
}

fn differences(values: impl Iterator<Item = i64>) -> impl Iterator<Item = i64> {
    values.scan(0, |last, value| {
        Some(value - core::mem::replace(last, value))
    })
}

fn with_runs(values: impl Iterator<Item = i64>) -> Vec<i64> {
    let (mut tokens, mut in_run) = (Vec::new(), false);
    for difference in differences(values) {
        match tokens.last_mut() {
            Some(length) if in_run && difference == 0 => *length += 1,
            _ if difference == 0 => tokens.extend([0, 1]),
            _ => tokens.push(difference),
        }
        in_run = difference == 0;
    }
    tokens
}

struct Reader<'a> {
    tokens: &'a [i64],
    value: i64,
    repeats: i64,
}

impl Reader<'_> {
    fn next(&mut self) -> Option<i64> {
        if self.repeats == 0 {
            match *self.tokens.split_off_first()? {
                0 => {
                    self.repeats = *self
                        .tokens
                        .split_off_first()
                        .filter(|&&length| length > 0)?
                }
                difference => (self.value, self.repeats) = (self.value.checked_add(difference)?, 1),
            }
        }
        self.repeats -= 1;
        Some(self.value)
    }
}
