use std::{
    collections::HashSet,
    io,
    path::{Path, PathBuf},
};

use tonica_audio::has_audio_extension;
use walkdir::{DirEntry, WalkDir};

use crate::Error;

/// The audio files in a folder and all below it, sorted by name, with an error for each folder that cannot
/// be listed.
///
/// Files are chosen by their extension, in any letter case, less the `._` companions that macOS writes.
/// Links are followed, and no folder is entered twice.
pub fn audio_files(folder: &Path) -> impl Iterator<Item = Result<PathBuf, Error>> {
    walk(folder, usize::MAX).filter_map(move |entry| match entry {
        Ok(entry) => {
            (entry.file_type().is_file() && is_audio(entry.path())).then(|| Ok(entry.into_path()))
        }
        Err(error) => {
            let path = error.path().unwrap_or(folder).to_owned();
            // A loop has no I/O error, and a broken link matters only if it stands for audio.
            let cause: io::Error = error.into_io_error()?;
            let harmless =
                path != folder && path.is_symlink() && !path.exists() && !is_audio(&path);
            (!harmless).then_some(Err(Error::Io { path, cause }))
        }
    })
}

/// In order of name, with links followed and no folder entered twice.
pub(crate) fn walk(
    folder: &Path,
    depth: usize,
) -> impl Iterator<Item = Result<DirEntry, walkdir::Error>> {
    let mut entered = HashSet::new();
    let is_new = move |entry: &DirEntry| {
        !entry.file_type().is_dir()
            || entry
                .path()
                .canonicalize()
                .map_or(true, |real| entered.insert(real))
    };
    WalkDir::new(folder)
        .max_depth(depth)
        .follow_links(true)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(is_new)
}

/// Whether this is one of the `._` files that macOS writes beside others.
pub(crate) fn is_companion(path: &Path) -> bool {
    path.file_name()
        .is_some_and(|name| name.as_encoded_bytes().starts_with(b"._"))
}

/// Whether [`audio_files`] takes a file of this name.
pub fn is_audio(path: &Path) -> bool {
    has_audio_extension(path) && !is_companion(path)
}
