//! File names in sheets, which may have been written on another system.

use std::path::{self, Component, Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

/// The path that a cell names, whichever way its slashes lean.
pub(crate) fn portable(file: &str) -> PathBuf {
    Path::new(&file.replace('\\', "/"))
        .components()
        .filter(|part| *part != Component::CurDir)
        .collect()
}

/// Where `file` lies if it is relative to the folder of `sheet`.
pub(crate) fn beside(sheet: &Path, file: &str) -> PathBuf {
    sheet.with_file_name("").join(portable(file))
}

/// One spelling for each place: absolute and without `..`. The file need not exist.
pub(crate) fn identity(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path::absolute(path).as_deref().unwrap_or(path).components() {
        if part == Component::ParentDir {
            plain.pop();
        } else {
            plain.push(part);
        }
    }
    plain
}

/// `path` as names are compared between sheets. macOS spells `é` as two characters, and keyboards as one.
pub(crate) fn comparable(path: &Path) -> PathBuf {
    path.to_string_lossy().nfc().collect::<String>().into()
}

/// `a/b/c`, then `b/c`, then `c`.
pub(crate) fn tails(path: &Path) -> impl Iterator<Item = &Path> {
    let mut parts = path.components();
    std::iter::from_fn(move || {
        let tail = parts.as_path();
        parts.next().map(|_| tail)
    })
}
