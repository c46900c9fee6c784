//! Makes sure that a file may be replaced, and that nobody else is writing it.

use std::fs::{File, Metadata, TryLockError};
use std::io::{self, ErrorKind};
#[cfg(unix)]
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use same_file::Handle;

use crate::Error;

pub(crate) struct Original<'a> {
    path: &'a Path,
    file: File,
    at_first: Metadata,
    /// False on a file system that has no locks.
    pub is_locked: bool,
}

impl<'a> Original<'a> {
    pub fn claim(path: &'a Path) -> Result<Self, Error> {
        // Nothing is written through this handle. A rename needs no right to the file, so it is asked for here.
        let file =
            File::options()
                .read(true)
                .write(true)
                .open(path)
                .map_err(|error| match error.kind() {
                    ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem => Error::ReadOnly,
                    _ => error.into(),
                })?;
        let at_first = file.metadata()?;
        // The superuser can open anything.
        if at_first.permissions().readonly() {
            return Err(Error::ReadOnly);
        }
        #[cfg(unix)]
        if at_first.nlink() > 1 {
            return Err(Error::HardLinked(at_first.nlink()));
        }
        let is_locked = match file.try_lock() {
            Err(TryLockError::WouldBlock) => return Err(Error::Busy),
            outcome => outcome.is_ok(),
        };
        let original = Self {
            path,
            file,
            at_first,
            is_locked,
        };
        // The last holder of the lock may have replaced the file since it was opened.
        original.ensure_unchanged()?;
        Ok(original)
    }

    pub fn file(&self) -> &File {
        &self.file
    }

    pub fn ensure_unchanged(&self) -> Result<(), Error> {
        let is_same =
            is_at(&self.file, self.path)? && stamp(&self.file.metadata()?) == stamp(&self.at_first);
        if is_same { Ok(()) } else { Err(Error::Changed) }
    }
}

impl Drop for Original<'_> {
    fn drop(&mut self) {
        // Closing is not enough while a child process that another thread is starting shares the handle.
        let _ = self.file.unlock();
    }
}

/// Whether `path` still leads to `file`.
pub(super) fn is_at(file: &File, path: &Path) -> io::Result<bool> {
    match Handle::from_path(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(false),
        found => Ok(found? == Handle::from_file(file.try_clone()?)?),
    }
}

fn stamp(metadata: &Metadata) -> impl PartialEq + use<> {
    let stamp = (metadata.len(), metadata.modified().ok());
    // Some taggers put the modification time back, which they cannot do with this one.
    #[cfg(unix)]
    let stamp = (
        stamp,
        metadata.ctime(),
        metadata.ctime_nsec(),
        metadata.nlink(),
    );
    stamp
}
