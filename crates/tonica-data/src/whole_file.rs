use std::{
    fs,
    io::{self, Write},
    path::Path,
};

use crate::Error;

/// Writes under another name and renames, so that a kill leaves no half-written entry.
pub(crate) fn write_whole(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    let write = || -> io::Result<()> {
        let folder = path.parent().unwrap_or(path);
        fs::create_dir_all(folder)?;
        let mut file = tempfile::NamedTempFile::new_in(folder)?;
        file.write_all(bytes)?;
        Ok(file.persist(path).map(drop)?)
    };
    write().map_err(Error::io(path))
}
