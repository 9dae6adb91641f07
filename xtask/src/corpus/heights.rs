//! Checks height files against `expected.json`.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use underfoot::ground::HeightFile;

use crate::input::heights::{self, Encoding, Options};
use crate::{files, input};

const VOID: f64 = -32768.0;

pub fn check(dir: &Path) -> Result<usize> {
    let expected: Value = files::json(&dir.join("expected.json"))?;
    let files = expected["files"]
        .as_object()
        .context("expected.json lists no files")?;
    for entry in std::fs::read_dir(dir)? {
        let path = entry?.path();
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        ensure!(
            files.contains_key(&*name) || !heights::EXTENSIONS.contains(&&*input::extension(&path)),
            "expected.json has no answers for {name}"
        );
    }
    for (name, answers) in files {
        let file = heights::load(&dir.join(name), &options(answers))?;
        compare(&file, answers).with_context(|| name.clone())?;
        let size = file.field.size();
        println!(
            "{name}: {} x {} samples, {} holes",
            size.x,
            size.y,
            file.field.hole_count()
        );
    }
    Ok(files.len())
}

/// Only what a user would have to say too.
fn options(answers: &Value) -> Options {
    let format = answers["format"].as_str().unwrap_or_default();
    let [columns, rows] = ["cols", "rows"].map(|key| answers[key].as_u64().unwrap_or(0) as u32);
    let encoding = match format {
        "terrarium" => Some(Encoding::Terrarium),
        "mapbox" => Some(Encoding::Mapbox),
        _ => None,
    };
    let size = (matches!(format, "r16" | "raw") && columns != rows).then_some([columns, rows]);
    Options {
        encoding,
        size,
        ..Options::default()
    }
}

fn compare(file: &HeightFile, answers: &Value) -> Result<()> {
    let field = &file.field;
    let voids = answers.get("if_minus_32768_is_void");
    let figures = voids.unwrap_or(answers);
    let holes = voids.map_or(&answers["nodata_count"], |voids| &voids["count"]);
    for (what, found, expected) in [
        ("cols", field.size().x as usize, &answers["cols"]),
        ("rows", field.size().y as usize, &answers["rows"]),
        ("holes", field.hole_count(), holes),
    ] {
        ensure!(
            expected.as_f64() == Some(found as f64),
            "{what} is {found}, not {expected}"
        );
    }
    near(
        "min",
        field.min_height().map(f64::from),
        figures["min"].as_f64(),
    )?;
    near(
        "max",
        field.max_height().map(f64::from),
        figures["max"].as_f64(),
    )?;
    near("mean", field.mean_height(), figures["mean"].as_f64())?;
    let index = |value: &Value| {
        value
            .as_u64()
            .map(|index| index as u32)
            .context("a sample has no row or column")
    };
    for sample in answers["samples"].as_array().into_iter().flatten() {
        let at = [index(&sample["col"])?, index(&sample["row"])?];
        let value = sample["value"].as_f64().filter(|&value| {
            Some(value) != answers["nodata"].as_f64() && (voids.is_none() || value != VOID)
        });
        near(
            &format!("the sample at {at:?}"),
            field.height(at).map(f64::from),
            value,
        )?;
    }
    if let Some(first) = answers
        .get("first_nodata_row_col")
        .filter(|first| first.is_array())
    {
        let at = [index(&first[1])?, index(&first[0])?];
        ensure!(
            field.height(at).is_none(),
            "the sample at {at:?} is no hole"
        );
    }
    if let (Some(placement), Some(bounds)) = (file.placement, answers["outer_bounds"].as_array()) {
        let corner = placement.origin - placement.step / 2.0;
        let other = corner + placement.step * field.size().as_dvec2();
        let found = [corner.min(other), corner.max(other)]
            .map(|corner| corner.to_array())
            .concat();
        let slack = placement.step.abs().min_element() / 100.0;
        ensure!(
            found.iter().zip(bounds).all(|(found, bound)| bound
                .as_f64()
                .is_some_and(|bound| (found - bound).abs() <= slack)),
            "the outer bounds are {found:?}, not {}",
            answers["outer_bounds"]
        );
    } else {
        ensure!(
            answers["crs"].is_null() || answers["outer_bounds"].is_null(),
            "its place on the map was not read"
        );
    }
    Ok(())
}

/// Equal but for the rounding of an `f32`.
fn near(what: &str, found: Option<f64>, expected: Option<f64>) -> Result<()> {
    let agree = found
        .zip(expected)
        .map_or(found == expected, |(found, expected)| {
            (found - expected).abs() <= 1e-5 + 2e-7 * expected.abs()
        });
    ensure!(agree, "{what} is {found:?}, not {expected:?}");
    Ok(())
}
