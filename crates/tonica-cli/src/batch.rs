//! Work on many files at once, with the results in input order.

use std::{
    io,
    path::{Path, PathBuf},
};

use anyhow::Result;
use tonica::{Detector, audio, detect::batch::map_in_order, library::Outcome};

use crate::console::{note, progress_bar};

#[derive(Debug)]
pub enum Input {
    File(PathBuf),
    Stdin,
    /// A folder or playlist that gave no files, and why. It is reported in its turn.
    Failed(PathBuf, String),
}

impl Input {
    pub fn path(&self) -> &Path {
        match self {
            Self::File(path) | Self::Failed(path, _) => path,
            Self::Stdin => Path::new("-"),
        }
    }

    pub fn detect(&self, detector: &Detector) -> Outcome {
        let result = match self {
            Self::File(path) => detector.detect_file(path),
            Self::Stdin => detector.detect_reader(io::stdin()),
            Self::Failed(_, cause) => return Err(cause.clone()),
        };
        result.map_err(|error| cause_text(&error))
    }
}

/// Why a file gave no estimate, to follow its name.
pub fn cause_text(error: &tonica::Error) -> String {
    match error {
        tonica::Error::Audio(audio::Error::Io(cause))
            if cause.kind() == io::ErrorKind::NotFound =>
        {
            "no such file or folder".to_owned()
        }
        tonica::Error::File { cause, .. } => cause_text(cause),
        other => other.to_string(),
    }
}

/// Calls `each` with every input's outcome, as [`in_order`] does. Failures and warnings are also told on
/// standard error.
pub fn detect_all(
    detector: &Detector,
    inputs: &[Input],
    jobs: usize,
    mut each: impl FnMut(&Path, Outcome) -> Result<()>,
) -> Result<()> {
    let detector = for_batch(detector, inputs, jobs);
    in_order(
        "detecting",
        inputs,
        jobs,
        |input| input.detect(&detector),
        |path, outcome| {
            tell_trouble(
                path,
                outcome.as_ref().map(|estimate| &estimate.warnings[..]),
            );
            each(path, outcome)
        },
    )
}

/// Threads that would have no file of their own decode for the others.
pub fn for_batch(detector: &Detector, inputs: &[Input], jobs: usize) -> Detector {
    detector.for_batch(inputs.len(), jobs)
}

/// Calls `each` with the result of every input's `work` as soon as all before it are done, and stops at its
/// first error.
pub fn in_order<T: Send>(
    task: &'static str,
    inputs: &[Input],
    jobs: usize,
    work: impl Fn(&Input) -> T + Sync,
    mut each: impl FnMut(&Path, T) -> Result<()>,
) -> Result<()> {
    let bar = progress_bar(task, inputs.len());
    let counted = |input: &Input| {
        let result = work(input);
        bar.inc(1);
        result
    };
    map_in_order(inputs, jobs, counted, |input, result| {
        bar.suspend(|| each(input.path(), result))
    })
}

pub fn tell_trouble(path: &Path, outcome: Result<&[audio::Warning], &String>) {
    match outcome {
        Ok(warnings) => tell_warnings(path, warnings),
        Err(cause) => note(format_args!("error: {}: {cause}", path.display())),
    }
}

pub fn tell_warnings(path: &Path, warnings: &[audio::Warning]) {
    for warning in warnings {
        note(format_args!("warning: {}: {warning}", path.display()));
    }
}
