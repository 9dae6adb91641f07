//! The region of an overlap query, checked and made ready.

use glam::Vec2;

use super::sector::Sector;
use super::solid::Solid;
use crate::shape::{QueryShape, Rect, Shape};

#[derive(Clone, Copy, Debug)]
pub(crate) enum Area {
    Solid(Solid),
    Sector(Sector),
}

impl Area {
    /// `None` if the region can find nothing.
    #[inline]
    pub fn new(region: QueryShape) -> Option<Self> {
        match region {
            QueryShape::Shape(shape) => Self::solid(shape).map(Self::Solid),
            QueryShape::Cone(cone) => Sector::new(cone).map(Self::Sector),
        }
    }

    /// `None` for a NaN, an infinite position or an empty box. An upright box may be endless.
    #[inline]
    pub fn solid(shape: Shape) -> Option<Solid> {
        let valid = match shape {
            Shape::Circle(circle) => circle.center().is_finite() && !circle.radius().is_nan(),
            Shape::Rect(rect) => {
                let finite = Rect::new(rect.min().max(Vec2::MIN), rect.max().min(Vec2::MAX));
                let valid =
                    rect.min().cmple(rect.max()).all() && finite.min().cmple(finite.max()).all();
                return valid.then(|| Solid::new(&finite.into()));
            }
            Shape::RotatedRect(rect) => {
                [rect.center(), rect.size(), rect.axis()]
                    .iter()
                    .all(|vector| vector.is_finite())
                    && rect.size().cmpge(Vec2::ZERO).all()
            }
            Shape::Capsule(capsule) => {
                capsule.start().is_finite()
                    && capsule.end().is_finite()
                    && !capsule.radius().is_nan()
            }
        };
        valid.then(|| Solid::new(&shape))
    }

    pub fn touches(&self, solid: &Solid) -> bool {
        match self {
            Self::Solid(area) => area.touches(solid),
            Self::Sector(sector) => sector.touches(solid),
        }
    }
}
