//! The fixtures come in pairs from `tests/reference/tag_fixtures.py`: before tagging, and after writing F#m.
//! That script checks that TagLib, mutagen and ffprobe show of the second all that they show of the first.

mod damage;
#[cfg(unix)]
mod files;
mod formats;
mod policy;

use std::fs;
use std::path::{Path, PathBuf};

use tempfile::TempDir;
use tonica_key::Notation;
use tonica_tags::{Error, write_key};

fn names() -> Vec<String> {
    let entries = fs::read_dir("tests/fixtures/before").unwrap();
    let mut names: Vec<_> = entries
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .collect();
    names.sort();
    names
}

fn before(name: &str) -> Vec<u8> {
    fs::read(Path::new("tests/fixtures/before").join(name)).unwrap()
}

fn after(name: &str) -> Vec<u8> {
    fs::read(Path::new("tests/fixtures/after").join(name)).unwrap()
}

fn tag(path: &Path) -> Result<(), Error> {
    write_key(path, "F#m".parse().unwrap(), Notation::Short)
}

/// A file alone in a folder of its own.
struct Scratch {
    folder: TempDir,
    path: PathBuf,
}

impl Scratch {
    fn new(name: &str, content: &[u8]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join(name);
        fs::write(&path, content).unwrap();
        Self { folder, path }
    }

    fn of(name: &str) -> Self {
        Self::new(name, &before(name))
    }

    fn content(&self) -> Vec<u8> {
        fs::read(&self.path).unwrap()
    }

    fn neighbours(&self) -> Vec<PathBuf> {
        let paths = fs::read_dir(&self.folder)
            .unwrap()
            .map(|entry| entry.unwrap().path());
        paths.filter(|path| *path != self.path).collect()
    }
}
