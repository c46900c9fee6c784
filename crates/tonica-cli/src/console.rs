//! Messages and progress, on standard error.

use std::{
    fmt::Display,
    io::{self, Write},
};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
pub use tonica::library::text::{path_text, printable};
use tonica::{data::BalancePlan, train::Event};

/// Prints one line. Unlike `eprintln!`, it does not panic if nobody is reading.
pub fn note(message: impl Display) {
    let _ = writeln!(io::stderr(), "{}", printable(&message.to_string()));
}

/// A bar that is drawn only on a terminal, and erased when it is dropped.
pub fn progress_bar(task: &'static str, total: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{prefix} {wide_bar} {pos}/{len}, {eta} left {msg}");
    ProgressBar::new(total as u64)
        .with_style(style.expect("the template is valid"))
        .with_prefix(task)
        .with_finish(ProgressFinish::AndClear)
}

/// Shows what rendering or training reports: on the bar or, without a terminal, as lines.
pub fn show(bar: &ProgressBar, event: Event) {
    match event {
        Event::Started { task, total } => {
            bar.set_prefix(task.to_owned());
            bar.set_length(total as u64);
            bar.reset();
            if bar.is_hidden() {
                note(format_args!("{task}: {total} to do"));
            }
        }
        Event::Advanced(units) => bar.inc(units as u64),
        Event::Validated(point) if bar.is_hidden() => note(format_args!(
            "stage {} step {}: training loss {:.3}, validation loss {:.3}, validation score {:.1}",
            point.stage,
            point.step,
            point.training_loss,
            point.validation_loss,
            point.validation_score
        )),
        Event::Validated(point) => {
            bar.set_message(format!("(score {:.1})", point.validation_score))
        }
        Event::Planned(plan) => bar.suspend(|| tell_shortfall(plan)),
        Event::Skipped(cause) => bar.suspend(|| note(format_args!("warning: left out {cause}"))),
        _ => {}
    }
}

pub fn tell_shortfall(plan: &BalancePlan) {
    if let Some((key, lacking)) = plan.shortfall.first() {
        note(format_args!(
            "warning: the keys are not balanced: there are too few {} pieces, so each {0} key is {lacking} short of {}",
            key.mode,
            plan.before.largest()
        ));
    }
}
