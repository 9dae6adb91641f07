//! The settings of a road.

use alloc::vec::Vec;

use super::point::RibbonPoint;
use super::section::Rail;
use super::spline;
use super::surface::RibbonSurface;
use crate::check::{self, Checked};
use crate::error::GroundError;
use crate::order::{max, min};

const MAX_POINTS: usize = 1 << 16;

/// The settings of a [`RibbonSurface`], from [`RibbonSurface::builder`].
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct RibbonBuilder {
    points: Vec<RibbonPoint>,
    gaps: Vec<[f32; 2]>,
    kerb: Option<[f32; 2]>,
    edge_margin: f32,
    closed: bool,
}

impl RibbonSurface {
    /// Starts a road through 2 to 65,536 points.
    pub fn builder(points: impl IntoIterator<Item = RibbonPoint>) -> RibbonBuilder {
        RibbonBuilder {
            points: points.into_iter().take(MAX_POINTS + 1).collect(),
            gaps: Vec::new(),
            kerb: None,
            edge_margin: 0.0,
            closed: false,
        }
    }
}

impl RibbonBuilder {
    /// Leaves out the road strictly between two distances along it, in metres. Gaps may overlap.
    pub fn gap(mut self, start: f32, end: f32) -> Self {
        self.gaps.push([start, end]);
        self
    }

    /// Makes the outer `width` metres of each side rise evenly to `height` metres at the edge.
    /// The two kerbs must leave some road between them.
    pub fn kerb(self, width: f32, height: f32) -> Self {
        Self {
            kerb: Some([width, height]),
            ..self
        }
    }

    /// Carries the ground on for `margin` metres past each edge, without changing the half-width
    /// that hits report, so that a wheel just over the line does not fall. The default is 0.
    pub fn edge_margin(self, margin: f32) -> Self {
        Self {
            edge_margin: margin,
            ..self
        }
    }

    /// Joins the last point smoothly to the first, which must not be repeated. Needs 3 points.
    pub fn closed(self) -> Self {
        Self {
            closed: true,
            ..self
        }
    }

    /// Builds the road.
    ///
    /// # Errors
    /// If a setting is out of range, the road has no heading somewhere (a repeated point, a
    /// vertical stretch, an exact reversal), or it needs more than 1,048,576 straight pieces.
    pub fn build(&self) -> Result<RibbonSurface, GroundError> {
        self.check()?;
        let rails = Rail::across(self.kerb.unwrap_or_default(), self.edge_margin);
        Ok(RibbonSurface::new(
            spline::stations(&self.points, self.closed)?,
            rails,
            self.merged_gaps(),
            self.closed,
        ))
    }

    fn check(&self) -> Checked {
        let least = 2 + u64::from(self.closed);
        check::count(
            "the number of ribbon points",
            self.points.len() as u64,
            least..=MAX_POINTS as u64,
        )?;
        for (index, point) in self.points.iter().enumerate() {
            point
                .check()
                .map_err(|error| error.in_item("point", index))?;
        }
        for (index, &[start, end]) in self.gaps.iter().enumerate() {
            check::coordinates("start", &[start])
                .and(check::value("end", end, end > start, "above start"))
                .map_err(|error| error.in_item("gap", index))?;
        }
        if let Some([width, height]) = self.kerb {
            let narrowest = self
                .points
                .iter()
                .map(RibbonPoint::width)
                .fold(f32::MAX, min);
            let fits = width > 0.0 && width < narrowest / 2.0;
            check::value(
                "the kerb's width",
                width,
                fits,
                "above 0 and below half the road's width",
            )?;
            check::coordinates("the kerb's height", &[height])?;
        }
        let margin = self.edge_margin;
        check::value(
            "edge_margin",
            margin,
            (0.0..=check::MAX_COORDINATE).contains(&margin),
            "from 0 to 1e9",
        )
    }

    fn merged_gaps(&self) -> Vec<[f32; 2]> {
        let mut gaps = self.gaps.clone();
        gaps.sort_by(|a, b| a[0].total_cmp(&b[0]));
        gaps.dedup_by(|next, kept| {
            let joins = next[0] <= kept[1];
            if joins {
                kept[1] = max(kept[1], next[1]);
            }
            joins
        });
        gaps
    }
}
