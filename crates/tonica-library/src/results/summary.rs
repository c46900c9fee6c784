//! What a run did to its results.

use std::fmt;

/// The counts of a run, in files, and what its user should know.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Summary {
    /// Their records held already.
    pub unchanged: usize,
    /// They were new or had changed.
    pub analysed: usize,
    /// They could not be read.
    pub failed: usize,
    /// They are gone, and so are their records.
    pub dropped: usize,
    /// They are missing, and their records are kept because their drive may not be mounted.
    pub out_of_reach: usize,
    /// Their records do not say which model made them, as those of the first release do not.
    pub of_unknown_model: usize,
    /// This run did not reach them, and their records are from another model or other options.
    pub of_other_method: usize,
    /// What became of corrections.
    pub notices: Vec<Notice>,
}

/// Something about a key that the user typed.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Notice {
    /// It stays as it is, though it is no key.
    NotAKey {
        /// The file, as its record spells it.
        file: String,
        /// What was typed.
        text: String,
    },
    /// It was dropped.
    Dropped {
        /// The file, as its record spelled it.
        file: String,
        /// The correction.
        key: String,
        /// Why.
        cause: &'static str,
    },
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotAKey { file, text } => {
                write!(f, "{file}: `{text}` is no key; it stays as it was typed")
            }
            Self::Dropped { file, key, cause } => write!(
                f,
                "{file}: the correction to {key} is dropped, because {cause}"
            ),
        }
    }
}
