//! Picks the part of a height file to play on, and its size in metres.

use anyhow::{Context, Result};
use underfoot::glam::{IVec2, UVec2, Vec2};
use underfoot::ground::HeightField;

pub const NO_GROUND: &str =
    "there is no walkable ground: no four samples in a square all have data";

/// The ground is scaled to this many m², within a box of at most `MOST_AREA`.
const AREA: f32 = 9_000.0;
const MOST_AREA: f32 = 30_000.0;
/// The least and greatest side of that box, in metres. A thinner map is stretched.
const SIDES: [f32; 2] = [56.0, 240.0];
/// Ground whose mean width between holes is fewer metres than this is shown larger, and less of it.
const LEAST_WIDTH: f32 = 7.0;
/// A field with more samples is thinned.
const MOST_SAMPLES: f32 = 1e6;

/// A rectangle of a file, round its largest connected piece of ground.
pub struct Cutting {
    pub field: HeightField,
    /// Its corners, as samples of the file.
    pub first: UVec2,
    pub last: UVec2,
    /// The metres that it is to cover.
    pub extent: Vec2,
}

/// Cells that are joined by their sides.
#[derive(Default)]
struct Piece {
    cells: Vec<UVec2>,
    /// How many of their sides face a hole.
    shore: u32,
}

impl Cutting {
    pub fn of(mut field: HeightField) -> Result<Self> {
        let spacing = field.spacing();
        if field.hole_count() > 0 {
            let columns = field.size().x;
            let with_data = (0..)
                .zip(field.heights())
                .filter(|(_, height)| height.is_some());
            field = crop(
                &field,
                bounds(with_data.map(|(i, _)| UVec2::new(i % columns, i / columns))),
            )?;
        }
        let factor = (field.heights().len() as f32 / MOST_SAMPLES).sqrt() as u32;
        if factor > 1 {
            // Thinning would wash out a few specks of ground.
            field = Some(field.downsample(factor)?)
                .filter(|thinned| !largest_piece(thinned).cells.is_empty())
                .unwrap_or(field);
        }
        loop {
            let piece = largest_piece(&field);
            let middle = *piece.cells.get(piece.cells.len() / 2).context(NO_GROUND)?;
            let [min, max] = bounds(piece.cells.iter().copied());
            let (cells, area) = ((max - min + 1).as_vec2(), piece.cells.len() as f32);
            let extent = fitted_extent(cells * field.spacing(), area / cells.element_product());
            if 2.0 * area * (extent / cells).min_element() >= LEAST_WIDTH * piece.shore as f32
                || cells.max_element() <= 4.0
            {
                let field = crop(&field, [min, max + 1])?;
                let [first, last] = [field.region().min, field.region().max]
                    .map(|at| (at / spacing).round().as_uvec2());
                return Ok(Self {
                    field,
                    first,
                    last,
                    extent,
                });
            }
            let reach = UVec2::splat((cells.max_element() / 3.0) as u32);
            field = crop(
                &field,
                [
                    middle.saturating_sub(reach).max(min),
                    (middle + reach).min(max) + 1,
                ],
            )?;
        }
    }
}

fn largest_piece(field: &HeightField) -> Piece {
    let size = field.size() - 1;
    let all = || (0..size.element_product()).map(|i| UVec2::new(i % size.x, i / size.x));
    let corners = [UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE];
    let is_ground = |cell: UVec2| {
        corners
            .iter()
            .all(|&corner| field.height(cell + corner).is_some())
    };
    let mut visited = vec![false; size.element_product() as usize];
    let mut is_new =
        |cell: UVec2| !std::mem::replace(&mut visited[(cell.y * size.x + cell.x) as usize], true);
    let mut largest = Piece::default();
    for first in all().filter(|&cell| is_ground(cell)) {
        let (mut piece, mut next) = (Piece::default(), 0);
        piece.cells.extend(is_new(first).then_some(first));
        while let Some(&cell) = piece.cells.get(next) {
            let sides = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y]
                .map(|side| cell.wrapping_add_signed(side));
            for other in sides.into_iter().filter(|other| other.cmplt(size).all()) {
                if !is_ground(other) {
                    piece.shore += 1;
                } else if is_new(other) {
                    piece.cells.push(other);
                }
            }
            next += 1;
        }
        largest = std::cmp::max_by_key(piece, largest, |piece| piece.cells.len());
    }
    largest
}

fn bounds(places: impl Iterator<Item = UVec2>) -> [UVec2; 2] {
    places.fold([UVec2::MAX, UVec2::ZERO], |[min, max], at| {
        [min.min(at), max.max(at)]
    })
}

/// The samples from `min` to `max`, where they were.
fn crop(field: &HeightField, [min, max]: [UVec2; 2]) -> Result<HeightField> {
    let height = |column, row| field.height(min + UVec2::new(column, row));
    let part =
        HeightField::from_fn_with_holes(max.saturating_sub(min) + 1, field.spacing(), height).ok();
    Ok(part
        .context(NO_GROUND)?
        .with_origin(field.origin() + min.as_vec2() * field.spacing())?)
}

fn fitted_extent(extent: Vec2, ground_share: f32) -> Vec2 {
    let area = (AREA / ground_share).clamp(AREA, MOST_AREA);
    let width = (area * (extent.x / extent.y)).sqrt();
    Vec2::new(width, area / width).clamp(Vec2::splat(SIDES[0]), Vec2::splat(SIDES[1]))
}
