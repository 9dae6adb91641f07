//! What a visitor is asked about a file, and their answers.

use std::collections::BTreeMap;
use std::str::FromStr;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

#[derive(Serialize)]
pub struct Question {
    pub title: String,
    pub text: String,
    pub fields: Vec<Field>,
}

#[derive(Serialize)]
pub struct Field {
    name: &'static str,
    label: &'static str,
    input: Input,
    /// For a choice or for boxes.
    options: Vec<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
enum Input {
    Number,
    Text,
    Choice,
    Boxes,
}

/// The values of a question's fields, by name. Ticked boxes may give one name several.
#[derive(Default, Deserialize)]
pub struct Choices(BTreeMap<String, Vec<String>>);

impl Field {
    /// It may be left empty.
    pub fn number(name: &'static str, label: &'static str) -> Self {
        Self::new(name, label, Input::Number, &[])
    }

    /// Words with commas between them, or none.
    pub fn list(name: &'static str, label: &'static str) -> Self {
        Self::new(name, label, Input::Text, &[])
    }

    /// One of the options.
    pub fn choice(name: &'static str, label: &'static str, options: &[&str]) -> Self {
        Self::new(name, label, Input::Choice, options)
    }

    /// Any of the options.
    pub fn boxes(name: &'static str, label: &'static str, options: &[&str]) -> Self {
        Self::new(name, label, Input::Boxes, options)
    }

    fn new(name: &'static str, label: &'static str, input: Input, options: &[&str]) -> Self {
        Self {
            name,
            label,
            input,
            options: options.iter().copied().map(str::to_owned).collect(),
        }
    }
}

impl Choices {
    pub fn ticked(&self, name: &str) -> impl Iterator<Item = &str> {
        self.0.get(name).into_iter().flatten().map(String::as_str)
    }

    pub fn choice(&self, name: &str) -> Option<&str> {
        self.ticked(name).next().filter(|text| !text.is_empty())
    }

    pub fn list(&self, name: &str) -> impl Iterator<Item = &str> {
        let words = self.ticked(name).flat_map(|text| text.split(','));
        words.map(str::trim).filter(|word| !word.is_empty())
    }

    pub fn number<T: FromStr>(&self, name: &str) -> Result<Option<T>> {
        let parse = |text: &str| {
            let number = text.parse().ok();
            number.with_context(|| format!("{name} cannot be {text}"))
        };
        self.choice(name).map(parse).transpose()
    }

    /// The fields `columns` and `rows`.
    pub fn size(&self) -> Result<Option<[u32; 2]>> {
        match [self.number("columns")?, self.number("rows")?] {
            [Some(columns), Some(rows)] => Ok(Some([columns, rows])),
            [None, None] => Ok(None),
            _ => anyhow::bail!("give both the columns and the rows"),
        }
    }
}
