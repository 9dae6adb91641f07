//! A tile map that can be walked and built on.

use std::collections::BTreeSet;

use anyhow::{Context, Result};
use underfoot::glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use underfoot::prelude::*;
use underfoot::tilemap_z::{IgnoreDoors, Static, StaticFlags};
use underfoot_fixtures::tilemap::{KEEP_OUTSIDE, KEEP_UPSTAIRS, keep};

use super::Scene;
use super::message::{Phase, Ray, Reply, Request, SceneName, Style, Tool, View, milliseconds};
use super::tile_looks::{self, Section, Z};
use crate::Host;
use crate::battle::TICKS_A_SECOND;
use crate::battle::looks::Model;
use crate::shapes::{Instance, Mesh, color, lift, mix};

/// The cells along the side of one mesh, and how many meshes are drawn to each side of the view.
const CHUNK: i32 = 32;
const CHUNKS_SHOWN: i32 = 3;
const TICKS_A_STEP: u32 = 4;
/// How many places a search visits before it gives up, since a goal may be walled in on a huge map.
const SEARCH_BUDGET: u32 = 1_000_000;
const WALL: u32 = 0xFFFF;

pub struct Tiles {
    map: TileMap,
    mover: Mover<IgnoreDoors>,
    /// The places that the walker has still to pass, the last first. It is never empty.
    way: Vec<TilePosition>,
    /// The ticks since it left the last of them.
    stride: u32,
    facing: Vec2,
    /// Statics from this many Z above the walker's feet up are hidden.
    cut_off: Option<i16>,
    /// The chunks that have meshes, and those of them that an edit has outdated.
    drawn: BTreeSet<[i32; 2]>,
    edited: BTreeSet<[i32; 2]>,
    /// What they were drawn with.
    section: Section,
    /// The cell in which the present drag last acted.
    stroke: Option<IVec2>,
    search_time: f64,
}

impl Tiles {
    pub fn keep(host: Host<'_>, reply: &mut Reply) -> Self {
        let mut tiles = Self::at(keep(), Mover::UO, KEEP_OUTSIDE, reply);
        tiles.walk_to(KEEP_UPSTAIRS, host, reply);
        tiles
    }

    pub fn new(map: TileMap, mover: Mover, reply: &mut Reply) -> Result<Self> {
        let middle = lift(map.size().as_vec2() / 2.0, 0.0);
        let start = map
            .as_space(mover)
            .nearest(middle, f32::INFINITY)
            .context("there is nowhere to stand")?;
        Ok(Self::at(map, mover, start, reply))
    }

    fn at(map: TileMap, mover: Mover, start: TilePosition, reply: &mut Reply) -> Self {
        // A small map is shown whole, but for any void round it, and a large one round the walker.
        let size = map.size().as_ivec2();
        let shown = match size.max_element() {
            ..=64 => [IVec2::ZERO, size],
            _ => [-32, 32].map(|reach| start.cell() + reach),
        };
        let places =
            tile_looks::land(&map, shown).map(|(cell, z)| lift(cell.as_vec2(), f32::from(z) * Z));
        let [min, max] = places.fold([point(start); 2], |[min, max], at| {
            [min.min(at), max.max(at)]
        });
        reply.mesh("walker", Style::Model, &Model::Soldier.mesh());
        reply.view = Some(View {
            scene: SceneName::Tiles,
            target: ((min + max + 1.0) / 2.0).into(),
            radius: 2.0 + 0.25 * (max - min).xz().element_sum(),
            bounds: [[0.0, min.y, 0.0], lift(size.as_vec2(), max.y + 12.0).into()],
        });
        Self {
            map,
            mover: mover.with_filter(IgnoreDoors),
            way: vec![start],
            stride: 0,
            facing: Vec2::X,
            cut_off: None,
            drawn: BTreeSet::new(),
            edited: BTreeSet::new(),
            section: Section {
                bottom: i16::MAX,
                cut_off: i16::MAX,
            },
            stroke: None,
            search_time: 0.0,
        }
    }

    fn place(&self) -> TilePosition {
        self.way[self.way.len() - 1]
    }

    fn walk_to(&mut self, goal: TilePosition, host: Host<'_>, reply: &mut Reply) {
        let (space, mut route) = (self.map.as_space(self.mover), Route::new());
        // An edit may have moved the ground under the walker.
        let [from, to] = [self.place(), goal].map(|it| space.nearest(point(it), 30.0));
        let Some((from, to)) = from.zip(to) else {
            return;
        };
        let query = RouteQuery::new(from, to)
            .with_budget(SEARCH_BUDGET)
            .allowing_partial();
        let (outcome, time) = host.timed(|| NavSearch::new(&space).find(&space, query, &mut route));
        if outcome != RouteOutcome::Found {
            reply.note = Some("No way leads there.".into());
        }
        self.way = route
            .nodes()
            .iter()
            .skip(1)
            .rev()
            .copied()
            .chain([from])
            .collect();
        (self.stride, self.search_time) = (0, time);
    }

    /// The page's camera looks along the same lines as this projection.
    fn pick(&self, ray: Ray) -> Option<TilePosition> {
        let projection = IsoProjection::UO.with_land_shape(self.mover.land_rule().shape());
        let pixel = projection.to_screen_flat(ray.on_plane().xz() - 0.5);
        Some(
            projection
                .pick_below(&self.map, pixel, self.section.cut_off)?
                .position,
        )
    }

