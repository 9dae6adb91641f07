//! A DIMACS graph, and a route on it.

use anyhow::Result;
use underfoot::glam::{Vec3, Vec3Swizzles};
use underfoot::nav::{Dimacs, NodeId};
use underfoot::prelude::*;

use super::Scene;
use super::message::{Phase, Reply, Request, SceneName, Style, View, milliseconds};
use crate::Host;
use crate::shapes::{Mesh, color, heading, lift};

/// The graph is drawn this many metres to each side of the origin.
const HALF: f32 = 50.0;

pub struct Roads {
    graph: NavGraph,
    /// Each node, and where it is drawn.
    places: Vec<(NodeId, Vec3)>,
    ends: Vec<NodeId>,
}

impl Roads {
    pub fn new(file: Dimacs, reply: &mut Reply) -> Self {
        let (graph, mut places) = (file.graph, Vec::new());
        graph.nodes(|node| places.push((node, graph.position(node))));
        if file.coordinates.is_empty() {
            reply.note = Some(
                "Without its .co file the nodes have no places, so they stand in a ring.".into(),
            );
            let turn = std::f32::consts::TAU / places.len() as f32;
            places
                .iter_mut()
                .for_each(|(node, at)| *at = lift(heading(node.index() as f32 * turn), 0.0));
        }
        let [min, max] = places
            .iter()
            .fold([Vec3::MAX, Vec3::MIN], |[min, max], it| {
                [min.min(it.1), max.max(it.1)]
            });
        // North is up.
        let scale = Vec3::new(2.0, 0.0, -2.0) * HALF / ((max - min).max_element() + 1e-9);
        places
            .iter_mut()
            .for_each(|(_, at)| *at = (*at - (min + max) / 2.0) * scale);

        let (mut lines, gray) = (Vec::new(), color(0x6F8BA8));
        for &(node, from) in &places {
            graph.steps(node, |step| {
                lines.push([from, places[step.to.index()].1, gray])
            });
        }
        reply.lines("roads", lines);
        reply.view = Some(View {
            scene: SceneName::Roads,
            target: [0.0; 3],
            radius: 1.1 * HALF,
            bounds: [[-HALF, 0.0, -HALF], [HALF, 1.0, HALF]],
        });
        let roads = Self {
            graph,
            places,
            ends: Vec::new(),
        };
        roads.draw(Host::SILENT, reply);
        roads
    }

    fn draw(&self, host: Host<'_>, reply: &mut Reply) {
        let (mut search, mut route, mut mesh) =
            (NavSearch::new(&self.graph), Route::new(), Mesh::default());
        let (outcome, time) = host.timed(|| match self.ends[..] {
            [from, to] => Some(search.find(&self.graph, RouteQuery::new(from, to), &mut route)),
            _ => None,
        });
        let place = |node: NodeId| self.places[node.index()].1;
        for leg in route.nodes().windows(2) {
            mesh.rod(place(leg[0]), place(leg[1]), 0.3, color(0xFFD23C));
        }
        for (&end, hue) in self.ends.iter().zip([0x3CE07C, 0xFF4F4A]) {
            mesh.cone(place(end), [0.8; 2], 0.5, 16, color(hue));
        }
        reply.mesh("route", Style::Ink, &mesh);
        let cost = match outcome {
            Some(RouteOutcome::Found) => route.cost().to_string(),
            Some(_) => "no way".into(),
            None => "click two nodes".into(),
        };
        reply.facts = Some(vec![
            ("Nodes", self.graph.node_count().to_string()),
            ("Edges", self.graph.edge_count().to_string()),
            ("Route", cost),
            ("Search", milliseconds(time)),
        ]);
    }
}

impl Scene for Roads {
    fn handle(&mut self, request: &Request, host: Host<'_>, reply: &mut Reply) -> Result<()> {
        if let Request::Pointer {
            phase: Phase::Down,
            ray,
            ..
        } = *request
        {
            let nearest = self
                .places
                .iter()
                .min_by_key(|it| it.1.xz().distance_squared(ray.on_plane().xz()).to_bits());
            self.ends.truncate(self.ends.len() % 2);
            self.ends.extend(nearest.map(|it| it.0));
            self.draw(host, reply);
        }
        Ok(())
    }
}
