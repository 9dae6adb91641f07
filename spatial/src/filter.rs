//! Which colliders a query may report.

use crate::collider::Collider;

/// Chooses colliders by layer, and can leave out one entity. The default is [`Filter::any`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct Filter<E> {
    mask: Option<u64>,
    layer: Option<u64>,
    excluded: Option<E>,
}

impl<E> Filter<E> {
    /// Passes every collider, even one on no layer.
    pub const fn any() -> Self {
        Self {
            mask: None,
            layer: None,
            excluded: None,
        }
    }

    /// Passes a collider whose layer shares a bit with `mask`.
    pub const fn one_way(mask: u64) -> Self {
        Self {
            mask: Some(mask),
            layer: None,
            excluded: None,
        }
    }

    /// Passes a collider whose layer shares a bit with `mask` and whose mask shares one with `layer`.
    pub const fn mutual(layer: u64, mask: u64) -> Self {
        Self {
            mask: Some(mask),
            layer: Some(layer),
            excluded: None,
        }
    }

    /// Leaves out every collider of `entity`, in place of any entity that was left out before.
    pub fn excluding(self, entity: E) -> Self {
        Self {
            excluded: Some(entity),
            ..self
        }
    }

    /// The layers that a collider must be on one of, if it matters.
    pub(crate) fn wanted_layers(&self) -> Option<u64> {
        self.mask
    }
}

impl<E: Copy + Eq> Filter<E> {
    /// Whether `collider` passes.
    #[inline]
    #[must_use]
    pub fn accepts(&self, collider: &Collider<E>) -> bool {
        self.passes(collider.entity(), collider.layer(), collider.mask())
    }

    #[inline(always)]
    pub(crate) fn passes(&self, entity: E, layer: u64, mask: u64) -> bool {
        self.mask.is_none_or(|wanted| wanted & layer != 0)
            && self.layer.is_none_or(|own| own & mask != 0)
            && self.excluded != Some(entity)
    }
}

impl<E> Default for Filter<E> {
    fn default() -> Self {
        Self::any()
    }
}
