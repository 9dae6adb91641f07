//! Which moves a cell's surroundings allow, and which of them a jump-point search must try
//! (Harabor and Grastien, 2011 and 2012), as tables over the 3 x 3 cells round it.

use crate::tiles::direction::{OFFSETS, is_diagonal, turn};

/// When a step may go to a corner neighbour.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename = "Diagonals"))]
#[non_exhaustive]
pub enum DiagonalRule {
    /// Never: a cell has four neighbours.
    Never,
    /// When both cells beside the step are open, so that no corner is cut.
    #[default]
    BothSides,
    /// When at least one of them is open.
    OneSide,
    /// Always, even between two blocked cells.
    Free,
}

/// One bit for each of 3 x 3 cells, row by row, set where it is open.
pub(super) type Window = usize;
pub(super) const CENTER: Window = 1 << 4;

/// The directions to try next, as bits: by the direction of arrival, then by window.
/// The last row is for a start, and so holds every legal move.
pub(super) type Onward = [[u8; 512]; 9];

static TABLES: [Onward; 4] = [
    table(DiagonalRule::Never),
    table(DiagonalRule::BothSides),
    table(DiagonalRule::OneSide),
    table(DiagonalRule::Free),
];

impl DiagonalRule {
    #[inline]
    pub(super) fn onward(self) -> &'static Onward {
        &TABLES[self as usize]
    }

    /// The legal moves from the middle of a window, as bits.
    #[inline]
    pub(super) fn moves(self, window: Window) -> u8 {
        self.onward()[8][window % 512]
    }

    /// A sweep is a run that scans to both sides from each of its cells. This gives the turn to
    /// those scans, in eighths, or `None` for a direction that is itself a scan.
    #[inline(always)]
    pub(super) const fn sweep_turn(self, direction: usize) -> Option<usize> {
        match self {
            Self::Never if direction % 4 == 2 => Some(2),
            Self::Never => None,
            _ if is_diagonal(direction) => Some(1),
            _ => None,
        }
    }

    /// The directions that follow from an arrival on open ground.
    #[inline(always)]
    pub(super) const fn natural(self, arrival: usize) -> u8 {
        match self.sweep_turn(arrival) {
            Some(side) => 1 << arrival | 1 << turn(arrival, side) | 1 << turn(arrival, 8 - side),
            None => 1 << arrival,
        }
    }
}

const fn is_open(window: Window, direction: usize) -> bool {
    let offset = OFFSETS[direction];
    window >> (4 + 3 * offset.y + offset.x) & 1 == 1
}

const fn legal(rule: DiagonalRule, window: Window, direction: usize) -> bool {
    let (left, right) = (
        is_open(window, turn(direction, 1)),
        is_open(window, turn(direction, 7)),
    );
    is_open(window, direction)
        && (!is_diagonal(direction)
            || match rule {
                DiagonalRule::Never => false,
                DiagonalRule::BothSides => left && right,
                DiagonalRule::OneSide => left || right,
                DiagonalRule::Free => true,
            })
}

/// The further directions, on one side, that a blocked cell forces. `side` is 1 or 7.
const fn forced(rule: DiagonalRule, window: Window, arrival: usize, side: usize) -> u8 {
    let (slanted, square, behind) = (
        turn(arrival, side),
        turn(arrival, 2 * side),
        turn(arrival, 3 * side),
    );
    match (rule, rule.sweep_turn(arrival)) {
        (DiagonalRule::Never | DiagonalRule::BothSides, None)
            if is_open(window, square) && !is_open(window, behind) =>
        {
            1 << square | 1 << slanted
        }
        (DiagonalRule::OneSide | DiagonalRule::Free, None) if !is_open(window, square) => {
            1 << slanted
        }
        (DiagonalRule::OneSide | DiagonalRule::Free, Some(_)) if !is_open(window, behind) => {
            1 << square
        }
        _ => 0,
    }
}

const fn table(rule: DiagonalRule) -> Onward {
    let mut table = [[0; 512]; 9];
    let mut window = 0;
    while window < 512 {
        let mut direction = 0;
        while direction < 8 {
            table[8][window] |= (legal(rule, window, direction) as u8) << direction;
            direction += 1;
        }
        let mut arrival = 0;
        while arrival < 8 {
            let wanted = rule.natural(arrival)
                | forced(rule, window, arrival, 1)
                | forced(rule, window, arrival, 7);
            table[arrival][window] = wanted & table[8][window];
            arrival += 1;
        }
        window += 1;
    }
    table
}
