//! One cell as one mover finds it: its floors, its obstacles and the footing that it gives.

use glam::IVec2;

use super::filter::StepFilter;
use super::mover::{LandRule, Mover, Swimming};
use super::refusal::StepRefusal;
use crate::cell::{LandCorners, LandFlags, Static, StaticFlags, TilePosition};
use crate::map::TileMap;

pub(super) struct Site<'a, F> {
    mover: &'a Mover<F>,
    cell: IVec2,
    flags: LandFlags,
    land: Floor,
    statics: &'a [Static],
}

/// Something that can be stood on.
#[derive(Clone, Copy)]
pub(super) struct Floor {
    /// Where the feet are.
    pub z: i32,
    /// The height that must be reached to get on.
    pub entry: i32,
    /// The highest point, to which a drop is measured.
    pub crest: i32,
    /// Land stood on above this height buries the floor, if it is also in the way of the body.
    cover: i32,
}

/// How much a cell asks of the step rule.
pub(super) enum SiteKind {
    /// Only its land matters, which is stood on at this height.
    Bare(i32),
    /// No step ends in it.
    Closed,
    Built,
}

/// What the cell being left allows.
#[derive(Clone, Copy)]
pub(super) struct Footing {
    pub z: i32,
    /// The bottom of the support. The body must clear the next cell from here up as well.
    pub base: i32,
    /// The highest entry that can be climbed to.
    pub highest: i32,
    /// The lowest crest that can be dropped to.
    pub lowest: i32,
}

impl Footing {
    #[inline]
    pub fn reaches(self, floor: Floor) -> bool {
        (floor.entry <= self.highest) & (floor.crest >= self.lowest)
    }
}

impl<'a, F: StepFilter> Site<'a, F> {
    #[inline]
    pub fn read(map: &'a TileMap, mover: &'a Mover<F>, cell: IVec2) -> Self {
        let corners = map.corners_at(cell, mover.land_rule().shape());
        Self::new(map, mover, cell, map.cells().word(cell).flags(), corners)
    }

    /// For a cell whose land has been read already.
    #[inline(always)]
    pub fn new(
        map: &'a TileMap,
        mover: &'a Mover<F>,
        cell: IVec2,
        flags: LandFlags,
        corners: LandCorners,
    ) -> Self {
        let land = Floor {
            z: corners.stand().into(),
            entry: corners.low().into(),
            crest: corners.high().into(),
            cover: i32::MAX,
        };
        Self {
            mover,
            cell,
            flags,
            land,
            statics: map.statics_at(cell),
        }
    }

    /// The land, if it carries this mover.
    #[inline]
    pub fn land_floor(&self) -> Option<Floor> {
        land_carries(self.flags, self.mover.swimming()).then_some(self.land)
    }

    #[inline]
    pub fn kind(&self) -> SiteKind {
        if self
            .statics()
            .any(|item| self.carries(item, StaticFlags::NONE))
        {
            return SiteKind::Built;
        }
        match self.land_floor().map(|land| land.z) {
            Some(z) if !self.statics().any(Static::is_solid) => SiteKind::Bare(z),
            Some(z) if self.is_clear(z, z + i32::from(self.mover.body_height())) => SiteKind::Built,
            _ => SiteKind::Closed,
        }
    }

    /// Everything here that this mover could stand on, given the room.
    #[inline]
    pub fn floors(&self) -> impl Iterator<Item = Floor> {
        let statics = self
            .statics()
            .filter(|item| self.carries(item, StaticFlags::IMPASSABLE));
        self.land_floor().into_iter().chain(statics.map(|item| {
            let (z, crest) = (i32::from(item.top()), i32::from(item.crest()));
            let lip =
                i32::from(item.z()) + i32::from(self.mover.max_climb().min(item.height().into()));
            let is_stair = item.flags().contains(StaticFlags::BRIDGE);
            Floor {
                z,
                entry: if is_stair { item.z().into() } else { crest },
                crest,
                cover: z.max(lip),
            }
        }))
    }

    /// Whether the land lies over `floor` and in the way of a body that reaches up to `head`.
    #[inline]
    pub fn buries(&self, floor: Floor, head: i32) -> bool {
        floor.cover < self.land.z && head > self.land.entry && !self.flags.contains(LandFlags::VOID)
    }

