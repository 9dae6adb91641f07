//! Why a rebuild left something out.

use glam::Vec2;

use crate::collider::Collider;
use crate::shape::Shape;

/// An entry of [`SpatialIndex::rejected`](crate::SpatialIndex::rejected).
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum SpatialError<E> {
    /// A collider has a NaN or an infinity, and was left out.
    #[error("collider {position}: {field} is {value}, but must be finite")]
    #[non_exhaustive]
    NotFinite {
        /// Its place among the colliders given, from 0.
        position: usize,
        /// Whose collider it is.
        entity: E,
        /// Which number is wrong.
        field: &'static str,
        /// That number.
        value: f32,
    },
    /// A collider has a negative radius or size, and was left out.
    #[error("collider {position}: {field} is {value}, but must be at least 0")]
    #[non_exhaustive]
    NegativeSize {
        /// Its place among the colliders given, from 0.
        position: usize,
        /// Whose collider it is.
        entity: E,
        /// Which number is wrong.
        field: &'static str,
        /// That number.
        value: f32,
    },
    /// The whole rebuild was refused, and the index is as it was.
    #[error("more than {limit} colliders were given, so the index was not rebuilt")]
    #[non_exhaustive]
    TooMany {
        /// The most colliders that one rebuild takes.
        limit: usize,
    },
}

impl<E: Copy> SpatialError<E> {
    /// The entity whose collider was left out, if the fault lies with one.
    #[must_use]
    pub fn entity(&self) -> Option<E> {
        match *self {
            Self::NotFinite { entity, .. } | Self::NegativeSize { entity, .. } => Some(entity),
            Self::TooMany { .. } => None,
        }
    }

    /// The first fault of the collider at `position`, if it has one.
    pub(crate) fn find(position: usize, collider: &Collider<E>) -> Option<Self> {
        let entity = collider.entity();
        let finite = |field, values: Vec2| {
            let value = values
                .to_array()
                .into_iter()
                .find(|value| !value.is_finite())?;
            Some(Self::NotFinite {
                position,
                entity,
                field,
                value,
            })
        };
        let not_negative = |field, values: Vec2| {
            let value = values.to_array().into_iter().find(|&value| value < 0.0)?;
            Some(Self::NegativeSize {
                position,
                entity,
                field,
                value,
            })
        };
        let size = |field, values| finite(field, values).or(not_negative(field, values));
        match collider.shape() {
            Shape::Circle(circle) => {
                finite("center", circle.center()).or(size("radius", Vec2::splat(circle.radius())))
            }
            Shape::Rect(rect) => finite("min", rect.min())
                .or(finite("max", rect.max()))
                .or(not_negative("size", rect.size())),
            Shape::RotatedRect(rect) => finite("center", rect.center())
                .or(size("size", rect.size()))
                .or(finite("angle", rect.axis())),
            Shape::Capsule(capsule) => finite("start", capsule.start())
                .or(finite("end", capsule.end()))
                .or(size("radius", Vec2::splat(capsule.radius()))),
        }
    }
}
