//! Where a prefab is.

use glam::IVec2;

use crate::cell::TilePosition;

/// Where a [`Prefab`](crate::Prefab)'s origin is, and how it is turned round that cell.
///
/// A [`TilePosition`] converts to one that is not turned.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(
    feature = "serde",
    serde(try_from = "WirePlacement", into = "WirePlacement")
)]
pub struct PrefabPlacement {
    origin: TilePosition,
    quarter_turns: u8,
}

impl PrefabPlacement {
    /// At `origin`, not turned.
    pub const fn new(origin: TilePosition) -> Self {
        Self {
            origin,
            quarter_turns: 0,
        }
    }

    /// Turned by so many more quarters clockwise: one turn takes north to east.
    #[must_use]
    pub const fn turned(self, quarters: i32) -> Self {
        Self {
            quarter_turns: ((self.quarter_turns as i32).wrapping_add(quarters) & 3) as u8,
            ..self
        }
    }

    /// The cell of the offset `[0, 0]`, and the height that is added to every piece's base.
    pub const fn origin(self) -> TilePosition {
        self.origin
    }

    /// How far it is turned clockwise, from 0 to 3.
    pub const fn quarter_turns(self) -> u8 {
        self.quarter_turns
    }

    /// The cell in which an offset of the prefab lies, such as that of a door or a passenger.
    pub fn cell(self, offset: impl Into<IVec2>) -> IVec2 {
        let turn = |offset: IVec2, _| IVec2::new(offset.y.saturating_neg(), offset.x);
        let turned = (0..self.quarter_turns).fold(offset.into(), turn);
        self.origin.cell().saturating_add(turned)
    }
}

impl From<TilePosition> for PrefabPlacement {
    fn from(origin: TilePosition) -> Self {
        Self::new(origin)
    }
}

#[cfg(feature = "serde")]
#[derive(serde::Serialize, serde::Deserialize)]
struct WirePlacement {
    origin: TilePosition,
    quarter_turns: u8,
}

#[cfg(feature = "serde")]
impl From<PrefabPlacement> for WirePlacement {
    fn from(placement: PrefabPlacement) -> Self {
        Self {
            origin: placement.origin,
            quarter_turns: placement.quarter_turns,
        }
    }
}

#[cfg(feature = "serde")]
impl TryFrom<WirePlacement> for PrefabPlacement {
    type Error = crate::error::TileMapError;

    fn try_from(wire: WirePlacement) -> Result<Self, Self::Error> {
        crate::error::check_range("quarter turns", wire.quarter_turns, 0, 3)?;
        Ok(Self::new(wire.origin).turned(wire.quarter_turns.into()))
    }
}
