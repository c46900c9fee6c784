use std::{
    fmt,
    path::{Path, PathBuf},
};

use crate::{Error, RowProblem};

/// A file or label that gave no example.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Skipped {
    /// The file.
    pub path: PathBuf,
    /// The line, where the file holds several.
    pub line: Option<usize>,
    /// Why, in a form that can be counted.
    pub reason: SkipReason,
    /// The value or fault behind the reason. It may be empty.
    pub detail: String,
}

/// Why a file or label gave no example.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum SkipReason {
    /// The labeller named no key, as with GTZAN's `-1`.
    UnknownKey,
    /// The labeller named more than one key, without times.
    SeveralKeys,
    /// The labeller named a tonic, and no mode or one that is neither major nor minor, as in `C other`.
    OtherMode,
    /// The label is less sure than the filter asks.
    LowConfidence,
    /// The file labels something else, such as chords.
    OtherAnnotation,
    /// An earlier label is for the same recording.
    Duplicate,
    /// The file lies among the labels and is neither a label nor audio.
    StrayFile,
    /// The system could not read the file or folder.
    Unreadable,
    /// The contents are not what the format asks for.
    Damaged,
}

impl Skipped {
    pub(crate) fn new(path: &Path, reason: SkipReason, detail: impl ToString) -> Self {
        Self {
            path: path.to_owned(),
            line: None,
            reason,
            detail: detail.to_string(),
        }
    }

    pub(super) fn damaged(path: &Path, detail: impl ToString) -> Self {
        Self::new(path, SkipReason::Damaged, detail)
    }

    pub(crate) fn on_line(self, line: usize) -> Self {
        Self {
            line: Some(line),
            ..self
        }
    }

    /// What is an error in a sheet costs a published dataset only that one file.
    pub(super) fn from_error(path: &Path, error: Error) -> Self {
        match error {
            Error::Io { cause, .. } => Self::new(path, SkipReason::Unreadable, cause),
            Error::TooLarge { limit_mib, .. } => {
                Self::damaged(path, format!("larger than {limit_mib} MiB"))
            }
            Error::NoHeader { columns, .. } => {
                Self::damaged(path, format!("no header with {columns}"))
            }
            Error::NoRows { .. } => Self::damaged(path, "no rows below the header"),
            Error::Row {
                line,
                problem: RowProblem::NotText,
                ..
            } => Self::damaged(path, "not UTF-8 text").on_line(line),
            Error::Row { line, problem, .. } => Self::damaged(path, problem).on_line(line),
            other => Self::damaged(path, other),
        }
    }
}

impl fmt::Display for Skipped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.path.display())?;
        if let Some(line) = self.line {
            write!(f, ", line {line}")?;
        }
        write!(f, ": {}", self.reason)?;
        if self.detail.is_empty() {
            Ok(())
        } else {
            write!(f, " ({})", self.detail)
        }
    }
}

impl fmt::Display for SkipReason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::UnknownKey => "unknown key",
            Self::SeveralKeys => "several keys",
            Self::OtherMode => "neither major nor minor",
            Self::LowConfidence => "low confidence",
            Self::OtherAnnotation => "not a key annotation",
            Self::Duplicate => "duplicate label",
            Self::StrayFile => "stray file",
            Self::Unreadable => "unreadable",
            Self::Damaged => "damaged label",
        })
    }
}
