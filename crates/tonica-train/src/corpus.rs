//! The clips of a run, with their labels, by split.

use std::{
    collections::{HashMap, HashSet},
    ops::Range,
    path::{Path, PathBuf},
};

use tonica_data::{Clip, Dataset, Example, FeatureCache, Split, Timeline, assign_splits};
use tonica_key::{Key, Segment};
use xxhash_rust::xxh3::Xxh3;

use crate::{Error, Event, Observer, Recipe, loss::Target};

/// The audio to train on.
#[derive(Debug, Clone, Default)]
pub struct Sources {
    examples: Vec<Example>,
    segments: HashMap<PathBuf, Vec<Segment>>,
    unlabelled: Vec<PathBuf>,
}

impl Sources {
    /// Adds labelled files. Where a file has a timeline, each crop is labelled with the keys that it spans.
    pub fn add_labelled(&mut self, dataset: Dataset, timelines: Vec<Timeline>) {
        self.examples.extend(dataset.examples);
        self.segments.extend(timelines.into_iter().map(|timeline| (timeline.path, timeline.segments)));
    }

    /// Adds the files of a label sheet, with the timelines of a `segments.csv` beside it if there is one.
    pub fn add_sheet(&mut self, labels: &Path) -> Result<(), Error> {
        self.add_labelled(Dataset::from_csv(labels)?, timelines_beside(labels)?);
        Ok(())
    }

    /// Adds audio files for self-training.
    pub fn add_unlabelled(&mut self, files: impl IntoIterator<Item = PathBuf>) {
        self.unlabelled.extend(files);
    }
}

pub(crate) fn timelines_beside(labels: &Path) -> Result<Vec<Timeline>, Error> {
    let sheet = labels.with_file_name(crate::render::SEGMENTS);
    Ok(if sheet.exists() { Timeline::from_csv(sheet)? } else { Vec::new() })
}

#[derive(Debug, Clone)]
pub(crate) struct Item {
    pub clip: Clip,
    /// The label of the whole clip.
    pub target: Target,
    pub segments: Vec<Segment>,
}

impl Item {
    /// The label of a stretch, in seconds: each key by the time that it holds there.
    pub fn target_within(&self, seconds: Range<f64>) -> Target {
        let mut held = [0.0; Key::COUNT];
        for segment in &self.segments {
            held[segment.key.index()] +=
                (segment.end.min(seconds.end) - segment.start.max(seconds.start)).max(0.0) as f32;
        }
        if held.iter().any(|&time| time > 0.0) { Target::proportional_to(held) } else { self.target }
    }
}

#[derive(Debug)]
pub(crate) struct Corpus {
    pub training: Vec<Item>,
    pub validation: Vec<Item>,
    pub unlabelled: Vec<Clip>,
}

impl Corpus {
    pub fn load(
        sources: &Sources,
        recipe: &Recipe,
        cache: &FeatureCache,
        observe: Observer,
    ) -> Result<Self, Error> {
        let labelled = sources.examples.iter().map(|example| example.path.as_path());
        let paths: Vec<&Path> = labelled.chain(sources.unlabelled.iter().map(PathBuf::as_path)).collect();
        observe(Event::Started { task: "features", total: paths.len() });
        let mut labelled = cache.fetch_all(&paths, || observe(Event::Advanced(1)));
        let unlabelled = labelled.split_off(sources.examples.len());

        let count = labelled.iter().filter(|clip| clip.is_err()).count();
        let clips: Result<Vec<Clip>, _> = labelled.into_iter().collect();
        let clips = clips.map_err(|first| Error::Unreadable { count, first: first.into() })?;
        let fingerprinted: Vec<_> =
            sources.examples.iter().zip(clips.iter().map(Clip::fingerprint)).collect();
        let splits = assign_splits(&fingerprinted, recipe.validation_share, recipe.seed);

        let (mut training, mut validation, mut held_out) = (Vec::new(), Vec::new(), HashSet::new());
        for ((example, clip), split) in sources.examples.iter().zip(clips).zip(splits) {
            if split != Split::Train {
                held_out.insert(clip.fingerprint());
            }
            let segments = sources.segments.get(&example.path).cloned().unwrap_or_default();
            let item = Item { clip, target: Target::certain(example.key), segments };
            match split {
                Split::Train => training.push(item),
                Split::Validation => validation.push(item),
                Split::Test => {}
            }
        }
        if training.is_empty() {
            return Err(Error::Nothing("labelled piece to train on"));
        }
        if validation.is_empty() {
            return Err(Error::Nothing("piece to validate on; give more pieces, or mark some `validation`"));
        }

        // An unlabelled folder may well be the whole library, with the held-out files in it.
        let unlabelled = unlabelled
            .into_iter()
            .filter_map(|clip| clip.inspect_err(|error| observe(Event::Skipped(error))).ok())
            .filter(|clip| !held_out.contains(&clip.fingerprint()));
        Ok(Self { training, validation, unlabelled: unlabelled.collect() })
    }

    /// Changes whenever any audio, label or split does.
    pub fn fingerprint(&self) -> u128 {
        let mut hasher = Xxh3::new();
        for items in [&self.training, &self.validation] {
            for Item { clip, target, segments } in items {
                hasher.update(format!("{} {target:?} {segments:?}", clip.fingerprint()).as_bytes());
            }
            hasher.update(b"\n");
        }
        self.unlabelled.iter().for_each(|clip| hasher.update(&clip.fingerprint().to_le_bytes()));
        hasher.digest128()
    }
}
