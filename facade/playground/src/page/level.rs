//! A level mesh, its floors, and a route on them.

use anyhow::{Result, ensure};
use underfoot::glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use underfoot::ground::Part;
use underfoot::nav::{ClosedReason, DebugShape, Link, Obstacle, TILE_SIDE, Traveller};
use underfoot::prelude::*;

use super::Scene;
use super::message::{Phase, Ray, Reply, Request, SceneName, Style, Tool, View, milliseconds};
use crate::Host;
use crate::shapes::{Mesh, color, mix};

/// More cells than this would make more triangles than a page should draw.
const MOST_CELLS: f32 = 1.5e6;
/// The side of a crate, in metres.
const CRATE: f32 = 1.2;
const HUES: [u32; 8] = [
    0x1FA8E8, 0xF2994A, 0x9B6BF2, 0x4FC978, 0xF2608C, 0xE8CF3C, 0x2FD0C0, 0xC77F4F,
];

pub struct Level {
    surface: MeshSurface,
    triangles: Vec<[Vec3; 3]>,
    bounds: [Vec3; 2],
    /// What the next bake will use.
    walker: Walker,
    cell_size: f32,
    floors: FloorGrid,
    coloring: Coloring,
    /// The middle of each one's bottom.
    crates: Vec<Vec3>,
    ladders: Vec<Link>,
    /// The route's ends so far.
    ends: Vec<Vec3>,
    /// The first end of a ladder that is being placed.
    foot: Option<Vec3>,
    bake_time: f64,
    /// The milliseconds that the last edit took, and the tiles that it changed.
    edit: (f64, usize),
}

#[derive(Clone, Copy)]
enum Coloring {
    Floors,
    Regions,
    Tiles,
}

impl Level {
    pub fn new(triangles: Vec<[Vec3; 3]>, host: Host<'_>, reply: &mut Reply) -> Result<Self> {
        let corners = triangles.as_flattened();
        let [min, max] = corners
            .iter()
            .fold([Vec3::MAX, Vec3::MIN], |[min, max], &at| {
                [min.min(at), max.max(at)]
            });
        let surface = MeshSurface::new(
            corners.iter().copied(),
            &Vec::from_iter(0..corners.len() as u32),
        )?;
        let mut level = Self {
            surface,
            triangles,
            bounds: [min, max],
            walker: Walker::default(),
            cell_size: 0.2,
            floors: FloorGrid::builder([0.0; 2], [1.0; 2]).unloaded()?,
            coloring: Coloring::Floors,
            crates: Vec::new(),
            ladders: Vec::new(),
            ends: Vec::new(),
            foot: None,
            bake_time: 0.0,
            edit: (0.0, 0),
        };
        level.bake(host)?;

        let mut mesh = Mesh::default();
        level
            .triangles
            .iter()
            .for_each(|triangle| mesh.polygon(triangle, Vec3::ONE));
        let [low, high] = [0xB8AD9A, 0xE9E0CE].map(color);
        for vertex in &mut mesh.vertices {
            vertex.color = mix(
                low,
                high,
                (vertex.position.y - min.y) / (max.y - min.y + 1.0),
            );
        }
        reply.mesh("level", Style::Solid, &mesh);
        reply.view = Some(View {
            scene: SceneName::Level,
            target: ((min + max) / 2.0)
                .with_y(min.y * 0.75 + max.y * 0.25)
                .into(),
            radius: min.distance(max) * 0.52,
            bounds: [min.into(), max.into()],
        });
        level.suggest_trip();
        level.draw(host, reply);
        Ok(level)
    }

    /// A refused bake leaves the floors as they were.
    fn bake(&mut self, host: Host<'_>) -> Result<()> {
        let [min, max] = self.bounds.map(|it| it.xz());
        let size = max - min;
        // A large level gets the cells that it can have.
        let cell_size = self
            .cell_size
            .clamp((size.element_product() / MOST_CELLS).sqrt(), f32::MAX);
        let plan = FloorGrid::builder(min - cell_size, max + cell_size)
            .cell_size(cell_size)
            .walker(self.walker);
        let progress = |at: underfoot::nav::Progress| {
            (host.progress)("Baking", at.done as f32 / at.total as f32)
        };
        let (floors, time) =
            host.timed(|| plan.bake_with_progress(&self.surface.as_floors(), progress));
        let mut floors = floors?;
        ensure!(
            floors.nearest(self.bounds[0], f32::INFINITY).is_some(),
            "the walker has no floor in these {:.1} x {:.1} m; check its size, the scale and the up axis",
            size.x,
            size.y
        );
        for &place in &self.crates {
            floors.stamp(crate_at(place))?;
        }
        for &ladder in &self.ladders {
            floors.add_link(ladder)?;
        }
        (self.floors, self.bake_time) = (floors, time);
        Ok(())
    }

