//! The one rule for every output: it replaces only a file of its own kind, and never an input.

use std::{
    collections::HashMap,
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail};

use super::{
    file::{cannot_write, unnamed_file_beside},
    kind::Kind,
};
use crate::Usage;

#[derive(Debug, Clone, Copy, clap::Args)]
pub struct Guard {
    /// Let an output replace a file that is not an earlier output of the same kind
    #[arg(long)]
    pub force: bool,
}

impl Guard {
    /// Fails now, and not after the work, if `path` must not or cannot be written.
    pub fn check(
        self,
        path: &Path,
        kind: Kind,
        inputs: impl IntoIterator<Item = impl AsRef<Path>>,
    ) -> Result<()> {
        self.check_all(&[(path.to_owned(), kind)], inputs)
    }

    pub fn check_all(
        self,
        outputs: &[(PathBuf, Kind)],
        inputs: impl IntoIterator<Item = impl AsRef<Path>>,
    ) -> Result<()> {
        check_not_inputs(outputs.iter().map(|(path, _)| path), inputs)?;
        for (path, kind) in outputs {
            self.check_place(path)?;
            let has_content = fs::metadata(path).is_ok_and(|file| file.len() > 0);
            if self.force || !has_content {
                continue;
            }
            let is_ours = kind
                .describes(path)
                .with_context(|| format!("cannot tell what {} holds", path.display()))?;
            if !is_ours {
                bail!(Usage(format!(
                    "{} exists, and is not {} as tonica writes it; choose another name, or add --force to replace it",
                    path.display(),
                    kind.description()
                )));
            }
        }
        Ok(())
    }

    /// The part of the rule that does not depend on what the file holds.
    pub fn check_place(self, path: &Path) -> Result<()> {
        if let Ok(file) = fs::metadata(path) {
            if !file.is_file() {
                bail!(Usage(format!(
                    "{} is not a plain file; name a file to write",
                    path.display()
                )));
            }
            // Renaming another file over it would succeed.
            if file.permissions().readonly() && !self.force {
                bail!(Usage(format!(
                    "{} is read-only; choose another name, or add --force to replace it",
                    path.display()
                )));
            }
        }
        unnamed_file_beside(path).with_context(|| cannot_write(path))?;
        Ok(())
    }
}

/// Not even `--force` lifts this part of the rule.
pub fn check_not_inputs(
    outputs: impl IntoIterator<Item = impl AsRef<Path>>,
    inputs: impl IntoIterator<Item = impl AsRef<Path>>,
) -> Result<()> {
    let existing: HashMap<_, _> = outputs
        .into_iter()
        .filter_map(|path| Some((path.as_ref().canonicalize().ok()?, path)))
        .collect();
    if existing.is_empty() {
        return Ok(());
    }
    for input in inputs {
        if let Ok(real) = input.as_ref().canonicalize()
            && let Some(output) = existing.get(&real)
        {
            bail!(Usage(format!(
                "{} is also an input; choose another name for the output",
                output.as_ref().display()
            )));
        }
    }
    Ok(())
}
