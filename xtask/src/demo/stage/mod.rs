//! Lays the demo's world out on any land: a road, a bridge over a gully, a walled yard and woods.

mod cutting;
mod grading;
mod land;
mod site;
mod woods;
mod works;

use anyhow::Result;
use underfoot::ground::HeightField;

pub use land::Land;
pub use site::Site;
pub use woods::Tree;
pub use works::{Block, Part, SQUARE, Works};

/// All that is in place before anyone moves.
pub struct Stage {
    pub field: HeightField,
    /// None if the land is too broken up to hold them.
    pub works: Option<Works>,
    pub trees: Vec<Tree>,
}

impl Stage {
    pub fn new(land: Land, seed: u64) -> Result<Self> {
        let mut field = land.field;
        let site = land.site.or_else(|| Site::find(&field));
        let works = site.map(|site| Works::plan(site, &field)).transpose()?;
        if let Some(works) = &works {
            grading::grade(&mut field, works)?;
        }
        let trees = woods::plant(&field, works.as_ref(), seed);
        Ok(Self {
            field,
            works,
            trees,
        })
    }
}
