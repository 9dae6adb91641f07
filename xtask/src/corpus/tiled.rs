//! Checks Tiled maps against the `expected.json` beside them.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Value, json};
use underfoot::glam::IVec2;
use underfoot::tilemap_z::{
    LandFlags, MapFileError, MapFormat, TiledFormat, TiledLayer, TiledMap, TiledTile,
};

use crate::files;
use crate::input::tiles;

pub fn check(dir: &Path) -> Result<usize> {
    let answers = files::json(&dir.join("expected.json"))?;
    let maps = answers.as_object().context("expected.json lists no maps")?;
    for (name, expected) in maps {
        let outcome = check_map(&dir.join(name), expected).with_context(|| name.clone())?;
        println!("{name}: {outcome}");
    }
    Ok(maps.len())
}

fn check_map(path: &Path, expected: &Value) -> Result<String> {
    let tiled = match (
        tiles::open_tiled(path, None),
        expected["orientation"] == "hexagonal",
    ) {
        (Err(error), true) if error.downcast_ref() == Some(&MapFileError::Hexagonal) => {
            return Ok("refused as hexagonal".into());
        }
        (Ok(_), true) => bail!("a hexagonal map was not refused"),
        (tiled, _) => tiled?,
    };
    let mut properties = json!({});
    for (gid, name, value) in tiled
        .tilesets()
        .iter()
        .flat_map(|tileset| tileset.tile_properties())
    {
        let (gid, all) = (gid.to_string(), &expected["tile_properties"]);
        let answer = &all[&gid][name];
        properties[gid][name] = if says_the_same(value, answer) {
            answer.clone()
        } else {
            value.into()
        };
    }
    let tilesets = tiled
        .tilesets()
        .iter()
        .map(|tileset| json!({ "firstgid": tileset.first_gid(), "source": tileset.source() }));
    let found = json!({
        "orientation": tiled.orientation().to_string(),
        "width": tiled.declared_size().x,
        "height": tiled.declared_size().y,
        "tilewidth": tiled.tile_size().x,
        "tileheight": tiled.tile_size().y,
        "infinite": tiled.is_infinite(),
        "tilesets": tilesets.collect::<Value>(),
        "tile_properties": properties,
    });
    compare(&found, expected)?;

    let layers = expected["layers"]
        .as_array()
        .context("expected.json gives it no layers")?;
    ensure!(
        layers.len() == tiled.layers().len(),
        "{} tile layers, expected {}",
        tiled.layers().len(),
        layers.len()
    );
    for (layer, expected) in tiled.layers().iter().zip(layers) {
        compare(&describe(layer, expected), expected)
            .with_context(|| format!("layer `{}`", layer.name()))?;
    }
    check_conversion(&tiled)?;
    let mut objects = 0;
    for layer in tiled.object_layers() {
        objects += layer.objects()?.len();
    }
    Ok(format!(
        "{}, {} tile layers, {objects} objects",
        tiled.orientation(),
        layers.len()
    ))
}

/// A layer in the shape of its right answer, sampled at the same places.
fn describe(layer: &TiledLayer, expected: &Value) -> Value {
    let show = |(at, tile): (IVec2, TiledTile)| json!({ "x": at.x, "y": at.y, "raw": tile.raw(), "gid": tile.gid() });
    let flagged = || layer.tiles().filter(|(_, tile)| tile.raw() != tile.gid());
    let places = || layer.tiles().map(|(at, _)| at);
    let bounds = places().reduce(IVec2::min).zip(places().reduce(IVec2::max));
    let samples = expected["samples"]
        .as_array()
        .into_iter()
        .flatten()
        .map(|sample| {
            layer
                .tiles()
                .find(|(at, _)| sample["x"] == at.x && sample["y"] == at.y)
                .map(show)
        });
    json!({
        "name": layer.name(),
        "non_empty": layer.tiles().count(),
        "gid_sum": layer.tiles().map(|(_, tile)| u64::from(tile.gid())).sum::<u64>(),
        "flagged": flagged().count(),
        "first_flagged": flagged().min_by_key(|(at, _)| (at.y, at.x)).map(show),
        "bounds": bounds.map(|(min, max)| [min.x, min.y, max.x, max.y]),
        "samples": samples.collect::<Value>(),
    })
}

/// Numbers have many spellings, and a property of a class type has no agreed one.
fn says_the_same(value: &str, answer: &Value) -> bool {
    let answer = answer
        .as_str()
        .map_or_else(|| answer.to_string(), String::from);
    value == answer
        || value
            .parse::<f64>()
            .is_ok_and(|number| answer.parse() == Ok(number))
        || serde_json::from_str(value).is_ok_and(|members: Value| members.is_object())
}

/// Compares every key that both have.
fn compare(found: &Value, expected: &Value) -> Result<()> {
    for (key, found) in found.as_object().into_iter().flatten() {
        if let Some(expected) = expected.get(key) {
            ensure!(found == expected, "{key} is {found}, expected {expected}");
        }
    }
    Ok(())
}

/// Every place with a tile must become a cell of its own that shows the topmost, and nothing else may.
fn check_conversion(tiled: &TiledMap) -> Result<()> {
    let map = TiledFormat::new().read(tiled)?;
    let tiles = tiled.layers().iter().flat_map(TiledLayer::tiles);
    let topmost: BTreeMap<[i32; 2], u32> =
        tiles.map(|(at, tile)| (at.into(), tile.gid())).collect();
    for (&at, &gid) in &topmost {
        let id = tiled
            .to_cell(at)
            .and_then(|cell| map.land_at(cell))
            .map(|land| land.id());
        ensure!(
            id == Some(gid),
            "the tile at {at:?} became land {id:?}, expected {gid}"
        );
    }
    let lands = underfoot_fixtures::tilemap::cells(&map).filter_map(|cell| map.land_at(cell));
    let solid = lands
        .filter(|land| !land.flags().contains(LandFlags::VOID))
        .count();
    ensure!(
        solid == topmost.len(),
        "{solid} cells have land, expected {}",
        topmost.len()
    );
    Ok(())
}
