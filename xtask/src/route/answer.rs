//! One search, and how its result is told.

use anyhow::{Result, bail};
use serde_json::Value;
use underfoot::nav::{NavSearch, Route, RouteOutcome, RouteQuery, SearchSpace};

use crate::report::{Report, Style};

/// A person is shown a list only up to this length.
const MOST_SHOWN: usize = 24;

pub struct Answer<N> {
    /// Empty if the goal cannot be reached.
    pub route: Route<N>,
    expanded: u64,
}

impl<N: Copy + Eq> Answer<N> {
    pub fn find(space: &impl SearchSpace<Node = N>, [from, to]: [N; 2]) -> Result<Self> {
        let (mut search, mut route) = (NavSearch::new(space), Route::new());
        match search.find(space, RouteQuery::new(from, to), &mut route) {
            RouteOutcome::Found | RouteOutcome::Unreachable => Ok(Self {
                route,
                expanded: search.expanded(),
            }),
            other => bail!("the search ended as {other:?}"),
        }
    }

    /// The facts that every kind of map has. `points` are in the map's own coordinates.
    pub fn report(&self, points: Vec<impl Into<Value>>, style: Style) -> Report {
        let found = !self.route.is_empty();
        let cost = (self.route.exact_cost().to_f64() * 1e6).round() / 1e6;
        let mut report = Report::default();
        report
            .add("outcome", if found { "found" } else { "unreachable" })
            .add("cost", found.then_some(cost))
            .add("nodes", self.route.nodes().len())
            .add("expanded", self.expanded)
            .add("points", list(points, style));
        report
    }
}

/// All of a list for a program, and only the length of a long one for a person.
pub fn list(items: Vec<impl Into<Value>>, style: Style) -> Value {
    if style.json || items.len() <= MOST_SHOWN {
        items.into()
    } else {
        format!("{} (--json lists them)", items.len()).into()
    }
}

/// To a thousandth.
pub fn rounded(value: f32) -> f64 {
    (f64::from(value) * 1e3).round() / 1e3
}
