//! What every layer has, and the groups that layers are in.

use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;

use glam::DVec2;
use serde_json::Value;

use super::node;
use super::properties::{Classes, Properties};
use crate::format::error::excerpt;

/// The name, class and properties of a layer or a group.
pub(super) struct Label {
    pub name: String,
    pub properties: Properties,
    /// How far it is moved on the screen, with its groups, in pixels. Only objects need it.
    pub offset: Result<DVec2, String>,
    group: Option<Arc<Label>>,
}

impl Label {
    /// Every layer of a map with its label, in document order and with groups flattened.
    pub fn all<'a>(
        map: &'a Value,
        classes: &Classes,
    ) -> Result<Vec<(&'a Value, Arc<Self>)>, String> {
        let mut layers = Vec::new();
        gather(map, None, classes, &mut layers)?;
        Ok(layers)
    }

    /// Its own, or else that of the nearest group that it is in.
    pub fn property(&self, name: &str) -> Option<&str> {
        self.with_groups()
            .find_map(|label| label.properties.get(name))
    }

    /// Itself, then the groups that it is in, from the nearest.
    pub fn with_groups(&self) -> impl Iterator<Item = &Self> {
        core::iter::successors(Some(self), |label| label.group.as_deref())
    }

    pub fn blame(&self, reason: &str) -> String {
        format!("layer `{}`: {reason}", excerpt(&self.name))
    }
}

fn gather<'a>(
    parent: &'a Value,
    group: Option<&Arc<Label>>,
    classes: &Classes,
    layers: &mut Vec<(&'a Value, Arc<Label>)>,
) -> Result<(), String> {
    for node in node::list(parent, "layers")? {
        let outer = group.map_or(Ok(DVec2::ZERO), |group| group.offset.clone());
        let label = Arc::new(Label {
            name: node::text(node, "name").into(),
            properties: Properties::read(node::text(node, "class"), &node["properties"], classes),
            offset: outer.and_then(|outer| Ok(outer + node::pixels(node, ["offsetx", "offsety"])?)),
            group: group.cloned(),
        });
        match node::text(node, "type") {
            "group" => gather(node, Some(&label), classes, layers)?,
            "" => return Err(label.blame("it has no type")),
            _ => layers.push((node, label)),
        }
    }
    Ok(())
}
