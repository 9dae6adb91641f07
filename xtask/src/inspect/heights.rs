//! Describes a height file.

use anyhow::{Result, ensure};
use serde_json::{Value, json};
use underfoot::glam::IVec2;

use super::request::Options;
use crate::input::heights;
use crate::picture::relief::Relief;
use crate::report::{Report, number};

pub fn inspect(options: &Options) -> Result<Report> {
    let file = heights::load(&options.file, &options.heights)?;
    let (field, size) = (&file.field, file.field.size());
    let mut report = Report::default();
    report
        .add("cols", size.x)
        .add("rows", size.y)
        .add("holes", field.hole_count())
        .add("min", field.min_height().map(number))
        .add("max", field.max_height().map(number))
        .add("mean", field.mean_height())
        .add("metres_per_value", file.metres_per_value)
        .add(
            "spacing",
            file.has_spacing
                .then(|| json!(field.spacing().to_array().map(number))),
        );
    if let Some(placement) = file.placement {
        report
            .add("map_origin", json!(placement.origin.to_array()))
            .add("map_unit", format!("{:?}", placement.unit).to_lowercase());
    }
    let assumed = [
        (
            "map_unit",
            file.placement
                .is_some_and(|placement| !placement.is_unit_stated),
        ),
        (
            "metres_per_value",
            file.metres_per_value.is_some() && !file.is_height_unit_stated,
        ),
    ];
    let assumed = assumed.iter().filter(|fact| fact.1).map(|fact| fact.0);
    report
        .add("is_depth", file.is_depth)
        .add("assumed", assumed.collect::<Value>());
    if let Some([column, row]) = options.cell()? {
        let at = IVec2::new(column, row).as_uvec2();
        ensure!(
            at.cmplt(size).all(),
            "--at {column},{row} is outside the {} columns and {} rows",
            size.x,
            size.y
        );
        report.add("value", field.height(at).map(number));
    }
    if let Some(path) = &options.png {
        Relief::new(field, 1024).canvas.save(path)?;
    }
    Ok(report)
}
