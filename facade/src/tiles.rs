//! A tile map and a mover as a search space.

use glam::{DVec3, IVec2, UVec2, Vec2, Vec3};
use underfoot_nav::{
    CellGrid, Cost, FiniteSpace, Revision, SearchSpace, Step, TILE_SIDE, TiledSpace, Traveller,
};
use underfoot_tilemap_z::{
    LandShape, Mover, Static, StepFilter, TileDirection, TileMap, TilePosition,
};
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// The most that one metre in a straight line costs in steps: the hypotenuse of 1024 and 424.
const DEAREST_METRE: f32 = 1109.0;

/// Lets routes be found on a [`TileMap`].
pub trait AsTileSpace {
    /// The map as `mover` can walk it. This copies and prepares nothing, so make one for each query.
    fn as_space<F: StepFilter>(&self, mover: Mover<F>) -> TileSpace<'_, F>;
}

impl AsTileSpace for TileMap {
    fn as_space<F: StepFilter>(&self, mover: Mover<F>) -> TileSpace<'_, F> {
        TileSpace {
            map: self,
            mover,
            z_scale: 0.1,
            filter_revision: 0,
        }
    }
}

/// A [`TileMap`] and a [`Mover`] as a [`SearchSpace`], whose steps are exactly [`TileMap::steps`].
///
/// Tile (x, y, z) is the point (x + 0.5, z times the Z scale, y + 0.5), and a straight, level step
/// costs 1. A larger body's point is the middle of its footprint. A place that the mover's filter
/// calls taken can be left but not entered, so a body is never in its own way. To chase another body,
/// give the query a goal radius of 1.5.
///
/// A search needs memory only for the places that it visits. Only a
/// [`RouteHierarchy`](underfoot_nav::RouteHierarchy) knows beforehand that a goal is walled in, so on
/// a large map give queries one, or a budget. A hierarchy depends on the map's contents, the mover's
/// rules and [what its filter ignores](StepFilter::ignores_id), and not on other bodies.
///
/// The body is the mover's [footprint](Mover::with_footprint); a traveller's radius and size play no part.
///
/// ```
/// use underfoot::prelude::*;
///
/// let mut map = TileMap::new([7168, 4096])?;
/// map.fill_walkable([10, 0], [10, 19], false)?;
/// let space = map.as_space(Mover::UO);
///
/// let trip = RouteQuery::new(TilePosition::new([9, 0], 0), TilePosition::new([11, 0], 0));
/// let mut route = Route::new();
/// let outcome = NavSearch::new(&space).find(&space, trip.with_budget(10_000), &mut route);
/// assert_eq!((outcome, route.cost()), (RouteOutcome::Found, 42.0));
/// # Ok::<(), TileMapError>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct TileSpace<'a, F = ()> {
    map: &'a TileMap,
    mover: Mover<F>,
    z_scale: f32,
    filter_revision: u64,
}

/// A setting that a [`TileSpace`] refuses.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum TileSpaceError {
    /// The Z scale is out of its range.
    #[error("the z scale is {value}, but must be 0.001 to 1000")]
    #[non_exhaustive]
    ZScale {
        /// What was given.
        value: f32,
    },
}

