//! A system's answer for each example of a dataset.

use std::path::Path;

use anyhow::Result;
use tonica::{
    Detector, Estimate, Key, Notation, Section, Segment,
    data::{Dataset, Example, Predictions},
    mirex::Pair,
};

use crate::{
    batch::{Input, detect_all},
    console::note,
    detect::{Format, Report},
    output::write_file,
};

const MOST_MISSING_NAMED: usize = 10;

#[derive(Debug, Clone)]
pub struct Answer {
    /// `None` is the answer "no key".
    pub key: Option<Key>,
    /// Only a model gives one.
    pub confidence: Option<f32>,
    pub segments: Vec<Segment>,
    /// The length of the audio, if it is known.
    pub duration: Option<f64>,
    /// Only the locator gives them.
    pub clips: Vec<Segment>,
}

impl From<Estimate> for Answer {
    fn from(estimate: Estimate) -> Self {
        let [segments, clips] = [estimate.segments, estimate.clips]
            .map(|all| all.into_iter().map(Section::into).collect());
        Self {
            key: estimate.key,
            confidence: Some(estimate.confidence),
            segments,
            duration: Some(estimate.duration),
            clips,
        }
    }
}

pub struct System {
    pub name: String,
    /// `None` where it has no answer, until [`keep_answered`].
    answers: Vec<Option<Answer>>,
}

impl System {
    /// The answers for the `wanted` examples. Rows are matched against all the labels, or the row of a file in
    /// another split could be taken for a wanted file of the same name.
    pub fn from_sheet(
        sheet: &Path,
        labels: &Dataset,
        wanted: impl Fn(&Example) -> bool,
    ) -> Result<Self> {
        let predictions = Predictions::from_csv(sheet)?;
        let mut matched: Vec<_> = labels
            .examples
            .iter()
            .zip(predictions.match_to(labels)?)
            .collect();
        matched.retain(|(example, _)| wanted(example));
        for (example, _) in matched
            .iter()
            .filter(|(_, found)| found.is_none())
            .take(MOST_MISSING_NAMED)
        {
            note(format_args!(
                "warning: {} has no prediction for {}",
                sheet.display(),
                example.file
            ));
        }
        let answers = matched.iter().map(|(_, found)| {
            found.map(|it| Answer {
                key: it.key,
                confidence: None,
                segments: it.segments.clone(),
                duration: it.end,
                clips: Vec::new(),
            })
        });
        Ok(Self {
            name: sheet.display().to_string(),
            answers: answers.collect(),
        })
    }

    /// Also writes the answers to `save`, as `detect --format csv` would, with or without `--changes`.
    pub fn from_model(
        name: &str,
        detector: &Detector,
        examples: &[Example],
        jobs: usize,
        save: Option<(&Path, bool)>,
    ) -> Result<Self> {
        let inputs: Vec<_> = examples
            .iter()
            .map(|example| Input::File(example.path.clone()))
            .collect();
        let mut outcomes = Vec::new();
        detect_all(detector, &inputs, jobs, |_, outcome| {
            outcomes.push(outcome);
            Ok(())
        })?;
        if let Some((path, changes)) = save {
            let report = Report {
                format: Format::Csv,
                notation: Notation::Standard,
                probabilities: false,
                changes,
            };
            write_file(path, |out| {
                report.write_header(out)?;
                Ok(inputs
                    .iter()
                    .zip(&outcomes)
                    .try_for_each(|(input, it)| report.write(out, input.path(), it))?)
            })?;
        }
        Ok(Self {
            name: name.to_owned(),
            answers: outcomes
                .into_iter()
                .map(|it| it.ok().map(Answer::from))
                .collect(),
        })
    }

    /// Each example with its answer.
    pub fn beside<'a>(
        &'a self,
        examples: &'a [Example],
    ) -> impl Iterator<Item = (&'a Example, &'a Answer)> {
        examples
            .iter()
            .zip(&self.answers)
            .filter_map(|(example, answer)| Some((example, answer.as_ref()?)))
    }

    /// The label and the answer of each example that is `wanted`.
    pub fn pairs(&self, examples: &[Example], wanted: impl Fn(&Example) -> bool) -> Vec<Pair> {
        let pairs = self.beside(examples).filter(|(example, _)| wanted(example));
        pairs
            .map(|(example, answer)| Pair {
                reference: example.key,
                estimate: answer.key,
            })
            .collect()
    }
}

/// Drops the examples that any of the systems has no answer for, and counts them.
pub fn keep_answered(examples: &mut Vec<Example>, systems: Vec<&mut System>) -> usize {
    fn keep<T>(items: &mut Vec<T>, kept: &[bool]) {
        let mut kept = kept.iter();
        items.retain(|_| kept.next() == Some(&true));
    }
    let answered = |index: usize| systems.iter().all(|system| system.answers[index].is_some());
    let kept: Vec<bool> = (0..examples.len()).map(answered).collect();
    keep(examples, &kept);
    systems
        .into_iter()
        .for_each(|system| keep(&mut system.answers, &kept));
    kept.len() - examples.len()
}
