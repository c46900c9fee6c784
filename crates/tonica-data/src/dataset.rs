use std::{
    collections::HashSet,
    path::{Path, PathBuf},
};

use tonica_key::Key;

use crate::{
    Error, Split, audio_files, cell, file_name,
    sheet::{FILE, KEY, Sheet},
};

/// One labelled file.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Example {
    /// The file as the sheet names it.
    pub file: String,
    /// Where the file lies. It need not exist.
    pub path: PathBuf,
    /// Its key, or `None` for material labelled as keyless.
    pub key: Option<Key>,
    /// The collection that it belongs to.
    pub dataset: Option<String>,
    /// What it is set aside for.
    pub split: Option<Split>,
    /// The piece that it shares with its copies and excerpts.
    pub group: Option<String>,
}

/// Labelled files.
#[derive(Debug, Clone, PartialEq, Eq, Default)]
pub struct Dataset {
    /// The examples, in the order of their sheet.
    pub examples: Vec<Example>,
}

impl Dataset {
    /// Reads a sheet, a folder that holds `labels.csv`, or a folder whose subfolders are named by key.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::sheet_at(path.as_ref()).map_or_else(|| Self::from_folder(&path), Self::from_csv)
    }

    /// The sheet that [`Self::open`] reads for `path`, or `None` for a folder without one.
    pub fn sheet_at(path: &Path) -> Option<PathBuf> {
        if path.is_dir() {
            Some(path.join("labels.csv")).filter(|sheet| sheet.exists())
        } else {
            Some(path.into())
        }
    }

    /// Labels the [`audio_files`] of a folder by the subfolder that each is under: `Am`, `8A`, `C major`, or
    /// `none` for keyless material. Audio anywhere else is an error.
    pub fn from_folder(folder: impl AsRef<Path>) -> Result<Self, Error> {
        let folder = folder.as_ref();
        let label = |path: PathBuf| {
            let file = path.strip_prefix(folder).unwrap_or(&path);
            let subfolder = file.parent().and_then(|parent| parent.iter().next()).unwrap_or_default();
            match cell::key(&subfolder.to_string_lossy()) {
                Ok(key) => {
                    let file = file.to_string_lossy().into_owned();
                    Ok(Example { file, path, key, dataset: None, split: None, group: None })
                }
                Err(_) => Err(Error::Unlabelled { path, folder: folder.to_owned() }),
            }
        };
        let examples = audio_files(folder).map(|path| label(path?)).collect::<Result<Vec<_>, _>>()?;
        if examples.is_empty() {
            return Err(Error::EmptyFolder { path: folder.to_owned() });
        }
        Ok(Self { examples })
    }

    /// Reads a sheet with the columns `file` and `key`, and optionally `dataset`, `split` and `group`.
    /// Files are relative to the sheet's folder. A repeated file or an unknown or empty key is an error.
    pub fn from_csv(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let sheet = Sheet::read(path, &[FILE, KEY])?;
        let key = sheet.field(KEY)?;
        let dataset = sheet.field(&["dataset"])?;
        let split = sheet.field(&["split"])?;
        let group = sheet.field(&["group"])?;
        let examples = sheet.parse_files(|file, row| {
            Ok(Example {
                file: file.to_owned(),
                path: file_name::beside(path, file),
                key: cell::key(row.required(key)?)?,
                dataset: row.optional(dataset).map(str::to_owned),
                split: row.optional(split).map(str::parse).transpose()?,
                group: row.optional(group).map(str::to_owned),
            })
        })?;
        Ok(Self { examples })
    }

    /// Joins datasets in order. A file that is in two of them is an error.
    pub fn concat(datasets: impl IntoIterator<Item = Dataset>) -> Result<Self, Error> {
        let examples: Vec<Example> = datasets.into_iter().flat_map(|dataset| dataset.examples).collect();
        let mut seen = HashSet::new();
        match examples.iter().find(|example| !seen.insert(file_name::identity(&example.path))) {
            Some(repeated) => Err(Error::Overlap { file: repeated.path.clone() }),
            None => Ok(Self { examples }),
        }
    }
}
