//! The figures of an evaluation, for reading.

use std::io::{self, Write};

use serde::Serialize;
use tonica::{
    eval::{Calibration, ChangeScores, Difference, GroupScore, Scores},
    mirex::Relation,
};

use crate::console::printable;

/// All that is printed for one system.
#[derive(Serialize)]
pub struct Figures {
    #[serde(flatten)]
    pub scores: Scores,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub against: Option<Difference>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub changes: Option<ChangeScores>,
}

impl Figures {
    pub fn write(&self, out: &mut impl Write) -> io::Result<()> {
        let scores = &self.scores;
        let mut rows = vec![("All".to_owned(), &scores.overall)];
        if scores.datasets.len() > 1 {
            let datasets = scores.datasets.iter();
            rows.extend(datasets.map(|(name, group)| (printable(name), group)));
        }
        let widths = rows.iter().map(|(name, _)| name.chars().count());
        let width = widths.max().unwrap_or(0).clamp(12, 60);

        writeln!(out, "{}\n", printable(&scores.model))?;
        write_groups(out, &rows, width)?;
        if scores.skipped > 0 {
            writeln!(out, "Left out for want of an answer: {}", scores.skipped)?;
        }
        write_kinds(out, scores, width)?;
        if let Some(calibration) = &scores.calibration {
            write_calibration(out, calibration, width)?;
        }
        if let Some(against) = &self.against {
            write_difference(out, against)?;
        }
        if let Some(changes) = &self.changes {
            write_changes(out, changes)?;
        }
        Ok(())
    }
}

fn write_groups(
    out: &mut impl Write,
    rows: &[(String, &GroupScore)],
    width: usize,
) -> io::Result<()> {
    writeln!(
        out,
        "{:width$}  Files  MIREX score    95% interval   Exact",
        "Dataset"
    )?;
    for (name, group) in rows {
        let [low, high] = group.interval;
        writeln!(
            out,
            "{name:width$} {:6} {:12.1} {low:6.1} to {high:5.1} {:6.1}%",
            group.count, group.score, group.accuracy
        )?;
    }
    Ok(())
}

fn write_kinds(out: &mut impl Write, scores: &Scores, width: usize) -> io::Result<()> {
    writeln!(out, "\n{:width$}  Files   Share", "Answer")?;
    for kind in Relation::ALL {
        let name = kind.name().replace('_', " ");
        let count = scores.kinds[kind.name()];
        let share = 100.0 * count as f64 / scores.overall.count as f64;
        writeln!(out, "{name:width$} {count:6} {share:6.1}%")?;
    }
    Ok(())
}

fn write_calibration(
    out: &mut impl Write,
    calibration: &Calibration,
    width: usize,
) -> io::Result<()> {
    let Some(mean) = calibration.mean_confidence else {
        return Ok(());
    };
    writeln!(out, "\n{:width$}  Files   Exact", "Confidence")?;
    for band in &calibration.confidence_bands {
        let range = format!("{:.1} to {:.1}", band.from, band.to);
        writeln!(
            out,
            "{range:width$} {:6} {:6.1}%",
            band.count, band.accuracy
        )?;
    }
    let no_key = calibration.no_key;
    writeln!(out, "Mean confidence: {mean:.3}. Given no key: {no_key}.")
}

fn write_difference(out: &mut impl Write, against: &Difference) -> io::Result<()> {
    let [low, high] = against.interval;
    writeln!(out, "\nThe other system scores {:.1}.", against.score)?;
    writeln!(
        out,
        "Difference: {:+.1} (95% interval {low:+.1} to {high:+.1}, p = {}).",
        against.difference, against.p_value
    )?;
    writeln!(
        out,
        "Better on {} files and worse on {}.",
        against.better, against.worse
    )
}

fn write_changes(out: &mut impl Write, changes: &ChangeScores) -> io::Result<()> {
    let shown = |value: Option<f64>, places: usize| {
        value.map_or("none".to_owned(), |it| format!("{it:.places$}"))
    };
    let score = shown(changes.time_weighted_score, 1);
    writeln!(out, "\nTime-weighted score: {score}")?;
    writeln!(
        out,
        "Changes: {} labelled, {} found, {} within 3 s of each other",
        changes.labelled, changes.found, changes.matched
    )?;
    writeln!(
        out,
        "F-measure: {} (precision {}, recall {})",
        shown(changes.f_measure, 3),
        shown(changes.precision, 3),
        shown(changes.recall, 3)
    )?;
    if let Some(share) = changes.left_whole {
        let files = changes.steady_files;
        writeln!(out, "Steady files left whole: {share:.1}% of {files}")?;
    }
    if let Some(clips) = changes.clips {
        writeln!(
            out,
            "Clips: {}, {:.1}% with the right key and {:.1}% with its signature",
            clips.count, clips.accuracy, clips.signature_accuracy
        )?;
    }
    Ok(())
}
