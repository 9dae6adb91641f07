//! What only the caller knows: which statics do not count, and where other bodies are.

use glam::IVec2;

use crate::cell::{Static, StaticFlags, TilePosition};

/// The caller's say in a step. Give one to [`Mover::with_filter`](crate::Mover::with_filter).
///
/// Its methods must be pure: they may be asked any number of times. `()` filters nothing.
///
/// ```
/// use underfoot_tilemap_z::{Mover, StepFilter, StepRefusal, TileDirection, TileMap, TilePosition};
///
/// struct Crowd(Vec<TilePosition>);
///
/// impl StepFilter for Crowd {
///     fn is_taken(&self, place: TilePosition) -> bool {
///         self.0.iter().any(|body| body.cell() == place.cell() && body.z().abs_diff(place.z()) < 15)
///     }
/// }
///
/// let map = TileMap::new([4, 4])?;
/// let crowd = Crowd(vec![TilePosition::new([1, 0], 0)]);
/// let mover = Mover::UO.with_filter(&crowd);
/// let step = map.step(TilePosition::new([0, 0], 0), TileDirection::East, &mover);
/// assert_eq!(step, Err(StepRefusal::Taken));
/// # Ok::<(), underfoot_tilemap_z::TileMapError>(())
/// ```
pub trait StepFilter {
    /// Whether to act as if `item` in `cell` were not there, neither as an obstacle nor as a floor.
    #[inline]
    fn ignores(&self, cell: IVec2, item: &Static) -> bool {
        let _ = (cell, item);
        false
    }

    /// Whether another body is in the way of one whose feet would be at `place`.
    ///
    /// It is asked about the side cells of a diagonal step too.
    #[inline]
    fn is_taken(&self, place: TilePosition) -> bool {
        let _ = place;
        false
    }

    /// A number that stands for what [`Self::ignores`] answers, and is the same on every peer.
    ///
    /// Routes that are prepared for one filter, as in a hierarchy, are used with any other that has
    /// the same number. So a filter that ignores anything must not keep the default, which is 0.
    /// [`IgnoreDoors`] has 1.
    #[inline]
    fn ignores_id(&self) -> u64 {
        0
    }

    /// False promises that [`Self::is_taken`] is never true, which spares a search some work.
    #[inline]
    fn has_bodies(&self) -> bool {
        true
    }
}

impl StepFilter for () {
    #[inline]
    fn has_bodies(&self) -> bool {
        false
    }
}

impl<F: StepFilter + ?Sized> StepFilter for &F {
    #[inline]
    fn ignores(&self, cell: IVec2, item: &Static) -> bool {
        (**self).ignores(cell, item)
    }

    #[inline]
    fn is_taken(&self, place: TilePosition) -> bool {
        (**self).is_taken(place)
    }

    #[inline]
    fn ignores_id(&self) -> u64 {
        (**self).ignores_id()
    }

    #[inline]
    fn has_bodies(&self) -> bool {
        (**self).has_bodies()
    }
}

/// Ignores every static flagged [`StaticFlags::DOOR`]: for ghosts, and for planning a route for
/// someone who opens doors.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct IgnoreDoors;

impl StepFilter for IgnoreDoors {
    #[inline]
    fn ignores(&self, _: IVec2, item: &Static) -> bool {
        item.flags().contains(StaticFlags::DOOR)
    }

    #[inline]
    fn ignores_id(&self) -> u64 {
        1
    }

    #[inline]
    fn has_bodies(&self) -> bool {
        false
    }
}
