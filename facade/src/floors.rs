//! Any ground as the source of a floor grid.

use core::fmt;

use glam::{Vec2, Vec3};
use underfoot_ground::{GroundSurface, SurfaceHit};
use underfoot_nav::{Floor, FloorSource, Geometry};

/// Lets a [`FloorGrid`](underfoot_nav::FloorGrid) be baked from any [`GroundSurface`].
pub trait AsFloors: GroundSurface {
    /// Every floor of this ground, at a cost of 1 and with no tags.
    fn as_floors(&self) -> GroundFloors<&Self> {
        GroundFloors::new(self)
    }
}

impl<S: GroundSurface + ?Sized> AsFloors for S {}

/// A [`GroundSurface`] as a [`FloorSource`].
///
/// What lies under the earth, such as a pad buried in a hill, is left out.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct GroundFloors<S>(S);

/// [`GroundFloors`] with costs and tags, from [`GroundFloors::with_rule`].
#[derive(Clone, Copy)]
#[must_use]
pub struct RuledFloors<S, R> {
    ground: GroundFloors<S>,
    rule: R,
}

impl<S: GroundSurface> GroundFloors<S> {
    /// Like [`AsFloors::as_floors`], but owns the surface, so that a tuple need not be kept apart.
    pub fn new(surface: S) -> Self {
        Self(surface)
    }

    /// Passes each floor through `rule(x, z, hit, floor)`, which can give it a cost or tags.
    ///
    /// The rule must be pure. Where its answer changes, re-bake as for any other change.
    ///
    /// ```
    /// use underfoot::prelude::*;
    ///
    /// let (min, max) = ([0.0, 0.0], [8.0, 8.0]);
    /// let layout = TerrainLayout::new("dirt").with_rect([4.0, 0.0], [8.0, 8.0], "sand");
    /// let terrain = Terrain::builder(min, max).layout(layout).build()?;
    /// let dirt = terrain.column_at(1.0, 1.0).map(|column| column.material);
    ///
    /// let source = terrain.as_ground().as_floors().with_rule(|x, z, _hit, floor| {
    ///     let is_dirt = terrain.column_at(x, z).map(|column| column.material) == dirt;
    ///     floor.with_cost(if is_dirt { 1.0 } else { 3.0 })
    /// });
    /// let floors = FloorGrid::builder(min, max).bake(&source)?;
    ///
    /// let [from, to] = [1.25, 6.25].map(|z| floors.nearest([7.25, 0.0, z], 1.0).unwrap());
    /// let mut route = Route::new();
    /// let outcome = NavSearch::new(&floors).find(&floors, RouteQuery::new(from, to), &mut route);
    /// assert_eq!((outcome, route.cost()), (RouteOutcome::Found, 15.0));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn with_rule<R>(self, rule: R) -> RuledFloors<S, R>
    where
        R: Fn(f32, f32, &SurfaceHit, Floor) -> Floor,
    {
        RuledFloors { ground: self, rule }
    }

    /// Walks down a column.
    fn column(&self, x: f32, z: f32, mut visit: impl FnMut(&SurfaceHit, Floor)) {
        self.0.column(x, z, &mut |hit| {
            let floor = Floor::new(hit.y).with_normal(hit.normal);
            visit(hit, floor.with_underside(hit.underside));
        });
    }
}

impl<S: GroundSurface> FloorSource for GroundFloors<S> {
    fn floors(&self, x: f32, z: f32, mut visit: impl FnMut(Floor)) {
        self.column(x, z, |_, floor| visit(floor));
    }

    fn obstructs(&self, from: Vec3, to: Vec3) -> bool {
        self.0.obstructs(from, to)
    }

    fn geometry(
        &self,
        min: Vec2,
        max: Vec2,
        min_gradient: f32,
        visit: &mut dyn FnMut(Geometry<'_>),
    ) {
        use underfoot_ground::Geometry as Piece;

        self.0.geometry(min, max, min_gradient, &mut |piece| {
            visit(match piece {
                Piece::Land {
                    origin,
                    spacing,
                    first,
                    columns,
                    heights,
                } => Geometry::Land {
                    origin,
                    spacing,
                    first,
                    columns,
                    heights,
                },
                Piece::Solid(faces) => Geometry::Solid(faces),
                Piece::Faces(faces) | Piece::Decks(faces) => Geometry::Faces(faces),
                _ => Geometry::Unknown,
            });
        });
    }
}

impl<S, R> FloorSource for RuledFloors<S, R>
where
    S: GroundSurface,
    R: Fn(f32, f32, &SurfaceHit, Floor) -> Floor,
{
    fn floors(&self, x: f32, z: f32, mut visit: impl FnMut(Floor)) {
        self.ground
            .column(x, z, |hit, floor| visit((self.rule)(x, z, hit, floor)));
    }

    fn obstructs(&self, from: Vec3, to: Vec3) -> bool {
        self.ground.obstructs(from, to)
    }

    fn geometry(
        &self,
        min: Vec2,
        max: Vec2,
        min_gradient: f32,
        visit: &mut dyn FnMut(Geometry<'_>),
    ) {
        self.ground.geometry(min, max, min_gradient, visit);
    }
}

impl<S: fmt::Debug, R> fmt::Debug for RuledFloors<S, R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("RuledFloors")
            .field("ground", &self.ground)
            .finish_non_exhaustive()
    }
}
