//! From the paths that a user gives to the files to analyse.

use std::{
    fs::File,
    io::{self, Read},
    path::{Path, PathBuf},
};

use bstr::ByteSlice;
use tonica_data::audio_files;

use crate::{playlist, text::read_limited};

/// The size limit of a list or playlist: room for about a million paths.
const LIST_LIMIT_MIB: u64 = 128;

/// One thing that a [`Search`] came upon.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Found {
    /// A file to analyse. One that was named, or listed in a playlist, need not exist.
    File(PathBuf),
    /// A folder, playlist or entry that gave no files, and why.
    Failed(PathBuf, String),
}

impl Found {
    /// The file, or what failed.
    pub fn path(&self) -> &Path {
        match self {
            Self::File(path) | Self::Failed(path, _) => path,
        }
    }
}

/// The audio files under some paths, in order.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Search {
    /// What was found so far.
    pub found: Vec<Found>,
    /// The folders that were searched, and held audio.
    pub folders: Vec<PathBuf>,
}

impl Search {
    /// Adds a file, the audio files in a folder and all below it, or the entries of an M3U or M3U8 playlist.
    /// Nothing is ever fetched from a URL.
    pub fn add(&mut self, path: &Path) {
        if path.is_dir() {
            self.add_folder(path);
        } else if playlist::is_playlist(path) {
            self.add_playlist(path);
        } else {
            self.found.push(Found::File(path.to_owned()));
        }
    }

    /// Adds the path on each line of a list. Lines are taken as bytes, since a name need not be UTF-8.
    ///
    /// # Errors
    ///
    /// A list that cannot be read, is over 128 MiB or is not text.
    pub fn add_list(&mut self, list: impl Read) -> io::Result<()> {
        let bytes = read_limited(list, LIST_LIMIT_MIB)?;
        if bytes.contains(&0) {
            let message = "it holds NUL bytes; save it as UTF-8 text with one path on each line";
            return Err(io::Error::new(io::ErrorKind::InvalidData, message));
        }
        let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
        for line in text.lines().filter(|line| !line.trim_ascii().is_empty()) {
            self.add(&line.to_path_lossy());
        }
        Ok(())
    }

    fn add_folder(&mut self, folder: &Path) {
        let earlier = self.found.len();
        self.found
            .extend(audio_files(folder).map(|file| match file {
                Ok(file) => Found::File(file),
                Err(tonica_data::Error::Io { path, cause }) => {
                    Found::Failed(path, cause.to_string())
                }
                Err(other) => Found::Failed(folder.to_owned(), other.to_string()),
            }));
        if self.found[earlier..]
            .iter()
            .any(|it| matches!(it, Found::File(_)))
        {
            self.folders.push(folder.to_owned());
        }
        if self.found.len() == earlier {
            let cause = "nothing in this folder has the extension of an audio file; name the files themselves";
            self.fail(folder, cause);
        }
    }

    fn add_playlist(&mut self, path: &Path) {
        let bytes = match File::open(path).and_then(|file| read_limited(file, LIST_LIMIT_MIB)) {
            Ok(bytes) => bytes,
            Err(cause) => return self.fail(path, &format!("cannot read the playlist: {cause}")),
        };
        let entries = match playlist::entries(&bytes, &path.with_file_name("")) {
            Ok(entries) => entries,
            Err(cause) => return self.fail(path, cause),
        };
        for entry in entries {
            match entry {
                Err((text, cause)) => self.fail(text.as_ref(), cause),
                Ok(folder) if folder.is_dir() => self.add_folder(&folder),
                // Following it could go round in a circle.
                Ok(inner) if playlist::is_playlist(&inner) => {
                    self.fail(
                        &inner,
                        "a playlist inside a playlist is not followed; name it too",
                    );
                }
                Ok(file) => self.found.push(Found::File(file)),
            }
        }
    }

    fn fail(&mut self, path: &Path, cause: &str) {
        self.found
            .push(Found::Failed(path.to_owned(), cause.to_owned()));
    }
}
