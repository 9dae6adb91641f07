//! Many routes at once.

use alloc::vec::Vec;

use super::nav_search::NavSearch;
use super::query::RouteQuery;
use crate::route::found::Route;
use crate::route::outcome::RouteOutcome;
use crate::space::search_space::SearchSpace;

/// Finds many routes at once, with the same results as one [`NavSearch`] in a loop.
///
/// With the `parallel` feature it has a scratch for each thread of the current rayon pool, and
/// uses them all. Without it, it runs on the calling thread.
#[derive(Clone, Debug)]
pub struct NavBatch {
    searches: Vec<NavSearch>,
    outcomes: Vec<RouteOutcome>,
}

impl NavBatch {
    /// A batch with dense scratches, as from [`NavSearch::new`].
    pub fn new<S: SearchSpace>(space: &S) -> Self {
        Self::with(|| NavSearch::new(space))
    }

    /// A batch with sparse scratches, as from [`NavSearch::sparse`].
    pub fn sparse() -> Self {
        Self::with(NavSearch::sparse)
    }

    /// Answers `queries[i]` into `routes[i]`, and returns the outcomes in the same order.
    ///
    /// `routes` is lengthened if it is too short, and any further routes are left as they are.
    /// A query that runs out of budget cannot be resumed.
    #[must_use = "a route is empty unless its outcome is found or partial"]
    pub fn find<S>(
        &mut self,
        space: &S,
        queries: &[RouteQuery<'_, S::Node>],
        routes: &mut Vec<Route<S::Node>>,
    ) -> &[RouteOutcome]
    where
        S: SearchSpace + Sync,
        S::Node: Send + Sync,
    {
        routes.resize_with(routes.len().max(queries.len()), Route::new);
        self.outcomes
            .resize(queries.len(), RouteOutcome::Unreachable);
        let jobs = queries.iter().zip(routes).zip(&mut self.outcomes);
        share(
            &mut self.searches,
            jobs,
            |search, ((query, route), outcome)| {
                *outcome = search.find(space, *query, route);
            },
        );
        &self.outcomes
    }

    fn with(search: impl FnMut() -> NavSearch) -> Self {
        #[cfg(feature = "parallel")]
        let threads = rayon::current_num_threads();
        #[cfg(not(feature = "parallel"))]
        let threads = 1;
        Self {
            searches: core::iter::repeat_with(search).take(threads).collect(),
            outcomes: Vec::new(),
        }
    }
}

/// Each thread takes the next job when it is free, since routes differ widely in their work.
#[cfg(feature = "parallel")]
fn share<J>(
    searches: &mut [NavSearch],
    jobs: impl Iterator<Item = J> + Send,
    work: impl Fn(&mut NavSearch, J) + Sync,
) {
    use rayon::prelude::*;

    let jobs = std::sync::Mutex::new(jobs);
    let next = || jobs.lock().ok()?.next();
    searches.par_iter_mut().with_max_len(1).for_each(|search| {
        while let Some(job) = next() {
            work(search, job);
        }
    });
}

#[cfg(not(feature = "parallel"))]
fn share<J>(
    searches: &mut [NavSearch],
    jobs: impl Iterator<Item = J>,
    work: impl Fn(&mut NavSearch, J),
) {
    jobs.for_each(|job| work(&mut searches[0], job));
}
