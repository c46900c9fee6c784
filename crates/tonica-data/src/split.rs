use std::{fmt, str::FromStr};

use crate::RowProblem;

/// What an example is set aside for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Split {
    /// Fitting a model.
    Train,
    /// Choosing between models and checkpoints.
    Validation,
    /// The final score.
    Test,
}

impl FromStr for Split {
    type Err = RowProblem;

    fn from_str(text: &str) -> Result<Self, RowProblem> {
        match text.to_lowercase().as_str() {
            "train" | "training" => Ok(Self::Train),
            "validation" | "valid" | "val" | "dev" => Ok(Self::Validation),
            "test" | "testing" => Ok(Self::Test),
            _ => Err(RowProblem::UnknownSplit(text.to_owned())),
        }
    }
}

impl fmt::Display for Split {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Train => "train",
            Self::Validation => "validation",
            Self::Test => "test",
        })
    }
}
