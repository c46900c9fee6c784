use std::{
    collections::{HashMap, HashSet},
    convert::Infallible,
    path::Path,
};

use tonica_data::{Example, Predictions};
use tonica_detect::{Detector, Estimate};
use tonica_mirex::{Fifths, Pair, Scorer};

use crate::{Answer, Answered, ChangeScores, Difference, Error, Scores, Selection};

/// One system's answers beside the labels of a dataset.
#[derive(Debug, Clone)]
pub struct Evaluation<'a> {
    name: String,
    answered: Vec<Answered<'a>>,
    unanswered: Vec<&'a Example>,
    skipped: usize,
}

impl<'a> Evaluation<'a> {
    /// Asks `answer` about each example in turn. It gives `None` where the system failed to answer.
    pub fn of_answers(
        name: impl Into<String>,
        labels: impl Into<Selection<'a>>,
        mut answer: impl FnMut(&Example) -> Option<Answer>,
    ) -> Self {
        let labels = labels.into();
        let timelines: HashMap<_, _> = labels
            .dataset
            .timelines
            .iter()
            .map(|timeline| (&timeline.path, &timeline.segments[..]))
            .collect();
        let mut answered = Vec::new();
        let mut unanswered = Vec::new();
        for example in labels.examples() {
            match answer(example) {
                Some(answer) => answered.push(Answered {
                    example,
                    timeline: timelines.get(&example.path).copied().unwrap_or_default(),
                    answer,
                }),
                None => unanswered.push(example),
            }
        }
        Self {
            name: name.into(),
            answered,
            unanswered,
            skipped: 0,
        }
    }

    /// Takes the answers from a sheet. No audio is read.
    ///
    /// # Errors
    /// If a row could belong to two labels, or two rows to one.
    pub fn of_predictions(
        name: impl Into<String>,
        labels: impl Into<Selection<'a>>,
        predictions: &Predictions,
    ) -> Result<Self, Error> {
        let labels = labels.into();
        // Rows are matched against all the labels, or the row of a file in another split could be taken for
        // a selected file of the same name.
        let matched = predictions.match_to(labels.dataset)?;
        let all = labels.dataset.examples.iter().zip(matched);
        let mut selected = all.filter(|(example, _)| labels.includes(example));
        Ok(Self::of_answers(name, labels, |_| {
            let (_, prediction) = selected.next()?;
            prediction.map(Answer::from)
        }))
    }

    /// Runs a detector on the audio, on that many `threads`. A file that cannot be read is left
    /// [unanswered](Self::unanswered).
    pub fn of_detector(
        name: impl Into<String>,
        labels: impl Into<Selection<'a>>,
        detector: &Detector,
        threads: usize,
    ) -> Self {
        let ignore = |_: &Path, _: &_| Ok::<_, Infallible>(());
        let Ok(evaluation) = Self::of_detector_with(name, labels, detector, threads, ignore);
        evaluation
    }

    /// As [`Self::of_detector`], and shows `each` the outcome of one file after another, on this thread.
    ///
    /// # Errors
    /// The first error of `each`, which is the way to stop early.
    pub fn of_detector_with<E>(
        name: impl Into<String>,
        labels: impl Into<Selection<'a>>,
        detector: &Detector,
        threads: usize,
        mut each: impl FnMut(&Path, &Result<Estimate, tonica_detect::Error>) -> Result<(), E>,
    ) -> Result<Self, E> {
        let labels = labels.into();
        let paths: Vec<_> = labels.examples().map(|example| &example.path).collect();
        let mut answers = Vec::new();
        detector.detect_files(&paths, threads, |path, outcome| {
            answers.push(outcome.as_ref().ok().map(Answer::from));
            each(path, &outcome)
        })?;
        let mut answers = answers.into_iter();
        Ok(Self::of_answers(name, labels, |_| answers.next().flatten()))
    }

    /// Leaves out of all these evaluations the files that any of them has no answer for, so that they are
    /// scored on the same files. Gives the number of those files.
    pub fn skip_unanswered<'b>(evaluations: impl IntoIterator<Item = &'b mut Self>) -> usize
    where
        'a: 'b,
    {
        let evaluations: Vec<_> = evaluations.into_iter().collect();
        let missing: HashSet<&Path> = evaluations
            .iter()
            .flat_map(|evaluation| &evaluation.unanswered)
            .map(|&example| example.path.as_path())
            .collect();
        for evaluation in evaluations {
            let before = evaluation.answered.len() + evaluation.unanswered.len();
            evaluation.unanswered.clear();
            evaluation
                .answered
                .retain(|it| !missing.contains(it.example.path.as_path()));
            evaluation.skipped += before - evaluation.answered.len();
        }
        missing.len()
    }

    /// The name of the system.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The examples that have an answer, in the dataset's order.
    pub fn answered(&self) -> &[Answered<'a>] {
        &self.answered
    }

    /// The examples that have none, until they are [skipped](Self::skip_unanswered).
    pub fn unanswered(&self) -> &[&'a Example] {
        &self.unanswered
    }

    /// The label and the answer of each answered example that is `wanted`.
    pub fn pairs(&self, wanted: impl Fn(&Example) -> bool) -> Vec<Pair> {
        let chosen = self.answered.iter().filter(|it| wanted(it.example));
        chosen.map(Answered::pair).collect()
    }

    /// The figures for each file's one key.
    ///
    /// # Errors
    /// If there is no example, or one is unanswered.
    pub fn scores(&self, scorer: Scorer) -> Result<Scores, Error> {
        Scores::new(&self.name, self.complete()?, self.skipped, scorer)
    }

    /// The figures for the keys over time. A label or an answer without times holds for its whole file.
    ///
    /// # Errors
    /// If an example is unanswered, or neither its label nor its answer has a time.
    pub fn changes(&self, fifths: Fifths) -> Result<ChangeScores, Error> {
        ChangeScores::new(self.complete()?, fifths)
    }

    /// How much better this system is than `other`, file by file.
    ///
    /// # Errors
    /// If the two are not of the same files in the same order, or an example is unanswered.
    pub fn compare(&self, other: &Self, scorer: Scorer) -> Result<Difference, Error> {
        let our_files = self.complete()?.iter().map(|it| &it.example.path);
        let their_files = other.complete()?.iter().map(|it| &it.example.path);
        if our_files.ne(their_files) {
            return Err(Error::DifferentFiles {
                first: self.name.clone(),
                second: other.name.clone(),
            });
        }
        Difference::new(&self.pairs(|_| true), &other.pairs(|_| true), scorer)
    }

    /// A score over some of the files is not the dataset's score, so it has to be asked for.
    fn complete(&self) -> Result<&[Answered<'a>], Error> {
        match self.unanswered.first() {
            None => Ok(&self.answered),
            Some(first) => Err(Error::Unanswered {
                count: self.unanswered.len(),
                labelled: self.unanswered.len() + self.answered.len(),
                first: first.file.clone(),
            }),
        }
    }
}
