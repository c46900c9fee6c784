use std::{collections::HashSet, path::Path};

use super::label::{Entry, Label};

/// How one dataset is laid out and read.
pub(super) struct Kind {
    pub name: &'static str,
    /// What its labels look like, for someone who gave the wrong folder.
    pub layout: &'static str,
    pub is_label: fn(&Path) -> bool,
    /// Whether a file of the download, given all its label files, adds nothing and is passed over unreported.
    pub is_spare: fn(&Path, &HashSet<&Path>) -> bool,
    pub read: fn(&Path) -> Vec<Entry>,
    pub naming: Naming,
    /// Whether the published labels have folders to themselves, so that another file there is a stray.
    pub labels_lie_apart: bool,
    /// The highest confidence that its labellers could give, if they gave any.
    pub top_confidence: Option<u8>,
}

/// What a dataset names its recordings by.
#[derive(Clone, Copy)]
pub(super) enum Naming {
    /// A name that no other recording has.
    Id,
    /// A number that no other recording has, and then words that differ between editions.
    Numbered,
    /// A title, which may recur in another album.
    Title,
}

impl Kind {
    /// What two labels of one recording have in common.
    pub fn recording<'a>(&self, label: &'a Label) -> &'a Path {
        match self.naming {
            Naming::Id => Path::new(label.name()),
            Naming::Numbered => {
                let number = label.name().to_str().and_then(leading_number);
                number.map_or(Path::new(label.name()), Path::new)
            }
            Naming::Title => &label.places[0],
        }
    }
}

/// `10089` of `10089.LOFI` or `10089 Artist - Title`.
fn leading_number(name: &str) -> Option<&str> {
    let (first, _) = name.split_once(['.', ' '])?;
    first.parse::<u64>().is_ok().then_some(first)
}

pub(super) fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension()
        .is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

/// The nearest folder above `file` that has none of these names: the root of a download.
pub(super) fn root_above<'a>(file: &'a Path, inner: &[&str]) -> &'a Path {
    let is_inner = |folder: &&Path| inner.iter().any(|name| folder.ends_with(name));
    file.ancestors()
        .skip(1)
        .find(|folder| !is_inner(folder))
        .unwrap_or(file)
}
