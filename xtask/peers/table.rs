//! The table of results.

use serde_json::{Value, json};

use crate::measure::Setup;

/// One kind of work, done by underfoot and by one peer with equal answers.
#[derive(Clone)]
pub struct Row {
    work: String,
    peer: String,
    /// Ours, then the peer's.
    figures: [f64; 2],
    unit: Unit,
    setup: Option<[Setup; 2]>,
    required: Option<f64>,
    aim: Option<f64>,
}

#[derive(Clone, Copy, PartialEq)]
enum Unit {
    /// For one operation.
    Seconds,
    Bytes,
    Share,
}

impl Row {
    /// `ours` and `theirs` are the seconds that one operation takes.
    pub fn new(work: impl Into<String>, peer: impl Into<String>, ours: f64, theirs: f64) -> Self {
        let (work, peer) = (work.into(), peer.into());
        Self {
            work,
            peer,
            figures: [ours, theirs],
            unit: Unit::Seconds,
            setup: None,
            required: None,
            aim: None,
        }
    }

    /// A row that compares sizes, whose ratio is how many times smaller ours is.
    pub fn of_bytes(
        work: impl Into<String>,
        peer: impl Into<String>,
        ours: f64,
        theirs: f64,
    ) -> Self {
        Self {
            unit: Unit::Bytes,
            ..Self::new(work, peer, ours, theirs)
        }
    }

    /// A row that compares shares of 1, whose ratio is how many times smaller ours is.
    pub fn of_shares(
        work: impl Into<String>,
        peer: impl Into<String>,
        ours: f64,
        theirs: f64,
    ) -> Self {
        Self {
            unit: Unit::Share,
            ..Self::new(work, peer, ours, theirs)
        }
    }

    pub fn with_setup(self, ours: Setup, theirs: Setup) -> Self {
        Self {
            setup: Some([ours, theirs]),
            ..self
        }
    }

    /// The least speed-up that the project accepts. "At most twice as long" is 0.5.
    pub fn with_required(self, ratio: f64) -> Self {
        Self {
            required: Some(ratio),
            ..self
        }
    }

    /// The speed-up that the project would like.
    pub fn with_aim(self, ratio: f64) -> Self {
        Self {
            aim: Some(ratio),
            ..self
        }
    }

    /// How many times faster underfoot is.
    pub fn ratio(&self) -> f64 {
        self.figures[1] / self.figures[0]
    }

    fn cells(&self, area: &str) -> [String; 10] {
        let target = |target: Option<f64>| match target {
            Some(ratio) if self.ratio() >= ratio => format!("{}x", digits(ratio)),
            Some(ratio) => format!("{}x missed", digits(ratio)),
            None => String::new(),
        };
        let both = |show: fn(&Setup) -> String| {
            self.setup.map_or(String::new(), |[ours, theirs]| {
                format!("{} / {}", show(&ours), show(&theirs))
            })
        };
        let [ours, theirs] = self.figures.map(|figure| match self.unit {
            Unit::Seconds => time(figure),
            Unit::Bytes => size(figure),
            Unit::Share => format!("{}%", digits(100.0 * figure)),
        });
        [
            area.to_owned(),
            self.work.clone(),
            self.peer.clone(),
            ours,
            theirs,
            format!("{}x", digits(self.ratio())),
            target(self.required),
            target(self.aim),
            both(|setup| time(setup.time.as_secs_f64())),
            both(|setup| size(setup.bytes as f64)),
        ]
    }
}

/// The rows as a Markdown table.
pub fn text(rows: &[(&str, Row)]) -> String {
    let header = [
        "Area",
        "Work",
        "Peer",
        "Ours",
        "Theirs",
        "Speed-up",
        "Required",
        "Aim",
        "Preparation (ours / theirs)",
        "Memory (ours / theirs)",
    ];
    let mut lines = vec![header.map(String::from)];
    lines.extend(rows.iter().map(|(area, row)| row.cells(area)));
    let widths: [usize; 10] = std::array::from_fn(|i| {
        lines
            .iter()
            .map(|line| line[i].chars().count())
            .max()
            .unwrap_or(0)
    });
    lines.insert(1, widths.map(|width| "-".repeat(width)));
    let line = |cells: &[String; 10]| {
        let padded = cells
            .iter()
            .zip(widths)
            .map(|(cell, width)| format!("| {cell:width$} "));
        padded.collect::<String>() + "|\n"
    };
    lines.iter().map(line).collect()
}

/// The rows as one JSON object.
pub fn json(rows: &[(&str, Row)]) -> Value {
    let object = |(area, row): &(&str, Row)| {
        let side = |i: usize| {
            if row.unit == Unit::Share {
                return json!({ "seconds": null, "preparation_seconds": null, "bytes": null, "share": row.figures[i] });
            }
            if row.unit == Unit::Bytes {
                return json!({ "seconds": null, "preparation_seconds": null, "bytes": row.figures[i] });
            }
            json!({
                "seconds": row.figures[i],
                "preparation_seconds": row.setup.map(|setup| setup[i].time.as_secs_f64()),
                "bytes": row.setup.map(|setup| setup[i].bytes),
            })
        };
        json!({
            "area": area, "work": row.work, "peer": row.peer, "ours": side(0), "theirs": side(1),
            "ratio": row.ratio(), "required": row.required, "aim": row.aim,
        })
    };
    json!({ "rows": rows.iter().map(object).collect::<Vec<_>>() })
}

fn time(seconds: f64) -> String {
    scaled(seconds * 1e9, ["ns", "µs", "ms", "s"])
}

fn size(bytes: f64) -> String {
    scaled(bytes, ["B", "kB", "MB", "GB"])
}

fn scaled(value: f64, units: [&str; 4]) -> String {
    let step = [1e3, 1e6, 1e9]
        .iter()
        .filter(|&&threshold| value >= threshold)
        .count();
    format!(
        "{} {}",
        digits(value / [1.0, 1e3, 1e6, 1e9][step]),
        units[step]
    )
}

/// At most three significant digits, without trailing zeros.
fn digits(value: f64) -> String {
    let decimals = [100.0, 10.0, 0.2]
        .iter()
        .filter(|&&threshold| value < threshold)
        .count();
    let text = format!("{value:.decimals$}");
    if decimals == 0 {
        text
    } else {
        text.trim_end_matches('0').trim_end_matches('.').to_owned()
    }
}