    /// Two floors that are far apart and joined, so that there is a route to look at.
    fn suggest_trip(&mut self) {
        let mut nodes = Vec::new();
        self.floors.nodes(|node| nodes.push(node));
        let some: Vec<_> = nodes
            .iter()
            .copied()
            .step_by(nodes.len().div_ceil(60))
            .collect();
        let pairs = some.iter().flat_map(|&a| some.iter().map(move |&b| [a, b]));
        let ends = pairs
            .filter(|&[a, b]| self.floors.are_connected(a, b))
            .map(|pair| pair.map(|it| self.floors.position(it)));
        let length = |[a, b]: &[Vec3; 2]| ((*a - *b) * Vec3::new(1.0, 8.0, 1.0)).length().to_bits();
        self.ends = ends.max_by_key(length).map(Vec::from).unwrap_or_default();
    }

    fn click(&mut self, tool: Tool, point: Vec3, host: Host<'_>, reply: &mut Reply) -> Result<()> {
        let before = self.floors.clone();
        let nearest = self
            .floors
            .nearest(point, 3.0)
            .map(|node| self.floors.position(node));
        let start = (host.clock)();
        match (tool, nearest, self.foot.take()) {
            (Tool::Crate, ..) => {
                self.floors.stamp(crate_at(point))?;
                self.crates.push(point);
            }
            (_, None, _) => reply.note = Some("There is no floor near there.".into()),
            (Tool::Ladder, Some(top), Some(foot)) => {
                self.floors.add_link(Link::new(foot, top))?;
                self.ladders.push(Link::new(foot, top));
            }
            (Tool::Ladder, Some(foot), None) => {
                self.foot = Some(foot);
                reply.note = Some("Now click the ladder's other end.".into());
            }
            (_, Some(end), _) => {
                self.ends.truncate(self.ends.len() % 2);
                self.ends.push(end);
                self.draw_route(host, reply);
                return Ok(());
            }
        }
        let (time, size) = ((host.clock)() - start, self.floors.size_in_tiles());
        let stamp = |floors: &FloorGrid, i: u32| {
            floors
                .tiles()
                .map(|it| it.tile_stamp([i % size.x, i / size.x].into()))
        };
        self.edit = (
            time,
            (0..size.element_product())
                .filter(|&i| stamp(&before, i) != stamp(&self.floors, i))
                .count(),
        );
        self.draw(host, reply);
        Ok(())
    }

    /// The first face along a ray that is drawn. Faces are not drawn from behind, which lets the
    /// camera look in through ceilings.
    fn pick(&self, ray: Ray) -> Option<Vec3> {
        let cast = |from: Vec3| self.surface.raycast(from, ray.direction(), f32::INFINITY);
        let hits = std::iter::successors(cast(ray.origin()), |hit| {
            cast(hit.point + ray.direction() * 0.01)
        });
        let is_drawn = |part| match part {
            Some(Part::Triangle(index)) => {
                let [a, b, c] = self.triangles[index as usize];
                (b - a).cross(c - a).dot(ray.direction()) < 0.0
            }
            _ => true,
        };
        hits.take(64)
            .find(|hit| is_drawn(hit.part))
            .map(|hit| hit.point)
    }