    /// Whether nothing solid lies between `feet` and `head`. Touching is allowed at both ends.
    #[inline]
    pub fn is_clear(&self, feet: i32, head: i32) -> bool {
        !self.statics().any(|item| {
            item.is_solid() && i32::from(item.top()) > feet && i32::from(item.z()) < head
        })
    }

    /// The footing of a mover whose feet are at `z` in this cell.
    #[inline]
    pub fn footing(&self, z: i32) -> Footing {
        let (mut level, mut base, mut reach, mut exit) = (i32::MIN, z, z, z);
        if let Some(land) = self.land_floor().filter(|land| land.z <= z) {
            (level, base, reach) = (land.z, land.entry, reach.max(land.crest));
        }
        for item in self
            .statics()
            .filter(|item| self.carries(item, StaticFlags::NONE))
        {
            let top = i32::from(item.top());
            if (level..=z).contains(&top) {
                (level, base, reach) = (top, item.z().into(), reach.max(item.crest().into()));
                if top == z && item.flags().contains(StaticFlags::BRIDGE) {
                    exit = exit.min(base);
                }
            }
        }
        let lowest = match self.mover.land_rule() {
            LandRule::HeightGate => exit - i32::from(self.mover.max_drop()),
            LandRule::Uo => i32::MIN,
        };
        Footing {
            z,
            base,
            highest: reach + i32::from(self.mover.max_climb()),
            lowest,
        }
    }

    /// The height at which a step from `footing` ends here: the nearest with room, then the lower.
    #[inline(always)]
    pub fn landing(&self, footing: Footing) -> Option<i32> {
        if self.statics.is_empty() {
            return self
                .land_floor()
                .filter(|&land| footing.reaches(land))
                .map(|land| land.z);
        }
        self.landing_among_statics(footing)
    }

    /// The [landing](Self::landing) as a position, or why there is none.
    #[inline]
    pub fn enter(&self, footing: Footing) -> Result<TilePosition, StepRefusal> {
        let z = self.landing(footing).ok_or_else(|| self.refusal(footing))?;
        Ok(TilePosition::new(self.cell, z as i16))
    }

    fn refusal(&self, footing: Footing) -> StepRefusal {
        if self.floors().any(|floor| footing.reaches(floor)) {
            return StepRefusal::NoRoom;
        }
        match self
            .floors()
            .min_by_key(|floor| (floor.z.abs_diff(footing.z), floor.z))
        {
            None => StepRefusal::NoFloor,
            Some(floor) if floor.entry > footing.highest => StepRefusal::TooHigh,
            Some(_) => StepRefusal::TooDeep,
        }
    }

    /// Tries each distinct height once, so a cell heaped with statics takes linear time.
    fn landing_among_statics(&self, footing: Footing) -> Option<i32> {
        let head = |z: i32| z.max(footing.base) + i32::from(self.mover.body_height());
        let mut tried = None;
        loop {
            let (distance, z) = self
                .floors()
                .filter(|&floor| footing.reaches(floor) && !self.buries(floor, head(floor.z)))
                .map(|floor| (floor.z.abs_diff(footing.z), floor.z))
                .filter(|&rank| Some(rank) > tried)
                .min()?;
            if self.is_clear(z, head(z)) {
                return Some(z);
            }
            tried = Some((distance, z));
        }
    }

    #[inline]
    fn statics(&self) -> impl Iterator<Item = &'a Static> {
        self.statics
            .iter()
            .filter(|item| !self.mover.filter().ignores(self.cell, item))
    }

    /// Whether `item` is water that this mover swims in, or a surface with no flag of `unless`.
    #[inline]
    fn carries(&self, item: &Static, unless: StaticFlags) -> bool {
        let surface =
            item.flags().contains(StaticFlags::SURFACE) && !item.flags().intersects(unless);
        let water = item.flags().contains(StaticFlags::WET);
        match self.mover.swimming() {
            Swimming::Never => surface,
            Swimming::Also => surface || water,
            Swimming::Only => water,
        }
    }
}

#[inline]
pub(super) fn land_carries(flags: LandFlags, swimming: Swimming) -> bool {
    let water = flags == LandFlags::WET;
    match swimming {
        Swimming::Never => flags.is_walkable(),
        Swimming::Also => flags.is_walkable() || water,
        Swimming::Only => water,
    }
}
