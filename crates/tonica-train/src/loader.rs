//! Brings all the audio of a run into the feature cache, and sorts it into a [`Corpus`].

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
    sync::Arc,
};

use rayon::prelude::*;
use tonica_data::{BalancePlan, Dataset, Example, FeatureCache, ShiftedCopy, Split, assign_splits};
use tonica_detect::Detector;

use crate::{
    Error, Event, Job, Music, Observer, Recipe, Sources,
    corpus::Corpus,
    item::Item,
    music_cache::MusicCache,
    pseudo_labels::{PseudoLabel, Unlabelled},
    target::Target,
};

pub(crate) struct Loader<'a> {
    pub recipe: &'a Recipe,
    /// What the recipe's paths are relative to.
    pub data: &'a Path,
    pub cache: &'a Path,
    pub features: &'a FeatureCache,
    pub observe: Observer<'a>,
}

impl Loader<'_> {
    pub fn load(&self, own: &Sources) -> Result<Corpus, Error> {
        // Everything is listed first, so that a missing folder is named before the long work begins.
        let sources = self.with_recipe_audio(own)?;
        let folders = &self.recipe.keyless;
        let keyless_files = folders
            .iter()
            .map(|folder| folder.files(self.data))
            .collect::<Result<Vec<_>, _>>()?;
        let jobs = self
            .recipe
            .music
            .as_ref()
            .map(|music| music.jobs(self.data))
            .transpose()?;
        let teacher = self
            .recipe
            .teacher
            .as_ref()
            .map(Detector::load)
            .transpose()?;

        let keyless_count: usize = keyless_files.iter().map(Vec::len).sum();
        let total = sources.examples.len() + sources.unlabelled.len() + keyless_count;
        (self.observe)(Event::Started {
            task: "features",
            total,
        });
        let mut corpus = Corpus::default();
        let labelled = self.labelled(&sources)?;
        let splits = split(
            &sources.examples,
            &labelled,
            self.recipe.validation_share,
            self.recipe.seed,
        );
        corpus.recorded = select(&labelled, &splits, Split::Train);
        corpus.validation = select(&labelled, &splits, Split::Validation);

        // An unlabelled folder may well be the whole library, with the held-out files in it.
        let tested = select(&labelled, &splits, Split::Test);
        let held_out: HashSet<u128> = corpus
            .validation
            .iter()
            .chain(&tested)
            .map(|item| item.clip.fingerprint())
            .collect();
        corpus.unlabelled =
            self.unlabelled(&sources.unlabelled, teacher.map(Detector::keeping_steps));
        corpus
            .unlabelled
            .retain(|clip| !held_out.contains(&clip.item.clip.fingerprint()));

        for (folder, files) in folders.iter().zip(keyless_files) {
            let clips = self.readable(&files, |file| Ok(self.features.fetch(file)?));
            corpus.keyless.add(folder.weight, clips);
        }
        corpus
            .recorded
            .extend(self.copies(&sources.examples, &labelled, splits)?);
        if let Some((music, jobs)) = self.recipe.music.as_ref().zip(jobs) {
            self.add_music(&mut corpus, music, &jobs)?;
        }

        if corpus.recorded.is_empty() && corpus.rendered.is_empty() {
            return Err(Error::Nothing("labelled piece to train on"));
        }
        if corpus.validation.is_empty() {
            return Err(Error::Nothing(
                "piece to validate on; give more pieces, or mark some `validation`",
            ));
        }
        Ok(corpus)
    }

    fn with_recipe_audio(&self, own: &Sources) -> Result<Sources, Error> {
        let mut sources = own.clone();
        for dataset in &self.recipe.labelled {
            sources.add_labelled(Dataset::open(self.data.join(dataset))?);
        }
        for folder in &self.recipe.unlabelled {
            sources.add_unlabelled_folder(&self.data.join(folder), self.observe)?;
        }
        Ok(sources)
    }

    fn tracks_beats(&self) -> bool {
        self.recipe
            .stages
            .iter()
            .any(|stage| stage.clip_beats.is_some())
    }

    fn item(&self, path: &Path, target: Target) -> Result<Item, tonica_data::Error> {
        let mut item = Item::new(self.features.fetch(path)?, target);
        if self.tracks_beats() {
            item.beats = Some(Arc::new(self.features.beats(path, &item.clip)?));
        }
        Ok(item)
    }

    /// An item for each of the examples.
    fn labelled(&self, sources: &Sources) -> Result<Vec<Item>, Error> {
        let item = |example: &Example| {
            (self.observe)(Event::Advanced(1));
            let item = self.item(&example.path, Target::certain(example.key))?;
            let segments = sources
                .segments
                .get(&example.path)
                .cloned()
                .unwrap_or_default();
            Ok(Item { segments, ..item })
        };
        all_readable(sources.examples.par_iter().map(item).collect())
    }

    fn unlabelled(&self, files: &[PathBuf], teacher: Option<Detector>) -> Vec<Unlabelled> {
        self.readable(files, |file| {
            let item = self.item(file, Target::certain(None))?;
            let estimate = teacher
                .as_ref()
                .map(|teacher| teacher.detect_file(file))
                .transpose()?;
            Ok(Unlabelled {
                item,
                taught: estimate.map(PseudoLabel::from),
            })
        })
    }

    /// Reads files that can be done without, and reports those that fail.
    fn readable<T: Send>(
        &self,
        files: &[PathBuf],
        read: impl Fn(&Path) -> Result<T, Error> + Sync,
    ) -> Vec<T> {
        let attempt = |file: &PathBuf| {
            (self.observe)(Event::Advanced(1));
            read(file)
                .inspect_err(|error| (self.observe)(Event::Skipped(error)))
                .ok()
        };
        files.par_iter().filter_map(attempt).collect()
    }

    /// The transposed copies that the recipe's balancing asks for.
    fn copies(
        &self,
        examples: &[Example],
        items: &[Item],
        splits: Vec<Split>,
    ) -> Result<Vec<Item>, Error> {
        let pieces: Vec<_> = examples
            .iter()
            .map(|example| example.key)
            .zip(splits)
            .collect();
        let plan = BalancePlan::new(self.recipe.balancing, &pieces, self.recipe.seed);
        (self.observe)(Event::Planned(&plan));
        if !self.recipe.shift_audio {
            let moved = |copy: &ShiftedCopy| Item {
                semitones: copy.semitones,
                ..items[copy.source].clone()
            };
            return Ok(plan.copies.iter().map(moved).collect());
        }
        (self.observe)(Event::Started {
            task: "shifting",
            total: plan.copies.len(),
        });
        let shift = |copy: &ShiftedCopy| {
            (self.observe)(Event::Advanced(1));
            let clip = self
                .features
                .fetch_shifted(&examples[copy.source].path, copy.semitones)?;
            Ok(items[copy.source].shifted_audio(clip, copy.semitones))
        };
        all_readable(plan.copies.par_iter().map(shift).collect())
    }

    fn add_music(&self, corpus: &mut Corpus, music: &Music, jobs: &[Job]) -> Result<(), Error> {
        let soundfonts = music
            .soundfonts
            .iter()
            .map(|path| self.data.join(path))
            .collect();
        let cache = MusicCache::open(self.cache, self.features, soundfonts, self.tracks_beats())?;
        let keyless = cache.items(&music.keyless_jobs()?, self.observe)?;
        corpus
            .keyless
            .add(1.0, keyless.into_iter().map(|item| item.clip).collect());

        // Rendered music cannot tell which checkpoint suits real music, so it validates only as a last resort.
        let validates = corpus.validation.is_empty() && !jobs.is_empty();
        let share = if validates {
            self.recipe.validation_share
        } else {
            0.0
        };
        let items = cache.items(jobs, self.observe)?;
        let examples: Vec<Example> = jobs.iter().map(Job::as_example).collect();
        let splits = split(&examples, &items, share, self.recipe.seed);
        corpus.rendered = select(&items, &splits, Split::Train);
        if validates {
            corpus.validation = select(&items, &splits, Split::Validation);
        }
        Ok(())
    }
}

fn split(examples: &[Example], items: &[Item], validation_share: f64, seed: u64) -> Vec<Split> {
    let fingerprints = items.iter().map(|item| item.clip.fingerprint());
    let examples: Vec<_> = examples.iter().zip(fingerprints).collect();
    assign_splits(&examples, validation_share, seed)
}

fn select(items: &[Item], splits: &[Split], wanted: Split) -> Vec<Item> {
    let selected = items
        .iter()
        .zip(splits)
        .filter(|(_, split)| **split == wanted);
    selected.map(|(item, _)| item.clone()).collect()
}

fn all_readable(items: Vec<Result<Item, tonica_data::Error>>) -> Result<Vec<Item>, Error> {
    let count = items.iter().filter(|item| item.is_err()).count();
    let items: Result<_, _> = items.into_iter().collect();
    items.map_err(|first| Error::Unreadable {
        count,
        first: Box::new(first),
    })
}
