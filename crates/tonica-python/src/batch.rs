//! Many files at once, on threads that Ctrl-C can stop.

use std::{
    ops::ControlFlow,
    path::PathBuf,
    sync::{
        atomic::{AtomicBool, Ordering},
        mpsc::{self, Receiver, RecvTimeoutError},
    },
    thread,
};

use pyo3::prelude::*;
use tonica::{Detector, Error, Estimate, detect::batch::map_in_order};

use crate::signals::{CHECK_INTERVAL, Signals};

type Outcome = Result<Estimate, Error>;

/// As [`Detector::detect_files`], but the calling thread only waits, since Python handles signals on no other.
/// If a handler or `each` fails, the files in hand are abandoned. No thread outlives the call.
pub fn detect_files(
    detector: &Detector,
    paths: &[PathBuf],
    threads: usize,
    each: impl FnMut(Outcome) -> PyResult<()>,
) -> PyResult<()> {
    let detector = detector.for_batch(paths.len(), threads);
    let is_over = AtomicBool::new(false);
    let go_on = |_| {
        if is_over.load(Ordering::Relaxed) {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    };
    let detect = |path: &PathBuf| detector.detect_file_with_progress(path, go_on);
    let (sender, outcomes) = mpsc::channel();
    // Sending fails once nobody receives, and no more files are then begun.
    let send = move |_: &PathBuf, outcome| sender.send(outcome).map_err(drop);
    thread::scope(|scope| {
        thread::Builder::new()
            .spawn_scoped(scope, || map_in_order(paths, threads, detect, send))?;
        let ending = receive_all(outcomes, each);
        is_over.store(true, Ordering::Relaxed);
        ending
    })
}

fn receive_all(
    outcomes: Receiver<Outcome>,
    mut each: impl FnMut(Outcome) -> PyResult<()>,
) -> PyResult<()> {
    let mut signals = Signals::watch();
    loop {
        match outcomes.recv_timeout(CHECK_INTERVAL) {
            Ok(outcome) => each(outcome)?,
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return Ok(()),
        }
        signals.check()?;
    }
}
