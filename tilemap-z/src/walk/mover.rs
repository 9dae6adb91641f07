//! Who is walking.

use glam::UVec2;

use super::filter::StepFilter;
use crate::cell::{LandShape, TilePosition};
use crate::error::{TileMapError, check_range};

/// How land is stood on and stepped between.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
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
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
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
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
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
    rules: Rules,
    filter: F,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Rules {
    height: u8,
    footprint: [u8; 2],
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

    /// The most cells along a side of a footprint.
    pub const MAX_FOOTPRINT: u32 = 32;

    /// A mover under [`LandRule::HeightGate`] who climbs and drops at most `max_step_z`. It is
    /// 16 Z tall, needs both sides of a diagonal and does not swim.
    pub const fn new(max_step_z: u16) -> Self {
        let rules = Rules {
            height: 16,
            footprint: [1, 1],
            max_climb: max_step_z,
            max_drop: max_step_z,
            climb_cost: 0,
            diagonal_rule: DiagonalRule::BothSides,
            swimming: Swimming::Never,
            land_rule: LandRule::HeightGate,
        };
        Self { rules, filter: () }
    }
}

impl<F> Mover<F> {
    /// Sets the headroom that it needs, in Z. 0 counts as 1.
    #[must_use]
    pub const fn with_body_height(mut self, height: u8) -> Self {
        self.rules.height = if height == 0 { 1 } else { height };
        self
    }

    /// Sets the columns and rows of cells that it covers. It starts at 1 x 1, and does not turn.
    ///
    /// Its position is its middle cell; on an even side, the one of the middle two with the lesser x
    /// or y. It stands only where a body of one cell could step both ways between any two covered
    /// cells that share a side, so it never straddles a wall or a ledge. It takes a step if a body in
    /// each of those cells could. Other bodies count only in the cells that the step newly covers.
    ///
    /// # Errors
    /// If a side is not 1 to [`Mover::MAX_FOOTPRINT`].
    pub fn with_footprint(mut self, size: impl Into<UVec2>) -> Result<Self, TileMapError> {
        let size = size.into();
        check_range("footprint width", size.x, 1, Mover::MAX_FOOTPRINT)?;
        check_range("footprint length", size.y, 1, Mover::MAX_FOOTPRINT)?;
        self.rules.footprint = size.to_array().map(|side| side as u8);
        Ok(self)
    }

    /// Sets how far it can step up, in Z.
    #[must_use]
    pub const fn with_max_climb(mut self, max_climb: u16) -> Self {
        self.rules.max_climb = max_climb;
        self
    }

    /// Sets how far it can step down, in Z. [`LandRule::Uo`] has no drop limit, and ignores this.
    ///
    /// A drop is measured from the base of a stair being left to the full height of one being
    /// entered, so a mover with equal limits can go down any stairs that it can go up.
    #[must_use]
    pub const fn with_max_drop(mut self, max_drop: u16) -> Self {
        self.rules.max_drop = max_drop;
        self
    }

    /// Sets what each Z gained adds to the cost of a step, in the units of
    /// [`Mover::STRAIGHT_COST`]. It starts at 0.
    #[must_use]
    pub const fn with_climb_cost(mut self, cost_per_z: u16) -> Self {
        self.rules.climb_cost = cost_per_z;
        self
    }

    /// Sets what a diagonal step needs of the cells beside it.
    #[must_use]
    pub const fn with_diagonal_rule(mut self, rule: DiagonalRule) -> Self {
        self.rules.diagonal_rule = rule;
        self
    }

    /// Sets whether it swims.
    #[must_use]
    pub const fn with_swimming(mut self, swimming: Swimming) -> Self {
        self.rules.swimming = swimming;
        self
    }

    /// Sets how it treats land.
    #[must_use]
    pub const fn with_land_rule(mut self, rule: LandRule) -> Self {
        self.rules.land_rule = rule;
        self
    }

    /// The same mover with `filter` in place of its present one.
    #[must_use]
    pub const fn with_filter<G: StepFilter>(&self, filter: G) -> Mover<G> {
        Mover {
            rules: self.rules,
            filter,
        }
    }

    /// The headroom that it needs, 1 to 255 Z.
    pub const fn body_height(&self) -> u8 {
        self.rules.height
    }

    /// The columns and rows of cells that it covers.
    pub const fn footprint(&self) -> UVec2 {
        UVec2::new(
            self.rules.footprint[0] as u32,
            self.rules.footprint[1] as u32,
        )
    }

    #[inline]
    pub(super) const fn covers_one_cell(&self) -> bool {
        matches!(self.rules.footprint, [1, 1])
    }

    /// How far it can step up, in Z.
    pub const fn max_climb(&self) -> u16 {
        self.rules.max_climb
    }

    /// How far it can step down under [`LandRule::HeightGate`], in Z.
    pub const fn max_drop(&self) -> u16 {
        self.rules.max_drop
    }

    /// What each Z gained adds to the cost of a step.
    pub const fn climb_cost(&self) -> u16 {
        self.rules.climb_cost
    }

    /// What a diagonal step needs of the cells beside it.
    pub const fn diagonal_rule(&self) -> DiagonalRule {
        self.rules.diagonal_rule
    }

    /// Whether it swims.
    pub const fn swimming(&self) -> Swimming {
        self.rules.swimming
    }

    /// How it treats land.
    pub const fn land_rule(&self) -> LandRule {
        self.rules.land_rule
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
            + gained * u64::from(self.rules.climb_cost);
        u32::try_from(cost).unwrap_or(u32::MAX)
    }
}
