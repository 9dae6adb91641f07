//! What a blow will do, worked out before anything changes. A preview and a strike share it.

use core::f64::consts::FRAC_PI_2;

use glam::{IVec2, Vec2, Vec3};

use super::bars::Strain;
use super::blow::{Blow, Crater};
use super::bowl::{Bowl, reach};
use crate::field::grid::Area;
use crate::field::portions::{Disc, paraboloid};
use crate::field::surface::Spot;
use crate::field::vertex::Node;
use crate::ledger::Tally;
use crate::marks::list::Mark;
use crate::math::{MICRONS, least, most, to_metres};
use crate::setup::Setup;
use crate::state::State;

/// A bowl narrower than this, in cells, is a fine mark.
pub(crate) const FINE_RADIUS: f32 = 1.5;
/// A mark this deep, in cells, is dug in.
const FINE_DEPTH: f64 = 0.4;

/// The size of a fine mark: a radius in metres and a depth in micrometres.
#[derive(Clone, Copy, Debug)]
pub(crate) struct MarkSize {
    pub radius: f32,
    pub depth: u32,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Shape {
    /// Each vertex spends its part of the paraboloid, times this, in joules a square metre.
    Bowl { share: f64 },
    /// A mark that stays a mark.
    Mark(MarkSize),
    /// A mark that has outgrown being one.
    DugIn(MarkSize),
}

#[derive(Debug)]
pub(crate) struct Plan {
    pub blow: Blow,
    /// The ground under the blow, or under the middle of the mark that it fell on.
    pub spot: Spot,
    /// The position of that mark.
    pub mark_position: Option<usize>,
    pub shape: Shape,
    pub disc: Disc,
    /// The vertices that may change.
    pub area: Area,
    point: Vec3,
    /// The column at the spot, down to the floor of the mark.
    centre: Node,
    bowl: Bowl,
    strain: Option<Strain>,
}

/// The working memory of one pass over a plan's vertices.
pub(crate) struct Cutting {
    pub tally: Tally,
    /// The last column for which a direct hit was worked out, and its depth.
    direct: Option<(Node, u32)>,
}

impl Cutting {
    pub fn new() -> Self {
        Self {
            tally: Tally::new(),
            direct: None,
        }
    }
}

impl Plan {
    /// `None` if the blow does nothing.
    pub fn new(state: &State, blow: Blow) -> Option<Self> {
        let (setup, grid) = (&*state.ground.setup, &state.ground.setup.grid);
        let struck = state
            .ground
            .spot_at(blow.place())
            .filter(|_| blow.energy() > 0.0)?;
        let fine_radius = FINE_RADIUS * grid.step as f32;

        let mut mark_position = state.marks.covering(blow.place());
        let mut mark = mark_position.map(|position| state.marks.all()[position]);
        let mut spot = mark
            .and_then(|mark| state.ground.spot_at(mark.place))
            .unwrap_or(struck);
        let mut centre = spot.node.lowered(setup, mark.map_or(0, |mark| mark.depth));
        let mut bowl = Bowl::new(setup, &blow, &centre)?;
        let strain = Strain::new(state, &blow, &spot, &centre, &bowl);
        if mark.is_some() && bowl.radius >= fine_radius {
            // The grid takes this blow, and its vertices lie on the surface, not on the mark's floor.
            (mark_position, mark, spot, centre) = (None, None, struck, struck.node);
            let radius = Bowl::new(setup, &blow, &centre).map_or(0.0, |bowl| bowl.radius);
            bowl = Bowl::with_radius(setup, &blow, &centre, most(radius, fine_radius).into());
        }
        if bowl.depth == 0 && centre.left(setup) > 0 && strain.is_none() {
            return None;
        }

        let middle = grid.to_cells(spot.place);
        let disc_of = |radius: f32| Disc::new(middle, radius * grid.per_metre as f32);
        let corners = Area::new(spot.cell, spot.cell + 1);
        let (shape, disc, mut area) = if bowl.radius >= fine_radius {
            let disc = disc_of(bowl.radius);
            // Dividing by the sum, not by the integral, spends exactly the blow's energy.
            let share = f64::from(blow.energy()) / (disc.sum(paraboloid) * grid.step * grid.step);
            (Shape::Bowl { share }, disc, disc.area)
        } else {
            let size = grown(setup, mark, &centre, &bowl);
            let disc = disc_of(size.radius);
            if size.radius >= fine_radius
                || f64::from(size.depth) >= FINE_DEPTH * grid.step * MICRONS
            {
                (Shape::DugIn(size), disc, disc.area.union(corners))
            } else {
                (Shape::Mark(size), disc, Area::EMPTY)
            }
        };
        if let Some(strain) = strain {
            area = area
                .union(strain.corners)
                .union(Area::around(middle, strain.reach().into()));
        }
        let point = Vec3::new(blow.place().x, struck.height, blow.place().y);
        Some(Self {
            blow,
            spot,
            mark_position,
            shape,
            disc,
            area,
            point,
            centre,
            bowl,
            strain,
        })
    }

    /// The result of a blow that does nothing.
    pub fn nothing(state: &State, place: Vec2) -> Crater {
        let setup = &*state.ground.setup;
        let Some(spot) = state.ground.spot_at(place) else {
            return Crater {
                point: Vec3::new(place.x, 0.0, place.y),
                ..Crater::default()
            };
        };
        let depth = state
            .marks
            .covering(place)
            .map_or(0, |position| state.marks.all()[position].depth);
        describe(
            setup,
            Vec3::new(place.x, spot.height, place.y),
            &spot.node.lowered(setup, depth),
        )
    }

