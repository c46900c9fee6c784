//! Finds the audio that belongs to each label.

use std::{
    collections::{HashMap, HashSet},
    ffi::OsStr,
    path::{Path, PathBuf},
};

use super::{kind::Naming, label::Label, listing::Listing};
use crate::file_name;

/// The folders on the way to a file that name its artist and album, then the file's own name.
type Address = Vec<PathBuf>;

pub(super) struct AudioIndex<'a> {
    root: &'a Path,
    naming: Naming,
    /// Folder names that occur both above labels and above audio, unlike `keylab` or `audio`.
    albums: HashSet<PathBuf>,
    files: HashMap<Address, Vec<&'a Path>>,
}

impl<'a> AudioIndex<'a> {
    pub fn new(listing: &'a Listing, naming: Naming) -> Self {
        let root = &listing.root;
        let names = |files: &[PathBuf]| {
            files
                .iter()
                .flat_map(|file| folders(root, file))
                .collect::<HashSet<_>>()
        };
        let albums = match naming {
            Naming::Id | Naming::Numbered => HashSet::new(),
            Naming::Title => &names(&listing.labels) & &names(&listing.audio),
        };
        let mut index = Self {
            root,
            naming,
            albums,
            files: HashMap::new(),
        };
        for file in &listing.audio {
            let address = index.address(file, file.file_stem().unwrap_or_default());
            index.files.entry(address).or_default().push(file);
        }
        index
    }

    /// The audio of each label, or its usual place if it is absent or in doubt.
    pub fn find_all(&self, labels: &[Label]) -> Vec<PathBuf> {
        let addresses: Vec<_> = labels
            .iter()
            .map(|label| self.address(&label.source, label.name()))
            .collect();
        let mut claims: HashMap<&Address, usize> = HashMap::new();
        for address in &addresses {
            *claims.entry(address).or_default() += 1;
        }
        let find = |(label, address): (&Label, &Address)| {
            let candidates = self.files.get(address).map_or(&[][..], Vec::as_slice);
            let places = || label.places.iter().map(PathBuf::as_path);
            let found = places()
                .find(|place| candidates.contains(place))
                .or_else(|| self.choose(label, candidates, claims[address] > 1))
                // The folder that was given may hold only the labels of a whole download.
                .or_else(|| places().find(|place| place.is_file()));
            found.unwrap_or(&label.places[0]).to_owned()
        };
        labels.iter().zip(&addresses).map(find).collect()
    }

    fn choose(&self, label: &Label, candidates: &[&'a Path], contested: bool) -> Option<&'a Path> {
        let first = *candidates.first()?;
        let Naming::Title = self.naming else {
            return Some(first);
        };
        let beside = candidates
            .iter()
            .copied()
            .find(|file| file.parent() == label.source.parent());
        let in_one_album = candidates
            .iter()
            .all(|file| file.parent() == first.parent())
            || candidates
                .iter()
                .all(|file| folder_name(file) == folder_name(&label.source));
        beside.or((in_one_album && !contested).then_some(first))
    }

    fn address(&self, file: &Path, name: &OsStr) -> Address {
        folders(self.root, file)
            .filter(|folder| self.albums.contains(folder))
            .chain([spelling(name)])
            .collect()
    }
}

/// The names of the folders between `root` and `file`.
fn folders(root: &Path, file: &Path) -> impl Iterator<Item = PathBuf> {
    file.strip_prefix(root)
        .ok()
        .and_then(Path::parent)
        .into_iter()
        .flatten()
        .map(spelling)
}

fn folder_name(file: &Path) -> Option<PathBuf> {
    file.parent()?.file_name().map(spelling)
}

/// A name as it is compared. One that is not Unicode keeps its bytes, so that it equals no other.
fn spelling(name: &OsStr) -> PathBuf {
    name.to_str().map_or_else(
        || name.into(),
        |name| file_name::comparable(Path::new(name)),
    )
}
