//! The kinds of traveller in a crowd, each with its hierarchy.

use alloc::vec;
use alloc::vec::Vec;

use underfoot_nav::{RouteHierarchy, Tags, Traveller, Walk, WalkGrid};

use crate::error::CrowdError;
use crate::math::{max, min};

pub(crate) const MAX_KINDS: usize = 64;
/// Radii are rounded up to this many a metre for routes and walls, so that agents of slightly
/// different sizes share a hierarchy.
const SIZES_A_METRE: f32 = 20.0;

#[derive(Clone)]
pub(crate) struct Kind {
    pub hierarchy: RouteHierarchy,
    /// How many agents are of it. The hierarchy of a kind without any is left stale.
    pub users: u32,
}

/// The first is the narrowest body, which avoids nothing.
#[derive(Clone)]
pub(crate) struct Kinds(pub Vec<Kind>);

impl Kinds {
    pub fn new<G: WalkGrid + Sync>(grid: &G) -> Result<Self, CrowdError> {
        Ok(Self(vec![Kind {
            hierarchy: RouteHierarchy::new(grid)?,
            users: 0,
        }]))
    }

    /// The traveller that stands for an agent with these choices and this radius.
    pub fn traveller<G: WalkGrid>(
        grid: &G,
        choices: Traveller,
        radius: f32,
    ) -> Result<Traveller, CrowdError> {
        let (narrowest, max_radius) = (
            Walk::new(grid, Traveller::new())?.radius(),
            grid.max_radius(),
        );
        // A grid baked for a point serves no radius, and its agents keep only their centres off walls.
        if radius > max_radius && max_radius > 0.0 {
            return Err(CrowdError::TooWide { radius, max_radius });
        }
        let rounded = libm::ceilf(radius * SIZES_A_METRE - 1e-3) / SIZES_A_METRE;
        let rounded = if radius <= narrowest {
            0.0
        } else {
            min(max(rounded, radius), max_radius)
        };
        let traveller = choices.with_radius(rounded);
        Ok(if traveller.avoided() == Tags::NONE {
            traveller
        } else {
            traveller.escaping()
        })
    }

    /// Counts one more agent of a traveller, and returns its kind.
    pub fn join<G: WalkGrid + Sync>(
        &mut self,
        grid: &G,
        traveller: Traveller,
    ) -> Result<u8, CrowdError> {
        let number = match self
            .0
            .iter()
            .position(|it| it.hierarchy.traveller() == traveller)
        {
            Some(number) => number,
            None => {
                let unused = (1..self.0.len()).find(|&number| self.0[number].users == 0);
                let number = Some(self.0.len())
                    .filter(|&count| count < MAX_KINDS)
                    .or(unused);
                let number = number.ok_or(CrowdError::TooMany {
                    what: "kinds of agent, which differ in radius or traveller",
                    limit: MAX_KINDS,
                })?;
                let kind = Kind {
                    hierarchy: self.0[0].hierarchy.for_traveller(grid, traveller)?,
                    users: 0,
                };
                match self.0.get_mut(number) {
                    Some(old) => *old = kind,
                    None => self.0.push(kind),
                }
                number
            }
        };
        let kind = &mut self.0[number];
        if kind.users == 0 {
            kind.hierarchy.update(grid)?;
        }
        kind.users += 1;
        Ok(number as u8)
    }

    pub fn repair<G: WalkGrid + Sync>(&mut self, grid: &G) -> Result<(), CrowdError> {
        let is_stale = |kind: &Kind| kind.users > 0 && !kind.hierarchy.is_current(grid);
        let repair = |kind: &mut Kind| {
            if is_stale(kind) {
                kind.hierarchy.update(grid)?;
            }
            Ok(())
        };
        #[cfg(feature = "parallel")]
        if self.0.iter().filter(|kind| is_stale(kind)).count() > 1 {
            use rayon::prelude::*;
            return self.0.par_iter_mut().try_for_each(repair);
        }
        self.0.iter_mut().try_for_each(repair)
    }

    /// With `is_same_ground`, hierarchies for the same travellers are kept, with their warm memory.
    pub fn copy_from(&mut self, other: &Self, is_same_ground: bool) {
        self.0.truncate(other.0.len());
        for (own, other) in self.0.iter_mut().zip(&other.0) {
            if is_same_ground && own.hierarchy.traveller() == other.hierarchy.traveller() {
                own.users = other.users;
            } else {
                own.clone_from(other);
            }
        }
        self.0.extend_from_slice(&other.0[self.0.len()..]);
    }
}
