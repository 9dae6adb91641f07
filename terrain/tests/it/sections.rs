//! Cross-sections of craters, drawn as text.

use underfoot_fixtures::terrain::{flat, settle};
use underfoot_terrain::Terrain;

use crate::support::*;

/// Along z = 0, a letter for each material: capitals in the strata, and small where it is loose.
fn section(terrain: &Terrain, top: f32, row_height: f32, rows: u32) -> String {
    let letter = |column: u32, y: f32| {
        let it = terrain.column([column, terrain.size().y / 2]).unwrap();
        let code = |id: &str| match id {
            "soil" => 'e',
            "stone" => 'r',
            _ => id.chars().next().unwrap(),
        };
        let mut bottoms = terrain
            .catalogue()
            .profile(it.profile)
            .unwrap()
            .strata()
            .iter()
            .scan(0.0, |depth, stratum| {
                *depth -= stratum.thickness();
                Some((*depth, stratum.material()))
            });
        match it.loose_material {
            _ if y > it.height => ' ',
            Some(material) if y > -it.depth => code(name(terrain, material)),
            _ => bottoms
                .find(|(bottom, _)| y > *bottom)
                .map_or('.', |(_, id)| code(id).to_ascii_uppercase()),
        }
    };
    let line = |row: u32| {
        (0..=terrain.size().x)
            .map(|column| letter(column, top - (row as f32 + 0.5) * row_height))
            .collect::<String>()
    };
    (0..rows).map(|row| format!("|{}|\n", line(row))).collect()
}

#[test]
fn craters_keep_their_shape() {
    let cases = [
        ("lawn", SHELL, 1, 0.05),
        ("road", 1e8, 1, 0.05),
        ("sand", SHELL, 4, 0.1),
        ("suspended_slab", 1e9, 2, 0.04),
    ];
    for (profile, energy, count, row_height) in cases {
        let mut terrain = flat(profile, 8.0).build().unwrap();
        for _ in 0..count {
            blast(&mut terrain, 0.0, 0.0, energy);
        }
        let struck = section(&terrain, 4.0 * row_height, row_height, 18);
        settle(&mut terrain);
        let sections = format!(
            "struck\n{struck}at rest\n{}",
            section(&terrain, 4.0 * row_height, row_height, 18)
        );
        insta::assert_snapshot!(profile, sections);
    }
}
