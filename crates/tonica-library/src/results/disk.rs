//! What the disk says of a file: where it really is, whether it has changed, and whether it is gone.

use std::{
    collections::{HashMap, HashSet},
    fs::{self, Metadata},
    io,
    path::{Path, PathBuf},
    time::{Duration, UNIX_EPOCH},
};

use tonica_data::Finder;

use crate::text::path_text;

/// Enough to tell, without opening a file, that it has not changed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct FileState {
    pub size: u64,
    /// Since 1970.
    pub modified: Duration,
}

impl FileState {
    pub fn at(path: &Path) -> Option<Self> {
        Self::of(&fs::metadata(path).ok()?)
    }

    fn of(file: &Metadata) -> Option<Self> {
        let modified = file.modified().unwrap_or(UNIX_EPOCH);
        file.is_file().then(|| Self {
            size: file.len(),
            modified: modified.duration_since(UNIX_EPOCH).unwrap_or_default(),
        })
    }
}

/// When the file was last written or put in its place. A file that is moved over another keeps its own, older
/// modification time.
pub(super) fn last_change(path: &Path) -> Option<Duration> {
    let file = fs::metadata(path).ok()?;
    #[cfg(unix)]
    let placed = {
        use std::os::unix::fs::MetadataExt;
        Duration::new(
            file.ctime().try_into().ok()?,
            file.ctime_nsec().try_into().ok()?,
        )
    };
    #[cfg(not(unix))]
    let placed = file.created().ok()?.duration_since(UNIX_EPOCH).ok()?;
    Some(placed.max(FileState::of(&file)?.modified))
}

/// A hash that `tonica tag` does not change. For a format that it cannot tag, it is that of all the bytes.
pub(super) fn content_hash(path: &Path) -> Option<u64> {
    let without_keys = tonica_tags::fingerprint(path).ok();
    let hash = without_keys.or_else(|| tonica_data::fingerprint(path).ok())?;
    Some(hash as u64)
}

#[derive(Debug, Clone)]
pub(super) struct Place {
    /// The same for every spelling of a path.
    pub real: PathBuf,
    /// `None` if no file can be seen there.
    pub state: Option<FileState>,
}

/// Asks the system once for each folder, since a library has many files in each.
#[derive(Debug, Default)]
pub(super) struct Disk {
    real_folders: HashMap<PathBuf, PathBuf>,
    volumes: HashMap<PathBuf, String>,
    finder: Finder,
}

impl Disk {
    /// `path` is absolute, and need not exist.
    pub fn place(&mut self, path: &Path) -> Place {
        let file = fs::symlink_metadata(path).ok();
        if file.as_ref().is_some_and(Metadata::is_symlink)
            && let Ok(real) = path.canonicalize()
        {
            let state = FileState::at(&real);
            return Place { real, state };
        }
        Place {
            real: self.in_real_folder(path),
            state: file.as_ref().and_then(FileState::of),
        }
    }

    /// `path` and its place. If only a file with its accents composed the other way is there, it is that one's.
    pub fn find(&mut self, path: PathBuf) -> (PathBuf, Place) {
        let place = self.place(&path);
        if place.state.is_none() {
            let respelled = self.finder.find(&path);
            if respelled != path && respelled.is_file() {
                let place = self.place(&respelled);
                return (respelled, place);
            }
        }
        (path, place)
    }

    pub fn real_folder(&mut self, folder: &Path) -> PathBuf {
        if let Some(real) = self.real_folders.get(folder) {
            return real.clone();
        }
        let real = folder
            .canonicalize()
            .unwrap_or_else(|_| self.in_real_folder(folder));
        self.real_folders.insert(folder.to_owned(), real.clone());
        real
    }

    fn in_real_folder(&mut self, path: &Path) -> PathBuf {
        match (path.parent(), path.file_name()) {
            (Some(folder), Some(name)) => self.real_folder(folder).join(name),
            _ => path.to_owned(),
        }
    }

    /// Where the drive that holds this real file is mounted.
    pub fn volume(&mut self, file: &Path) -> String {
        let folder = file.parent().unwrap_or(file);
        let mount_point = || {
            let own = device(folder);
            let on_drive = folder.ancestors().take_while(|it| device(it) == own);
            path_text(on_drive.last().unwrap_or(folder))
        };
        let known = self.volumes.entry(folder.to_owned());
        known.or_insert_with(mount_point).clone()
    }

    /// Whether the absolute `path` lies below one of these real folders, by name or through a link in them.
    pub fn is_within(&mut self, path: &Path, folders: &HashSet<PathBuf>) -> bool {
        for folder in path.ancestors().skip(1) {
            if folders.contains(&self.real_folder(folder)) {
                return true;
            }
            // What is named before a `..` does not hold the file.
            if folder.ends_with("..") {
                break;
            }
        }
        false
    }
}

#[cfg(unix)]
fn device(folder: &Path) -> Option<u64> {
    use std::os::unix::fs::MetadataExt;
    Some(fs::metadata(folder).ok()?.dev())
}

/// Elsewhere, a drive is known by the root of its paths.
#[cfg(not(unix))]
fn device(_: &Path) -> Option<u64> {
    None
}

/// The nearest folder above a missing file, if that shows the file to be gone. An empty folder does not, for it
/// is what an absent drive leaves behind. Nor does a link to nowhere, or a folder that cannot be listed.
pub(super) fn folder_that_lacks(file: &Path) -> Option<&Path> {
    let is_absent = |path: &Path| {
        let found = fs::symlink_metadata(path);
        found.is_err_and(|error| error.kind() == io::ErrorKind::NotFound)
    };
    let nearest = file.ancestors().find(|path| !is_absent(path))?;
    let mut names = fs::read_dir(nearest)
        .ok()?
        .flatten()
        .map(|it| it.file_name());
    // Systems and users leave hidden markers in mount points.
    let has_content = names.any(|name| !name.as_encoded_bytes().starts_with(b"."));
    has_content.then_some(nearest)
}
