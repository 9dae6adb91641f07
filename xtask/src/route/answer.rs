//! One search, and how its result is told.

use anyhow::{Context, Result, bail};
use serde_json::Value;
use underfoot::nav::{
    NavSearch, Route, RouteHierarchy, RouteOutcome, RouteQuery, SearchSpace, Traveller,
};

use super::request::Options;
use crate::picture::overlay::Overlay;
use crate::progress;
use crate::report::{Report, Style};

/// A person is shown a list only up to this length.
const MOST_SHOWN: usize = 24;

pub struct Answer<N> {
    /// Empty if the goal cannot be reached.
    pub route: Route<N>,
    pub overlay: Overlay,
    expanded: u64,
    used_hierarchy: bool,
}

impl<N: Copy + Eq> Answer<N> {
    pub fn find(
        space: &(impl SearchSpace<Node = N> + Sync),
        [from, to]: [N; 2],
        options: &Options,
    ) -> Result<Self> {
        let hierarchy = options.hierarchy.then(|| {
            let bar = progress::tiles("building the hierarchy");
            RouteHierarchy::new_with_progress(space, Traveller::new(), bar)
        });
        let hierarchy = hierarchy
            .transpose()
            .with_context(|| format!("{}: --hierarchy", options.map.display()))?;
        let (mut search, mut route, query) = (
            NavSearch::new(space),
            Route::new(),
            RouteQuery::new(from, to),
        );
        match search.find(
            space,
            hierarchy
                .as_ref()
                .map_or(query, |it| query.with_hierarchy(it)),
            &mut route,
        ) {
            RouteOutcome::Found | RouteOutcome::Unreachable => Ok(Self {
                route,
                expanded: search.expanded(),
                used_hierarchy: search.used_hierarchy(),
                overlay: hierarchy
                    .map(|it| Overlay::new(space, &it, to, &options.show))
                    .unwrap_or_default(),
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
        if self.used_hierarchy {
            report.add("used_hierarchy", true);
        }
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
