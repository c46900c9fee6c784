//! The segments of a file, in each format.

use std::io::{self, Write};

use serde::Serialize;
use tonica::{Estimate, Notation, Section, data::NO_KEY};

use crate::{
    batch::Outcome,
    output::{csv_text, rounded, write_csv_row},
};

pub const COLUMNS: [&str; 6] = ["file", "start", "end", "key", "confidence", "error"];

#[derive(Serialize)]
pub struct Span {
    start: f64,
    end: f64,
    key: String,
    confidence: f64,
}

pub fn spans(estimate: &Estimate, notation: Notation) -> Vec<Span> {
    let span = |it: &Section| Span {
        start: rounded(it.start, 3),
        end: rounded(it.end, 3),
        key: it.key.name(notation),
        confidence: rounded(it.confidence, 3),
    };
    estimate.segments.iter().map(span).collect()
}

pub fn write_text(out: &mut impl Write, estimate: &Estimate, notation: Notation) -> io::Result<()> {
    for Span {
        start,
        end,
        key,
        confidence,
    } in spans(estimate, notation)
    {
        writeln!(
            out,
            "  {} to {}\t{:.0}%\t{key}",
            clock(start),
            clock(end),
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

/// Every file has at least one row.
pub fn write_csv(
    out: &mut impl Write,
    path: &str,
    outcome: &Outcome,
    notation: Notation,
) -> io::Result<()> {
    let mut row =
        |cells: [&str; 5]| write_csv_row(out, [csv_text(path).as_str()].into_iter().chain(cells));
    match outcome {
        Err(error) => row(["", "", "", "", &csv_text(error)]),
        Ok(estimate) if estimate.key.is_none() => row([
            "0",
            &rounded(estimate.duration, 3).to_string(),
            NO_KEY,
            "",
            "",
        ]),
        Ok(estimate) => spans(estimate, notation).iter().try_for_each(|it| {
            row([
                &it.start.to_string(),
                &it.end.to_string(),
                &it.key,
                &it.confidence.to_string(),
                "",
            ])
        }),
    }
}

/// As players show time: `3:07`, or `1:03:07`.
fn clock(seconds: f64) -> String {
    let whole = seconds.round() as u64;
    match (whole / 3600, whole / 60 % 60, whole % 60) {
        (0, minutes, seconds) => format!("{minutes}:{seconds:02}"),
        (hours, minutes, seconds) => format!("{hours}:{minutes:02}:{seconds:02}"),
    }
}
