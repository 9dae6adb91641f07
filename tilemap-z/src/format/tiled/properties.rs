//! Classes and custom properties.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;

use serde_json::Value;

use super::node::{self, as_text, text};

/// The class and the custom properties of a layer, a tile or an object, with values as text.
#[derive(Debug, Default)]
pub(super) struct Properties {
    pub class: String,
    pub values: BTreeMap<String, String>,
    /// The members of properties of a class type, as `property.member`.
    members: BTreeMap<String, String>,
    /// What the project gives its class.
    defaults: Option<Arc<Properties>>,
}

/// The classes of a project by name, each with its members' default values.
#[derive(Default)]
pub(super) struct Classes(BTreeMap<String, Arc<Properties>>);

impl Properties {
    /// Reads a list of properties, or the object that Tiled wrote before version 1.2.
    pub fn read(class: &str, list: &Value, classes: &Classes) -> Self {
        let mut properties = Self {
            class: class.into(),
            defaults: classes.0.get(class).cloned(),
            ..Self::default()
        };
        for (name, value) in list.as_object().into_iter().flatten() {
            properties.values.insert(name.clone(), as_text(value));
        }
        for item in list.as_array().into_iter().flatten() {
            let (name, value) = (text(item, "name"), value_of(item));
            // Maps spell it one way, and projects the other.
            let class = ["propertytype", "propertyType"]
                .into_iter()
                .find_map(|key| classes.0.get(text(item, key)));
            for (member, default) in class
                .into_iter()
                .flat_map(|it| it.values.iter().chain(&it.members))
            {
                properties
                    .members
                    .insert(format!("{name}.{member}"), default.clone());
            }
            properties.add_members(name, &value);
            properties.values.insert(name.into(), as_text(&value));
        }
        properties
    }

    /// A value that is set here, or else its class's default.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.set_here(name).or_else(|| self.default_of(name))
    }

    pub fn set_here(&self, name: &str) -> Option<&str> {
        self.values
            .get(name)
            .or_else(|| self.members.get(name))
            .map(String::as_str)
    }

    pub fn default_of(&self, name: &str) -> Option<&str> {
        self.defaults.as_ref()?.set_here(name)
    }

    /// The names of its properties and of its class's, some perhaps twice.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        let defaults = self.defaults.iter().flat_map(|class| class.values.keys());
        self.values.keys().chain(defaults).map(String::as_str)
    }

    fn add_members(&mut self, path: &str, value: &Value) {
        // Each member's name repeats its path, so a very long one is not followed.
        for (name, member) in value
            .as_object()
            .into_iter()
            .flatten()
            .filter(|_| path.len() <= 256)
        {
            let path = format!("{path}.{name}");
            self.add_members(&path, member);
            if !member.is_object() {
                self.members.insert(path, as_text(member));
            }
        }
    }
}

impl Classes {
    /// Reads a `.tiled-project` file, or a list of types exported from one.
    pub fn read(bytes: &[u8]) -> Result<Self, String> {
        let root: Value = serde_json::from_str(&encoding_rs::UTF_8.decode(bytes).0)
            .map_err(|error| format!("the project is bad JSON: {error}"))?;
        let types = match &root {
            Value::Array(types) => types,
            _ => node::list(&root, "propertyTypes")?,
        };
        let pass = |known: &Self| {
            let classes = types.iter().filter(|it| text(it, "type") == "class");
            let read = |class| {
                (
                    text(class, "name").into(),
                    Properties::read("", &class["members"], known).into(),
                )
            };
            Self(classes.map(|class: &Value| read(class)).collect())
        };
        // The second pass gives members of a class type the defaults of that class.
        Ok(pass(&pass(&Self::default())))
    }
}

/// The class of a tile or an object, which only Tiled 1.9 calls `class`.
pub(super) fn class_of(node: &Value) -> &str {
    ["class", "type"]
        .map(|key| text(node, key))
        .into_iter()
        .find(|it| !it.is_empty())
        .unwrap_or_default()
}

/// A property of a class type is an object of its members, in XML too.
fn value_of(property: &Value) -> Value {
    if text(property, "type") != "class" || property["value"].is_object() {
        return property["value"].clone();
    }
    let members = property["properties"].as_array().into_iter().flatten();
    members
        .map(|member| (text(member, "name"), value_of(member)))
        .collect()
}