    pub fn opens(&self) -> bool {
        self.strain.is_some_and(|strain| strain.opens)
    }

    /// Does to one vertex of the area what the blow does.
    #[inline(always)]
    pub fn apply(&self, setup: &Setup, vertex: IVec2, node: &mut Node, cutting: &mut Cutting) {
        let offset = self.disc.offset(vertex);
        let weight = self.disc.weigh(offset, paraboloid);
        let depth = match self.shape {
            Shape::Bowl { share } if weight > 0.0 => {
                let depth = reach(setup, &self.blow, node, share * f64::from(weight));
                // Another profile, or softer ground of the same one, would be pierced by a share
                // that was meant for the centre.
                let trusted = if node.profile == self.centre.profile {
                    self.bowl.depth + self.bowl.depth / 4
                } else {
                    0
                };
                if depth <= trusted {
                    depth
                } else {
                    depth.min(self.direct_depth(setup, node, cutting).max(trusted))
                }
            }
            Shape::DugIn(size) if node.profile == self.centre.profile => {
                self.dug_in_depth(size, vertex, weight, node)
            }
            _ => 0,
        };
        if let Some(strain) = &self.strain {
            strain.bend(setup, vertex, offset.length_squared(), node);
        }
        if depth > 0 {
            node.cut(setup, depth, |material, amount, top| {
                cutting.tally.add(setup, material, amount, top)
            });
            node.wear.fade_scorch(depth);
            node.wear.revetment = 0;
        }
        if self
            .strain
            .as_ref()
            .is_some_and(|strain| strain.drops(setup, vertex, offset.length_squared(), node))
        {
            node.cut(setup, u32::MAX, |material, amount, top| {
                cutting.tally.add(setup, material, amount, top)
            });
            (node.wear.dug, node.wear.bend, node.wear.scorch) =
                (setup.strata(node.profile).floor, 0, 0);
            node.wear.revetment = 0;
        }
    }

    /// `tally` is what [`Self::apply`] has cut from the whole area, sorted.
    pub fn crater(&self, setup: &Setup, tally: &Tally) -> Crater {
        let mut after = match self.shape {
            Shape::Bowl { .. } => self.centre.lowered(setup, self.bowl.depth),
            Shape::Mark(size) | Shape::DugIn(size) => self.spot.node.lowered(setup, size.depth),
        };
        if self.opens() {
            (after.wear.dug, after.wear.loose) = (setup.strata(after.profile).floor, 0);
        }
        let fine = matches!(self.shape, Shape::Mark(_)) && !self.opens();
        Crater {
            radius: self.bowl.radius,
            depth: to_metres(self.centre.wear.offset().abs_diff(after.wear.offset())),
            volumes: if fine {
                self.bowl.volumes(setup, &self.blow, &self.centre)
            } else {
                tally.volumes(setup)
            },
            collapsed: self.opens(),
            fine,
            ..describe(setup, self.point, &after)
        }
    }

    /// The corners of the mark's triangle go down to its floor, so that the floor does not rise.
    fn dug_in_depth(&self, size: MarkSize, vertex: IVec2, weight: f32, node: &Node) -> u32 {
        if self.spot.corners.contains(&vertex) {
            let floor = i64::from(self.spot.node.wear.offset()) - i64::from(size.depth);
            (i64::from(node.wear.offset()) - floor).clamp(0, u32::MAX.into()) as u32
        } else {
            (size.depth as f32 * weight) as u32
        }
    }

    #[inline(never)]
    fn direct_depth(&self, setup: &Setup, node: &Node, cutting: &mut Cutting) -> u32 {
        let known = cutting
            .direct
            .filter(|(known, _)| known.wear == node.wear && known.profile == node.profile);
        let direct = known.unwrap_or_else(|| {
            (
                *node,
                Bowl::new(setup, &self.blow, node).map_or(0, |bowl| bowl.depth),
            )
        });
        cutting.direct.insert(direct).1
    }
}

/// A mark after one more blow, which adds its volume in soft material and its depth in rigid.
fn grown(setup: &Setup, mark: Option<Mark>, floor: &Node, bowl: &Bowl) -> MarkSize {
    let Some(mark) = mark else {
        return MarkSize {
            radius: bowl.radius,
            depth: bowl.depth,
        };
    };
    let stacked = MarkSize {
        radius: most(mark.radius, bowl.radius),
        depth: mark.depth + bowl.depth,
    };
    if !setup
        .material(floor.lowered(setup, bowl.depth).exposed(setup))
        .is_soft()
    {
        return stacked;
    }
    let volume =
        |radius: f32, depth: u32| FRAC_PI_2 * f64::from(radius * radius) * f64::from(depth);
    let total = volume(mark.radius, mark.depth) + volume(bowl.radius, bowl.depth);
    let aspect = f64::from(stacked.depth) / f64::from(mark.radius + bowl.radius);
    let radius = most(
        stacked.radius,
        least(
            libm::cbrt(total / (FRAC_PI_2 * aspect)) as f32,
            Blow::MAX_RADIUS,
        ),
    );
    MarkSize {
        radius,
        depth: ((total / volume(radius, 1)) as u32).clamp(mark.depth, stacked.depth),
    }
}

/// The fields of a result that tell of the column at the centre.
fn describe(setup: &Setup, point: Vec3, centre: &Node) -> Crater {
    Crater {
        point,
        total_depth: to_metres(centre.wear.dug),
        exposed: Some(centre.exposed(setup)),
        at_limit: centre.left(setup) == 0,
        bars_exposed: centre.shows_bars(setup),
        ..Crater::default()
    }
}