impl<F: StepFilter> TileSpace<'_, F> {
    /// Sets the height of one Z in tile widths, for points and goal radii. The default is 0.1.
    ///
    /// # Errors
    /// If it is not from 0.001 to 1000.
    pub fn with_z_scale(self, z_scale: f32) -> Result<Self, TileSpaceError> {
        if !(0.001..=1000.0).contains(&z_scale) {
            return Err(TileSpaceError::ZScale { value: z_scale });
        }
        Ok(Self { z_scale, ..self })
    }

    /// The height of one Z in tile widths.
    pub fn z_scale(&self) -> f32 {
        self.z_scale
    }

    /// Sets a number that differs whenever the answers of the mover's filter do, such as a hash of
    /// where the crowd stands. Sliced searches and landmarks need it to notice the change.
    pub fn with_filter_revision(self, filter_revision: u64) -> Self {
        Self {
            filter_revision,
            ..self
        }
    }

    /// The place to stand, taken or not, that is nearest to `point` and within `range` of it. A tie
    /// goes to the least position. The work grows with the square of the distance searched.
    pub fn nearest(&self, point: impl Into<Vec3>, range: f32) -> Option<TilePosition> {
        let point = Some(point.into()).filter(|point| point.is_finite() && range >= 0.0)?;
        let last = self.map.size().as_ivec2() - 1;
        let [low, high] = [
            (IVec2::ZERO, TilePosition::MIN_Z),
            (last, TilePosition::MAX_Z),
        ]
        .map(|(cell, z)| self.position(TilePosition::new(cell, z)));
        let inside = point.clamp(low, high);
        let middle = IVec2::new(inside.x as i32, inside.z as i32).min(last);
        let squared = |to: Vec3| DVec3::distance_squared(point.into(), to.into());

        let mut best = (f64::from(range) * f64::from(range), None);
        for ring in 0..=last.max_element() {
            let gap = f64::from((ring - 1).max(0));
            if ring > 0 && squared(inside) + gap * gap >= best.0 {
                break;
            }
            for y in (middle.y - ring).max(0)..=(middle.y + ring).min(last.y) {
                let is_whole_row = (y - middle.y).abs() == ring;
                let stride = if is_whole_row { 1 } else { 2 * ring as usize };
                for x in (middle.x - ring..=middle.x + ring).step_by(stride) {
                    self.places_in(IVec2::new(x, y), |place| {
                        let distance = squared(self.position(place));
                        let wins_tie = best.1.is_none_or(|other| place < other);
                        if distance < best.0 || (distance == best.0 && wins_tie) {
                            best = (distance, Some(place));
                        }
                    });
                }
            }
        }
        best.1
    }

    fn places_in(&self, cell: IVec2, visit: impl FnMut(TilePosition)) {
        self.map
            .standing_heights(cell, &self.lone_mover())
            .map(|z| TilePosition::new(cell, z))
            .for_each(visit);
    }

    fn lone_mover(&self) -> Mover<Alone<'_, F>> {
        self.mover.with_filter(Alone(self.mover.filter()))
    }

    fn alone(&self) -> TileSpace<'_, Alone<'_, F>> {
        self.map.as_space(self.lone_mover())
    }

    /// How far a body's middle is from that of its position's cell: half a cell on an even side.
    fn origin(&self) -> Vec2 {
        (1 - self.mover.footprint() % 2).as_vec2() * 0.5
    }

    /// A hash of `contents` and of all that decides the steps on them, but for other bodies.
    fn with_rules(&self, contents: u64) -> u64 {
        let mover = &self.mover;
        let rules = [
            mover.body_height().into(),
            mover.footprint().x as u16,
            mover.footprint().y as u16,
            mover.max_climb(),
            mover.max_drop(),
            mover.climb_cost(),
            mover.diagonal_rule() as u16,
            mover.swimming() as u16,
            mover.land_rule() as u16,
        ];
        let seed = xxh3_64_with_seed(&mover.filter().ignores_id().to_le_bytes(), contents);
        xxh3_64_with_seed(rules.map(u16::to_le_bytes).as_flattened(), seed)
    }

    /// A hash of the filter's state and type. The type's name tells a ghost's space from a walker's.
    /// It may differ between builds, which is harmless, since this is never saved.
    fn filter_hash(&self) -> u64 {
        xxh3_64_with_seed(core::any::type_name::<F>().as_bytes(), self.filter_revision)
    }
}

impl<F: StepFilter> SearchSpace for TileSpace<'_, F> {
    type Node = TilePosition;

    fn key(&self, node: TilePosition) -> Option<u64> {
        // A cell on a map takes 15 bits each way, and a standing height 10.
        self.map.can_stand(node, &self.lone_mover()).then(|| {
            let (cell, z) = (node.cell(), node.z() - TilePosition::MIN_Z);
            (z as u64) << 32 | (cell.y as u64) << 16 | cell.x as u64
        })
    }

    fn node(&self, key: u64) -> TilePosition {
        let [x, y, z] = [0, 16, 32].map(|shift| (key >> shift) as u16);
        let z = TilePosition::MIN_Z.saturating_add_unsigned(z);
        TilePosition::from_xyz(x.into(), y.into(), z)
    }

    fn position(&self, node: TilePosition) -> Vec3 {
        let middle = node.cell().as_vec2() + 0.5 + self.origin();
        Vec3::new(middle.x, f32::from(node.z()) * self.z_scale, middle.y)
    }

    fn steps(&self, from: TilePosition, mut visit: impl FnMut(Step<TilePosition>)) {
        for step in self.map.steps(from, &self.mover) {
            visit(Step::new(step.to, cost_of(step.cost)));
        }
    }

    fn steps_for(
        &self,
        from: TilePosition,
        traveller: &Traveller,
        visit: impl FnMut(Step<TilePosition>),
    ) {
        if traveller.sees_bodies() {
            self.steps(from, visit);
        } else {
            self.alone().steps(from, visit);
        }
    }

    fn tiles(&self) -> Option<&dyn TiledSpace<TilePosition>> {
        Some(self)
    }

    fn estimate(&self, from: TilePosition, to: TilePosition) -> Cost {
        cost_of(self.mover.least_cost(from, to))
    }

    fn estimate_near(&self, from: TilePosition, to: TilePosition, radius: f32) -> Cost {
        // The route may end this much lower than the goal, and this much short of it.
        let lowest = (f32::from(to.z()) - radius / self.z_scale - 2.0) as i16;
        let short = (radius * DEAREST_METRE + 1.0) as u32;
        let to = TilePosition::new(to.cell(), lowest);
        cost_of(self.mover.least_cost(from, to).saturating_sub(short))
    }

    fn may_reach(&self, from: TilePosition, to: TilePosition) -> bool {
        // A large body may take `to` itself, and only the cells that it newly covers are asked about.
        from == to || self.mover.footprint() != UVec2::ONE || !self.mover.filter().is_taken(to)
    }

    fn revision(&self) -> Revision {
        let state = [self.filter_hash(), self.z_scale.to_bits().into()].map(u64::to_le_bytes);
        let contents = self.with_rules(self.map.revision().to_bits());
        Revision::new(xxh3_64_with_seed(state.as_flattened(), contents))
    }
}

