//! File names in sheets, which may have been written on another system.

use std::{
    collections::HashMap,
    ffi::{OsStr, OsString},
    fs,
    path::{self, Component, Path, PathBuf},
};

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

/// Finds files whose names the disk and a sheet compose differently. It lists each folder at most once.
#[derive(Debug, Default)]
pub struct Finder {
    /// For each folder, the names in it by their [`comparable`] form.
    folders: HashMap<PathBuf, HashMap<PathBuf, Vec<OsString>>>,
}

impl Finder {
    /// `path` with each part spelled as the disk spells it. A part that is not there is composed, so that
    /// two spellings of a missing file give one path too.
    pub fn find(&mut self, path: &Path) -> PathBuf {
        let mut found = PathBuf::new();
        for part in path {
            let may_differ = !part.is_ascii() && part.to_str().is_some();
            if may_differ {
                let spelling = self.spelling_in(&found, part);
                found.push(spelling);
            } else {
                found.push(part);
            }
        }
        found
    }

    fn spelling_in(&mut self, folder: &Path, name: &OsStr) -> PathBuf {
        let composed = comparable(Path::new(name));
        let names = self
            .folders
            .entry(folder.to_owned())
            .or_insert_with(|| list(folder));
        match names.get(&composed).map(Vec::as_slice) {
            Some([only]) => only.into(),
            // Linux can hold several spellings side by side, and each is then a file of its own.
            Some(_) => name.into(),
            // A folder that cannot be listed may still be entered.
            None if folder.join(name).exists() => name.into(),
            None => composed,
        }
    }
}

fn list(folder: &Path) -> HashMap<PathBuf, Vec<OsString>> {
    let mut names: HashMap<_, Vec<_>> = HashMap::new();
    // The dot makes the working directory of an empty path.
    let entries = fs::read_dir(folder.join(".")).into_iter().flatten();
    for name in entries.flatten().map(|entry| entry.file_name()) {
        let composed = comparable(Path::new(&name));
        names.entry(composed).or_default().push(name);
    }
    names
}
