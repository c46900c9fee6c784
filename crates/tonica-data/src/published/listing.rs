use std::{
    collections::HashSet,
    fs, io,
    path::{self, Component, Path, PathBuf},
};

use tonica_audio::has_audio_extension;

use super::{SkipReason, Skipped, kind::Kind};
use crate::{Error, folder};

/// The files of a download, from one walk. Paths are absolute and in order of name.
#[derive(Default)]
pub(super) struct Listing {
    pub root: PathBuf,
    pub labels: Vec<PathBuf>,
    pub audio: Vec<PathBuf>,
    pub skipped: Vec<Skipped>,
}

impl Listing {
    /// Lists a folder and all below it, or one label file and the audio beside it.
    pub fn new(path: &Path, kind: &Kind) -> Result<Self, Error> {
        let failed = |cause| Error::Io {
            path: path.to_owned(),
            cause,
        };
        let metadata = fs::metadata(path).map_err(failed)?;
        let path = with_named_parents(path).map_err(failed)?;
        if metadata.is_dir() {
            return Ok(Self::walk(&path, usize::MAX, kind));
        }
        let Self { root, audio, .. } = Self::walk(path.parent().unwrap_or(&path), 1, kind);
        let labels = Vec::from_iter((metadata.is_file() && (kind.is_label)(&path)).then_some(path));
        Ok(Self {
            root,
            labels,
            audio,
            skipped: Vec::new(),
        })
    }

    fn walk(root: &Path, depth: usize, kind: &Kind) -> Self {
        let mut listing = Self {
            root: root.to_owned(),
            ..Self::default()
        };
        let mut others = Vec::new();
        for entry in folder::walk(root, depth) {
            match entry {
                Ok(entry) if entry.file_type().is_dir() => {}
                Ok(entry) => {
                    let is_plain =
                        entry.file_type().is_file() && !folder::is_companion(entry.path());
                    match entry.into_path() {
                        path if is_plain && (kind.is_label)(&path) => listing.labels.push(path),
                        path if is_plain && has_audio_extension(&path) => listing.audio.push(path),
                        path => others.push(path),
                    }
                }
                // A loop has no I/O error, and a broken link to audio shows as missing audio.
                Err(error) => {
                    let path = error.path().unwrap_or(root);
                    let cause = error.io_error().filter(|_| !has_audio_extension(path));
                    listing.skipped.extend(
                        cause.map(|cause| Skipped::new(path, SkipReason::Unreadable, cause)),
                    );
                }
            }
        }
        let all_labels = listing.labels.clone();
        let all_labels = all_labels.iter().map(PathBuf::as_path).collect();
        for files in [&mut listing.labels, &mut others] {
            files.retain(|file| !(kind.is_spare)(file, &all_labels));
        }
        if kind.labels_lie_apart {
            let folders: HashSet<_> = listing.labels.iter().map(|label| label.parent()).collect();
            let strays = others
                .iter()
                .filter(|file| folders.contains(&file.parent()));
            listing
                .skipped
                .extend(strays.map(|file| Skipped::new(file, SkipReason::StrayFile, "")));
        }
        listing
    }
}

/// `path` in full, because a layout is known by the names of the folders above a label.
/// Links keep their names unless a `..` makes it necessary to follow them.
fn with_named_parents(path: &Path) -> io::Result<PathBuf> {
    let climbs = path.components().any(|part| part == Component::ParentDir);
    if climbs {
        path.canonicalize()
    } else {
        path::absolute(path)
    }
}
