//! The scenes of the page. Each takes a visitor's requests, and answers with layers to draw.

mod battlefield;
mod files;
mod ground;
mod level;
mod message;
mod queries;
mod question;
mod roads;
mod ruin;
mod tile_looks;
mod tiles;

use anyhow::{Context, Result};

use self::files::{Files, Opened};
use self::message::{Reply, Request, SceneName};
use crate::Host;

trait Scene {
    /// Does what is asked, and adds what has changed to `reply`. It passes over what it has no use for.
    fn handle(&mut self, request: &Request, host: Host<'_>, reply: &mut Reply) -> Result<()>;
}

/// One scene, and the files that it was made from.
#[derive(Default)]
pub struct Session {
    scene: Option<Box<dyn Scene>>,
    files: Files,
    reply: Reply,
}

impl Session {
    /// Takes a dropped file, for the next request to open.
    pub fn add_file(&mut self, name: String, bytes: Vec<u8>) {
        self.files.add(name, bytes);
    }

    /// Answers one request. Both are JSON, and `web/src/protocol.ts` has their types.
    pub fn answer(&mut self, request: &str, host: Host<'_>) -> String {
        self.reply = Reply::default();
        if let Err(error) = self.handle(request, host) {
            self.reply.error = Some(format!("{error:#}"));
        }
        serde_json::to_string(&self.reply).expect("a reply has only text keys")
    }

    /// The numbers of the last answer's layers.
    pub fn take_floats(&mut self) -> Vec<f32> {
        std::mem::take(&mut self.reply.floats)
    }

    /// Their triangles.
    pub fn take_indices(&mut self) -> Vec<u32> {
        std::mem::take(&mut self.reply.indices)
    }

    fn handle(&mut self, request: &str, host: Host<'_>) -> Result<()> {
        let reply = &mut self.reply;
        match serde_json::from_str(request)? {
            Request::Start { scene, agents } => {
                self.scene = Some(match scene {
                    SceneName::Battlefield => {
                        Box::new(battlefield::Battlefield::new(None, agents, host, reply)?)
                    }
                    SceneName::Level | SceneName::Roads => {
                        Box::new(level::Level::new(ruin::ruin(), host, reply)?)
                    }
                    SceneName::Tiles => Box::new(tiles::Tiles::keep(host, reply)),
                    SceneName::Queries => Box::new(queries::Queries::new(reply)),
                });
            }
            Request::Open { choices } => match self.files.open(choices.as_ref(), host, reply)? {
                Opened::Scene(scene) => (self.scene, self.files) = (Some(scene), Files::default()),
                Opened::Question(question) => reply.question = Some(question),
            },
            other => self
                .scene
                .as_mut()
                .context("there is no scene")?
                .handle(&other, host, reply)?,
        }
        Ok(())
    }
}
