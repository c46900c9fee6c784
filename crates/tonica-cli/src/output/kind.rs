//! Telling by its content whether a file is one that tonica wrote, in this release or an earlier one.

use std::{
    fs::File,
    io::{self, BufRead, BufReader, Read},
    path::Path,
};

use csv::StringRecord;
use tonica::{Key, PitchClass, data::NO_KEY};

/// Enough for the start of every kind that is not a sheet.
const START_BYTES: u64 = 512;
/// No heading of ours is longer, not even that of the largest spectrum.
const MOST_HEADING_BYTES: u64 = 64 << 20;

/// What an output holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Predictions,
    Copies,
    Splits,
    Curves,
    FeatureTable,
    FeatureArray,
    Drawing,
    Report,
    Model,
    MirexAnswer,
}

impl Kind {
    pub fn description(self) -> &'static str {
        match self {
            Self::Predictions => "a sheet of predictions",
            Self::Copies => "a sheet of transposed copies",
            Self::Splits => "a sheet of splits",
            Self::Curves => "a table of learning curves",
            Self::FeatureTable => "a table of features",
            Self::FeatureArray => "an array of features",
            Self::Drawing => "a drawing",
            Self::Report => "a report",
            Self::Model => "a model",
            Self::MirexAnswer => "a MIREX answer",
        }
    }

    /// Whether the file is of this kind, with no sign that someone has worked on it.
    pub fn describes(self, path: &Path) -> io::Result<bool> {
        let start = || {
            let mut start = Vec::new();
            File::open(path)?
                .take(START_BYTES)
                .read_to_end(&mut start)?;
            Ok::<_, io::Error>(start)
        };
        let text = || start().map(|start| String::from_utf8_lossy(&start).into_owned());
        Ok(match self {
            Self::Predictions => {
                is_sheet(path, is_keys_heading, is_uncorrected)?
                    || is_sheet(path, is_timeline_heading, is_uncorrected_segment)?
            }
            Self::Copies => is_sheet(path, |it| it == "file,semitones,key", |_| true)?,
            Self::Splits => is_sheet(path, |it| it == "file,key,dataset,split", is_split_row)?,
            Self::Curves => is_sheet(
                path,
                |it| it.starts_with("stage,step,training_loss,"),
                is_numbers,
            )?,
            Self::FeatureTable => is_sheet(path, is_features_heading, is_numbers)?,
            Self::FeatureArray => is_array(&start()?),
            Self::Drawing => is_drawing(&text()?),
            Self::Report => is_report(&text()?),
            Self::Model => is_model(&start()?),
            Self::MirexAnswer => is_mirex_answer(&text()?),
        })
    }
}

fn is_sheet(
    path: &Path,
    is_heading: impl Fn(&str) -> bool,
    is_row: impl Fn(&StringRecord) -> bool,
) -> io::Result<bool> {
    let mut file = BufReader::new(File::open(path)?);
    let mut heading = Vec::new();
    (&mut file)
        .take(MOST_HEADING_BYTES)
        .read_until(b'\n', &mut heading)?;
    // A spreadsheet would have left its own line end, separator or byte-order mark.
    if !is_heading(String::from_utf8_lossy(&heading).trim_end_matches('\n')) {
        return Ok(false);
    }
    let mut rows = csv::Reader::from_reader(heading.chain(file)).into_records();
    Ok(rows.all(|row| row.is_ok_and(|row| is_row(&row))))
}

fn is_keys_heading(heading: &str) -> bool {
    heading.trim_end_matches(",key_share,warnings")
        == "file,key,camelot,open_key,confidence,runner_up,tuning_cents,duration,reason,error"
}

fn is_timeline_heading(heading: &str) -> bool {
    heading.trim_end_matches(",warnings") == "file,start,end,key,confidence,error"
}

/// A key that differs from its codes, or has lost its confidence, is someone's label.
fn is_uncorrected(row: &StringRecord) -> bool {
    let [key, camelot, open_key] = [1, 2, 3].map(|column| row[column].parse::<Key>().ok());
    let has_confidence = !row[4].is_empty();
    key == camelot && key == open_key && has_confidence == key.is_some()
}

/// A key in another spelling, or without its confidence, is someone's label.
fn is_uncorrected_segment(row: &StringRecord) -> bool {
    let has_confidence = !row[4].is_empty();
    match row[3].parse::<Key>() {
        Ok(key) => has_confidence && key.to_string() == row[3],
        Err(_) => !has_confidence,
    }
}

/// A sheet of labels can have the same heading, but seldom has every cell in just this form.
fn is_split_row(row: &StringRecord) -> bool {
    let is_key = &row[1] == NO_KEY || Key::ALL.iter().any(|key| key.to_string() == row[1]);
    Path::new(&row[0]).is_absolute() && is_key && !row[2].is_empty() && !row[3].is_empty()
}

fn is_features_heading(heading: &str) -> bool {
    let is_class = |name: &str| (0..12).any(|index| PitchClass::new(index).to_string() == name);
    let mut names = heading.split(',');
    names.next() == Some("time") && names.all(|name| name.parse::<f64>().is_ok() || is_class(name))
}

fn is_numbers(row: &StringRecord) -> bool {
    row.iter()
        .all(|cell| cell.is_empty() || cell.parse::<f64>().is_ok())
}

/// NumPy ends the same header with `), }`.
fn is_array(start: &[u8]) -> bool {
    let Some(layout) = start.strip_prefix(b"\x93NUMPY\x01\x00\x76\x00") else {
        return false;
    };
    let layout = layout.split(|&byte| byte == b'\n').next();
    layout.is_some_and(|text| {
        text.starts_with(b"{'descr': '<f") && text.trim_ascii_end().ends_with(b")}")
    })
}

fn is_drawing(start: &str) -> bool {
    start.starts_with(r#"<svg xmlns="http://www.w3.org/2000/svg" width="960" "#)
        && start
            .contains("font-size=\"13\">\n<rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n")
}

fn is_report(start: &str) -> bool {
    start.starts_with("<!doctype html>\n")
        && start.contains("\n<title>Key detection report</title>\n<style>\n")
}

/// A safetensors file starts with the length of its header.
fn is_model(start: &[u8]) -> bool {
    let header = start.get(size_of::<u64>()..).unwrap_or_default();
    header.starts_with(br#"{"__metadata__":{"tonica":"#)
}

fn is_mirex_answer(text: &str) -> bool {
    Key::ALL.iter().any(|&key| text == mirex_answer(key))
}

/// The whole of the file that `tonica mirex` writes.
pub fn mirex_answer(key: Key) -> String {
    format!("{}\t{}\n", key.tonic_name(), key.mode)
}
