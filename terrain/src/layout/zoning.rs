//! A layout laid on a grid.

use alloc::vec::Vec;

use glam::IVec2;

use super::shape::EdgeRule;
use super::tree::ZoneTree;
use crate::catalogue::{Catalogue, ProfileIndex};
use crate::check::check_count;
use crate::error::TerrainError;
use crate::field::grid::{Area, Grid};
use crate::hash::Hasher;
use crate::layout::{TerrainLayout, Zone};

/// A layout that has been checked against a catalogue and laid on a grid.
#[derive(Debug)]
pub(crate) struct Zoning {
    pub layout: TerrainLayout,
    pub edge_rule: EdgeRule,
    pub hash: u64,
    default_profile: ProfileIndex,
    /// For each zone, the vertices that it may cover and its profile.
    zones: Vec<(Area, ProfileIndex)>,
    tree: ZoneTree,
}

impl Zoning {
    pub fn new(
        layout: TerrainLayout,
        edge_rule: EdgeRule,
        catalogue: &Catalogue,
        grid: &Grid,
    ) -> Result<Self, TerrainError> {
        check_count("number of zones", layout.zones.len(), 0..=65_536)?;
        let default_profile = catalogue.profile_index(&layout.default_profile)?;
        let mut hash = Hasher::default().word(default_profile.0);
        let mut zones = Vec::with_capacity(layout.zones.len());
        for zone in &layout.zones {
            let [min, max] = zone.shape.check(&mut hash)?;
            let profile = catalogue.profile_index(&zone.profile)?;
            hash = hash.word(profile.0);
            zones.push((grid.vertices_over(min, max), profile));
        }
        // A delta of format 1 is checked against the hash that its layout had then.
        if edge_rule == EdgeRule::Inside && layout.has_polygons() {
            hash = hash.word(true);
        }
        Ok(Self {
            layout,
            edge_rule,
            hash: hash.finish(),
            default_profile,
            tree: ZoneTree::new(zones.iter().map(|zone| zone.0)),
            zones,
        })
    }

    /// The slow, obvious form of [`Self::profile_at`].
    pub fn profile_by_scan(&self, grid: &Grid, vertex: IVec2) -> ProfileIndex {
        let mut zones = self.zones.iter().zip(&self.layout.zones).rev();
        zones
            .find(|((area, _), zone)| {
                area.contains(vertex) && zone.shape.contains(grid.place_of(vertex), self.edge_rule)
            })
            .map_or(self.default_profile, |((_, profile), _)| *profile)
    }

    #[inline]
    pub fn profile_at(&self, grid: &Grid, vertex: IVec2) -> ProfileIndex {
        let holds = |zone: usize| {
            self.layout.zones[zone]
                .shape
                .contains(grid.place_of(vertex), self.edge_rule)
        };
        self.profile_of(self.tree.latest(Area::point(vertex), holds))
    }

    /// The profile of all of `area`, if that can be told without looking at each vertex.
    pub fn profile_over(&self, grid: &Grid, area: Area) -> Option<ProfileIndex> {
        let top = self
            .tree
            .latest(area, |zone| self.covers(zone, grid, area) != Some(false));
        top.is_none_or(|zone| self.covers(zone, grid, area) == Some(true))
            .then(|| self.profile_of(top))
    }

    /// The profile of each vertex of `area`, row by row.
    pub fn profiles(&self, grid: &Grid, area: Area) -> Vec<ProfileIndex> {
        let mut partial = Vec::new();
        let under = self.tree.latest(area, |zone| {
            let covers = self.covers(zone, grid, area);
            partial.extend(covers.is_none().then_some(zone));
            covers == Some(true)
        });
        partial.retain(|&zone| Some(zone) > under);
        partial.sort_unstable();
        let (mut bare, mut edges) = (area.count(), Vec::new());
        let mut profiles = alloc::vec![None; bare as usize];
        while bare > 0
            && let Some(zone) = partial.pop()
        {
            let (reach, profile) = self.zones[zone];
            self.layout.zones[zone].shape.fill(
                grid,
                reach.overlap(area),
                self.edge_rule,
                &mut edges,
                |vertex| {
                    let slot = &mut profiles[area.position(vertex)];
                    bare -= u64::from(slot.is_none());
                    slot.get_or_insert(profile);
                },
            );
        }
        let under = self.profile_of(under);
        profiles.into_iter().map(|it| it.unwrap_or(under)).collect()
    }

    /// The default profile and those of the zones, with repeats.
    #[cfg(feature = "serde")]
    pub fn used(&self) -> impl Iterator<Item = ProfileIndex> + '_ {
        self.zones
            .iter()
            .map(|zone| zone.1)
            .chain([self.default_profile])
    }

    /// Holds every vertex whose profile is another in `other`.
    pub fn difference(&self, other: &Self, grid: &Grid) -> Area {
        if core::ptr::eq(self, other) {
            return Area::EMPTY;
        }
        if (self.default_profile, self.edge_rule) != (other.default_profile, other.edge_rule) {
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

    fn profile_of(&self, zone: Option<usize>) -> ProfileIndex {
        zone.map_or(self.default_profile, |zone| self.zones[zone].1)
    }

    fn covers(&self, zone: usize, grid: &Grid, area: Area) -> Option<bool> {
        let covers = self.layout.zones[zone]
            .shape
            .covers(grid.place_of(area.min), grid.place_of(area.max));
        covers.filter(|&all| !all || self.zones[zone].0.overlap(area) == area)
    }
}
