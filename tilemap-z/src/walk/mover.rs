//! Who is walking.

use super::filter::StepFilter;
use crate::cell::{LandShape, TilePosition};

/// How land is stood on and stepped between.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum LandRule {
    /// Cells are flat-topped, and the climb and drop limits apply to their stored heights, as in
    /// [`TileMap::can_step`](crate::TileMap::can_step).
    HeightGate,
    /// The rule of Ultima Online's servers. Land is stretched and a walker stands on the flatter
    /// diagonal. There is no drop limit, and no slope is too steep: cliffs are impassable land.
    Uo,
}

impl LandRule {
    /// The shape that land has under this rule.
    #[inline]
    pub const fn shape(self) -> LandShape {
        match self {
            Self::HeightGate => LandShape::FlatTopped,
            Self::Uo => LandShape::Stretched,
        }
    }
}

/// Which of the two cells beside a diagonal step the mover must also be able to enter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DiagonalRule {
    /// Both, as for players in Ultima Online.
    BothSides,
    /// At least one, as for its creatures.
    OneSide,
    /// Neither.
    Free,
}

/// Whether a mover swims.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Swimming {
    /// It only walks.
    Never,
    /// It walks, and also uses wet land and wet statics.
    Also,
    /// It uses nothing but wet statics, and wet land that is not walkable.
    Only,
}

/// The body and the abilities of someone who walks on a [`TileMap`](crate::TileMap).
///
/// `F` is the caller's [`StepFilter`], if there is one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Mover<F = ()> {
    body: Body,
    filter: F,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Body {
    height: u8,
    max_climb: u16,
    max_drop: u16,
    climb_cost: u16,
    diagonal_rule: DiagonalRule,
    swimming: Swimming,
    land_rule: LandRule,
}

impl Mover {
    /// A player in Ultima Online: 16 Z tall, climbs 2 Z, needs both sides of a diagonal, does not
    /// swim, and follows [`LandRule::Uo`].
    pub const UO: Self = Self::new(2).with_land_rule(LandRule::Uo);

    /// The cost of a straight step on the level. A power of two, so that dividing by it is exact.
    pub const STRAIGHT_COST: u32 = 1024;
    /// The cost of a diagonal step on the level: √2 times a straight one.
    pub const DIAGONAL_COST: u32 = 1448;

    /// A mover under [`LandRule::HeightGate`] who climbs and drops at most `max_step_z`. It is
    /// 16 Z tall, needs both sides of a diagonal and does not swim.
    pub const fn new(max_step_z: u16) -> Self {
        let body = Body {
            height: 16,
            max_climb: max_step_z,
            max_drop: max_step_z,
            climb_cost: 0,
            diagonal_rule: DiagonalRule::BothSides,
            swimming: Swimming::Never,
            land_rule: LandRule::HeightGate,
        };
        Self { body, filter: () }
    }
}

impl<F> Mover<F> {
    /// Sets the headroom that it needs, in Z. 0 counts as 1.
    #[must_use]
    pub const fn with_body_height(mut self, height: u8) -> Self {
        self.body.height = if height == 0 { 1 } else { height };
        self
    }

    /// Sets how far it can step up, in Z.
    #[must_use]
    pub const fn with_max_climb(mut self, max_climb: u16) -> Self {
        self.body.max_climb = max_climb;
        self
    }

    /// Sets how far it can step down, in Z. [`LandRule::Uo`] has no drop limit, and ignores this.
    ///
    /// A drop is measured from the base of a stair being left to the full height of one being
    /// entered, so a mover with equal limits can go down any stairs that it can go up.
    #[must_use]
    pub const fn with_max_drop(mut self, max_drop: u16) -> Self {
        self.body.max_drop = max_drop;
        self
    }

    /// Sets what each Z gained adds to the cost of a step, in the units of
    /// [`Mover::STRAIGHT_COST`]. It starts at 0.
    #[must_use]
    pub const fn with_climb_cost(mut self, cost_per_z: u16) -> Self {
        self.body.climb_cost = cost_per_z;
        self
    }

    /// Sets what a diagonal step needs of the cells beside it.
    #[must_use]
    pub const fn with_diagonal_rule(mut self, rule: DiagonalRule) -> Self {
        self.body.diagonal_rule = rule;
        self
    }

    /// Sets whether it swims.
    #[must_use]
    pub const fn with_swimming(mut self, swimming: Swimming) -> Self {
        self.body.swimming = swimming;
        self
    }

    /// Sets how it treats land.
    #[must_use]
    pub const fn with_land_rule(mut self, rule: LandRule) -> Self {
        self.body.land_rule = rule;
        self
    }

    /// The same mover with `filter` in place of its present one.
    #[must_use]
    pub const fn with_filter<G: StepFilter>(&self, filter: G) -> Mover<G> {
        Mover {
            body: self.body,
            filter,
        }
    }

    /// The headroom that it needs, 1 to 255 Z.
    pub const fn body_height(&self) -> u8 {
        self.body.height
    }

    /// How far it can step up, in Z.
    pub const fn max_climb(&self) -> u16 {
        self.body.max_climb
    }

    /// How far it can step down under [`LandRule::HeightGate`], in Z.
    pub const fn max_drop(&self) -> u16 {
        self.body.max_drop
    }

    /// What each Z gained adds to the cost of a step.
    pub const fn climb_cost(&self) -> u16 {
        self.body.climb_cost
    }

    /// What a diagonal step needs of the cells beside it.
    pub const fn diagonal_rule(&self) -> DiagonalRule {
        self.body.diagonal_rule
    }

    /// Whether it swims.
    pub const fn swimming(&self) -> Swimming {
        self.body.swimming
    }

    /// How it treats land.
    pub const fn land_rule(&self) -> LandRule {
        self.body.land_rule
    }

    /// The caller's filter.
    pub const fn filter(&self) -> &F {
        &self.filter
    }

    /// What the way from `from` to `to` would cost with nothing in between.
    ///
    /// For neighbours it is exactly the cost of the step. No route costs less, and it obeys the
    /// triangle inequality, so it is an admissible and consistent heuristic for A*. Between places
    /// on a map it is below 2²⁷; far outside one it stops at `u32::MAX`.
    #[inline]
    pub fn least_cost(&self, from: TilePosition, to: TilePosition) -> u32 {
        let (a, b) = (from.cell(), to.cell());
        let (across, along) = (a.x.abs_diff(b.x), a.y.abs_diff(b.y));
        let gained = (i32::from(to.z()) - i32::from(from.z())).max(0) as u64;
        let cost = u64::from(across.max(along)) * u64::from(Mover::STRAIGHT_COST)
            + u64::from(across.min(along)) * u64::from(Mover::DIAGONAL_COST - Mover::STRAIGHT_COST)
            + gained * u64::from(self.body.climb_cost);
        u32::try_from(cost).unwrap_or(u32::MAX)
    }
}
