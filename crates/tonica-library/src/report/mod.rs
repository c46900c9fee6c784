//! What is written for each file.

mod steps;
mod timeline;

use std::{
    io::{self, Write},
    path::Path,
};

use serde::Serialize;
use tonica_data::NO_KEY;
use tonica_detect::{Estimate, record::Record};
use tonica_key::{Key, Notation};

use crate::text::{csv_text, path_text, printable, write_csv_row, write_json_line};

/// What the text format has in place of a key.
pub(crate) const NO_KEY_TEXT: &str = "no key";

pub(crate) const KEY_SHARE_COLUMN: &str = "key_share";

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

/// An estimate, or the text of why there is none.
pub type Outcome = Result<Estimate, String>;

/// A form of records.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// The path, the confidence or the reason, and the key, separated by tabs.
    Text,
    /// One object on each line.
    Json,
    /// A heading, then a row for each file or for each segment.
    Csv,
    /// One file's timeline, as Audacity imports labels.
    Lab,
}

impl Format {
    /// Every format.
    pub const ALL: &[Self] = &[Self::Text, Self::Json, Self::Csv, Self::Lab];

    /// `text`, `json`, `csv` or `lab`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Text => "text",
            Self::Json => "json",
            Self::Csv => "csv",
            Self::Lab => "lab",
        }
    }

    /// The format for a results file of this name. It is text unless the extension says otherwise.
    pub fn for_results(path: &Path) -> Self {
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        match extension.to_str() {
            Some("csv") => Self::Csv,
            Some("json" | "jsonl" | "ndjson") => Self::Json,
            _ => Self::Text,
        }
    }
}

/// How to write the record of each file.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Report {
    /// The form of the records.
    pub format: Format,
    /// How keys are written.
    pub notation: Notation,
    /// Adds the probabilities of all 24 keys to JSON, and to CSV without `changes`.
    pub probabilities: bool,
    /// Adds the keys over time.
    pub changes: bool,
    /// Adds the [steps](Estimate::steps) to JSON. CSV has a row for each of them in place of the file's.
    pub steps: bool,
}

/// What JSON and CSV say of a file that was read.
#[derive(Serialize)]
struct Answer<'a> {
    path: &'a str,
    #[serde(flatten)]
    record: Record,
}

#[derive(Serialize)]
struct Failure<'a> {
    path: &'a str,
    error: &'a str,
}

impl Report {
    /// The key of each whole file, in standard notation.
    pub fn new(format: Format) -> Self {
        Self {
            format,
            notation: Notation::Standard,
            probabilities: false,
            changes: false,
            steps: false,
        }
    }

    /// Writes what stands above the records: for CSV the heading, and otherwise nothing.
    pub fn write_header(&self, out: &mut impl Write) -> io::Result<()> {
        if self.format == Format::Csv {
            write_csv_row(out, self.columns())?;
        }
        Ok(())
    }

    /// Writes the record of one file. Text and `.lab` have none for a file that failed.
    pub fn write(&self, out: &mut impl Write, file: &Path, outcome: &Outcome) -> io::Result<()> {
        let path = &*path_text(file);
        match (self.format, outcome) {
            (Format::Text, Ok(estimate)) => {
                writeln!(out, "{}\t{}", printable(path), self.text(estimate))?;
                if self.changes {
                    timeline::write_text(out, estimate, self.notation)?;
                }
                Ok(())
            }
            (Format::Lab, Ok(estimate)) => timeline::write_lab(out, estimate, self.notation),
            (Format::Text | Format::Lab, Err(_)) => Ok(()),
            (Format::Json, Ok(estimate)) => write_json_line(out, &self.answer(path, estimate)),
            (Format::Json, Err(error)) => write_json_line(out, &Failure { path, error }),
            (Format::Csv, _) => self
                .rows(file, outcome)
                .iter()
                .try_for_each(|row| write_csv_row(out, row)),
        }
    }

    /// The heading of the CSV form.
    pub fn columns(&self) -> Vec<String> {
        let mut columns: Vec<String> = if self.steps {
            steps::columns(self.notation)
        } else if self.changes {
            timeline::COLUMNS.map(String::from).into()
        } else {
            let keys = self.listed_keys().iter().map(|key| key.name(self.notation));
            let columns = COLUMNS.map(String::from).into_iter().chain(keys);
            columns.chain([KEY_SHARE_COLUMN.to_owned()]).collect()
        };
        // Newer columns come last, so that the others are where scripts for the first release look for them.
        columns.push("warnings".to_owned());
        columns
    }

    /// The cells of a file's CSV record under the [`columns`](Self::columns): one row, or one for each segment
    /// or step.
    pub fn rows(&self, file: &Path, outcome: &Outcome) -> Vec<Vec<String>> {
        let path = path_text(file);
        let estimate = match outcome {
            Ok(estimate) => estimate,
            Err(error) => {
                let cell = |column: &String| match column.as_str() {
                    "file" => csv_text(&path),
                    "error" => csv_text(error),
                    _ => String::new(),
                };
                return vec![self.columns().iter().map(cell).collect()];
            }
        };
        let answer = self.answer(&path, estimate);
        let warnings = csv_text(&answer.record.warnings.join(" | "));
        let mut rows = if self.steps {
            steps::rows(&path, &answer.record.steps)
        } else if self.changes {
            timeline::rows(&path, estimate, self.notation)
        } else {
            vec![answer.cells()]
        };
        for row in &mut rows {
            row.push(warnings.clone());
        }
        rows
    }

    /// Where a line of text leaves out that the file has other keys, words that say so. The line itself must
    /// end with the key.
    pub fn hint(&self, estimate: &Estimate) -> Option<String> {
        let shows_only_the_key = self.format == Format::Text && !self.changes;
        let key = estimate
            .key
            .filter(|_| shows_only_the_key && estimate.key_share < 1.0)?;
        let percent = (100.0 * estimate.key_share).round().min(99.0);
        Some(format!(
            "{percent}% of it is in {}",
            key.name(self.notation)
        ))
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
                let reason = estimate.reason.map(|reason| reason.to_string());
                format!("{}\t{NO_KEY_TEXT}", reason.unwrap_or_default())
            }
        }
    }

    fn answer<'a>(&self, path: &'a str, estimate: &Estimate) -> Answer<'a> {
        let mut record = estimate.record(self.notation);
        if !self.changes {
            record.segments = None;
        }
        if !self.probabilities {
            record.probabilities.clear();
        }
        if !self.steps {
            record.steps.clear();
        }
        Answer { path, record }
    }
}

impl Answer<'_> {
    /// In the order of [`COLUMNS`], then the probabilities and the key's share.
    fn cells(self) -> Vec<String> {
        let Self { path, record } = self;
        let key_share = record.details.as_ref().and_then(|it| it.key_share);
        let mut cells = vec![csv_text(path), record.key.unwrap_or(NO_KEY.to_owned())];
        cells.extend(record.details.map_or_else(Default::default, |it| {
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
            record.duration.to_string(),
            record
                .reason
                .map(|reason| reason.to_string())
                .unwrap_or_default(),
            String::new(),
        ]);
        cells.extend(
            record
                .probabilities
                .iter()
                .map(|(_, value)| value.to_string()),
        );
        cells.push(key_share.map(|share| share.to_string()).unwrap_or_default());
        cells
    }
}
