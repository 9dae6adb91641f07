//! Colliders as obstacles on a grid.

use alloc::vec::Vec;

use underfoot_nav::{NavError, NavGrid, Obstacle, ObstacleId};
use underfoot_spatial::{Filter, Shape, SpatialIndex};

/// Remembers which colliders are stamped on one [`NavGrid`], so that they can move and be lifted.
/// A collider's (x, y) is the grid's (x, z).
///
/// It belongs with its grid: clone and roll back the two together. To save a grid, [`lift`](Self::lift)
/// the colliders from a clone, and stamp them again after loading.
///
/// ```
/// use underfoot::prelude::*;
/// use underfoot::spatial::{Collider, Filter};
///
/// let (mut grid, mut obstacles) = (NavGrid::new([8, 8])?, ColliderObstacles::new());
/// let mut index = SpatialIndex::new();
/// for x in [1.5, 2.5, 3.5] {
///     index.rebuild([Collider::circle("cart", [x, 4.5], 0.4)]);
///     obstacles.stamp(&mut grid, &index, Filter::any())?;
/// }
/// assert!(grid.is_open([2, 4]) && !grid.is_open([3, 4]));
/// # Ok::<(), NavError>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct ColliderObstacles {
    stamps: Vec<Stamp>,
    /// Working memory, which is empty between calls.
    next: Vec<Stamp>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Stamp {
    obstacle: Obstacle,
    id: ObstacleId,
}

impl Stamp {
    /// After a load or a rollback, its id may name nothing, or another obstacle.
    fn is_on(&self, grid: &NavGrid) -> bool {
        grid.obstacle(self.id) == Some(self.obstacle)
    }
}

impl ColliderObstacles {
    /// Nothing stamped.
    #[must_use]
    pub fn new() -> Self {
        Self::default()
    }

    /// Blocks the cells under the colliders that pass `filter`, in place of those of the last call.
    ///
    /// A collider with the same shape and place in the list as before costs one look-up, so put
    /// the lasting ones first. This allocates only while it, or the grid, needs more room than before.
    ///
    /// # Errors
    /// If a collider is too large or too far out for [`NavGrid::stamp`]. The last call's obstacles stay.
    pub fn stamp<E: Copy + Eq>(
        &mut self,
        grid: &mut NavGrid,
        index: &SpatialIndex<E>,
        filter: Filter<E>,
    ) -> Result<(), NavError> {
        // The new are stamped before the old are lifted. A cell under both then never opens, so
        // the regions on its two sides are not joined only to be split again.
        let colliders = index.colliders().iter();
        let result = colliders
            .filter(|collider| filter.accepts(collider))
            .try_for_each(|collider| {
                let obstacle = obstacle_of(collider.shape());
                let id = match self.stamps.get(self.next.len()) {
                    Some(old) if old.obstacle == obstacle && old.is_on(grid) => old.id,
                    _ => grid.stamp(obstacle)?,
                };
                self.next.push(Stamp { obstacle, id });
                Ok(())
            });
        if result.is_ok() {
            lift_all_but(grid, &self.stamps, &self.next);
            self.stamps.clone_from(&self.next);
        } else {
            lift_all_but(grid, &self.next, &self.stamps);
        }
        self.next.clear();
        result
    }

    /// Takes the colliders off the grid. Its other obstacles and closed cells stay.
    pub fn lift(&mut self, grid: &mut NavGrid) {
        lift_all_but(grid, &self.stamps, &[]);
        self.stamps.clear();
    }
}

/// Lifts each stamp that is not at the same place in `kept`.
fn lift_all_but(grid: &mut NavGrid, stamps: &[Stamp], kept: &[Stamp]) {
    for (place, stamp) in stamps.iter().enumerate() {
        if kept.get(place) != Some(stamp) && stamp.is_on(grid) {
            grid.lift(stamp.id);
        }
    }
}

fn obstacle_of(shape: Shape) -> Obstacle {
    match shape {
        Shape::Circle(circle) => Obstacle::circle(circle.center(), circle.radius()),
        Shape::Capsule(it) => Obstacle::capsule(it.start(), it.end(), it.radius()),
        Shape::RotatedRect(rect) => {
            let angle = libm::atan2f(rect.axis().y, rect.axis().x);
            Obstacle::rotated_rect(rect.center(), rect.size(), angle)
        }
        // An upright box is its own bounds.
        _ => Obstacle::rect(shape.bounds().min(), shape.bounds().max()),
    }
}
