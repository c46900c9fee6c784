//! The segments of a file, in each format.

use std::io::{self, Write};

use tonica_data::NO_KEY;
use tonica_detect::{Estimate, record::SectionRecord};
use tonica_key::Notation;

use crate::text::{clock_time, csv_text, rounded};

pub const COLUMNS: [&str; 6] = ["file", "start", "end", "key", "confidence", "error"];

fn spans(estimate: &Estimate, notation: Notation) -> Vec<SectionRecord> {
    estimate
        .segments
        .iter()
        .map(|section| section.record(notation))
        .collect()
}

pub fn write_text(out: &mut impl Write, estimate: &Estimate, notation: Notation) -> io::Result<()> {
    for SectionRecord {
        start,
        end,
        key,
        confidence,
        ..
    } in spans(estimate, notation)
    {
        writeln!(
            out,
            "  {} to {}\t{:.0}%\t{key}",
            clock_time(start),
            clock_time(end),
            100.0 * confidence
        )?;
    }
    Ok(())
}

pub fn write_lab(out: &mut impl Write, estimate: &Estimate, notation: Notation) -> io::Result<()> {
    spans(estimate, notation)
        .iter()
        .try_for_each(|it| writeln!(out, "{:.3}\t{:.3}\t{}", it.start, it.end, it.key))
}

/// In the order of [`COLUMNS`]. Every file has at least one row.
pub fn rows(path: &str, estimate: &Estimate, notation: Notation) -> Vec<Vec<String>> {
    let row = |start: f64, end: f64, key: String, confidence: String| {
        let error = String::new();
        vec![
            csv_text(path),
            start.to_string(),
            end.to_string(),
            key,
            confidence,
            error,
        ]
    };
    if estimate.key.is_none() {
        return vec![row(
            rounded(estimate.start, 3),
            rounded(estimate.start + estimate.duration, 3),
            NO_KEY.to_owned(),
            String::new(),
        )];
    }
    let spans = spans(estimate, notation).into_iter();
    spans
        .map(|it| row(it.start, it.end, it.key, it.confidence.to_string()))
        .collect()
}
