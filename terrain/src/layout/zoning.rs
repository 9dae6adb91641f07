//! A layout laid on a grid.

use alloc::vec::Vec;

use glam::IVec2;

use crate::catalogue::{Catalogue, ProfileIndex};
use crate::check::check_count;
use crate::error::TerrainError;
use crate::field::grid::{Area, Grid};
use crate::hash::Hasher;
use crate::layout::{TerrainLayout, Zone, ZoneShape};

/// A layout that has been checked against a catalogue and laid on a grid.
#[derive(Debug)]
pub(crate) struct Zoning {
    pub layout: TerrainLayout,
    pub hash: u64,
    default_profile: ProfileIndex,
    /// For each zone, the vertices that it may cover and its profile.
    zones: Vec<(Area, ProfileIndex)>,
}

impl Zoning {
    pub fn new(
        layout: TerrainLayout,
        catalogue: &Catalogue,
        grid: &Grid,
    ) -> Result<Self, TerrainError> {
        check_count("number of zones", layout.zones.len(), 0..=65_536)?;
        let default_profile = catalogue.profile_index(&layout.default_profile)?;
        let mut hash = Hasher::default().word(default_profile.0);
        let mut zones = Vec::with_capacity(layout.zones.len());
        for zone in &layout.zones {
            let [min, max] = zone.shape.survey(&mut hash)?;
            let profile = catalogue.profile_index(&zone.profile)?;
            hash = hash.word(profile.0);
            zones.push((grid.vertices_over(min, max), profile));
        }
        Ok(Self {
            layout,
            hash: hash.finish(),
            default_profile,
            zones,
        })
    }

    pub fn profile_at(&self, grid: &Grid, vertex: IVec2) -> ProfileIndex {
        let mut zones = self.zones.iter().zip(&self.layout.zones).rev();
        zones
            .find(|((area, _), zone)| {
                area.contains(vertex) && zone.shape.contains(grid.place_of(vertex))
            })
            .map_or(self.default_profile, |((_, profile), _)| *profile)
    }

    /// The profile of all of `area`, if that can be told without looking at each vertex.
    pub fn profile_over(&self, grid: &Grid, area: Area) -> Option<ProfileIndex> {
        let mut zones = self.zones.iter().zip(&self.layout.zones).rev();
        let Some(((reach, profile), zone)) =
            zones.find(|((reach, _), _)| !reach.overlap(area).is_empty())
        else {
            return Some(self.default_profile);
        };
        let corners = [
            area.min,
            area.max,
            area.min.with_x(area.max.x),
            area.max.with_x(area.min.x),
        ];
        let convex = !matches!(zone.shape, ZoneShape::Polygon { .. });
        (convex
            && corners.iter().all(|&corner| {
                reach.contains(corner) && zone.shape.contains(grid.place_of(corner))
            }))
        .then_some(*profile)
    }

    /// Holds every vertex whose profile is another in `other`.
    pub fn difference(&self, other: &Self, grid: &Grid) -> Area {
        if self.default_profile != other.default_profile {
            return grid.vertices();
        }
        let (ours, theirs) = (&self.layout.zones, &other.layout.zones);
        let same = |(a, b): &(&Zone, &Zone)| a == b;
        let head = ours.iter().zip(theirs).take_while(same).count();
        let tail = ours[head..]
            .iter()
            .rev()
            .zip(theirs[head..].iter().rev())
            .take_while(same)
            .count();
        [self, other]
            .iter()
            .flat_map(|zoning| &zoning.zones[head..zoning.zones.len() - tail])
            .filter(|(area, _)| !area.is_empty())
            .fold(Area::EMPTY, |all, (area, _)| all.union(*area))
    }
}
