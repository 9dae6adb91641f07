//! One move.

use crate::cost::Cost;
use crate::store::slots::Handle;
use crate::tags::Tags;

/// One move to a neighbouring node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Step<N> {
    /// Where it leads.
    pub to: N,
    /// What it costs.
    pub cost: Cost,
    /// A query that avoids any of these does not take it. On a grid they are the tags of all that
    /// the body touches: where it lands, and what a diagonal step passes between.
    pub tags: Tags,
    /// Whether the agent is carried instead of walking.
    pub teleport: bool,
    /// The link of a grid that it takes.
    pub link: Option<LinkId>,
}

impl<N> Step<N> {
    /// A walk without tags.
    #[inline]
    pub fn new(to: N, cost: Cost) -> Self {
        Self {
            to,
            cost,
            tags: Tags::NONE,
            teleport: false,
            link: None,
        }
    }

    /// The same step with these tags.
    #[must_use]
    #[inline]
    pub fn with_tags(self, tags: impl Into<Tags>) -> Self {
        Self {
            tags: tags.into(),
            ..self
        }
    }

    /// The same step as a teleport.
    ///
    /// ```
    /// use underfoot_nav::{Cost, Step};
    ///
    /// let walk = Step::new("roof", Cost::ZERO);
    /// assert!(walk.teleporting().teleport && !walk.teleport);
    /// ```
    #[must_use]
    #[inline]
    pub fn teleporting(self) -> Self {
        Self {
            teleport: true,
            ..self
        }
    }
}

/// Names a [`Link`](crate::Link) of a grid. Once that is removed, it names nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(transparent)
)]
pub struct LinkId(pub(crate) Handle);

impl LinkId {
    /// The whole handle as one number.
    pub const fn to_bits(self) -> u64 {
        (self.0.generation as u64) << 32 | self.0.index as u64
    }

    /// The handle that [`Self::to_bits`] was given.
    pub const fn from_bits(bits: u64) -> Self {
        Self(Handle {
            index: bits as u32,
            generation: (bits >> 32) as u32,
        })
    }
}
