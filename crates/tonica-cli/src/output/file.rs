//! Writing a whole file in one step.

use std::{
    fs,
    io::{self, BufWriter, Seek},
    path::{self, Path, PathBuf},
};

use anyhow::{Context, Result};
use atomic_write_file::AtomicWriteFile;

pub type File = BufWriter<fs::File>;

pub fn create_folder(path: &Path) -> Result<()> {
    fs::create_dir_all(path).with_context(|| format!("cannot make the folder {}", path.display()))
}

/// A failure or an interruption leaves the earlier file, or none.
pub fn write_file(path: &Path, fill: impl FnOnce(&mut File) -> Result<()>) -> Result<()> {
    // Filling is the slow part. It goes to a file without a name, which the system removes however the
    // process ends.
    let mut draft = BufWriter::new(unnamed_file_beside(path).with_context(|| cannot_write(path))?);
    fill(&mut draft)?;
    publish(draft, path).with_context(|| cannot_write(path))
}

fn publish(draft: File, path: &Path) -> io::Result<()> {
    let mut draft = draft.into_inner()?;
    draft.rewind()?;
    let mut file = AtomicWriteFile::open(behind_links(path)?)?;
    io::copy(&mut draft, file.as_file_mut())?;
    file.commit()
}

/// The file that is written for `path`, which need not exist yet. A link stays a link.
fn behind_links(path: &Path) -> io::Result<PathBuf> {
    path.canonicalize().or_else(|_| path::absolute(path))
}

pub(super) fn unnamed_file_beside(path: &Path) -> io::Result<fs::File> {
    let folder = behind_links(path)?.with_file_name("");
    // For a missing folder, tempfile's error would name a file that the user never gave.
    fs::metadata(&folder)?;
    tempfile::tempfile_in(folder)
}

pub(super) fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}
