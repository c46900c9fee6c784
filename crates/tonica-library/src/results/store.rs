//! The results file on disk: one run at a time, and never written over what someone else saved.

use std::{
    ffi::OsString,
    fs::{self, File, TryLockError},
    io::{self, Write},
    path::{self, Path, PathBuf},
};

use atomic_write_file::AtomicWriteFile;
use same_file::Handle;

use super::disk::FileState;
use crate::{Error, text::read_limited};

/// Room for some millions of results.
const LIMIT_MIB: u64 = 1024;

#[derive(Debug)]
pub(super) struct Store {
    /// As it was given, for messages.
    pub name: PathBuf,
    /// Absolute, and behind any links.
    pub real: PathBuf,
    /// The file as this run last saw it.
    pub state: Option<FileState>,
    _lock: Lock,
}

impl Store {
    pub fn lock(path: &Path) -> Result<Self, Error> {
        let real = path.canonicalize().or_else(|_| path::absolute(path));
        let real = real.map_err(Error::io(path))?;
        // The results are replaced by renaming, so a lock on them would not outlast the first save.
        let lock = Lock::take(sibling(&real, ".", ".lock")).map_err(Error::io(path))?;
        let lock = lock.ok_or_else(|| Error::Busy(path.to_owned()))?;
        Ok(Self {
            name: path.to_owned(),
            state: FileState::at(&real),
            real,
            _lock: lock,
        })
    }

    pub fn read(&self) -> Result<Vec<u8>, Error> {
        read_if_there(&self.real).map_err(Error::io(&self.name))
    }

    pub fn read_stamps(&self) -> Result<String, Error> {
        let path = self.stamps_path();
        let bytes = read_if_there(&path).map_err(Error::io(&path))?;
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    }

    /// In one step, so that an interruption leaves the earlier file.
    pub fn replace(&mut self, bytes: &[u8], stamps: Option<&str>) -> Result<(), Error> {
        self.write(bytes, stamps, |path, bytes| {
            let mut file = AtomicWriteFile::open(path)?;
            file.write_all(bytes)?;
            file.commit()
        })
    }

    /// In one write, so that a kill leaves whole records.
    pub fn append(&mut self, bytes: &[u8], stamps: Option<&str>) -> Result<(), Error> {
        self.write(bytes, stamps, |path, bytes| {
            File::options().append(true).open(path)?.write_all(bytes)
        })
    }

    fn write(
        &mut self,
        bytes: &[u8],
        stamps: Option<&str>,
        put: fn(&Path, &[u8]) -> io::Result<()>,
    ) -> Result<(), Error> {
        if FileState::at(&self.real) != self.state {
            return Err(Error::SavedMeanwhile(self.name.clone()));
        }
        // A stamp without its record is ignored, so the stamps go first.
        if let Some(stamps) = stamps {
            let path = self.stamps_path();
            put(&path, stamps.as_bytes()).map_err(Error::io(&path))?;
        }
        put(&self.real, bytes).map_err(Error::io(&self.name))?;
        self.state = FileState::at(&self.real);
        Ok(())
    }

    fn stamps_path(&self) -> PathBuf {
        sibling(&self.real, "", ".made-from")
    }
}

fn sibling(path: &Path, prefix: &str, suffix: &str) -> PathBuf {
    let mut name = OsString::from(prefix);
    name.push(path.file_name().unwrap_or_default());
    name.push(suffix);
    path.with_file_name(name)
}

fn read_if_there(path: &Path) -> io::Result<Vec<u8>> {
    match File::open(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Vec::new()),
        file => read_limited(file?, LIMIT_MIB),
    }
}

/// The system lifts it however the process ends, so a file that a killed run left does not block the next.
#[derive(Debug)]
struct Lock {
    path: PathBuf,
    _file: Handle,
}

impl Lock {
    /// `None` if someone else has it.
    fn take(path: PathBuf) -> io::Result<Option<Self>> {
        loop {
            let file = File::options()
                .create(true)
                .append(true)
                .read(true)
                .open(&path)?;
            // Some network file systems have no locks. There, a run stops at the other's first write.
            if let Err(TryLockError::WouldBlock) = file.try_lock() {
                return Ok(None);
            }
            // The last holder may have removed the file between our opening and locking it.
            let file = Handle::from_file(file)?;
            if Handle::from_path(&path).is_ok_and(|named| named == file) {
                return Ok(Some(Self { path, _file: file }));
            }
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}
