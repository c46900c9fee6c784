//! The work on one file, which any thread can do.

use std::path::Path;

use super::disk::{FileState, content_hash};
use crate::{Found, Outcome};

/// A file that is new, has changed or failed last time.
#[derive(Debug)]
pub struct Task {
    pub(super) found: Found,
    /// The place of its earlier record.
    pub(super) earlier: Option<usize>,
    /// The content for which that record still holds.
    pub(super) known_content: Option<u64>,
}

/// What a [`Task`] found, for [`Results::add`](super::Results::add).
#[derive(Debug)]
pub struct Finding {
    pub(super) state: Option<FileState>,
    pub(super) content: Option<u64>,
    pub(super) outcome: Option<Outcome>,
}

impl Task {
    /// The file, as it was named.
    pub fn path(&self) -> &Path {
        self.found.path()
    }

    /// Calls `detect`, unless only the file's time or its key tags have changed.
    pub fn run(&self, detect: impl FnOnce(&Path) -> Outcome) -> Finding {
        // Taken first, so that a file that is still being copied counts as changed next time.
        let state = FileState::at(self.path());
        let content = state.and_then(|_| content_hash(self.path()));
        let outcome = match &self.found {
            Found::Failed(_, cause) => Some(Err(cause.clone())),
            Found::File(_) if content.is_some() && content == self.known_content => None,
            Found::File(path) => Some(detect(path)),
        };
        Finding {
            state,
            content,
            outcome,
        }
    }
}

impl Finding {
    /// `None` if the earlier record still holds.
    pub fn outcome(&self) -> Option<&Outcome> {
        self.outcome.as_ref()
    }
}
