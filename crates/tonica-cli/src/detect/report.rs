//! What is printed for each file.

use std::{
    io::{self, Write},
    path::Path,
};

use clap::ValueEnum;
use serde::{Serialize, Serializer};
use tonica::{Estimate, Key, Notation, data::NO_KEY};

use super::timeline::{self, Span};
use crate::{
    batch::Outcome,
    console::{path_text, printable},
    output::{csv_text, rounded, write_csv_row, write_json_line},
};

const COLUMNS: [&str; 10] = [
    "file",
    "key",
    "camelot",
    "open_key",
    "confidence",
    "runner_up",
    "tuning_cents",
    "duration",
    "reason",
    "error",
];

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    Text,
    Json,
    Csv,
    /// One file's timeline, as Audacity imports labels
    Lab,
}

#[derive(Debug, Clone, Copy)]
pub struct Report {
    pub format: Format,
    pub notation: Notation,
    pub probabilities: bool,
    pub changes: bool,
}

/// What JSON and CSV say of a file that was read.
#[derive(Serialize)]
struct Answer<'a> {
    path: &'a str,
    key: Option<String>,
    #[serde(flatten)]
    details: Option<Details>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
    duration: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    segments: Option<Vec<Span>>,
    #[serde(skip_serializing_if = "Vec::is_empty", serialize_with = "as_map")]
    probabilities: Vec<(String, f64)>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    warnings: Vec<String>,
}

#[derive(Serialize)]
struct Details {
    camelot: String,
    open_key: String,
    confidence: f64,
    runner_up: Option<String>,
    tuning_cents: f64,
}

#[derive(Serialize)]
struct Failure<'a> {
    path: &'a str,
    error: &'a str,
}

fn as_map<S: Serializer>(entries: &[(String, f64)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(entries.iter().map(|(name, value)| (name, value)))
}

impl Report {
    pub fn write_header(&self, out: &mut impl Write) -> io::Result<()> {
        if self.format != Format::Csv {
            return Ok(());
        }
        if self.changes {
            return write_csv_row(out, timeline::COLUMNS);
        }
        let keys = self.listed_keys().iter().map(|key| key.name(self.notation));
        write_csv_row(out, COLUMNS.map(String::from).into_iter().chain(keys))
    }

    pub fn write(&self, out: &mut impl Write, path: &Path, outcome: &Outcome) -> io::Result<()> {
        let path = &*path_text(path);
        match (self.format, outcome) {
            (Format::Text, Ok(estimate)) => {
                writeln!(out, "{}\t{}", printable(path), self.text(estimate))?;
                if self.changes {
                    timeline::write_text(out, estimate, self.notation)
                } else {
                    Ok(())
                }
            }
            (Format::Lab, Ok(estimate)) => timeline::write_lab(out, estimate, self.notation),
            // The error is on standard error already.
            (Format::Text | Format::Lab, Err(_)) => Ok(()),
            (Format::Csv, _) if self.changes => {
                timeline::write_csv(out, path, outcome, self.notation)
            }
            (Format::Json, Ok(estimate)) => write_json_line(out, &self.answer(path, estimate)),
            (Format::Json, Err(error)) => write_json_line(out, &Failure { path, error }),
            (Format::Csv, Ok(estimate)) => write_csv_row(out, self.answer(path, estimate).cells()),
            (Format::Csv, Err(error)) => {
                let mut cells = vec![String::new(); COLUMNS.len() + self.listed_keys().len()];
                cells[0] = csv_text(path);
                cells[COLUMNS.len() - 1] = csv_text(error);
                write_csv_row(out, cells)
            }
        }
    }

    fn listed_keys(&self) -> &'static [Key] {
        if self.probabilities { &Key::ALL } else { &[] }
    }

    fn text(&self, estimate: &Estimate) -> String {
        match estimate.key {
            Some(key) => format!(
                "{:.0}%\t{}",
                100.0 * estimate.confidence,
                key.name(self.notation)
            ),
            None => {
                format!(
                    "{}\tno key",
                    estimate
                        .reason
                        .map(|reason| reason.to_string())
                        .unwrap_or_default()
                )
            }
        }
    }

    fn answer<'a>(&self, path: &'a str, estimate: &Estimate) -> Answer<'a> {
        let name = |key: Key| key.name(self.notation);
        let probability = |&key: &Key| (name(key), rounded(estimate.probabilities[key.index()], 6));
        Answer {
            path,
            key: estimate.key.map(name),
            details: estimate.key.map(|key| Details {
                camelot: key.camelot(),
                open_key: key.open_key(),
                confidence: rounded(estimate.confidence, 3),
                runner_up: estimate.runner_up.map(name),
                tuning_cents: rounded(estimate.tuning_cents, 1),
            }),
            reason: estimate.reason.map(|reason| reason.to_string()),
            duration: rounded(estimate.duration, 3),
            segments: self
                .changes
                .then(|| timeline::spans(estimate, self.notation)),
            probabilities: self.listed_keys().iter().map(probability).collect(),
            warnings: estimate.warnings.iter().map(ToString::to_string).collect(),
        }
    }
}

impl Answer<'_> {
    /// In the order of [`COLUMNS`], then the probabilities.
    fn cells(self) -> Vec<String> {
        let mut cells = vec![csv_text(self.path), self.key.unwrap_or(NO_KEY.to_owned())];
        cells.extend(self.details.map_or_else(Default::default, |it| {
            let runner_up = it.runner_up.unwrap_or_default();
            [
                it.camelot,
                it.open_key,
                it.confidence.to_string(),
                runner_up,
                it.tuning_cents.to_string(),
            ]
        }));
        cells.extend([
            self.duration.to_string(),
            self.reason.unwrap_or_default(),
            String::new(),
        ]);
        cells.extend(
            self.probabilities
                .iter()
                .map(|(_, value)| value.to_string()),
        );
        cells
    }
}
