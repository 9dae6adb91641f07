//! The eight directions, numbered from +X towards +Z. The odd ones are diagonal.

use glam::IVec2;

pub(crate) const OFFSETS: [IVec2; 8] = [
    IVec2::new(1, 0),
    IVec2::new(1, 1),
    IVec2::new(0, 1),
    IVec2::new(-1, 1),
    IVec2::new(-1, 0),
    IVec2::new(-1, -1),
    IVec2::new(0, -1),
    IVec2::new(1, -1),
];

/// The direction `eighths` of a turn further on. Turning by 7 is turning back by 1.
#[inline(always)]
pub(crate) const fn turn(direction: usize, eighths: usize) -> usize {
    (direction + eighths) % 8
}

#[inline(always)]
pub(crate) const fn is_diagonal(direction: usize) -> bool {
    direction % 2 == 1
}

/// The direction of a step to a neighbouring cell.
#[inline]
pub(crate) fn of_offset(offset: IVec2) -> Option<usize> {
    const ROWS: [[u8; 3]; 3] = [[5, 6, 7], [4, 8, 0], [3, 2, 1]];
    let [column, row] = offset.to_array().map(|step| step.wrapping_add(1) as usize);
    Some(usize::from(*ROWS.get(row)?.get(column)?)).filter(|&direction| direction < 8)
}

/// The directions whose bits are set, in rising order.
#[inline(always)]
pub(crate) fn in_mask(mut mask: u8) -> impl Iterator<Item = usize> {
    core::iter::from_fn(move || {
        let direction = (mask != 0).then(|| mask.trailing_zeros() as usize % 8);
        mask &= mask.wrapping_sub(1);
        direction
    })
}
