//! Lets Python handle its signals during work without the GIL.

use std::time::{Duration, Instant};

use pyo3::prelude::*;

/// Ctrl-C feels immediate at this rate. A higher one would cost time, since a busy Python thread keeps the GIL
/// for 5 ms after it is asked for it.
pub const CHECK_INTERVAL: Duration = Duration::from_millis(100);

pub struct Signals {
    last_check: Instant,
}

impl Signals {
    pub fn watch() -> Self {
        Self {
            last_check: Instant::now(),
        }
    }

    /// Gives what a signal's handler raised, such as `KeyboardInterrupt`. It is cheap to call often.
    pub fn check(&mut self) -> PyResult<()> {
        if self.last_check.elapsed() < CHECK_INTERVAL {
            return Ok(());
        }
        let handled = Python::attach(|py| py.check_signals());
        self.last_check = Instant::now();
        handled
    }
}
