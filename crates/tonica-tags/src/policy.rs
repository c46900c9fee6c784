//! Decides what to do with each file of a library, and does it.

use std::path::Path;

use tonica_key::{Key, Notation};

use crate::fields::{Fields, Found, Scope};
use crate::file::{check_writable, needs_change, read_fields, write_fields};
use crate::{Error, KeyTag};

/// When and how keys are written. The default replaces no key and writes no weak guess.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Policy {
    /// How keys are spelled.
    pub notation: Notation,
    /// Whether a key that the file has is replaced.
    pub overwrite: bool,
    /// An answer with a lower confidence, from 0 to 1, is not written.
    pub min_confidence: f32,
    /// Whether to report what would be done, and change nothing.
    pub dry_run: bool,
}

impl Default for Policy {
    fn default() -> Self {
        Self {
            notation: Notation::Short,
            overwrite: false,
            min_confidence: 0.3,
            dry_run: false,
        }
    }
}

/// What a detector or a person says about a file.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Answer {
    /// The key, or `None` for "no key".
    pub key: Option<Key>,
    /// The chance that the key is right. A key without one is taken as certain.
    pub confidence: Option<f32>,
}

/// What was done with a file, or in a dry run would be.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Action {
    /// The answer's key is now in the file.
    Written,
    /// The key of a side field is now in the main field too.
    Copied,
    /// The file's key is now in another notation.
    Renotated,
    /// The file has a key, which stays.
    Kept,
    /// The answer is too weak to write.
    Unsure,
    /// There is no key to write.
    NoKey,
}

impl Action {
    /// The action in a word or two, such as `written` or, in a dry run, `would write`.
    pub fn name(self, is_dry_run: bool) -> &'static str {
        match self {
            Self::Written if is_dry_run => "would write",
            Self::Copied if is_dry_run => "would copy",
            Self::Renotated if is_dry_run => "would renotate",
            Self::Written => "written",
            Self::Copied => "copied",
            Self::Renotated => "renotated",
            Self::Kept => "kept",
            Self::Unsure => "unsure",
            Self::NoKey => "no key",
        }
    }
}

/// What became of one file.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Outcome {
    /// What was done.
    pub action: Action,
    /// The key field that the file had.
    pub old: Option<KeyTag>,
    /// The key that was written or, if none was, the one that the answer offered.
    pub new: Option<Key>,
    /// The confidence of `new`, if it came with one.
    pub confidence: Option<f32>,
}

impl Policy {
    /// Gives the file a key, if it should get one.
    ///
    /// `ask` is not called for a file that keeps its key, so a library that is tagged already takes no time.
    /// A dry run calls it even then, to show the two keys side by side.
    ///
    /// # Errors
    ///
    /// Those of `ask` and of [`write_key`](crate::write_key). The file is then as it was.
    pub fn tag<E: From<Error>>(
        &self,
        path: impl AsRef<Path>,
        ask: impl FnOnce() -> Result<Answer, E>,
    ) -> Result<Outcome, E> {
        let path = path.as_ref();
        let found = read_fields(path)?;
        let has_main_key = found.has_main_key();
        let mut outcome = Outcome::untouched(found);
        let keeps_key = outcome.action == Action::Kept && !self.overwrite;

        if keeps_key
            && !has_main_key
            && let Some(key) = outcome.old_key()
        {
            self.write(path, key, Scope::Fill)?;
            outcome.action = Action::Copied;
            outcome.new = Some(key);
            return Ok(outcome);
        }
        if keeps_key && !self.dry_run {
            return Ok(outcome);
        }

        let answer = ask()?;
        outcome.new = answer.key;
        outcome.confidence = answer.key.and(answer.confidence);
        let is_sure = answer
            .confidence
            .is_none_or(|confidence| confidence >= self.min_confidence);
        outcome.action = match answer.key {
            _ if keeps_key => Action::Kept,
            None => Action::NoKey,
            Some(_) if !is_sure => Action::Unsure,
            Some(key) => {
                self.write(path, key, Scope::Replace)?;
                Action::Written
            }
        };
        Ok(outcome)
    }

    /// Spells the key that the file has in this policy's notation. A field that names another key, or text
    /// that is not one of the 24 keys, stays as it is.
    ///
    /// # Errors
    ///
    /// Those of [`write_key`](crate::write_key). The file is then as it was.
    pub fn renotate(&self, path: impl AsRef<Path>) -> Result<Outcome, Error> {
        let path = path.as_ref();
        let mut outcome = Outcome::untouched(read_fields(path)?);
        if let Some(key) = outcome.old_key()
            && self.write(path, key, Scope::Renotate)?
        {
            outcome.action = Action::Renotated;
            outcome.new = Some(key);
        }
        Ok(outcome)
    }

    /// Returns whether the file needed a change.
    fn write(&self, path: &Path, key: Key, scope: Scope) -> Result<bool, Error> {
        let fields = Fields::writing(key, self.notation, scope);
        if !self.dry_run {
            return write_fields(path, &fields);
        }
        let needs_change = needs_change(path, &fields)?;
        if needs_change {
            check_writable(path)?;
        }
        Ok(needs_change)
    }
}

impl Outcome {
    fn untouched(found: Found) -> Self {
        let old = found.best();
        let has_key = old.as_ref().is_some_and(KeyTag::mentions_key);
        Self {
            action: if has_key { Action::Kept } else { Action::NoKey },
            old,
            new: None,
            confidence: None,
        }
    }

    fn old_key(&self) -> Option<Key> {
        self.old.as_ref()?.key
    }
}
