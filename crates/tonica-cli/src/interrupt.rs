//! Puts off Ctrl-C until the files that are being written are whole.

use std::{
    ffi::c_int,
    io,
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicUsize, Ordering},
    },
};

use signal_hook::{
    consts::{SIGINT, SIGTERM},
    flag,
    low_level::emulate_default_handler,
};

/// The number of the signal that asked the process to end, or zero.
pub struct Interrupt(Arc<AtomicUsize>);

impl Interrupt {
    /// From now on the first Ctrl-C or `kill` is only noted. A second one ends the process at once.
    pub fn watch() -> io::Result<Self> {
        let has_come = Arc::new(AtomicBool::new(false));
        let number = Arc::new(AtomicUsize::new(0));
        for signal in [SIGINT, SIGTERM] {
            // These run in order, so the first sees only earlier signals.
            flag::register_conditional_default(signal, has_come.clone())?;
            flag::register(signal, has_come.clone())?;
            flag::register_usize(signal, number.clone(), signal as usize)?;
        }
        Ok(Self(number))
    }

    pub fn has_come(&self) -> bool {
        self.0.load(Ordering::SeqCst) != 0
    }

    /// Ends the process as the signal would have, if one has come.
    pub fn obey(self) -> io::Result<()> {
        match self.0.load(Ordering::SeqCst) {
            0 => Ok(()),
            signal => emulate_default_handler(signal as c_int),
        }
    }
}
