//! No command overwrites one of its inputs.

use std::fs;

use crate::levels::{DECK_GLTF, deck_buffer};
use crate::support::{Folder, asc};

const GRID: &str = "type octile\nheight 1\nwidth 2\nmap\n..\n";

#[track_caller]
fn keeps(folder: &Folder, input: &str, command: &str) {
    let before = fs::read(folder.0.join(input)).unwrap();
    folder.refuses(command, "would overwrite the input");
    assert_eq!(fs::read(folder.0.join(input)).unwrap(), before);
}

#[test]
fn an_input_is_kept_under_any_of_its_names() {
    let folder = Folder::new().with("a.map", GRID);
    fs::hard_link(folder.0.join("a.map"), folder.0.join("hard.png")).unwrap();
    let mut names = vec!["a.map", "./a.map", "new/../a.map", "hard.png"];
    #[cfg(unix)]
    for (target, link, name) in [
        ("a.map", "soft.png", "soft.png"),
        (".", "here", "here/a.map"),
    ] {
        std::os::unix::fs::symlink(target, folder.0.join(link)).unwrap();
        names.push(name);
    }
    for name in names {
        keeps(&folder, "a.map", &format!("inspect a.map --png {name}"));
        let route = format!("route a.map --from 0,0 --to 1,0 --png {name}");
        keeps(&folder, "a.map", &route);
    }
    // An earlier output is no input.
    for _ in 0..2 {
        folder.json("inspect a.map --png a.png");
    }
}

#[test]
fn the_files_that_go_with_an_input_are_kept() {
    let map = r#"<map orientation="orthogonal" width="1" height="1" tilewidth="8" tileheight="8">
        <tileset firstgid="1" source="set.tsx"/>
        <layer name="a" width="1" height="1"><data encoding="csv">1</data></layer></map>"#;
    let tileset = r#"<tileset name="s" tilewidth="8" tileheight="8" tilecount="1" columns="1"/>"#;
    let folder = Folder::new()
        .with("a.map", GRID)
        .with("a.scen", "version 1\n0 a.map 2 1 0 0 1 0 1\n")
        .with("a.gr", "p sp 2 1\na 1 2 5\n")
        .with("a.co", "p aux sp co 2\nv 1 0 0\nv 2 3 4\n")
        .with("a.tmx", map)
        .with("set.tsx", tileset)
        .with("z.zmap", "0 0 3\n")
        .with("deck.gltf", DECK_GLTF)
        .with("the deck.bin", deck_buffer())
        .with("deck.trips", "walker 0.3 2 0.4 45 0.25\n1 0 1 5 0 5 5.7\n");
    fs::hard_link(folder.0.join("the deck.bin"), folder.0.join("deck.bin")).unwrap();
    for (input, command) in [
        ("a.scen", "route a.map --scen a.scen"),
        ("a.co", "inspect a.gr"),
        ("set.tsx", "inspect a.tmx"),
        ("z.zmap", "inspect a.tmx --elevation z.zmap"),
        ("deck.bin", "inspect deck.gltf"),
        ("deck.trips", "route deck.gltf"),
    ] {
        keeps(&folder, input, &format!("{command} --png {input}"));
    }
}

#[test]
fn a_map_in_the_folder_for_pictures_is_kept_and_nothing_is_written() {
    let row = ["5"; 40].join(" ");
    let folder = Folder::new().with("flat.asc", asc(&[row.as_str(); 40]));
    fs::hard_link(folder.0.join("flat.asc"), folder.0.join("demo.gif")).unwrap();
    keeps(&folder, "flat.asc", "demo --map flat.asc --out .");
    assert!(!folder.0.join("demo.png").exists());
}
