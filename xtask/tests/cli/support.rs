//! A folder to run commands in.

use std::path::PathBuf;
use std::process::{Command, Output};

use serde_json::Value;

pub struct Folder(pub PathBuf);

impl Folder {
    /// An empty folder named for the running test.
    pub fn new() -> Self {
        let name = std::thread::current().name().unwrap().replace("::", "-");
        let path = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(name);
        if path.exists() {
            std::fs::remove_dir_all(&path).unwrap();
        }
        std::fs::create_dir_all(&path).unwrap();
        Self(path)
    }

    pub fn with(self, name: &str, contents: impl AsRef<[u8]>) -> Self {
        std::fs::write(self.0.join(name), contents).unwrap();
        self
    }

    pub fn run(&self, arguments: &str) -> Output {
        let mut command = Command::new(env!("CARGO_BIN_EXE_xtask"));
        command
            .args(arguments.split(' '))
            .current_dir(&self.0)
            .output()
            .unwrap()
    }

    /// What a command that must succeed prints with `--json`.
    #[track_caller]
    pub fn json(&self, arguments: &str) -> Value {
        let output = self.run(&format!("{arguments} --json"));
        assert!(
            output.status.success(),
            "{}",
            String::from_utf8_lossy(&output.stderr)
        );
        serde_json::from_slice(&output.stdout).unwrap()
    }

    /// Checks that a command fails with one line, which has `words` in it.
    #[track_caller]
    pub fn refuses(&self, arguments: &str, words: &str) {
        let output = self.run(arguments);
        let message = String::from_utf8(output.stderr).unwrap();
        assert_eq!(
            (output.status.code(), message.lines().count()),
            (Some(1), 1),
            "{message}"
        );
        assert!(message.contains(words), "{message}");
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.0.join(name)).unwrap()
    }

    pub fn assert_png(&self, name: &str) {
        assert!(
            std::fs::read(self.0.join(name))
                .unwrap()
                .starts_with(b"\x89PNG")
        );
    }
}

/// An ESRI grid with cells of 10 m, in which -1 is no data.
pub fn asc(rows: &[&str]) -> String {
    let (columns, count) = (rows[0].split_whitespace().count(), rows.len());
    format!(
        "ncols {columns}\nnrows {count}\nxllcorner 0\nyllcorner 0\ncellsize 10\nNODATA_value -1\n{}\n",
        rows.join("\n")
    )
}