    fn edit(&mut self, tool: Tool, at: TilePosition) -> Result<()> {
        let cell = at.cell();
        let seen = self.map.revision();
        if tool == Tool::Wall {
            if self
                .map
                .retain_statics(cell, cell, |_, item| item.id() != WALL)?
                == 0
                && cell != self.place().cell()
            {
                let flags = StaticFlags::IMPASSABLE | StaticFlags::BLOCKS_SIGHT;
                self.map.add_static(
                    cell,
                    Static::new(WALL, TerrainZ::new(at.z().into())?, 16, flags),
                )?;
            }
        } else {
            let z = i32::from(self.map.ground_z_at(cell).get())
                + if tool == Tool::Raise { 3 } else { -3 };
            self.map.set_ground_z(cell, TerrainZ::new(z)?)?;
        }
        for change in self.map.changes_since(seen) {
            let [min, max] = [change.min - 1, change.max].map(|it| it / CHUNK);
            let is_hit = |&&chunk: &&[i32; 2]| IVec2::from(chunk).clamp(min, max) == chunk.into();
            self.edited.extend(self.drawn.iter().filter(is_hit));
        }
        Ok(())
    }

    fn draw(&mut self, target: Vec3, reply: &mut Reply) {
        let cut_off = self.cut_off.map_or(i16::MAX, |above| {
            (self.place().z() / 4 * 4).saturating_add(above)
        });
        let (middle, last) = (
            target.xz().as_ivec2() / CHUNK,
            (self.map.size().as_ivec2() - 1) / CHUNK,
        );
        let [min, max] =
            [middle - CHUNKS_SHOWN, middle + CHUNKS_SHOWN].map(|it| it.clamp(IVec2::ZERO, last));
        let wanted: BTreeSet<_> = (min.y..=max.y)
            .flat_map(|y| (min.x..=max.x).map(move |x| [x, y]))
            .collect();
        for chunk in self.drawn.difference(&wanted) {
            reply.mesh(&format!("chunk {chunk:?}"), Style::Solid, &Mesh::default());
        }
        let corners = |chunk: &[i32; 2]| [0, CHUNK].map(|it| IVec2::from(*chunk) * CHUNK + it);
        let is_stale = |it: &&[i32; 2]| !self.drawn.contains(*it) || self.edited.contains(*it);
        let new_land = (wanted.iter().filter(is_stale))
            .flat_map(|it| tile_looks::land(&self.map, corners(it)));
        let bottom = new_land.map(|(_, z)| z).fold(self.section.bottom, i16::min);
        let (section, shape) = (Section { bottom, cut_off }, self.mover.land_rule().shape());
        for chunk in wanted
            .iter()
            .filter(|it| section != self.section || is_stale(it))
        {
            let mesh = tile_looks::mesh(&self.map, corners(chunk), shape, section);
            reply.mesh(&format!("chunk {chunk:?}"), Style::Solid, &mesh);
        }
        (self.drawn, self.section) = (wanted, section);
        self.edited.clear();

        let (place, mut trail) = (self.place(), Mesh::default());
        let (from, to) = (
            point(place),
            point(self.way[self.way.len().saturating_sub(2)]),
        );
        self.facing = (to - from).xz().normalize_or(self.facing);
        let feet = mix(from, to, self.stride as f32 / TICKS_A_STEP as f32);
        reply.copies(
            "walker",
            [Instance {
                facing: self.facing,
                velocity: (to - from) * (TICKS_A_SECOND / TICKS_A_STEP) as f32,
                ..Instance::new(feet, 1.1, color(0x3D8BFF))
            }],
        );
        for &step in &self.way[..self.way.len() - 1] {
            trail.cone(point(step), [0.17; 2], 0.05, 8, color(0xFFD23C));
        }
        trail.cone(feet + Vec3::Y * 2.3, [0.0, 0.3], 0.6, 8, color(0xFFFFFF));
        reply.mesh("trail", Style::Ink, &trail);
        reply.facts = Some(vec![
            (
                "Map",
                format!("{} x {}", self.map.size().x, self.map.size().y),
            ),
            (
                "Walker",
                format!("{}, {} at Z {}", place.cell().x, place.cell().y, place.z()),
            ),
            ("Steps to go", (self.way.len() - 1).to_string()),
            ("Search", milliseconds(self.search_time)),
            (
                "State hash",
                format!(
                    "{:016x}",
                    self.map
                        .content_hash(IVec2::ZERO, self.map.size().as_ivec2() - 1)
                ),
            ),
        ]);
    }
}

impl Scene for Tiles {
    fn handle(&mut self, request: &Request, host: Host<'_>, reply: &mut Reply) -> Result<()> {
        match *request {
            Request::Frame { ticks, target, .. } => {
                self.stride += ticks;
                let steps = ((self.stride / TICKS_A_STEP) as usize).min(self.way.len() - 1);
                self.way.truncate(self.way.len() - steps);
                self.stride %= TICKS_A_STEP;
                self.draw(target.into(), reply);
            }
            Request::Pointer {
                tool,
                phase: phase @ (Phase::Down | Phase::Drag),
                ray,
            } => {
                let Some(at) = self.pick(ray) else {
                    return Ok(());
                };
                // An edit changes what is under the pointer, so a drag goes by the plane below.
                let below = ray.on_plane().xz().floor().as_ivec2();
                if self.stroke.replace(below) == Some(below) && phase == Phase::Drag {
                    return Ok(());
                }
                if tool != Tool::Walk {
                    self.edit(tool, at)?;
                }
                self.walk_to(
                    if tool == Tool::Walk { at } else { self.way[0] },
                    host,
                    reply,
                );
            }
            Request::Set { value, .. } => self.cut_off = (value > 0.0).then_some(18),
            _ => {}
        }
        Ok(())
    }
}

fn point(place: TilePosition) -> Vec3 {
    lift(place.cell().as_vec2() + 0.5, f32::from(place.z()) * Z)
}
