//! The corpus's height files, on a common scale.

use std::path::Path;

use anyhow::{Context, Result};
use serde_json::Value;
use underfoot::ground::{HeightEncoding, HeightField, HeightFile, HeightFileOptions};

use crate::files;

/// Each file with its name. Its cells are 1 m, its relief is a twentieth of its width, and its holes
/// are filled at its lowest height.
pub fn scaled(corpus: Option<&Path>) -> Result<Vec<(String, HeightField)>> {
    let Some(dir) = corpus.map(|it| it.join("heights")) else {
        return Ok(Vec::new());
    };
    let expected: Value = files::json(&dir.join("expected.json"))?;
    let listed = expected["files"].as_object().into_iter().flatten();
    let read = |(name, facts): (&String, &Value)| {
        let options = HeightFileOptions::default().with_spacing([1.0; 2]);
        let options = match facts["format"].as_str() {
            Some("terrarium") => options.with_encoding(HeightEncoding::Terrarium),
            Some("mapbox") => options.with_encoding(HeightEncoding::Mapbox),
            _ => options,
        };
        let field = HeightFile::from_bytes(name, &files::read(&dir.join(name))?, options)?.field;
        let range = field.min_height().zip(field.max_height());
        let (low, high) = range.context("all holes")?;
        let scale = field.size().max_element() as f32 / 20.0 / (high - low);
        let height = |x, z| field.height([x, z]).map_or(0.0, |y| (y - low) * scale);
        let scaled = HeightField::from_fn(field.size(), [1.0; 2], height)?;
        Ok((name.clone(), scaled))
    };
    listed.map(read).collect()
}