impl<F: StepFilter> FiniteSpace for TileSpace<'_, F> {
    fn nodes(&self, mut visit: impl FnMut(TilePosition)) {
        let size = self.map.size().as_ivec2();
        for y in 0..size.y {
            for x in 0..size.x {
                self.places_in(IVec2::new(x, y), &mut visit);
            }
        }
    }

    fn steps_into(&self, node: TilePosition, mut visit: impl FnMut(Step<TilePosition>)) {
        for direction in TileDirection::ALL {
            self.places_in(node.cell().saturating_sub(direction.offset()), |from| {
                if self.map.step(from, direction, &self.mover) == Ok(node) {
                    visit(Step::new(from, self.estimate(from, node)));
                }
            });
        }
    }

    fn steps_into_for(
        &self,
        node: TilePosition,
        traveller: &Traveller,
        visit: impl FnMut(Step<TilePosition>),
    ) {
        if traveller.sees_bodies() {
            self.steps_into(node, visit);
        } else {
            self.alone().steps_into(node, visit);
        }
    }
}

impl<F: StepFilter> TiledSpace<TilePosition> for TileSpace<'_, F> {
    fn cells(&self) -> CellGrid {
        CellGrid::new(self.map.size(), self.origin(), 1.0)
    }

    fn cell_of(&self, node: TilePosition) -> IVec2 {
        node.cell()
    }

    fn nodes_in_cell(&self, cell: IVec2, visit: &mut dyn FnMut(TilePosition)) {
        self.places_in(cell, visit);
    }

    fn tile_stamp(&self, tile: UVec2) -> u64 {
        self.square_stamp(0, tile)
    }

    fn square_stamp(&self, level: u32, square: UVec2) -> u64 {
        let side = TILE_SIDE << (3 * level.min(4));
        let min = square.min(UVec2::splat(TileMap::MAX_SIDE.div_ceil(side))) * side;
        self.with_rules(
            self.map
                .content_hash(min.as_ivec2(), (min + side - 1).as_ivec2()),
        )
    }

    fn is_tile_empty(&self, tile: UVec2) -> bool {
        // One of nav's tiles is one of the map's chunks.
        let first = tile.min(UVec2::splat(TileMap::MAX_SIDE)) * TILE_SIDE;
        !self.map.may_stand_in_chunk(first.as_ivec2(), &self.mover)
    }

    fn reach(&self, _: &Traveller) -> u32 {
        // Half the body, one step, and the far corners of stretched land.
        let is_stretched = self.mover.land_rule().shape() != LandShape::FlatTopped;
        self.mover.footprint().max_element() / 2 + 1 + u32::from(is_stretched)
    }

    fn bodies(&self) -> Option<u64> {
        self.mover.filter().has_bodies().then(|| self.filter_hash())
    }
}

/// A filter with no other bodies in it.
struct Alone<'a, F>(&'a F);

impl<F: StepFilter> StepFilter for Alone<'_, F> {
    fn ignores(&self, cell: IVec2, item: &Static) -> bool {
        self.0.ignores(cell, item)
    }
}

/// Exact, since the map's unit is a power of two.
#[inline]
fn cost_of(units: u32) -> Cost {
    Cost::ceil(1.0 / Mover::STRAIGHT_COST as f32) * units
}
