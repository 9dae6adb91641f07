//! Describes a tile map.

use anyhow::{Context, Result};
use serde_json::{Value, json};
use underfoot::tilemap_z::{Mover, TileMap, TiledLayer, TiledObjectLayer};

use super::request::Options;
use crate::input::tiles::{self, Loaded};
use crate::picture::iso::IsoView;
use crate::report::Report;

pub fn inspect(options: &Options) -> Result<Report> {
    let Loaded { map, tiled } = tiles::load(&options.file, &options.tiles, options.heights.size)?;
    let mover = if options.file.is_dir() {
        Mover::UO
    } else {
        Mover::new(0)
    };
    let mut report = Report::default();
    let declared = tiled
        .as_ref()
        .map_or(map.size(), |tiled| tiled.declared_size());
    report.add("width", declared.x).add("height", declared.y);
    if let Some(tiled) = &tiled {
        // A staggered or infinite map has other cells than its file says.
        report
            .add("orientation", tiled.orientation().to_string())
            .add("cells", map.size().to_array())
            .add(
                "origin_cell",
                tiled.to_cell([0, 0]).map(|cell| cell.to_array()),
            )
            .add(
                "layers",
                tiled.layers().iter().map(describe_layer).collect::<Value>(),
            );
        if !tiled.object_layers().is_empty() {
            let layers = tiled.object_layers().iter().map(describe_objects);
            report.add("object_layers", layers.collect::<Value>());
        }
    } else {
        report.add("statics", map.statics().count());
    }
    if tiled.is_none() || options.tiles.elevation.is_some() {
        let (count, sum) = map.raised_cells().fold((0, 0), |(count, sum), (_, z)| {
            (count + 1, sum + i64::from(z.get()))
        });
        report.add("raised_cells", count).add("z_sum", sum);
    }
    report.add("fingerprint", format!("{:016x}", map.fingerprint()));
    if let Some(cell) = options.cell()? {
        report.add("at", describe_cell(&map, cell, &mover)?);
    }
    if let Some(path) = &options.png {
        IsoView::new(&map, mover.land_rule().shape(), [1280, 960])
            .draw()
            .save(path)?;
    }
    Ok(report)
}

fn describe_layer(layer: &TiledLayer) -> Value {
    let gid_sum: u64 = layer.tiles().map(|(_, tile)| u64::from(tile.gid())).sum();
    json!({ "name": layer.name(), "non_empty": layer.tiles().count(), "gid_sum": gid_sum })
}

fn describe_objects(layer: &TiledObjectLayer) -> Value {
    match layer.objects() {
        Ok(objects) => json!({ "name": layer.name(), "objects": objects.len() }),
        Err(error) => json!({ "name": layer.name(), "error": error.to_string() }),
    }
}

fn describe_cell(map: &TileMap, cell: [i32; 2], mover: &Mover) -> Result<Value> {
    let ([x, y], size) = (cell, map.size());
    let land = map.land_at(cell).with_context(|| {
        format!(
            "--at {x},{y} is outside the map of {} x {} cells",
            size.x, size.y
        )
    })?;
    Ok(json!({
        "z": map.ground_z_at(cell).get(),
        "land": land.id(),
        "flags": land.flags().to_string(),
        "statics": map.statics_at(cell).len(),
        "standing_heights": map.standing_heights(cell, mover).collect::<Vec<_>>(),
    }))
}
