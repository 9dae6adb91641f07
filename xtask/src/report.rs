//! What a command prints: its facts, for a person or as JSON, or one line naming what went wrong.

use std::process::ExitCode;

use clap::error::ErrorKind;
use serde_json::Value;

/// The facts that a command found, in the order that a person should read them.
#[derive(Default)]
pub struct Report(Vec<(&'static str, Value)>);

/// The choice between text and JSON.
#[derive(clap::Args, Clone, Copy)]
pub struct Style {
    /// Print one JSON object and nothing else
    #[arg(long)]
    pub json: bool,
}

impl Report {
    pub fn add(&mut self, key: &'static str, value: impl Into<Value>) -> &mut Self {
        self.0.push((key, value.into()));
        self
    }

    pub fn print(self, style: Style) {
        if style.json {
            return println!("{}", Value::from_iter(self.0));
        }
        let width = self.0.iter().map(|(key, _)| key.len()).max().unwrap_or(0);
        for (key, value) in &self.0 {
            match value {
                Value::String(text) => println!("{key:width$}  {text}"),
                Value::Array(rows) if rows.iter().any(Value::is_object) => {
                    println!("{key}");
                    rows.iter().for_each(|row| println!("  {row}"));
                }
                other => println!("{key:width$}  {other}"),
            }
        }
    }
}

/// Makes the program end quietly when its reader has had enough, as in `| head -1`. By default
/// `println!` would panic.
pub fn allow_closed_pipe() {
    sigpipe::reset();
}

/// Ends the program, with the whole chain of causes on one line if it failed.
pub fn exit(result: anyhow::Result<()>) -> ExitCode {
    let Err(error) = result else {
        return ExitCode::SUCCESS;
    };
    let text = format!("{error:#}");
    eprintln!(
        "error: {}",
        text.lines().map(str::trim).collect::<Vec<_>>().join(" ")
    );
    ExitCode::FAILURE
}

/// Prints help in full, and a mistake in the arguments like any other bad input.
pub fn usage(error: &clap::Error) -> ExitCode {
    use ErrorKind::{DisplayHelp, DisplayHelpOnMissingArgumentOrSubcommand};
    if matches!(
        error.kind(),
        DisplayHelp | DisplayHelpOnMissingArgumentOrSubcommand
    ) {
        print!("{error}");
        return ExitCode::SUCCESS;
    }
    let text = error.to_string();
    let cause = text
        .split("\n\n")
        .next()
        .unwrap_or_default()
        .trim_start_matches("error: ");
    exit(Err(anyhow::anyhow!("{cause} (see --help)")))
}

/// With the fewest digits that tell the `f32` apart: 13.7, not 13.699999809265137.
pub fn number(value: f32) -> Value {
    value.to_string().parse::<f64>().ok().into()
}
