//! The copy while it is written, which a killed run must not leave behind unseen.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use tempfile::{Builder, NamedTempFile, TempPath};
use xxhash_rust::xxh3::xxh3_64;

use super::original::is_at;
use crate::Error;

/// The names are visible and short, and no program takes them for audio.
const PREFIX: &str = "tonica-unfinished-";
const SUFFIX: &str = ".tmp";

pub(super) enum Draft {
    /// A file without a name, which the system deletes however the process ends.
    #[cfg(target_os = "linux")]
    Unnamed(File),
    /// A file that is deleted when dropped or, after a kill, by the next write to the same original.
    Named(NamedTempFile),
}

impl Draft {
    /// Makes an empty file in `folder`, where `original` is.
    pub fn new(folder: &Path, original: &Path, is_locked: bool) -> Result<Self, Error> {
        if is_locked {
            // The lock makes the name ours, so a file there was left by a run that was killed.
            let _ = fs::remove_file(folder.join(stem(original) + SUFFIX));
        }
        #[cfg(target_os = "linux")]
        if let Ok(file) = unnamed::create(folder) {
            return Ok(Self::Unnamed(file));
        }
        Self::named(folder, original, is_locked)
    }

    pub fn named(folder: &Path, original: &Path, is_locked: bool) -> Result<Self, Error> {
        let stem = stem(original);
        let mut builder = Builder::new();
        builder.prefix(&stem).suffix(SUFFIX);
        if is_locked {
            builder.rand_bytes(0);
        }
        let file = builder.tempfile_in(folder);
        file.map(Self::Named).map_err(folder_error)
    }

    pub fn file(&self) -> &File {
        match self {
            #[cfg(target_os = "linux")]
            Self::Unnamed(file) => file,
            Self::Named(file) => file.as_file(),
        }
    }

    /// Closes the file and gives it a random name, which no other run will touch once the lock is released.
    pub fn close(self, folder: &Path) -> Result<TempPath, Error> {
        let mut builder = Builder::new();
        builder.prefix(PREFIX).suffix(SUFFIX).rand_bytes(12);
        let closed = match self {
            #[cfg(target_os = "linux")]
            Self::Unnamed(file) => builder.make_in(folder, |name| unnamed::link(&file, name)),
            Self::Named(file) => {
                // Locks on a network disk may not reach other machines, whose runs use the same name.
                if !is_at(file.as_file(), file.path())? {
                    return Err(Error::Busy);
                }
                let old_name = file.into_temp_path();
                builder.make_in(folder, |name| fs::rename(&old_name, name))
            }
        };
        Ok(closed.map_err(folder_error)?.into_temp_path())
    }
}

fn stem(original: &Path) -> String {
    let hash = xxh3_64(original.file_name().unwrap_or_default().as_encoded_bytes());
    format!("{PREFIX}{hash:016x}")
}

/// Drops the temporary name from the message, as it means nothing to the user.
fn folder_error(error: io::Error) -> Error {
    Error::Folder(error.kind().into())
}

/// `O_TMPFILE`, as open(2) describes it. FAT and most network file systems lack it.
#[cfg(target_os = "linux")]
mod unnamed {
    use std::fs::{self, File};
    use std::io;
    use std::os::fd::AsRawFd;
    use std::path::Path;

    use rustix::fs::{AtFlags, CWD, Mode, OFlags, linkat, open};

    pub fn create(folder: &Path) -> io::Result<File> {
        let flags = OFlags::TMPFILE | OFlags::RDWR | OFlags::CLOEXEC;
        let file = File::from(open(folder, flags, Mode::RUSR | Mode::WUSR)?);
        // Without `/proc` the file could never be given a name.
        fs::metadata(handle_path(&file))?;
        Ok(file)
    }

    pub fn link(file: &File, name: &Path) -> io::Result<()> {
        let handle = handle_path(file);
        Ok(linkat(CWD, handle, CWD, name, AtFlags::SYMLINK_FOLLOW)?)
    }

    fn handle_path(file: &File) -> String {
        format!("/proc/self/fd/{}", file.as_raw_fd())
    }
}
