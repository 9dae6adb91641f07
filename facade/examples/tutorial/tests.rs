//! Keeps the tutorial's page true to this program.

use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::{env, fs, process};

fn docs() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs")
}

fn code_lines(code: &str) -> Vec<&str> {
    let lines = code.lines().map(str::trim);
    lines.filter(|line| !line.is_empty()).collect()
}

fn pixels(path: &Path) -> Vec<u8> {
    let file = BufReader::new(fs::File::open(path).unwrap());
    let mut reader = png::Decoder::new(file).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut pixels).unwrap();
    pixels
}

#[test]
fn the_steps_on_the_page_add_up_to_this_program() {
    let page = fs::read_to_string(docs().join("tutorial.md")).unwrap();
    let blocks = page.split("```").filter_map(|it| it.strip_prefix("rs"));
    let steps: Vec<&str> = blocks.collect();
    let (start, end) = steps[0].split_at(steps[0].rfind("Ok(())").unwrap());
    let typed = [start, &steps[1..].concat(), end].concat();

    let (_, program) = include_str!("main.rs").split_once("mod tests;").unwrap();
    assert_eq!(steps.len(), 6);
    assert_eq!(code_lines(&typed), code_lines(program));
}

#[test]
fn the_pictures_on_the_page_are_those_that_it_draws() {
    let (stored, folder) = (docs().join("images"), env::temp_dir());
    let folder = folder.join(format!("underfoot-tutorial-{}", process::id()));
    fs::create_dir_all(&folder).unwrap();
    env::set_current_dir(&folder).unwrap();
    super::main().unwrap();

    let names = (1..=6).map(|step| format!("tutorial-{step}.png"));
    let is_stale = |name: &String| pixels(&folder.join(name)) != pixels(&stored.join(name));
    let stale: Vec<String> = names.filter(is_stale).collect();
    env::set_current_dir(&stored).unwrap();
    fs::remove_dir_all(&folder).unwrap();
    assert!(
        stale.is_empty(),
        "stale: {stale:?}; run `cargo run -p underfoot --example tutorial` in docs/images"
    );
}
