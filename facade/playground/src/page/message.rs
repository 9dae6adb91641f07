//! What the page asks, and what it is answered.

use serde::{Deserialize, Serialize};
use underfoot::glam::Vec3;

use super::question::{Choices, Question};
use crate::shapes::{Instance, Mesh};

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Request {
    Start {
        scene: SceneName,
        agents: Option<u32>,
    },
    /// Makes a scene of the dropped files.
    Open {
        choices: Option<Choices>,
    },
    /// Advances, and draws for a camera at `eye` that looks at `target`.
    Frame {
        ticks: u32,
        eye: [f32; 3],
        target: [f32; 3],
    },
    Seek {
        tick: u32,
    },
    Pointer {
        tool: Tool,
        phase: Phase,
        ray: Ray,
    },
    /// Selects within the rays through a box's corners, which are given in order round it.
    Select {
        rays: [Ray; 4],
        add: bool,
    },
    SelectAll,
    /// Sets one of the scene's controls.
    Set {
        name: String,
        value: f32,
    },
    Replay,
}

#[derive(Clone, Copy, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum SceneName {
    Battlefield,
    Level,
    Tiles,
    Queries,
    Roads,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Tool {
    Select,
    Send,
    Shell,
    Burn,
    Dig,
    Flatten,
    Route,
    Ladder,
    Crate,
    Walk,
    Raise,
    Lower,
    Wall,
    Drag,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Phase {
    Hover,
    Down,
    Drag,
    Up,
}

#[derive(Clone, Copy, Deserialize)]
pub struct Ray {
    origin: [f32; 3],
    direction: [f32; 3],
}

#[derive(Default, Serialize)]
pub struct Reply {
    layers: Vec<Layer>,
    /// The rows of the panel, if they are to be replaced.
    pub facts: Option<Vec<(&'static str, String)>>,
    /// A new scene, and how to look at it.
    pub view: Option<View>,
    /// The present tick, and the last that can be wound to.
    pub time: Option<[u32; 2]>,
    /// What is under the pointer, or what a click did.
    pub note: Option<String>,
    /// The milliseconds that each tick took, if this request played any of a battle.
    pub tick_times: Vec<f64>,
    pub question: Option<Question>,
    pub download: Option<String>,
    pub error: Option<String>,
    #[serde(skip)]
    pub floats: Vec<f32>,
    #[serde(skip)]
    pub indices: Vec<u32>,
}

#[derive(Serialize)]
pub struct View {
    pub scene: SceneName,
    pub target: [f32; 3],
    /// How many metres round the target to show at first.
    pub radius: f32,
    /// The corners of the world.
    pub bounds: [[f32; 3]; 2],
}

/// Replaces the layer of the same name.
#[derive(Serialize)]
struct Layer {
    name: String,
    style: Style,
    /// Where its numbers start and end among the reply's.
    floats: [usize; 2],
    indices: [usize; 2],
}

/// How a layer is drawn, which decides what its numbers are.
#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Style {
    /// A lit mesh: a position, a normal and a colour for each vertex.
    Solid,
    /// The same, with grain.
    Ground,
    /// The same, unlit and half clear.
    Wash,
    /// The same, unlit and drawn over everything.
    Ink,
    /// The same, and drawn only as the copies of the same name.
    Model,
    /// For each copy: a position, a facing, a scale, a tint and a velocity.
    Copies,
    /// A position and a colour for each end of each line.
    Lines,
    /// A position, a radius, a colour and an opacity for each.
    Puffs,
    /// The side of a cell, the columns and the rows, and then 1 for each cell that is seen.
    Fog,
}

impl Ray {
    pub fn origin(self) -> Vec3 {
        self.origin.into()
    }

    pub fn direction(self) -> Vec3 {
        self.direction.into()
    }

    /// Where it meets the plane at height 0.
    pub fn on_plane(self) -> Vec3 {
        self.origin() - self.direction() * (self.origin[1] / self.direction[1])
    }
}

impl Reply {
    pub fn numbers(&mut self, name: &str, style: Style, floats: impl IntoIterator<Item = f32>) {
        self.layer(name, style, floats, &[]);
    }

    pub fn mesh(&mut self, name: &str, style: Style, mesh: &Mesh) {
        let parts = mesh
            .vertices
            .iter()
            .flat_map(|it| [it.position, it.normal, it.color]);
        self.layer(
            name,
            style,
            parts.flat_map(|it| it.to_array()),
            &mesh.indices,
        );
    }

    pub fn copies(&mut self, name: &str, copies: impl IntoIterator<Item = Instance>) {
        let parts = copies.into_iter().flat_map(|it| {
            [
                it.position,
                it.facing.extend(it.scale),
                it.tint,
                it.velocity,
            ]
        });
        self.numbers(name, Style::Copies, parts.flat_map(|it| it.to_array()));
    }

    /// Each line is its two ends and its colour.
    pub fn lines(&mut self, name: &str, lines: impl IntoIterator<Item = [Vec3; 3]>) {
        let parts = lines
            .into_iter()
            .flat_map(|[from, to, color]| [from, color, to, color]);
        self.numbers(name, Style::Lines, parts.flat_map(|it| it.to_array()));
    }

    fn layer(
        &mut self,
        name: &str,
        style: Style,
        floats: impl IntoIterator<Item = f32>,
        indices: &[u32],
    ) {
        let before = [self.floats.len(), self.indices.len()];
        self.floats.extend(floats);
        self.indices.extend(indices);
        self.layers.push(Layer {
            name: name.to_owned(),
            style,
            floats: [before[0], self.floats.len()],
            indices: [before[1], self.indices.len()],
        });
    }
}

/// A time for the panel.
pub fn milliseconds(time: f64) -> String {
    format!("{time:.2} ms")
}
