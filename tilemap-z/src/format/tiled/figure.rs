//! The shapes that objects have.

use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::f64::consts::FRAC_PI_2;

use glam::{DAffine2, DMat2, DVec2};
use serde_json::Value;

use super::node;
use super::outline::{Outline, SLACK};
use crate::format::error::excerpt;

/// What sort of thing a [`TiledObject`](crate::TiledObject) is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TiledShape {
    /// A rectangle.
    Rectangle,
    /// An ellipse.
    Ellipse,
    /// A rectangle whose shorter sides are half circles.
    Capsule,
    /// A closed polygon.
    Polygon,
    /// An open line.
    Polyline,
    /// A point.
    Point,
    /// A tile that is placed freely.
    Tile,
    /// A box of text, which never blocks.
    Text,
}

/// A shape in its object's own pixels.
#[derive(Clone, Debug)]
pub(super) struct Figure {
    pub shape: TiledShape,
    pub size: DVec2,
    /// The corners of a polygon or polyline.
    pub points: Arc<[DVec2]>,
}

impl Figure {
    /// An object's shape, with what it leaves unsaid taken from its `template`.
    pub fn read(object: &Value, template: Option<&Self>) -> Result<Self, String> {
        const MARKS: [(&str, TiledShape); 6] = [
            ("polygon", TiledShape::Polygon),
            ("polyline", TiledShape::Polyline),
            ("ellipse", TiledShape::Ellipse),
            ("capsule", TiledShape::Capsule),
            ("point", TiledShape::Point),
            ("text", TiledShape::Text),
        ];
        let inherited = template.map_or(DVec2::ZERO, |it| it.size);
        let size = DVec2::new(
            node::real(object, "width")?.unwrap_or(inherited.x),
            node::real(object, "height")?.unwrap_or(inherited.y),
        );
        let is_marked = |key| !matches!(object[key], Value::Null | Value::Bool(false));
        let (shape, points) = match (MARKS.into_iter().find(|(key, _)| is_marked(*key)), template) {
            (Some((key, shape @ (TiledShape::Polygon | TiledShape::Polyline))), _) => {
                (shape, read_points(&object[key])?)
            }
            (Some((_, shape)), _) => (shape, Arc::default()),
            (None, Some(template)) => (template.shape, template.points.clone()),
            (None, None) => (TiledShape::Rectangle, Arc::default()),
        };
        Ok(Self {
            shape,
            size,
            points,
        })
    }

    /// Its outline, once `to_cells` has taken it to the map.
    pub fn outline(&self, to_cells: DAffine2) -> Outline {
        let size = self.size;
        let points = match self.shape {
            TiledShape::Polygon | TiledShape::Polyline => self.points.to_vec(),
            TiledShape::Point => [DVec2::ZERO].into(),
            TiledShape::Ellipse => rounded_box(size, size / 2.0, to_cells),
            TiledShape::Capsule => rounded_box(
                size,
                size.signum() * size.abs().min_element() / 2.0,
                to_cells,
            ),
            _ => [DVec2::ZERO, size.with_y(0.0), size, size.with_x(0.0)].into(),
        };
        let points = points
            .into_iter()
            .map(|point| to_cells.transform_point2(point));
        Outline::new(points.collect(), self.shape != TiledShape::Polyline)
    }
}

/// A turn clockwise on the screen.
pub(super) fn rotation(degrees: f64) -> DAffine2 {
    let (sin, cos) = libm::sincos(degrees.to_radians());
    DAffine2::from_mat2(DMat2::from_cols(
        DVec2::new(cos, sin),
        DVec2::new(-sin, cos),
    ))
}

/// A box whose corners are quarter ellipses, in enough pieces to be true to within the slack.
fn rounded_box(size: DVec2, radii: DVec2, to_cells: DAffine2) -> Vec<DVec2> {
    let radius = [radii.with_y(0.0), radii.with_x(0.0)]
        .map(|axis| to_cells.transform_vector2(axis).length());
    // A chord of angle a falls short of its arc by r a² / 8.
    let pieces = (FRAC_PI_2 * libm::sqrt((radius[0] + radius[1]) / (8.0 * SLACK))) as u32;
    let pieces = pieces.clamp(4, 512);
    let far = size - radii;
    let centres = [far, far.with_x(radii.x), radii, far.with_y(radii.y)];
    let corners = (0..).zip(centres).flat_map(|(quarter, centre): (u32, _)| {
        (0..=pieces).map(move |piece| {
            let (sin, cos) = libm::sincos(
                FRAC_PI_2 * (f64::from(quarter) + f64::from(piece) / f64::from(pieces)),
            );
            centre + radii * DVec2::new(cos, sin)
        })
    });
    corners.collect()
}

/// JSON has a list of points, and XML `x,y` pairs with spaces between them.
fn read_points(points: &Value) -> Result<Arc<[DVec2]>, String> {
    let pair = |pair: &str| {
        let point = pair
            .split_once(',')
            .and_then(|(x, y)| Some(DVec2::new(node::parse_real(x)?, node::parse_real(y)?)));
        point.ok_or_else(|| format!("`{}` is not a point", excerpt(pair)))
    };
    match points {
        Value::Array(points) => points
            .iter()
            .map(|point| node::pixels(point, ["x", "y"]))
            .collect(),
        Value::String(pairs) => pairs.split_whitespace().map(pair).collect(),
        _ => Err("its points are not a list".into()),
    }
}
