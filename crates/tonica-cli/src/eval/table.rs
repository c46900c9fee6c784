//! The figures of an evaluation, for reading.

use std::io::{self, Write};

use tonica::mirex::Relation;

use super::{
    scores::{Against, Band, Calibration, Group, Scores},
    timelines::{Clips, Timelines},
};
use crate::console::printable;

pub fn write(out: &mut impl Write, scores: &Scores) -> io::Result<()> {
    let mut rows = vec![("All".to_owned(), &scores.overall)];
    if scores.datasets.len() > 1 {
        rows.extend(
            scores
                .datasets
                .iter()
                .map(|(name, group)| (printable(name), group)),
        );
    }
    let width = rows
        .iter()
        .map(|(name, _)| name.chars().count())
        .fold(12, usize::max)
        .min(60);

    writeln!(out, "{}\n", printable(&scores.model))?;
    writeln!(
        out,
        "{:width$}  Files  MIREX score    95% interval   Exact",
        "Dataset"
    )?;
    for (
        name,
        Group {
            score,
            count,
            interval: [low, high],
            accuracy,
        },
    ) in rows
    {
        writeln!(
            out,
            "{name:width$} {count:6} {score:12.1} {low:6.1} to {high:5.1} {accuracy:6.1}%"
        )?;
    }
    if scores.skipped > 0 {
        writeln!(out, "Left out for want of an answer: {}", scores.skipped)?;
    }

    writeln!(out, "\n{:width$}  Files   Share", "Answer")?;
    for kind in Relation::ALL {
        let count = scores.kinds[kind.name()];
        let share = 100.0 * count as f64 / scores.overall.count as f64;
        writeln!(
            out,
            "{:width$} {count:6} {share:6.1}%",
            kind.name().replace('_', " ")
        )?;
    }

    if let Some(Calibration {
        mean_confidence: Some(mean),
        confidence_bands,
        no_key,
    }) = &scores.calibration
    {
        writeln!(out, "\n{:width$}  Files   Exact", "Confidence")?;
        for Band {
            from,
            to,
            count,
            accuracy,
        } in confidence_bands
        {
            writeln!(
                out,
                "{:width$} {count:6} {accuracy:6.1}%",
                format!("{from:.1} to {to:.1}")
            )?;
        }
        writeln!(out, "Mean confidence: {mean:.3}. Given no key: {no_key}.")?;
    }

    if let Some(Against {
        score,
        difference,
        interval: [low, high],
        p_value,
        better,
        worse,
    }) = &scores.against
    {
        writeln!(out, "\nThe other system scores {score:.1}.")?;
        writeln!(
            out,
            "Difference: {difference:+.1} (95% interval {low:+.1} to {high:+.1}, p = {p_value})."
        )?;
        writeln!(out, "Better on {better} files and worse on {worse}.")?;
    }
    scores
        .changes
        .iter()
        .try_for_each(|changes| write_changes(out, changes))
}

fn write_changes(out: &mut impl Write, changes: &Timelines) -> io::Result<()> {
    let Timelines {
        time_weighted_score,
        f_measure,
        precision,
        recall,
        labelled,
        found,
        matched,
        steady_files,
        left_whole,
        clips,
    } = changes;
    let shown = |value: &Option<f64>, places: usize| {
        value.map_or("none".to_owned(), |it| format!("{it:.places$}"))
    };
    writeln!(
        out,
        "\nTime-weighted score: {}",
        shown(time_weighted_score, 1)
    )?;
    writeln!(
        out,
        "Changes: {labelled} labelled, {found} found, {matched} within 3 s of each other"
    )?;
    writeln!(
        out,
        "F-measure: {} (precision {}, recall {})",
        shown(f_measure, 3),
        shown(precision, 3),
        shown(recall, 3)
    )?;
    if let Some(share) = left_whole {
        writeln!(
            out,
            "Steady files left whole: {share:.1}% of {steady_files}"
        )?;
    }
    if let Some(Clips {
        count,
        accuracy,
        signature_accuracy,
    }) = clips
    {
        writeln!(
            out,
            "Clips: {count}, {accuracy:.1}% with the right key and {signature_accuracy:.1}% with its signature"
        )?;
    }
    Ok(())
}