    fn explain(&self, point: Vec3) -> &'static str {
        match self
            .floors
            .why_closed(&self.surface.as_floors(), point, Traveller::new())
        {
            None => "Open: the walker can stand here.",
            Some(ClosedReason::Slope) => "Closed: too steep.",
            Some(ClosedReason::Headroom) => "Closed: too little headroom.",
            Some(ClosedReason::Wall) => "Closed: inside a wall.",
            Some(ClosedReason::Clearance) => {
                "Closed: nearer to a wall, a ledge or a crate than the walker's radius."
            }
            Some(ClosedReason::Obstacle) => "Closed: under a crate.",
            Some(_) => "Closed: nothing to stand on.",
        }
    }

    fn draw(&self, host: Host<'_>, reply: &mut Reply) {
        let (mut wash, mut edges, mut regions) = (Mesh::default(), Vec::new(), Vec::new());
        let mut hue = |node: FloorNode| match self.coloring {
            Coloring::Floors => 0,
            Coloring::Tiles => (node.cell() / TILE_SIDE as i32).dot(IVec2::new(1, 3)) as usize,
            Coloring::Regions => regions
                .iter()
                .rposition(|&it| self.floors.are_connected(it, node))
                .unwrap_or_else(|| {
                    regions.push(node);
                    regions.len() - 1
                }),
        };
        let (hues, up) = (HUES.map(color), Vec3::Y * 0.06);
        self.floors
            .walk()
            .draw(Vec2::MIN, Vec2::MAX, |shape| match shape {
                DebugShape::Floor { corners, node, .. } => {
                    wash.polygon(&corners.map(|it| it + up), hues[hue(node) % hues.len()])
                }
                DebugShape::Edge { ends: [a, b], .. } => {
                    edges.push([a + up, b + up, Vec3::new(0.0, 0.06, 0.14)])
                }
                _ => {}
            });
        reply.mesh("floors", Style::Wash, &wash);
        reply.lines("edges", edges);

        let mut things = Mesh::default();
        for &place in &self.crates {
            let half = Vec3::new(CRATE, 0.0, CRATE) / 2.0;
            things.cuboid(
                place - half,
                place + half + Vec3::Y * CRATE,
                color(0xB9793A),
            );
        }
        for ladder in &self.ladders {
            let (foot, top) = (ladder.start(), ladder.end() + Vec3::Y * 0.8);
            let side = (top - foot).cross(Vec3::Y).normalize_or(Vec3::X) * 0.3;
            let rungs = (foot.distance(top) / 0.35) as u32;
            let places = (1..rungs).map(|rung| mix(foot, top, rung as f32 / rungs as f32));
            let rails = [side, -side].map(|side| [foot + side, top + side]);
            for [from, to] in places.map(|at| [at - side, at + side]).chain(rails) {
                things.rod(from, to, 0.09, color(0x8A4F26));
            }
        }
        reply.mesh("things", Style::Solid, &things);
        self.draw_route(host, reply);
    }

    fn draw_route(&self, host: Host<'_>, reply: &mut Reply) {
        let (floors, mut route, mut mesh) = (&self.floors, Route::new(), Mesh::default());
        let nodes: Vec<_> = self
            .ends
            .iter()
            .filter_map(|&end| floors.nearest(end, 3.0))
            .collect();
        let mut search = NavSearch::new(floors);
        let (outcome, time) = host.timed(|| match nodes[..] {
            [from, to] => Some(search.find(
                floors,
                RouteQuery::new(from, to).allowing_partial(),
                &mut route,
            )),
            _ => None,
        });
        floors.straighten(&mut route);
        let width = 0.004 * self.bounds[0].distance(self.bounds[1]);
        // Its ends and a line of dots show through walls.
        let mut dots = Mesh::default();
        for leg in route.points().windows(2) {
            let count = (leg[0].distance(leg[1]) / (3.0 * width)).ceil();
            for at in (0..count as u32).map(|dot| mix(leg[0], leg[1], dot as f32 / count)) {
                dots.cone(
                    at + Vec3::Y * 0.25,
                    [width / 3.0; 2],
                    width / 3.0,
                    6,
                    color(0xFFD23C),
                );
            }
            mesh.rod(
                leg[0] + Vec3::Y * 0.25,
                leg[1] + Vec3::Y * 0.25,
                width,
                color(0xFFD23C),
            );
        }
        for (&end, hue) in self.ends.iter().zip([0x3CE07C, 0xFF4F4A]) {
            dots.cone(end, [0.0, 2.5 * width], 8.0 * width, 12, color(hue));
        }
        reply.mesh("route", Style::Solid, &mesh);
        reply.mesh("hidden route", Style::Ink, &dots);

        let (mut count, tiles) = (0, floors.size_in_tiles().element_product());
        floors.nodes(|_| count += 1);
        let length = match outcome {
            Some(RouteOutcome::Found) => format!("{:.1} m", route.cost()),
            Some(_) => "no way".into(),
            None => "click its other end".into(),
        };
        reply.facts = Some(vec![
            ("Bake", milliseconds(self.bake_time)),
            ("Cell", format!("{:.2} m", floors.cell_size())),
            ("Floors", count.to_string()),
            ("Route", length),
            ("Search", milliseconds(time)),
            ("Last edit", milliseconds(self.edit.0)),
            ("Tiles redone", format!("{} of {tiles}", self.edit.1)),
        ]);
    }
}

impl Scene for Level {
    fn handle(&mut self, request: &Request, host: Host<'_>, reply: &mut Reply) -> Result<()> {
        match *request {
            Request::Pointer { tool, phase, ray } => match (self.pick(ray), phase) {
                (Some(point), Phase::Down) => self.click(tool, point, host, reply)?,
                (point, Phase::Hover) => {
                    reply.note = Some(point.map_or("", |point| self.explain(point)).into())
                }
                _ => {}
            },
            Request::Set { ref name, value } => match name.as_str() {
                "radius" => self.walker = self.walker.with_radius(value),
                "height" => self.walker = self.walker.with_height(value),
                "step" => self.walker = self.walker.with_max_step(value),
                "slope" => self.walker = self.walker.with_max_slope(value.to_radians()),
                "cell" => self.cell_size = value,
                "coloring" => {
                    self.coloring =
                        [Coloring::Floors, Coloring::Regions, Coloring::Tiles][value as usize % 3];
                    self.draw(host, reply);
                }
                _ => {
                    self.bake(host)?;
                    self.draw(host, reply);
                }
            },
            _ => {}
        }
        Ok(())
    }
}

fn crate_at(place: Vec3) -> Obstacle {
    Obstacle::rect(place.xz() - CRATE / 2.0, place.xz() + CRATE / 2.0)
        .with_heights(place.y, place.y + CRATE)
}
