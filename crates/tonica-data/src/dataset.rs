use std::{
    collections::{BTreeMap, HashMap, HashSet},
    path::{Path, PathBuf},
};

use tonica_key::{Key, main_key};

use crate::{
    Error, SkipReason, Skipped, Split, Timeline, audio_files,
    cell::{self, Tonality},
    file_name,
    published::{self, PublishedPath},
    sheet::{FILE, KEY, Sheet},
    timeline::TimedSheet,
};

/// One labelled file.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Example {
    /// The file as the sheet names it. In a published dataset, the shortest end of `path` that is its own.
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
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Dataset {
    /// The examples, in the order of their sheet.
    pub examples: Vec<Example>,
    /// The keys over time of those examples that have timed labels. Each has its example's `path`.
    pub timelines: Vec<Timeline>,
    /// The labels and files that gave no example.
    pub skipped: Vec<Skipped>,
}

impl Dataset {
    /// The name of a folder's label sheet.
    pub const LABELS: &str = "labels.csv";
    /// The name of the sheet beside it with the keys over time.
    pub const SEGMENTS: &str = "segments.csv";

    /// Reads a sheet, a folder that holds `labels.csv` or `segments.csv`, a folder whose subfolders are named
    /// by key, or a published dataset written as `KIND:DIR`.
    ///
    /// `KIND` is `gtzan`, `giantsteps`, `giantsteps-mtg`, `beatport`, `fmak`, `isophonics`, `jams`, `pop909` or,
    /// with the feature `hdf5`, `msd`.
    /// `giantsteps-mtg@2` keeps only labels of confidence 2. `DIR` is the download, a folder inside it or one
    /// label file, and the audio need not be there. A path that exists is never taken for `KIND:DIR`.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        match PublishedPath::parse(path) {
            Some(published) => published::read(&published?),
            None => Self::sheet_at(path).map_or_else(|| Self::from_folder(path), Self::from_csv),
        }
    }

    /// The sheet that [`Self::open`] reads for `path`, or `None` for a folder without one and for `KIND:DIR`.
    pub fn sheet_at(path: &Path) -> Option<PathBuf> {
        if path.is_dir() {
            [Self::LABELS, Self::SEGMENTS]
                .into_iter()
                .map(|name| path.join(name))
                .find(|sheet| sheet.exists())
        } else {
            PublishedPath::parse(path).is_none().then(|| path.into())
        }
    }

    /// Labels the [`audio_files`] of a folder by the subfolder that each is under: `Am`, `8A`, `C major`, or
    /// `none` for keyless material. Audio anywhere else is an error.
    pub fn from_folder(folder: impl AsRef<Path>) -> Result<Self, Error> {
        let folder = folder.as_ref();
        let label = |path: PathBuf| {
            let file = path.strip_prefix(folder).unwrap_or(&path);
            let subfolder = file
                .parent()
                .and_then(|parent| parent.iter().next())
                .unwrap_or_default();
            match cell::tonality(&subfolder.to_string_lossy()) {
                Ok(tonality @ (Tonality::Key(_) | Tonality::Keyless)) => {
                    let file = file.to_string_lossy().into_owned();
                    Ok(Example {
                        file,
                        path,
                        key: tonality.key(),
                        dataset: None,
                        split: None,
                        group: None,
                    })
                }
                _ => Err(Error::Unlabelled {
                    path,
                    folder: folder.to_owned(),
                }),
            }
        };
        let examples = audio_files(folder)
            .map(|path| label(path?))
            .collect::<Result<Vec<_>, _>>()?;
        if examples.is_empty() {
            return Err(Error::EmptyFolder {
                path: folder.to_owned(),
            });
        }
        Ok(Self {
            examples,
            ..Self::default()
        })
    }

    /// Reads a sheet with the columns `file` and `key`, and optionally `dataset`, `split` and `group`.
    /// Files are relative to the sheet's folder. A repeated file or an unknown or empty key is an error.
    /// A file labelled with another mode, as mir_eval's `C other`, goes to [`Self::skipped`].
    /// A `segments.csv` beside the sheet gives the timelines of the files that the sheet lists.
    ///
    /// A sheet that also has the columns `start` and `end` gives the timelines itself. A file's key is then
    /// the one that lasts longest, and its optional columns are those of its first row.
    pub fn from_csv(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let sheet = Sheet::read(path, &[FILE, KEY])?;
        let key = sheet.field(KEY)?;
        let collection = sheet.field(&["dataset"])?;
        let split = sheet.field(&["split"])?;
        let group = sheet.field(&["group"])?;
        let timed = TimedSheet::if_timed(&sheet)?;

        let mut dataset = Self::default();
        for file in sheet.files()? {
            let row = match timed {
                Some(_) => file.rows[0],
                None => sheet.only_row(&file)?,
            };
            let text = sheet.at(row, row.required(key))?;
            let tonality = sheet.at(row, cell::tonality(text))?;
            let timeline = timed.as_ref().map(|it| it.timeline(&file)).transpose()?;
            let longest = timeline.as_ref().and_then(|it| main_key(&it.segments));
            if longest.is_none() && matches!(tonality, Tonality::OtherMode(_)) {
                let skipped = Skipped::new(path, SkipReason::OtherMode, text);
                dataset.skipped.push(skipped.on_line(row.line));
                continue;
            }
            dataset.timelines.extend(timeline);
            dataset.examples.push(Example {
                file: file.name.to_owned(),
                path: file.path,
                key: longest.or(tonality.key()),
                dataset: row.optional(collection).map(str::to_owned),
                split: sheet.at(row, row.optional(split).map(str::parse).transpose())?,
                group: row.optional(group).map(str::to_owned),
            });
        }
        if dataset.examples.is_empty() {
            return Err(Error::OnlyOtherModes {
                path: path.to_owned(),
            });
        }
        if timed.is_none() {
            dataset.timelines = timelines_beside(path, &dataset.examples)?;
        }
        dataset.unify_names();
        Ok(dataset)
    }

    /// Gives each collection the spelling that its name has at its first mention.
    fn unify_names(&mut self) {
        let mut first_spellings = HashMap::new();
        for example in &mut self.examples {
            if let Some(name) = &mut example.dataset {
                let first = first_spellings
                    .entry(cell::comparable_name(name))
                    .or_insert_with(|| name.clone());
                name.clone_from(first);
            }
        }
    }

    /// Joins datasets in order. A file that is in two of them is an error.
    pub fn concat(datasets: impl IntoIterator<Item = Dataset>) -> Result<Self, Error> {
        let mut all = Self::default();
        for Self {
            examples,
            timelines,
            skipped,
        } in datasets
        {
            all.examples.extend(examples);
            all.timelines.extend(timelines);
            all.skipped.extend(skipped);
        }
        let mut seen = HashSet::new();
        match all
            .examples
            .iter()
            .find(|example| !seen.insert(file_name::identity(&example.path)))
        {
            Some(repeated) => Err(Error::Overlap {
                file: repeated.path.clone(),
            }),
            None => Ok(all),
        }
    }

    /// How many labels and files were skipped for each reason.
    pub fn skipped_by_reason(&self) -> BTreeMap<SkipReason, usize> {
        let mut counts = BTreeMap::new();
        for skipped in &self.skipped {
            *counts.entry(skipped.reason).or_default() += 1;
        }
        counts
    }

    /// The examples whose file does not exist.
    pub fn missing_audio(&self) -> Vec<&Example> {
        self.examples
            .iter()
            .filter(|example| !example.path.exists())
            .collect()
    }
}

/// The timelines that a `segments.csv` beside `sheet` has for these examples, named as the examples are.
fn timelines_beside(sheet: &Path, examples: &[Example]) -> Result<Vec<Timeline>, Error> {
    let beside = sheet.with_file_name(Dataset::SEGMENTS);
    if beside == sheet || !beside.exists() {
        return Ok(Vec::new());
    }
    let mut by_place: HashMap<_, _> = Timeline::from_csv(beside)?
        .into_iter()
        .map(|it| (file_name::identity(&it.path), it.segments))
        .collect();
    let timeline = |Example { file, path, .. }: &Example| {
        let segments = by_place.remove(&file_name::identity(path))?;
        Some(Timeline {
            file: file.clone(),
            path: path.clone(),
            segments,
        })
    };
    Ok(examples.iter().filter_map(timeline).collect())
}
