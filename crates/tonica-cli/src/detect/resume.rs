//! `--resume`: keeping a results file current, with progress and messages.

use std::path::Path;

use anyhow::{Result, anyhow, ensure};
use tonica::{
    Detector,
    detect::batch::map_in_order,
    library::{Error, Method, Report, Results, Search, Summary, Task},
};

use crate::{
    batch::{Input, tell_trouble},
    console::{note, progress_bar},
};

/// `force` lets the results replace a file that holds something else.
pub fn open(path: &Path, report: Report, method: Method, force: bool) -> Result<Results> {
    match Results::open(path, report, method.clone()) {
        Err(Error::Foreign(_)) if force => Results::replacing(path, report, method),
        opened => opened,
    }
    .map_err(with_remedy)
}

pub fn update(
    mut results: Results,
    search: &Search,
    detector: &Detector,
    jobs: usize,
) -> Result<()> {
    let tasks = results.plan(search).map_err(with_remedy)?;
    let detector = detector.for_batch(tasks.len(), jobs);
    let bar = progress_bar("detecting", tasks.len());
    let work = |task: &Task| {
        let finding = task.run(|path| Input::File(path.to_owned()).detect(&detector));
        bar.inc(1);
        finding
    };
    map_in_order(&tasks, jobs, work, |task, finding| {
        if let Some(outcome) = finding.outcome() {
            let warnings = outcome.as_ref().map(|estimate| &estimate.warnings[..]);
            bar.suspend(|| tell_trouble(task.path(), warnings));
        }
        results.add(task, finding)
    })?;
    drop(bar);

    let summary = results.finish()?;
    tell(&summary);
    let files = summary.unchanged + summary.analysed + summary.failed;
    ensure!(
        summary.failed == 0,
        "{} of {files} could not be read",
        summary.failed
    );
    Ok(())
}

fn with_remedy(error: Error) -> anyhow::Error {
    match error {
        Error::Foreign(_) => anyhow!(
            "{error}; give those of the first run or another name, or add --force to replace it"
        ),
        Error::OtherMethod { .. } => anyhow!(
            "{error}\ngive the earlier options or another name, or add --reanalyse to replace those results; keys that you corrected stay"
        ),
        other => other.into(),
    }
}

fn tell(summary: &Summary) {
    for notice in &summary.notices {
        note(format_args!("warning: {notice}"));
    }
    note(format_args!(
        "{} analysed, {} unchanged, {} dropped as gone",
        summary.analysed, summary.unchanged, summary.dropped
    ));
    for (count, remark) in [
        (
            summary.out_of_reach,
            "are of missing files, and are kept because their drive may not be mounted",
        ),
        (
            summary.of_unknown_model,
            "do not say which model made them, and may be from another; --reanalyse replaces them",
        ),
        (
            summary.of_other_method,
            "are from another model or other options, and this run did not replace them",
        ),
    ] {
        if count > 0 {
            note(format_args!("note: {count} of the records {remark}"));
        }
    }
}
