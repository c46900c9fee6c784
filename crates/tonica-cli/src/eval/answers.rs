//! Gathers a system's answers, with progress and warnings.

use std::{io::Write, path::Path};

use anyhow::Result;
use tonica::{
    Detector,
    data::Predictions,
    eval::{Evaluation, Selection},
};

use crate::{
    batch::{cause_text, tell_trouble},
    console::{note, progress_bar},
    detect::{Format, Report},
    output::write_file,
};

const MOST_MISSING_NAMED: usize = 10;

/// Where to keep a model's answers, as `detect --format csv` writes them.
#[derive(Clone, Copy)]
pub struct Save<'a> {
    pub path: &'a Path,
    pub changes: bool,
}

pub fn from_sheet<'a>(sheet: &Path, labels: Selection<'a>) -> Result<Evaluation<'a>> {
    let name = sheet.display().to_string();
    let evaluation = Evaluation::of_predictions(&name, labels, &Predictions::from_csv(sheet)?)?;
    for example in evaluation.unanswered().iter().take(MOST_MISSING_NAMED) {
        note(format_args!(
            "warning: {name} has no prediction for {}",
            example.file
        ));
    }
    Ok(evaluation)
}

pub fn from_model<'a>(
    name: &str,
    detector: &Detector,
    labels: Selection<'a>,
    jobs: usize,
    save: Option<Save>,
) -> Result<Evaluation<'a>> {
    let report = save.map(|save| {
        let mut report = Report::new(Format::Csv);
        report.changes = save.changes;
        report
    });
    let mut rows = Vec::new();
    let bar = progress_bar("detecting", labels.examples().count());
    let evaluation = Evaluation::of_detector_with(name, labels, detector, jobs, |path, result| {
        let outcome = result.as_ref().cloned().map_err(cause_text);
        bar.suspend(|| tell_trouble(path, outcome.as_ref().map(|it| &it.warnings[..])));
        bar.inc(1);
        match &report {
            Some(report) => report.write(&mut rows, path, &outcome),
            None => Ok(()),
        }
    })?;
    if let Some((save, report)) = save.zip(report) {
        write_file(save.path, |out| {
            report.write_header(out)?;
            Ok(out.write_all(&rows)?)
        })?;
    }
    Ok(evaluation)
}
