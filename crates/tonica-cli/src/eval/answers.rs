//! A system's answer for each example of a dataset, or `None` where it has none.

use std::path::Path;

use anyhow::Result;
use tonica::{
    Detector, Key, Notation,
    data::{Dataset, Example, Predictions},
};

use crate::{
    batch::{Input, detect_all},
    console::note,
    detect::{Format, Report},
    output::write_file,
};

const MOST_MISSING_NAMED: usize = 10;

#[derive(Debug, Clone, Copy)]
pub struct Answer {
    /// `None` is the answer "no key".
    pub key: Option<Key>,
    /// Only a model gives one.
    pub confidence: Option<f32>,
}

/// The answers for the `wanted` examples. Rows are matched against all the labels, or the row of a file in
/// another split could be taken for a wanted file of the same name.
pub fn from_sheet(
    sheet: &Path,
    labels: &Dataset,
    wanted: impl Fn(&Example) -> bool,
) -> Result<Vec<Option<Answer>>> {
    let predictions = Predictions::from_csv(sheet)?;
    let mut matched: Vec<_> = labels.examples.iter().zip(predictions.match_to(labels)?).collect();
    matched.retain(|(example, _)| wanted(example));
    for (example, _) in matched.iter().filter(|(_, found)| found.is_none()).take(MOST_MISSING_NAMED) {
        note(format_args!("warning: {} has no prediction for {}", sheet.display(), example.file));
    }
    Ok(matched.iter().map(|(_, found)| found.map(|it| Answer { key: it.key, confidence: None })).collect())
}

/// Also writes the answers to `save`, as `detect --format csv` would.
pub fn from_model(
    detector: &Detector,
    dataset: &Dataset,
    jobs: usize,
    save: Option<&Path>,
) -> Result<Vec<Option<Answer>>> {
    let inputs: Vec<_> = dataset.examples.iter().map(|example| Input::File(example.path.clone())).collect();
    let mut outcomes = Vec::new();
    detect_all(detector, &inputs, jobs, |_, outcome| {
        outcomes.push(outcome);
        Ok(())
    })?;
    if let Some(path) = save {
        let report = Report { format: Format::Csv, notation: Notation::Standard, probabilities: false };
        write_file(path, |out| {
            report.write_header(out)?;
            Ok(inputs
                .iter()
                .zip(&outcomes)
                .try_for_each(|(input, it)| report.write(out, input.path(), it))?)
        })?;
    }
    let estimates = outcomes.into_iter().map(Result::ok);
    Ok(estimates
        .map(|found| found.map(|it| Answer { key: it.key, confidence: Some(it.confidence) }))
        .collect())
}
